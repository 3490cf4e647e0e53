//! The Gallery: every shipped or modded view, with its thumbnail.

use egui::{
    Align2, Color32, ColorImage, Context, Image, Rect, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, vec2,
};
use egui_phosphor::regular as icons;
use rayon::prelude::*;
use starlens_engine::files::Assets;

use super::desk::{Desk, Request};
use super::theme::{self, ACCENT, QUIET_TEXT, TEXT};
use super::widgets::section;
use crate::view::{View, shipped_names};

const THUMBNAILS: &str = "data/thumbnails";
/// A modder's larger picture is shrunk to fit this.
const THUMBNAIL_PX: [u32; 2] = [320, 180];
const TITLE_HEIGHT: f32 = 20.0;
const SHELVES: [&str; 3] = ["Solar System", "Other worlds", "Galaxy and beyond"];

struct Preset {
    name: String,
    description: String,
    shelf: usize,
    thumbnail: Option<TextureHandle>,
}

/// The views that load, read again whenever the mods change.
#[derive(Default)]
pub struct Panel {
    revision: Option<u64>,
    presets: Vec<Preset>,
}

/// `saturn-rings` as "Saturn rings".
pub fn title_of(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '-' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let assets = desk.stage.assets();
        if self.revision.replace(assets.revision()) != Some(assets.revision()) {
            let (mut names, context) = (shipped_names(assets), ui.ctx());
            // It has a panel of its own.
            names.retain(|name| name != "journey");
            self.presets = names
                .into_par_iter()
                .filter_map(|name| Preset::load(context, assets, name))
                .collect();
        }
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        for (shelf, title) in SHELVES.into_iter().enumerate() {
            let presets: Vec<_> = self.presets.iter().filter(|it| it.shelf == shelf).collect();
            if !presets.is_empty() {
                section(ui, title);
            }
            for pair in presets.chunks(2) {
                ui.horizontal(|ui| {
                    for preset in pair.iter().filter(|preset| preset.show(ui, width)) {
                        desk.ask(Request::Open(preset.name.clone()));
                    }
                });
            }
        }
    }
}

impl Preset {
    fn load(context: &Context, assets: &Assets, name: String) -> Option<Self> {
        let view =
            assets.toml(&format!("data/views/{name}.toml")).and_then(|file| View::parse(&file));
        let view = view.inspect_err(|problem| tracing::warn!("{problem}")).ok()?;
        let shelf = match (&view.camera.star, view.camera.position_pc) {
            (Some(_), _) => 1,
            (None, Some(_)) => 2,
            (None, None) => 0,
        };
        let thumbnail = thumbnail(assets, &name)
            .map(|picture| context.load_texture(&name, picture, TextureOptions::LINEAR));
        Some(Self { name, description: view.description, shelf, thumbnail })
    }

    /// Says whether it was clicked.
    fn show(&self, ui: &mut Ui, width: f32) -> bool {
        let picture_size = vec2(width, width * 9.0 / 16.0);
        let (tile, response) =
            ui.allocate_exact_size(picture_size + vec2(0.0, TITLE_HEIGHT), Sense::click());
        let (picture, painter) = (Rect::from_min_size(tile.min, picture_size), ui.painter_at(tile));
        match &self.thumbnail {
            Some(thumbnail) => Image::new(thumbnail).corner_radius(6).paint_at(ui, picture),
            None => {
                painter.rect_filled(picture, 6, ui.visuals().extreme_bg_color);
                let font = theme::icons(28.0);
                painter.text(
                    picture.center(),
                    Align2::CENTER_CENTER,
                    icons::IMAGE,
                    font,
                    QUIET_TEXT,
                );
            }
        }
        let is_lit = response.hovered() || response.has_focus();
        let edge = if is_lit { ACCENT } else { Color32::from_white_alpha(24) };
        painter.rect_stroke(picture, 6, Stroke::new(1.0, edge), StrokeKind::Inside);
        let (at, font) = (picture.left_bottom() + vec2(2.0, 3.0), egui::FontId::proportional(12.0));
        painter.text(at, Align2::LEFT_TOP, title_of(&self.name), font, TEXT);
        response.on_hover_text(&self.description).clicked()
    }
}

fn thumbnail(assets: &Assets, name: &str) -> Option<ColorImage> {
    let bytes = assets.bytes(&format!("{THUMBNAILS}/{name}.jpg")).ok()?;
    let [width, height] = THUMBNAIL_PX;
    let picture = image::load_from_memory(&bytes).ok()?;
    let picture = match [picture.width(), picture.height()] == THUMBNAIL_PX {
        true => picture,
        false => picture.resize_to_fill(width, height, image::imageops::FilterType::Triangle),
    };
    Some(ColorImage::from_rgb(THUMBNAIL_PX.map(|side| side as usize), &picture.into_rgb8()))
}
