//! Gets cells to the GPU a piece at a time, so that no frame pays for a whole list.

use super::sources::{MOST_UPLOADED_CELLS, bytes_of};
use super::{Cell, CellList, StarsFrame};
use crate::graph::{Buffer, Graph};

/// Room for the cells of the default budget, from anywhere.
const LEAST_ROOM: usize = 300_000;

/// Two halves of one buffer: one is drawn while the other fills.
#[derive(Debug, Default)]
pub(super) struct CellStore {
    /// Cells in each half. It only grows, so that a new list needs no new memory and no new plan.
    room: usize,
    halves: [Half; 2],
    drawn: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Half {
    revision: u64,
    uploaded: usize,
}

/// Where this frame's cells are.
pub(super) struct StoredCells {
    pub cells: Buffer,
    pub batch_starts: Buffer,
    /// The index of the drawn half in both buffers.
    pub first: u32,
}

impl CellStore {
    /// Uploads whatever the drawn list lacks, or else a piece of the upcoming one.
    pub fn declare(&mut self, graph: &mut Graph, frame: &StarsFrame) -> StoredCells {
        let (drawn, upcoming) = (frame.generated.as_deref(), frame.upcoming.as_deref());
        let longest = drawn.into_iter().chain(upcoming).map(|list| list.cells().len()).max();
        // A list has one more batch start than batches, and an empty list has one batch.
        let wanted = longest.unwrap_or(0) + 2;
        if wanted > self.room {
            self.room = (wanted + wanted / 2).clamp(LEAST_ROOM, CellList::MOST_CELLS + 2);
        }
        let mut cells = graph.kept_buffer("stars.cells", bytes_of::<Cell>(2 * self.room));
        let mut batch_starts =
            graph.kept_buffer("stars.batch_starts", bytes_of::<u32>(2 * self.room));
        if graph.is_new(&cells) {
            self.halves = Default::default();
        }

        if drawn.is_some_and(|list| list.revision != self.halves[self.drawn].revision) {
            self.drawn = 1 - self.drawn;
        }
        let is_whole = |list: &CellList, half: Half| {
            (half.revision, half.uploaded) == (list.revision, list.cells().len())
        };
        let mut jobs =
            [(drawn, self.drawn, usize::MAX), (upcoming, 1 - self.drawn, MOST_UPLOADED_CELLS)]
                .into_iter()
                .filter_map(|(list, half, most)| Some((list?, half, most)));
        let job = jobs.find(|&(list, half, _)| !is_whole(list, self.halves[half]));

        // Empty uploads keep the frame's structure steady.
        let (mut piece, mut starts, mut first, mut done) = (&[][..], &[][..], 0, 0);
        if let Some((list, half, most)) = job {
            let Half { revision, uploaded } = self.halves[half];
            (first, done) =
                (half * self.room, if revision == list.revision { uploaded } else { 0 });
            piece = &list.cells()[done..][..most.min(list.cells().len() - done)];
            starts = if done == 0 { &list.batch_starts } else { starts };
            self.halves[half] = Half { revision: list.revision, uploaded: done + piece.len() };
        }
        graph.upload("stars.upload", &mut cells, bytes_of::<Cell>(first + done), piece);
        graph.upload("stars.upload", &mut batch_starts, bytes_of::<u32>(first), starts);
        StoredCells { cells, batch_starts, first: (self.drawn * self.room) as u32 }
    }
}
