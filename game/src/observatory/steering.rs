//! The eye under the player's hand: dragging, the wheel and free flight.

use glam::{DQuat, DVec2, DVec3};
use starlens_engine::photometry::METRES_PER_PC;

use super::neighbourhood::{be_captured, find_footing, is_barred, keep_above_ground, nearest_body};
use super::pose::{Anchor, Pose, arc};
use super::{Motion, Observatory};
use crate::universe::Instant;

/// A notch of the wheel changes height, or the speed of flight, by this natural logarithm.
const LOG_PER_NOTCH: f64 = 0.25;
/// The wheel's steps, and keys going down and up, are smoothed over about this long.
const LAG_S: f64 = 0.1;
/// A held key does the work of this many notches a second.
const NOTCHES_PER_S: f64 = 6.0;
/// Flight covers the distance to the nearest thing in about a second, or this if that is nearer.
const LEAST_ROOM_M: f64 = 10.0;
/// Flight slows toward a nebula's centre, but only to this room, since nothing is there.
const LEAST_ROOM_AT_POINT_M: f64 = METRES_PER_PC;
const BOOST: f64 = 6.0;
/// The wheel can make flight this many e-folds faster or slower.
const MOST_LOG_PACE: f64 = 5.0;
const TURN_FIELDS_PER_S: f64 = 0.8;
const ROLL_RAD_S: f64 = 1.0;
const ORBIT_PICTURES_PER_S: f64 = 0.4;

/// The held controls, each from −1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Helm {
    /// Right, up and backward.
    pub thrust: DVec3,
    /// Up, left and counterclockwise.
    pub turn: DVec3,
    /// Round the anchor, like a drag to the right and down.
    pub orbit: DVec2,
    /// Toward the anchor.
    pub approach: f64,
    /// Faster.
    pub boost: f64,
}

impl Helm {
    /// Whether it moves the eye.
    pub fn is_steering(&self) -> bool {
        Self { boost: 0.0, ..*self } != Self::default()
    }

    fn eased_toward(self, wish: Self, elapsed_s: f64) -> Self {
        let kept = (-elapsed_s / LAG_S).exp();
        let ease = |now: f64, wish: f64| match (now - wish) * kept {
            left if left.abs() < 1e-2 => wish,
            left => wish + left,
        };
        let ease_all = |now: DVec3, wish: DVec3| {
            DVec3::from_array(std::array::from_fn(|axis| ease(now[axis], wish[axis])))
        };
        Self {
            thrust: ease_all(self.thrust, wish.thrust),
            turn: ease_all(self.turn, wish.turn),
            orbit: ease_all(self.orbit.extend(0.0), wish.orbit.extend(0.0)).truncate(),
            // The wheel's own glide smooths it.
            approach: wish.approach,
            boost: ease(self.boost, wish.boost),
        }
    }
}

/// What the player has asked for and the eye is still doing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steering {
    wish: Helm,
    helm: Helm,
    fov_rad: f64,
    log_height_owed: f64,
    log_pace: f64,
}

impl Steering {
    pub fn is_moving(&self) -> bool {
        self.wish.is_steering() || self.helm.is_steering() || self.log_height_owed != 0.0
    }
}

impl Observatory {
    /// Orbits, or looks around when standing. `moved` is right and down, in picture heights.
    pub fn drag(&mut self, moved: DVec2, fov_rad: f64) {
        if moved != DVec2::ZERO && moved.is_finite() {
            self.begin(Motion::Still);
            self.try_move(|pose, now| pose.orbit(moved, fov_rad, now));
        }
    }

    /// Turns on the spot, so that the sky moves with the pointer.
    pub fn look(&mut self, moved: DVec2, fov_rad: f64) {
        if moved != DVec2::ZERO && moved.is_finite() {
            self.begin(Motion::Still);
            self.pose.look(moved * fov_rad);
        }
    }

    /// Glides closer for positive notches and farther for negative ones. In flight it sets the speed.
    pub fn wheel(&mut self, notches: f64) {
        if notches == 0.0 || !notches.is_finite() {
            return;
        }
        let change = notches.clamp(-400.0, 400.0) * LOG_PER_NOTCH;
        if self.is_flying() {
            let log_pace = &mut self.steering.log_pace;
            *log_pace = (*log_pace + change).clamp(-MOST_LOG_PACE, MOST_LOG_PACE);
            return;
        }
        self.interrupt_travel();
        self.steering.log_height_owed -= change;
    }

