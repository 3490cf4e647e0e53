//! The mark about the selected object, or the pointer to it when it is out of the picture.

use glam::{DVec2, DVec3};

use super::bodies::spot_of;
use super::lettering::{Label, Spot};
use super::room::Room;
use super::style::{self, Type};
use super::{ChartInput, Sheet};
use crate::atlas::Object;

const LEAST_RADIUS_PT: f64 = 11.0;
/// The mark stands this far off a disc.
const CLEARANCE_PT: f64 = 4.0;
/// Each of its four arcs spans at most this share of a turn, and this length.
const ARC_TURNS: f64 = 0.14;
const LONGEST_ARC_PT: f64 = 26.0;
/// It is dimmed to this while a body hides what it marks.
const HIDDEN_OPACITY: f64 = 0.4;
const POINTER_PT: f64 = 7.0;
const POINTER_INSET_PT: f64 = 56.0;

/// Marks and names the selection.
pub fn mark(sheet: &mut Sheet, input: &ChartInput) {
    let Some(selection) = input.selection else { return };
    let (page, observatory, radius_m) = (sheet.page, input.observatory, selection.radius_m());
    let apparent_m =
        input.selected_body().and_then(|id| input.scenery.centre_m(observatory.system(), id));
    let centre_m = apparent_m
        .unwrap_or_else(|| selection.position(observatory.now()).metres_from(observatory.eye()));
    if centre_m.length() <= radius_m {
        return;
    }
    let (spot, need) = spot_of(&page, centre_m, radius_m, LEAST_RADIUS_PT - CLEARANCE_PT);
    let place_px = page.place(spot.direction);
    let outside_px = place_px.map_or(f64::INFINITY, |it| -page.inset_px(it));
    point_toward(
        sheet,
        spot.direction,
        need * Room::of_gap(&page, 0.1 * (outside_px - spot.radius_px)),
    );
    // A constellation's own lines are lit instead.
    let Some(place_px) = place_px.filter(|_| !matches!(selection, Object::Constellation(_))) else {
        return;
    };

    let clearance_px = sheet.room.clearance_px(&page, spot.direction, spot.distance_m);
    let in_sight = Room::of_gap(&page, clearance_px).max(HIDDEN_OPACITY);
    let radius_px = spot.radius_px + CLEARANCE_PT * page.px_per_pt;
    let longest_turns = LONGEST_ARC_PT * page.px_per_pt / radius_px / std::f64::consts::TAU;
    let half_turns = 0.5 * ARC_TURNS.min(longest_turns);
    for corner in [0.125, 0.375, 0.625, 0.875] {
        let pen = style::SELECTED.faded(need * in_sight);
        sheet.arc(pen, place_px, radius_px, corner - half_turns..corner + half_turns);
    }
    let label = Label {
        text: selection.name(),
        face: Type::Major,
        colour: style::SELECTED_NAME,
        presence: need,
    };
    sheet.name_point(label, Spot { radius_px: radius_px + page.px_per_pt, ..spot });
}

/// A chevron near the picture's edge, on the side to turn to.
fn point_toward(sheet: &mut Sheet, direction: DVec3, opacity: f64) {
    let page = sheet.page;
    let local = page.camera.orientation.inverse() * direction;
    let outward = DVec2::new(local.x, -local.y).normalize_or(DVec2::X);
    let half_px = if page.is_flat() { page.size_px } else { DVec2::splat(page.size_px.y) } / 2.0;
    let half_px = (half_px - POINTER_INSET_PT * page.px_per_pt).max(0.5 * half_px);
    let tip_px = 0.5 * page.size_px + outward / (outward / half_px).length();
    for wing in [DVec2::new(-1.0, 1.0), DVec2::new(-1.0, -1.0)] {
        let end_px = tip_px + outward.rotate(wing) * POINTER_PT * page.px_per_pt;
        sheet.line(style::SELECTED.faded(opacity), tip_px, end_px);
    }
}
