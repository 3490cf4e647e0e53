//! Numbers and text from a table's cells, however a spreadsheet has written them.

use super::report::Skip;
use super::schema::Refusal;
use super::table::{Table, Value};

/// What may part decimals or thousands.
const MARKS: [char; 5] = [',', '.', '\'', '’', ' '];

/// What stands in a cell for "nothing", in lower case.
const BLANKS: [&str; 14] =
    ["", "null", "nan", "none", "na", "n/a", "#n/a", "-", "--", "---", "~", "?", "\\n", "—"];

/// Why a row gave nothing.
pub enum Fault {
    /// The row is left out and counted.
    Skip(Skip),
    /// The file cannot be trusted.
    Refuse(Refusal),
}

impl From<Skip> for Fault {
    fn from(skip: Skip) -> Self {
        Self::Skip(skip)
    }
}

impl dyn Table + '_ {
    /// A cell as a number, if there is such a column and the cell is not blank.
    pub fn number(&self, column: Option<usize>) -> Result<Option<f64>, Fault> {
        let Some(column) = column else { return Ok(None) };
        let number = match self.value(column) {
            Value::Integer(number) => number as f64,
            Value::Real(number) => number,
            Value::Text([]) => f64::NAN,
            Value::Text(text) => match str::from_utf8(text.trim_ascii()).map(str::parse) {
                Ok(Ok(number)) if self.point_marks_thousands(text) => f64::round(number * 1e3),
                Ok(Ok(number)) => number,
                _ => self.unusual_number(column)?,
            },
        };
        if number.is_infinite() {
            return Err(Skip::Impossible.into());
        }
        Ok(Some(number).filter(|number| !number.is_nan()))
    }

    /// Whether a number is like `5.200`, in a row whose other numbers have decimal commas.
    fn point_marks_thousands(&self, number: &[u8]) -> bool {
        let has_decimal_comma = |column| {
            let Value::Text(text) = self.value(column) else { return false };
            let is_numeral = |byte: &u8| byte.is_ascii_digit() || b"+-., ".contains(byte);
            text.contains(&b',') && text.iter().all(is_numeral)
        };
        matches!(number.trim_ascii(), [_, .., b'.', _, _, _])
            && !self.is_comma_separated()
            && (0..self.columns().len()).any(has_decimal_comma)
            && is_grouped(
                &String::from_utf8_lossy(number)
                    .trim_matches([' ', '-'])
                    .split('.')
                    .collect::<Vec<_>>(),
            )
    }

    /// A number as a spreadsheet in some locale writes it.
    fn unusual_number(&self, column: usize) -> Result<f64, Fault> {
        let text = self.text(column)?.replace('−', "-");
        let digits = text.trim_start_matches(['-', '+']);
        let groups: Vec<&str> = digits.split(MARKS).collect();
        let Some((_, whole)) = groups.split_last().filter(|_| !text.is_empty()) else {
            return Ok(f64::NAN);
        };
        if groups.len() == 2
            && text.contains(',')
            && is_grouped(&groups)
            && self.is_comma_separated()
        {
            let name = &self.columns()[column].name;
            let cause = format!("`{name}` is `{text}`, whose comma may mark decimals or thousands");
            return Err(Fault::Refuse((
                cause,
                "Save numbers with a decimal point and no grouping.",
            )));
        }
        let last_mark = text.rfind(MARKS).filter(|&at| {
            text[at..].starts_with([',', '.']) && text.matches(&text[at..=at]).count() == 1
        });
        let ungrouped = |text: &str| text.replace(MARKS, "");
        let plain = match last_mark {
            Some(at) if whole.len() == 1 || is_grouped(whole) => {
                format!("{}.{}", ungrouped(&text[..at]), &text[at + 1..])
            }
            None if is_grouped(&groups) => ungrouped(&text),
            _ => text,
        };
        plain.parse().map_err(|_| Skip::Unreadable.into())
    }

    /// A cell with its spaces tidied. It is empty if the cell stands for nothing.
    pub fn text(&self, column: usize) -> Result<String, Fault> {
        let text = match self.value(column) {
            Value::Integer(number) => number.to_string(),
            Value::Real(number) => number.to_string(),
            Value::Text(text) => {
                let not_utf8 =
                    |_| Fault::Refuse(("it is not UTF-8 text".into(), "Save it as UTF-8."));
                let words = str::from_utf8(text)
                    .map_err(not_utf8)?
                    .split(|c: char| c.is_whitespace() || c.is_control())
                    .filter(|word| !word.is_empty());
                words.collect::<Vec<_>>().join(" ")
            }
        };
        let is_blank = BLANKS.iter().any(|blank| text.eq_ignore_ascii_case(blank));
        Ok(if is_blank { String::new() } else { text })
    }
}

/// A catalogue number without what a spreadsheet adds: `224,750` and `224750.0` give `224750`.
pub fn whole_number(text: &str) -> String {
    let digits = text.strip_suffix(".0").or(text.strip_suffix(",0")).unwrap_or(text);
    let groups: Vec<&str> = digits.split(MARKS).collect();
    if is_grouped(&groups) { groups.concat() } else { digits.to_owned() }
}

/// Whether these are thousands.
fn is_grouped(groups: &[&str]) -> bool {
    groups.len() > 1
        && (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
}
