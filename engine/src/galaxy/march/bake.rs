//! The tables that the march reads: a field's maps, and the noise tile that all fields share.

use std::sync::LazyLock;

use glam::{DVec2, DVec3, UVec2, UVec3};
use half::f16;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::files::DiskCache;
use crate::galaxy::Field;
use crate::galaxy::field::noise::{PERIOD_CELLS, perlin};
use crate::gpu::{Format, ImageDesc};

const MAP_TEXELS: usize = 1024;
const NOISE_TEXELS: usize = 4 * PERIOD_CELLS;
/// Linear filtering blurs by a twelfth of the second difference, so that much is taken out first.
const SHARPENING: f32 = 1.0 / 12.0;
/// Rises with any change to how maps are baked or stored.
const BAKE_VERSION: u32 = 1;

/// One period of Perlin noise, as signed bytes.
pub(super) static NOISE_TILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut tile: Vec<f32> = (0..NOISE_TEXELS.pow(3))
        .map(|index| {
            let texel =
                [1, NOISE_TEXELS, NOISE_TEXELS.pow(2)].map(|n| (index / n % NOISE_TEXELS) as f64);
            perlin((DVec3::from(texel) + 0.5) * (PERIOD_CELLS as f64 / NOISE_TEXELS as f64)) as f32
        })
        .collect();
    for axis in 0..3 {
        tile = sharpened(&tile, NOISE_TEXELS.pow(axis), NOISE_TEXELS);
    }
    tile.iter().map(|noise| ((noise * 127.0).round() as i8).cast_unsigned()).collect()
});

pub(super) fn noise_desc() -> ImageDesc {
    ImageDesc::volume(Format::R8Snorm, UVec3::splat(NOISE_TEXELS as u32))
}

/// A field's maps over the square around it, one to a channel. They do not depend on its options.
#[derive(Debug)]
pub(super) struct Maps {
    pub desc: ImageDesc,
    pub texels: Vec<u8>,
    /// Differs between maps that may differ.
    pub key: u64,
}

impl Maps {
    /// Reads them from the user's cache, or bakes them and leaves them there.
    pub fn of(field: &Field) -> Self {
        let record = field.record();
        let format = if record.maps.len() <= 2 { Format::Rg16Float } else { Format::Rgba16Float };
        let desc = ImageDesc::new(format, UVec2::splat(MAP_TEXELS as u32));
        let inputs = (BAKE_VERSION, record.bounds, record.arm_width, &record.arms, &record.maps);
        let key = xxh3_64(&serde_json::to_vec(&inputs).expect("a record is plain data"));

        // One entry for each name, so that editing a record does not fill the disk.
        let (cache, entry) = (DiskCache::of_user(), xxh3_128(record.name.as_bytes()));
        let cached = cache.read("fields", entry);
        let texels =
            match cached.as_deref().and_then(|bytes| bytes.strip_prefix(&key.to_le_bytes())) {
                Some(texels) => texels.to_vec(),
                None => {
                    let texels = bake_maps(field, format.channels() as usize);
                    cache.write("fields", entry, &[&key.to_le_bytes(), &texels[..]].concat());
                    texels
                }
            };
        Self { desc, texels, key }
    }
}

fn bake_maps(field: &Field, channels: usize) -> Vec<u8> {
    let radius_pc = field.bounds().radius_pc;
    let mut maps = vec![0.0; MAP_TEXELS * MAP_TEXELS * channels];
    maps.par_chunks_mut(channels).enumerate().for_each(|(index, texel)| {
        let at = DVec2::new((index % MAP_TEXELS) as f64, (index / MAP_TEXELS) as f64) + 0.5;
        let values = field.maps_at((at * (2.0 / MAP_TEXELS as f64) - 1.0) * radius_pc);
        texel.iter_mut().zip(values).for_each(|(channel, value)| *channel = value as f32);
    });
    for stride in [channels, channels * MAP_TEXELS] {
        maps = sharpened(&maps, stride, MAP_TEXELS);
    }
    maps.iter().flat_map(|value| f16::from_f32(value.max(0.0)).to_le_bytes()).collect()
}

/// Sharpens along the axis whose `count` texels lie `stride` apart, wrapping at its ends.
fn sharpened(values: &[f32], stride: usize, count: usize) -> Vec<f32> {
    let mut result = Vec::with_capacity(values.len());
    for block in values.chunks(stride * count) {
        let neighbour = |offset: usize| block[offset..].iter().chain(&block[..offset]);
        let around = neighbour(stride).zip(neighbour(block.len() - stride));
        result.extend(
            block
                .iter()
                .zip(around)
                .map(|(here, (next, previous))| here - SHARPENING * (next + previous - 2.0 * here)),
        );
    }
    result
}
