//! The toolbar, and where each panel goes.

use std::path::Path;

use egui::{Align2, Area, Context, Frame, Key, Ui, Window};
use starlens_engine::files::Assets;
use starlens_engine::gpu::OutputSpace;
use starlens_engine::graph::GraphError;
use starlens_engine::sensor::{Output, Reading};
use starlens_engine::upscale::DebugView;

use super::profiler::Profiler;
use super::{display, galaxy, gestures, journey, mods, picture, sensor, star, time, views};
use crate::cli::GlobalOptions;
use crate::planetarium::{Planetarium, Shot, Stage};
use crate::profile::Recording;
use crate::universe::stars::StarFacts;
use crate::view::View;
use crate::view::galaxy::{Instrument, Instruments};

const MARGIN: f32 = 10.0;
const BELOW_TOOLBAR: f32 = 52.0;
const PANEL_WIDTH: f32 = 300.0;

/// All that the panels show or change.
pub struct Surroundings<'a> {
    /// What is drawn, and how.
    pub planetarium: &'a mut Planetarium,
    /// The coming frame, to which panels add what they need of it.
    pub shot: &'a mut Shot,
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

/// The panels that take turns on the left.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Journey,
    Views,
    Sensor,
    Picture,
    Galaxy,
    Mods,
}

const TABS: [(Tab, &str, &str); 6] = [
    (Tab::Journey, "Journey", "Travel between Earth and the galaxy, and set the date"),
    (Tab::Views, "Views", "Planets, eclipses and skies to start from"),
    (Tab::Sensor, "Sensor", "Lens, exposure and photo export"),
    (Tab::Picture, "Picture", "Anti-aliasing and upscaling"),
    (Tab::Galaxy, "Galaxy", "The face-on and edge-on instruments, and the march"),
    (Tab::Mods, "Mods", "The mods folder, and sliders of added passes"),
];

/// What the interface remembers between frames.
pub struct Interface {
    /// The display encoding that the player asks for.
    pub wished_space: OutputSpace,
    tab: Option<Tab>,
    shows_profiler: bool,
    is_hidden: bool,
    instruments: Instruments,
    debug: DebugView,
    sensor: sensor::Panel,
    views: views::Panel,
    picked: Option<StarFacts>,
    profiler: Profiler,
}

impl Interface {
    /// The interface as the window opens.
    pub fn new(stage: &Stage) -> Self {
        Self {
            wished_space: OutputSpace::Srgb,
            tab: Some(Tab::Journey),
            shows_profiler: false,
            is_hidden: false,
            instruments: Instruments::opening(stage.assets(), &stage.view),
            debug: DebugView::Off,
            sensor: sensor::Panel::default(),
            views: views::Panel::default(),
            picked: None,
            profiler: Profiler::default(),
        }
    }

    /// Shows everything for one frame.
    pub fn show(&mut self, ui: &mut Ui, around: &mut Surroundings) {
        let context = &ui.ctx().clone();
        if !context.egui_wants_keyboard_input() {
            self.is_hidden ^= context.input(|input| input.key_pressed(Key::H));
            self.shows_profiler ^= context.input(|input| input.key_pressed(Key::F2));
        }
        let stage = &mut around.planetarium.stage;
        let sky = gestures::steer(ui, stage);
        if sky.changed() {
            self.instruments.leave(&mut stage.view);
        }
        if let Some(problem) = around.mods_problem {
            mods::show_problem(
                context,
                problem,
                stage.assets().differs_under(&Assets::shipped(), ""),
            );
        }
        if !self.is_hidden {
            star::show(ui, &sky, stage, around.shot.size, &mut self.picked);
            self.toolbar(context, stage.view.sensor.is_enhanced());
            self.left_panel(context, around);
            if self.shows_profiler {
                let window = panel(context, "Profiler", Align2::RIGHT_TOP);
                window.show(context, |ui| {
                    self.profiler.show(ui, &around.planetarium.runner, around.recording)
                });
                around.shot.inspection = self.profiler.inspection(&sky);
            }
        }
        around.shot.debug = self.debug;
    }

