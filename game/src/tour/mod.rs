//! Tours: flights from view to view, with captions.
//!
//! What a tour shows is a function of the time into it and of nothing else, so it can be joined,
//! scrubbed or filmed anywhere.

mod blend;
mod loading;
mod player;

use glam::FloatExt;
use starlens_engine::files::Problem;

pub use self::player::Player;
use crate::chart::Caption;
use crate::observatory::Observatory;
use crate::view::View;

/// A caption takes this long to appear, and to go.
const CAPTION_FADE_S: f64 = 0.6;

/// A list of keyframes. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Tour {
    description: String,
    keyframes: Vec<Keyframe>,
}

/// A view that a tour flies to and stays at.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframe {
    /// What is seen on arrival.
    pub view: View,
    /// Shown during the stay, or during the flight if there is no stay.
    pub caption: String,
    /// When the flight to it begins.
    pub start_s: f64,
    /// How long the flight takes. 0 is a cut.
    pub travel_s: f64,
    /// How long the tour stays.
    pub hold_s: f64,
}

impl Keyframe {
    /// When the flight to it ends.
    pub fn arrival_s(&self) -> f64 {
        self.start_s + self.travel_s
    }

    fn end_s(&self) -> f64 {
        self.arrival_s() + self.hold_s
    }
}

impl Tour {
    /// One line that says what it shows.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Its keyframes, in order.
    pub fn keyframes(&self) -> &[Keyframe] {
        &self.keyframes
    }

    /// How long it lasts.
    pub fn duration_s(&self) -> f64 {
        self.keyframes[self.keyframes.len() - 1].end_s()
    }

    /// The view that it opens with.
    pub fn opening(&self) -> &View {
        &self.keyframes[0].view
    }

    /// The index of the keyframe that is being flown to, or stayed at.
    pub fn index_at(&self, seconds: f64) -> usize {
        self.keyframes.partition_point(|keyframe| keyframe.start_s <= seconds).saturating_sub(1)
    }

    /// The words on screen.
    pub fn caption_at(&self, seconds: f64) -> Caption {
        let keyframe = &self.keyframes[self.index_at(seconds)];
        let from_s = if keyframe.hold_s > 0.0 { keyframe.arrival_s() } else { keyframe.start_s };
        let inside_s = (seconds - from_s).min(keyframe.end_s() - seconds);
        let opacity = inside_s.smoothstep(0.0, CAPTION_FADE_S) as f32;
        Caption { text: keyframe.caption.clone(), opacity }
    }

    /// Moves the eye and the clock to a moment of the tour, with no cut, and gives all of the view.
    /// The observatory must have been opened in that moment's galaxy.
    fn place(&self, seconds: f64, observatory: &mut Observatory) -> Result<View, Problem> {
        let index = self.index_at(seconds);
        let Keyframe { view: to, start_s, travel_s, .. } = &self.keyframes[index];
        let is_flying = index > 0 && seconds < start_s + travel_s;
        let (from, share) = match is_flying {
            true => (&self.keyframes[index - 1].view, (seconds - start_s) / travel_s),
            false => (to, 1.0),
        };
        let view = blend::between(from, to, share);
        // On the journey's route the blend is itself the place.
        let ends = if blend::follows_route(from, to) { [&view, &view] } else { [from, to] };
        observatory.place_between(ends, share, view.time)?;
        Ok(observatory.snapshot(&view))
    }

    /// The view of one moment, whatever the observatory showed before.
    pub fn view_at(&self, seconds: f64, observatory: &mut Observatory) -> Result<View, Problem> {
        observatory.open(&self.keyframes[self.index_at(seconds)].view)?;
        self.place(seconds, observatory)
    }
}
