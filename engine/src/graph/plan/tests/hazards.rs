//! Vulkan's rules for execution order, visibility and layouts, written from the specification's
//! chapter on synchronization. It shares no logic, and no table, with the planner.

use std::collections::HashMap;
use std::ops::Range;

use ash::vk::{AccessFlags2 as Mask, ImageLayout as Layout, PipelineStageFlags2 as Stage};

use crate::gpu::Subresources;
use crate::graph::Graph;
use crate::graph::access::{Access, Scope};
use crate::graph::plan::{Batch, Plan};
use crate::graph::structure::Op;

/// What a barrier is taken to affect.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// What Vulkan promises of the commands as they are recorded.
    AsRecorded,
    /// Its own resource's memory alone, so that no barrier can hide the loss of another.
    OwnResource,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
enum Object {
    Kept { id: u64 },
    Transient { frame: u64, resource: usize, heap: usize, bytes: Range<u64> },
    Readback { frame: u64, step: usize },
}

/// One mip of one layer, or a buffer.
type Cell = (Object, usize);

/// An access or a layout change that has been recorded.
#[derive(Clone)]
struct Event {
    cell: Cell,
    stage: Stage,
    /// What it writes with; empty for a read or a layout change.
    written_by: Mask,
    is_write: bool,
    /// The stages of later commands that must wait for it.
    holds_up: Stage,
    is_available: bool,
    visible_to: Vec<Scope>,
    /// The other resources in its memory whose own barriers have waited for it.
    handed_to: Vec<Object>,
}

pub struct Simulator {
    reach: Reach,
    events: Vec<Event>,
    layouts: HashMap<Cell, Layout>,
}

/// The stages that touch a resource, each with its read and write, and the layout they need.
fn demands(access: Access) -> (&'static [Stage], Mask, Mask, Layout) {
    use Access::*;
    const COMPUTE: &[Stage] = &[Stage::COMPUTE_SHADER];
    const DRAW: &[Stage] = &[Stage::VERTEX_SHADER, Stage::FRAGMENT_SHADER];
    const TESTS: &[Stage] = &[Stage::EARLY_FRAGMENT_TESTS, Stage::LATE_FRAGMENT_TESTS];
    let attached = Layout::ATTACHMENT_OPTIMAL;
    match access {
        ComputeSample => {
            (COMPUTE, Mask::SHADER_SAMPLED_READ, Mask::NONE, Layout::SHADER_READ_ONLY_OPTIMAL)
        }
        DrawSample => {
            (DRAW, Mask::SHADER_SAMPLED_READ, Mask::NONE, Layout::SHADER_READ_ONLY_OPTIMAL)
        }
        ComputeRead => (COMPUTE, Mask::SHADER_STORAGE_READ, Mask::NONE, Layout::GENERAL),
        DrawRead => (DRAW, Mask::SHADER_STORAGE_READ, Mask::NONE, Layout::GENERAL),
        ComputeWrite | ComputeModify => {
            (COMPUTE, Mask::SHADER_STORAGE_READ, Mask::SHADER_STORAGE_WRITE, Layout::GENERAL)
        }
        Indirect => {
            (&[Stage::DRAW_INDIRECT], Mask::INDIRECT_COMMAND_READ, Mask::NONE, Layout::GENERAL)
        }
        DepthClear | DepthLoad => (
            TESTS,
            Mask::DEPTH_STENCIL_ATTACHMENT_READ,
            Mask::DEPTH_STENCIL_ATTACHMENT_WRITE,
            attached,
        ),
        ColourClear | ColourLoad | Resolve => (
            &[Stage::COLOR_ATTACHMENT_OUTPUT],
            Mask::COLOR_ATTACHMENT_READ,
            Mask::COLOR_ATTACHMENT_WRITE,
            attached,
        ),
        CopyFrom => {
            (&[Stage::ALL_TRANSFER], Mask::TRANSFER_READ, Mask::NONE, Layout::TRANSFER_SRC_OPTIMAL)
        }
        CopyOver | CopyInto => {
            (&[Stage::ALL_TRANSFER], Mask::NONE, Mask::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL)
        }
    }
}

/// Spells out the shorthands for all stages and all accesses.
fn expand(Scope { mut stages, mut access }: Scope) -> Scope {
    if stages.contains(Stage::ALL_COMMANDS) {
        stages |= !Stage::HOST;
    }
    if access.contains(Mask::MEMORY_WRITE) {
        access |= Mask::SHADER_STORAGE_WRITE
            | Mask::COLOR_ATTACHMENT_WRITE
            | Mask::DEPTH_STENCIL_ATTACHMENT_WRITE
            | Mask::TRANSFER_WRITE;
    }
    if access.contains(Mask::MEMORY_READ) {
        access |= Mask::SHADER_STORAGE_READ
            | Mask::SHADER_SAMPLED_READ
            | Mask::INDIRECT_COMMAND_READ
            | Mask::TRANSFER_READ;
        access |= Mask::COLOR_ATTACHMENT_READ | Mask::DEPTH_STENCIL_ATTACHMENT_READ;
    }
    Scope { stages, access }
}

