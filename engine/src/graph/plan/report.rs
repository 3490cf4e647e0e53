//! A plan in words and numbers, for `starlens graph` and the profiler.

use std::ops::Range;

use serde::Serialize;

use super::Plan;
use super::barriers::{Barrier, Reason};
use crate::gpu::{ImageDesc, Subresources};
use crate::graph::access::Access;
use crate::graph::structure::{PassKind, Request, Shape, Structure};

/// A planned frame.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PlanReport {
    /// Every declared pass, in order.
    pub passes: Vec<PassReport>,
    /// Every declared image and buffer.
    pub resources: Vec<ResourceReport>,
    /// The barriers that end the frame.
    pub final_barriers: Vec<BarrierReport>,
    /// The memory allocated for transient resources.
    pub transient_bytes: u64,
    /// What they would take if none shared.
    pub unaliased_bytes: u64,
    /// The most transient memory alive at any pass.
    pub peak_live_bytes: u64,
    /// The memory of resources that outlive the frame.
    pub kept_bytes: u64,
}

/// What became of a declared pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PassStatus {
    /// It runs.
    Runs,
    /// Its outputs are still good.
    Held,
    /// Nothing reads its outputs.
    Culled,
    /// Its effect switched it off.
    Off,
}

/// One declared pass.
#[derive(Clone, Debug, Serialize)]
pub struct PassReport {
    /// Its name.
    pub name: &'static str,
    /// Its kind.
    pub kind: PassKind,
    /// Whether it runs.
    pub status: PassStatus,
    /// Indices of the resources whose contents it needs.
    pub reads: Vec<usize>,
    /// Indices of the resources that it writes.
    pub writes: Vec<usize>,
    /// The batch of barriers just before it, which may serve later passes too.
    pub barriers: Vec<BarrierReport>,
}

/// One barrier.
#[derive(Clone, Debug, Serialize)]
pub struct BarrierReport {
    /// The resource, with its mips and layers unless it is all of them.
    pub resource: String,
    /// Its index among the resources.
    pub resource_index: usize,
    /// Why it is needed.
    pub reason: String,
    /// The stages waited for, and those that wait.
    pub stages: [String; 2],
    /// The change of layout, if there is one.
    pub layouts: Option<[String; 2]>,
}

/// One image or buffer.
#[derive(Clone, Debug, Serialize)]
pub struct ResourceReport {
    /// Its name.
    pub name: &'static str,
    /// Its size and format in words.
    pub shape: String,
    /// Its description, if it is an image.
    #[serde(skip)]
    pub image: Option<ImageDesc>,
    /// Whether it outlives the frame.
    pub is_kept: bool,
    /// The memory that it takes; 0 for a transient that no running pass uses.
    pub bytes: u64,
    /// Where a transient lies in the frame's shared memory.
    pub offset_bytes: Option<u64>,
    /// The indices of the passes from its first use to just past its last.
    pub passes: Option<Range<usize>>,
}

impl PlanReport {
    pub(in crate::graph) fn new(structure: &Structure, plan: &Plan) -> Self {
        let Plan { schedule, memory, batches } = plan;
        let mut passes: Vec<_> = structure
            .passes
            .iter()
            .map(|pass| {
                let resources = |is_wanted: fn(_) -> bool| {
                    let uses = structure.uses_of(pass).iter().filter(|used| is_wanted(used.access));
                    let mut indices: Vec<_> = uses.map(|used| used.resource).collect();
                    indices.sort_unstable();
                    indices.dedup();
                    indices
                };
                let status = match pass.request {
                    Request::Held => PassStatus::Held,
                    Request::Off => PassStatus::Off,
                    Request::Run | Request::RunIfChanged => PassStatus::Culled,
                };
                let (reads, writes) =
                    (resources(Access::keeps_contents), resources(Access::writes));
                PassReport {
                    name: pass.name,
                    kind: pass.kind,
                    status,
                    reads,
                    writes,
                    barriers: Vec::new(),
                }
            })
            .collect();
        for &pass in &schedule.steps {
            passes[pass].status = PassStatus::Runs;
        }
        let mut final_barriers = Vec::new();
        for batch in batches {
            let list = schedule
                .steps
                .get(batch.step)
                .map_or(&mut final_barriers, |&pass| &mut passes[pass].barriers);
            list.extend(
                batch
                    .barriers
                    .iter()
                    .map(|barrier| BarrierReport::new(structure, &schedule.steps, barrier)),
            );
        }
        let resources: Vec<_> = structure
            .resources
            .iter()
            .enumerate()
            .map(|(index, resource)| {
                let place = memory.places[index].as_ref();
                let unplaced_bytes =
                    if resource.is_kept { resource.shape.bytes(resource.shape.whole()) } else { 0 };
                let heap_start =
                    |heap: usize| memory.heaps[..heap].iter().map(|heap| heap.size).sum::<u64>();
                ResourceReport {
                    name: resource.name,
                    shape: resource.shape.to_string(),
                    image: resource.shape.image().copied(),
                    is_kept: resource.is_kept,
                    bytes: place
                        .map_or(unplaced_bytes, |place| place.bytes.end - place.bytes.start),
                    offset_bytes: place.map(|place| heap_start(place.heap) + place.bytes.start),
                    passes: schedule.lives[index].as_ref().map(|life| {
                        schedule.steps[life.steps.start]..schedule.steps[life.steps.end - 1] + 1
                    }),
                }
            })
            .collect();
        Self {
            kept_bytes: resources
                .iter()
                .filter(|resource| resource.is_kept)
                .map(|resource| resource.bytes)
                .sum(),
            passes,
            resources,
            final_barriers,
            transient_bytes: memory.allocated_bytes(),
            unaliased_bytes: memory.unaliased_bytes,
            peak_live_bytes: memory.peak_live_bytes,
        }
    }

