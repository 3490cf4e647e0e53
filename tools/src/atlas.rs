//! `starlens-tools pack-atlas`: rebuilds the list of clusters, nebulae and galaxies.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Context;
use serde::Deserialize;
use starlens::cli;
use starlens::universe::METRES_PER_LIGHT_SECOND;
use starlens::universe::stars::greek_letter;
use starlens_engine::files::write_atomically;

const HEADER: &str = "\
# Clusters, nebulae and galaxies that can be searched for. docs/atlas.md explains every key.
# Made by `starlens-tools pack-atlas` from OpenNGC (CC BY-SA 4.0, Mattia Verga); the same terms apply.
version = 1
";
/// Fainter objects are kept only if they have a name or a Messier number.
const FAINTEST_MAG: f64 = 11.0;
/// Smaller parallaxes are little more than Gaia's own offset.
const LEAST_PARALLAX_MAS: f64 = 0.2;
const HUBBLE_KM_S_PER_MPC: f64 = 70.0;
/// Slower galaxies' own motions swamp the expansion.
const LEAST_RECESSION_KM_S: f64 = 1500.0;
/// Customary distances in parsecs, good to perhaps a fifth, where OpenNGC gives none or a wrong one.
const CUSTOMARY_PC: &str = "M 1 2000,M 8 1250,M 24 3000,M 40 300,M 42 412,M 43 412,M 49 17e6,\
    M 51 8.6e6,M 58 19e6,M 59 15e6,M 60 17e6,M 61 16e6,M 63 9e6,M 64 4.4e6,M 65 12e6,M 66 11e6,\
    M 73 700,M 74 9.8e6,M 76 780,M 77 14e6,M 78 415,M 81 3.6e6,M 82 3.5e6,M 83 4.9e6,M 84 18e6,\
    M 85 18e6,M 86 17e6,M 87 17e6,M 88 17e6,M 89 15e6,M 90 17e6,M 91 16e6,M 94 4.4e6,M 95 10e6,\
    M 96 10e6,M 98 14e6,M 99 14e6,M 100 15e6,M 101 6.8e6,M 102 15e6,M 104 9.6e6,M 105 11e6,\
    M 106 7.6e6,M 108 10e6,M 109 22e6,C 14 2300,C 41 47,C 99 180,B 33 410,IC 434 410,\
    IC 4604 140,NGC 253 3.6e6,NGC 5128 3.8e6,NGC 6822 5e5,NGC 6960 730,NGC 6992 730,\
    NGC 6995 730,NGC 2070 49600,NGC 7662 1750,NGC 1432 136,NGC 1435 136";
/// The galaxy that Messier's 102nd entry is usually taken to be. OpenNGC reads it as M 101 again.
const M_102: &str = "NGC5866";
/// OpenNGC lists the Eagle Nebula twice.
const EAGLE_AGAIN: &str = "IC4703";
/// Names that people use and OpenNGC lacks. Each becomes the title.
const TITLES: [(&str, &str); 6] = [
    ("M 11", "Wild Duck Cluster"),
    ("M 44", "Beehive Cluster"),
    ("M 76", "Little Dumbbell Nebula"),
    ("M 101", "Pinwheel Galaxy"),
    ("NGC 104", "47 Tucanae"),
    ("NGC 253", "Sculptor Galaxy"),
];

/// The arguments of `starlens-tools pack-atlas`.
#[derive(clap::Args)]
pub struct Args {
    /// The table `objects` of pyongc's ongc.db, as CSV with a header
    objects: PathBuf,
    /// Where to write
    #[arg(short, long, value_name = "FILE", default_value = "data/atlas/open-ngc.toml")]
    output: PathBuf,
}

#[derive(Deserialize)]
struct Object {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    ra: Option<f64>,
    dec: Option<f64>,
    majax: Option<f64>,
    bmag: Option<f64>,
    vmag: Option<f64>,
    parallax: Option<f64>,
    redshift: Option<f64>,
    messier: Option<u32>,
    commonnames: String,
}

