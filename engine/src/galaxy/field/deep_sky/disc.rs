//! Paints a galaxy's thin layer: arms, dust lanes, associations and nebulae.

use glam::{UVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::noise::{ease, fractal, ridge, uniforms};
use super::record::Disc;
use super::{HYDROGEN, rgb};
use crate::galaxy::field::grid::{index_of, texel_at};

/// The map's size.
pub(super) const SIZE: UVec3 = UVec3::new(512, 512, 1);
/// How many associations are stamped, and their share of the light.
const ASSOCIATIONS: u32 = 5000;
const ASSOCIATION_SHARE: f32 = 0.24;
/// One association in this many still lights a nebula.
const ASSOCIATIONS_PER_NEBULA: u32 = 8;
const ASSOCIATION_COLOUR: [f64; 2] = [0.68, 1.7];

struct Texel {
    stars: f32,
    births: f32,
    dust: f32,
}

/// Light in RGB, to any scale, and face-on V optical depth.
pub(super) fn paint(disc: &Disc, seed: u64) -> Vec<Vec4> {
    let shift = uniforms(seed, 0).truncate() * 16.0;
    let texels: Vec<Texel> = (0..SIZE.element_product() as usize)
        .into_par_iter()
        .map(|index| texel(disc, place_of(index), shift))
        .collect();
    let stars: f32 = texels.iter().map(|texel| texel.stars).sum();
    let dust: f32 = texels.iter().map(|texel| texel.stars * texel.dust).sum::<f32>() / stars;
    let (nebula_share, depth_v) = (disc.nebula_share as f32, disc.depth_v as f32);
    let light = rgb(disc.colour) * ((1.0 - ASSOCIATION_SHARE - nebula_share) / stars);
    let mut map: Vec<Vec4> = (texels.iter())
        .map(|texel| (light * texel.stars).extend(texel.dust * depth_v / dust))
        .collect();

    let odds: Vec<f64> = (texels.iter())
        .scan(0.0, |sum, texel| {
            *sum += f64::from(texel.births);
            Some(*sum)
        })
        .collect();
    let kinds = [
        (1, ASSOCIATION_SHARE * rgb(ASSOCIATION_COLOUR), 0.45),
        (ASSOCIATIONS_PER_NEBULA, nebula_share * rgb(HYDROGEN), 0.55),
    ];
    for (stride, light, least_sigma) in kinds {
        let draws = (1..=ASSOCIATIONS / stride).map(|draw| uniforms(seed, draw));
        // Clusters follow a power law of luminosity with an index near 2.
        let luminosity = |draw: Vec4| 1.0 / (draw.w + 0.012);
        let total: f32 = draws.clone().map(luminosity).sum();
        for draw in draws {
            let wanted = f64::from(draw.x) * odds[odds.len() - 1];
            let texel = texel_at(odds.partition_point(|&sum| sum < wanted), SIZE).truncate();
            let centre = texel.as_vec2() + Vec2::new(draw.y, draw.z);
            let sigma = least_sigma * luminosity(draw).powf(0.2);
            stamp(&mut map, centre, sigma, light * (luminosity(draw) / total));
        }
    }
    let texels_per_pc = f64::from(SIZE.x) / (2.0 * disc.radius_pc);
    for (knot, first_draw) in disc.knots.iter().zip((ASSOCIATIONS..).step_by(64)) {
        let centre = ((knot.at_pc + disc.radius_pc) * texels_per_pc).as_vec2();
        let radius = (knot.radius_pc * texels_per_pc) as f32;
        stamp_knot(&mut map, centre, radius, knot.share as f32, |n| uniforms(seed, first_draw + n));
    }
    map
}

/// A texel's centre, in radii of the disc.
fn place_of(index: usize) -> Vec2 {
    (texel_at(index, SIZE).truncate().as_vec2() + 0.5) * (2.0 / SIZE.x as f32) - 1.0
}

fn texel(disc: &Disc, place: Vec2, shift: Vec3) -> Texel {
    let edge = ease((1.0 - place.length()) / 0.4);
    if edge == 0.0 {
        return Texel { stars: 0.0, births: 0.0, dust: 0.0 };
    }
    let in_radii = |length_pc: f64| (length_pc / disc.radius_pc) as f32;
    // Rotation shears clouds into trailing streaks.
    let winding = disc.arms.map_or(0.0, |arms| 1.0 / (arms.pitch_deg as f32).to_radians().tan());
    let twist = 0.5 * winding.clamp(-3.6, 3.6) * (place.length() + 0.03).ln();
    let sheared = Vec2::from_angle(twist).rotate(place).extend(0.0);
    let coarse = fractal(sheared * 5.0 + shift, 3, 0.55);
    let fine = fractal(sheared * 19.0 + shift + 0.8 * coarse.truncate(), 2, 0.7);
    let grain = fractal(place.extend(0.0) * 55.0 + shift, 2, 0.8);

    let place = place + 0.018 * Vec2::new(coarse.x, coarse.y) + 0.006 * Vec2::new(fine.x, fine.y);
    let radius = place.length();
    let (mut arm, mut lane) = (0.3, 0.3);
    if let Some(arms) = disc.arms {
        let turn = place.to_angle() - (arms.angle_deg as f32).to_radians()
            + winding * (2.0 * radius + 0.01).ln();
        let phase = arms.count as f32 * turn + arms.raggedness as f32 * coarse.z;
        let crest = |phase: f32, sharpness: f32| (sharpness * (phase.cos() - 1.0)).exp();
        // Dust lies on an arm's inner edge.
        (arm, lane) = (crest(phase, 2.2), crest(phase + 0.6 * winding.signum(), 4.5));
    }
    let hole = ease(radius / (in_radii(disc.hole_pc) + 1e-6));
    let falloff = (-radius / in_radii(disc.length_pc)).exp();
    let mut added = 0.0;
    if let Some(ring) = disc.ring {
        let off = (radius - in_radii(ring.radius_pc)) / in_radii(ring.width_pc);
        added += ring.weight as f32 * (-off * off).exp();
    }
    for patch in &disc.patches {
        let turn = Vec2::from_angle(-(patch.angle_deg as f32).to_radians());
        let off = turn.rotate(place - (patch.at_pc / disc.radius_pc).as_vec2());
        let off = off / (patch.radii_pc / disc.radius_pc).as_vec2();
        added += patch.weight as f32 * (-off.length_squared()).exp();
    }
    let young = edge * (hole * falloff * (0.14 + arm) + added);
    let gas = edge * (hole.sqrt() * falloff.sqrt() * (0.16 + lane) + 1.3 * added);
    let filaments =
        ridge(fine.z + 0.3 * grain.z, 0.13) + 0.7 * ridge(coarse.w + 0.3 * fine.x, 0.06);
    Texel {
        stars: young * (0.5 * coarse.x + 0.55 * fine.w + 0.5 * grain.x).exp(),
        births: young * (0.9 * coarse.x + 1.9 * fine.w + grain.x).exp(),
        dust: gas * (0.12 + filaments) * (0.8 * fine.y + 0.7 * grain.y).exp(),
    }
}

/// A white core, and loops of gas around it.
fn stamp_knot(map: &mut [Vec4], centre: Vec2, radius: f32, share: f32, draw: impl Fn(u32) -> Vec4) {
    const LOOPS: u32 = 7;
    const BEADS: u32 = 24;
    stamp(map, centre, 0.14 * radius, 0.2 * share * rgb([1.3, 1.4]));
    stamp(map, centre, 0.4 * radius, 0.4 * share * rgb(HYDROGEN));
    let light = 0.4 * share / (LOOPS * BEADS) as f32 * rgb(HYDROGEN);
    let toward = |turns: f32| Vec2::from_angle(turns * std::f32::consts::TAU);
    for draw in (0..LOOPS).map(draw) {
        let size = radius * (0.25 + 0.5 * draw.y);
        for bead in 0..BEADS {
            let along = toward(draw.x) + toward(draw.z + 0.7 * bead as f32 / BEADS as f32);
            stamp(map, centre + size * along, 0.08 * radius, light);
        }
    }
}

/// Adds a Gaussian of this total light. Lengths are in texels.
fn stamp(map: &mut [Vec4], centre: Vec2, sigma: f32, light: Vec3) {
    let sigma = sigma.max(0.45);
    let [low, high] =
        [-3.0, 3.0].map(|sigmas| (centre + sigmas * sigma).as_uvec2().min(SIZE.truncate() - 1));
    let texels = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| UVec3::new(x, y, 0)));
    let weight = |texel: UVec3| {
        (-0.5 * (texel.truncate().as_vec2() + 0.5).distance_squared(centre) / (sigma * sigma)).exp()
    };
    let total = texels.clone().map(weight).sum::<f32>().max(1e-6);
    for texel in texels {
        map[index_of(texel, SIZE)] += (light * (weight(texel) / total)).extend(0.0);
    }
}
