//! The scene pass: geometry rasterised into attachments that a layout file describes.

mod attachments;
mod backdrop;
pub mod bodies;
mod layout;
mod storage;
pub mod terrain;

pub use attachments::{Attachments, Layer, ScenePass};
pub use backdrop::draw_backdrop;
pub use layout::{DEPTH_ROW, Layout, RowBlend};
pub use storage::{Channels, Storage};
