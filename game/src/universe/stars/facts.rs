//! What is known of one star, real or generated.

use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;
use starlens_engine::galaxy::Field;
use starlens_engine::stars::{CellStar, Completeness, distance_modulus};

use super::generated::{Address, Generator};
use super::{Catalogue, RealStar};

/// Magnitudes of dimming per unit of optical depth.
pub const MAG_PER_OPTICAL_DEPTH: f64 = 2.5 / std::f64::consts::LN_10;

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
    /// All that it answers to.
    pub designations: Vec<String>,
    /// From the Sun, in world axes.
    pub heliocentric_pc: DVec3,
    /// How far that can be trusted.
    pub distance: Distance,
    /// Whether a real star takes its place in our own sky, so that it shows only from afar.
    pub is_stand_in: bool,
    /// V from the Sun, through the dust.
    pub magnitude_v: f64,
    /// V from 10 pc, without dust.
    pub absolute_magnitude_v: f64,
    /// From its colour.
    pub temperature_k: f64,
    /// That of a blackbody of this temperature and magnitude.
    pub radius_m: f64,
}

/// Finds a real star by any of its names, or a generated one by its address.
pub fn find_star(
    name: &str,
    catalogue: &Catalogue,
    field: &Arc<Field>,
    years_since_j2000: f64,
) -> Option<StarFacts> {
    let Some(address) = Address::parse(name) else {
        return Some(StarFacts::real(catalogue, catalogue.find(name)?, field, years_since_j2000));
    };
    let star = Generator::new(field.clone()).star(&address)?;
    Some(StarFacts::generated(&address, &star, field, &catalogue.completeness()))
}

impl StarFacts {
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
        let absolute_magnitude_v = record.magnitude_v()
            - distance_modulus(at_j2000_pc.length())
            - extinction_from_sun_mag(field, at_j2000_pc);
        Self {
            name: designations[0].clone(),
            designations,
            heliocentric_pc,
            distance: if record.is_estimated() { Distance::Estimated } else { Distance::Measured },
            is_stand_in: false,
            magnitude_v: listed.magnitude_from(heliocentric_pc.length()),
            absolute_magnitude_v,
            temperature_k: tint.kelvin(),
            radius_m: tint.radius_m(absolute_magnitude_v),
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
            designations: vec![address.to_string()],
            heliocentric_pc,
            distance: Distance::Generated,
            is_stand_in: completeness.replaces(star, field.sun_pc()),
            magnitude_v: star.absolute_v
                + distance_modulus(heliocentric_pc.length())
                + extinction_from_sun_mag(field, heliocentric_pc),
            absolute_magnitude_v: star.absolute_v,
            temperature_k: star.tint.kelvin(),
            radius_m: star.tint.radius_m(star.absolute_v),
        }
    }
}

pub(super) fn extinction_from_sun_mag(field: &Field, heliocentric_pc: DVec3) -> f64 {
    MAG_PER_OPTICAL_DEPTH * field.optical_depth(field.sun_pc(), field.sun_pc() + heliocentric_pc)
}
