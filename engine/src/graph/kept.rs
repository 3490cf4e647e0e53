//! What the graph remembers of resources that outlive a frame.

use rustc_hash::FxHashMap;

use super::intern;
use super::structure::Shape;
use crate::gpu::ImageDesc;

/// Why a history holds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reset {
    /// The last frame did not declare it.
    FirstFrame,
    /// Its size or format changed.
    Resized,
    /// Its cut counter changed.
    Cut,
}

/// A history's resets so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct HistoryStatus {
    /// The history's name.
    pub name: &'static str,
    /// How often it has reset.
    pub resets: u64,
    /// Why it last did.
    pub last_reset: Reset,
}

/// The memory behind a kept resource.
pub struct Kept {
    pub id: u64,
    pub name: &'static str,
    pub shape: Shape,
    /// Whether this frame zeroes it before its first pass.
    pub is_new: bool,
    /// What `Graph::texture` or `Graph::table` last put in it.
    pub revision: Option<u64>,
    /// For each mip of each layer, a hash of what wrote it.
    pub tags: Vec<u64>,
    /// The frame that last declared it, and its index there.
    pub declared: Option<(u64, usize)>,
}

pub struct HistoryState {
    pub status: HistoryStatus,
    pub previous_name: &'static str,
    /// Which of the two images this frame writes.
    pub current_half: u8,
    /// Stands until a frame writes the history.
    pub reset: Option<Reset>,
    desc: ImageDesc,
    cut: u64,
    frame: u64,
}

#[derive(Default)]
pub struct KeptStore {
    /// By name, and which half of a history it is.
    entries: FxHashMap<(&'static str, u8), Kept>,
    histories: FxHashMap<&'static str, HistoryState>,
    latest_id: u64,
}

impl KeptStore {
    /// The entry for a name, made afresh if there is none of this shape.
    pub fn entry(&mut self, name: &'static str, half: u8, shape: Shape) -> &mut Kept {
        let mut fresh = || {
            self.latest_id += 1;
            let tags = vec![0; shape.cell_count()];
            Kept {
                id: self.latest_id,
                name,
                shape,
                is_new: true,
                revision: None,
                tags,
                declared: None,
            }
        };
        let kept = self.entries.entry((name, half)).or_insert_with(&mut fresh);
        if kept.shape != shape {
            *kept = Kept { declared: kept.declared, ..fresh() };
        }
        kept
    }

    /// A history's state for this frame, and whether it has reset just now.
    pub fn history(
        &mut self,
        name: &'static str,
        desc: ImageDesc,
        cut: u64,
        frame: u64,
    ) -> (&HistoryState, bool) {
        let mut reason = None;
        let history = self.histories.entry(name).or_insert_with(|| {
            reason = Some(Reset::FirstFrame);
            let status = HistoryStatus { name, resets: 0, last_reset: Reset::FirstFrame };
            let previous_name = intern(&format!("{name}.previous"));
            HistoryState { status, previous_name, current_half: 0, reset: None, desc, cut, frame }
        });
        let reason = reason
            .or((history.desc != desc).then_some(Reset::Resized))
            .or((history.cut != cut).then_some(Reset::Cut));
        if let Some(reason) = reason {
            history.reset = Some(reason);
            history.status =
                HistoryStatus { name, resets: history.status.resets + 1, last_reset: reason };
        }
        (history.desc, history.cut, history.frame) = (desc, cut, frame);
        (history, reason.is_some())
    }

    pub fn histories(&self) -> impl Iterator<Item = HistoryStatus> {
        self.histories.values().map(|history| history.status)
    }

    /// The entries that a frame declares, each with its index there.
    pub fn declared(&self, frame: u64) -> impl Iterator<Item = (usize, &Kept)> {
        self.entries.values().filter_map(move |kept| Some((kept.index_in(frame)?, kept)))
    }

    /// Forgets what the frame did not declare, and takes the tags that it left on the rest.
    pub fn end_frame(
        &mut self,
        frame: u64,
        mut retag: impl FnMut(usize, &mut [u64]),
        was_written: impl Fn(usize) -> bool,
    ) {
        self.entries.retain(|_, kept| {
            kept.is_new = false;
            kept.index_in(frame).map(|index| retag(index, &mut kept.tags)).is_some()
        });
        self.histories.retain(|&name, history| {
            let current = self.entries.get(&(name, history.current_half));
            if current.and_then(|kept| kept.index_in(frame)).is_some_and(&was_written) {
                (history.current_half, history.reset) = (1 - history.current_half, None);
            }
            history.frame == frame
        });
    }

    pub fn forget_all(&mut self) {
        self.entries.clear();
        self.histories.clear();
    }
}

impl Kept {
    pub fn index_in(&self, frame: u64) -> Option<usize> {
        self.declared.filter(|&(declared, _)| declared == frame).map(|(_, index)| index)
    }

    pub fn zero(&mut self) {
        self.is_new = true;
        self.tags.fill(0);
    }
}

impl std::fmt::Display for Reset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::FirstFrame => "it was new",
            Self::Resized => "its size or format changed",
            Self::Cut => "the camera cut",
        })
    }
}
