//! Layouts, passes and shaders as a modder edits them: while it runs, and with `starlens check`.

use std::path::Path;

use glam::UVec2;
use starlens::planetarium::{Capture, Patience, Planetarium, Stage, check_assets};
use starlens::view::View;
use starlens_engine::files::{Assets, write_atomically};
use starlens_engine::gpu::{Blend, Format, Limits};
use starlens_tests::{Validated, binary, on_validated_gpu};

const NATIVE: &str = "data/layouts/native.toml";
const TEMPORAL: &str = "data/layouts/temporal.toml";
const PASS: &str = "data/passes/outline.toml";
const SHADER: &str = "shaders-glsl/outline.comp";

fn earth() -> View {
    let sets = ["stars.budget=0", "show.galaxy=false", "galaxy.field=v4"].map(String::from);
    View::load(&Assets::shipped(), "first-light", &sets).unwrap()
}

fn planetarium() -> Validated<Planetarium> {
    on_validated_gpu(|gpu| {
        Planetarium::on(gpu, Assets::shipped(), &earth(), Patience::Exact).unwrap()
    })
}

fn picture(planetarium: &mut Planetarium) -> Vec<u8> {
    planetarium.photograph(&earth(), UVec2::new(96, 64), Capture::Display8, |_| {}).unwrap().bytes
}

/// A mods folder with the manual's worked example in it: each block that follows a path.
fn example() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let sections: Vec<_> = include_str!("../../docs/modding.md").split("```").collect();
    for pair in sections.chunks_exact(2) {
        let path = pair[0].trim_end().lines().next_back().unwrap().trim_matches('`');
        save(folder.path(), path, pair[1].split_once('\n').unwrap().1);
    }
    folder
}

fn save(folder: &Path, path: &str, text: &str) {
    write_atomically(&folder.join(path), text.as_bytes()).unwrap();
}

fn edit(folder: &Path, path: &str, from: &str, to: &str) {
    let text = Assets::with_mods(folder).unwrap().text(path).unwrap();
    assert!(text.contains(from), "{path} has no {from}");
    save(folder, path, &text.replacen(from, to, 1));
}

fn reload(planetarium: &mut Planetarium, folder: &Path) -> Result<(), String> {
    planetarium.reload(Assets::with_mods(folder).unwrap()).map_err(|error| error.to_string())
}

fn green_pixels(picture: &[u8]) -> usize {
    picture
        .chunks(4)
        .filter(|pixel| pixel[1] > 120 && pixel[0] < pixel[1] / 2 && pixel[2] < pixel[1] / 4 * 3)
        .count()
}

#[test]
fn the_manual_s_example_outlines_earth_and_its_sliders_work() {
    let (mut planetarium, folder) = (planetarium(), example());
    assert_eq!(green_pixels(&picture(&mut planetarium)), 0);
    reload(&mut planetarium, folder.path()).unwrap();
    let thin = green_pixels(&picture(&mut planetarium));
    assert!((100..600).contains(&thin), "{thin} pixels round a disc 33 across");

    planetarium.effects.setup.passes_mut()[0].parameters_mut()[1].value = 3.0;
    reload(&mut planetarium, folder.path()).unwrap();
    assert!(green_pixels(&picture(&mut planetarium)) > thin * 3 / 2, "a slider outlasts a reload");
}

#[test]
fn reordering_restoring_or_adding_rows_leaves_the_picture_as_it_was() {
    let (mut planetarium, folder) = (planetarium(), tempfile::tempdir().unwrap());
    let before = picture(&mut planetarium);
    let layout = r#"
        samples = 4
        depth = "f32-reversed"
        attachments = [
          { name = "spare",    channels = "rg",   storage = "unorm8", blend = "none" },
          { name = "motion",   channels = "rgb",  storage = "f32",    blend = "surface" },
          { name = "radiance", channels = "rgba", storage = "f32",    blend = "material" },
        ]"#;
    save(folder.path(), NATIVE, layout);
    reload(&mut planetarium, folder.path()).unwrap();
    let after = picture(&mut planetarium);
    assert!(before.iter().zip(&after).all(|(a, b)| a.abs_diff(*b) <= 1));
    let plan = planetarium.runner.report().unwrap();
    let shape = |name| {
        plan.resources
            .iter()
            .find(|resource| resource.name == name)
            .map(|resource| &*resource.shape)
    };
    assert_eq!(shape("scene.radiance.samples"), Some("96×64 Rgba32Float, 4 samples"));
    assert_eq!(shape("scene.spare"), Some("96×64 Rg8Unorm"));
}

