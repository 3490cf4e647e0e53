//! The fixed tree of blocks that divides the galaxy, and what the field puts in each.

use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};
use starlens_engine::galaxy::{Field, MOST_POPULATIONS};
use starlens_engine::stars::{Block, STEPS_PER_PC};

use super::map_means::MapMeans;

/// A block expected to hold more stars of one band than this is split.
const MOST_EXPECTED: f64 = 320.0;
/// So is one where stars times the cube of the density's contrast exceeds this, or they would
/// stray from the arms.
const MOST_MISFIT: f64 = 1.5;
/// Small blocks are many, so it takes more stars to split one. These are for 128 and 256 pc, and
/// for wider; a block of 64 pc or less is split by its count alone.
const LEAST_SPLIT: [f64; 3] = [40.0, 12.0, 2.0];
const FINEST_FITTED_LOG2: u8 = 11;
/// Blocks wider than 512 pc that cut across an arm are split even for the rarest stars.
const ARM_CONTRAST: f64 = 1.2;
const ARM_WIDTH_LOG2: u8 = 13;
const LEAST_SPLIT_IN_ARM: f64 = 0.02;
/// A nucleus is too small for a wide block's samples to find, so blocks that touch the galaxy's
/// axis are split down to 128 pc.
const AXIS_WIDTH_LOG2: u8 = 11;

/// The thinnest layer of roots, 32 pc, and the widths of roots in and above the thin disk.
const FIRST_THICKNESS_LOG2: u8 = 9;
const ROOT_WIDTHS_LOG2: [u8; 2] = [15, 16];
/// Wider fields get wider roots.
const MOST_ROOTS_A_SIDE: f64 = 32.0;

/// The two-point Gauss rule on 0…1.
const GAUSS_POINTS: [f64; 2] = [0.211_324_865_405_187_1, 0.788_675_134_594_812_9];

/// The blocks that tile the field. Layers thicken by half-octaves away from the midplane, so that
/// any disk's density is nearly linear across the layers that hold its stars.
pub fn roots(field: &Field) -> Vec<Block> {
    let bounds = field.bounds();
    let radius = bounds.radius_pc * STEPS_PER_PC;
    let least_width_log2 = libm::log2(2.0 * radius / MOST_ROOTS_A_SIDE).ceil() as u8;
    let mut roots = Vec::new();
    let mut floor = 0_i32;
    while f64::from(floor) < bounds.half_height_pc * STEPS_PER_PC {
        let thickness_log2 = ((floor / 2).max(1).ilog2() as u8).max(FIRST_THICKNESS_LOG2);
        let is_high = thickness_log2 > FIRST_THICKNESS_LOG2 + 1;
        let width_log2 = ROOT_WIDTHS_LOG2[usize::from(is_high)];
        let width_log2 = width_log2.max(thickness_log2).max(least_width_log2);
        let (width, ceiling) = (1 << width_log2, floor + (1 << thickness_log2));
        let half_side = (radius / f64::from(width)).ceil() as i32;
        for x in -half_side..half_side {
            for z in -half_side..half_side {
                let nearest = DVec2::from([x, z].map(|index| f64::from(index.max(-1 - index))));
                if nearest.length() * f64::from(width) < radius {
                    let corner = |y| IVec3::new(x * width, y, z * width);
                    let block = |y| Block { corner: corner(y), width_log2, thickness_log2 };
                    roots.extend([floor, -ceiling].map(block));
                }
            }
        }
        floor = ceiling;
    }
    roots
}

/// A slab's four quarters, or a cube's eight.
pub fn children(block: Block) -> impl Iterator<Item = Block> {
    let width_log2 = block.width_log2 - 1;
    let thickness_log2 = block.thickness_log2.min(width_log2);
    let count = if thickness_log2 < block.thickness_log2 { 8 } else { 4 };
    (0..count).map(move |index| {
        let corner =
            block.corner + (IVec3::new(index & 1, index >> 2, index >> 1 & 1) << width_log2);
        Block { corner, width_log2, thickness_log2 }
    })
}

