//! The field's values at a point. Arms and warp are found once for each vertical line.

use glam::{DVec2, DVec3};

use super::record::{MapSource, Warp};
use super::{Field, MOST_MAPS, PerPopulation, arms, ease, local_dust};

/// A cloud fades out between these squared distances from its centre, in widths.
const CLOUD_TAIL: [f64; 2] = [16.0, 25.0];

/// What light meets along a short stretch, as means over it.
#[derive(Clone, Copy, Debug)]
pub struct Matter {
    /// V optical depth per parsec.
    pub extinction_per_pc: f64,
    /// The V luminosity of glowing gas, in Suns per pc³.
    pub gas_solar_per_pc3: f64,
}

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

    /// V optical depth per parsec, as [`Column::extinction_per_pc`] has it.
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

    /// What an opaque cloud here would scatter: RGB, in Suns per pc².
    pub fn scattered_solar_per_pc2(&self, densities_per_pc3: &PerPopulation<f64>) -> DVec3 {
        let Some(path_pc) = self.field.record.dust.scattering_pc else { return DVec3::ZERO };
        let broad = (self.field.populations().iter().zip(densities_per_pc3))
            .filter(|(kind, _)| kind.shape.thin_sheet().is_none());
        path_pc * broad.map(|(kind, &density)| density * kind.light_solar()).sum::<DVec3>()
    }

    /// V optical depth per parsec at a point. Texture finer than `footprint_pc` takes its mean, and
    /// so do veils. Local dust, which only a stretch of ray can meet, is left out.
    pub fn extinction_per_pc(&self, y_pc: f64, footprint_pc: f64) -> f64 {
        let layers = self.textured_layers(y_pc, footprint_pc) * self.left_by_cavities(y_pc);
        self.with_clouds(y_pc, layers)
    }

    /// The dust and gas along the stretch `run_pc`, whose middle is at this height.
    pub fn matter_along(&self, y_pc: f64, run_pc: DVec3, footprint_pc: f64) -> Matter {
        let (field, middle_pc) = (self.field, self.position_pc(y_pc));
        let ends_pc = [-0.5, 0.5].map(|end| middle_pc + end * run_pc);
        let (heading, length_pc) = run_pc.normalize_and_length();
        let (invented, local_per_pc) = field.local_dust.as_ref().map_or((1.0, 0.0), |dust| {
            let depth_v = dust.depth_between(field, ends_pc, footprint_pc);
            let measured = local_dust::measured_share(middle_pc - field.sun_pc(), heading);
            (1.0 - measured, depth_v / length_pc.max(1e-9))
        });
        let (mut layers, mut gas) = (0.0, 0.0);
        if invented > 1e-9 {
            let mut add = |column: &Column, y_pc: f64, weight: f64| {
                layers += weight * column.textured_layers(y_pc, footprint_pc);
                gas += weight * column.gas_solar_per_pc3(y_pc);
            };
            let veiled = if length_pc > 0.0 { field.veiled_share(footprint_pc) } else { 0.0 };
            add(self, y_pc, invented * (1.0 - veiled));
            if veiled > 0.0 {
                field.cross_veils(ends_pc, footprint_pc, |crossing| {
                    let (at_pc, share) = (crossing.position_pc, crossing.path_pc / length_pc);
                    add(&field.column(at_pc.x, at_pc.z), at_pc.y, invented * veiled * share);
                });
            }
        }
        let dust_per_pc = layers * self.left_by_cavities(y_pc) + local_per_pc;
        Matter { extinction_per_pc: self.with_clouds(y_pc, dust_per_pc), gas_solar_per_pc3: gas }
    }

    /// The V luminosity of glowing gas, in Suns per pc³, with its veils at their mean.
    pub fn gas_solar_per_pc3(&self, y_pc: f64) -> f64 {
        let gas = self.field.record.gas.as_ref();
        gas.map_or(0.0, |gas| self.field.density_unit * gas.shape.at(self, y_pc))
    }

    fn textured_layers(&self, y_pc: f64, footprint_pc: f64) -> f64 {
        let (ln_texture, lift_pc) = self.texture(self.position_pc(y_pc), footprint_pc);
        self.field.dust_unit * self.dust_layers(y_pc + lift_pc) * libm::exp(ln_texture)
    }

    fn left_by_cavities(&self, y_pc: f64) -> f64 {
        let left = self.field.record.dust.cavities.iter().map(|cavity| {
            let centre_pc = self.field.world_from_uvw_pc(cavity.centre_uvw_pc);
            let distance_pc = self.position_pc(y_pc).distance(centre_pc);
            let outside = ease((distance_pc - cavity.radius_pc) / cavity.wall_pc + 0.5);
            cavity.remainder + (1.0 - cavity.remainder) * outside
        });
        left.product()
    }

    /// Adds the record's clouds, lays any imported cube over the sum, and scales it.
    fn with_clouds(&self, y_pc: f64, layers: f64) -> f64 {
        let (field, position_pc) = (self.field, self.position_pc(y_pc));
        let mut clouds = 0.0;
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
