//! How far a picture is from the truth.

use glam::DVec3;
use half::f16;
use starlens_engine::galaxy::SKY_UNIT_NW;

/// Darker pixels are left out of relative errors: 0.01 Suns per pc².
const DARKEST_NW: f64 = 0.04;

/// The radiance in a sky image's bytes.
pub fn radiance_nw(bytes: &[u8]) -> Vec<DVec3> {
    let texels: &[[f16; 4]] = bytemuck::cast_slice(bytes);
    texels.iter().map(|texel| DVec3::from_slice(&texel.map(f64::from)) * SKY_UNIT_NW).collect()
}

/// Relative errors of V radiance, and PSNR of stretched colour.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub mean_percent: f64,
    pub p99_percent: f64,
    pub psnr_db: f64,
}

impl Errors {
    pub fn of(picture: &[DVec3], truth: &[DVec3]) -> Self {
        let pairs = || picture.iter().zip(truth);
        let mut percents: Vec<f64> = pairs()
            .filter(|(_, truth)| truth.y > DARKEST_NW)
            .map(|(ours, truth)| 100.0 * (ours.y / truth.y - 1.0).abs())
            .collect();
        percents.sort_unstable_by(f64::total_cmp);
        let peak = truth.iter().map(|pixel| pixel.max_element()).fold(0.0, f64::max);
        let stretch = |pixel: &DVec3| (1000.0 * pixel / peak).map(f64::asinh) / 1000_f64.asinh();
        let squares: f64 =
            pairs().map(|(ours, truth)| stretch(ours).distance_squared(stretch(truth))).sum();
        Self {
            mean_percent: percents.iter().sum::<f64>() / percents.len().max(1) as f64,
            p99_percent: percents.get(percents.len() * 99 / 100).copied().unwrap_or(0.0),
            psnr_db: -10.0 * (squares / (3 * truth.len()) as f64).log10(),
        }
    }
}
