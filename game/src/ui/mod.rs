//! The interface: a toolbar, and panels of one file each.

mod display;
pub mod galaxy;
mod gestures;
mod interface;
pub mod journey;
mod mods;
pub mod picture;
mod profiler;
pub mod sensor;
mod star;
mod theme;
pub mod time;
mod views;

pub use interface::{Interface, Surroundings};
pub use theme::apply_theme;
