//! `starlens-tools import-exoplanets`, on small tables in the archive's forms.

use std::fs;

use serde_json::{Value, json};
use starlens::universe::Universe;
use starlens_engine::files::Assets;
use starlens_tests::binary;
use tempfile::TempDir;

use crate::{body, fact, j2000, v4};

/// The layout of the Planetary Systems table, with invented figures. Only Tau Ceti and TRAPPIST-1
/// are real stars.
const TABLE: &str = "\
# This file was produced by the NASA Exoplanet Archive
#
# COLUMN pl_name:        Planet Name
# COLUMN ra:             RA [deg]
# COLUMN dec:            Dec [deg]
#
pl_name,hostname,default_flag,discoverymethod,disc_year,pl_orbper,pl_orbsmax,pl_rade,pl_bmasse,\
pl_bmasselim,pl_bmassprov,st_teff,st_rad,st_mass,ra,dec,sy_dist,sy_vmag
TOI-99999 b,TOI-99999,0,Transit,2024,9.5,,2.9,,,,5200,0.8,0.85,150.5,-20.25,88.5,10.6
TOI-99999 b,TOI-99999,1,Transit,2024,9.25,,2.5,7.5,0,Mass,5200,0.8,0.85,150.5,-20.25,88.5,10.6
TOI-99999 c,TOI-99999,1,Transit,2025,21.5,,1.2,30,1,Mass,,,,150.5,-20.25,88.5,10.6
tau Cet z,tau Cet,1,Radial Velocity,2026,300,0.8,,2.25,0,Msini,,,0.78,26.0093,-15.9338,3.6,3.5
TRAPPIST-1 b,TRAPPIST-1,1,Transit,2016,1.51,,1.1,1.37,0,Mass,2566,0.12,0.09,346.6264,-5.0435,12.4,18.8
Lens 1 b,Lens 1,1,Microlensing,2021,,2.5,,300,0,Mass,,,0.4,270.1,-29.5,6000,
Lost 1 b,Lost 1,1,Imaging,2021,,,,3000,0,Mass,,,0.4,20.1,9.5,60,12
";

/// The report, or the refusal.
fn import(folder: &TempDir, name: &str, contents: &str) -> Result<Value, String> {
    let [file, mods] = [name, "mods"].map(|name| folder.path().join(name));
    fs::write(&file, contents).unwrap();
    let mut command = binary("starlens-tools");
    command.args(["import-exoplanets", "--json"]).arg(file).arg("--mods").arg(mods);
    let output = command.output().unwrap();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn universe(folder: &TempDir) -> Universe {
    Universe::load(&Assets::with_mods(&folder.path().join("mods")).unwrap(), &v4(1)).unwrap()
}

#[test]
fn a_newer_table_adds_stars_and_replaces_the_planets_of_known_ones() {
    let folder = TempDir::new().unwrap();
    let report = import(&folder, "PS_2026.03.31_07.44.02.csv", TABLE).unwrap();
    let counts = ["rows", "planets", "hosts", "new_stars"].map(|key| report[key].as_u64().unwrap());
    assert_eq!((counts, &report["as_of"]), ([7, 4, 3, 1], &json!("2026-03-31")));
    assert_eq!(report["skipped"]["other_solution"], json!({"rows": 1, "first_line": 8}));
    assert_eq!(report["skipped"]["no_magnitude"]["first_line"], 13);
    assert_eq!(report["skipped"]["no_orbit"]["first_line"], 14);

    let universe = universe(&folder);
    let (system, id) = body(&universe, "toi 99999 b");
    assert_eq!(fact(&system, id, "Period"), "9.25 days (Observed)");
    assert_eq!(fact(&system, id, "Semi-major axis"), "0.0817 au (Estimated)");
    assert!((system.host().heliocentric_pc.length() - 88.5).abs() < 0.01);
    assert_eq!(
        universe.find_star(system.star_name().unwrap(), j2000()).as_ref(),
        Some(system.host())
    );
    let limited = fact(&system, system.find("c").unwrap(), "Mass");
    assert_eq!(limited, "1.92 × Earth's (Estimated)", "an upper limit is no measurement");

    let (system, id) = body(&universe, "HIP 8102 z");
    assert!(fact(&system, id, "Discovered").contains("2026-03-31") && system.find("e").is_none());
    let (system, id) = body(&universe, "TRAPPIST-1 b");
    assert_eq!(fact(&system, id, "Mass"), "1.37 × Earth's (Observed)");
    assert!(universe.find_body("Kepler-186 f").is_some(), "other stars keep their planets");
}

#[test]
fn figures_that_the_archive_calculated_are_not_called_observed() {
    let folder = TempDir::new().unwrap();
    let cells =
        |tag: &str, row: &str| row.split(',').map(|it| tag.replace('?', it)).collect::<String>();
    let headings = "pl_name,hostname,discoverymethod,pl_orbper,pl_rade,pl_radeerr1,pl_bmasse,\
        pl_bmassprov,ra,dec,sy_dist,sy_vmag";
    let rows = [
        "A&amp;B 1 b,A&amp;B 1,Radial Velocity,40,3.5,,12,Msini,10,10,30,9",
        "A&amp;B 1 c,A&amp;B 1,Transit,4,1.5,0.1,2.9,M-R relationship,10,10,30,9",
    ];
    let rows = rows.map(|row| format!("<TR>\n{}</TR>\n", cells("<TD>?</TD>\n", row))).concat();
    let fields = cells("<FIELD name=\"?\"/>", headings);
    let table = format!("<VOTABLE><TABLE>{fields}<DATA><TABLEDATA>{rows}</TABLEDATA></DATA>");
    import(&folder, "composite.votable", &table).unwrap();
    let (system, _) = body(&universe(&folder), "A&B 1 b");
    let is_observed =
        |letter, label| fact(&system, system.find(letter).unwrap(), label).contains("Observed");
    assert!(is_observed("b", "Mass") && !is_observed("b", "Radius"));
    assert!(!is_observed("c", "Mass") && is_observed("c", "Radius"));
}

#[test]
fn a_table_saved_with_decimal_commas_gives_the_same_planets() {
    let folder = TempDir::new().unwrap();
    let continental = TABLE.replace(',', ";").replace('.', ",").replace("5200", "5.200");
    let [plain, saved] = [TABLE, &continental].map(|it| import(&folder, "a.csv", it).unwrap());
    assert_eq!(plain, saved, "the written file is named for a hash of its planets");
}

#[test]
fn a_refused_table_names_its_fault_and_changes_nothing() {
    let folder = TempDir::new().unwrap();
    for (contents, cause) in [
        (TABLE.replace(",sy_dist", ",other"), "no column `sy_dist`"),
        (TABLE.replace("pl_bmasselim", "pl_rade"), "two columns are named `pl_rade`"),
        (TABLE.replace("88.5", "far"), "text where a number belongs, the first on line 8"),
        (TABLE[..TABLE.find("TOI").unwrap()].to_owned(), "no rows"),
        ("<html>Service unavailable</html>".to_owned(), "web page"),
    ] {
        let refusal = import(&folder, "planets.csv", &contents).unwrap_err();
        assert!(refusal.contains(cause) && refusal.contains("planets.csv"), "{refusal}");
        assert!(!folder.path().join("mods").exists());
    }
}
