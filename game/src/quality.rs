//! Choosing a picture that this GPU draws fluidly, from the times of the first frames that it draws.

use starlens_engine::upscale::{Edges, Picture, Scale};

use crate::profile::Recording;
use crate::universe::stars::StarsView;

/// 40 frames a second.
const MOST_MS: f64 = 25.0;
/// So many frames in a row must be slow, because a first frame also bakes and uploads.
const SLOW_FRAMES: usize = 3;
/// A still view holds most of its passes, so only moving frames show that a tier is fast enough.
const FLUID_FRAMES: u32 = 120;
/// Each tier costs about this share of the one before.
const SAVING: f64 = 0.5;

/// The settings that decide what a frame costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tier {
    /// Anti-aliasing and upscaling.
    pub picture: Picture,
    /// How many stars are points.
    pub stars: StarsView,
}

impl Tier {
    /// From the defaults down.
    pub const ALL: [Self; 4] = [
        Self::new(Edges::Msaa, Scale::Native, 1_000_000),
        Self::new(Edges::Off, Scale::Quality, 300_000),
        Self::new(Edges::Off, Scale::Performance, 100_000),
        Self::new(Edges::Off, Scale::Ultra, 10_000),
    ];

    const fn new(edges: Edges, scale: Scale, budget: u32) -> Self {
        Self { picture: Picture::new(edges, scale), stars: StarsView { budget } }
    }
}

/// What a [`Trial`] has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing yet.
    Pending,
    /// This tier should be tried next.
    TooSlow(Tier),
    /// The present tier stands.
    Final,
}

/// The measurement of one tier.
#[derive(Debug, Default)]
pub struct Trial {
    /// Earlier frames were drawn with other settings.
    first_frame: u64,
    fluid_frames: u32,
}

impl Trial {
    /// One that ignores the frames so far.
    pub fn after(recording: &Recording) -> Self {
        Self { first_frame: recording.next_frame(), fluid_frames: 0 }
    }

    /// Judges the frames so far. Call it before each frame that will be drawn at `tier`.
    pub fn judge(&mut self, tier: Tier, recording: &Recording, is_moving: bool) -> Verdict {
        let place = Tier::ALL.iter().position(|known| *known == tier);
        let Some(lower) = place.map(|at| &Tier::ALL[at + 1..]).filter(|rest| !rest.is_empty())
        else {
            return Verdict::Final;
        };
        let ours = recording.finished().rev().take_while(|times| times.frame >= self.first_frame);
        let latest = ours.take(SLOW_FRAMES);
        let least_ms = latest.clone().map(|times| times.gpu_ms(None)).fold(f64::MAX, f64::min);
        if latest.count() == SLOW_FRAMES && least_ms > MOST_MS {
            *self = Self::after(recording);
            let steps = (MOST_MS / least_ms).log(SAVING).ceil() as usize;
            return Verdict::TooSlow(lower[steps.clamp(1, lower.len()) - 1]);
        }
        self.fluid_frames += u32::from(is_moving);
        if self.fluid_frames < FLUID_FRAMES { Verdict::Pending } else { Verdict::Final }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;

    /// The tier that is settled on, if any is, when frame `n` at the first tier takes `time_ms(n)`.
    fn settle(is_moving: bool, time_ms: impl Fn(u64) -> f64) -> Option<usize> {
        let (mut trial, mut recording, mut place) = (Trial::default(), Recording::new(8), 0);
        for frame in 0..500 {
            match trial.judge(Tier::ALL[place], &recording, is_moving) {
                Verdict::Pending => {}
                Verdict::TooSlow(next) => place = Tier::ALL.iter().position(|it| *it == next)?,
                Verdict::Final => return Some(place),
            }
            recording.pretend(time_ms(frame) * SAVING.powi(place as i32));
        }
        None
    }

    #[test]
    fn the_first_tier_is_the_default() {
        let Settings { picture, stars, .. } = Settings::default();
        assert_eq!(Tier::ALL[0], Tier { picture, stars });
    }

    #[test]
    fn the_best_tier_that_is_fluid_is_chosen() {
        let places = [3.0, 24.0, 30.0, 70.0, 150.0, 5000.0].map(|ms| settle(true, |_| ms));
        assert_eq!(places, [0, 0, 1, 2, 3, 3].map(Some));
    }

    #[test]
    fn neither_a_hitch_nor_a_resting_view_decides() {
        assert_eq!(settle(true, |frame| if frame % 20 < 2 { 400.0 } else { 5.0 }), Some(0));
        assert_eq!(settle(false, |_| 5.0), None);
    }
}
