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

    pub fn map(mut self, change: impl Fn(f64) -> f64) -> Self {
        self.values.iter_mut().for_each(|value| *value = change(*value));
        self
    }

    /// Combines it with another of its size, texel by texel.
    pub fn zip(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        let values = self.values.iter().zip(&other.values).map(|(&a, &b)| combine(a, b)).collect();
        Self { size: self.size, values }
    }

    /// The value at this share of the sorted texels within `reach` each way: 0.5 is the median.
    pub fn ranked(&self, reach: i32, share: f64) -> Self {
        let mut ranked = self.clone();
        let rows = ranked.values.par_chunks_mut(self.size.x as usize);
        rows.enumerate().for_each(|(row, values)| {
            let lines: Vec<_> =
                (-reach..=reach).map(|up| self.padded_row(row as i32 + up, reach)).collect();
            let mut square = Vec::new();
            for (column, value) in values.iter_mut().enumerate() {
                square.clear();
                for line in &lines {
                    square.extend_from_slice(&line[column..column + lines.len()]);
                }
                let rank = (share * (square.len() - 1) as f64).round() as usize;
                *value = *square.select_nth_unstable_by(rank, f64::total_cmp).1;
            }
        });
        ranked
    }

    /// A Gaussian blur, in degrees of longitude. Texels are taken to be square.
    pub fn blurred(&self, sigma_deg: f64) -> Self {
        let sigma = sigma_deg * f64::from(self.size.x) / 360.0;
        let reach = (3.0 * sigma).ceil() as i32;
        let bell = |step: i32| (-0.5 * (f64::from(step) / sigma).powi(2)).exp();
        let total: f64 = (-reach..=reach).map(bell).sum();
        let add = |sums: &mut [f64], values: &[f64], step: i32| {
            let weight = bell(step) / total;
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
        };
        let by_rows = |fill: &(dyn Fn(i32, &mut [f64]) + Sync)| {
            let mut values = vec![0.0; self.values.len()];
            let rows = values.par_chunks_mut(self.size.x as usize);
            rows.enumerate().for_each(|(row, sums)| fill(row as i32, sums));
            Self { size: self.size, values }
        };
        let across = by_rows(&|row, sums| {
            let line = self.padded_row(row, reach);
            (-reach..=reach).for_each(|step| add(sums, &line[(step + reach) as usize..], step));
        });
        by_rows(&|row, sums| {
            let start = |step| index_of(0, row + step, self.size);
            (-reach..=reach).for_each(|step| add(sums, &across.values[start(step)..], step));
        })
    }

    /// A row, with `reach` texels from its other end on each side.
    fn padded_row(&self, row: i32, reach: i32) -> Vec<f64> {
        let line = &self.values[index_of(0, row, self.size)..][..self.size.x as usize];
        [&line[line.len() - reach as usize..], line, &line[..reach as usize]].concat()
    }
}
