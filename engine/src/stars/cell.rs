//! Generated stars, as boxes that the GPU expands every frame.
//!
//! A star is made from its cell and ordinal by integer arithmetic alone, so `stars/cell.glsl` and
//! this file agree on every platform.

use glam::{DVec3, IVec3, UVec2, UVec3, UVec4};

use super::Tint;
use crate::shader_struct;

/// Stars are sorted into bands of absolute V, each one magnitude wide, the brightest first.
pub const BANDS: usize = 26;

/// Cells lie on a grid this fine.
pub const STEPS_PER_PC: f64 = 16.0;

/// The most stars in one cell.
pub const MOST_STARS_IN_CELL: u32 = 511;

/// The absolute V magnitude of the bright edge of a band.
pub fn brightest_in_band(band: usize) -> f64 {
    band as f64 - 8.5
}

/// A box on the grid, square from above. It is sheared to follow the galaxy's warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    /// The lowest corner in grid steps. Its `y` is height above the midplane.
    pub corner: IVec3,
    /// The extent along x and z is 2 to this power, in steps.
    pub width_log2: u8,
    /// The extent along y is 2 to this power, in steps.
    pub thickness_log2: u8,
}

impl Block {
    /// The extents, in steps.
    pub fn size(&self) -> IVec3 {
        IVec3::new(1 << self.width_log2, 1 << self.thickness_log2, 1 << self.width_log2)
    }

    /// The unsheared point at fractions of the extents.
    pub fn point_pc(&self, fractions: DVec3) -> DVec3 {
        (self.corner.as_dvec3() + fractions * self.size().as_dvec3()) / STEPS_PER_PC
    }

    /// The centre and half extents of an upright box around the block, once it is sheared to these
    /// midplane heights.
    pub fn bounds_pc(&self, midplane_pc: [i16; 4]) -> (DVec3, DVec3) {
        let [low, high] = [i16::min, i16::max]
            .map(|pick| f64::from(midplane_pc.into_iter().fold(midplane_pc[0], pick)));
        let half = self.size().as_dvec3() / (2.0 * STEPS_PER_PC);
        let centre = self.point_pc(DVec3::splat(0.5));
        (centre + DVec3::Y * (low + high) / 2.0, half + DVec3::Y * (high - low) / 2.0)
    }
}

/// What kinds of star share a band: those on the main sequence, and giants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kinds {
    /// The colour of the main sequence.
    pub dwarf: Tint,
    /// The colour of giants.
    pub giant: Tint,
    /// How many in 255 are giants.
    pub giants: u8,
}

/// Everything that a [`Cell`] packs.
#[derive(Clone, Copy, Debug)]
pub struct CellContents {
    /// Where it is.
    pub block: Block,
    /// The midplane's height under the corners; bit 0 of the index is x and bit 1 is z.
    pub midplane_pc: [i16; 4],
    /// Density is trilinear. These are the cumulative weights, in 256, of the first seven corners;
    /// bits 0, 1 and 2 of the index are x, y and z.
    pub corner_odds: [u8; 7],
    /// Which of the field's populations the stars belong to.
    pub population: usize,
    /// Their band of absolute magnitude.
    pub band: usize,
    /// Their colours.
    pub kinds: Kinds,
    /// How many there are.
    pub count: u32,
    /// What makes them differ from any other cell's.
    pub seed: u32,
}

shader_struct! {
    /// The stars of one population and band in one block.
    pub struct Cell {
        corner: IVec3,
        /// From bit 0: count (9 bits), band (5), width (5), thickness (5), population (8).
        shape: u32,
        midplane_pc: UVec2,
        corner_odds: UVec2,
        seed: u32,
        /// From bit 0: dwarf tint, giant tint, giants in 255.
        kinds: u32,
    }
}

/// One star of a [`Cell`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellStar {
    /// Galactocentric.
    pub position_pc: DVec3,
    /// Absolute V magnitude.
    pub absolute_v: f64,
    /// Its colour.
    pub tint: Tint,
    /// Uniform in 0…1. It decides whether a real star takes this one's place.
    pub lot: f64,
}

impl Cell {
    /// Packs a cell.
    pub fn new(contents: CellContents) -> Self {
        let CellContents { block, kinds, .. } = contents;
        let mut corner_odds = [0; 8];
        corner_odds[..7].copy_from_slice(&contents.corner_odds);
        Self {
            corner: block.corner,
            shape: contents.count.min(MOST_STARS_IN_CELL)
                | (contents.band as u32) << 9
                | u32::from(block.width_log2) << 14
                | u32::from(block.thickness_log2) << 19
                | (contents.population as u32) << 24,
            midplane_pc: bytemuck::cast(contents.midplane_pc),
            corner_odds: bytemuck::cast(corner_odds),
            seed: contents.seed,
            kinds: u32::from_le_bytes([kinds.dwarf.0, kinds.giant.0, kinds.giants, 0]),
        }
    }

    /// How many stars it has.
    pub fn count(&self) -> u32 {
        self.shape & MOST_STARS_IN_CELL
    }

    /// Random bits that belong to it.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// Its band of absolute magnitude.
    pub fn band(&self) -> usize {
        (self.shape >> 9 & 31) as usize
    }

    /// Which of the field's populations it samples.
    pub fn population(&self) -> usize {
        (self.shape >> 24) as usize
    }

    /// Where it is.
    pub fn block(&self) -> Block {
        let [width_log2, thickness_log2] = [14, 19].map(|at| (self.shape >> at & 31) as u8);
        Block { corner: self.corner, width_log2, thickness_log2 }
    }

