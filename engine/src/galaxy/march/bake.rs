//! The tables that the march reads: a field's maps, and the noise tile that all fields share.

use glam::{DVec2, UVec2, UVec3};
use half::f16;
use rayon::prelude::*;

use crate::galaxy::Field;
use crate::galaxy::cache::cached;
use crate::galaxy::field::grid::sharpened;
use crate::galaxy::field::noise;
use crate::galaxy::field::record::Record;
use crate::gpu::{Format, ImageDesc};

const SMOOTH_MAP_TEXELS: u32 = 1024;
/// The mips of a sharp map, which rays read when their samples are far apart.
const BLURS: u32 = 6;
/// Rises with any change to how maps are baked or stored.
const BAKE_VERSION: u32 = 1;

pub(super) fn map_texels(record: &Record) -> u32 {
    let smooth = if record.maps.is_empty() { 1 } else { SMOOTH_MAP_TEXELS };
    record.structure.as_ref().map_or(smooth, |recipe| recipe.texels)
}

/// An image, as the bytes that are uploaded.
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

    /// One period of Perlin noise as signed bytes, or a single texel if the field reads none.
    pub fn of_noise(field: &Field) -> Self {
        let volume = |side: usize| ImageDesc::volume(Format::R8Snorm, UVec3::splat(side as u32));
        if field.dust_bands.is_empty() && field.population_bands.iter().all(Option::is_none) {
            return Self { desc: volume(1), texels: vec![0], key: 0 };
        }
        Self { desc: volume(noise::TILE_TEXELS), texels: noise::tile().to_vec(), key: 1 }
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
