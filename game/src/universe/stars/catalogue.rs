//! All real stars: the shipped catalogue and the imported ones, merged.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use starlens_engine::files::{Assets, Problem};
use starlens_engine::stars::{COMPLETENESS_BINS, Completeness, StarList};

use super::colour::interpolate;
use super::file::{StarFile, StarRecord};
use super::names::{rank, search_key, words};
use super::shells::Shells;
use super::{KnownPlanet, KnownPlanets};

/// Where catalogues lie, among the shipped files or the mods.
pub const CATALOGUE_FOLDER: &str = "data/stars";
/// How their names end.
pub const CATALOGUE_SUFFIX: &str = ".stars";
/// The one that ships.
pub const SHIPPED_CATALOGUE: &str = "data/stars/hipparcos.stars";
/// The shipped stars that have known planets.
pub const SHIPPED_EXOPLANETS: &str = "data/stars/exoplanets.stars";

/// Stars brighter than each magnitude over the whole sky: Tycho-2 and UCAC4, as counted at
/// hnsky.com/star_count.htm.
pub const PUBLISHED_COUNTS: [(f64, f64); 11] = [
    (6.0, 5_326.0),
    (7.0, 16_503.0),
    (8.0, 48_559.0),
    (9.0, 139_375.0),
    (10.0, 382_925.0),
    (11.0, 1_048_084.0),
    (12.0, 2_955_951.0),
    (13.0, 7_346_735.0),
    (14.0, 17_214_116.0),
    (15.0, 39_387_795.0),
    (16.0, 88_896_114.0),
];

/// Catalogues split doubles and define V differently, so this share of a count is all of it.
const COMPLETE_SHARE: f64 = 0.85;

/// One star of a [`Catalogue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RealStar {
    file: u32,
    index: u32,
}

/// All real stars. It is empty if no catalogue is installed.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// Each with the search key of its prefix.
    files: Vec<(String, StarFile)>,
    /// From a duplicate to the star that stands for it.
    merged: FxHashMap<RealStar, RealStar>,
    /// For each star with planets, the file and the place there of their latest figures.
    hosts: BTreeMap<RealStar, (usize, usize)>,
    /// By search key.
    planet_names: OnceLock<FxHashMap<String, (RealStar, String)>>,
    drawn: OnceLock<Arc<StarList>>,
    by_star: OnceLock<ByStar>,
    shells: OnceLock<Shells>,
}

/// Sorted pairs that find all of one star's names without a search through every name.
#[derive(Debug)]
struct ByStar {
    /// For each file, a star's index and that of one of its names.
    names: Vec<Vec<(u32, u32)>>,
    /// A star and a duplicate of it.
    duplicates: Vec<(RealStar, RealStar)>,
}

/// What a key is paired with, in sorted pairs.
fn paired_with<K: Ord, V: Copy>(key: K, pairs: &[(K, V)]) -> impl Iterator<Item = V> {
    let first = pairs.partition_point(|pair| pair.0 < key);
    pairs[first..].iter().take_while(move |pair| pair.0 == key).map(|pair| pair.1)
}

impl Catalogue {
    /// Loads the shipped catalogue and every imported one.
    pub fn load(assets: &Assets) -> Result<Self, Problem> {
        Self::load_where(assets, |_| true)
    }

    /// Loads the catalogues whose paths are `wanted`.
    pub fn load_where(assets: &Assets, wanted: impl Fn(&str) -> bool) -> Result<Self, Problem> {
        let mut paths = assets.list(CATALOGUE_FOLDER, CATALOGUE_SUFFIX);
        paths.retain(|path| wanted(path));
        paths.sort_by_key(|path| path != SHIPPED_CATALOGUE);
        let read = |path: &String| StarFile::read(&assets.bytes(path)?, &assets.origin(path));
        Ok(Self::new(paths.iter().map(read).collect::<Result<_, _>>()?))
    }

