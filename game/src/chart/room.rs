//! Whether there is room for a label, as a number that changes smoothly with the picture.
//!
//! Labels ask in a fixed order. One that another draws near to fades, is gone before the two touch,
//! and fades in again in its next place. Nothing is remembered from the last frame, so nothing can
//! flicker between two answers, and any frame of a film can be drawn alone.

use glam::{DMat3, DVec2, DVec3, FloatExt, Vec2Swizzles};
use starlens_engine::scene::bodies::BodiesFrame;

use super::page::Page;

/// A label fades out over this gap.
const RAMP_PT: f64 = 2.5;
/// And over this one from the picture's edge.
const EDGE_RAMP_PT: f64 = 8.0;
/// A label has cleared its place by the time it is this present, and only then begins to show.
const UNSEEN_PRESENCE: f64 = 0.25;
/// A smaller disc hides no label.
const LEAST_GLOBE_PX: f64 = 2.0;

/// A box in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// Its middle.
    pub centre_px: DVec2,
    /// From there to a corner, along its baseline and across.
    pub half_px: DVec2,
    /// A unit vector.
    pub baseline: DVec2,
}

impl Block {
    /// One that is level.
    pub fn level(centre_px: DVec2, half_px: DVec2) -> Self {
        Self { centre_px, half_px, baseline: DVec2::X }
    }

    /// Its corners.
    pub fn corners_px(&self) -> [DVec2; 4] {
        let [one, other] = [self.half_px, self.half_px * DVec2::new(1.0, -1.0)];
        [one, other, -one, -other].map(|corner| self.centre_px + self.baseline.rotate(corner))
    }

    /// The gap, along this block's own axes, to another whose centre is a step away.
    fn gap_px(&self, other: &Self, step_px: DVec2) -> f64 {
        let own = |vector: DVec2| {
            DVec2::new(self.baseline.dot(vector), self.baseline.perp_dot(vector)).abs()
        };
        let turn = own(other.baseline);
        let reach_px = self.half_px + turn * other.half_px.x + turn.yx() * other.half_px.y;
        (own(step_px) - reach_px).max_element()
    }

    /// How far it reaches above its centre.
    fn rise_px(&self) -> f64 {
        self.baseline.yx().abs().dot(self.half_px)
    }
}

/// A body that can hide labels, in the space where it is a sphere.
#[derive(Clone, Copy, Debug)]
struct Globe {
    sphere_from_world: DMat3,
    direction: DVec3,
    radius_rad: f64,
    /// To its limb.
    distance_m: f64,
}

/// What has been taken so far in a frame. Room runs from −1, well overlapped, through 0, touching,
/// to 1, clear.
#[derive(Default)]
pub struct Room {
    /// Each with its rise, and how firmly it is held, up to 1.
    taken: Vec<(Block, f64, f64)>,
    globes: Vec<Globe>,
}

/// The opacity of a label that is this present.
pub fn opacity_of(presence: f64) -> f64 {
    // Most of the way is spent nearly opaque, so that a still picture has few ghosts.
    1.0 - ((1.0 - presence) / (1.0 - UNSEEN_PRESENCE)).min(1.0).powi(3)
}

/// The most places that a label tries.
const MOST_PLACES: usize = 9;

/// Where a label goes, of the places that it tried.
pub struct Choice<Place> {
    /// The first place with room, and how present the label is there.
    pub chosen: Option<(Place, f64)>,
    /// Each place with how firmly to hold it. A label that is about to move holds both ends of the
    /// move, or another would flash into the one that it leaves.
    pub held: [Option<(Place, f64)>; MOST_PLACES],
}

