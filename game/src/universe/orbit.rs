//! How a body moves about its parent.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec2, DVec3, EulerRot};
use serde::Deserialize;
use sofars::consts::DJ00;
use starlens_engine::files::BadValue;
use vsop87::vsop87a;

use super::frames::world_from_ecliptic;
use super::rotation::Rotation;
use super::theory::{self, Knots};

/// A named theory, or mean elements where there is none.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Orbit {
    Sun,
    Mercury,
    Venus,
    Earth,
    Mars,
    Jupiter,
    Saturn,
    Uranus,
    Neptune,
    Moon,
    Kepler(Kepler),
    Locked(Locked),
}

/// A fixed ellipse, referred to the J2000 ecliptic.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kepler {
    epoch_jd: f64,
    semi_major_km: f64,
    eccentricity: f64,
    inclination_deg: f64,
    node_deg: f64,
    periapsis_deg: f64,
    mean_anomaly_deg: f64,
    period_days: f64,
}

/// The orbit of a moon that keeps one face to its planet. Its rotation already says where its
/// orbit's plane lies, how that precesses and where along it the moon is.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locked {
    semi_major_km: f64,
    /// How far the moon runs ahead of the place where its prime meridian would face the planet.
    #[serde(default)]
    lead_deg: f64,
    #[serde(default)]
    eccentricity: f64,
    /// The mean anomaly at J2000, and its change in a day.
    #[serde(default)]
    anomaly_deg: [f64; 2],
}

/// An orbit's mean figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrbitShape {
    /// Half its longest diameter.
    pub semi_major_m: f64,
    /// 0 for a circle.
    pub eccentricity: f64,
    /// Against the stars.
    pub period_days: f64,
}

impl Orbit {
    /// Its mean figures. Those of the named theories are from NASA's planetary fact sheets.
    pub fn shape(&self, rotation: &Rotation) -> Option<OrbitShape> {
        let (semi_major_km, eccentricity, period_days) = match self {
            Self::Sun => return None,
            Self::Mercury => (57.909e6, 0.2056, 87.969),
            Self::Venus => (108.210e6, 0.0068, 224.701),
            Self::Earth => (149.598e6, 0.0167, 365.256),
            Self::Mars => (227.956e6, 0.0935, 686.980),
            Self::Jupiter => (778.479e6, 0.0487, 4_332.589),
            Self::Saturn => (1_432.041e6, 0.0520, 10_759.22),
            Self::Uranus => (2_867.043e6, 0.0469, 30_685.4),
            Self::Neptune => (4_514.953e6, 0.0097, 60_189.0),
            Self::Moon => (384_400.0, 0.0549, 27.3217),
            Self::Kepler(it) => (it.semi_major_km, it.eccentricity, it.period_days),
            Self::Locked(it) => (it.semi_major_km, it.eccentricity, rotation.period_days()),
        };
        Some(OrbitShape { semi_major_m: semi_major_km * 1e3, eccentricity, period_days })
    }

    /// The step from the parent to the body, `days` after J2000.
    pub fn offset_m(&self, rotation: &Rotation, knots: &Knots, days: f64) -> DVec3 {
        match self {
            Self::Sun => DVec3::ZERO,
            Self::Mercury => knots.planet_m(vsop87a::mercury, 0.25, days),
            Self::Venus => knots.planet_m(vsop87a::venus, 0.5, days),
            Self::Earth => knots.planet_m(vsop87a::earth, 0.5, days),
            Self::Mars => knots.planet_m(vsop87a::mars, 1.0, days),
            Self::Jupiter => knots.planet_m(vsop87a::jupiter, 4.0, days),
            Self::Saturn => knots.planet_m(vsop87a::saturn, 4.0, days),
            Self::Uranus => knots.planet_m(vsop87a::uranus, 4.0, days),
            Self::Neptune => knots.planet_m(vsop87a::neptune, 4.0, days),
            Self::Moon => theory::moon_m(days),
            Self::Kepler(ellipse) => ellipse.offset_m(days),
            Self::Locked(locked) => locked.offset_m(rotation, days),
        }
    }

    /// Refuses elements that describe no closed orbit.
    pub fn validate(&self, rotation: &Rotation) -> Result<(), BadValue> {
        match self {
            Self::Kepler(ellipse) => ellipse.validate().map_err(|bad| bad.within("kepler")),
            Self::Locked(_) if *rotation == Rotation::Earth => {
                Err(BadValue::new("locked", "needs IAU rotation", "Give `rotation.iau`."))
            }
            Self::Locked(locked) => locked.validate().map_err(|bad| bad.within("locked")),
            _ => Ok(()),
        }
    }
}

