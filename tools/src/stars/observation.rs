//! A star as a catalogue measured it.

use glam::{DVec3, Vec3};
use starlens::universe::frames::world_from_icrf;
use starlens::universe::stars::StarRecord;
use starlens_engine::stars::PC_PER_YEAR_PER_KM_S;

const RAD_PER_MAS: f64 = std::f64::consts::PI / 648_000_000.0;
/// A parallax less certain than this share of itself gives no distance by its own.
const WORST_GOOD_PARALLAX: f32 = 0.2;
/// The colour assumed when none is given: the Sun's.
pub const UNKNOWN_B_V: f32 = 0.65;

/// One star's measurements, in world axes.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    /// Its number in its catalogue.
    pub id: u64,
    /// From the Sun at J2000, of unit length.
    pub direction: Vec3,
    /// Across the sky. Zero if unknown.
    pub motion_mas_per_year: Vec3,
    /// Zero if unknown.
    pub radial_km_s: f32,
    /// It may be negative, and is zero if unknown.
    pub parallax_mas: f32,
    /// Infinite if the parallax is unknown.
    pub parallax_error_mas: f32,
    /// Johnson V.
    pub magnitude_v: f32,
    /// Johnson B − V.
    pub b_v: f32,
}

/// How far a star is taken to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// From the Sun.
    pub distance_pc: f32,
    /// Whether a good parallax gave it.
    pub is_measured: bool,
}

/// A star's direction at J2000 and its proper motion, from ICRS coordinates at another epoch.
/// The motion in right ascension includes the cosine of the declination.
pub fn astrometry(
    ra_dec_rad: [f64; 2],
    motion_mas_per_year: [f64; 2],
    epoch_year: f64,
) -> [Vec3; 2] {
    let [(sin_ra, cos_ra), (sin_dec, cos_dec)] = ra_dec_rad.map(f64::sin_cos);
    let direction = DVec3::new(cos_dec * cos_ra, cos_dec * sin_ra, sin_dec);
    let east = DVec3::new(-sin_ra, cos_ra, 0.0);
    let motion = east * motion_mas_per_year[0] + direction.cross(east) * motion_mas_per_year[1];
    let at_j2000 = (direction + motion * RAD_PER_MAS * (2000.0 - epoch_year)).normalize();
    [at_j2000, motion].map(|vector| world_from_icrf(vector).as_vec3())
}

/// The speed across the sky of a proper motion at a distance.
pub fn km_s_per_mas_per_year(distance_pc: f32) -> f32 {
    (RAD_PER_MAS / PC_PER_YEAR_PER_KM_S) as f32 * distance_pc
}

impl Observation {
    /// The distance that the parallax gives, if it is good.
    pub fn measured_distance_pc(&self) -> Option<f32> {
        (self.parallax_error_mas < WORST_GOOD_PARALLAX * self.parallax_mas)
            .then(|| 1000.0 / self.parallax_mas)
    }

    /// The star at a distance, as it is stored.
    pub fn record(&self, range: Range) -> StarRecord {
        let velocity_km_s = self.motion_mas_per_year * km_s_per_mas_per_year(range.distance_pc)
            + self.direction * self.radial_km_s;
        StarRecord {
            id: self.id,
            position_pc: self.direction * range.distance_pc,
            velocity_km_s: StarRecord::pack_velocity(velocity_km_s),
            v_mmag: (self.magnitude_v * 1000.0).round() as i16,
            b_v_mmag: (self.b_v * 1000.0).round() as i16,
            flags: if range.is_measured { 0 } else { StarRecord::ESTIMATED_DISTANCE },
        }
    }
}
