//! The Mods panel, and the notice of a wrong edit.

use std::path::Path;

use egui::{Align2, Area, Context, Frame, Grid, Order, RichText, Slider, Stroke, Ui};
use starlens_engine::graph::GraphError;
use starlens_engine::mods::{ModPass, PASSES_FOLDER};

/// Shows where the mods are, and a slider for each parameter of each mod pass.
pub fn show(ui: &mut Ui, folder: Option<&Path>, passes: &mut [ModPass]) {
    if let Some(folder) = folder {
        ui.label("Files saved here apply at once:");
        ui.add(
            egui::Label::new(RichText::new(folder.display().to_string()).monospace())
                .selectable(true),
        );
    }
    if passes.is_empty() {
        ui.weak(format!("No pass in {PASSES_FOLDER} yet. docs/modding.md shows how to add one."));
    }
    for pass in passes {
        ui.separator();
        ui.strong(pass.name());
        Grid::new(pass.name()).num_columns(2).show(ui, |ui| {
            for parameter in pass.parameters_mut() {
                ui.label(&parameter.name);
                ui.add(Slider::new(&mut parameter.value, parameter.min..=parameter.max));
                ui.end_row();
            }
        });
    }
}

/// Shows file, line, cause and remedy at the foot of the window.
pub fn show_problem(context: &Context, error: &GraphError, has_mods_running: bool) {
    let area = Area::new("mods problem".into())
        .order(Order::Foreground)
        .anchor(Align2::CENTER_BOTTOM, [0.0, -16.0]);
    area.interactable(false).fade_in(false).show(context, |ui| {
        let colour = ui.visuals().warn_fg_color;
        Frame::window(ui.style()).stroke(Stroke::new(1.0, colour)).show(ui, |ui| {
            ui.set_width((context.content_rect().width() - 64.0).clamp(64.0, 620.0));
            match error {
                GraphError::File(problem) => {
                    let line = problem.line.map_or(String::new(), |line| format!(":{line}"));
                    ui.label(
                        RichText::new(format!("{}{line}", problem.file)).monospace().color(colour),
                    );
                    ui.label(&problem.cause);
                    ui.strong(&problem.remedy);
                }
                other => _ = ui.colored_label(colour, other.to_string()),
            }
            ui.weak(match has_mods_running {
                true => "The last files that worked are still running.",
                false => "The shipped files are running meanwhile.",
            });
        });
    });
}
