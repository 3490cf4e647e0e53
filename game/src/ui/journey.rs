//! The Journey panel: the flight out of the galaxy, and the tours.

use egui::{Button, Slider, Ui};
use egui_phosphor::regular as icons;
use starlens_engine::files::Problem;

use super::desk::{Desk, Request};
use super::gallery::title_of;
use super::widgets::{flat, icon, row, section};
use crate::controls::Action;
use crate::planetarium::Stage;
use crate::tour::{Player, Tour};

/// The tours that load, read again whenever the mods change.
#[derive(Default)]
pub struct Panel {
    revision: Option<u64>,
    tours: Vec<(String, Tour)>,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.weak("From Earth to 30 kpc above the Milky Way.");
        journey(ui, desk);
        section(ui, "Tours");
        let assets = desk.stage.assets();
        if self.revision.replace(assets.revision()) != Some(assets.revision()) {
            let describe = |name: String| {
                let tour = Tour::load(assets, &name, &[]);
                let tour = tour.inspect_err(|problem| tracing::warn!("{problem}")).ok()?;
                Some((title_of(&name), tour))
            };
            self.tours = Tour::names(assets).into_iter().filter_map(describe).collect();
        }
        for (title, tour) in &self.tours {
            let length = minutes_text(tour.duration_s());
            if row(ui, title, &length, false).on_hover_text(tour.description()).clicked() {
                desk.ask(Request::Play(tour.clone().into()));
            }
        }
    }
}

fn minutes_text(seconds: f64) -> String {
    let seconds = seconds.round() as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A tour that is being played.
pub struct Playback {
    player: Player,
    pub is_paused: bool,
    /// The moment that is on the stage.
    shown_s: Option<f64>,
}

impl Playback {
    pub fn new(tour: Tour) -> Self {
        Self { player: Player::new(tour), is_paused: false, shown_s: None }
    }

    /// Sets the stage, and says whether the tour goes on. While paused, the view is the player's.
    pub fn advance(&mut self, elapsed_s: f64, stage: &mut Stage) -> Result<bool, Problem> {
        if !self.is_paused || self.shown_s != Some(self.player.seconds()) {
            // These suit the player's GPU, whatever the tour asks for.
            let own = (stage.view.picture, stage.view.stars);
            self.player.advance(if self.is_paused { 0.0 } else { elapsed_s }, stage)?;
            (stage.view.picture, stage.view.stars) = own;
            self.shown_s = Some(self.player.seconds());
        }
        Ok(!self.player.is_over())
    }

    /// Takes the time bar's place.
    pub fn bar(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let glyph = if self.is_paused { icons::PLAY } else { icons::PAUSE };
        desk.button(ui, flat(icon(glyph), false), Action::Pause);
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.spacing_mut().slider_width = 300.0;
        let (mut seconds, duration_s) = (self.player.seconds(), self.player.tour().duration_s());
        if ui
            .add(Slider::new(&mut seconds, 0.0..=duration_s).show_value(false).smart_aim(false))
            .changed()
        {
            self.player.seek(seconds);
        }
        ui.add_sized([36.0, 26.0], egui::Label::new(minutes_text(duration_s - seconds)));
        desk.button(ui, flat(icon(icons::X), false), Action::Cancel);
    }
}

fn journey(ui: &mut Ui, desk: &mut Desk) {
    let destination = desk.stage.observatory.destination();
    ui.horizontal(|ui| {
        if ui.button("Earth Orbit").on_hover_text("Jump to 64,000 km above Earth").clicked() {
            desk.ask(Request::JumpTo(0.0));
        }
        for (label, end, hint) in [
            ("Travel Out", 1.0, "Fly to 30 kpc above the galactic centre"),
            ("Return", 0.0, "Fly back to Earth orbit"),
        ] {
            let button = Button::new(label).selected(destination == Some(end));
            if ui.add(button).on_hover_text(hint).clicked() && destination != Some(end) {
                desk.ask(Request::TravelTo(end));
            }
        }
        let hold = ui.add_enabled(destination.is_some(), Button::new("Hold"));
        if hold.on_hover_text("Stop here").clicked() {
            desk.stage.observatory.hold();
        }
    });

    let mut progress = desk.stage.observatory.progress();
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = Slider::new(&mut progress, 0.0..=1.0).show_value(false).smart_aim(false);
    if ui.add(slider).on_hover_text("Progress along the journey").changed() {
        desk.ask(Request::JumpTo(progress));
    }
}
