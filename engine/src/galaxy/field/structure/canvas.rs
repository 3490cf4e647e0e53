//! A square of the plane that Gaussian spots are stamped on.

use std::f32::consts::TAU;

use glam::Vec2;
use rayon::prelude::*;

pub(super) struct Canvas {
    pub side: usize,
    reach_pc: f32,
    pub values: Vec<f32>,
}

impl Canvas {
    /// Zeros, `reach_pc` each way from the centre.
    pub fn new(side: usize, reach_pc: f32) -> Self {
        Self { side, reach_pc, values: vec![0.0; side * side] }
    }

    pub fn texel_pc(&self) -> f32 {
        2.0 * self.reach_pc / self.side as f32
    }

    pub fn position_pc(&self, index: usize) -> Vec2 {
        let texel = Vec2::new((index % self.side) as f32, (index / self.side) as f32);
        (texel + 0.5) * self.texel_pc() - self.reach_pc
    }

    /// Replaces each value by a function of its index, its position and itself.
    pub fn repaint(&mut self, paint: impl Fn(usize, Vec2, f32) -> f32 + Sync) {
        let mut values = std::mem::take(&mut self.values);
        (values.par_iter_mut().enumerate())
            .for_each(|(index, value)| *value = paint(index, self.position_pc(index), *value));
        self.values = values;
    }

    /// Adds a spot whose integral over the plane is `total`. It is never narrower than a texel.
    pub fn stamp(&mut self, at_pc: Vec2, sigma_pc: f32, total: f32) {
        const REACH_SIGMAS: f32 = 3.5;
        let texel_pc = self.texel_pc();
        let sigma = Vec2::new(sigma_pc / texel_pc, 0.5).length();
        let [(left, across), (top, down)] =
            ((at_pc + self.reach_pc) / texel_pc - 0.5).to_array().map(|centre| {
                let first = (centre - REACH_SIGMAS * sigma + 1.0) as usize;
                let end = ((centre + REACH_SIGMAS * sigma + 1.0) as usize).min(self.side);
                let weight =
                    |texel: usize| libm::expf(-0.5 * ((texel as f32 - centre) / sigma).powi(2));
                (first, (first..end).map(weight).collect::<Vec<_>>())
            });
        let peak = total / (TAU * sigma * sigma * texel_pc * texel_pc);
        for (row, row_weight) in self.values.chunks_mut(self.side).skip(top).zip(down) {
            for (value, weight) in row.iter_mut().skip(left).zip(&across) {
                *value += peak * row_weight * weight;
            }
        }
    }

    /// Adds `length_pc` of a ridge of this peak.
    pub fn stamp_ridge(&mut self, at_pc: Vec2, sigma_pc: f32, peak: f32, length_pc: f32) {
        self.stamp(at_pc, sigma_pc, peak * length_pc * TAU.sqrt() * sigma_pc);
    }

    pub fn at(&self, at_pc: Vec2) -> f32 {
        let taps = bilinear_taps(self.side, (at_pc / self.reach_pc + 1.0) / 2.0);
        taps.iter().map(|&(index, weight)| weight * self.values[index]).sum()
    }

    /// Scales it to a mean of 1 within 15% of a radius, if there is anything there.
    pub fn normalise_around(&mut self, radius_pc: f32) {
        let is_near =
            |index: &usize| (self.position_pc(*index).length() / radius_pc - 1.0).abs() < 0.15;
        let (sum, count) =
            (0..self.values.len()).filter(is_near).fold((0.0, 0.0), |(sum, count), index| {
                (sum + f64::from(self.values[index]), count + 1.0)
            });
        if sum > 1e-9 * count {
            self.values.iter_mut().for_each(|value| *value *= (count / sum) as f32);
        }
    }
}

/// The indices and weights that a GPU would filter at `uv`, clamped at the edges.
pub(super) fn bilinear_taps(side: usize, uv: Vec2) -> [(usize, f32); 4] {
    let texel = (uv * side as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(side as f32 - 1.001));
    let first = texel.as_uvec2();
    let (index, Vec2 { x, y }) =
        (first.y as usize * side + first.x as usize, texel - first.as_vec2());
    [
        (index, (1.0 - x) * (1.0 - y)),
        (index + 1, x * (1.0 - y)),
        (index + side, (1.0 - x) * y),
        (index + side + 1, x * y),
    ]
}
