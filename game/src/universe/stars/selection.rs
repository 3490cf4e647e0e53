//! Chooses the brightest stars that a budget pays for, from one place.

use std::sync::Arc;

use glam::{DVec3, UVec2};
use starlens_engine::camera::Camera;
use starlens_engine::galaxy::Field;
use starlens_engine::stars::{
    BANDS, Cell, CellList, STEPS_PER_PC, StarList, brightest_in_band, corner_angle_rad,
    distance_modulus,
};

use super::generated::{Generator, LuminosityFunction};

/// Cells are loaded this share, and this distance, beyond need, so that the eye can move.
const SPARE_REACH: f64 = 0.1;
const SPARE_PC: f64 = 0.25;

/// A lens is long when its corners are within this angle of its axis.
const LONG_LENS_RAD: f64 = 25.0_f64.to_radians();
/// Its cone is this many times wider than its picture, so that it can turn.
const CONE_WIDTHS: f64 = 1.6;
/// The rest of the sky keeps one part in this many of the budget.
const WIDE_PARTS: u32 = 4;

/// The magnitude of the star of this rank says how crowded a sky is.
const CROWDING_RANK: u32 = 20_000;

/// The search for a limit starts and ends here.
const FIRST_TRIAL_V: f64 = 2.0;
const FAINTEST_V: f64 = 24.0;
/// It counts a sample of about this many stars, and aims low by three times the sample's error.
const SAMPLE_STARS: u32 = 40_000;
const SAMPLED_AIM: f64 = 0.985;

/// The directions within an angle of an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    /// Of unit length.
    pub axis: DVec3,
    /// From the axis to the side.
    pub half_angle_rad: f64,
}

impl Cone {
    /// The cone around a camera's picture.
    pub fn around_picture(camera: &Camera, size: UVec2) -> Self {
        Self { axis: camera.forward(), half_angle_rad: corner_angle_rad(camera, size) }
    }

    /// Whether it meets a sphere at `offset` from its apex. It must be under 90° wide.
    pub(super) fn meets(&self, offset: DVec3, radius: f64) -> bool {
        let (sine, cosine) = self.half_angle_rad.sin_cos();
        let along = offset.dot(self.axis);
        let across = (offset - along * self.axis).length();
        along > -radius && across * cosine - along * sine <= radius
    }
}

/// All that a [`Selection`] depends on. It is rounded, so that a small move asks for nothing new.
#[derive(Clone, Debug)]
pub struct Wish {
    /// The galaxy.
    pub field: Arc<Field>,
    /// Galactocentric.
    pub eye_pc: DVec3,
    /// The most stars.
    pub budget: u32,
    /// Where a long lens spends most of them.
    pub cone: Option<Cone>,
}

impl Wish {
    /// The wish for a picture.
    pub fn new(field: &Arc<Field>, eye_pc: DVec3, picture: Cone, budget: u32) -> Self {
        let cone = (picture.half_angle_rad < LONG_LENS_RAD).then(|| {
            let angle_rad = ((picture.half_angle_rad.log2() * 8.0).ceil() / 8.0).exp2();
            let axis = (picture.axis * 8.0 / angle_rad).round().normalize();
            Cone { axis, half_angle_rad: CONE_WIDTHS * angle_rad }
        });
        Self { field: field.clone(), eye_pc: on_grid(eye_pc), budget, cone }
    }
}

impl PartialEq for Wish {
    fn eq(&self, other: &Self) -> bool {
        (self.field.hash(), self.eye_pc, self.budget, self.cone)
            == (other.field.hash(), other.eye_pc, other.budget, other.cone)
    }
}

pub(super) fn on_grid(position_pc: DVec3) -> DVec3 {
    (position_pc * STEPS_PER_PC).round() / STEPS_PER_PC
}

