//! What the star shaders are told of a frame.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3, IVec3, UVec2, Vec2, Vec3};

use super::sources::travel_pc_per_km_s;
use super::{Completeness, Limits, STEPS_PER_PC, StarsFrame};
use crate::camera::{Camera, CameraParams, Projection};
use crate::shader_struct;

/// Enhanced's levels are defined in a picture of this many rows; see `stars/look.glsl`.
const REFERENCE_ROWS: u32 = 1080;
/// A row's angle there through the default lens.
const REFERENCE_PIXEL_RAD: f64 = 1.18e-3;
/// The level of a star of V = 0 in the sky from the Sun, were it not compressed.
const ENHANCED_GAIN: f64 = 430.0;
/// The share of a longer lens's gain, in magnitudes, that Enhanced shows.
const LENS_FOLLOWING: f64 = 0.85;
/// The share of a change in crowding that it takes back: in richer skies, and in poorer ones.
const CROWDING_FOLLOWING: [f64; 2] = [0.55, 0.42];
/// Linear levels: one that no display shows, about the mean of summed stars, and less than any
/// that has a halo.
const UNSEEN_LEVEL: f64 = 2e-4;
const TYPICAL_LEVEL: f64 = 0.02;
const HALO_LEVEL: f64 = 1.0;

/// A star this many times brighter than a typical one is drawn as a spot.
const MOST_SUMMED_FLUX: f64 = 1000.0;

/// Single floats place a star to within this many parsecs, and this share of its distance.
const SAME_STAR: f64 = 1e-6;

shader_struct! {
    /// The light of one source, where it falls.
    pub struct Spot {
        direction: Vec3,
        centre_px: Vec2,
        /// No light falls farther from the centre along either axis.
        reach_px: f32,
        light: Vec3,
        halo_share: f32,
        sin_radius: f32,
    }

    /// How light becomes pixels.
    pub struct PictureParams {
        pub camera: CameraParams,
        pub size: UVec2,
        /// The first row of this strip, and the one after its last.
        pub rows: UVec2,
        pub eye_pc: Vec3,
        pub pixel_angle_rad: f32,
        /// Rows over the reference picture's.
        pub scale: f32,
        pub enhanced: u32,
        pub enhanced_gain: f32,
        pub units_per_light: f32,
    }

    /// Which stars to draw, and from where.
    pub struct StarsParams {
        eye_steps: IVec3,
        eye_high_pc: Vec3,
        eye_low_pc: Vec3,
        from_sun_high_pc: Vec3,
        from_sun_low_pc: Vec3,
        travel_pc_per_km_s: f32,
        /// The star that is left out, from the eye, and how near that it lies.
        visited_pc: Vec3,
        visited_within_pc: f32,
        /// Cosine and sine of an angle from the axis past which no star shows.
        cone_side: Vec2,
        /// No fainter star has a halo.
        halo_v: f32,
        /// A fainter star adds nothing to the sums, so its dust need not be traced further.
        unseen_v: f32,
        most_units: f32,
        first_cell: u32,
        pub batch_count: u32,
    }

    /// The tables that decide which stars are points.
    pub struct Cuts {
        limits: Limits,
        completeness: Completeness,
    }

    /// What the resolve pass needs besides.
    pub struct ResolveParams {
        pub cover_shift_uv: Vec2,
        pub point_count: u32,
    }
}

/// The angle from a picture's centre to its farthest point.
pub fn corner_angle_rad(camera: &Camera, size: UVec2) -> f64 {
    match camera.projection {
        Projection::Perspective { .. } => {
            f64::from(camera.params(size).half_extent.length()).atan()
        }
        Projection::Fisheye { fov_rad } => fov_rad / 2.0,
        Projection::Panorama => PI,
    }
}

impl PictureParams {
    pub(super) fn new(camera: &Camera, size: UVec2, frame: &StarsFrame, enhanced: bool) -> Self {
        // The sums' unit lets every star fall in one pixel without overflow.
        let typical = typical_light(frame, enhanced);
        let units = f64::from(u32::MAX) / (4.0 * f64::from(frame.budget.max(1 << 16)));
        Self {
            camera: camera.params(size),
            size,
            rows: UVec2::new(0, size.y),
            eye_pc: camera.position_pc.as_vec3(),
            pixel_angle_rad: camera.pixel_angle_rad(size.y) as f32,
            scale: size.y as f32 / REFERENCE_ROWS as f32,
            enhanced: enhanced.into(),
            enhanced_gain: enhanced_gain(camera, frame) as f32,
            units_per_light: (units / typical) as f32,
        }
    }
}

