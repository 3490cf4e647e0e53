//! `starlens check`.

use std::path::{Path, PathBuf};

use starlens_engine::files::{Assets, DATA_FOLDERS, Problem, TomlFile, read_text};
use starlens_engine::galaxy::field::deep_sky;
use starlens_engine::galaxy::{Field, FieldOptions};
use starlens_engine::gpu::Limits;
use starlens_engine::mods::{LayoutKind, PASSES_FOLDER};

use super::print;
use crate::atlas::Atlas;
use crate::observatory::Observatory;
use crate::options::GlobalOptions;
use crate::planetarium::{Patience, Stage, check_assets};
use crate::tour::Tour;
use crate::universe::{FiguresFile, Universe};
use crate::view::View;

/// The arguments of `starlens check`.
#[derive(clap::Args)]
pub struct Args {
    /// Layouts, passes, shaders, galaxy fields, lists of objects, views or tours
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let mut failures = Vec::new();
    for path in &args.files {
        match check(path, options) {
            Ok(kind) => print(format_args!("{}: a good {kind}", path.display()))?,
            Err(error) => failures.push(format!("{error:#}")),
        }
    }
    failures.dedup();
    anyhow::ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}

/// Checks one file among the mods that it belongs with, and says what it is.
fn check(path: &Path, options: &GlobalOptions) -> anyhow::Result<&'static str> {
    let text = read_text(path)?;
    let home = mods_folder_around(path);
    let assets = match (&options.mods, &home) {
        (None, Some((folder, _))) => Assets::with_mods(folder)?,
        _ => options.assets()?,
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let place = home.map(|(_, place)| place);
    if [".comp", ".vert", ".frag", ".glsl"].iter().any(|extension| name.ends_with(extension)) {
        let remedy = "Save it under shaders-glsl/ in a mods folder.";
        let place = place.ok_or_else(|| {
            Problem::new(path.display(), "a shader is checked as part of its pass", remedy)
        })?;
        check_frame(assets.clone().with_text(&place, path, text))?;
        // If nonsense passes in its place, it has not been checked at all.
        if check_frame(assets.with_text(&place, path, "nonsense")).is_ok() {
            let remedy = "Name it in a pass file, or include it from a shader that is used.";
            return Err(Problem::new(
                path.display(),
                "no pass uses it, so it cannot be checked",
                remedy,
            )
            .into());
        }
        return Ok("shader");
    }

    let file = TomlFile::new(path.display().to_string(), &text);
    let keys: toml::Table = file.parse()?;
    let has = |wanted: &[&str]| keys.keys().any(|key| wanted.contains(&&*key.to_lowercase()));
    let is_in = |folder: &str| place.as_ref().is_some_and(|place| place.starts_with(folder));
    let is_named_as_layout =
        LayoutKind::ALL.iter().any(|kind| Path::new(kind.path()).ends_with(&*name));
    if is_in("data/layouts/") || is_named_as_layout || has(&["attachments", "samples", "depth"]) {
        check_frame(assets.with_text(layout_kind(&name, &text).path(), path, text))
            .map(|()| "layout")
    } else if is_in(PASSES_FOLDER) || has(&["shader", "at", "reads"]) {
        let place = place
            .filter(|place| place.starts_with(PASSES_FOLDER))
            .unwrap_or(format!("{PASSES_FOLDER}/{name}"));
        check_frame(assets.with_text(&place, path, text)).map(|()| "pass")
    } else if is_in("data/tours/") || Tour::is_in(&file) {
        let tour = Tour::from_file(&assets, &file, &[])?;
        let mut fields: Vec<_> = tour.keyframes().iter().map(|it| &it.view.galaxy).collect();
        fields.sort_by_key(|galaxy| &galaxy.field);
        fields.dedup_by_key(|galaxy| &galaxy.field);
        Ok(fields.iter().try_for_each(|galaxy| galaxy.load(&assets).map(drop)).map(|()| "tour")?)
    } else if is_in("data/atlas/") || has(&["listed"]) {
        let assets = assets.with_text("data/atlas/checked.toml", path, text);
        let universe = Universe::load(&assets, &Default::default())?;
        Ok(Atlas::new(&assets, &universe).map(|_| "list for the atlas")?)
    } else if is_in("data/constellations/") || has(&["figure"]) {
        check_frame(assets.with_text(FiguresFile::PATH, path, text)).map(|()| "list of figures")
    } else if is_in("data/bodies/") || keys.get("body").is_some_and(toml::Value::is_array) {
        let place = place.unwrap_or(format!("data/bodies/{name}"));
        check_frame(assets.with_text(&place, path, text)).map(|()| "list of bodies")
    } else if is_in("data/deep-sky/") || has(&["objects"]) {
        Ok(deep_sky::read(&file).map(|_| "list of deep-sky objects")?)
    } else if is_in("data/fields/") || has(&["populations", "bounds", "dust"]) {
        Ok(Field::from_file(&file, FieldOptions::default()).map(|_| "galaxy field")?)
    } else {
        let view = View::from_file(&assets, &file)?;
        view.galaxy.load(&assets)?;
        let universe = Universe::load(&assets, &view.galaxy)?;
        let blame = |problem: Problem| file.problem_at("camera", problem.cause, problem.remedy);
        Ok(Observatory::new(&universe, &view).map(|_| "view").map_err(blame)?)
    }
}

/// Runs the checks that the window runs before it takes up an edit.
fn check_frame(assets: Assets) -> anyhow::Result<()> {
    let mut stage = Stage::new(assets.clone(), &View::default(), Patience::Live, Limits::TYPICAL)?;
    Ok(check_assets(&mut stage, &assets)?)
}

/// The folder whose `data/` or `shaders-glsl/` holds a file, and the file's path from there.
fn mods_folder_around(path: &Path) -> Option<(PathBuf, String)> {
    let path = std::path::absolute(path).ok()?;
    let is_root = |folder: &&Path| {
        folder.ends_with("shaders-glsl")
            || folder.ends_with("data")
                && DATA_FOLDERS.iter().any(|name| path.starts_with(folder.join(name)))
    };
    let folder = path.ancestors().skip(1).find(is_root)?.parent()?;
    let inside =
        path.strip_prefix(folder).ok()?.with_extension(path.extension()?.to_ascii_lowercase());
    let steps: Vec<_> = inside.iter().map(|step| step.to_string_lossy()).collect();
    Some((folder.to_owned(), steps.join("/")))
}

/// The layout that a file would replace: by its name, or else by whether it has temporal rows.
fn layout_kind(file_name: &str, text: &str) -> LayoutKind {
    let file_name = file_name.to_lowercase();
    let has_temporal_rows = ["\"velocity\"", "\"reactive\""].iter().any(|row| text.contains(row));
    match file_name.contains("temporal") || has_temporal_rows && !file_name.contains("native") {
        true => LayoutKind::Temporal,
        false => LayoutKind::Native,
    }
}
