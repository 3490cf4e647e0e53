//! The help overlay, in which any key can be changed.

use egui::{Button, Color32, RichText, Sense, Stroke, Ui, vec2};

use super::desk::{Desk, Request};
use super::notices::Notice;
use super::theme::{ACCENT, QUIET_TEXT};
use super::widgets::section;
use crate::controls::{Action, Bindings, Chord, GAMEPAD_HELP, GROUPS};
use crate::settings::LeftDrag;

const COLUMN_WIDTH: f32 = 250.0;
const MOST_COLUMNS: usize = 4;
const ROW_HEIGHT: f32 = 19.0;

#[derive(Default)]
pub struct Panel {
    /// The action that the next key pressed is for.
    pub rebinding: Option<Action>,
}

/// As many columns as a window has room for.
pub fn width_in(window_width: f32) -> f32 {
    ((window_width - 44.0) / COLUMN_WIDTH).floor().clamp(1.0, MOST_COLUMNS as f32) * COLUMN_WIDTH
}

impl Panel {
    /// Gives the waiting action a key. Escape leaves it as it was.
    pub fn bind(&mut self, chord: Chord, desk: &mut Desk) {
        let Some(action) = self.rebinding.take() else { return };
        if chord.key != winit::keyboard::KeyCode::Escape
            && let Some(loser) = desk.settings.keys.bind(action, chord)
        {
            let key = desk.settings.keycaps.label(chord);
            desk.ask(Request::Tell(Notice::news(format!(
                "{key} no longer does “{}”",
                loser.label()
            ))));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal_wrapped(|ui| {
            ui.weak("Click a row to change its key. Keys go by their place on the keyboard.");
            if desk.settings.keys != Bindings::default() && ui.button("Reset all").clicked() {
                desk.settings.keys = Bindings::default();
            }
        });
        let count = (ui.available_width() / COLUMN_WIDTH).round().max(1.0) as usize;
        ui.spacing_mut().item_spacing = vec2(18.0, 0.0);
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        ui.spacing_mut().button_padding = vec2(4.0, 0.0);
        ui.columns(count, |columns| {
            fixed_rows(&mut columns[0], "Mouse", &mouse_help(desk.settings.left_drag));
            for (title, actions) in GROUPS {
                let ui = heading(shortest(columns), title);
                actions.iter().for_each(|&action| self.row(ui, desk, action));
            }
            fixed_rows(shortest(columns), "Gamepad", &GAMEPAD_HELP);
        });
    }

    fn row(&mut self, ui: &mut Ui, desk: &Desk, action: Action) {
        let is_waiting = self.rebinding == Some(action);
        let chords = desk.settings.keys.chords(action).take(2);
        let keys: Vec<_> = chords.map(|chord| desk.settings.keycaps.label(chord)).collect();
        let keys = if is_waiting { "Press a key".to_owned() } else { keys.join(" or ") };
        if ui.add(line(ui, action.label(), RichText::new(keys).color(ACCENT), is_waiting)).clicked()
        {
            self.rebinding = (!is_waiting).then_some(action);
        }
    }
}

fn mouse_help(left_drag: LeftDrag) -> [(&'static str, &'static str); 6] {
    let [looks, orbits] = match left_drag {
        LeftDrag::Look => ["Left drag", "Right drag"],
        LeftDrag::Orbit => ["Right drag", "Left drag"],
    };
    [
        ("Click", "Select"),
        ("Double click", "Centre"),
        (looks, "Look, or turn a globe"),
        (orbits, "Orbit the selection"),
        ("Shift+drag", "Zoom"),
        ("Wheel", "Distance; in flight, speed"),
    ]
}

fn shortest(columns: &mut [Ui]) -> &mut Ui {
    let least = columns.iter_mut().min_by(|a, b| a.cursor().top().total_cmp(&b.cursor().top()));
    least.expect("there is a column")
}

fn heading<'a>(ui: &'a mut Ui, title: &str) -> &'a mut Ui {
    ui.add_space(6.0);
    ui.horizontal(|ui| section(ui, title));
    ui
}

fn fixed_rows(ui: &mut Ui, title: &str, rows: &[(&str, &str)]) {
    heading(ui, title);
    for &(input, what) in rows {
        let row = line(ui, what, RichText::new(input).color(QUIET_TEXT), false);
        ui.add(row.fill(Color32::TRANSPARENT).stroke(Stroke::NONE).sense(Sense::hover()));
    }
}

fn line<'a>(ui: &Ui, what: &'a str, keys: RichText, is_chosen: bool) -> Button<'a> {
    let button = Button::selectable(is_chosen, RichText::new(what).size(12.0));
    button.right_text(keys.size(12.0)).truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT))
}