impl StarsParams {
    pub(super) fn new(
        camera: &Camera,
        frame: &StarsFrame,
        picture: &PictureParams,
        first_cell: u32,
    ) -> Self {
        let eye_steps = (camera.position_pc * STEPS_PER_PC).round().as_ivec3();
        let [eye_high_pc, eye_low_pc] =
            split(camera.position_pc - eye_steps.as_dvec3() / STEPS_PER_PC);
        let [from_sun_high_pc, from_sun_low_pc] = split(camera.position_pc - frame.sun_pc);
        let visited_pc = frame.visited_pc.map(|visited_pc| visited_pc - camera.position_pc);
        let enhanced = picture.enhanced != 0;
        let margin_px = if enhanced { 40.0 * picture.scale + 3.0 } else { 3.0 };
        let cone_rad =
            corner_angle_rad(camera, picture.size) + f64::from(margin_px * picture.pixel_angle_rad);
        let halo_v = 2.5 * (f64::from(picture.enhanced_gain) / HALO_LEVEL).log10();
        let gain = if enhanced { f64::from(picture.enhanced_gain) } else { 1.0 };
        let least_light = f64::from(picture.units_per_light).recip();
        let unseen_v =
            2.5 * (gain / least_light.max(if enhanced { UNSEEN_LEVEL } else { 0.0 })).log10();
        let most_light = if enhanced {
            100.0 * HALO_LEVEL
        } else {
            MOST_SUMMED_FLUX * typical_light(frame, false)
        };
        Self {
            eye_steps,
            eye_high_pc,
            eye_low_pc,
            from_sun_high_pc,
            from_sun_low_pc,
            travel_pc_per_km_s: travel_pc_per_km_s(frame.years_since_j2000),
            visited_pc: visited_pc.unwrap_or_default().as_vec3(),
            visited_within_pc: visited_pc.map_or(0.0, |pc| SAME_STAR * (1.0 + pc.length())) as f32,
            cone_side: if cone_rad < FRAC_PI_2 {
                DVec2::from_angle(cone_rad).as_vec2()
            } else {
                Vec2::ZERO
            },
            halo_v: if enhanced { halo_v as f32 } else { Limits::NONE_V },
            unseen_v: unseen_v as f32,
            most_units: most_light as f32 * picture.units_per_light,
            batch_count: frame
                .generated
                .as_ref()
                .map_or(0, |list| list.batch_starts.len() as u32 - 1),
            first_cell,
        }
    }
}

impl Cuts {
    pub(super) fn new(frame: &StarsFrame) -> Self {
        let listed = frame.listed.as_ref().map(|list| *list.completeness());
        Self { limits: frame.limits, completeness: listed.unwrap_or(Completeness::NOTHING) }
    }
}

/// The light of one of the faintest stars, which outnumber the rest.
fn typical_light(frame: &StarsFrame, enhanced: bool) -> f64 {
    let limit_v = frame.limits.band_v.into_iter().fold(frame.limits.listed_v, f32::max);
    if enhanced { TYPICAL_LEVEL } else { libm::exp10(-0.4 * f64::from(limit_v.max(-10.0))) }
}

/// A long lens shows fainter stars, as it would in a camera. A crowded sky is turned down, so that
/// it stays a field of stars, and a poor one up.
fn enhanced_gain(camera: &Camera, frame: &StarsFrame) -> f64 {
    let lens_mag = 5.0 * (REFERENCE_PIXEL_RAD / camera.pixel_angle_rad(REFERENCE_ROWS)).log10();
    let poverty_mag = f64::from(frame.crowding_v - StarsFrame::CROWDING_AT_SUN_V);
    let following = CROWDING_FOLLOWING[usize::from(poverty_mag > 0.0)];
    ENHANCED_GAIN * libm::exp10(0.4 * (LENS_FOLLOWING * lens_mag + following * poverty_mag))
}

/// Two floats whose sum has nearly the precision of the double.
fn split(value: DVec3) -> [Vec3; 2] {
    [value.as_vec3(), (value - value.as_vec3().as_dvec3()).as_vec3()]
}
