//! Search as you type, with 2.5 million imported stars beside everything that ships.

use std::hint::black_box;
use std::time::Instant;

use bytemuck::Zeroable;
use flate2::Compression;
use glam::Vec3;
use starlens::atlas::Atlas;
use starlens::universe::GalaxyView;
use starlens::universe::Universe;
use starlens::universe::stars::{CATALOGUE_FOLDER, StarFile, StarRecord};
use starlens_engine::files::{Assets, create_atomically};

use super::percentile;
use crate::row::Row;

const STARS: u32 = 2_500_000;
/// Each is typed a letter at a time, and must end on the object beside it.
const TYPED: [(&str, &str); 10] = [
    ("TYC 4711-42-1", "TYC 4711-42-1"),
    ("Row 1234567", "TYC 4694-45-1"),
    ("alpha centauri", "Rigil Kentaurus"),
    ("HIP 71683", "Rigil Kentaurus"),
    ("betelguese", "Betelgeuse"),
    ("andromida galaxy", "Andromeda Galaxy"),
    ("m42", "Orion Nebula"),
    ("pleiades", "Pleiades"),
    ("saturn", "Saturn"),
    ("ursa major", "Ursa Major"),
];
/// A keystroke's time is the least of this many, which leaves out the scheduler's pauses.
const REPEATS: usize = 3;

/// Our time is the slowest keystroke's. The peer tests every name for the typed prefix.
pub fn measure() -> anyhow::Result<Row> {
    let star = |id: u32| StarRecord {
        id: id.into(),
        position_pc: Vec3::splat(100.0),
        v_mmag: 11_000,
        ..Zeroable::zeroed()
    };
    let name = |id: u32| (id, format!("TYC {}-{}-1", id / 263, id % 263).into());
    let file = StarFile {
        prefix: "Row".into(),
        stars: (0..STARS).map(star).collect(),
        names: (0..STARS).map(name).collect(),
        ..StarFile::default()
    };
    let scan = || file.names.iter().filter(|(_, name)| name.starts_with(TYPED[0].0)).count();
    let peer_ms = timed(scan).1;

    let mods = tempfile::tempdir()?;
    let path = mods.path().join(CATALOGUE_FOLDER).join("rows.stars");
    create_atomically(&path, |to| file.write(to, Compression::none()))?;
    let assets = Assets::with_mods(mods.path())?;
    let universe =
        Universe::load(&assets, &GalaxyView { field: "v4".into(), ..Default::default() })?;
    universe.field()?;
    let (atlas, index_ms) = timed(|| Atlas::new(&assets, &universe));
    let atlas = atlas?;

    let mut ms = Vec::new();
    for (typed, meant) in TYPED {
        let search = |length: usize| atlas.search(&typed[..length], &universe, universe.home(), 10);
        let found = search(typed.len()).into_iter().next().map(|hit| hit.name);
        anyhow::ensure!(found.as_deref() == Some(meant), "`{typed}` found {found:?}");
        let least = |length| (0..REPEATS).map(|_| timed(|| search(length)).1).reduce(f64::min);
        ms.extend((1..=typed.len()).filter_map(least));
    }
    let figures = [("median_ms", percentile(&mut ms, 50)), ("index_ms", index_ms)].into();
    Ok(Row {
        case: "search, 2.5 million names".into(),
        peer: "scan",
        ours_ms: percentile(&mut ms, 100),
        peer_ms,
        figures,
    })
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (black_box(work()), began.elapsed().as_secs_f64() * 1000.0)
}
