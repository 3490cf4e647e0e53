//! Where the eye is, and which direction each pixel sees. `common/camera.glsl` is the GPU twin.
//!
//! World axes are galactic: +x toward l = 0, +y north, +z toward l = 270°. The camera looks along
//! its own −z with +y up. `uv` runs from (0, 0) at the picture's top left corner to (1, 1).

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec2, DVec3, Mat3, UVec2, Vec2};

use crate::shader_struct;

/// Depth is `NEAR_M / distance along the axis`: 1 here and 0 at infinity.
pub const NEAR_M: f64 = 0.05;

/// How directions map to the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// A pinhole.
    Perspective {
        /// The angle from the top edge to the bottom edge.
        fov_rad: f64,
    },
    /// Equidistant, in a circle as tall as the picture.
    Fisheye {
        /// The angle across the circle.
        fov_rad: f64,
    },
    /// The whole sphere in plate carrée, stretched to fill the picture.
    Panorama,
}

/// An eye in the galaxy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Galactocentric, and good to about 50 km at the Sun. Nearer things come camera-relative.
    pub position_pc: DVec3,
    /// Turns camera axes into world axes.
    pub orientation: DQuat,
    /// Its projection.
    pub projection: Projection,
}

/// The unit vector toward a galactic longitude and latitude.
pub fn direction_from_lb(l_deg: f64, b_deg: f64) -> DVec3 {
    let ((sin_l, cos_l), (sin_b, cos_b)) =
        (libm::sincos(l_deg.to_radians()), libm::sincos(b_deg.to_radians()));
    DVec3::new(cos_b * cos_l, sin_b, -cos_b * sin_l)
}

/// Galactic longitude (0 to 360) and latitude of a direction, in degrees.
pub fn lb_from_direction(direction: DVec3) -> DVec2 {
    let l_deg = (-direction.z).atan2(direction.x).to_degrees().rem_euclid(360.0);
    DVec2::new(l_deg, direction.y.atan2(direction.x.hypot(direction.z)).to_degrees())
}

impl Camera {
    /// A camera facing `forward`, rolled so that `up` is as near the top as it can be.
    /// Looking along `up` itself puts −z at the top.
    pub fn looking(position_pc: DVec3, forward: DVec3, up: DVec3, projection: Projection) -> Self {
        let forward = forward.normalize();
        let right = [up.normalize(), DVec3::NEG_Z, DVec3::Y]
            .into_iter()
            .map(|up| forward.cross(up))
            .find(|right| right.length() > 1e-9)
            .map_or(DVec3::X, DVec3::normalize);
        let axes = DMat3::from_cols(right, right.cross(forward), -forward);
        Self { position_pc, orientation: DQuat::from_mat3(&axes), projection }
    }

    /// The direction of the picture's centre.
    pub fn forward(&self) -> DVec3 {
        self.orientation * DVec3::NEG_Z
    }

    /// The unit direction seen at `uv`, or `None` outside a fisheye's circle.
    pub fn ray(&self, uv: DVec2, size: UVec2) -> Option<DVec3> {
        let plane = (uv * 2.0 - 1.0) * DVec2::new(1.0, -1.0) * self.half_extent(size);
        let local = match self.projection {
            Projection::Perspective { .. } => plane.extend(-1.0).normalize(),
            Projection::Fisheye { fov_rad } => {
                let off_axis = Some(plane.length()).filter(|&angle| angle <= fov_rad / 2.0)?;
                (plane.normalize_or_zero() * off_axis.sin()).extend(-off_axis.cos())
            }
            Projection::Panorama => {
                let (across, up) = (plane.x, plane.y);
                DVec3::new(up.cos() * across.sin(), up.sin(), -up.cos() * across.cos())
            }
        };
        Some(self.orientation * local)
    }

    /// Where a direction falls, perhaps outside 0…1, or `None` if the projection cannot show it.
    pub fn project(&self, direction: DVec3, size: UVec2) -> Option<DVec2> {
        let is_shown = match self.projection {
            Projection::Fisheye { fov_rad } => {
                self.forward().angle_between(direction) <= fov_rad / 2.0
            }
            _ => true,
        };
        self.project_unbounded(direction, size).filter(|_| is_shown)
    }

