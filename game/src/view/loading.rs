//! Views from shipped names, files, links and `--set`.

use std::path::Path;

use starlens_engine::files::{Assets, BadValue, Problem, TomlFile, check_version, suggest};
use toml::{Table, Value};

use super::{CameraView, FORMAT_VERSION, OPENING, View, link};
use crate::universe::System;

const FOLDER: &str = "data/views";

/// A view as the command line names it.
#[derive(clap::Args, Clone, Debug)]
pub struct ViewArgs {
    /// A name from `starlens views`, a TOML file, a starlens:// link, or a photo that Starlens took
    #[arg(value_name = "VIEW", default_value = OPENING)]
    pub view: String,
    /// Override a key of the view with a TOML value or a bare word, such as lens.fov_deg=40
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub sets: Vec<String>,
}

impl ViewArgs {
    /// The view that these arguments describe. It warns if another generator made its stars.
    pub fn load(&self, assets: &Assets) -> Result<View, Problem> {
        let view = View::load(assets, &self.view, &self.sets)?;
        if let Some(notice) = view.galaxy.clone().take_over_from(&view.galaxy) {
            tracing::warn!("{notice}");
        }
        Ok(view)
    }
}

/// The names of the shipped and modded views, sorted.
pub fn shipped_names(assets: &Assets) -> Vec<String> {
    let stem = |path: &String| path[FOLDER.len() + 1..path.len() - ".toml".len()].to_owned();
    assets.list(FOLDER, ".toml").iter().map(stem).collect()
}

impl View {
    /// A shipped view, a file, a link or a photo's view, with each `KEY=VALUE` of `sets` applied.
    pub fn load(assets: &Assets, name: &str, sets: &[String]) -> Result<Self, Problem> {
        if !link::is_link(name) {
            return Self::from_parts(assets, &find(assets, name)?, sets);
        }
        let file = link::file_of(name)?;
        let opened = parse(&file).and_then(|view| view.refuse_paths(&file));
        (opened.and_then(|()| Self::from_parts(assets, &file, sets)))
            .map_err(|problem| Problem { line: None, ..problem })
    }

    /// The view that a file holds, without asking whether the bodies that it names exist.
    pub fn parse(file: &TomlFile) -> Result<Self, Problem> {
        let view = parse(file)?;
        view.validate().map_err(|bad| file.blame(bad))?;
        Ok(view)
    }

    /// [`View::to_toml`], unless the file at `path` could not be read back.
    pub(crate) fn to_checked_toml(&self, path: &Path) -> Result<String, Problem> {
        let blame = |bad| TomlFile::new(path.display().to_string(), "").blame(bad);
        self.validate().map(|()| self.to_toml()).map_err(blame)
    }

    /// A link or a mod comes from a stranger, who may not choose which files are opened.
    pub(crate) fn refuse_paths(&self, file: &TomlFile) -> Result<(), Problem> {
        if !self.galaxy.names_a_file() {
            return Ok(());
        }
        let remedy = "Put the field in data/fields/ of the mods folder, and give its name alone.";
        Err(file.blame(BadValue::new("galaxy.field", "names a file", remedy)))
    }

    /// The view that a file holds.
    pub fn from_file(assets: &Assets, file: &TomlFile) -> Result<Self, Problem> {
        Self::from_parts(assets, file, &[])
    }

