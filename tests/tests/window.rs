//! The real window, under Xvfb and a window manager, driven with xdotool.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use starlens_engine::files::write_atomically;
use starlens_tests::binary;

const SCREEN: [usize; 2] = [640, 400];

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A display whose pixels lie in a file.
struct Desktop {
    display: String,
    folder: tempfile::TempDir,
    _processes: [Running; 2],
}

/// A program of the system's, which must not see the libraries chosen for the Vulkan driver.
fn system(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_remove("LD_LIBRARY_PATH").stderr(Stdio::null());
    command
}

fn wait_for<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        match find() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(100)),
        }
    }
}

impl Desktop {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = system("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{}x{}x24", SCREEN[0], SCREEN[1]),
            "-fbdir",
        ]);
        let mut server = Running(server.arg(folder.path()).stdout(Stdio::piped()).spawn().unwrap());
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );
        let manager = Running(system("openbox").env("DISPLAY", &display).spawn().unwrap());
        let desktop = Self { display, folder, _processes: [manager, server] };
        wait_for("the window manager", || desktop.xdotool("get_num_desktops"));
        desktop
    }

    fn xdotool(&self, arguments: &str) -> Option<String> {
        let output = system("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// How many pixels of the screen pass a test of their red, green and blue.
    fn count(&self, is_wanted: impl Fn([u8; 3]) -> bool) -> usize {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = dump[dump.len() - 4 * SCREEN[0] * SCREEN[1]..].chunks(4);
        pixels.filter(|pixel| is_wanted([pixel[2], pixel[1], pixel[0]])).count()
    }
}

#[test]
fn the_window_travels_takes_edits_and_survives_resizing_under_validation() {
    let (desktop, mods) = (Desktop::start(), tempfile::tempdir().unwrap());
    let mut command = binary("starlens");
    command.args("--validate --size 560x320 --set stars.budget=0 --set galaxy.field=v4 --set show.galaxy=false --set picture.edges=off --mods".split(' '));
    command
        .arg(mods.path())
        .env("DISPLAY", &desktop.display)
        .env_remove("WAYLAND_DISPLAY")
        .env("WINIT_X11_SCALE_FACTOR", "1");
    let mut starlens = Running(command.spawn().unwrap());
    let window =
        wait_for("the window", || desktop.xdotool("search --onlyvisible --name ^Starlens$"));
    let act = |action: &str| {
        desktop
            .xdotool(&action.replace("WINDOW", &window))
            .unwrap_or_else(|| panic!("{action} failed"))
    };

    let is_desert = |[red, green, blue]: [u8; 3]| {
        red > 150 && green > 100 && green < red - 20 && blue < green - 10
    };
    let is_magenta = |[red, green, blue]: [u8; 3]| red > 150 && blue > 150 && green < 60;
    let is_warning =
        |[red, green, blue]: [u8; 3]| red > 230 && (120..160).contains(&green) && blue < 30;
    // The panel would cover Earth in so small a window.
    act("windowactivate --sync WINDOW key h");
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
    act(
        "windowminimize --sync WINDOW sleep 0.5 windowactivate --sync WINDOW windowsize WINDOW 560 320",
    );
    wait_for("the Sahara again", || (desktop.count(is_desert) > 100).then_some(()));

    let is_selected_tab = |colour| colour == [38, 82, 140];
    act("key h");
    wait_for("the panel", || (desktop.count(is_selected_tab) > 500).then_some(()));
    act("mousemove --window WINDOW 145 73 sleep 0.5 click 1 sleep 0.5 key h");
    wait_for("the panel to go", || (desktop.count(is_selected_tab) < 50).then_some(()));
    wait_for("Earth to recede", || (desktop.count(is_desert) < 10).then_some(()));
    act("key alt+F4");
    assert!(wait_for("the program to end", || starlens.0.try_wait().unwrap()).success());
}
