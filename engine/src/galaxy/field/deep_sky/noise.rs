//! Four independent smooth noises from one lattice, which one filtered fetch reads on the GPU.

use std::sync::LazyLock;

use glam::{Mat3, UVec3, Vec3, Vec4};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::galaxy::field::grid::{blend, index_of};

/// The lattice repeats after this many cells.
pub(super) const SIZE: UVec3 = UVec3::splat(16);
/// A rotation between octaves, so that their cells do not line up. `deep_sky.glsl` has its twin.
const TURN: Mat3 = Mat3::from_cols_array(&[0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64]);

/// From −1 to 1.
pub(super) static LATTICE: LazyLock<Vec<Vec4>> = LazyLock::new(|| {
    (0..SIZE.element_product()).map(|index| uniforms(0, index) * 2.0 - 1.0).collect()
});

/// The `draw`th four numbers of a seed, evenly spread between 0 and 1.
pub(super) fn uniforms(seed: u64, draw: u32) -> Vec4 {
    let bits = xxh3_64_with_seed(&draw.to_le_bytes(), seed);
    Vec4::from([0, 16, 32, 48].map(|shift| (f32::from((bits >> shift) as u16) + 0.5) / 65_536.0))
}

/// Mean 0 and a standard deviation of 0.37, at a position in cells.
pub(super) fn noise(cells: Vec3) -> Vec4 {
    // The shift makes truncation a floor, which is much quicker.
    let shifted = TURN * cells + 1024.0;
    let first = shifted.as_uvec3();
    let inside = shifted - first.as_vec3();
    let lattice = LATTICE.as_slice();
    blend(inside * inside * (3.0 - 2.0 * inside), |corner| {
        lattice[index_of((first + corner) % SIZE, SIZE)]
    })
}

/// Octaves of noise, each `gain` times the last in strength.
pub(super) fn fractal(mut cells: Vec3, octaves: u32, gain: f32) -> Vec4 {
    let (mut sum, mut strength) = (Vec4::ZERO, 1.0);
    for _ in 0..octaves {
        sum += strength * noise(cells);
        (cells, strength) = (TURN * cells * 2.1, strength * gain);
    }
    sum
}

/// 1 where a noise crosses zero, falling to a half at `width`: sheets in space, lines in a plane.
pub(super) fn ridge(noise: f32, width: f32) -> f32 {
    width * width / (width * width + noise * noise)
}

/// 3u² − 2u³ of `t` clamped to 0…1.
pub(super) fn ease(t: f32) -> f32 {
    crate::galaxy::field::ease(t.into()) as f32
}
