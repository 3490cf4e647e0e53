//! Derives the barriers between steps, for each mip and layer apart, and batches them.
//!
//! Every frame ends with all its writes visible and every kept image in [`RESTING_LAYOUT`], so a
//! plan never depends on the frame before it.

use ash::vk::ImageLayout;

use super::{MemoryPlan, Schedule};
use crate::gpu::Subresources;
use crate::graph::access::{Access, Scope};
use crate::graph::structure::{Cells, Structure, Use};

/// The layout of kept images between frames.
pub const RESTING_LAYOUT: ImageLayout = ImageLayout::SHADER_READ_ONLY_OPTIMAL;

/// Why a barrier stands. Each number is the step that it waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// An image must enter the layout of its first use in the frame.
    FirstUse,
    /// Its memory held this other resource until that step.
    TakesOverMemory(usize, usize),
    ReadAfterWrite(usize),
    WriteAfterRead(usize),
    WriteAfterWrite(usize),
    /// Two reads need different layouts.
    ReadAfterRead(usize),
    /// A kept image returns to the resting layout.
    EndOfFrame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    pub resource: usize,
    pub part: Subresources,
    pub before: Scope,
    pub after: Scope,
    /// From and to, for an image.
    pub layouts: Option<[ImageLayout; 2]>,
    pub reason: Reason,
}

/// The barriers of one `vkCmdPipelineBarrier2`.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The step that it precedes.
    pub step: usize,
    pub barriers: Vec<Barrier>,
    /// One barrier on all memory. It stands for those on buffers, as drivers prefer.
    pub on_all_memory: Option<[Scope; 2]>,
}

/// What has happened to one mip of one layer so far in the frame.
#[derive(Clone, Copy, Default)]
struct State {
    layout: ImageLayout,
    /// The last write or layout change, and its step.
    write: Option<(Scope, usize)>,
    /// The reads since, and the last one's step.
    reads: Option<(Scope, usize)>,
    /// A bit for each `Access` to which the write is already visible.
    seen_by: u32,
}

impl State {
    /// All that a write must wait for, and the last step among it.
    fn pending(&self) -> Option<(Scope, usize)> {
        [self.write, self.reads].into_iter().flatten().reduce(join)
    }
}

fn join((a, a_step): (Scope, usize), (b, b_step): (Scope, usize)) -> (Scope, usize) {
    (a | b, a_step.max(b_step))
}

impl Reason {
    /// The earliest step before which the barrier may stand.
    fn earliest_step(self) -> usize {
        match self {
            Self::FirstUse | Self::EndOfFrame => 0,
            Self::TakesOverMemory(_, step)
            | Self::ReadAfterWrite(step)
            | Self::WriteAfterRead(step)
            | Self::WriteAfterWrite(step)
            | Self::ReadAfterRead(step) => step + 1,
        }
    }
}

pub fn synchronise(structure: &Structure, schedule: &Schedule, memory: &MemoryPlan) -> Vec<Batch> {
    let mut tracker = Tracker { structure, schedule, memory, states: Cells::default() };
    tracker.states.fill(structure, |resource| State {
        layout: if resource.is_kept { RESTING_LAYOUT } else { ImageLayout::UNDEFINED },
        ..State::default()
    });
    let mut batches: Vec<Batch> = Vec::new();
    for (step, &pass) in schedule.steps.iter().enumerate() {
        let barriers = tracker.step(step, structure.uses_of(&structure.passes[pass]));
        let Some(earliest) = barriers.iter().map(|barrier| barrier.reason.earliest_step()).max()
        else {
            continue;
        };
        // Joining the last batch lets this step overlap the ones since.
        match batches.last_mut() {
            Some(batch) if batch.step >= earliest => batch.barriers.extend(barriers),
            _ => batches.push(Batch { step, barriers, on_all_memory: None }),
        }
    }
    for batch in &mut batches {
        // An image barrier covers only its image's accesses, not those of the memory's last tenant.
        let is_global = |barrier: &&Barrier| {
            barrier.layouts.is_none() || matches!(barrier.reason, Reason::TakesOverMemory(..))
        };
        let scopes =
            batch.barriers.iter().filter(is_global).map(|barrier| [barrier.before, barrier.after]);
        batch.on_all_memory = scopes.reduce(|a, b| [a[0] | b[0], a[1] | b[1]]);
    }
    let on_all_memory = Some([Scope::all_writes(), Scope::everything()]);
    batches.push(Batch { step: schedule.steps.len(), barriers: tracker.rest(), on_all_memory });
    batches
}

struct Tracker<'a> {
    structure: &'a Structure,
    schedule: &'a Schedule,
    memory: &'a MemoryPlan,
    states: Cells<State>,
}

