//! The Bookmarks panel: views that the player has kept, and links to share.

use egui::{Align, Button, Id, Key, Layout, TextEdit, Ui};
use egui_phosphor::regular as icons;
use starlens_engine::files::Problem;

use super::desk::{Desk, Request};
use super::notices::Notice;
use super::widgets::{flat, focus_all, icon, row, section};
use crate::controls::Action;
use crate::store::{Bookmark, Bookmarks, Folders, LastView};
use crate::view::View;

pub struct Panel {
    bookmarks: Bookmarks,
    /// Where the window was when it last closed.
    last_view: LastView,
    name: String,
    is_opening: bool,
    /// The bookmark being renamed, and its new name so far.
    renaming: Option<(usize, String)>,
    removed: Option<Bookmark>,
}

impl Panel {
    /// The panel, and what is wrong with any bookmark's file.
    pub fn new(folders: &Folders) -> (Self, Vec<Problem>) {
        let (bookmarks, problems) = Bookmarks::open(folders.bookmarks());
        let panel = Self {
            bookmarks,
            last_view: LastView::at(folders.last_view()),
            name: String::new(),
            is_opening: false,
            renaming: None,
            removed: None,
        };
        (panel, problems)
    }

    /// Looks for other instances' bookmarks, and offers a name for the present view.
    pub fn open(&mut self, name: String, takes_focus: bool) {
        self.bookmarks.refresh();
        (self.name, self.is_opening, self.renaming) = (name, takes_focus, None);
    }

    /// The bookmarks whose names hold some text.
    pub fn matching(&self, text: &str) -> impl Iterator<Item = &Bookmark> {
        let plain = |text: &str| deunicode::deunicode(text).to_lowercase();
        let wanted = plain(text.trim());
        self.bookmarks.list().iter().rev().filter(move |it| plain(it.name()).contains(&wanted))
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let outcome = self.adder(ui, desk).and(self.list(ui, desk));
        if let Err(problem) = outcome {
            desk.ask(Request::Tell(Notice::problem(problem)));
        }
    }

    fn adder(&mut self, ui: &mut Ui, desk: &mut Desk) -> Result<(), Problem> {
        let id = Id::new("bookmark name");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_opening) {
            focus_all(ui.ctx(), id, &self.name);
        }
        let is_asked = from_the_right(ui, |ui| {
            let is_clicked = ui.button("Keep").on_hover_text("Bookmark this view").clicked();
            let edit = TextEdit::singleline(&mut self.name).id(id).hint_text("Name this view");
            let field = ui.add_sized(ui.available_size(), edit.vertical_align(Align::Center));
            is_clicked || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)))
        });
        desk.button(
            ui,
            Button::new((icon(icons::LINK), "Copy a link to this view")),
            Action::CopyLink,
        );
        if is_asked {
            let name = self.bookmarks.add(self.name.trim(), &desk.stage.snapshot())?.name();
            desk.ask(Request::Tell(Notice::news(format!("Kept “{name}”"))));
            self.name.clear();
        }
        Ok(())
    }

    fn list(&mut self, ui: &mut Ui, desk: &mut Desk) -> Result<(), Problem> {
        section(ui, "Kept");
        ui.spacing_mut().item_spacing = egui::Vec2::splat(1.0);
        for index in (0..self.bookmarks.list().len()).rev() {
            // Only the rows in sight are laid out, however many there are.
            let size = egui::vec2(ui.available_width(), 26.0);
            match ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
                true => from_the_right(ui, |ui| self.entry(ui, desk, index))?,
                false => _ = ui.allocate_space(size),
            }
        }
        if row(ui, "Where the window last closed", "", false).clicked() {
            desk.ask(match self.last_view.load(desk.stage.assets())? {
                Some(view) => Request::Restore(view.into()),
                None => Request::Tell(Notice::news("The window has not been closed yet")),
            });
        }
        if let Some(removed) = &self.removed
            && row(ui, &format!("Bring back “{}”", removed.name()), "deleted", false).clicked()
        {
            self.bookmarks.add(removed.name(), &removed.view)?;
            self.removed = None;
        }
        Ok(())
    }

    fn entry(&mut self, ui: &mut Ui, desk: &mut Desk, index: usize) -> Result<(), Problem> {
        let id = Id::new("new bookmark name");
        if let Some((_, name)) = self.renaming.as_mut().filter(|(at, _)| *at == index) {
            let edit = TextEdit::singleline(name).id(id).vertical_align(Align::Center);
            if ui.add_sized(ui.available_size(), edit).lost_focus() {
                if !ui.input(|input| input.key_pressed(Key::Escape)) {
                    self.bookmarks.rename(index, name.trim())?;
                }
                self.renaming = None;
            }
            return Ok(());
        }
        let mut tool = |glyph, hint| ui.add(flat(icon(glyph), false)).on_hover_text(hint).clicked();
        let [deletes, renames, links] = [
            (icons::TRASH, "Delete"),
            (icons::PENCIL_SIMPLE, "Rename"),
            (icons::LINK, "Copy a link"),
        ]
        .map(|(glyph, hint)| tool(glyph, hint));
        let bookmark = &self.bookmarks.list()[index];
        let view: &View = &bookmark.view;
        let entry =
            ui.with_layout(Layout::top_down(Align::Min), |ui| row(ui, bookmark.name(), "", false));
        if entry.inner.on_hover_text(view.time.calendar()).clicked() {
            desk.ask(Request::Restore(view.clone().into()));
        }
        if links {
            desk.ask(Request::CopyLink(view.clone().into()));
        }
        if renames {
            focus_all(ui.ctx(), id, bookmark.name());
            self.renaming = Some((index, bookmark.name().to_owned()));
        }
        if deletes {
            (self.removed, self.renaming) = (Some(self.bookmarks.remove(index)?), None);
        }
        Ok(())
    }
}

fn from_the_right<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let size = egui::vec2(ui.available_width(), 26.0);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents).inner
}
