//! Editing mods, resizing and travelling, all under validation.

use starlens_engine::files::write_atomically;

use crate::desktop::{Desktop, is_warning, wait_for};

#[test]
fn the_window_travels_takes_edits_and_survives_resizing_under_validation() {
    let (desktop, mods) = (Desktop::start(), tempfile::tempdir().unwrap());
    let window =
        desktop.open(1.0, &format!("--validate --size 560x320 --mods {}", mods.path().display()));
    let act = |commands: &str| window.act(commands);

    let is_desert = |[red, green, blue]: [u8; 3]| {
        red > 150 && green > 100 && green < red - 20 && blue < green - 10
    };
    let is_magenta = |[red, green, blue]: [u8; 3]| red > 150 && blue > 150 && green < 60;
    act("key u");
    wait_for("the Sahara", || (desktop.count(is_desert) > 100).then_some(()));

    let paint = |colour: &str| {
        let shader = format!(
            "#version 460\n#include \"mods/pass.glsl\"\nvoid main() {{ imageStore(result, pixel(), {colour}); }}"
        );
        write_atomically(&mods.path().join("shaders-glsl/paint.comp"), shader.as_bytes()).unwrap();
    };
    paint("vec4(0.6, 0.0, 0.6, 1.0)");
    write_atomically(
        &mods.path().join("data/passes/paint.toml"),
        b"shader = 'paint.comp'\nat = 'stars'",
    )
    .unwrap();
    wait_for("the mod", || (desktop.count(is_magenta) > 50_000).then_some(()));
    paint("nonsense");
    wait_for("the notice", || (desktop.count(is_warning) > 300).then_some(()));
    assert!(desktop.count(is_magenta) > 20_000, "the last good mod still runs");
    paint("texelFetch(picture, pixel(), 0)");
    wait_for("the mended mod", || {
        (desktop.count(is_warning) < 100 && desktop.count(is_desert) > 100).then_some(())
    });

    for size in ["400 300", "1 1", "613 97", "333 333"] {
        act(&format!("windowsize WINDOW {size} sleep 0.3"));
    }
    let rapid =
        (0..200).map(|n| format!("windowsize WINDOW {} {}", 40 + n * 37 % 300, 30 + n * 53 % 200));
    act(&rapid.collect::<Vec<_>>().join(" sleep 0.01 "));
    act(
        "windowminimize --sync WINDOW sleep 0.5 windowactivate --sync WINDOW windowsize WINDOW 560 320",
    );
    wait_for("the Sahara again", || (desktop.count(is_desert) > 100).then_some(()));

    let is_chosen = |colour| colour == [38, 82, 140];
    act("key u");
    wait_for("the hint", || (desktop.count(is_chosen) > 500).then_some(()));
    act("mousemove --window WINDOW 428 241 sleep 0.5 click 1");
    wait_for("Earth to recede", || (desktop.count(is_desert) < 10).then_some(()));
    window.close();
}
