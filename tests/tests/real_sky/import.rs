//! `starlens-tools import-dust`, and the cube in the reference and the march.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use fitsio::FitsFile;
use fitsio::images::{ImageDescription, ImageType};
use glam::{DVec3, UVec2, UVec3};
use serde_json::{Value, json};
use starlens_engine::files::Assets;
use starlens_engine::galaxy::march::{EyeParams, Quality};
use starlens_engine::galaxy::reference::RayOptions;
use starlens_engine::galaxy::{BakedField, Field, FieldOptions};
use starlens_tests::{binary, runner};
use tempfile::TempDir;

use crate::fits::{extension, gzip, primary, quantised, table};
use crate::{SUN_PC, edited_v4, looking, march_nw, misplaced, rays};

const SHAPE: [usize; 3] = [21, 17, 13];
const STEP_PC: f64 = 20.0;
const BY_STEP: &str = "STEP=20;SUN_POSX=10.5;SUN_POSY=8.5;SUN_POSZ=6.5;UNIT='A0(550nm)/parsec'";
const BY_WCS: &str = "CRPIX1=1;CRPIX2=1;CRPIX3=1;CRVAL1=-200;CRVAL2=-160;CRVAL3=-120;\
    CDELT1=20;CDELT2=20;CDELT3=2.0D1;CUNIT1='pc';CUNIT2='pc';CUNIT3='pc';\
    CUNIT='E of Zhang, Green, and Rix (2023)'";
/// The centre of a cell that was not measured.
const HOLE_PC: DVec3 = DVec3::new(60.0, -40.0, 20.0);
const DEPTH_PER_MAG: f64 = 0.4 * std::f64::consts::LN_10;

/// Rises differently along each axis, so that a swapped or mirrored one shows.
fn slope_mag_per_pc(uvw_pc: DVec3) -> f64 {
    0.01 + uvw_pc.dot(DVec3::new(1e-5, 2e-5, -3e-5))
}

/// A cube centred on the Sun.
fn sampled(shape: [usize; 3], step_pc: f64, value: impl Fn(DVec3) -> f64) -> Vec<f64> {
    let size = UVec3::from(shape.map(|cells| cells as u32));
    let cell = |i: u32| UVec3::new(i % size.x, i / size.x % size.y, i / (size.x * size.y));
    let centre_pc = |i| (cell(i).as_dvec3() - (size - 1).as_dvec3() / 2.0) * step_pc;
    (0..size.element_product()).map(|i| value(centre_pc(i))).collect()
}

/// The slope, as stored with a scale and a zero, and with `blank` in the hole.
fn slope(scale: f64, zero: f64, blank: f64) -> Vec<f64> {
    sampled(SHAPE, STEP_PC, |at| {
        if at == HOLE_PC { blank } else { (slope_mag_per_pc(at) - zero) / scale }
    })
}

fn plain() -> Vec<u8> {
    primary(-32, &SHAPE, BY_STEP, &slope(1.0, 0.0, f64::NAN))
}

fn extinction_mag_per_pc(field: &Field, uvw_pc: DVec3) -> f64 {
    field.extinction_per_pc(SUN_PC + DVec3::new(uvw_pc.x, uvw_pc.z, -uvw_pc.y)) / DEPTH_PER_MAG
}

struct Mods(TempDir);

impl Mods {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn cube_path(&self) -> PathBuf {
        self.0.path().join("data/dust/imported.cube")
    }

    /// The report, or the refusal. The file's name is one that cfitsio would misread.
    fn import(&self, bytes: &[u8], options: &[&str]) -> Result<Value, String> {
        let file = self.0.path().join("my cube (1)[2].fits");
        fs::write(&file, bytes).unwrap();
        let mut command = binary("starlens-tools");
        command.arg("import-dust").arg(file).arg("--mods").arg(self.0.path()).arg("--json");
        let output = command.args(options).output().unwrap();
        match output.status.code() {
            Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
            Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
            _ => panic!("{output:?}"),
        }
    }

