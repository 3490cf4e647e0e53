//! Which passes run, and when and how each resource is used.

use std::ops::Range;

use ash::vk;

use crate::graph::GraphError;
use crate::graph::access::Access;
use crate::graph::structure::{Cells, Op, Pass, Request, Structure};

/// The passes that run, in the order in which they were declared.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The index of each step's pass.
    pub steps: Vec<usize>,
    /// For each use, whether what it writes is read later.
    pub is_read_later: Vec<bool>,
    /// For each resource, `None` if no step uses it.
    pub lives: Vec<Option<Life>>,
}

#[derive(Clone, Debug)]
pub struct Life {
    pub steps: Range<usize>,
    pub usage: Usage,
}

/// What a resource must be created for. Only the field that suits it means anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub image: vk::ImageUsageFlags,
    pub buffer: vk::BufferUsageFlags,
}

impl Schedule {
    pub fn new(structure: &Structure) -> Result<Self, GraphError> {
        let mut schedule = Self::cull(structure);
        schedule.trace_lives(structure)?;
        Ok(schedule)
    }

    /// Walks backward, keeping each pass that leaves the frame or feeds one that is kept.
    fn cull(structure: &Structure) -> Self {
        let mut is_wanted = Cells::default();
        is_wanted.fill(structure, |resource| resource.is_kept);
        let mut steps = Vec::new();
        let mut is_read_later = vec![false; structure.uses.len()];
        for (index, pass) in structure.passes.iter().enumerate().rev() {
            if matches!(pass.request, Request::Held | Request::Off) {
                continue;
            }
            for (used, is_read) in
                structure.uses_of(pass).iter().zip(&mut is_read_later[pass.uses.clone()])
            {
                let (resource, wanted) = (structure.resource_of(used), is_wanted.of(used.resource));
                *is_read = used.access.writes()
                    && (resource.is_kept
                        || resource.shape.cells(used.part).any(|cell| wanted[cell]));
            }
            if is_read_later[pass.uses.clone()].contains(&true)
                || leaves_the_device(structure, pass)
            {
                steps.push(index);
                for used in structure.uses_of(pass) {
                    for cell in structure.resource_of(used).shape.cells(used.part) {
                        is_wanted.of(used.resource)[cell] = used.access.keeps_contents();
                    }
                }
            }
        }
        steps.reverse();
        Self { steps, is_read_later, lives: vec![None; structure.resources.len()] }
    }

    fn trace_lives(&mut self, structure: &Structure) -> Result<(), GraphError> {
        let mut is_written = Cells::default();
        is_written.fill(structure, |resource| resource.is_kept);
        for (step, pass) in self.steps.iter().map(|&index| &structure.passes[index]).enumerate() {
            for used in structure.uses_of(pass) {
                let resource = structure.resource_of(used);
                // An upload may be the first to fill part of a buffer.
                let needs_contents =
                    used.access.keeps_contents() && used.access != Access::CopyInto;
                for cell in resource.shape.cells(used.part) {
                    if !std::mem::replace(&mut is_written.of(used.resource)[cell], true)
                        && needs_contents
                    {
                        let cause = format!(
                            "it reads `{}`, or a mip or layer of it, before any pass writes it",
                            resource.name
                        );
                        return Err(GraphError::in_pass(
                            pass.name,
                            cause,
                            "Write or clear it first, or declare it as kept.",
                        ));
                    }
                }
                let life = self.lives[used.resource]
                    .get_or_insert(Life { steps: step..step, usage: Usage::default() });
                life.steps.end = step + 1;
                life.usage.image |= used
                    .access
                    .image_usage(resource.shape.image().is_some_and(|desc| desc.format.is_depth()));
                life.usage.buffer |= used.access.buffer_usage();
            }
        }
        Ok(())
    }
}

fn leaves_the_device(structure: &Structure, pass: &Pass) -> bool {
    structure.commands[pass.commands.clone()]
        .iter()
        .any(|command| matches!(command.op, Op::ReadBack | Op::Present))
}
