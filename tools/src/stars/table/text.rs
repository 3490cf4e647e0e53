//! Delimited text: CSV with any usual separator, and VizieR's form with its units and dashes.

use std::io::{self, Read};
use std::path::Path;

use csv::ByteRecord;
use starlens_engine::files::Problem;

use super::{Column, Table, Value};

const SEPARATORS: [u8; 5] = *b",;\t| ";
/// A longer row means a quotation mark that never closes.
const MOST_ROW_BYTES: u64 = 4 << 20;

struct TextTable<R> {
    columns: Vec<Column>,
    reader: csv::Reader<io::Take<R>>,
    row: ByteRecord,
    /// The line before the reader's first.
    lines_before: usize,
    separator: u8,
}

/// Finds the headings within `start`, past any comments and titles, and reads on into `rest`.
pub fn open(
    path: &Path,
    start: Vec<u8>,
    rest: impl Read + 'static,
    is_header: impl Fn(&[Column]) -> bool,
) -> Result<Box<dyn Table>, Problem> {
    let lines = lines(&start);
    let header = lines.iter().enumerate().find_map(|(index, &(_, line))| {
        let splits = SEPARATORS.map(|separator| (separator, headings(line, separator)));
        let (separator, columns) = splits.into_iter().find(|(_, columns)| is_header(columns))?;
        // VizieR describes each column in a comment, but some tools comment the headings out.
        let is_remark = line.starts_with(b"#")
            && lines.get(index + 1).is_none_or(|next| {
                next.1.starts_with(b"#") || split(next.1, separator).len() != columns.len()
            });
        (!is_remark).then_some((index, separator, columns))
    });
    let Some((index, separator, mut columns)) = header else {
        let remedy = "Export it with a line of column names that has `ra` and `dec`, or VizieR's \
                      `RAJ2000` and `DEJ2000`.";
        return Err(Problem::new(path.display(), "no line names both coordinates", remedy));
    };

    let line = |index: usize| lines.get(index).map_or(&[][..], |line| line.1);
    let is_rule = |line: &[u8]| {
        line.contains(&b'-') && line.iter().all(|byte| b"- ".contains(byte) || *byte == separator)
    };
    let has_units = is_rule(line(index + 2)) || !line(index + 1).iter().any(u8::is_ascii_digit);
    let mut first_row = index + 1;
    if has_units && !is_rule(line(first_row)) {
        for (column, unit) in columns.iter_mut().zip(split(line(first_row), separator)) {
            if !unit.is_empty() {
                column.unit = unit;
            }
        }
        first_row += 1;
    }
    first_row += usize::from(is_rule(line(first_row)));

    let offset = lines.get(first_row).map_or(start.len(), |line| line.0);
    let mut start = io::Cursor::new(start);
    start.set_position(offset as u64);
    let reader = reader(separator).from_reader(start.chain(rest).take(MOST_ROW_BYTES));
    Ok(Box::new(TextTable {
        columns,
        reader,
        row: ByteRecord::new(),
        lines_before: first_row,
        separator,
    }))
}

/// Each line and where it begins, whichever way lines end.
fn lines(text: &[u8]) -> Vec<(usize, &[u8])> {
    let (mut lines, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let rest = &text[at..];
        let length = rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len());
        lines.push((at, &rest[..length]));
        at += length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
    }
    lines
}

fn reader(separator: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

fn split(line: &[u8], separator: u8) -> Vec<String> {
    let row = reader(separator).from_reader(line).into_byte_records().next();
    let cells = row.iter().flatten().flatten();
    cells.map(|cell| String::from_utf8_lossy(cell).trim().to_owned()).collect()
}

/// A heading may end in its unit: `Plx [mas]` or `ra (deg)`.
fn headings(line: &[u8], separator: u8) -> Vec<Column> {
    if !line.contains(&separator) || !line.iter().any(|byte| b"rR".contains(byte)) {
        return Vec::new();
    }
    let column = |heading: String| match heading
        .strip_suffix([']', ')'])
        .and_then(|rest| rest.rsplit_once(['[', '(']))
    {
        Some((name, unit)) if !unit.contains("2000") && !unit.contains("ICRS") => {
            Column { name: name.trim().into(), unit: unit.into() }
        }
        _ => Column { name: heading, unit: String::new() },
    };
    split(line, separator).into_iter().map(column).collect()
}

impl<R: Read> Table for TextTable<R> {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn advance(&mut self) -> io::Result<bool> {
        loop {
            self.reader.get_mut().set_limit(MOST_ROW_BYTES);
            let found = self.reader.read_byte_record(&mut self.row).map_err(|error| match error
                .into_kind()
            {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })?;
            if self.reader.get_ref().limit() == 0 {
                let cause =
                    format!("line {} never ends, or opens a quotation that does not", self.line());
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
            let cells = self.row.as_slice().trim_ascii_start();
            if !found || !(cells.is_empty() || cells.starts_with(b"#") || cells == b"\x1a") {
                return Ok(found);
            }
        }
    }

    fn is_whole(&self) -> bool {
        let mut spare = self.row.iter().skip(self.columns.len());
        let named = self.columns.iter().rposition(|column| !column.name.is_empty());
        Some(self.row.len()) > named && spare.all(|cell| cell.trim_ascii().is_empty())
    }

    fn value(&self, column: usize) -> Value<'_> {
        Value::Text(self.row.get(column).unwrap_or_default())
    }

    fn line(&self) -> usize {
        self.lines_before + self.row.position().map_or(0, |position| position.line() as usize)
    }

    fn is_comma_separated(&self) -> bool {
        self.separator == b','
    }
}
