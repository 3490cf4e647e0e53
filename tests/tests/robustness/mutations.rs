//! Every parser of ours, on seeded mutations of a good input. Each may refuse, and none may panic
//! or allocate without bound.

use std::fs;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytemuck::Zeroable;
use flate2::Compression;
use glam::{DVec3, UVec2, UVec3, Vec3};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use starlens::atlas::Atlas;
use starlens::observatory::Observatory;
use starlens::photo::stored_view;
use starlens::store::Bookmarks;
use starlens::tour::Tour;
use starlens::universe::stars::{Catalogue, StarFile, StarRecord};
use starlens::universe::{Constellation, Instant, System};
use starlens::view::View;
use starlens_engine::files::{Assets, TomlFile};
use starlens_engine::galaxy::field::deep_sky;
use starlens_engine::galaxy::field::dust_cube::{DustCube, Header};
use starlens_engine::galaxy::field::local_dust::{LocalDust, SHELLS, SkyMaps};
use starlens_engine::scene::Layout;
use starlens_engine::sensor::parse_number;
use starlens_tests::{binary, universe};
use xxhash_rust::xxh3::xxh3_64;

use crate::{fits, outcome, small_render};

/// Far more than any of these small inputs needs.
const MOST_BYTES: u64 = 64 << 20;
/// What tends to break arithmetic, in place of a number.
const NUMBERS: [&str; 12] = [
    "0",
    "-1",
    "nan",
    "inf",
    "-inf",
    "1e308",
    "1e-320",
    "0.5",
    "65536",
    "4294967295",
    "9223372036854775807",
    "18446744073709551615",
];
/// What tends to break the cutting of text.
const SPLINTERS: [&str; 12] = ["\"", "\\", "[", "{", "=", ".", ",", "/", "%", "\n", "\u{0}", "é☉𝄞"];

/// Mutants of one input, the same at every run.
fn mutants(good: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[12; 32]);
    let mut below = move |bound: usize| rng.next_u32() as usize % bound.max(1);
    (0..count).map(move |_| {
        let mut bytes = good.to_vec();
        for _ in 0..=below(2) {
            let at = below(bytes.len());
            let end = bytes.len().min(at + 1 + below(12));
            let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
            let digit = at + bytes[at..].iter().take_while(|it| !it.is_ascii_digit()).count();
            let first = digit - bytes[..digit].iter().rev().take_while(|it| is_numeric(it)).count();
            let number =
                first..digit + bytes[digit..].iter().take_while(|it| is_numeric(it)).count();
            let (span, with) = match below(10) {
                0 => (at..bytes.len(), Vec::new()),
                1 => (at..end, Vec::new()),
                2 => (at..at, bytes[at..end].to_vec()),
                3 => (at..end, vec![[0, 0x7f, 0xff][below(3)]; end - at]),
                4 => (at..end, (at..end).map(|_| below(256) as u8).collect()),
                5 => (at..at, SPLINTERS[below(SPLINTERS.len())].into()),
                _ => (number, NUMBERS[below(NUMBERS.len())].into()),
            };
            bytes.splice(span, with);
        }
        bytes
    })
}

/// `parse` says whether it accepted. It must accept the good input and refuse some mutant.
fn survives(good: &[u8], count: usize, parse: impl Fn(&[u8]) -> bool) {
    assert!(parse(good), "the good input was refused");
    let mut refused = 0;
    for mutant in mutants(good, count) {
        let mut accepted = None;
        let heap = allocation_counter::measure(|| {
            accepted = catch_unwind(AssertUnwindSafe(|| parse(&mutant))).ok();
        });
        let shown = || String::from_utf8_lossy(&mutant[..mutant.len().min(3000)]);
        assert!(heap.bytes_max < MOST_BYTES, "{} bytes for:\n{}", heap.bytes_max, shown());
        refused += usize::from(!accepted.unwrap_or_else(|| panic!("it panicked on:\n{}", shown())));
    }
    assert!(refused > 0, "nothing was refused");
}

fn survives_as_text(good: &str, count: usize, parse: impl Fn(&str) -> bool) {
    survives(good.as_bytes(), count, |bytes| parse(&String::from_utf8_lossy(bytes)));
}

fn shipped(path: &str) -> String {
    Assets::shipped().text(path).unwrap()
}

fn modded(path: &str, text: &str) -> Assets {
    Assets::shipped().with_text(path, "mutant", text)
}

fn example_view() -> View {
    View::load(&Assets::shipped(), "dark-sky", &["galaxy.field=v4".into()]).unwrap()
}

