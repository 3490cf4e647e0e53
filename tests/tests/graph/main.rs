//! The render graph on a real device, with no astronomy.

mod mistakes;
mod running;
mod steady;

use glam::UVec2;
use starlens_engine::files::Assets;
use starlens_engine::gpu::Format;
use starlens_engine::graph::{Graph, Image, Runner};
use starlens_engine::shader_struct;

const SIZE: UVec2 = UVec2::new(12, 10);

shader_struct! {
    struct Brush { tint: glam::Vec3, value: f32 }
}

const FILL: &str = "
    #include <params>
    layout(local_size_x = 8, local_size_y = 8) in;
    uniform writeonly image2D target;
    void main() { imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(brush.value * brush.tint.z)); }";

const ADD: &str = "
    layout(local_size_x = 8, local_size_y = 8) in;
    uniform sampler2D a, b, never_used;
    layout(r32f) uniform writeonly image2D sum;
    void main() {
        ivec2 p = ivec2(gl_GlobalInvocationID.xy);
        imageStore(sum, p, texelFetch(a, p, 0) + texelFetch(b, p, 0));
    }";

/// The two shaders above, and `more`.
fn assets(more: &[(&str, &str)]) -> Assets {
    let shaders = [("fill.comp", FILL), ("add.comp", ADD)].into_iter().chain(more.iter().copied());
    shaders.fold(Assets::shipped(), |assets, (name, text)| {
        assets.with_text(&format!("shaders-glsl/{name}"), name, format!("#version 460{text}"))
    })
}

fn brush(value: f32) -> Brush {
    Brush { tint: glam::Vec3::Z, value }
}

fn fill(graph: &mut Graph, target: &mut Image, value: f32) {
    graph
        .compute("fill", "fill.comp")
        .write("target", target)
        .params("brush", brush(value))
        .dispatch_over(target.size());
}

fn filled(graph: &mut Graph, name: &'static str, value: f32) -> Image {
    let mut image = graph.image(name, Format::R32Float, SIZE);
    fill(graph, &mut image, value);
    image
}

fn add(graph: &mut Graph, a: &Image, b: &Image, sum: &mut Image) {
    graph
        .compute("add", "add.comp")
        .read("a", a)
        .read("b", b)
        .write("sum", sum)
        .dispatch_over(sum.size());
}

/// Runs the declared frame and returns the image's texels.
fn texels(runner: &mut Runner, image: &Image) -> Vec<f32> {
    runner.graph().read_back("result", image);
    runner.submit().unwrap();
    runner.finish().unwrap();
    bytemuck::cast_slice(runner.graph().readback("result").unwrap().bytes).to_vec()
}

/// Runs the declared frame and returns the value that every texel of the image has.
fn value(runner: &mut Runner, image: &Image) -> f32 {
    let texels = texels(runner, image);
    assert!(texels.iter().all(|&texel| texel == texels[0]), "{texels:?}");
    texels[0]
}
