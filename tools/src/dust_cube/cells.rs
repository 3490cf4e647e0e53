//! Reads a cube's values through fitsio, a slab at a time.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::ops::Range;

use fitsio::FitsFile;
use indicatif::ProgressBar;

use super::Refusal;
use super::survey::{Hdu, Survey, damaged};
use crate::stars::table::fits::binary_form;

/// A slab has about this many cells, unless one row of tiles has more.
const SLAB_CELLS: usize = 1 << 20;
const MOST_SLAB_CELLS: usize = 1 << 27;
/// What stands for NaN in a quantised tile (FITS Standard 4.0, §10.2).
const USUAL_ZBLANK: f64 = -2_147_483_647.0;

/// The values that mean "not measured". fitsio scales them like any other and does not mark them.
struct Blanks {
    tile: [usize; 3],
    tiles: [usize; 3],
    /// One range for each tile, or one for all.
    ranges: Vec<Range<f64>>,
}

/// Calls `take` with the zero-based indices and the scaled value of every measured cell.
pub fn read(
    survey: &Survey,
    hdu: &Hdu,
    progress: &ProgressBar,
    mut take: impl FnMut([u32; 3], f64),
) -> Result<(), Refusal> {
    let undecodable = |error: fitsio::errors::Error| damaged(io::Error::other(error.to_string()));
    let shape = hdu.shape();
    let blanks = Blanks::of(survey, hdu, &shape).map_err(damaged)?;
    let [_, tile_rows, planes] = blanks.tile;
    let strip_cells = shape[0] * tile_rows * planes;
    if strip_cells > MOST_SLAB_CELLS {
        let cause = format!("a row of its tiles has over {MOST_SLAB_CELLS} cells");
        return Err((cause, "Unpack it with funpack first."));
    }
    let rows = tile_rows * (SLAB_CELLS / strip_cells).max(1);
    let spans = |length: usize, step: usize| {
        (0..length).step_by(step).map(move |at| at..length.min(at + step))
    };

    let mut file = FitsFile::open(&survey.plain).map_err(undecodable)?;
    let image = file.hdu(hdu.number).map_err(undecodable)?;
    progress.set_length(shape[2] as u64);
    for zs in spans(shape[2], planes) {
        progress.set_position(zs.start as u64);
        for ys in spans(shape[1], rows) {
            let (xs, only) = (0..shape[0], 0..1);
            let mut region = vec![&xs, &ys, &zs];
            region.resize(shape.len(), &only);
            let slab: Vec<f64> = image.read_region(&mut file, &region).map_err(undecodable)?;
            let places = zs.clone().flat_map(|z| ys.clone().map(move |y| (y, z)));
            for (row, (y, z)) in slab.chunks(shape[0]).zip(places) {
                for (x, &value) in row.iter().enumerate() {
                    if value.is_finite() && !blanks.has([x, y, z], value) {
                        take([x as u32, y as u32, z as u32], value);
                    }
                }
            }
        }
    }
    Ok(())
}

impl Blanks {
    fn of(survey: &Survey, hdu: &Hdu, shape: &[usize]) -> io::Result<Self> {
        let tile = [0, 1, 2].map(|axis| match hdu.header.count(&format!("ZTILE{}", axis + 1)) {
            0 => [shape[0], 1, 1][axis],
            length => length.min(shape[axis]),
        });
        let tiles = [0, 1, 2].map(|axis| shape[axis].div_ceil(tile[axis]));
        let bits = hdu.number(if hdu.is_tiled() { "ZBITPIX" } else { "BITPIX" }).unwrap_or(0.0);
        if ![8.0, 16.0, 32.0, 64.0, -32.0, -64.0].contains(&bits) {
            return Err(io::Error::other(format!("its BITPIX is {bits}")));
        }
        if hdu.is_tiled() && hdu.header.count("NAXIS2") != tiles.iter().product::<usize>() {
            return Err(io::Error::other("it has the wrong number of tiles"));
        }
        let mut ranges = if hdu.is_tiled() { quantised_blanks(survey, hdu)? } else { Vec::new() };
        let code = hdu.number("ZBLANK").or(hdu.number("BLANK")).filter(|_| bits > 0.0);
        if let Some(code) = code.filter(|_| ranges.is_empty()) {
            let (scale, zero) =
                (hdu.number("BSCALE").unwrap_or(1.0), hdu.number("BZERO").unwrap_or(0.0));
            ranges.push(around(code, 0.5, scale, zero));
        }
        Ok(Self { tile, tiles, ranges })
    }

    fn has(&self, cell: [usize; 3], value: f64) -> bool {
        match &self.ranges[..] {
            [] => false,
            [only] => only.contains(&value),
            each => {
                let [x, y, z] = [0, 1, 2].map(|axis| cell[axis] / self.tile[axis]);
                each[(z * self.tiles[1] + y) * self.tiles[0] + x].contains(&value)
            }
        }
    }
}

/// The scaled values within so many codes of one.
fn around(code: f64, codes: f64, scale: f64, zero: f64) -> Range<f64> {
    let middle = zero + scale * code;
    let half = (codes * scale.abs()).max(middle.abs() * f64::EPSILON);
    middle - half..middle + half
}

/// Quantised floats have a scale for each tile, so a NaN comes out as a plausible value that
/// differs from tile to tile. Empty if the tiles are not quantised.
fn quantised_blanks(survey: &Survey, hdu: &Hdu) -> io::Result<Vec<Range<f64>>> {
    let (header, mut row_bytes) = (&hdu.header, 0_usize);
    let mut offsets = [None; 3];
    for n in 1..=header.count("TFIELDS").min(999) {
        let form = binary_form(header.text(&format!("TFORM{n}")));
        let (code, bytes) =
            form.ok_or_else(|| io::Error::other("a column of tiles has no format"))?;
        let column = (header.text(&format!("TTYPE{n}")), code);
        let wanted = [("ZSCALE", b'D'), ("ZZERO", b'D'), ("ZBLANK", b'J')];
        if let Some(index) = wanted.iter().position(|&wanted| wanted == column) {
            offsets[index] = Some(row_bytes);
        }
        row_bytes = row_bytes.saturating_add(bytes);
    }
    if row_bytes != header.count("NAXIS1") {
        return Err(io::Error::other("its columns of tiles do not fill a row"));
    }
    let [Some(scale_at), Some(zero_at), blank_at] = offsets else { return Ok(Vec::new()) };
    let mut file = BufReader::new(File::open(&survey.plain)?);
    file.seek(io::SeekFrom::Start(hdu.data_offset))?;
    let (mut row, usual) = (vec![0; row_bytes], hdu.number("ZBLANK").unwrap_or(USUAL_ZBLANK));
    let range = |_| {
        file.read_exact(&mut row)?;
        let [scale, zero] =
            [scale_at, zero_at].map(|at| f64::from_be_bytes(std::array::from_fn(|i| row[at + i])));
        let code = blank_at
            .map_or(usual, |at| i32::from_be_bytes(std::array::from_fn(|i| row[at + i])).into());
        // Dithering moves a value by up to half a code, and the next ten codes are reserved.
        Ok(around(code, 0.51, scale, zero))
    };
    (0..header.count("NAXIS2")).map(range).collect()
}
