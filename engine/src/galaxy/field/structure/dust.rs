//! The dust map: lanes and feathers along the strokes, over a web of filaments.

use std::f32::consts::TAU;

use glam::Vec2;
use rayon::prelude::*;

use super::canvas::Canvas;
use super::chance::{Dice, Mottle, turn, twist};
use super::strokes::{Point, SPACING_PC, Stroke};
use super::{Site, ease};

const LANE_SIGMA_PC: f32 = 32.0;
/// A flow's step, in wavelengths for each unit of slope.
const FLOW_STEP: f32 = 0.0115;
/// No filament is denser than this many times the dust that it was gathered from.
const MOST_GATHERED: f32 = 7.0;

pub(super) fn grow(site: &Site, strokes: &[Stroke], hollows: &Canvas, dice: &mut Dice) -> Canvas {
    let (mut gas, mut lanes) = (site.coarse_canvas(), site.canvas());
    for stroke in strokes {
        for point in &stroke.points {
            gas.stamp_ridge(
                point.beside_pc(-0.35 * point.sigma_pc),
                0.9 * point.sigma_pc,
                point.strength,
                SPACING_PC,
            );
        }
        for _ in 0..if stroke.is_arm { 3 } else { 1 } {
            stamp_lane(&mut lanes, stroke, dice);
        }
        if stroke.is_arm {
            for root in stroke.every(site.recipe.feather_spacing_pc, dice) {
                stamp_feather(&mut lanes, site, root, dice);
            }
        }
    }
    lanes.repaint(|_, at_pc, lane| lane * site.gas_at(at_pc));
    stamp_bar_lanes(&mut lanes, site, dice);

    let frays =
        [(); 2].map(|()| Mottle::new(dice, &[(400.0, 28.0, 2), (160.0, 17.0, 1), (60.0, 9.0, 0)]));
    let patches = Mottle::new(
        dice,
        &[(1500.0, 0.28, 4), (500.0, 0.25, 3), (170.0, 0.25, 2), (60.0, 0.25, 1)],
    );
    let mut dust = web(site, dice);
    dust.repaint(|index, at_pc, gathered| {
        let disk = site.disk_at(at_pc);
        if disk == 0.0 {
            return 0.0;
        }
        let spread = 0.2 * disk + (0.25 + 0.45 * gas.at(at_pc)) * site.gas_at(at_pc);
        let lane = lanes.at(at_pc + Vec2::from(frays.each_ref().map(|fray| fray.at(at_pc))));
        let blown = 0.2 + 0.8 * libm::expf(-hollows.values[index]);
        (spread * gathered + lane * (0.85 + 0.45 * gathered.min(4.0)))
            * blown
            * libm::expf(patches.at(at_pc))
    });
    dust
}

/// Lanes lie on an arm's inner edge, where gas overtakes it, and they cross and break.
fn stamp_lane(lanes: &mut Canvas, stroke: &Stroke, dice: &mut Dice) {
    let noises = [1300.0, 500.0, 600.0].map(|wavelength_pc| dice.noise(wavelength_pc));
    let column_per_sigma = if stroke.is_arm { 0.85 } else { 2.4 };
    for point in &stroke.points {
        let [weave, swell, clump] = noises.map(|noise| noise.along(point.along_pc));
        let column_pc =
            column_per_sigma * point.sigma_pc * point.strength * libm::expf(0.55 * clump);
        let at_pc = point.beside_pc(-(0.4 + 0.38 * weave) * point.sigma_pc);
        lanes.stamp(at_pc, LANE_SIGMA_PC * libm::expf(0.35 * swell), column_pc * SPACING_PC);
    }
}

/// Feathers leave a lane steeply, then curve to trail (La Vigne et al. 2006).
fn stamp_feather(lanes: &mut Canvas, site: &Site, root: Point, dice: &mut Dice) {
    let length_pc = dice.between(600.0, 2400.0) * site.radii(&root).abs().sqrt();
    let (first_deg, last_deg, wander) =
        (dice.between(45.0, 80.0), dice.between(15.0, 35.0), dice.noise(250.0));
    let column_pc = root.sigma_pc * dice.between(0.8, 2.6);
    let feather = Point { radius_pc: root.radius_pc - 0.6 * root.sigma_pc, ..root }.curve(
        length_pc,
        |done| first_deg + (last_deg - first_deg) * done + 10.0 * wander.along(done * length_pc),
        |done| libm::powf(1.0 - done, 0.7),
    );
    for point in feather {
        let sigma_pc = 18.0 + 14.0 * point.along_pc / length_pc;
        lanes.stamp(point.beside_pc(0.0), sigma_pc, point.strength * column_pc * SPACING_PC);
    }
}

