//! A field's maps averaged over squares. Samples at points would miss most of a clumpy map's light.

use glam::{DVec2, IVec2};
use rayon::prelude::*;
use starlens_engine::galaxy::Field;
use starlens_engine::galaxy::field::MOST_MAPS;
use starlens_engine::galaxy::field::record::MapSource;
use starlens_engine::stars::STEPS_PER_PC;

/// The smallest squares are 64 pc wide, and the largest 4,096 pc.
const FINEST_LOG2: u8 = 10;
const LEVELS: u8 = 7;
const SAMPLES_A_SIDE: u32 = 3;
const MOST_REACH_PC: f64 = 32_768.0;

type Maps = [f32; MOST_MAPS];

/// Means over the squares of the block grid. It is empty for a field whose maps are smooth.
#[derive(Debug, Default)]
pub struct MapMeans {
    /// For each size of square, how many lie either side of the axis, and their rows.
    levels: Vec<(i32, Vec<Maps>)>,
}

impl MapMeans {
    /// Averages a field's maps, if any is grown in detail.
    pub fn new(field: &Field) -> Self {
        if !field.record().maps.iter().any(|map| matches!(map.source, MapSource::Structure(_))) {
            return Self::default();
        }
        let width_pc = f64::from(1 << FINEST_LOG2) / STEPS_PER_PC;
        let coarsest = 1 << (LEVELS - 1);
        let reach_pc = field.bounds().radius_pc.min(MOST_REACH_PC);
        let half = (reach_pc / width_pc / f64::from(coarsest)).ceil() as i32 * coarsest;
        let finest = tabulate(half, |square| {
            mean((0..SAMPLES_A_SIDE.pow(2)).map(|index| {
                let place =
                    DVec2::new((index % SAMPLES_A_SIDE).into(), (index / SAMPLES_A_SIDE).into());
                let xz_pc =
                    (square.as_dvec2() + (place + 0.5) / f64::from(SAMPLES_A_SIDE)) * width_pc;
                field.maps_at(xz_pc).map(|value| value as f32)
            }))
        });
        let mut means = Self { levels: vec![(half, finest)] };
        for level in 1..usize::from(LEVELS) {
            let quarters = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
            let coarser = tabulate(half >> level, |square| {
                mean(
                    quarters
                        .iter()
                        .filter_map(|quarter| means.square(level - 1, square * 2 + quarter)),
                )
            });
            means.levels.push((half >> level, coarser));
        }
        means
    }

    /// The means over the square of this width, in steps, that holds a point.
    pub fn around(&self, xz_pc: DVec2, width_log2: u8) -> Option<[f64; MOST_MAPS]> {
        let level = width_log2.checked_sub(FINEST_LOG2)?.min(LEVELS - 1);
        let square = (xz_pc * STEPS_PER_PC).floor().as_ivec2() >> (FINEST_LOG2 + level);
        Some(self.square(level.into(), square)?.map(f64::from))
    }

    fn square(&self, level: usize, square: IVec2) -> Option<Maps> {
        let (half, rows) = self.levels.get(level)?;
        let at = square + *half;
        let is_inside = at.min_element() >= 0 && at.max_element() < 2 * half;
        is_inside.then(|| rows[(at.y * 2 * half + at.x) as usize])
    }
}

fn tabulate(half: i32, value: impl Fn(IVec2) -> Maps + Sync) -> Vec<Maps> {
    let square = |index: i32| IVec2::new(index % (2 * half), index / (2 * half)) - half;
    (0..4 * half * half).into_par_iter().map(|index| value(square(index))).collect()
}

fn mean(values: impl Iterator<Item = Maps>) -> Maps {
    let (sum, count) = values.fold(([0.0; MOST_MAPS], 0.0), |(sum, count), value| {
        (std::array::from_fn(|map| sum[map] + value[map]), count + 1.0)
    });
    sum.map(|sum| sum / count)
}
