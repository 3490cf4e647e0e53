//! Where the eye is, kept relative to something near it so that nothing shakes.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3};
use starlens_engine::camera::{Camera, Projection};

use crate::universe::{BodyId, Instant, METRES_PER_LIGHT_SECOND, Position, System};

/// The eye comes no nearer the ground than eye level.
pub const LOWEST_M: f64 = 2.0;
/// The wheel stops at 110,000 light years, a little past the end of the journey.
const HIGHEST_M: f64 = 110_000.0 * 365.25 * 86_400.0 * METRES_PER_LIGHT_SECOND;
/// Far from a body, a drag the height of the picture orbits by this much.
const FASTEST_ORBIT_RAD: f64 = 2.5;

/// What the eye moves with and orbits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// A fixed place in the galaxy.
    Point(Position),
    /// A body's centre.
    Body(BodyId),
    /// A body's centre, and its rotation too.
    Ground(BodyId),
}

impl Anchor {
    pub fn body(self) -> Option<BodyId> {
        match self {
            Self::Point(_) => None,
            Self::Body(id) | Self::Ground(id) => Some(id),
        }
    }

    pub fn position(self, system: &System, now: Instant) -> Position {
        match self {
            Self::Point(position) => position,
            Self::Body(id) | Self::Ground(id) => system.position(id, now),
        }
    }
}

/// The eye's place and direction, in world axes.
#[derive(Clone, Debug)]
pub struct Pose {
    /// The system whose bodies are drawn.
    pub system: Arc<System>,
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

/// `orientation` turned the shortest way to face `forward`.
pub fn aimed(orientation: DQuat, forward: DVec3) -> DQuat {
    let facing_now = orientation * DVec3::NEG_Z;
    (arc(facing_now, forward.normalize_or(facing_now)) * orientation).normalize()
}

/// The shortest turn between two unit vectors. glam's rounds the smallest turns to none.
pub fn arc(from: DVec3, to: DVec3) -> DQuat {
    let axis = from.cross(to);
    let angle = axis.length().atan2(from.dot(to));
    DQuat::from_axis_angle(axis.normalize_or(from.any_orthonormal_vector()), angle)
}

/// A turn as a scaled axis, by the short way round.
pub fn shortest(turn: DQuat) -> DVec3 {
    (turn * turn.w.signum()).to_scaled_axis()
}

/// The distance from a body's centre to its ground, along a direction in world axes.
pub fn ground_toward_m(system: &System, id: BodyId, direction: DVec3, now: Instant) -> f64 {
    system.record(id).radius_toward_m(system.orientation(id, now).inverse() * direction)
}

impl Pose {
    pub fn eye(&self, now: Instant) -> Position {
        self.anchor.position(&self.system, now).moved_by(self.offset_m)
    }

    pub fn is_standing(&self) -> bool {
        matches!(self.anchor, Anchor::Ground(_))
    }

    /// The distance from the anchor to the ground under the eye.
    pub fn ground_m(&self, now: Instant) -> f64 {
        self.anchor.body().map_or(0.0, |id| ground_toward_m(&self.system, id, self.offset_m, now))
    }

    pub fn height_m(&self, now: Instant) -> f64 {
        self.offset_m.length() - self.ground_m(now)
    }

    /// Changes what the eye stays with, without moving it.
    pub fn reanchor(&mut self, system: &Arc<System>, anchor: Anchor, now: Instant) {
        let from = self.anchor.position(&self.system, now);
        let to = anchor.position(system, now);
        if from != to {
            self.offset_m = from.moved_by(self.offset_m).metres_from(to);
        }
        (self.system, self.anchor) = (Arc::clone(system), anchor);
    }

    /// Turns a standing eye as far as the ground has turned.
    pub fn carry(&mut self, then: Instant, now: Instant) {
        if let (Anchor::Ground(id), true) = (self.anchor, then != now) {
            let [before, after] = [then, now].map(|instant| self.system.orientation(id, instant));
            self.turn_about_anchor(after * before.inverse());
        }
    }

    pub fn turn_about_anchor(&mut self, turn: DQuat) {
        self.offset_m = turn * self.offset_m;
        self.orientation = (turn * self.orientation).normalize();
    }

    /// Goes round the anchor at one height, so that it turns with the pointer.
    pub fn orbit(&mut self, moved: DVec2, fov_rad: f64, now: Instant) {
        let (right, up) = (self.orientation * DVec3::X, self.orientation * DVec3::Y);
        let ground_m = self.ground_m(now);
        let height_m = self.offset_m.length() - ground_m;
        if self.is_standing() || height_m <= 0.0 {
            return self.look(moved * fov_rad);
        }
        // Close in, the ground keeps pace with the pointer.
        let angle = moved * (fov_rad * height_m / ground_m).min(FASTEST_ORBIT_RAD);
        self.turn_about_anchor(DQuat::from_scaled_axis(-(up * angle.x + right * angle.y)));
        self.set_height(height_m, now);
    }

    /// Multiplies the height above the ground.
    pub fn dolly(&mut self, factor: f64, now: Instant) {
        let height_m = self.height_m(now);
        self.set_height((height_m * factor).clamp(LOWEST_M, HIGHEST_M.max(height_m)), now);
    }

    pub fn set_height(&mut self, height_m: f64, now: Instant) {
        self.offset_m = self.offset_m.normalize_or(self.orientation * DVec3::Z);
        self.offset_m *= self.ground_m(now) + height_m;
    }

    /// Turns left and up on the spot. A standing eye keeps its horizon level.
    pub fn look(&mut self, angle: DVec2) {
        let (yaw_axis, rise) = if self.is_standing() {
            let zenith = self.offset_m.normalize_or(DVec3::Y);
            let pitch = FRAC_PI_2 - zenith.angle_between(self.orientation * DVec3::NEG_Z);
            (zenith, (pitch + angle.y).clamp(-FRAC_PI_2, FRAC_PI_2) - pitch)
        } else {
            (self.orientation * DVec3::Y, angle.y)
        };
        let turned = DQuat::from_axis_angle(yaw_axis, angle.x) * self.orientation;
        self.orientation = (turned * DQuat::from_rotation_x(rise)).normalize();
    }
}
