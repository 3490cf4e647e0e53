//! Real and generated stars: what exists, what it is called, and which of it is drawn.

mod catalogue;
mod colour;
mod facts;
mod file;
mod generated;
mod names;
mod partition;
mod picker;
mod selection;
mod streamer;

pub use catalogue::{
    CATALOGUE_FOLDER, CATALOGUE_SUFFIX, Catalogue, PUBLISHED_COUNTS, RealStar, SHIPPED_CATALOGUE,
};
pub use colour::interpolate;
pub use facts::{Distance, MAG_PER_OPTICAL_DEPTH, StarFacts};
pub use file::{Label, MOST_STARS_IN_FILE, StarFile, StarRecord};
pub use generated::{Address, GENERATOR_VERSION, Generator, LuminosityFunction};
pub use names::greek_letter;
pub(crate) use names::{rank, search_key, spelled_out};
pub use picker::{EDGE_PENALTY_MAG, Picker};
pub use selection::{Cone, Selection, Wish};
pub use streamer::{StarStreamer, StarsInput};