    fn from_parts(assets: &Assets, file: &TomlFile, sets: &[String]) -> Result<Self, Problem> {
        let mut view = parse(file)?;
        let sets = sets.iter().map(|text| Set::parse(text)).collect::<Result<Vec<_>, _>>()?;
        for set in &sets {
            view = set.applied_to(&view)?;
        }
        // Only the final view must make sense: a wide field may be set before its fisheye.
        let blame = |bad: BadValue| match sets.iter().rfind(|set| set.key == bad.key) {
            Some(set) => set.problem(format!("`{}` {}", bad.key, bad.cause), bad.remedy),
            None => file.blame(bad),
        };
        view.validate().map_err(blame)?;
        let bodies = [("camera.body", &view.camera.body), ("camera.toward", &view.camera.toward)];
        // Another star's bodies are checked when the view is opened, which loads the catalogues.
        if view.camera.star.is_none() && bodies.iter().any(|(_, name)| name.is_some()) {
            let system = System::solar(assets)?;
            for (key, name) in bodies {
                name.as_ref().map(|name| system.named(key, name)).transpose().map_err(blame)?;
            }
        }
        Ok(view)
    }
}

fn find(assets: &Assets, name: &str) -> Result<TomlFile, Problem> {
    let names = shipped_names(assets);
    let wanted = name.trim().to_lowercase().replace(['_', ' '], "-");
    let path = Path::new(name);
    match names.iter().find(|known| known.to_lowercase() == wanted) {
        Some(known) => {
            let file = assets.toml(&format!("{FOLDER}/{known}.toml"))?;
            parse(&file)?.refuse_paths(&file).map(|()| file)
        }
        None if path.exists() || path.extension().is_some() => {
            crate::photo::stored_view(path)?.map_or_else(|| TomlFile::read(path), Ok)
        }
        None => {
            let remedy = suggest(name, names.iter().map(String::as_str));
            Err(Problem::new(name, "there is no such view or file", remedy))
        }
    }
}

fn parse(file: &TomlFile) -> Result<View, Problem> {
    check_version(file, FORMAT_VERSION)?;
    let mut view: View = file.parse()?;
    if view.journey.is_some() && view.camera.is_placed() {
        view.camera.validate().map_err(|bad| file.blame(bad.within("camera")))?;
        view.camera = view.camera.unplaced();
    }
    Ok(view)
}

/// One `--set`.
struct Set<'a> {
    text: &'a str,
    key: String,
    value: Value,
}

impl<'a> Set<'a> {
    fn parse(text: &'a str) -> Result<Self, Problem> {
        let Some((key, value)) = text.split_once('=') else {
            let remedy = "Write KEY=VALUE, such as lens.fov_deg=40.";
            return Err(Problem::new(format!("--set {text}"), "it has no `=`", remedy));
        };
        let value = value.trim();
        Ok(Self {
            text,
            key: key.trim().to_lowercase().replace('-', "_"),
            value: value.parse().unwrap_or_else(|_| Value::String(value.to_owned())),
        })
    }

    fn applied_to(&self, view: &View) -> Result<View, Problem> {
        let mut view = view.clone();
        match self.key.as_str() {
            "journey" => view.camera = view.camera.unplaced(),
            "camera" | "camera.position_pc" | "camera.body" => view.journey = None,
            _ => {}
        }
        let unwritable =
            |error: toml::ser::Error| self.problem(error.to_string(), "Edit the file.");
        let mut root = Table::try_from(view).map_err(unwritable)?;
        let (table, key) = match self.key.split_once('.') {
            None => (&mut root, self.key.as_str()),
            Some((name, key)) => {
                match root.entry(name).or_insert(Table::new().into()).as_table_mut() {
                    Some(table) => (table, key),
                    None => {
                        let cause = format!("`{name}` is not a table");
                        return Err(self.problem(cause, format!("Set `{name}` itself.")));
                    }
                }
            }
        };
        if self.key.starts_with("camera.") {
            let rivals = CameraView::rivals(key);
            table.retain(|key, _| !rivals.contains(&key));
        }
        table.insert(key.to_owned(), self.value.clone());
        let edited = TomlFile::new(String::new(), toml::to_string(&root).map_err(unwritable)?);
        parse(&edited).map_err(|problem| self.problem(problem.cause, problem.remedy))
    }

    fn problem(&self, cause: String, remedy: impl Into<String>) -> Problem {
        Problem::new(format!("--set {}", self.text), cause, remedy)
    }
}
