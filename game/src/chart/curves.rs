//! Curves in space, followed with strokes that keep within a tenth of a pixel of them.
//!
//! All of it is in f64 and relative to the eye, so a curve holds at any zoom and in any projection.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec2, DVec3, FloatExt};
use starlens_engine::chart::{FRONT_DEPTH, MOST_MARKS, Stroke, StrokeEnd};

use super::Sheet;
use super::style::Pen;

/// How far a piece's middle may be from its chord. It is drawn as two, which quarters that.
const FLATNESS_PX: f64 = 0.35;
/// A longer piece could bend both ways and still have its middle on its chord.
const LONGEST_CHORD: f64 = 0.25;
/// So could one whose ends are at more different distances than this.
const MOST_FORESHORTENING: f64 = 1.5;
/// Enough to go from Neptune's orbit to a metre.
const MOST_HALVINGS: u32 = 44;

/// What the points of a curve are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Directions, behind every body.
    Sky,
    /// Metres from the eye.
    Near,
}

/// A curve, as functions of a parameter.
pub struct Curve<Point, Opacity> {
    pub space: Space,
    pub span: Range<f64>,
    /// It is first cut into this many, none of which may turn by more than some 30°.
    pub pieces: u32,
    pub point: Point,
    /// Multiplies the pen's.
    pub opacity: Opacity,
}

#[derive(Clone, Copy)]
struct Knot {
    t: f64,
    point: DVec3,
    direction: DVec3,
    distance: f64,
    place_px: Option<DVec2>,
}

/// One end of a stroke, before it is cut to the picture.
#[derive(Clone, Copy)]
struct End {
    place_px: DVec2,
    depth: f32,
    opacity: f64,
}

impl Sheet {
    /// Draws whatever of a curve is in view.
    pub(super) fn trace(
        &mut self,
        pen: Pen,
        curve: &Curve<impl Fn(f64) -> DVec3, impl Fn(f64) -> f64>,
    ) {
        if pen.opacity <= 0.0 {
            return;
        }
        let mut from = self.knot(curve, curve.span.start);
        for piece in 1..=curve.pieces {
            let share = f64::from(piece) / f64::from(curve.pieces);
            let to = self.knot(curve, curve.span.start.lerp(curve.span.end, share));
            self.trace_piece(pen, curve, [&from, &to], 0);
            from = to;
        }
    }

    /// Draws a line in the picture's own plane, in front of everything.
    pub(super) fn line(&mut self, pen: Pen, from_px: DVec2, to_px: DVec2) {
        let end = |place_px| End { place_px, depth: FRONT_DEPTH, opacity: 1.0 };
        self.stroke(pen, end(from_px), end(to_px));
    }

    /// Draws part of a circle likewise. Angles are in turns, clockwise from the right.
    pub(super) fn arc(&mut self, pen: Pen, centre_px: DVec2, radius_px: f64, turns: Range<f64>) {
        if pen.opacity <= 0.0 {
            return;
        }
        let sweep_rad = TAU * (turns.end - turns.start);
        let chords = (sweep_rad * (radius_px / (2.0 * FLATNESS_PX)).sqrt()).ceil().max(1.0);
        let turn = DVec2::from_angle(sweep_rad / chords);
        let mut spoke = DVec2::from_angle(TAU * turns.start) * radius_px;
        for _ in 0..chords as u32 {
            let next = turn.rotate(spoke);
            self.line(pen, centre_px + spoke, centre_px + next);
            spoke = next;
        }
    }

    fn knot<Opacity>(&self, curve: &Curve<impl Fn(f64) -> DVec3, Opacity>, t: f64) -> Knot {
        let point = (curve.point)(t);
        let (direction, distance) = point.normalize_and_length();
        Knot { t, point, direction, distance, place_px: self.page.place(direction) }
    }

    fn trace_piece(
        &mut self,
        pen: Pen,
        curve: &Curve<impl Fn(f64) -> DVec3, impl Fn(f64) -> f64>,
        [from, to]: [&Knot; 2],
        halvings: u32,
    ) {
        let middle = self.knot(curve, 0.5 * (from.t + to.t));
        let nearest = from.distance.min(to.distance).min(middle.distance);
        let spread =
            from.direction.distance(middle.direction).max(to.direction.distance(middle.direction));
        let bulge = middle.point.distance(from.point.midpoint(to.point)) / nearest;
        let is_spent = halvings == MOST_HALVINGS || self.frame.strokes.len() >= MOST_MARKS;
        if is_spent || !self.page.may_show(middle.direction, spread + 2.0 * bulge) {
            return;
        }
        let is_short = 2.0 * spread < LONGEST_CHORD
            && from.distance.max(to.distance) < MOST_FORESHORTENING * nearest;
        if let (true, Some(from_px), Some(middle_px), Some(to_px)) =
            (is_short, from.place_px, middle.place_px, to.place_px)
        {
            let [half, whole] = [middle_px, to_px].map(|place| self.page.step(from_px, place));
            let along = (half.dot(whole) / whole.length_squared().max(1e-12)).clamp(0.0, 1.0);
            if half.distance(whole * along) < FLATNESS_PX {
                let [from, middle, to] =
                    [(from, DVec2::ZERO), (&middle, half), (to, whole)].map(|(knot, step)| End {
                        place_px: from_px + step,
                        depth: match curve.space {
                            Space::Sky => 0.0,
                            Space::Near => self.page.depth(knot.direction, knot.distance),
                        },
                        opacity: (curve.opacity)(knot.t),
                    });
                self.stroke(pen, from, middle);
                return self.stroke(pen, middle, to);
            }
        }
        self.trace_piece(pen, curve, [from, &middle], halvings + 1);
        self.trace_piece(pen, curve, [&middle, to], halvings + 1);
    }

    /// Cuts a stroke to the picture, so that f32 can hold it.
    fn stroke(&mut self, pen: Pen, from: End, to: End) {
        let width_px = pen.width_pt * self.page.px_per_pt;
        let sideways_px = if self.page.wraps() { self.page.size_px.x } else { 0.0 };
        let margin_px = DVec2::new(sideways_px, 0.0) + width_px + 1.0;
        let step = to.place_px - from.place_px;
        let middle_px = 0.5 * self.page.size_px;
        let inside = within_box(from.place_px - middle_px, step, middle_px + margin_px);
        let Some([enters, leaves]) = inside else { return };
        let (enters, leaves) = (enters.max(0.0), leaves.min(1.0));
        if enters <= leaves && pen.opacity * from.opacity.max(to.opacity) > 0.0 {
            let end = |along: f64| StrokeEnd {
                position_px: (from.place_px + step * along).as_vec2(),
                depth: from.depth.lerp(to.depth, along as f32),
                opacity: (pen.opacity * from.opacity.lerp(to.opacity, along)) as f32,
            };
            let (from, to, width_px) = (end(enters), end(leaves), width_px as f32);
            self.frame.strokes.push(Stroke { from, to, width_px, colour: pen.colour });
        }
    }
}

/// After how many steps a line enters and leaves a box about the origin, if it meets it.
pub fn within_box(from: DVec2, step: DVec2, half: DVec2) -> Option<[f64; 2]> {
    let (low, high) = ((-half - from) / step, (half - from) / step);
    let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
    (enters <= leaves).then_some([enters, leaves])
}
