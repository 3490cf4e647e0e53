//! The lines that everything else follows: the measured arms, their branches and loose fragments.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::chance::{Dice, turn};
use super::{Site, ease};
use crate::galaxy::field::CentreLine;

/// From one point of a stroke to the next.
pub(super) const SPACING_PC: f32 = 20.0;

/// A point on a stroke.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub radius_pc: f32,
    pub azimuth_rad: f32,
    /// From the stroke's inner end.
    pub along_pc: f32,
    pub strength: f32,
    pub sigma_pc: f32,
}

impl Point {
    /// Its (x, z), moved outward.
    pub fn beside_pc(&self, outward_pc: f32) -> Vec2 {
        -turn(self.azimuth_rad) * (self.radius_pc + outward_pc)
    }

    /// A trailing curve from here. `pitch_deg` and `strength` take the share of its length done.
    pub fn curve(
        self,
        length_pc: f32,
        pitch_deg: impl Fn(f32) -> f32,
        strength: impl Fn(f32) -> f32,
    ) -> Vec<Point> {
        let count = (length_pc / SPACING_PC) as u32;
        let mut point = Point { along_pc: 0.0, ..self };
        let advance = |index: u32| {
            let done = index as f32 / count as f32;
            let heading = SPACING_PC * turn(pitch_deg(done).to_radians());
            point.radius_pc = (point.radius_pc + heading.y).max(SPACING_PC);
            point.azimuth_rad -= heading.x / point.radius_pc;
            point.along_pc += SPACING_PC;
            Point { strength: self.strength * strength(done), ..point }
        };
        (0..count).map(advance).collect()
    }
}

pub(super) struct Stroke {
    pub points: Vec<Point>,
    /// Measured arms have several lanes, and feathers.
    pub is_arm: bool,
}

impl Stroke {
    /// Points at random intervals.
    pub fn every(&self, spacing_pc: [f64; 2], dice: &mut Dice) -> Vec<Point> {
        let mut gap_pc = || dice.between(spacing_pc[0] as f32, spacing_pc[1] as f32);
        let distances_pc =
            std::iter::successors(Some(gap_pc() / 2.0), |last| Some(last + gap_pc()));
        distances_pc
            .map_while(|along_pc| self.points.get((along_pc / SPACING_PC) as usize).copied())
            .collect()
    }
}

pub(super) fn lay_out(site: &Site, lines: &[CentreLine], dice: &mut Dice) -> Vec<Stroke> {
    let mut strokes = Vec::new();
    for drawn in &site.recipe.arms {
        for line in lines.iter().filter(|line| line.arm.name == drawn.name) {
            for half_turns in 0..=u8::from(drawn.twinned) {
                strokes.push(arm(
                    site,
                    line,
                    drawn.strength as f32,
                    PI * f32::from(half_turns),
                    dice,
                ));
            }
        }
    }
    let roots: Vec<Point> =
        strokes.iter().flat_map(|arm| arm.every(site.recipe.branch_spacing_pc, dice)).collect();
    let mut pieces: Vec<_> = roots.into_iter().map(|root| branch(site, root, dice)).collect();
    pieces.extend((0..site.recipe.fragments).map(|_| fragment(site, dice)));
    for mut points in pieces {
        // Invented pieces keep away from the Sun, whose surroundings are known.
        for point in &mut points {
            point.strength *=
                ease(point.beside_pc(0.0).distance(site.sun_pc) / (1.5 * site.calm_pc) - 0.7);
        }
        strokes.push(Stroke { points, is_arm: false });
    }
    strokes
}

/// A centre line from its inner end outward, wobbling a little and fading at both ends.
fn arm(site: &Site, line: &CentreLine, strength: f32, turned_rad: f32, dice: &mut Dice) -> Stroke {
    let [first_deg, mut at_deg] = line.arm.span_deg;
    let mut points = Vec::new();
    while at_deg > first_deg && line.radius_pc(at_deg) < site.recipe.edge_pc[1] {
        let radius_pc = line.radius_pc(at_deg).max(100.0);
        points.push(Point {
            radius_pc: radius_pc as f32,
            azimuth_rad: at_deg.to_radians() as f32 + turned_rad,
            along_pc: points.len() as f32 * SPACING_PC,
            strength,
            sigma_pc: line.arm.sigma_pc.unwrap_or(site.arm_width.at_pc(radius_pc)) as f32,
        });
        at_deg -= (f64::from(SPACING_PC) / radius_pc).to_degrees();
    }
    let (length_pc, wobbles) =
        (points.len() as f32 * SPACING_PC, [dice.noise(2200.0), dice.noise(700.0)]);
    for point in &mut points {
        let [slow, quick] = wobbles.map(|noise| noise.along(point.along_pc));
        point.radius_pc += site.radii(point) * (90.0 * slow + 45.0 * quick);
        let fade_pc = (length_pc / 3.0).min(7000.0);
        point.strength *=
            ease(point.along_pc / 1500.0) * ease((length_pc - point.along_pc) / fade_pc);
    }
    Stroke { points, is_arm: true }
}

/// Leaves its arm steeply and bends back to trail.
fn branch(site: &Site, root: Point, dice: &mut Dice) -> Vec<Point> {
    let length_pc = dice.between(1500.0, 6000.0) * site.radii(&root).abs().sqrt();
    let (first_deg, last_deg, wander) =
        (dice.between(24.0, 42.0), dice.between(10.0, 20.0), dice.noise(600.0));
    let strength = root.strength * dice.between(0.25, 0.75);
    Point { strength, sigma_pc: 0.65 * root.sigma_pc, ..root }.curve(
        length_pc,
        |done| first_deg + (last_deg - first_deg) * done + 6.0 * wander.along(done * length_pc),
        |done| ease(6.0 * done) * ease(1.6 * (1.0 - done)),
    )
}

fn fragment(site: &Site, dice: &mut Dice) -> Vec<Point> {
    let radius_pc = dice.between(0.2, 0.85) * site.recipe.edge_pc[1] as f32;
    let start = Point {
        radius_pc,
        azimuth_rad: dice.between(0.0, TAU),
        along_pc: 0.0,
        strength: dice.between(0.08, 0.3),
        sigma_pc: 0.6 * site.arm_width.at_pc(radius_pc.into()) as f32,
    };
    let length_pc = dice.between(1200.0, 4500.0) * site.radii(&start).sqrt();
    let (pitch_deg, wander) = (dice.between(12.0, 32.0), dice.noise(700.0));
    start.curve(
        length_pc,
        |done| pitch_deg + 7.0 * wander.along(done * length_pc),
        |done| libm::sinf(PI * done),
    )
}
