//! A Julia set, coloured three ways. The costly pass is held while only the colours change.
//!
//! `cargo run -p starlens-engine --example fractal` writes `fractal.png`.

use glam::{UVec2, Vec2, Vec3};
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Format, Gpu, GpuOptions};
use starlens_engine::graph::{Graph, Image, Runner};
use starlens_engine::shader_struct;

const SIZE: UVec2 = UVec2::new(960, 544);

shader_struct! {
    struct Julia { c: Vec2, most_steps: u32 }
    struct Palette { phase: Vec3 }
}

const ITERATE: &str = "#version 460
#include <params>
layout(local_size_x = 8, local_size_y = 8) in;
uniform writeonly image2D steps;

void main() {
    vec2 size = imageSize(steps), z = (2.0 * gl_GlobalInvocationID.xy - size) / size.y;
    uint step = 0;
    for (; step < julia.most_steps && dot(z, z) < 256.0; step++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + julia.c;
    }
    imageStore(steps, ivec2(gl_GlobalInvocationID.xy), vec4(step + 4 - log2(log2(max(dot(z, z), 2.0)))));
}";

const COLOUR: &str = "#version 460
#include <params>
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D steps;
uniform writeonly image2D picture;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 colour = 0.5 + 0.5 * cos(0.5 * sqrt(texelFetch(steps, pixel, 0).r) + palette.phase);
    imageStore(picture, pixel, vec4(colour, 1.0));
}";

fn iterate(graph: &mut Graph, julia: Julia) -> Image {
    let mut steps = graph.image("steps", Format::R32Float, SIZE);
    graph
        .compute("iterate", "iterate.comp")
        .write("steps", &mut steps)
        .params("julia", julia)
        .hold_while_unchanged()
        .dispatch_over(SIZE);
    steps
}

fn colour(graph: &mut Graph, steps: &Image, palette: Palette) -> Image {
    let mut picture = graph.image("picture", Format::Rgba8Unorm, SIZE);
    graph
        .compute("colour", "colour.comp")
        .read("steps", steps)
        .write("picture", &mut picture)
        .params("palette", palette)
        .dispatch_over(SIZE);
    picture
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let assets = Assets::shipped()
        .with_text("shaders-glsl/iterate.comp", "iterate.comp", ITERATE)
        .with_text("shaders-glsl/colour.comp", "colour.comp", COLOUR);
    let mut runner = Runner::new(&Gpu::headless(&GpuOptions::default())?, assets)?;

    for shift in [0.0, 1.0, 2.4] {
        let graph = runner.graph();
        let steps = iterate(graph, Julia { c: Vec2::new(-0.8, 0.156), most_steps: 500 });
        let picture = colour(graph, &steps, Palette { phase: Vec3::new(0.0, 0.6, 1.0) + shift });
        graph.read_back("picture", &picture);
        runner.submit()?;
        runner.finish()?;
        let times: Vec<_> = runner
            .results()
            .pass_times()
            .iter()
            .map(|pass| format!("{} {:.3} ms", pass.name, pass.ms))
            .collect();
        println!("{}", times.join(", "));
    }

    let picture = runner.results().readback("picture").ok_or("nothing was read back")?;
    Ok(image::save_buffer("fractal.png", picture.bytes, SIZE.x, SIZE.y, image::ColorType::Rgba8)?)
}
