//! The player's bookmarks.
//!
//! Each is a view file of its own. Two instances therefore never write over each other, a damaged
//! file costs one bookmark, and any of them can be sent to a friend or given to `render`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use starlens_engine::files::Problem;

use super::kept_file::{KeptFile, check_whole};
use crate::view::View;

const MOST_STEM_LETTERS: usize = 48;

/// A view that the player has named.
#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    /// Its description is the bookmark's name.
    pub view: View,
    file: KeptFile,
}

impl Bookmark {
    /// What the player called it.
    pub fn name(&self) -> &str {
        &self.view.description
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    fn read(file: KeptFile) -> Result<Option<Self>, Problem> {
        let Some(text) = file.read()? else { return Ok(None) };
        check_whole(&text)?;
        let mut view = View::parse(&text)?;
        if view.description.trim().is_empty() {
            view.description = file.path().file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(Some(Self { view, file }))
    }

    fn write(&self) -> Result<(), Problem> {
        self.file.write(&self.view.to_checked_toml(self.path())?)
    }
}

/// A folder of bookmarks.
#[derive(Clone, Debug)]
pub struct Bookmarks {
    folder: PathBuf,
    list: Vec<Bookmark>,
}

impl Bookmarks {
    /// Reads a folder, which need not exist. Each problem is a file that was left out.
    pub fn open(folder: impl Into<PathBuf>) -> (Self, Vec<Problem>) {
        let mut bookmarks = Self { folder: folder.into(), list: Vec::new() };
        let problems = bookmarks.refresh();
        (bookmarks, problems)
    }

    /// Reads the folder again, for what another instance has done.
    pub fn refresh(&mut self) -> Vec<Problem> {
        let paths = match self.paths() {
            Ok(paths) => paths,
            Err(error) => {
                let cause = format!("it cannot be read: {error}");
                return vec![Problem::new(self.folder.display(), cause, "Check its permissions.")];
            }
        };
        let mut problems = Vec::new();
        let read = |path| Bookmark::read(KeptFile::at(path)).map_err(|why| problems.push(why)).ok();
        self.list = paths.into_iter().filter_map(read).flatten().collect();
        problems
    }

    /// The bookmarks, oldest first.
    pub fn list(&self) -> &[Bookmark] {
        &self.list
    }

    /// Keeps a view under any name. A name that is taken makes a second bookmark.
    pub fn add(&mut self, name: &str, view: &View) -> Result<&Bookmark, Problem> {
        let folder = KeptFile::at(self.folder.clone());
        let file = self.reserve(name).map_err(|error| folder.unwritable(&error))?;
        let bookmark = Bookmark { view: View { description: name.into(), ..view.clone() }, file };
        bookmark.write().inspect_err(|_| drop(fs::remove_file(bookmark.path())))?;
        self.list.push(bookmark);
        Ok(&self.list[self.list.len() - 1])
    }

    /// Renames the bookmark at an index of [`Bookmarks::list`].
    pub fn rename(&mut self, index: usize, name: &str) -> Result<(), Problem> {
        let listed = &mut self.list[index];
        let mut renamed = Bookmark::read(listed.file.clone())?.unwrap_or_else(|| listed.clone());
        renamed.view.description = name.into();
        renamed.write()?;
        *listed = renamed;
        Ok(())
    }

    /// Deletes the bookmark at an index of [`Bookmarks::list`], and gives it back for undoing.
    pub fn remove(&mut self, index: usize) -> Result<Bookmark, Problem> {
        let file = &self.list[index].file;
        file.check_writable()?;
        match fs::remove_file(file.path()) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(file.unwritable(&error)),
            _ => Ok(self.list.remove(index)),
        }
    }

    /// The view files, in the order of their numbers.
    fn paths(&self) -> io::Result<Vec<PathBuf>> {
        let mut paths = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?,
        };
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.ends_with(".toml") && !name.starts_with('.')
        });
        paths.sort_by_cached_key(|path| (number_of(path), path.clone()));
        Ok(paths)
    }

    /// Claims a name such as `007-saturn-at-dusk.toml` with an empty file, which no list shows.
    fn reserve(&self, name: &str) -> io::Result<KeptFile> {
        let plain = deunicode::deunicode(name).to_lowercase();
        let words = plain.split(|letter: char| !letter.is_ascii_alphanumeric());
        let stem: String = words
            .filter(|word| !word.is_empty())
            .flat_map(|word| std::iter::once('-').chain(word.chars()))
            .take(MOST_STEM_LETTERS)
            .collect();
        fs::create_dir_all(&self.folder)?;
        let mut number = self.paths()?.last().map_or(0, |path| u64::from(number_of(path)));
        // Each refusal means that one more file exists, so this ends.
        loop {
            number += 1;
            let path = self.folder.join(format!("{number:03}{stem}.toml"));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                claimed => return claimed.map(|_| KeptFile::at(path)),
            }
        }
    }
}

/// The number that begins a file's name, or 0.
fn number_of(path: &Path) -> u32 {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.split('-').next().and_then(|digits| digits.parse().ok()).unwrap_or(0)
}
