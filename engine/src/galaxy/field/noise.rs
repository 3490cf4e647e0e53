//! Seeded Perlin noise. Every band reads one periodic lattice, turned and shifted by its seed, so
//! the GPU needs a single small tile and no repeat lines up with the disk.

use std::sync::{LazyLock, OnceLock};

use glam::{DMat3, DQuat, DVec3, DVec4, UVec3};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::grid::{blend, index_of, sharpened, texel_at};
use super::record::NoiseBand;
use crate::galaxy::cache::cached;

/// The noise lattice repeats after this many cells.
pub const PERIOD_CELLS: usize = 32;
/// The variance of [`perlin`] over the lattice.
pub(crate) const VARIANCE: f64 = 0.0729;

/// A cube's twelve edge directions (Perlin 2002), one drawn for each lattice point.
static GRADIENTS: LazyLock<Vec<[i8; 3]>> = LazyLock::new(|| {
    let gradient = |point: u32| {
        // Wellons's lowbias32, which a shader can repeat.
        let mut bits = point.wrapping_add(0x9e37_79b9);
        bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
        let edge = ((bits >> 16) * 12) >> 16;
        let sign = |bit: u32| if edge & bit == 0 { 1 } else { -1 };
        let mut gradient = [sign(1), sign(2), 0];
        gradient.rotate_right(edge as usize / 4);
        gradient
    };
    (0..PERIOD_CELLS.pow(3) as u32).map(gradient).collect()
});

/// Gradient noise with a quintic fade and mean 0, at a position in cells.
pub fn perlin(cells: DVec3) -> f64 {
    let corner = cells.floor();
    let inside = cells - corner;
    let fade = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
    let corner = corner.as_i64vec3();
    let gradients = GRADIENTS.as_slice();
    let ramp = |x: i64, y: i64, z: i64| {
        let wrap = |index: i64| index.rem_euclid(PERIOD_CELLS as i64) as usize;
        let row = wrap(corner.z + z) * PERIOD_CELLS + wrap(corner.y + y);
        let gradient = gradients[row * PERIOD_CELLS + wrap(corner.x + x)];
        DVec3::from(gradient.map(f64::from)).dot(inside - DVec3::new(x as f64, y as f64, z as f64))
    };
    let mix = |a: f64, b: f64, t: f64| a + (b - a) * t;
    let edge = |y, z| mix(ramp(0, y, z), ramp(1, y, z), fade.x);
    let face = |z| mix(edge(0, z), edge(1, z), fade.y);
    mix(face(0), face(1), fade.z)
}

/// Texels along each side of [`tile`].
pub(crate) const TILE_TEXELS: usize = 4 * PERIOD_CELLS;
const TILE_SIZE: UVec3 = UVec3::splat(TILE_TEXELS as u32);

/// One period of [`perlin`] as signed bytes, which is what the GPU reads.
pub(crate) fn tile() -> &'static [u8] {
    static TILE: OnceLock<Vec<u8>> = OnceLock::new();
    let bake = || {
        let cells_per_texel = PERIOD_CELLS as f64 / TILE_TEXELS as f64;
        let noise = |index| perlin((texel_at(index, TILE_SIZE).as_dvec3() + 0.5) * cells_per_texel);
        let mut tile: Vec<f32> =
            (0..TILE_TEXELS.pow(3)).into_par_iter().map(|index| noise(index) as f32).collect();
        for axis in 0..3 {
            tile = sharpened(&tile, TILE_TEXELS.pow(axis), TILE_TEXELS);
        }
        tile.iter().map(|noise| ((noise * 127.0).round() as i8).cast_unsigned()).collect()
    };
    // No lock is held while it bakes, because rayon may lend the thread to a job that comes here.
    TILE.get().unwrap_or_else(|| {
        let (_, tile) = cached("noise", "perlin", &TILE_TEXELS, bake);
        TILE.get_or_init(|| tile)
    })
}

/// The same noise, filtered from a [`tile`] as the GPU filters it.
fn tiled(tile: &[u8], cells: DVec3) -> f64 {
    let among = cells * (TILE_TEXELS / PERIOD_CELLS) as f64 - 0.5;
    let first = among.floor().as_i64vec3().as_uvec3();
    let texel = |corner| tile[index_of(first.wrapping_add(corner) % TILE_SIZE, TILE_SIZE)];
    let code = blend((among - among.floor()).as_vec3(), |at| f32::from(texel(at).cast_signed()));
    f64::from(code) / 127.0
}

/// A band placed on the lattice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeededBand {
    pub band: NoiseBand,
    pub cells_from_pc: DMat3,
    pub offset_cells: DVec3,
}

impl SeededBand {
    /// Bands of different `purpose` are independent under one seed.
    pub fn new(band: NoiseBand, seed: u64, purpose: &str) -> Self {
        let uniform = |draw: u8| {
            let bits = xxh3_64_with_seed(format!("{purpose}:{draw}").as_bytes(), seed);
            (bits >> 11) as f64 / (1u64 << 53) as f64
        };
        let turn = DQuat::from_vec4((DVec4::from([0, 1, 2, 3].map(uniform)) - 0.5).normalize());
        Self {
            band,
            cells_from_pc: DMat3::from_quat(turn) / band.wavelength_pc,
            offset_cells: DVec3::from([4, 5, 6].map(uniform)) * PERIOD_CELLS as f64,
        }
    }

    /// Amplitude × noise.
    pub fn at(&self, position_pc: DVec3) -> f64 {
        self.band.amplitude * self.noise(position_pc)
    }

    pub fn noise(&self, position_pc: DVec3) -> f64 {
        let cells = self.cells_from_pc * position_pc + self.offset_cells;
        // Lifting a thin layer magnifies the tile's small errors, so there the tile is the truth.
        match self.band.lift_pc {
            Some(_) => tiled(tile(), cells),
            None => perlin(cells),
        }
    }

    /// How much of the band a footprint resolves: all within one cell, none beyond two.
    pub fn resolved(&self, footprint_pc: f64) -> f64 {
        (2.0 - footprint_pc / self.band.wavelength_pc).clamp(0.0, 1.0)
    }

    /// The logarithm of the mean of exp([`Self::at`]), which stands in for what is not resolved.
    pub fn ln_mean(&self) -> f64 {
        VARIANCE * self.band.amplitude * self.band.amplitude / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_has_the_declared_mean_and_variance() {
        let band = SeededBand::new(
            NoiseBand { wavelength_pc: 1.0, amplitude: 0.8, lift_pc: None },
            7,
            "test",
        );
        let count = 200_000;
        let values: Vec<f64> = (0..count)
            .map(|i| band.at((DVec3::new(0.8192, 0.6710, 0.5497) * f64::from(i)) % 997.0))
            .collect();
        let mean = |f: fn(f64) -> f64| values.iter().map(|&n| f(n)).sum::<f64>() / f64::from(count);
        assert!(mean(|n| n).abs() < 0.002);
        assert!((mean(|n| n * n) / (0.64 * VARIANCE) - 1.0).abs() < 0.03);
        assert!((mean(f64::exp).ln() - band.ln_mean()).abs() < 0.002);
    }
}
