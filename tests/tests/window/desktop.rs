//! A display, a home folder, and Starlens running in them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use starlens::view::View;
use starlens_engine::files::{TomlFile, write_atomically};
use starlens_tests::binary;

const SCREEN: [usize; 2] = [800, 560];
/// Leaves out what is slow on a software driver.
const LIGHT: &str =
    "--set stars.budget=0 --set galaxy.field=v4 --set show.galaxy=false --set picture.edges=off";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A display whose pixels lie in a file.
pub struct Desktop {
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

pub fn wait_for<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        match find() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(100)),
        }
    }
}

impl Desktop {
    pub fn start() -> Self {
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
        let manager = Running(
            system("openbox").env("DISPLAY", &display).stdout(Stdio::null()).spawn().unwrap(),
        );
        let desktop = Self { display, folder, _processes: [manager, server] };
        wait_for("the window manager", || desktop.xdotool("get_num_desktops"));
        desktop
    }

    /// A path under the player's folders.
    pub fn home(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        write_atomically(&self.home(path), text.as_bytes()).unwrap();
    }

    /// Opens the window at a display scale. What it prints goes to the file `log`.
    pub fn open(&self, scale: f64, arguments: &str) -> Window<'_> {
        self.open_in_full(scale, &format!("{LIGHT} {arguments}"))
    }

    /// The same, with nothing left out but what the arguments say.
    pub fn open_in_full(&self, scale: f64, arguments: &str) -> Window<'_> {
        let pictures = format!("XDG_PICTURES_DIR=\"{}\"\n", self.home("pictures").display());
        self.write("config/user-dirs.dirs", &pictures);
        fs::create_dir_all(self.home("pictures")).unwrap();
        let mut command = binary("starlens");
        command.args(arguments.split_whitespace());
        command.envs(
            ["config", "data", "state"]
                .map(|kind| (format!("XDG_{}_HOME", kind.to_uppercase()), self.home(kind))),
        );
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        command.stderr(fs::File::create(self.home("log")).unwrap());
        let mut process = Running(command.spawn().unwrap());
        let id = wait_for("the window", || {
            assert!(process.0.try_wait().unwrap().is_none(), "it ended at once");
            self.xdotool("search --onlyvisible --name ^Starlens$")
        });
        let window = Window { desktop: self, id, process };
        window.act("windowactivate --sync WINDOW");
        window
    }

    /// A program of the system's, on this display.
    pub fn tool(&self, program: &str) -> Command {
        let mut command = system(program);
        command.env("DISPLAY", &self.display);
        command
    }

    fn xdotool(&self, arguments: &str) -> Option<String> {
        let output = self.tool("xdotool").args(arguments.split(' ')).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// How many pixels of the screen pass a test of their red, green and blue.
    pub fn count(&self, is_wanted: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels().into_iter().filter(|&pixel| is_wanted(pixel)).count()
    }

    /// The pixel just left of the pointer, which itself is drawn over what it points at.
    pub fn pointed_at(&self) -> [u8; 3] {
        let place = self.xdotool("getmouselocation").unwrap();
        let mut numbers = place.split([' ', ':']).filter_map(|word| word.parse::<usize>().ok());
        self.pixels()[numbers.next().unwrap() - 3 + SCREEN[0] * numbers.next().unwrap()]
    }

    fn pixels(&self) -> Vec<[u8; 3]> {
        let dump = fs::read(self.home("Xvfb_screen0")).unwrap();
        let pixels = dump[dump.len() - 4 * SCREEN[0] * SCREEN[1]..].chunks(4);
        pixels.map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(self.home("log")).unwrap_or_default());
        }
    }
}

/// The colour of a problem's outline.
pub fn is_warning([red, green, blue]: [u8; 3]) -> bool {
    red > 230 && (120..160).contains(&green) && blue < 30
}

/// Starlens, with its window up and focused.
pub struct Window<'a> {
    desktop: &'a Desktop,
    id: String,
    process: Running,
}

impl Window<'_> {
    /// Runs xdotool commands, in which `WINDOW` stands for this one.
    pub fn act(&self, commands: &str) -> String {
        let done = self.desktop.xdotool(&commands.replace("WINDOW", &self.id));
        done.unwrap_or_else(|| panic!("{commands} failed"))
    }

    pub fn type_line(&self, text: &str) {
        assert!(self.desktop.tool("xdotool").args(["type", text]).status().unwrap().success());
        self.act("key Return");
    }

    /// Waits for the title to name a selection.
    pub fn wait_to_select(&self, name: &str) {
        wait_for(name, || self.act("getwindowname WINDOW").starts_with(name).then_some(()));
    }

    /// Waits until no thread has run, or wanted to, for half a second: nothing is being drawn.
    pub fn wait_to_idle(&self) {
        let is_resting = || {
            std::thread::sleep(Duration::from_millis(50));
            let threads = fs::read_dir(format!("/proc/{}/task", self.process.0.id())).unwrap();
            let read = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("stat")).ok();
            threads.flatten().filter_map(read).all(|stat| stat.contains(") S "))
        };
        wait_for("the window to idle", || (0..10).all(|_| is_resting()).then_some(()));
    }

    /// Closes it as a player would, and returns the view that it kept.
    pub fn close(mut self) -> View {
        self.act("key alt+F4");
        assert!(wait_for("the program to end", || self.process.0.try_wait().unwrap()).success());
        read_view(&self.desktop.home("state/starlens/last-view.toml"))
    }
}

pub fn read_view(path: &Path) -> View {
    View::parse(&TomlFile::read(path).unwrap()).unwrap()
}
