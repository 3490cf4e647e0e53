//! The one photometric scale that planets, stars and the galaxy share.

use std::f64::consts::PI;

use glam::DVec3;

/// The astronomical unit (IAU 2012 B2).
pub const METRES_PER_AU: f64 = 149_597_870_700.0;

/// The distance at which one astronomical unit spans an arcsecond (IAU 2015 B2).
pub const METRES_PER_PC: f64 = METRES_PER_AU * 648_000.0 / PI;

/// The solid angle of a square arcsecond.
pub const SR_PER_ARCSEC2: f64 = (PI / 648_000.0) * (PI / 648_000.0);

/// Johnson V radiance at 0 mag/arcsec², in W m⁻² sr⁻¹ (Masana et al. 2021).
pub const V_ZERO_W_M2_SR: f64 = 143.1685;

/// The Sun's absolute V magnitude (Willmer 2018).
pub const SUN_ABSOLUTE_V: f64 = 4.81;

/// Luminous efficacy of V-band power: 683 lm/W (SI) times an assumed photopic-to-V ratio of 1.25.
/// Real sky regions span 1.20 to 1.40 (Masana et al. 2021).
pub const LUMENS_PER_V_WATT: f64 = 683.0 * 1.25;

/// Luminance of a V radiance of 1 nW m⁻² sr⁻¹.
pub const CD_M2_PER_NW: f64 = LUMENS_PER_V_WATT * 1e-9;

/// Illuminance from a source of V = 0.
pub const V_ZERO_LUX: f64 = V_ZERO_W_M2_SR * SR_PER_ARCSEC2 * LUMENS_PER_V_WATT;

/// Luminance of the linear primaries (ITU-R BT.709).
pub const REC709_LUMINANCE: DVec3 = DVec3::new(0.2126, 0.7152, 0.0722);

/// Illuminance from a source of the given apparent V magnitude.
pub fn lux_from_v(magnitude: f64) -> f64 {
    V_ZERO_LUX * libm::exp10(-0.4 * magnitude)
}

/// Apparent V magnitude of a source that gives this illuminance.
pub fn v_from_lux(lux: f64) -> f64 {
    -2.5 * libm::log10(lux / V_ZERO_LUX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Assets;

    #[test]
    fn shaders_use_the_same_scale() {
        let glsl = Assets::shipped().text("shaders-glsl/common/photometry.glsl").unwrap();
        let DVec3 { x, y, z } = REC709_LUMINANCE;
        for declaration in [
            format!("CD_M2_PER_NW = {CD_M2_PER_NW:.6e};"),
            format!("V_ZERO_LUX = {V_ZERO_LUX:.6e};"),
            format!("SUN_ABSOLUTE_V = {SUN_ABSOLUTE_V};"),
            format!("REC709_LUMINANCE = vec3({x}, {y}, {z});"),
        ] {
            assert!(glsl.contains(&declaration), "photometry.glsl should have {declaration}");
        }
    }
}
