//! `starlens-tools import-stars`: adds a user's catalogue to their mods folder.

use std::hash::{Hash, Hasher};
use std::ops::Range as Span;
use std::path::{Path, PathBuf};

use anyhow::Context;
use flate2::Compression;
use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::{FxHashSet, FxHasher};
use starlens::cli;
use starlens::universe::stars::{
    CATALOGUE_FOLDER, CATALOGUE_SUFFIX, Catalogue, MOST_STARS_IN_FILE, RealStar, StarFile,
};
use starlens_engine::files::{Assets, Problem, create_atomically};

use super::cells::Fault;
use super::duplicates::Known;
use super::observation::{Observation, Range};
use super::report::{Report, Skip};
use super::row::Row;
use super::schema::{Origin, Refusal, Schema, StatedUnits, has_coordinates};
use super::{companions, distance, table};

/// The arguments of `starlens-tools import-stars`.
#[derive(clap::Args)]
pub struct Args {
    /// A HYG, Gaia archive or VizieR export: CSV, VOTable or a FITS table, gzipped or not
    file: PathBuf,
    /// The mods folder to write to [default: in your data folder]
    #[arg(long, value_name = "DIR")]
    mods: Option<PathBuf>,
    #[command(flatten)]
    units: StatedUnits,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// A row that gave a star.
struct Entry {
    star: Observation,
    hip: u32,
    line: u32,
    /// Its lines in [`Rows::names`].
    names: Span<u32>,
}

/// All that was read, in order of identifier.
struct Rows {
    schema: Schema,
    entries: Vec<Entry>,
    names: String,
    gaia_release: Option<String>,
}

/// Runs the command.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let (mods, mut report) = (mods_folder(args.mods.as_deref())?, Report::default());
    let rows = read(&args.file, args.units, &mut report)?;
    let to = Destination::new(&mods, &args.file, fingerprint(&rows))?;
    (report.written, report.replaced) = (to.path, to.is_taken);
    let mut file = convert(rows, &to.others, &catalogue_name(&args.file), &mut report);
    file.notice = format!("Imported from {}, whose terms apply.", args.file.display());
    create_atomically(&report.written, |to| file.write(to, Compression::fast()))
        .with_context(|| format!("{} cannot be written", report.written.display()))?;
    if args.json { cli::print_json(&report) } else { cli::print(report) }
}

/// The folder that was named, or else the user's own.
pub fn mods_folder(named: Option<&Path>) -> anyhow::Result<PathBuf> {
    let mods = named.map(Path::to_owned).or_else(Assets::default_mods_folder);
    mods.context("this account has no data folder. Name a mods folder with --mods.")
}

/// Where an import goes.
pub struct Destination {
    /// The file to write.
    pub path: PathBuf,
    /// Whether the same import is already there.
    pub is_taken: bool,
    /// Every catalogue but that one.
    pub others: Catalogue,
}

impl Destination {
    /// Archives give every export the same name, so only the same stars, which have the same
    /// `fingerprint`, may replace an import.
    pub fn new(mods: &Path, source: &Path, fingerprint: u32) -> Result<Self, Problem> {
        let (assets, name) = (Assets::with_mods(mods)?, catalogue_name(source));
        let path = format!("{CATALOGUE_FOLDER}/{name}-{fingerprint:08x}{CATALOGUE_SUFFIX}");
        let is_taken = assets.contains(&path);
        if is_taken {
            StarFile::read(&assets.bytes(&path)?, &assets.origin(&path))?;
        }
        let others = Catalogue::load_where(&assets, |other| other != path)?;
        Ok(Self { path: mods.join(&path), is_taken, others })
    }
}

fn fingerprint(rows: &Rows) -> u32 {
    let mut hasher = FxHasher::default();
    for Entry { star, .. } in &rows.entries {
        let measures = [star.direction.x, star.direction.y, star.parallax_mas, star.magnitude_v];
        (star.id, measures.map(f32::to_bits)).hash(&mut hasher);
    }
    rows.names.hash(&mut hasher);
    hasher.finish() as u32
}

/// The file's name without its endings, in characters that are safe on any disk.
fn catalogue_name(path: &Path) -> String {
    let whole = path.file_name().unwrap_or_default().to_string_lossy();
    let unzipped = Path::new(whole.strip_suffix(".gz").unwrap_or(&whole));
    let stem = unzipped.file_stem().unwrap_or_default().to_string_lossy();
    stem.chars().take(50).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect()
}

