//! What a frame computes. Each cell holds a hash of all that led to it, once as the frame was
//! declared, with every pass run and memory without end, and once as it was planned.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use ash::vk::ImageLayout;

use crate::graph::Graph;
use crate::graph::access::Access;
use crate::graph::plan::Plan;
use crate::graph::structure::{Op, Request, Work};

/// Kept memory by its identity, or else a transient by its index; and a cell of it.
type Cell = (Result<u64, usize>, usize);

#[derive(Default)]
pub struct Contents {
    declared: Memory,
    planned: Memory,
}

#[derive(Default, PartialEq)]
struct Memory {
    values: HashMap<Cell, u64>,
    read_back: Vec<u64>,
}

impl Contents {
    pub fn run_frame(&mut self, graph: &Graph, plan: &Plan) -> Result<(), String> {
        for memory in [&mut self.declared, &mut self.planned] {
            for (_, kept) in graph.kept.declared(graph.frame).filter(|(_, kept)| kept.is_new) {
                memory
                    .values
                    .extend((0..kept.shape.cell_count()).map(|cell| ((Ok(kept.id), cell), 0)));
            }
        }
        let passes = &graph.structure.passes;
        for index in (0..passes.len()).filter(|&index| passes[index].request != Request::Off) {
            self.declared.run(graph, index, None)?;
        }
        for (step, &index) in plan.schedule.steps.iter().enumerate() {
            let barriers = plan
                .batches
                .iter()
                .filter(|batch| batch.step == step)
                .flat_map(|batch| &batch.barriers);
            for barrier in barriers.filter(|barrier| {
                barrier.layouts.is_some_and(|[from, _]| from == ImageLayout::UNDEFINED)
            }) {
                self.planned.evict_neighbours(plan, barrier.resource);
                for cell in graph.structure.resources[barrier.resource].shape.cells(barrier.part) {
                    self.planned.values.remove(&(identity(graph, barrier.resource), cell));
                }
            }
            self.planned.run(graph, index, Some(plan))?;
        }
        for memory in [&mut self.declared, &mut self.planned] {
            memory.values.retain(|(identity, _), _| identity.is_ok());
        }
        if self.declared == self.planned {
            Ok(())
        } else {
            Err("a readback or a kept resource has the wrong contents".into())
        }
    }
}

impl Memory {
    fn run(&mut self, graph: &Graph, index: usize, plan: Option<&Plan>) -> Result<(), String> {
        use Access::*;
        let (structure, mut hasher) = (&graph.structure, DefaultHasher::new());
        let pass = &structure.passes[index];
        let command = &structure.commands[pass.commands.start];
        for input in command.inputs.clone() {
            graph.data[graph.arguments.input_offsets[input]..][..4].hash(&mut hasher);
        }
        if let Work::Bytes { data, .. } = &graph.arguments.work[pass.commands.start] {
            graph.data[data.clone()].hash(&mut hasher);
        }
        let cells = |used: &crate::graph::structure::Use| {
            let identity = identity(graph, used.resource);
            structure.resource_of(used).shape.cells(used.part).map(move |cell| (identity, cell))
        };
        for used in structure.uses_of(pass) {
            if !matches!(used.access, ComputeWrite | ColourClear | DepthClear | Resolve | CopyOver)
            {
                for cell in cells(used) {
                    let value = self.values.get(&cell).or((used.access == CopyInto).then_some(&0));
                    value
                        .ok_or_else(|| format!("pass {index} reads garbage from {used:?}"))?
                        .hash(&mut hasher);
                }
            }
        }
        if command.op == Op::ReadBack {
            self.read_back.push(hasher.finish());
        }
        for (slot, used) in pass.uses.clone().zip(structure.uses_of(pass)) {
            if !matches!(
                used.access,
                ComputeSample | DrawSample | ComputeRead | DrawRead | Indirect | CopyFrom
            ) {
                plan.inspect(|plan| self.evict_neighbours(plan, used.resource));
                let is_dropped = used.access.is_attachment()
                    && plan.is_some_and(|plan| !plan.schedule.is_read_later[slot]);
                for cell in cells(used) {
                    cell.1.hash(&mut hasher);
                    _ = if is_dropped {
                        self.values.remove(&cell)
                    } else {
                        self.values.insert(cell, hasher.finish())
                    };
                }
            }
        }
        Ok(())
    }

    /// Writing a transient destroys whatever else shares its bytes.
    fn evict_neighbours(&mut self, plan: &Plan, resource: usize) {
        let shares =
            |other: usize| match (&plan.memory.places[resource], &plan.memory.places[other]) {
                (Some(a), Some(b)) => {
                    other != resource
                        && a.heap == b.heap
                        && a.bytes.start.max(b.bytes.start) < a.bytes.end.min(b.bytes.end)
                }
                _ => false,
            };
        self.values.retain(|(identity, _), _| !identity.is_err_and(shares));
    }
}

fn identity(graph: &Graph, resource: usize) -> Result<u64, usize> {
    Some(graph.arguments.kept_ids[resource]).filter(|&id| id != 0).ok_or(resource)
}
