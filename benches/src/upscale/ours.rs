//! Our upscaler, playing a clip.

use anyhow::Result;
use starlens_engine::gpu::ImageDesc;
use starlens_engine::graph::{Image, Runner, intern};
use starlens_engine::upscale::{Target, Upscaler};

use super::clip::{Clip, Contender, FRAMES, PICTURE, PLANES, Planes, latest_ms, median};
use super::metrics::Judge;

pub struct Ours<'a> {
    runner: &'a mut Runner,
    clip: Clip,
    upscaler: Upscaler,
    plays: u64,
}

impl<'a> Ours<'a> {
    pub fn new(runner: &'a mut Runner, clip: Clip) -> Self {
        Self { runner, clip, upscaler: Upscaler::default(), plays: 0 }
    }

    /// This frame's planes, and those of every frame, one to a layer.
    fn planes(&mut self) -> (Planes, Planes) {
        let (graph, size) = (self.runner.graph(), self.clip.render_size());
        let stored = PLANES.map(|(binding, _, format)| {
            let desc = ImageDesc::new(format, size).layers(FRAMES as u32);
            graph.kept_image(intern(&format!("stored.{binding}")), desc)
        });
        (Planes::new(graph, size), Planes(stored))
    }

    /// Each play of the clip begins with a cut.
    fn reconstruct(&mut self, planes: &Planes, frame: usize) -> Image {
        let Clip { picture, display_size } = self.clip;
        let target = Target {
            display_size,
            jitter_px: picture.jitter_px(frame as u64),
            cut: self.plays,
            wraps: false,
        };
        self.upscaler.reconstruct(self.runner.graph(), target, &picture.into(), &planes.inputs())
    }
}

impl Contender for Ours<'_> {
    fn feed(&mut self, frame: usize, texels: [&[u8]; 4], judge: Option<&mut Judge>) -> Result<()> {
        let (mut planes, mut stored) = self.planes();
        for (image, texels) in planes.0.iter_mut().zip(texels) {
            self.runner.graph().upload_image("clip.upload", image, texels);
        }
        stored.copy_from(self.runner.graph(), &planes.0, frame);
        let light = self.reconstruct(&planes, frame);
        let Some(judge) = judge else { return Ok(self.runner.submit()?) };
        self.runner.graph().read_back(PICTURE, &light);
        self.runner.submit()?;
        self.runner.finish()?;
        judge.see(self.runner.results().readback(PICTURE).expect("the frame read it back").bytes);
        Ok(())
    }

    fn time_ms(&mut self) -> Result<f64> {
        let mut times_ms = Vec::new();
        self.plays += 1;
        for frame in 0..FRAMES {
            let (mut planes, stored) = self.planes();
            planes.copy_from(self.runner.graph(), &stored.0, frame);
            self.reconstruct(&planes, frame);
            self.runner.submit()?;
            times_ms.push(latest_ms(self.runner.results(), self.upscaler.status().passes));
        }
        self.runner.finish()?;
        Ok(median(times_ms))
    }

    fn bytes(&self) -> u64 {
        let plan = self.runner.report().expect("frames have been fed");
        plan.bytes_under("upscale.") - plan.bytes_under("upscale.light")
    }
}
