//! A tour in progress.

use starlens_engine::files::Problem;

use super::Tour;
use crate::planetarium::Stage;

/// Plays a tour on a stage, with a cut only where the tour has one or the player jumps.
#[derive(Clone, Debug)]
pub struct Player {
    tour: Tour,
    seconds: f64,
    /// The keyframe of the last frame shown, unless there has been a jump since.
    shown: Option<usize>,
}

impl Player {
    /// At the start of a tour.
    pub fn new(tour: Tour) -> Self {
        Self { tour, seconds: 0.0, shown: None }
    }

    /// The tour.
    pub fn tour(&self) -> &Tour {
        &self.tour
    }

    /// How far into it the player is.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Whether its end has been reached.
    pub fn is_over(&self) -> bool {
        self.seconds >= self.tour.duration_s()
    }

    /// Jumps to a moment. The stage follows at the next [`Player::advance`].
    pub fn seek(&mut self, seconds: f64) {
        (self.seconds, self.shown) = (seconds.clamp(0.0, self.tour.duration_s()), None);
    }

    /// Moves on, and sets the stage's view, eye, clock and caption. Call it before each frame,
    /// with 0 while paused.
    pub fn advance(&mut self, elapsed_s: f64, stage: &mut Stage) -> Result<(), Problem> {
        self.seconds = (self.seconds + elapsed_s).clamp(0.0, self.tour.duration_s());
        let (index, keyframes) = (self.tour.index_at(self.seconds), self.tour.keyframes());
        let is_joined = |shown: usize| {
            shown <= index && keyframes[shown + 1..=index].iter().all(|next| next.travel_s > 0.0)
        };
        stage.view = match self.shown.replace(index).is_some_and(is_joined) {
            true => self.tour.place(self.seconds, &mut stage.observatory)?,
            false => self.tour.view_at(self.seconds, &mut stage.observatory)?,
        };
        stage.caption = self.tour.caption_at(self.seconds);
        Ok(())
    }
}
