//! A camera as a FITS world coordinate system (Calabretta and Greisen 2002).

use glam::{DVec2, DVec3, UVec2};
use starlens_engine::camera::{Camera, Projection, direction_from_lb, lb_from_direction};

/// Directions closer than this, in radians, are taken as one.
const COINCIDENT_RAD: f64 = 1e-9;
/// Readers find a panorama's pole from its centre's latitude, which fails for a rolled one centred
/// on the equator. Such a centre is moved this far, about 2″.
const OFF_EQUATOR_RAD: f64 = 1e-5;

/// Galactic coordinates for a picture stored bottom row first.
pub struct Wcs {
    /// The code that ends `CTYPEi`.
    pub projection: &'static str,
    /// `CRPIXi`.
    pub centre_px: DVec2,
    /// `CRVALi`.
    pub centre_deg: DVec2,
    /// `CDELTi`. The first is negative because the sphere is seen from inside.
    pub deg_per_px: DVec2,
    /// `LONPOLE` and `LATPOLE`, which carry the camera's roll.
    pub pole_deg: DVec2,
}

impl Wcs {
    pub fn of(camera: &Camera, size: UVec2) -> Self {
        let (right, up) = (camera.orientation * DVec3::X, camera.orientation * DVec3::Y);
        let mut forward =
            camera.forward().map(|part| if part.abs() < COINCIDENT_RAD { 0.0 } else { part });
        let is_rolled_panorama =
            camera.projection == Projection::Panorama && right.y.abs() > COINCIDENT_RAD;
        if is_rolled_panorama && forward.y.abs() < OFF_EQUATOR_RAD {
            forward.y = OFF_EQUATOR_RAD.copysign(forward.y);
        }
        let mut centre_deg = lb_from_direction(forward);
        if forward.x == 0.0 && forward.z == 0.0 {
            // Longitude is free at a pole; the standard takes it from the native pole.
            centre_deg = DVec2::new(lb_from_direction(up).x, 90.0_f64.copysign(forward.y));
        }

        let step_deg = camera.pixel_angle_rad(size.y).to_degrees();
        let north = direction_from_lb(centre_deg.x, centre_deg.y + 90.0);
        let zenithal = |code| {
            let pole_longitude = (-north.dot(right)).atan2(-north.dot(up));
            (code, step_deg, DVec2::new(pole_longitude.to_degrees(), centre_deg.y))
        };
        let (projection, column_deg, pole_deg) = match camera.projection {
            Projection::Perspective { .. } => zenithal("TAN"),
            Projection::Fisheye { .. } => zenithal("ARC"),
            Projection::Panorama => {
                let tilt = right.y.hypot(forward.y);
                let longitude = if tilt < COINCIDENT_RAD { 0.0 } else { -right.y.atan2(forward.y) };
                let pole = DVec2::new(longitude.to_degrees(), up.y.atan2(tilt).to_degrees());
                ("CAR", 360.0 / f64::from(size.x), pole)
            }
        };
        Self {
            projection,
            centre_px: (size.as_dvec2() + 1.0) / 2.0,
            centre_deg,
            deg_per_px: DVec2::new(-column_deg, step_deg),
            pole_deg,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DQuat, EulerRot};
    use proptest::prelude::*;

    use super::*;

    /// Pixel to sky, by the equations of the paper.
    fn sky_at(wcs: &Wcs, pixel: DVec2) -> DVec3 {
        let radians = |degrees: DVec2| degrees * std::f64::consts::PI / 180.0;
        let plane = radians((pixel - wcs.centre_px) * wcs.deg_per_px);
        let (centre, pole) = (radians(wcs.centre_deg), radians(wcs.pole_deg));
        let quarter = std::f64::consts::FRAC_PI_2;
        let (phi, theta, native_pole) = match wcs.projection {
            "TAN" => (plane.x.atan2(-plane.y), quarter - plane.length().atan(), centre),
            "ARC" => (plane.x.atan2(-plane.y), quarter - plane.length(), centre),
            _ => {
                let lag = pole.x.sin().atan2(-pole.y.sin() * pole.x.cos());
                let lag = if wcs.centre_deg.y.abs() == 90.0 { 0.0 } else { lag };
                // `LATPOLE` only chooses between two solutions.
                let latitude =
                    (centre.y.sin() / pole.x.cos()).clamp(-1.0, 1.0).acos().copysign(pole.y);
                (plane.x, plane.y, DVec2::new(centre.x - lag, latitude))
            }
        };
        let (turn, (sin_pole, cos_pole)) = (phi - pole.x, native_pole.y.sin_cos());
        let across = theta.sin() * cos_pole - theta.cos() * sin_pole * turn.cos();
        let l = native_pole.x + (-theta.cos() * turn.sin()).atan2(across);
        let b = (theta.sin() * sin_pole + theta.cos() * cos_pole * turn.cos()).asin();
        direction_from_lb(l.to_degrees(), b.to_degrees())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(5),
            ..ProptestConfig::default()
        })]

        // Whole eighths of a turn are frequent, because poles and level views are the hard cases.
        #[test]
        fn the_standard_maps_each_pixel_to_the_cameras_ray(
            eighths in prop::array::uniform3(prop_oneof![(0..8).prop_map(f64::from), 0.0..8.0]),
            uv in prop::array::uniform2(0.3..0.7),
        ) {
            let [yaw, pitch, roll] = eighths.map(|n| n * std::f64::consts::FRAC_PI_4);
            let orientation = DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
            let (size, uv) = (UVec2::new(301, 200), DVec2::from(uv));
            let pixel = DVec2::new(uv.x, 1.0 - uv.y) * size.as_dvec2() + 0.5;
            for projection in [
                Projection::Perspective { fov_rad: 1.1 },
                Projection::Fisheye { fov_rad: 3.5 },
                Projection::Panorama,
            ] {
                let camera = Camera { position_pc: DVec3::ZERO, orientation, projection };
                let miss = sky_at(&Wcs::of(&camera, size), pixel) - camera.ray(uv, size).unwrap();
                prop_assert!(miss.length() < 2.0 * OFF_EQUATOR_RAD, "{projection:?} misses by {miss}");
            }
        }
    }
}
