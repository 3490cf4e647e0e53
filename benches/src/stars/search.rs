//! Search as you type, among 2.5 million named stars.

use std::hint::black_box;
use std::time::Instant;

use bytemuck::Zeroable;
use glam::Vec3;
use starlens::universe::stars::{Catalogue, StarFile, StarRecord};

use super::percentile;
use crate::row::Row;

const STARS: u32 = 2_500_000;

/// Our time is the slowest keystroke's. The peer tests every name for the typed prefix.
pub fn measure() -> anyhow::Result<Row> {
    let star = |id: u32| StarRecord { id: id.into(), position_pc: Vec3::ONE, ..Zeroable::zeroed() };
    let name = |id: u32| (id, format!("TYC {}-{}-1", id / 263, id % 263).into());
    let mut file = StarFile {
        prefix: "Row".into(),
        stars: (0..STARS).map(star).collect(),
        names: (0..STARS).map(name).collect(),
        ..StarFile::default()
    };
    file.sort_names();
    let typed = "TYC 4711-42-1";
    let began = Instant::now();
    black_box(file.names.iter().filter(|(_, name)| name.starts_with(typed)).count());
    let peer_ms = began.elapsed().as_secs_f64() * 1000.0;

    let catalogue = Catalogue::new(vec![file]);
    anyhow::ensure!(catalogue.find(typed).is_some(), "`{typed}` was not found");
    let keystroke = |length| {
        let began = Instant::now();
        black_box((catalogue.find(&typed[..length]), catalogue.complete(&typed[..length], 10)));
        began.elapsed().as_secs_f64() * 1000.0
    };
    let mut ms: Vec<f64> = (1..=typed.len()).map(keystroke).collect();
    let figures = [("median_ms", percentile(&mut ms, 50))].into();
    Ok(Row {
        case: "search, 2.5 million names".into(),
        peer: "scan",
        ours_ms: percentile(&mut ms, 100),
        peer_ms,
        figures,
    })
}
