//! What a body's relief means for the eye: whether it is worth a mesh, and what it hides.

use glam::{DVec3, FloatExt};

use super::shadow::uncovered;
use super::{BodiesFrame, Body};
use crate::camera::Viewpoint;
use crate::scene::terrain::{Relief, Site};

/// Relief rises out of the smooth globe as its tallest peak grows between these heights on the
/// horizon, in display pixels.
const RISES_PX: [f64; 2] = [3.0, 6.0];
/// However few the pixels, it has risen by the time the eye is this many such peaks high.
const RISES_PEAKS: [f64; 2] = [8.0, 4.0];
/// And it never rises for an eye that is this many radii high.
const RISES_RADII: [f64; 2] = [12.0, 8.0];

impl Body {
    pub(super) fn relief(&self) -> Option<Relief<'_>> {
        Some(Relief::new(self.surface.terrain.as_ref()?, self.radii_m.x))
    }

    /// The eye's height above the ground under it. From afar it allows for the tallest peak.
    pub(super) fn clearance_m(&self) -> f64 {
        let height_m = self.eye_height() * self.radii_m.min_element();
        let ground_m = self.relief().map_or(0.0, |relief| match self.is_among_peaks(&relief) {
            true => relief.height_m(self.unit_sphere_from_world(-self.centre_m).normalize()),
            false => relief.tallest_m(),
        });
        height_m - ground_m
    }

    /// The share of the Sun's disc that mountains leave in view.
    pub(super) fn sun_over_skyline(&self, to_sun: DVec3, sun_radius_rad: f64) -> f64 {
        const MOST_STEPS: usize = 64;
        /// A ridge is an edge this many times as wide as the Sun.
        const RIDGE_RADII: f64 = 50.0;

        let Some(relief) = self.relief().filter(|it| self.is_among_peaks(it)) else { return 1.0 };
        let eye = self.unit_sphere_from_world(-self.centre_m);
        let per_m = self.unit_sphere_from_world(to_sun);
        let (mut distance_m, mut least_rad) = (self.clearance_m().max(0.5), f64::INFINITY);
        for _ in 0..MOST_STEPS {
            let (up, radii) = (eye + per_m * distance_m).normalize_and_length();
            let height_m = (radii - 1.0) * self.radii_m.x;
            if least_rad < -sun_radius_rad || (height_m > relief.tallest_m() && up.dot(per_m) > 0.0)
            {
                break;
            }
            let gap_m = height_m - relief.blurred_height_m(up, distance_m / 200.0);
            least_rad = least_rad.min(gap_m / distance_m);
            distance_m += (1.5 * gap_m).max(0.03 * distance_m);
        }
        uncovered(RIDGE_RADII, RIDGE_RADII + least_rad / sun_radius_rad)
    }

    fn is_among_peaks(&self, relief: &Relief) -> bool {
        self.eye_height() * self.radii_m.x < RISES_PEAKS[1] * relief.tallest_m()
    }
}

impl BodiesFrame {
    /// The one body, if any, whose ground is near enough to stand out from its ellipsoid.
    pub(super) fn site(&self, viewpoint: &Viewpoint) -> Option<(u32, Site<'_>)> {
        let heights = self.bodies.iter().map(|body| (body, body.eye_height()));
        let (body, height) = heights.filter(|it| it.1 > 0.0).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let relief = body.relief()?;
        let tallest = relief.tallest_m() / body.radii_m.x;
        let pixel_rad = viewpoint.camera.pixel_angle_rad(viewpoint.display_size.y);
        let tallest_px = tallest / (height * (2.0 + height)).sqrt() / pixel_rad;
        let rise = (tallest_px.smoothstep(RISES_PX[0], RISES_PX[1]))
            .max((height / tallest).smoothstep(RISES_PEAKS[0], RISES_PEAKS[1]))
            * height.smoothstep(RISES_RADII[0], RISES_RADII[1]);
        (rise > 0.0).then(|| {
            let eye = body.unit_sphere_from_world(-body.centre_m);
            let ground_m = rise * relief.height_m(eye.normalize());
            let (radii_m, orientation) = (body.radii_m, body.orientation);
            (body.id, Site { relief, radii_m, orientation, eye, rise, ground_m })
        })
    }
}
