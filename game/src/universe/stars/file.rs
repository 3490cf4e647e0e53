//! The `.stars` file, which holds one catalogue.
//!
//! It is gzip around: a line `starlens-stars VERSION`, a line of JSON ([`Header`]), the records in
//! order of identifier, then lines of `index TAB text` for the names, the duplicates and the
//! planets, whose text is JSON.

use std::io::{self, BufRead, BufReader, Read, Write};

use bytemuck::{Pod, Zeroable};
use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use glam::{DVec3, Vec3};
use half::f16;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use starlens_engine::files::Problem;
use starlens_engine::stars::{ListedStar, PC_PER_YEAR_PER_KM_S, Tint};

use super::KnownPlanets;
use super::colour::kelvin_from_b_v;
use super::names::search_key;

const MAGIC: &str = "starlens-stars";
const VERSION: u32 = 1;
const MOST_LINE_BYTES: u64 = 64 << 10;
/// Real catalogues unpack to a few times their size. A file that claims more would only fill memory.
const MOST_UNPACKED_PER_BYTE: u64 = 64;

/// The most stars in one file.
pub const MOST_STARS_IN_FILE: usize = 50_000_000;

/// One real star, at J2000. Stored as it lies in memory, little-endian.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct StarRecord {
    /// Its number in its catalogue.
    pub id: u64,
    /// From the Sun, in world axes.
    pub position_pc: Vec3,
    /// Relative to the Sun, in world axes.
    pub velocity_km_s: [f16; 3],
    /// V from the Sun, in thousandths of a magnitude.
    pub v_mmag: i16,
    /// B − V, likewise.
    pub b_v_mmag: i16,
    /// [`Self::ESTIMATED_DISTANCE`] and [`Self::CLUSTER`].
    pub flags: u16,
}

impl StarRecord {
    /// The flag of a star whose parallax is missing or poor.
    pub const ESTIMATED_DISTANCE: u16 = 1;
    /// The flag of many stars seen as one point.
    pub const CLUSTER: u16 = 2;

    /// A velocity as it is stored.
    pub fn pack_velocity(km_s: Vec3) -> [f16; 3] {
        km_s.clamp_length_max(60_000.0).to_array().map(f16::from_f32)
    }

    /// V from the Sun.
    pub fn magnitude_v(&self) -> f64 {
        f64::from(self.v_mmag) / 1000.0
    }

    /// Whether its distance is inferred, not measured.
    pub fn is_estimated(&self) -> bool {
        self.flags & Self::ESTIMATED_DISTANCE != 0
    }

    /// Its colour.
    pub fn tint(&self) -> Tint {
        Tint::from_kelvin(kelvin_from_b_v(f64::from(self.b_v_mmag) / 1000.0))
    }

    /// Where it is from the Sun, at an instant in Julian years.
    pub fn position_at_pc(&self, years_since_j2000: f64) -> DVec3 {
        let velocity_km_s = DVec3::from(self.velocity_km_s.map(f64::from));
        self.position_pc.as_dvec3() + velocity_km_s * years_since_j2000 * PC_PER_YEAR_PER_KM_S
    }

    /// The star as it is drawn.
    pub fn listed(&self) -> ListedStar {
        let (magnitude_v, tint) = (self.magnitude_v() as f32, self.tint());
        let star = ListedStar::new(self.position_pc, self.velocity_km_s, magnitude_v, tint);
        if self.is_cluster() { star.as_cluster() } else { star }
    }

    /// Whether it is many stars seen as one point.
    pub fn is_cluster(&self) -> bool {
        self.flags & Self::CLUSTER != 0
    }

    fn is_sound(&self) -> bool {
        self.position_pc.length().is_normal() && self.velocity_km_s.iter().all(|v| v.is_finite())
    }
}

/// A text that belongs to the star at an index.
pub type Label = (u32, Box<str>);

/// One catalogue.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StarFile {
    /// What stands before a star's number, such as `HIP`.
    pub prefix: String,
    /// Where the data is from, and on what terms.
    pub notice: String,
    /// In order of identifier.
    pub stars: Vec<StarRecord>,
    /// Other names, in the order of [`Self::sort_names`].
    pub names: Vec<Label>,
    /// Stars that another catalogue has too, each with its designation there.
    pub duplicates: Vec<Label>,
    /// The stars that have known planets, in order of index. Each goes by its name as a host.
    pub planets: Vec<(u32, KnownPlanets)>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    prefix: String,
    notice: String,
    stars: usize,
    names: usize,
    duplicates: usize,
    #[serde(default)]
    hosts: usize,
}

impl StarFile {
    /// The designation of the star at an index, such as `HIP 32349`.
    pub fn designation(&self, index: usize) -> String {
        match self.planets.binary_search_by_key(&index, |entry| entry.0 as usize) {
            Ok(place) => self.planets[place].1.host.clone(),
            Err(_) => format!("{} {}", self.prefix, self.stars[index].id),
        }
    }

    /// Orders the names for searching.
    pub fn sort_names(&mut self) {
        self.names.par_sort_by_cached_key(|(index, name)| (search_key(name), *index));
        self.names.dedup();
    }