#[test]
fn a_wrong_edit_keeps_the_last_good_frame_and_check_says_the_same() {
    let extra_rows: String = (0..6).map(|row| format!("{{ name = \"extra{row}\", channels = \"r\", storage = \"f16\", blend = \"max\" }},\n")).collect();
    let too_many = extra_rows + "]";
    let edits = [
        (
            NATIVE,
            "\"f16\"",
            "\"f17\"",
            "native.toml:5: `attachments[0].storage` cannot be \"f17\". Did you mean `f16`?",
        ),
        (
            NATIVE,
            "blend",
            "blnd",
            "native.toml:5: unknown key `attachments[0].blnd`. Did you mean `blend`?",
        ),
        (
            NATIVE,
            "\"normals\"",
            "\"motion\"",
            "native.toml:7: there is already an attachment named `motion`. Rename",
        ),
        (
            NATIVE,
            "\"normals\"",
            "\"slopes\"",
            "native.toml:4: there is no row `normals`, which pass `outline` reads. Add",
        ),
        (NATIVE, "]", &too_many, "native.toml:13: there are more than 8 rows"),
        (NATIVE, "surface.normal", "surface.norml", "native.toml:7: 'norml': no such field"),
        (NATIVE, "version = 1", "version = 2\nnovelty = true", "native.toml:1: `version` is 2"),
        (
            TEMPORAL,
            "\"rg\",",
            "\"r\",",
            "temporal.toml:14: `velocity` has channels \"r\", but pass `upscale.analyse` reads two. Use channels = \"rg\".",
        ),
        (PASS, "layout = \"native\"", "", "temporal.toml:6: there is no row `normals`"),
        (
            PASS,
            "at =",
            "after = [\"outline\"]\nat =",
            "outline.toml:3: the passes wait for one another in a cycle: `outline` → `outline`",
        ),
        (
            PASS,
            "outline.comp",
            "../../secret.comp",
            "outline.toml:2: `shader` is \"../../secret.comp\", which is no .comp file",
        ),
        (
            PASS,
            "default = 1.5",
            "default = 9",
            "outline.toml:9: `parameters.width_px.default` is 9. Use a value from 1 to 8.",
        ),
        (
            PASS,
            "normals =",
            "normal =",
            "outline.toml:5: there is no row or image named `normal`. Did you mean `normals`?",
        ),
        (
            PASS,
            "width_px",
            "smooth",
            "outline.toml:9: `parameters.smooth` cannot be a name in GLSL",
        ),
        (
            SHADER,
            "void main() {",
            "void main() { double wide = view.jitter_px.x;",
            "outline.comp: it needs the SPIR-V capability Float64",
        ),
        (
            SHADER,
            "void main() {",
            "shared vec4 vast[65536]; void main() {",
            "outline.comp: it shares 1048576 bytes",
        ),
        (
            SHADER,
            "smoothstep",
            "smothstep",
            "outline.comp:16: 'smothstep': no matching overloaded function",
        ),
        (
            SHADER,
            "uniform sampler2D normals;",
            "uniform sampler2D slopes;\n#define normals slopes",
            "outline.comp:4: pass `mod.outline`: the shader uses `slopes`",
        ),
    ];
    let mut planetarium = planetarium();
    reload(&mut planetarium, example().path()).unwrap();
    let good = picture(&mut planetarium);
    for (path, from, to, expected) in edits {
        let folder = example();
        edit(folder.path(), path, from, to);
        let message = reload(&mut planetarium, folder.path()).unwrap_err();
        assert!(message.contains(expected), "{message}");
        let checked = binary("starlens")
            .arg("check")
            .arg(folder.path().join(path))
            .env("VK_DRIVER_FILES", "none")
            .output()
            .unwrap();
        assert_eq!(
            (checked.status.code(), String::from_utf8_lossy(&checked.stderr).trim_end()),
            (Some(1), &*message)
        );
    }
    assert_eq!(picture(&mut planetarium), good);
}

