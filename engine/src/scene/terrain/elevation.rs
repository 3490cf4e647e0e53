//! A coarse map of real heights, which invented relief is laid over. `elevation.glsl` is the twin.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, IVec2, UVec2, Vec2};
use xxhash_rust::xxh3::xxh3_64;

use crate::shader_struct;

shader_struct! {
    /// Where an [`ElevationMap`] has the ground under the eye. All zeros is no map.
    pub(crate) struct ElevationParams {
        top_m: f32,
        texel: IVec2,
        within: Vec2,
    }
}

/// One byte a texel, in plate carrée. Codes are finest at sea level, where coasts need them.
#[derive(Debug)]
pub struct ElevationMap {
    pub(crate) size: UVec2,
    pub(crate) codes: Vec<u8>,
    pub(crate) digest: u64,
    pub(super) top_m: f64,
}

impl PartialEq for ElevationMap {
    fn eq(&self, other: &Self) -> bool {
        (self.digest, self.top_m) == (other.digest, other.top_m)
    }
}

/// What the map says of one place.
pub(super) struct Elevation {
    pub height_m: f64,
    /// In metres to a radius.
    pub gradient: DVec3,
    /// The standard deviation of the heights round about.
    pub spread_m: f64,
}

impl ElevationMap {
    /// The code of sea level, which lies between two so that no texel is exactly on it.
    pub const SEA_LEVEL: f64 = 63.5;

    /// A map whose rows run from north to south, and whose code 255 is `top_m` high.
    ///
    /// # Panics
    /// If there is not one code for each texel of `size`.
    pub fn new(size: UVec2, codes: Vec<u8>, top_m: f64) -> Self {
        assert_eq!(codes.len(), size.element_product() as usize);
        Self { size, digest: xxh3_64(&codes), codes, top_m }
    }

    /// The height of a code, as a share of the top's, and its change with the code.
    pub fn decode(code: f64) -> (f64, f64) {
        let span = 255.0 - Self::SEA_LEVEL;
        let t = (code - Self::SEA_LEVEL) / span;
        (t * (0.05 + 0.95 * t.abs()), (0.05 + 1.9 * t.abs()) / span)
    }

    pub(super) fn params(&self, ground: DVec3) -> ElevationParams {
        let place = self.place_of(ground);
        ElevationParams {
            top_m: self.top_m as f32,
            texel: place.floor().as_ivec2(),
            within: (place - place.floor()).as_vec2(),
        }
    }

    /// A cubic B-spline through the codes about a unit vector in the body's axes.
    pub(super) fn at(&self, up: DVec3) -> Elevation {
        let (place, UVec2 { x: width, y: height }) = (self.place_of(up), self.size);
        let [across, down] = (place - place.floor()).to_array().map(spline);
        let (mut mean, mut squares, mut rate) = (0.0, 0.0, DVec2::ZERO);
        for (row, y) in down.iter().enumerate() {
            let row = (place.y.floor() as i64 + row as i64 - 1).clamp(0, i64::from(height) - 1);
            for (column, x) in across.iter().enumerate() {
                let column = (place.x.floor() as i64 + column as i64 - 1).rem_euclid(width.into());
                let code = f64::from(self.codes[(row * i64::from(width) + column) as usize]);
                mean += code * x.x * y.x;
                squares += code * code * x.x * y.x;
                rate += code * DVec2::new(x.y * y.x, x.x * y.y);
            }
        }
        let (share, per_code) = Self::decode(mean);
        let level = up.truncate().length().max(1e-9);
        let east = DVec3::new(-up.y, up.x, 0.0) / level;
        let rate = rate * self.size.as_dvec2() / DVec2::new(TAU * level.max(0.1), -PI);
        Elevation {
            height_m: share * self.top_m,
            gradient: (east * rate.x + up.cross(east) * rate.y) * per_code * self.top_m,
            spread_m: (squares - mean * mean + 0.25).sqrt() * per_code * self.top_m,
        }
    }

    /// In texels, from the centre of the first.
    fn place_of(&self, up: DVec3) -> DVec2 {
        let latitude = libm::atan2(up.z, up.truncate().length());
        let uv = DVec2::new(0.5 + libm::atan2(up.y, up.x) / TAU, 0.5 - latitude / PI);
        uv * self.size.as_dvec2() - 0.5
    }
}

/// The weights of four texels in a row, each with its rate of change.
fn spline(f: f64) -> [DVec2; 4] {
    let outer = |x: f64| DVec2::new(x * x * x / 6.0, x * x / 2.0);
    let inner = |x: f64| DVec2::new(2.0 / 3.0 - x * x * (1.0 - 0.5 * x), x * (1.5 * x - 2.0));
    let back = DVec2::new(1.0, -1.0);
    [outer(1.0 - f) * back, inner(f), inner(1.0 - f) * back, outer(f)]
}