/// What is accepted must open at a real place, and be written again as itself.
fn opens(view: View) -> bool {
    assert_eq!(View::parse(&TomlFile::new("", view.to_toml())).as_ref(), Ok(&view));
    let Ok(observatory) = Observatory::new(universe(), &view) else { return false };
    let camera = observatory.camera(view.projection());
    assert!(camera.position_pc.is_finite() && camera.orientation.is_finite());
    true
}

#[test]
fn views_links_and_sets() {
    let (view, assets) = (example_view(), Assets::shipped());
    let parse = |text: &str| View::parse(&TomlFile::new("", text)).is_ok_and(opens);
    survives_as_text(&view.to_toml(), 1000, parse);
    survives_as_text(&view.to_link(), 500, |link| View::load(&assets, link, &[]).is_ok_and(opens));
    for set in ["camera.position_pc=[1, 2, 3]", "lens.shutter_s=1/250", "galaxy.seed=7"] {
        survives_as_text(set, 150, |set| view.with_sets(&[set.into()]).is_ok_and(opens));
    }
}

#[test]
fn times_numbers_and_searches() {
    for time in ["2027-08-02T10:06:41.5+0200", "0001-01-01 00:00 TDB"] {
        survives_as_text(time, 1000, |text| {
            text.parse::<Instant>().map(|it| it.to_string()).is_ok()
        });
    }
    survives_as_text("f/2,8", 1000, |text| parse_number(text).is_ok());
    let universe = universe().in_galaxy(&example_view().galaxy);
    let atlas = Atlas::new(&Assets::shipped(), &universe).unwrap();
    let now = View::default().time;
    let generated = universe.neighbours(DVec3::X * -4000.0, 20.0, 1, now).remove(0).designation;
    for name in ["α¹ Centauri", "HIP 71683", &generated] {
        survives_as_text(name, 150, |name| atlas.find(name, &universe, now).is_ok());
    }
}

#[test]
fn tours() {
    let tour = "[[keyframe]]\njourney = 0.25\nhold_s = 1\n[[keyframe]]\ntime = 2031-06-02\n\
        travel_s = 2\nhold_s = 3\ncaption = 'Io'\ncamera = { body = 'Io', height_km = 9 }\n\
        lens = { fov_deg = 20, focus_m = 5 }";
    survives_as_text(tour, 80, |text| {
        let file = TomlFile::new("", text);
        let Ok(tour) = Tour::from_file(&Assets::shipped(), &file, &[]) else { return false };
        let mut observatory = Observatory::new(universe(), tour.opening()).unwrap();
        let moment = |step| tour.view_at(f64::from(step) * 0.7, &mut observatory).unwrap();
        (0..6).map(moment).all(opens)
    });
}

#[test]
fn the_records_of_a_mod() {
    let path = "data/layouts/temporal.toml";
    survives_as_text(&shipped(path), 300, |text| Layout::load(&modded(path, text), path).is_ok());
    let objects = shipped("data/deep-sky/nearby.toml");
    survives_as_text(&objects, 150, |text| deep_sky::read(&TomlFile::new("", text)).is_ok());
    let path = "data/bodies/planets.toml";
    survives_as_text(&shipped(path), 150, |text| {
        let Ok(system) = System::solar(&modded(path, text)) else { return false };
        let now = View::default().time;
        assert!(system.ids().all(|id| system.offset_m(id, now).is_finite()));
        true
    });
    let figure = "version = 1\n[[figure]]\nname = 'Belt'\npaths = [['HIP 26727', 'Mintaka']]";
    survives_as_text(figure, 100, |text| {
        let assets = modded("data/constellations/western.toml", text);
        Constellation::load_all(&assets, universe().catalogue()).is_ok()
    });
}

#[test]
fn packed_stars() {
    let star = |id| StarRecord { id, position_pc: Vec3::ONE, ..Zeroable::zeroed() };
    let file = StarFile {
        prefix: "Row".into(),
        stars: (1..4).map(star).collect(),
        names: vec![(1, "Bélénos".into()), (0, "α Cen".into())],
        duplicates: vec![(0, "Row 2".into())],
        ..StarFile::default()
    };
    let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
    file.write(&mut packed, Compression::fast()).unwrap();
    flate2::read::GzDecoder::new(&*packed).read_to_end(&mut unpacked).unwrap();
    let parse = |bytes: &[u8]| {
        let Ok(file) = StarFile::read(bytes, "") else { return false };
        let catalogue = Catalogue::new(vec![file.clone(), file]);
        catalogue.drawn();
        catalogue.stars().all(|star| !catalogue.names(star).is_empty())
    };
    survives(&packed, 200, parse);
    // The checksum stops nearly all of those, so these are packed again with a true one.
    survives(&unpacked, 1000, |bytes| parse(&fits::gzip(bytes)));
}

