//! The light that stays in the glow once the points have taken theirs.

use starlens_engine::galaxy::{DiffuseShare, MOST_POPULATIONS};
use starlens_engine::stars::{FADE_MAG, Limits, brightest_in_band, distance_modulus, point_weight};

use super::generated::LuminosityFunction;

/// Each population's share of light that is too faint for a point, by distance from the eye.
pub fn diffuse_share(functions: &[LuminosityFunction], limits: &Limits) -> DiffuseShare {
    let samples = std::array::from_fn(|sample| {
        let modulus = distance_modulus(DiffuseShare::distance_pc(sample));
        let mut diffuse = [1.0_f32; MOST_POPULATIONS];
        for (band, &limit_v) in limits.band_v.iter().enumerate() {
            let resolved = resolved_share(f64::from(limit_v) - modulus - brightest_in_band(band));
            for (diffuse, function) in diffuse.iter_mut().zip(functions) {
                *diffuse = (*diffuse - (resolved * function.light[band]) as f32).max(0.0);
            }
        }
        diffuse
    });
    DiffuseShare { samples }
}

/// The share of a band's light in points, when its bright edge beats the limit by `margin_mag`.
fn resolved_share(margin_mag: f64) -> f64 {
    const STEPS: u32 = 16;
    if !(0.0..1.0 + FADE_MAG).contains(&margin_mag) {
        return margin_mag.clamp(0.0, 1.0);
    }
    let dimming = libm::exp10(-0.4 / f64::from(STEPS));
    let (mut light, mut resolved, mut total) = (1.0, 0.0, 0.0);
    for step in 0..STEPS {
        resolved += light * point_weight((f64::from(step) + 0.5) / f64::from(STEPS), margin_mag);
        total += light;
        light *= dimming;
    }
    resolved / total
}
