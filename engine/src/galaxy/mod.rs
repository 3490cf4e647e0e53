//! The galaxy: one volume of starlight and dust, seen from anywhere.
//!
//! A [`Field`] is loaded from a record in `data/fields/`. The f64 [`reference`](mod@reference)
//! integrates and calibrates it. A [`BakedField`] is the same field made ready for the GPU
//! [`march`], and [`Galaxy`] decides, frame by frame, how little marching will do.

mod cache;
pub mod field;
mod live;
pub mod march;
pub mod reference;
mod share;

pub use field::{Field, FieldOptions, MOST_POPULATIONS, Manifest, Population, PopulationKind};
pub use live::{Activity, Diagnostics, FrameCounts, Galaxy, GalaxyFrame, Pace, Sky};
pub use march::{BakedField, Dust, SKY_UNIT_NW};
pub use share::DiffuseShare;
