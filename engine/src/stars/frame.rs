//! What the effect is asked to draw.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{CellList, Limits, PointSource, StarList, distance_modulus};
use crate::photometry::SUN_ABSOLUTE_V;

/// The stars of one frame. The default has none.
#[derive(Clone, Debug)]
pub struct StarsFrame {
    /// Real stars.
    pub listed: Option<Arc<StarList>>,
    /// Generated stars.
    pub generated: Option<Arc<CellList>>,
    /// What `generated` will soon be. It is uploaded ahead, a piece each frame.
    pub upcoming: Option<Arc<CellList>>,
    /// The faintest of each to draw.
    pub limits: Limits,
    /// No more stars than this beat the limits.
    pub budget: u32,
    /// The magnitude of the 20,000th brightest star in the sky, to which Enhanced adapts.
    pub crowding_v: f32,
    /// Where listed stars are measured from, galactocentric.
    pub sun_pc: DVec3,
    /// The instant, in Julian years.
    pub years_since_j2000: f64,
    /// Where a star is that the caller draws in the Sun's stead, galactocentric. It is left out
    /// here, and the Sun is drawn as a star.
    pub visited_pc: Option<DVec3>,
}

impl StarsFrame {
    /// [`Self::crowding_v`] in our own sky.
    pub const CROWDING_AT_SUN_V: f32 = 7.2;

    /// The Sun as a point, while another star is visited.
    pub(super) fn sun_from(&self, eye_pc: DVec3) -> Option<PointSource> {
        let (direction, distance_pc) = (self.sun_pc - eye_pc).normalize_and_length();
        self.visited_pc.map(|_| PointSource {
            direction: direction.as_vec3(),
            distance_pc: distance_pc as f32,
            magnitude_v: (SUN_ABSOLUTE_V + distance_modulus(distance_pc.max(1e-7))) as f32,
            colour: Vec3::ONE,
            weight: 1.0,
        })
    }
}

impl Default for StarsFrame {
    fn default() -> Self {
        Self {
            listed: None,
            generated: None,
            upcoming: None,
            limits: Limits::NONE,
            budget: 0,
            crowding_v: Self::CROWDING_AT_SUN_V,
            sun_pc: DVec3::ZERO,
            years_since_j2000: 0.0,
            visited_pc: None,
        }
    }
}
