//! `starlens-tools import-stars`, on small tables in the forms that archives export.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use fitsio::FitsFile;
use fitsio::tables::{ColumnDataType, ColumnDescription};
use serde_json::{Value, json};
use starlens::universe::frames::{unit_from_degrees, world_from_icrf};
use starlens::universe::stars::{Catalogue, Distance, StarFacts};
use starlens_engine::files::Assets;
use starlens_tests::binary;
use tempfile::TempDir;

use crate::{BAKED, assert_near};

/// Invented stars, but for the last, which is Tau Ceti at Gaia's epoch. The first two identifiers
/// are the same number in floating point.
const GAIA: &str = "\
source_id,ra,dec,parallax,parallax_error,pmra,pmdec,phot_g_mean_mag,bp_rp
4000000000000000001,150.5,-20.25,12.5,0.02,100.0,-50.0,12.0,0.82
4000000000000000002,150.502,-20.25,12.46,0.05,101.0,-50.0,14.0,1.9
4000000000000000003,201.0,33.0,-0.4,0.3,1.0,2.0,15.5,1.1
4000000000000000004,202.0,34.0,,,,,16.0,
4000000000000000005,203.0,35.0,3.0,0.1,1.0,1.0,,0.5
4000000000000000006,26.00905,-15.93368,273.8,0.17,-1721.7,854.9,3.3,1.05
";

struct Mods(TempDir);

impl Mods {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The report, or the refusal.
    fn import(
        &self,
        name: &str,
        contents: impl AsRef<[u8]>,
        options: &[&str],
    ) -> Result<Value, String> {
        fs::write(self.path(name), contents).unwrap();
        let mut command = binary("starlens-tools");
        command.args(["import-stars", "--json"]).args(options).arg(self.path(name));
        let output = command.arg("--mods").arg(self.path("mods")).output().unwrap();
        match output.status.code() {
            Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
            Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
            _ => panic!("{output:?}"),
        }
    }

    fn stars<const N: usize>(&self, names: [&str; N]) -> [StarFacts; N] {
        let catalogue = Catalogue::load(&Assets::with_mods(&self.path("mods")).unwrap()).unwrap();
        names.map(|name| crate::real_star(name, &catalogue, BAKED.field(), 0.0))
    }
}

#[track_caller]
fn assert_at(star: &StarFacts, ra_deg: f64, dec_deg: f64) {
    let expected = world_from_icrf(unit_from_degrees(ra_deg, dec_deg));
    let arcsec = star.heliocentric_pc.normalize().distance(expected).to_degrees() * 3600.0;
    assert!(arcsec < 0.05, "{} is off by {arcsec}″", star.name);
}

