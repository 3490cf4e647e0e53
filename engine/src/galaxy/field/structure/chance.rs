//! Seeded draws, and smooth noise in the plane.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};

/// A stream of draws: SplitMix64 (Steele, Lea & Flood 2014).
pub(super) struct Dice(pub u64);

impl Dice {
    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (((self.bits() >> 9) as f32 + 0.5) / (1 << 23) as f32)
    }

    pub fn normal(&mut self) -> f32 {
        (-2.0 * libm::logf(self.between(0.0, 1.0))).sqrt() * libm::cosf(self.between(0.0, TAU))
    }

    /// At least 1, with a power-law tail of this slope, cut off at `most`.
    pub fn power_law(&mut self, slope: f32, most: f32) -> f32 {
        libm::powf(self.between(0.0, 1.0), -1.0 / slope).min(most)
    }

    /// A whole number whose mean is `mean`.
    pub fn count(&mut self, mean: f32) -> u32 {
        (mean + self.between(0.0, 1.0)) as u32
    }

    pub fn noise(&mut self, wavelength_pc: f32) -> Noise {
        let frame = turn(self.between(0.0, TAU)) / wavelength_pc;
        Noise { seed: self.bits(), frame, period: None }
    }

    /// Noise that repeats on the unit square, which holds this many cells each way.
    pub fn tiling_noise(&mut self, cells: u32) -> Noise {
        Noise { seed: self.bits(), frame: Vec2::X * cells as f32, period: Some(cells) }
    }
}

/// The unit vector at an angle, which `Vec2::rotate` turns by.
pub(super) fn turn(angle_rad: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle_rad);
    Vec2::new(cos, sin)
}

/// The turn that winds a pattern into trailing spirals, by `shear` radians an e-fold of radius.
pub(super) fn twist(at_pc: Vec2, shear: f32) -> Vec2 {
    const CORE_PC: f32 = 500.0;
    turn(0.5 * shear * libm::logf(at_pc.length_squared() + CORE_PC * CORE_PC))
}

/// Gradient noise of about unit variance, on a lattice turned at random.
#[derive(Clone, Copy)]
pub(super) struct Noise {
    seed: u32,
    frame: Vec2,
    period: Option<u32>,
}

impl Noise {
    pub fn at(&self, at_pc: Vec2) -> f32 {
        self.with_slope(at_pc).0
    }

    /// For a feature that varies along a line.
    pub fn along(&self, distance_pc: f32) -> f32 {
        self.at(Vec2::X * distance_pc)
    }

    /// The value, and its gradient per wavelength.
    #[inline]
    pub fn with_slope(&self, at_pc: Vec2) -> (f32, Vec2) {
        /// Brings the variance to 1.
        const GAIN: f32 = 4.9;
        /// Makes coordinates positive, so that truncation floors them.
        const OFFSET_CELLS: f32 = 8192.0;

        let cells = self.frame.rotate(at_pc);
        let corner = (cells + OFFSET_CELLS).as_ivec2();
        let inside = cells - (corner.as_vec2() - OFFSET_CELLS);
        let fade = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
        let fade_slope = 30.0 * (inside * (inside - 1.0)) * (inside * (inside - 1.0));
        let ramp = |offset: IVec2| {
            let gradient = self.gradient(corner + offset);
            gradient.extend(gradient.dot(inside - offset.as_vec2()))
        };
        let (a, b, c, d) = (ramp(IVec2::ZERO), ramp(IVec2::X), ramp(IVec2::Y), ramp(IVec2::ONE));
        let (low, high) = (a.lerp(b, fade.x), c.lerp(d, fade.x));
        let blended = GAIN * low.lerp(high, fade.y);
        let rise = Vec2::new((b.z - a.z) + (d.z - c.z - b.z + a.z) * fade.y, high.z - low.z);
        let slope = blended.truncate() + GAIN * fade_slope * rise;
        (blended.z, (self.frame.normalize() * Vec2::new(1.0, -1.0)).rotate(slope))
    }

    fn gradient(&self, point: IVec2) -> Vec2 {
        let [x, y] =
            self.period.map_or(point.as_uvec2(), |cells| point.as_uvec2() % cells).to_array();
        let bits = x.wrapping_mul(0x8da6_b343) ^ y.wrapping_mul(0xd816_3841) ^ self.seed;
        let bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
        let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
        let bits = bits ^ (bits >> 16);
        Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 32768.0
    }
}

/// Octaves of noise, the coarser sheared more.
pub(super) struct Mottle(Vec<(Noise, f32, u32)>);

/// The shear of one of a [`Mottle`] octave's twists.
const TWIST_SHEAR: f32 = 0.5;

impl Mottle {
    /// Each octave is a wavelength, an amplitude and a number of twists.
    pub fn new(dice: &mut Dice, octaves: &[(f32, f32, u32)]) -> Self {
        Self(
            octaves
                .iter()
                .map(|&(pc, amplitude, twists)| (dice.noise(pc), amplitude, twists))
                .collect(),
        )
    }

    pub fn at(&self, at_pc: Vec2) -> f32 {
        let once = twist(at_pc, TWIST_SHEAR);
        let octave = |&(noise, amplitude, twists): &(Noise, f32, u32)| {
            amplitude * noise.at((0..twists).fold(at_pc, |at_pc, _| once.rotate(at_pc)))
        };
        self.0.iter().map(octave).sum()
    }
}
