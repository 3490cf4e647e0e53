//! Where a star's planets are, and how heavy: the observed ones, and more in the room they leave.

use super::bulk::{Bulk, HEAVIEST_SOLID_EARTHS, Makeup};
use super::host::Host;
use crate::universe::dice::Dice;
use crate::universe::stars::KnownPlanet;

/// Neighbours' semi-major axes differ by at least this many mutual Hill radii. Jupiter and Saturn
/// are 7.9 apart, and compact systems of small planets seldom under 10 (Pu & Wu 2015).
const LEAST_SPACING_HILLS: [f64; 2] = [8.0, 11.0];
/// They never come closer than 2√3 of them, within which a pair is unstable (Gladman 1993).
const LEAST_GAP_HILLS: f64 = 3.5;
/// No more are generated once a star has this many.
const MOST_PLANETS: usize = 11;
/// A planet heavier than this is a giant like Saturn, not one like Neptune.
const GIANT_FROM_EARTHS: f64 = 40.0;

/// One planet's orbit and bulk.
#[derive(Clone, Debug)]
pub struct Planet<'a> {
    pub semi_major_au: f64,
    pub period_days: f64,
    pub eccentricity: f64,
    pub bulk: Bulk,
    /// What is published of it, if it is real.
    pub known: Option<&'a KnownPlanet>,
    /// For all else about it.
    pub dice: Dice,
}

/// What all of one system's planets have in common.
struct Temperament {
    /// Neighbouring small planets tend to be alike in size (Weiss et al. 2018).
    usual_earths: f64,
    usual_period_ratio: f64,
    usual_eccentricity: f64,
    has_giants: bool,
}

/// A star's planets, the nearest first.
pub fn planets<'a>(host: &Host, known: &'a [KnownPlanet], dice: &Dice) -> Vec<Planet<'a>> {
    let mut planets: Vec<_> = known.iter().map(|it| Planet::observed(host, it, dice)).collect();
    let mut draw = dice.fork("layout");
    let temperament = Temperament {
        usual_earths: draw.log_between(0.25, 3.0) * host.mass_suns.min(1.0).sqrt(),
        usual_period_ratio: draw.between(1.7, 2.7),
        usual_eccentricity: draw.log_between(0.015, 0.09),
        // Giants are rarer around light stars (Johnson et al. 2010).
        has_giants: draw.chance((0.6 * host.mass_suns).clamp(0.12, 0.7)),
    };
    let (occupancy, reach) = (draw.between(0.55, 0.95), draw.between(0.35, 1.0));
    let nearest_au = host.inner_edge_au();
    let farthest_au = host.outer_edge_au(reach);
    // Few systems begin at the very edge.
    let edges = draw.log_between(1.0, 20.0).max(draw.log_between(1.0, 20.0));
    let mut distance_au = (nearest_au * edges).min((0.5 * farthest_au).max(nearest_au));
    for place in 0.. {
        if planets.len() >= MOST_PLANETS || distance_au > farthest_au {
            break;
        }
        let planet = temperament.planet(host, distance_au, dice.fork(&format!("planet {place}")));
        let is_cold = distance_au > 0.5 * host.snow_line_au();
        let is_filled = draw.chance(occupancy) || planets.is_empty();
        if is_filled && planets.iter().all(|other| planet.keeps_clear_of(other, host)) {
            planets.push(planet);
        }
        let ratio = temperament.usual_period_ratio * draw.between(0.85, 1.3);
        distance_au *= libm::pow(if is_cold { ratio + 0.5 } else { ratio }, 2.0 / 3.0);
    }
    planets.sort_by(|a, b| a.semi_major_au.total_cmp(&b.semi_major_au));
    planets
}

