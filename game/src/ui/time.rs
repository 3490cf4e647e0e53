//! The time bar.

use egui::{Align, Id, Key, Popup, Response, TextEdit, Ui};
use egui_phosphor::regular as icons;

use super::desk::{Desk, Request};
use super::notices::Notice;
use super::widgets::{flat, focus_all, icon};
use crate::controls::Action;
use crate::universe::{Clock, Instant};

const RATES: [(f64, &str); 9] = [
    (1.0, "1×"),
    (5.0, "5×"),
    (25.0, "25×"),
    (100.0, "100×"),
    (1e3, "1,000×"),
    (1e4, "10,000×"),
    (1e5, "100,000×"),
    (1e6, "1 million×"),
    (1e7, "10 million×"),
];

/// The clock running `steps` of the rates faster.
pub fn stepped(clock: Clock, steps: isize) -> Clock {
    let at = RATES.iter().rposition(|(rate, _)| *rate <= clock.rate.abs()).unwrap_or(0);
    let (rate, _) = RATES[at.saturating_add_signed(steps).min(RATES.len() - 1)];
    Clock { rate: rate.copysign(clock.rate), paused: false, ..clock }
}

/// The date, which can be typed over, and the clock's controls.
#[derive(Default)]
pub struct Bar {
    /// The field's text while it has the focus, which the running clock must not rewrite.
    typed: Option<String>,
    is_edited: bool,
    pub wants_focus: bool,
}

impl Bar {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let mut clock = desk.stage.observatory.clock();
        desk.button(ui, flat(icon(icons::REWIND), clock.rate < 0.0), Action::Reverse);
        let glyph = if clock.paused { icons::PLAY } else { icons::PAUSE };
        desk.button(ui, flat(icon(glyph), false), Action::Pause);
        ui.add_space(4.0);
        let field = self.date(ui, desk, &mut clock);
        desk.explain(field, Action::EnterDate);
        ui.add_space(4.0);
        ui.weak("UTC");
        ui.separator();
        desk.button(ui, flat(icon(icons::MINUS), false), Action::Slower);
        rate_menu(ui, &mut clock);
        desk.button(ui, flat(icon(icons::PLUS), false), Action::Faster);
        ui.separator();
        desk.button(ui, flat("Now", false), Action::Now);
        desk.stage.observatory.set_clock(clock);
    }

    fn date(&mut self, ui: &mut Ui, desk: &mut Desk, clock: &mut Clock) -> Response {
        let id = Id::new("date");
        let mut text = self.typed.take().unwrap_or_else(|| clock.now.calendar());
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            focus_all(ui.ctx(), id, &text);
        }
        let edit = TextEdit::singleline(&mut text).id(id).horizontal_align(Align::Center);
        let field = ui.add(edit.vertical_align(Align::Center).desired_width(148.0));
        self.is_edited |= field.changed();
        if ui.memory(|memory| memory.has_focus(id)) {
            self.typed = Some(text);
        } else if std::mem::take(&mut self.is_edited) && !ui.input(|it| it.key_pressed(Key::Escape))
        {
            match text.parse::<Instant>() {
                Ok(instant) => clock.now = instant,
                Err(error) => {
                    desk.ask(Request::Tell(Notice::news(error.to_string())));
                    if ui.input(|input| input.key_pressed(Key::Enter)) {
                        (self.typed, self.is_edited) = (Some(text), true);
                        field.request_focus();
                    }
                }
            }
        }
        field
    }
}

fn rate_menu(ui: &mut Ui, clock: &mut Clock) {
    let speed = clock.rate.abs();
    let chosen = RATES.iter().find(|(rate, _)| *rate == speed).map_or("", |(_, label)| label);
    let button = ui.add_sized([86.0, 26.0], flat(chosen, false));
    Popup::menu(&button.on_hover_text("How fast time runs")).show(|ui| {
        for (rate, label) in RATES.into_iter().rev() {
            if ui.selectable_label(rate == speed, label).clicked() {
                (clock.rate, clock.paused) = (rate.copysign(clock.rate), false);
            }
        }
    });
}
