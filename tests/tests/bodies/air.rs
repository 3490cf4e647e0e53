//! The drawn atmosphere beside a brute-force path tracer that shares only the air's densities.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DQuat, DVec3, UVec2};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rayon::prelude::*;
use starlens_engine::photometry::{METRES_PER_AU, METRES_PER_PC, SUN_ABSOLUTE_V, lux_from_v};
use starlens_engine::scene::bodies::{Air, Surface};

use crate::studio::Studio;

const RADIUS_KM: f64 = 6371.0;
const PATHS: u32 = 16_000;

/// A straight stretch of a path.
struct Leg {
    end: DVec3,
    depth: f64,
    /// Of the whole line through the air, and whether that ends on the ground.
    whole_km: f64,
    lands: bool,
}

struct PathTracer {
    air: Air,
    channel: usize,
    to_sun: DVec3,
    random: TestRng,
}

impl PathTracer {
    fn uniform(&mut self) -> f64 {
        self.random.random()
    }

    /// Scattering by gas, scattering by haze, and extinction.
    fn coefficients(&self, place: DVec3) -> [f64; 3] {
        self.air.coefficients((place.length() - RADIUS_KM).max(0.0)).map(|rgb| rgb[self.channel])
    }

    /// Walks until the optical depth or the distance reaches its limit, or the air ends.
    fn walk(&self, mut place: DVec3, direction: DVec3, most_depth: f64, most_km: f64) -> Leg {
        let (along, top_km) = (place.dot(direction), RADIUS_KM + self.air.height_km);
        let chord2 =
            |radius_km: f64| radius_km * radius_km - place.length_squared() + along * along;
        let lands = along < 0.0 && chord2(RADIUS_KM) > 0.0;
        let entry_km = (-along - chord2(top_km).max(0.0).sqrt()).max(0.0);
        let exit_km =
            if lands { -chord2(RADIUS_KM).sqrt() } else { chord2(top_km).max(0.0).sqrt() };
        let whole_km = exit_km - along - entry_km;
        let (mut left_km, mut depth) = (whole_km.min(most_km), 0.0);
        place += direction * entry_km;
        while left_km > 0.0 {
            // Each step climbs a small part of the local scale height.
            let (up, height_km) = (place.normalize(), place.length() - RADIUS_KM);
            let step_km =
                ((0.3 + 0.15 * height_km) / up.dot(direction).abs().max(0.04)).min(left_km);
            let extinction = self.coefficients(place + direction * step_km / 2.0)[2];
            if depth + extinction * step_km > most_depth {
                let end = place + direction * (most_depth - depth) / extinction;
                return Leg { end, depth: most_depth, whole_km, lands };
            }
            (place, depth) = (place + direction * step_km, depth + extinction * step_km);
            left_km -= step_km;
        }
        Leg { end: place, depth, whole_km, lands }
    }

    fn sunlight(&self, place: DVec3) -> f64 {
        let Leg { depth, lands, .. } = self.walk(place, self.to_sun, f64::INFINITY, f64::INFINITY);
        if lands { 0.0 } else { (-depth).exp() }
    }

    fn turned(&mut self, axis: DVec3, cosine: f64) -> DVec3 {
        let ((x, y), (sin, cos)) = (axis.any_orthonormal_pair(), (TAU * self.uniform()).sin_cos());
        axis * cosine + (x * cos + y * sin) * (1.0 - cosine * cosine).max(0.0).sqrt()
    }

