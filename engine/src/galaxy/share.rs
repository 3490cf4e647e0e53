//! The partition of starlight between the glow and point stars.

use super::field::PerPopulation;

/// How much of each population's light stays in the glow, by distance from the eye.
/// The rest is drawn as point stars. Between samples it is linear in the distance's logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DiffuseShare {
    /// From 0 to 1, at each [`Self::distance_pc`]. The ends hold beyond the table.
    pub samples: [PerPopulation<f32>; Self::SAMPLES],
}

impl DiffuseShare {
    /// The table runs from 1 pc to 2 Mpc.
    pub const SAMPLES: usize = 64;
    /// Samples per doubling of distance.
    pub const SAMPLES_PER_OCTAVE: f64 = 3.0;

    /// The distance of a sample.
    pub fn distance_pc(sample: usize) -> f64 {
        libm::exp2(sample as f64 / Self::SAMPLES_PER_OCTAVE)
    }

    /// Tabulates `share(population, distance_pc)`, for as many populations as a field may have.
    pub fn from_fn(share: impl Fn(usize, f64) -> f64) -> Self {
        let sample = |distance_pc| std::array::from_fn(|index| share(index, distance_pc) as f32);
        Self { samples: std::array::from_fn(|index| sample(Self::distance_pc(index))) }
    }

    /// Whether two partitions, or their absence, give skies that could not be told apart.
    pub(super) fn are_alike(one: Option<&Self>, other: Option<&Self>) -> bool {
        const UNSEEN: f32 = 0.005;
        let (Some(one), Some(other)) = (one, other) else {
            return one.is_none() == other.is_none();
        };
        let mut pairs = one.samples.as_flattened().iter().zip(other.samples.as_flattened());
        pairs.all(|(one, other)| (one - other).abs() <= UNSEEN)
    }

    /// The share of a population's light at a distance.
    pub fn at(&self, population: usize, distance_pc: f64) -> f64 {
        let position = libm::log2(distance_pc) * Self::SAMPLES_PER_OCTAVE;
        let position = position.clamp(0.0, (Self::SAMPLES - 1) as f64);
        let sample = (position as usize).min(Self::SAMPLES - 2);
        let [near, far] = [sample, sample + 1].map(|i| f64::from(self.samples[i][population]));
        near + (far - near) * (position - sample as f64)
    }
}
