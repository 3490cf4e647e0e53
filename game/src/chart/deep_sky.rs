//! The names of clusters, nebulae and galaxies, and the dashed ring that shows where each is.

use std::f64::consts::TAU;

use glam::FloatExt;
use starlens_engine::files::{Assets, Problem};
use starlens_engine::photometry::METRES_PER_PC;

use super::bodies::spot_of;
use super::lettering::{Label, Spot};
use super::magnitudes::{Glance, presence};
use super::style::{self, Pen, Type};
use super::{ChartInput, Sheet};
use crate::atlas::DeepSky;
use crate::universe::stars::Catalogue;

/// They are named down to this much fainter than stars are.
const GRACE_V: f64 = 2.7;
/// One that is only listed, and not drawn, must be this much brighter.
const UNDRAWN_HANDICAP_V: f64 = 1.7;
const LEAST_RING_PT: f64 = 4.5;
/// One that is drawn loses its ring as it grows through these radii, and then speaks for itself.
const RINGED_UP_TO_PT: [f64; 2] = [7.0, 12.0];
const DASHES: u32 = 8;
/// A large ring has this many times as many dashes, each of about this length.
const FINE_DASHES: u32 = 4;
const DASH_PT: f64 = 4.0;

/// Every object of the atlas, the brightest from Earth first.
#[derive(Default)]
pub struct Nebulae {
    objects: Vec<DeepSky>,
    glances: Vec<Glance>,
}

/// The magnitude from Earth that decides whether an object is named.
fn standing_v(object: &DeepSky) -> f64 {
    // The lists give none for some that are too large to measure, such as the Hyades.
    let by_size_v = || 9.0 - 4.0 * (6.0 * object.radius_rad.unwrap_or(1e-3).to_degrees()).log10();
    let handicap_v = if object.is_drawn { 0.0 } else { UNDRAWN_HANDICAP_V };
    object.magnitude_v.unwrap_or_else(by_size_v) + handicap_v - GRACE_V
}

impl Nebulae {
    pub fn load(assets: &Assets, catalogue: &Catalogue) -> Result<Self, Problem> {
        let mut objects = DeepSky::load_all(assets, catalogue)?;
        objects.sort_by(|a, b| standing_v(a).total_cmp(&standing_v(b)));
        let glance = |object: &DeepSky| {
            let place_pc = object.heliocentric_pc();
            Glance::new(place_pc, standing_v(object) - 5.0 * place_pc.length().log10())
        };
        Ok(Self { glances: objects.iter().map(glance).collect(), objects })
    }

    pub fn name(&self, sheet: &mut Sheet, input: &ChartInput, limit_v: f64) {
        let (page, eye_pc) = (sheet.page, input.eye_pc());
        for object in Glance::bright(&self.glances, eye_pc, limit_v).map(|at| &self.objects[at]) {
            let offset_pc = object.heliocentric_pc() - eye_pc;
            if !page.may_show(offset_pc.normalize(), 0.0) {
                continue;
            }
            let farther = offset_pc.length() / object.heliocentric_pc().length();
            let radius_m = object.radius_pc() * METRES_PER_PC;
            let (spot, need) =
                spot_of(&page, offset_pc * METRES_PER_PC, radius_m, LEAST_RING_PT + 1.0);
            let label = Label {
                text: &object.names[0],
                face: Type::DeepSky,
                colour: style::DEEP_SKY,
                presence: need * presence(standing_v(object) + 5.0 * farther.log10(), limit_v),
            };
            ring(sheet, label, spot, object.is_drawn);
        }
    }
}

fn ring(sheet: &mut Sheet, label: Label, spot: Spot, is_drawn: bool) {
    let radius_pt = spot.radius_px / sheet.page.px_per_pt - 1.0;
    let is_small = radius_pt.smoothstep(RINGED_UP_TO_PT[1], RINGED_UP_TO_PT[0]);
    // A large one leaves its middle to the stars that are there.
    let spot = Spot { claim: is_small, ..spot };
    let Some((place_px, opacity)) = sheet.name_point(label, spot) else { return };
    let mut dashed = |dashes: u32, opacity: f64| {
        let length_turns = (0.5 / f64::from(dashes)).min(DASH_PT / (TAU * radius_pt));
        for start in (0..dashes).map(|dash| f64::from(dash) / f64::from(dashes)) {
            let (pen, radius_px) =
                (Pen::fine(label.colour, opacity), radius_pt * sheet.page.px_per_pt);
            sheet.arc(pen, place_px, radius_px, start..start + length_turns);
        }
    };
    dashed(DASHES, 0.75 * opacity * is_small);
    if !is_drawn {
        dashed(FINE_DASHES * DASHES, 0.55 * opacity * (1.0 - is_small));
    }
}