impl Object {
    fn kind(&self) -> Option<&'static str> {
        Some(match &*self.kind {
            _ if self.name == EAGLE_AGAIN => return None,
            "OCl" | "Cl+N" if !self.commonnames.contains("Nebula") => "open-cluster",
            "GCl" => "globular-cluster",
            "Cl+N" | "Neb" | "HII" | "EmN" | "RfN" => "nebula",
            "DrkN" => "dark-nebula",
            "PN" => "planetary-nebula",
            "SNR" => "supernova-remnant",
            "G" | "GPair" | "GTrpl" | "GGroup" => "galaxy",
            "*Ass" if self.commonnames.contains("Double Cluster") => "open-cluster",
            "*Ass" => "asterism",
            "**" | "Other" if self.messier.is_some() => "asterism",
            _ => return None,
        })
    }

    /// Its proper names, then its numbers.
    fn names(&self) -> Vec<String> {
        let messier = self.messier.or((self.name == M_102).then_some(102));
        let prefix = self.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = match prefix.chars().all(char::is_alphabetic) {
            true => format!("{prefix} {}", self.name[prefix.len()..].trim_start_matches('0')),
            false => self.name.clone(),
        };
        let in_messier = messier.iter().flat_map(|n| [format!("M {n}"), format!("Messier {n}")]);
        let numbers: Vec<_> = in_messier.chain([number]).collect();
        let title = TITLES.iter().filter(|(of, _)| numbers.iter().any(|number| number == of));
        let proper = title.map(|(_, title)| *title).chain(self.commonnames.split(','));
        let mut names: Vec<String> = Vec::new();
        for name in proper.filter(|name| !name.is_empty()).map(tidied).chain(numbers.clone()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The distance, and whether it is only an estimate.
    fn distance_pc(&self, kind: &str, names: &[String]) -> Option<(f64, bool)> {
        let mut customary = CUSTOMARY_PC.split(',').filter_map(|entry| entry.rsplit_once(' '));
        if let Some((_, pc)) = customary.find(|(of, _)| names.iter().any(|name| name == of)) {
            return Some((pc.parse().expect("the table holds numbers"), true));
        }
        if kind == "galaxy" {
            let km_s = self.redshift? * METRES_PER_LIGHT_SECOND / 1e3;
            return (km_s >= LEAST_RECESSION_KM_S)
                .then(|| (1e6 * km_s / HUBBLE_KM_S_PER_MPC, true));
        }
        // An open cluster's parallax is the mean of many stars', and a nebula's is one star's.
        let parallax_mas = self.parallax.filter(|&mas| mas >= LEAST_PARALLAX_MAS)?;
        Some((1e3 / parallax_mas, kind != "open-cluster"))
    }

    fn row(&self) -> Option<String> {
        let (kind, names) = (self.kind()?, self.names());
        let is_bright = self.vmag.or(self.bmag).is_some_and(|mag| mag <= FAINTEST_MAG);
        (is_bright || names.len() > 1).then_some(())?;
        let (ra_deg, dec_deg) = (self.ra?.to_degrees(), self.dec?.to_degrees());
        let mut row = format!(
            "names = {}, kind = \"{kind}\", ra_dec_deg = [{ra_deg:.4}, {dec_deg:.4}]",
            toml::Value::from(names.clone())
        );
        if let Some((pc, is_estimate)) = self.distance_pc(kind, &names) {
            let rounded: f64 = format!("{pc:.2e}").parse().ok()?;
            row += &format!(", distance_pc = {rounded}");
            row += if is_estimate { ", estimated = true" } else { "" };
        }
        for (key, value) in [("v", self.vmag), ("arcmin", self.majax.filter(|&it| it > 0.0))] {
            row.extend(value.map(|value| format!(", {key} = {value}")));
        }
        Some(row)
    }
}

/// `the Witch Head Nebula` loses its article, and `rho Oph Nebula` gets its Greek letter.
fn tidied(name: &str) -> String {
    let name = name.trim_start_matches("the ");
    let is_abbreviated = |word: &&str| word.starts_with(char::is_lowercase) && *word != "omega";
    let first = name.split(' ').next().filter(is_abbreviated);
    match first.and_then(|word| Some((word, greek_letter(word)?))) {
        Some((word, letter)) => name.replacen(word, letter, 1),
        None => name.to_owned(),
    }
}

/// Runs the command.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let read = || csv::Reader::from_path(&args.objects)?.deserialize().collect();
    let objects: csv::Result<Vec<Object>> = read();
    let objects = objects.with_context(|| format!("{} cannot be read", args.objects.display()))?;
    let rows: Vec<_> = objects.iter().filter_map(Object::row).collect();
    let mut text = format!("{HEADER}\nlisted = [\n");
    rows.iter().try_for_each(|row| writeln!(text, "{{ {row} }},"))?;
    write_atomically(&args.output, (text + "]\n").as_bytes())
        .with_context(|| format!("{} cannot be written", args.output.display()))?;
    cli::print(format_args!("{} of {} objects are listed", rows.len(), objects.len()))
}
