//! Eclipses: how much of the Sun a body hides.

use std::f64::consts::PI;

use glam::DVec3;

use super::Body;

/// The share of a disc of radius 1 that another disc, `apart` from it, leaves in view.
/// `shadow.glsl` is the GPU twin.
pub(super) fn uncovered(radius: f64, apart: f64) -> f64 {
    if apart >= 1.0 + radius {
        return 1.0;
    }
    if apart <= (1.0 - radius).abs() {
        return (1.0 - radius * radius).max(0.0);
    }
    let segment = |radius: f64, to_chord: f64| {
        let cosine = (to_chord / radius).clamp(-1.0, 1.0);
        radius * radius * (cosine.acos() - cosine * (1.0 - cosine * cosine).sqrt())
    };
    let to_chord = (apart * apart + 1.0 - radius * radius) / (2.0 * apart);
    (1.0 - (segment(1.0, to_chord) + segment(radius, apart - to_chord)) / PI).clamp(0.0, 1.0)
}

impl Body {
    /// The share of the Sun that this body's globe leaves in view from `from_m`, a place relative
    /// to the eye. The Sun lies along `to_sun` and has this angular radius.
    pub(super) fn sun_left(&self, from_m: DVec3, to_sun: DVec3, sun_radius_rad: f64) -> f64 {
        // Squashed into a unit sphere, the globe has a round outline.
        let to_centre = self.unit_sphere_from_world(self.centre_m - from_m);
        if to_centre.length() <= 1.0 {
            return 1.0;
        }
        let apart_rad = angle_between(to_centre, self.unit_sphere_from_world(to_sun));
        uncovered(to_centre.length_recip().asin() / sun_radius_rad, apart_rad / sun_radius_rad)
    }

    /// Whether this body's penumbra touches `other`, its air or its rings.
    pub(super) fn shades(&self, other: &Body, sun_radius_rad: f64) -> bool {
        let (step_m, to_sun) = (self.centre_m - other.centre_m, other.to_sun_m.normalize());
        let reach_m =
            self.radii_m.max_element() + other.reach_m() + step_m.length() * sun_radius_rad;
        step_m.dot(to_sun) > 0.0 && step_m.reject_from_normalized(to_sun).length() < reach_m
    }
}

/// Exact for the tiny angles of distant discs, where an arccosine is not.
pub(super) fn angle_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_agrees_with_counting_points() {
        let grid = || (0..400).map(|step| (f64::from(step) + 0.5) / 200.0 - 1.0);
        for (radius, apart) in [(1.0, 1.0), (0.3, 0.2), (0.3, 0.9), (1.05, 0.1), (300.0, 300.4)] {
            let points = grid().flat_map(|x| grid().map(move |y| (x, y)));
            let seen = points.filter(|&(x, y)| x.hypot(y) < 1.0 && (x - apart).hypot(y) > radius);
            let counted = seen.count() as f64 / (PI * 200.0 * 200.0);
            assert!((uncovered(radius, apart) - counted).abs() < 2e-3, "{radius} at {apart}");
        }
    }
}
