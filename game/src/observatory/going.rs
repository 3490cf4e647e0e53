//! Going to a thing, landing on it, and centring, following or circling it.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::pose::{Anchor, LOWEST_M, Pose, aimed, arc, facing, shortest};
use super::scenery::Sightlines;
use super::{Motion, Observatory, ease, placement};
use crate::universe::{BodyId, Instant, Position, System};
use crate::view::CameraView;

/// On arrival the target spans this share of the field, or of a usual field if that is less.
const FILL: f64 = 0.62;
const USUAL_FIELD_RAD: f64 = 1.2;
/// Going again keeps this share of the height.
const CLOSER: f64 = 0.35;
/// Arrival is this far round from the light: enough for relief, and not so far as night.
const PHASE_DEG: [f64; 2] = [25.0, 55.0];
/// And at least this far from the equator, on the lit side, so that rings are open.
const LEAST_LATITUDE_DEG: f64 = 16.0;
/// Within this many radii, landing is on the ground below. From farther, it is in daylight.
const LANDS_BELOW_WITHIN_RADII: f64 = 30.0;
const LANDING_PITCH_DEG: f64 = 4.0;
const SHORTEST_TURN_S: f64 = 0.5;
const SECONDS_PER_RADIAN: f64 = 0.45;

/// Something that the eye can go to.
#[derive(Clone, Debug)]
pub struct Target {
    place: Place,
    /// That of the sphere which is framed on arrival.
    radius_m: f64,
}

#[derive(Clone, Debug)]
enum Place {
    Body(Arc<System>, BodyId),
    Point(Position),
}

impl Target {
    /// A star, planet or moon, framed to a radius that may take in its rings.
    pub fn body(system: Arc<System>, id: BodyId, radius_m: f64) -> Self {
        Self { place: Place::Body(system, id), radius_m }
    }

    /// A fixed place, such as a nebula.
    pub fn point(centre: Position, radius_m: f64) -> Self {
        Self { place: Place::Point(centre), radius_m }
    }

    fn position(&self, now: Instant) -> Position {
        match &self.place {
            Place::Body(system, id) => system.position(*id, now),
            Place::Point(centre) => *centre,
        }
    }

    /// Its number among the bodies that are drawn from a pose.
    fn id_from(&self, pose: &Pose) -> Option<BodyId> {
        match &self.place {
            Place::Body(system, id) if system.star_name() == pose.system.star_name() => Some(*id),
            _ => None,
        }
    }

    /// The step from an eye to where the target appears.
    fn seen_from(&self, pose: &Pose, now: Instant) -> DVec3 {
        match self.id_from(pose) {
            Some(id) => Sightlines::new(&pose.system, pose, now).to(id).centre_m,
            None => self.position(now).metres_from(pose.eye(now)),
        }
    }
}

/// A turn to a target, which is then kept in the centre.
#[derive(Clone, Debug)]
pub(super) struct Gaze {
    target: Target,
    /// Facing the target.
    aim: DQuat,
    /// From there to where the eye faced at first.
    turn: DVec3,
    elapsed_s: f64,
}

impl Gaze {
    fn new(target: Target, pose: &Pose, now: Instant) -> Self {
        let mut gaze = Self { target, aim: pose.orientation, turn: DVec3::ZERO, elapsed_s: 0.0 };
        gaze.take_aim(pose, now);
        Self { turn: shortest(gaze.aim.inverse() * pose.orientation), ..gaze }
    }

    fn take_aim(&mut self, pose: &Pose, now: Instant) {
        let toward = self.target.seen_from(pose, now);
        let is_level = pose.is_standing() && self.target.id_from(pose) != pose.anchor.body();
        self.aim = if is_level { facing(toward, pose.offset_m) } else { aimed(self.aim, toward) };
    }

    fn duration_s(&self) -> f64 {
        SHORTEST_TURN_S + SECONDS_PER_RADIAN * self.turn.length()
    }

    pub fn is_turning(&self) -> bool {
        self.elapsed_s < self.duration_s()
    }

    pub fn advance(&mut self, elapsed_s: f64, pose: &mut Pose, now: Instant) {
        self.elapsed_s += elapsed_s;
        self.take_aim(pose, now);
        let left = 1.0 - ease(self.elapsed_s / self.duration_s());
        pose.orientation = self.aim * DQuat::from_scaled_axis(self.turn * left);
    }
}

impl Observatory {
    /// Flies to where a target is well lit and well framed or, if it is there already, closer.
    pub fn go_to(&mut self, target: &Target, fov_rad: f64) {
        let framed_m = target.radius_m / (FILL * fov_rad.min(USUAL_FIELD_RAD) / 2.0).sin();
        let mut goal = self.arrival(target, framed_m);
        let (now, from_m) = (self.now(), self.eye().metres_from(target.position(self.now())));
        let stands_on_it = self.pose.is_standing() && self.is_following(target);
        if from_m.length() < 1.05 * framed_m && !stands_on_it {
            (goal.offset_m, goal.orientation) = (from_m, aimed(self.pose.orientation, -from_m));
            goal.set_height((goal.height_m(now) * CLOSER).max(LOWEST_M), now);
        }
        self.set_off(goal, None);
    }

