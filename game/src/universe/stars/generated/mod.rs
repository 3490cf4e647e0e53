//! Stars drawn from the galaxy field.
//!
//! Each population and band descends one fixed tree of blocks until a block holds few enough of
//! its stars. That block is a cell. Nothing here depends on the eye, so every star is a pure
//! function of the field, its seed, [`GENERATOR_VERSION`] and the star's [`Address`].

mod address;
mod blocks;
mod luminosity;
mod map_means;

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starlens_engine::galaxy::{Field, MOST_POPULATIONS};
use starlens_engine::stars::{BANDS, Block, Cell, CellContents, CellStar};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use self::address::Address;
use self::blocks::Survey;
pub use self::luminosity::LuminosityFunction;
use self::map_means::MapMeans;

/// Raised by any change that moves a generated star.
pub const GENERATOR_VERSION: u32 = 1;

/// Surveys are forgotten when there are more than this many, about 100 MB.
const MOST_SURVEYS: usize = 450_000;

/// For each population, a bit for each band.
type BandMasks = [u32; MOST_POPULATIONS];

/// Makes the cells of one field. It remembers its samples of the field, for speed alone.
#[derive(Debug)]
pub struct Generator {
    field: Arc<Field>,
    functions: Arc<[LuminosityFunction]>,
    means: MapMeans,
    roots: Vec<Block>,
    surveys: FxHashMap<Block, Survey>,
}

/// What becomes of one population's band in one block.
enum Outcome {
    Split,
    Empty,
    Filled(Cell),
}

impl Generator {
    /// A generator for a field.
    pub fn new(field: Arc<Field>) -> Self {
        Self {
            functions: field.populations().iter().map(LuminosityFunction::new).collect(),
            means: MapMeans::new(&field),
            roots: blocks::roots(&field),
            surveys: FxHashMap::default(),
            field,
        }
    }

    /// Its field.
    pub fn field(&self) -> &Arc<Field> {
        &self.field
    }

    /// The luminosity function of each population.
    pub fn functions(&self) -> &Arc<[LuminosityFunction]> {
        &self.functions
    }

    /// Frees memory if much has been sampled. Call it between selections.
    pub fn forget_if_full(&mut self) {
        if self.surveys.len() > MOST_SURVEYS {
            self.surveys = FxHashMap::default();
        }
    }

    /// The cells of a region. `bands_within` takes a box's centre and half extents, and says how
    /// many bands, from the brightest, may be wanted in it.
    pub fn cells(&mut self, bands_within: impl Fn(DVec3, DVec3) -> usize) -> Vec<Cell> {
        let narrow = |masks: BandMasks, block: Block, midplane_pc| {
            let (centre, half) = block.bounds_pc(midplane_pc);
            let wanted = (1 << bands_within(centre, half)) - 1;
            Some(masks.map(|mask| mask & wanted)).filter(|masks| *masks != BandMasks::default())
        };
        let present = std::array::from_fn(|population| {
            let bands =
                self.functions.get(population).into_iter().flat_map(|function| function.stars);
            (0..).zip(bands).map(|(band, stars)| u32::from(stars > 0.0) << band).sum()
        });
        let any_midplane = [i16::MIN, i16::MAX, 0, 0];
        let roots = self.roots.iter();
        let mut level: Vec<(Block, BandMasks)> =
            roots.filter_map(|&root| Some((root, narrow(present, root, any_midplane)?))).collect();
        let mut cells = Vec::new();
        while !level.is_empty() {
            self.survey_all(level.iter().map(|&(block, _)| block));
            for (block, masks) in std::mem::take(&mut level) {
                let survey = &self.surveys[&block];
                let Some(masks) = narrow(masks, block, survey.midplane_pc) else { continue };
                let split = self.fill_or_split(block, survey, masks, &mut cells);
                if split != BandMasks::default() {
                    // The midplane may bulge a little past its corners inside the block.
                    let [a, b, c, d] = survey.midplane_pc;
                    let bulge = (block.size().x >> 9) as i16;
                    let (low, high) = (a.min(b).min(c).min(d), a.max(b).max(c).max(d));
                    let span = [low.saturating_sub(bulge), high.saturating_add(bulge), a, a];
                    let wanted = |child| Some((child, narrow(split, child, span)?));
                    level.extend(blocks::children(block).filter_map(wanted));
                }
            }
        }
        cells
    }

    /// The star at an address, if there is one.
    pub fn star(&self, address: &Address) -> Option<CellStar> {
        let Address { population, band, ordinal, .. } = *address;
        if population >= self.functions.len() || band >= BANDS {
            return None;
        }
        let mut block = *self.roots.iter().find(|&&root| address.is_within(root))?;
        loop {
            block = match self.outcome(
                block,
                &Survey::new(&self.field, &self.means, block),
                population,
                band,
            ) {
                Outcome::Split => {
                    blocks::children(block).find(|&child| address.is_within(child))?
                }
                Outcome::Filled(cell) if ordinal < cell.count() => {
                    return (Self::address(&cell, ordinal) == *address).then(|| cell.star(ordinal));
                }
                _ => return None,
            };
        }
    }

    /// The address of one star of a cell.
    pub fn address(cell: &Cell, ordinal: u32) -> Address {
        let Block { corner, width_log2, .. } = cell.block();
        Address { population: cell.population(), band: cell.band(), width_log2, corner, ordinal }
    }

    fn survey_all(&mut self, blocks: impl Iterator<Item = Block>) {
        let new: Vec<Block> = blocks.filter(|block| !self.surveys.contains_key(block)).collect();
        let survey = |&block| (block, Survey::new(&self.field, &self.means, block));
        let surveys: Vec<_> = new.par_iter().with_min_len(256).map(survey).collect();
        self.surveys.extend(surveys);
    }

    /// Adds the cells that end at this block, and returns the bands that go on to its children.
    fn fill_or_split(
        &self,
        block: Block,
        survey: &Survey,
        masks: BandMasks,
        cells: &mut Vec<Cell>,
    ) -> BandMasks {
        let mut split = BandMasks::default();
        for (population, mut mask) in masks.into_iter().enumerate() {
            while mask != 0 {
                let band = mask.trailing_zeros() as usize;
                mask &= mask - 1;
                match self.outcome(block, survey, population, band) {
                    Outcome::Split => split[population] |= 1 << band,
                    Outcome::Filled(cell) => cells.push(cell),
                    Outcome::Empty => {}
                }
            }
        }
        split
    }

    fn outcome(&self, block: Block, survey: &Survey, population: usize, band: usize) -> Outcome {
        let (function, filling) = (&self.functions[population], &survey.fillings[population]);
        let expected = f64::from(filling.stars) * function.stars[band];
        if expected > f64::from(filling.split_above) {
            return Outcome::Split;
        }
        let which = [GENERATOR_VERSION as u8, population as u8, band as u8, block.width_log2];
        let [x, y, z] = block.corner.to_array().map(i32::to_le_bytes);
        let bits = xxh3_64_with_seed([which, x, y, z].as_flattened(), self.field.seed());
        // Rounding at random keeps the mean, and adds less noise to the light than Poisson's law.
        let count = (expected + (bits >> 32) as f64 / 4_294_967_296.0) as u32;
        if count == 0 {
            return Outcome::Empty;
        }
        Outcome::Filled(Cell::new(CellContents {
            block,
            midplane_pc: survey.midplane_pc,
            corner_odds: filling.corner_odds,
            population,
            band,
            kinds: function.kinds[band],
            count,
            seed: bits as u32,
        }))
    }
}
