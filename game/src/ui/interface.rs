//! What the interface remembers, and where each part of it goes.

use std::path::Path;

use egui::{Align, Align2, Context, Event, Layout, Response, Ui};
use starlens_engine::gpu::OutputSpace;
use starlens_engine::graph::GraphError;
use starlens_engine::sensor::{Output, Reading};

use super::desk::{Desk, Request};
use super::notices::{self, Notice, Notices};
use super::theme::{BAR_HEIGHT, MARGIN};
use super::toolbar::TABS;
use super::widgets::{bar, floating, panel};
use super::{
    bookmarks, chart, engineer, gallery, gestures, help, journey, mods, navigator, object, readout,
    search, sensor, settings, time, toolbar,
};
use crate::controls::{Action, Intent, Keyboard};
use crate::options::GlobalOptions;
use crate::planetarium::{Planetarium, Shot, Stage};
use crate::profile::Recording;
use crate::quality::{Tier, Trial, Verdict};
use crate::settings::Settings;
use crate::store::Folders;
use crate::tour::Tour;
use crate::view::Instruments;
use crate::view::is_link;

const PANEL_WIDTH: f32 = 300.0;
/// A held key changes the field by this natural logarithm a second.
const LOG_FIELD_PER_S: f64 = 1.2;

/// All that the panels show or change.
pub struct Surroundings<'a> {
    /// What is drawn, and how.
    pub planetarium: &'a mut Planetarium,
    /// The coming frame, to which panels add what they need of it.
    pub shot: &'a mut Shot,
    /// The player's settings.
    pub settings: &'a mut Settings,
    /// The keys, which are read here because a field may be being typed in.
    pub keyboard: &'a mut Keyboard,
    /// What the gamepads ask for.
    pub intent: Intent,
    /// The latest frames' times.
    pub recording: &'a Recording,
    /// The options that the program was started with.
    pub options: &'a GlobalOptions,
    /// The encodings that the display offers.
    pub offered_spaces: &'a [OutputSpace],
    /// The folder being watched for mods.
    pub mods_folder: Option<&'a Path>,
    /// What is wrong in it.
    pub mods_problem: Option<&'a GraphError>,
}

/// What the interface remembers between frames.
pub struct Interface {
    /// The open panel, by the action that opens it.
    pub(super) tab: Option<Action>,
    pub(super) shows_engineer: bool,
    pub(super) is_hidden: bool,
    pub(super) tour: Option<journey::Playback>,
    pub(super) instruments: Instruments,
    pub(super) notices: Notices,
    pub(super) search: search::Search,
    pub(super) time: time::Bar,
    pub(super) bookmarks: bookmarks::Panel,
    pub(super) sensor: sensor::Panel,
    requests: Vec<Request>,
    /// Whether a field or a button had the focus when the last frame ended.
    was_typing: bool,
    trial: Trial,
    gestures: gestures::Gestures,
    navigator: navigator::Panel,
    gallery: gallery::Panel,
    journey: journey::Panel,
    object: object::Panel,
    help: help::Panel,
    engineer: engineer::Panel,
}

impl Interface {
    /// The interface as the window opens.
    pub fn new(stage: &Stage, folders: &Folders) -> Self {
        let (bookmarks, problems) = bookmarks::Panel::new(folders);
        let mut interface = Self {
            tab: None,
            shows_engineer: false,
            is_hidden: false,
            tour: None,
            instruments: Instruments::opening(stage.assets(), &stage.view),
            notices: Default::default(),
            search: Default::default(),
            time: Default::default(),
            bookmarks,
            sensor: Default::default(),
            requests: Vec::new(),
            was_typing: false,
            trial: Trial::default(),
            gestures: Default::default(),
            navigator: Default::default(),
            gallery: Default::default(),
            journey: Default::default(),
            object: Default::default(),
            help: Default::default(),
            engineer: Default::default(),
        };
        problems.into_iter().for_each(|problem| interface.warn(problem));
        interface
    }

    /// Shows a problem until the player dismisses it.
    pub fn warn(&mut self, problem: impl std::fmt::Display) {
        self.notices.add(Notice::problem(problem));
    }

    /// Opens a view's file, a photo or a link, as when one is dropped on the window.
    pub fn open(&mut self, name: String) {
        self.requests.push(Request::Open(name));
    }

    /// Plays a tour from its start.
    pub fn play(&mut self, tour: Tour) {
        self.requests.push(Request::Play(tour.into()));
    }

    /// Whether a field or a button has the focus.
    pub fn is_typing(&self) -> bool {
        self.was_typing
    }

