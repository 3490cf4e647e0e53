//! Plans made real on a device, and the few that are kept for structures that come back.

use std::cell::OnceCell;
use std::ffi::CString;
use std::sync::Arc;

use ash::vk;
use glam::UVec3;

use super::link::targets;
use super::physical::{Physical, kept_usage};
use super::pipelines::{BoundPrograms, Pipelines};
use crate::gpu::{Blend, Gpu, Memory};
use crate::graph::plan::{self, Plan};
use crate::graph::structure::{Arguments, Op, Shape, Structure, Work};
use crate::graph::{Graph, GraphError, PlanReport};

/// Enough for the structures that a view moves between as passes are held and released.
const MOST_PLANS: usize = 24;
/// Frames after which an unused plan no longer keeps large heaps from shrinking.
const IDLE_FRAMES: u64 = 240;

/// A plan with its transient resources and pipelines.
pub struct Compiled {
    /// Unique among the plans of one runner.
    pub id: u64,
    pub structure: Structure,
    pub plan: Plan,
    /// For each resource, `None` if it is kept or unused.
    pub transients: Vec<Option<Physical>>,
    pub programs: BoundPrograms,
    /// For each step.
    pub labels: Vec<CString>,
    /// Each readback's name and size, in order.
    pub readbacks: Vec<(&'static str, u64)>,
    last_frame: u64,
    report: OnceCell<Arc<PlanReport>>,
}

/// Frames run one after another, so all plans place their transients in the same heaps.
#[derive(Default)]
pub struct PlanCache {
    /// The most recently used comes first.
    plans: Vec<Compiled>,
    heaps: Vec<(vk::MemoryRequirements, Arc<Memory>)>,
    planned: u64,
}

impl PlanCache {
    pub fn planned(&self) -> u64 {
        self.planned
    }

    pub fn latest(&self) -> Option<&Compiled> {
        self.plans.first()
    }

    pub fn find_or_compile(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        graph: &Graph,
    ) -> Result<&Compiled, GraphError> {
        if self.heaps_are_wasted(graph.frame) {
            self.plans.clear();
            self.heaps.clear();
        }
        match self.plans.iter().position(|compiled| compiled.structure == graph.structure) {
            Some(index) => self.plans[..=index].rotate_right(1),
            None => {
                let compiled = self.compile(gpu, pipelines, &graph.structure)?;
                self.plans.truncate(MOST_PLANS - 1);
                self.plans.insert(0, compiled);
            }
        }
        self.plans[0].last_frame = graph.frame;
        Ok(&self.plans[0])
    }

    pub fn clear(&mut self) {
        self.plans.clear();
    }

    /// Whether the heaps are over a tenth larger than any recent frame has needed.
    fn heaps_are_wasted(&self, frame: u64) -> bool {
        let recent = self.plans.iter().filter(|compiled| frame - compiled.last_frame < IDLE_FRAMES);
        let needed =
            recent.map(|compiled| compiled.plan.memory.allocated_bytes()).max().unwrap_or(0);
        self.heaps.iter().map(|(needs, _)| needs.size).sum::<u64>() > needed + needed / 10
    }

    fn compile(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        structure: &Structure,
    ) -> Result<Compiled, GraphError> {
        let mut transients: Vec<_> = structure.resources.iter().map(|_| None).collect();
        let plan = plan::plan(structure, gpu.limits().max_allocation_bytes, |index, usage| {
            let resource = &structure.resources[index];
            Ok(transients[index]
                .insert(Physical::unbound(gpu, resource.name, resource.shape, usage)?)
                .needs())
        })?;
        check_device(gpu, structure, &plan)?;
        let programs = pipelines.bind(structure)?;
        self.fit_heaps(gpu, &plan.memory.heaps)?;
        for (physical, place) in transients.iter_mut().zip(&plan.memory.places) {
            if let (Some(physical), Some(place)) = (physical, place) {
                physical.bind(self.heaps[place.heap].1.clone(), place.bytes.start)?;
            }
        }
        let passes = || plan.schedule.steps.iter().map(|&index| &structure.passes[index]);
        let readbacks = passes().filter(|pass| {
            pass.commands.clone().any(|index| structure.commands[index].op == Op::ReadBack)
        });
        let readbacks = readbacks.map(|pass| {
            let used = &structure.uses_of(pass)[0];
            (pass.name, structure.resource_of(used).shape.bytes(used.part))
        });
        self.planned += 1;
        Ok(Compiled {
            id: self.planned,
            structure: structure.clone(),
            transients,
            programs,
            labels: passes().map(|pass| CString::new(pass.name).unwrap_or_default()).collect(),
            readbacks: readbacks.collect(),
            last_frame: 0,
            report: OnceCell::new(),
            plan,
        })
    }

