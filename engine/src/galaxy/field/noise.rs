//! Seeded Perlin noise. Every band reads one periodic lattice, turned and shifted by its seed, so
//! the GPU needs a single small tile and no repeat lines up with the disk.

use std::sync::LazyLock;

use glam::{DMat3, DQuat, DVec3, DVec4};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::record::NoiseBand;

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
        perlin(self.cells_from_pc * position_pc + self.offset_cells)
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
