//! The search field, and the answers under it.

use egui::{Align, Align2, Frame, Id, Key, Modifiers, Order, TextEdit, Ui};
use egui_phosphor::regular as icons;

use super::desk::{Desk, Request};
use super::theme::{BAR_HEIGHT, MARGIN, QUIET_TEXT};
use super::widgets::{floating, focus_all, icon, row};
use super::{bookmarks, gallery};
use crate::atlas::Hit;
use crate::controls::Action;
use crate::view::{View, is_link, shipped_names};

const MOST_OBJECTS: usize = 8;
const MOST_VIEWS: usize = 3;
/// Views are offered only once this much is typed, since any one letter is in most names.
const VIEWS_FROM_LETTERS: usize = 3;
const LIST_WIDTH: f32 = 340.0;

enum Found {
    Object(Hit),
    Bookmark(Box<View>),
    /// A shipped view or a link.
    View(String),
}

struct Answer {
    name: String,
    remark: String,
    found: Found,
}

#[derive(Default)]
pub struct Search {
    typed: String,
    answers: Vec<Answer>,
    chosen: usize,
    /// Whether the list is shown. It outlasts the field's focus by the click on it.
    is_open: bool,
    pub wants_focus: bool,
}

impl Search {
    pub fn is_open(&self) -> bool {
        self.is_open && !self.typed.trim().is_empty()
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, bookmarks: &bookmarks::Panel) {
        let id = Id::new("search");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            focus_all(ui.ctx(), id, &self.typed);
        }
        let is_completed = ui.memory(|memory| memory.has_focus(id)) && self.take_keys(ui, id);
        let edit = TextEdit::singleline(&mut self.typed)
            .id(id)
            .prefix(icon(icons::MAGNIFYING_GLASS).color(QUIET_TEXT))
            .hint_text("Search the sky")
            .lock_focus(true)
            .vertical_align(Align::Center);
        let width = (ui.ctx().content_rect().width() - 330.0).clamp(60.0, 190.0);
        let field = desk.explain(ui.add_sized([width, 26.0], edit), Action::Search);
        if field.changed() || is_completed {
            (self.answers, self.chosen) = (answers(&self.typed, desk, bookmarks), 0);
        }
        self.is_open |= field.has_focus();
        let (is_entered, goes) =
            ui.input(|input| (input.key_pressed(Key::Enter), input.modifiers.shift));
        let mut taken = (self.is_open && is_entered).then_some(self.chosen);
        let mut is_pointed_at = false;
        if self.is_open() {
            let area =
                floating("answers", Align2::LEFT_TOP, BAR_HEIGHT - MARGIN).order(Order::Foreground);
            let list = area.show(ui.ctx(), |ui| self.list(ui));
            (taken, is_pointed_at) = (taken.or(list.inner), list.response.contains_pointer());
        }
        let is_held_open = is_pointed_at && ui.input(|input| input.pointer.any_down());
        self.is_open &= field.has_focus() || is_held_open;
        match taken.map(|index| index < self.answers.len()) {
            Some(true) => {
                take(self.answers.swap_remove(taken.unwrap_or_default()).found, goes, desk);
                field.surrender_focus();
                *self = Self::default();
            }
            // Nothing was found, so let the player mend what they typed.
            Some(false) if !self.typed.is_empty() => field.request_focus(),
            _ => {}
        }
    }

    /// Moves through the answers, and says whether Tab has completed the text.
    fn take_keys(&mut self, ui: &Ui, id: Id) -> bool {
        let [up, down, completes] = [Key::ArrowUp, Key::ArrowDown, Key::Tab]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        self.chosen = (self.chosen + down).saturating_sub(up).min(self.answers.len().max(1) - 1);
        let Some(answer) = self.answers.get(self.chosen).filter(|_| completes > 0) else {
            return false;
        };
        self.typed.clone_from(&answer.name);
        // Without its state the field puts the cursor at the end.
        ui.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(id));
        true
    }

    /// Returns the answer that was clicked.
    fn list(&self, ui: &mut Ui) -> Option<usize> {
        let shown = Frame::window(ui.style()).inner_margin(6).show(ui, |ui| {
            ui.set_width(LIST_WIDTH);
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut clicked = None;
            for (index, Answer { name, remark, .. }) in self.answers.iter().enumerate() {
                clicked = clicked
                    .or(row(ui, name, remark, index == self.chosen).clicked().then_some(index));
            }
            ui.add_space(3.0);
            ui.horizontal(|ui| {
                ui.add_space(7.0);
                ui.label(
                    egui::RichText::new(match self.answers.is_empty() {
                        true => "Nothing has this name. Try Saturn, α Cen, HIP 71683 or M42.",
                        false => "Enter shows it  ·  Shift+Enter goes there  ·  Tab completes",
                    })
                    .small()
                    .color(QUIET_TEXT),
                );
            });
            clicked
        });
        shown.inner
    }
}

fn answers(typed: &str, desk: &mut Desk, bookmarks: &bookmarks::Panel) -> Vec<Answer> {
    let typed = typed.trim();
    let answer = |name: String, remark: &str, found| Answer { name, remark: remark.into(), found };
    if is_link(typed) {
        return vec![answer("Open this link".into(), "", Found::View(typed.into()))];
    }
    let observatory = &desk.stage.observatory;
    let hits = desk.stage.atlas().map_or(Vec::new(), |atlas| {
        atlas.search(typed, observatory.universe(), observatory.system(), MOST_OBJECTS)
    });
    let mut answers: Vec<_> = (hits.into_iter())
        .map(|hit| {
            let remark =
                hit.alias.iter().chain([&hit.kind]).cloned().collect::<Vec<_>>().join("  ·  ");
            answer(hit.name.clone(), &remark, Found::Object(hit))
        })
        .collect();
    if typed.chars().count() >= VIEWS_FROM_LETTERS {
        let kept = bookmarks.matching(typed).map(|bookmark| {
            answer(
                bookmark.name().into(),
                "Bookmark",
                Found::Bookmark(bookmark.view.clone().into()),
            )
        });
        let wanted = typed.to_lowercase().replace(' ', "-");
        let shipped = (shipped_names(desk.stage.assets()).into_iter())
            .filter(|name| name.contains(&wanted))
            .map(|name| answer(gallery::title_of(&name), "Gallery", Found::View(name)));
        answers.extend(kept.chain(shipped).take(MOST_VIEWS));
        // A view's very name comes before an object's likeness.
        answers.sort_by_key(|answer| match &answer.found {
            Found::Object(hit) => !hit.is_exact,
            _ => answer.name.to_lowercase() != typed.to_lowercase(),
        });
    }
    answers
}

fn take(found: Found, goes: bool, desk: &mut Desk) {
    match found {
        Found::Object(hit) => {
            let observatory = &desk.stage.observatory;
            let Some(object) = hit.object(observatory.universe(), observatory.now()) else {
                return;
            };
            desk.ask(Request::Select(Some(object)));
            desk.ask(Request::Do(if goes { Action::GoTo } else { Action::Centre }));
        }
        Found::Bookmark(view) => desk.ask(Request::Restore(view)),
        Found::View(name) => desk.ask(Request::Open(name)),
    }
}
