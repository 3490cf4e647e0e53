//! The choice among the encodings that the display offers.

use egui::Ui;
use starlens_engine::gpu::OutputSpace;

/// Shows a button for each offered space.
pub fn show(ui: &mut Ui, wish: &mut OutputSpace, offered: &[OutputSpace]) {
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
