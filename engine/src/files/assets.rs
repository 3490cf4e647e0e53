//! The embedded `data/` and `shaders-glsl/`, with a mods folder laid over them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use rust_embed::Embed;

use super::{Problem, TomlFile, suggest};

/// The largest record or shader that is read.
const MOST_TEXT_BYTES: u64 = 4 << 20;
/// How deep folders may nest in a mods folder.
const MOST_FOLDER_DEPTH: usize = 16;
/// Files that people edit. They are read once, so a later edit cannot reach a running frame.
const TEXT_EXTENSIONS: [&str; 5] = ["toml", "glsl", "comp", "vert", "frag"];
/// What `data/` holds that people edit.
pub const DATA_FOLDERS: [&str; 9] = [
    "layouts",
    "passes",
    "fields",
    "views",
    "tours",
    "bodies",
    "deep-sky",
    "atlas",
    "constellations",
];
const ROOTS: [&str; 2] = ["data", "shaders-glsl"];

#[derive(Embed)]
#[folder = "../data"]
#[prefix = "data/"]
struct Data;

#[derive(Embed)]
#[folder = "../shaders-glsl"]
#[prefix = "shaders-glsl/"]
struct Shaders;

#[derive(Clone, Debug, PartialEq)]
struct Modded {
    saved_at: Option<SystemTime>,
    origin: PathBuf,
    /// `None` for bulk data, which is read when asked for.
    text: Option<Result<String, Problem>>,
}

/// An unchanging snapshot of the program's files, cheap to clone.
///
/// Paths are written as in the repository, such as `data/layouts/native.toml`. Only files found
/// inside the mods folder are served, so no path or link can lead out of it.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    modded: Arc<BTreeMap<String, Modded>>,
    revision: u64,
}

impl Assets {
    /// The shipped files alone.
    pub fn shipped() -> Self {
        Self::default()
    }

    /// The shipped files, overridden one by one by those under `folder` as it is now.
    pub fn with_mods(folder: &Path) -> Result<Self, Problem> {
        let mut modded = BTreeMap::new();
        for root in ROOTS.into_iter().filter(|root| folder.join(root).is_dir()) {
            check_link(&folder.join(root), folder)?;
            scan(&folder.join(root), root, folder, &mut modded)?;
        }
        let misplaced = |name: &&str| modded.is_empty() && folder.join(name).is_dir();
        if let Some(name) = DATA_FOLDERS.into_iter().find(misplaced) {
            return Err(Problem::new(
                folder.join(name).display(),
                "no mod is looked for here",
                format!("Move it to data/{name}."),
            ));
        }
        Ok(Self { modded: Arc::new(modded), revision: next_revision() })
    }

    /// These assets with one text file added or replaced. Problems in it are blamed on `origin`.
    pub fn with_text(
        mut self,
        path: &str,
        origin: impl Into<PathBuf>,
        text: impl Into<String>,
    ) -> Self {
        let file = Modded { saved_at: None, origin: origin.into(), text: Some(Ok(text.into())) };
        Arc::make_mut(&mut self.modded).insert(path.to_owned(), file);
        Self { revision: next_revision(), ..self }
    }

    /// The user's mods folder when none is named.
    pub fn default_mods_folder() -> Option<PathBuf> {
        Some(user_folders()?.data_dir().join("mods"))
    }

    /// Where things that can be rebuilt are kept between runs. `STARLENS_CACHE` moves it.
    pub fn cache_folder() -> Option<PathBuf> {
        let chosen = std::env::var_os("STARLENS_CACHE").map(PathBuf::from);
        chosen.or_else(|| Some(user_folders()?.cache_dir().to_owned()))
    }

    /// Differs between any two snapshots that may differ.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether any file whose path begins with `prefix` differs between the two.
    pub fn differs_under(&self, other: &Self, prefix: &str) -> bool {
        let is_under = |(path, _): &(&String, &Modded)| path.starts_with(prefix);
        !self.modded.iter().filter(is_under).eq(other.modded.iter().filter(is_under))
    }

    /// Whether a mod supplies this file.
    pub fn is_modded(&self, path: &str) -> bool {
        self.modded.contains_key(path)
    }

    /// The path of every file that a mod supplies, sorted.
    pub fn modded(&self) -> impl Iterator<Item = &str> {
        self.modded.keys().map(String::as_str)
    }

    /// Whether the file exists, shipped or modded.
    pub fn contains(&self, path: &str) -> bool {
        self.paths().any(|known| known == path)
    }

