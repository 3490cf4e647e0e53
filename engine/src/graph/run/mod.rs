//! Running declared frames on a device.

mod bindings;
mod compiled;
mod link;
mod physical;
mod pipelines;
mod record;
mod slot;

use std::sync::Arc;
use std::time::{Duration, Instant};

use self::compiled::PlanCache;
pub use self::link::ShaderCheck;
use self::physical::KeptMemory;
use self::pipelines::Pipelines;
use self::record::{Presentation, Recording};
use self::slot::Slot;
use super::{Graph, GraphError, PlanReport};
use crate::files::{Assets, DiskCache};
use crate::gpu::{FRAMES_IN_FLIGHT, Gpu, GpuError, Swapchain, UiFrame, UiPainter};

/// Counts since the runner was made, and the CPU's time on the latest frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunStatistics {
    /// Frames submitted.
    pub frames: u64,
    /// Frames whose structure had to be planned.
    pub planned: u64,
    /// Frames whose commands had to be recorded, rather than submitted again as they were.
    pub recorded: u64,
    /// Pipelines made.
    pub pipelines: u64,
    /// How long the latest submission spent waiting for the device or the display.
    pub waited: Duration,
}

/// Owns a [`Graph`] and everything on the device that its frames need.
pub struct Runner {
    graph: Graph,
    gpu: Gpu,
    pipelines: Pipelines,
    plans: PlanCache,
    kept: KeptMemory,
    slots: Vec<Slot>,
    painter: Option<UiPainter>,
    is_instrumented: bool,
    statistics: RunStatistics,
}

impl Runner {
    /// A runner that takes shaders from `assets` and uses the user's disk cache.
    pub fn new(gpu: &Gpu, assets: Assets) -> Result<Self, GraphError> {
        Self::with_cache(gpu, assets, DiskCache::of_user())
    }

    /// A runner that keeps compiled shaders and pipelines in `cache`.
    pub fn with_cache(gpu: &Gpu, assets: Assets, cache: DiskCache) -> Result<Self, GraphError> {
        let mut graph = Graph::default();
        graph.has_device = true;
        graph.data_alignment = gpu.limits().params_alignment_bytes as usize;
        Ok(Self {
            graph,
            gpu: gpu.clone(),
            pipelines: Pipelines::new(gpu, assets, cache)?,
            plans: PlanCache::default(),
            kept: KeptMemory::default(),
            slots: (0..FRAMES_IN_FLIGHT).map(|_| Slot::new(gpu)).collect::<Result<_, _>>()?,
            painter: None,
            is_instrumented: true,
            statistics: RunStatistics::default(),
        })
    }

    /// The frame being declared.
    pub fn graph(&mut self) -> &mut Graph {
        &mut self.graph
    }

