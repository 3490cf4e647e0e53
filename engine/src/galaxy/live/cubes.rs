//! Which sky cubes exist, which are whole, and what to bake next. Nothing here touches the GPU.
//!
//! A slot is its own progress counter. Reassigning it sets that to zero, so work begun for one
//! place can never be shown for another.

use glam::DVec3;

use crate::galaxy::DiffuseShare;

/// A cube stands for every eye this near its origin; radiance changes by under 1% across it.
pub(super) const REUSE_RADIUS_PC: f64 = 0.15;
/// The side of the tiles in which cubes are baked.
pub(super) const TILE_TEXELS: u32 = 8;
/// Two for each tier, so that one place stays whole while the next is baked.
pub(super) const SLOTS: usize = 4;
const FINEST_EDGES: [u32; 2] = [32, 1024];
const COARSENING: u32 = 4;

/// One cube, whole or in the making.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cube {
    pub origin_pc: DVec3,
    pub edge: u32,
    pub tiles_done: u32,
    diffuse_share: Option<DiffuseShare>,
    last_used: u64,
}

impl Cube {
    pub fn tiles_left(&self) -> u32 {
        6 * (self.edge / TILE_TEXELS).pow(2) - self.tiles_done
    }

    /// The angle of a texel at a face's centre, where it is widest.
    pub fn texel_angle_rad(&self) -> f64 {
        2.0 / f64::from(self.edge)
    }

    fn serves(&self, eye_pc: DVec3, diffuse_share: Option<&DiffuseShare>) -> bool {
        self.origin_pc.distance(eye_pc) <= REUSE_RADIUS_PC
            && DiffuseShare::are_alike(self.diffuse_share.as_ref(), diffuse_share)
    }
}

/// The coarse tier's slots, then the fine tier's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cubes {
    pub slots: [Option<Cube>; SLOTS],
}

impl Cubes {
    /// The edges of the coarse and the fine tier for a picture. No lens changes them.
    pub fn edges(rows: u32) -> [u32; 2] {
        let [least, most] = FINEST_EDGES;
        let fine = (rows / 2).next_power_of_two().clamp(least, most);
        [fine / COARSENING, fine]
    }

    /// The slot of the finest whole cube for this eye, if its texels are no wider than asked.
    pub fn whole(
        &mut self,
        eye_pc: DVec3,
        share: Option<&DiffuseShare>,
        widest_rad: f64,
        frame: u64,
    ) -> Option<usize> {
        let usable = |cube: &Cube| {
            cube.tiles_left() == 0
                && cube.serves(eye_pc, share)
                && cube.texel_angle_rad() <= widest_rad
        };
        let slot = self.slots.iter().rposition(|slot| slot.as_ref().is_some_and(usable))?;
        self.slots[slot].as_mut()?.last_used = frame;
        Some(slot)
    }

    /// The slot to bake into for this eye, coarse before fine, or `None` once both are whole.
    pub fn unfinished(
        &mut self,
        eye_pc: DVec3,
        share: Option<&DiffuseShare>,
        rows: u32,
        frame: u64,
    ) -> Option<usize> {
        Self::edges(rows).into_iter().enumerate().find_map(|(tier, edge)| {
            let pair = [2 * tier, 2 * tier + 1];
            let suits = |cube: Cube| cube.edge == edge && cube.serves(eye_pc, share);
            let slot = pair.into_iter().find(|&slot| self.slots[slot].is_some_and(suits));
            let slot = slot.or_else(|| {
                let worth = |cube: Cube| (cube.tiles_left() == 0, cube.last_used);
                let slot = pair.into_iter().min_by_key(|&slot| self.slots[slot].map(worth))?;
                self.slots[slot] = Some(Cube {
                    origin_pc: eye_pc,
                    edge,
                    tiles_done: 0,
                    diffuse_share: share.copied(),
                    last_used: 0,
                });
                Some(slot)
            })?;
            let cube = self.slots[slot].as_mut()?;
            cube.last_used = frame;
            (cube.tiles_left() > 0).then_some(slot)
        })
    }
}
