//! What an import did with each row.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::schema::Refusal;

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
    NoOrbit,
    ImpossiblePlanet,
    OtherSolution,
}

/// The rows left out for one reason.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Skipped {
    pub rows: usize,
    pub first_line: usize,
}

/// The rows left out, by reason.
#[derive(Debug, Default, Serialize)]
pub struct Skips(BTreeMap<Skip, Skipped>);

/// The outcome. `rows` is `kept` and the skipped; `kept` is `added` and `merged`.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub rows: usize,
    pub kept: usize,
    pub added: usize,
    pub merged: usize,
    /// How many of the added have no good parallax.
    pub estimated_distances: usize,
    pub skipped: Skips,
    pub written: PathBuf,
    /// Whether the same stars had been imported from a file of this name.
    pub replaced: bool,
}

impl Skips {
    /// Counts a row that was left out.
    pub fn add(&mut self, why: Skip, line: usize) {
        let skipped = self.0.entry(why).or_insert(Skipped { rows: 0, first_line: line });
        *skipped = Skipped { rows: skipped.rows + 1, first_line: skipped.first_line.min(line) };
    }

    /// How many were left out for a reason.
    pub fn count(&self, why: Skip) -> usize {
        self.0.get(&why).map_or(0, |skipped| skipped.rows)
    }

    /// Refuses a table that gave nothing, or much of which could not be read.
    pub fn check(&self, all_rows: usize, kept: usize) -> Result<(), Refusal> {
        if let Some(Skipped { rows, first_line }) = self.0.get(&Skip::Unreadable)
            && *rows > 1.max(all_rows / 10)
        {
            let cause = format!(
                "{rows} rows have text where a number belongs, the first on line {first_line}"
            );
            return Err((cause, "Save numbers plainly, as in -16.7."));
        }
        if kept > 0 {
            return Ok(());
        }
        let reasons: Vec<String> = self.reasons().collect();
        let cause = match reasons.is_empty() {
            true => "it has headings but no rows".into(),
            false => format!("no row is usable: {}", reasons.join("; ")),
        };
        Err((cause, "Export it again."))
    }

    /// Each reason, with its count and its first line.
    fn reasons(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(why, Skipped { rows, first_line })| {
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
                Skip::NoOrbit => "with neither a period nor a semi-major axis",
                Skip::ImpossiblePlanet => {
                    "with a size, mass, orbit or temperature that nothing has"
                }
                Skip::OtherSolution => "with other figures for a planet that was kept",
            };
            format!("{rows} {why} (first on line {first_line})")
        })
    }
}

impl fmt::Display for Skips {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reasons().try_for_each(|reason| writeln!(f, "Skipped {reason}."))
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
        write!(f, "{}", self.skipped)?;
        write!(f, "{} {}", if self.replaced { "Replaced" } else { "Wrote" }, self.written.display())
    }
}