    /// Like [`Self::project`], but a fisheye carries on beyond its rim.
    pub fn project_unbounded(&self, direction: DVec3, size: UVec2) -> Option<DVec2> {
        let local = self.orientation.inverse() * direction;
        let plane = match self.projection {
            Projection::Perspective { .. } => {
                (local.z < 0.0).then(|| local.truncate() / -local.z)?
            }
            Projection::Fisheye { .. } => {
                let off_axis = local.truncate().length().atan2(-local.z);
                local.truncate().normalize_or_zero() * off_axis
            }
            Projection::Panorama => {
                DVec2::new(local.x.atan2(-local.z), local.y.atan2(local.x.hypot(local.z)))
            }
        };
        Some(plane / self.half_extent(size) * DVec2::new(0.5, -0.5) + 0.5)
    }

    /// The angle that one row spans at the centre of a picture of `rows` rows.
    pub fn pixel_angle_rad(&self, rows: u32) -> f64 {
        2.0 * self.half_extent(UVec2::ONE).y / f64::from(rows)
    }

    /// This camera for shaders, in a picture shaped like `size`.
    pub fn params(&self, size: UVec2) -> CameraParams {
        CameraParams {
            world_from_camera: DMat3::from_quat(self.orientation).as_mat3(),
            half_extent: self.half_extent(size).as_vec2(),
            projection: match self.projection {
                Projection::Perspective { .. } => 0,
                Projection::Fisheye { .. } => 1,
                Projection::Panorama => 2,
            },
        }
    }

    /// From the centre to the right and top edges: tangents in perspective, otherwise radians.
    fn half_extent(&self, size: UVec2) -> DVec2 {
        let shape = DVec2::new(f64::from(size.x) / f64::from(size.y), 1.0);
        match self.projection {
            Projection::Perspective { fov_rad } => shape * (fov_rad / 2.0).tan(),
            Projection::Fisheye { fov_rad } => shape * fov_rad / 2.0,
            Projection::Panorama => DVec2::new(TAU, PI) / 2.0,
        }
    }
}

shader_struct! {
    /// A camera's orientation and projection, for `common/camera.glsl`.
    pub struct CameraParams {
        /// Columns are right, up and backward.
        pub world_from_camera: Mat3,
        /// From the centre to the right and top edges: tangents in perspective, otherwise radians.
        pub half_extent: Vec2,
        /// 0 is perspective, 1 fisheye, 2 panorama.
        pub projection: u32,
    }

    /// A [`Viewpoint`] for shaders.
    pub struct ViewParams {
        /// This frame's camera.
        pub camera: CameraParams,
        /// The last frame's camera.
        pub previous_camera: CameraParams,
        /// The size of the finished picture.
        pub display_size: Vec2,
        /// The size of the scene's attachments.
        pub render_size: Vec2,
        /// Render pixel p samples p + 0.5 − jitter.
        pub jitter_px: Vec2,
    }
}

/// What every effect knows of the frame being drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// This frame's camera.
    pub camera: Camera,
    /// The last frame's camera, or this one after a cut.
    pub previous_camera: Camera,
    /// The size of the finished picture. Its shape is the camera's at any render size.
    pub display_size: UVec2,
    /// The size of the scene's attachments.
    pub render_size: UVec2,
    /// Render pixel p samples p + 0.5 − jitter.
    pub jitter_px: Vec2,
    /// Changes whenever the last frame says nothing about this one.
    pub cut: u64,
    /// Presentation time since the last frame.
    pub elapsed_s: f32,
}

impl Viewpoint {
    /// A camera at rest, drawn at native size without jitter, at 60 frames a second.
    pub fn still(camera: Camera, size: UVec2) -> Self {
        Self {
            camera,
            previous_camera: camera,
            display_size: size,
            render_size: size,
            jitter_px: Vec2::ZERO,
            cut: 0,
            elapsed_s: 1.0 / 60.0,
        }
    }

    /// Whether the picture's left and right edges meet.
    pub fn wraps(&self) -> bool {
        self.camera.projection == Projection::Panorama
    }

    /// How far from its centre the picture ends, if it is round, in display pixels.
    pub fn rim_px(&self) -> f32 {
        match self.camera.projection {
            Projection::Fisheye { .. } => 0.5 * self.display_size.y as f32,
            _ => f32::MAX,
        }
    }

    /// This viewpoint for shaders.
    pub fn params(&self) -> ViewParams {
        ViewParams {
            camera: self.camera.params(self.display_size),
            previous_camera: self.previous_camera.params(self.display_size),
            display_size: self.display_size.as_vec2(),
            render_size: self.render_size.as_vec2(),
            jitter_px: self.jitter_px,
        }
    }
}
