//! Pictures as files.

pub mod exr;
pub mod fits;
mod format;
pub mod jpeg;
pub mod png;
mod wcs;

pub use format::{Format, stored_view};
