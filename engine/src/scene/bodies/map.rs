//! A planet map with its mips, ready to upload.

use std::f64::consts::PI;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DVec3, UVec2};
use rayon::prelude::*;

/// What a map shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    /// Albedo, as sRGB with an unused fourth channel.
    Colour,
    /// The ground's normal: red is east and green north.
    Slopes,
    /// Where there is open water.
    Water,
    /// How thick the cloud is.
    Clouds,
    /// How bright the ground is by night.
    Lights,
}

/// Such maps as a body has, in the order of [`MapKind::ALL`].
pub type Maps = [Option<Arc<Map>>; MapKind::ALL.len()];

impl MapKind {
    /// Every kind.
    pub const ALL: [Self; 5] =
        [Self::Colour, Self::Slopes, Self::Water, Self::Clouds, Self::Lights];

    /// Bytes to a texel.
    pub fn channels(self) -> usize {
        if matches!(self, Self::Colour | Self::Slopes) { 4 } else { 1 }
    }
}

/// Plate carrée, with north at the top and longitude 0 in the middle.
#[derive(Debug)]
pub struct Map {
    /// Of the finest mip.
    pub size: UVec2,
    /// Every mip down to one texel, finest first.
    pub texels: Vec<u8>,
    /// A colour map's mean over the sphere, in linear light.
    pub mean: DVec3,
    /// Differs between any two maps.
    pub revision: u64,
}

impl Map {
    /// Builds the mips of a picture whose rows run from north to south.
    ///
    /// # Panics
    /// If `texels` is not [`MapKind::channels`] bytes for each texel of `size`.
    pub fn new(kind: MapKind, size: UVec2, mut texels: Vec<u8>) -> Self {
        static LATEST: AtomicU64 = AtomicU64::new(0);
        const ROWS_FOR_MEAN: u32 = 128;

        let channels = kind.channels();
        assert_eq!(texels.len(), size.element_product() as usize * channels);
        texels.reserve_exact(texels.len() / 2);
        let (mut start, mut from, mut mean) = (0, size, None);
        loop {
            if kind == MapKind::Colour && from.y <= ROWS_FOR_MEAN && mean.is_none() {
                mean = Some(mean_colour(&texels[start..], from));
            }
            if from == UVec2::ONE {
                break;
            }
            let (to, end) = ((from / 2).max(UVec2::ONE), texels.len());
            texels.resize(end + to.element_product() as usize * channels, 0);
            let (finer, coarser) = texels[start..].split_at_mut(end - start);
            match kind {
                MapKind::Colour => halve::<4, true>(finer, from, coarser, to),
                MapKind::Slopes => halve::<4, false>(finer, from, coarser, to),
                _ => halve::<1, false>(finer, from, coarser, to),
            }
            (start, from) = (end, to);
        }
        let revision = LATEST.fetch_add(1, Ordering::Relaxed) + 1;
        Self { size, texels, mean: mean.unwrap_or(DVec3::ONE), revision }
    }
}

/// Averages two or three texels each way, so that odd sizes lose no row and do not drift.
/// `SQUARED` averages squares, which is close enough to linear light for sRGB.
fn halve<const N: usize, const SQUARED: bool>(
    finer: &[u8],
    from: UVec2,
    coarser: &mut [u8],
    to: UVec2,
) {
    let finer = finer.as_chunks::<N>().0;
    let span = |index: usize, from: u32, to: u32| {
        let edge = |index: usize| (index as u32 * from + to / 2) / to;
        edge(index) as usize..edge(index + 1) as usize
    };
    let rows = coarser.as_chunks_mut::<N>().0.par_chunks_mut(to.x as usize);
    rows.enumerate().with_min_len(16).for_each(|(y, row)| {
        let ys = span(y, from.y, to.y);
        for (x, texel) in row.iter_mut().enumerate() {
            let xs = span(x, from.x, to.x);
            let mut sums = [0_u32; N];
            for source in ys.clone().flat_map(|y| &finer[y * from.x as usize..][xs.clone()]) {
                for (sum, &value) in sums.iter_mut().zip(source) {
                    *sum += u32::from(value).pow(if SQUARED { 2 } else { 1 });
                }
            }
            let means = sums.map(|sum| sum as f32 / (xs.len() * ys.len()) as f32);
            *texel = means.map(|mean| (if SQUARED { mean.sqrt() } else { mean } + 0.5) as u8);
        }
    });
}

fn mean_colour(texels: &[u8], size: UVec2) -> DVec3 {
    // IEC 61966-2-1.
    let linear = |code: u8| match f64::from(code) / 255.0 {
        value @ ..0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    };
    let (mut sum, mut area) = (DVec3::ZERO, 0.0);
    for (y, row) in texels.as_chunks::<4>().0.chunks(size.x as usize).enumerate() {
        let weight = ((y as f64 + 0.5) / f64::from(size.y) * PI).sin();
        let colour = |&[r, g, b, _]: &[u8; 4]| DVec3::new(linear(r), linear(g), linear(b));
        sum += row.iter().map(colour).sum::<DVec3>() * weight;
        area += weight * row.len() as f64;
    }
    sum / area
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mips_of_an_odd_size_keep_the_mean() {
        let size = UVec2::new(45, 22);
        let stripes = (0..size.element_product()).map(|index| (index % 2 * 200) as u8);
        let map = Map::new(MapKind::Clouds, size, stripes.collect());
        assert_eq!(map.texels.len(), 45 * 22 + 22 * 11 + 11 * 5 + 5 * 2 + 2 + 1);
        assert!(map.texels.last().unwrap().abs_diff(100) <= 1);
    }

    #[test]
    fn the_mean_colour_counts_area_and_not_rows() {
        // The caps beyond 60° are a third of the rows and 13.4% of the sphere.
        let row = |y: u32| [[if (15..75).contains(&y) { 0 } else { 255 }; 4]; 180].concat();
        let map = Map::new(MapKind::Colour, UVec2::new(180, 90), (0..90).flat_map(row).collect());
        assert!((map.mean.y - 0.134).abs() < 1e-3);
    }
}
