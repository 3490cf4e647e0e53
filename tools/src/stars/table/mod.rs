//! Tables as users bring them: delimited text, VOTable or FITS, perhaps gzipped, read a row at a time.

pub mod fits;
mod text;
mod votable;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use indicatif::ProgressBar;
use starlens_engine::files::Problem;

const BUFFER_BYTES: usize = 1 << 20;

/// A column's heading.
#[derive(Clone, Debug)]
pub struct Column {
    /// As the file has it.
    pub name: String,
    /// Empty if the file gives none.
    pub unit: String,
}

/// One cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// Not yet trimmed or decoded.
    Text(&'a [u8]),
    /// A whole number.
    Integer(i64),
    /// NaN if the cell is empty.
    Real(f64),
}

/// A table that is being read.
pub trait Table {
    /// Its headings.
    fn columns(&self) -> &[Column];
    /// Moves to the next row, if there is one.
    fn advance(&mut self) -> io::Result<bool>;
    /// Whether this row has a cell for each heading and no more.
    fn is_whole(&self) -> bool;
    /// A cell of this row.
    fn value(&self, column: usize) -> Value<'_>;
    /// This row's line in the file, or its number in a FITS table or a VOTable.
    fn line(&self) -> usize;
    /// Whether commas part its cells, which leaves one within a number in doubt.
    fn is_comma_separated(&self) -> bool;
}

/// Opens a table by its contents, whatever its name. `is_header` recognises the line of headings.
pub fn open(
    path: &Path,
    progress: &ProgressBar,
    is_header: impl Fn(&[Column]) -> bool,
) -> Result<Box<dyn Table>, Problem> {
    let unreadable = |error| unreadable(path, &error);
    let file = File::open(path).map_err(unreadable)?;
    progress.set_length(file.metadata().map_err(unreadable)?.len());
    let buffered = |from: Box<dyn Read>| BufReader::with_capacity(BUFFER_BYTES, from);
    let mut from = buffered(Box::new(progress.wrap_read(file)));
    if from.fill_buf().map_err(unreadable)?.starts_with(&[0x1f, 0x8b]) {
        from = buffered(Box::new(MultiGzDecoder::new(from)));
    }
    let mut start = Vec::new();
    (&mut from).take(BUFFER_BYTES as u64).read_to_end(&mut start).map_err(unreadable)?;
    let refuse = |cause, remedy| Err(Problem::new(path.display(), cause, remedy));
    let export = "Export the table as CSV or FITS.";
    match start.trim_ascii_start() {
        [] => refuse("it is empty", export),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => refuse("it is UTF-16 text", "Save it as UTF-8."),
        [b'P', b'K', 3, 4, ..] => refuse("it is a zip archive or a workbook", export),
        [b'<', ..] => votable::open(path, io::Cursor::new(start).chain(from), is_header),
        first if first.starts_with(b"SIMPLE  =") => {
            fits::open(path, io::Cursor::new(start).chain(from), is_header)
        }
        _ => text::open(path, start, from, is_header),
    }
}

/// What to tell a person when reading fails.
pub fn unreadable(path: &Path, error: &io::Error) -> Problem {
    let (cause, remedy) = match error.kind() {
        io::ErrorKind::UnexpectedEof => ("it ends too soon".into(), "Download it again."),
        io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput => {
            (format!("it is damaged: {error}"), "Download or export it again.")
        }
        _ => (format!("it cannot be read: {error}"), "Check the name and its permissions."),
    };
    Problem::new(path.display(), cause, remedy)
}
