//! A record that lives in a versioned TOML file.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use starlens_engine::files::{BadValue, Problem, TomlFile, check_version};
use toml::{Table, Value};

use super::kept_file::{KeptFile, check_whole, left_alone};
use crate::view::keys::{insert_at, leaves};

/// Each key that is salvaged parses all before it again, so their number is bounded.
const MOST_SALVAGED_KEYS: usize = 256;

/// What a [`Stored`] file holds.
///
/// Give it `#[serde(default, deny_unknown_fields)]` and a field `version: u32` that defaults to
/// [`Record::VERSION`].
pub trait Record: Clone + Default + PartialEq + Serialize + DeserializeOwned {
    /// The newest format that this build reads.
    const VERSION: u32;

    /// Refuses, by key, a value that cannot be used.
    fn validate(&self) -> Result<(), BadValue>;
}

/// A record and its file. It dereferences to the record.
#[derive(Clone, Debug)]
pub struct Stored<T> {
    file: KeptFile,
    value: T,
    /// The value when the file was last read or written.
    saved: T,
    /// The value when saving was last tried, whatever came of it.
    offered: T,
}

impl<T: Record> Stored<T> {
    /// Reads a file, which need not exist. The value is always valid: where there is a problem to
    /// show, it has the keys that could be used and the defaults of the rest.
    pub fn open(path: impl Into<PathBuf>) -> (Self, Option<Problem>) {
        let file = KeptFile::at(path.into());
        let (value, problem) = match file.read() {
            Ok(None) => (T::default(), file.check_not_emptied().err()),
            Ok(Some(text)) => match check_whole(&text).and_then(|()| parse(&text)) {
                Ok(value) => (value, file.check_writable().err()),
                Err(problem) => (salvage(&text), Some(left_alone(problem))),
            },
            Err(problem) => (T::default(), Some(left_alone(problem))),
        };
        (Self { file, saved: value.clone(), offered: value.clone(), value }, problem)
    }

    /// Where it is kept.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Whether the value has changed since [`Stored::save`] was last called.
    pub fn has_changed(&self) -> bool {
        self.value != self.offered
    }

    /// Writes the keys that have changed, and keeps what another instance or an editor has done
    /// to the others. A file that cannot be read now is left as it is.
    pub fn save(&mut self) -> Result<(), Problem> {
        self.offered = self.value.clone();
        if self.value == self.saved {
            return Ok(());
        }
        let _lock = self.file.lock()?;
        let read = |text: TomlFile| check_whole(&text).and_then(|()| parse::<T>(&text));
        let theirs = self.file.read().and_then(|text| text.map(read).transpose());
        let theirs = theirs.map_err(left_alone)?.unwrap_or_else(|| self.saved.clone());

        let merged = merged(&table(&self.saved), &table(&self.value), table(&theirs));
        let name = self.path().display().to_string();
        // Two sound sets of changes may contradict each other, and then the later one stands.
        let sound = [merged, table(&self.value)]
            .map(|table| parse::<T>(&TomlFile::new(&name, table.to_string())))
            .into_iter()
            .reduce(Result::or)
            .expect("there are two candidates")?;
        self.file.write(&toml::to_string(&sound).expect("a record has a TOML form"))?;
        self.saved = self.value.clone();
        Ok(())
    }
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Stored<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

fn parse<T: Record>(file: &TomlFile) -> Result<T, Problem> {
    check_version(file, T::VERSION)?;
    let value: T = file.parse()?;
    value.validate().map_err(|bad| file.blame(bad))?;
    Ok(value)
}

fn table(record: &impl Record) -> Table {
    Table::try_from(record).expect("a record has a TOML form")
}

/// The record with each key of a faulty file that does no harm.
fn salvage<T: Record>(file: &TomlFile) -> T {
    // The last line may have been cut in the middle of a number.
    let whole_lines = file.text().rsplit_once('\n').map_or("", |(lines, _)| lines);
    let file = TomlFile::new(file.name(), whole_lines.trim_end());
    let (mut kept, mut value) = (Table::new(), T::default());
    // A newer format may mean something else by the same key.
    let Ok(found) = check_version(&file, T::VERSION).and_then(|()| file.parse::<Table>()) else {
        return value;
    };
    for (key, leaf) in leaves(&found).into_iter().take(MOST_SALVAGED_KEYS) {
        let mut tried = kept.clone();
        insert_at(&mut tried, &key, leaf.clone());
        if let Ok(sound) = parse(&TomlFile::new("", tried.to_string())) {
            (kept, value) = (tried, sound);
        }
    }
    value
}

/// `theirs`, with whatever `ours` has changed since `base`.
fn merged(base: &Table, ours: &Table, mut theirs: Table) -> Table {
    theirs.retain(|key, _| ours.contains_key(key) || !base.contains_key(key));
    for (key, value) in ours.iter().filter(|&(key, value)| base.get(key) != Some(value)) {
        let value = match (base.get(key), value, theirs.remove(key)) {
            (Some(Value::Table(base)), Value::Table(ours), Some(Value::Table(theirs))) => {
                Value::Table(merged(base, ours, theirs))
            }
            _ => value.clone(),
        };
        theirs.insert(key.clone(), value);
    }
    theirs
}