/// The cells for a [`Wish`], and the limits that meet its budget. Limits leave dust out.
#[derive(Debug)]
pub struct Selection {
    /// What was asked for.
    pub wish: Wish,
    /// The limit over the whole sky.
    pub wide_v: f64,
    /// The limit within the cone, or else `wide_v`.
    pub deep_v: f64,
    /// The magnitude of the 20,000th brightest star.
    pub crowding_v: f64,
    /// The cells.
    pub cells: Arc<CellList>,
    pub(super) functions: Arc<[LuminosityFunction]>,
}

impl Selection {
    /// Meets a wish, whose field must be the generator's.
    pub fn new(wish: Wish, generator: &mut Generator, listed: &StarList) -> Self {
        generator.forget_if_full();
        let mut search = Search { generator, listed, eye_pc: wish.eye_pc };
        let crowding_v = search.limit_v(CROWDING_RANK, None, FIRST_TRIAL_V);
        let wide_budget = if wish.cone.is_some() { wish.budget / WIDE_PARTS } else { wish.budget };
        let wide_v = search.limit_v(wide_budget, None, crowding_v);
        let deep_v = wish.cone.map_or(wide_v, |cone| {
            search.limit_v(wish.budget - wide_budget, Some(cone), wide_v).max(wide_v)
        });

        let (wide_pc, deep_pc) = (reaches_pc(wide_v), reaches_pc(deep_v));
        let spare_pc = wide_pc.map(spare_pc);
        let loaded = |reaches_pc: [f64; BANDS]| -> [f64; BANDS] {
            std::array::from_fn(|band| reaches_pc[band] + spare_pc[band])
        };
        let (wide_pc, deep_pc) = (loaded(wide_pc), loaded(deep_pc));
        let cells = generator.cells(|centre, half| {
            let offset = centre - wish.eye_pc;
            let wide = bands_reaching(&wide_pc, offset, half);
            wish.cone.map_or(wide, |cone| {
                let deep = &spare_pc[..bands_reaching(&deep_pc, offset, half)];
                wide.max(
                    deep.partition_point(|spare_pc| cone.meets(offset, half.length() + spare_pc)),
                )
            })
        });
        let (cells, functions) = (Arc::new(CellList::new(cells)), generator.functions().clone());
        Self { wish, wide_v, deep_v, crowding_v, cells, functions }
    }

    /// From 1 while a picture lies well inside the cone, to 0 as it reaches the side.
    pub(super) fn within_cone(&self, picture: Cone) -> f64 {
        self.wish.cone.map_or(0.0, |cone| {
            let off_axis_rad = cone.axis.angle_between(picture.axis);
            let room_rad = cone.half_angle_rad - picture.half_angle_rad - off_axis_rad;
            (room_rad / (0.2 * cone.half_angle_rad)).clamp(0.0, 1.0)
        })
    }

    /// The faintest limit at which the cells still hold all of a band's stars in a picture.
    pub(super) fn covered_v(&self, band: usize, eye_pc: DVec3, within_cone: f64) -> f64 {
        let reach_pc = reach_pc(band, self.wide_v);
        let (spare_pc, moved_pc) = (spare_pc(reach_pc), eye_pc.distance(self.wish.eye_pc));
        let covered_pc = (reach_pc + spare_pc - moved_pc).max(reach_pc * 1e-3);
        let wide_v = brightest_in_band(band) + distance_modulus(covered_pc);
        let deepening = within_cone * (2.0 - 2.0 * moved_pc / spare_pc).clamp(0.0, 1.0);
        wide_v + deepening * (self.deep_v - wide_v).max(0.0)
    }
}

/// How far a band's brightest star beats a limit.
fn reach_pc(band: usize, limit_v: f64) -> f64 {
    10.0 * libm::exp10((limit_v - brightest_in_band(band)) / 5.0)
}

fn reaches_pc(limit_v: f64) -> [f64; BANDS] {
    std::array::from_fn(|band| reach_pc(band, limit_v))
}

fn spare_pc(reach_pc: f64) -> f64 {
    reach_pc * SPARE_REACH + SPARE_PC
}

