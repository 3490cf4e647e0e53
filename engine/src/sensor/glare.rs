//! Light scattered by the glass: six octaves of blur, each with an equal share.

use glam::{UVec2, Vec2};

use crate::gpu::{Format, Sampler};
use crate::graph::{Graph, Image};
use crate::shader_struct;

/// The share of all light that goes into the halo.
pub(super) const SCATTER: f64 = 0.015;

const DOWN: [&str; 6] = [
    "sensor.glare.down1",
    "sensor.glare.down2",
    "sensor.glare.down3",
    "sensor.glare.down4",
    "sensor.glare.down5",
    "sensor.glare.down6",
];
/// The first octave has no pass: the sensor's last reads it beside the mean of the rest.
const UP: [&str; 4] =
    ["sensor.glare.up2", "sensor.glare.up3", "sensor.glare.up4", "sensor.glare.up5"];

shader_struct! {
    struct Octave {
        size: UVec2,
        source_texel_uv: Vec2,
        /// This octave's part in the mean of itself and the coarser ones.
        share: f32,
    }
}

pub(super) struct Glare {
    /// The first octave, at half size.
    pub narrow: Image,
    /// The mean of the others, at quarter size.
    pub wide: Image,
    /// The picture at quarter size.
    pub quartered: Image,
}

impl Glare {
    /// The shares of all light that `narrow` and `wide` stand for.
    pub fn scatter() -> Vec2 {
        let narrow = SCATTER as f32 / DOWN.len() as f32;
        Vec2::new(narrow, SCATTER as f32 - narrow)
    }
}

pub(super) fn spread(graph: &mut Graph, light: &Image) -> Glare {
    let mut finer = *light;
    let levels = DOWN.map(|name| {
        finer = halve(graph, name, &finer);
        finer
    });
    let mut wide = finer;
    for octave in (1..DOWN.len() - 1).rev() {
        wide = fold(graph, &levels[octave], &wide, octave);
    }
    Glare { narrow: levels[0], wide, quartered: levels[1] }
}

pub(super) fn half_of(size: UVec2) -> UVec2 {
    size.map(|side| side.div_ceil(2))
}

pub(super) fn texel_uv(image: &Image) -> Vec2 {
    image.size().as_vec2().recip()
}

fn halve(graph: &mut Graph, name: &'static str, finer: &Image) -> Image {
    let size = half_of(finer.size());
    let mut coarser = graph.image(name, Format::Rgba16Float, size);
    graph
        .compute(name, "sensor/glare_down.comp")
        .sample("finer", finer, Sampler::MIRROR)
        .write("coarser", &mut coarser)
        .params("octave", Octave { size, source_texel_uv: texel_uv(finer), share: 1.0 })
        .dispatch_over(size);
    coarser
}

fn fold(graph: &mut Graph, level: &Image, coarser: &Image, octave: usize) -> Image {
    let (size, share) = (level.size(), 1.0 / (DOWN.len() - octave) as f32);
    let mut halo = graph.image(UP[octave - 1], Format::Rgba16Float, size);
    graph
        .compute(UP[octave - 1], "sensor/glare_up.comp")
        .define("IS_LAST", octave == 1)
        .read("level", level)
        .sample("coarser", coarser, Sampler::MIRROR)
        .write("halo", &mut halo)
        .params("octave", Octave { size, source_texel_uv: texel_uv(coarser), share })
        .dispatch_over(size);
    halo
}
