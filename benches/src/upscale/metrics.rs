//! How far a run of pictures is from its reference.

use std::sync::LazyLock;

use glam::{DVec4, UVec2, Vec3};
use half::f16;
use image::RgbImage;
use rayon::prelude::*;
use starlens_engine::photometry::REC709_LUMINANCE;

use super::crops;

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

/// Compares consecutive pictures with their references.
pub struct Judge<'a> {
    references: &'a [Pixels],
    size: UVec2,
    /// Each pixel's error in the latest picture.
    errors: Vec<Vec3>,
    /// Of squared errors, their squared changes, the pictures' luminance and the references'.
    sums: DVec4,
    /// The middle of each picture seen.
    pub crops: Vec<RgbImage>,
}

impl<'a> Judge<'a> {
    pub fn new(references: &'a [Pixels], size: UVec2) -> Self {
        let errors = vec![Vec3::ZERO; references[0].len()];
        Self { references, size, errors, sums: DVec4::ZERO, crops: Vec::new() }
    }

    /// Takes the texels of the next picture.
    pub fn see(&mut self, bytes: &[u8]) {
        let (picture, seen): (&[[u16; 4]], _) = (bytemuck::cast_slice(bytes), self.crops.len());
        let pixel_sums = |(previous_error, &pixel, &truth): (&mut Vec3, &_, &_)| {
            let error = levels(pixel) - levels(truth);
            let change = error - std::mem::replace(previous_error, error);
            let flicker = if seen > 0 { change.length_squared() } else { 0.0 };
            DVec4::new(
                error.length_squared().into(),
                flicker.into(),
                luminance(pixel),
                luminance(truth),
            )
        };
        self.sums += (&mut self.errors, picture, &self.references[seen])
            .into_par_iter()
            .map(pixel_sums)
            .sum::<DVec4>();
        self.crops.push(crops::middle(picture, self.size));
    }

    /// Peak signal to noise of the levels.
    pub fn psnr_db(&self) -> f64 {
        10.0 * (255.0 * 255.0 * self.values(self.crops.len()) / self.sums.x).log10()
    }

    /// The RMS change of a pixel's error from one frame to the next, in levels.
    pub fn flicker(&self) -> f64 {
        (self.sums.y / self.values(self.crops.len() - 1)).sqrt()
    }

    /// Total linear luminance over the references'.
    pub fn flux(&self) -> f64 {
        self.sums.z / self.sums.w
    }

    fn values(&self, frames: usize) -> f64 {
        (3 * self.errors.len() * frames) as f64
    }
}
