//! Writes FITS files byte by byte, from the standard, so that the importer is not its own judge.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

const BLOCK_BYTES: usize = 2880;

/// `cards` are `KEY=VALUE`, separated by semicolons.
pub fn hdu(cards: &str, data: &[u8]) -> Vec<u8> {
    let card = |text: &str| match text.trim().split_once('=').unwrap() {
        (key, value) if value.starts_with('\'') => format!("{key:8}= {value:70}"),
        (key, value) => format!("{key:8}= {value:>20}{:50}", ""),
    };
    let cards = cards.split(';').filter(|text| !text.trim().is_empty());
    let mut bytes = (cards.map(card).collect::<String>() + "END").into_bytes();
    bytes.resize(bytes.len().next_multiple_of(BLOCK_BYTES), b' ');
    bytes.extend(data);
    bytes.resize(bytes.len().next_multiple_of(BLOCK_BYTES), 0);
    bytes
}

fn axes(prefix: &str, shape: &[usize]) -> String {
    let lengths = (1..).zip(shape).map(|(n, length)| format!("{prefix}NAXIS{n}={length};"));
    format!("{prefix}NAXIS={};{}", shape.len(), lengths.collect::<String>())
}

pub fn primary(bitpix: i32, shape: &[usize], cards: &str, values: &[f64]) -> Vec<u8> {
    let cards = format!("SIMPLE=T;BITPIX={bitpix};{}EXTEND=T;{cards}", axes("", shape));
    hdu(&cards, &encoded(bitpix, values))
}

pub fn extension(bitpix: i32, shape: &[usize], cards: &str, values: &[f64]) -> Vec<u8> {
    let axes = axes("", shape);
    let cards = format!("XTENSION='IMAGE   ';BITPIX={bitpix};{axes}PCOUNT=0;GCOUNT=1;{cards}");
    hdu(&cards, &encoded(bitpix, values))
}

pub fn table(row_bytes: usize, rows: &[u8], heap: &[u8], cards: &str) -> Vec<u8> {
    let axes = axes("", &[row_bytes, rows.len() / row_bytes]);
    let cards =
        format!("XTENSION='BINTABLE';BITPIX=8;{axes}PCOUNT={};GCOUNT=1;{cards}", heap.len());
    hdu(&cards, &[rows, heap].concat())
}

/// Floats as quantised, gzipped tiles of one plane each. As in cfitsio's own files, each tile has
/// its own scale, and NaN's code lies just under its least value's.
pub fn quantised(shape: &[usize], cards: &str, values: &[f64]) -> Vec<u8> {
    const NULL: f64 = -2_147_483_647.0;
    let (mut rows, mut heap) = (Vec::new(), Vec::new());
    for (plane, number) in values.chunks(shape[0] * shape[1]).zip(1..) {
        let scale = 1e-8 * f64::from(number);
        let zero = plane.iter().copied().fold(f64::INFINITY, f64::min) - scale * (NULL + 10.0);
        let code = |&value: &f64| if value.is_nan() { NULL } else { (value - zero) / scale };
        let tile = gzip(&encoded(32, &plane.iter().map(code).collect::<Vec<_>>()));
        rows.extend(encoded(32, &[tile.len() as f64, heap.len() as f64]));
        rows.extend(encoded(-64, &[scale, zero]));
        heap.extend(tile);
    }
    let cards = format!(
        "TFIELDS=3;TTYPE1='COMPRESSED_DATA';TFORM1='1PB';TTYPE2='ZSCALE';TFORM2='1D';\
         TTYPE3='ZZERO';TFORM3='1D';ZIMAGE=T;ZBITPIX=-32;{}ZTILE1={};ZTILE2={};ZTILE3=1;\
         ZCMPTYPE='GZIP_1';ZQUANTIZ='NO_DITHER';ZBLANK={NULL};{cards}",
        axes("Z", shape),
        shape[0],
        shape[1]
    );
    table(24, &rows, &heap, &cards)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut file = GzEncoder::new(Vec::new(), Compression::fast());
    file.write_all(bytes).unwrap();
    file.finish().unwrap()
}

fn encoded(bitpix: i32, values: &[f64]) -> Vec<u8> {
    let bytes = |&value: &f64| match bitpix {
        -32 => (value as f32).to_be_bytes().to_vec(),
        -64 => value.to_be_bytes().to_vec(),
        _ => (value.round() as i64).to_be_bytes()[8 - bitpix as usize / 8..].to_vec(),
    };
    values.iter().flat_map(bytes).collect()
}
