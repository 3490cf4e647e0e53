//! TOML read into records, with a line and a remedy for every mistake.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::de::DeTable;

use super::{BadValue, Problem, read_text, suggest};

/// Each respelling parses the file again, so the text read in all is bounded.
const MOST_REPARSED_BYTES: usize = 8 << 20;

/// The text of a TOML file and the name to blame it by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    /// Wraps text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a user's file.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        Ok(Self::new(path.display().to_string(), read_text(path)?))
    }

    /// The name that problems carry.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text as it was read.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses a record. Keys and named choices match in any letter case, with `-` or `_`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        let mut text = self.text.clone();
        let mut respellings = 0;
        loop {
            let parser =
                toml::Deserializer::parse(&text).map_err(|error| self.bad_syntax(&error))?;
            let (key, error) = match serde_path_to_error::deserialize(parser) {
                Ok(record) => return Ok(record),
                Err(error) => (error.path().to_string(), error.into_inner()),
            };
            let Some(unknown) = UnknownName::from_message(error.message()) else {
                return Err(self.wrong_value(&key, &error));
            };
            match unknown.respelling(&text, &error) {
                Some((at, spelling)) if respellings * text.len() < MOST_REPARSED_BYTES => {
                    text.replace_range(at..at + spelling.len(), spelling);
                    respellings += 1;
                }
                _ => {
                    let cause = match unknown.is_key {
                        true => format!("unknown key `{key}`"),
                        false => format!("`{key}` cannot be \"{}\"", unknown.name),
                    };
                    return Err(self.problem(
                        &error,
                        &cause,
                        &suggest(unknown.name, unknown.known),
                    ));
                }
            }
        }
    }

    /// Turns a bad value into a problem on the line that holds its key.
    pub fn blame(&self, bad: BadValue) -> Problem {
        self.problem_at(&bad.key, format!("`{}` {}", bad.key, bad.cause), bad.remedy)
    }

    /// A problem in the caller's own words, on the line of a dotted key such as `rows.2.name`.
    pub fn problem_at(&self, key: &str, cause: String, remedy: String) -> Problem {
        Problem { file: self.name.clone(), line: self.line_of(key), cause, remedy }
    }

    /// The line of a dotted key, or of as much of it as the file has.
    pub fn line_of(&self, key: &str) -> Option<usize> {
        let root = DeTable::parse(&self.text).ok()?;
        let root = toml::Spanned::new(root.span(), toml::de::DeValue::Table(root.into_inner()));
        let (mut value, mut line) = (&root, None);
        for step in key.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
            let inner = match value.get_ref().as_table() {
                Some(table) => table
                    .iter()
                    .find_map(|(name, inner)| same_name(name.get_ref(), step).then_some(inner)),
                None => step.parse::<usize>().ok().and_then(|index| value.get_ref().get(index)),
            };
            let Some(inner) = inner else { break };
            (value, line) = (inner, Some(self.line_at(inner.span().start)));
        }
        line
    }

    fn line_at(&self, byte: usize) -> usize {
        1 + self.text.bytes().take(byte).filter(|&byte| byte == b'\n').count()
    }

    fn bad_syntax(&self, error: &toml::de::Error) -> Problem {
        let mut problem =
            self.problem(error, error.message(), "Correct the TOML; text goes in \"quotes\".");
        let line = problem.line.and_then(|line| self.text.lines().nth(line - 1));
        // Pasted from a web page, these look right on screen.
        if line.is_some_and(|line| line.contains(['\u{a0}', '\u{202f}', '“', '”', '‘', '’', '−']))
        {
            problem.remedy =
                "The line has a no-break space, a curly quote or a long minus; retype it.".into();
        }
        problem
    }

    fn wrong_value(&self, key: &str, error: &toml::de::Error) -> Problem {
        let message = error.message();
        let subject = if key == "." { "the file".to_owned() } else { format!("`{key}`") };
        if let Some(missing) = message.strip_prefix("missing field ") {
            return self.problem(error, &format!("{subject} lacks the key {missing}"), "Add it.");
        }
        match message.rsplit_once(", expected ") {
            Some((found, expected)) => {
                let found = found.rsplit_once(": ").map_or(found, |(_, found)| found);
                let expected = match expected {
                    "f32" | "f64" => "a number",
                    "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more",
                    "a boolean" => "true or false",
                    other => other,
                };
                self.problem(
                    error,
                    &format!("{subject} has {found}"),
                    &format!("Give it {expected}."),
                )
            }
            None => {
                let cause = format!("{subject}: {}", message.trim_end_matches('.'));
                self.problem(error, &cause, "Correct the value.")
            }
        }
    }

    fn problem(&self, error: &toml::de::Error, cause: &str, remedy: &str) -> Problem {
        let line = error.span().map(|span| self.line_at(span.start));
        Problem { line, ..Problem::new(&self.name, cause, remedy) }
    }
}

