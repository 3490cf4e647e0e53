//! How many rays a frame can afford, learnt from what earlier frames cost.

use crate::graph::PassTime;

/// Timings arrive a few frames late, so this many frames' ray counts are remembered.
const REMEMBERED_FRAMES: usize = 8;
/// The first frames march this many rays, which even a software driver finishes promptly.
const UNMEASURED_RAYS: f64 = 16_384.0;
/// Costs change with the view, so a little of the budget is kept in hand.
const HEADROOM: f64 = 0.9;

/// The measured price of one pass's rays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RayPrice {
    /// Frame and ray count.
    marched: [(u64, f64); REMEMBERED_FRAMES],
    ms_per_ray: Option<f64>,
}

impl RayPrice {
    pub fn note_marched(&mut self, frame: u64, rays: u32) {
        self.marched[frame as usize % REMEMBERED_FRAMES] = (frame, rays.into());
    }

    /// Believes a dearer price at once and a cheaper one by halves, so the count does not swing.
    pub fn note_time(&mut self, time: Option<PassTime>) {
        let Some(PassTime { frame, ms, .. }) = time else { return };
        let (marched_in, rays) = &mut self.marched[frame as usize % REMEMBERED_FRAMES];
        if *marched_in == frame && *rays > 0.0 && ms > 0.0 {
            let price = ms / std::mem::take(rays);
            self.ms_per_ray =
                Some(self.ms_per_ray.map_or(price, |old| price.max((old * price).sqrt())));
        }
    }

    pub fn rays_within(&self, ms: f64) -> f64 {
        self.ms_per_ray.map_or(UNMEASURED_RAYS, |price| HEADROOM * ms / price)
    }
}
