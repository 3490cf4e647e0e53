//! Injected failures of the display and the device, in the real window under Xvfb.

use std::process::Command;

use starlens::store::LastView;
use starlens_engine::files::Assets;
use starlens_tests::binary;

use crate::outcome;

/// Plays the journey until it fails. Gives all that was said, and whether the view was saved.
fn play(faults: &str) -> (String, bool) {
    let folder = tempfile::tempdir().unwrap();
    let tour = "[[keyframe]]\njourney = 0\nhold_s = 0\n[[keyframe]]\njourney = 0.1\ntravel_s = 600";
    std::fs::write(folder.path().join("a.toml"), tour).unwrap();
    let mut command = Command::new("xvfb-run");
    // Xvfb must not see the libraries chosen for the Vulkan driver.
    let libraries = std::env::var("LD_LIBRARY_PATH").unwrap_or_default();
    command.env_remove("LD_LIBRARY_PATH").env_remove("WAYLAND_DISPLAY").current_dir(&folder);
    for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        command.env(variable, folder.path());
    }
    command.args([
        "--auto-servernum",
        "timeout",
        "60",
        "env",
        &format!("LD_LIBRARY_PATH={libraries}"),
    ]);
    command.arg(binary("starlens").get_program());
    command.args(["a.toml", "--validate", "--size", "160x120", "--inject", faults]);
    for set in ["galaxy.field=v4", "show.galaxy=false", "show.bodies=false", "stars.budget=0"] {
        command.args(["--set", set]);
    }
    let (code, said) = outcome(&mut command);
    assert!(code == Some(1) && !said.contains("validation"), "{code:?}: {said}");
    let last = LastView::at(folder.path().join("starlens/last-view.toml")).load(&Assets::shipped());
    (said, last.unwrap().is_some_and(|view| !view.show.bodies))
}

#[test]
fn the_window_outlives_every_fault_of_the_display_and_saves_its_view_when_the_device_is_lost() {
    let (said, is_saved) = play(
        "headless-gpu-first,undefined-extent@1,acquire-out-of-date@2,acquire-suboptimal@3,\
         present-out-of-date@5,present-suboptimal@7,undefined-extent@5,device-lost@12..",
    );
    let injected: Vec<_> = said.lines().filter_map(|line| line.split("fault: ").nth(1)).collect();
    // Each fault of the chain makes a new one, so the fifth chain shows that all four were heeded.
    let expected = "HeadlessGpuFirst UndefinedExtent AcquireOutOfDate AcquireSuboptimal \
        PresentOutOfDate PresentSuboptimal UndefinedExtent DeviceLost";
    assert!(injected.join(" ").starts_with(expected), "{said}");
    assert!(is_saved && said.lines().last().unwrap().contains("GPU stopped responding"), "{said}");
}

#[test]
fn the_window_saves_its_view_when_memory_runs_out() {
    let (said, is_saved) = play("out-of-memory@20..");
    assert!(is_saved && said.lines().last().unwrap().contains("ran out of memory"), "{said}");
}

#[test]
fn the_window_says_why_no_gpu_will_do() {
    let (said, _) = play("cannot-present");
    assert!(said.contains("cannot present to this window"), "{said}");
}
