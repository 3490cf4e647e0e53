//! A flight from any pose to any other.
//!
//! The eye leaves and arrives exponentially along a straight line, which bends round any body in
//! its way. Both ends may move, so everything is worked out afresh for each instant.

use glam::{DQuat, DVec3, FloatExt};

use super::ease;
use super::neighbourhood::nearest_body;
use super::pose::{LOWEST_M, Pose, aimed, ground_toward_m, shortest};
use crate::universe::{BodyId, Instant, Position, System};

const SHORTEST_S: f64 = 1.2;
const SECONDS_PER_E_FOLD: f64 = 0.12;
const SECONDS_PER_RADIAN: f64 = 0.5;
/// Nearly all the distance is covered in the middle few e-folds, which get this many more.
const MIDDLE_E_FOLDS: f64 = 10.0;
/// On a long trip, the share of the time spent turning to the goal, and then to the final heading.
const TURNING_SHARE: f64 = 0.35;
/// A body bends a line that passes within this many radii of its centre.
const BENDS_WITHIN_RADII: f64 = 3.0;
/// The least height gained for each metre away from either end.
const CLIMB: f64 = 0.5;
/// The gaze is carried back from the end in steps, so that no one step is a half turn.
const GAZE_STEPS: u32 = 8;

/// Two poses, each with the instant at which it was taken.
#[derive(Clone, Debug)]
pub struct Trip {
    ends: [(Pose, Instant); 2],
    /// How far the nearest ground is from each end.
    scales_m: [f64; 2],
}

impl Trip {
    pub fn between(from: (Pose, Instant), to: (Pose, Instant)) -> Self {
        let ends = [from, to];
        let scales_m = ends.each_ref().map(|(pose, then)| {
            nearest_body(pose, *then).height_m.min(pose.offset_m.length()).max(LOWEST_M)
        });
        Self { ends, scales_m }
    }

    /// A time that neither hurries nor bores.
    pub fn duration_s(&self, now: Instant) -> f64 {
        let path = Path::new(self, now);
        let [first, last] = path.bounds().map(dwelt);
        let (_, turns) = path.turns();
        let turning_rad = turns.into_iter().map(DVec3::length).sum::<f64>();
        SHORTEST_S + SECONDS_PER_E_FOLD * (last - first) + SECONDS_PER_RADIAN * turning_rad
    }

    /// The eye after a share of the time, 0 to 1.
    pub fn pose(&self, share: f64, now: Instant) -> Pose {
        let path = Path::new(self, now);
        if share <= 0.0 || share >= 1.0 {
            return path.ends[usize::from(share >= 1.0)].clone();
        }
        let [first, last] = path.bounds();
        let along = undwelt(dwelt(first).lerp(dwelt(last), ease(share)));
        let (end, step_m) = path.point(along);
        let (middle, [to_goal, to_heading]) = path.turns();
        let turning = 1_f64.lerp(TURNING_SHARE, path.longness());
        let orientation = path.toward_goal(along)
            * DQuat::from_scaled_axis(to_goal * (1.0 - ease(share / turning)))
            * middle
            * DQuat::from_scaled_axis(to_heading * (1.0 - ease((1.0 - share) / turning)));
        let end = &path.ends[end];
        Pose {
            offset_m: end.offset_m + step_m,
            orientation: orientation.normalize(),
            ..end.clone()
        }
    }
}

/// Stretches the middle of a trip.
fn dwelt(along: f64) -> f64 {
    along + MIDDLE_E_FOLDS / 2.0 * (along / 2.0).tanh()
}

fn undwelt(stretched: f64) -> f64 {
    // From zero, Newton's method closes in on this S-shaped curve from one side.
    (0..12).fold(0.0, |along: f64, _| {
        let slope = 1.0 + MIDDLE_E_FOLDS / 4.0 / (along / 2.0).cosh().powi(2);
        along - (dwelt(along) - stretched) / slope
    })
}

/// A trip at one instant. A place `along` it is the logarithm of the distance come over that left.
struct Path {
    ends: [Pose; 2],
    eyes: [Position; 2],
    scales_m: [f64; 2],
    direction: DVec3,
    length_m: f64,
    obstacles: Vec<Obstacle>,
    now: Instant,
}

struct Obstacle {
    /// The end whose system it is in.
    end: usize,
    id: BodyId,
    radius_m: f64,
    /// From its centre to each end, and each end's height above it.
    to_ends_m: [DVec3; 2],
    heights_m: [f64; 2],
    /// Square to the line and away from its centre: 1 long if the line hits that, 0 if it grazes.
    aside: DVec3,
}

impl Path {
    fn new(trip: &Trip, now: Instant) -> Self {
        let ends = trip.ends.clone().map(|(mut pose, then)| {
            pose.carry(then, now);
            pose
        });
        let eyes = ends.each_ref().map(|pose| pose.eye(now));
        let (direction, length_m) = eyes[1].metres_from(eyes[0]).normalize_and_length();
        let scales_m = trip.scales_m;
        let mut path = Self { ends, eyes, scales_m, direction, length_m, obstacles: vec![], now };
        let is_one_system = path.system(0).star_name() == path.system(1).star_name();
        let bodies = (usize::from(is_one_system)..2)
            .flat_map(|end| path.system(end).ids().map(move |id| (end, id)));
        path.obstacles = bodies.filter_map(|(end, id)| path.obstacle(end, id)).collect();
        path
    }

