//! The parts of a frame that files define: the scene's layouts and the passes that mods add.

mod order;
mod pass;
mod watch;

pub use pass::{ModPass, Parameter, PassInputs, Point};
pub use watch::ModsWatcher;

use crate::files::{Assets, BadValue, Problem};
use crate::graph::{Graph, Image};
use crate::scene::{Channels, Layout};

/// Where mods put their passes.
pub const PASSES_FOLDER: &str = "data/passes";
const MOST_PASSES: usize = 256;

/// Which of the two layouts a picture uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LayoutKind {
    /// Edges are off, MSAA or supersampled.
    Native,
    /// Edges are temporal.
    Temporal,
}

impl LayoutKind {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Native, Self::Temporal];

    /// Its file among the assets.
    pub fn path(self) -> &'static str {
        match self {
            Self::Native => "data/layouts/native.toml",
            Self::Temporal => "data/layouts/temporal.toml",
        }
    }
}

/// A row that one of the engine's own passes reads.
#[derive(Clone, Copy, Debug)]
pub struct RowNeed {
    /// The row.
    pub row: &'static str,
    /// How much of it is read.
    pub channels: Channels,
    /// The reader.
    pub pass: &'static str,
    /// The layouts that must have it.
    pub layouts: &'static [LayoutKind],
}

/// Both layouts and every mod pass, checked against one another.
#[derive(Clone, Debug)]
pub struct Setup {
    layouts: [Layout; 2],
    passes: Vec<ModPass>,
    /// For each layout, the indices of the passes that run with it, in order.
    orders: [Vec<usize>; 2],
}

impl Setup {
    /// Reads and checks the files. It needs no device.
    pub fn load(assets: &Assets, needs: &[RowNeed]) -> Result<Self, Problem> {
        let paths = assets.list(PASSES_FOLDER, ".toml");
        if let Some(extra) = paths.get(MOST_PASSES) {
            let cause = format!("there are more than {MOST_PASSES} passes");
            return Err(Problem::new(assets.origin(extra), cause, "Remove some."));
        }
        let passes =
            paths.iter().map(|path| ModPass::load(assets, path)).collect::<Result<Vec<_>, _>>()?;
        if let Some((index, twin)) = passes.iter().enumerate().find(|(index, pass)| {
            passes[..*index].iter().any(|earlier| earlier.name() == pass.name())
        }) {
            let cause = format!("there is already a pass named `{}`", twin.name());
            return Err(Problem::new(
                assets.origin(&paths[index]),
                cause,
                "Rename one, or move it out of the folder.",
            ));
        }
        let is_stray = |path: &String| LayoutKind::ALL.iter().all(|kind| kind.path() != path);
        for stray in assets.list("data/layouts", ".toml").into_iter().filter(is_stray) {
            tracing::warn!(
                "{} is not used; only native.toml and temporal.toml are.",
                assets.origin(&stray)
            );
        }
        let prepare = |kind: LayoutKind| {
            let layout = Layout::load(assets, kind.path())?;
            if kind == LayoutKind::Temporal && layout.samples() > 1 {
                let cause = format!(
                    "is {}, but the temporal upscaler takes one sample a pixel",
                    layout.samples()
                );
                return Err(layout.file().blame(BadValue::new(
                    "samples",
                    cause,
                    "Use samples = 1.",
                )));
            }
            for need in needs.iter().filter(|need| need.layouts.contains(&kind)) {
                layout.require(need.row, need.channels, need.pass)?;
            }
            Ok((order::of(&passes, &layout, kind)?, layout))
        };
        let (native, temporal) = (prepare(LayoutKind::Native)?, prepare(LayoutKind::Temporal)?);
        Ok(Self { layouts: [native.1, temporal.1], orders: [native.0, temporal.0], passes })
    }

    /// One of the layouts.
    pub fn layout(&self, kind: LayoutKind) -> &Layout {
        &self.layouts[kind as usize]
    }

    /// The mod passes, for their sliders.
    pub fn passes_mut(&mut self) -> &mut [ModPass] {
        &mut self.passes
    }

    /// Takes over the sliders' positions from before a reload, unless their defaults were edited.
    pub fn inherit_sliders(&mut self, earlier: &Self) {
        for pass in &mut self.passes {
            let twins = earlier.passes.iter().filter(|twin| twin.name() == pass.name());
            for old in twins.flat_map(ModPass::parameters).collect::<Vec<_>>() {
                let is_same =
                    |new: &&mut Parameter| (&new.name, new.default) == (&old.name, old.default);
                if let Some(new) = pass.parameters_mut().iter_mut().find(is_same) {
                    new.value = old.value.clamp(new.min, new.max);
                }
            }
        }
    }

    /// Declares the mod passes of one point in the frame, and returns the picture that they leave.
    pub fn run_passes(
        &self,
        graph: &mut Graph,
        point: Point,
        inputs: &PassInputs,
        picture: Image,
    ) -> Image {
        let passes = self.orders[inputs.layout as usize].iter().map(|&index| &self.passes[index]);
        passes
            .filter(|pass| pass.point() == point)
            .fold(picture, |picture, pass| pass.declare(graph, inputs, picture))
    }
}
