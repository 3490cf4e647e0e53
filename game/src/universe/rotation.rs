//! How a body turns. Its own +z is north and +x its prime meridian.

use glam::{DMat3, DQuat, DVec3};
use serde::Deserialize;
use sofars::consts::{DJ00, DJC};
use starlens_engine::files::BadValue;

use super::Instant;
use super::frames::{icrf_from_world, unit_from_degrees, world_from_icrf};
use super::orbit::check_angles;

/// A model of a body's orientation.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rotation {
    /// IAU 2000B precession and nutation, with the Earth rotation angle.
    Earth,
    Iau(Iau),
}

/// Rotational elements as the IAU's working group tabulates them, each with its rate.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Iau {
    /// At J2000, and a century.
    pole_ra_deg: [f64; 2],
    /// At J2000, and a century.
    pole_dec_deg: [f64; 2],
    /// At J2000, and a day.
    meridian_deg: [f64; 2],
    #[serde(default)]
    spin_up_deg_day2: f64,
    #[serde(default)]
    wobbles: Vec<Wobble>,
}

/// One periodic term.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wobble {
    /// At J2000, and a century.
    angle_deg: [f64; 2],
    /// Of the angle's sine in right ascension, its cosine in declination, its sine in the meridian.
    size_deg: DVec3,
}

impl Rotation {
    /// Turns the body's axes into world axes.
    pub fn world_from_body(&self, instant: Instant) -> DQuat {
        match self {
            Self::Iau(elements) => elements.world_from_body(instant.days()),
            Self::Earth => {
                let (tt, ut) = (instant.days(), instant.utc_days());
                let [x, _, z] = sofars::pnp::c2t00b(DJ00, tt, DJ00, ut, 0.0, 0.0).map(DVec3::from);
                from_icrf_axes(x, z)
            }
        }
    }

    /// The time that one turn takes, against the stars.
    pub fn period_days(&self) -> f64 {
        match self {
            // The rate of the Earth rotation angle (IAU 2000).
            Self::Earth => 1.0 / 1.002_737_811_911_354_5,
            Self::Iau(elements) => 360.0 / elements.meridian_deg[1].abs(),
        }
    }

    /// Refuses elements that are not numbers.
    pub fn validate(&self) -> Result<(), BadValue> {
        let Self::Iau(iau) = self else { return Ok(()) };
        let pairs = [
            ("iau.pole_ra_deg", iau.pole_ra_deg),
            ("iau.pole_dec_deg", iau.pole_dec_deg),
            ("iau.meridian_deg", iau.meridian_deg),
        ];
        check_angles(pairs.into_iter().flat_map(|(key, pair)| pair.map(|value| (key, value))))?;
        let terms = (iau.wobbles.iter())
            .flat_map(|wobble| wobble.angle_deg.into_iter().chain(wobble.size_deg.to_array()));
        check_angles(terms.map(|value| ("iau.wobbles", value)))?;
        check_angles([("iau.spin_up_deg_day2", iau.spin_up_deg_day2)])
    }
}

impl Iau {
    /// An even eastward spin, from its pole and its prime meridian at J2000 in world axes.
    pub(super) fn steady(pole: DVec3, meridian: DVec3, period_days: f64) -> Self {
        let [pole, meridian] = [pole, meridian].map(icrf_from_world);
        let DVec3 { x, y, z } = pole;
        let node = DVec3::Z.cross(pole).normalize_or(DVec3::Y);
        let meridian_deg =
            libm::atan2(pole.cross(node).dot(meridian), node.dot(meridian)).to_degrees();
        Self {
            pole_ra_deg: [libm::atan2(y, x).to_degrees(), 0.0],
            pole_dec_deg: [libm::atan2(z, libm::hypot(x, y)).to_degrees(), 0.0],
            meridian_deg: [meridian_deg, 360.0 / period_days],
            spin_up_deg_day2: 0.0,
            wobbles: Vec::new(),
        }
    }

    /// Turns the body's axes into world axes, `days` after J2000.
    pub fn world_from_body(&self, days: f64) -> DQuat {
        let at = |[start, rate]: [f64; 2], time: f64| start + rate * time;
        let centuries = days / DJC;
        let mut angles_deg = DVec3::new(
            at(self.pole_ra_deg, centuries),
            at(self.pole_dec_deg, centuries),
            at(self.meridian_deg, days) + self.spin_up_deg_day2 * days * days,
        );
        for wobble in &self.wobbles {
            let (sin, cos) = at(wobble.angle_deg, centuries).to_radians().sin_cos();
            angles_deg += wobble.size_deg * DVec3::new(sin, cos, sin);
        }
        let [ra_deg, dec_deg, meridian_deg] = angles_deg.to_array();
        let node = unit_from_degrees(ra_deg + 90.0, 0.0);
        from_icrf_axes(node, unit_from_degrees(ra_deg, dec_deg))
            * DQuat::from_rotation_z(meridian_deg.to_radians())
    }

    /// 1 if the body turns eastward about its north pole, −1 if westward.
    pub fn sense(&self) -> f64 {
        self.meridian_deg[1].signum()
    }
}

fn from_icrf_axes(x: DVec3, z: DVec3) -> DQuat {
    let (x, z) = (world_from_icrf(x), world_from_icrf(z));
    DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize()
}
