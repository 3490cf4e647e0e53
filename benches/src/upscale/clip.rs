//! The frames that both upscalers play, and how they are passed about.

use anyhow::{Context, Result};
use glam::UVec2;
use starlens_engine::gpu::Format;
use starlens_engine::graph::{Compute, Graph, Image, Runner, ShaderPass};
use starlens_engine::shader_struct;
use starlens_engine::upscale::{Inputs, Picture};

use super::metrics::{Judge, Pixels};

/// The length of a clip.
pub const FRAMES: usize = 56;
/// The frames in which history builds up before pictures are scored.
pub const UNSCORED_FRAMES: usize = 40;

/// The planes of a frame: each one's binding in a shader, its name in a graph and its format.
pub const PLANES: [(&str, &str, Format); 4] = [
    ("colour", "clip.colour", Format::Rgba16Float),
    ("depth", "clip.depth", Format::R32Float),
    ("velocity", "clip.velocity", Format::Rg16Float),
    ("reactive", "clip.reactive", Format::R8Unorm),
];

/// The name under which a picture is read back.
pub const PICTURE: &str = "clip.picture";

/// Something that can draw one sequence, at one display size.
pub trait Footage {
    /// The scored frames, each pixel the mean of 64 samples.
    fn references(&mut self) -> Result<Vec<Pixels>>;
    /// The planes of a frame as a temporal picture draws it. Frames are asked for in order.
    fn frame(&mut self, picture: Picture, frame: usize) -> Result<[&[u8]; 4]>;
    /// The colour of the first scored frame, as a spatial picture draws it.
    fn still(&mut self, picture: Picture) -> Result<Pixels>;
}

/// An upscaler under test.
pub trait Contender {
    /// Upscales the next frame and keeps its planes on the device. Scored frames go to `judge`.
    fn feed(&mut self, frame: usize, planes: [&[u8]; 4], judge: Option<&mut Judge>) -> Result<()>;
    /// Plays the kept frames once, back to back, and gives the median time of one.
    fn time_ms(&mut self) -> Result<f64>;
    /// The memory it holds besides its inputs and its result.
    fn bytes(&self) -> u64;
}

/// How a sequence is drawn. Frame n has the picture's jitter for n.
#[derive(Clone, Copy)]
pub struct Clip {
    pub picture: Picture,
    pub display_size: UVec2,
}

impl Clip {
    pub fn render_size(&self) -> UVec2 {
        self.picture.render_size(self.display_size)
    }
}

/// The images of one frame, in the order of [`PLANES`].
pub struct Planes(pub [Image; 4]);

impl Planes {
    pub fn new(graph: &mut Graph, size: UVec2) -> Self {
        Self(PLANES.map(|(_, name, format)| graph.image(name, format, size)))
    }

    pub fn inputs(&self) -> Inputs<'_> {
        let [colour, depth, velocity, reactive] = &self.0;
        Inputs { colour, depth, velocity: Some(velocity), reactive: Some(reactive), exposure: None }
    }

    pub fn read_back(&self, graph: &mut Graph) {
        self.0.iter().for_each(|image| graph.read_back(image.name(), image));
    }

    /// Finishes a pass that writes every plane.
    pub fn fill(&mut self, pass: ShaderPass<Compute>) {
        let size = self.0[0].size();
        let writes = PLANES.iter().zip(&mut self.0);
        writes
            .fold(pass, |pass, ((binding, ..), image)| pass.write(binding, image))
            .dispatch_over(size);
    }

    /// Copies four images over these. Where either side has layers, `layer` is the one meant.
    pub fn copy_from(&mut self, graph: &mut Graph, sources: &[Image; 4], layer: usize) {
        let pass = graph
            .compute("clip.copy", "bench/planes.comp")
            .define("FROM_LAYER", sources[0].desc().layers > 1)
            .define("TO_LAYER", self.0[0].desc().layers > 1)
            .params("choice", Choice { layer: layer as u32 });
        let reads = ["from_colour", "from_depth", "from_velocity", "from_reactive"]
            .into_iter()
            .zip(sources);
        self.fill(reads.fold(pass, |pass, (binding, image)| pass.read(binding, image)));
    }
}

shader_struct! {
    /// One frame of a clip.
    struct Choice {
        layer: u32,
    }
}

/// Submits the frame being declared, waits for it and gives the texels of an RGBA16F image.
pub fn finish_with(runner: &mut Runner, image: &Image) -> Result<Pixels> {
    runner.graph().read_back(PICTURE, image);
    runner.submit()?;
    finished_picture(runner)
}

/// Waits for the RGBA16F image that was read back as [`PICTURE`].
pub fn finished_picture(runner: &mut Runner) -> Result<Pixels> {
    runner.finish()?;
    let picture = runner.results().readback(PICTURE).context("no picture came back")?;
    Ok(bytemuck::cast_slice(picture.bytes).to_vec())
}

/// Waits for the planes that [`Planes::read_back`] asked for.
pub fn finished_planes(runner: &mut Runner) -> Result<[&[u8]; 4]> {
    runner.finish()?;
    let graph = runner.results();
    Ok(PLANES.map(|(_, name, _)| graph.readback(name).expect("the frame read it back").bytes))
}

/// The time of some passes together, in the latest frame that has finished.
pub fn latest_ms(graph: &Graph, passes: &[&str]) -> f64 {
    graph.pass_times().iter().filter(|time| passes.contains(&time.name)).map(|time| time.ms).sum()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