    /// The paths under `folder` (such as `data/views`) that end in `suffix`, sorted.
    pub fn list(&self, folder: &str, suffix: &str) -> Vec<String> {
        let inside =
            |path: &str| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        let paths = self.paths().filter(|path| inside(path) && path.ends_with(suffix));
        paths.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The name by which a person would find the file: its place on disk if it is modded.
    pub fn origin(&self, path: &str) -> String {
        self.modded.get(path).map_or(path.to_owned(), |file| file.origin.display().to_string())
    }

    /// A file's bytes.
    pub fn bytes(&self, path: &str) -> Result<Cow<'static, [u8]>, Problem> {
        match self.modded.get(path) {
            Some(Modded { text: Some(text), .. }) => Ok(text.clone()?.into_bytes().into()),
            Some(Modded { origin, .. }) => {
                Ok(fs::read(origin).map_err(|error| unreadable(origin, &error))?.into())
            }
            None => match Data::get(path).or_else(|| Shaders::get(path)) {
                Some(file) => Ok(file.data),
                None => {
                    let known: Vec<_> = self.paths().collect();
                    let remedy = suggest(path, known.iter().map(AsRef::as_ref));
                    Err(Problem::new(path, "there is no such file", remedy))
                }
            },
        }
    }

    /// A file's text.
    pub fn text(&self, path: &str) -> Result<String, Problem> {
        decode(self.bytes(path)?.into_owned(), &self.origin(path))
    }

    /// A TOML file, ready to parse.
    pub fn toml(&self, path: &str) -> Result<TomlFile, Problem> {
        Ok(TomlFile::new(self.origin(path), self.text(path)?))
    }

    fn paths(&self) -> impl Iterator<Item = String> {
        let shipped = Data::iter().chain(Shaders::iter()).map(Cow::into_owned);
        shipped.chain(self.modded.keys().cloned())
    }
}

/// Reads a user's UTF-8 file of at most 4 MiB, without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String, Problem> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MOST_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > MOST_TEXT_BYTES {
        let cause = format!("it is larger than {} MiB", MOST_TEXT_BYTES >> 20);
        return Err(Problem::new(path.display(), cause, "Check that this is the file you meant."));
    }
    decode(bytes, &path.display().to_string())
}

fn decode(bytes: Vec<u8>, name: &str) -> Result<String, Problem> {
    match String::from_utf8(bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').to_owned()),
        Err(error) => {
            let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + good.iter().filter(|&&byte| byte == b'\n').count();
            Err(Problem::new(name, "it is not UTF-8 text", "Save it as UTF-8.").at_line(line))
        }
    }
}

fn scan(
    folder: &Path,
    prefix: &str,
    mods: &Path,
    found: &mut BTreeMap<String, Modded>,
) -> Result<(), Problem> {
    if prefix.split('/').count() > MOST_FOLDER_DEPTH {
        let cause = format!("folders nest more than {MOST_FOLDER_DEPTH} deep");
        return Err(Problem::new(folder.display(), cause, "Flatten them."));
    }
    for entry in fs::read_dir(folder).map_err(|error| unreadable(folder, &error))? {
        let entry = entry.map_err(|error| unreadable(folder, &error))?;
        let (origin, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let path = format!("{prefix}/{name}");
        // Editors keep their locks and drafts in hidden files.
        if name.starts_with('.') {
            continue;
        }
        check_link(&origin, mods)?;
        if origin.is_dir() {
            scan(&origin, &path, mods, found)?;
        } else if origin.is_file() {
            let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
            let text_extension =
                TEXT_EXTENSIONS.into_iter().find(|known| known.eq_ignore_ascii_case(extension));
            let (is_text, path) = (
                text_extension.is_some(),
                text_extension.map_or(path.clone(), |extension| format!("{stem}.{extension}")),
            );
            let saved_at = origin.metadata().and_then(|file| file.modified()).ok();
            found.insert(
                path,
                Modded { saved_at, text: is_text.then(|| read_text(&origin)), origin },
            );
        }
    }
    Ok(())
}

/// A mod comes from a stranger, and a symbolic link would let it read, or have an importer write,
/// anywhere. A linked folder is refused wherever it leads, because a few loops make a scan endless.
fn check_link(path: &Path, mods: &Path) -> Result<(), Problem> {
    if !path.is_symlink() {
        return Ok(());
    }
    let [target, mods] = [path, mods].map(|path| fs::canonicalize(path).ok());
    if target.zip(mods).is_some_and(|(target, mods)| target.starts_with(mods) && target.is_file()) {
        return Ok(());
    }
    let remedy = "Put a copy in its place. The mods folder itself may be a link.";
    Err(Problem::new(path.display(), "it is a link, and not to a file in the mods folder", remedy))
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    let cause = format!("it cannot be read: {error}");
    Problem::new(path.display(), cause, "Check the name and its permissions.")
}

fn user_folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "Starlens")
}

fn next_revision() -> u64 {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    LATEST.fetch_add(1, Ordering::Relaxed) + 1
}
