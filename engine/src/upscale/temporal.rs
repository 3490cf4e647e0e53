//! Reconstruction from jittered frames: analysis at render size, accumulation at display size.

use glam::Vec2;

use super::grids::{Grids, Tile};
use super::{DebugView, Inputs, LIGHT, PictureFrame, Upscaler};
use crate::gpu::{Format, ImageDesc};
use crate::graph::{Compute, Graph, Image, ShaderPass};
use crate::shader_struct;

pub(super) const ANALYSE: &str = "upscale.analyse";
pub(super) const ACCUMULATE: &str = "upscale.accumulate";

/// Two frames of RGBA16F history.
const BYTES_PER_DISPLAY_PIXEL: u64 = 2 * 8;
/// Two frames each of motion and memory, and one verdict.
const BYTES_PER_RENDER_PIXEL: u64 = 5 * 4;

shader_struct! {
    /// What is known of the last frame.
    struct Past {
        jitter_px: Vec2,
        /// History covers this far from the middle, in uv: 0.5, or less than nothing after a reset.
        history_reach: f32,
    }

    /// Which [`DebugView`] to paint.
    struct Inspection {
        view: u32,
    }
}

/// One frame's work.
pub(super) struct Job<'a> {
    pub frame: &'a PictureFrame,
    pub inputs: &'a Inputs<'a>,
    pub velocity: &'a Image,
    pub grids: Grids,
    pub cut: u64,
}

impl Job<'_> {
    /// Binds what `upscale/history.glsl` declares.
    fn with_history<'g>(
        &self,
        pass: ShaderPass<'g, Compute>,
        history: &Image,
        past: Past,
    ) -> ShaderPass<'g, Compute> {
        let pass = pass.sample("history", history, self.grids.sampler()).params("past", past);
        let pass = pass.define("WRAPS", self.grids.wraps);
        match self.inputs.exposure {
            Some(exposure) => pass.define("EXPOSED", 1).read("exposure", exposure),
            None => pass.define("EXPOSED", 0),
        }
    }
}

impl Upscaler {
    pub(super) fn accumulate(&mut self, graph: &mut Graph, job: &Job, frames_before: u32) -> Image {
        let Job { frame, inputs, grids, cut, .. } = *job;
        let (render_size, display_size) =
            (grids.render_size.as_uvec2(), grids.display_size.as_uvec2());
        let mut history = graph.history(
            "upscale.history",
            ImageDesc::new(Format::Rgba16Float, display_size),
            cut,
        );
        let mut motion =
            graph.history("upscale.motion", ImageDesc::new(Format::Rg16Float, render_size), cut);
        let mut memory =
            graph.history("upscale.memory", ImageDesc::new(Format::R32Uint, render_size), cut);
        let mut verdict = graph.image("upscale.verdict", Format::Rg16Float, render_size);
        let mut light = graph.image(LIGHT, Format::Rgba16Float, display_size);
        let mut findings = (frame.debug != DebugView::Off)
            .then(|| graph.image("upscale.findings", Format::Rgba16Float, render_size));

        let is_reset = frames_before == 0 || history.reset.is_some() || motion.reset.is_some();
        self.status.resets += u32::from(is_reset);
        self.status.history_frames = if is_reset { 1 } else { frames_before.saturating_add(1) };
        self.status.working_bytes = BYTES_PER_DISPLAY_PIXEL
            * display_size.as_u64vec2().element_product()
            + BYTES_PER_RENDER_PIXEL * render_size.as_u64vec2().element_product();
        let past = Past {
            jitter_px: std::mem::replace(&mut self.previous_jitter_px, grids.jitter_px),
            history_reach: if is_reset { -1.0 } else { 0.5 },
        };

        let mut analyse = job
            .with_history(graph.compute(ANALYSE, "upscale/analyse.comp"), &history.previous, past)
            .sample("colour", inputs.colour, grids.sampler())
            .sample("depth", inputs.depth, grids.sampler())
            .read("velocity", job.velocity)
            .read("previous_motion", &motion.previous)
            .sample("previous_memory", &memory.previous, grids.sampler())
            .write("motion", &mut motion.current)
            .write("memory", &mut memory.current)
            .write("verdict", &mut verdict)
            .params("grids", grids)
            .params("temporal", self.temporal)
            .define("REACTIVE", u32::from(inputs.reactive.is_some()))
            .define("INSPECT", u32::from(findings.is_some()));
        if let Some(reactive) = inputs.reactive {
            analyse = analyse.read("reactive", reactive);
        }
        if let Some(findings) = &mut findings {
            analyse = analyse.write("findings", findings);
        }
        Tile::ANALYSIS.dispatch(analyse, grids.render_size);

        let accumulate = job
            .with_history(
                graph.compute(ACCUMULATE, "upscale/accumulate.comp"),
                &history.previous,
                past,
            )
            .sample("colour", inputs.colour, grids.sampler())
            .read("motion", &motion.current)
            .sample("verdict", &verdict, grids.sampler())
            .write("next_history", &mut history.current)
            .write("light", &mut light)
            .params("grids", grids)
            .params("temporal", self.temporal);
        let tile = if grids.sharpness > 0.0 { Tile::SHARPENED } else { Tile::PLAIN };
        tile.dispatch(accumulate, grids.display_size);

        let Some(findings) = findings else { return light };
        let mut painted = graph.image("upscale.painted", Format::Rgba16Float, display_size);
        job.with_history(
            graph.compute("upscale.inspect", "upscale/inspect.comp"),
            &history.current,
            past,
        )
        .sample("depth", inputs.depth, grids.sampler())
        .read("motion", &motion.current)
        .read("findings", &findings)
        .write("painted", &mut painted)
        .params("grids", grids)
        .params("inspection", Inspection { view: frame.debug as u32 })
        .dispatch_over(display_size);
        painted
    }
}
