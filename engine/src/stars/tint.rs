//! A star's temperature in one byte, and the colour and surface brightness that follow from it.

use glam::Vec4;

use crate::photometry::{METRES_PER_PC, REC709_LUMINANCE, SUN_ABSOLUTE_V};
use crate::sensor::blackbody_rgb;

const COOLEST_K: f64 = 2_000.0;
const HOTTEST_K: f64 = 50_000.0;
/// The Sun's nominal temperature (IAU 2015 B3).
pub const SUN_K: f64 = 5_772.0;
/// The Sun's nominal radius (IAU 2015 B3).
pub const SUN_RADIUS_M: f64 = 6.957e8;
/// Planck's second radiation constant (CODATA 2018) over the V band's 550 nm.
const V_PHOTON_K: f64 = 1.438_777e-2 / 550e-9;

/// A blackbody temperature, on a logarithmic scale from 2,000 to 50,000 K.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint(pub u8);

impl Tint {
    /// The nearest tint to a temperature.
    pub fn from_kelvin(kelvin: f64) -> Self {
        let fraction = libm::log(kelvin / COOLEST_K) / libm::log(HOTTEST_K / COOLEST_K);
        Self((fraction * 255.0).round() as u8)
    }

    /// Its temperature.
    pub fn kelvin(self) -> f64 {
        COOLEST_K * libm::pow(HOTTEST_K / COOLEST_K, f64::from(self.0) / 255.0)
    }

    /// The radius of a blackbody of this temperature and absolute V magnitude.
    pub fn radius_m(self, absolute_v: f64) -> f64 {
        let surface_brightness =
            libm::expm1(V_PHOTON_K / SUN_K) / libm::expm1(V_PHOTON_K / self.kelvin());
        let luminosity = libm::exp10(0.4 * (SUN_ABSOLUTE_V - absolute_v));
        SUN_RADIUS_M * (luminosity / surface_brightness).sqrt()
    }

    /// For each tint: linear Rec.709 of luminance 1, then the angular radius at V = 0.
    pub(super) fn table() -> [Vec4; 256] {
        std::array::from_fn(|code| {
            let tint = Self(code as u8);
            let colour = blackbody_rgb(tint.kelvin());
            let radius_rad = tint.radius_m(0.0) / (10.0 * METRES_PER_PC);
            (colour / colour.dot(REC709_LUMINANCE)).extend(radius_rad).as_vec4()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn radii_are_near_those_measured() {
        // Temperature, absolute V and solar radii of the Sun, Sirius A and Arcturus.
        for (kelvin, absolute_v, radius) in
            [(5772.0, 4.81, 1.0), (9900.0, 1.43, 1.71), (4290.0, -0.31, 25.4)]
        {
            let ours = Tint::from_kelvin(kelvin).radius_m(absolute_v) / SUN_RADIUS_M;
            assert!((ours / radius - 1.0).abs() < 0.13, "{kelvin} K: {ours} solar radii");
        }
    }
}
