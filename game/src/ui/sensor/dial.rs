//! A camera's dial: it clicks from mark to mark, and its number can be typed.

use std::ops::RangeInclusive;

use egui::{Align, Id, Slider, TextEdit, Ui};
use starlens_engine::sensor::parse_number;

const NAME_WIDTH: f32 = 100.0;
const FIELD_WIDTH: f32 = 66.0;

/// Where a dial clicks.
pub enum Marks {
    /// At these values, rising.
    At(&'static [f64]),
    /// At every multiple of this.
    Every(f64),
}

pub struct Dial {
    pub name: &'static str,
    pub help: &'static str,
    pub marks: Marks,
    /// What may be typed; it may reach past the marks.
    pub range: RangeInclusive<f64>,
    pub label: fn(f64) -> String,
}

/// What is being typed into a dial, and why it was refused.
#[derive(Clone, Default)]
struct Entry {
    text: Option<String>,
    refusal: Option<String>,
}

impl Dial {
    /// Draws one row, and says whether it changed `value`.
    pub fn show(&self, ui: &mut Ui, value: &mut f64) -> bool {
        let before = *value;
        let id = ui.id().with(self.name);
        let mut entry: Entry = ui.data(|data| data.get_temp(id)).unwrap_or_default();

        ui.horizontal(|ui| {
            let (start, gap) = (ui.cursor().left(), ui.spacing().item_spacing.x);
            ui.label(self.name).on_hover_text(self.help);
            ui.add_space(start + NAME_WIDTH - ui.cursor().left());
            ui.spacing_mut().slider_width = ui.available_width() - FIELD_WIDTH - gap;
            let mut mark = self.nearest_mark(*value);
            let slider = Slider::new(&mut mark, 0..=self.last_mark()).show_value(false);
            if ui.add(slider).on_hover_text(self.help).changed() {
                (*value, entry.refusal) = (self.value_at(mark), None);
            }
            self.field(ui, id.with("field"), value, &mut entry);
        });
        if let Some(refusal) = &entry.refusal {
            ui.colored_label(ui.visuals().warn_fg_color, refusal);
        }
        ui.data_mut(|data| data.insert_temp(id, entry));
        *value != before
    }

    fn field(&self, ui: &mut Ui, id: Id, value: &mut f64, entry: &mut Entry) {
        let mut text = entry.text.clone().unwrap_or_else(|| (self.label)(*value));
        let edit = TextEdit::singleline(&mut text).horizontal_align(Align::RIGHT).char_limit(24);
        let mut output = edit.id(id).desired_width(FIELD_WIDTH).show(ui);
        if output.response.gained_focus() {
            let whole = egui::text::CCursorRange::select_all(&output.galley);
            output.state.cursor.set_char_range(Some(whole));
            output.state.store(ui.ctx(), output.response.id);
        }
        if output.response.changed() {
            entry.text = Some(text);
        }
        // A label is rounded, so it is read back only if it was edited.
        let typed = entry.text.take_if(|_| !output.response.has_focus());
        if let Some(typed) =
            typed.filter(|_| !ui.input(|input| input.key_pressed(egui::Key::Escape)))
        {
            entry.refusal = self.read(&typed).map(|read| *value = read).err();
        }
    }

    fn read(&self, text: &str) -> Result<f64, String> {
        let value = parse_number(text).map_err(|error| error.to_string())?;
        let [least, most] = [self.range.start(), self.range.end()].map(|&end| (self.label)(end));
        self.range.contains(&value).then_some(value).ok_or(format!("Use {least} to {most}"))
    }

    fn last_mark(&self) -> usize {
        match self.marks {
            Marks::At(values) => values.len() - 1,
            Marks::Every(step) => ((self.range.end() - self.range.start()) / step).round() as usize,
        }
    }

    fn value_at(&self, mark: usize) -> f64 {
        match self.marks {
            Marks::At(values) => values[mark],
            Marks::Every(step) => {
                ((self.range.start() / step).round() + mark as f64) / step.recip()
            }
        }
    }

    fn nearest_mark(&self, value: f64) -> usize {
        let passed = |mark: &usize| value > self.value_at(*mark).midpoint(self.value_at(mark + 1));
        match value.is_finite() {
            true => (0..self.last_mark()).take_while(passed).count(),
            false => self.last_mark(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::dials::*;

    #[test]
    fn every_mark_is_in_range_and_its_label_can_be_typed_back() {
        for dial in [
            SHUTTER,
            APERTURE,
            ISO,
            COMPENSATION,
            FOCAL_LENGTH,
            ZOOM,
            FOCUS,
            RATE,
            BRIGHT_RANGE,
            DARK_RANGE,
            BALANCE,
            PEAK,
            SPIKES,
        ] {
            for mark in 0..=dial.last_mark() {
                let label = (dial.label)(dial.value_at(mark));
                assert!(dial.range.contains(&dial.value_at(mark)), "{label}");
                assert_eq!(dial.nearest_mark(dial.read(&label).unwrap()), mark, "{label}");
            }
        }
    }

    #[test]
    fn three_clicks_are_a_stop() {
        for (dial, power) in [(SHUTTER, 1.0), (APERTURE, 2.0), (ISO, 1.0)] {
            for mark in 3..=dial.last_mark() {
                let stops = power * (dial.value_at(mark) / dial.value_at(mark - 3)).log2();
                assert!((stops - 1.0).abs() < 0.17, "{} at mark {mark}", dial.name);
            }
        }
    }

    #[test]
    fn a_refusal_names_the_range() {
        assert_eq!(APERTURE.read("2,8"), Ok(2.8));
        assert_eq!(SHUTTER.read("1/16000"), Err("Use 1/8000 s to 3600 s".to_owned()));
    }
}
