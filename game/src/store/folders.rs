//! Where the player's files are.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// The places of everything that is kept for the player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folders {
    config: PathBuf,
    data: PathBuf,
    state: PathBuf,
}

impl Folders {
    /// The platform's usual folders, or `Starlens` in the working folder for a user with no home.
    pub fn of_user() -> Self {
        let Some(usual) = ProjectDirs::from("", "", "Starlens") else {
            return Self::under(Path::new("Starlens"));
        };
        Self {
            config: usual.config_dir().to_owned(),
            data: usual.data_dir().to_owned(),
            state: usual.state_dir().unwrap_or(usual.data_local_dir()).to_owned(),
        }
    }

    /// Everything in one folder.
    pub fn under(folder: &Path) -> Self {
        Self { config: folder.to_owned(), data: folder.to_owned(), state: folder.to_owned() }
    }

    /// The file of settings.
    pub fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    /// The folder of bookmarks.
    pub fn bookmarks(&self) -> PathBuf {
        self.data.join("bookmarks")
    }

    /// The file that holds the view on which the window last closed.
    pub fn last_view(&self) -> PathBuf {
        self.state.join("last-view.toml")
    }

    /// The file to which crashes are added.
    pub fn crash_log(&self) -> PathBuf {
        self.state.join("crash.log")
    }
}
