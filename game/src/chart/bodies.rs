//! Which bodies of the present system matter at this scale, and their names.

use glam::{DVec3, FloatExt};
use starlens_engine::photometry::METRES_PER_PC;

use super::lettering::{Label, Spot};
use super::page::Page;
use super::style::{self, Pen, Type};
use super::{ChartInput, Sheet};
use crate::universe::{BodyId, Instant, OrbitShape};

/// Between Pluto's radius and Mercury's.
const LEAST_PLANET_M: f64 = 1.8e6;
/// Smaller bodies that orbit the star are charted only from nearby.
const LEAST_CHARTED_M: f64 = 1e5;
/// A body is named as the radius of its orbit grows through these sizes.
const NAMED_FROM_PT: [f64; 2] = [7.0, 18.0];
/// A disc that fills this much of the picture's height needs no name.
const OBVIOUS_HEIGHTS: [f64; 2] = [0.6, 0.85];
/// The ring that shows where a planet is when it is too faint to see.
const RING_PT: f64 = 4.0;
const SUN_RING_PT: f64 = 5.5;
/// From here on the Sun is one star among others, and gets its symbol.
const SUN_SYMBOL_FROM_PC: [f64; 2] = [0.05, 0.5];

/// In order of importance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Planet,
    Moon,
    Minor,
}

/// A body that orbits something.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub id: BodyId,
    pub rank: Rank,
    /// From the eye, as it is drawn.
    pub centre_m: DVec3,
    /// When its light left it.
    pub then: Instant,
    pub radius_m: f64,
    /// With its rings.
    reach_m: f64,
    pub orbit: OrbitShape,
    /// From the eye to what it orbits.
    pub primary_distance_m: f64,
    /// How large its orbit's radius looks.
    pub orbit_pt: f64,
    /// 0 for a minor body that would only clutter the view, and otherwise up to 1.
    pub relevance: f64,
}

/// The bodies of this frame, the most important first.
#[derive(Default)]
pub struct Members(pub Vec<Member>);

impl Members {
    pub fn survey(&mut self, page: &Page, input: &ChartInput) {
        self.0.clear();
        let (system, frame) = (input.observatory.system(), input.scenery.frame());
        for (body, &(id, then)) in frame.bodies.iter().zip(input.scenery.sighted()) {
            let (Some(parent), Some(orbit)) = (system.parent(id), system.orbit(id)) else {
                continue;
            };
            let Some(primary_m) = input.scenery.centre_m(system, parent) else { continue };
            let radius_m = body.radii_m.max_element();
            let rank = match parent == system.star {
                true if radius_m >= LEAST_PLANET_M => Rank::Planet,
                true => Rank::Minor,
                false => Rank::Moon,
            };
            let in_orbits = |distance_m: f64| distance_m / orbit.semi_major_m;
            let is_near = in_orbits(body.centre_m.length()).smoothstep(0.06, 0.02);
            let is_a_disc =
                (radius_m / body.centre_m.length() / page.pixel_rad).smoothstep(0.2, 1.0);
            let is_mapped = in_orbits(primary_m.length()).smoothstep(0.9, 1.6);
            let relevance = match rank {
                Rank::Minor if radius_m < LEAST_CHARTED_M => is_near.max(is_a_disc),
                Rank::Minor => is_near.max(is_a_disc).max(is_mapped),
                _ => 1.0,
            };
            let rings_m = body.rings.span_km().map_or(0.0, |[_, outer_km]| 1e3 * outer_km);
            self.0.push(Member {
                id,
                rank,
                centre_m: body.centre_m,
                then,
                radius_m,
                reach_m: radius_m.max(rings_m),
                orbit,
                primary_distance_m: primary_m.length(),
                orbit_pt: orbit.semi_major_m / primary_m.length() / page.point_rad(),
                relevance,
            });
        }
        self.0.sort_unstable_by(|a, b| {
            let by_size = b.radius_m.total_cmp(&a.radius_m);
            a.rank.cmp(&b.rank).then(by_size).then(a.id.index().cmp(&b.id.index()))
        });
    }
}