fn shares_memory(a: &Cell, b: &Cell) -> bool {
    match (&a.0, &b.0) {
        (a_object, b_object) if a_object == b_object => a.1 == b.1,
        (
            Object::Transient { heap, bytes, .. },
            Object::Transient { heap: other_heap, bytes: other, .. },
        ) => heap == other_heap && bytes.start.max(other.start) < bytes.end.min(other.end),
        _ => false,
    }
}

fn are_of_one_frame(a: &Object, b: &Object) -> bool {
    matches!((a, b), (Object::Transient { frame, .. }, Object::Transient { frame: other, .. }) if frame == other)
}

fn cells(graph: &Graph, plan: &Plan, resource: usize, part: Subresources) -> Vec<Cell> {
    let object = match plan.memory.places[resource].clone() {
        Some(place) => {
            Object::Transient { frame: graph.frame, resource, heap: place.heap, bytes: place.bytes }
        }
        None => Object::Kept { id: graph.arguments.kept_ids[resource] },
    };
    let cells = part
        .layer_range()
        .flat_map(|layer| part.mip_range().map(move |mip| (layer << 8 | mip) as usize));
    cells.map(|cell| (object.clone(), cell)).collect()
}

impl Simulator {
    pub fn new(reach: Reach) -> Self {
        Self { reach, events: Vec::new(), layouts: HashMap::new() }
    }

    pub fn run_frame(&mut self, graph: &Graph, plan: &Plan) -> Result<(), String> {
        let structure = &graph.structure;
        let mut readbacks = Vec::new();
        for step in 0..=plan.schedule.steps.len() {
            plan.batches
                .iter()
                .filter(|batch| batch.step == step)
                .try_for_each(|batch| self.barrier(graph, plan, batch))?;
            let Some(pass) = plan.schedule.steps.get(step).map(|&index| &structure.passes[index])
            else {
                break;
            };
            let mut accesses = Vec::new();
            for used in structure.uses_of(pass) {
                let image = structure.resource_of(used).shape.image();
                let (stages, read, write, layout) = demands(used.access);
                for cell in cells(graph, plan, used.resource, used.part) {
                    if image.is_some() && self.layout(&cell) != layout {
                        return Err(format!(
                            "step {step} finds {cell:?} in {:?}",
                            self.layout(&cell)
                        ));
                    }
                    accesses.extend(stages.iter().map(|&stage| (cell.clone(), stage, read, write)));
                }
            }
            if structure.commands[pass.commands.start].op == Op::ReadBack {
                readbacks.push((Object::Readback { frame: graph.frame, step }, 0));
                accesses.extend(readbacks.last().map(|cell| {
                    (cell.clone(), Stage::ALL_TRANSFER, Mask::NONE, Mask::TRANSFER_WRITE)
                }));
            }
            self.access(accesses).map_err(|hazard| format!("step {step}: {hazard}"))?;
        }
        self.access(
            readbacks
                .into_iter()
                .map(|cell| (cell, Stage::HOST, Mask::HOST_READ, Mask::NONE))
                .collect(),
        )?;
        match self.layouts.iter().find(|((object, _), layout)| {
            matches!(object, Object::Kept { .. }) && **layout != Layout::SHADER_READ_ONLY_OPTIMAL
        }) {
            Some((cell, layout)) => Err(format!(
                "{cell:?} is left in {layout:?}, where the next plan will not expect it"
            )),
            None => Ok(()),
        }
    }

    fn layout(&self, cell: &Cell) -> Layout {
        let first = if matches!(cell.0, Object::Kept { .. }) {
            Layout::SHADER_READ_ONLY_OPTIMAL
        } else {
            Layout::UNDEFINED
        };
        self.layouts.get(cell).copied().unwrap_or(first)
    }