    fn fit_heaps(
        &mut self,
        gpu: &Gpu,
        wanted: &[vk::MemoryRequirements],
    ) -> Result<(), GraphError> {
        for (index, &needs) in wanted.iter().enumerate() {
            let suffices = |(heap, _): &(vk::MemoryRequirements, _)| {
                heap.size >= needs.size
                    && heap.alignment >= needs.alignment
                    && heap.memory_type_bits & !needs.memory_type_bits == 0
            };
            if self.heaps.get(index).is_some_and(suffices) {
                continue;
            }
            // A heap never loses what another plan asked of it, or two plans would take turns to replace it.
            let needs = match self.heaps.get(index) {
                Some((old, _)) if old.memory_type_bits & needs.memory_type_bits != 0 => {
                    vk::MemoryRequirements {
                        size: needs.size.max(old.size),
                        alignment: needs.alignment.max(old.alignment),
                        memory_type_bits: needs.memory_type_bits & old.memory_type_bits,
                    }
                }
                _ => needs,
            };
            self.plans.retain(|compiled| compiled.plan.memory.heaps.len() <= index);
            self.heaps.truncate(index);
            self.heaps.push((needs, Memory::on_device(gpu, "transient heap", needs)?));
        }
        Ok(())
    }
}

impl Compiled {
    pub fn report(&self) -> Arc<PlanReport> {
        self.report.get_or_init(|| Arc::new(PlanReport::new(&self.structure, &self.plan))).clone()
    }

    pub fn presents(&self) -> bool {
        self.structure.commands.iter().any(|command| command.op == Op::Present)
    }

    /// The workgroups that a command dispatches, unless the device decides.
    #[inline]
    pub fn workgroups(&self, command: usize, work: &Work) -> Option<UVec3> {
        match (work, &self.programs[command]) {
            (Work::Groups(groups), _) => Some(*groups),
            (Work::Invocations(count), Some(bound)) => {
                let size = bound.program.workgroup_size;
                Some(UVec3::new(
                    count.x.div_ceil(size.x),
                    count.y.div_ceil(size.y),
                    count.z.div_ceil(size.z),
                ))
            }
            _ => None,
        }
    }

    /// Refuses a dispatch that is larger than the device allows.
    pub fn check_work(&self, gpu: &Gpu, arguments: &Arguments) -> Result<(), GraphError> {
        let most = UVec3::from(gpu.limits().max_workgroups);
        for pass in self.plan.schedule.steps.iter().map(|&index| &self.structure.passes[index]) {
            let groups = pass
                .commands
                .clone()
                .find_map(|command| self.workgroups(command, &arguments.work[command]));
            if let Some(groups) = groups.filter(|groups| groups.cmpgt(most).any()) {
                let cause =
                    format!("it dispatches {groups} workgroups, and {} allows {most}", gpu.name());
                return Err(GraphError::in_pass(
                    pass.name,
                    cause,
                    "Use larger workgroups, or more dimensions.",
                ));
            }
        }
        Ok(())
    }
}

/// Refuses what is declared soundly but is beyond this device.
fn check_device(gpu: &Gpu, structure: &Structure, plan: &Plan) -> Result<(), GraphError> {
    let (limits, device) = (gpu.limits(), gpu.name());
    for (resource, life) in structure.resources.iter().zip(&plan.schedule.lives) {
        let Some(usage) = life.as_ref().map(|life| life.usage) else { continue };
        let cause = match resource.shape {
            Shape::Buffer { bytes }
                if bytes > limits.max_storage_buffer_bytes
                    && usage.buffer.contains(vk::BufferUsageFlags::STORAGE_BUFFER) =>
            {
                format!(
                    "has {bytes} bytes, and {device} can bind {}",
                    limits.max_storage_buffer_bytes
                )
            }
            Shape::Image(_)
                if resource.is_kept
                    && !kept_usage(gpu, resource.shape).image.contains(usage.image) =>
            {
                format!("is {} for {:?}, which {device} cannot make", resource.shape, usage.image)
            }
            _ => continue,
        };
        return Err(GraphError::in_resource(
            resource.name,
            cause,
            "Choose a smaller size or another format.",
        ));
    }
    for pass in &structure.passes {
        for command in &structure.commands[pass.commands.clone()] {
            let Op::Draw { state, .. } = command.op else { continue };
            let formats = targets(structure, pass).colours.into_iter().flatten();
            if let Some((format, blend)) =
                formats.zip(state.blends).find(|&(format, blend)| !gpu.can_draw_into(format, blend))
            {
                let cause =
                    format!("{device} cannot draw into {format:?} with the blend {blend:?}");
                return Err(GraphError::in_pass(
                    pass.name,
                    cause,
                    format!("Choose another format, or the blend {:?}.", Blend::Replace),
                ));
            }
        }
    }
    Ok(())
}
