//! Errors that a person can act on.

use std::fmt;

/// Something wrong in a user's file or input: where it is, why, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The file, as the user would find it, or the option at fault.
    pub file: String,
    /// The line, counted from 1, if one line is to blame.
    pub line: Option<usize>,
    /// What is wrong, with no full stop.
    pub cause: String,
    /// What to do about it, as a sentence.
    pub remedy: String,
}

impl Problem {
    /// A problem with a file as a whole.
    pub fn new(
        file: impl fmt::Display,
        cause: impl fmt::Display,
        remedy: impl Into<String>,
    ) -> Self {
        Self { file: file.to_string(), line: None, cause: cause.to_string(), remedy: remedy.into() }
    }

    /// Blames one line, counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.file))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}. {}", printable(&self.cause), printable(&self.remedy))
    }
}

/// A message quotes the input, which may be megabytes long or hold a terminal's control codes.
fn printable(text: &str) -> String {
    const MOST_LETTERS: usize = 4000;
    let is_code = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    let letters = text.chars().map(|letter| if is_code(letter) { '\u{fffd}' } else { letter });
    let is_cut = text.chars().nth(MOST_LETTERS).is_some();
    letters.take(MOST_LETTERS).chain(is_cut.then_some('…')).collect()
}

impl std::error::Error for Problem {}

/// A value that parsed but cannot be used. [`super::TomlFile::blame`] finds its line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {cause}. {remedy}")]
pub struct BadValue {
    /// A dotted path such as `lens.iso` or `attachments.2.name`.
    pub key: String,
    /// Continues a sentence that the key begins: "is -1".
    pub cause: String,
    /// What to do about it, as a sentence.
    pub remedy: String,
}

impl BadValue {
    /// `cause` continues a sentence that `key` begins.
    pub fn new(
        key: impl Into<String>,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { key: key.into(), cause: cause.into(), remedy: remedy.into() }
    }

    /// Refuses a number outside `least..=most`, NaN included.
    pub fn check_range<T>(key: &str, value: T, least: T, most: T) -> Result<(), Self>
    where
        T: PartialOrd + fmt::Display,
    {
        if value >= least && value <= most {
            return Ok(());
        }
        Err(Self::new(key, format!("is {value}"), format!("Use a value from {least} to {most}.")))
    }

    /// Checks rows of a key, its value, and the least and most it may be.
    pub(crate) fn check_ranges(rows: &[(&str, f64, f64, f64)]) -> Result<(), Self> {
        rows.iter()
            .try_for_each(|&(key, value, least, most)| Self::check_range(key, value, least, most))
    }

    /// Puts the key under a table: `iso` within `lens` is `lens.iso`.
    pub fn within(self, table: impl fmt::Display) -> Self {
        Self { key: format!("{table}.{}", self.key), ..self }
    }
}

/// A remedy for a name that is not among `known`: the nearest, or else the list.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const CLOSE_ENOUGH: f64 = 0.8;
    const MOST_LISTED: usize = 24;
    const MOST_COMPARED_LETTERS: usize = 200;

    let known: Vec<&str> = known.into_iter().collect();
    let unknown = unknown.chars().take(MOST_COMPARED_LETTERS).collect::<String>().to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&unknown, &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "Remove it.".to_owned(),
        Some(nearest) if likeness(nearest) >= CLOSE_ENOUGH || known.len() > MOST_LISTED => {
            format!("Did you mean `{nearest}`?")
        }
        Some(_) => format!("Use one of `{}`.", known.join("`, `")),
    }
}
