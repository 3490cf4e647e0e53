//! The panels, one to a file.

pub mod galaxy;
pub mod journey;
pub mod picture;
pub mod sensor;
pub mod time;
