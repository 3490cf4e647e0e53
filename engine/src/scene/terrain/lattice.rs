//! The lattices that all invented detail hangs on, one for each octave. `lattice.glsl` is the twin.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec2, DVec3, DVec4, Mat3, UVec3, Vec3, Vec4Swizzles};

use crate::shader_struct;

/// The last has cells of 3 mm on Earth.
pub(super) const OCTAVES: usize = 32;
const STRIDE: UVec3 = UVec3::new(0x8da6_b343, 0xd816_3841, 0xcb1a_b31f);

shader_struct! {
    /// Where one octave's lattice has the ground under the eye.
    pub(crate) struct Anchor {
        within: Vec3,
        /// Of its cell.
        key: u32,
    }

    /// A [`Lattice`] as seen from one point, so that f32 steps from there keep their millimetres.
    pub(crate) struct LatticeParams {
        from_body: Mat3,
        cells: f32,
        anchors: [Anchor; OCTAVES],
    }
}

/// Simplex lattices about a unit sphere. Each has twice the cells of the one before.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    pub seed: u32,
    /// To a radius, in octave 0.
    pub cells: f64,
}

/// One of the four lattice points that reach a place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    /// From it to the place, in cells.
    pub offset: DVec3,
    pub bits: u32,
}

/// The corners of the simplex that holds a place.
pub(super) struct Corners(pub [Corner; 4]);

/// Four numbers from −1 to 1.
pub(super) fn bytes_of(bits: u32) -> DVec4 {
    DVec4::from(bits.to_le_bytes().map(f64::from)) / 127.5 - 1.0
}

pub(super) fn scramble(key: u32) -> u32 {
    let key = (key ^ key >> 16).wrapping_mul(0x7feb_352d);
    let key = (key ^ key >> 15).wrapping_mul(0x846c_a68b);
    key ^ key >> 16
}

fn key_of(cell: DVec3) -> u32 {
    let terms = cell.as_i64vec3().as_uvec3().wrapping_mul(STRIDE);
    terms.x.wrapping_add(terms.y).wrapping_add(terms.z)
}

/// Neighbouring octaves are mirrored, so that their rows do not line up.
fn mirror(octave: usize) -> DVec3 {
    DVec3::new(1.0 - 2.0 * (octave & 1) as f64, 1.0 - (octave & 2) as f64, 1.0)
}

impl Lattice {
    /// Turns a body's axes into the lattices', which line up with no equator or meridian.
    pub fn turn() -> DQuat {
        DQuat::from_xyzw(0.31, 0.47, 0.19, 0.8).normalize()
    }

    /// The lattices about `ground`, a unit vector in the body's axes.
    pub fn params(&self, ground: DVec3) -> LatticeParams {
        let ground = Self::turn() * ground;
        LatticeParams {
            from_body: DMat3::from_quat(Self::turn()).as_mat3(),
            cells: self.cells as f32,
            anchors: std::array::from_fn(|octave| {
                let (key, within) = self.locate(ground, octave);
                Anchor { within: within.as_vec3(), key }
            }),
        }
    }

    /// The corners about a point that is given in the lattices' axes.
    pub(super) fn corners(&self, point: DVec3, octave: usize) -> Corners {
        let (key, within) = self.locate(point, octave);
        let leads = DVec3::from(within.cmpge(DVec3::new(within.y, within.z, within.x)));
        let trails = 1.0 - DVec3::new(leads.z, leads.x, leads.y);
        Corners([DVec3::ZERO, leads.min(trails), leads.max(trails), DVec3::ONE].map(|step| {
            let skewed = within - step;
            Corner {
                offset: (skewed - skewed.element_sum() / 6.0) * mirror(octave),
                bits: scramble(key.wrapping_add(key_of(step))),
            }
        }))
    }

    /// The key of the skewed cell that holds a point, and the place within it.
    fn locate(&self, point: DVec3, octave: usize) -> (u32, DVec3) {
        let scaled = point * mirror(octave) * self.cells * (1_u64 << octave) as f64;
        let skewed = scaled + scaled.element_sum() / 3.0 + DVec3::new(0.37, 0.71, 0.13);
        let salt = scramble(self.seed.wrapping_mul(64).wrapping_add(octave as u32));
        (key_of(skewed.floor()).wrapping_add(salt), skewed - skewed.floor())
    }
}

impl Corner {
    fn weight(&self) -> f64 {
        (0.5 - self.offset.length_squared()).max(0.0)
    }
}

impl Corners {
    /// Simplex noise (Perlin 2001): its gradient by cell (xyz), and its value (w).
    pub fn noise(&self) -> DVec4 {
        let term = |corner: &Corner| {
            let (weight, lean) = (corner.weight(), bytes_of(corner.bits).truncate());
            let rise = lean.dot(corner.offset);
            (lean * weight - 8.0 * rise * corner.offset).extend(rise * weight) * weight.powi(3)
        };
        self.0.iter().map(term).sum::<DVec4>() * 100.0
    }

    /// The values of two more noises, unlike the first.
    pub fn other_noises(&self) -> DVec2 {
        let term = |corner: &Corner| {
            let random = bytes_of(corner.bits);
            let rises = [random.yzw(), random.zwx()].map(|lean| lean.dot(corner.offset));
            DVec2::from(rises) * corner.weight().powi(4)
        };
        self.0.iter().map(term).sum::<DVec2>() * 100.0
    }

    /// The cosine and sine of stripes with this many cycles to a cell.
    pub fn stripes(&self, cycles: DVec3) -> (f64, f64) {
        let wave = |corner: &Corner| {
            let turns = corner.offset.dot(cycles) + 0.1 * bytes_of(corner.bits).w;
            let (sin, cos) = libm::sincos(TAU * turns);
            DVec2::new(cos, sin) * corner.weight().powi(2)
        };
        let sum: DVec2 = self.0.iter().map(wave).sum();
        (sum / (sum.length_squared() + 8e-5).sqrt()).into()
    }
}