impl Tracker<'_> {
    fn step(&mut self, step: usize, uses: &[Use]) -> Vec<Barrier> {
        let mut barriers = Vec::new();
        for used in uses {
            let shape = self.structure.resource_of(used).shape;
            let is_untouched = shape
                .cells(used.part)
                .any(|cell| self.states.of(used.resource)[cell].pending().is_none());
            let last_tenant = is_untouched.then(|| self.last_tenants(used.resource)).flatten();
            self.for_each_cell(used.resource, used.part, &mut barriers, |state, blank| {
                advance(state, step, used.access, last_tenant, blank)
            });
        }
        barriers
    }

    /// Returns kept images to the resting layout.
    fn rest(&mut self) -> Vec<Barrier> {
        let mut barriers = Vec::new();
        for (index, resource) in self.structure.resources.iter().enumerate() {
            if resource.is_kept && resource.shape.image().is_some() {
                self.for_each_cell(index, resource.shape.whole(), &mut barriers, |state, blank| {
                    let (before, _) = state.pending().filter(|_| state.layout != RESTING_LAYOUT)?;
                    let layouts = Some([state.layout, RESTING_LAYOUT]);
                    Some(Barrier {
                        before,
                        after: Scope::everything(),
                        layouts,
                        reason: Reason::EndOfFrame,
                        ..blank
                    })
                });
            }
        }
        barriers
    }

    /// Collects a barrier for each cell of a part, or one for the whole part if they all agree.
    fn for_each_cell(
        &mut self,
        resource: usize,
        part: Subresources,
        barriers: &mut Vec<Barrier>,
        mut barrier_for: impl FnMut(&mut State, Barrier) -> Option<Barrier>,
    ) {
        let shape = self.structure.resources[resource].shape;
        let (before, after) = Default::default();
        let layouts = shape.image().map(|_| Default::default());
        let blank = Barrier { resource, part, before, after, layouts, reason: Reason::FirstUse };
        let states = self.states.of(resource);
        let each: Vec<_> =
            shape.cells(part).map(|cell| (cell, barrier_for(&mut states[cell], blank))).collect();
        if each.iter().all(|(_, barrier)| *barrier == each[0].1) {
            return barriers.extend(each[0].1);
        }
        let mips = usize::from(shape.whole().mips);
        barriers.extend(each.into_iter().filter_map(|(cell, barrier)| {
            let part = Subresources {
                first_mip: (cell % mips) as u16,
                first_layer: (cell / mips) as u16,
                ..Subresources::FIRST
            };
            Some(Barrier { part, ..barrier? })
        }));
    }

    /// What the resources that held this one's memory earlier in the frame left pending.
    fn last_tenants(&mut self, resource: usize) -> Option<(Scope, Reason)> {
        let place = self.memory.places[resource].as_ref()?;
        let born = self.schedule.lives[resource].as_ref()?.steps.start;
        let mut found: Option<(Scope, usize, usize)> = None;
        for (other, life) in self.schedule.lives.iter().enumerate() {
            let shares =
                self.memory.places[other].as_ref().is_some_and(|theirs| theirs.overlaps(place));
            if shares && life.as_ref().is_some_and(|life| life.steps.end <= born) {
                let (scope, step) =
                    self.states.of(other).iter().filter_map(State::pending).reduce(join)?;
                let (all, latest, latest_step) = found.unwrap_or((scope, other, step));
                found = Some(if step > latest_step {
                    (all | scope, other, step)
                } else {
                    (all | scope, latest, latest_step)
                });
            }
        }
        found.map(|(scope, other, step)| (scope, Reason::TakesOverMemory(other, step)))
    }
}

/// Moves one cell on by one access, and returns the barrier that must come first.
fn advance(
    state: &mut State,
    step: usize,
    access: Access,
    last_tenant: Option<(Scope, Reason)>,
    blank: Barrier,
) -> Option<Barrier> {
    let after = access.scope();
    let layouts = blank.layouts.map(|_| [state.layout, access.layout()]);
    let changes_layout = layouts.is_some_and(|[from, to]| from != to);
    let bit = 1 << access as u32;

    let wait = if access.writes() || changes_layout {
        let wait = match (state.pending(), state.reads.is_some(), access.writes()) {
            (Some((scope, step)), true, true) => Some((scope, Reason::WriteAfterRead(step))),
            (Some((scope, step)), true, false) => Some((scope, Reason::ReadAfterRead(step))),
            (Some((scope, step)), false, _) if access.keeps_contents() => {
                Some((scope, Reason::ReadAfterWrite(step)))
            }
            (Some((scope, step)), false, _) => Some((scope, Reason::WriteAfterWrite(step))),
            // Naming its own stages chains the layout change to the barrier that ended the last frame.
            (None, ..) => {
                last_tenant.or(changes_layout.then_some((after.order_only(), Reason::FirstUse)))
            }
        };
        let write = if access.writes() { after } else { after.order_only() };
        *state =
            State { layout: access.layout(), write: Some((write, step)), reads: None, seen_by: 0 };
        wait
    } else {
        let unseen = state.write.filter(|_| state.seen_by & bit == 0);
        unseen.map(|(scope, step)| (scope, Reason::ReadAfterWrite(step)))
    };
    if !access.writes() {
        let read = (after.order_only(), step);
        state.reads = Some(state.reads.map_or(read, |earlier| join(earlier, read)));
        state.seen_by |= bit;
    }
    wait.map(|(before, reason)| Barrier { before, after, layouts, reason, ..blank })
}
