//! What the engine is told of the bodies, and what follows from it for the eye.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::shadow::angle_between;
use super::{Air, Maps, Rings, Surface};
use crate::camera::NEAR_M;
use crate::photometry::{METRES_PER_PC, REC709_LUMINANCE, SUN_ABSOLUTE_V, lux_from_v};
use crate::sensor::Sun;

/// The Sun and the bodies it lights, relative to the eye, in world axes.
#[derive(Clone, Debug, Default)]
pub struct BodiesFrame {
    /// Without it nothing is drawn.
    pub sun: Option<SunDisc>,
    /// In any order.
    pub bodies: Vec<Body>,
    /// The clock that waves follow, from any epoch.
    pub time_s: f64,
}

/// The source of light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SunDisc {
    /// From the eye.
    pub centre_m: DVec3,
    /// Of the photosphere.
    pub radius_m: f64,
    /// Its north pole, about which the corona's streamers lie.
    pub pole: DVec3,
    /// Its luminosity in V, in Suns, times its colour in linear Rec.709 at luminance 1.
    pub light: DVec3,
}

/// A world as it appears from the eye.
#[derive(Clone, Debug)]
pub struct Body {
    /// The same from frame to frame, and unlike any other body's.
    pub id: u32,
    /// Only bodies of one family shade and light each other.
    pub family: u32,
    /// From the eye.
    pub centre_m: DVec3,
    /// From its centre to the Sun.
    pub to_sun_m: DVec3,
    /// Turns its axes (+x the prime meridian, +z north) into world axes.
    pub orientation: DQuat,
    /// Semi-axes along its own x, y and z.
    pub radii_m: DVec3,
    /// How it reflects.
    pub surface: Arc<Surface>,
    /// Its atmosphere.
    pub air: Option<Air>,
    /// Its rings.
    pub rings: Arc<Rings>,
    /// Such maps as are loaded.
    pub maps: Maps,
}

impl SunDisc {
    /// Its illuminance at a distance.
    pub(super) fn lux(&self, distance_m: f64) -> DVec3 {
        self.light * lux_from_v(SUN_ABSOLUTE_V) * (10.0 * METRES_PER_PC / distance_m).powi(2)
    }

    /// Its colour, at luminance 1.
    pub(super) fn tint(&self) -> DVec3 {
        self.light / self.light.dot(REC709_LUMINANCE).max(f64::MIN_POSITIVE)
    }

    /// Half the angle across it from a distance.
    pub(super) fn radius_rad(&self, distance_m: f64) -> f64 {
        (self.radius_m / distance_m).min(1.0).asin()
    }
}

impl Body {
    /// A vector in the space where the globe is a sphere of radius 1, in the body's own axes.
    pub(super) fn unit_sphere_from_world(&self, vector_m: DVec3) -> DVec3 {
        self.orientation.inverse() * vector_m / self.radii_m
    }

    /// The eye's height above the ground, in radii. Below 0 the eye is inside.
    pub(super) fn eye_height(&self) -> f64 {
        self.unit_sphere_from_world(self.centre_m).length() - 1.0
    }

    /// The radius of a sphere that holds the globe, its mountains, its air and its rings.
    pub(super) fn reach_m(&self) -> f64 {
        let peak_m = self.relief().map_or(0.0, |relief| relief.tallest_m());
        let top = self.air.map_or(0.0, |air| air.height_km * 1e3).max(peak_m) / self.radii_m.x;
        let rings_m = self.rings.span_km().map_or(0.0, |[_, outer_km]| outer_km * 1e3);
        (self.radii_m.max_element() * (1.0 + top)).max(rings_m)
    }

    /// The light that reaches `place_m` from this body, as a share of the sunlight on the body.
    pub(super) fn reflected_to(&self, place_m: DVec3) -> DVec3 {
        let step_m = place_m - self.centre_m;
        let to_body = self.orientation.inverse();
        let (outward, to_sun) = (to_body * step_m.normalize(), to_body * self.to_sun_m.normalize());
        let outline_m2 = self.radii_m.element_product() * (outward / self.radii_m).length();
        let globe_m2 = outline_m2 * self.surface.disc_albedo(angle_between(outward, to_sun));
        let rings_m2 = self.rings.white_area_km2(outward, to_sun) * 1e6 / PI;
        (self.surface.tint() * globe_m2 + self.rings.colour * rings_m2) / step_m.length_squared()
    }

    /// The eye, from the centre, in the space where the globe is a sphere of its first radius.
    fn eye_km(&self) -> DVec3 {
        self.unit_sphere_from_world(-self.centre_m) * self.radii_m.x / 1e3
    }

    /// The share of light from beyond the body that its air and rings let through to the eye.
    fn clearness(&self, direction: DVec3) -> DVec3 {
        let by_air = self.air.map_or(DVec3::ONE, |air| {
            let direction = self.unit_sphere_from_world(direction).normalize();
            air.transmittance(self.radii_m.x / 1e3, self.eye_km(), direction)
        });
        let to_body = self.orientation.inverse();
        let (eye_m, direction) = (to_body * -self.centre_m, to_body * direction);
        let to_plane_m = -eye_m.z / direction.z;
        let depth = self.rings.depth_at((eye_m + direction * to_plane_m).length() / 1e3);
        by_air
            * if to_plane_m > 0.0 && depth > 0.0 { (-depth / direction.z.abs()).exp() } else { 1.0 }
    }
}

