//! Where the eye is, kept relative to something near it so that nothing shakes.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec2, DVec3};
use starlens_engine::camera::{Camera, Projection};

use crate::universe::{BodyId, Instant, METRES_PER_LIGHT_SECOND, Position, System};

/// The wheel stops at eye level.
const LOWEST_M: f64 = 2.0;
/// And at 110,000 light years, a little past the end of the journey.
const HIGHEST_M: f64 = 110_000.0 * 365.25 * 86_400.0 * METRES_PER_LIGHT_SECOND;
/// Far from a body, a drag the height of the picture orbits by this much.
const FASTEST_ORBIT_RAD: f64 = 2.5;

/// What the eye moves with and orbits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    GalacticCentre,
    /// A body's centre.
    Body(BodyId),
    /// A body's centre, and its rotation too.
    Ground(BodyId),
}

impl Anchor {
    pub fn body(self) -> Option<BodyId> {
        match self {
            Self::GalacticCentre => None,
            Self::Body(id) | Self::Ground(id) => Some(id),
        }
    }

    pub fn position(self, system: &System, now: Instant) -> Position {
        self.body().map_or(Position::GALACTIC_CENTRE, |id| system.position(id, now))
    }
}

/// The eye's place and direction, in world axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub anchor: Anchor,
    /// From the anchor to the eye.
    pub offset_m: DVec3,
    pub orientation: DQuat,
}

/// The orientation that faces `forward` with `up` as near the top as it can be.
pub fn facing(forward: DVec3, up: DVec3) -> DQuat {
    let forward = forward.normalize_or(DVec3::X);
    Camera::looking(DVec3::ZERO, forward, up.normalize_or(DVec3::Y), Projection::Panorama)
        .orientation
}

impl Pose {
    /// The distance from the anchor to the ground under the eye.
    pub fn ground_m(&self, system: &System, now: Instant) -> f64 {
        self.anchor.body().map_or(0.0, |id| {
            system.record(id).radius_toward_m(system.orientation(id, now).inverse() * self.offset_m)
        })
    }

    pub fn turn_about_anchor(&mut self, turn: DQuat) {
        self.offset_m = turn * self.offset_m;
        self.orientation = (turn * self.orientation).normalize();
    }

    /// Moves the picture with the pointer.
    pub fn drag(&mut self, moved: DVec2, fov_rad: f64, system: &System, now: Instant) {
        let (right, up) = (self.orientation * DVec3::X, self.orientation * DVec3::Y);
        let ground_m = self.ground_m(system, now);
        let height_m = self.offset_m.length() - ground_m;
        if matches!(self.anchor, Anchor::Ground(_)) || height_m <= 0.0 {
            return self.look_around(moved * fov_rad);
        }
        // Close in, the ground keeps pace with the pointer.
        let angle = moved * (fov_rad * height_m / ground_m).min(FASTEST_ORBIT_RAD);
        self.turn_about_anchor(DQuat::from_scaled_axis(-(up * angle.x + right * angle.y)));
        self.set_height(height_m, system, now);
    }

    /// Multiplies the height above the ground.
    pub fn dolly(&mut self, factor: f64, system: &System, now: Instant) {
        let height_m = self.offset_m.length() - self.ground_m(system, now);
        let wanted_m = (height_m * factor).clamp(LOWEST_M, HIGHEST_M.max(height_m));
        self.set_height(wanted_m, system, now);
    }

    fn set_height(&mut self, height_m: f64, system: &System, now: Instant) {
        let outward = self.offset_m.normalize_or(self.orientation * DVec3::Z);
        self.offset_m = outward;
        self.offset_m *= self.ground_m(system, now) + height_m;
    }

    /// Turns on the spot, keeping the horizon level.
    fn look_around(&mut self, angle: DVec2) {
        let zenith = match self.anchor {
            Anchor::Ground(_) => self.offset_m.normalize_or(DVec3::Y),
            _ => DVec3::Y,
        };
        let pitch = FRAC_PI_2 - zenith.angle_between(self.orientation * DVec3::NEG_Z);
        let rise = (pitch + angle.y).clamp(-FRAC_PI_2, FRAC_PI_2) - pitch;
        let turned = DQuat::from_axis_angle(zenith, angle.x) * self.orientation;
        self.orientation = (turned * DQuat::from_rotation_x(rise)).normalize();
    }
}
