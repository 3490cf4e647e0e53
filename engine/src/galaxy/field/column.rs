//! The field's values at a point. Arms and warp are found once for each vertical line.

use glam::{DVec2, DVec3};

use super::record::{MapSource, Warp};
use super::{Field, MOST_MAPS, PerPopulation, arms, ease};

/// A cloud fades out between these squared distances from its centre, in widths.
const CLOUD_TAIL: [f64; 2] = [16.0, 25.0];

/// One vertical line through a field.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub(super) field: &'a Field,
    pub(super) xz_pc: DVec2,
    pub(super) radius_pc: f64,
    pub(super) rim: f64,
    /// The height of the warped midplane.
    pub midplane_pc: f64,
    /// The value of each of the record's maps.
    pub maps: [f64; MOST_MAPS],
}

impl Field {
    /// The vertical line through (x, z).
    pub fn column(&self, x_pc: f64, z_pc: f64) -> Column<'_> {
        let xz_pc = DVec2::new(x_pc, z_pc);
        let (radius_pc, bounds) = (xz_pc.length(), self.record.bounds);
        Column {
            field: self,
            xz_pc,
            radius_pc,
            rim: ease((bounds.radius_pc - radius_pc) / bounds.rim_width_pc),
            midplane_pc: self.midplane_pc(xz_pc),
            maps: self.maps_at(xz_pc),
        }
    }

    /// The value of each of the record's maps at (x, z).
    pub fn maps_at(&self, xz_pc: DVec2) -> [f64; MOST_MAPS] {
        let sources = || self.record.maps.iter().map(|map| map.source);
        let mut values = [0.0; MOST_MAPS];
        if sources().any(|source| matches!(source, MapSource::Arms { .. })) {
            let azimuth_deg = libm::atan2(-xz_pc.y, -xz_pc.x).to_degrees();
            values = arms::maps_at(&self.record, &self.arms, xz_pc.length(), azimuth_deg);
        }
        if let Some(layers) = self.structure.as_ref().map(|structure| structure.at(xz_pc)) {
            for (value, source) in values.iter_mut().zip(sources()) {
                if let MapSource::Structure(layer) = source {
                    *value = layers[layer as usize];
                }
            }
        }
        values
    }

    /// The height of the warped midplane at (x, z).
    pub fn midplane_pc(&self, xz_pc: DVec2) -> f64 {
        let Warp { height_pc, onset_pc, power, .. } = self.record.warp;
        let radius_pc = xz_pc.length();
        if radius_pc <= onset_pc {
            return 0.0;
        }
        let sine = self.warp_crest.dot(xz_pc) / radius_pc;
        height_pc * libm::pow((radius_pc - onset_pc) / 1000.0, power) * sine
    }

    /// The number density of each population.
    pub fn densities_per_pc3(&self, position_pc: DVec3) -> PerPopulation<f64> {
        self.column(position_pc.x, position_pc.z).densities_per_pc3(position_pc.y)
    }

    /// The V luminosity of all populations, in Suns per pc³.
    pub fn emission_solar_per_pc3(&self, position_pc: DVec3) -> f64 {
        let densities = self.densities_per_pc3(position_pc);
        self.populations().iter().zip(densities).map(|(kind, n)| n * kind.luminosity_solar).sum()
    }

    /// V optical depth per parsec.
    pub fn extinction_per_pc(&self, position_pc: DVec3) -> f64 {
        self.column(position_pc.x, position_pc.z).extinction_per_pc(position_pc.y, 0.0)
    }
}

impl Column<'_> {
    /// The number density of each population at a height above the plane y = 0.
    pub fn densities_per_pc3(&self, y_pc: f64) -> PerPopulation<f64> {
        let field = self.field;
        let mut densities = PerPopulation::default();
        for (index, population) in field.populations().iter().enumerate() {
            let texture = field.population_bands[index].filter(|_| field.options.noise);
            let texture = texture.map_or(1.0, |band| 1.0 + band.at(self.position_pc(y_pc)));
            densities[index] = field.density_unit * population.shape.at(self, y_pc) * texture;
        }
        densities
    }

    /// The V luminosity of glowing gas, in Suns per pc³.
    pub fn gas_solar_per_pc3(&self, y_pc: f64) -> f64 {
        let gas = self.field.record.gas.as_ref();
        gas.map_or(0.0, |gas| self.field.density_unit * gas.shape.at(self, y_pc))
    }

    /// V optical depth per parsec. Texture finer than `footprint_pc` takes its mean.
    pub fn extinction_per_pc(&self, y_pc: f64, footprint_pc: f64) -> f64 {
        let (field, position_pc) = (self.field, self.position_pc(y_pc));
        let (ln_texture, lift_pc) = self.texture(position_pc, footprint_pc);
        let mut layers = field.dust_unit * self.dust_layers(y_pc + lift_pc) * libm::exp(ln_texture);
        for cavity in &field.record.dust.cavities {
            let distance_pc = position_pc.distance(field.world_from_uvw_pc(cavity.centre_uvw_pc));
            let outside = ease((distance_pc - cavity.radius_pc) / cavity.wall_pc + 0.5);
            layers *= cavity.remainder + (1.0 - cavity.remainder) * outside;
        }
        let local = field.local_dust.as_ref();
        let mut clouds =
            local.map_or(0.0, |dust| dust.extinction_per_pc(position_pc - field.sun_pc()));
        for cloud in &field.clouds {
            let [start, end] = CLOUD_TAIL;
            let q = ((position_pc - cloud.centre_pc) * cloud.sigmas_per_pc).length_squared();
            if q < end {
                clouds += cloud.peak_per_pc * libm::exp(-q / 2.0) * ease((end - q) / (end - start));
            }
        }
        let per_pc = field.extras.dust_per_pc(position_pc - field.sun_pc(), layers + clouds);
        field.options.dust_scale * per_pc
    }

    /// The sum of the dust layers' shapes.
    pub(crate) fn dust_layers(&self, y_pc: f64) -> f64 {
        self.field.record.dust.layers.iter().map(|layer| layer.at(self, y_pc)).sum()
    }

    /// The logarithm of the dust's texture, and how far it lifts the layers.
    fn texture(&self, position_pc: DVec3, footprint_pc: f64) -> (f64, f64) {
        self.field.dust_bands.iter().fold((0.0, 0.0), |(ln_texture, lift_pc), seeded| {
            let resolved =
                if self.field.options.noise { seeded.resolved(footprint_pc) } else { 0.0 };
            let noise = if resolved > 0.0 { resolved * seeded.noise(position_pc) } else { 0.0 };
            let unresolved = (1.0 - resolved * resolved) * seeded.ln_mean();
            (
                ln_texture + seeded.band.amplitude * noise + unresolved,
                lift_pc + seeded.band.lift_pc.unwrap_or(0.0) * noise,
            )
        })
    }

    fn position_pc(&self, y_pc: f64) -> DVec3 {
        DVec3::new(self.xz_pc.x, y_pc, self.xz_pc.y)
    }
}