fn bands_reaching(reaches_pc: &[f64; BANDS], offset: DVec3, half: DVec3) -> usize {
    let distance_pc = (offset.abs() - half).max(DVec3::ZERO).length();
    reaches_pc.partition_point(|&reach_pc| reach_pc >= distance_pc)
}

struct Search<'a> {
    generator: &'a mut Generator,
    listed: &'a StarList,
    eye_pc: DVec3,
}

impl Search<'_> {
    /// The limit that admits `budget` stars. Trials deepen from `trial_v` in steps small enough
    /// that the last costs about as much as the selection itself.
    fn limit_v(&mut self, budget: u32, cone: Option<Cone>, mut trial_v: f64) -> f64 {
        let stride = (budget / SAMPLE_STARS).max(1);
        let aim = f64::from(budget) * if stride > 1 { SAMPLED_AIM } else { 1.0 };
        let listed = self.listed_sample(stride, cone);
        let mut last_trial = None;
        loop {
            let (reaches_pc, eye_pc) = (reaches_pc(trial_v), self.eye_pc);
            let cells = self.generator.cells(|centre, half| match cone {
                Some(cone) if !cone.meets(centre - eye_pc, half.length()) => 0,
                _ => bands_reaching(&reaches_pc, centre - eye_pc, half),
            });
            let mut sample = self.generated_sample(&cells, stride, cone);
            sample.extend(&listed);
            sample.retain(|&magnitude_v| f64::from(magnitude_v) < trial_v);
            let rank = (aim / f64::from(stride)) as usize;
            if sample.len() > rank {
                let limit_v = f64::from(*sample.select_nth_unstable_by(rank, f32::total_cmp).1);
                // Any change of limit costs the glow its cached sky, so a small move should make none.
                return if stride > 1 { (limit_v * 128.0).floor() / 128.0 } else { limit_v };
            }
            if trial_v >= FAINTEST_V {
                return FAINTEST_V;
            }
            // Counts grow by 0.6 dex a magnitude in even space, less in a disk, more from outside.
            let found_dex = libm::log10(sample.len() as f64 + 1.0);
            let dex_per_mag = last_trial.map_or(0.6, |(last_v, last_dex): (f64, f64)| {
                ((found_dex - last_dex) / (trial_v - last_v)).max(0.3)
            });
            last_trial = Some((trial_v, found_dex));
            let step = (libm::log10(rank as f64 + 1.0) - found_dex) / dex_per_mag + 0.1;
            trial_v = (trial_v + step.min(2.0)).min(FAINTEST_V);
        }
    }

    /// Dust-free magnitudes of one listed star in `stride`.
    fn listed_sample(&self, stride: u32, cone: Option<Cone>) -> Vec<f32> {
        let from_sun_pc = self.eye_pc - self.generator.field().sun_pc();
        let stars = self.listed.stars().iter().step_by(stride as usize);
        stars
            .map(|star| (star, star.position_pc.as_dvec3() - from_sun_pc))
            .filter(|(_, offset)| cone.is_none_or(|cone| cone.meets(*offset, 0.0)))
            .filter(|(star, offset)| star.shows_from(offset.length()))
            .map(|(star, offset)| star.magnitude_from(offset.length()) as f32)
            .collect()
    }

    /// Dust-free magnitudes of one generated star in `stride`.
    fn generated_sample(&self, cells: &[Cell], stride: u32, cone: Option<Cone>) -> Vec<f32> {
        let (completeness, sun_pc) = (self.listed.completeness(), self.generator.field().sun_pc());
        let stars = cells.iter().flat_map(|cell| {
            let ordinals = (cell.seed() % stride..cell.count()).step_by(stride as usize);
            ordinals.map(|ordinal| cell.star(ordinal))
        });
        stars
            .map(|star| (star, star.position_pc - self.eye_pc))
            .filter(|(_, offset)| cone.is_none_or(|cone| cone.meets(*offset, 0.0)))
            .filter(|(star, _)| completeness.shows(star, sun_pc, self.eye_pc))
            .map(|(star, offset)| (star.absolute_v + distance_modulus(offset.length())) as f32)
            .collect()
    }
}
