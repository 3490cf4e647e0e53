//! What every panel is handed, and what it may ask for.

use egui::{Button, Response, RichText, Ui};

use super::notices::Notice;
use super::theme::QUIET_TEXT;
use crate::atlas::Object;
use crate::controls::Action;
use crate::planetarium::Stage;
use crate::quality::Tier;
use crate::settings::Settings;
use crate::tour::Tour;
use crate::view::View;

/// Something that changes more than the panel which asks for it. It is done once all are drawn.
pub enum Request {
    Do(Action),
    Select(Option<Object>),
    /// Stand on the selection, at a latitude and east longitude.
    LandAt([f64; 2]),
    /// Open a view that was stored whole, such as a bookmark.
    Restore(Box<View>),
    /// Open a shipped view, a file or a link.
    Open(String),
    /// Fly the journey to a point of it.
    TravelTo(f64),
    /// Cut to a point of the journey.
    JumpTo(f64),
    Play(Box<Tour>),
    CopyLink(Box<View>),
    Tell(Notice),
}

pub struct Desk<'a> {
    pub stage: &'a mut Stage,
    pub settings: &'a mut Settings,
    pub requests: &'a mut Vec<Request>,
}

impl Desk<'_> {
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Draws at a tier from now on, and keeps it.
    pub fn set_tier(&mut self, Tier { picture, stars }: Tier) {
        (self.stage.view.picture, self.stage.view.stars) = (picture, stars);
        (self.settings.picture, self.settings.stars) = (picture, stars);
    }

    /// An action's first key, as it is printed on the player's keyboard.
    pub fn key_of(&self, action: Action) -> String {
        let chord = self.settings.keys.chords(action).next();
        chord.map(|chord| self.settings.keycaps.label(chord)).unwrap_or_default()
    }

    /// Adds a button that does what an action's key does.
    pub fn button(&mut self, ui: &mut Ui, button: Button, action: Action) {
        if self.explain(ui.add(button), action).clicked() {
            self.ask(Request::Do(action));
        }
    }

    /// Gives a control the tooltip of an action: what it does, and its key.
    pub fn explain(&self, control: Response, action: Action) -> Response {
        control.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(action.label());
                ui.label(RichText::new(self.key_of(action)).color(QUIET_TEXT));
            });
        })
    }
}
