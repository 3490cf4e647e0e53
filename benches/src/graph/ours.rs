//! The frame on our graph, declared anew every time.

use anyhow::{Context, Result};
use glam::UVec2;
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Format, Gpu, ImageDesc};
use starlens_engine::graph::{Image, Runner};

use super::{Contender, SHADER, SIDE, inputs};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The same work every frame, as the peers have.
    Steady,
    /// One dispatch changes size every frame, so the commands must be recorded again.
    Recorded,
    /// Steady, with a timestamp, a label and a crash mark on every pass.
    Profiled,
}

pub struct Frames {
    runner: Runner,
    mode: Mode,
    passes: usize,
    images: Vec<Image>,
}

impl Frames {
    pub fn new(gpu: &Gpu, passes: usize, mode: Mode) -> Result<Self> {
        let mut runner = Runner::new(
            gpu,
            Assets::shipped().with_text("shaders-glsl/step.comp", "step.comp", SHADER),
        )?;
        runner.set_instrumented(mode == Mode::Profiled);
        Ok(Self { runner, mode, passes, images: Vec::new() })
    }

    fn declare(&mut self) -> Image {
        let graph = self.runner.graph();
        let desc = ImageDesc::new(Format::R32Float, UVec2::splat(SIDE));
        // Any count up to the side is one workgroup.
        let rows = if self.mode == Mode::Recorded { 1 + graph.frame() as u32 % SIDE } else { SIDE };
        self.images.clear();
        self.images.push(graph.kept_image("zeros", desc));
        for pass in 0..self.passes {
            let [a, b] = inputs(pass).map(|input| &self.images[input]);
            // The last is kept, or the whole frame would be culled.
            let mut result = if pass + 1 == self.passes {
                graph.kept_image("last", desc)
            } else {
                graph.image_with("step", desc)
            };
            graph
                .compute("step", "step.comp")
                .read("a", a)
                .read("b", b)
                .write("result", &mut result)
                .dispatch_over(UVec2::new(SIDE, rows));
            self.images.push(result);
        }
        self.images[self.passes]
    }
}

impl Contender for Frames {
    fn frame(&mut self) -> Result<()> {
        self.declare();
        Ok(self.runner.submit()?)
    }

    fn drain(&mut self) -> Result<()> {
        Ok(self.runner.gpu().wait_idle()?)
    }

    fn result(&mut self) -> Result<f32> {
        let last = self.declare();
        self.runner.graph().read_back("last", &last);
        self.runner.submit()?;
        self.runner.finish()?;
        Ok(bytemuck::cast_slice(
            self.runner.results().readback("last").context("no readback")?.bytes,
        )[0])
    }
}