/// Lanes run down the bar's leading sides to a ring around the nucleus.
fn stamp_bar_lanes(lanes: &mut Canvas, site: &Site, dice: &mut Dice) {
    /// A Bézier curve, in half lengths along and ahead of the bar.
    const PATH: [Vec2; 4] = [
        Vec2::new(-0.056, 0.015),
        Vec2::new(-0.026, 0.16),
        Vec2::new(0.72, 0.22),
        Vec2::new(1.08, -0.026),
    ];
    const RING_RADIUS: f32 = 0.054;
    const STAMPS: u16 = 240;
    const STRANDS: u8 = 3;

    let (strength, reach_pc) =
        (site.recipe.bar.lane_strength as f32, site.recipe.bar.reach_pc[0] as f32);
    let peak_of = |clump: f32| strength * libm::expf(0.5 * clump);
    let shares = || (0..STAMPS).map(|index| f32::from(index) / f32::from(STAMPS));
    for (end, strand) in
        [1.0, -1.0].into_iter().flat_map(|end| (0..STRANDS).map(move |n| (end, f32::from(n))))
    {
        let (weave, clump) = (dice.noise(0.2), dice.noise(0.07));
        for done in shares() {
            let [a, b, c] = [0, 1, 2].map(|index| PATH[index].lerp(PATH[index + 1], done));
            let astray_pc = weave.along(done) * (15.0 + 110.0 * strand) * ease(3.0 * done);
            let in_bar_pc =
                a.lerp(b, done).lerp(b.lerp(c, done), done) * reach_pc + Vec2::Y * astray_pc;
            let peak = peak_of(clump.along(done)) / (1.0 + strand).powi(2);
            lanes.stamp_ridge(
                end * site.bar_axis.rotate(in_bar_pc),
                30.0 + 35.0 * done,
                peak,
                1.2 * reach_pc / f32::from(STAMPS),
            );
        }
    }
    let (ring_pc, clump) = (RING_RADIUS * reach_pc, dice.noise(150.0));
    for at_pc in shares().map(|done| turn(TAU * done) * ring_pc) {
        lanes.stamp_ridge(
            at_pc,
            30.0,
            0.4 * peak_of(clump.at(at_pc)),
            TAU * ring_pc / f32::from(STAMPS),
        );
    }
}

/// Traces each texel back through converging flows. Its density is the area that it came from.
fn web(site: &Site, dice: &mut Dice) -> Canvas {
    let flows: Vec<_> =
        site.recipe.web.iter().map(|flow| (flow, dice.noise(flow.wavelength_pc as f32))).collect();
    let mut web = site.canvas();
    let origin_pc = |index: usize| {
        let start_pc = web.position_pc(index);
        if site.disk_at(start_pc) == 0.0 {
            return start_pc;
        }
        flows.iter().fold(start_pc, |at_pc, (flow, noise)| {
            let mut wound_pc = twist(at_pc, flow.shear as f32).rotate(at_pc);
            for _ in 0..flow.steps {
                let (_, slope) = noise.with_slope(wound_pc);
                // The part across the slope curls the filaments.
                wound_pc += FLOW_STEP * flow.wavelength_pc as f32 * (slope + 0.5 * slope.perp());
            }
            twist(wound_pc, -flow.shear as f32).rotate(wound_pc)
        })
    };
    let origins_pc: Vec<Vec2> = (0..web.values.len()).into_par_iter().map(origin_pc).collect();
    let (side, texel_pc) = (web.side, web.texel_pc());
    web.repaint(|index, _, _| {
        let span = |stride: usize| {
            origins_pc[(index + stride).min(origins_pc.len() - 1)]
                - origins_pc[index.saturating_sub(stride)]
        };
        (span(1).perp_dot(span(side)).abs() / (4.0 * texel_pc * texel_pc)).min(MOST_GATHERED)
    });
    web
}
