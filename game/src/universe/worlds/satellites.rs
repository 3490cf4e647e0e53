//! A planet's rings and moons.

use starlens_engine::photometry::METRES_PER_AU;

use super::bulk::{Bulk, Makeup};
use super::host::Host;
use super::layout::{Planet, solid_makeup};
use crate::universe::dice::Dice;

/// Tides pull a moon apart within about this many radii, so rings end here and moons begin.
const ROCHE_RADII: f64 = 2.45;
/// A moon's orbit lasts within this share of its planet's Hill radius (Domingos et al. 2006 find
/// 0.49 at the very most).
const LASTING_SHARE: f64 = 0.33;
/// A giant's moons together have about this share of its mass (Canup & Ward 2006).
const MOONS_SHARE: f64 = 2e-4;
/// A lighter moon, under some 230 km in radius, would not be round. None is generated.
const LIGHTEST_MOON_EARTHS: f64 = 2.5e-5;
const LEAST_SPACING_HILLS: f64 = 8.0;
/// Io orbits Jupiter in 1.8 days.
const KNEADED_BELOW_S: f64 = 2.2 * 86_400.0;

/// One moon's circular orbit and bulk.
#[derive(Clone, Debug)]
pub struct Moon {
    pub distance_m: f64,
    /// To its planet's equator.
    pub inclination_deg: f64,
    pub bulk: Bulk,
    /// Whether its planet's tides melt it.
    pub is_kneaded: bool,
    /// For all else about it.
    pub dice: Dice,
}

/// The inner and outer edges of a planet's rings, in its radii, if it has any.
pub fn ring_span(host: &Host, planet: &Planet<'_>) -> Option<[f64; 2]> {
    let mut draw = planet.dice.fork("ring span");
    let is_cold = host.keeps_icy_rings(planet.semi_major_au);
    let odds = match (planet.bulk.makeup, is_cold) {
        (Makeup::Gas, true) => 0.45,
        (Makeup::Gas, false) => 0.12,
        _ => 0.04,
    };
    let span = [draw.between(1.2, 1.55), draw.between(1.9, ROCHE_RADII)];
    let has_room = span[1] * planet.bulk.radius_m() < lasting_m(host, planet);
    (draw.chance(odds) && has_room).then_some(span)
}

/// A planet's moons, the nearest first.
pub fn moons(host: &Host, planet: &Planet<'_>) -> Vec<Moon> {
    let mut draw = planet.dice.fork("moons");
    let is_giant = planet.bulk.makeup == Makeup::Gas;
    // A giant's moons grow in a disk around it. A solid world's come of a collision.
    let (count, share, radii) = match is_giant {
        true => (draw.between(2.0, 7.0), MOONS_SHARE * draw.log_between(0.5, 3.0), [3.4, 7.0]),
        false => (draw.between(0.45, 2.2), draw.log_between(0.002, 0.03), [9.0, 45.0]),
    };
    let mut distance_m = planet.bulk.radius_m() * draw.log_between(radii[0], radii[1]);
    let mut moons: Vec<Moon> = Vec::new();
    for place in 0..count as usize {
        let mass_earths = planet.bulk.mass_earths * share / count * draw.log_between(0.2, 2.2);
        let mass_earths = mass_earths.max(LIGHTEST_MOON_EARTHS * draw.between(1.0, 4.0));
        if let Some(last) = moons.last() {
            let pair = (last.bulk.mass_earths + mass_earths) / (3.0 * planet.bulk.mass_earths);
            let half_gap = (0.5 * LEAST_SPACING_HILLS * libm::cbrt(pair)).min(0.9);
            distance_m *= draw.between(1.35, 2.0).max((1.0 + half_gap) / (1.0 - half_gap));
        }
        if distance_m > lasting_m(host, planet) {
            break;
        }
        // The young giant's own heat baked the ice out of its nearest moons.
        let is_baked = planet.bulk.mass_earths > 80.0 && place < 2 && draw.chance(0.6);
        let makeup = if is_baked { Makeup::Rock } else { solid_makeup(host, planet.semi_major_au) };
        let is_askew = draw.chance(0.25 + 0.1 * place as f64);
        moons.push(Moon {
            distance_m,
            inclination_deg: if is_askew {
                draw.between(6.0, 28.0)
            } else {
                draw.between(0.0, 2.0)
            },
            bulk: Bulk::of_mass(makeup, mass_earths, 0.0),
            is_kneaded: is_baked
                && place == 0
                && planet.bulk.period_s(distance_m) < KNEADED_BELOW_S,
            dice: planet.dice.fork(&format!("moon {place}")),
        });
    }
    moons
}

fn lasting_m(host: &Host, planet: &Planet<'_>) -> f64 {
    LASTING_SHARE * planet.hill_radius_au(host) * METRES_PER_AU
}
