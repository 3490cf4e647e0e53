//! How ground and cloud tops reflect sunlight.
//!
//! Reflectance is a blend of Lambert's law and the Lommel-Seeliger law of dust, times a gain that
//! depends on phase angle. The gain is solved so that the whole disc follows the body's measured
//! phase curve, which makes the disc and the point that replaces it equally bright.

use std::f64::consts::PI;

use glam::DVec3;
use serde::Deserialize;

use super::{Bands, check_channels};
use crate::files::BadValue;
use crate::photometry::REC709_LUMINANCE;
use crate::scene::terrain::Terrain;

/// Phase curves are not measured closer to the Sun than this.
const WIDEST_PHASE_DEG: f64 = 160.0;

/// The `surface` of a body.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surface {
    /// Geometric albedo in V.
    pub albedo: f64,
    /// Scales the drawn ground, where air or an uneven map would change that albedo.
    pub ground_share: f64,
    /// Its mean colour in linear Rec.709, at any scale.
    pub colour: DVec3,
    /// Whether its map, palette or bands hold true albedos, and need no scaling to `albedo`.
    pub true_colour: bool,
    /// From 0 for a matte ball to 1 for dust, whose full disc is evenly bright.
    pub flatness: f64,
    /// Magnitudes lost per degree of phase, per degree squared, and so on.
    pub dimming: Vec<f64>,
    /// How mottled cloud tops are at scales finer than their map, 0 to 1.
    pub grain: f64,
    /// The share of the globe under invented cloud, if it has air and no cloud map.
    pub cloud_cover: f64,
    /// Invented cloud tops, in place of a colour map.
    pub bands: Option<Bands>,
    /// The relief of solid ground.
    pub terrain: Option<Terrain>,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            albedo: 0.2,
            ground_share: 1.0,
            colour: DVec3::ONE,
            true_colour: false,
            flatness: 0.0,
            dimming: Vec::new(),
            grain: 0.0,
            cloud_cover: 0.0,
            bands: None,
            terrain: None,
        }
    }
}

impl Surface {
    /// Refuses values that no surface has, on a body of this radius.
    pub fn validate(&self, radius_km: f64) -> Result<(), BadValue> {
        BadValue::check_range("albedo", self.albedo, 0.0, 1.5)?;
        BadValue::check_range("ground_share", self.ground_share, 0.0, 2.0)?;
        check_channels("colour", self.colour, 0.001, 255.0)?;
        [("flatness", self.flatness), ("cloud_cover", self.cloud_cover), ("grain", self.grain)]
            .into_iter()
            .try_for_each(|(key, value)| BadValue::check_range(key, value, 0.0, 1.0))?;
        self.bands.iter().try_for_each(Bands::validate).map_err(|bad| bad.within("bands"))?;
        if let Some(terrain) = &self.terrain {
            terrain.validate(radius_km).map_err(|bad| bad.within("terrain"))?;
        }
        if self.dimming.len() > 8 {
            return Err(BadValue::new("dimming", "has more than 8 terms", "Fit a shorter curve."));
        }
        self.dimming.iter().try_for_each(|&term| BadValue::check_range("dimming", term, -1.0, 1.0))
    }

    /// Its mean colour, at luminance 1.
    pub fn tint(&self) -> DVec3 {
        self.colour / self.colour.dot(REC709_LUMINANCE)
    }

    /// The light of the whole disc at a phase angle, as a share of a white disc's, face on.
    pub fn disc_albedo(&self, phase_rad: f64) -> f64 {
        self.gain(phase_rad) * self.law_over_disc(phase_rad)
    }

    /// What the reflectance law is multiplied by at a phase angle.
    pub(super) fn gain(&self, phase_rad: f64) -> f64 {
        let phase_deg = phase_rad.to_degrees().min(WIDEST_PHASE_DEG);
        let phase_deg = if self.dimming.is_empty() { 0.0 } else { phase_deg };
        let magnitudes = self.dimming.iter().rev().fold(0.0, |sum, term| (sum + term) * phase_deg);
        let dimmed = libm::exp10(-0.4 * magnitudes.max(-1.0));
        self.albedo * dimmed / self.law_over_disc(phase_deg.to_radians())
    }

    /// The two laws integrated over a sphere (Russell 1916).
    fn law_over_disc(&self, phase_rad: f64) -> f64 {
        let phase = phase_rad.clamp(1e-6, PI - 1e-3);
        let lambert = 2.0 / 3.0 * (phase.sin() + (PI - phase) * phase.cos()) / PI;
        let dust = 1.0 + (phase / 2.0).sin() * (phase / 2.0).tan() * (phase / 4.0).tan().ln();
        lambert + self.flatness * (dust - lambert)
    }
}
