//! The ground of solid bodies, from orbit to a pebble.
//!
//! Height is one function of direction, a sum of octaves that can stop at any of them. The GPU
//! evaluates it for each pixel's light, for the vertices of a cube-sphere that is rasterised into
//! depth alone, and for a stack of height maps that casts shadows. [`Relief`] is its CPU twin.

mod elevation;
mod landforms;
mod lattice;
mod mesh;
mod patches;
mod record;
mod relief;
mod shadows;

pub use self::elevation::ElevationMap;
pub(super) use self::lattice::Lattice;
pub use self::mesh::MeshStatus;
pub(super) use self::mesh::{Mesh, MeshImages, Site};
pub(super) use self::record::PaletteParams;
pub use self::record::{Fill, Palette, Sea, Terrain};
pub use self::relief::Relief;
pub(super) use self::relief::{ReliefInputs, TerrainParams};