/// Refuses a file of a newer format before its unknown keys are blamed. No `version` means 1.
pub fn check_version(file: &TomlFile, newest: u32) -> Result<(), Problem> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }
    match file.parse::<Versioned>()?.version {
        Some(version) if version > newest => {
            let cause = format!("is {version}, but this Starlens reads such files up to {newest}");
            Err(file.blame(BadValue::new("version", cause, "Open it with a newer Starlens.")))
        }
        version => BadValue::check_range("version", version.unwrap_or(1), 1, newest)
            .map_err(|bad| file.blame(bad)),
    }
}

/// Whether a name from a file can stand in GLSL.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && name.len() <= 64
        && !name.contains("__")
        && !name.starts_with("gl_")
}

/// What serde says of a key or an enum choice that the record lacks.
struct UnknownName<'a> {
    is_key: bool,
    name: &'a str,
    known: Vec<&'a str>,
}

impl<'a> UnknownName<'a> {
    fn from_message(message: &'a str) -> Option<Self> {
        let is_key = message.starts_with("unknown field");
        if !is_key && !message.starts_with("unknown variant") {
            return None;
        }
        let mut quoted = message.split('`').skip(1).step_by(2);
        Some(Self { is_key, name: quoted.next()?, known: quoted.collect() })
    }

    /// Where the name stands, and its proper spelling, if it differs only in case or dashes.
    fn respelling(&self, text: &str, error: &toml::de::Error) -> Option<(usize, &'a str)> {
        let spelling = self.known.iter().find(|known| same_name(known, self.name))?;
        let span = error.span()?;
        Some((span.start + text.get(span)?.find(self.name)?, spelling))
    }
}

fn same_name(a: &str, b: &str) -> bool {
    let fold = |byte: u8| if byte == b'-' { b'_' } else { byte.to_ascii_lowercase() };
    a.bytes().map(fold).eq(b.bytes().map(fold))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Camera {
        lenses: Vec<Lens>,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Lens {
        f_number: f64,
        mount: Mount,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(rename_all = "lowercase")]
    enum Mount {
        Bayonet,
        Screw,
    }

    fn file(row: &str) -> TomlFile {
        let first = r#"{ f_number = 2, mount = "screw" }"#;
        TomlFile::new("a.toml", format!("\u{feff}lenses = [\r\n{first},\r\n{{ {row} }},\r\n]"))
    }

    fn message(row: &str) -> String {
        file(row).parse::<Camera>().unwrap_err().to_string()
    }

    #[test]
    fn letter_case_and_dashes_do_not_matter() {
        let camera: Camera = file(r#"F-Number = 8, MOUNT = "Bayonet""#).parse().unwrap();
        assert_eq!(camera.lenses[1], Lens { f_number: 8.0, mount: Mount::Bayonet });
    }

    #[test]
    fn mistakes_name_line_cause_and_remedy() {
        assert_eq!(
            message(r#"f_numbr = 8, mount = "screw""#),
            "a.toml:3: unknown key `lenses[1].f_numbr`. Did you mean `f_number`?"
        );
        assert_eq!(
            message(r#"f_number = 8, mount = "glue""#),
            "a.toml:3: `lenses[1].mount` cannot be \"glue\". Use one of `bayonet`, `screw`."
        );
        assert_eq!(
            message(r#"f_number = "8", mount = "screw""#),
            "a.toml:3: `lenses[1].f_number` has string \"8\". Give it a number."
        );
        assert_eq!(message("f_number = 8"), "a.toml:3: `lenses[1]` lacks the key `mount`. Add it.");
    }

    #[test]
    fn characters_that_only_look_right_are_named() {
        for row in ["f_number\u{a0}= 8", "f_number = 8, mount = “screw”"] {
            assert!(message(row).ends_with("retype it."), "{}", message(row));
        }
    }

    #[test]
    fn a_bad_value_is_blamed_on_its_line() {
        let bad = BadValue::check_range("f_number", f64::NAN, 1.4, 22.0).unwrap_err();
        let problem = file(r#"f_number = nan, mount = "screw""#).blame(bad.within("lenses.1"));
        assert_eq!(
            problem.to_string(),
            "a.toml:3: `lenses.1.f_number` is NaN. Use a value from 1.4 to 22."
        );
    }
}