#[test]
fn passes_run_after_what_they_read_and_a_cycle_is_named() {
    let (mut planetarium, folder) = (planetarium(), tempfile::tempdir().unwrap());
    let shader = |body: &str| {
        format!(
            "#version 460\n#include \"mods/pass.glsl\"\nuniform sampler2D tint;\nvoid main() {{ imageStore(result, pixel(), {body}); }}"
        )
    };
    save(folder.path(), "shaders-glsl/make.comp", &shader("vec4(0.0, 0.5, 0.0, 0.0)"));
    save(folder.path(), "shaders-glsl/use.comp", &shader("texture(tint, pixel_uv())"));
    save(
        folder.path(),
        "data/passes/a.toml",
        "shader = 'use.comp'\nat = 'stars'\nreads = { tint = 'rg' }",
    );
    save(
        folder.path(),
        "data/passes/z.toml",
        "shader = 'make.comp'\nat = 'stars'\nwrites = { name = 'tint', channels = 'rg', storage = 'f16' }\n",
    );
    reload(&mut planetarium, folder.path()).unwrap();
    assert_eq!(green_pixels(&picture(&mut planetarium)), 96 * 64);

    edit(folder.path(), "data/passes/z.toml", "writes", "after = ['a']\nwrites");
    let message = reload(&mut planetarium, folder.path()).unwrap_err();
    assert!(
        message.contains("z.toml:3: the passes wait for one another in a cycle: `a` → `z` → `a`"),
        "{message}"
    );
}

#[test]
fn a_storage_is_taken_exactly_when_the_device_can_draw_into_it() {
    let (mut planetarium, folder) = (planetarium(), example());
    edit(folder.path(), NATIVE, "\"rgb\",  storage = \"f16\"", "\"rgb\", storage = \"rgb9e5\"");
    let can_draw = planetarium.runner.gpu().can_draw_into(Format::Rgb9E5Float, Blend::Mix);
    match reload(&mut planetarium, folder.path()) {
        Ok(()) => assert!(can_draw && green_pixels(&picture(&mut planetarium)) > 0),
        Err(message) => assert!(
            !can_draw && message.contains("native.toml:7: ") && message.contains("Rgb9E5Float"),
            "{message}"
        ),
    }
}

#[test]
fn the_shipped_files_pass_check() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../data");
    let files = ["layouts", "fields", "views"]
        .into_iter()
        .flat_map(|folder| data.join(folder).read_dir().unwrap());
    let files = files
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "toml"));
    let checked = binary("starlens")
        .arg("check")
        .args(files)
        .env("VK_DRIVER_FILES", "none")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&checked.stdout);
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stderr));
    assert!(
        ["layout", "galaxy field", "view"]
            .iter()
            .all(|kind| said.contains(&format!("a good {kind}\n"))),
        "{said}"
    );
}

#[test]
fn a_broken_shader_is_refused_even_where_it_is_not_in_use() {
    let far_away = View { journey: Some(1.0), camera: Default::default(), ..earth() };
    let mut stage =
        Stage::new(Assets::shipped(), &far_away, Patience::Live, Limits::TYPICAL).unwrap();
    for shader in [
        "scene/bodies/globe.comp",
        "sensor/meter.comp",
        "upscale/bilinear.comp",
        "inspect/buffer.comp",
    ] {
        let assets =
            Assets::shipped().with_text(&format!("shaders-glsl/{shader}"), shader, "nonsense");
        assert!(
            check_assets(&mut stage, &assets)
                .is_err_and(|error| error.to_string().starts_with(shader)),
            "{shader}"
        );
    }
}

#[test]
fn files_that_would_be_ignored_or_run_twice_are_named() {
    let refusal = |folder: &Path, path: &str| {
        let checked = binary("starlens")
            .arg("check")
            .arg(folder.join(path))
            .arg("--mods")
            .arg(folder)
            .output()
            .unwrap();
        String::from_utf8(checked.stderr).unwrap()
    };
    let folder = example();
    save(folder.path(), "shaders-glsl/spare.comp", "garbage");
    assert!(refusal(folder.path(), "shaders-glsl/spare.comp").contains("no pass uses it"));
    save(
        folder.path(),
        "data/passes/old/outline.TOML",
        &std::fs::read_to_string(folder.path().join(PASS)).unwrap(),
    );
    assert!(refusal(folder.path(), PASS).contains("there is already a pass named `outline`"));
    assert!(
        refusal(&folder.path().join("data"), "passes/outline.toml")
            .contains("Move it to data/layouts.")
    );
}
