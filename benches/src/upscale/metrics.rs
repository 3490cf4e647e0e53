//! How far a run of pictures is from its reference.

use std::slice::from_ref;
use std::sync::LazyLock;

use glam::{DVec4, Vec3};
use half::f16;
use rayon::prelude::*;
use starlens_engine::photometry::REC709_LUMINANCE;

/// One display-size picture: RGBA half floats, as their bits.
pub type Pixels = Vec<[u16; 4]>;

/// The value of each half float.
static LIGHTS: LazyLock<Vec<f32>> =
    LazyLock::new(|| (0..=u16::MAX).map(|bits| f16::from_bits(bits).to_f32()).collect());

/// For each half float x, the 8-bit sRGB level of x / (1 + x), unrounded.
static LEVELS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let level = |light: &f32| {
        let light = light.clamp(0.0, f16::MAX.to_f32());
        let tone = light / (1.0 + light);
        255.0
            * if tone <= 0.003_130_8 { 12.92 * tone } else { 1.055 * tone.powf(1.0 / 2.4) - 0.055 }
    };
    LIGHTS.iter().map(level).collect()
});

/// A pixel as the metrics see it, from 0 to 255.
pub fn levels(pixel: [u16; 4]) -> Vec3 {
    look_up(&LEVELS, pixel)
}

fn luminance(pixel: [u16; 4]) -> f64 {
    look_up(&LIGHTS, pixel).as_dvec3().dot(REC709_LUMINANCE)
}

fn look_up(table: &[f32], [red, green, blue, _]: [u16; 4]) -> Vec3 {
    Vec3::new(table[usize::from(red)], table[usize::from(green)], table[usize::from(blue)])
}

/// Peak signal to noise of one picture's levels.
pub fn psnr_db(picture: &Pixels, reference: &Pixels) -> f64 {
    Quality::of(from_ref(picture), from_ref(reference)).psnr_db
}

/// The quality of consecutive pictures.
#[derive(Clone, Copy, Debug)]
pub struct Quality {
    /// Peak signal to noise of the levels.
    pub psnr_db: f64,
    /// The RMS change of a pixel's error from one frame to the next, in levels.
    pub flicker: f64,
    /// Total linear luminance over the reference's.
    pub flux: f64,
}

impl Quality {
    /// Compares pictures with their references. Flicker takes two at least.
    pub fn of(pictures: &[Pixels], references: &[Pixels]) -> Self {
        let pixel_sums = |index: usize| {
            let mut sums = DVec4::ZERO;
            let mut previous_error = None;
            for (picture, reference) in pictures.iter().zip(references) {
                let (pixel, truth) = (picture[index], reference[index]);
                let error = levels(pixel) - levels(truth);
                let change = error - previous_error.replace(error).unwrap_or(error);
                sums += DVec4::new(
                    error.length_squared().into(),
                    change.length_squared().into(),
                    luminance(pixel),
                    luminance(truth),
                );
            }
            sums
        };
        let (pixels, frames) = (references[0].len(), references.len());
        let sums: DVec4 = (0..pixels).into_par_iter().map(pixel_sums).sum();
        Self {
            psnr_db: 10.0 * (255.0 * 255.0 * (3 * pixels * frames) as f64 / sums.x).log10(),
            flicker: (sums.y / (3 * pixels * (frames - 1)) as f64).sqrt(),
            flux: sums.z / sums.w,
        }
    }
}