impl BodiesFrame {
    /// The Sun as it reaches the eye, past whatever eclipses or dims it.
    pub fn sun_at_eye(&self) -> Option<Sun> {
        let sun = self.sun.filter(|sun| sun.centre_m.length() > sun.radius_m)?;
        let (direction, distance_m) = sun.centre_m.normalize_and_length();
        let angular_radius_rad = sun.radius_rad(distance_m);
        let past = |body: &Body| {
            body.clearness(direction) * body.sun_over_skyline(direction, angular_radius_rad)
        };
        let clearness = self.before_sun().map(past).product::<DVec3>();
        Some(Sun {
            direction,
            angular_radius_rad,
            lux_rgb: clearness * sun.lux(distance_m) * self.sun_left(|_| true),
        })
    }

    /// How far the eye is into an atmosphere: 0 above it, 1 on the ground.
    pub fn air_depth(&self) -> f64 {
        self.surrounding_air().map_or(0.0, |(_, _, depth)| depth)
    }

    /// The luminance of the air overhead, or 0 in vacuum.
    pub fn zenith_air_cd_m2(&self) -> f64 {
        let (Some((body, air, _)), Some(sun)) = (self.surrounding_air(), self.sun) else {
            return 0.0;
        };
        let to_sun = body.unit_sphere_from_world(body.to_sun_m).normalize();
        let per_lux = air.zenith_per_lux(body.radii_m.x / 1e3, body.eye_km(), to_sun);
        // Even in totality, some daylight scatters in from beyond the shadow.
        let eclipse = self.sun_left(|other| other.id != body.id).max(Air::UMBRA_SKY);
        (per_lux * sun.lux(body.to_sun_m.length()) * eclipse).dot(REC709_LUMINANCE)
    }

    /// No ground is nearer than this.
    pub fn nearest_m(&self) -> f64 {
        // A slope or a boulder can be nearer than the ground straight below.
        let share = |body: &Body| if body.surface.terrain.is_some() { 0.5 } else { 1.0 };
        let outside = self.bodies.iter().filter(|body| body.eye_height() > 0.0);
        outside
            .map(|body| share(body) * body.clearance_m().max(NEAR_M))
            .fold(f64::INFINITY, f64::min)
    }

    /// All the light that reaches the eye from a body, in lux, before anything in between.
    pub fn lux_from(&self, body: &Body) -> DVec3 {
        let Some(sun) = &self.sun else { return DVec3::ZERO };
        body.reflected_to(DVec3::ZERO) * self.sunlit(body, sun) * sun.lux(body.to_sun_m.length())
    }

    /// The share of the Sun's disc that the chosen bodies leave in view.
    pub(super) fn sun_left(&self, chosen: impl FnMut(&&Body) -> bool) -> f64 {
        let Some(sun) = self.sun else { return 0.0 };
        let (direction, distance_m) = sun.centre_m.normalize_and_length();
        let left = |body: &Body| body.sun_left(DVec3::ZERO, direction, sun.radius_rad(distance_m));
        self.before_sun().filter(chosen).map(left).product()
    }

    /// The other bodies of `body`'s family.
    pub(super) fn kin<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = &'a Body> {
        self.bodies.iter().filter(|other| other.family == body.family && other.id != body.id)
    }

    /// The share of sunlight that reaches a body's centre, with what air bends into a shadow.
    pub(super) fn sunlit(&self, body: &Body, sun: &SunDisc) -> DVec3 {
        let (to_sun, distance_m) = body.to_sun_m.normalize_and_length();
        let radius_rad = sun.radius_rad(distance_m);
        let past = |caster: &Body| {
            let left = caster.sun_left(body.centre_m, to_sun, radius_rad);
            caster.air.map_or(DVec3::ZERO, |air| air.umbra_light).lerp(DVec3::ONE, left)
        };
        // A smaller body's shadow is a spot, which takes next to nothing from the whole.
        let larger = self.kin(body).filter(|other| other.radii_m.x > body.radii_m.x);
        larger.filter(|other| other.shades(body, radius_rad)).map(past).product()
    }

    /// The bodies that are nearer than the Sun and come close to the line of sight to it.
    fn before_sun(&self) -> impl Iterator<Item = &Body> {
        let sun = self.sun.map(|sun| (sun.centre_m.normalize_and_length(), sun.radius_m));
        self.bodies.iter().filter(move |body| {
            let Some(((direction, distance_m), radius_m)) = sun else { return false };
            let along_m = body.centre_m.dot(direction).max(0.0);
            let reach_m = body.reach_m() + 2.0 * radius_m * along_m / distance_m;
            along_m < distance_m
                && body.centre_m.distance(direction * along_m) < reach_m
                && body.eye_height() > 0.0
        })
    }

    fn surrounding_air(&self) -> Option<(&Body, Air, f64)> {
        self.bodies.iter().find_map(|body| {
            let air = body.air?;
            let depth = 1.0 - body.eye_height() * body.radii_m.x / (air.height_km * 1e3);
            (0.0..=1.0).contains(&depth).then_some((body, air, depth))
        })
    }
}