    /// Takes the player's input and shows everything, for one frame.
    pub fn show(&mut self, ui: &mut Ui, around: &mut Surroundings) {
        let context = &ui.ctx().clone();
        // egui lays a frame out twice when something new has to be measured.
        let is_first_pass = context.current_pass_index() == 0;
        let is_steering = is_first_pass && self.take_keys(context, around);
        self.perform_requests(context, around);

        let is_focusing = self.tab == Some(Action::Camera) && self.sensor.takes_clicks();
        let (size, selects) = (around.shot.size, !self.is_hidden && !is_focusing);
        let sky = self.gestures.steer(ui, &mut desk(around, &mut self.requests), size, selects);
        if sky.changed() || is_steering {
            self.take_the_helm(&mut around.planetarium.stage);
        }
        if !self.is_hidden {
            self.panels(context, around, &sky);
        }
        self.messages(context, around);
        self.perform_requests(context, around);
        if is_first_pass {
            self.play_tour(context, around);
            self.measure_quality(around);
        }
        around.shot.hides_chart = self.is_hidden;
        self.was_typing = context.egui_wants_keyboard_input();
    }

    /// Says whether a key or a stick is moving the eye.
    fn take_keys(&mut self, context: &Context, around: &mut Surroundings) -> bool {
        self.help.rebinding.take_if(|_| self.tab != Some(Action::Help));
        if self.help.rebinding.is_some()
            && let Some(chord) = around.keyboard.take_chord()
        {
            self.help.bind(chord, &mut desk(around, &mut self.requests));
        }
        // Escape is then for closing the menu.
        let is_typing = self.was_typing || egui::Popup::is_any_open(context);
        let mut intent = std::mem::take(&mut around.intent);
        around.keyboard.read(&around.settings.keys, is_typing, &mut intent);
        self.requests.extend(intent.actions.iter().copied().map(Request::Do));
        context.input(|input| {
            let links = input.events.iter().filter_map(|event| match event {
                Event::Paste(text) if !is_typing && is_link(text.trim()) => {
                    Some(text.trim().into())
                }
                _ => None,
            });
            self.requests.extend(links.map(Request::Open));
        });

        let Stage { view, observatory, .. } = &mut around.planetarium.stage;
        observatory.steer(intent.helm, gestures::field_rad(view));
        if intent.zoom != 0.0 {
            gestures::zoom(view, intent.zoom * LOG_FIELD_PER_S * around.shot.elapsed_s);
            context.request_repaint();
        }
        intent.is_held()
    }

    /// Only the player's own settings are on trial, and only while they have the GPU to themselves.
    fn measure_quality(&mut self, around: &mut Surroundings) {
        let (recording, desk) = (around.recording, &mut desk(around, &mut self.requests));
        let tier = Tier { picture: desk.settings.picture, stars: desk.settings.stars };
        let is_drawn =
            (desk.stage.view.picture, desk.stage.view.stars) == (tier.picture, tier.stars);
        if !desk.settings.measure_quality || !is_drawn || self.sensor.export.is_busy() {
            self.trial = Trial::after(recording);
            return;
        }
        let is_moving = self.tour.is_some() || desk.stage.observatory.is_moving();
        match self.trial.judge(tier, recording, is_moving) {
            Verdict::Pending => {}
            Verdict::Final => desk.settings.measure_quality = false,
            Verdict::TooSlow(lower) => {
                desk.set_tier(lower);
                let news = "The picture is lighter now, to suit this GPU. Settings can change it.";
                self.notices.add(Notice::news(news));
            }
        }
    }

    fn perform_requests(&mut self, context: &Context, around: &mut Surroundings) {
        for request in std::mem::take(&mut self.requests) {
            if let Err(problem) = self.perform(request, context, around) {
                self.warn(problem);
            }
            context.request_repaint();
        }
    }