#[test]
fn packed_dust() {
    let header = Header {
        source: "a.fits".into(),
        source_xxh128: "0".repeat(32),
        size: UVec3::splat(2),
        corner_uvw_pc: DVec3::splat(-20.0),
        cell_pc: DVec3::splat(20.0),
    };
    let mut cube = Vec::new();
    DustCube::write(&mut cube, &header, [(1.0, 1.0); 8].into_iter()).unwrap();
    survives(&cube, 2000, |bytes| DustCube::read(bytes, "").is_ok());
    let values = [0.5; 32 * SHELLS];
    let maps = |count: usize| SkyMaps { size: UVec2::new(8, 4), values: &values[..32 * count] };
    let local = LocalDust::encode(maps(SHELLS), maps(1)).unwrap();
    // Each mutant is given a true checksum, or none would get past it.
    survives(&local[..local.len() - size_of::<u64>()], 500, |bytes| {
        LocalDust::decode(&[bytes, &xxh3_64(bytes).to_le_bytes()].concat()).is_ok()
    });
}

#[test]
fn photos_and_bookmarks() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.png", "a.jpg", "a.exr", "a.fits"] {
        let mut render = binary("starlens");
        assert_eq!(outcome(render.current_dir(&folder).args(small_render(name))).0, Some(0));
        let path = folder.path().join(name);
        // The headers are what is read, so they should take the damage.
        let photo = fs::read(&path).unwrap();
        let (head, rest) =
            photo.split_at(photo.len().min(if name == "a.fits" { 5000 } else { 1500 }));
        survives(head, 200, |head| {
            fs::write(&path, [head, rest].concat()).unwrap();
            stored_view(&path).is_ok()
        });
    }
    let mut bookmarks = Bookmarks::open(folder.path()).0;
    let path = bookmarks.add("Mine", &example_view()).unwrap().path().to_owned();
    survives(&fs::read(&path).unwrap(), 200, |bytes| {
        fs::write(&path, bytes).unwrap();
        Bookmarks::open(folder.path()).1.is_empty()
    });
}

/// The importers are programs, which must end with 0 or 1.
#[test]
fn imports() {
    let stars = "source_id,ra,dec,parallax,parallax_error,pmra,pmdec,phot_g_mean_mag,bp_rp\n\
        41,150.5,-20.25,12.5,0.02,100.0,-50.0,12.0,0.82\n42,201.0,33.0,0.4,0.3,1.0,2.0,15.5,1.1\n";
    let cards = "STEP=20;SUN_POSX=1.5;SUN_POSY=1.5;SUN_POSZ=1.5;UNIT='A0(550nm)/parsec'";
    let cube = fits::primary(-32, &[3, 3, 3], cards, &[0.01; 27]);
    let header_bytes = cube.windows(4).position(|word| word == b"END ").unwrap();
    for (command, name, (head, rest)) in [
        ("import-stars", "a.csv", (stars.as_bytes(), &[][..])),
        ("import-dust", "a.fits", cube.split_at(header_bytes)),
    ] {
        survives(head, 15, |mutant| {
            let folder = tempfile::tempdir().unwrap();
            // A FITS header is all cards of one width, which a change of length would only jumble.
            let mutant = if rest.is_empty() { mutant.to_vec() } else { in_cards(head, mutant) };
            fs::write(folder.path().join(name), [&mutant, rest].concat()).unwrap();
            let mut import = binary("starlens-tools");
            let (code, said) =
                outcome(import.current_dir(&folder).args([command, name, "--mods", "m"]));
            assert!(matches!(code, Some(0 | 1)), "{said}");
            code == Some(0)
        });
    }
}

/// `good` with its first damaged card as the mutant has it.
fn in_cards(good: &[u8], mutant: &[u8]) -> Vec<u8> {
    const CARD_BYTES: usize = 80;
    let mut cards: Vec<_> = good.chunks(CARD_BYTES).collect();
    let mut pairs = cards.iter_mut().zip(mutant.chunks_exact(CARD_BYTES));
    if let Some((card, damaged)) = pairs.find(|(card, damaged)| *card != damaged) {
        *card = damaged;
    }
    cards.concat()
}
