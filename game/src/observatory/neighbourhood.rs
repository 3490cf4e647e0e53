//! What is near the eye: it sets the pace of flight, and takes the eye along.

use glam::DVec3;
use starlens_engine::photometry::METRES_PER_PC;

use super::pose::{Anchor, LOWEST_M, Pose, ground_toward_m};
use crate::universe::stars::StarFacts;
use crate::universe::{BodyId, Instant, Position, Universe};
use crate::view::CameraView;

/// A star's system is drawn, in place of the last, from well beyond any planet of it.
const SYSTEM_WITHIN_PC: f64 = 0.05;
/// With no star this near, the pace goes by the height above the galaxy's plane.
const STARS_SOUGHT_WITHIN_PC: f64 = 3.0;
/// A free eye moves with a body that it comes within this many radii of.
const CAPTURED_WITHIN_RADII: f64 = 100.0;
/// Heights in radii: below the first the eye begins to turn with the ground, above the second it stops.
const STANDING_RADII: [f64; 2] = [0.005, 0.05];

/// The body whose ground is nearest.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    pub id: BodyId,
    pub height_m: f64,
    pub radius_m: f64,
}

pub fn nearest_body(pose: &Pose, now: Instant) -> Nearest {
    let (system, eye) = (&pose.system, pose.eye(now));
    let above = |id| {
        let radius_m = system.record(id).radii_m().max_element();
        let offset_m = eye.metres_from(system.position(id, now));
        let is_close = offset_m.length() < 2.0 * radius_m;
        let ground_m = if is_close { ground_toward_m(system, id, offset_m, now) } else { radius_m };
        Nearest { id, height_m: offset_m.length() - ground_m, radius_m }
    };
    let nearest = system.ids().map(above).min_by(|a, b| a.height_m.total_cmp(&b.height_m));
    nearest.expect("a system has its star")
}

/// Whether a step crosses a body other than the anchor, or goes where no view could record it.
pub fn is_barred(from: &Pose, to: &Pose, now: Instant) -> bool {
    let (system, start, end) = (&from.system, from.eye(now), to.eye(now));
    let (direction, length_m) = end.metres_from(start).normalize_and_length();
    let is_crossed = |id| {
        let to_centre_m = system.position(id, now).metres_from(start);
        let is_passed = (0.0..length_m).contains(&to_centre_m.dot(direction));
        is_passed
            && to_centre_m.cross(direction).length() < system.record(id).radii_m().min_element()
    };
    let reach_pc = |eye: Position| eye.to_pc().abs().max_element();
    reach_pc(end) > reach_pc(start).max(CameraView::FARTHEST_PC)
        || system.ids().filter(|&id| from.anchor.body() != Some(id)).any(is_crossed)
}

/// Lifts an eye that has sunk below eye level.
pub fn keep_above_ground(pose: &mut Pose, now: Instant) {
    let nearest = nearest_body(pose, now);
    // Positions are good to a fraction of a millimetre.
    if nearest.height_m > LOWEST_M - 1e-3 {
        return;
    }
    if pose.anchor.body() != Some(nearest.id) {
        pose.reanchor(&pose.system.clone(), Anchor::Body(nearest.id), now);
    }
    pose.set_height(LOWEST_M, now);
}

/// Has the eye move with a body that it has come near.
pub fn be_captured(pose: &mut Pose, nearest: Nearest, now: Instant) {
    let is_near = nearest.height_m < CAPTURED_WITHIN_RADII * nearest.radius_m;
    if is_near && pose.anchor.body() != Some(nearest.id) {
        pose.reanchor(&pose.system.clone(), Anchor::Body(nearest.id), now);
    }
}

/// Has a low eye turn with the ground, and lets a high one go.
pub fn find_footing(pose: &mut Pose, now: Instant) {
    let Some(id) = pose.anchor.body() else { return };
    let limit_m =
        STANDING_RADII[usize::from(pose.is_standing())] * pose.system.record(id).radii_m().x;
    pose.anchor = if pose.height_m(now) < limit_m { Anchor::Ground(id) } else { Anchor::Body(id) };
}

/// Keeps track of the nearest star while the eye roams between systems.
#[derive(Clone, Debug, Default)]
pub struct StarWatch {
    /// Where the last search was made, and the nearest star there.
    last: Option<(DVec3, Option<StarFacts>)>,
}

impl StarWatch {
    /// Enters the system of a star that the eye has reached. Returns the room that the stars leave.
    pub fn update(&mut self, pose: &mut Pose, universe: &Universe, now: Instant) -> f64 {
        let eye = pose.eye(now);
        let from_own_m = eye.metres_from(pose.system.position(pose.system.star, now)).length();
        if from_own_m < SYSTEM_WITHIN_PC * METRES_PER_PC {
            return f64::INFINITY;
        }
        let eye_pc = eye.to_pc();
        let distance_pc = |star: Option<&StarFacts>| {
            let to = |star: &StarFacts| eye_pc.distance(star.position(now).to_pc());
            star.map_or(STARS_SOUGHT_WITHIN_PC.max(eye_pc.y.abs()), to)
        };
        self.last.take_if(|(from_pc, star)| {
            eye_pc.distance(*from_pc) > distance_pc(star.as_ref()) / 2.0
        });
        if self.last.is_none() && universe.is_ready() {
            let star = universe.neighbours(eye_pc, STARS_SOUGHT_WITHIN_PC, 1, now).pop();
            self.last = Some((eye_pc, star));
        }
        let star = self.last.as_ref().and_then(|(_, star)| star.as_ref());
        let star_pc = distance_pc(star);
        if let Some(star) = star.filter(|_| star_pc < SYSTEM_WITHIN_PC) {
            let system = universe.system_of(star);
            // An eye that is closing on some other point keeps to it.
            let star = system.position(system.star, now);
            let is_elsewhere = |point: Position| {
                point.metres_from(star).length() > SYSTEM_WITHIN_PC * METRES_PER_PC
            };
            let anchor = match pose.anchor {
                Anchor::Point(point) if is_elsewhere(point) => pose.anchor,
                Anchor::Point(point) => {
                    let gap_m = |&id: &BodyId| system.position(id, now).metres_from(point).length();
                    let meant = system.ids().min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
                    Anchor::Body(meant.unwrap_or(system.star))
                }
                _ => Anchor::Body(system.star),
            };
            pose.reanchor(&system, anchor, now);
        }
        star_pc * METRES_PER_PC
    }
}
