//! Damaged input, strangers' mods, full disks and failing devices.

#[path = "../real_sky/fits.rs"]
#[expect(dead_code, reason = "only the plainest files are mutated")]
mod fits;
mod gpu;
#[cfg(unix)]
mod limits;
mod mutations;
#[cfg(target_os = "linux")]
mod window;

use std::process::Command;

/// The exit code, if there was one, and all that a command printed.
fn outcome(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

/// The arguments of a picture that costs little.
fn small_render(output: &str) -> Vec<&str> {
    let sets = "--set galaxy.field=v4 --set show.galaxy=false --set show.bodies=false --set stars.budget=0";
    let render = "render earth-orbit --size 64x36 --set picture.edges=off -f -o".split(' ');
    render.chain([output]).chain(sets.split(' ')).collect()
}
