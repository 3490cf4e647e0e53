//! `starlens-tools import-exoplanets` and `pack-exoplanets`: from a table of the NASA Exoplanet
//! Archive to a `.stars` file of the host stars, each with its planets.

mod row;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use flate2::Compression;
use indicatif::ProgressBar;
use rustc_hash::FxHashSet;
use serde::Serialize;
use starlens::cli;
use starlens::universe::Instant;
use starlens::universe::stars::{
    Catalogue, KnownPlanets, SHIPPED_CATALOGUE, SHIPPED_EXOPLANETS, StarFile,
};
use starlens_engine::files::{Assets, Problem, create_atomically};
use xxhash_rust::xxh3::xxh3_64;

use self::row::{Entry, Row};
use crate::stars::cells::Fault;
use crate::stars::duplicates::Known;
use crate::stars::import::{Destination, mods_folder};
use crate::stars::observation::Observation;
use crate::stars::report::{Skip, Skips};
use crate::stars::schema::{Headings, Refusal, has_coordinates};
use crate::stars::{distance, table};

/// The archive has some 40,000 rows for 6,000 planets.
const MOST_ROWS: usize = 1_000_000;
/// A star that has a host's name is that host, if it lies within this angle.
const NAMESAKE_RAD: f32 = (5.0_f32 / 60.0).to_radians();
const NOTICE: &str = "From the NASA Exoplanet Archive, which the California Institute of \
    Technology operates under contract with NASA.";

