//! Which star is under the cursor.

use glam::DVec3;
use starlens_engine::galaxy::Field;
use starlens_engine::photometry::METRES_PER_PC;
use starlens_engine::stars::{CellStar, StarsFrame, Tint, distance_modulus};

use super::facts::{MAG_PER_OPTICAL_DEPTH, extinction_from_sun_mag};
use super::generated::{Address, Generator};
use super::selection::Cone;
use super::{Catalogue, RealStar, StarFacts};

/// A star at the edge of the tolerance must be this much brighter than one dead centre to win.
pub const EDGE_PENALTY_MAG: f64 = 4.0;
/// Dust is traced for this many of the likeliest stars.
const MOST_TRACED: usize = 64;
/// No star is larger.
const LARGEST_RADIUS_PC: f64 = 1e-4;

/// The stars of one frame.
pub struct Picker<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(super) field: &'a Field,
    pub(super) frame: &'a StarsFrame,
}

#[derive(Clone, Copy)]
enum Candidate {
    Real(RealStar, DVec3),
    Generated(Address, CellStar),
}

impl Picker<'_> {
    /// The star that a person most likely means by pointing along `direction`: a bright one within
    /// `tolerance_rad`, or a faint one that they hit squarely.
    pub fn pick(&self, eye_pc: DVec3, direction: DVec3, tolerance_rad: f64) -> Option<StarFacts> {
        let cone = Cone { axis: direction.normalize(), half_angle_rad: tolerance_rad };
        let mut candidates = self.real(eye_pc, cone);
        candidates.extend(self.generated(eye_pc, cone));
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let traced = candidates.into_iter().take(MOST_TRACED).map(|(score, candidate)| {
            let (position_pc, known_mag) = match candidate {
                Candidate::Real(_, from_sun_pc) => (
                    self.frame.sun_pc + from_sun_pc,
                    extinction_from_sun_mag(self.field, from_sun_pc),
                ),
                Candidate::Generated(_, star) => (star.position_pc, 0.0),
            };
            let dust_mag = MAG_PER_OPTICAL_DEPTH * self.field.star_depth(eye_pc, position_pc);
            (score + dust_mag - known_mag, candidate)
        });
        Some(match traced.min_by(|a, b| a.0.total_cmp(&b.0))?.1 {
            Candidate::Real(star, _) => {
                StarFacts::real(self.catalogue, star, self.field, self.frame.years_since_j2000)
            }
            Candidate::Generated(address, star) => StarFacts::generated(
                &address,
                &star,
                self.field,
                self.catalogue.drawn().completeness(),
            ),
        })
    }

    fn real(&self, eye_pc: DVec3, cone: Cone) -> Vec<(f64, Candidate)> {
        let (years, limit_v) = (self.frame.years_since_j2000, self.frame.limits.listed_v);
        let candidate = |star| {
            let record = self.catalogue.record(star);
            let listed = record.listed();
            let from_sun_pc = listed.position_at_pc(years);
            let offset = self.frame.sun_pc - eye_pc + from_sun_pc;
            let magnitude_v = listed.magnitude_from(offset.length());
            let score = score(cone, offset, magnitude_v, record.tint(), limit_v)?;
            listed
                .shows_from(offset.length())
                .then_some((score, Candidate::Real(star, from_sun_pc)))
        };
        self.catalogue.stars().filter_map(candidate).collect()
    }

    fn generated(&self, eye_pc: DVec3, cone: Cone) -> Vec<(f64, Candidate)> {
        let completeness = self.catalogue.drawn().completeness();
        let mut candidates = Vec::new();
        for cell in self.frame.generated.iter().flat_map(|list| list.cells()) {
            let (centre, half) = cell.bounds_pc();
            if !cone.meets(centre - eye_pc, half.length() + LARGEST_RADIUS_PC) {
                continue;
            }
            let limit_v = self.frame.limits.band_v[cell.band()];
            for ordinal in 0..cell.count() {
                let star = cell.star(ordinal);
                let offset = star.position_pc - eye_pc;
                let magnitude_v = star.absolute_v + distance_modulus(offset.length());
                if let Some(score) = score(cone, offset, magnitude_v, star.tint, limit_v)
                    && completeness.shows(&star, self.frame.sun_pc, eye_pc)
                {
                    let address = Generator::address(cell, ordinal);
                    candidates.push((score, Candidate::Generated(address, star)));
                }
            }
        }
        candidates
    }
}

/// A star's dust-free magnitude plus a penalty for the miss, if it is drawn and near enough.
fn score(cone: Cone, offset: DVec3, magnitude_v: f64, tint: Tint, limit_v: f32) -> Option<f64> {
    if magnitude_v >= f64::from(limit_v) || !cone.meets(offset, LARGEST_RADIUS_PC) {
        return None;
    }
    let radius_pc = tint.radius_m(magnitude_v - distance_modulus(offset.length())) / METRES_PER_PC;
    let off_axis_rad = cone.axis.cross(offset).length().atan2(cone.axis.dot(offset));
    let past_limb_rad = off_axis_rad - (radius_pc / offset.length()).min(1.0).asin();
    let miss = past_limb_rad.max(0.0) / cone.half_angle_rad;
    (miss <= 1.0).then(|| magnitude_v + EDGE_PENALTY_MAG * miss.sqrt())
}
