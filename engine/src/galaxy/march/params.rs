//! What the march reads of a field at run time. A new seed or dust scale changes only this, so it
//! compiles no shader.

use bytemuck::Zeroable;
use glam::{Mat3, Vec2, Vec3};

use super::SKY_UNIT_NW;
use crate::galaxy::field::noise::{PERIOD_CELLS, SeededBand};
use crate::galaxy::field::{MOST_CAVITIES, MOST_CLOUDS, MOST_DUST_BANDS};
use crate::galaxy::reference::NW_PER_SOLAR_PER_PC2;
use crate::galaxy::{Field, MOST_POPULATIONS};
use crate::shader_struct;

shader_struct! {
    /// A band of noise.
    pub struct NoiseParams {
        /// From world axes to periods of the noise tile.
        pub tile_from_pc: Mat3,
        /// Where the world's origin falls in the tile.
        pub offset: Vec3,
        /// The inverse of its wavelength.
        pub cells_per_pc: f32,
        /// 0 when the field takes mean noise.
        pub amplitude: f32,
        /// Likewise.
        pub lift_pc: f32,
    }

    /// A Gaussian cloud.
    pub struct CloudParams {
        /// Galactocentric.
        pub centre_pc: Vec3,
        /// The inverse of its widths.
        pub sigmas_per_pc: Vec3,
        /// V extinction at its centre, dust scale included.
        pub peak_per_pc: f32,
    }

    /// A hollow in the dust.
    pub struct CavityParams {
        /// Galactocentric.
        pub centre_pc: Vec3,
        /// Where its wall begins.
        pub inner_pc: f32,
        /// Where its wall ends.
        pub outer_pc: f32,
        /// The share of dust left inside.
        pub remainder: f32,
    }

    /// A field's seeded and scaled values.
    pub struct FieldParams {
        /// From a column of the generated emission to the sky image's unit.
        pub sky_per_light: f32,
        /// log2 of the V extinction per parsec of a shape of 1, with mean texture.
        pub log2_dust_scale: f32,
        /// Multiplies the local dust.
        pub local_dust_scale: f32,
        /// The share of the dust that is in veils: 0 when the field takes mean noise.
        pub veil_share: f32,
        /// Where the seed puts their picture.
        pub veil_shift: Vec2,
        /// The dust's texture.
        pub dust_bands: [NoiseParams; MOST_DUST_BANDS],
        /// Each population's texture.
        pub population_bands: [NoiseParams; MOST_POPULATIONS],
        /// The hollows.
        pub cavities: [CavityParams; MOST_CAVITIES],
        /// The clouds.
        pub clouds: [CloudParams; MOST_CLOUDS],
    }
}

impl FieldParams {
    pub(super) fn of(field: &Field) -> Self {
        let options = field.options();
        let noise = |band: &SeededBand| NoiseParams {
            tile_from_pc: (band.cells_from_pc / PERIOD_CELLS as f64).as_mat3(),
            offset: (band.offset_cells / PERIOD_CELLS as f64).as_vec3(),
            cells_per_pc: band.band.wavelength_pc.recip() as f32,
            amplitude: if options.noise { band.band.amplitude as f32 } else { 0.0 },
            lift_pc: band.band.lift_pc.filter(|_| options.noise).unwrap_or(0.0) as f32,
        };
        let mean_texture = libm::exp(field.dust_bands.iter().map(SeededBand::ln_mean).sum());
        let dust_scale = field.dust_unit * options.dust_scale * mean_texture;
        let population_band = |band: &Option<_>| band.as_ref().map_or(Zeroable::zeroed(), noise);
        Self {
            sky_per_light: (field.density_unit * NW_PER_SOLAR_PER_PC2 / SKY_UNIT_NW) as f32,
            log2_dust_scale: dust_scale.log2().max(-100.0) as f32,
            local_dust_scale: options.dust_scale as f32,
            veil_share: field.veiled_share(0.0) as f32,
            veil_shift: field.veil_shift().as_vec2(),
            dust_bands: padded(field.dust_bands.iter().map(noise)),
            population_bands: padded(field.population_bands.iter().map(population_band)),
            cavities: padded(field.record().dust.cavities.iter().map(|cavity| CavityParams {
                centre_pc: field.world_from_uvw_pc(cavity.centre_uvw_pc).as_vec3(),
                inner_pc: (cavity.radius_pc - cavity.wall_pc / 2.0) as f32,
                outer_pc: (cavity.radius_pc + cavity.wall_pc / 2.0) as f32,
                remainder: cavity.remainder as f32,
            })),
            clouds: padded(field.clouds.iter().map(|cloud| CloudParams {
                centre_pc: cloud.centre_pc.as_vec3(),
                sigmas_per_pc: cloud.sigmas_per_pc.as_vec3(),
                peak_per_pc: (cloud.peak_per_pc * options.dust_scale) as f32,
            })),
        }
    }
}

fn padded<T: Zeroable, const N: usize>(mut items: impl Iterator<Item = T>) -> [T; N] {
    std::array::from_fn(|_| items.next().unwrap_or_else(T::zeroed))
}
