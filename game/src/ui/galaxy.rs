//! The galaxy's panel: instruments, the field's dials and diagnostics.

use egui::{DragValue, Grid, Slider, Ui};
use starlens_engine::galaxy::Diagnostics;

use crate::universe::GalaxyView;
use crate::view::Instrument;

/// What the player asked of the instruments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// Go to one.
    Enter(Instrument),
    /// Take the player's lens and exposure back.
    Leave,
}

/// Draws the panel.
pub fn show(
    ui: &mut Ui,
    view: &mut GalaxyView,
    active: Option<Instrument>,
    diagnostics: Option<Diagnostics>,
) -> Option<Request> {
    let request = ui.horizontal(|ui| instruments(ui, active)).inner;
    Grid::new("galaxy dials").num_columns(2).show(ui, |ui| dials(ui, view));
    if let Some(diagnostics) = diagnostics {
        ui.collapsing("Diagnostics", |ui| {
            Grid::new("galaxy diagnostics").num_columns(2).striped(true).show(ui, |ui| {
                for (label, value) in diagnostics.rows() {
                    ui.weak(label);
                    ui.add(egui::Label::new(value).wrap());
                    ui.end_row();
                }
            });
        });
    }
    request
}

fn instruments(ui: &mut Ui, active: Option<Instrument>) -> Option<Request> {
    let mut request = None;
    for (instrument, label) in Instrument::ALL.into_iter().zip(["Face-on", "Edge-on"]) {
        let button = egui::Button::new(label).selected(active == Some(instrument));
        if ui.add(button).on_hover_text("A fixed view with a pinned lens and exposure").clicked() {
            request = Some(Request::Enter(instrument));
        }
    }
    let leave = ui.add_enabled(active.is_some(), egui::Button::new("Leave"));
    if leave.on_hover_text("Take your own lens and exposure back").clicked() {
        request = Some(Request::Leave);
    }
    request
}

fn dials(ui: &mut Ui, view: &mut GalaxyView) {
    ui.label("Dust");
    ui.add(Slider::new(&mut view.dust_scale, 0.0..=8.0).prefix("× "));
    ui.end_row();

    ui.label("Texture");
    ui.horizontal(|ui| {
        ui.checkbox(&mut view.noise, "");
        ui.add_enabled(
            view.noise,
            DragValue::new(&mut view.seed)
                .range(0..=u32::MAX)
                .clamp_existing_to_range(false)
                .prefix("seed "),
        );
    });
    ui.end_row();

    ui.label("Budget").on_hover_text("GPU time for the galaxy in each frame");
    let budget = Slider::new(&mut view.budget_ms, 0.25..=50.0).logarithmic(true).suffix(" ms");
    ui.add(budget.clamping(egui::SliderClamping::Edits));
    ui.end_row();
}
