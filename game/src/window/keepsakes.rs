//! What the window keeps for the player between runs.

use starlens_engine::files::Problem;

use crate::settings::Settings;
use crate::store::{Folders, LastView, Stored};
use crate::view::View;

pub struct Keepsakes {
    pub folders: Folders,
    pub settings: Stored<Settings>,
    pub last_view: LastView,
    /// A file that cannot be saved is reported once, and not at every change.
    has_complained: bool,
}

impl Keepsakes {
    /// Always usable. A problem with the settings leaves their defaults in place.
    pub fn open(folders: Folders) -> (Self, Option<Problem>) {
        let (settings, problem) = Stored::open(folders.settings());
        let last_view = LastView::at(folders.last_view());
        (Self { folders, settings, last_view, has_complained: problem.is_some() }, problem)
    }

    /// Saves the settings if they have changed, and returns a problem that is news.
    pub fn save_settings(&mut self) -> Option<Problem> {
        let problem = self.settings.has_changed().then(|| self.settings.save())?.err();
        let had_complained = std::mem::replace(&mut self.has_complained, problem.is_some());
        problem.filter(|_| !had_complained)
    }

    /// Saves everything as the window closes.
    pub fn close(mut self, view: &View) {
        let view = View { description: String::new(), ..view.clone() };
        for problem in self.save_settings().into_iter().chain(self.last_view.save(&view).err()) {
            eprintln!("{problem}");
        }
    }
}