    /// Merges files. A duplicate gives its names to the star it repeats, and its distance too if
    /// only the duplicate's is measured.
    pub fn new(files: Vec<StarFile>) -> Self {
        let files = files.into_iter().map(|file| (prefix_key(&file.prefix), file)).collect();
        let mut catalogue = Self { files, ..Self::default() };
        for file in 0..catalogue.files.len() {
            for (index, designation) in std::mem::take(&mut catalogue.files[file].1.duplicates) {
                let duplicate = RealStar { file: file as u32, index };
                let others = catalogue.designated(&designation);
                if let Some(original) = others.filter(|star| star.file != duplicate.file).min() {
                    catalogue.merge(duplicate, original);
                }
            }
        }
        let mut hosts: Vec<_> = (catalogue.files.iter().enumerate())
            .flat_map(|(file, (_, contents))| (0..contents.planets.len()).map(move |at| (file, at)))
            .collect();
        let entry = |(file, at): (usize, usize)| &catalogue.files[file].1.planets[at];
        hosts.sort_by_key(|&place| &entry(place).1.as_of);
        let star = |place: (usize, _)| RealStar { file: place.0 as u32, index: entry(place).0 };
        let hosts = hosts.into_iter().map(|place| (catalogue.kept(star(place)), place)).collect();
        Self { hosts, ..catalogue }
    }

