//! An atmosphere's record, and the few lines of sight that the CPU follows through it.

use std::f64::consts::PI;

use glam::DVec3;
use serde::Deserialize;

use super::check_channels;
use crate::files::BadValue;

/// The `air` of a body. Coefficients are for linear Rec.709, at the ground.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Air {
    /// Where it ends.
    pub height_km: f64,
    /// The share of sunlight that the ground sends back up into it.
    pub ground_albedo: f64,
    /// The height of the layer that a cloud map is drawn on.
    #[serde(default)]
    pub cloud_height_km: f64,
    /// Its own glow at the zenith, from a layer near its top.
    #[serde(default)]
    pub airglow_cd_m2: DVec3,
    /// The share of sunlight that it bends into the body's full shadow.
    #[serde(default)]
    pub umbra_light: DVec3,
    /// Molecules.
    pub gas: Gas,
    /// Droplets or dust.
    pub haze: Haze,
    /// A layer that only absorbs.
    #[serde(default)]
    pub ozone: Ozone,
}

/// Rayleigh scatterers.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gas {
    /// At the ground.
    pub scattering_per_km: DVec3,
    /// The climb over which density falls by e.
    pub scale_height_km: f64,
}

/// Henyey-Greenstein scatterers.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Haze {
    /// At the ground.
    pub scattering_per_km: DVec3,
    /// At the ground.
    #[serde(default)]
    pub absorption_per_km: DVec3,
    /// The climb over which density falls by e.
    pub scale_height_km: f64,
    /// The mean cosine of the scattering angle.
    pub anisotropy: DVec3,
}

/// An absorber whose density falls linearly on both sides of a peak.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ozone {
    /// At the peak.
    pub absorption_per_km: DVec3,
    /// Of the peak.
    pub height_km: f64,
    /// From the peak to either edge.
    pub half_width_km: f64,
}

impl Default for Ozone {
    fn default() -> Self {
        Self { absorption_per_km: DVec3::ZERO, height_km: 0.0, half_width_km: 1.0 }
    }
}

impl Air {
    /// The sky in a total eclipse, as a share of its usual brightness: about that of civil dusk.
    pub(super) const UMBRA_SKY: f64 = 3e-4;

    /// Refuses values that no air has.
    pub fn validate(&self) -> Result<(), BadValue> {
        let Self { gas, haze, ozone, .. } = self;
        BadValue::check_ranges(&[
            ("height_km", self.height_km, 0.1, 10_000.0),
            ("ground_albedo", self.ground_albedo, 0.0, 1.0),
            ("cloud_height_km", self.cloud_height_km, 0.0, self.height_km),
            ("gas.scale_height_km", gas.scale_height_km, 0.01, 10_000.0),
            ("haze.scale_height_km", haze.scale_height_km, 0.01, 10_000.0),
            ("ozone.height_km", ozone.height_km, 0.0, self.height_km),
            ("ozone.half_width_km", ozone.half_width_km, 0.01, 10_000.0),
        ])?;
        [
            ("airglow_cd_m2", self.airglow_cd_m2, 1.0),
            ("umbra_light", self.umbra_light, 0.01),
            ("gas.scattering_per_km", gas.scattering_per_km, 1.0),
            ("haze.scattering_per_km", haze.scattering_per_km, 1.0),
            ("haze.absorption_per_km", haze.absorption_per_km, 1.0),
            ("haze.anisotropy", haze.anisotropy, 0.9),
            ("ozone.absorption_per_km", ozone.absorption_per_km, 1.0),
        ]
        .into_iter()
        .try_for_each(|(key, rgb, most)| check_channels(key, rgb, 0.0, most))
    }

    /// Scattering by gas, scattering by haze, and all extinction, per km at a height.
    pub fn coefficients(&self, height_km: f64) -> [DVec3; 3] {
        let Self { gas, haze, ozone, .. } = self;
        let by_gas = gas.scattering_per_km * (-height_km / gas.scale_height_km).exp();
        let haze_density = (-height_km / haze.scale_height_km).exp();
        let ozone_density = 1.0 - (height_km - ozone.height_km).abs() / ozone.half_width_km;
        let by_haze = haze.scattering_per_km * haze_density;
        let absorbed = haze.absorption_per_km * haze_density
            + ozone.absorption_per_km * ozone_density.max(0.0);
        [by_gas, by_haze, by_gas + by_haze + absorbed]
    }

