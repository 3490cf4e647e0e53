//! One dark theme, quiet enough to sit on a night sky.

use egui::epaint::text::VariationCoords;
use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak,
    Shadow, Stroke, TextStyle, Theme, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(122, 178, 255);
/// The fill of whatever is chosen, and of the one button that a panel leads with.
pub const CHOSEN: Color32 = Color32::from_rgb(38, 82, 140);
pub const TEXT: Color32 = Color32::from_rgb(222, 227, 236);
pub const QUIET_TEXT: Color32 = Color32::from_rgb(146, 155, 172);
const PANEL: Color32 = Color32::from_rgba_premultiplied(12, 14, 20, 240);

/// The gap between panels, and between them and the window's edge.
pub const MARGIN: f32 = 10.0;
/// The height of the toolbar and of the time bar, each with its margins.
pub const BAR_HEIGHT: f32 = 56.0;

const TEXT_POINTS: f32 = 13.0;
const BOLD: &str = "bold";
const ICONS: &str = "icons";

pub fn bold(points: f32) -> FontId {
    FontId::new(points, FontFamily::Name(BOLD.into()))
}

pub fn icons(points: f32) -> FontId {
    FontId::new(points, FontFamily::Name(ICONS.into()))
}

fn fonts() -> FontDefinitions {
    let inter = |weight| {
        let tweak =
            FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..Default::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    // Icons are a family apart, because Inter has glyphs of its own at their code points.
    let phosphor = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, data) in [
        ("text", FontFamily::Proportional, inter(400.0)),
        (BOLD, FontFamily::Name(BOLD.into()), inter(600.0)),
        (ICONS, FontFamily::Name(ICONS.into()), phosphor),
    ] {
        fonts.font_data.insert(name.to_owned(), data.into());
        fonts.families.insert(family, [&[name.to_owned()], &fallbacks[..]].concat());
    }
    fonts
}

/// Styles a context.
pub fn apply_theme(context: &Context) {
    context.set_theme(Theme::Dark);
    context.set_fonts(fonts());
    // The scale is a setting, and Ctrl with plus or minus may be bound to something else.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.window_margin = 12.into();
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        style.text_styles.extend([
            (TextStyle::Heading, bold(15.0)),
            (TextStyle::Body, FontId::proportional(TEXT_POINTS)),
            (TextStyle::Button, FontId::proportional(TEXT_POINTS)),
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);

        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill) = (PANEL, PANEL);
        visuals.window_stroke = Stroke::new(1.0, Color32::from_white_alpha(20));
        visuals.window_corner_radius = CornerRadius::same(10);
        visuals.menu_corner_radius = CornerRadius::same(8);
        (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
        visuals.window_highlight_topmost = false;
        visuals.hyperlink_color = ACCENT;
        visuals.weak_text_color = Some(QUIET_TEXT);
        visuals.selection.bg_fill = CHOSEN;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.faint_bg_color = Color32::from_white_alpha(5);
        visuals.extreme_bg_color = Color32::from_rgb(26, 30, 40);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        // A blinking cursor would keep the GPU drawing a still view.
        visuals.text_cursor.blink = false;

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = Color32::from_white_alpha(20);
        widgets.inactive.fg_stroke.color = TEXT;
        for (state, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(42, 48, 63)),
            (&mut widgets.hovered, Color32::from_rgb(56, 65, 86)),
            (&mut widgets.active, Color32::from_rgb(66, 78, 102)),
            (&mut widgets.open, Color32::from_rgb(56, 65, 86)),
        ] {
            (state.bg_fill, state.weak_bg_fill) = (fill, fill);
            (state.bg_stroke, state.expansion) = (Stroke::NONE, 0.0);
            state.corner_radius = CornerRadius::same(4);
        }
    });
}
