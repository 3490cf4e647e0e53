//! Views from shipped names, files, links and photos.

use std::path::Path;

use starlens_engine::files::{Assets, Problem, TomlFile, check_version, suggest};

use super::edits::Sets;
use super::keys::folded;
use super::{FORMAT_VERSION, View, link};
use crate::universe::System;

const FOLDER: &str = "data/views";

/// The names of the shipped and modded views, sorted.
pub fn shipped_names(assets: &Assets) -> Vec<String> {
    names_in(assets, FOLDER)
}

/// The names of a folder's TOML files, sorted.
pub(crate) fn names_in(assets: &Assets, folder: &str) -> Vec<String> {
    let stem = |path: &String| path[folder.len() + 1..path.len() - ".toml".len()].to_owned();
    assets.list(folder, ".toml").iter().map(stem).collect()
}

/// The TOML file of a folder that has this name, however it is spaced or capitalised.
pub(crate) fn named_file(
    assets: &Assets,
    folder: &str,
    name: &str,
) -> Option<Result<TomlFile, Problem>> {
    let known = names_in(assets, folder).into_iter().find(|known| folded(known) == folded(name))?;
    Some(assets.toml(&format!("{folder}/{known}.toml")))
}

impl View {
    /// A shipped view, a file, a link or a photo's view, with each `KEY=VALUE` of `sets` applied.
    pub fn load(assets: &Assets, name: &str, sets: &[String]) -> Result<Self, Problem> {
        let from_a_stranger = |file: TomlFile| {
            unchecked(&file)?.galaxy.refuse_path().map_err(|bad| file.blame(bad))?;
            Self::from_parts(assets, &file, sets)
        };
        if link::is_link(name) {
            let view = from_a_stranger(link::file_of(name)?);
            return view.map_err(|problem| Problem { line: None, ..problem });
        }
        match named_file(assets, FOLDER, name) {
            Some(file) => from_a_stranger(file?),
            None => Self::from_parts(assets, &players_file(assets, name)?, sets),
        }
    }

    /// The view that a file holds.
    pub fn from_file(assets: &Assets, file: &TomlFile) -> Result<Self, Problem> {
        Self::from_parts(assets, file, &[])
    }

    /// The view that a file holds, without asking whether the bodies that it names exist.
    pub fn parse(file: &TomlFile) -> Result<Self, Problem> {
        Sets::default().applied_to(unchecked(file)?, file)
    }

    /// [`View::to_toml`], unless the file at `path` could not be read back.
    pub(crate) fn to_checked_toml(&self, path: &Path) -> Result<String, Problem> {
        let blame = |bad| TomlFile::new(path.display().to_string(), "").blame(bad);
        self.validate().map(|()| self.to_toml()).map_err(blame)
    }

    fn from_parts(assets: &Assets, file: &TomlFile, sets: &[String]) -> Result<Self, Problem> {
        let (view, sets) = (unchecked(file)?, Sets::parse(sets)?);
        let view = sets.applied_to(view, file)?;
        let bodies = [("camera.body", &view.camera.body), ("camera.toward", &view.camera.toward)];
        // Another star's bodies are checked when the view is opened, which loads the catalogues.
        if view.camera.star.is_none() && bodies.iter().any(|(_, name)| name.is_some()) {
            let system = System::solar_without_elevation(assets)?;
            for (key, name) in bodies {
                let found = name.as_ref().map(|name| system.named(key, name)).transpose();
                found.map_err(|bad| sets.blame(bad, file))?;
            }
        }
        Ok(view)
    }
}

fn players_file(assets: &Assets, name: &str) -> Result<TomlFile, Problem> {
    let path = Path::new(name);
    if path.exists() || path.extension().is_some() {
        return crate::photo::stored_view(path)?.map_or_else(|| TomlFile::read(path), Ok);
    }
    let remedy = suggest(name, shipped_names(assets).iter().map(String::as_str));
    Err(Problem::new(name, "there is no such view or file", remedy))
}

/// A file's view, whose values may be impossible.
pub(super) fn unchecked(file: &TomlFile) -> Result<View, Problem> {
    check_version(file, FORMAT_VERSION)?;
    let mut view: View = file.parse()?;
    if view.journey.is_some() && view.camera.is_placed() {
        view.camera.validate().map_err(|bad| file.blame(bad.within("camera")))?;
        view.camera = view.camera.unplaced();
    }
    Ok(view)
}
