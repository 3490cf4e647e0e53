//! Pictures as files. Each stores the view it was taken with, so that it can be reopened.

mod bracket;
mod export;
mod exr;
mod film;
mod fits;
mod format;
mod jpeg;
mod png;
mod wcs;

pub use export::{Progress, Request, export, is_taken};
pub use film::{Film, FrameNames};
pub use format::{Format, stored_view};
