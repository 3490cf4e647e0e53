//! Averages a cube's cells, in blocks, into one that fits the GPU.

use glam::{DVec3, UVec3};
use starlens_engine::galaxy::field::dust_cube::{Header, MOST_CELLS_ACROSS};

use super::Refusal;
use super::layout::Layout;

/// A mean above this is a mistake of units: the Galaxy's is about 1.
const MOST_MEAN_MAG_PER_KPC: f64 = 10_000.0;

pub struct Shrunk<'a> {
    layout: &'a Layout,
    /// A block's edge, in the file's cells.
    block: u32,
    size: UVec3,
    /// Each block's running mean in mag/kpc, and how many measured cells it has.
    blocks: Vec<(f32, u32)>,
}

impl<'a> Shrunk<'a> {
    /// With the smallest blocks that leave `most_cells` or fewer.
    pub fn new(layout: &'a Layout, most_cells: u64) -> Self {
        let size_in = |block: u32| layout.size.map(|cells| cells.div_ceil(block));
        let fits = |size: UVec3| {
            size.max_element() <= MOST_CELLS_ACROSS
                && size.as_u64vec3().element_product() <= most_cells
        };
        let whole = layout.size.max_element();
        let block = (1..whole).find(|&block| fits(size_in(block))).unwrap_or(whole);
        let size = size_in(block);
        Self { layout, block, size, blocks: vec![(0.0, 0); size.element_product() as usize] }
    }

    /// The last blocks may overhang the file's cube. That part of them counts as not measured.
    pub fn header(&self, source: String, source_xxh128: String) -> Result<Header, Refusal> {
        let cell_pc: DVec3 = self.layout.cell_pc * f64::from(self.block);
        let corner_uvw_pc = self.layout.corner_pc;
        let header = Header { source, source_xxh128, size: self.size, corner_uvw_pc, cell_pc };
        let cause = "its cells are under 0.01 pc, or it reaches over 100 kpc from the Sun";
        match header.is_sound() {
            true => Ok(header),
            false => Err((cause.into(), "Check the steps and their unit in its header.")),
        }
    }

    pub fn add(&mut self, cell: UVec3, mag_per_pc: f64) {
        let at = cell / self.block;
        let (mean, count) =
            &mut self.blocks[((at.z * self.size.y + at.y) * self.size.x + at.x) as usize];
        *count = count.saturating_add(1);
        *mean += ((1000.0 * mag_per_pc) as f32 - *mean) / *count as f32;
    }

    /// The share of the file's cells that is measured, and their mean in mag/kpc.
    pub fn summary(&self) -> Result<(f64, f64), Refusal> {
        let count: f64 = self.blocks.iter().map(|&(_, count)| f64::from(count)).sum();
        let sum: f64 =
            self.blocks.iter().map(|&(mean, count)| f64::from(mean) * f64::from(count)).sum();
        match sum / count {
            _ if count == 0.0 => {
                Err(("every cell of it is NaN or BLANK".into(), "Choose another HDU with --hdu."))
            }
            mean if (0.0..=MOST_MEAN_MAG_PER_KPC).contains(&mean) => {
                Ok((count / self.layout.size.as_dvec3().element_product(), mean))
            }
            mean => Err((
                format!("its dust would average {mean:.3e} mag/kpc, where about 1 is usual"),
                "If it is extinction, give the V mag/pc of a value of 1 to --mag-per-pc.",
            )),
        }
    }

    /// Each block's mean in mag/kpc, and the share of it that was measured.
    pub fn cells(&self) -> impl Iterator<Item = (f32, f32)> {
        let cells = (self.block as f32).powi(3);
        self.blocks.iter().map(move |&(mean, count)| (mean, (count as f32 / cells).min(1.0)))
    }
}
