//! Seeded draws that are the same on every platform.

use std::f64::consts::TAU;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A stream of draws.
#[derive(Clone, Debug)]
pub(super) struct Dice {
    seed: u64,
    drawn: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, drawn: 0 }
    }

    /// A stream of its own for one purpose. Draws from either leave the other as it was.
    pub fn fork(&self, purpose: &str) -> Self {
        Self::new(xxh3_64_with_seed(purpose.as_bytes(), self.seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.drawn += 1;
        xxh3_64_with_seed(&self.drawn.to_le_bytes(), self.seed)
    }

    /// Uniform, and never quite at either end.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 12) as f64 + 0.5) / (1_u64 << 52) as f64
    }

    /// Uniform in the logarithm.
    pub fn log_between(&mut self, low: f64, high: f64) -> f64 {
        low * libm::pow(high / low, self.between(0.0, 1.0))
    }

    /// Gaussian, of mean 0 and deviation 1.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * libm::log(self.between(0.0, 1.0))).sqrt() * libm::cos(self.between(0.0, TAU))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }
}