    /// Writes the file.
    pub fn write(mut self, to: impl Write, compression: Compression) -> io::Result<()> {
        self.sort_names();
        let Self { prefix, notice, stars, names, duplicates, planets } = self;
        let header = Header {
            prefix,
            notice,
            stars: stars.len(),
            names: names.len(),
            duplicates: duplicates.len(),
            hosts: planets.len(),
        };
        let mut to = io::BufWriter::new(GzEncoder::new(to, compression));
        writeln!(to, "{MAGIC} {VERSION}\n{}", serde_json::to_string(&header)?)?;
        to.write_all(bytemuck::cast_slice(&stars))?;
        for (index, text) in names.iter().chain(&duplicates) {
            writeln!(to, "{index}\t{}", text.replace(char::is_control, " "))?;
        }
        for (index, known) in &planets {
            writeln!(to, "{index}\t{}", serde_json::to_string(known)?)?;
        }
        to.into_inner()?.finish().map(drop)
    }

    /// Reads a file. `origin` is its name in messages.
    pub fn read(bytes: &[u8], origin: &str) -> Result<Self, Problem> {
        let again =
            "Remove it, then run `starlens-tools import-stars` or `import-exoplanets` again.";
        let most_bytes = MOST_UNPACKED_PER_BYTE * bytes.len() as u64 + MOST_LINE_BYTES;
        let mut from = BufReader::new(GzDecoder::new(bytes).take(most_bytes));
        let first = read_line(&mut from).unwrap_or_default();
        let cause = match first.strip_prefix(MAGIC).and_then(|rest| rest.trim().parse().ok()) {
            Some(VERSION) => match Self::read_body(&mut from, most_bytes) {
                Ok(file) => return Ok(file),
                Err(error) => format!("it is damaged: {error}"),
            },
            Some(other) => format!("it has format {other}, and this program reads {VERSION}"),
            None => "it is not a Starlens star catalogue".to_owned(),
        };
        Err(Problem::new(origin, cause, again))
    }

    fn read_body(from: &mut impl BufRead, most_bytes: u64) -> io::Result<Self> {
        let header: Header = serde_json::from_str(&read_line(from)?)?;
        if header.stars > MOST_STARS_IN_FILE.min(most_bytes as usize / size_of::<StarRecord>()) {
            return Err(io::Error::other("it claims too many stars"));
        }
        let mut stars: Vec<StarRecord> = bytemuck::zeroed_vec(header.stars);
        from.read_exact(bytemuck::cast_slice_mut(&mut stars))?;
        if !stars.iter().all(StarRecord::is_sound) || !stars.is_sorted_by(|a, b| a.id < b.id) {
            return Err(io::Error::other("a star is out of order or has no place"));
        }
        let mut labels = |count| -> io::Result<Vec<Label>> {
            (0..count).map(|_| read_label(from, stars.len())).collect()
        };
        let (names, duplicates) = (labels(header.names)?, labels(header.duplicates)?);
        let parse = |(index, json): Label| Ok((index, serde_json::from_str(&json)?));
        let planets: Vec<(u32, KnownPlanets)> =
            labels(header.hosts)?.into_iter().map(parse).collect::<io::Result<_>>()?;
        if !planets.iter().all(|it| it.1.is_sound()) || !planets.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(io::Error::other("a planet is out of order or cannot exist"));
        }
        // Reading to the end checks the gzip sum.
        if !from.fill_buf()?.is_empty() {
            return Err(io::Error::other("it goes on past its end"));
        }
        Ok(Self { prefix: header.prefix, notice: header.notice, stars, names, duplicates, planets })
    }
}

fn read_line(from: &mut impl BufRead) -> io::Result<String> {
    let mut line = String::new();
    from.take(MOST_LINE_BYTES).read_line(&mut line)?;
    match line.pop() {
        Some('\n') => Ok(line),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

fn read_label(from: &mut impl BufRead, star_count: usize) -> io::Result<Label> {
    let line = read_line(from)?;
    line.split_once('\t')
        .and_then(|(index, text)| Some((index.parse().ok()?, text.into())))
        .filter(|&(index, _)| (index as usize) < star_count)
        .ok_or_else(|| io::Error::other("a name belongs to no star"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> (StarFile, Vec<u8>) {
        let star = |id| StarRecord { id, position_pc: Vec3::ONE, ..Zeroable::zeroed() };
        let file = StarFile {
            prefix: "Gaia DR3".into(),
            notice: "Two\nlines".into(),
            stars: vec![star(7), star(u64::MAX - 1)],
            names: vec![(1, "Bélénos".into()), (0, "α Cen".into())],
            duplicates: vec![(0, "HIP 71683".into())],
            planets: vec![(1, KnownPlanets { host: "HD 8574".into(), ..Default::default() })],
        };
        let mut bytes = Vec::new();
        file.clone().write(&mut bytes, Compression::fast()).unwrap();
        (file, bytes)
    }

    #[test]
    fn a_file_reads_back_as_written() {
        let (file, bytes) = sample();
        assert_eq!(StarFile::read(&bytes, "a.stars"), Ok(file));
    }

    #[test]
    fn every_truncation_is_refused() {
        let (_, bytes) = sample();
        for length in 0..bytes.len() {
            let problem = StarFile::read(&bytes[..length], "a.stars").unwrap_err();
            assert!(problem.remedy.contains("import-stars"), "{problem}");
        }
    }

    #[test]
    fn a_newer_format_is_named() {
        let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
        zipped.write_all(b"starlens-stars 2\n").unwrap();
        let problem = StarFile::read(&zipped.finish().unwrap(), "a.stars").unwrap_err();
        assert_eq!(problem.cause, "it has format 2, and this program reads 1");
    }
}
