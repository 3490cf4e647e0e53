//! The journey from Earth orbit to 30 kpc above the galactic centre, looking back at Earth.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use starlens_engine::camera::direction_from_lb;

use super::ease;
use super::pose::{Anchor, Pose, aimed, facing, shortest};
use crate::universe::{BodyId, Instant, Position, System, Universe};

/// How long the whole journey takes, either way.
pub const JOURNEY_SECONDS: f64 = 36.0;

const START_HEIGHT_M: f64 = 64e6;
const END_PC: DVec3 = DVec3::new(0.0, 30_000.0, 0.0);

/// The journey sets off in the galactic plane, so that the Milky Way lies behind Earth.
const START_GAZE_LB_DEG: [f64; 2] = [20.0, 0.0];
/// Tilts the Milky Way across the picture and stands Earth's axis nearly upright.
const START_ROLL_DEG: f64 = 35.0;
/// The progress at which it begins to climb out of the plane.
const CLIMB_FROM: f64 = 0.55;

/// A travel that must turn to rejoin the route turns at about this rate.
const TURN_RAD_S: f64 = 0.8;
const SHORTEST_TRAVEL_S: f64 = 1.5;

/// How far along the whole outward journey the eye is after this long.
pub fn journey_progress_at(seconds: f64) -> f64 {
    ease(seconds / JOURNEY_SECONDS)
}

/// The journey's path at one instant. Progress is linear in the logarithm of distance.
pub struct Route {
    home: Arc<System>,
    earth: BodyId,
    start_m: f64,
    /// From Earth to the end.
    end_m: DVec3,
}

impl Route {
    pub fn new(universe: &Universe, now: Instant) -> Self {
        let (system, earth) = (universe.home(), universe.earth());
        Self {
            home: system.clone(),
            earth,
            start_m: system.record(earth).radii_m().x + START_HEIGHT_M,
            end_m: Position::from_pc(END_PC).metres_from(system.position(earth, now)),
        }
    }

    /// The eye at a progress. Beyond 0 and 1 the path runs straight on.
    pub fn pose(&self, progress: f64) -> Pose {
        let [l_deg, b_deg] = START_GAZE_LB_DEG;
        let start = facing(direction_from_lb(l_deg, b_deg), DVec3::Y)
            * DQuat::from_rotation_z(START_ROLL_DEG.to_radians());
        let end = facing(-self.end_m, DVec3::NEG_Z);
        // Climbing late keeps the disk in view at a slant until the last few kiloparsecs.
        let climb = ((progress - CLIMB_FROM) / (1.0 - CLIMB_FROM)).clamp(0.0, 1.0).powi(4);
        // From the Moon to the nearest stars the sky would stand still, so the path winds once
        // about Earth: Cygnus, Orion and Crux pass behind it, and near stars show their depth.
        let winding = DQuat::from_rotation_y(TAU * ease(progress));
        let orientation = (winding * start.slerp(end, climb)).normalize();
        let distance_m = self.start_m * (self.log_span() * progress).exp();
        let offset_m = orientation * DVec3::Z * distance_m;
        Pose { system: self.home.clone(), anchor: Anchor::Body(self.earth), offset_m, orientation }
    }

    /// The progress at a distance from Earth's centre, perhaps outside 0 to 1.
    pub fn progress_at(&self, distance_m: f64) -> f64 {
        (distance_m.max(1.0) / self.start_m).ln() / self.log_span()
    }

    fn log_span(&self) -> f64 {
        (self.end_m.length() / self.start_m).ln()
    }
}

/// An eased flight along the route, from wherever the eye was.
#[derive(Clone, Debug)]
pub struct Travel {
    from: f64,
    to: f64,
    elapsed_s: f64,
    duration_s: f64,
    /// The orbit about Earth that took the eye off the route, as a scaled axis. It unwinds.
    swing: DVec3,
    /// The turn of the head that took the eye's gaze off Earth, likewise.
    glance: DVec3,
}

impl Travel {
    /// `start` is relative to Earth's centre.
    pub fn new(route: &Route, start: &Pose, to: f64) -> Self {
        let from = route.progress_at(start.offset_m.length());
        let homeward = aimed(start.orientation, -start.offset_m);
        let swing = shortest(homeward * route.pose(from).orientation.inverse());
        let glance = shortest(homeward.inverse() * start.orientation);
        let turning_s = swing.length().max(glance.length()) / TURN_RAD_S;
        let duration_s = (JOURNEY_SECONDS * (to - from).abs()).max(turning_s + SHORTEST_TRAVEL_S);
        Self { from, to, elapsed_s: 0.0, duration_s, swing, glance }
    }

    pub fn advance(&mut self, elapsed_s: f64) {
        self.elapsed_s += elapsed_s;
    }

    pub fn has_arrived(&self) -> bool {
        self.elapsed_s >= self.duration_s
    }

    pub fn destination(&self) -> f64 {
        self.to
    }

    pub fn pose(&self, route: &Route) -> Pose {
        let mut pose = route.pose(self.progress());
        let swing_left = 1.0 - ease(self.elapsed_s / self.duration_s);
        pose.turn_about_anchor(DQuat::from_scaled_axis(self.swing * swing_left));
        // The gaze comes home first, so that Earth is in sight for most of the way.
        let glance_s = self.glance.length() / TURN_RAD_S + SHORTEST_TRAVEL_S;
        let glance_left = 1.0 - ease(self.elapsed_s / glance_s);
        pose.orientation *= DQuat::from_scaled_axis(self.glance * glance_left);
        pose
    }

    /// The progress, if the eye is on the route.
    pub fn progress_on_route(&self) -> Option<f64> {
        let never_left = self.swing.length() + self.glance.length() < 1e-6;
        let progress = self.progress();
        ((never_left || self.has_arrived()) && (0.0..=1.0).contains(&progress)).then_some(progress)
    }

    fn progress(&self) -> f64 {
        let done = ease(self.elapsed_s / self.duration_s);
        self.from * (1.0 - done) + self.to * done
    }
}
