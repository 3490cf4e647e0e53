//! Finds what lies near a direction.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;
use rayon::prelude::*;

/// No more than this many are examined in each zone, so that a dense field takes linear time.
const MOST_IN_ZONE: usize = 64;

/// Directions sorted into zones of latitude, and by longitude within each.
pub struct Neighbours {
    radius_rad: f32,
    /// The zone above the longitude, then the index of the direction.
    entries: Vec<(u64, u32)>,
    /// Where each zone begins among the entries, so that a search stays within a few pages.
    zone_starts: Vec<usize>,
}

impl Neighbours {
    /// Prepares to search within an angle.
    pub fn new(directions: impl IndexedParallelIterator<Item = Vec3>, radius_rad: f32) -> Self {
        let entry = |(index, direction)| {
            let (zone, longitude) = locate(direction, radius_rad);
            (key(zone, longitude), index as u32)
        };
        let mut entries: Vec<_> = directions.enumerate().map(entry).collect();
        entries.par_sort_unstable();
        let start = |zone| entries.partition_point(|entry| entry.0 < key(zone, 0));
        let zone_starts = (0..locate(Vec3::Y, radius_rad).0 + 3).map(start).collect();
        Self { radius_rad, entries, zone_starts }
    }

    /// Every index, neighbours together. Searching in this order keeps to the cache.
    pub fn order(&self) -> impl IndexedParallelIterator<Item = usize> {
        self.entries.par_iter().map(|&(_, index)| index as usize)
    }

    /// The indices within the angle of a direction, and some a little beyond.
    pub fn near(&self, direction: Vec3) -> impl Iterator<Item = usize> {
        let (zone, longitude) = locate(direction, self.radius_rad);
        let narrowest = direction.x.hypot(direction.z) - self.radius_rad;
        let half_turns = (self.radius_rad / TAU / narrowest.max(1e-9)).min(0.499);
        let half_span = (f64::from(half_turns) * f64::from(u32::MAX)) as u32;
        let (west, east) = (longitude.wrapping_sub(half_span), longitude.wrapping_add(half_span));
        let spans = match west <= east {
            true => [Some((west, east)), None],
            false => [Some((west, u32::MAX)), Some((0, east))],
        };
        (zone - 1..=zone + 1).flat_map(move |zone| {
            spans.into_iter().flatten().flat_map(move |(west, east)| {
                let [start, end] = [zone, zone + 1].map(|zone| self.zone_starts[zone as usize]);
                let entries = &self.entries[start..end];
                let from = |longitude| entries.partition_point(|it| it.0 < key(zone, longitude));
                let within = |first: usize| {
                    let entries = entries[first..].iter().take(MOST_IN_ZONE);
                    entries.take_while(move |entry| entry.0 <= key(zone, east))
                };
                let mut first = from(west);
                if within(first).count() == MOST_IN_ZONE {
                    first = first
                        .max(from(longitude.clamp(west, east)).saturating_sub(MOST_IN_ZONE / 2));
                }
                within(first).map(|entry| entry.1 as usize)
            })
        })
    }
}

fn locate(direction: Vec3, zone_rad: f32) -> (u32, u32) {
    let latitude_rad = direction.y.atan2(direction.x.hypot(direction.z));
    let turns = f64::from(direction.z.atan2(direction.x) / TAU) + 0.5;
    (1 + ((latitude_rad + FRAC_PI_2) / zone_rad) as u32, (turns * f64::from(u32::MAX)) as u32)
}

fn key(zone: u32, longitude: u32) -> u64 {
    u64::from(zone) << 32 | u64::from(longitude)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_full_search_finds() {
        let directions: Vec<Vec3> = (0..3000)
            .map(|index| {
                let (height, turn) =
                    (1.0 - (index as f32 + 0.5) / 1500.0, index as f32 * 2.399_963);
                Vec3::new(turn.cos(), 0.0, turn.sin()) * (1.0 - height * height).sqrt()
                    + Vec3::Y * height
            })
            .collect();
        let neighbours = Neighbours::new(directions.par_iter().copied(), 0.1);
        for &centre in &directions {
            let is_near = |&index: &usize| directions[index].distance(centre) < 0.099;
            let found = neighbours.near(centre).filter(is_near).count();
            assert_eq!(found, (0..directions.len()).filter(is_near).count(), "{centre}");
        }
    }
}
