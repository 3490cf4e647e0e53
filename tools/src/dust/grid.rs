//! Values over the sky, wrapping in longitude.

use glam::{DVec2, UVec2};
use rayon::prelude::*;

/// Longitude rises along a row from 0°, and rows rise northward.
#[derive(Clone)]
pub struct Grid {
    pub size: UVec2,
    pub values: Vec<f64>,
}

/// The centre of a texel, from (0, 0) to (1, 1).
pub fn uv_of(index: u32, size: UVec2) -> DVec2 {
    (UVec2::new(index % size.x, index / size.x).as_dvec2() + 0.5) / size.as_dvec2()
}

/// The four texels around `uv`, with their weights.
pub fn taps(uv: DVec2, size: UVec2) -> [(usize, f64); 4] {
    let texel = uv * size.as_dvec2() - 0.5;
    let (first, share) = (texel.floor().as_ivec2(), texel.fract_gl());
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, up)| {
        let weight = |far: i32, share: f64| if far == 1 { share } else { 1.0 - share };
        (
            index_of(first.x + right, first.y + up, size),
            weight(right, share.x) * weight(up, share.y),
        )
    })
}

fn index_of(column: i32, row: i32, size: UVec2) -> usize {
    let size = size.as_ivec2();
    (row.clamp(0, size.y - 1) * size.x + column.rem_euclid(size.x)) as usize
}

impl Grid {
    pub fn from_fn(size: UVec2, value: impl Fn(DVec2) -> f64 + Sync) -> Self {
        let values =
            (0..size.element_product()).into_par_iter().map(|index| value(uv_of(index, size)));
        Self { size, values: values.collect() }
    }

    pub fn at(&self, uv: DVec2) -> f64 {
        taps(uv, self.size).iter().map(|&(index, weight)| weight * self.values[index]).sum()
    }

    pub fn nearest(&self, uv: DVec2) -> f64 {
        let texel = (uv * self.size.as_dvec2()).as_ivec2();
        self.values[index_of(texel.x, texel.y, self.size)]
    }

    /// The value at this share of the sorted texels within `reach` each way: 0.5 is the median.
    pub fn ranked(&self, reach: i32, share: f64) -> Self {
        self.filtered(|around| {
            let square =
                (-reach..=reach).flat_map(|up| (-reach..=reach).map(move |right| (right, up)));
            let mut values: Vec<f64> = square.map(|(right, up)| around(right, up)).collect();
            let rank = (share * (values.len() - 1) as f64).round() as usize;
            *values.select_nth_unstable_by(rank, f64::total_cmp).1
        })
    }

    /// A Gaussian blur, in degrees of longitude. Texels are taken to be square.
    pub fn blurred(&self, sigma_deg: f64) -> Self {
        let sigma = sigma_deg * f64::from(self.size.x) / 360.0;
        let reach = (3.0 * sigma).ceil() as i32;
        let bell: Vec<_> = (-reach..=reach)
            .map(|step| (step, (-0.5 * (f64::from(step) / sigma).powi(2)).exp()))
            .collect();
        let total: f64 = bell.iter().map(|(_, weight)| weight).sum();
        let along = |grid: &Self, right: i32, up: i32| {
            grid.filtered(|around| {
                bell.iter()
                    .map(|&(step, weight)| weight * around(step * right, step * up))
                    .sum::<f64>()
                    / total
            })
        };
        along(&along(self, 1, 0), 0, 1)
    }

    fn filtered(&self, filter: impl Fn(&dyn Fn(i32, i32) -> f64) -> f64 + Sync) -> Self {
        Self::from_fn(self.size, |uv| {
            let texel = (uv * self.size.as_dvec2()).as_ivec2();
            filter(&|right, up| self.values[index_of(texel.x + right, texel.y + up, self.size)])
        })
    }
}
