//! Positions, time and everything that exists. No GPU, no UI.

pub mod appearance;
mod body;
mod census;
mod clock;
mod constellation;
mod dice;
pub(crate) mod fact;
pub mod frames;
mod galaxy_view;
mod instant;
mod orbit;
mod physics;
mod position;
mod rotation;
mod solar_system;
pub mod stars;
mod system;
mod theory;
mod worlds;

pub use body::{BodyRecord, MapNames};
pub use census::Universe;
pub use clock::Clock;
pub use constellation::{Constellation, FigureRecord, FiguresFile};
pub use fact::Fact;
pub use galaxy_view::GalaxyView;
pub use instant::{Instant, TimeError};
pub use orbit::OrbitShape;
pub use physics::{Bases, Basis, Physics};
pub use position::Position;
pub use system::{BodyId, METRES_PER_LIGHT_SECOND, System};
pub use worlds::GENERATOR_VERSION;