/// The table that both commands read.
#[derive(clap::Args)]
pub struct Source {
    /// The archive's Planetary Systems table or its Composite Data: CSV or VOTable, gzipped or not
    file: PathBuf,
    /// The day it was downloaded [default: the date in the file's name, or else today]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    date: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// The arguments of `starlens-tools import-exoplanets`.
#[derive(clap::Args)]
pub struct ImportArgs {
    #[command(flatten)]
    source: Source,
    /// The mods folder to write to [default: in your data folder]
    #[arg(long, value_name = "DIR")]
    mods: Option<PathBuf>,
}

/// The arguments of `starlens-tools pack-exoplanets`.
#[derive(clap::Args)]
pub struct PackArgs {
    #[command(flatten)]
    source: Source,
    /// Where to write
    #[arg(short, long, value_name = "FILE", default_value = SHIPPED_EXOPLANETS)]
    output: PathBuf,
}

/// The outcome. `rows` is `planets` and the skipped.
#[derive(Default, Serialize)]
struct Report {
    rows: usize,
    planets: usize,
    hosts: usize,
    /// How many of the hosts no other catalogue had.
    new_stars: usize,
    as_of: String,
    skipped: Skips,
    written: PathBuf,
}

/// A star with its planets, and the first row that told of it.
struct Host {
    known: KnownPlanets,
    first: Entry,
}

/// Adds a table to the mods folder. Its stars' planets replace those that were known.
pub fn import(args: &ImportArgs) -> anyhow::Result<()> {
    let (mods, mut report) = (mods_folder(args.mods.as_deref())?, Report::default());
    let (hosts, epoch_year) = read(&args.source, &mut report)?;
    let published: Vec<_> = hosts.iter().map(|host| &host.known).collect();
    let fingerprint = xxh3_64(&serde_json::to_vec(&published)?) as u32;
    let to = Destination::new(&mods, &args.source.file, fingerprint)?;
    let file = convert(hosts, epoch_year, &to.others, &mut report);
    finish(file, to.path, Compression::fast(), &args.source, report)
}

/// Rebuilds the shipped table.
pub fn pack(args: &PackArgs) -> anyhow::Result<()> {
    let mut report = Report::default();
    let (hosts, epoch_year) = read(&args.source, &mut report)?;
    let hipparcos = Catalogue::load_where(&Assets::shipped(), |path| path == SHIPPED_CATALOGUE)?;
    let file = convert(hosts, epoch_year, &hipparcos, &mut report);
    finish(file, args.output.clone(), Compression::best(), &args.source, report)
}

fn finish(
    file: StarFile,
    written: PathBuf,
    compression: Compression,
    source: &Source,
    report: Report,
) -> anyhow::Result<()> {
    create_atomically(&written, |to| file.write(to, compression))
        .with_context(|| format!("{} cannot be written", written.display()))?;
    let report = Report { written, ..report };
    if source.json { cli::print_json(&report) } else { cli::print(report) }
}

fn parse_date(text: &str) -> Result<String, String> {
    let is_shaped = text.len() == 10 && text.bytes().filter(u8::is_ascii_digit).count() == 8;
    let day = format!("{text}T00:00:00Z").parse::<Instant>().ok().filter(|_| is_shaped);
    day.map(|_| text.to_owned()).ok_or_else(|| "write a day as in 2026-03-31".to_owned())
}

/// The archive names its files as in `PS_2026.03.31_07.44.02.csv`.
fn date_of(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().replace('.', "-");
    (0..name.len()).find_map(|at| parse_date(name.get(at..at + 10)?).ok())
}

/// The hosts in order of name, and the epoch of their places.
fn read(source: &Source, report: &mut Report) -> Result<(Vec<Host>, f64), Problem> {
    let path = &source.file;
    let refuse = |(cause, remedy): Refusal| Problem::new(path.display(), cause, remedy);
    let today = || Some(Instant::now()?.to_string()[..10].to_owned());
    report.as_of = (source.date.clone().or_else(|| date_of(path)).or_else(today))
        .ok_or_else(|| refuse(("its date is not known".into(), "Give it with --date.")))?;

    let mut table = table::open(path, &ProgressBar::hidden(), |columns| {
        has_coordinates(columns) || Headings::new(columns).find(&["plname"]).is_some()
    })?;
    let headings = Headings::new(table.columns());
    row::check_columns(&headings).map_err(refuse)?;
    let mut planets: BTreeMap<String, (Entry, usize)> = BTreeMap::new();
    while table.advance().map_err(|error| table::unreadable(path, &error))? {
        report.rows += 1;
        if report.rows > MOST_ROWS {
            let remedy = "Export only the rows whose `default_flag` is 1.";
            return Err(refuse((format!("it has over {MOST_ROWS} rows"), remedy)));
        }
        let line = table.line();
        match (Row { table: &*table, headings: &headings }).entry() {
            Ok(entry) => match planets.entry(entry.planet.name.to_lowercase()) {
                Slot::Vacant(slot) => _ = slot.insert((entry, line)),
                Slot::Occupied(mut slot) => {
                    let is_better = entry.is_default && !slot.get().0.is_default;
                    let dropped = if is_better { slot.insert((entry, line)).1 } else { line };
                    report.skipped.add(Skip::OtherSolution, dropped);
                }
            },
            Err(Fault::Skip(why)) => report.skipped.add(why, line),
            Err(Fault::Refuse(refusal)) => return Err(refuse(refusal).at_line(line)),
        }
    }
    report.skipped.check(report.rows, planets.len()).map_err(refuse)?;

    let mut hosts: BTreeMap<String, Host> = BTreeMap::new();
    for (entry, line) in planets.into_values() {
        let (planet, figures) = (entry.planet.clone(), entry.host.clone());
        let known = KnownPlanets { as_of: report.as_of.clone(), ..figures.clone() };
        let host = hosts.entry(figures.host.to_lowercase()).or_insert(Host { known, first: entry });
        if host.known.planets.len() == KnownPlanets::MOST_PLANETS {
            let cause = format!("{} has over {} planets", figures.host, KnownPlanets::MOST_PLANETS);
            return Err(refuse((cause, "Check the column `hostname`.")).at_line(line));
        }
        // Each planet's paper says its own of the star.
        let known = &mut host.known;
        known.mass_suns = known.mass_suns.or(figures.mass_suns);
        known.radius_suns = known.radius_suns.or(figures.radius_suns);
        known.temperature_k = known.temperature_k.or(figures.temperature_k);
        known.planets.push(planet);
        report.planets += 1;
    }
    Ok((hosts.into_values().collect(), row::epoch_year(&headings)))
}

fn convert(hosts: Vec<Host>, epoch_year: f64, others: &Catalogue, report: &mut Report) -> StarFile {
    let mut file =
        StarFile { prefix: "Exoplanet host".into(), notice: NOTICE.into(), ..StarFile::default() };
    let (stars, mut taken) = (Known::new(others), FxHashSet::default());
    for (index, Host { known, first }) in (0..).zip(hosts) {
        let is_there = |star: &_| {
            let direction = others.record(*star).position_pc.normalize();
            direction.distance(first.star.direction) < NAMESAKE_RAD
        };
        // Both stars of a close pair may have planets, and a catalogue may hold only one.
        let original = (others.find(&known.host).filter(is_there))
            .or_else(|| stars.find(&first.star, first.hip, epoch_year))
            .filter(|&star| taken.insert(star));
        file.duplicates.extend(original.map(|star| (index, others.designation(star).into())));
        let names = [&known.host, &first.hd_name].into_iter().filter(|name| !name.is_empty());
        file.names.extend(names.map(|name| (index, name.as_str().into())));
        let star = Observation { id: index.into(), ..first.star };
        file.stars.push(star.record(distance::range(&star)));
        file.planets.push((index, known));
    }
    (report.hosts, report.new_stars) = (file.stars.len(), file.stars.len() - file.duplicates.len());
    file
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, planets, hosts, new_stars, as_of, skipped, written } = self;
        writeln!(f, "Kept {planets} planets of {hosts} stars from {rows} rows, as of {as_of}.")?;
        writeln!(f, "{new_stars} of those stars are new.")?;
        write!(f, "{skipped}Wrote {}", written.display())
    }
}
