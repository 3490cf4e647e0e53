//! The window: its event loop, and the errors that keep it from opening.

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

use self::session::Session;
use crate::cli::{GlobalOptions, ViewArgs, parse_size};
use crate::view::View;

/// The arguments of `starlens` with no command.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    view: ViewArgs,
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
}

/// Opens the window and runs until it is closed.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    options.check_mods_folder()?;
    let assets = options.assets();
    let view = args.view.load(assets.as_ref().unwrap_or(&Assets::shipped()))?;
    let event_loop = EventLoop::new().map_err(|error| {
        let cause = error.to_string();
        // winit begins with the place in its own source.
        let cause = cause.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
        anyhow!(
            "No display could be opened ({cause}); run Starlens in a desktop session, or draw without \
             one with `starlens render earth-orbit -o earth.png`."
        )
    })?;
    let mut app = App {
        opening: Some(Opening { options: options.clone(), size: args.size, view, assets }),
        session: None,
        outcome: Ok(()),
    };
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
            self.session = None;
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
        let Some(session) = &mut self.session else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = session.redraw();
                self.stop_on_error(event_loop, drawn);
            }
            event => session.handle(&event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(session) = &mut self.session {
            event_loop.set_control_flow(ControlFlow::WaitUntil(session.poll(Instant::now())));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while its display is still open.
        self.session = None;
    }
}
