//! Which stars are drawn as points. `stars/limits.glsl` is the GPU twin.

use glam::{DVec3, FloatExt};

use super::{BANDS, CellStar};
use crate::shader_struct;

/// A star fades in over this many magnitudes, ending this far above the limit.
pub const FADE_MAG: f64 = 0.5;

/// [`Completeness`] has this many bins of V, half a magnitude wide.
pub const COMPLETENESS_BINS: usize = 24;

/// Dust that the field puts before a real star may not be there, so no more than this optical
/// depth is taken out of its catalogue magnitude.
pub const MOST_UNDONE_DEPTH: f64 = 3.0;

/// No star is invented within 25 light years of the Sun, where the real ones are known.
const KNOWN_RADIUS_PC: f64 = 7.665;
/// Nor is one that the keenest eye could see from there.
const NAKED_EYE_V: f64 = 6.8;
/// Every real star within this distance of the eye is shown whole.
const REAL_WITHIN_PC: f64 = 3000.0;
/// The dust through which catalogues were made, roughly.
const SHEET_MAG_PER_PC: f64 = 0.001;
const SHEET_HEIGHT_PC: f64 = 130.0;

/// The share of its light that a star gives to its point. The rest stays in the glow.
pub fn point_weight(dust_free_v: f64, limit_v: f64) -> f64 {
    (limit_v - dust_free_v).smoothstep(0.0, FADE_MAG)
}

/// The share of its light that a real star shows. The generated stars it replaces show the rest.
///
/// A catalogue holds what is bright from the Sun, so from afar it would be a knot inside a hollow.
/// There it gives way to the field. From the Sun, and from near the star, the share is always 1.
pub fn real_share(from_eye_pc: f64, from_sun_pc: f64) -> f64 {
    (2.0 - from_eye_pc / REAL_WITHIN_PC.max(1.5 * from_sun_pc)).smoothstep(0.0, 1.0)
}

/// The dimming from the Sun through a plain sheet of dust, the same for any field.
pub fn sheet_dust_mag(from_sun_pc: DVec3) -> f64 {
    SHEET_MAG_PER_PC * from_sun_pc.length() / (1.0 + from_sun_pc.y.abs() / SHEET_HEIGHT_PC)
}

/// Apparent less absolute magnitude, without dust.
pub fn distance_modulus(distance_pc: f64) -> f64 {
    5.0 * libm::log10(distance_pc / 10.0)
}

shader_struct! {
    /// The faintest points, as magnitudes from the eye without dust.
    pub struct Limits {
        /// For listed stars.
        pub listed_v: f32,
        /// For generated stars. A band lags behind the rest while its cells stream in.
        pub band_v: [f32; BANDS],
    }

    /// How much of the sky from the Sun is listed, and so must not be invented as well.
    pub struct Completeness {
        /// The listed share of real stars, in bins of V from 5.5; the first holds all brighter too.
        pub listed_share: [f32; COMPLETENESS_BINS],
    }
}

impl Limits {
    /// Brighter than any star seen from its own surface.
    pub const NONE_V: f32 = -60.0;

    /// No points at all.
    pub const NONE: Self = Self { listed_v: Self::NONE_V, band_v: [Self::NONE_V; BANDS] };

    /// Each limit combined with its fellow in `other`.
    pub fn zip(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            listed_v: combine(self.listed_v, other.listed_v),
            band_v: std::array::from_fn(|band| combine(self.band_v[band], other.band_v[band])),
        }
    }
}

impl Completeness {
    /// With no catalogue, every star is generated.
    pub const NOTHING: Self = Self { listed_share: [0.0; COMPLETENESS_BINS] };

    /// The bin of a magnitude, which may be past the last.
    pub fn bin(magnitude_v: f64) -> usize {
        ((magnitude_v - 5.5) * 2.0) as usize
    }

    /// The faint edge of a bin.
    pub fn faintest_in_bin(bin: usize) -> f64 {
        6.0 + bin as f64 / 2.0
    }

    /// Whether any of a generated star's light shows from `eye_pc`; see [`real_share`].
    pub fn shows(&self, star: &CellStar, sun_pc: DVec3, eye_pc: DVec3) -> bool {
        let [from_eye_pc, from_sun_pc] =
            [eye_pc, sun_pc].map(|from| star.position_pc.distance(from));
        real_share(from_eye_pc, from_sun_pc) < 1.0 || !self.replaces(star, sun_pc)
    }

    /// Whether a real star takes this one's place. It is judged through a plain sheet of dust, the
    /// same for any field, and through none if it could then be seen by eye.
    pub fn replaces(&self, star: &CellStar, sun_pc: DVec3) -> bool {
        let from_sun_pc = star.position_pc - sun_pc;
        let distance_pc = from_sun_pc.length();
        let dust_free_v = star.absolute_v + distance_modulus(distance_pc);
        let dust_mag = sheet_dust_mag(from_sun_pc);
        let is_known = distance_pc < KNOWN_RADIUS_PC || dust_free_v < NAKED_EYE_V;
        let bin = if is_known { 0 } else { Self::bin(dust_free_v + dust_mag) };
        self.listed_share.get(bin).is_some_and(|&share| star.lot < f64::from(share))
    }
}
