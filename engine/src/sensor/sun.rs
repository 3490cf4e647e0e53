//! The Sun's glow, drawn from its known flux because its pixels clip or are too few.

use std::f64::consts::{PI, TAU};

use bytemuck::Zeroable;
use glam::{DVec2, DVec3, Vec2, Vec3};

use super::SensorFrame;
use super::blur::WIDEST_DISK_PX;
use super::exposure::SCENE_UNIT_CD_M2;
use super::glare::SCATTER;
use super::iris::Iris;
use crate::camera::{Projection, Viewpoint};
use crate::photometry::REC709_LUMINANCE;
use crate::shader_struct;

/// The brightest light that a pixel can store.
const HALF_MAX: f64 = 65_504.0;
/// The radius of an unresolved Sun's sprite.
const POINT_RADIUS_PX: f64 = 0.9;
/// Scatter falls as 1 / r² to this share of the picture's height, and as 1 / r³ beyond.
const SKIRT_HEIGHTS: f64 = 0.1;
/// The barrel shades a Sun that is this share of the picture's height outside it.
const SHADED_HEIGHTS: f64 = 0.3;

/// Enhanced's glow is whole in sunlight at 1 AU, and gone where the Sun is one star among others.
const FULL_GLOW_LUX: f64 = 1.3e5;
const NO_GLOW_LUX: f64 = 1e-5;
/// Where Enhanced's whole glow falls to white, as a share of the picture's height.
const GLOW_HEIGHTS: f64 = 0.016;

/// The Sun, as the eye receives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// A unit vector in world axes.
    pub direction: DVec3,
    /// Half the angle across its disk.
    pub angular_radius_rad: f64,
    /// Its physical illuminance in linear Rec.709, after eclipse, horizon and air.
    pub lux_rgb: DVec3,
}

shader_struct! {
    /// `halo`, `streak` and `spikes` weigh their profiles per unit of flux.
    pub(super) struct SunGlow {
        pub position_px: Vec2,
        pub radius_px: f32,
        /// Luminance summed over pixels; 0 if there is nothing to draw.
        pub flux_cd_m2: f32,
        /// The pre-exposed flux that the picture's own pixels hand to the glare passes.
        captured_flux: f32,
        colour: Vec3,
        halo: f32,
        core_px2: f32,
        skirt_px: f32,
        streak: f32,
        per_streak_px: Vec2,
        spikes: f32,
    }
}

pub(super) fn glow(viewpoint: &Viewpoint, frame: &SensorFrame, iris: &Iris) -> SunGlow {
    let placed = frame.sun.and_then(|sun| Placed::new(viewpoint, &sun));
    let blur_px = frame.lens.blur_px(f64::INFINITY, viewpoint.display_size.y).min(WIDEST_DISK_PX);
    match placed.map(|sun| Placed { radius_px: sun.radius_px.hypot(blur_px / 2.0), ..sun }) {
        Some(sun) if frame.settings.is_enhanced() => sun.enhanced(frame),
        Some(sun) => sun.physical(frame, iris.mean_ray(viewpoint.display_size.y)),
        None => SunGlow::zeroed(),
    }
}

/// A visible Sun in the picture's pixels.
struct Placed {
    position_px: DVec2,
    radius_px: f64,
    /// Negative inside the picture.
    beyond_edge_px: f64,
    height_px: f64,
    pixel_sr: f64,
    lux: f64,
    colour: DVec3,
}

impl Placed {
    fn new(viewpoint: &Viewpoint, sun: &Sun) -> Option<Self> {
        let (camera, size) = (&viewpoint.camera, viewpoint.display_size.as_dvec2());
        let position_px = camera.project_unbounded(sun.direction, viewpoint.display_size)? * size;
        let beyond_edge_px = match camera.projection {
            Projection::Perspective { .. } => (-position_px).max(position_px - size).max_element(),
            Projection::Fisheye { .. } => position_px.distance(0.5 * size) - 0.5 * size.y,
            Projection::Panorama => f64::NEG_INFINITY,
        };
        let pixel_rad = camera.pixel_angle_rad(viewpoint.display_size.y);
        let lux = sun.lux_rgb.dot(REC709_LUMINANCE);
        (lux > 0.0 && beyond_edge_px < SHADED_HEIGHTS * size.y).then(|| Self {
            position_px,
            radius_px: (sun.angular_radius_rad / pixel_rad).max(POINT_RADIUS_PX),
            beyond_edge_px,
            height_px: size.y,
            pixel_sr: pixel_rad * pixel_rad,
            lux,
            colour: sun.lux_rgb / lux,
        })
    }

    fn unshaded(&self) -> f64 {
        (1.0 - self.beyond_edge_px.max(0.0) / (SHADED_HEIGHTS * self.height_px)).powi(3)
    }

    /// A glow of no strength in the right place.
    fn outline(&self, core_px: f64) -> SunGlow {
        SunGlow {
            position_px: self.position_px.as_vec2(),
            radius_px: self.radius_px as f32,
            colour: self.colour.as_vec3(),
            core_px2: core_px.powi(2) as f32,
            skirt_px: self.skirt_px(core_px) as f32,
            ..SunGlow::zeroed()
        }
    }

    fn skirt_px(&self, core_px: f64) -> f64 {
        (SKIRT_HEIGHTS * self.height_px).max(4.0 * core_px)
    }

    /// Scatters the flux that clipped or fell outside the picture, and diffracts it all.
    fn physical(&self, frame: &SensorFrame, mean_ray: f64) -> SunGlow {
        let core_px = self.radius_px + 1.0;
        // The halo's profile, integrated over the plane.
        let ratio = (1.0 - (core_px / self.skirt_px(core_px)).powi(2)).sqrt();
        let halo_integral = TAU * ratio.atanh() / ratio;
        let in_picture = (0.5 - 0.5 * self.beyond_edge_px / self.radius_px).clamp(0.0, 1.0);
        SunGlow {
            flux_cd_m2: (self.lux / self.pixel_sr * self.unshaded()) as f32,
            captured_flux: (HALF_MAX * PI * self.radius_px.powi(2) * in_picture) as f32,
            halo: if frame.settings.glare { (SCATTER / halo_integral) as f32 } else { 0.0 },
            spikes: (frame.settings.spikes * mean_ray) as f32,
            ..self.outline(core_px)
        }
    }

    /// A glow composed to read as the Sun beside a lit planet, shrinking as the Sun recedes.
    fn enhanced(&self, frame: &SensorFrame) -> SunGlow {
        let nearness = (self.lux / NO_GLOW_LUX).ln() / (FULL_GLOW_LUX / NO_GLOW_LUX).ln();
        let reach_px = GLOW_HEIGHTS * self.height_px * nearness.clamp(1e-3, 1.0).powi(2);
        let white_px = reach_px.max(0.5 * self.radius_px * nearness.clamp(0.0, 1.0));
        let glare = f32::from(frame.settings.glare);
        SunGlow {
            flux_cd_m2: (SCENE_UNIT_CD_M2 * white_px.powi(2) * self.unshaded()) as f32,
            halo: glare,
            streak: glare * (0.25 / (white_px.powi(2) + self.radius_px.powi(2) + 1.0)) as f32,
            per_streak_px: DVec2::new(4.0 * reach_px, 0.25 * reach_px + self.radius_px)
                .recip()
                .as_vec2(),
            spikes: (frame.settings.spikes * 0.5 * reach_px) as f32,
            ..self.outline((0.3 * white_px).max(self.radius_px))
        }
    }
}