impl Temperament {
    fn planet(&self, host: &Host, distance_au: f64, dice: Dice) -> Planet<'static> {
        let mut draw = dice.fork("bulk");
        let snow_lines = distance_au / host.snow_line_au();
        let (giant_odds, neptune_odds) = match snow_lines {
            ..0.8 => (0.04, 0.04),
            ..5.0 => (0.75, 0.35),
            _ => (0.2, 0.55),
        };
        let mass_earths = if self.has_giants && draw.chance(giant_odds) {
            draw.log_between(GIANT_FROM_EARTHS, 1500.0 * host.mass_suns.clamp(0.15, 2.0))
        } else if draw.chance(neptune_odds) {
            draw.log_between(HEAVIEST_SOLID_EARTHS, GIANT_FROM_EARTHS)
        } else {
            self.usual_earths * libm::exp10(0.35 * draw.normal().clamp(-3.0, 2.0))
        };
        let mass_earths =
            mass_earths.min(host.most_unseen_earths(distance_au) * draw.between(0.4, 1.0));
        let makeup = match mass_earths > draw.between(2.5, HEAVIEST_SOLID_EARTHS) {
            true => Makeup::Gas,
            false => solid_makeup(host, distance_au),
        };
        let period_days = host.period_days(distance_au, mass_earths);
        // Tides round off the orbits that are shorter than some weeks.
        let unrounded = (period_days / 30.0).min(1.0);
        let eccentricity = self.usual_eccentricity * libm::hypot(draw.normal(), draw.normal());
        Planet {
            semi_major_au: distance_au,
            period_days,
            eccentricity: (eccentricity * unrounded).min(0.35),
            bulk: Bulk::of_mass(makeup, mass_earths, host.flux_earths(distance_au)),
            known: None,
            dice,
        }
    }
}

impl<'a> Planet<'a> {
    /// Takes every published figure, and fills the gaps from the others.
    fn observed(host: &Host, known: &'a KnownPlanet, dice: &Dice) -> Self {
        /// For the few that have neither a mass nor a radius, which were all seen as giants.
        const UNWEIGHED_EARTHS: f64 = 1000.0;
        let distance_au = |mass_earths| {
            let by_period = known.period_days.map(|days| host.semi_major_au(days, mass_earths));
            known.semi_major_au.or(by_period).expect("a sound planet has one or the other")
        };
        let roughly_au = distance_au(0.0);
        let bulk = match (known.radius_earths, known.mass_earths.unwrap_or(UNWEIGHED_EARTHS)) {
            (Some(radius_earths), _) => Bulk::of_radius(radius_earths, known.mass_earths),
            (None, mass_earths) => {
                let is_gas = mass_earths > HEAVIEST_SOLID_EARTHS;
                let makeup = if is_gas { Makeup::Gas } else { solid_makeup(host, roughly_au) };
                Bulk::of_mass(makeup, mass_earths, host.flux_earths(roughly_au))
            }
        };
        let semi_major_au = distance_au(bulk.mass_earths);
        Self {
            semi_major_au,
            period_days: (known.period_days)
                .unwrap_or_else(|| host.period_days(semi_major_au, bulk.mass_earths)),
            eccentricity: known.eccentricity.unwrap_or(0.0),
            bulk,
            known: Some(known),
            dice: dice.fork(&known.name),
        }
    }

    /// The radius within which its pull beats the star's, at its nearest to the star.
    pub fn hill_radius_au(&self, host: &Host) -> f64 {
        self.periapsis_au() * libm::cbrt(self.bulk.mass_earths / (3.0 * host.mass_earths()))
    }

    pub fn periapsis_au(&self) -> f64 {
        self.semi_major_au * (1.0 - self.eccentricity)
    }

    fn keeps_clear_of(&self, other: &Planet<'_>, host: &Host) -> bool {
        let [(inner_au, inner_e), (outer_au, outer_e)] = {
            let both = [self, other].map(|planet| (planet.semi_major_au, planet.eccentricity));
            if both[0].0 < both[1].0 { both } else { [both[1], both[0]] }
        };
        let pair_earths = self.bulk.mass_earths + other.bulk.mass_earths;
        let hill_au =
            0.5 * (inner_au + outer_au) * libm::cbrt(pair_earths / (3.0 * host.mass_earths()));
        let spacing = LEAST_SPACING_HILLS[usize::from(pair_earths < GIANT_FROM_EARTHS)];
        outer_au - inner_au > spacing * hill_au
            && outer_au * (1.0 - outer_e) - inner_au * (1.0 + inner_e) > LEAST_GAP_HILLS * hill_au
    }
}

/// What a solid world that formed at this distance is made of.
pub fn solid_makeup(host: &Host, distance_au: f64) -> Makeup {
    if distance_au > host.snow_line_au() { Makeup::Ice } else { Makeup::Rock }
}
