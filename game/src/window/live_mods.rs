//! Applies edits of the mods folder while the window runs, and survives wrong ones.

use std::path::PathBuf;

use starlens_engine::files::{Assets, Problem};
use starlens_engine::gpu::Gpu;
use starlens_engine::graph::GraphError;
use starlens_engine::mods::ModsWatcher;

use crate::planetarium::{Patience, Planetarium};
use crate::view::View;

/// The mods folder, and what is wrong with it.
pub struct LiveMods {
    folder: Option<PathBuf>,
    watcher: Option<ModsWatcher>,
    /// Shown until a good edit clears it.
    pub problem: Option<GraphError>,
    /// What ran before the latest edit.
    fallback: Assets,
    refusals: u32,
}

impl LiveMods {
    /// Starts with the mods as they are, or with the shipped files if those do not work.
    pub fn start(
        gpu: &Gpu,
        folder: Option<PathBuf>,
        assets: Result<Assets, Problem>,
        view: &View,
    ) -> Result<(Self, Planetarium), GraphError> {
        let mut mods =
            Self { folder, watcher: None, problem: None, fallback: Assets::shipped(), refusals: 0 };
        match mods.folder.as_deref().map(ModsWatcher::new).transpose() {
            Ok(watcher) => mods.watcher = watcher,
            Err(problem) => tracing::warn!("{problem}"),
        }
        let open = |assets| Planetarium::on(gpu, assets, view, Patience::Live);
        let planetarium = assets.map_err(GraphError::from).and_then(open).or_else(|error| {
            let shipped = open(Assets::shipped()).map_err(|_| error.clone());
            shipped.inspect(|_| mods.report(error))
        })?;
        Ok((mods, planetarium))
    }

    /// The folder being watched.
    pub fn folder(&self) -> Option<&PathBuf> {
        self.folder.as_ref()
    }

    /// Takes up a finished edit, if there is one, and says whether there was.
    pub fn apply_edit(&mut self, planetarium: &mut Planetarium) -> bool {
        let (Some(folder), true) =
            (&self.folder, self.watcher.as_ref().is_some_and(ModsWatcher::take_change))
        else {
            return false;
        };
        let running = planetarium.stage.assets().clone();
        match Assets::with_mods(folder)
            .map_err(GraphError::from)
            .and_then(|assets| planetarium.reload(assets))
        {
            Ok(()) => (self.problem, self.fallback) = (None, running),
            Err(error) => self.report(error),
        }
        true
    }

    /// Takes the outcome of a frame. One refusal is reported, since the stage carries on without
    /// what it could not load. After more in a row it goes back one edit, then to the shipped files,
    /// and then gives up.
    pub fn survive(
        &mut self,
        planetarium: &mut Planetarium,
        outcome: Result<(), GraphError>,
    ) -> Result<(), GraphError> {
        let Err(error) = outcome else {
            self.refusals = 0;
            return Ok(());
        };
        self.refusals += 1;
        match (self.refusals, &error) {
            (4.., _) | (_, GraphError::Gpu(_) | GraphError::DeviceLost { .. }) => {
                return Err(error);
            }
            (1, _) => self.report(error),
            // If these fail too, the next refusal moves on.
            _ => _ = planetarium.reload(std::mem::take(&mut self.fallback)),
        }
        Ok(())
    }

    /// Shows a problem on screen and in the terminal.
    pub fn report(&mut self, error: GraphError) {
        eprintln!("{error}");
        self.problem = Some(error);
    }
}
