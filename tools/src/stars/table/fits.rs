//! FITS tables, binary and ASCII (FITS Standard 4.0, §7.2 and §7.3).
//!
//! They are streamed here, not through fitsio, which panics on a table that has any column of
//! variable length, reads strings into buffers a byte too short, and inflates a whole gzipped file
//! into memory.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;
use starlens_engine::files::Problem;

use super::{Column, Table, Value, unreadable};

const BLOCK_BYTES: usize = 2880;
const CARD_BYTES: usize = 80;
const MOST_HEADER_BLOCKS: usize = 10_000;
const MOST_ROW_BYTES: usize = 16 << 20;

pub struct Header(FxHashMap<String, String>);

/// Where a column lies in a row, and how to decode it.
struct Layout {
    bytes: Range<usize>,
    /// The letter of its binary type. Every cell of an ASCII table is `A`.
    code: u8,
    null: String,
    scale: f64,
    zero: f64,
}

struct FitsTable<R> {
    from: R,
    columns: Vec<Column>,
    layouts: Vec<Layout>,
    row: Vec<u8>,
    row_number: usize,
    row_count: usize,
}

/// Opens the first table that has the wanted columns.
pub fn open(
    path: &Path,
    mut from: impl Read + 'static,
    is_header: impl Fn(&[Column]) -> bool,
) -> Result<Box<dyn Table>, Problem> {
    let mut cause = "it is a FITS image, not a table";
    let unreadable = |error| unreadable(path, &error);
    while let Some(header) = Header::read(&mut from).map_err(unreadable)? {
        if matches!(header.text("XTENSION"), "BINTABLE" | "TABLE") && header.text("ZIMAGE") != "T" {
            let (columns, layouts) = header.columns().map_err(unreadable)?;
            if is_header(&columns) {
                let (row, row_count) = (vec![0; header.count("NAXIS1")], header.count("NAXIS2"));
                return Ok(Box::new(FitsTable {
                    from,
                    columns,
                    layouts,
                    row,
                    row_number: 0,
                    row_count,
                }));
            }
            cause = "none of its tables has both coordinates";
        }
        io::copy(&mut (&mut from).take(header.data_bytes()), &mut io::sink())
            .map_err(unreadable)?;
    }
    Err(Problem::new(path.display(), cause, "Give a table of stars with `ra` and `dec` columns."))
}

fn damaged(what: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what.into())
}

impl Header {
    /// `None` at the end of the file.
    pub fn read(from: &mut impl Read) -> io::Result<Option<Self>> {
        let (mut cards, mut block) = (FxHashMap::default(), [0; BLOCK_BYTES]);
        if from.read(&mut block[..1])? == 0 {
            return Ok(None);
        }
        for index in 0..MOST_HEADER_BLOCKS {
            from.read_exact(&mut block[usize::from(index == 0)..])?;
            for card in block.chunks(CARD_BYTES) {
                let [key, value] = [&card[..8], &card[10..]].map(String::from_utf8_lossy);
                let value = match value.trim_start().strip_prefix('\'') {
                    Some(quoted) => quoted.split('\'').next(),
                    None => value.split('/').next(),
                };
                match (key.trim(), card[8]) {
                    ("END", _) => return Ok(Some(Self(cards))),
                    (key, b'=') => {
                        cards.insert(key.to_owned(), value.unwrap_or("").trim().to_owned())
                    }
                    _ => None,
                };
            }
        }
        Err(damaged("a FITS header has no end"))
    }

    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    pub fn count(&self, key: &str) -> usize {
        self.text(key).trim_start_matches('-').parse().unwrap_or(0)
    }

    pub fn data_bytes(&self) -> u64 {
        let axes =
            (1..=self.count("NAXIS").min(999)).map(|axis| self.count(&format!("NAXIS{axis}")));
        let values =
            axes.reduce(usize::saturating_mul).unwrap_or(0).saturating_add(self.count("PCOUNT"));
        let bytes = values.saturating_mul(self.count("BITPIX") / 8);
        bytes.checked_next_multiple_of(BLOCK_BYTES).unwrap_or(usize::MAX) as u64
    }

