//! The Views panel: every shipped or modded view, by name.

use egui::{Button, Ui};
use starlens_engine::files::Assets;

use crate::view::{View, shipped_names};

/// The views that load, read again whenever the mods change.
#[derive(Default)]
pub struct Panel {
    revision: Option<u64>,
    views: Vec<(String, View)>,
}

impl Panel {
    /// Shows a button for each view, and returns the one that was clicked.
    pub fn show(&mut self, ui: &mut Ui, assets: &Assets) -> Option<&View> {
        if self.revision.replace(assets.revision()) != Some(assets.revision()) {
            let load = |name: String| match View::load(assets, &name, &[]) {
                Ok(view) => Some((name, view)),
                Err(problem) => {
                    tracing::warn!("{problem}");
                    None
                }
            };
            self.views = shipped_names(assets).into_iter().filter_map(load).collect();
        }
        let mut clicked = None;
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        for pair in self.views.chunks(2) {
            ui.horizontal(|ui| {
                for (name, view) in pair {
                    let button = ui.add_sized([width, 22.0], Button::new(name).truncate());
                    clicked = clicked
                        .or(button.on_hover_text(&view.description).clicked().then_some(view));
                }
            });
        }
        clicked
    }
}
