//! The name of a generated star.

use std::fmt;

use glam::IVec3;
use starlens_engine::stars::Block;

use super::GENERATOR_VERSION;

/// Which star of a field is meant, written `SL1:0:9:11:-64:1:3:17`.
///
/// After `SL` come the generator's version, the population, the band, log₂ of the cell's width in
/// sixteenths of a parsec, its place along x, y and z, and the star's ordinal. Places count widths,
/// but y counts the lesser of the width and 32 pc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub(super) population: usize,
    pub(super) band: usize,
    pub(super) width_log2: u8,
    pub(super) corner: IVec3,
    pub(super) ordinal: u32,
}

impl Address {
    /// Reads an address of this generator's version.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_uppercase();
        let numbers = text.strip_prefix("SL")?.split(':').map(|word| word.trim().parse().ok());
        let [version, population, band, width_log2, x, y, z, ordinal]: [i32; 8] =
            numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let width_log2 = u8::try_from(width_log2).ok().filter(|&log2| log2 < 31)?;
        (version == GENERATOR_VERSION as i32).then_some(Self {
            population: population.try_into().ok()?,
            band: band.try_into().ok()?,
            width_log2,
            corner: IVec3::new(x, y, z).checked_mul(strides(width_log2))?,
            ordinal: ordinal.try_into().ok()?,
        })
    }

    /// Whether the star's cell is this block or lies inside it.
    pub(super) fn is_within(&self, block: Block) -> bool {
        let offset = self.corner.saturating_sub(block.corner);
        self.width_log2 <= block.width_log2
            && offset.min_element() >= 0
            && offset.cmplt(block.size()).all()
    }
}

fn strides(width_log2: u8) -> IVec3 {
    IVec3::new(1 << width_log2, 1 << width_log2.min(9), 1 << width_log2)
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { population, band, width_log2, corner, ordinal } = *self;
        let IVec3 { x, y, z } = corner / strides(width_log2);
        write!(f, "SL{GENERATOR_VERSION}:{population}:{band}:{width_log2}:{x}:{y}:{z}:{ordinal}")
    }
}