    fn panels(&mut self, context: &Context, around: &mut Surroundings, sky: &Response) {
        let desk = &mut desk(around, &mut self.requests);
        readout::show(context, desk.stage);
        bar(context, "toolbar", Align2::LEFT_TOP, |ui| {
            self.search.show(ui, desk, &self.bookmarks);
            ui.add_space(4.0);
            toolbar::show(ui, desk, self.tab);
        });
        match &mut self.tour {
            Some(playback) => {
                bar(context, "tour", Align2::CENTER_BOTTOM, |ui| playback.bar(ui, desk))
            }
            None => bar(context, "time", Align2::CENTER_BOTTOM, |ui| self.time.show(ui, desk)),
        }

        let is_covered = self.shows_engineer || self.tab == Some(Action::Help);
        if let Some(object) = desk.stage.selection.clone().filter(|_| !is_covered) {
            let contents = |ui: &mut Ui| self.object.show(ui, desk, &object);
            if panel(context, ("object", object.name()), Align2::RIGHT_TOP, object::WIDTH, contents)
            {
                desk.ask(Request::Select(None));
            }
        }
        if self.shows_engineer {
            let contents = |ui: &mut Ui| self.engineer.show(ui, around, sky, &mut self.instruments);
            let names = ("engineer", "Engine");
            self.shows_engineer =
                !panel(context, names, Align2::RIGHT_TOP, engineer::WIDTH, contents);
        }
        let open = TABS.iter().find(|tab| self.tab == Some(tab.action) && !self.search.is_open());
        if let Some(tab) = open {
            let (corner, width) = match tab.action {
                Action::Help => {
                    (Align2::CENTER_TOP, help::width_in(context.content_rect().width()))
                }
                _ => (Align2::LEFT_TOP, PANEL_WIDTH),
            };
            let contents = |ui: &mut Ui| self.tab_contents(ui, tab.action, around);
            if panel(context, (tab.title, tab.title), corner, width, contents) {
                self.tab = None;
            }
        }
    }

    fn tab_contents(&mut self, ui: &mut Ui, tab: Action, around: &mut Surroundings) {
        if tab == Action::Camera {
            with_camera(around, |view, camera| self.sensor.show(ui, view, camera));
            (around.shot.has_instruments, around.shot.probe_uv) = (true, self.sensor.probe_uv());
            return;
        }
        let (size, offered) = (around.shot.size, around.offered_spaces);
        let desk = &mut desk(around, &mut self.requests);
        match tab {
            Action::Navigator => self.navigator.show(ui, desk),
            Action::Gallery => self.gallery.show(ui, desk),
            Action::Journey => self.journey.show(ui, desk),
            Action::Chart => chart::show(ui, desk),
            Action::Bookmark => self.bookmarks.show(ui, desk),
            Action::Settings => settings::show(ui, desk, size, offered),
            _ => self.help.show(ui, desk),
        }
    }

    /// The stack above the time bar. Problems and a photo's progress show even when all else is hidden.
    fn messages(&mut self, context: &Context, around: &mut Surroundings) {
        if let Some(problem) = around.mods_problem {
            let assets = around.planetarium.stage.assets();
            mods::show_problem(context, problem, assets.differs_under(&Default::default(), ""));
        }
        let stack = |name: &str, contents: &mut dyn FnMut(&mut Ui), inset: f32| {
            let area = floating(name, Align2::CENTER_BOTTOM, inset).order(egui::Order::Foreground);
            area.show(context, |ui| ui.with_layout(Layout::top_down(Align::Min), contents))
                .response
                .rect
                .height()
        };
        let mut inset = BAR_HEIGHT - MARGIN;
        let is_idle = !self.is_hidden && self.tab.is_none() && self.tour.is_none();
        let has_room = context.content_rect().width() >= notices::HINT_WIDTH;
        if around.settings.hint
            && is_idle
            && has_room
            && !around.planetarium.stage.observatory.is_travelling()
        {
            let desk = &mut desk(around, &mut self.requests);
            inset += stack("hint", &mut |ui| notices::hint(ui, desk), inset) + 6.0;
        }
        if self.sensor.export.is_busy() {
            let mut outcome = None;
            let progress =
                &mut |ui: &mut Ui| outcome = self.sensor.export.show_progress(ui, around.options);
            inset += stack("photo", progress, inset) + 6.0;
            outcome.into_iter().for_each(|notice| self.notices.add(notice));
        }
        if !self.notices.is_empty() {
            stack("notices", &mut |ui| self.notices.show(ui), inset);
        }
    }
}

fn desk<'a>(around: &'a mut Surroundings, requests: &'a mut Vec<Request>) -> Desk<'a> {
    Desk { stage: &mut around.planetarium.stage, settings: around.settings, requests }
}

/// Hands over the view, and what the Camera panel is told of the window.
pub(super) fn with_camera(
    around: &mut Surroundings,
    work: impl FnOnce(&mut crate::view::View, &sensor::Surroundings),
) {
    let Planetarium { stage: Stage { view, observatory, .. }, runner, .. } = around.planetarium;
    let Output::Screen(output) = around.shot.output else { return };
    let reading = Reading::latest(runner.results());
    let surroundings = sensor::Surroundings {
        reading: reading.as_ref(),
        display_size: around.shot.size,
        output,
        options: around.options,
        snapshot: &|view| observatory.snapshot(view),
    };
    work(view, &surroundings);
}