    fn assets(&self) -> Assets {
        Assets::with_mods(self.0.path()).unwrap()
    }

    fn field(&self, dust_scale: f64) -> Field {
        edited_v4(self.assets(), &[("[dust]", "[dust]\ncube = \"imported\"")], dust_scale)
    }
}

fn rice() -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("rice.fits");
    let mut file =
        FitsFile::create(format!("{}[compress R 8,5,3]", path.display())).open().unwrap();
    let description = ImageDescription { data_type: ImageType::Long, dimensions: &[13, 17, 21] };
    let hdu = file.create_image("DUST", &description).unwrap();
    let codes: Vec<i32> = slope(1e-9, 0.0, -1.0).iter().map(|&code| code as i32).collect();
    hdu.write_image(&mut file, &codes).unwrap();
    for (key, value) in [("STEP", 20.0), ("SUN_POSX", 10.5), ("SUN_POSY", 8.5), ("SUN_POSZ", 6.5)] {
        hdu.write_key(&mut file, key, value).unwrap();
    }
    hdu.write_key(&mut file, "BLANK", -1).unwrap();
    hdu.write_key(&mut file, "BUNIT", "nanomag/pc").unwrap();
    drop(file);
    let bytes = fs::read(path).unwrap();
    assert!(bytes.windows(6).any(|word| word == b"RICE_1"));
    bytes
}

#[test]
fn every_encoding_gives_the_same_dust() {
    let (empty, nan) = (primary(8, &[], "", &[]), f64::NAN);
    let scaled = |bitpix, scale: f64, zero: f64, blank: f64| {
        let cards = format!("{BY_STEP};BSCALE={scale:E};BZERO={zero:E};BLANK={blank}");
        primary(bitpix, &SHAPE, &cards, &slope(scale, zero, blank))
    };
    let in_e = slope(2.8, 0.0, nan);
    let turned = sampled([13, 21, 17], STEP_PC, |at| match DVec3::new(-at.y, at.z, at.x) {
        HOLE_PC => nan,
        at => 1000.0 * slope_mag_per_pc(at),
    });
    let turned_cards = "CTYPE1='Z';CTYPE2='X';CTYPE3='Y';CRPIX1=7;CRPIX2=11;CRPIX3=9;CRVAL1=0;\
        CRVAL2=0;CRVAL3=0;CD1_1=0.02;CD2_2=-20;CD3_3=20;CUNIT1='kpc';CUNIT2='pc';CUNIT3='PC';\
        BUNIT='mag kpc-1'";
    let files = [
        ("floats", plain()),
        ("gzip", gzip(&plain())),
        ("bytes", scaled(8, 1e-4, 0.0, 255.0)),
        ("shorts", scaled(16, 1e-6, 0.01, -32768.0)),
        ("ints", scaled(32, 1e-10, 0.0, 7.0)),
        ("longs", scaled(64, 1e-15, 0.0, -1.0)),
        ("four axes", primary(-64, &[21, 17, 13, 1], BY_STEP, &slope(1.0, 0.0, nan))),
        ("extension", [&empty[..], &extension(-32, &SHAPE, BY_WCS, &in_e)].concat()),
        ("quantised", [&empty[..], &quantised(&SHAPE, BY_WCS, &in_e)].concat()),
        ("rice", rice()),
        ("turned", primary(-32, &[13, 21, 17], turned_cards, &turned)),
    ];
    let (mods, model) = (Mods::new(), edited_v4(Assets::shipped(), &[], 1.0));
    for (name, file) in files {
        mods.import(&file, &[]).unwrap_or_else(|refusal| panic!("{name}: {refusal}"));
        let field = mods.field(1.0);
        let [inside, outside] = [DVec3::new(-113.0, 71.0, -55.0), DVec3::new(211.0, 0.0, 0.0)];
        for (at, expected) in [
            (DVec3::ZERO, 0.01),
            (inside, slope_mag_per_pc(inside)),
            (HOLE_PC, extinction_mag_per_pc(&model, HOLE_PC)),
            (outside, extinction_mag_per_pc(&model, outside)),
        ] {
            let found = extinction_mag_per_pc(&field, at);
            assert!(
                (found / expected - 1.0).abs() < 0.006,
                "{name} at {at}: {found}, not {expected}"
            );
        }
    }
}

