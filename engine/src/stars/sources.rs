//! The three kinds of point that the effect draws.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DVec3, UVec2, Vec3};
use half::f16;

use super::{Cell, Completeness, Tint};
use crate::photometry::METRES_PER_PC;
use crate::shader_struct;

/// A kilometre a second, in parsecs per Julian year.
pub const PC_PER_YEAR_PER_KM_S: f64 = 1000.0 * 365.25 * 86_400.0 / METRES_PER_PC;

/// One workgroup expands at most this many cells, and this many stars.
pub(super) const BATCH_CELLS: usize = 32;
pub(super) const BATCH_STARS: u32 = 768;
/// A frame uploads this many cells of an upcoming list, about 1 MB.
pub(super) const MOST_UPLOADED_CELLS: usize = 25_000;

const CLUSTER_BIT: u32 = 1 << 24;

shader_struct! {
    /// A point that the caller places every frame, such as a far planet or the Sun.
    pub struct PointSource {
        /// From the eye, of unit length, in world axes.
        pub direction: Vec3,
        /// How far the dust that dims it extends.
        pub distance_pc: f32,
        /// Apparent V magnitude, without dust.
        pub magnitude_v: f32,
        /// Linear Rec.709 of luminance 1.
        pub colour: Vec3,
        /// From 0 to 1. It multiplies the drawn light in every mode.
        pub weight: f32,
    }

    /// A source with a known place and brightness, as measured from the Sun through the dust.
    pub struct ListedStar {
        /// From the Sun at J2000, in world axes.
        pub position_pc: Vec3,
        /// Apparent V magnitude from the Sun.
        pub magnitude_v: f32,
        /// Three half floats of km/s, then a byte of tint, then 1 for a cluster.
        motion: UVec2,
    }
}

impl ListedStar {
    /// Packs a star.
    pub fn new(position_pc: Vec3, velocity_km_s: [f16; 3], magnitude_v: f32, tint: Tint) -> Self {
        let [x, y, z] = velocity_km_s.map(f16::to_bits);
        Self { position_pc, magnitude_v, motion: bytemuck::cast([x, y, z, tint.0.into()]) }
    }

    /// The same source as a cluster or a knot, which the field knows nothing of. It shows from any
    /// distance, and has no stellar disk.
    pub fn as_cluster(self) -> Self {
        Self { motion: self.motion | UVec2::new(0, CLUSTER_BIT), ..self }
    }

    /// Where it is drawn, from the Sun.
    pub fn position_at_pc(&self, years_since_j2000: f64) -> DVec3 {
        let [x, y, z, _] = bytemuck::cast::<_, [f16; 4]>(self.motion).map(f16::to_f32);
        let travel_pc = Vec3::new(x, y, z) * travel_pc_per_km_s(years_since_j2000);
        self.position_pc.as_dvec3() + travel_pc.as_dvec3()
    }

    /// Whether any of its light shows from `distance_pc`; see [`super::real_share`].
    pub fn shows_from(&self, distance_pc: f64) -> bool {
        self.motion.y & CLUSTER_BIT != 0
            || super::real_share(distance_pc, self.position_pc.length().into()) > 0.0
    }

    /// Its V magnitude from `distance_pc`, behind as much dust as from the Sun.
    pub fn magnitude_from(&self, distance_pc: f64) -> f64 {
        let ratio = distance_pc / f64::from(self.position_pc.length());
        f64::from(self.magnitude_v) + 5.0 * ratio.log10()
    }
}

/// Rounded as the GPU has it, so that a star can be approached.
pub(super) fn travel_pc_per_km_s(years_since_j2000: f64) -> f32 {
    (years_since_j2000 * PC_PER_YEAR_PER_KM_S) as f32
}

/// Listed stars, uploaded once.
#[derive(Debug)]
pub struct StarList {
    stars: Vec<ListedStar>,
    completeness: Completeness,
    pub(super) revision: u64,
}

impl StarList {
    /// What fits the smallest storage buffer that Vulkan allows, 128 MiB.
    pub const MOST_STARS: usize = 5_500_000;

    /// Keeps the brightest [`Self::MOST_STARS`], and orders them so that neighbours share dust.
    pub fn new(mut stars: Vec<ListedStar>, completeness: Completeness) -> Self {
        if stars.len() > Self::MOST_STARS {
            stars.select_nth_unstable_by(Self::MOST_STARS, |a, b| {
                a.magnitude_v.total_cmp(&b.magnitude_v)
            });
            stars.truncate(Self::MOST_STARS);
        }
        stars.sort_by_cached_key(|star| z_order(star.position_pc.normalize_or_zero()));
        Self { stars, completeness, revision: next_revision() }
    }

    /// The stars, in no useful order.
    pub fn stars(&self) -> &[ListedStar] {
        &self.stars
    }

    /// Which generated stars these replace.
    pub fn completeness(&self) -> &Completeness {
        &self.completeness
    }
}

/// Cells of generated stars, cut into batches of about equal work.
#[derive(Debug)]
pub struct CellList {
    cells: Vec<Cell>,
    /// Where each batch starts, then where the last one ends.
    pub(super) batch_starts: Vec<u32>,
    pub(super) revision: u64,
}

impl CellList {
    /// Two such lists fit the smallest storage buffer that Vulkan allows, 128 MiB.
    pub const MOST_CELLS: usize = 1_650_000;

    /// Keeps the first [`Self::MOST_CELLS`]. Neighbours in the list should be neighbours in space.
    pub fn new(mut cells: Vec<Cell>) -> Self {
        cells.truncate(Self::MOST_CELLS);
        let mut batch_starts = vec![0];
        let (mut cell_count, mut star_count) = (0, 0);
        for (index, cell) in cells.iter().enumerate() {
            if cell_count == BATCH_CELLS || star_count + cell.count() > BATCH_STARS {
                batch_starts.push(index as u32);
                (cell_count, star_count) = (0, 0);
            }
            (cell_count, star_count) = (cell_count + 1, star_count + cell.count());
        }
        batch_starts.push(cells.len() as u32);
        Self { cells, batch_starts, revision: next_revision() }
    }

    /// The cells.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// How many frames must have it as [`super::StarsFrame::upcoming`] for it to be on the GPU.
    pub fn frames_to_upload(&self) -> usize {
        self.cells.len().div_ceil(MOST_UPLOADED_CELLS)
    }
}

pub(super) fn bytes_of<T>(count: usize) -> u64 {
    (count * size_of::<T>()) as u64
}

fn z_order(direction: Vec3) -> u32 {
    let grid = ((direction + 1.0) * 127.9).as_uvec3();
    (0..8_u32).fold(0, |key, bit| {
        let bits = (grid >> bit) & 1;
        key | (bits.x | bits.y << 1 | bits.z << 2) << (3 * bit)
    })
}

fn next_revision() -> u64 {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    LATEST.fetch_add(1, Ordering::Relaxed) + 1
}
