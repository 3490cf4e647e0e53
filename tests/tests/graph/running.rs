//! Each feature of the graph gives the right values, under synchronisation validation.

use starlens_engine::gpu::{Blend, DepthUse, DrawState, ImageDesc};
use starlens_engine::graph::{Load, PassStatus, Reset};
use starlens_tests::runner_with;

use super::*;

fn statuses(runner: &Runner) -> Vec<PassStatus> {
    runner.report().unwrap().passes.iter().map(|pass| pass.status).collect()
}

#[test]
fn a_chain_shares_memory_and_unread_passes_are_culled() {
    let mut runner = runner_with(assets(&[]));
    let graph = runner.graph();
    filled(graph, "unread", 9.0);
    let mut latest = filled(graph, "one", 1.0);
    for _ in 0..10 {
        let mut doubled = graph.image("doubled", Format::R32Float, SIZE);
        add(graph, &latest, &latest, &mut doubled);
        latest = doubled;
    }
    assert_eq!(value(&mut runner, &latest), 1024.0);
    let report = runner.report().unwrap();
    assert_eq!(report.passes[0].status, PassStatus::Culled);
    assert_eq!(report.transient_bytes * 11, report.unaliased_bytes * 2);
    assert_eq!(runner.graph().pass_times().len(), 12);
}

#[test]
fn mips_and_layers_are_written_and_read_apart() {
    let mut runner = runner_with(assets(&[]));
    let graph = runner.graph();
    let pyramid =
        graph.image_with("pyramid", ImageDesc::new(Format::R32Float, SIZE).mips(3).layers(2));
    fill(graph, &mut pyramid.mip(0).layer(0), 1.0);
    fill(graph, &mut pyramid.mip(0).layer(1), 10.0);
    for (mip, layer) in [(1, 0), (1, 1), (2, 0), (2, 1)] {
        let finer = pyramid.mip(mip - 1);
        add(graph, &finer.layer(layer), &finer.layer(1), &mut pyramid.mip(mip).layer(layer));
    }
    assert_eq!(texels(&mut runner, &pyramid.mip(2)), [[31.0; 6], [40.0; 6]].concat());
}

#[test]
fn history_accumulates_and_says_why_it_reset() {
    let mut runner = runner_with(assets(&[]));
    let mut frame = |size, cut| {
        let graph = runner.graph();
        let mut history = graph.history("total", ImageDesc::new(Format::R32Float, size), cut);
        let one = filled(graph, "one", 1.0);
        add(graph, &history.previous, &one, &mut history.current);
        (value(&mut runner, &history.current), history.reset)
    };
    assert_eq!(frame(SIZE, 0), (1.0, Some(Reset::FirstFrame)));
    assert_eq!(frame(SIZE, 0), (2.0, None));
    assert_eq!(frame(SIZE, 0), (3.0, None));
    assert_eq!(frame(SIZE, 1), (1.0, Some(Reset::Cut)));
    assert_eq!(frame(SIZE, 1), (2.0, None));
    assert_eq!(frame(SIZE / 2, 1), (1.0, Some(Reset::Resized)));
}

#[test]
fn a_pass_is_held_until_an_input_a_parameter_or_its_shader_changes() {
    use PassStatus::{Culled, Held, Runs};
    let mut runner = runner_with(assets(&[]));
    let frame = |runner: &mut Runner, input| {
        let graph = runner.graph();
        let a = filled(graph, "a", input);
        let mut sum = graph.image("sum", Format::R32Float, SIZE);
        let pass =
            graph.compute("add", "add.comp").read("a", &a).read("b", &a).write("sum", &mut sum);
        pass.hold_while_unchanged().dispatch_over(SIZE);
        (value(runner, &sum), statuses(runner))
    };
    assert_eq!(frame(&mut runner, 1.0), (2.0, vec![Runs, Runs, Runs]));
    assert_eq!(frame(&mut runner, 1.0), (2.0, vec![Culled, Held, Runs]));
    assert_eq!(frame(&mut runner, 4.0), (8.0, vec![Runs, Runs, Runs]));
    assert_eq!(frame(&mut runner, 4.0), (8.0, vec![Culled, Held, Runs]));
    let pipelines = runner.statistics().pipelines;
    runner.set_assets(assets(&[("add.comp", &ADD.replace(") + texel", ") * texel"))]));
    assert_eq!(frame(&mut runner, 4.0), (16.0, vec![Runs, Runs, Runs]));
    assert_eq!(runner.statistics().pipelines, pipelines + 1, "only the edited shader is rebuilt");
}

#[test]
fn uploads_feed_an_indirect_dispatch_and_readbacks_come_two_frames_late() {
    let count = "
        layout(local_size_x = 4) in;
        readonly buffer Step { uint step; };
        buffer Total { uint total; };
        void main() { atomicAdd(total, step); }";
    let mut runner = runner_with(assets(&[("count.comp", count)]));
    for frame in 0..5_u32 {
        let graph = runner.graph();
        let seen = graph
            .readback("total")
            .map(|back| (back.frame, bytemuck::pod_read_unaligned(back.bytes)));
        assert_eq!(seen, frame.checked_sub(2).map(|late| (u64::from(late), late * 4 * 7)));
        let (mut groups, mut total) = (graph.buffer("groups", 12), graph.buffer("total", 4));
        let step = graph.table("step", 0, &[7_u32]);
        graph.upload("groups", &mut groups, 0, &[frame, 1, 1]);
        graph.clear("zero", &mut total);
        graph
            .compute("count", "count.comp")
            .read("step", &step)
            .modify("total", &mut total)
            .dispatch_indirect(&groups, 0);
        graph.read_back("total", &total);
        runner.submit().unwrap();
    }
}

#[test]
fn draws_blend_in_reversed_depth_order_and_resolve() {
    let vertex = "
        #include <params>
        void main() { gl_Position = vec4(ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, brush.tint.x, 1); }";
    let fragment = "
        #include <params>
        uniform sampler2D shade;
        layout(location = 0) out vec4 colour;
        void main() { colour = brush.value * texelFetch(shade, ivec2(0), 0).rrrr; }";
    let mut runner = runner_with(assets(&[("cover.vert", vertex), ("cover.frag", fragment)]));
    let graph = runner.graph();
    let shade =
        graph.texture("shade", ImageDesc::new(Format::R32Float, UVec2::ONE), 0, || [2.0_f32]);
    let [mut colour, mut depth] =
        [Format::R32Float, Format::D32Float].map(|format| graph.image("resolved", format, SIZE));
    let mut sampled =
        [colour, depth].map(|image| graph.image_with("samples", image.desc().samples(4)));
    let mut pass = graph.raster("cover");
    pass.attach(&mut sampled[0], Load::Clear, Some(&mut colour));
    pass.attach(&mut sampled[1], Load::Clear, Some(&mut depth));
    for (value, z, blend) in
        [(1.0, 0.5, Blend::Replace), (10.0, 0.25, Blend::Add), (100.0, 0.75, Blend::Add)]
    {
        let state = DrawState { blends: [blend; _], depth: DepthUse::TestAndWrite };
        let draw = pass.draw("cover", "cover.vert", "cover.frag", state).read("shade", &shade);
        draw.params("brush", Brush { tint: glam::Vec3::X * z, value }).vertices(3, 1);
    }
    let mut sum = graph.image("sum", Format::R32Float, SIZE);
    add(graph, &colour, &depth, &mut sum);
    assert_eq!(value(&mut runner, &sum), 202.75);
}
