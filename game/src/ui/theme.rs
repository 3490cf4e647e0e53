//! One dark theme, quiet enough to sit on a night sky.

use egui::{Color32, Context, CornerRadius, Shadow, Stroke, Theme, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(108, 168, 255);
const PANEL: Color32 = Color32::from_rgba_premultiplied(13, 15, 21, 236);

/// Styles a context.
pub fn apply_theme(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.window_margin = 10.into();
        style.interaction.selectable_labels = false;
        style.text_styles.insert(egui::TextStyle::Heading, egui::FontId::proportional(14.0));

        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill) = (PANEL, PANEL);
        visuals.window_stroke = Stroke::new(1.0, Color32::from_white_alpha(18));
        visuals.window_corner_radius = CornerRadius::same(8);
        visuals.window_shadow = Shadow::NONE;
        visuals.window_highlight_topmost = false;
        visuals.hyperlink_color = ACCENT;
        visuals.selection.bg_fill = Color32::from_rgb(38, 82, 140);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.faint_bg_color = Color32::from_white_alpha(5);

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        widgets.noninteractive.bg_stroke.color = Color32::from_white_alpha(22);
        widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        for (state, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(38, 43, 55)),
            (&mut widgets.hovered, Color32::from_rgb(54, 62, 80)),
            (&mut widgets.active, Color32::from_rgb(66, 78, 102)),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) =
                (fill, fill, CornerRadius::same(4));
        }
    });
}
