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
/// The texels along one side of a workgroup of `sensor/glare_up.comp`.
const TILE: u32 = 32;

shader_struct! {
    struct Octave {
        size: UVec2,
        source_texel_uv: Vec2,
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

pub(super) fn spread(graph: &mut Graph, light: &Image, wraps: bool) -> Glare {
    let sampler = Sampler::MIRROR.wrapping_if(wraps);
    let mut finer = *light;
    let levels = DOWN.map(|name| {
        finer = halve(graph, name, &finer, sampler);
        finer
    });
    let [narrow, quartered, ..] = levels;

    let mut wide = graph.image("sensor.glare.up", Format::Rgba16Float, quartered.size());
    let mut pass = graph.compute("sensor.glare.up", "sensor/glare_up.comp").define("TILE", TILE);
    for (name, level) in
        ["octave2", "octave3", "octave4", "octave5", "octave6"].into_iter().zip(&levels[1..])
    {
        pass = pass.sample(name, level, sampler);
    }
    pass.write("halo", &mut wide).dispatch_groups(quartered.size().map(|side| side.div_ceil(TILE)));
    Glare { narrow, wide, quartered }
}

pub(super) fn half_of(size: UVec2) -> UVec2 {
    size.map(|side| side.div_ceil(2))
}

pub(super) fn texel_uv(image: &Image) -> Vec2 {
    image.size().as_vec2().recip()
}

fn halve(graph: &mut Graph, name: &'static str, finer: &Image, sampler: Sampler) -> Image {
    let size = half_of(finer.size());
    let mut coarser = graph.image(name, Format::Rgba16Float, size);
    graph
        .compute(name, "sensor/glare_down.comp")
        .sample("finer", finer, sampler)
        .write("coarser", &mut coarser)
        .params("octave", Octave { size, source_texel_uv: texel_uv(finer) })
        .dispatch_over(size);
    coarser
}
