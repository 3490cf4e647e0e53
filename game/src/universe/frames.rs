//! Turns between the axes that catalogues use and the world's galactic axes.

use glam::{DMat3, DVec3};

/// The Sun's galactocentric position (GRAVITY Collaboration 2019; Bennett & Bovy 2019).
pub const SUN_PC: DVec3 = DVec3::new(-8178.0, 20.8, 0.0);

/// Columns are the world's axes in the ICRF: toward l = 0, the north galactic pole and l = 270°
/// (Hipparcos catalogue, ESA 1997).
const ICRF_FROM_WORLD: DMat3 = DMat3::from_cols(
    DVec3::new(-0.054_875_560_416_215_37, -0.873_437_090_234_885, -0.483_835_015_548_713_2),
    DVec3::new(-0.867_666_149_019_004_7, -0.198_076_373_431_201_53, 0.455_983_776_175_066_9),
    DVec3::new(-0.494_109_427_875_583_7, 0.444_829_629_960_011_2, -0.746_982_244_497_219),
);

/// The obliquity of the J2000 ecliptic to which orbital elements refer (IAU 1976).
const OBLIQUITY_RAD: f64 = (84_381.448_f64 / 3600.0).to_radians();

/// A vector in world axes, from equatorial ICRF axes.
pub fn world_from_icrf(vector: DVec3) -> DVec3 {
    ICRF_FROM_WORLD.transpose() * vector
}

/// A vector in equatorial ICRF axes, from world axes.
pub fn icrf_from_world(vector: DVec3) -> DVec3 {
    ICRF_FROM_WORLD * vector
}

/// A vector in world axes, from those of the J2000 ecliptic.
pub fn world_from_ecliptic(vector: DVec3) -> DVec3 {
    world_from_icrf(DMat3::from_rotation_x(OBLIQUITY_RAD) * vector)
}

/// The unit vector at a longitude and latitude, in axes whose +z is north.
pub fn unit_from_degrees(longitude_deg: f64, latitude_deg: f64) -> DVec3 {
    DVec3::from(sofars::vm::s2c(longitude_deg.to_radians(), latitude_deg.to_radians()))
}

#[cfg(test)]
mod tests {
    use starlens_engine::camera::direction_from_lb;

    use super::*;

    #[test]
    fn galactic_coordinates_agree_with_sofa() {
        for (ra_deg, dec_deg) in [(101.29, -16.71), (279.23, 38.78), (37.95, 89.26_f64)] {
            let (l, b) = sofars::coords::icrs2g(f64::to_radians(ra_deg), dec_deg.to_radians());
            let expected = direction_from_lb(l.to_degrees(), b.to_degrees());
            let icrf = unit_from_degrees(ra_deg, dec_deg);
            assert!(world_from_icrf(icrf).abs_diff_eq(expected, 1e-14));
            assert!(icrf_from_world(expected).abs_diff_eq(icrf, 1e-14));
        }
    }
}
