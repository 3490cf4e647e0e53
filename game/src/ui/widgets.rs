//! Small pieces that several panels share.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align, Align2, Area, Button, Context, Event, Frame, Id, IntoAtoms, Layout, Response, RichText,
    ScrollArea, TextEdit, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icons;

use super::theme::{self, BAR_HEIGHT, MARGIN, QUIET_TEXT};

pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(theme::icons(16.0))
}

/// A button that shows its frame only when it is pointed at or chosen.
pub fn flat<'a>(atoms: impl IntoAtoms<'a>, is_chosen: bool) -> Button<'a> {
    Button::selectable(is_chosen, atoms).min_size(Vec2::splat(26.0))
}

/// A whole row of a list: a name, and a quieter remark at its right.
pub fn row(ui: &mut Ui, name: &str, remark: &str, is_chosen: bool) -> Response {
    let remark =
        RichText::new(remark).small().color(if is_chosen { theme::TEXT } else { QUIET_TEXT });
    let button = Button::selectable(is_chosen, name).right_text(remark).truncate();
    ui.add(button.min_size(vec2(ui.available_width(), 24.0)))
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(title.to_uppercase()).font(theme::bold(10.5)).color(QUIET_TEXT));
}

/// A heading with a button that closes its panel. Says whether that was clicked.
pub fn closable_heading(ui: &mut Ui, title: &str) -> bool {
    let right_to_left = Layout::right_to_left(Align::Center);
    let row = ui.allocate_ui_with_layout(vec2(ui.available_width(), 26.0), right_to_left, |ui| {
        let close = ui.add(flat(icon(icons::X), false)).on_hover_text("Close");
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(title).heading()).truncate());
        });
        close.clicked()
    });
    row.inner
}

/// A new area is only measured in its first pass, and can take no focus. This adds a second pass.
fn show_at_once(ui: &Ui) {
    if ui.is_sizing_pass() {
        ui.ctx().request_discard("a new area");
    }
}

/// A slim strip of controls at an edge of the window.
pub fn bar(context: &Context, name: &str, edge: Align2, contents: impl FnOnce(&mut Ui)) {
    floating(name, edge, 0.0).show(context, |ui| {
        show_at_once(ui);
        Frame::window(ui.style()).inner_margin(5).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().interact_size.y = 26.0;
            ui.horizontal(contents);
        });
    });
}

/// An area a margin from its corner or edge, and `inset` farther in from the top or bottom.
pub fn floating(name: &str, corner: Align2, inset: f32) -> Area {
    let inward = -corner.to_sign();
    Area::new(Id::new(name)).anchor(corner, inward * vec2(MARGIN, MARGIN + inset)).fade_in(false)
}

/// A titled panel between the two bars, which scrolls if it must. Says whether it was closed.
pub fn panel(
    context: &Context,
    (name, title): (&str, &str),
    corner: Align2,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> bool {
    let area = floating(name, corner, BAR_HEIGHT - MARGIN).constrain(false);
    let shown = area.show(context, |ui| {
        show_at_once(ui);
        let framed = Frame::window(ui.style()).show(ui, |ui| {
            ui.set_width(width);
            let is_closed = closable_heading(ui, title);
            let bottom = context.content_rect().bottom() - BAR_HEIGHT - 14.0;
            let height = (bottom - ui.cursor().top()).max(40.0);
            let scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            scroll.auto_shrink([false, true]).show(ui, contents);
            is_closed
        });
        framed.inner
    });
    shown.inner
}

/// Gives a text field the focus with its text selected, so that typing replaces it. The key that
/// asked for this is kept from the field.
pub fn focus_all(context: &Context, field: Id, text: &str) {
    let mut state = TextEdit::load_state(context, field).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(context, field);
    context.memory_mut(|memory| memory.request_focus(field));
    let is_typed = |event: &Event| matches!(event, Event::Key { .. } | Event::Text(_));
    context.input_mut(|input| input.events.retain(|event| !is_typed(event)));
}
