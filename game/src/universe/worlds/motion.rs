//! How generated orbits and spins lie in space, and where along them the bodies are.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DMat3, DQuat, DVec3};
use sofars::consts::{DAYSEC, DJ00};
use starlens_engine::photometry::METRES_PER_AU;

use super::bulk::Makeup;
use super::host::Host;
use super::layout::Planet;
use crate::universe::OrbitShape;
use crate::universe::dice::Dice;
use crate::universe::orbit::Kepler;
use crate::universe::rotation::Iau;

/// Within these distances of a star of the Sun's mass, tides stop a solid world's spin and a
/// giant's in some billions of years (after Kasting et al. 1993).
const LOCKED_WITHIN_AU: [f64; 2] = [0.35, 0.12];
/// No planet spins faster than this many times the period of an orbit that skims it.
const FASTEST_SPIN_SKIMS: f64 = 2.5;
/// Flattening over the equator's share of centrifugal force, as for Jupiter.
const GIANT_FLATTENING: f64 = 0.73;

/// The plane that a star's planets keep near.
pub struct Plane {
    /// The sky at the star: +z is toward the Sun, and +x the line of nodes.
    world_from_sky: DQuat,
    inclination_rad: f64,
}

/// A planet's orbit and spin.
pub struct Motion {
    pub orbit: Kepler,
    pub spin: Iau,
    pub pole: DVec3,
    /// How much shorter its polar radius is than its equator's, as a share.
    pub flattening: f64,
    /// Whether it keeps one face to its star.
    pub is_locked: bool,
}

impl Plane {
    /// A plane at random, unless an observed planet shows how it is inclined.
    pub fn new(host: &Host, planets: &[Planet<'_>], mut draw: Dice) -> Self {
        let node = sideways(host.to_sun, &mut draw);
        let axes = DMat3::from_cols(node, host.to_sun.cross(node), host.to_sun);
        let observed = planets.iter().find_map(observed_inclination_rad);
        Self {
            world_from_sky: DQuat::from_mat3(&axes),
            inclination_rad: observed.unwrap_or(libm::acos(draw.between(-1.0, 1.0))),
        }
    }

    pub fn pole(&self) -> DVec3 {
        self.world_from_sky * DQuat::from_rotation_x(self.inclination_rad) * DVec3::Z
    }

    pub fn motion_of(&self, host: &Host, planet: &Planet<'_>) -> Motion {
        const SCATTER_RAD: f64 = 1.5_f64.to_radians();
        let mut draw = planet.dice.fork("motion");
        let [node_rad, tilt_rad] = [(); 2].map(|()| SCATTER_RAD * draw.normal());
        let [periapsis_rad, anomaly_rad] = [(); 2].map(|()| draw.between(0.0, TAU));
        let periapsis_rad =
            planet.known.and_then(|it| it.periastron_deg).map_or(periapsis_rad, f64::to_radians);
        let anomaly_rad = planet.known.and_then(|it| it.transit_jd).map_or(anomaly_rad, |jd| {
            let at_transit = mean_anomaly_rad(FRAC_PI_2 - periapsis_rad, planet.eccentricity);
            at_transit - TAU * ((jd - DJ00) / planet.period_days).fract()
        });
        let inclination_rad =
            observed_inclination_rad(planet).unwrap_or(self.inclination_rad + tilt_rad);
        let world_from_orbit = self.world_from_sky
            * DQuat::from_rotation_z(node_rad)
            * DQuat::from_rotation_x(inclination_rad)
            * DQuat::from_rotation_z(periapsis_rad);
        let shape = OrbitShape {
            semi_major_m: planet.semi_major_au * METRES_PER_AU,
            eccentricity: planet.eccentricity,
            period_days: planet.period_days,
        };

        let is_giant = planet.bulk.makeup == Makeup::Gas;
        let is_locked = planet.semi_major_au
            < LOCKED_WITHIN_AU[usize::from(is_giant)] * libm::cbrt(host.mass_suns);
        let skim_days = planet.bulk.period_s(planet.bulk.radius_m()) / DAYSEC;
        let normal = world_from_orbit * DVec3::Z;
        let (pole, meridian, day_days) = if is_locked {
            let to_star = world_from_orbit * DQuat::from_rotation_z(anomaly_rad) * DVec3::NEG_X;
            (normal, to_star, planet.period_days)
        } else {
            // A few were knocked over, like Uranus.
            let obliquity_deg =
                if draw.chance(0.06) { draw.between(45.0, 180.0) } else { 22.0 * draw.normal() };
            let pole = tilted(normal, obliquity_deg, &mut draw);
            let hours =
                if is_giant { draw.log_between(9.0, 20.0) } else { draw.log_between(12.0, 60.0) };
            (pole, sideways(pole, &mut draw), (hours / 24.0).max(FASTEST_SPIN_SKIMS * skim_days))
        };
        let centrifugal_share = libm::pow(skim_days / day_days, 2.0).min(0.2);
        Motion {
            orbit: Kepler::new(shape, world_from_orbit, anomaly_rad),
            spin: Iau::steady(pole, meridian, day_days),
            pole,
            flattening: if is_giant { GIANT_FLATTENING * centrifugal_share } else { 0.0 },
            is_locked,
        }
    }
}

/// A direction at right angles to an axis, at random.
pub fn sideways(axis: DVec3, draw: &mut Dice) -> DVec3 {
    let ((first, second), (sin, cos)) =
        (axis.any_orthonormal_pair(), libm::sincos(draw.between(0.0, TAU)));
    first * cos + second * sin
}

/// An axis leaned by an angle, toward anywhere.
pub fn tilted(axis: DVec3, angle_deg: f64, draw: &mut Dice) -> DVec3 {
    let (sin, cos) = libm::sincos(angle_deg.to_radians());
    axis * cos + sideways(axis, draw) * sin
}

/// A planet that transits is seen edge on, or nearly.
fn observed_inclination_rad(planet: &Planet<'_>) -> Option<f64> {
    let known = planet.known?;
    known.inclination_deg.or(known.transit_jd.map(|_| 90.0)).map(f64::to_radians)
}

fn mean_anomaly_rad(true_anomaly_rad: f64, eccentricity: f64) -> f64 {
    let (sin, cos) = libm::sincos(true_anomaly_rad);
    let eccentric =
        libm::atan2((1.0 - eccentricity * eccentricity).sqrt() * sin, eccentricity + cos);
    eccentric - eccentricity * libm::sin(eccentric)
}
