//! Notices when the mods folder has been edited.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{EventKind, RecursiveMode, Watcher};

use crate::files::Problem;

/// Editors save in several steps, so a change counts once the folder has been still for this long.
const QUIET: Duration = Duration::from_millis(60);

/// Watches a folder and all that is in it.
pub struct ModsWatcher {
    changed_at: Arc<Mutex<Option<Instant>>>,
    _watcher: notify::RecommendedWatcher,
}

impl ModsWatcher {
    /// Begins to watch, creating the folder if there is none.
    pub fn new(folder: &Path) -> Result<Self, Problem> {
        let changed_at = Arc::new(Mutex::new(None));
        let noticed = changed_at.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            // Reloading reads the folder, which must not count as a change.
            if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                *noticed.lock().unwrap() = Some(Instant::now());
            }
        };
        let watch = || {
            std::fs::create_dir_all(folder)?;
            let mut watcher = notify::recommended_watcher(on_event)?;
            watcher.watch(folder, RecursiveMode::Recursive).map(|()| watcher)
        };
        let refuse = |error: notify::Error| {
            Problem::new(
                folder.display(),
                format!("it cannot be watched: {error}"),
                "Restart Starlens to apply edits.",
            )
        };
        Ok(Self { changed_at, _watcher: watch().map_err(refuse)? })
    }

    /// Whether an edit has finished since this last returned true.
    pub fn take_change(&self) -> bool {
        self.changed_at.lock().unwrap().take_if(|at| at.elapsed() >= QUIET).is_some()
    }
}