    fn columns(&self) -> io::Result<(Vec<Column>, Vec<Layout>)> {
        let (row_bytes, mut end) = (self.count("NAXIS1"), 0_usize);
        let column = |number| {
            let text = |key: &str| self.text(&format!("{key}{number}"));
            let bad = || damaged(format!("column {number} has the format `{}`", text("TFORM")));
            let (start, code, width) = match self.text("XTENSION") {
                "TABLE" => ascii_form(text("TFORM"), text("TBCOL")),
                _ => binary_form(text("TFORM")).map(|(code, width)| (end, code, width)),
            }
            .ok_or_else(bad)?;
            end = start.checked_add(width).filter(|&end| end <= row_bytes).ok_or_else(bad)?;
            let number = |key, usual| text(key).replace('D', "E").parse().unwrap_or(usual);
            let (scale, zero) = (number("TSCAL", 1.0), number("TZERO", 0.0));
            let layout =
                Layout { bytes: start..end, code, null: text("TNULL").into(), scale, zero };
            Ok((Column { name: text("TTYPE").into(), unit: text("TUNIT").into() }, layout))
        };
        if row_bytes > MOST_ROW_BYTES {
            return Err(damaged("its rows are over 16 MiB long"));
        }
        (1..=self.count("TFIELDS").min(999)).map(column).collect()
    }
}

fn ascii_form(form: &str, first_byte: &str) -> Option<(usize, u8, usize)> {
    let width = form.get(1..)?.split('.').next()?.parse().ok()?;
    Some((first_byte.parse::<usize>().ok()?.checked_sub(1)?, b'A', width))
}

/// The type's letter and the cell's width. Only a lone number or a string can be read later.
pub fn binary_form(form: &str) -> Option<(u8, usize)> {
    let at = form.find(|c: char| !c.is_ascii_digit())?;
    let (repeat, code) = (if at == 0 { 1 } else { form[..at].parse().ok()? }, form.as_bytes()[at]);
    let bits: usize = match code {
        b'X' => 1,
        b'L' | b'B' | b'A' => 8,
        b'I' => 16,
        b'J' | b'E' => 32,
        b'K' | b'D' | b'C' | b'P' => 64,
        b'M' | b'Q' => 128,
        _ => return None,
    };
    let code = if repeat == 1 || code == b'A' { code } else { b'X' };
    Some((code, bits.checked_mul(repeat)?.div_ceil(8)))
}

impl Layout {
    fn decode<'a>(&self, row: &'a [u8]) -> Value<'a> {
        const MISSING: Value = Value::Real(f64::NAN);
        let bytes = &row[self.bytes.clone()];
        let bits = || bytes.iter().fold(0_u64, |bits, &byte| bits << 8 | u64::from(byte));
        let scaled = |value: f64| Value::Real(self.zero + self.scale * value);
        let integer = match self.code {
            b'A' => {
                let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
                return if text.trim_ascii() == self.null.as_bytes() {
                    MISSING
                } else {
                    Value::Text(text)
                };
            }
            b'E' => return scaled(f32::from_bits(bits() as u32).into()),
            b'D' => return scaled(f64::from_bits(bits())),
            b'B' | b'K' => bits() as i64,
            b'I' => (bits() as i16).into(),
            b'J' => (bits() as i32).into(),
            _ => return MISSING,
        };
        match self.scale == 1.0 && self.zero.fract() == 0.0 {
            _ if self.null.parse() == Ok(integer) => MISSING,
            // An offset of 2⁶³ is how FITS stores an unsigned identifier.
            true => Value::Integer(integer.wrapping_add(self.zero as i128 as i64)),
            false => scaled(integer as f64),
        }
    }
}

impl<R: Read> Table for FitsTable<R> {
    fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn advance(&mut self) -> io::Result<bool> {
        if self.row_number == self.row_count || self.row.is_empty() {
            // Reading to the end checks a gzipped file's sum.
            return io::copy(&mut self.from, &mut io::sink()).map(|_| false);
        }
        self.row_number += 1;
        self.from.read_exact(&mut self.row).map(|()| true)
    }

    fn is_whole(&self) -> bool {
        true
    }

    fn value(&self, column: usize) -> Value<'_> {
        self.layouts[column].decode(&self.row)
    }

    fn line(&self) -> usize {
        self.row_number
    }

    fn is_comma_separated(&self) -> bool {
        false
    }
}
