//! `starlens-bench import`: how `starlens-tools import-stars` scales, on a made-up Gaia export.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Context;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::row::Row;

const HEADINGS: &str = "source_id,ra,dec,parallax,parallax_error,pmra,pmdec,phot_g_mean_mag,\
    bp_rp,radial_velocity";
const ROWS_AT_ONCE: u64 = 200_000;

/// The arguments of `starlens-bench import`.
#[derive(clap::Args)]
pub struct Args {
    /// The sizes to import. Each row takes 150 bytes in the temporary folder
    #[arg(long, default_value = "2500000,25000000", value_delimiter = ',',
        value_parser = clap::value_parser!(u64).range(1..=50_000_000))]
    rows: Vec<u64>,
}

/// Our time is the whole command's. The peer only splits the same file into lines.
pub fn run(args: &Args) -> anyhow::Result<Vec<Row>> {
    let tools = format!("starlens-tools{}", std::env::consts::EXE_SUFFIX);
    let tools = std::env::current_exe()?.with_file_name(tools);
    let measure = |&rows: &u64| {
        let folder = tempfile::tempdir()?;
        let table = folder.path().join("gaia.csv");
        write_table(&table, rows)?;

        let began = Instant::now();
        let lines = BufReader::with_capacity(1 << 20, File::open(&table)?).split(b'\n').count();
        let peer_ms = began.elapsed().as_secs_f64() * 1000.0;

        let began = Instant::now();
        let mut command = Command::new(&tools);
        command.args(["import-stars", "--json"]).arg(&table).arg("--mods").arg(folder.path());
        let output =
            command.output().with_context(|| format!("build {} first", tools.display()))?;
        let ours_ms = began.elapsed().as_secs_f64() * 1000.0;
        anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        anyhow::ensure!(report["kept"] == lines - 1, "not every row was kept: {report}");

        let figures = [("ns_per_row", ours_ms * 1e6 / rows as f64)].into();
        Ok(Row { case: format!("import {rows} rows"), peer: "lines", ours_ms, peer_ms, figures })
    };
    args.rows.iter().map(measure).collect()
}

fn write_table(path: &Path, rows: u64) -> std::io::Result<()> {
    let mut to = BufWriter::new(File::create(path)?);
    writeln!(to, "{HEADINGS}")?;
    for first in (0..rows).step_by(ROWS_AT_ONCE as usize) {
        let some = (first..rows.min(first + ROWS_AT_ONCE)).into_par_iter();
        to.write_all(some.map(row).collect::<String>().as_bytes())?;
    }
    to.into_inner()?.sync_all()
}

/// A star anywhere on the sky, in no order. One in five has a poor parallax.
fn row(index: u64) -> String {
    let bits = |draw| xxh3_64_with_seed(&index.to_le_bytes(), draw);
    let between =
        |draw, low: f64, high: f64| low + (high - low) * bits(draw) as f64 / u64::MAX as f64;
    let (ra_deg, dec_deg) = (between(1, 0.0, 360.0), between(2, -1.0, 1.0).asin().to_degrees());
    format!(
        "{},{ra_deg},{dec_deg},{},{:.8},{},{},{:.6},{:.7},{:.5}\n",
        bits(0) >> 2,
        between(3, -0.3, 2.2),
        between(4, 0.02, 0.06),
        between(5, -30.0, 30.0),
        between(6, -30.0, 30.0),
        between(7, 9.0, 15.0),
        between(8, 0.0, 2.5),
        between(9, -80.0, 80.0),
    )
}