    fn toolbar(&mut self, context: &Context, is_composite: bool) {
        Area::new("toolbar".into()).anchor(Align2::LEFT_TOP, [MARGIN, MARGIN]).show(
            context,
            |ui| {
                Frame::window(ui.style()).inner_margin(5).show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 2.0;
                        for (tab, label, hint) in TABS {
                            if ui
                                .selectable_label(self.tab == Some(tab), label)
                                .on_hover_text(hint)
                                .clicked()
                            {
                                self.tab = Some(tab).filter(|&tab| self.tab != Some(tab));
                            }
                        }
                        ui.separator();
                        ui.toggle_value(&mut self.shows_profiler, "Profiler")
                            .on_hover_text("Pass times, barriers and memory (F2)");
if is_composite {
ui.separator();
ui.weak("Composite").on_hover_text("Enhanced mode shows a sunlit planet and the Milky Way together, as no single exposure could");
}
                    });
                });
            },
        );
    }

    fn left_panel(&mut self, context: &Context, around: &mut Surroundings) {
        let Some(&(tab, title, _)) = TABS.iter().find(|(tab, ..)| self.tab == Some(*tab)) else {
            return;
        };
        let most_height = context.content_rect().height() - BELOW_TOOLBAR - 4.0 * MARGIN;
        panel(context, title, Align2::LEFT_TOP).show(context, |ui| {
            ui.set_width(PANEL_WIDTH);
            egui::ScrollArea::vertical()
                .max_height(most_height)
                .min_scrolled_height(most_height)
                .show(ui, |ui| match tab {
                    Tab::Journey => self.journey(ui, &mut around.planetarium.stage),
                    Tab::Views => self.views(ui, &mut around.planetarium.stage),
                    Tab::Sensor => self.sensor(ui, around),
                    Tab::Picture => self.picture(ui, around),
                    Tab::Galaxy => self.galaxy(ui, around.planetarium),
                    Tab::Mods => mods::show(
                        ui,
                        around.mods_folder,
                        around.planetarium.effects.setup.passes_mut(),
                    ),
                });
        });
    }

    fn journey(&mut self, ui: &mut Ui, Stage { view, observatory, .. }: &mut Stage) {
        let before = (observatory.progress(), observatory.destination());
        journey::show(ui, observatory);
        if before != (observatory.progress(), observatory.destination()) {
            self.instruments.leave(view);
        }
        ui.separator();
        time::show(ui, observatory);
        ui.separator();
        ui.weak(
            "Drag to orbit, wheel to change distance, click a star to name it. H hides the panels.",
        );
    }

    fn views(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let Some(chosen) = self.views.show(ui, stage.assets()) else { return };
        // These two suit the player's GPU rather than the subject.
        let view = View { picture: stage.view.picture, stars: stage.view.stars, ..chosen.clone() };
        let last = stage.view.clone();
        match stage.open(&view) {
            Ok(()) => self.instruments.reopen(stage.assets(), &last, &view),
            Err(problem) => stage.report(problem),
        }
    }

    fn sensor(&mut self, ui: &mut Ui, around: &mut Surroundings) {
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
        self.sensor.show(ui, view, &surroundings);
        (around.shot.has_instruments, around.shot.probe_uv) = (true, self.sensor.probe_uv());
    }

    fn picture(&mut self, ui: &mut Ui, around: &mut Surroundings) {
        let Planetarium { stage, effects, runner } = around.planetarium;
        let mut wish = stage.view.picture;
        let readings = picture::Readings {
            resolve: &|wish| stage.resolve(wish, around.shot.size),
            status: effects.upscaler.status(),
            pass_ms: &|name| runner.results().gpu_ms(name).map(|time| time.ms),
        };
        picture::show(ui, &mut wish, &mut self.debug, &readings);
        stage.view.picture = wish;
        if around.offered_spaces.len() > 1 {
            ui.separator();
            display::show(ui, &mut self.wished_space, around.offered_spaces);
        }
    }

    fn enter(&mut self, instrument: Instrument, stage: &mut Stage) {
        let mut view = stage.snapshot();
        let entered = self.instruments.enter(stage.assets(), instrument, &mut view);
        if let Err(problem) = entered.and_then(|()| stage.open(&view)) {
            stage.report(problem);
        }
    }

    fn galaxy(&mut self, ui: &mut Ui, Planetarium { stage, effects, .. }: &mut Planetarium) {
        match galaxy::show(
            ui,
            &mut stage.view.galaxy,
            self.instruments.active(),
            effects.galaxy.diagnostics(),
        ) {
            Some(galaxy::Request::Enter(instrument)) => self.enter(instrument, stage),
            Some(galaxy::Request::Leave) => self.instruments.leave(&mut stage.view),
            None => {}
        }
    }
}

fn panel<'a>(context: &Context, title: &'a str, corner: Align2) -> Window<'a> {
    let offset =
        if corner == Align2::LEFT_TOP { [MARGIN, BELOW_TOOLBAR] } else { [-MARGIN, MARGIN] };
    Window::new(title)
        .anchor(corner, offset)
        .title_bar(false)
        .resizable(false)
        .constrain_to(context.content_rect())
}
