//! Real and generated stars: what exists, what it is called, and which of it is drawn.

mod budget;
mod catalogue;
mod colour;
mod facts;
mod file;
mod generated;
mod known_planets;
mod names;
mod partition;
mod picker;
mod selection;
mod shells;
mod streamer;

pub use budget::StarsView;
pub use catalogue::{
    CATALOGUE_FOLDER, CATALOGUE_SUFFIX, Catalogue, PUBLISHED_COUNTS, RealStar, SHIPPED_CATALOGUE,
    SHIPPED_EXOPLANETS,
};
pub use colour::{b_v_from_kelvin, interpolate};
pub use facts::{Distance, MAG_PER_OPTICAL_DEPTH, StarFacts, star_radius_m};
pub use file::{Label, MOST_STARS_IN_FILE, StarFile, StarRecord};
pub use generated::{Address, GENERATOR_VERSION, Generator, LuminosityFunction};
pub use known_planets::{KnownPlanet, KnownPlanets};
pub use names::greek_letter;
pub(crate) use names::{rank, search_key, spelled_out};
pub use picker::{EDGE_PENALTY_MAG, Picker};
pub use selection::{Cone, Selection, Wish};
pub use shells::Shells;
pub use streamer::{StarStreamer, StarsInput};
