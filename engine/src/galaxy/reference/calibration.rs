//! A field beside observations of the Milky Way, in linear light.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use serde::Serialize;

use super::{NW_PER_SOLAR_PER_PC2, RayOptions};
use crate::camera::direction_from_lb;
use crate::galaxy::field::shape::toward_azimuth;
use crate::galaxy::field::{CentreLine, PerPopulation};
use crate::galaxy::{Field, Manifest};
use crate::photometry::{LUMENS_PER_V_WATT, SUN_ABSOLUTE_V};

/// The ratio that the photometric scale assumes, given the SI's 683 lm/W.
const PHOTOPIC_PER_V: f64 = LUMENS_PER_V_WATT / 683.0;
const LOCAL_STARS_PER_PC3: f64 = 0.1;
const BILLIONS_OF_STARS: [f64; 2] = [100.0, 400.0];
/// Licquia et al. 2015, Table 3: M_V − 5 log h = −20.74 with h = 0.7.
const FACE_ON_M_V: f64 = -21.515;
const PHOTOMETRY_BOUND_MAG: f64 = 0.3;
const TANGENCY_BOUND_DEG: f64 = 3.0;

/// Name, arm and median longitude (Hou & Han 2014, Table 2).
const TANGENCIES: [(&str, &str, f64); 6] = [
    ("3 kpc", "Near 3 kpc", 24.0),
    ("Scutum", "Scutum-Centaurus", 30.5),
    ("Sagittarius", "Sagittarius-Carina", 49.3),
    ("Carina", "Sagittarius-Carina", 282.0),
    ("Centaurus", "Scutum-Centaurus", 310.0),
    ("Norma", "Norma", 328.0),
];

/// A patch of sky, in both hemispheres, whose mean radiance above the atmosphere is known.
#[derive(Clone, Copy, Debug)]
pub struct SkyRegion {
    /// What the report calls it.
    pub name: &'static str,
    longitude_deg: [f64; 2],
    latitude_deg: [f64; 2],
    v_nw: f64,
    photopic_nw: f64,
}

/// Means of GAMBONS (Masana et al. 2021). They include scattered and extragalactic light.
pub const SKY_REGIONS: [SkyRegion; 3] = [
    SkyRegion::new("mid-latitudes", [0.0, 360.0], [30.0, 60.0], 53.559, 65.457),
    SkyRegion::new("polar caps", [0.0, 360.0], [60.0, 90.0], 41.862, 50.014),
    SkyRegion::new("Aquila", [40.0, 50.0], [0.0, 5.0], 176.410, 246.899),
];

impl SkyRegion {
    const fn new(
        name: &'static str,
        l: [f64; 2],
        b: [f64; 2],
        v_nw: f64,
        photopic_nw: f64,
    ) -> Self {
        Self { name, longitude_deg: l, latitude_deg: b, v_nw, photopic_nw }
    }

    /// 384 directions, each standing for the same solid angle.
    pub fn directions(&self) -> Vec<DVec3> {
        let sines = self.latitude_deg.map(|b| libm::sin(b.to_radians()));
        let latitudes = midpoints(sines, 8).map(|sine| libm::asin(sine).to_degrees());
        let rows = latitudes.flat_map(|b| [b, -b]);
        rows.flat_map(|b| midpoints(self.longitude_deg, 24).map(move |l| direction_from_lb(l, b)))
            .collect()
    }

    /// The field's mean V radiance over the region, from the Sun.
    pub fn radiance_nw(&self, field: &Field) -> f64 {
        let (directions, options) = (self.directions(), RayOptions::default());
        let radiance_nw =
            |&toward: &DVec3| field.ray(field.sun_pc(), toward, &options).radiance_nw().y;
        ordered_sum(&directions, radiance_nw) / directions.len() as f64
    }
}