    /// The stars that have this number or, if none has, this very name.
    fn designated<'a>(&'a self, designation: &'a str) -> impl Iterator<Item = RealStar> {
        let mut numbered = self.numbered(designation).peekable();
        let by_name = numbered.peek().is_none().then(|| search_key(designation)).map(|key| {
            let files = 0..self.files.len();
            let alike = files.flat_map(|file| {
                self.names_from(file, &key).take_while(|(name, _)| search_key(name) == key)
            });
            alike.filter(|(name, _)| *name == designation).map(|it| it.1).collect::<Vec<_>>()
        });
        numbered.chain(by_name.into_iter().flatten())
    }

    /// The latest that is published of a star's planets.
    pub fn planets_of(&self, star: RealStar) -> Option<&KnownPlanets> {
        self.hosts.get(&star).map(|&(file, at)| &self.files[file].1.planets[at].1)
    }

    /// Every observed planet, with its star.
    pub fn known_planets(&self) -> impl Iterator<Item = (RealStar, &KnownPlanet)> {
        let hosts = self.hosts.keys().filter_map(|&star| Some((star, self.planets_of(star)?)));
        hosts.flat_map(|(star, known)| known.planets.iter().map(move |planet| (star, planet)))
    }

    /// An observed planet's star and its name as published, from that name in any usual spelling.
    pub fn find_planet(&self, name: &str) -> Option<(RealStar, &str)> {
        let entry = |(star, it): (_, &KnownPlanet)| (search_key(&it.name), (star, it.name.clone()));
        let names = self.planet_names.get_or_init(|| self.known_planets().map(entry).collect());
        names.get(&search_key(name)).map(|(star, name)| (*star, name.as_str()))
    }

    /// The stars by their distance from the Sun, which are sorted when first wanted.
    pub fn shells(&self) -> &Shells {
        self.shells.get_or_init(|| Shells::new(self))
    }

    /// The distance from a star to the nearest other at J2000, if that is near enough to matter.
    pub fn companion_pc(&self, star: RealStar) -> f64 {
        /// Nearer than this, two entries are one star that a catalogue has twice.
        const SAME_PC: f32 = 1e-6;
        const MATTERS_PC: f32 = 1.0;
        let place_pc = self.record(star).position_pc;
        let others = self.shells().perhaps_near(place_pc.as_dvec3(), MATTERS_PC.into(), 0.0);
        let others = others.map(|other| self.record(other).position_pc.distance(place_pc));
        others.filter(|pc| (SAME_PC..MATTERS_PC).contains(pc)).fold(f32::INFINITY, f32::min).into()
    }

    fn merge(&mut self, duplicate: RealStar, original: RealStar) {
        let better = *self.record(duplicate);
        let record = &mut self.files[original.file as usize].1.stars[original.index as usize];
        if record.is_estimated() && !better.is_estimated() {
            // Velocity scales too, so that the proper motion stays as measured.
            let scale = better.position_pc.length() / record.position_pc.length();
            record.position_pc *= scale;
            let velocity_km_s = Vec3::from(record.velocity_km_s.map(f32::from));
            record.velocity_km_s = StarRecord::pack_velocity(velocity_km_s * scale);
            record.flags &= !StarRecord::ESTIMATED_DISTANCE;
        }
        self.merged.insert(duplicate, original);
    }

    /// Every star, once.
    pub fn stars(&self) -> impl Iterator<Item = RealStar> {
        let files = (0..).zip(&self.files);
        files
            .flat_map(|(file, (_, contents))| {
                (0..contents.stars.len() as u32).map(move |index| RealStar { file, index })
            })
            .filter(|star| !self.merged.contains_key(star))
    }

    /// A star's measurements.
    pub fn record(&self, star: RealStar) -> &StarRecord {
        &self.files[star.file as usize].1.stars[star.index as usize]
    }

    /// A star's number in its own catalogue, such as `HIP 32349`.
    pub fn designation(&self, star: RealStar) -> String {
        self.files[star.file as usize].1.designation(star.index as usize)
    }

    /// Everything a star answers to, the best title first.
    pub fn names(&self, star: RealStar) -> Vec<String> {
        let by_star = self.by_star();
        let mut names: Vec<String> = Vec::new();
        for entry in std::iter::once(star).chain(paired_with(star, &by_star.duplicates)) {
            let file = entry.file as usize;
            let own = paired_with(entry.index, &by_star.names[file])
                .map(|label| self.files[file].1.names[label as usize].1.to_string());
            for name in own.chain([self.designation(entry)]) {
                if !names.iter().any(|other| search_key(other) == search_key(&name)) {
                    names.push(name);
                }
            }
        }
        let host = self.planets_of(star).map(|known| &known.host);
        names.sort_by_key(|name| (rank(name), Some(name) != host));
        names
    }

    /// Every name that is not a star's own number, with its star.
    pub fn labels(&self) -> impl Iterator<Item = (&str, RealStar)> {
        (0..self.files.len()).flat_map(|file| self.names_from(file, ""))
    }

    fn by_star(&self) -> &ByStar {
        fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
            let mut items: Vec<T> = items.collect();
            items.sort_unstable();
            items
        }
        let of_file = |file: &StarFile| sorted(file.names.iter().map(|label| label.0).zip(0..));
        self.by_star.get_or_init(|| ByStar {
            names: self.files.iter().map(|(_, file)| of_file(file)).collect(),
            duplicates: sorted(self.merged.keys().map(|&other| (self.kept(other), other))),
        })
    }

    /// Finds a star by proper name, Bayer or Flamsteed designation, or catalogue number, in any
    /// usual spelling. Of several that share a name, the brightest wins.
    pub fn find(&self, name: &str) -> Option<RealStar> {
        if let Some(star) = self.numbered(name).next() {
            return Some(star);
        }
        let key = search_key(name);
        let matches = (0..self.files.len()).flat_map(|file| {
            self.names_from(file, &key).take_while(|(found, _)| search_key(found) == key)
        });
        // Bayer's a Cen and A Cen are two stars.
        let wrong_case = |found: &str| found.chars().next() != name.trim_start().chars().next();
        let is_latin_letter = |found: &str| found.chars().nth(1) == Some(' ');
        matches
            .min_by_key(|&(found, star)| {
                (is_latin_letter(found) && wrong_case(found), self.record(star).v_mmag)
            })
            .map(|(_, star)| star)
    }

    /// Up to `most` names that begin as `typed` does, the brightest stars first. The time it takes
    /// grows with the logarithm of the number of names.
    pub fn complete(&self, typed: &str, most: usize) -> Vec<(&str, RealStar)> {
        const MOST_CANDIDATES: usize = 500;
        let key = search_key(typed);
        let mut found: Vec<_> = (0..self.files.len())
            .flat_map(|file| {
                let candidates = self.names_from(file, &key).take(MOST_CANDIDATES);
                candidates.take_while(|(name, _)| search_key(name).starts_with(&key))
            })
            .collect();
        found.sort_by_key(|&(_, star)| (self.record(star).v_mmag, star));
        found.dedup_by_key(|&mut (_, star)| star);
        found.truncate(most);
        found
    }

    /// Up to `most` names for one that was not found: its completions, or else the nearest
    /// spellings among names without numbers.
    pub fn suggest(&self, typed: &str, most: usize) -> Vec<String> {
        const CLOSE_ENOUGH: f64 = 0.85;
        let mut names: Vec<&str> = self.complete(typed, most).iter().map(|found| found.0).collect();
        if names.is_empty() {
            let key = search_key(typed);
            let labels = self.files.iter().flat_map(|(_, file)| &file.names);
            let mut close: Vec<(f64, &str)> = labels
                .filter(|(_, name)| !name.bytes().any(|byte| byte.is_ascii_digit()))
                .map(|(_, name)| (-strsim::jaro_winkler(&key, &search_key(name)), &**name))
                .filter(|&(unlikeness, _)| unlikeness <= -CLOSE_ENOUGH)
                .collect();
            close.sort_by(|a, b| a.0.total_cmp(&b.0));
            names = close.into_iter().map(|(_, name)| name).collect();
            names.dedup();
        }
        names.into_iter().take(most).map(str::to_owned).collect()
    }

    /// The stars as the engine draws them.
    pub fn drawn(&self) -> &Arc<StarList> {
        self.drawn.get_or_init(|| {
            let stars: Vec<RealStar> = self.stars().collect();
            let listed = stars.par_iter().map(|&star| self.record(star).listed()).collect();
            Arc::new(StarList::new(listed, self.completeness()))
        })
    }

    /// The share of the published counts that these stars make up.
    pub fn completeness(&self) -> Completeness {
        let mut listed = [0u32; COMPLETENESS_BINS];
        for star in self.stars().filter(|&star| !self.record(star).is_cluster()) {
            if let Some(count) = listed.get_mut(Completeness::bin(self.record(star).magnitude_v()))
            {
                *count += 1;
            }
        }
        let log_counts = PUBLISHED_COUNTS.map(|(magnitude, count)| (magnitude, libm::log(count)));
        let (mut brighter, mut share) = (0.0, 1.0_f64);
        let listed_share = std::array::from_fn(|bin| {
            let total = libm::exp(interpolate(&log_counts, Completeness::faintest_in_bin(bin)));
            let real = total - std::mem::replace(&mut brighter, total);
            // Past the published table, nothing counts as complete.
            let found = if real > 0.0 { f64::from(listed[bin]) / real } else { 0.0 };
            share = share.min(found / COMPLETE_SHARE);
            share as f32
        });
        Completeness { listed_share }
    }

    fn kept(&self, mut star: RealStar) -> RealStar {
        while let Some(&original) = self.merged.get(&star) {
            star = original;
        }
        star
    }

    /// The stars that a catalogue's prefix and a number name. A number too long to be anything
    /// but a Gaia identifier needs no prefix, and `Gaia` stands for any release.
    pub fn numbered(&self, name: &str) -> impl Iterator<Item = RealStar> + use<'_> {
        const LEAST_BARE_NUMBER: u64 = 1 << 31;
        let name = name.trim();
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let id: Option<u64> = name[prefix.len()..].parse().ok();
        let prefix = prefix_key(prefix);
        (0..).zip(&self.files).filter_map(move |(file, (key, contents))| {
            let id = id?;
            let is_any_release = prefix.is_empty() || prefix == "gaia" && key.starts_with("gaia");
            let named = *key == prefix || (id >= LEAST_BARE_NUMBER && is_any_release);
            let index = named.then(|| contents.stars.binary_search_by_key(&id, |star| star.id))?;
            Some(self.kept(RealStar { file, index: index.ok()? as u32 }))
        })
    }

    /// One file's names in order, from the first whose key is not before `key`.
    fn names_from(
        &self,
        file: usize,
        key: &str,
    ) -> impl Iterator<Item = (&str, RealStar)> + use<'_> {
        let names = &self.files[file].1.names;
        let first = names.partition_point(|(_, name)| search_key(name).as_str() < key);
        let star = move |index| self.kept(RealStar { file: file as u32, index });
        names[first..].iter().map(move |(index, name)| (&**name, star(*index)))
    }
}

/// Gaia's early third release and its third number their stars alike.
fn prefix_key(prefix: &str) -> String {
    words(prefix).concat().replace("gaiaedr3", "gaiadr3")
}
