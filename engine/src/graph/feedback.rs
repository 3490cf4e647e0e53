//! What comes back from the device: readbacks and pass times, two frames after they were declared.

use rustc_hash::FxHashMap;

use super::{Graph, PassKind};

/// The contents that a resource had in an earlier frame.
#[derive(Clone, Copy, Debug)]
pub struct Readback<'a> {
    /// The frame that declared the readback.
    pub frame: u64,
    /// Tightly packed, and aligned for `bytemuck::cast_slice`.
    pub bytes: &'a [u8],
}

/// How long the device spent on a pass, the barriers before it included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassTime {
    /// The pass.
    pub name: &'static str,
    /// Its kind.
    pub kind: PassKind,
    /// The frame that was measured.
    pub frame: u64,
    /// Its duration.
    pub ms: f64,
}

#[derive(Default)]
struct Stored {
    frame: u64,
    /// Wide elements, so that the bytes are aligned for any texel.
    words: Vec<u128>,
    length: usize,
}

#[derive(Default)]
pub struct Feedback {
    readbacks: FxHashMap<&'static str, Stored>,
    latest_frame: Vec<PassTime>,
    latest_by_name: FxHashMap<&'static str, PassTime>,
}

impl Feedback {
    pub fn store_readback(&mut self, name: &'static str, frame: u64, bytes: &[u8]) {
        let stored = self.readbacks.entry(name).or_default();
        stored.words.resize(bytes.len().div_ceil(size_of::<u128>()), 0);
        bytemuck::cast_slice_mut(&mut stored.words)[..bytes.len()].copy_from_slice(bytes);
        (stored.frame, stored.length) = (frame, bytes.len());
    }

    pub fn store_times(&mut self, times: impl Iterator<Item = PassTime>) {
        self.latest_frame.clear();
        self.latest_frame.extend(times);
        for &time in &self.latest_frame {
            let sum = self.latest_by_name.entry(time.name).or_insert(PassTime { ms: 0.0, ..time });
            *sum = PassTime {
                ms: time.ms + if sum.frame == time.frame { sum.ms } else { 0.0 },
                ..time
            };
        }
    }
}

impl Graph {
    /// The latest result of [`Graph::read_back`] under this name.
    pub fn readback(&self, name: &str) -> Option<Readback<'_>> {
        let Stored { frame, words, length } = self.feedback.readbacks.get(name)?;
        Some(Readback { frame: *frame, bytes: &bytemuck::cast_slice(words)[..*length] })
    }

    /// Frees the latest result of [`Graph::read_back`] under this name.
    pub fn forget_readback(&mut self, name: &str) {
        self.feedback.readbacks.remove(name);
    }

    /// The time of the passes of this name, together, in the latest frame that ran any.
    pub fn gpu_ms(&self, pass: &str) -> Option<PassTime> {
        self.feedback.latest_by_name.get(pass).copied()
    }

    /// The time of every pass of the latest finished frame, in order.
    pub fn pass_times(&self) -> &[PassTime] {
        &self.feedback.latest_frame
    }
}
