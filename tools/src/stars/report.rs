//! What an import did with each row.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

/// Why a row was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    NoPosition,
    NoMagnitude,
    NoIdentifier,
    Repeated,
    Ragged,
    Unreadable,
    OffSky,
    Impossible,
    Sun,
}

/// The rows left out for one reason.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Skipped {
    pub rows: usize,
    pub first_line: usize,
}

/// The outcome. `rows` is `kept` and the skipped; `kept` is `added` and `merged`.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub rows: usize,
    pub kept: usize,
    pub added: usize,
    pub merged: usize,
    /// How many of the added have no good parallax.
    pub estimated_distances: usize,
    pub skipped: BTreeMap<Skip, Skipped>,
    pub written: PathBuf,
    /// Whether the same stars had been imported from a file of this name.
    pub replaced: bool,
}

impl Report {
    /// Counts a row that was left out.
    pub fn skip(&mut self, why: Skip, line: usize) {
        let skipped = self.skipped.entry(why).or_insert(Skipped { rows: 0, first_line: line });
        *skipped = Skipped { rows: skipped.rows + 1, first_line: skipped.first_line.min(line) };
    }

    /// Each reason, with its count and its first line.
    pub fn reasons(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|(why, Skipped { rows, first_line })| {
            let why = match why {
                Skip::NoPosition => "with no position",
                Skip::NoMagnitude => "with no magnitude",
                Skip::NoIdentifier => "with no identifier",
                Skip::Repeated => "with the identifier of an earlier row",
                Skip::Ragged => "with too few or too many cells",
                Skip::Unreadable => "with text where a number belongs",
                Skip::OffSky => "with coordinates off the sky",
                Skip::Impossible => "with a magnitude, parallax or motion that no star has",
                Skip::Sun => "for the Sun, which is drawn as a body",
            };
            format!("{rows} {why} (first on line {first_line})")
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, kept, added, merged, estimated_distances, .. } = self;
        writeln!(
            f,
            "Kept {kept} of {rows} rows: {added} new stars, and {merged} merged with known ones."
        )?;
        if *estimated_distances > 0 {
            writeln!(
                f,
                "{estimated_distances} new stars have no good parallax, so their distances are estimated."
            )?;
        }
        self.reasons().try_for_each(|reason| writeln!(f, "Skipped {reason}."))?;
        write!(f, "{} {}", if self.replaced { "Replaced" } else { "Wrote" }, self.written.display())
    }
}
