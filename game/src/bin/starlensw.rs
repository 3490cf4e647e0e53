//! Starts `starlens` with no console window, for shortcuts and links on Windows.
//!
//! A Windows program has a console always or never, and the commands need one.

#![forbid(unsafe_code)]
#![windows_subsystem = "windows"]

use std::process::{Command, ExitCode};
use std::{env, fs, io};

fn main() -> io::Result<ExitCode> {
    let program =
        env::current_exe()?.with_file_name(format!("starlens{}", env::consts::EXE_SUFFIX));
    let mut command = Command::new(&program);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let message = match command.args(env::args_os().skip(1)).output() {
        Ok(ended) if ended.status.success() => return Ok(ExitCode::SUCCESS),
        Ok(ended) => ended.stderr,
        Err(error) => format!("{} cannot be started: {error}", program.display()).into_bytes(),
    };
    // With no console, a failure would otherwise be silent.
    let note = env::temp_dir().join("Why Starlens stopped.txt");
    fs::write(&note, message)?;
    Command::new("notepad").arg(note).status()?;
    Ok(ExitCode::FAILURE)
}
