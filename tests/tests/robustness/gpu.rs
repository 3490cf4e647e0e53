//! Injected failures of the device, and what the program says of itself.

use std::fs;

use glam::UVec2;
use starlens::planetarium::{Capture, Patience, Planetarium};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Fault, Faults};
use starlens_engine::graph::GraphError;
use starlens_tests::{Validated, binary, on_faulty_gpu};

use crate::{outcome, small_render};

fn view() -> View {
    let sets = ["galaxy.field=v4", "stars.budget=5000", "picture.edges=off"].map(String::from);
    View::load(&Assets::shipped(), "all-sky", &sets).unwrap()
}

fn planetarium(faults: &Faults) -> Validated<Planetarium> {
    let open = |gpu: &_| Planetarium::on(gpu, Assets::shipped(), &view(), Patience::Exact);
    on_faulty_gpu(faults, |gpu| open(gpu).unwrap())
}

fn photograph(planetarium: &mut Planetarium) -> Result<Vec<u8>, GraphError> {
    let photo = planetarium.photograph(&view(), UVec2::new(48, 27), Capture::Display8, drop);
    photo.map(|photo| photo.bytes)
}

#[test]
fn after_any_allocation_fails_the_next_frame_is_right() {
    let faults = Faults::default();
    let mut planetarium = planetarium(&faults);
    // What was allocated may be kept, so each try fails a little further on.
    let mut failures = 0;
    let picture = loop {
        faults.once(Fault::OutOfMemory, failures);
        match photograph(&mut planetarium) {
            Ok(picture) => break picture,
            Err(error) => assert!(error.is_device_fault() && !faults.is_pending(), "{error}"),
        }
        failures += 1;
        assert!(failures < 200, "it never gets through");
    };
    assert!(failures > 3, "only {failures} allocations failed");
    assert!(picture == photograph(&mut self::planetarium(&Faults::default())).unwrap());
}

#[test]
fn a_lost_device_stays_lost_and_one_opened_anew_draws_the_same() {
    let faults = Faults::default();
    let mut lost = planetarium(&faults);
    let before = photograph(&mut lost).unwrap();
    faults.once(Fault::DeviceLost, 0);
    for _ in 0..2 {
        let error = photograph(&mut lost).unwrap_err();
        assert!(matches!(error, GraphError::DeviceLost { .. }) && error.is_device_fault());
    }
    drop(lost);
    assert!(before == photograph(&mut planetarium(&faults)).unwrap());
}

#[test]
fn render_leaves_with_one_message_and_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.png"), "old").unwrap();
    for (fault, message) in
        [("device-lost@1", "The GPU stopped responding"), ("out-of-memory@9", "ran out of memory")]
    {
        let mut render = binary("starlens");
        render.current_dir(&folder).args(small_render("a.png")).args(["--inject", fault]);
        let (code, said) = outcome(&mut render);
        let lines: Vec<_> = said.lines().filter(|line| !line.contains("injected")).collect();
        assert!(code == Some(1) && lines.len() == 1 && lines[0].contains(message), "{said}");
        assert_eq!(fs::read(folder.path().join("a.png")).unwrap(), b"old");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_crash_leaves_a_log_that_info_points_to() {
    let folder = tempfile::tempdir().unwrap();
    let starlens = |arguments: &[&str]| {
        let mut command = binary("starlens");
        outcome(command.current_dir(&folder).env("XDG_STATE_HOME", folder.path()).args(arguments))
    };
    let log = folder.path().join("starlens/crash.log");
    let (code, said) = starlens(&[small_render("a.png"), vec!["--inject", "panic@1"]].concat());
    assert!(code == Some(101) && said.contains(log.to_str().unwrap()), "{said}");
    let entry = fs::read_to_string(&log).unwrap();
    for part in ["a panic was injected", "commands.rs", "\"earth-orbit\"", "Starlens 0."] {
        assert!(entry.contains(part), "{entry}");
    }

    let info: serde_json::Value = serde_json::from_str(&starlens(&["info", "--json"]).1).unwrap();
    assert_eq!(info["crash_log"][0], log.to_str().unwrap());
    assert!(info["gpus"].to_string().contains("Vulkan 1."), "{info}");
    let (code, said) = starlens(&["info", "--gpu", "none such", "--mods", "missing"]);
    assert!(code == Some(0) && said.contains("No GPU is named") && said.contains("no such folder"));
}

#[test]
fn instances_that_start_together_share_one_cache() {
    let folder = tempfile::tempdir().unwrap();
    let render = |name: &str| {
        let mut command = binary("starlens");
        command.current_dir(&folder).env("STARLENS_CACHE", folder.path().join("cache"));
        assert_eq!(outcome(command.args(small_render(name))).0, Some(0));
        fs::read(folder.path().join(name)).unwrap()
    };
    let (first, second) = rayon::join(|| render("a.png"), || render("b.png"));
    let entries = || {
        let kinds = fs::read_dir(folder.path().join("cache")).unwrap();
        let entries = kinds.flat_map(|kind| fs::read_dir(kind.unwrap().path()).unwrap());
        entries.map(|entry| entry.unwrap().path()).collect::<Vec<_>>()
    };
    let is_draft = |path: &std::path::PathBuf| path.file_name().unwrap().len() != 32;
    assert!(entries().len() > 5 && !entries().iter().any(is_draft), "{:?}", entries());
    for entry in entries().iter().step_by(4) {
        fs::write(entry, "damaged").unwrap();
    }
    assert!(first == second && first == render("c.png"));
}