    /// The graph, for its readbacks, pass times and histories.
    pub fn results(&self) -> &Graph {
        &self.graph
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Where shaders come from.
    pub fn assets(&self) -> &Assets {
        self.pipelines.assets()
    }

    /// Takes shaders from new assets from the next frame on. Only those that changed are rebuilt.
    /// A [`ShaderCheck`] tells beforehand whether they would do.
    pub fn set_assets(&mut self, assets: Assets) {
        self.graph.shader_revision = assets.revision();
        self.pipelines.set_assets(assets);
        self.plans.clear();
    }

    /// Makes the pipelines of a frame declared on another graph, so that it will not stall later.
    pub fn warm(&mut self, rehearsal: &Graph) -> Result<(), GraphError> {
        self.pipelines.bind(&rehearsal.structure).map(drop)
    }

    /// Whether each pass is timed, labelled and marked for a crash report. It is by default.
    pub fn set_instrumented(&mut self, is_instrumented: bool) {
        self.is_instrumented = is_instrumented;
    }

    /// What the runner has done.
    pub fn statistics(&self) -> RunStatistics {
        RunStatistics {
            planned: self.plans.planned(),
            pipelines: self.pipelines.made(),
            ..self.statistics
        }
    }

    /// The plan of the latest frame.
    pub fn report(&self) -> Option<Arc<PlanReport>> {
        self.plans.latest().map(|compiled| compiled.report())
    }

    /// Submits the declared frame and begins the next. This waits only for the frame before.
    /// A frame that is refused is dropped with its uploads, so every kept resource becomes new.
    pub fn submit(&mut self) -> Result<(), GraphError> {
        self.run(None)
    }

    /// Like [`Runner::submit`], but shows the frame in a window and draws `interface` where the
    /// frame asks for it.
    pub fn present(
        &mut self,
        swapchain: &mut Swapchain,
        interface: &mut UiFrame,
    ) -> Result<(), GraphError> {
        self.run(Some((swapchain, interface)))
    }

    /// Waits for every submitted frame, so that their readbacks and times are in the graph.
    pub fn finish(&mut self) -> Result<(), GraphError> {
        let collected =
            self.slots.iter_mut().try_for_each(|slot| slot.collect(&mut self.graph.feedback));
        collected.and_then(|()| self.gpu.wait_idle()).map_err(|error| self.explain(error.into()))
    }

    fn run(&mut self, window: Option<(&mut Swapchain, &mut UiFrame)>) -> Result<(), GraphError> {
        self.statistics.waited = Duration::ZERO;
        let outcome = self.launch(window).and_then(|()| {
            // The oldest slot comes first, and is free by the time the next frame is declared.
            self.slots.rotate_left(1);
            let start = Instant::now();
            self.slots[0].collect(&mut self.graph.feedback)?;
            self.statistics.waited += start.elapsed();
            Ok(())
        });
        self.graph.end_frame(outcome.is_ok());
        outcome.map_err(|error| self.explain(error))
    }

    fn launch(&mut self, window: Option<(&mut Swapchain, &mut UiFrame)>) -> Result<(), GraphError> {
        let Self { graph, gpu, statistics, is_instrumented, .. } = self;
        graph.close()?;
        let compiled = self.plans.find_or_compile(gpu, &mut self.pipelines, graph)?;
        compiled.check_work(gpu, &graph.arguments)?;
        let has_new_memory = self.kept.prepare(gpu, graph)?;
        let slot = &mut self.slots[0];
        slot.load(gpu, graph, compiled, *is_instrumented)?;
        statistics.frames += 1;

        let is_repeatable = window.is_none() && !has_new_memory;
        if is_repeatable && slot.replay(graph, compiled)? {
            return Ok(());
        }
        statistics.recorded += 1;
        let recording = Recording { graph, compiled, kept: &self.kept };
        let Some((swapchain, interface)) = window else {
            return Ok(slot.record(&recording, None, is_repeatable)?);
        };
        let painter = match &mut self.painter {
            Some(painter) => painter,
            none => none.insert(UiPainter::new(gpu)?),
        };
        painter.update_textures(interface)?;
        let start = Instant::now();
        let image = if compiled.presents() { swapchain.acquire()? } else { None };
        statistics.waited += start.elapsed();
        slot.record(
            &recording,
            Some(Presentation { image: image.as_ref(), painter, interface }),
            false,
        )?;
        let start = Instant::now();
        image.map_or(Ok(()), |image| swapchain.present(image))?;
        statistics.waited += start.elapsed();
        Ok(())
    }

    /// Names the pass that a lost device had reached.
    fn explain(&self, error: GraphError) -> GraphError {
        if error != GraphError::Gpu(GpuError::DeviceLost) {
            return error;
        }
        let latest =
            self.slots.iter().filter_map(Slot::last_pass_begun).max_by_key(|&(frame, _)| frame);
        GraphError::DeviceLost { last_pass: latest.map_or("none", |(_, pass)| pass) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::GpuOptions;

    #[test]
    fn a_lost_device_names_the_last_pass_that_it_began() {
        let mut runner =
            Runner::new(&Gpu::headless(&GpuOptions::default()).unwrap(), Assets::shipped())
                .unwrap();
        for passes in [["early", "earlier", "earliest"], ["first", "second", "third"]] {
            let mut counts = runner.graph().kept_buffer("counts", 4);
            passes.into_iter().for_each(|pass| runner.graph().clear(pass, &mut counts));
            runner.submit().unwrap();
        }
        runner.finish().unwrap();
        let blamed = |runner: &Runner| runner.explain(GpuError::DeviceLost.into());
        assert_eq!(blamed(&runner), GraphError::DeviceLost { last_pass: "third" });
        // As if the device had died before it reached the last pass, and then before the frame.
        runner.slots[1].erase_marks(2..3);
        assert_eq!(blamed(&runner), GraphError::DeviceLost { last_pass: "second" });
        runner.slots[1].erase_marks(0..3);
        assert_eq!(blamed(&runner), GraphError::DeviceLost { last_pass: "earliest" });
    }
}
