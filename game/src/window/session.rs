//! An open window, and the frame that it draws.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use starlens_engine::gpu::{Swapchain, UiFrame};
use starlens_engine::sensor::Output;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::Opening;
use super::input::Input;
use super::keepsakes::Keepsakes;
use super::live_mods::LiveMods;
use crate::options::GlobalOptions;
use crate::planetarium::{Planetarium, Shot};
use crate::profile::Recording;
use crate::ui::{self, Interface};

/// How often an idle window looks for edited mods.
const IDLE_POLL: Duration = Duration::from_millis(50);
/// A longer frame slows travel down rather than skipping part of it.
const LONGEST_STEP_S: f64 = 1.0;
/// Readbacks, and the readouts made from them, trail the picture by this many frames.
const FRAMES_TO_DRAIN: u32 = 4;
const TITLE: &str = "Starlens";
const PROFILED_FRAMES: usize = 240;

pub struct Session {
    planetarium: Planetarium,
    swapchain: Swapchain,
    mods: LiveMods,
    keepsakes: Keepsakes,
    input: Input,
    interface: Interface,
    ui_frame: UiFrame,
    egui: egui_winit::State,
    recording: Recording,
    options: GlobalOptions,
    /// When the last frame began, unless the window has rested since.
    last_frame: Option<Instant>,
    /// When the interface wants to be drawn again.
    repaint_at: Option<Instant>,
    frames_owed: u32,
    is_hidden: bool,
    /// What the window was last told to be.
    title: String,
    is_full_screen: bool,
    warmed_revision: Option<u64>,
    window: Arc<Window>,
}

