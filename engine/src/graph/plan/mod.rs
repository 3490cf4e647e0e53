//! From a declared structure to a plan, as a pure function: check, cull, place, synchronise.

mod barriers;
mod check;
mod memory;
mod report;
mod schedule;
#[cfg(test)]
mod tests;

use ash::vk;

pub use barriers::{Barrier, Batch, RESTING_LAYOUT};
pub use memory::MemoryPlan;
pub use report::{BarrierReport, PassReport, PassStatus, PlanReport, ResourceReport};
pub use schedule::{Schedule, Usage};

use super::GraphError;
use super::structure::Structure;

/// Everything about a frame that does not change while its structure does not.
#[derive(Clone, Debug)]
pub struct Plan {
    pub schedule: Schedule,
    pub memory: MemoryPlan,
    /// In order. The last follows the last step, and ends the frame.
    pub batches: Vec<Batch>,
}

/// Plans a frame. `needs` gives the memory that a transient resource takes when it is used so.
pub fn plan(
    structure: &Structure,
    max_heap_bytes: u64,
    mut needs: impl FnMut(usize, Usage) -> Result<vk::MemoryRequirements, GraphError>,
) -> Result<Plan, GraphError> {
    check::declarations(structure)?;
    let schedule = Schedule::new(structure)?;
    let mut tenants = Vec::new();
    for (resource, life) in schedule.lives.iter().enumerate() {
        if let Some(life) = life.as_ref().filter(|_| !structure.resources[resource].is_kept) {
            tenants.push(memory::Tenant {
                resource,
                steps: life.steps.clone(),
                needs: needs(resource, life.usage)?,
            });
        }
    }
    let memory = MemoryPlan::new(structure.resources.len(), &tenants, max_heap_bytes);
    let batches = barriers::synchronise(structure, &schedule, &memory);
    Ok(Plan { schedule, memory, batches })
}

/// Plans a frame for a device that packs texels tightly.
pub fn without_device(structure: &Structure) -> Result<Plan, GraphError> {
    const ALIGNMENT_BYTES: u64 = 1024;
    plan(structure, u64::MAX, |resource, _| {
        let shape = structure.resources[resource].shape;
        let size = shape.bytes(shape.whole()).next_multiple_of(ALIGNMENT_BYTES);
        Ok(vk::MemoryRequirements { size, alignment: ALIGNMENT_BYTES, memory_type_bits: 1 })
    })
}
