//! The engineers' panels, which sit behind one key.

use egui::{Response, Ui};
use starlens_engine::upscale::DebugView;

use super::profiler::Profiler;
use super::{Surroundings, galaxy, mods, picture};
use crate::planetarium::{Planetarium, Stage};
use crate::view::{Instrument, Instruments};

pub const WIDTH: f32 = 440.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Profiler,
    Upscaler,
    Galaxy,
    Mods,
}

#[derive(Default)]
pub struct Panel {
    page: Page,
    profiler: Profiler,
    debug: DebugView,
}

impl Panel {
    /// Shows a page, and has the coming frame show whatever is being inspected.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        around: &mut Surroundings,
        sky: &Response,
        instruments: &mut Instruments,
    ) {
        ui.horizontal(|ui| {
            for (page, label, hint) in [
                (Page::Profiler, "Profiler", "Pass times, barriers and memory"),
                (Page::Upscaler, "Upscaler", "Reconstruction's state and debug views"),
                (Page::Galaxy, "Galaxy", "The face-on and edge-on instruments, and the march"),
                (Page::Mods, "Mods", "The mods folder, and sliders of added passes"),
            ] {
                ui.selectable_value(&mut self.page, page, label).on_hover_text(hint);
            }
        });
        ui.separator();
        let Planetarium { stage, effects, runner } = around.planetarium;
        match self.page {
            Page::Profiler => self.profiler.show(ui, runner, around.recording),
            Page::Upscaler => {
                let pass_ms = |name: &str| runner.results().gpu_ms(name).map(|time| time.ms);
                picture::show_status(ui, &mut self.debug, effects.upscaler.status(), pass_ms);
            }
            Page::Galaxy => {
                let (active, diagnostics) = (instruments.active(), effects.galaxy.diagnostics());
                match galaxy::show(ui, &mut stage.view.galaxy, active, diagnostics) {
                    Some(galaxy::Request::Enter(instrument)) => {
                        enter(instruments, instrument, stage)
                    }
                    Some(galaxy::Request::Leave) => instruments.leave(&mut stage.view),
                    None => {}
                }
                let (tick, seed) = (stage.observatory.now().tick(), stage.view.galaxy.seed);
                ui.weak(format!("Tick {tick}, state {:08x}", stage.observatory.state_hash(seed)));
            }
            Page::Mods => mods::show(ui, around.mods_folder, effects.setup.passes_mut()),
        }
        (around.shot.debug, around.shot.inspection) = (self.debug, self.profiler.inspection(sky));
    }
}

fn enter(instruments: &mut Instruments, instrument: Instrument, stage: &mut Stage) {
    let mut view = stage.snapshot();
    let entered = instruments.enter(stage.assets(), instrument, &mut view);
    if let Err(problem) = entered.and_then(|()| stage.open(&view)) {
        stage.report(problem);
    }
}