impl Session {
    pub fn open(
        event_loop: &ActiveEventLoop,
        Opening { options, size, view, assets, keepsakes, warnings, tour }: Opening,
    ) -> anyhow::Result<Self> {
        let size = size.map_or(Size::from(LogicalSize::new(1280, 720)), |size| {
            PhysicalSize::new(size.x, size.y).into()
        });
        let attributes = Window::default_attributes().with_title(TITLE).with_inner_size(size);
        // By this name the desktop finds the program's entry and icon, under Wayland too.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(
            attributes, "starlens", "starlens",
        );
        let window = Arc::new(event_loop.create_window(attributes)?);
        let swapchain = Swapchain::open(window.clone(), &options.gpu_options())?;
        let (mods, planetarium) =
            LiveMods::start(swapchain.gpu(), options.mods_folder(), assets, &view)?;
        let context = egui::Context::default();
        ui::apply_theme(&context);
        context.set_zoom_factor(keepsakes.settings.ui_scale);
        let most_texels = swapchain.gpu().limits().max_image_size as usize;
        let mut interface = Interface::new(&planetarium.stage, &keepsakes.folders);
        warnings.into_iter().for_each(|warning| interface.warn(warning));
        tour.into_iter().for_each(|tour| interface.play(tour));
        Ok(Self {
            interface,
            keepsakes,
            input: Input::open(),
            planetarium,
            swapchain,
            mods,
            ui_frame: UiFrame::default(),
            egui: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                &window,
                Some(window.scale_factor() as f32),
                None,
                Some(most_texels),
            ),
            recording: Recording::new(PROFILED_FRAMES),
            options,
            last_frame: None,
            repaint_at: None,
            frames_owed: FRAMES_TO_DRAIN,
            is_hidden: false,
            title: TITLE.to_owned(),
            is_full_screen: false,
            warmed_revision: None,
            window,
        })
    }

    pub fn handle(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            WindowEvent::DroppedFile(path) => self.interface.open(path.display().to_string()),
            WindowEvent::Moved(_) | WindowEvent::AxisMotion { .. } => return,
            event => self.input.queue(event),
        }
        self.frames_owed = FRAMES_TO_DRAIN;
    }

    /// Asks for a frame if one is due, and returns when to look again. A still view draws nothing.
    pub fn poll(&mut self, now: Instant) -> Instant {
        if self.mods.apply_edit(&mut self.planetarium) | self.input.poll() {
            self.frames_owed = FRAMES_TO_DRAIN;
        }
        let is_due = self.frames_owed > 0 || self.repaint_at.is_some_and(|at| at <= now);
        if !is_due || !self.is_visible() {
            self.last_frame = None;
            return now + IDLE_POLL;
        }
        let period = self.keepsakes.settings.frame_cap_fps.map(|fps| Duration::from_secs(1) / fps);
        match self.last_frame.zip(period).map(|(last, period)| last + period) {
            Some(allowed) if allowed > now => allowed,
            _ => {
                self.window.request_redraw();
                now + IDLE_POLL
            }
        }
    }

    /// Keeps the settings and the view for the next run.
    pub fn close(self) {
        self.keepsakes.close(&self.planetarium.stage.snapshot());
    }

    fn is_visible(&self) -> bool {
        !self.is_hidden && self.size().min_element() > 0 && self.window.is_minimized() != Some(true)
    }

    fn size(&self) -> UVec2 {
        <[u32; 2]>::from(self.window.inner_size()).into()
    }

    pub fn redraw(&mut self) -> anyhow::Result<()> {
        let start = Instant::now();
        self.swapchain.set_vsync(self.keepsakes.settings.vsync);
        let Some((size, space)) =
            self.swapchain.fit(self.size(), self.keepsakes.settings.display)?
        else {
            return Ok(());
        };
        let since_last = self
            .last_frame
            .replace(start)
            .map(|last| (start - last).as_secs_f64().min(LONGEST_STEP_S));
        let mut shot =
            Shot { output: Output::Screen(space), has_interface: true, ..Shot::of(size) };
        shot.elapsed_s = since_last.unwrap_or(shot.elapsed_s);
        self.run_interface(&mut shot, start);
        self.follow_settings();

        self.window.pre_present_notify();
        let outcome = self.planetarium.present(&shot, &mut self.swapchain, &mut self.ui_frame);
        if outcome.is_ok() {
            self.recording.note_frame(&self.planetarium.runner, start);
            self.frames_owed = self.frames_owed.saturating_sub(1);
        }
        self.mods.survive(&mut self.planetarium, outcome)?;
        // Once the picture is up and all has loaded, so that this delays neither.
        let revision = Some(self.planetarium.stage.assets().revision());
        if self.warmed_revision != revision && self.planetarium.stage.is_settled() {
            self.warmed_revision = revision;
            self.planetarium.warm().unwrap_or_else(|error| self.mods.report(error));
        }
        if let Err(problem) = self.planetarium.stage.check() {
            self.mods.report(problem.into());
        }
        let is_changing =
            self.planetarium.stage.observatory.is_moving() || !self.planetarium.is_settled();
        if is_changing || self.swapchain.is_stale() {
            self.frames_owed = FRAMES_TO_DRAIN;
        }
        self.options.check_validation()
    }

    fn follow_settings(&mut self) {
        let (context, settings) = (self.egui.egui_ctx(), &self.keepsakes.settings);
        context.set_zoom_factor(settings.ui_scale);
        if std::mem::replace(&mut self.is_full_screen, settings.full_screen) != settings.full_screen
        {
            self.window
                .set_fullscreen(settings.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        let selection = self.planetarium.stage.selection.as_ref();
        let title =
            selection.map_or(TITLE.to_owned(), |object| format!("{} – {TITLE}", object.name()));
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        // Not at every step of a drag.
        if !context.input(|input| input.pointer.any_down())
            && let Some(problem) = self.keepsakes.save_settings()
        {
            self.interface.warn(problem);
        }
    }

    fn run_interface(&mut self, shot: &mut Shot, now: Instant) {
        let (context, keycaps) =
            (self.egui.egui_ctx().clone(), &mut self.keepsakes.settings.keycaps);
        for event in self.input.take_events(self.interface.is_typing(), keycaps) {
            _ = self.egui.on_window_event(&self.window, &event);
        }
        let mut surroundings = ui::Surroundings {
            planetarium: &mut self.planetarium,
            shot,
            settings: &mut self.keepsakes.settings,
            intent: self.input.take_intent(),
            keyboard: &mut self.input.keyboard,
            recording: &self.recording,
            options: &self.options,
            offered_spaces: self.swapchain.offered_spaces(),
            mods_folder: self.mods.folder().map(AsRef::as_ref),
            mods_problem: self.mods.problem.as_ref(),
        };
        let output = context.run_ui(self.egui.take_egui_input(&self.window), |ui| {
            self.interface.show(ui, &mut surroundings)
        });
        self.egui.handle_platform_output(&self.window, output.platform_output);
        self.repaint_at = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .and_then(|root| now.checked_add(root.repaint_delay));
        self.ui_frame.primitives = context.tessellate(output.shapes, output.pixels_per_point);
        (self.ui_frame.pixels_per_point, shot.ui_scale) =
            (output.pixels_per_point, output.pixels_per_point);
        self.ui_frame.textures.append(output.textures_delta);
    }
}
