//! `starlens-tools import-dust`: makes a FITS cube of extinction the dust around the Sun.

mod cells;
mod clouds;
mod layout;
mod shrink;
mod survey;

use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use glam::UVec3;
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;
use starlens::cli;
use starlens_engine::files::{Assets, Problem, create_atomically, write_atomically};
use starlens_engine::galaxy::field::dust_cube::{DustCube, Header, MOST_CELLS};

use self::clouds::{Fit, Moments};
use self::layout::Layout;
use self::shrink::Shrunk;
use self::survey::Survey;
use crate::stars::import::mods_folder;

/// The cube that the shipped field looks for.
const CUBE_NAME: &str = "imported";

/// A cause and a remedy.
type Refusal = (String, &'static str);

/// The arguments of `starlens-tools import-dust`.
#[derive(clap::Args)]
pub struct Args {
    /// A 3D FITS image of extinction in heliocentric galactic X, Y, Z, compressed or not
    file: PathBuf,
    /// The mods folder to write to [default: in your data folder]
    #[arg(long, value_name = "DIR")]
    mods: Option<PathBuf>,
    /// The extension to read, by name or number [default: the first cube]
    #[arg(long, value_name = "NAME")]
    hdu: Option<String>,
    /// The V magnitudes per parsec of a value of 1 [default: from the header's unit]
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    mag_per_pc: Option<f64>,
    /// Average neighbouring cells until no more than this many are left
    #[arg(long, value_name = "N", default_value_t = MOST_CELLS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_CELLS))]
    most_cells: u64,
    /// Also fit the nine clouds of `v4` to the cube, and write the field `v4-fitted`
    #[arg(long)]
    fit_clouds: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    written: PathBuf,
    replaced: bool,
    hdu: usize,
    source_size: UVec3,
    mag_per_pc: f64,
    measured_share: f64,
    mean_mag_per_kpc: f64,
    #[serde(flatten)]
    header: Header,
    fitted_field: Option<PathBuf>,
    clouds: Vec<Fit>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&n: &f64| n.is_finite() && n > 0.0).ok_or("give a number above 0")
}

/// Runs the command. Nothing is written until the whole file has been read.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let mods = mods_folder(args.mods.as_deref())?;
    let (assets, path) = (Assets::with_mods(&mods)?, DustCube::path(CUBE_NAME));
    if assets.is_modded(&path) {
        DustCube::read(&assets.bytes(&path)?, &assets.origin(&path))?;
    }
    let base = args.fit_clouds.then(|| clouds::base_record(&assets)).transpose()?;

    let refuse = |(cause, remedy): Refusal| Problem::new(args.file.display(), cause, remedy);
    let progress = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    let survey = Survey::of(&args.file, &progress).map_err(refuse)?;
    let hdu = survey.cube(args.hdu.as_deref()).map_err(refuse)?;
    let layout = Layout::of(hdu, args.mag_per_pc).map_err(refuse)?;
    let mut shrunk = Shrunk::new(&layout, args.most_cells);
    let source = args.file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let header = shrunk.header(source, format!("{:032x}", survey.hash)).map_err(refuse)?;
    let mut moments = args.fit_clouds.then(Moments::default);
    cells::read(&survey, hdu, &progress, |cell, value| {
        let (cell, mag_per_pc) = (layout.upright(cell), value * layout.mag_per_pc);
        shrunk.add(cell, mag_per_pc);
        moments.iter_mut().for_each(|moments| moments.add(layout.centre_pc(cell), mag_per_pc));
    })
    .map_err(refuse)?;
    progress.finish_and_clear();
    let (measured_share, mean_mag_per_kpc) = shrunk.summary().map_err(refuse)?;

    let clouds = moments.map_or(Vec::new(), |moments| moments.fits(layout.cell_pc));
    let record = base.map(|base| clouds::fitted_record(base, &clouds, &header)).transpose()?;
    let (written, fitted_field) = (mods.join(&path), mods.join(clouds::FITTED_PATH));
    let unwritable = |path: &PathBuf| format!("{} cannot be written", path.display());
    create_atomically(&written, |to| DustCube::write(to, &header, shrunk.cells()))
        .with_context(|| unwritable(&written))?;
    if let Some(text) = &record {
        write_atomically(&fitted_field, text.as_bytes())
            .with_context(|| unwritable(&fitted_field))?;
    }
    let report = Report {
        written,
        replaced: assets.is_modded(&path),
        hdu: hdu.number,
        source_size: layout.size,
        mag_per_pc: layout.mag_per_pc,
        measured_share,
        mean_mag_per_kpc,
        header,
        fitted_field: record.map(|_| fitted_field),
        clouds,
    };
    if args.json { cli::print_json(&report) } else { cli::print(report) }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { source, source_xxh128, size, corner_uvw_pc: low, cell_pc } = &self.header;
        let by = |values: [String; 3]| values.join(" × ");
        let [read, kept] =
            [self.source_size, *size].map(|size| by(size.to_array().map(|n| n.to_string())));
        let cell_pc = by(cell_pc.to_array().map(|pc| (pc as f32).to_string()));
        let high = low + self.header.extent_pc();
        let spans =
            [0, 1, 2].map(|i| format!("{} {:.0} to {:.0}", ["U", "V", "W"][i], low[i], high[i]));
        writeln!(f, "read     {read} cells from HDU {} of {}", self.hdu, source.escape_debug())?;
        writeln!(f, "XXH128   {source_xxh128}")?;
        writeln!(f, "kept     {kept} cells of {cell_pc} pc\nspan     {} pc", spans.join(", "))?;
        let (percent, mean) = (100.0 * self.measured_share, self.mean_mag_per_kpc);
        writeln!(
            f,
            "dust     {mean:.3} mag/kpc on average, in the {percent:.1}% that is measured"
        )?;
        self.clouds.iter().try_for_each(|fit| writeln!(f, "cloud    {fit}"))?;
        if let Some(path) = &self.fitted_field {
            writeln!(f, "wrote    {}", path.display())?;
        }
        write!(
            f,
            "{} {}",
            if self.replaced { "replaced" } else { "wrote   " },
            self.written.display()
        )
    }
}