    /// One estimate of the radiance along a ray, for unit sunlight. `stratum` is its first draw.
    ///
    /// Twilight comes from air so thin that few paths scatter there. So each leg looks for the Sun
    /// from an evenly drawn point as well, and the two are weighed by the balance heuristic.
    fn radiance(
        &mut self,
        mut place: DVec3,
        mut direction: DVec3,
        mut stratum: Option<f64>,
    ) -> f64 {
        let g = self.air.haze.anisotropy[self.channel];
        let gas_phase = |cosine: f64| 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let haze_phase =
            |cosine: f64| (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
        let (mut sum, mut weight) = (0.0, 1.0);
        while weight > 2e-3 {
            // No path is let go: it lands or scatters, at the cost of its weight.
            let Leg { end, depth, whole_km, lands } =
                self.walk(place, direction, f64::INFINITY, f64::INFINITY);
            let scatters = 1.0 - (-depth).exp();
            let stays = if lands { 1.0 } else { scatters };
            let [share, luck] = [(); 2].map(|()| stratum.unwrap_or_else(|| self.uniform()));
            let (cosine, luck) = (direction.dot(self.to_sun), luck * stays);
            let sunlit = |leg: &Leg| {
                let ([gas, haze, extinction], clear) =
                    (self.coefficients(leg.end), (-leg.depth).exp());
                let scattered = clear * (gas * gas_phase(cosine) + haze * haze_phase(cosine));
                scattered * self.sunlight(leg.end) / (1.0 / whole_km + clear * extinction / stays)
            };
            sum += weight * sunlit(&self.walk(place, direction, f64::INFINITY, share * whole_km));
            stratum = None;
            if lands && luck >= scatters {
                let up = end.normalize();
                place = up * (RADIUS_KM + 1e-4);
                weight *= self.air.ground_albedo;
                sum += weight * up.dot(self.to_sun).max(0.0) / PI * self.sunlight(place);
                let cosine = self.uniform().sqrt();
                direction = self.turned(up, cosine);
                continue;
            }
            let leg = self.walk(place, direction, -(1.0 - luck).ln(), f64::INFINITY);
            sum += weight * sunlit(&leg);
            place = leg.end;
            let [gas, haze, extinction] = self.coefficients(place);
            weight *= stays * (gas + haze) / extinction;
            let even = 2.0 * self.uniform() - 1.0;
            let cosine = if self.uniform() * (gas + haze) < gas {
                weight *= 4.0 * PI * gas_phase(even);
                even
            } else {
                (1.0 + g * g - ((1.0 - g * g) / (1.0 + g * even)).powi(2)) / (2.0 * g)
            };
            direction = self.turned(direction, cosine);
        }
        sum
    }
}

#[test]
fn the_air_agrees_with_a_path_tracer() {
    let mut studio = Studio::new();
    let (mut viewpoint, mut frame) =
        studio.stage("earth-orbit", "lens.fov_deg=1 lens.zoom=8", UVec2::splat(33));
    frame.bodies.retain(|body| body.centre_m.length() < 1e8);
    let globe = &mut frame.bodies[0];
    let air = globe.air.unwrap();
    (globe.radii_m, globe.maps) = (DVec3::splat(RADIUS_KM * 1e3), Default::default());
    // A matte ball's geometric albedo is two thirds of its ground's.
    globe.surface =
        Arc::new(Surface { albedo: air.ground_albedo * 2.0 / 3.0, ..Surface::default() });
    let sun_lux = lux_from_v(SUN_ABSOLUTE_V) * (10.0 * METRES_PER_PC / METRES_PER_AU).powi(2);
    let toward = |altitude_deg: f64, azimuth_deg: f64| {
        starlens::universe::frames::unit_from_degrees(azimuth_deg, altitude_deg)
    };

    studio.pre_exposure = 0.1;
    let mut worst: f64 = 0.0;
    for (case, height_km, sun_deg, gaze) in [
        ("noon, overhead", 0.002, 60.0, toward(89.0, 90.0)),
        ("noon, low", 0.002, 60.0, toward(5.0, 120.0)),
        ("morning", 0.002, 20.0, toward(30.0, 90.0)),
        ("sunset", 0.002, 2.0, toward(15.0, 40.0)),
        ("twilight", 0.002, -3.0, toward(15.0, 20.0)),
        ("late twilight", 0.002, -6.0, toward(15.0, 20.0)),
        ("orbit, below", 400.0, 50.0, toward(-80.0, 90.0)),
        ("orbit, slanting", 400.0, 30.0, toward(-25.0, 120.0)),
        ("orbit, limb", 400.0, 40.0, toward(-19.3, 90.0)),
    ] {
        let (eye_km, to_sun) = (DVec3::Z * (RADIUS_KM + height_km), toward(sun_deg, 0.0));
        (frame.bodies[0].centre_m, frame.bodies[0].to_sun_m) =
            (-eye_km * 1e3, to_sun * METRES_PER_AU);
        frame.sun.as_mut().unwrap().centre_m = to_sun * METRES_PER_AU;
        viewpoint.camera.orientation = DQuat::from_rotation_arc(DVec3::NEG_Z, gaze);
        let drawn = studio.draw(&viewpoint, &frame).light_at(0.5, 0.5);
        let traced = |channel: usize| {
            let random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
            let mut tracer = PathTracer { air, channel, to_sun, random };
            let strata = (0..PATHS).map(|path| (f64::from(path) + 0.5) / f64::from(PATHS));
            strata.map(|it| tracer.radiance(eye_km, gaze, Some(it))).sum::<f64>() / f64::from(PATHS)
        };
        let traced =
            DVec3::from_slice(&(0..3).into_par_iter().map(traced).collect::<Vec<_>>()) * sun_lux;
        let error = drawn / traced - 1.0;
        println!("{case}: drawn {drawn:.1} cd/m², off by {:.1}%", error * 100.0);
        worst = worst.max(error.abs().max_element());
    }
    assert!(worst < 0.05, "off by {worst}");
}
