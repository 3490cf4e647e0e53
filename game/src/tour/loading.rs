//! Tours from shipped names and files. `docs/tours.md` explains every key.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use starlens_engine::files::{Assets, BadValue, Problem, TomlFile, check_version, suggest};
use toml::{Table, Value};

use super::{Keyframe, Tour};
use crate::observatory::{JOURNEY_SECONDS, Observatory};
use crate::universe::Universe;
use crate::view::keys::{folded, insert_at, leaves};
use crate::view::{View, is_link, named_file, names_in, shipped_names};

const FOLDER: &str = "data/tours";
const FORMAT_VERSION: u32 = 1;
/// The one tour that is no file. It is also the name of the view at which it starts.
const JOURNEY: &str = "journey";
const MOST_KEYFRAMES: usize = 1000;
const MOST_CAPTION_LETTERS: usize = 500;
const LONGEST_S: f64 = 3600.0;
const USUAL_TRAVEL_S: f64 = 8.0;
const USUAL_HOLD_S: f64 = 4.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TourFile {
    #[serde(rename = "version", default)]
    _version: u32,
    #[serde(default)]
    description: String,
    keyframe: Vec<Table>,
}

/// The keys of a keyframe that are not a view's.
#[derive(Deserialize)]
struct OwnKeys {
    view: Option<String>,
    #[serde(default)]
    caption: String,
    travel_s: Option<f64>,
    hold_s: Option<f64>,
}

impl OwnKeys {
    const NAMES: [&str; 4] = ["view", "caption", "travel_s", "hold_s"];
}

impl Tour {
    /// The names of the shipped and modded tours.
    pub fn names(assets: &Assets) -> Vec<String> {
        [names_in(assets, FOLDER), vec![JOURNEY.to_owned()]].concat()
    }

    /// Whether a name or a file is meant as a tour, even a broken one. `journey` is also a view.
    pub fn is_named(assets: &Assets, name: &str) -> bool {
        folded(name) == JOURNEY
            || named_file(assets, FOLDER, name).is_some()
            || TomlFile::read(Path::new(name)).is_ok_and(|file| Self::is_in(&file))
    }

    /// Whether a file is meant as a tour.
    pub fn is_in(file: &TomlFile) -> bool {
        ["keyframe", "keyframes"].iter().any(|key| file.line_of(key).is_some())
    }

    /// A shipped tour or a file, with each `KEY=VALUE` of `sets` applied to every keyframe.
    pub fn load(assets: &Assets, name: &str, sets: &[String]) -> Result<Self, Problem> {
        let file = match named_file(assets, FOLDER, name) {
            Some(file) => file?,
            None if folded(name) == JOURNEY => return Self::journey(assets, sets),
            None if Path::new(name).is_file() => TomlFile::read(Path::new(name))?,
            None => {
                let remedy = suggest(name, Self::names(assets).iter().map(String::as_str));
                return Err(Problem::new(name, "there is no such tour or file", remedy));
            }
        };
        Self::from_file(assets, &file, sets)
    }

    /// The tour that a file holds.
    pub fn from_file(assets: &Assets, file: &TomlFile, sets: &[String]) -> Result<Self, Problem> {
        check_version(file, FORMAT_VERSION)?;
        let TourFile { description, keyframe: tables, .. } = file.parse()?;
        if !(1..=MOST_KEYFRAMES).contains(&tables.len()) {
            let remedy = format!("Give it from 1 to {MOST_KEYFRAMES}.");
            let cause = format!("has {} entries", tables.len());
            return Err(file.blame(BadValue::new("keyframe", cause, remedy)));
        }
        let mut keyframes: Vec<Keyframe> = Vec::new();
        for (index, table) in tables.iter().enumerate() {
            keyframes.push(Row { file, index }.keyframe(assets, table, keyframes.last())?);
        }
        let universe = Universe::load(assets, &View::default().galaxy)?;
        let mut observatory = Observatory::new(&universe, &View::default())?;
        for (index, keyframe) in keyframes.iter_mut().enumerate() {
            keyframe.view = keyframe.view.with_sets(sets)?;
            // This shows that its star and its bodies exist.
            (observatory.open(&keyframe.view))
                .map_err(|problem| Row { file, index }.adopt("camera", problem))?;
        }
        Ok(Self { description, keyframes })
    }

    fn journey(assets: &Assets, sets: &[String]) -> Result<Self, Problem> {
        let start = View::load(assets, JOURNEY, sets)?;
        let end = View { journey: Some(1.0), camera: start.camera.unplaced(), ..start.clone() };
        let keyframes = [(start, 0.0), (end, JOURNEY_SECONDS)].map(|(view, travel_s)| Keyframe {
            view,
            caption: String::new(),
            start_s: 0.0,
            travel_s,
            hold_s: 0.0,
        });
        let description = "From Earth orbit to 30 kpc above the Milky Way".to_owned();
        Ok(Self { description, keyframes: keyframes.into() })
    }
}

