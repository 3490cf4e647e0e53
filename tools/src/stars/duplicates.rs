//! Recognises imported stars that are already known.

use glam::Vec3;
use rayon::prelude::*;
use starlens::universe::stars::{Catalogue, RealStar};

use super::neighbours::Neighbours;
use super::observation::Observation;

const RAD_PER_ARCSEC: f32 = std::f32::consts::PI / 648_000.0;
/// Wide enough for a fast star whose row has no proper motion.
const SEARCH_RAD: f32 = 90.0 * RAD_PER_ARCSEC;

/// Stars up to this V are in old catalogues with coarse positions, and many are variable.
const BRIGHT_V: f32 = 7.5;
/// How far two entries for one star may differ, in angle and in V: if bright, and otherwise.
const BRIGHT_TOLERANCE: (f32, f32) = (10.0 * RAD_PER_ARCSEC, 2.5);
const FAINT_TOLERANCE: (f32, f32) = (3.0 * RAD_PER_ARCSEC, 1.5);

/// The known stars, indexed for matching.
pub struct Known<'a> {
    catalogue: &'a Catalogue,
    stars: Vec<RealStar>,
    neighbours: Neighbours,
}

impl<'a> Known<'a> {
    /// Indexes a catalogue.
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let stars: Vec<RealStar> =
            catalogue.stars().filter(|&star| !catalogue.record(star).is_cluster()).collect();
        let directions =
            stars.par_iter().map(|&star| catalogue.record(star).position_pc.normalize());
        Self { catalogue, neighbours: Neighbours::new(directions, SEARCH_RAD), stars }
    }

    /// The known star with this Hipparcos number, or else the one that best matches in place and
    /// brightness. `epoch_year` is when the row's coordinates held.
    pub fn find(&self, star: &Observation, hip: u32, epoch_year: f64) -> Option<RealStar> {
        let numbered = || self.catalogue.numbered(&format!("HIP {hip}")).next();
        if let Some(known) = (hip > 0).then(numbered).flatten() {
            return Some(known);
        }
        let years = if star.motion_mas_per_year == Vec3::ZERO { epoch_year - 2000.0 } else { 0.0 };
        let mismatch = |known: RealStar| {
            let listed = self.catalogue.record(known).listed();
            let is_bright = listed.magnitude_v.max(star.magnitude_v) < BRIGHT_V;
            let (most_rad, most_mag) = if is_bright { BRIGHT_TOLERANCE } else { FAINT_TOLERANCE };
            // A pair's orbit throws off the proper motions of its members, by a share of them.
            let slack_rad = star.motion_mas_per_year.length() * 0.003 * RAD_PER_ARCSEC;
            let apart_rad =
                listed.position_at_pc(years).normalize().as_vec3().distance(star.direction);
            let shares = [
                apart_rad / (most_rad + slack_rad),
                (listed.magnitude_v - star.magnitude_v).abs() / most_mag,
            ];
            (shares[0].max(shares[1]) <= 1.0).then_some((shares[0] + shares[1], known))
        };
        let near =
            self.neighbours.near(star.direction).filter_map(|index| mismatch(self.stars[index]));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
    }
}
