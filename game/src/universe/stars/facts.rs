//! What is known of one star, real or generated.

use glam::DVec3;
use serde::Serialize;
use sofars::consts::DAYSEC;
use starlens_engine::galaxy::Field;
use starlens_engine::photometry::{METRES_PER_AU, METRES_PER_PC, SUN_ABSOLUTE_V};
use starlens_engine::stars::{
    CellStar, Completeness, MOST_UNDONE_DEPTH, SUN_K, SUN_RADIUS_M, Tint, distance_modulus,
    sheet_dust_mag,
};

use super::generated::Address;
use super::{Catalogue, RealStar};
use crate::universe::frames::SUN_PC;
use crate::universe::{Instant, Position};

/// Magnitudes of dimming per unit of optical depth.
pub const MAG_PER_OPTICAL_DEPTH: f64 = 2.5 / std::f64::consts::LN_10;

const SUN_NAMES: [&str; 2] = ["Sun", "Sol"];

/// Where a star's distance comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Distance {
    /// A parallax good to 20%: its own, or its companion's or cluster's.
    Measured,
    /// Its brightness, its colour and what parallax there is. Its direction is still true.
    Estimated,
    /// The star is invented.
    Generated,
}

/// One star at one instant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StarFacts {
    /// Its best title.
    pub name: String,
    /// The one name that always finds it, such as `HIP 8102`.
    pub designation: String,
    /// All that it answers to.
    pub designations: Vec<String>,
    /// From the Sun, in world axes.
    pub heliocentric_pc: DVec3,
    /// Galactocentric, at J2000.
    pub start_pc: DVec3,
    /// It moves in a straight line.
    pub velocity_km_s: DVec3,
    /// How far its distance can be trusted.
    pub distance: Distance,
    /// Whether a real star takes its place in our own sky, so that it shows only from afar.
    pub is_stand_in: bool,
    /// V from the Sun, through the dust.
    pub magnitude_v: f64,
    /// V from 10 pc, without dust.
    pub absolute_magnitude_v: f64,
    /// The same, but allowing for a plain sheet of dust, so that no field changes it.
    pub nominal_absolute_v: f64,
    /// From its colour.
    pub temperature_k: f64,
    /// From its temperature and magnitude.
    pub radius_m: f64,
}

impl StarFacts {
    /// The Sun.
    pub fn sun() -> Self {
        Self {
            name: SUN_NAMES[0].to_owned(),
            designation: SUN_NAMES[0].to_owned(),
            designations: SUN_NAMES.map(str::to_owned).into(),
            heliocentric_pc: DVec3::ZERO,
            start_pc: SUN_PC,
            velocity_km_s: DVec3::ZERO,
            distance: Distance::Measured,
            is_stand_in: false,
            magnitude_v: SUN_ABSOLUTE_V + distance_modulus(METRES_PER_AU / METRES_PER_PC),
            absolute_magnitude_v: SUN_ABSOLUTE_V,
            nominal_absolute_v: SUN_ABSOLUTE_V,
            temperature_k: SUN_K,
            radius_m: SUN_RADIUS_M,
        }
    }

    /// Whether it is the Sun.
    pub fn is_sun(&self) -> bool {
        self.designation == SUN_NAMES[0]
    }

    /// Where its centre is at any instant.
    pub fn position(&self, instant: Instant) -> Position {
        let travel_m = self.velocity_km_s * 1e3 * instant.days() * DAYSEC;
        Position::from_pc(self.start_pc).moved_by(travel_m)
    }

    /// A real star, carried to an instant by its proper motion.
    pub fn real(
        catalogue: &Catalogue,
        star: RealStar,
        field: &Field,
        years_since_j2000: f64,
    ) -> Self {
        let (record, designations) = (catalogue.record(star), catalogue.names(star));
        let (listed, tint) = (record.listed(), record.tint());
        let heliocentric_pc = listed.position_at_pc(years_since_j2000);
        let at_j2000_pc = listed.position_pc.as_dvec3();
        let dimmed_v = record.magnitude_v() - distance_modulus(at_j2000_pc.length());
        let dust_mag = extinction_from_sun_mag(field, at_j2000_pc);
        let absolute_magnitude_v =
            dimmed_v - dust_mag.min(MOST_UNDONE_DEPTH * MAG_PER_OPTICAL_DEPTH);
        Self {
            name: designations[0].clone(),
            designation: catalogue.designation(star),
            designations,
            heliocentric_pc,
            start_pc: field.sun_pc() + at_j2000_pc,
            velocity_km_s: record.velocity_km_s.map(f64::from).into(),
            distance: if record.is_estimated() { Distance::Estimated } else { Distance::Measured },
            is_stand_in: false,
            magnitude_v: listed.magnitude_from(heliocentric_pc.length()),
            absolute_magnitude_v,
            nominal_absolute_v: dimmed_v - sheet_dust_mag(at_j2000_pc),
            temperature_k: tint.kelvin(),
            radius_m: star_radius_m(tint, absolute_magnitude_v),
        }
    }

    /// A generated star.
    pub fn generated(
        address: &Address,
        star: &CellStar,
        field: &Field,
        completeness: &Completeness,
    ) -> Self {
        let heliocentric_pc = star.position_pc - field.sun_pc();
        Self {
            name: address.to_string(),
            designation: address.to_string(),
            designations: vec![address.to_string()],
            heliocentric_pc,
            start_pc: star.position_pc,
            velocity_km_s: DVec3::ZERO,
            distance: Distance::Generated,
            is_stand_in: completeness.replaces(star, field.sun_pc()),
            magnitude_v: star.absolute_v
                + distance_modulus(heliocentric_pc.length())
                + extinction_from_sun_mag(field, heliocentric_pc),
            absolute_magnitude_v: star.absolute_v,
            nominal_absolute_v: star.absolute_v,
            temperature_k: star.tint.kelvin(),
            radius_m: star_radius_m(star.tint, star.absolute_v),
        }
    }
}

/// The radius of a blackbody, but for red dwarfs, whose molecules hide much of their light in V.
/// For those it is fitted to the usual radii from M0 to M8.
pub fn star_radius_m(tint: Tint, absolute_v: f64) -> f64 {
    const DWARFS_FROM_V: f64 = 7.0;
    let coolness = ((4400.0 - tint.kelvin()) / 1600.0).clamp(0.0, 1.2);
    let ln_swelling = if absolute_v > DWARFS_FROM_V { libm::pow(coolness, 2.2) } else { 0.0 };
    tint.radius_m(absolute_v) * libm::exp(ln_swelling)
}

pub(super) fn extinction_from_sun_mag(field: &Field, heliocentric_pc: DVec3) -> f64 {
    MAG_PER_OPTICAL_DEPTH * field.star_depth(field.sun_pc(), field.sun_pc() + heliocentric_pc)
}
