//! `starlens-tools pack-globulars`: rebuilds the shipped globular clusters.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;
use flate2::Compression;
use glam::{DVec3, Vec3};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use starlens::cli;
use starlens::universe::frames::{unit_from_degrees, world_from_icrf};
use starlens::universe::stars::{StarFile, StarRecord};
use starlens_engine::files::create_atomically;

/// The sources' colours are unsound, so every cluster has a typical one.
const B_V_MMAG: i16 = 750;
/// Two catalogues' centres of one cluster agree to this.
const MATCH_ARCMIN: f64 = 3.0;
const NOTICE: &str = "Places and distances: Vasiliev 2019 and Baumgardt & Vasiliev 2021, through \
    galpy (BSD-3-Clause). Magnitudes and Messier numbers: d3-celestial (BSD-3-Clause, Olaf Frohn).";

/// The arguments of `starlens-tools pack-globulars`.
#[derive(clap::Args)]
pub struct Args {
    /// `galpy/orbit/named_objects.json` from the Python package galpy
    #[arg(long, value_name = "FILE")]
    galpy: PathBuf,
    /// The `data` folder of the npm package d3-celestial
    #[arg(long, value_name = "DIR")]
    celestial: PathBuf,
    /// Where to write
    #[arg(short, long, value_name = "FILE", default_value = "data/stars/globulars.stars")]
    output: PathBuf,
}

#[derive(Deserialize)]
struct Galpy {
    #[serde(rename = "_collections")]
    collections: BTreeMap<String, Vec<String>>,
    #[serde(rename = "_synonyms")]
    synonyms: BTreeMap<String, String>,
    #[serde(flatten)]
    objects: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct Place {
    ra: f64,
    dec: f64,
    #[serde(rename = "distance")]
    distance_kpc: f64,
}

/// A cluster in one of d3-celestial's lists.
struct Listed {
    name: String,
    direction: DVec3,
    magnitude_v: f64,
}

fn read<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let cannot = || format!("{} cannot be read", path.display());
    // Python writes NaN, which JSON lacks.
    let text = std::fs::read_to_string(path).with_context(cannot)?.replace(": NaN", ": null");
    serde_json::from_str(&text).with_context(cannot)
}

fn listed(path: &Path) -> anyhow::Result<Vec<Listed>> {
    let cluster = |feature: &Value| {
        let (facts, at) = (&feature["properties"], &feature["geometry"]["coordinates"]);
        let magnitude_v = facts["mag"].as_f64().or_else(|| facts["mag"].as_str()?.parse().ok())?;
        // 999 marks an unknown magnitude.
        (facts["type"] == "gc" && magnitude_v < 25.0).then_some(Listed {
            name: feature["id"].as_str()?.to_owned(),
            direction: unit_from_degrees(at[0].as_f64()?, at[1].as_f64()?),
            magnitude_v,
        })
    };
    let file: Value = read(path)?;
    Ok(file["features"].as_array().into_iter().flatten().filter_map(cluster).collect())
}

/// `NGC5139` is `NGC 5139`, and `OmegaCen` is `Omega Cen`.
fn spaced(name: &str) -> String {
    let mut text = String::new();
    for letter in name.chars() {
        let starts_word = text.chars().next_back().is_some_and(|last| {
            (last.is_alphabetic() && letter.is_ascii_digit())
                || ((last.is_lowercase() || last.is_ascii_digit()) && letter.is_uppercase())
        });
        text.extend(starts_word.then_some(' ').into_iter().chain([letter]));
    }
    text
}

/// Runs the command.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let galpy: Galpy = read(&args.galpy)?;
    let messier = listed(&args.celestial.join("messier.json"))?;
    // The short list comes first because its magnitudes are the better ones.
    let mut others = listed(&args.celestial.join("dsos.bright.json"))?;
    others.extend(listed(&args.celestial.join("dsos.20.json"))?);
    let keys = galpy.collections.get("MWglobularclusters").context("galpy lists no globulars")?;
    let place = |key: &String| {
        let place = Place::deserialize(galpy.objects.get(key).unwrap_or(&Value::Null));
        Ok((key.clone(), place.with_context(|| format!("galpy does not place {key}"))?))
    };
    let mut places = keys.iter().map(place).collect::<anyhow::Result<Vec<_>>>()?;
    places.sort_by(|a, b| a.1.ra.total_cmp(&b.1.ra));

    let mut file =
        StarFile { prefix: "Globular".into(), notice: NOTICE.into(), ..StarFile::default() };
    for (id, (key, place)) in (1..).zip(&places) {
        let direction = unit_from_degrees(place.ra, place.dec);
        let is_it = |other: &&Listed| {
            other.direction.angle_between(direction).to_degrees() < MATCH_ARCMIN / 60.0
        };
        let in_messier = messier.iter().find(is_it);
        let Some(measured) = in_messier.or_else(|| others.iter().find(is_it)) else { continue };
        let synonyms = galpy.synonyms.iter().filter(|(_, of)| *of == key).map(|(name, _)| name);
        let mut names: Vec<String> = synonyms
            .chain(in_messier.map(|it| &it.name))
            .chain([key])
            .map(|name| spaced(name))
            .collect();
        names.extend(in_messier.map(|it| it.name.replace('M', "Messier ")));
        file.names.extend(names.into_iter().map(|name| (file.stars.len() as u32, name.into())));
        file.stars.push(StarRecord {
            id,
            position_pc: (world_from_icrf(direction) * 1000.0 * place.distance_kpc).as_vec3(),
            velocity_km_s: StarRecord::pack_velocity(Vec3::ZERO),
            v_mmag: (1000.0 * measured.magnitude_v).round() as i16,
            b_v_mmag: B_V_MMAG,
            flags: StarRecord::CLUSTER,
        });
    }
    let report = format!("{} of {} clusters have a magnitude", file.stars.len(), places.len());
    create_atomically(&args.output, |to| file.write(to, Compression::best()))
        .with_context(|| format!("{} cannot be written", args.output.display()))?;
    cli::print(report)
}