fn read(path: &Path, units: StatedUnits, report: &mut Report) -> Result<Rows, Problem> {
    let refuse = |(cause, remedy): Refusal| Problem::new(path.display(), cause, remedy);
    let progress = ProgressBar::no_length().with_finish(indicatif::ProgressFinish::AndClear);
    let mut table = table::open(path, &progress, has_coordinates)?;
    let schema = Schema::new(table.columns(), units).map_err(refuse)?;
    let (mut entries, mut names, mut could_be_hours) = (Vec::new(), String::new(), true);
    let mut gaia_release = None;
    while table.advance().map_err(|error| table::unreadable(path, &error))? {
        report.rows += 1;
        let (row, line) = (Row { table: &*table, schema: &schema }, table.line());
        let first_name = names.len() as u32;
        let star = row
            .observation(report.rows as u64)
            .and_then(|star| row.write_names(&mut names).map(|()| star));
        match star {
            Ok(star) => {
                if entries.is_empty() {
                    gaia_release = row.gaia_release();
                }
                could_be_hours = could_be_hours && row.could_be_hours();
                entries.push(Entry {
                    star,
                    hip: row.hip(),
                    line: line as u32,
                    names: first_name..names.len() as u32,
                });
            }
            Err(Fault::Skip(why)) => report.skipped.add(why, line),
            Err(Fault::Refuse(refusal)) => return Err(refuse(refusal).at_line(line)),
        }
        if entries.len() > MOST_STARS_IN_FILE || names.len() > i32::MAX as usize {
            let cause = format!("it has over {MOST_STARS_IN_FILE} stars, or over 2 GiB of names");
            return Err(refuse((cause, "Export it with a brighter limit, or in parts.")));
        }
    }
    check_assumptions(&schema, &entries, could_be_hours, report).map_err(refuse)?;

    entries.par_sort_unstable_by_key(|entry| (entry.star.id, entry.line));
    entries.dedup_by(|later, first| {
        let is_repeat = later.star.id == first.star.id;
        if is_repeat {
            report.skipped.add(Skip::Repeated, later.line as usize);
        }
        is_repeat
    });
    Ok(Rows { schema, entries, names, gaia_release })
}

/// Refuses a file that gave nothing, or whose values cast doubt on a unit that it did not state.
fn check_assumptions(
    schema: &Schema,
    entries: &[Entry],
    could_be_hours: bool,
    report: &Report,
) -> Result<(), Refusal> {
    let ra_remedy = "Say which with --ra-unit degrees or --ra-unit hours.";
    let off_sky = report.skipped.count(Skip::OffSky);
    if schema.ra.is_assumed && schema.origin == Origin::Hyg && off_sky * 10 > report.rows {
        return Err(("`ra` goes past 24, though HYG's is in hours".into(), ra_remedy));
    }
    report.skipped.check(report.rows, entries.len())?;
    if schema.ra.is_assumed && schema.origin == Origin::Other && could_be_hours {
        return Err((
            "`ra` has no unit and never passes 24, so it may be in hours".into(),
            ra_remedy,
        ));
    }
    let largest_mas = entries.iter().map(|entry| entry.star.parallax_mas).fold(0.0, f32::max);
    if schema.parallax.is_some_and(|parallax| parallax.is_assumed)
        && largest_mas > 0.0
        && largest_mas < 1.0
    {
        let remedy = "Say which with --parallax-unit mas or --parallax-unit arcsec.";
        return Err((
            "the parallax has no unit and never reaches 1, so it may be in arcseconds".into(),
            remedy,
        ));
    }
    Ok(())
}

fn convert(rows: Rows, catalogue: &Catalogue, name: &str, report: &mut Report) -> StarFile {
    let Rows { schema, entries, names, gaia_release } = rows;
    let known = Known::new(catalogue);
    let find = |entry: &Entry| known.find(&entry.star, entry.hip, schema.epoch_year);
    let originals: Vec<Option<RealStar>> = entries.par_iter().map(find).collect();

    let prefix = match schema.origin {
        Origin::Gaia if schema.id.is_some() => gaia_release.unwrap_or("Gaia DR3".into()),
        Origin::Hyg if schema.id.is_some() => "HYG".into(),
        _ => format!("{name} row"),
    };
    let mut file = StarFile { prefix, ..StarFile::default() };
    let mut named = FxHashSet::default();
    for (index, (entry, original)) in (0..).zip(entries.iter().zip(&originals)) {
        let own_names = &names[entry.names.start as usize..entry.names.end as usize];
        if original.is_none_or(|original| named.insert((original, own_names))) {
            file.names.extend(own_names.lines().map(|name| (index, name.into())));
        }
        file.duplicates
            .extend(original.map(|original| (index, catalogue.designation(original).into())));
    }

    let mut stars: Vec<Observation> = entries.into_iter().map(|entry| entry.star).collect();
    let mut ranges: Vec<Range> = stars.par_iter().map(distance::range).collect();
    let leaders = companions::leaders(&stars);
    // A known star keeps its distance, and gives it to its companions, unless it is an estimate
    // and this catalogue is one that says how good its parallaxes are.
    let is_trusted = schema.origin == Origin::Gaia || schema.parallax_error.is_some();
    for (&leader, original) in leaders.iter().zip(&originals) {
        let range = &mut ranges[leader as usize];
        if let Some(known) = original.map(|original| catalogue.record(original))
            && !(known.is_estimated() && is_trusted && range.is_measured)
        {
            *range = Range {
                distance_pc: known.position_pc.length(),
                is_measured: !known.is_estimated(),
            };
        }
    }
    companions::follow(&leaders, &mut stars, &mut ranges);

    file.stars = stars.iter().zip(&ranges).map(|(star, &range)| star.record(range)).collect();
    (report.kept, report.merged) = (file.stars.len(), file.duplicates.len());
    report.added = report.kept - report.merged;
    let is_new_estimate =
        |(range, original): &(&Range, &Option<_>)| !range.is_measured && original.is_none();
    report.estimated_distances = ranges.iter().zip(&originals).filter(is_new_estimate).count();
    file
}
