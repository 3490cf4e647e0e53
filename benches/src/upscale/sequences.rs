//! The test sequences, and the drawing of the synthetic ones.

use std::fmt;

use anyhow::Result;
use glam::{UVec2, Vec2};
use starlens_engine::camera::NEAR_M;
use starlens_engine::gpu::Format;
use starlens_engine::graph::{Compute, Graph, Runner, ShaderPass};
use starlens_engine::shader_struct;
use starlens_engine::upscale::Picture;

use super::clip::{Clip, FRAMES, Planes, UNSCORED_FRAMES, finish_with};
use super::metrics::Pixels;

/// `sequences.comp` numbers these in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Sequence {
    /// Fine texture under a pan
    Texture,
    /// Wires thinner than a pixel, panning slowly
    Lines,
    /// Discs and posts crossing a textured background
    Disocclusion,
    /// Bright sub-pixel points, panning slowly
    Points,
    /// Shadows, lamps and smoke that change without a velocity
    Shading,
    /// Texture, wires and points, at rest
    Still,
    /// The same under a roll and zoom, behind moving objects (kept out of the tuning)
    Spiral,
}

impl fmt::Display for Sequence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

shader_struct! {
    /// Which frame to draw.
    struct Shot {
        display_size: Vec2,
        jitter_px: Vec2,
        frame: f32,
        near_m: f32,
    }
}

impl Sequence {
    fn draw(
        self,
        graph: &mut Graph,
        display_size: UVec2,
        frame: usize,
        jitter_px: Vec2,
    ) -> ShaderPass<'_, Compute> {
        let shot = Shot {
            display_size: display_size.as_vec2(),
            jitter_px,
            frame: frame as f32,
            near_m: NEAR_M as f32,
        };
        graph
            .compute("clip.draw", "bench/sequences.comp")
            .define("SEQUENCE", self as u32)
            .params("shot", shot)
    }

    /// Declares one frame of a synthetic sequence as `picture` draws it.
    pub fn declare(
        self,
        graph: &mut Graph,
        picture: Picture,
        display_size: UVec2,
        frame: usize,
    ) -> Planes {
        let mut planes = Planes::new(graph, picture.render_size(display_size));
        let pass = self.draw(graph, display_size, frame, picture.jitter_px(frame as u64));
        planes.fill(pass.define("SAMPLES", picture.samples()));
        planes
    }

    /// Records every frame of a synthetic sequence.
    pub fn record(
        self,
        runner: &mut Runner,
        picture: Picture,
        display_size: UVec2,
    ) -> Result<Clip> {
        let mut clip = Clip::empty(picture, display_size);
        for frame in 0..FRAMES {
            let planes = self.declare(runner.graph(), picture, display_size, frame);
            Clip::request(runner.graph(), &planes);
            runner.submit()?;
            runner.finish()?;
            clip.append(runner.graph())?;
        }
        Ok(clip)
    }

    /// The scored frames of a synthetic sequence, each pixel the mean of 64 samples.
    pub fn references(self, runner: &mut Runner, display_size: UVec2) -> Result<Vec<Pixels>> {
        let reference = |frame| {
            let graph = runner.graph();
            let mut image = graph.image("clip.reference", Format::Rgba16Float, display_size);
            let pass = self.draw(graph, display_size, frame, Vec2::ZERO).define("SAMPLES", 64);
            pass.write("colour", &mut image).dispatch_over(display_size);
            finish_with(runner, &image)
        };
        (UNSCORED_FRAMES..FRAMES).map(reference).collect()
    }
}
