//! What a bug leaves behind.

use std::backtrace::Backtrace;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::panic;
use std::path::Path;

use crate::store::Folders;
use crate::universe::Instant;

/// A longer log is set aside as `crash.old`, so that the two never fill a disk.
const MOST_LOG_BYTES: u64 = 1 << 20;

/// From now on, a panic on any thread is added to the crash log, and the player is told where.
pub(super) fn keep_a_log() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        usual(panic);
        let path = Folders::of_user().crash_log();
        let entry = format!(
            "== {} UTC\nStarlens {}\narguments: {:?}\nthread {} {panic}\n{}\n",
            Instant::now().map(Instant::calendar).unwrap_or_default(),
            super::info::build(),
            std::env::args_os().skip(1).collect::<Vec<_>>(),
            std::thread::current().name().unwrap_or("with no name"),
            Backtrace::force_capture(),
        );
        let ask = match append(&path, &entry) {
            Ok(()) => format!("with {}", path.display()),
            Err(_) => "with the lines above".to_owned(),
        };
        // `eprintln!` may itself panic, which here would abort.
        _ = writeln!(
            io::stderr(),
            "Starlens has a bug. Please report it {ask} and `starlens info`."
        );
    }));
}

fn append(path: &Path, entry: &str) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    if path.metadata().is_ok_and(|log| log.len() > MOST_LOG_BYTES) {
        fs::rename(path, path.with_extension("old"))?;
    }
    OpenOptions::new().create(true).append(true).open(path)?.write_all(entry.as_bytes())
}
