//! A repeating picture of turbulent gas: clouds, bubbles and the strands between them.

use glam::{IVec2, Vec2};
use rayon::prelude::*;

use super::chance::Dice;
use crate::galaxy::field::veils::Eddy;

/// An eddy's step, in cells for each unit of slope.
const STEP: f32 = 0.01;
const MOST_GATHERED: f32 = 40.0;
/// Half floats hold the densest texel, however great the contrast.
const MOST_DENSITY: f32 = 1000.0;

/// Densities with a mean of 1. Each texel is traced back through the eddies, and holds the gas of
/// the area that it came from.
pub(in crate::galaxy::field) fn turbulence(side: u32, eddies: &[Eddy], contrast: f32) -> Vec<f32> {
    let (mut dice, side) = (Dice(1), side as i32);
    let noises: Vec<_> =
        eddies.iter().map(|eddy| [(); 2].map(|()| dice.tiling_noise(eddy.cells))).collect();
    let trace = |index: i32| {
        let start = IVec2::new(index % side, index / side).as_vec2() / side as f32;
        let (mut at, mut ln_density) = (start, 0.0);
        for (order, (eddy, [flow, lumps])) in eddies.iter().zip(&noises).enumerate() {
            // The shift keeps the eddies' lattices from lining up.
            let shift = Vec2::new(0.377, 0.613) * order as f32;
            for _ in 0..eddy.steps {
                let (_, slope) = flow.with_slope(at + shift);
                at += STEP / eddy.cells as f32 * (slope + slope.perp());
            }
            ln_density += eddy.amplitude as f32 * lumps.at(at - shift);
        }
        (at - start, ln_density)
    };
    let traced: Vec<(Vec2, f32)> = (0..side * side).into_par_iter().map(trace).collect();
    let density = |index: i32| {
        let moved = |offset: IVec2| {
            let texel = (IVec2::new(index % side, index / side) + offset + side) % side;
            traced[(texel.y * side + texel.x) as usize].0
        };
        let [across, down] = [IVec2::X, IVec2::Y]
            .map(|axis| axis.as_vec2() + (moved(axis) - moved(-axis)) * (side as f32 / 2.0));
        let gathered = across.perp_dot(down).abs().clamp(1e-3, MOST_GATHERED);
        libm::expf(contrast * (libm::logf(gathered) + traced[index as usize].1)).min(MOST_DENSITY)
    };
    let mut densities: Vec<f32> = (0..side * side).into_par_iter().map(density).collect();
    let mean =
        densities.iter().map(|&value| f64::from(value)).sum::<f64>() / f64::from(side * side);
    densities.iter_mut().for_each(|value| *value /= mean as f32);
    densities
}
