//! The Settings panel.

use egui::{Button, ComboBox, DragValue, Grid, Ui};
use glam::UVec2;
use starlens_engine::gpu::OutputSpace;

use super::desk::Desk;
use super::picture;
use super::widgets::section;
use crate::controls::Action;
use crate::quality::Tier;
use crate::settings::{LeftDrag, Settings};

const UI_SCALES: [f32; 7] = [0.75, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5];
const STAR_BUDGETS: [(u32, &str); 6] = [
    (10_000, "10,000"),
    (100_000, "100,000"),
    (300_000, "300,000"),
    (1_000_000, "1 million"),
    (3_000_000, "3 million"),
    (10_000_000, "10 million"),
];

/// Shows the settings of a window of `size`, whose display offers these encodings.
pub fn show(ui: &mut Ui, desk: &mut Desk, size: UVec2, offered: &[OutputSpace]) {
    let mut full_screen = desk.settings.full_screen;
    desk.explain(ui.checkbox(&mut full_screen, "Full screen"), Action::FullScreen);
    let settings = &mut *desk.settings;
    settings.full_screen = full_screen;
    ui.checkbox(&mut settings.vsync, "Wait for the display (vsync)");
    frame_cap(ui, &mut settings.frame_cap_fps);
    ui.checkbox(&mut settings.reopen_last_view, "Open where the window last closed");
    Grid::new("settings").num_columns(2).show(ui, |ui| {
        ui.label("Interface");
        let percent = |scale: f32| format!("{:.0}%", scale * 100.0);
        ComboBox::from_id_salt("scale").selected_text(percent(settings.ui_scale)).show_ui(
            ui,
            |ui| {
                for scale in UI_SCALES {
                    ui.selectable_value(&mut settings.ui_scale, scale, percent(scale));
                }
            },
        );
        ui.end_row();

        ui.label("Left drag").on_hover_text("The right button does the other");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut settings.left_drag, LeftDrag::Look, "Looks");
            ui.selectable_value(&mut settings.left_drag, LeftDrag::Orbit, "Orbits");
        });
        ui.end_row();
    });

    section(ui, "Picture");
    let mut wish = desk.stage.view.picture;
    picture::show(ui, &mut wish, size, &|wish| desk.stage.resolve(wish, size));
    // Only a choice made here is kept, and never one from a view or the command line.
    if wish != desk.stage.view.picture {
        (desk.stage.view.picture, desk.settings.picture) = (wish, wish);
        desk.settings.measure_quality = false;
    }
    star_budget(ui, desk);
    let again = ui.add_enabled(!desk.settings.measure_quality, Button::new("Choose for this GPU"));
    if again.on_hover_text("Start from the defaults, and lower them if frames are slow").clicked() {
        desk.set_tier(Tier::ALL[0]);
        desk.settings.measure_quality = true;
    }
    if offered.len() > 1 {
        display(ui, &mut desk.settings.display, offered);
    }
}

fn frame_cap(ui: &mut Ui, cap_fps: &mut Option<u32>) {
    ui.horizontal(|ui| {
        let (mut is_capped, mut fps) = (cap_fps.is_some(), cap_fps.unwrap_or(60));
        ui.checkbox(&mut is_capped, "Draw at most");
        let field =
            DragValue::new(&mut fps).range(Settings::FRAME_CAP_FPS).suffix(" frames a second");
        ui.add_enabled(is_capped, field);
        *cap_fps = is_capped.then_some(fps);
    });
}

fn star_budget(ui: &mut Ui, desk: &mut Desk) {
    let budget = &mut desk.stage.view.stars.budget;
    let named = STAR_BUDGETS.iter().find(|(count, _)| count == budget);
    let chosen = named.map_or_else(|| budget.to_string(), |(_, name)| (*name).to_owned());
    ui.horizontal(|ui| {
        ui.label("Stars drawn as points");
        ComboBox::from_id_salt("stars").selected_text(chosen).show_ui(ui, |ui| {
            for (count, name) in STAR_BUDGETS {
                if ui.selectable_value(budget, count, name).clicked() {
                    (desk.settings.stars.budget, desk.settings.measure_quality) = (count, false);
                }
            }
        });
    });
}

fn display(ui: &mut Ui, wish: &mut OutputSpace, offered: &[OutputSpace]) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Display");
        for &space in offered {
            let (label, hint) = match space {
                OutputSpace::Srgb => ("sRGB", "Right on every screen"),
                OutputSpace::DisplayP3 => ("P3", "A wider gamut"),
                OutputSpace::Hdr10 => ("HDR10", "Brighter highlights, in 10 bits"),
                OutputSpace::ScRgb => ("scRGB", "Brighter highlights, in half floats"),
            };
            ui.selectable_value(wish, space, label).on_hover_text(hint);
        }
    });
}
