//! How large a body looks, and so whether it is a disc or a point, and which pixels it may touch.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec2, DVec3, FloatExt, Mat3, UVec2, Vec3};

use crate::camera::{Projection, Viewpoint};
use crate::shader_struct;

/// Between these widths in display pixels, a point fades into a disc of the same light.
const HANDOVER_PX: [f64; 2] = [1.5, 4.0];
/// A disc hides what is behind it only once its own point, which it would hide too, has gone.
const COVERS_FROM_PX: [f64; 2] = [4.0, 6.0];
/// A disc takes at least this many samples across, so that a thin crescent does not flicker.
const SAMPLES_ACROSS: f64 = 24.0;
const MOST_SAMPLES_A_SIDE: f64 = 6.0;
/// An upscaler can make a disc one pixel wide. With fewer samples than this its flux would be off.
const LEAST_SAMPLES_ACROSS: f64 = 14.0;
/// A larger rectangle has pixels enough to keep a GPU busy.
const WIDEST_SHARED_PX: u32 = 48;

shader_struct! {
    /// Where and how strongly one body is painted, for `layer.glsl`.
    pub(super) struct DiscParams {
        pub origin: UVec2,
        pub size: UVec2,
        /// Samples along each side of a pixel.
        pub samples: u32,
        /// 1 if each pixel of a globe has a workgroup, which shares out its samples.
        pub group_per_pixel: u32,
        /// The share of its light that is drawn here and not as a point.
        pub weight: f32,
        /// How fully it hides the sky.
        pub cover: f32,
        /// The unit of distance.
        pub radius_m: f32,
        /// Scales a pixel's footprint on the maps.
        pub map_sharpness: f32,
        /// With the shift, takes a point of the body to where it was from the last frame's eye.
        pub previous_turn: Mat3,
        pub previous_shift: Vec3,
    }

    /// A range of render pixels.
    pub(super) struct Rectangle {
        pub low: UVec2,
        pub high: UVec2,
    }
}

/// Where a body is from the eye, and how it is turned.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub centre_m: DVec3,
    pub orientation: DQuat,
}

/// A body's look from the eye.
#[derive(Clone, Copy, Debug)]
pub(super) struct Disc {
    pub placement: Placement,
    pub radius_m: f64,
    /// Across the globe, in display pixels, so that an upscaler does not move the handover.
    pub width_px: f64,
    width_render_px: f64,
}

impl Disc {
    pub fn new(viewpoint: &Viewpoint, placement: Placement, radius_m: f64) -> Self {
        let pixel_rad = viewpoint.camera.pixel_angle_rad(viewpoint.display_size.y);
        let width_rad = 2.0 * (radius_m / placement.centre_m.length()).min(1.0).asin();
        let width_px = width_rad / pixel_rad;
        let scale = f64::from(viewpoint.render_size.y) / f64::from(viewpoint.display_size.y);
        Self { placement, radius_m, width_px, width_render_px: width_px * scale }
    }

    /// The share of its light that is drawn as a disc.
    pub fn weight(&self) -> f64 {
        self.width_px.smoothstep(HANDOVER_PX[0], HANDOVER_PX[1])
    }

    /// Larger for the farther of two globes, even when the eye is on the ground of one.
    pub fn remoteness(&self) -> f64 {
        self.placement.centre_m.length_squared() - self.radius_m * self.radius_m
    }

    pub fn params(&self, pixels: Rectangle, previous: Placement, map_sharpness: f32) -> DiscParams {
        let turn = previous.orientation * self.placement.orientation.inverse();
        let shift_m = previous.centre_m - turn * self.placement.centre_m;
        let samples = (SAMPLES_ACROSS / self.width_render_px).min(MOST_SAMPLES_A_SIDE);
        let size = pixels.high - pixels.low;
        DiscParams {
            origin: pixels.low,
            size,
            group_per_pixel: (samples > 1.0 && size.max_element() <= WIDEST_SHARED_PX).into(),
            samples: samples.max(LEAST_SAMPLES_ACROSS / self.width_render_px.max(1.0)).ceil()
                as u32,
            weight: self.weight() as f32,
            cover: self.width_px.smoothstep(COVERS_FROM_PX[0], COVERS_FROM_PX[1]) as f32,
            radius_m: self.radius_m as f32,
            map_sharpness,
            previous_turn: DMat3::from_quat(turn).as_mat3(),
            previous_shift: (shift_m / self.radius_m).as_vec3(),
        }
    }

    /// A rectangle that holds the picture of a sphere of this radius about the body's centre.
    pub fn pixels_within(&self, reach_m: f64, viewpoint: &Viewpoint) -> Rectangle {
        const CORNERS: u32 = 16;
        const MARGIN_PX: f64 = 3.0;

        let (camera, size) = (&viewpoint.camera, viewpoint.render_size);
        let everything = Rectangle { low: UVec2::ZERO, high: size };
        let (axis, distance_m) = self.placement.centre_m.normalize_and_length();
        if distance_m < 1.2 * reach_m {
            return everything;
        }
        // A polygon drawn round the outline.
        let spread = (reach_m / distance_m).asin().tan() / (PI / f64::from(CORNERS)).cos();
        let (right, up) = axis.any_orthonormal_pair();
        let (mut low, mut high, mut unseen) = (DVec2::INFINITY, DVec2::NEG_INFINITY, 0);
        for corner in 0..CORNERS {
            let (sin, cos) = (TAU * f64::from(corner) / f64::from(CORNERS)).sin_cos();
            match camera.project(axis + (right * cos + up * sin) * spread, viewpoint.display_size) {
                Some(uv) => (low, high) = (low.min(uv), high.max(uv)),
                None => unseen += 1,
            }
        }
        let is_flat = matches!(camera.projection, Projection::Perspective { .. });
        if unseen == CORNERS && axis.dot(camera.forward()) < spread.atan().cos() {
            return Rectangle::EMPTY;
        }
        // A curved projection may wrap the outline round a pole or across its seam.
        if unseen > 0 || (!is_flat && (high - low).max_element() > 0.4) {
            return everything;
        }
        let pixel = |uv: DVec2, margin: f64| (uv * size.as_dvec2() + margin).as_uvec2().min(size);
        Rectangle { low: pixel(low, -MARGIN_PX), high: pixel(high, MARGIN_PX) }
    }
}

impl Rectangle {
    pub const EMPTY: Self = Self { low: UVec2::ZERO, high: UVec2::ZERO };

    pub fn union(self, other: Self) -> Self {
        match [self, other].map(|it| it.low.cmpge(it.high).any()) {
            [true, _] => other,
            [_, true] => self,
            _ => Self { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }
}
