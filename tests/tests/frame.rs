//! The whole frame, as an engineer plans, profiles and inspects it.

use glam::{DVec2, UVec2, Vec2};
use serde_json::Value;
use starlens::planetarium::{Patience, Planetarium, Shot};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Gpu, GpuOptions};
use starlens_engine::inspect::{Inspection, Probe};
use starlens_tests::{binary, on_validated_gpu};

const SIZE: UVec2 = UVec2::new(64, 36);

fn view(sets: &[&str]) -> View {
    let sets: Vec<_> = ["stars.budget=2000", "galaxy.field=v4"]
        .iter()
        .chain(sets)
        .map(|set| set.to_string())
        .collect();
    View::load(&Assets::shipped(), "first-light", &sets).unwrap()
}

fn starlens(arguments: &str, has_gpu: bool) -> (Option<i32>, String, String) {
    let mut command = binary("starlens");
    if !has_gpu {
        command.env("VK_DRIVER_FILES", "none");
    }
    let output = command
        .args(arguments.split(' '))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn json(arguments: &str, has_gpu: bool) -> Value {
    let (code, printed, errors) = starlens(arguments, has_gpu);
    assert_eq!(code, Some(0), "{errors}");
    serde_json::from_str(&printed).unwrap()
}

#[test]
fn transient_memory_at_4k_is_within_a_tenth_of_the_peak() {
    for picture in [
        "edges=msaa",
        "edges=off",
        "edges=supersample",
        "edges=temporal --set picture.scale=quality",
        "scale=performance",
    ] {
        let plan = json(
            &format!(
                "graph first-light --size 3840x2160 --json --set galaxy.field=v4 --set stars.budget=2000 --set picture.{picture}"
            ),
            false,
        );
        let [allocated, peak, unaliased] =
            ["transient_bytes", "peak_live_bytes", "unaliased_bytes"]
                .map(|key| plan[key].as_u64().unwrap());
        assert!(
            peak <= allocated && allocated <= peak + peak / 10 && allocated < unaliased,
            "{picture}: {allocated} of {peak}"
        );
        assert!(
            plan["passes"]
                .as_array()
                .unwrap()
                .iter()
                .any(|pass| pass["name"] == "scene" && pass["status"] == "runs")
        );
    }
}

#[test]
fn a_steady_frame_of_the_whole_program_allocates_and_creates_nothing() {
    let gpu = Gpu::headless(&GpuOptions::default()).unwrap();
    for picture in ["picture.edges=msaa", "picture.edges=temporal"] {
        let mut planetarium =
            Planetarium::on(&gpu, Assets::shipped(), &view(&[picture]), Patience::Exact).unwrap();
        let mut turn = |frames| {
            for _ in 0..frames {
                planetarium.stage.observatory.drag(DVec2::X * 1e-3, 1.0);
                planetarium
                    .draw(&Shot::of(SIZE), |graph, images| graph.present(&images.display))
                    .unwrap();
            }
            (planetarium.runner.statistics().planned, gpu.objects_created())
        };
        let (before, mut after) = (turn(8), (0, 0));
        assert_eq!(allocation_counter::measure(|| after = turn(6)).count_total, 0, "{picture}");
        assert_eq!(before, after, "{picture}");
    }
}

#[test]
fn every_resource_can_be_inspected_and_a_pixel_s_value_is_the_image_s() {
    let mut planetarium = on_validated_gpu(|gpu| {
        Planetarium::on(gpu, Assets::shipped(), &view(&[]), Patience::Exact).unwrap()
    });
    let mut inspect = |inspection| {
        let shot = Shot { has_interface: true, inspection, ..Shot::of(SIZE) };
        planetarium
            .draw(&shot, |graph, images| {
                graph.read_back("depth", &images.attachments.get("depth").unwrap())
            })
            .unwrap();
        planetarium.runner.finish().unwrap();
        let depths: Vec<f32> =
            bytemuck::cast_slice(planetarium.runner.results().readback("depth").unwrap().bytes)
                .to_vec();
        (Probe::latest(planetarium.runner.results()), depths, planetarium.runner.report().unwrap())
    };
    let (.., plan) = inspect(None);
    for resource in &plan.resources {
        let (probe, ..) =
            inspect(Some(Inspection { mip: 99, layer: 99, ..Inspection::of(resource.name) }));
        assert!(
            probe.is_some_and(|probe| probe.word_count > 0 || resource.bytes == 0),
            "{}",
            resource.name
        );
    }
    let (probe, depths, _) = inspect(Some(Inspection {
        probe_uv: Vec2::new(30.5, 14.5) / SIZE.as_vec2(),
        ..Inspection::of("scene.depth")
    }));
    let (probe, on_earth) = (probe.unwrap(), depths[14 * SIZE.x as usize + 30]);
    assert!(on_earth > 0.0);
    assert_eq!(
        (probe.texel, probe.word_count, f32::from_bits(probe.words[0])),
        (UVec2::new(30, 14), 1, on_earth)
    );
}

#[test]
fn a_profile_is_saved_traced_and_compared() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, trace] =
        ["saved.json", "trace.json"].map(|name| folder.path().join(name).display().to_string());
    let profile = "profile journey --size 64x36 --frames 6 --set stars.budget=0";
    let report = json(&format!("{profile} --json --validate --trace {trace}"), true);
    let passes = report["passes"].as_array().unwrap();
    let scene = passes.iter().find(|pass| pass["name"] == "scene").unwrap();
    assert_eq!(
        (&report["frames"], &scene["frames"], &scene["kind"]),
        (&6.into(), &6.into(), &"raster".into())
    );
    assert!(
        scene["median_ms"].as_f64() > Some(0.0)
            && report["gpu"]["worst_ms"].as_f64() > scene["worst_ms"].as_f64()
    );

    let events: Value = serde_json::from_slice(&std::fs::read(trace).unwrap()).unwrap();
    let slices = events["traceEvents"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|event| event["name"] == "scene" && event["ph"] == "X");
    assert_eq!(slices.count() as u64, 6 + report["start_up"]["frames"].as_u64().unwrap());

    std::fs::write(&saved, report.to_string()).unwrap();
    let (_, table, _) =
        starlens(&format!("{profile} --against {saved} --set picture.scale=quality"), true);
    let row = |name: &str| table.lines().find(|line| line.starts_with(name)).unwrap_or_default();
    assert!(row("scene ").ends_with('%') && row("upscale.spatial").ends_with("new"), "{table}");

    std::fs::write(&saved, "[1, 2]").unwrap();
    let (code, _, errors) = starlens(&format!("{profile} --against {saved}"), true);
    assert!(
        code == Some(1) && errors.contains("saved.json: it is not a saved profile"),
        "{errors}"
    );
}