/// One `[[keyframe]]` of a file, to blame things on.
#[derive(Clone, Copy)]
struct Row<'a> {
    file: &'a TomlFile,
    index: usize,
}

impl Row<'_> {
    fn keyframe(
        self,
        assets: &Assets,
        table: &Table,
        last: Option<&Keyframe>,
    ) -> Result<Keyframe, Problem> {
        let (own, changes) = self.sorted_keys(table)?;
        let base = match &own.view {
            Some(name) => self.base(assets, name)?,
            None => last.map_or_else(View::default, |last| last.view.clone()),
        };
        let view = base.overlaid(&changes).map_err(|problem| self.adopt("", problem))?;
        view.validate().and_then(|()| view.galaxy.refuse_path()).map_err(|bad| self.blame(bad))?;

        let travel_s = own.travel_s.unwrap_or(USUAL_TRAVEL_S);
        let hold_s = own.hold_s.unwrap_or(USUAL_HOLD_S);
        for (key, seconds) in [("travel_s", travel_s), ("hold_s", hold_s)] {
            BadValue::check_range(key, seconds, 0.0, LONGEST_S).map_err(|bad| self.blame(bad))?;
        }
        if own.caption.chars().count() > MOST_CAPTION_LETTERS {
            let remedy = format!("Shorten it to {MOST_CAPTION_LETTERS} letters.");
            return Err(self.blame(BadValue::new("caption", "is too long to read", remedy)));
        }
        let galaxy = |view: &View| (view.galaxy.field.clone(), view.galaxy.options());
        if travel_s > 0.0 && last.is_some_and(|last| galaxy(&last.view) != galaxy(&view)) {
            let remedy = "No flight joins two galaxies: cut to it with travel_s = 0.";
            return Err(self.blame(BadValue::new("galaxy", "differs from the last one's", remedy)));
        }
        let (start_s, travel_s) = last.map_or((0.0, 0.0), |last| (last.end_s(), travel_s));
        Ok(Keyframe { view, caption: own.caption, start_s, travel_s, hold_s })
    }

    /// Its own keys and the view's. Each is read alone first, so that a mistake has its line.
    fn sorted_keys(self, table: &Table) -> Result<(OwnKeys, Table), Problem> {
        let view_keys = View { journey: Some(0.0), ..View::default() }.to_table();
        let known = || OwnKeys::NAMES.into_iter().chain(view_keys.keys().map(String::as_str));
        let (mut own, mut changes) = (Table::new(), Table::new());
        for (keys, value) in leaves(table) {
            let keys: Vec<String> = keys.into_iter().map(folded).collect();
            let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
            if keys[0] != "description" && !known().any(|known| known == keys[0]) {
                let bad = BadValue::new(keys[0], "is an unknown key", suggest(keys[0], known()));
                return Err(self.blame(bad));
            }
            let target = match OwnKeys::NAMES.contains(&keys[0]) {
                true => self.read_alone::<OwnKeys>(&keys, value).map(|_| &mut own),
                false => self.read_alone::<View>(&keys, value).map(|_| &mut changes),
            };
            insert_at(target?, &keys, value.clone());
        }
        Ok((own.try_into().expect("each key was read alone"), changes))
    }

    fn read_alone<T: DeserializeOwned>(self, keys: &[&str], value: &Value) -> Result<T, Problem> {
        let mut table = Table::new();
        insert_at(&mut table, keys, value.clone());
        let read = TomlFile::new("", table.to_string()).parse();
        read.map_err(|problem| self.adopt(&keys.join("."), problem))
    }

    /// A tour may come from a stranger, so it names views and links but never files.
    fn base(self, assets: &Assets, name: &str) -> Result<View, Problem> {
        let names = shipped_names(assets);
        if !is_link(name) && !names.iter().any(|known| folded(known) == folded(name)) {
            let cause = format!("is \"{name}\", which is no view's name and no link");
            let remedy = suggest(name, names.iter().map(String::as_str));
            return Err(self.blame(BadValue::new("view", cause, remedy)));
        }
        View::load(assets, name, &[]).map_err(|problem| self.adopt("view", problem))
    }

    fn blame(self, bad: BadValue) -> Problem {
        self.adopt(&bad.key, Problem::new("", format!("`{}` {}", bad.key, bad.cause), bad.remedy))
    }

    /// Puts a problem on the line of one of its keys.
    fn adopt(self, key: &str, Problem { cause, remedy, .. }: Problem) -> Problem {
        let cause = format!("in keyframe {}, {cause}", self.index + 1);
        self.file.problem_at(&format!("keyframe.{}.{key}", self.index), cause, remedy)
    }
}
