//! Dust gathered into veils: thin, crumpled surfaces that carry a picture of turbulent gas.
//!
//! Three families of veils cross at right angles. A ray takes dust only where it passes through
//! one, so its detail is as sharp as the picture however long the steps, and stays in place as the
//! eye moves. A crossing counts by the cosine of its angle to the family's axis, which hides a veil
//! seen on edge and gives every direction the same mean. `galaxy/veils.glsl` is the GPU twin.

use glam::{DMat3, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::pyramid::Pyramid;
use super::validate::each;
use super::{Field, ease, structure};
use crate::files::BadValue;
use crate::galaxy::cache::cached;

/// Rises with any change to what a recipe paints.
const PAINT_VERSION: u32 = 1;
pub(in crate::galaxy) const TILE_TEXELS: u32 = 1024;
/// Its columns are the families' axes. The first family lies level.
pub(in crate::galaxy) const AXES: DMat3 =
    DMat3::from_cols_array(&[0.0, 1.0, 0.0, 0.8, 0.0, 0.6, -0.6, 0.0, 0.8]);
/// Two waves crumple each family. A column is one's wave vector, in cycles for each `crumple_pc`.
pub(in crate::galaxy) const WAVES: [DMat3; 2] = [
    DMat3::from_cols_array(&[0.047, 0.011, 0.031, -0.029, 0.037, 0.043, 0.051, -0.033, 0.019]),
    DMat3::from_cols_array(&[-0.041, 0.017, 0.073, 0.067, 0.053, -0.037, 0.023, 0.061, 0.071]),
];
pub(in crate::galaxy) const HALF_THICKNESS_PC: f64 = 4.0;
/// Veils fade to their mean as a pixel grows between these shares of the upright ones' spacing.
pub(in crate::galaxy) const FADE_SPACINGS: [f64; 2] = [0.08, 0.24];
/// The tile is read again, this much smaller and this strongly, for an eye that comes close.
pub(in crate::galaxy) const CLOSE_UP: [f64; 2] = [17.3, 0.3];

/// The `[dust.veils]` table of a field.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Veils {
    /// The share of the layers' dust, and of the gas's light, that is in veils.
    pub share: f64,
    /// Between level veils, and between upright ones.
    pub spacing_pc: [f64; 2],
    /// How far they are bent from flat.
    pub crumple_pc: f64,
    /// The width of their picture, which repeats.
    pub tile_pc: f64,
    /// The picture's density is raised to this power.
    pub contrast: f64,
    /// What stirs the picture. Each draws out those that follow it into strands.
    pub eddies: Vec<Eddy>,
}

/// One scale of turbulence.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Eddy {
    /// How many fit across the picture.
    pub cells: u32,
    /// More steps gather the gas into thinner filaments.
    pub steps: u32,
    /// The spread that it adds to the density's logarithm.
    pub amplitude: f64,
}

/// Where a stretch of ray passes through a veil.
pub(super) struct Crossing {
    pub position_pc: DVec3,
    /// The length of smooth dust that the veil stands for there.
    pub path_pc: f64,
}

impl Veils {
    pub(super) fn validate(&mut self) -> Result<(), BadValue> {
        BadValue::check_ranges(&[
            ("share", self.share, 0.0, 1.0),
            ("spacing_pc.0", self.spacing_pc[0], 20.0, 1000.0),
            ("spacing_pc.1", self.spacing_pc[1], 20.0, 1000.0),
            ("crumple_pc", self.crumple_pc, 10.0, 200.0),
            ("tile_pc", self.tile_pc, 50.0, 10_000.0),
            ("contrast", self.contrast, 0.0, 3.0),
        ])?;
        each("eddies", &mut self.eddies, 1, 12, |eddy| {
            BadValue::check_range("cells", eddy.cells, 2, TILE_TEXELS / 2)?;
            BadValue::check_range("steps", eddy.steps, 0, 8)?;
            BadValue::check_range("amplitude", eddy.amplitude, 0.0, 1.5)
        })
    }