    /// The share of light that gets out along a ray from `from_km`, measured from the centre.
    /// A ray into the ground sees the air of one that grazes it.
    pub(super) fn transmittance(&self, radius_km: f64, from_km: DVec3, direction: DVec3) -> DVec3 {
        const STEPS: u32 = 24;
        let start_km = from_km.dot(direction);
        let miss_km = from_km.reject_from_normalized(direction).length();
        let miss_km = if start_km < 0.0 { miss_km.max(radius_km) } else { miss_km };
        let exit_km = ((radius_km + self.height_km).powi(2) - miss_km.powi(2)).max(0.0).sqrt();
        // Steps are shortest at `near_km`, where the air is densest.
        let depth = |near_km: f64, far_km: f64| -> DVec3 {
            let length_km = (far_km - near_km).max(0.0);
            let step = |index: u32| {
                let x = (f64::from(index) + 0.5) / f64::from(STEPS);
                let height_km = miss_km.hypot(near_km + length_km * x * x) - radius_km;
                self.coefficients(height_km.max(0.0))[2] * 2.0 * x * length_km / f64::from(STEPS)
            };
            (0..STEPS).map(step).sum()
        };
        (-depth(start_km.max(0.0), exit_km) - depth(0.0, exit_km.min(-start_km))).exp()
    }

    /// About the zenith's luminance in cd/m², for each lux of sunlight.
    pub(super) fn zenith_per_lux(&self, radius_km: f64, eye_km: DVec3, to_sun: DVec3) -> DVec3 {
        // Late twilight has scattered many times. Earth's fades by e for each degree past the
        // fourth, and these are those angles for air of any thickness.
        let unit_rad = (self.gas.scale_height_km / radius_km).sqrt();
        let (late_rad, fade_rad) = (2.0 * unit_rad, 0.5 * unit_rad);
        let (up, distance_km) = eye_km.normalize_and_length();
        let depression_rad = -up.dot(to_sun).clamp(-1.0, 1.0).asin();
        let once = self.scattered_once(radius_km, distance_km, depression_rad.min(late_rad));
        once * (-(depression_rad - late_rad).max(0.0) / fade_rad).exp()
    }

    /// The same by single scattering, from this far out and with the Sun this far down.
    fn scattered_once(&self, radius_km: f64, distance_km: f64, depression_rad: f64) -> DVec3 {
        const STEPS: u32 = 16;
        let (up, lowest_km) = (DVec3::Z, (distance_km - radius_km).max(0.0));
        let to_sun = DVec3::new(depression_rad.cos(), 0.0, -depression_rad.sin());
        let length_km = (self.height_km - lowest_km).max(0.0);
        let (cosine, g) = (up.dot(to_sun), self.haze.anisotropy.y);
        let gas_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let haze_phase = (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
        let step = |index: u32| {
            let x = (f64::from(index) + 0.5) / f64::from(STEPS);
            let height_km = lowest_km + length_km * x * x;
            let place_km = up * (radius_km + height_km);
            let [gas, haze, _] = self.coefficients(height_km);
            // The shadow's edge is spread over a step, so that dusk does not fall in stairs.
            let clearance_km = place_km.reject_from_normalized(to_sun).length() - radius_km;
            let step_km = 2.0 * x * length_km / f64::from(STEPS);
            let lit =
                if cosine < 0.0 { (clearance_km / step_km.max(1e-9)).clamp(0.0, 1.0) } else { 1.0 };
            let sunlight = self.transmittance(radius_km, place_km, to_sun) * lit;
            (gas * gas_phase + haze * haze_phase) * sunlight * step_km
        };
        (0..STEPS).map(step).sum()
    }
}
