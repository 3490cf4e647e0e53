//! The canonical clock. Orbits are analytic, so warping it skips ticks without lengthening one.

use super::Instant;

/// A stalled frame moves the clock by at most eight ticks of real time.
const LONGEST_FRAME_S: f64 = 8.0 / 64.0;

/// The time in the universe, and how it follows real time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// The instant being shown.
    pub now: Instant,
    /// Seconds in the universe to a real second; negative runs backward.
    pub rate: f64,
    /// Stops the clock without losing its rate.
    pub paused: bool,
}

impl Clock {
    /// A paused clock that would run at the real rate.
    pub fn paused_at(now: Instant) -> Self {
        Self { now, rate: 1.0, paused: true }
    }

    /// The clock a frame later.
    pub fn advanced(self, elapsed_s: f64) -> Self {
        let rate = if self.paused { 0.0 } else { self.rate };
        Self { now: self.now.after_s(rate * elapsed_s.min(LONGEST_FRAME_S)), ..self }
    }
}