    /// Their picture, from the user's cache if it is there.
    pub(super) fn tile(&self, field_name: &str) -> Pyramid {
        let (_, bytes) =
            cached("veils", field_name, &(PAINT_VERSION, self.contrast, &self.eddies), || {
                let values = structure::turbulence(TILE_TEXELS, &self.eddies, self.contrast as f32);
                values.into_iter().flat_map(f32::to_le_bytes).collect()
            });
        let values = bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value));
        Pyramid::of_tile(TILE_TEXELS, values.collect())
    }

    /// Each family's spacing.
    pub(in crate::galaxy) fn spacings_pc(&self) -> DVec3 {
        DVec3::new(self.spacing_pc[0], self.spacing_pc[1], self.spacing_pc[1])
    }

    /// A position along the families' axes, in which the veils are flat.
    fn flattened_pc(&self, position_pc: DVec3) -> DVec3 {
        let wave = |waves: DMat3| {
            (waves.transpose() * position_pc * (std::f64::consts::TAU / self.crumple_pc))
                .map(libm::sin)
        };
        AXES.transpose() * position_pc + self.crumple_pc * (wave(WAVES[0]) + 0.6 * wave(WAVES[1]))
    }
}

impl Field {
    /// The veils' picture, whose mean is 1, at a position and for a footprint in its own widths.
    pub fn veil_picture(&self, tiles: DVec2, footprint: f64) -> f64 {
        self.veil_tile
            .as_ref()
            .map_or(1.0, |it| it.at(tiles, 0, footprint * f64::from(TILE_TEXELS)))
    }

    /// The share of the dust that a pixel of this width sees as veils.
    pub(in crate::galaxy) fn veiled_share(&self, footprint_pc: f64) -> f64 {
        let [whole, gone] = FADE_SPACINGS;
        let veils = self.record.dust.veils.as_ref().filter(|_| self.options.noise);
        veils.map_or(0.0, |veils| {
            veils.share * ease((gone - footprint_pc / veils.spacing_pc[1]) / (gone - whole))
        })
    }

    /// Visits each veil between two points, which must be much closer than the crumpling's waves.
    pub(super) fn cross_veils(
        &self,
        [from_pc, to_pc]: [DVec3; 2],
        footprint_pc: f64,
        mut visit: impl FnMut(Crossing),
    ) {
        let Some(veils) = &self.record.dust.veils else { return };
        let [start_pc, end_pc] = [from_pc, to_pc].map(|at_pc| veils.flattened_pc(at_pc));
        let cosines = (AXES.transpose() * (to_pc - from_pc).normalize()).abs();
        for family in 0..3 {
            let (spacing_pc, ends_pc) = (veils.spacings_pc()[family], [start_pc, end_pc]);
            let [start, end] = ends_pc.map(|at_pc| at_pc[family] / spacing_pc);
            let half = HALF_THICKNESS_PC / spacing_pc;
            let first = (start.min(end) - half).ceil() as i64;
            for index in first..=(start.max(end) + half).floor() as i64 {
                let passed = |at: f64| ease(0.5 + 0.5 * (at - index as f64) / half);
                let done = (index as f64 - start) / (end - start + 1e-12);
                let reach = 0.5 + HALF_THICKNESS_PC / from_pc.distance(to_pc);
                let done = done.clamp(0.5 - reach, 0.5 + reach);
                let flat_pc = start_pc.lerp(end_pc, done);
                let across = DVec2::new(flat_pc[(family + 1) % 3], flat_pc[(family + 2) % 3]);
                let uv = self.veil_uv(across / veils.tile_pc, 3 * index + family as i64);
                let footprint = footprint_pc / (veils.tile_pc * cosines[family].max(0.1).sqrt());
                let [smaller, strength] = CLOSE_UP;
                let close_up = self.veil_picture(uv.perp() * smaller, footprint * smaller);
                let density =
                    self.veil_picture(uv, footprint) * (1.0 + strength * (close_up - 1.0));
                let through = (passed(end) - passed(start)).abs();
                visit(Crossing {
                    position_pc: from_pc.lerp(to_pc, done),
                    path_pc: through * spacing_pc * cosines[family] * density,
                });
            }
        }
    }

    /// Each veil turns and shifts the picture in its own way.
    fn veil_uv(&self, tiles: DVec2, veil: i64) -> DVec2 {
        let slant = (veil & 7) as f64 / 4.0 - 0.9;
        let turn = DVec2::new(1.0 - slant * slant, 2.0 * slant) / (1.0 + slant * slant);
        turn.rotate(tiles) + (veil & 63) as f64 * DVec2::new(0.7549, 0.5698) + self.veil_shift()
    }

    /// How far the seed shifts the picture, in tiles.
    pub(in crate::galaxy) fn veil_shift(&self) -> DVec2 {
        let bits = xxhash_rust::xxh3::xxh3_64_with_seed(b"veils", self.options.seed);
        DVec2::new(f64::from(bits as u16), f64::from((bits >> 16) as u16)) / 65_536.0
    }
}