    fn system(&self, end: usize) -> &System {
        &self.ends[end].system
    }

    fn obstacle(&self, end: usize, id: BodyId) -> Option<Obstacle> {
        let system = self.system(end);
        let centre = system.position(id, self.now);
        let radius_m = system.record(id).radii_m().max_element();
        let to_ends_m = self.eyes.map(|eye| eye.metres_from(centre));
        let (near_m, onward) = match to_ends_m[0].length() < to_ends_m[1].length() {
            true => (to_ends_m[0], self.direction),
            false => (to_ends_m[1], -self.direction),
        };
        let closest_m = near_m + onward * (-near_m.dot(onward)).clamp(0.0, self.length_m);
        (closest_m.length() < BENDS_WITHIN_RADII * radius_m).then(|| {
            let miss_m = near_m.reject_from_normalized(onward);
            let side = match miss_m.length() > 1e-3 * radius_m {
                true => miss_m.normalize(),
                false => self.direction.any_orthonormal_vector(),
            };
            let height_m =
                |to_m: DVec3| to_m.length() - ground_toward_m(system, id, to_m, self.now);
            Obstacle {
                end,
                id,
                radius_m,
                to_ends_m,
                heights_m: to_ends_m.map(|to_m| height_m(to_m).max(0.0)),
                aside: side * (1.0 - closest_m.length() / radius_m).max(0.0),
            }
        })
    }

    fn bounds(&self) -> [f64; 2] {
        let [from_m, to_m] = self.scales_m;
        [(from_m / (self.length_m + to_m)).ln(), ((self.length_m + from_m) / to_m).ln()]
    }

    /// 0 for a change of framing, and 1 for a voyage.
    fn longness(&self) -> f64 {
        let [first, last] = self.bounds();
        (last - first).smoothstep(1.0, 6.0)
    }

    /// The nearer end, and the step from it to a place. From the farther, rounding would shake it.
    fn point(&self, along: f64) -> (usize, DVec3) {
        let ([from_m, to_m], ratio) = (self.scales_m, along.exp());
        let come_m = ((ratio * (self.length_m + to_m) - from_m) / (1.0 + ratio)).max(0.0);
        let left_m = ((self.length_m + from_m - ratio * to_m) / (1.0 + ratio)).max(0.0);
        let end = usize::from(left_m < come_m);
        let mut step_m = self.direction * [come_m, -left_m][end];
        for Obstacle { end: owner, id, radius_m, to_ends_m, heights_m, aside } in &self.obstacles {
            let reach_m = soft_least([come_m, left_m, *radius_m]);
            let past_radii = (to_ends_m[end] + step_m).dot(self.direction) / radius_m;
            step_m += aside * reach_m / (1.0 + (past_radii / BENDS_WITHIN_RADII).powi(4));

            let (outward, distance_m) = (to_ends_m[end] + step_m).normalize_and_length();
            let height_m =
                distance_m - ground_toward_m(self.system(*owner), *id, outward, self.now);
            let climbs_m = [heights_m[0] + CLIMB * come_m, heights_m[1] + CLIMB * left_m];
            let lack_m = soft_least([climbs_m[0], climbs_m[1], *radius_m]) - height_m;
            step_m += outward * soft_positive(lack_m, CLIMB / 2.0 * reach_m);
        }
        (end, step_m)
    }

    /// The orientation that faces the last anchor from a place, with no needless roll after it.
    fn toward_goal(&self, along: f64) -> DQuat {
        let goal = self.ends[1].anchor.position(self.system(1), self.now);
        let from_ends_m = [goal.metres_from(self.eyes[0]), -self.ends[1].offset_m];
        let last = self.bounds()[1];
        (0..=GAZE_STEPS).fold(self.ends[1].orientation, |orientation, step| {
            let (end, step_m) =
                self.point(last.lerp(along, f64::from(step) / f64::from(GAZE_STEPS)));
            aimed(orientation, from_ends_m[end] - step_m)
        })
    }

    /// Relative to facing the goal: the heading in mid-trip, and the turns from it to each end's.
    fn turns(&self) -> (DQuat, [DVec3; 2]) {
        let bounds = self.bounds();
        let [first, last] =
            [0, 1].map(|end| self.toward_goal(bounds[end]).inverse() * self.ends[end].orientation);
        let middle = first.slerp(last, 0.5).slerp(DQuat::IDENTITY, self.longness());
        (middle, [shortest(first * middle.inverse()), shortest(middle.inverse() * last)])
    }
}

/// A little under the least of three lengths, with no corner where another takes over.
fn soft_least(lengths: [f64; 3]) -> f64 {
    DVec3::from(lengths).recip().length_recip()
}

/// The greater of `value` and zero, with the corner rounded over `width` on either side.
fn soft_positive(value: f64, width: f64) -> f64 {
    if value.abs() < width { (value + width).powi(2) / (4.0 * width) } else { value.max(0.0) }
}