    /// The bytes of the resources whose names begin with `prefix`, as if none shared memory.
    pub fn bytes_under(&self, prefix: &str) -> u64 {
        self.resources
            .iter()
            .filter(|resource| resource.name.starts_with(prefix))
            .map(|resource| resource.bytes)
            .sum()
    }
}

impl BarrierReport {
    fn new(structure: &Structure, steps: &[usize], barrier: &Barrier) -> Self {
        let pass = |step: usize| structure.passes[steps[step]].name;
        let reason = match barrier.reason {
            Reason::FirstUse => "first use in the frame".to_owned(),
            Reason::TakesOverMemory(other, step) => {
                format!(
                    "takes over the memory of `{}` after `{}`",
                    structure.resources[other].name,
                    pass(step)
                )
            }
            Reason::ReadAfterWrite(step) => format!("read after `{}` wrote it", pass(step)),
            Reason::WriteAfterRead(step) => format!("written after `{}` read it", pass(step)),
            Reason::WriteAfterWrite(step) => format!("written after `{}` wrote it", pass(step)),
            Reason::ReadAfterRead(step) => {
                format!("read in another layout than by `{}`", pass(step))
            }
            Reason::EndOfFrame => "kept for the next frame".to_owned(),
        };
        let declared = &structure.resources[barrier.resource];
        Self {
            resource: part_name(declared.name, barrier.part, declared.shape.whole()),
            resource_index: barrier.resource,
            reason,
            stages: [barrier.before, barrier.after].map(|scope| format!("{:?}", scope.stages)),
            layouts: barrier
                .layouts
                .filter(|[from, to]| from != to)
                .map(|pair| pair.map(|layout| format!("{layout:?}"))),
        }
    }
}

fn part_name(name: &str, part: Subresources, whole: Subresources) -> String {
    let some = |noun: &str, range: Range<u32>, all: u16| match range.len() {
        count if count == usize::from(all) => String::new(),
        1 => format!(" {noun} {}", range.start),
        _ => format!(" {noun}s {}–{}", range.start, range.end - 1),
    };
    format!(
        "{name}{}{}",
        some("mip", part.mip_range(), whole.mips),
        some("layer", part.layer_range(), whole.layers)
    )
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self::Image(desc) = self else { return write!(f, "buffer") };
        write!(f, "{}×{}", desc.size.x, desc.size.y)?;
        if desc.is_volume {
            write!(f, "×{}", desc.size.z)?;
        }
        write!(f, " {:?}", desc.format)?;
        let extras = [(desc.mips, "mips"), (desc.layers, "layers"), (desc.samples, "samples")];
        extras
            .into_iter()
            .filter(|&(count, _)| count > 1)
            .try_for_each(|(count, noun)| write!(f, ", {count} {noun}"))
    }
}

impl std::fmt::Display for PassStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Runs => "runs",
            Self::Held => "held",
            Self::Culled => "culled",
            Self::Off => "off",
        })
    }
}
