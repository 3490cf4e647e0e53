//! A wrong frame is refused with its pass, its resource and a remedy, and the next one runs.

use starlens_tests::runner_with;

use super::*;

/// The error that a frame gives with one shader replaced.
fn refusal(fill_shader: &str, declare: impl Fn(&mut Graph)) -> String {
    let mut runner = runner_with(assets(&[("fill.comp", fill_shader)]));
    declare(runner.graph());
    let message = runner.submit().unwrap_err().to_string();
    runner.set_assets(assets(&[]));
    let image = filled(runner.graph(), "image", 1.0);
    assert_eq!(value(&mut runner, &image), 1.0);
    message
}

fn refusal_of_edit(from: &str, to: &str) -> String {
    assert!(FILL.contains(from));
    refusal(&FILL.replace(from, to), |graph| {
        let image = filled(graph, "canvas", 1.0);
        graph.read_back("result", &image);
    })
}

#[test]
fn a_shader_that_does_not_compile_is_blamed_by_line() {
    assert_eq!(
        refusal_of_edit("brush.value", "volume"),
        "fill.comp:5: 'volume': undeclared identifier. Correct the GLSL there."
    );
    let missing = refusal_of_edit("<params>", "\"common/mathh.glsl\"");
    assert!(
        missing.starts_with("fill.comp:2: ")
            && missing.ends_with("`shaders-glsl/common/math.glsl`?"),
        "{missing}"
    );
}

#[test]
fn bindings_are_checked_against_the_spirv() {
    assert_eq!(
        refusal_of_edit("target", "targett"),
        "fill.comp:4: pass `fill`: the shader uses `targett`, which the pass does not bind. Did you mean `target`?"
    );
    assert_eq!(
        refusal_of_edit("uniform writeonly", "layout(rgba8) uniform"),
        "fill.comp:4: pass `fill`: it writes `canvas` (12×10 R32Float) as `target`, which the shader declares \
         otherwise. Declare it as `layout(r32f) uniform image2D target;`."
    );
}

#[test]
fn parameter_offsets_are_checked_against_the_spirv() {
    assert_eq!(
        refusal_of_edit(
            "#include <params>",
            "uniform Brush { vec3 tint; layout(offset = 16) float value; } brush;"
        ),
        "fill.comp:2: pass `fill`: in the parameters `brush`, `Brush.value` is at byte 16 in the shader but 12 in \
         Rust. Declare them with `#include <params>`."
    );
}

#[test]
fn a_buffer_that_is_only_read_must_be_readonly_or_its_writes_would_have_no_barrier() {
    let message =
        refusal("\nbuffer Counts { uint counts[]; };\nvoid main() { counts[0] = 1; }", |graph| {
            let counts = graph.kept_buffer("tally", 4);
            graph.compute("peek", "fill.comp").read("counts", &counts).dispatch_groups(1);
        });
    assert!(
        message.contains("pass `peek`: it reads `tally`")
            && message.ends_with("`readonly buffer`."),
        "{message}"
    );
}

#[test]
fn hazards_that_no_barrier_could_mend_are_refused() {
    let unwritten = refusal(FILL, |graph| {
        let image = graph.image("blank", Format::R32Float, SIZE);
        graph.read_back("result", &image);
    });
    assert!(unwritten.starts_with("pass `result`: it reads `blank`"), "{unwritten}");
    let feedback = refusal(FILL, |graph| {
        let image = filled(graph, "loop", 1.0);
        add(graph, &image, &image, &mut { image });
    });
    assert!(feedback.starts_with("pass `add`: it writes `loop` and uses it again"), "{feedback}");
}

#[test]
fn what_the_device_cannot_make_is_refused() {
    let message = refusal(FILL, |graph| {
        let mut image = graph.image("vast", Format::R32Float, UVec2::new(1 << 20, 1));
        fill(graph, &mut image, 1.0);
        graph.read_back("result", &image);
    });
    assert!(message.starts_with("`vast` is 1048576×1 R32Float"), "{message}");
}
