//! The manual's commands and examples, run as a reader would type them but on tiny pictures.

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use starlens::tour::Tour;
use starlens_engine::files::{Assets, write_atomically};
use starlens_tests::binary;

const CHEAP_GALAXY: [&str; 2] = ["--set", "galaxy.field=v4"];
const CHEAP_PICTURE: [&str; 8] = [
    "--size",
    "32x18",
    "--set",
    "show.galaxy=false",
    "--set",
    "show.bodies=false",
    "--set",
    "stars.budget=0",
];

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain([root.join("README.md"), root.join("data/CREDITS.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The fenced blocks in one language, each with the line of text above it.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<(&'a str, &'a str)> {
    let parts: Vec<_> = page.split("```").collect();
    let block = |[before, block]: &[&'a str; 2]| {
        let text = block.strip_prefix(language)?.strip_prefix('\n')?;
        Some((before.trim_end().lines().next_back().unwrap_or_default(), text))
    };
    parts.as_chunks().0.iter().filter_map(block).collect()
}

/// The words of a command, as a shell splits them.
fn words(command: &str) -> Vec<String> {
    let script = format!("set -f; printf '%s\\0' {command}");
    let output = Command::new("sh").args(["-c", &script]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().split_terminator('\0').map(String::from).collect()
}

/// The same command made cheap. One that would open the window prints its view instead.
fn cheapened(arguments: &[String]) -> Vec<&str> {
    let mut kept: Vec<&str> = arguments.iter().map(String::as_str).collect();
    for option in ["--size", "--frames"] {
        if let Some(at) = kept.iter().position(|word| *word == option) {
            kept.drain(at..at + 2);
        }
    }
    let is_film = kept.contains(&"--fps") || arguments.iter().any(|word| word == "--frames");
    let (before, after): (&[&str], Vec<&[&str]>) = match kept[..] {
        ["views" | "tours" | "info" | "check", ..] => (&[], vec![]),
        ["galaxy", "plates", ..] => (&[], vec![&CHEAP_GALAXY, &CHEAP_PICTURE[..2]]),
        ["where" | "galaxy", ..] => (&[], vec![&CHEAP_GALAXY]),
        ["render", ..] if is_film => (&[], vec![&CHEAP_GALAXY, &CHEAP_PICTURE, &["--frames=0..1"]]),
        ["profile", ..] => (&[], vec![&CHEAP_GALAXY, &CHEAP_PICTURE, &["--frames=1"]]),
        ["render" | "graph", ..] => (&[], vec![&CHEAP_GALAXY, &CHEAP_PICTURE]),
        [name] if Tour::is_named(&Assets::shipped(), name) => (&["tours"], vec![]),
        _ => (&["views"], vec![]),
    };
    [before, &kept, &after.concat()].concat()
}

/// Runs one line in a folder where the page's earlier lines have left their files.
fn run(line: &str, folder: &Path) -> Result<(), String> {
    let command = line.split(" |").next().unwrap_or_default();
    let (command, output) = command.split_once(" >").unwrap_or((command, "output"));
    let words = words(command);
    starlens::cli::check_usage(&words).map_err(|error| error.to_string())?;
    // The reader brings whatever is named `my-…`.
    if command.contains("my-") {
        return Ok(());
    }
    let ran = binary("starlens").current_dir(folder).args(cheapened(&words[1..])).output().unwrap();
    fs::write(folder.join(output.split_whitespace().next().unwrap()), ran.stdout).unwrap();
    ran.status.success().then_some(()).ok_or_else(|| String::from_utf8_lossy(&ran.stderr).into())
}

#[test]
fn every_starlens_command_runs() {
    let run_page = |(path, page): &(PathBuf, String)| {
        let folder = tempfile::tempdir().unwrap();
        let lines = blocks(page, "sh").into_iter().flat_map(|(_, block)| block.lines());
        let is_ours =
            |line: &&str| ["starlens ", "tools/run.sh "].iter().any(|it| line.starts_with(it));
        let blame = |line, why| format!("{}: `{line}`: {why}", path.display());
        let outcome = |line| run(line, folder.path()).map_err(|why| blame(line, why));
        lines.filter(is_ours).map(outcome).collect::<Vec<_>>()
    };
    let outcomes: Vec<_> = pages().par_iter().flat_map(run_page).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).collect();
    assert!(outcomes.len() > 30 && failures.is_empty(), "{failures:#?}");
}

/// An example under a line such as `data/passes/outline.toml` is saved there, with its fellows.
#[test]
fn every_example_file_passes_check() {
    let mut failures = Vec::new();
    for (path, page) in pages() {
        let folder = tempfile::tempdir().unwrap();
        let mut check = binary("starlens");
        check.current_dir(&folder).arg("check");
        let examples = ["toml", "glsl"].map(|language| (language, blocks(&page, language)));
        for (language, examples) in examples {
            for (index, (above, text)) in examples.into_iter().enumerate() {
                let named = above.strip_prefix('`').and_then(|name| name.strip_suffix('`'));
                let name = named.map_or(format!("{index}.{language}"), str::to_owned);
                write_atomically(&folder.path().join(&name), text.as_bytes()).unwrap();
                check.args((language == "toml").then_some(name));
            }
        }
        let checked = check.output().unwrap();
        if check.get_args().len() > 1 && !checked.status.success() {
            failures.push(format!(
                "{}: {}",
                path.display(),
                String::from_utf8_lossy(&checked.stderr)
            ));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        for target in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let is_there = target.contains("://") || path.parent().unwrap().join(target).exists();
            assert!(is_there, "{} links to {target}", path.display());
        }
    }
}