fn counts(report: &Value) -> Value {
    json!([report["rows"], report["added"], report["merged"], report["estimated_distances"]])
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// [`GAIA`] as a binary table, written by CFITSIO.
fn gaia_fits(mods: &Mods) -> Vec<u8> {
    let rows: Vec<Vec<&str>> = GAIA.lines().map(|line| line.split(',').collect()).collect();
    let column = |(index, name): (usize, &&str)| {
        let kind = if index == 0 { ColumnDataType::LongLong } else { ColumnDataType::Double };
        ColumnDescription::new(*name).with_type(kind).create().unwrap()
    };
    let mut file = FitsFile::create(mods.path("made.fits")).open().unwrap();
    let table = file
        .create_table("STARS", &rows[0].iter().enumerate().map(column).collect::<Vec<_>>())
        .unwrap();
    let ids: Vec<i64> = rows[1..].iter().map(|row| row[0].parse().unwrap()).collect();
    table.write_col(&mut file, "source_id", &ids).unwrap();
    for (index, name) in rows[0].iter().enumerate().skip(1) {
        let values: Vec<f64> =
            rows[1..].iter().map(|row| row[index].parse().unwrap_or(f64::NAN)).collect();
        table.write_col(&mut file, *name, &values).unwrap();
    }
    drop(file);
    fs::read(mods.path("made.fits")).unwrap()
}

#[test]
fn gaia_stars_keep_their_identifiers_places_and_distances() {
    let mods = Mods::new();
    let report = mods.import("gaia.csv", GAIA, &[]).unwrap();
    assert_eq!(counts(&report), json!([6, 4, 1, 2]));
    assert_eq!(report["skipped"], json!({ "no_magnitude": { "rows": 1, "first_line": 6 } }));

    let [first, second, negative, blank, tau_ceti] = mods.stars([
        "Gaia DR3 4000000000000000001",
        "4000000000000000002",
        "gaia 4000000000000000003",
        "Gaia DR3 4000000000000000004",
        "Gaia DR3 4000000000000000006",
    ]);
    // Sixteen years of proper motion are taken back, and G becomes V.
    assert_at(&first, 150.5 - 1.6 / 3600.0 / 20.25_f64.to_radians().cos(), -20.25 + 0.8 / 3600.0);
    assert!(
        (first.magnitude_v - 12.152).abs() < 0.002 && (first.temperature_k - 5770.0).abs() < 100.0
    );
    assert!(second.magnitude_v > 14.0);
    [first, second].iter().for_each(|star| assert_near(star.heliocentric_pc.length(), 80.0, 1e-6));
    assert_at(&blank, 202.0, 34.0);
    assert!([negative, blank].iter().all(|star| star.distance == Distance::Estimated));
    assert_eq!(tau_ceti.name, "τ Cet");
    assert_near(tau_ceti.heliocentric_pc.length(), 3.65, 0.001);
}

#[test]
fn every_form_of_one_table_gives_the_same_stars() {
    let mods = Mods::new();
    let fits = gaia_fits(&mods);
    let forms: [Vec<u8>; 7] = [
        GAIA.into(),
        gzip(GAIA.as_bytes()),
        gzip(&fits),
        fits,
        format!(
            "\u{feff}My stars\r\n\r\n{}",
            GAIA.replace(',', ";").replace('.', ",").replace('\n', "\r\n")
        )
        .into(),
        GAIA.replace(",,", ",null,").replace(',', "\t").to_uppercase().into(),
        format!("# %ECSV 1.0\n# ra, dec\n{}\n,,,,,,,,\n", GAIA.replace("-20", "−20")).into(),
    ];
    let written = forms.map(|form| {
        let report = mods.import("gaia.dat", form, &[]).unwrap();
        assert_eq!(counts(&report), json!([6, 4, 1, 2]));
        fs::read(report["written"].as_str().unwrap()).unwrap()
    });
    assert!(written.iter().all(|bytes| *bytes == written[0]));
}

#[test]
fn hyg_is_in_hours_and_marks_unknown_distances() {
    let hyg = "\
id,hip,hd,bf,proper,ra,dec,dist,pmra,pmdec,mag,ci
0,,,,Sol,0.0,0.0,0.0,0,0,-26.7,0.656
1,32349,48915,9Alp CMa,Dog Star,6.752481,-16.716116,2.6371,-546.01,-1223.08,-1.44,0.009
2,,900001.0,,Far Away,10.0,45.0,100000.0000,0,0,11.0,
3,,,99Kap1Vul,\"Here, Too\",20.0,25.0,500.0,0,0,12.0,1.0
3,,,,Again,21.0,25.0,500.0,0,0,12.0,1.0
4,,,,Cut short,22.0
";
    let mods = Mods::new();
    let report = mods.import("hyg.csv", hyg, &[]).unwrap();
    assert_eq!(counts(&report), json!([6, 2, 1, 1]));
    let reasons: Vec<_> = report["skipped"].as_object().unwrap().keys().collect();
    assert_eq!(reasons, ["ragged", "repeated", "sun"]);
    let [sirius, far, named] = mods.stars(["dog star", "HD 900001", "kappa1 Vulpeculae"]);
    assert_eq!(sirius.name, "Sirius");
    assert_at(&far, 150.0, 45.0);
    assert!(far.distance == Distance::Estimated && far.heliocentric_pc.length() < 5000.0);
    assert_eq!(mods.stars(["HYG 3"])[0], named);
    assert_eq!(named.name, "Here, Too");
    assert_near(named.heliocentric_pc.length(), 500.0, 1e-6);
}

#[test]
fn vizier_states_its_units_in_text_and_in_ascii_fits() {
    let text = "\
#Column\tRAJ2000\t(A10)\tRight ascension
HR;RAJ2000;DEJ2000;Vmag;Parallax
 ;\"h:m:s\";\"d:m:s\";mag;arcsec
----;----------;---------;-----;------
9901;10 30 00.0;-00 30 00;11.50; 0.050
9902;          ;         ;11.00;
";
    let header = |cards: &str| {
        let card = |card: &str| match card.split_once('=') {
            Some((key, value)) => format!("{key:8}= {value:70}"),
            None => format!("{card:80}"),
        };
        format!("{:2880}", cards.split(';').map(card).collect::<String>())
    };
    let fits = header("SIMPLE=T;BITPIX=8;NAXIS=0;END")
        + &header(
            "XTENSION='TABLE';BITPIX=8;NAXIS=2;NAXIS1=28;NAXIS2=2;TFIELDS=5;\
             TTYPE1='HR';TFORM1='I4';TBCOL1=1;TTYPE2='RAJ2000';TFORM2='F6.2';TBCOL2=6;\
             TTYPE3='DEJ2000';TFORM3='F5.2';TBCOL3=13;TTYPE4='Vmag';TFORM4='F4.1';TBCOL4=19;\
             TTYPE5='Plx';TFORM5='F5.3';TBCOL5=24;TUNIT5='arcsec';END",
        )
        + &format!("{:28}{:2852}", "9901 157.50 -0.50 11.5 0.050", "9902              11.0");
    for form in [text, &fits] {
        let mods = Mods::new();
        let report = mods.import("asu.tsv", form, &[]).unwrap();
        assert_eq!(report["skipped"]["no_position"]["rows"], 1);
        let [star] = mods.stars(["HR 9901"]);
        assert_at(&star, 157.5, -0.5);
        assert_near(star.heliocentric_pc.length(), 20.0, 1e-6);
    }
}

#[test]
fn a_better_parallax_replaces_an_estimate_and_a_second_copy_adds_nothing() {
    let mods = Mods::new();
    let table =
        "ra,dec,parallax,parallax_error,Vmag\n84.05339,-1.20192,2.5,0.1,1.7\n300,10,5,0.1,13\n";
    assert_eq!(counts(&mods.import("one.csv", table, &[]).unwrap()), json!([2, 1, 1, 0]));
    assert_eq!(counts(&mods.import("two.csv", table, &[]).unwrap()), json!([2, 0, 2, 0]));
    assert_eq!(mods.import("one.csv", table, &[]).unwrap()["replaced"], true);
    let [alnilam, first, second] = mods.stars(["Alnilam", "one row 2", "two row 2"]);
    assert_eq!((alnilam.distance, first), (Distance::Measured, second));
    assert_near(alnilam.heliocentric_pc.length(), 400.0, 1e-5);
}

#[test]
fn a_refused_file_says_why_and_changes_nothing() {
    let mods = Mods::new();
    let (zipped, fits) = (gzip(GAIA.as_bytes()), gaia_fits(&mods));
    let in_hours = "ra,dec,mag\n10.5,20,12\n";
    let refusals: [(Vec<u8>, &str); 14] = [
        (vec![], "it is empty"),
        ("a,b\n1,2\n".into(), "no line names both coordinates"),
        ("ra,dec\n100,2\n".into(), "no column of magnitudes"),
        ("ra,dec,mag\n".into(), "headings but no rows"),
        ("ra,dec,mag\n100,95,3\n".into(), "1 with coordinates off the sky (first on line 2)"),
        (in_hours.into(), "--ra-unit"),
        ("ra,dec,mag,parallax\n100,20,12,0.05\n".into(), "--parallax-unit"),
        ("ra,dec,mag,plx [furlong]\n100,20,12,5\n".into(), "`plx` is in `furlong`"),
        (
            GAIA.replace("4000000000000000002", "4.0E+18").into(),
            "stars.csv:3: the identifier `4.0E+18` has lost",
        ),
        (zipped[..zipped.len() - 9].into(), "ends too soon"),
        (fits[..2 * 2880 + 100].into(), "ends too soon"),
        ("ra,dec,mag\n99,1,9\n99,(2),9\n99,(3),9\n".into(), "2 rows have text where a number"),
        ("ra,dec,Vmag,Plx\n100,20,9,0.05\n".into(), "--parallax-unit"),
        ("ra,dec,dist,mag,spect\n10.5,41,50,9,G2\n".into(), "--ra-unit"),
    ];
    for (contents, cause) in &refusals {
        let message = mods.import("stars.csv", contents, &[]).unwrap_err();
        assert!(message.contains(cause), "{message}");
        assert!(!mods.path("mods").exists());
    }

    let again = || mods.import("stars.csv", in_hours, &["--ra-unit", "hours"]);
    let report = again().unwrap();
    mods.import("stars.csv", &refusals[9].0, &[]).unwrap_err();
    assert_at(&mods.stars(["stars row 1"])[0], 157.5, 20.0);

    let written = report["written"].as_str().unwrap();
    fs::write(written, "someone's notes").unwrap();
    assert!(again().unwrap_err().contains("not a Starlens star catalogue"));
    assert_eq!(fs::read(written).unwrap(), b"someone's notes");
}

#[test]
fn two_exports_of_one_name_are_both_kept_each_under_its_release() {
    let mods = Mods::new();
    let table = |designation: &str, ra: u32| {
        format!("designation,ra,dec,parallax,phot_g_mean_mag\n{designation},{ra},-40,0.06,12\n")
    };
    let names = ["Gaia DR2 666666666666666666", "Gaia DR3 666666666666666666"];
    for (name, ra) in names.into_iter().zip([100, 200]) {
        assert_eq!(mods.import("result.csv", table(name, ra), &[]).unwrap()["replaced"], false);
    }
    let [second, third] = mods.stars(names);
    assert_at(&second, 100.0, -40.0);
    assert_at(&third, 200.0, -40.0);
    assert_eq!((second.name.as_str(), second.distance), (names[0], Distance::Estimated));
}
