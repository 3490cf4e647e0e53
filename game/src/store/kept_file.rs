//! One of the player's TOML files on disk.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use starlens_engine::files::{Problem, TomlFile, write_atomically};

/// TOML cut at the end of a line is still TOML, so what Starlens writes lies between these two.
const FIRST_LINE: &str = "# Saved by Starlens. You may edit it; keep the line `# end`.";
const LAST_LINE: &str = "# end";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct KeptFile {
    path: PathBuf,
}

impl KeptFile {
    pub fn at(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its text, or `None` if it does not exist or is empty.
    pub fn read(&self) -> Result<Option<TomlFile>, Problem> {
        match self.path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Ok(file) if !file.is_file() => {
                Err(self.problem("it is not an ordinary file", "Move it away."))
            }
            Ok(file) if file.len() == 0 => Ok(None),
            _ => TomlFile::read(&self.path).map(Some),
        }
    }

    /// Fails if the file has lost all its text. There is then nothing that a save could destroy.
    pub fn check_not_emptied(&self) -> Result<(), Problem> {
        match self.path.metadata().is_ok_and(|file| file.len() == 0) {
            true => Err(self.problem("it is empty", "Starlens starts it afresh.")),
            false => Ok(()),
        }
    }

    /// Fails if the player has protected the file. A rename would replace it regardless.
    pub fn check_writable(&self) -> Result<(), Problem> {
        match self.path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            true => Err(self.problem("it is read-only", "Make it writable to keep changes.")),
            false => Ok(()),
        }
    }

    /// Replaces the file with this TOML, whole or not at all.
    pub fn write(&self, toml: &str) -> Result<(), Problem> {
        self.check_writable()?;
        // People link their settings into a repository, and the link should survive.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let text = format!("{FIRST_LINE}\n{toml}\n{LAST_LINE}\n");
        write_atomically(&target, text.as_bytes()).map_err(|error| self.unwritable(&error))
    }

    /// Keeps other instances from changing the file until the result is dropped.
    pub fn lock(&self) -> Result<File, Problem> {
        let open = || {
            self.path.parent().map(fs::create_dir_all).transpose()?;
            File::create(self.path.with_file_name(".lock"))
        };
        let lock = open().map_err(|error| self.unwritable(&error))?;
        // Some network file systems have no locks, and saving matters more.
        lock.lock().ok();
        Ok(lock)
    }

    pub fn unwritable(&self, error: &io::Error) -> Problem {
        let remedy = "Check the folder, its permissions and the free space.";
        self.problem(&format!("it cannot be written: {error}"), remedy)
    }

    fn problem(&self, cause: &str, remedy: &str) -> Problem {
        Problem::new(self.path.display(), cause, remedy)
    }
}

/// Fails if a file begins as Starlens writes it, but does not end so.
pub(super) fn check_whole(file: &TomlFile) -> Result<(), Problem> {
    let text = file.text();
    let is_ours = text.starts_with(FIRST_LINE) || FIRST_LINE.starts_with(text);
    if is_ours && !text.lines().any(|line| line.trim() == LAST_LINE) {
        let remedy = format!("Remove it, or mend it and add the line `{LAST_LINE}`.");
        let last_line = text.lines().count().max(1);
        return Err(Problem::new(file.name(), "it is cut short", remedy).at_line(last_line));
    }
    Ok(())
}

/// Adds to a problem what it means for the player.
pub(super) fn left_alone(problem: Problem) -> Problem {
    let remedy = format!("{} Until then it is left as it is, and not saved to.", problem.remedy);
    Problem { remedy, ..problem }
}
