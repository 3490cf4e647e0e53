//! The interface: a toolbar, a time bar, and panels of one file each.

mod bookmarks;
mod chart;
mod commands;
mod desk;
mod engineer;
mod galaxy;
mod gallery;
mod gestures;
mod help;
mod interface;
mod journey;
mod mods;
mod navigator;
mod notices;
mod object;
mod picture;
mod profiler;
mod readout;
mod search;
mod sensor;
mod settings;
mod theme;
mod time;
mod toolbar;
mod widgets;

pub use interface::{Interface, Surroundings};
pub use theme::apply_theme;