#[test]
fn no_driver_or_no_display_is_one_sentence_with_a_remedy() {
    for (arguments, beginning, remedy) in [
        ("profile earth-orbit", "No Vulkan driver was found;", "install"),
        ("earth-orbit", "No display could be opened", "starlens render"),
    ] {
        let (code, printed, errors) = starlens(arguments, false);
        assert_eq!((code, &*printed, errors.lines().count()), (Some(1), "", 1), "{errors}");
        assert!(errors.starts_with(beginning) && errors.contains(remedy), "{errors}");
    }
}

#[test]
fn a_warmed_flight_home_makes_no_pipeline() {
    let far_away = View { journey: Some(1.0), camera: Default::default(), ..view(&[]) };
    let mut planetarium = on_validated_gpu(|gpu| {
        Planetarium::on(gpu, Assets::shipped(), &far_away, Patience::Exact).unwrap()
    });
    let draw = |planetarium: &mut Planetarium| {
        let shot = Shot { elapsed_s: 3.0, has_interface: true, ..Shot::of(SIZE) };
        planetarium.draw(&shot, |graph, images| graph.present(&images.display)).unwrap();
        planetarium.runner.statistics().pipelines
    };
    draw(&mut planetarium);
    planetarium.warm().unwrap();
    let warmed = draw(&mut planetarium);
    planetarium.stage.observatory.travel_to(0.0);
    assert_eq!((0..14).map(|_| draw(&mut planetarium)).max(), Some(warmed));
    assert!(planetarium.runner.results().gpu_ms("bodies.globe").is_some(), "it reached Earth");
}
