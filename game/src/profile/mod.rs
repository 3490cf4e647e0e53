//! Frame times: collected, summarised, and written as a trace. The profiler panel and
//! `starlens profile` share it.

mod summary;
mod trace;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use starlens_engine::graph::{PassKind, PassTime, Runner};

pub use self::summary::{PassSummary, Spread, Summary};
pub use self::trace::chrome_trace;

/// One frame's times.
#[derive(Clone, Debug, Default)]
pub struct FrameTimes {
    /// The frame's number in the graph.
    pub frame: u64,
    /// When the CPU began it, since recording began.
    pub start_ms: f64,
    /// The main thread's work on it, without its waits for the device or the display.
    pub cpu_ms: f64,
    /// Its passes, in order. Empty until the device has finished it.
    pub passes: Vec<PassTime>,
}

impl FrameTimes {
    /// The device's time on the passes of one kind, or on all.
    pub fn gpu_ms(&self, kind: Option<PassKind>) -> f64 {
        let passes = self.passes.iter().filter(|pass| kind.is_none_or(|kind| pass.kind == kind));
        passes.fold(0.0, |sum, pass| sum + pass.ms)
    }
}

/// The times of the latest frames. Once full it reuses its memory.
pub struct Recording {
    frames: VecDeque<FrameTimes>,
    capacity: usize,
    began: Instant,
}

impl Recording {
    /// Room for this many frames.
    pub fn new(capacity: usize) -> Self {
        Self { frames: VecDeque::new(), capacity, began: Instant::now() }
    }

    /// Notes the frame that `runner` has just submitted, which the CPU began at `start`.
    pub fn note_frame(&mut self, runner: &Runner, start: Instant) {
        let ms = |duration: Duration| duration.as_secs_f64() * 1e3;
        let is_full = self.frames.len() >= self.capacity;
        let mut times = self.frames.pop_front_if(|_| is_full).unwrap_or_default();
        times.frame = runner.results().frame() - 1;
        times.start_ms = ms(start - self.began);
        times.cpu_ms = ms(start.elapsed().saturating_sub(runner.statistics().waited));
        times.passes.clear();
        self.frames.push_back(times);
        self.collect(runner);
    }

    /// Takes the pass times of the latest frame that the device has finished.
    pub fn collect(&mut self, runner: &Runner) {
        let passes = runner.results().pass_times();
        let is_theirs =
            |times: &&mut FrameTimes| passes.first().is_some_and(|pass| pass.frame == times.frame);
        if let Some(times) = self.frames.iter_mut().rev().find(is_theirs) {
            passes.clone_into(&mut times.passes);
        }
    }

    /// The number of the frame after the last one noted.
    pub fn next_frame(&self) -> u64 {
        self.frames.back().map_or(0, |times| times.frame + 1)
    }

    /// Notes a frame of one pass, which no device drew.
    #[cfg(test)]
    pub(crate) fn pretend(&mut self, ms: f64) {
        let frame = self.next_frame();
        let passes = vec![PassTime { name: "pass", kind: PassKind::Compute, frame, ms }];
        self.frames.push_back(FrameTimes { frame, passes, ..FrameTimes::default() });
    }

    /// The frames whose pass times have arrived, oldest first.
    pub fn finished(&self) -> impl DoubleEndedIterator<Item = &FrameTimes> + Clone {
        self.frames.iter().filter(|times| !times.passes.is_empty())
    }
}

/// A byte count in the unit that suits it.
pub fn bytes_text(bytes: u64) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        1024..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}
