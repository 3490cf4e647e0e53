//! Finding the real stars near a place without looking at them all.

use glam::DVec3;
use rayon::prelude::*;

use super::{Catalogue, RealStar};

/// A catalogue's stars in order of their distance from the Sun at J2000.
#[derive(Debug)]
pub struct Shells {
    by_distance_pc: Vec<(f32, RealStar)>,
    fastest_pc_per_year: f64,
}

impl Shells {
    pub(super) fn new(catalogue: &Catalogue) -> Self {
        let entry = |star| (catalogue.record(star).position_pc.length(), star);
        let mut by_distance_pc: Vec<_> = catalogue.stars().map(entry).collect();
        let speeds = by_distance_pc.par_iter().map(|&(_, star)| {
            let record = catalogue.record(star);
            record.position_at_pc(1.0).distance(record.position_at_pc(0.0))
        });
        let fastest_pc_per_year = speeds.reduce(|| 0.0, f64::max);
        by_distance_pc.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Self { by_distance_pc, fastest_pc_per_year }
    }

    /// Every star within `radius_pc` of a heliocentric place, and others as far from the Sun.
    pub fn perhaps_near(
        &self,
        from_sun_pc: DVec3,
        radius_pc: f64,
        years_since_j2000: f64,
    ) -> impl Iterator<Item = RealStar> {
        let middle_pc = from_sun_pc.length();
        let rounding_pc = 4.0 * f64::from(f32::EPSILON) * middle_pc;
        let reach_pc = radius_pc + rounding_pc + self.fastest_pc_per_year * years_since_j2000.abs();
        let [first, end] = [middle_pc - reach_pc, middle_pc + reach_pc]
            .map(|edge_pc| self.by_distance_pc.partition_point(|it| f64::from(it.0) < edge_pc));
        self.by_distance_pc[first..end].iter().map(|it| it.1)
    }
}
