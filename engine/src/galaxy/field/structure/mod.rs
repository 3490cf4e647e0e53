//! Fine maps of a spiral galaxy, grown from its measured arms and a seed.
//!
//! The arms' places are observed. Everything finer is invented, to look as other spirals do.

mod births;
mod canvas;
mod chance;
mod dust;
mod recipe;
mod strokes;
mod turbulence;

use std::fmt;

use glam::{DVec2, Vec2};
use half::f16;

use self::canvas::{Canvas, bilinear_taps};
use self::chance::Dice;
pub use self::recipe::{ArmStrength, BarRegion, Flow, Layer, Recipe};
pub(super) use self::turbulence::turbulence;
use super::CentreLine;
use super::record::{ArmWidth, Record};
use super::shape::toward_azimuth;
use crate::galaxy::cache::cached;

/// Rises with any change to what a recipe grows.
const GROWTH_VERSION: u32 = 4;
/// Each [`Layer`]'s value where the maps are calm, and how many times `calm_pc` that reaches.
const CALM: [(f32, f32); 4] = [(0.6, 1.0), (0.25, 1.5), (0.0, 1.5), (0.65, 1.0)];

/// The grown maps, over the square around the field.
pub(super) struct Structure {
    /// Differs between maps that may differ.
    pub key: u64,
    side: usize,
    reach_pc: f64,
    /// Each texel's layers, as little-endian half floats.
    texels: Vec<u8>,
}

impl fmt::Debug for Structure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Structure({}²)", self.side)
    }
}

impl Structure {
    /// Reads the maps from the user's cache, or grows them and leaves them there.
    pub fn of(record: &Record, recipe: &Recipe, lines: &[CentreLine]) -> Self {
        let inputs = (
            GROWTH_VERSION,
            recipe,
            &record.arms,
            record.arm_width,
            record.bounds,
            record.sun.radius_pc,
        );
        let (key, texels) =
            cached("structure", &record.name, &inputs, || grow(&Site::new(record, recipe), lines));
        Self { key, side: recipe.texels as usize, reach_pc: record.bounds.radius_pc, texels }
    }

    /// Each [`Layer`] at (x, z).
    pub fn at(&self, xz_pc: DVec2) -> [f64; 4] {
        let taps = bilinear_taps(self.side, ((xz_pc / self.reach_pc + 1.0) / 2.0).as_vec2());
        let (values, _) = self.texels.as_chunks();
        std::array::from_fn(|layer| {
            let tap = |&(texel, weight): &(usize, f32)| {
                weight * f16::from_le_bytes(values[4 * texel + layer]).to_f32()
            };
            taps.iter().map(tap).sum::<f32>().into()
        })
    }
}

fn grow(site: &Site, lines: &[CentreLine]) -> Vec<u8> {
    // Separate streams, so that a change to the dust leaves the stars where they were.
    let dice =
        |stream: u64| Dice(site.recipe.seed.wrapping_mul(3).wrapping_add(stream).rotate_left(32));
    let strokes = strokes::lay_out(site, lines, &mut dice(0));
    let births = births::grow(site, &strokes, &mut dice(1));
    let dust = dust::grow(site, &strokes, &births.hollows, &mut dice(2));
    let mut layers = [births.arms, births.associations, births.nebulae, dust];
    for (layer, (calm, reach)) in layers.iter_mut().zip(CALM) {
        layer.normalise_around(site.sun_pc.length());
        layer.repaint(|_, at_pc, value| {
            calm + (value - calm)
                * ease(2.0 * at_pc.distance(site.sun_pc) / (reach * site.calm_pc) - 1.0)
        });
    }
    let texel = |index: usize| {
        layers.each_ref().map(|layer| f16::from_f32(layer.values[index].min(6e4)).to_le_bytes())
    };
    (0..layers[0].values.len()).map(texel).collect::<Vec<_>>().into_flattened().into_flattened()
}

/// The galaxy that a recipe is grown in.
struct Site<'a> {
    recipe: &'a Recipe,
    arm_width: ArmWidth,
    reach_pc: f32,
    sun_pc: Vec2,
    calm_pc: f32,
    bar_axis: Vec2,
}

impl<'a> Site<'a> {
    fn new(record: &Record, recipe: &'a Recipe) -> Self {
        Self {
            recipe,
            arm_width: record.arm_width,
            reach_pc: record.bounds.radius_pc as f32,
            sun_pc: Vec2::NEG_X * record.sun.radius_pc as f32,
            calm_pc: recipe.calm_pc as f32,
            bar_axis: toward_azimuth(recipe.bar.angle_deg).as_vec2(),
        }
    }

    fn canvas(&self) -> Canvas {
        Canvas::new(self.recipe.texels as usize, self.reach_pc)
    }

    /// For features as wide as an arm.
    fn coarse_canvas(&self) -> Canvas {
        Canvas::new(self.recipe.texels.min(512) as usize, self.reach_pc)
    }

    /// A point's radius in the Sun's. Features grow with it.
    fn radii(&self, point: &strokes::Point) -> f32 {
        (point.radius_pc / self.sun_pc.length()).min(4.0)
    }

    /// 1, falling to 0 at the gas disk's edge.
    fn disk_at(&self, at_pc: Vec2) -> f32 {
        let [inner_pc, outer_pc] = self.recipe.edge_pc.map(|pc| pc as f32);
        ease((outer_pc - at_pc.length()) / (outer_pc - inner_pc))
    }

    /// The same, and 0 where the bar has swept the gas up.
    fn gas_at(&self, at_pc: Vec2) -> f32 {
        let in_bar_pc = Vec2::new(self.bar_axis.dot(at_pc), self.bar_axis.perp_dot(at_pc));
        let reaches = (in_bar_pc / DVec2::from(self.recipe.bar.reach_pc).as_vec2()).length();
        ease((reaches - 0.6) / 0.55) * self.disk_at(at_pc)
    }
}

fn ease(t: f32) -> f32 {
    super::ease(t.into()) as f32
}