#[test]
fn a_large_cube_is_averaged_and_fades_in_at_its_edge() {
    let (mods, shape) = (Mods::new(), [128, 128, 96]);
    let cards = "STEP=4;SUN_POSX=64;SUN_POSY=64;SUN_POSZ=48;UNIT='mag/pc'";
    // Stripes of one cell, which picking cells instead of averaging them would not cancel.
    let striped =
        |at: DVec3| slope_mag_per_pc(at / 2.0) + 0.002 * (at.x * std::f64::consts::FRAC_PI_4).sin();
    let file = primary(-32, &shape, cards, &sampled(shape, 4.0, striped));
    let report = mods.import(&file, &["--most-cells", "30000"]).unwrap();
    assert_eq!(
        (&report["size"], &report["cell_pc"]),
        (&json!([32, 32, 24]), &json!([16.0, 16.0, 16.0]))
    );

    let field = mods.field(1.0);
    assert_eq!(field.manifest().imported_dust_xxh128.as_deref(), report["source_xxh128"].as_str());
    let at = DVec3::new(37.0, -90.0, 51.0);
    assert!((extinction_mag_per_pc(&field, at) / slope_mag_per_pc(at / 2.0) - 1.0).abs() < 0.002);
    let across: Vec<f64> =
        (190..270).map(|v| extinction_mag_per_pc(&field, DVec3::Y * f64::from(v))).collect();
    assert!(across[0] > 5.0 * across[79]);
    assert!(across.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.04 * across[0]));

    let again = mods.import(&plain(), &[]).unwrap();
    assert!(again["replaced"] == true && again["source_xxh128"] != report["source_xxh128"]);
    assert_ne!(mods.field(1.0).hash(), field.hash());
}

#[test]
fn the_march_follows_the_reference_through_a_cube() {
    const SIDE: u32 = 10;
    let (mods, mut runner) = (Mods::new(), runner());
    mods.import(&plain(), &[]).unwrap();
    let baked = Arc::new(BakedField::new(mods.field(0.7)));
    let options = RayOptions { refinement: 4.0, ..RayOptions::default() };
    for offset_pc in
        [DVec3::new(-5.0, 1.0, 2.0), DVec3::new(-500.0, 100.0, 200.0), DVec3::new(50.0, 900.0, 0.0)]
    {
        let camera = looking(
            SUN_PC + offset_pc,
            -offset_pc,
            2.0 * (200.0 / offset_pc.length()).min(1.0).atan(),
        );
        let trace = |field: &Field| -> Vec<DVec3> {
            let ray = |toward| field.ray(camera.position_pc, toward, &options).radiance_nw();
            rays(&camera, SIDE).into_iter().map(ray).collect()
        };
        let (truth, eye) = (trace(baked.field()), EyeParams::new(&camera, UVec2::splat(SIDE)));
        let [live, fine] = [Quality::Live, Quality::Fine]
            .map(|quality| misplaced(&march_nw(&mut runner, &baked, eye, quality), &truth));
        assert!(live < 0.03 && fine < 0.01, "from {offset_pc}: {live}, {fine}");
        assert!(misplaced(&trace(&edited_v4(Assets::shipped(), &[], 0.7)), &truth) > 0.2);
    }
}

