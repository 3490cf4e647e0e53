//! The constellations, drawn between their stars wherever those are from here.

use glam::{DVec3, FloatExt};

use super::curves::{Curve, Space};
use super::lettering::{Label, Spot};
use super::style::{self, Pen, Type};
use super::{ChartInput, Sheet};
use crate::atlas::Object;
use crate::universe::Constellation;

/// A line stops this short of each star.
const GAP_PT: f64 = 5.5;
/// Figures go as the eye leaves their stars behind, over these distances from the Sun.
const LINES_WITHIN_PC: [f64; 2] = [400.0, 3000.0];
/// Their names go sooner, once the shapes mean nothing.
const NAMES_WITHIN_PC: [f64; 2] = [15.0, 60.0];
/// A figure is named as its radius grows through these sizes.
const NAMED_FROM_PT: [f64; 2] = [14.0, 24.0];
/// How far a name moves aside when its own place is taken.
const NUDGE_PT: f64 = 9.0;

/// Draws every figure, or the selected one alone. `directions` is scratch.
pub fn draw(
    sheet: &mut Sheet,
    input: &ChartInput,
    figures: &[Constellation],
    directions: &mut Vec<DVec3>,
) {
    let selected = match input.selection {
        Some(Object::Constellation(figure)) => Some(&figure.name),
        _ => None,
    };
    let (page, eye_pc, years) = (sheet.page, input.eye_pc(), input.years_since_j2000());
    let nearness = |[full_pc, none_pc]: [f64; 2]| {
        eye_pc.length().max(1.0).ln().smoothstep(none_pc.ln(), full_pc.ln())
    };
    let (lines, names) = (nearness(LINES_WITHIN_PC), nearness(NAMES_WITHIN_PC));
    for figure in figures {
        let (pen, colour) = match selected == Some(&figure.name) {
            true => (style::SELECTED.faded(0.85), style::SELECTED_NAME),
            false if input.show.constellations && lines > 0.0 => {
                (style::FIGURE.faded(lines), style::FIGURE_NAME)
            }
            false => continue,
        };
        directions.clear();
        let stars = figure.stars.iter().map(|star| star.position_at_pc(years) - eye_pc);
        directions.extend(stars.map(|offset_pc| offset_pc.normalize_or(DVec3::X)));
        let middle = directions.iter().sum::<DVec3>().normalize_or(DVec3::X);
        let radius = directions.iter().map(|star| star.distance(middle)).fold(0.0, f64::max);
        // A cap smaller than a hemisphere holds every line between points in it.
        if radius < 1.4 && !page.may_show(middle, radius) {
            continue;
        }
        for &[from, to] in &figure.lines {
            join(sheet, pen, directions[from], directions[to]);
        }
        let is_large = (radius / page.point_rad()).smoothstep(NAMED_FROM_PT[0], NAMED_FROM_PT[1]);
        let presence = if colour == style::SELECTED_NAME { 1.0 } else { is_large * names };
        let label = Label { text: &figure.name, face: Type::Figure, colour, presence };
        if page.may_show(middle, 0.0) {
            sheet.name_region(label, Spot::on_sky(middle, NUDGE_PT * page.px_per_pt));
        }
    }
}

/// A straight line in space is part of a great circle from anywhere.
fn join(sheet: &mut Sheet, pen: Pen, from: DVec3, to: DVec3) {
    let (gap, chord) = (GAP_PT * sheet.page.point_rad(), from.distance(to));
    let gap = (gap / chord).min(0.17);
    let pen = pen.faded((chord / sheet.page.point_rad()).smoothstep(4.0, 12.0));
    let curve = Curve {
        space: Space::Sky,
        span: gap..1.0 - gap,
        pieces: 1,
        point: |share| from.lerp(to, share),
        opacity: |_| 1.0,
    };
    sheet.trace(pen, &curve);
}
