//! A first pass over a FITS file, which hashes it, finds its cube and proves that it is whole.
//!
//! fitsio is given only an image that has passed, because it panics on some tables, inflates a
//! gzipped file into memory, and reads brackets in a file's name as commands.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use indicatif::ProgressBar;
use tempfile::TempDir;
use xxhash_rust::xxh3::Xxh3;

use super::Refusal;
use crate::stars::table::fits::Header;

const MOST_HDUS: usize = 1000;
const WANTED: &str = "Give a 3D image of extinction on a grid of X, Y and Z in parsecs.";
const FETCH_AGAIN: &str = "Download or copy it again.";

/// One header and its data.
pub struct Hdu {
    /// 0 is the primary.
    pub number: usize,
    pub header: Header,
    /// Where its data begins in the plain file.
    pub data_offset: u64,
}

pub struct Survey {
    /// XXH3-128 of the file as it was given.
    pub hash: u128,
    /// The file, inflated, under a name that fitsio takes literally.
    pub plain: PathBuf,
    hdus: Vec<Hdu>,
    _scratch: TempDir,
}

impl Hdu {
    pub fn is_tiled(&self) -> bool {
        self.header.text("ZIMAGE") == "T"
    }

    /// A keyword's value as a number. FITS may write its exponent with a D.
    pub fn number(&self, key: &str) -> Option<f64> {
        self.header.text(key).replace(['D', 'd'], "E").parse().ok()
    }

    /// The length of each axis, or none if it is not an image.
    pub fn shape(&self) -> Vec<usize> {
        let key = match self.header.text("XTENSION") {
            _ if self.is_tiled() => "ZNAXIS",
            "" | "IMAGE" => "NAXIS",
            _ => return Vec::new(),
        };
        (1..=self.header.count(key).min(999))
            .map(|n| self.header.count(&format!("{key}{n}")))
            .collect()
    }

    /// What it holds, unless that is a cube.
    fn instead(&self) -> Option<String> {
        let mut shape = self.shape();
        while shape.last() == Some(&1) {
            shape.pop();
        }
        let size = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ");
        match shape.len() {
            _ if self.header.text("PIXTYPE") == "HEALPIX" => {
                Some("a table of HEALPix pixels".into())
            }
            0 if self.header.text("XTENSION").ends_with("TABLE") => Some("a table".into()),
            _ if shape.is_empty() || shape.contains(&0) => Some("empty".into()),
            3 => None,
            axes => Some(format!("a {axes}D image of {size} pixels")),
        }
    }
}

impl Survey {
    pub fn of(path: &Path, progress: &ProgressBar) -> Result<Self, Refusal> {
        let unreadable =
            |error| (format!("it cannot be read: {error}"), "Check the name and its permissions.");
        let no_room = |error| {
            (format!("it cannot be unpacked: {error}"), "Set TMPDIR to a folder with room for it.")
        };
        let open = || File::open(path).map(|file| BufReader::with_capacity(1 << 20, file));
        let mut file = open().map_err(unreadable)?;
        let is_gzip = file.fill_buf().map_err(unreadable)?.starts_with(&[0x1f, 0x8b]);
        let scratch = TempDir::new().map_err(no_room)?;
        let plain = scratch.path().join("cube.fits");
        progress.set_length(file.get_ref().metadata().map_err(unreadable)?.len());
        if is_gzip {
            let mut to = File::create(&plain).map_err(no_room)?;
            let mut from =
                BufReader::with_capacity(1 << 20, MultiGzDecoder::new(progress.wrap_read(file)));
            check_start(from.fill_buf().map_err(damaged)?)?;
            for_each_chunk(from, damaged, |chunk| to.write_all(chunk).map_err(no_room))?;
        } else {
            check_start(file.fill_buf().map_err(unreadable)?)?;
            link(&std::path::absolute(path).map_err(unreadable)?, &plain).map_err(no_room)?;
        }
        let hdus = find_hdus(&plain).map_err(damaged)?;

        let mut hasher = Xxh3::new();
        progress.set_position(0);
        for_each_chunk(progress.wrap_read(open().map_err(unreadable)?), unreadable, |chunk| {
            hasher.update(chunk);
            Ok(())
        })?;
        Ok(Self { hash: hasher.digest128(), plain, hdus, _scratch: scratch })
    }

    /// The named HDU, or else the first that holds a cube.
    pub fn cube(&self, wanted: Option<&str>) -> Result<&Hdu, Refusal> {
        let is_wanted = |hdu: &&Hdu| {
            wanted.is_none_or(|name| {
                hdu.header.text("EXTNAME").eq_ignore_ascii_case(name)
                    || name.parse() == Ok(hdu.number)
            })
        };
        let hdus = || self.hdus.iter().filter(is_wanted);
        if let Some(cube) = hdus().find(|hdu| hdu.instead().is_none()) {
            return Ok(cube);
        }
        match hdus().filter_map(Hdu::instead).min_by_key(|what| what == "empty") {
            Some(what) => Err((format!("it is {what}, not a cube of dust"), WANTED)),
            None => {
                let name = |hdu: &Hdu| format!("{} {}", hdu.number, hdu.header.text("EXTNAME"));
                let names: Vec<_> =
                    self.hdus.iter().map(|hdu| name(hdu).trim().to_owned()).collect();
                let cause =
                    format!("it has no HDU `{}`, only {}", wanted.unwrap_or(""), names.join(", "));
                Err((cause, "Give one of those to --hdu."))
            }
        }
    }
}

fn check_start(bytes: &[u8]) -> Result<(), Refusal> {
    match bytes {
        [] => Err(("it is empty".into(), FETCH_AGAIN)),
        _ if bytes.starts_with(b"SIMPLE  =") => Ok(()),
        _ => Err(("it is not a FITS file".into(), WANTED)),
    }
}

pub fn damaged(error: io::Error) -> Refusal {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => (format!("it is truncated: {error}"), FETCH_AGAIN),
        _ => (format!("it is damaged: {error}"), FETCH_AGAIN),
    }
}

fn for_each_chunk(
    mut from: impl BufRead,
    refuse: impl Fn(io::Error) -> Refusal,
    mut take: impl FnMut(&[u8]) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    loop {
        let chunk = from.fill_buf().map_err(&refuse)?;
        let length = chunk.len();
        if length == 0 {
            return Ok(());
        }
        take(chunk)?;
        from.consume(length);
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink as link;
#[cfg(not(unix))]
fn link(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::copy(from, to).map(drop)
}

fn find_hdus(path: &Path) -> io::Result<Vec<Hdu>> {
    let cut_short = |what: String| io::Error::new(io::ErrorKind::UnexpectedEof, what);
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut hdus = Vec::new();
    for number in 0..MOST_HDUS {
        let header = Header::read(&mut file).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => {
                cut_short(format!("it ends in the header of HDU {number}"))
            }
            _ => error,
        })?;
        let Some(header) = header else { break };
        let data_offset = file.stream_position()?;
        let end = data_offset.saturating_add(header.data_bytes());
        if end > length {
            return Err(cut_short(format!(
                "HDU {number} ends at byte {end}, but there are {length}"
            )));
        }
        hdus.push(Hdu { number, header, data_offset });
        // Anything may follow the last extension (FITS Standard 4.0, §3.5).
        let mut next = Vec::new();
        file.seek(io::SeekFrom::Start(end))?;
        (&file).take(8).read_to_end(&mut next)?;
        if !b"XTENSION".starts_with(&next) {
            break;
        }
        file.seek(io::SeekFrom::Start(end))?;
    }
    Ok(hdus)
}