/// One quantity beside its target.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    /// What was measured.
    pub name: String,
    /// The unit of `target` and `value`.
    pub unit: &'static str,
    /// The observed value, or the middle of the observed range.
    pub target: f64,
    /// The field's value: NaN if it has no such feature.
    pub value: f64,
    /// Value minus target.
    pub residual: f64,
    /// The unit of `residual` and `bound`.
    pub residual_unit: &'static str,
    /// The largest residual that passes.
    pub bound: f64,
    /// Whether the residual is within the bound.
    pub passed: bool,
}

impl Check {
    fn linear(name: String, unit: &'static str, target: f64, value: f64, bound: f64) -> Self {
        let residual = value - target;
        let passed = residual.abs() <= bound;
        Self { name, unit, target, value, residual, residual_unit: unit, bound, passed }
    }

    fn radiance(name: String, target: f64, value: f64) -> Self {
        let magnitudes = -2.5 * libm::log10(value / target);
        let in_magnitudes = Self::linear(name, "mag", 0.0, magnitudes, PHOTOMETRY_BOUND_MAG);
        Self { unit: "nW/m²/sr", target, value, ..in_magnitudes }
    }
}

/// A population's totals within the field's bounds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PopulationTotal {
    /// Its name.
    pub name: String,
    /// Its number of stars.
    pub stars: f64,
    /// Its V luminosity before dust.
    pub luminosity_solar: f64,
}

/// A field's calibration report.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// The field that was measured.
    pub field: Manifest,
    /// Whether every check passed.
    pub passed: bool,
    /// Each quantity beside its target.
    pub checks: Vec<Check>,
    /// What each population adds.
    pub populations: Vec<PopulationTotal>,
    /// The number of stars.
    pub stars: f64,
    /// V luminosity before dust.
    pub intrinsic_luminosity_solar: f64,
    /// The V luminosity that an observer above the north pole would infer.
    pub face_on_luminosity_solar: f64,
    /// The same as an absolute magnitude.
    pub face_on_m_v: f64,
}

/// Measures a field against every target.
pub fn calibrate(field: &Field) -> Calibration {
    let populations: Vec<_> = std::iter::zip(field.populations(), count_stars(field))
        .map(|(kind, stars)| PopulationTotal {
            name: kind.name.clone(),
            stars,
            luminosity_solar: stars * kind.luminosity_solar,
        })
        .collect();
    let stars = populations.iter().map(|total| total.stars).sum::<f64>();
    let face_on_luminosity_solar = face_on_luminosity_solar(field);
    let face_on_m_v = SUN_ABSOLUTE_V - 2.5 * libm::log10(face_on_luminosity_solar);
    let local = field.densities_per_pc3(field.sun_pc()).iter().sum();
    let [fewest, most] = BILLIONS_OF_STARS;
    let (middle, spread) = ((most + fewest) / 2.0, (most - fewest) / 2.0);

    let mut checks = vec![
        Check::linear("density at the Sun".into(), "/pc³", LOCAL_STARS_PER_PC3, local, 1e-12),
        Check::linear("stars".into(), "billion", middle, stars / 1e9, spread),
        Check::linear("face-on M_V".into(), "mag", FACE_ON_M_V, face_on_m_v, PHOTOMETRY_BOUND_MAG),
    ];
    for region in SKY_REGIONS {
        let (name, v_nw) = (region.name, region.radiance_nw(field));
        checks.push(Check::radiance(format!("{name}, V"), region.v_nw, v_nw));
        let photopic_nw = PHOTOPIC_PER_V * v_nw;
        checks.push(Check::radiance(format!("{name}, photopic"), region.photopic_nw, photopic_nw));
    }
    for (name, arm, target) in TANGENCIES {
        let lines = field.arms().iter().filter(|line| line.arm.name.eq_ignore_ascii_case(arm));
        let nearest = lines
            .flat_map(|line| tangencies_deg(field, line))
            .min_by(|a, b| (a - target).abs().total_cmp(&(b - target).abs()));
        let (name, value) = (format!("{name} tangency"), nearest.unwrap_or(f64::NAN));
        checks.push(Check::linear(name, "deg", target, value, TANGENCY_BOUND_DEG));
    }
    Calibration {
        field: field.manifest(),
        passed: checks.iter().all(|check| check.passed),
        checks,
        stars,
        intrinsic_luminosity_solar: populations.iter().map(|total| total.luminosity_solar).sum(),
        populations,
        face_on_luminosity_solar,
        face_on_m_v,
    }
}