/// One population within a block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filling {
    /// The field's count of stars, of every band.
    pub stars: f32,
    /// A band with more stars expected here than this belongs to the block's children.
    pub split_above: f32,
    /// How they lean; see [`starlens_engine::stars::CellContents`].
    pub corner_odds: [u8; 7],
}

/// What the field puts in a block.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// The midplane's height under each corner.
    pub midplane_pc: [i16; 4],
    /// Each population.
    pub fillings: [Filling; MOST_POPULATIONS],
}

impl Survey {
    /// Samples the field at the block's eight Gauss points.
    pub fn new(field: &Field, means: &MapMeans, block: Block) -> Self {
        let mut densities = [[0.0; MOST_POPULATIONS]; 8];
        for index in [0, 1, 4, 5] {
            let [x, z] = [index & 1, index >> 2].map(|side| GAUSS_POINTS[side]);
            let [low, high] = GAUSS_POINTS.map(|y| block.point_pc(DVec3::new(x, y, z)));
            let mut column = field.column(low.x, low.z);
            let quarter = means.around(low.xz(), block.width_log2.saturating_sub(1));
            column.maps = quarter.unwrap_or(column.maps);
            densities[index] = column.densities_per_pc3(column.midplane_pc + low.y);
            densities[index + 2] = column.densities_per_pc3(column.midplane_pc + high.y);
        }
        let mut fillings = [Filling::default(); MOST_POPULATIONS];
        for (population, filling) in fillings[..field.populations().len()].iter_mut().enumerate() {
            *filling = fill(block, densities.map(|point| point[population]));
        }
        let midplane_pc = [DVec3::ZERO, DVec3::X, DVec3::Z, DVec3::ONE]
            .map(|corner| field.midplane_pc(block.point_pc(corner).xz()).round() as i16);
        Self { midplane_pc, fillings }
    }
}

fn fill(block: Block, densities: [f64; 8]) -> Filling {
    let mean = densities.iter().sum::<f64>() / 8.0;
    let volume_pc3 = (block.size().as_dvec3() / STEPS_PER_PC).element_product();
    let columns = [0, 1, 4, 5].map(|index| (densities[index] + densities[index + 2]) / 2.0);
    let [least, most] = [f64::min, f64::max].map(|pick| columns.into_iter().fold(mean, pick));
    let contrast = (most - least) / mean.max(f64::MIN_POSITIVE);
    let touches_axis = [block.corner.x, block.corner.z]
        .iter()
        .all(|&edge| edge == 0 || edge + block.size().x == 0);
    let split_above = match block.width_log2 {
        0 => f64::INFINITY,
        width_log2 if touches_axis && width_log2 > AXIS_WIDTH_LOG2 => 0.0,
        width_log2 if contrast > ARM_CONTRAST && width_log2 > ARM_WIDTH_LOG2 => LEAST_SPLIT_IN_ARM,
        1..FINEST_FITTED_LOG2 => MOST_EXPECTED,
        width_log2 => {
            let least = LEAST_SPLIT[usize::from(width_log2 - FINEST_FITTED_LOG2).min(2)];
            (MOST_MISFIT / (contrast * contrast * contrast)).clamp(least, MOST_EXPECTED)
        }
    };
    Filling {
        stars: (mean * volume_pc3) as f32,
        split_above: split_above as f32,
        corner_odds: corner_odds(densities),
    }
}

/// Extends the trilinear density through the Gauss points out to the corners.
fn corner_odds(mut densities: [f64; 8]) -> [u8; 7] {
    let overshoot = GAUSS_POINTS[0] / (GAUSS_POINTS[1] - GAUSS_POINTS[0]);
    for axis in [1, 2, 4] {
        let opposite = |index: usize| densities[index ^ axis];
        let extended =
            |index: usize| densities[index] * (1.0 + overshoot) - opposite(index) * overshoot;
        densities = std::array::from_fn(|index| extended(index).max(0.0));
    }
    let total = densities.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let mut sum = 0.0;
    std::array::from_fn(|index| {
        sum += densities[index];
        (sum / total * 256.0).round() as u8
    })
}
