//! The toolbar, and the panels that take turns under it.

use egui::{IntoAtoms, Ui};
use egui_phosphor::regular as icons;

use super::desk::Desk;
use super::widgets::{flat, icon};
use crate::controls::Action;

/// In a narrower window the buttons are icons alone.
const NAMED_FROM_POINTS: f32 = 1000.0;

/// A panel, known by the action that opens it.
pub struct Tab {
    pub action: Action,
    pub title: &'static str,
    icon: &'static str,
    is_named: bool,
}

pub const TABS: [Tab; 8] = {
    const fn tab(action: Action, title: &'static str, icon: &'static str, is_named: bool) -> Tab {
        Tab { action, title, icon, is_named }
    }
    [
        tab(Action::Navigator, "Navigator", icons::COMPASS, true),
        tab(Action::Gallery, "Gallery", icons::IMAGES, true),
        tab(Action::Journey, "Journey", icons::ROCKET_LAUNCH, true),
        tab(Action::Chart, "Chart", icons::POLYGON, true),
        tab(Action::Camera, "Camera", icons::APERTURE, true),
        tab(Action::Bookmark, "Bookmarks", icons::BOOKMARK_SIMPLE, false),
        tab(Action::Settings, "Settings", icons::GEAR_SIX, false),
        tab(Action::Help, "Help", icons::QUESTION, false),
    ]
};

/// Shows the buttons, with that of the open panel chosen.
pub fn show(ui: &mut Ui, desk: &mut Desk, open: Option<Action>) {
    let is_wide = ui.ctx().content_rect().width() >= NAMED_FROM_POINTS;
    for tab in &TABS {
        if tab.action == Action::Bookmark {
            ui.separator();
            desk.button(ui, flat(icon(icons::CAMERA), false), Action::Photo);
        }
        let mut label = icon(tab.icon).into_atoms();
        if is_wide && tab.is_named {
            label.push_right(tab.title);
        }
        desk.button(ui, flat(label, open == Some(tab.action)), tab.action);
    }
}