/// A sphere to be named, with the name no nearer than `least_pt`, and whether it needs one.
pub fn spot_of(page: &Page, centre_m: DVec3, reach_m: f64, least_pt: f64) -> (Spot, f64) {
    let (direction, distance_m) = centre_m.normalize_and_length();
    let radius_px = page.radius_px(centre_m, reach_m);
    let spot = Spot {
        direction,
        distance_m: (distance_m - reach_m).max(0.5 * distance_m),
        radius_px: (radius_px + 2.0 * page.px_per_pt).max(least_pt * page.px_per_pt),
        claim: 1.0,
    };
    let heights = 2.0 * radius_px / page.size_px.min_element();
    (spot, 1.0 - heights.smoothstep(OBVIOUS_HEIGHTS[0], OBVIOUS_HEIGHTS[1]))
}

/// Names the Sun, the present star and its bodies.
pub fn name(sheet: &mut Sheet, input: &ChartInput, members: &Members) {
    let (system, page) = (input.observatory.system(), sheet.page);
    let star = input.scenery.frame().sun;
    let is_home = system.star_name().is_none();
    if let Some(star) = star.filter(|_| input.show.labels && !is_home) {
        let (spot, presence) = spot_of(&page, star.centre_m, star.radius_m, 10.0);
        let text = &system.record(system.star).name;
        sheet.name_point(Label { text, face: Type::Major, colour: style::SUN, presence }, spot);
    }
    if let Some(sun) = star.filter(|_| is_home) {
        name_sun(sheet, input, sun.centre_m, sun.radius_m);
    }
    for member in members.0.iter().filter(|_| input.show.labels) {
        let apart = member.orbit_pt.smoothstep(NAMED_FROM_PT[0], NAMED_FROM_PT[1]);
        if apart * member.relevance == 0.0 {
            continue;
        }
        let is_planet = member.rank == Rank::Planet;
        let (spot, need) = spot_of(&page, member.centre_m, member.reach_m, RING_PT + 2.0);
        let label = Label {
            text: &system.record(member.id).name,
            face: if is_planet { Type::Major } else { Type::Minor },
            colour: if is_planet { style::PLANET } else { style::LESSER_BODY },
            presence: apart * member.relevance * need,
        };
        if let Some((place_px, opacity)) = sheet.name_point(label, spot) {
            let disc_pt = member.reach_m / member.centre_m.length() / page.point_rad();
            let pen = Pen::fine(label.colour, 0.6 * opacity * disc_pt.smoothstep(1.5, 0.5));
            let ring_pt = if is_planet { RING_PT } else { 0.6 * RING_PT };
            sheet.arc(pen, place_px, ring_pt * page.px_per_pt, 0.0..1.0);
        }
    }
    // Wherever the eye is, the chart shows the way home.
    if star.is_none() || !is_home {
        name_sun(sheet, input, -input.eye_pc() * METRES_PER_PC, 0.0);
    }
}

fn name_sun(sheet: &mut Sheet, input: &ChartInput, centre_m: DVec3, radius_m: f64) {
    let (page, distance_pc) = (sheet.page, centre_m.length() / METRES_PER_PC);
    let is_far = distance_pc.smoothstep(SUN_SYMBOL_FROM_PC[0], SUN_SYMBOL_FROM_PC[1]);
    let wish = match (input.show.labels, input.show.arms) {
        (true, _) if radius_m > 0.0 => 1.0,
        (true, _) | (_, true) => is_far,
        _ => 0.0,
    };
    if wish == 0.0 {
        return;
    }
    let (spot, need) = spot_of(&page, centre_m, radius_m, 11.0.lerp(SUN_RING_PT + 2.0, is_far));
    let label = Label { text: "Sun", face: Type::Major, colour: style::SUN, presence: wish * need };
    if let Some((place_px, opacity)) = sheet.name_point(label, spot) {
        let pen = Pen { colour: style::SUN, opacity: opacity * is_far, width_pt: 1.3 };
        sheet.arc(pen, place_px, SUN_RING_PT * page.px_per_pt, 0.0..1.0);
        sheet.arc(pen, place_px, 0.6 * page.px_per_pt, 0.0..1.0);
    }
}
