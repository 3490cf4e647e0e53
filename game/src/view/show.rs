//! The `[show]` table of a view.

use serde::{Deserialize, Serialize};
use starlens_engine::files::BadValue;

/// What is drawn: the three kinds of light, and the layers of the chart over them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Show {
    /// The galaxy's diffuse light.
    pub galaxy: bool,
    /// Point stars. Hiding them does not give their light back to the glow.
    pub stars: bool,
    /// The Sun and all that orbits it.
    pub bodies: bool,
    /// The names of bodies, stars, clusters, nebulae and galaxies.
    pub labels: bool,
    /// How many stars are named, as a multiple of the usual number.
    pub label_density: f64,
    /// The orbits of the present system.
    pub orbits: bool,
    /// The constellations' figures and names.
    pub constellations: bool,
    /// The spiral arms' centre lines and names, and the Sun's place among them.
    pub arms: bool,
    /// Right ascension and declination, of J2000.
    pub equatorial_grid: bool,
    /// Ecliptic longitude and latitude, of J2000.
    pub ecliptic_grid: bool,
    /// Galactic longitude and latitude.
    pub galactic_grid: bool,
    /// Azimuth, altitude and the points of the compass, on or near a body.
    pub horizon_grid: bool,
    /// Turns a fisheye's text so that it stands upright on a dome.
    pub dome_text: bool,
}

impl Default for Show {
    fn default() -> Self {
        Self {
            galaxy: true,
            stars: true,
            bodies: true,
            labels: false,
            label_density: 1.0,
            orbits: false,
            constellations: false,
            arms: false,
            equatorial_grid: false,
            ecliptic_grid: false,
            galactic_grid: false,
            horizon_grid: false,
            dome_text: false,
        }
    }
}

impl Show {
    /// Whether any layer of the chart is on.
    pub fn has_chart(&self) -> bool {
        let grids =
            [self.equatorial_grid, self.ecliptic_grid, self.galactic_grid, self.horizon_grid];
        self.labels || self.orbits || self.constellations || self.arms || grids.contains(&true)
    }

    /// The same light, with every layer of the chart off.
    pub fn without_chart(&self) -> Self {
        Self { galaxy: self.galaxy, stars: self.stars, bodies: self.bodies, ..Self::default() }
    }

    /// Refuses a number out of range.
    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::check_range("label_density", self.label_density, 0.25, 4.0)
    }
}
