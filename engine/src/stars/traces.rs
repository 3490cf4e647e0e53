//! Decides when the dust before each star is traced again. `stars/traces.glsl` keeps the results.

use glam::DVec3;

use super::sources::bytes_of;
use crate::camera::Viewpoint;
use crate::graph::{Buffer, Graph};
use crate::shader_struct;

/// An eye that moves farther than this in a frame is in flight.
const FLIGHT_PC: f64 = 0.01;
/// Dust is blurred over 2 pc or more, so any other eye keeps its traces until it has gone this far.
const KEPT_WITHIN_PC: f64 = 0.05;
/// In flight each star is traced once in this many frames.
const TURNS: u32 = 3;
/// Batches are not full, and hold stars that miss the limit. Any past the last slot are always traced.
const SLOTS_PER_STAR: usize = 8;
/// What fits the smallest storage buffer that Vulkan allows.
const MOST_SLOTS: usize = 32 << 20;

shader_struct! {
    /// Which kept traces may be used.
    pub struct TraceParams {
        /// Marks the traces made now. It has 16 bits.
        stamp: u32,
        /// Over 1 in flight, where stars take turns and steps are long.
        turns: u32,
        /// Listed stars have the slots before this.
        first_generated: u32,
    }
}

/// How old the kept traces are.
#[derive(Debug, Default)]
pub(super) struct Traces {
    stamp: u32,
    /// The cut, and the revisions of the lists, the dust and the shaders.
    of: (u64, [u64; 4]),
    /// Where they were traced from, unless that was in flight.
    from_pc: Option<DVec3>,
}

impl Traces {
    pub fn declare(
        &mut self,
        graph: &mut Graph,
        viewpoint: &Viewpoint,
        revisions: [u64; 4],
        [listed, budget]: [u32; 2],
    ) -> (Buffer, TraceParams) {
        let eye_pc = viewpoint.camera.position_pc;
        let is_flying = eye_pc.distance(viewpoint.previous_camera.position_pc) > FLIGHT_PC;
        let is_near = self.from_pc.is_some_and(|pc| pc.distance(eye_pc) <= KEPT_WITHIN_PC);
        let of = (viewpoint.cut, revisions);
        let is_same = std::mem::replace(&mut self.of, of) == of;
        if is_flying || !is_same || !is_near {
            self.stamp += if is_flying && is_same { 1 } else { TURNS };
            self.from_pc = (!is_flying).then_some(eye_pc);
        }

        let slots = (listed as usize + SLOTS_PER_STAR * budget as usize).clamp(1, MOST_SLOTS);
        let mut buffer = graph.kept_buffer("stars.traces", bytes_of::<u32>(slots));
        if self.stamp > u16::MAX.into() {
            graph.clear("stars.clear", &mut buffer);
            self.stamp = 0;
        }
        // An empty slot has the stamp 0, which must count as old.
        self.stamp = self.stamp.max(TURNS);
        let turns = if is_flying { TURNS } else { 1 };
        (buffer, TraceParams { stamp: self.stamp, turns, first_generated: listed })
    }
}
