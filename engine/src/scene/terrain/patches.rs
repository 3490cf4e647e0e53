//! Chooses the patches of the cube-sphere that a view needs, and where each keeps its heights.

use glam::{DVec2, DVec3, UVec2};
use rustc_hash::FxHashMap;

use super::Site;
use crate::camera::{Projection, Viewpoint};

/// Along a patch's side.
pub(super) const CELLS: u32 = 16;
/// The most patches drawn at once, and the most that keep their heights.
pub(super) const MOST_PATCHES: usize = 8192;
pub(super) const SLOTS: usize = 12_288;
/// A patch splits before its cells grow past this many display pixels.
const WIDEST_CELL_PX: f64 = 12.0;
/// In its own widths, a patch splits no nearer than the first, which its morph needs, and no
/// farther than the second, which bounds a telescope's patches.
const SPLIT_WIDTHS: [f64; 2] = [3.0, 24.0];
const FINEST_CELL_M: f64 = 0.03;
/// No ground climbs faster than this for long.
const STEEPEST: f64 = 2.0;

/// The outward axis of one of the cube's six faces, then the two that span it.
pub(super) fn face_axes(face: u8) -> [DVec3; 3] {
    let axis = |turn: u8| DVec3::AXES[usize::from((face / 2 + turn) % 3)];
    match face % 2 {
        0 => [axis(0), axis(1), axis(2)],
        _ => [-axis(0), axis(2), axis(1)],
    }
}

/// A square of one face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    pub face: u8,
    pub level: u8,
    place: UVec2,
}

impl Patch {
    /// On a cube of side 2.
    pub fn width(self) -> f64 {
        2.0 / f64::from(1_u32 << self.level)
    }

    /// The point of the cube that lies this far across it.
    pub fn on_cube(self, share: f64) -> DVec3 {
        let ([outward, across, along], width) = (face_axes(self.face), self.width());
        let DVec2 { x, y } = (self.place.as_dvec2() + share) * width - 1.0;
        outward + across * x + along * y
    }

    fn quarters(self) -> [Self; 4] {
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| Self {
            level: self.level + 1,
            place: self.place * 2 + step,
            ..self
        })
    }
}

/// Picks patches for one eye. Lengths are in radii, in the space where the globe is a unit sphere.
pub(super) struct Chooser {
    /// A patch splits when it is nearer than this many of its own widths.
    pub split_widths: f64,
    /// The eye's height, as far as detail goes: a hill beside it may be nearer than the ground.
    pub clearance: f64,
    eye: DVec3,
    ground: DVec3,
    ground_height: f64,
    tallest: f64,
    finest_width: f64,
    /// The chord from the ground under the eye to the farthest peak that could show.
    farthest: f64,
    /// The inward normals of the picture's sides, or zeros if it has none.
    sides: [DVec3; 4],
}

impl Chooser {
    pub fn new(site: &Site, viewpoint: &Viewpoint) -> Self {
        let (camera, size) = (&viewpoint.camera, viewpoint.display_size);
        let radius_m = site.radii_m.x;
        let (ground, distance) = site.eye.normalize_and_length();
        let tallest = site.relief.tallest_m() * site.rise / radius_m;
        let reach_rad = distance.recip().acos() + (1.0 + tallest).recip().acos();
        // A margin keeps the choice the same whatever the jitter and the render scale.
        let corners = [(-0.02, -0.02), (1.02, -0.02), (1.02, 1.02), (-0.02, 1.02)].map(|uv| {
            let is_flat = matches!(camera.projection, Projection::Perspective { .. });
            let ray = camera.ray(uv.into(), size).filter(|_| is_flat).unwrap_or(DVec3::ZERO);
            site.orientation.inverse() * ray * (radius_m / site.radii_m)
        });
        let cell_rad = WIDEST_CELL_PX * camera.pixel_angle_rad(size.y);
        let ground_height = site.ground_m / radius_m;
        Self {
            split_widths: (cell_rad * f64::from(CELLS))
                .recip()
                .clamp(SPLIT_WIDTHS[0], SPLIT_WIDTHS[1]),
            clearance: 0.7 * (distance - 1.0 - ground_height).max(0.0),
            eye: site.eye,
            ground,
            ground_height,
            tallest,
            finest_width: (2.0 * FINEST_CELL_M * f64::from(CELLS) / radius_m).max(2e-8),
            farthest: 2.0 * (reach_rad / 2.0).sin(),
            sides: [0, 1, 2, 3]
                .map(|side| corners[side].cross(corners[(side + 1) % 4]).normalize_or_zero()),
        }
    }

    /// Lists the patches to draw. If they would be too many, all are made coarser.
    pub fn choose(&mut self, chosen: &mut Vec<Patch>) {
        loop {
            chosen.clear();
            (0..6)
                .for_each(|face| self.visit(Patch { face, level: 0, place: UVec2::ZERO }, chosen));
            if chosen.len() <= MOST_PATCHES {
                return;
            }
            self.split_widths *= 0.8;
        }
    }

    fn visit(&self, patch: Patch, chosen: &mut Vec<Patch>) {
        let (centre, stretch) = patch.on_cube(0.5).normalize_and_length();
        let radius = 0.78 * patch.width() / stretch;
        let apart = centre.distance(self.ground);
        let gap = (apart - radius).max(0.0);
        if gap > self.farthest || chosen.len() > MOST_PATCHES {
            return;
        }
        let swing = STEEPEST * (apart + radius);
        let ends = [-swing, swing].map(|swing| {
            centre * (1.0 + (self.ground_height + swing).clamp(0.0, self.tallest)) - self.eye
        });
        let is_outside = |side: &DVec3| {
            side.dot(ends[0]).max(side.dot(ends[1])) < -radius * (1.0 + self.tallest)
        };
        if self.sides.iter().any(is_outside) {
            return;
        }
        let splits_within = self.split_widths * patch.width();
        let is_near = gap * gap + self.clearance * self.clearance < splits_within * splits_within;
        match is_near && patch.width() > self.finest_width {
            true => patch.quarters().into_iter().for_each(|quarter| self.visit(quarter, chosen)),
            false => chosen.push(patch),
        }
    }
}

/// Which patch's heights each slot of the cache holds.
#[derive(Debug, Default)]
pub(super) struct Slots {
    by_patch: FxHashMap<Patch, u32>,
    /// Each with the last frame that drew it.
    holders: Vec<(Patch, u64)>,
    /// Goes round the slots, looking for one to give away.
    hand: usize,
}

impl Slots {
    pub fn clear(&mut self) {
        self.by_patch.clear();
        self.holders.clear();
    }

    pub fn held(&self) -> usize {
        self.holders.len()
    }

    /// The slot of a patch that has one, which is then safe for this frame.
    pub fn find(&mut self, patch: Patch, frame: u64) -> Option<u32> {
        let slot = *self.by_patch.get(&patch)?;
        self.holders[slot as usize].1 = frame;
        Some(slot)
    }

    /// Gives a patch a slot that this frame has not used.
    pub fn take(&mut self, patch: Patch, frame: u64) -> u32 {
        if self.holders.len() < SLOTS {
            self.hand = self.holders.len();
            self.holders.push((patch, frame));
        } else {
            while self.holders[self.hand].1 == frame {
                self.hand = (self.hand + 1) % SLOTS;
            }
            let (evicted, _) = std::mem::replace(&mut self.holders[self.hand], (patch, frame));
            self.by_patch.remove(&evicted);
        }
        let slot = self.hand as u32;
        self.by_patch.insert(patch, slot);
        self.hand = (self.hand + 1) % SLOTS;
        slot
    }
}
