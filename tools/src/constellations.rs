//! `starlens-tools pack-constellations`: rebuilds the shipped figures.

use std::path::{Path, PathBuf};

use anyhow::Context;
use glam::DVec3;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use starlens::cli;
use starlens::universe::frames::{unit_from_degrees, world_from_icrf};
use starlens::universe::stars::{Catalogue, RealStar, SHIPPED_CATALOGUE};
use starlens::universe::{FigureRecord, FiguresFile};
use starlens_engine::files::{Assets, read_text, write_atomically};

/// A corner is the brightest star this near to it.
const MATCH_ARCMIN: f64 = 1.0;
const FAINTEST_V: f64 = 7.0;
/// Where the source departs from the IAU's name, or names an asterism in place of the whole.
const CORRECTIONS: [(&str, &str); 5] = [
    ("Corona Austrina", "Corona Australis"),
    ("Serpens Caput", "Serpens"),
    ("Serpens Cauda", "Serpens"),
    ("Big Dipper", "Great Bear"),
    ("Little Dipper", "Little Bear"),
];
const HEADING: &str = "# The 88 constellations, from d3-celestial (BSD-3-Clause, Olaf Frohn).\n\
    # `starlens-tools pack-constellations` writes this file. docs/chart.md explains its keys.\n";

/// The arguments of `starlens-tools pack-constellations`.
#[derive(clap::Args)]
pub struct Args {
    /// The `data` folder of the npm package d3-celestial
    #[arg(long, value_name = "DIR")]
    celestial: PathBuf,
    /// Where to write
    #[arg(short, long, value_name = "FILE", default_value = FiguresFile::PATH)]
    output: PathBuf,
}

#[derive(Deserialize)]
struct Features<T> {
    features: Vec<T>,
}

#[derive(Deserialize)]
struct Named {
    id: String,
    properties: Names,
}

#[derive(Deserialize)]
struct Names {
    name: String,
    #[serde(rename = "gen")]
    genitive: String,
    #[serde(rename = "en")]
    meaning: String,
}

#[derive(Deserialize)]
struct Drawn {
    id: String,
    geometry: Paths,
}

#[derive(Deserialize)]
struct Paths {
    #[serde(rename = "coordinates")]
    ra_dec_deg: Vec<Vec<[f64; 2]>>,
}

fn features<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Vec<T>> {
    let file: Features<T> = serde_json::from_str(&read_text(path)?)
        .with_context(|| format!("{} cannot be read", path.display()))?;
    Ok(file.features)
}

/// With plain spaces, and corrected.
fn tidied(name: &str) -> String {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    CORRECTIONS.iter().find(|(wrong, _)| *wrong == name).map_or(name, |(_, right)| (*right).into())
}

/// Runs the command.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let catalogue = Catalogue::load_where(&Assets::shipped(), |path| path == SHIPPED_CATALOGUE)?;
    let mut bright: Vec<RealStar> = catalogue.stars().collect();
    bright.retain(|&star| catalogue.record(star).magnitude_v() < FAINTEST_V);
    bright.sort_by_key(|&star| catalogue.record(star).v_mmag);
    let star_at = |direction: DVec3| {
        let away = |star| catalogue.record(star).position_pc.as_dvec3().angle_between(direction);
        bright.iter().copied().find(|&star| away(star).to_degrees() < MATCH_ARCMIN / 60.0)
    };

    let mut named: Vec<Named> = features(&args.celestial.join("constellations.json"))?;
    named.dedup_by(|a, b| a.id == b.id);
    let drawn: Vec<Drawn> = features(&args.celestial.join("constellations.lines.json"))?;
    let (mut figure, mut missing) = (Vec::new(), 0);
    for Named { id, properties } in named {
        let mut paths = Vec::new();
        for path in drawn.iter().filter(|it| it.id == id).flat_map(|it| &it.geometry.ra_dec_deg) {
            let corners = path.iter().map(|&[ra, dec]| world_from_icrf(unit_from_degrees(ra, dec)));
            let stars: Vec<String> =
                corners.filter_map(star_at).map(|star| catalogue.designation(star)).collect();
            missing += path.len() - stars.len();
            paths.push(stars);
        }
        figure.push(FigureRecord {
            name: tidied(&properties.name),
            abbreviation: id,
            genitive: tidied(&properties.genitive),
            meaning: tidied(&properties.meaning),
            paths,
        });
    }
    let report = format!("{} figures; {missing} corners have no star", figure.len());
    let text = toml::to_string(&FiguresFile { version: FiguresFile::VERSION, figure })?;
    write_atomically(&args.output, format!("{HEADING}{text}").as_bytes())
        .with_context(|| format!("{} cannot be written", args.output.display()))?;
    cli::print(report)
}
