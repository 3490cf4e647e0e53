//! The window: its event loop, and the errors that keep it from opening.

mod input;
mod keepsakes;
mod live_mods;
mod session;

use std::time::Instant;

use anyhow::anyhow;
use glam::UVec2;
use starlens_engine::files::{Assets, Problem};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::keepsakes::Keepsakes;
use self::session::Session;
use crate::options::{GlobalOptions, parse_size};
use crate::store::Folders;
use crate::subject::ViewArgs;
use crate::tour::Tour;
use crate::universe::GalaxyView;
use crate::view::{OPENING, View};

/// The arguments of `starlens` with no command.
#[derive(clap::Args)]
pub struct Args {
    /// A name from `starlens views`, a tour, a link, a TOML file, or a photo that Starlens took
    #[arg(value_name = "VIEW")]
    view: Option<String>,
    /// Override a key of the view with a TOML value or a bare word, such as lens.fov_deg=40
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
    /// The window's size in pixels [default: 1280x720 at the display's scale]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
}

/// What is known before there is a window.
struct Opening {
    options: GlobalOptions,
    size: Option<UVec2>,
    view: View,
    /// The mods as they are on disk, which may not work.
    assets: Result<Assets, Problem>,
    tour: Option<Tour>,
    keepsakes: Keepsakes,
    /// What the player is to be told at once.
    warnings: Vec<String>,
}

impl Opening {
    fn new(args: &Args, options: &GlobalOptions) -> Result<Self, Problem> {
        options.check_mods_folder()?;
        let (assets, shipped) = (options.assets(), Assets::shipped());
        let usable = assets.as_ref().unwrap_or(&shipped);
        let (keepsakes, problem) = Keepsakes::open(Folders::of_user());
        let mut warnings: Vec<_> = problem.iter().map(Problem::to_string).collect();
        let resumes = args.view.is_none() && keepsakes.settings.reopen_last_view;
        let last = resumes.then(|| keepsakes.last_view.load(usable)).transpose();
        let name = match last.inspect_err(|problem| warnings.push(problem.to_string())) {
            Ok(Some(Some(_))) => keepsakes.folders.last_view().display().to_string(),
            _ => args.view.clone().unwrap_or(OPENING.to_owned()),
        };
        let named = ViewArgs { view: name, sets: args.sets.clone() };
        let tour = named.is_only_a_tour(usable).then(|| named.load_tour(usable)).transpose()?;
        let mut view = match &tour {
            Some(tour) => tour.opening().clone(),
            None => View::load(usable, &named.view, &args.sets)?,
        };
        let is_set =
            |table| args.sets.iter().any(|set| set.trim().to_lowercase().starts_with(table));
        let present =
            if is_set("galaxy.seed") { view.galaxy.clone() } else { GalaxyView::default() };
        warnings.extend(view.galaxy.take_over_from(&present));
        let suited = keepsakes.settings.suited(&view);
        view.picture = if is_set("picture") { view.picture } else { suited.picture };
        view.stars = if is_set("stars") { view.stars } else { suited.stars };
        Ok(Self {
            options: options.clone(),
            size: args.size,
            view,
            assets,
            tour,
            keepsakes,
            warnings,
        })
    }
}

/// Opens the window and runs until it is closed.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let opening = Opening::new(args, options)?;
    let event_loop = EventLoop::new().map_err(|error| {
        let cause = error.to_string();
        // winit begins with the place in its own source.
        let cause = cause.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
        anyhow!(
            "No display could be opened ({cause}); run Starlens in a desktop session, or draw without \
             one with `starlens render earth-orbit -o earth.png`."
        )
    })?;
    let mut app = App { opening: Some(opening), session: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

struct App {
    opening: Option<Opening>,
    session: Option<Session>,
    outcome: anyhow::Result<()>,
}

impl App {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(opening) = self.opening.take() {
            let opened =
                Session::open(event_loop, opening).map(|session| self.session = Some(session));
            self.stop_on_error(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(session) = self.session.as_mut().filter(|_| self.outcome.is_ok()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = session.redraw();
                self.stop_on_error(event_loop, drawn);
            }
            event => session.handle(event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(session) = &mut self.session {
            event_loop.set_control_flow(ControlFlow::WaitUntil(session.poll(Instant::now())));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while its display is still open.
        if let Some(session) = self.session.take() {
            session.close();
        }
    }
}