    /// Sets the held controls, until the next call. Turning is slower through a long lens.
    pub fn steer(&mut self, helm: Helm, fov_rad: f64) {
        (self.steering.wish, self.steering.fov_rad) = (helm, fov_rad);
    }

    /// Whether a flight control is held.
    pub fn is_flying(&self) -> bool {
        self.steering.wish.thrust != DVec3::ZERO
    }

    /// How many times its natural speed the wheel has made flight.
    pub fn pace(&self) -> f64 {
        self.steering.log_pace.exp()
    }

    pub(super) fn advance_steering(&mut self, elapsed_s: f64) {
        let Steering { wish, helm, fov_rad, .. } = self.steering;
        let helm = helm.eased_toward(wish, elapsed_s);
        self.steering.helm = helm;
        let now = self.clock.now;

        self.drag(helm.orbit * ORBIT_PICTURES_PER_S * elapsed_s, fov_rad);
        self.look(DVec2::new(helm.turn.y, helm.turn.x) * TURN_FIELDS_PER_S * elapsed_s, fov_rad);
        if helm.turn.z != 0.0 {
            self.begin(Motion::Still);
            self.pose.orientation *= DQuat::from_rotation_z(helm.turn.z * ROLL_RAD_S * elapsed_s);
        }
        if helm.thrust != DVec3::ZERO {
            self.interrupt_travel();
            self.fly(helm.thrust * self.pace() * BOOST.powf(helm.boost) * elapsed_s);
        } else {
            self.wheel(helm.approach * NOTCHES_PER_S * elapsed_s);
        }

        let owed = self.steering.log_height_owed;
        if owed != 0.0 {
            let left = owed * (-elapsed_s / LAG_S).exp();
            let left = if left.abs() < 1e-4 { 0.0 } else { left };
            let is_free = self.try_move(|pose, now| pose.dolly((owed - left).exp(), now));
            self.steering.log_height_owed = if is_free { left } else { 0.0 };
            if let Anchor::Point(_) = self.pose.anchor {
                self.stars.update(&mut self.pose, &self.universe, now);
            }
            find_footing(&mut self.pose, now);
        }
    }

    /// `step` is in camera axes, in units of the room around the eye.
    fn fly(&mut self, step: DVec3) {
        let (pose, now) = (&mut self.pose, self.clock.now);
        let among_stars_m = self.stars.update(pose, &self.universe, now);
        let nearest = nearest_body(pose, now);
        let room_m = nearest
            .height_m
            .min(among_stars_m)
            .min(pose.offset_m.length().max(LEAST_ROOM_AT_POINT_M));
        // Half the height cannot reach any body, and a thousandth of a radius cannot cross one.
        let longest_m = (nearest.height_m / 2.0).max(nearest.radius_m / 1e3);
        let step_m =
            (pose.orientation * step * room_m.max(LEAST_ROOM_M)).clamp_length_max(longest_m);
        self.try_move(|pose, _| {
            let zenith = pose.offset_m.normalize_or(DVec3::Y);
            pose.offset_m += step_m;
            if pose.is_standing() {
                let levelling = arc(zenith, pose.offset_m.normalize_or(zenith));
                pose.orientation = (levelling * pose.orientation).normalize();
            }
        });
        let nearest = nearest_body(&self.pose, now);
        be_captured(&mut self.pose, nearest, now);
        find_footing(&mut self.pose, now);
    }

    /// Makes a move unless its way is barred, and says whether it did.
    pub(super) fn try_move(&mut self, change: impl FnOnce(&mut Pose, Instant)) -> bool {
        let (mut moved, now) = (self.pose.clone(), self.now());
        change(&mut moved, now);
        let is_free = !is_barred(&self.pose, &moved, now);
        if is_free {
            // An eye at a body's centre may turn there.
            if moved.offset_m != self.pose.offset_m {
                keep_above_ground(&mut moved, now);
            }
            self.pose = moved;
        }
        is_free
    }
}
