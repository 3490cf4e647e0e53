//! Each body's osculating ellipse: the one that has its present place and velocity.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, FloatExt};
use sofars::consts::DAYSEC;

use super::bodies::{Member, Members, Rank};
use super::curves::{Curve, Space};
use super::{ChartInput, Sheet, style};
use crate::universe::System;

/// An orbit appears as its radius grows through these sizes.
const SHOWN_FROM_PT: [f64; 2] = [4.0, 22.0];
/// And goes as the eye comes within these many radii of its body, where it would be a bar across
/// the view.
const SHOWN_FROM_RADII: [f64; 2] = [1.5, 3.0];
/// A trace is brightest just behind its body, and falls to this just ahead.
const AHEAD_OPACITY: f64 = 0.3;
/// An orbit that lies far outside the eye is dimmed to this.
const SURROUNDING_OPACITY: f64 = 0.45;
const PIECES_A_SIDE: u32 = 12;

/// An ellipse, from one of its points, by Lagrange's f and g.
struct Ellipse {
    inward_m: DVec3,
    onward_m: DVec3,
}

impl Ellipse {
    /// `None` if the body is, for now, too fast for any ellipse.
    fn osculating(system: &System, member: &Member) -> Option<Self> {
        let (id, parent, then) = (member.id, system.parent(member.id)?, member.then);
        let place_m = system.offset_m(id, then) - system.offset_m(parent, then);
        let velocity_m_s = system.velocity_m_s(id, then) - system.velocity_m_s(parent, then);
        let mean_motion = TAU / (member.orbit.period_days * DAYSEC);
        let gravity_m3_s2 = mean_motion.powi(2) * member.orbit.semi_major_m.powi(3);

        let radius_m = place_m.length();
        let axis_m = (2.0 / radius_m - velocity_m_s.length_squared() / gravity_m3_s2).recip();
        (axis_m > 0.0).then(|| Self {
            inward_m: axis_m
                * (velocity_m_s * place_m.dot(velocity_m_s) / gravity_m3_s2 - place_m / radius_m),
            onward_m: velocity_m_s * radius_m * (axis_m / gravity_m3_s2).sqrt(),
        })
    }

    /// The step from the body for a change of eccentric anomaly. At 0 it is exactly nothing.
    fn step_m(&self, anomaly_rad: f64) -> DVec3 {
        let (sin, cos) = (0.5 * anomaly_rad).sin_cos();
        2.0 * sin * (self.inward_m * sin + self.onward_m * cos)
    }
}

/// Draws the orbits that are neither too small nor beside the point.
pub fn draw(sheet: &mut Sheet, input: &ChartInput, members: &Members) {
    let selected = input.selected_body();
    for member in members.0.iter().filter(|_| input.show.orbits) {
        let inside = (member.primary_distance_m / member.orbit.semi_major_m).smoothstep(0.1, 1.2);
        let share = member.relevance * SURROUNDING_OPACITY.lerp(1.0, inside);
        let pen = match member.rank {
            _ if selected == Some(member.id) => style::SELECTED,
            Rank::Planet => style::PLANET_ORBIT.faded(share),
            Rank::Moon => style::MOON_ORBIT.faded(share),
            Rank::Minor => style::MINOR_ORBIT.faded(share),
        };
        let radii = member.centre_m.length() / member.radius_m;
        let pen = pen
            .faded(member.orbit_pt.smoothstep(SHOWN_FROM_PT[0], SHOWN_FROM_PT[1]))
            .faded(radii.smoothstep(SHOWN_FROM_RADII[0], SHOWN_FROM_RADII[1]));
        let ellipse = || Ellipse::osculating(input.observatory.system(), member);
        let Some(ellipse) = (pen.opacity > 0.0).then(ellipse).flatten() else { continue };
        // Both halves start from the body, where f64 is most exact.
        for (span, lap_rad) in [(0.0..-PI, TAU), (0.0..PI, 0.0)] {
            let curve = Curve {
                space: Space::Near,
                span,
                pieces: PIECES_A_SIDE,
                point: |anomaly| member.centre_m + ellipse.step_m(anomaly),
                opacity: |anomaly: f64| {
                    AHEAD_OPACITY.lerp(1.0, ((anomaly + lap_rad) / TAU).powi(2))
                },
            };
            sheet.trace(pen, &curve);
        }
    }
}
