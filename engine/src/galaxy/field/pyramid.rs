//! A one-channel picture with its mips, which the reference filters as the GPU does.

use std::fmt;

use glam::{DVec2, UVec2};
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::gpu::{Format, ImageDesc};

/// It repeats along its rows.
pub(in crate::galaxy) struct Pyramid {
    pub desc: ImageDesc,
    /// Each mip in turn, and each layer within it.
    pub texels: Vec<f16>,
    /// Whether it also repeats up and down, or is clamped there.
    is_tile: bool,
}

impl fmt::Debug for Pyramid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pyramid({} × {})", self.desc.size, self.desc.layers)
    }
}

impl Pyramid {
    /// Layers of a band of sky. There are as many mips as halve its sides evenly.
    pub fn of_sky(size: UVec2, mut values: Vec<f32>) -> Self {
        let layers = values.len() as u32 / size.element_product();
        let mips = (size.x | size.y).trailing_zeros() + 1;
        let desc = ImageDesc::new(Format::R16Float, size).layers(layers).mips(mips);
        let mut texels = Vec::with_capacity(values.len() * 4 / 3);
        for mip in 0..mips {
            let (first, width) = (texels.len(), (size.x >> mip) as usize);
            texels.resize(first + values.len(), f16::ZERO);
            texels[first..].convert_from_f32_slice(&values);
            let halve = |rows: &[f32]| -> Vec<f32> {
                let (upper, lower) = rows.split_at(width);
                let pairs = upper.chunks_exact(2).zip(lower.chunks_exact(2));
                pairs.map(|(a, b)| (a[0] + a[1] + b[0] + b[1]) / 4.0).collect()
            };
            values = values.chunks_exact(2 * width).flat_map(halve).collect();
        }
        Self { desc, texels, is_tile: false }
    }

    /// A square that repeats both ways.
    pub fn of_tile(side: u32, values: Vec<f32>) -> Self {
        Self { is_tile: true, ..Self::of_sky(UVec2::splat(side), values) }
    }

    /// Filtered within and between mips, for a footprint this many of the finest texels wide.
    pub fn at(&self, uv: DVec2, layer: u32, footprint_texels: f64) -> f64 {
        if footprint_texels <= 1.0 {
            return self.in_mip(uv, layer, 0);
        }
        let mip = libm::log2(footprint_texels).min(f64::from(self.desc.mips - 1));
        let [finer, coarser] =
            [mip.floor(), mip.ceil()].map(|at| self.in_mip(uv, layer, at as u32));
        finer + (coarser - finer) * mip.fract()
    }

    fn in_mip(&self, uv: DVec2, layer: u32, mip: u32) -> f64 {
        let area = |mip| self.desc.mip_size(mip).element_product();
        let first = (0..mip).map(area).sum::<u32>() * self.desc.layers + layer * area(mip);
        let size = self.desc.mip_size(mip).truncate().as_i64vec2();
        let among = uv * size.as_dvec2() - 0.5;
        let (corner, inside) = (among.floor().as_i64vec2(), among - among.floor());
        let row = |y: i64| {
            let y = if self.is_tile { y.rem_euclid(size.y) } else { y.clamp(0, size.y - 1) };
            let [left, right] = [corner.x, corner.x + 1].map(|x| {
                self.texels[first as usize + (y * size.x + x.rem_euclid(size.x)) as usize].to_f64()
            });
            left + (right - left) * inside.x
        };
        let low = row(corner.y);
        low + (row(corner.y + 1) - low) * inside.y
    }
}