/// Tries places, each with its room, until one is clear.
pub fn choose<Place: Copy>(places: impl Iterator<Item = (Place, f64)>) -> Choice<Place> {
    let mut choice = Choice { chosen: None, held: [None; MOST_PLACES] };
    let (mut ousted, mut wanted) = (1.0, 1.0);
    for (held, (place, room)) in choice.held.iter_mut().zip(places) {
        *held = Some((place, wanted * (1.0 + room).min(1.0))).filter(|held| held.1 > 0.0);
        if room > 0.0 && choice.chosen.is_none() {
            choice.chosen = Some((place, ousted * room));
        }
        (ousted, wanted) = (ousted * -room, wanted * (1.0 - room).min(1.0));
        if wanted == 0.0 {
            break;
        }
    }
    choice
}

impl Room {
    /// Empties the page of all but the bodies.
    pub fn clear(&mut self, page: &Page, bodies: &BodiesFrame) {
        self.taken.clear();
        self.globes.clear();
        let star = bodies.sun.map(|sun| (sun.centre_m, DVec3::splat(sun.radius_m), <_>::default()));
        let worlds = bodies.bodies.iter().map(|it| (it.centre_m, it.radii_m, it.orientation));
        for (centre_m, radii_m, orientation) in worlds.chain(star) {
            if radii_m.x > LEAST_GLOBE_PX * page.pixel_rad * centre_m.length() {
                let sphere_from_world =
                    DMat3::from_diagonal(radii_m.recip()) * DMat3::from_quat(orientation.inverse());
                let (direction, radii) = (sphere_from_world * centre_m).normalize_and_length();
                let sine = radii.recip().min(1.0);
                self.globes.push(Globe {
                    sphere_from_world,
                    direction,
                    radius_rad: sine.asin(),
                    distance_m: centre_m.length() * (1.0 - sine * sine).sqrt(),
                });
            }
        }
    }

    /// Holds a block, with a firmness up to 1, for something that is this present.
    pub fn take(&mut self, block: Block, firmness: f64, presence: f64) {
        self.taken.push((block, block.rise_px(), firmness * (presence / UNSEEN_PRESENCE).min(1.0)));
    }

    /// The room that a block has among those taken.
    pub fn among_labels(&self, page: &Page, block: Block) -> f64 {
        let (ramp_px, mut room) = (RAMP_PT * page.px_per_pt, 1.0);
        let reach_px = block.rise_px() + 2.0 * ramp_px;
        for (other, rise_px, firmness) in &self.taken {
            if (block.centre_px.y - other.centre_px.y).abs() < reach_px + rise_px {
                let step_px = page.step(block.centre_px, other.centre_px);
                let gap_px = block.gap_px(other, step_px).max(other.gap_px(&block, step_px));
                let left = (gap_px / ramp_px).clamp(-1.0, 1.0);
                room = 1.0.lerp(left, *firmness).min(room);
            }
        }
        room
    }

    /// How far a unit direction is outside every body nearer than a distance.
    pub fn clearance_px(&self, page: &Page, direction: DVec3, distance_m: f64) -> f64 {
        let clearance_rad = |globe: &Globe| {
            let direction = globe.sphere_from_world * direction;
            let sine = direction.cross(globe.direction).length();
            sine.atan2(direction.dot(globe.direction)) - globe.radius_rad
        };
        let nearer = self.globes.iter().filter(|globe| globe.distance_m < distance_m);
        nearer.map(clearance_rad).fold(f64::INFINITY, f64::min) / page.pixel_rad
    }

    /// The room that a clearance amounts to.
    pub fn of_gap(page: &Page, gap_px: f64) -> f64 {
        (gap_px / (RAMP_PT * page.px_per_pt)).clamp(-1.0, 1.0)
    }

    /// The room that a block has within the picture's edge.
    pub fn within_page(page: &Page, block: Block) -> f64 {
        let insets_px = block.corners_px().map(|corner_px| page.inset_px(corner_px));
        let inset_px = insets_px.into_iter().fold(f64::INFINITY, f64::min);
        (inset_px / (EDGE_RAMP_PT * page.px_per_pt)).clamp(-1.0, 1.0)
    }
}
