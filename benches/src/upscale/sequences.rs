//! The test sequences, and the drawing of the synthetic ones.

use std::fmt;

use anyhow::Result;
use glam::{UVec2, Vec2};
use starlens_engine::camera::NEAR_M;
use starlens_engine::gpu::Format;
use starlens_engine::graph::{Compute, Runner, ShaderPass};
use starlens_engine::shader_struct;
use starlens_engine::upscale::Picture;

use super::clip::{FRAMES, Footage, Planes, UNSCORED_FRAMES, finish_with, finished_planes};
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
    /// The game's own frames (kept out of the tuning)
    Game,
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

/// Draws any sequence but [`Sequence::Game`].
pub struct Synthetic {
    pub sequence: Sequence,
    pub display_size: UVec2,
    pub runner: Runner,
}

impl Synthetic {
    fn draw(&mut self, frame: usize, jitter_px: Vec2, samples: u32) -> ShaderPass<'_, Compute> {
        let shot = Shot {
            display_size: self.display_size.as_vec2(),
            jitter_px,
            frame: frame as f32,
            near_m: NEAR_M as f32,
        };
        let pass = self.runner.graph().compute("clip.draw", "bench/sequences.comp");
        pass.define("SEQUENCE", self.sequence as u32)
            .define("SAMPLES", samples)
            .params("shot", shot)
    }

    fn planes(&mut self, picture: Picture, frame: usize) -> Planes {
        let mut planes = Planes::new(self.runner.graph(), picture.render_size(self.display_size));
        planes.fill(self.draw(frame, picture.jitter_px(frame as u64), picture.samples()));
        planes
    }
}

impl Footage for Synthetic {
    fn references(&mut self) -> Result<Vec<Pixels>> {
        let reference = |frame| {
            let mut image =
                self.runner.graph().image("clip.reference", Format::Rgba16Float, self.display_size);
            self.draw(frame, Vec2::ZERO, 64)
                .write("colour", &mut image)
                .dispatch_over(image.size());
            finish_with(&mut self.runner, &image)
        };
        (UNSCORED_FRAMES..FRAMES).map(reference).collect()
    }

    fn frame(&mut self, picture: Picture, frame: usize) -> Result<[&[u8]; 4]> {
        self.planes(picture, frame).read_back(self.runner.graph());
        self.runner.submit()?;
        finished_planes(&mut self.runner)
    }

    fn still(&mut self, picture: Picture) -> Result<Pixels> {
        let Planes([colour, ..]) = self.planes(picture, UNSCORED_FRAMES);
        finish_with(&mut self.runner, &colour)
    }
}