    /// The accesses of one pass, which are checked against earlier passes but not one another.
    fn access(&mut self, accesses: Vec<(Cell, Stage, Mask, Mask)>) -> Result<(), String> {
        for (cell, stage, read, write) in &accesses {
            for earlier in self.events.iter().filter(|earlier| {
                shares_memory(&earlier.cell, cell) && (earlier.is_write || !write.is_empty())
            }) {
                let sees = |scope: &Scope| {
                    scope.stages.contains(*stage) && scope.access.contains(*read | *write)
                };
                let is_current = earlier.is_write && earlier.cell == *cell;
                let is_handed_over = self.reach == Reach::AsRecorded
                    || !are_of_one_frame(&earlier.cell.0, &cell.0)
                    || earlier.cell == *cell
                    || earlier.handed_to.contains(&cell.0);
                if !earlier.holds_up.contains(*stage) || !is_handed_over {
                    return Err(format!(
                        "{stage:?} on {cell:?} does not wait for {:?} on {:?}",
                        earlier.stage, earlier.cell
                    ));
                }
                if earlier.is_write && !earlier.is_available
                    || is_current && !earlier.visible_to.iter().any(sees)
                {
                    return Err(format!(
                        "{stage:?} on {cell:?} may not see {:?} on {:?}",
                        earlier.written_by, earlier.cell
                    ));
                }
            }
        }
        self.events.retain(|earlier| {
            !accesses.iter().any(|(cell, _, _, write)| !write.is_empty() && *cell == earlier.cell)
        });
        self.events.extend(accesses.into_iter().map(|(cell, stage, _, written_by)| Event {
            cell,
            stage,
            written_by,
            is_write: !written_by.is_empty(),
            holds_up: Stage::NONE,
            is_available: false,
            visible_to: Vec::new(),
            handed_to: Vec::new(),
        }));
        Ok(())
    }

    fn barrier(&mut self, graph: &Graph, plan: &Plan, batch: &Batch) -> Result<(), String> {
        let is_recorded = self.reach == Reach::AsRecorded;
        let ends_frame = batch.step == plan.schedule.steps.len();
        // The barriers of one call do not chain with one another, so each sees the state before it.
        let held_up: Vec<Stage> =
            self.events.iter().map(|event| event.stage | event.holds_up).collect();
        let apply =
            |events: &mut [Event],
             [before, after]: [Scope; 2],
             orders: &dyn Fn(&Cell) -> bool,
             covers: &dyn Fn(&Cell) -> bool| {
                let (before, after) = (expand(before), expand(after));
                for (event, _) in events.iter_mut().zip(&held_up).filter(|(event, held_up)| {
                    held_up.intersects(before.stages) && orders(&event.cell)
                }) {
                    event.holds_up |= after.stages;
                    if covers(&event.cell) {
                        event.is_available |= before.stages.contains(event.stage)
                            && before.access.contains(event.written_by);
                        event.visible_to.extend(event.is_available.then_some(after));
                    }
                }
            };
        if let Some(scopes) = batch.on_all_memory.filter(|_| is_recorded || ends_frame) {
            apply(&mut self.events, scopes, &|_| true, &|_| true);
        }
        let mut changes = Vec::new();
        for barrier in
            batch.barriers.iter().filter(|barrier| barrier.layouts.is_some() || !is_recorded)
        {
            let own = cells(graph, plan, barrier.resource, barrier.part);
            let is_near = |cell: &Cell| own.iter().any(|own| shares_memory(own, cell));
            let covers = |cell: &Cell| if is_recorded { own.contains(cell) } else { is_near(cell) };
            apply(
                &mut self.events,
                [barrier.before, barrier.after],
                &|cell| is_recorded || is_near(cell),
                &covers,
            );
            for event in self.events.iter_mut().filter(|event| is_near(&event.cell)) {
                event.handed_to.push(own[0].0.clone());
            }
            if let Some(layouts) = barrier.layouts {
                changes
                    .extend(own.into_iter().map(|cell| {
                        (cell, layouts, expand(barrier.before), expand(barrier.after))
                    }));
            }
        }
        for (cell, [from, to], before, _) in &changes {
            if self.layout(cell) != *from {
                return Err(format!(
                    "a barrier takes {cell:?} from {from:?}, but it is in {:?}",
                    self.layout(cell)
                ));
            }
            self.layouts.insert(cell.clone(), *to);
            let mut near = self
                .events
                .iter()
                .zip(&held_up)
                .filter(|(earlier, _)| from != to && shares_memory(&earlier.cell, cell));
            if near.any(|(earlier, held_up)| {
                !held_up.intersects(before.stages) || earlier.is_write && !earlier.is_available
            }) {
                return Err(format!(
                    "{cell:?} changes layout while earlier work may still touch it"
                ));
            }
        }
        for (cell, _, _, after) in changes.into_iter().filter(|(_, [from, to], ..)| from != to) {
            self.events.retain(|earlier| earlier.cell != cell);
            let (stage, written_by) = Default::default();
            self.events.push(Event {
                cell,
                stage,
                written_by,
                is_write: true,
                holds_up: after.stages,
                is_available: true,
                visible_to: vec![after],
                handed_to: Vec::new(),
            });
        }
        Ok(())
    }
}
