//! Positions, time and everything that exists. No GPU, no UI.

mod body;
mod clock;
mod constellation;
pub mod frames;
mod instant;
mod orbit;
mod position;
mod rotation;
mod solar_system;
pub mod stars;
mod theory;

pub use body::{BodyRecord, MapNames};
pub use clock::Clock;
pub use constellation::{Constellation, FigureRecord, FiguresFile};
pub use instant::{Instant, TimeError};
pub use position::Position;
pub use solar_system::{BodyId, METRES_PER_LIGHT_SECOND, SolarSystem};
