//! The command line, one file to a command.

mod check;
mod crash;
mod galaxy;
mod graph;
mod info;
mod locate;
mod profile;
mod render;
mod tours;
mod views;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde_json::json;
use starlens_engine::files::Problem;

use crate::options::GlobalOptions;
use crate::window;

/// A planetarium that flies from Earth to 30 kpc above a calibrated Milky Way.
///
/// With no command, it opens a window at VIEW.
#[derive(Parser)]
#[command(name = "starlens", version)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    options: GlobalOptions,
}

#[derive(Subcommand)]
enum Command {
    /// List the shipped views
    Views(views::Args),
    /// List the shipped tours
    Tours(tours::Args),
    /// Write a view's converged picture to a file, or a tour's frames to many, without a display
    Render(render::Args),
    /// Time every pass of a view, or of a whole tour such as `journey`
    Profile(profile::Args),
    /// Print the planned frame: passes, barriers and memory. Needs no GPU
    Graph(graph::Args),
    /// Validate layouts, passes, shaders, fields, views and tours. Needs no GPU
    Check(check::Args),
    /// Sample, calibrate or draw the galaxy with the f64 reference
    Galaxy(galaxy::Args),
    /// Find a body, star, constellation, cluster, nebula or galaxy, and say what is known of it
    Where(locate::Args),
    /// Print what a bug report needs: versions, GPUs, folders and mods
    Info(info::Args),
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    crash::keep_a_log();
    let CommandLine { command, window, options } = CommandLine::parse();
    log_our_warnings();
    let outcome = match command {
        None => window::run(&window, &options),
        Some(Command::Views(args)) => views::run(&args, &options),
        Some(Command::Tours(args)) => tours::run(&args, &options),
        Some(Command::Render(args)) => render::run(&args, &options),
        Some(Command::Profile(args)) => profile::run(&args, &options),
        Some(Command::Graph(args)) => graph::run(&args, &options),
        Some(Command::Check(args)) => check::run(&args, &options),
        Some(Command::Galaxy(args)) => galaxy::run(&args, &options),
        Some(Command::Where(args)) => locate::run(&args, &options),
        Some(Command::Info(args)) => info::run(&args, &options),
    };
    exit_code(outcome.and_then(|()| options.check_validation()))
}

/// Reads arguments as [`main`] would, the program's name first, and runs nothing.
pub fn check_usage(arguments: &[String]) -> Result<(), clap::Error> {
    CommandLine::try_parse_from(arguments).map(drop)
}

/// Libraries warn of things that no user can act on, so only our own crates are heard.
fn log_our_warnings() {
    use tracing_subscriber::prelude::*;
    let ours =
        tracing_subscriber::filter::Targets::new().with_target("starlens", tracing::Level::WARN);
    let printer =
        tracing_subscriber::fmt::layer().with_writer(io::stderr).without_time().with_target(false);
    tracing_subscriber::registry().with(printer).with(ours).init();
}

/// Prints a failure to standard error and gives the exit code: 0 or 1.
pub fn exit_code(outcome: anyhow::Result<()>) -> ExitCode {
    let reader_left = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if !error.downcast_ref().is_some_and(reader_left) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Writes a result and a newline to standard output. Unlike `println!`, it survives `| head`.
pub fn print(result: impl std::fmt::Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout().lock(), "{result}")?)
}

/// Writes one JSON value to standard output.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string_pretty(value)?)
}

/// Writes names, each first on its line and followed by what `describe` says of it.
fn print_names(
    names: &[String],
    as_json: bool,
    describe: impl Fn(&str) -> Result<String, Problem>,
) -> anyhow::Result<()> {
    // One broken mod does not hide the rest.
    let description = |name: &str| match describe(name) {
        Ok(text) => one_line(&text),
        Err(problem) => format!("cannot be opened: {problem}"),
    };
    if as_json {
        let row = |name: &String| json!({ "name": name, "description": description(name) });
        return print_json(&names.iter().map(row).collect::<Vec<_>>());
    }
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let line = |name: &String| format!("{name:width$}  {}", description(name));
    names.iter().try_for_each(|name| print(line(name).trim_end()))
}

/// A file's text without line breaks, or control codes that a terminal would obey.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}
