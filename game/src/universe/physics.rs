//! A body's mass, warmth and air, in figures, and how far each can be trusted.

use serde::{Deserialize, Serialize};
use starlens_engine::files::BadValue;

use super::appearance::WorldKind;

/// The constant of gravitation (CODATA 2018).
pub const GRAVITATION_M3_KG_S2: f64 = 6.674_30e-11;
/// Nominal masses (IAU 2015 B3).
pub const SUN_KG: f64 = 1.327_124_4e20 / GRAVITATION_M3_KG_S2;
/// Likewise.
pub const EARTH_KG: f64 = 3.986_004e14 / GRAVITATION_M3_KG_S2;
/// Likewise.
pub const JUPITER_KG: f64 = 1.266_865_3e17 / GRAVITATION_M3_KG_S2;

/// Where a figure comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// It was measured.
    #[default]
    Observed,
    /// It follows from what was measured, by a model.
    Estimated,
    /// It is invented.
    Generated,
}

/// The basis of each of a body's figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bases {
    /// That the body exists at all.
    pub body: Basis,
    /// Its mass.
    pub mass: Basis,
    /// Its radius.
    pub radius: Basis,
    /// Its orbit's period.
    pub period: Basis,
    /// Its orbit's size.
    pub distance: Basis,
    /// Its orbit's shape.
    pub eccentricity: Basis,
    /// Its temperature.
    pub temperature: Basis,
    /// Its spin, its air and its looks.
    pub the_rest: Basis,
}

impl Bases {
    /// One basis for everything.
    pub const fn all(basis: Basis) -> Self {
        Self {
            body: basis,
            mass: basis,
            radius: basis,
            period: basis,
            distance: basis,
            eccentricity: basis,
            temperature: basis,
            the_rest: basis,
        }
    }
}

/// The `physics` table of a body. What is not known is left out.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Physics {
    /// What sort of body it is, if "Planet" or "Moon" says too little.
    pub kind: Option<String>,
    /// Its mass.
    pub mass_kg: Option<f64>,
    /// Whether that is only the least that its mass can be.
    pub is_least_mass: bool,
    /// The mean over its ground, or over a giant's 1 bar level.
    pub temperature_k: Option<f64>,
    /// The air's pressure at the ground.
    pub pressure_bar: Option<f64>,
    /// What its air is mostly made of.
    pub gases: Option<String>,
    /// When and how it was found, and who says so.
    pub discovery: Option<String>,
    /// What it is drawn as, if it is real and nobody knows what it is like.
    #[serde(skip)]
    pub imagined_as: Option<String>,
    /// How it is drawn, if its looks are generated.
    #[serde(skip)]
    pub world: Option<WorldKind>,
    /// Figures that are read from a file count as observed.
    #[serde(skip)]
    pub bases: Bases,
}

impl Physics {
    pub(super) fn validate(&self) -> Result<(), BadValue> {
        BadValue::check_range("mass_kg", self.mass_kg.unwrap_or(1.0), 1.0, 1e33)?;
        BadValue::check_range("temperature_k", self.temperature_k.unwrap_or(1.0), 1.0, 1e6)?;
        BadValue::check_range("pressure_bar", self.pressure_bar.unwrap_or(0.0), 0.0, 1e6)
    }
}