    /// The centre and half extents of a box that holds all its stars.
    pub fn bounds_pc(&self) -> (DVec3, DVec3) {
        self.block().bounds_pc(bytemuck::cast(self.midplane_pc))
    }

    /// The star with an ordinal below [`Self::count`].
    pub fn star(&self, ordinal: u32) -> CellStar {
        let bits = pcg4d(UVec4::new(self.seed, ordinal, self.shape >> 9, 0));
        let place = self.place(bits);
        let fractions = (place.as_dvec3() + 0.5) / 65_536.0;
        let lift_pc = f64::from(self.midplane_steps(place)) / STEPS_PER_PC;
        CellStar {
            position_pc: self.block().point_pc(fractions) + DVec3::Y * lift_pc,
            absolute_v: brightest_in_band(self.band()) + twelve_bits(bits.w >> 8),
            tint: self.tint(bits.x ^ bits.y ^ bits.z),
            lot: twelve_bits(bits.w >> 20),
        }
    }

    /// A trilinear density is a mixture of its corners' tents, and a tent along one axis is the
    /// least or the greatest of two uniform draws.
    fn place(&self, bits: UVec4) -> UVec3 {
        let odds: [u8; 8] = bytemuck::cast(self.corner_odds);
        let corner = odds[..7].iter().filter(|&&odds| odds <= bits.w as u8).count();
        UVec3::from_array(std::array::from_fn(|axis| {
            let (first, second) = (bits[axis] & 0xffff, bits[axis] >> 16);
            if corner >> axis & 1 == 1 { first.max(second) } else { first.min(second) }
        }))
    }

    fn midplane_steps(&self, place: UVec3) -> i32 {
        let heights = bytemuck::cast::<_, [i16; 4]>(self.midplane_pc).map(i32::from);
        let (x, z) = ((place.x >> 8) as i32, (place.z >> 8) as i32);
        let near = heights[0] * (256 - x) + heights[1] * x;
        let far = heights[2] * (256 - x) + heights[3] * x;
        (near * (256 - z) + far * z) >> 12
    }

    fn tint(&self, bits: u32) -> Tint {
        let [dwarf, giant, giants, _] = self.kinds.to_le_bytes();
        let usual = if (bits & 0xffff) % 255 < u32::from(giants) { giant } else { dwarf };
        let scatter = (bits >> 16 & 7) as i8 - (bits >> 19 & 7) as i8;
        Tint(usual.saturating_add_signed(scatter))
    }
}

fn twelve_bits(bits: u32) -> f64 {
    (f64::from(bits & 0xfff) + 0.5) / 4096.0
}

/// The four-word hash of Jarzynski & Olano 2020.
fn pcg4d(input: UVec4) -> UVec4 {
    fn stir([x, y, z, w]: [u32; 4]) -> [u32; 4] {
        let x = x.wrapping_add(y.wrapping_mul(w));
        let y = y.wrapping_add(z.wrapping_mul(x));
        let z = z.wrapping_add(x.wrapping_mul(y));
        [x, y, z, w.wrapping_add(y.wrapping_mul(z))]
    }
    let words = input.to_array().map(|v| v.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    UVec4::from_array(stir(stir(words).map(|v| v ^ v >> 16)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell(seed: u32, corner_odds: [u8; 7]) -> Cell {
        Cell::new(CellContents {
            block: Block {
                corner: IVec3::new(-2048, 512, 4096),
                width_log2: 11,
                thickness_log2: 9,
            },
            midplane_pc: [-40, -20, -40, -20],
            corner_odds,
            population: 3,
            band: 9,
            kinds: Kinds { dwarf: Tint(120), giant: Tint(60), giants: 51 },
            count: MOST_STARS_IN_CELL,
            seed,
        })
    }

    fn stars(corner_odds: [u8; 7]) -> Vec<CellStar> {
        let cells = (0..100).map(|seed| cell(seed, corner_odds));
        cells.flat_map(|cell| (0..cell.count()).map(move |ordinal| cell.star(ordinal))).collect()
    }

    fn mean(stars: &[CellStar], of: impl Fn(&CellStar) -> f64) -> f64 {
        stars.iter().map(of).sum::<f64>() / stars.len() as f64
    }

    #[test]
    fn equal_corners_fill_the_sheared_box_evenly() {
        let odds = [32, 64, 96, 128, 160, 192, 224];
        let (stars, (centre, half)) = (stars(odds), cell(0, odds).bounds_pc());
        assert!(stars.iter().all(|star| (star.position_pc - centre).abs().cmple(half).all()));
        let across = |star: &CellStar| (star.position_pc.x - centre.x) / half.x;
        assert!(mean(&stars, across).abs() < 0.01);
        assert!((mean(&stars, |star| across(star).powi(2)) - 1.0 / 3.0).abs() < 0.01);
        let slope = mean(&stars, |star| across(star) * (star.position_pc.y - centre.y)) * 3.0;
        assert!((slope - 10.0).abs() < 0.3, "the midplane rises 10 pc in half a width: {slope}");
    }

    #[test]
    fn a_heavy_face_draws_stars_toward_it() {
        let stars = stars([0, 0, 0, 0, 64, 128, 192]);
        let fraction = mean(&stars, |star| (star.position_pc.z - 256.0) / 128.0);
        assert!((fraction - 2.0 / 3.0).abs() < 0.005, "{fraction}");
    }

    #[test]
    fn magnitudes_and_kinds_follow_the_band() {
        let stars = stars([32, 64, 96, 128, 160, 192, 224]);
        assert!((mean(&stars, |star| star.absolute_v) - 1.0).abs() < 0.005);
        assert!((mean(&stars, |star| f64::from(star.tint.0 < 90)) - 0.2).abs() < 0.01);
    }
}
