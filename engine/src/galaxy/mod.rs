//! The galaxy: one volume of starlight and dust, seen from anywhere.
//!
//! A [`Field`] is loaded from a record in `data/fields/`. The f64 [`reference`] integrates and
//! calibrates it.

pub mod field;
pub mod reference;
mod share;

pub use field::{Field, FieldOptions, MOST_POPULATIONS, Manifest, Population, PopulationKind};
pub use share::DiffuseShare;
