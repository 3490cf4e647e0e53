//! What has been published of a star's planets.

use serde::{Deserialize, Serialize};

/// A star's entry in a table of exoplanets. What has not been measured is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownPlanets {
    /// The star, as the table names it.
    pub host: String,
    /// The day that the table was made, as YYYY-MM-DD.
    pub as_of: String,
    /// The star's mass.
    pub mass_suns: Option<f64>,
    /// The star's radius.
    pub radius_suns: Option<f64>,
    /// The star's effective temperature.
    pub temperature_k: Option<f64>,
    /// In any order.
    pub planets: Vec<KnownPlanet>,
}

/// One observed planet. It has a period or a semi-major axis, or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownPlanet {
    /// Such as `TRAPPIST-1 e`.
    pub name: String,
    /// Its orbit's period.
    pub period_days: Option<f64>,
    /// Its orbit's size.
    pub semi_major_au: Option<f64>,
    /// Its orbit's shape.
    pub eccentricity: Option<f64>,
    /// Of its orbit to the plane of the sky.
    pub inclination_deg: Option<f64>,
    /// The argument of periastron.
    pub periastron_deg: Option<f64>,
    /// The Julian date of the middle of one transit.
    pub transit_jd: Option<f64>,
    /// Its mass.
    pub mass_earths: Option<f64>,
    /// Whether that is M sin i, the least that it can be.
    pub is_least_mass: bool,
    /// Its radius.
    pub radius_earths: Option<f64>,
    /// Its equilibrium temperature.
    pub temperature_k: Option<f64>,
    /// When and how it was found, and whether that is disputed.
    pub discovery: String,
}

impl KnownPlanets {
    /// Whether every figure is one that a system can be built from.
    pub fn is_sound(&self) -> bool {
        within(self.mass_suns, 1e-3, 300.0)
            && within(self.radius_suns, 1e-6, 3000.0)
            && within(self.temperature_k, 200.0, 3e5)
            && self.planets.len() <= Self::MOST_PLANETS
            && self.planets.iter().all(KnownPlanet::is_sound)
    }

    /// No star has more planets.
    pub const MOST_PLANETS: usize = 25;
}

impl KnownPlanet {
    /// Whether it has an orbit, and every figure is one that a planet could have.
    pub fn is_sound(&self) -> bool {
        self.period_days.or(self.semi_major_au).is_some()
            && within(self.period_days, 0.01, 1e9)
            && within(self.semi_major_au, 1e-4, 5e4)
            && within(self.eccentricity, 0.0, 0.9999)
            && within(self.inclination_deg, -180.0, 360.0)
            && within(self.periastron_deg, -720.0, 720.0)
            && within(self.transit_jd, 2.4e6, 2.5e6)
            && within(self.mass_earths, 1e-4, 1e5)
            && within(self.radius_earths, 0.01, 100.0)
            && within(self.temperature_k, 1.0, 2e4)
    }
}

fn within(value: Option<f64>, least: f64, most: f64) -> bool {
    value.is_none_or(|value| (least..=most).contains(&value))
}