/// Counts on a polar grid, in layers that crowd toward the warped midplane.
fn count_stars(field: &Field) -> PerPopulation<f64> {
    const LAYERS_A_SIDE: u32 = 48;
    const FINEST_PC: f64 = 10.0;

    let count_cell = |&(xz_pc, area_pc2): &(DVec2, f64)| {
        let column = field.column(xz_pc.x, xz_pc.y);
        let mut stars = PerPopulation::<f64>::default();
        for side in [-1.0, 1.0] {
            let reach_pc = (field.bounds().half_height_pc - side * column.midplane_pc).max(0.0);
            let growth = libm::asinh(reach_pc / FINEST_PC) / f64::from(LAYERS_A_SIDE);
            let mut low_pc = 0.0;
            for layer in 1..=LAYERS_A_SIDE {
                let high_pc = FINEST_PC * libm::sinh(growth * f64::from(layer));
                let y_pc = column.midplane_pc + side * (low_pc + high_pc) / 2.0;
                for (sum, density) in stars.iter_mut().zip(column.densities_per_pc3(y_pc)) {
                    *sum += density * area_pc2 * (high_pc - low_pc);
                }
                low_pc = high_pc;
            }
        }
        stars
    };
    let cells: Vec<_> = polar_cells(field, 120, 96).par_iter().map(count_cell).collect();
    std::array::from_fn(|population| cells.iter().map(|stars| stars[population]).sum())
}

fn face_on_luminosity_solar(field: &Field) -> f64 {
    let options = RayOptions { max_step_pc: 500.0, ..RayOptions::default() };
    ordered_sum(&polar_cells(field, 48, 48), |&(xz_pc, area_pc2)| {
        let top_pc = DVec3::new(xz_pc.x, field.bounds().half_height_pc, xz_pc.y);
        field.ray(top_pc, DVec3::NEG_Y, &options).radiance_nw().y / NW_PER_SOLAR_PER_PC2 * area_pc2
    })
}

/// The longitudes at which a sightline from the Sun grazes a centre line.
fn tangencies_deg(field: &Field, line: &CentreLine) -> Vec<f64> {
    const STEP_DEG: f64 = 0.02;

    let [first, last] = line.arm.span_deg;
    let from_sun: Vec<DVec2> = midpoints([first, last], ((last - first) / STEP_DEG) as u32)
        .map(|at_deg| toward_azimuth(at_deg) * line.radius_pc(at_deg) - DVec2::X * field.sun_pc().x)
        .collect();
    from_sun
        .windows(3)
        .filter(|run| run[0].perp_dot(run[1]) * run[1].perp_dot(run[2]) < 0.0)
        .map(|run| libm::atan2(-run[1].y, run[1].x).to_degrees().rem_euclid(360.0))
        .collect()
}

/// The centre (x, z) and area of each cell of the disk.
fn polar_cells(field: &Field, rings: u32, spokes: u32) -> Vec<(DVec2, f64)> {
    let edge_pc = field.bounds().radius_pc;
    let ring = |radius_pc: f64| {
        let area_pc2 = radius_pc * TAU / f64::from(spokes) * edge_pc / f64::from(rings);
        midpoints([0.0, 360.0], spokes).map(move |at| (toward_azimuth(at) * radius_pc, area_pc2))
    };
    midpoints([0.0, edge_pc], rings).flat_map(ring).collect()
}

fn midpoints([low, high]: [f64; 2], count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| low + (high - low) * (f64::from(index) + 0.5) / f64::from(count))
}

fn ordered_sum<T: Sync>(items: &[T], term: impl Fn(&T) -> f64 + Sync + Send) -> f64 {
    items.par_iter().map(term).collect::<Vec<_>>().iter().sum()
}