impl Kepler {
    /// An ellipse whose periapsis is the +x and whose pole is the +z of some axes.
    pub(super) fn new(
        shape: OrbitShape,
        world_from_orbit: DQuat,
        anomaly_at_j2000_rad: f64,
    ) -> Self {
        let [x, y, z] = DVec3::AXES.map(world_from_ecliptic);
        let ecliptic_from_orbit =
            DMat3::from_cols(x, y, z).transpose() * DMat3::from_quat(world_from_orbit);
        let (node_rad, inclination_rad, periapsis_rad) =
            ecliptic_from_orbit.to_euler(EulerRot::ZXZ);
        Self {
            epoch_jd: DJ00,
            semi_major_km: shape.semi_major_m / 1e3,
            eccentricity: shape.eccentricity,
            inclination_deg: inclination_rad.to_degrees(),
            node_deg: node_rad.to_degrees(),
            periapsis_deg: periapsis_rad.to_degrees(),
            mean_anomaly_deg: anomaly_at_j2000_rad.to_degrees(),
            period_days: shape.period_days,
        }
    }

    fn offset_m(&self, days: f64) -> DVec3 {
        let turns = (days - (self.epoch_jd - DJ00)) / self.period_days;
        let anomaly = self.mean_anomaly_deg.to_radians() + turns * TAU;
        let ecliptic_from_orbit = DMat3::from_rotation_z(self.node_deg.to_radians())
            * DMat3::from_rotation_x(self.inclination_deg.to_radians())
            * DMat3::from_rotation_z(self.periapsis_deg.to_radians());
        let in_plane_m = on_unit_ellipse(self.eccentricity, anomaly) * self.semi_major_km * 1e3;
        world_from_ecliptic(ecliptic_from_orbit * in_plane_m.extend(0.0))
    }

    fn validate(&self) -> Result<(), BadValue> {
        check_shape(self.semi_major_km, self.eccentricity)?;
        BadValue::check_range("epoch_jd", self.epoch_jd, 0.0, 1e7)?;
        BadValue::check_range("period_days", self.period_days, 0.01, 1e9)?;
        check_angles([
            ("inclination_deg", self.inclination_deg),
            ("node_deg", self.node_deg),
            ("periapsis_deg", self.periapsis_deg),
            ("mean_anomaly_deg", self.mean_anomaly_deg),
        ])
    }
}

impl Locked {
    /// A circle.
    pub(super) fn circular(radius_m: f64) -> Self {
        let semi_major_km = radius_m / 1e3;
        Self { semi_major_km, lead_deg: 0.0, eccentricity: 0.0, anomaly_deg: [0.0; 2] }
    }

    fn offset_m(&self, rotation: &Rotation, days: f64) -> DVec3 {
        let Rotation::Iau(spin) = rotation else { return DVec3::ZERO };
        let anomaly = (self.anomaly_deg[0] + self.anomaly_deg[1] * days).to_radians();
        let from_periapsis = on_unit_ellipse(self.eccentricity, anomaly).extend(0.0);
        let ahead = DQuat::from_rotation_z(self.lead_deg.to_radians() - anomaly) * from_periapsis;
        // The prime meridian, +x, faces the planet.
        let local = -ahead * DVec3::new(1.0, spin.sense(), 0.0);
        spin.world_from_body(days) * local * self.semi_major_km * 1e3
    }

    fn validate(&self) -> Result<(), BadValue> {
        check_shape(self.semi_major_km, self.eccentricity)?;
        let [start, rate] = self.anomaly_deg;
        check_angles([("lead_deg", self.lead_deg), ("anomaly_deg", start), ("anomaly_deg", rate)])
    }
}

fn check_shape(semi_major_km: f64, eccentricity: f64) -> Result<(), BadValue> {
    BadValue::check_range("semi_major_km", semi_major_km, 0.01, 1e13)?;
    BadValue::check_range("eccentricity", eccentricity, 0.0, 0.9999)
}

/// Refuses an angle or a rate that is not a number of any sensible size.
pub fn check_angles<'a>(angles: impl IntoIterator<Item = (&'a str, f64)>) -> Result<(), BadValue> {
    angles.into_iter().try_for_each(|(key, value)| BadValue::check_range(key, value, -1e9, 1e9))
}

/// The point at a mean anomaly, from the focus, with periapsis along +x.
fn on_unit_ellipse(eccentricity: f64, mean_anomaly: f64) -> DVec2 {
    let mean = (mean_anomaly + PI).rem_euclid(TAU) - PI;
    // From Danby's starting value, Newton's method converges at any eccentricity below 1.
    let mut eccentric = mean + 0.85 * eccentricity * mean.signum();
    for _ in 0..32 {
        let (sin, cos) = eccentric.sin_cos();
        let step = (eccentric - eccentricity * sin - mean) / (1.0 - eccentricity * cos);
        eccentric -= step;
        if step.abs() < 1e-12 {
            break;
        }
    }
    let (sin, cos) = eccentric.sin_cos();
    DVec2::new(cos - eccentricity, sin * (1.0 - eccentricity * eccentricity).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keplers_equation_is_solved_up_to_the_limit_of_eccentricity() {
        for eccentricity in [0.0, 0.3, 0.967, 0.9999] {
            for eccentric in (-300..300).map(|step| f64::from(step) * 0.0211) {
                let mean = eccentric - eccentricity * eccentric.sin();
                let x = on_unit_ellipse(eccentricity, mean).x;
                assert!((x + eccentricity - eccentric.cos()).abs() < 1e-9);
            }
        }
    }
}
