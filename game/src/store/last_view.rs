//! The view on which the window last closed.

use std::path::PathBuf;

use starlens_engine::files::{Assets, Problem, TomlFile};

use super::kept_file::{KeptFile, check_whole, left_alone};
use crate::view::View;

/// The file that holds it: an ordinary view. Of two instances, the last to save wins.
#[derive(Clone, Debug)]
pub struct LastView {
    file: KeptFile,
}

impl LastView {
    /// The one kept at `path`, which need not exist.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { file: KeptFile::at(path.into()) }
    }

    /// The view, if one was saved. On a problem, show it and open another view.
    pub fn load(&self, assets: &Assets) -> Result<Option<View>, Problem> {
        self.file.check_not_emptied()?;
        self.read()?.map(|text| View::from_file(assets, &text)).transpose()
    }

    /// Replaces the view, unless the file is protected or cannot be read.
    pub fn save(&self, view: &View) -> Result<(), Problem> {
        self.read()?;
        self.file.write(&view.to_checked_toml(self.file.path())?)
    }

    fn read(&self) -> Result<Option<TomlFile>, Problem> {
        let read = |text| check_whole(&text).and_then(|()| View::parse(&text)).map(|_| text);
        self.file.read().and_then(|text| text.map(read).transpose()).map_err(left_alone)
    }
}
