//! What the effect is asked to draw.

use std::sync::Arc;

use glam::DVec3;

use super::{CellList, Limits, StarList};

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
}

impl StarsFrame {
    /// [`Self::crowding_v`] in our own sky.
    pub const CROWDING_AT_SUN_V: f32 = 7.2;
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
        }
    }
}