    /// Flies down to stand on a body, at a latitude and east longitude or else at a likely spot.
    pub fn land(&mut self, target: &Target, place_deg: Option<[f64; 2]>) {
        let (Place::Body(system, id), now) = (&target.place, self.now()) else { return };
        let (from_m, radius_m) =
            (self.eye().metres_from(target.position(now)), system.record(*id).radii_m().x);
        let (above_m, orientation) = match from_m.length() < LANDS_BELOW_WITHIN_RADII * radius_m {
            true => (from_m, self.pose.orientation),
            false => {
                let arrival = self.arrival(target, from_m.length());
                (arrival.offset_m, arrival.orientation)
            }
        };
        let [latitude_deg, longitude_deg] =
            place_deg.unwrap_or_else(|| placement::ground_under_deg(system, *id, above_m, now));
        // What is ahead or at the top of the picture now will be ahead on the ground.
        let north = facing(-above_m, system.orientation(*id, now) * DVec3::Z);
        let ahead = north.inverse() * orientation * DVec3::new(0.0, 1.0, -1.0);
        let camera = CameraView {
            standing: Some(true),
            latitude_deg: Some(latitude_deg),
            longitude_deg: Some(longitude_deg),
            heading_deg: Some(ahead.x.atan2(ahead.y).to_degrees()),
            pitch_deg: Some(LANDING_PITCH_DEG),
            ..CameraView::default()
        };
        self.set_off(placement::by_body(&camera, system, *id, now).0, None);
    }

    /// Turns to a target, and keeps it in the centre until the player turns away.
    pub fn centre(&mut self, target: &Target) {
        self.interrupt_travel();
        self.begin(Motion::Centred(Gaze::new(target.clone(), &self.pose, self.now())));
    }

    /// Moves with a target from here on, and makes it what dragging and the wheel go by.
    pub fn follow(&mut self, target: &Target) {
        if !self.is_following(target) {
            self.interrupt_travel();
            // A star far off is only a point, and the system round the eye must stay in sight.
            let (now, present) = (self.now(), self.pose.system.clone());
            let anchor = target
                .id_from(&self.pose)
                .map_or(Anchor::Point(target.position(now)), Anchor::Body);
            self.pose.reanchor(&present, anchor, now);
        }
    }

    /// Follows a target and goes slowly round it.
    pub fn circle(&mut self, target: &Target) {
        self.follow(target);
        self.begin(Motion::Circling);
    }

    /// Whether the eye moves with this target.
    pub fn is_following(&self, target: &Target) -> bool {
        match self.pose.anchor {
            Anchor::Point(point) => point == target.position(self.now()),
            Anchor::Body(id) | Anchor::Ground(id) => target.id_from(&self.pose) == Some(id),
        }
    }

    /// Whether the eye is circling.
    pub fn is_circling(&self) -> bool {
        matches!(self.motion, Motion::Circling)
    }

    /// Whether the eye keeps something in the centre.
    pub fn is_centring(&self) -> bool {
        matches!(self.motion, Motion::Centred(_))
    }

    /// Whether a line of sight meets the body that the eye stays with.
    pub fn is_anchor_along(&self, ray: DVec3) -> bool {
        let (ground_m, offset_m) = (self.pose.ground_m(self.now()), self.pose.offset_m);
        ray.dot(offset_m) < 0.0 && offset_m.cross(ray).length() < ground_m
    }

    /// The pose at a distance from a target, on the side that the eye is on if that is lit.
    fn arrival(&self, target: &Target, distance_m: f64) -> Pose {
        let now = self.now();
        let backward = self.pose.orientation * DVec3::Z;
        let mut side = self.eye().metres_from(target.position(now)).normalize_or(backward);
        let (system, anchor, orientation) = match &target.place {
            Place::Body(system, id) if *id != system.star => {
                let pole = system.orientation(*id, now) * DVec3::Z;
                side = lit_side(side, -system.offset_m(*id, now).normalize(), pole);
                (system, Anchor::Body(*id), facing(-side, pole))
            }
            Place::Body(system, id) => {
                (system, Anchor::Body(*id), aimed(self.pose.orientation, -side))
            }
            Place::Point(centre) => {
                (self.universe.home(), Anchor::Point(*centre), aimed(self.pose.orientation, -side))
            }
        };
        Pose { system: system.clone(), anchor, offset_m: side * distance_m, orientation }
    }
}

/// The direction nearest to `side` from which a body looks its best.
fn lit_side(side: DVec3, to_light: DVec3, pole: DVec3) -> DVec3 {
    let (axis, phase) = arc(to_light, side).to_axis_angle();
    let phase = phase.clamp(PHASE_DEG[0].to_radians(), PHASE_DEG[1].to_radians());
    let side = DQuat::from_axis_angle(axis, phase) * to_light;
    let lit_pole = pole * to_light.dot(pole).signum();
    let rise = side.dot(lit_pole).max(LEAST_LATITUDE_DEG.to_radians().sin()).min(1.0);
    let level = side.reject_from_normalized(pole).normalize_or(pole.any_orthonormal_vector());
    level * (1.0 - rise * rise).sqrt() + lit_pole * rise
}
