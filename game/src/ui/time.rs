//! The Time panel.

use crate::observatory::Observatory;
use crate::universe::{Clock, Instant};

const RATES: [(f64, &str); 7] = [
    (1.0, "1×"),
    (5.0, "5×"),
    (25.0, "25×"),
    (100.0, "100×"),
    (1e3, "1,000×"),
    (1e4, "10,000×"),
    (1e5, "100,000×"),
];

/// Shows the date, which can be typed over, and the clock's controls.
pub fn show(ui: &mut egui::Ui, observatory: &mut Observatory) {
    let mut clock = observatory.clock();
    date_entry(ui, &mut clock).on_hover_ui(|ui| {
        let (tick, hash) = (observatory.now().tick(), observatory.state_hash(0));
        ui.label(format!("Tick {tick}, Solar System state {hash:08x}"));
    });
    ui.horizontal(|ui| {
        let label = if clock.paused { "Play" } else { "Pause" };
        clock.paused ^= ui.add(egui::Button::new(label).min_size([48.0, 0.0].into())).clicked();
        let reverse = egui::Button::new("Reverse").selected(clock.rate < 0.0);
        if ui.add(reverse).on_hover_text("Run time backward").clicked() {
            clock.rate = -clock.rate;
        }
        let speed = clock.rate.abs();
        let chosen = RATES.iter().find(|(rate, _)| *rate == speed).map_or("", |(_, label)| label);
        let menu = ui.menu_button(chosen, |ui| {
            for (rate, label) in RATES {
                if ui.selectable_label(rate == speed, label).clicked() {
                    (clock.rate, clock.paused) = (rate.copysign(clock.rate), false);
                }
            }
        });
        menu.response.on_hover_text("How fast time runs");
        if ui.button("Now").on_hover_text("Jump to the present and play").clicked() {
            clock = Clock { now: Instant::now().unwrap_or(clock.now), rate: 1.0, paused: false };
        }
    });
    observatory.set_clock(clock);
}

/// What is typed stays, with the reason, until it is a time or Escape abandons it.
fn date_entry(ui: &mut egui::Ui, clock: &mut Clock) -> egui::Response {
    let id = ui.make_persistent_id("typed date");
    let mut typed: Option<String> = ui.data(|data| data.get_temp(id)).flatten();
    let mut text = typed.clone().unwrap_or_else(|| clock.now.calendar());
    let row = ui.horizontal(|ui| {
        let field = ui.add(egui::TextEdit::singleline(&mut text).desired_width(160.0));
        ui.label("UTC");
        field
    });
    let field = row.inner;
    if field.changed() {
        typed = Some(text);
    }
    if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        typed = None;
    }
    match typed.as_deref().filter(|_| !field.has_focus()).map(str::parse::<Instant>) {
        Some(Ok(instant)) => (clock.now, typed) = (instant, None),
        Some(Err(error)) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
        None => {}
    }
    ui.data_mut(|data| data.insert_temp(id, typed));
    field
}
