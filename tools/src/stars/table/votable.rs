//! The first table of a VOTable, if its rows are written out as text.

use std::io::{self, BufRead};
use std::path::Path;

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use starlens_engine::files::Problem;

use super::{Column, Table, Value, unreadable};

struct VoTable<R> {
    columns: Vec<Column>,
    reader: Reader<R>,
    event: Vec<u8>,
    /// This row's cells, end to end, and where each starts.
    cells: Vec<u8>,
    starts: Vec<usize>,
    row: usize,
}

/// Reads the headings, and stops before the first row.
pub fn open(
    path: &Path,
    from: impl BufRead + 'static,
    is_header: impl Fn(&[Column]) -> bool,
) -> Result<Box<dyn Table>, Problem> {
    let refuse = |cause| Problem::new(path.display(), cause, "Export the table as CSV or FITS.");
    let (mut reader, mut event, mut columns) = (Reader::from_reader(from), Vec::new(), Vec::new());
    loop {
        event.clear();
        match reader.read_event_into(&mut event) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => match tag.local_name().as_ref() {
                b"FIELD" => columns.push(column(&tag)),
                b"TABLEDATA" => break,
                b"STREAM" => return Err(refuse("it is a binary VOTable")),
                _ => {}
            },
            Err(quick_xml::Error::Io(error)) => return Err(unreadable(path, &error)),
            Ok(Event::Eof) | Err(_) => {
                return Err(refuse("it is a web page, or a VOTable with no rows"));
            }
            Ok(_) => {}
        }
    }
    if !is_header(&columns) {
        return Err(refuse("its first table does not name both coordinates"));
    }
    Ok(Box::new(VoTable { columns, reader, event, cells: Vec::new(), starts: Vec::new(), row: 0 }))
}

fn column(field: &BytesStart<'_>) -> Column {
    let [name, unit] = ["name", "unit"].map(|key| {
        let attribute = field.try_get_attribute(key).ok().flatten();
        attribute.map(|it| String::from_utf8_lossy(&it.value).into_owned()).unwrap_or_default()
    });
    Column { name, unit }
}

impl<R: BufRead> Table for VoTable<R> {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn advance(&mut self) -> io::Result<bool> {
        let damaged = |error| io::Error::new(io::ErrorKind::InvalidData, error);
        self.cells.clear();
        self.starts.clear();
        self.row += 1;
        loop {
            self.event.clear();
            match self.reader.read_event_into(&mut self.event).map_err(damaged)? {
                Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == b"TD" => {
                    self.starts.push(self.cells.len());
                }
                Event::Text(text) => self.cells.extend_from_slice(&text),
                Event::CData(text) => self.cells.extend_from_slice(&text),
                Event::GeneralRef(name) => {
                    let numbered = name.resolve_char_ref().map_err(damaged)?.map(String::from);
                    let named = str::from_utf8(&name).ok().and_then(resolve_predefined_entity);
                    self.cells.extend(numbered.as_deref().or(named).unwrap_or("").bytes());
                }
                Event::End(tag) if tag.local_name().as_ref() == b"TR" => return Ok(true),
                Event::End(tag) if tag.local_name().as_ref() == b"TABLEDATA" => return Ok(false),
                Event::Eof => return Err(io::ErrorKind::UnexpectedEof.into()),
                _ => {}
            }
        }
    }

    fn is_whole(&self) -> bool {
        self.starts.len() == self.columns.len()
    }

    fn value(&self, column: usize) -> Value<'_> {
        let start = |column| self.starts.get(column).copied().unwrap_or(self.cells.len());
        Value::Text(self.cells[start(column)..start(column + 1)].trim_ascii())
    }

    fn line(&self) -> usize {
        self.row
    }

    fn is_comma_separated(&self) -> bool {
        false
    }
}
