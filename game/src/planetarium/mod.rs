//! The one path from a view to a picture. The window, `render` and `profile` differ only in what
//! they do with the finished frame.

mod field_cache;
mod photograph;
mod rehearsal;
mod stage;

use starlens_engine::files::Assets;
use starlens_engine::frame::{Effects, FrameImages, ROW_NEEDS};
use starlens_engine::gpu::{Gpu, Swapchain, UiFrame};
use starlens_engine::graph::{Graph, GraphError, Runner};
use starlens_engine::mods::{LayoutKind, Setup};

pub use self::field_cache::FieldCache;
pub use self::photograph::{Capture, Photograph};
pub use self::rehearsal::{check_assets, plan_steady_frame};
pub use self::stage::{Patience, Shot, Stage};
use crate::options::GlobalOptions;
use crate::view::View;

/// A stage, the effects that draw it, and a device to run them on.
pub struct Planetarium {
    /// What is shown.
    pub stage: Stage,
    /// How it is drawn.
    pub effects: Effects,
    /// The device's side.
    pub runner: Runner,
}

impl Planetarium {
    /// A planetarium for photographs, without a display, at the default view.
    pub fn new(options: &GlobalOptions) -> anyhow::Result<Self> {
        let assets = options.assets()?;
        Ok(Self::on(
            &Gpu::headless(&options.gpu_options())?,
            assets,
            &View::default(),
            Patience::Exact,
        )?)
    }

    /// A planetarium on a device, at a view.
    pub fn on(
        gpu: &Gpu,
        assets: Assets,
        view: &View,
        patience: Patience,
    ) -> Result<Self, GraphError> {
        let effects = Effects::new(&assets)?;
        check_device(&effects.setup, gpu)?;
        let stage = Stage::new(assets.clone(), view, patience, gpu.limits())?;
        Ok(Self { stage, effects, runner: Runner::new(gpu, assets)? })
    }

    /// Draws a frame without a display. `finish` says what is read back; the rest is culled.
    pub fn draw(
        &mut self,
        shot: &Shot,
        finish: impl FnOnce(&mut Graph, &FrameImages),
    ) -> Result<(), GraphError> {
        let images = self.declare(shot)?;
        finish(self.runner.graph(), &images);
        self.runner.submit()
    }

    /// Draws a frame into a window.
    pub fn present(
        &mut self,
        shot: &Shot,
        swapchain: &mut Swapchain,
        interface: &mut UiFrame,
    ) -> Result<(), GraphError> {
        let images = self.declare(shot)?;
        self.runner.graph().present(&images.display);
        self.runner.present(swapchain, interface)
    }

    /// Whether more frames of a still view would change nothing.
    pub fn is_settled(&self) -> bool {
        self.stage.is_settled() && self.effects.is_settled()
    }

    /// Makes the pipelines that travel or the mode switch may need later, and the indexes of stars.
    pub fn warm(&mut self) -> Result<(), GraphError> {
        self.stage.atlas();
        self.stage.observatory.universe().catalogue().shells();
        rehearsal::warm(&mut self.stage, &mut self.runner)
    }

    /// Changes to edited assets, if they pass the checks of `starlens check` and suit the device.
    /// Otherwise nothing changes.
    pub fn reload(&mut self, assets: Assets) -> Result<(), GraphError> {
        let mut setup = Setup::load(&assets, &ROW_NEEDS)?;
        check_device(&setup, self.runner.gpu())?;
        check_assets(&mut self.stage, &assets)?;
        self.stage.reload(assets.clone())?;
        setup.inherit_sliders(&self.effects.setup);
        self.effects.setup = setup;
        self.runner.set_assets(assets);
        Ok(())
    }

    fn declare(&mut self, shot: &Shot) -> Result<FrameImages, GraphError> {
        let frame = self.stage.describe(shot)?;
        Ok(self.effects.declare(self.runner.graph(), &frame))
    }
}

fn check_device(setup: &Setup, gpu: &Gpu) -> Result<(), GraphError> {
    Ok(LayoutKind::ALL.into_iter().try_for_each(|kind| setup.layout(kind).check_device(gpu))?)
}
