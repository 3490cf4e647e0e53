//! `starlens info`.

use std::path::Path;

use serde_json::{Map, Value};
use starlens_engine::files::Assets;
use starlens_engine::gpu::Gpu;

use super::{print, print_json};
use crate::options::GlobalOptions;
use crate::store::Folders;
use crate::view::View;

/// Those that choose a display, a driver or a folder.
const VARIABLES: [&str; 8] = [
    "XDG_SESSION_TYPE",
    "XDG_CURRENT_DESKTOP",
    "WAYLAND_DISPLAY",
    "DISPLAY",
    "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",
    "VK_INSTANCE_LAYERS",
    "STARLENS_CACHE",
];

/// The arguments of `starlens info`.
#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// The program and the system that it was built for.
pub(super) fn build() -> String {
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    format!("{}, a {profile} build for {system} on {processor}", env!("CARGO_PKG_VERSION"))
}

/// Runs the command. What fails is reported in its row, because that is when this is needed.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let (view, folders, gpu_options) = (View::default(), Folders::of_user(), options.gpu_options());
    let formats = format!("views {}, generator {}", view.version, view.galaxy.generator);
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let set = |name: &&str| Some(format!("{name}={}", std::env::var_os(name)?.display()));
    let devices = Gpu::list().map(|all| all.iter().map(ToString::to_string).collect());
    let chosen = Gpu::headless(&gpu_options).map(|gpu| vec![gpu.name().to_owned()]);
    let modded = options.assets().map(|assets| assets.modded().map(str::to_owned).collect());
    let rows: [(&str, Vec<String>); 13] = [
        ("starlens", vec![build()]),
        ("formats", vec![formats]),
        ("threads", vec![threads.to_string()]),
        ("environment", VARIABLES.iter().filter_map(set).collect()),
        ("gpus", devices.unwrap_or_else(|error| vec![error.to_string()])),
        ("chosen_gpu", chosen.unwrap_or_else(|error| vec![error.to_string()])),
        ("settings", vec![place(&folders.settings())]),
        ("bookmarks", vec![place(&folders.bookmarks())]),
        ("last_view", vec![place(&folders.last_view())]),
        ("crash_log", vec![place(&folders.crash_log())]),
        ("cache", Assets::cache_folder().as_deref().map(place).into_iter().collect()),
        ("mods", options.mods_folder().as_deref().map(place).into_iter().collect()),
        ("modded_files", modded.unwrap_or_else(|problem| vec![problem.to_string()])),
    ];
    if args.json {
        let entries = rows.map(|(key, lines)| (key.to_owned(), Value::from(lines)));
        return print_json(&Map::from_iter(entries));
    }
    rows.iter().try_for_each(|(key, lines)| {
        let text =
            if lines.is_empty() { "none".into() } else { lines.join(&format!("\n{:14}", "")) };
        print(format_args!("{:13} {text}", key.replace('_', " ")))
    })
}

fn place(path: &Path) -> String {
    format!("{}{}", path.display(), if path.exists() { "" } else { " (not there)" })
}
