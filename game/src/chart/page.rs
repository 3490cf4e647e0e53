//! The picture's plane: where directions fall on it, and where it ends.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, UVec2};
use starlens_engine::camera::{Camera, NEAR_M, Projection};

/// One frame's camera, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub camera: Camera,
    pub size_px: DVec2,
    pub px_per_pt: f64,
    /// At the centre.
    pub pixel_rad: f64,
    pub forward: DVec3,
    /// From the centre to the farthest corner.
    pub reach_rad: f64,
    /// The same, as a chord of the unit sphere.
    reach_chord: f64,
    size: UVec2,
    is_dome: bool,
}

impl Page {
    /// `dome_text` turns a fisheye's text toward its centre.
    pub fn new(camera: Camera, size: UVec2, px_per_pt: f64, dome_text: bool) -> Self {
        let (size_px, pixel_rad) = (size.as_dvec2(), camera.pixel_angle_rad(size.y));
        let reach_rad = match camera.projection {
            Projection::Perspective { .. } => (0.5 * size_px.length() * pixel_rad).atan(),
            Projection::Fisheye { fov_rad } => 0.5 * fov_rad,
            Projection::Panorama => PI,
        };
        Self {
            camera,
            size_px,
            px_per_pt,
            pixel_rad,
            forward: camera.forward(),
            reach_rad,
            reach_chord: 2.0 * (0.5 * reach_rad).sin(),
            size,
            is_dome: dome_text && matches!(camera.projection, Projection::Fisheye { .. }),
        }
    }

    pub fn is_flat(&self) -> bool {
        matches!(self.camera.projection, Projection::Perspective { .. })
    }

    pub fn wraps(&self) -> bool {
        self.camera.projection == Projection::Panorama
    }

    /// The angle of one point at the centre.
    pub fn point_rad(&self) -> f64 {
        self.pixel_rad * self.px_per_pt
    }

    /// False if nothing within `chord` of a unit direction is in view.
    pub fn may_show(&self, direction: DVec3, chord: f64) -> bool {
        direction.distance_squared(self.forward) <= (self.reach_chord + chord + 1e-9).powi(2)
    }

    /// Where a direction falls, perhaps outside the picture.
    pub fn place(&self, direction: DVec3) -> Option<DVec2> {
        Some(self.camera.project_unbounded(direction, self.size)? * self.size_px)
    }

    /// The unit direction at a place, or straight behind for one beyond a fisheye's rim.
    pub fn ray(&self, place_px: DVec2) -> DVec3 {
        self.camera.ray(place_px / self.size_px, self.size).unwrap_or(-self.forward)
    }

    /// The scene's reversed depth at a distance along a unit direction.
    pub fn depth(&self, direction: DVec3, distance_m: f64) -> f32 {
        let along_axis = if self.is_flat() { direction.dot(self.forward) } else { 1.0 };
        (NEAR_M / (distance_m * along_axis).max(NEAR_M)) as f32
    }

    /// The shortest step between two places, which in a panorama may cross the seam.
    pub fn step(&self, from_px: DVec2, to_px: DVec2) -> DVec2 {
        let mut step = to_px - from_px;
        if self.wraps() && step.x.abs() > 0.5 * self.size_px.x {
            step.x -= self.size_px.x.copysign(step.x);
        }
        step
    }

    /// How far inside the picture's edge a place is.
    pub fn inset_px(&self, place_px: DVec2) -> f64 {
        let corner = (place_px - 0.5 * self.size_px).abs();
        let inset = 0.5 * self.size_px - corner;
        match self.camera.projection {
            Projection::Perspective { .. } => inset.min_element(),
            Projection::Fisheye { .. } => inset.x.min(0.5 * self.size_px.y - corner.length()),
            Projection::Panorama => inset.y,
        }
    }

    /// The unit vector along which text at a place runs.
    pub fn baseline(&self, place_px: DVec2) -> DVec2 {
        let down = if self.is_dome { place_px - 0.5 * self.size_px } else { DVec2::Y };
        -down.normalize_or(DVec2::Y).perp()
    }

    /// The radius in the picture of a sphere, which a projection may stretch away from its centre.
    pub fn radius_px(&self, centre_m: DVec3, radius_m: f64) -> f64 {
        let (direction, distance_m) = centre_m.normalize_and_length();
        let plain_px = (radius_m / distance_m).min(1.0).asin() / self.pixel_rad;
        let stretched = || {
            let centre_px = self.place(direction)?;
            let across = self.ray(centre_px + DVec2::X).distance(direction);
            Some(plain_px * (self.pixel_rad / across).clamp(1.0, 4.0))
        };
        (plain_px > 1.0).then(stretched).flatten().unwrap_or(plain_px)
    }
}