#[test]
fn a_cloud_is_recovered_from_its_moments() {
    let (centre_pc, sigma_pc) = (DVec3::new(340.0, 240.0, 50.0), DVec3::new(22.0, 18.0, 14.0));
    let cloud =
        |at: DVec3| 0.001 + 0.02 * (-((at - centre_pc) / sigma_pc).length_squared() / 2.0).exp();
    let (mods, shape) = (Mods::new(), [101, 81, 31]);
    let cards = "STEP=10;SUN_POSX=50.5;SUN_POSY=40.5;SUN_POSZ=15.5;UNIT='A0(550nm)/parsec'";
    mods.import(&primary(-64, &shape, cards, &sampled(shape, 10.0, cloud)), &["--fit-clouds"])
        .unwrap();
    let [fitted, shipped] = ["v4-fitted", "v4"].map(|name| {
        Field::load(&mods.assets(), name, FieldOptions::default())
            .unwrap()
            .record()
            .dust
            .clouds
            .clone()
    });
    let aquila = &fitted[0];
    assert!(aquila.centre_uvw_pc.abs_diff_eq(centre_pc, 0.1), "{aquila:?}");
    assert!(aquila.sigma_uvw_pc.abs_diff_eq(sigma_pc, 0.1), "{aquila:?}");
    assert!((aquila.peak_mag_per_kpc - 20.0).abs() < 0.1, "{aquila:?}");
    assert_eq!(fitted[1..], shipped[1..]);
}

#[test]
fn a_refused_file_is_named_for_what_it_is_and_changes_nothing() {
    let (mods, values) = (Mods::new(), slope(1.0, 0.0, 0.0));
    let cube = |cards: &str| primary(-32, &SHAPE, cards, &values);
    let rows = table(8, &[0; 32], &[], "TFIELDS=1;TTYPE1='AV';TFORM1='1PE'");
    let (whole, zipped) = (plain(), gzip(&plain()));
    let files = [
        (primary(16, &[30, 20], "", &[1.0; 600]), "a 2D image of 30 × 20"),
        (cube("CTYPE1='RA---SIN';CTYPE2='DEC--SIN';CTYPE3='VRAD'"), "a velocity cube"),
        (cube("CTYPE1='GLON-CAR';CTYPE2='GLAT-CAR';CTYPE3='DIST'"), "GLON-CAR is an angle"),
        ([primary(8, &[], "", &[]), rows].concat(), "it is a table"),
        (whole[..whole.len() - 4000].to_vec(), "truncated"),
        (whole[..1000].to_vec(), "truncated"),
        (zipped[..zipped.len() / 2].to_vec(), "truncated"),
        (b"x,y,z,av\n".to_vec(), "not a FITS file"),
        (Vec::new(), "it is empty"),
        (cube("UNIT='mag/pc'"), "lacks CDELT1"),
        (cube(&BY_STEP.replace("STEP=20", "STEP=0")), "under 0.01 pc"),
        (cube(&format!("{BY_WCS};PC1_2=0.5")), "rotated"),
        (cube(&BY_STEP.replace("A0(550nm)/parsec", "Jy/beam")), "`Jy/beam`"),
        (primary(-32, &SHAPE, BY_STEP, &slope(1e-9, 0.0, 0.0)), "would average"),
        (primary(-32, &SHAPE, BY_STEP, &slope(f64::NAN, 0.0, f64::NAN)), "NaN or BLANK"),
    ];
    mods.import(&files[0].0, &[]).unwrap_err();
    assert!(!mods.0.path().join("data").exists());
    mods.import(&whole, &[]).unwrap();
    let before = fs::read(mods.cube_path()).unwrap();
    for (file, what) in files {
        let refusal = mods.import(&file, &["--fit-clouds"]).unwrap_err();
        assert!(refusal.contains(what) && refusal.contains("my cube"), "{what}: {refusal}");
    }
    assert!(
        fs::read(mods.cube_path()).unwrap() == before
            && !mods.0.path().join("data/fields").exists()
    );

    fs::write(mods.cube_path(), "starlens-dust-cube 2\n").unwrap();
    assert!(mods.import(&whole, &[]).unwrap_err().contains("version 2"));
    assert_eq!(fs::read(mods.cube_path()).unwrap(), b"starlens-dust-cube 2\n");
}
