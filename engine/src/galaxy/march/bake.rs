//! The tables that the march reads: a field's maps, and the noise tile that all fields share.

use std::sync::LazyLock;

use glam::{DVec2, DVec3, UVec2, UVec3};
use half::f16;
use rayon::prelude::*;

use crate::galaxy::Field;
use crate::galaxy::cache::cached;
use crate::galaxy::field::noise::{PERIOD_CELLS, perlin};
use crate::galaxy::field::record::Record;
use crate::gpu::{Format, ImageDesc};

const SMOOTH_MAP_TEXELS: u32 = 1024;
/// The mips of a sharp map, which rays read when their samples are far apart.
const BLURS: u32 = 6;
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

pub(super) fn map_texels(record: &Record) -> u32 {
    record.structure.as_ref().map_or(SMOOTH_MAP_TEXELS, |recipe| recipe.texels)
}

/// An image of half floats.
#[derive(Debug)]
pub(super) struct Table {
    pub desc: ImageDesc,
    pub texels: Vec<u8>,
    /// Differs between tables that may differ.
    pub key: u64,
}

impl Table {
    /// A field's maps over the square around it, one to a channel. Its options do not change them.
    pub fn of_maps(field: &Field) -> Self {
        let record = field.record();
        let format = if record.maps.len() <= 2 { Format::Rg16Float } else { Format::Rgba16Float };
        let mips = if record.structure.is_some() { BLURS } else { 1 };
        let desc = ImageDesc::new(format, UVec2::splat(map_texels(record))).mips(mips);
        let grown_from = field.structure_key();
        let inputs =
            (BAKE_VERSION, record.bounds, record.arm_width, &record.arms, &record.maps, grown_from);
        let (key, texels) =
            cached("fields", &record.name, &inputs, || with_mips(desc, bake_maps(field, desc)));
        Self { desc, texels, key }
    }

    /// A field's local dust, or one empty texel.
    pub fn of_local_dust(field: &Field) -> Self {
        let (size, values, key) = match &field.local_dust {
            Some(dust) => (dust.size, dust.texels.as_flattened().to_vec(), dust.hash),
            None => (UVec2::ONE, vec![0.0; 4], 0),
        };
        let desc = ImageDesc::new(Format::Rgba16Float, size).mips(BLURS);
        Self { desc, texels: with_mips(desc, values), key }
    }
}

fn bake_maps(field: &Field, desc: ImageDesc) -> Vec<f32> {
    let (side, channels) = (desc.size.x as usize, desc.format.channels() as usize);
    let mut maps = vec![0.0; side * side * channels];
    maps.par_chunks_mut(channels).enumerate().for_each(|(index, texel)| {
        let at = DVec2::new((index % side) as f64, (index / side) as f64) + 0.5;
        let values = field.maps_at((at * (2.0 / side as f64) - 1.0) * field.bounds().radius_pc);
        texel.iter_mut().zip(values).for_each(|(channel, value)| *channel = value as f32);
    });
    // The reference filters grown maps just as the GPU does, so they need no correction.
    if field.record().structure.is_none() {
        for stride in [channels, channels * side] {
            maps = sharpened(&maps, stride, side);
        }
    }
    maps
}

/// Every mip, each the mean of four texels of the one before, as half floats.
fn with_mips(desc: ImageDesc, mut values: Vec<f32>) -> Vec<u8> {
    let channels = desc.format.channels();
    let mut bytes = Vec::new();
    for mip in 0..desc.mips {
        bytes.extend(values.iter().flat_map(|value| f16::from_f32(value.max(0.0)).to_le_bytes()));
        let [size, half] = [mip, mip + 1].map(|mip| desc.mip_size(mip).truncate());
        let mean = |index: u32| {
            let corner = 2 * UVec2::new(index / channels % half.x, index / channels / half.x);
            let value = |offset: UVec2| {
                let texel = (corner + offset).min(size - 1);
                values[((texel.y * size.x + texel.x) * channels + index % channels) as usize]
            };
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(value).iter().sum::<f32>() / 4.0
        };
        values = (0..half.element_product() * channels).map(mean).collect();
    }
    bytes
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
