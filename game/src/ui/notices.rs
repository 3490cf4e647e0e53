//! Messages above the time bar: news that passes, problems that stay, and the newcomer's hint.

use std::fmt::Display;
use std::time::Duration;

use egui::{Button, Frame, Label, RichText, Stroke, Ui};
use egui_phosphor::regular as icons;

use super::desk::{Desk, Request};
use super::theme::{self, CHOSEN};
use super::widgets::{flat, icon};
use crate::controls::Action;

const NEWS_S: f64 = 4.0;
pub const HINT_WIDTH: f32 = 500.0;
const MOST_SHOWN: usize = 3;
const WIDEST: f32 = 520.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    text: String,
    /// A problem stays until it is dismissed.
    is_problem: bool,
}

impl Notice {
    pub fn news(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_problem: false }
    }

    pub fn problem(problem: impl Display) -> Self {
        Self { text: problem.to_string(), is_problem: true }
    }
}

/// Each notice, with the time at which it was first shown.
#[derive(Default)]
pub struct Notices(Vec<(Notice, Option<f64>)>);

impl Notices {
    /// News replaces older news. A problem also goes to the terminal.
    pub fn add(&mut self, notice: Notice) {
        if notice.is_problem && self.0.iter().all(|(shown, _)| *shown != notice) {
            eprintln!("{}", notice.text);
        }
        self.0.retain(|(shown, _)| shown.is_problem && *shown != notice);
        self.0.push((notice, None));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let now_s = ui.input(|input| input.time);
        let mut room = MOST_SHOWN;
        self.0.retain_mut(|(notice, since_s)| {
            if room == 0 {
                return true;
            }
            room -= 1;
            let left_s = *since_s.get_or_insert(now_s) + NEWS_S - now_s;
            if !notice.is_problem {
                ui.ctx().request_repaint_after(Duration::from_secs_f64(left_s.max(0.0)));
            }
            (notice.is_problem || left_s > 0.0) && !notice.show(ui)
        });
    }
}

impl Notice {
    /// Says whether it was dismissed.
    fn show(&self, ui: &mut Ui) -> bool {
        let warning = ui.visuals().warn_fg_color;
        card(ui, &self.text, self.is_problem.then_some(Stroke::new(1.0, warning)), |ui| {
            self.is_problem
                && ui.add(flat(icon(icons::X), false)).on_hover_text("Dismiss").clicked()
        })
    }
}

/// Text in a frame that is centred and no wider than it needs, with controls after it.
pub fn card<T>(
    ui: &mut Ui,
    text: &str,
    stroke: Option<Stroke>,
    controls: impl FnOnce(&mut Ui) -> T,
) -> T {
    let frame = Frame::window(ui.style()).inner_margin(egui::Margin::symmetric(12, 6));
    let widest = WIDEST.min(ui.ctx().content_rect().width() - 100.0).max(40.0);
    let shown = frame.stroke(stroke.unwrap_or(frame.stroke)).show(ui, |ui| {
        let font = egui::TextStyle::Body.resolve(ui.style());
        let lines = ui.painter().layout(text.to_owned(), font, theme::TEXT, widest);
        ui.horizontal(|ui| {
            ui.set_min_height(lines.size().y);
            ui.add(Label::new(lines));
            controls(ui)
        })
    });
    shown.inner.inner
}

/// What a newcomer needs to know, until they dismiss it.
pub fn hint(ui: &mut Ui, desk: &mut Desk) {
    let text = format!(
        "Drag to look around, and scroll to come closer.\nClick anything, then {} to go there. {} lists every key.",
        desk.key_of(Action::GoTo),
        desk.key_of(Action::Help),
    );
    card(ui, &text, None, |ui| {
        ui.add_space(8.0);
        let label =
            (icon(icons::ROCKET_LAUNCH), RichText::new("Travel Out").font(theme::bold(13.0)));
        let travel = ui.add(Button::new(label).fill(CHOSEN).min_size([0.0, 28.0].into()));
        if travel.on_hover_text("Fly to 30 kpc above the Milky Way, in 36 seconds").clicked() {
            desk.ask(Request::TravelTo(1.0));
        }
        if ui.add(flat(icon(icons::X), false)).on_hover_text("Do not show this again").clicked() {
            desk.settings.hint = false;
        }
    });
}
