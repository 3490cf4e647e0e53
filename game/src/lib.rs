//! Starlens, the program: the universe, the observatory that looks at it, and their interfaces.

#![forbid(unsafe_code)]

pub mod atlas;
pub mod chart;
pub mod cli;
pub mod controls;
pub mod observatory;
pub mod options;
pub mod photo;
pub mod planetarium;
pub mod profile;
pub mod quality;
pub mod settings;
pub mod store;
pub mod subject;
pub mod tour;
pub mod ui;
pub mod universe;
pub mod view;
pub mod window;
