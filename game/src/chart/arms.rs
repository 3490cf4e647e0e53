//! The spiral arms, seen from far enough above or below the disc for them to be a map.

use glam::{DVec3, FloatExt};
use starlens_engine::galaxy::Field;
use starlens_engine::galaxy::field::CentreLine;
use starlens_engine::galaxy::field::shape::toward_azimuth;

use super::curves::{Curve, Space};
use super::lettering::{Label, Spot};
use super::style::{self, Pen, Type};
use super::{ChartInput, Sheet};

/// The arms appear as the eye rises through these heights,
const SHOWN_FROM_PC: [f64; 2] = [400.0, 1500.0];
/// and these sines of its angle above the plane,
const SHOWN_FROM_SINE: [f64; 2] = [0.08, 0.25];
/// while the Sun's orbit has at least this radius. Their names need twice as much.
const SHOWN_FROM_PT: [f64; 2] = [20.0, 45.0];
/// A line fades toward each end over this much azimuth.
const TAPER_DEG: f64 = 35.0;
const PIECE_DEG: f64 = 10.0;
/// And toward the edge of the disc, over these shares of the field's radius.
const RIM_SHARES: [f64; 2] = [0.66, 0.86];
/// A name goes as near to this multiple of the Sun's radius as it can. Farther in, the arms crowd
/// and the light is too bright to read against.
const NAME_RADII: f64 = 1.22;
/// It tries this many places, this far apart.
const NAME_PLACES: u32 = 9;
const NAME_STEP_DEG: f64 = 22.0;

/// The places for a name within a span of an arm, the best first, in radians.
fn name_places(field: &Field, line: &CentreLine, span_deg: [f64; 2]) -> impl Iterator<Item = f64> {
    let [first_deg, last_deg] = [span_deg[0] + NAME_STEP_DEG, span_deg[1] - NAME_STEP_DEG];
    let misfit =
        |at_deg: &f64| (line.radius_pc(*at_deg) - NAME_RADII * field.sun_pc().length()).abs();
    let steps = (0..).map(|step| first_deg + PIECE_DEG * f64::from(step));
    let best_deg = steps
        .take_while(|&at_deg| at_deg <= last_deg)
        .min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    // Outward from there: 0, 1, −1, 2, −2 and so on.
    let aside = |place: u32| f64::from(place.div_ceil(2)) * if place % 2 == 1 { 1.0 } else { -1.0 };
    let places =
        (0..NAME_PLACES).filter_map(move |place| Some(best_deg? + NAME_STEP_DEG * aside(place)));
    places.filter(move |at_deg| (first_deg..=last_deg).contains(at_deg)).map(f64::to_radians)
}

fn point_pc(field: &Field, line: &CentreLine, azimuth_deg: f64) -> DVec3 {
    let xz_pc = toward_azimuth(azimuth_deg) * line.radius_pc(azimuth_deg);
    DVec3::new(xz_pc.x, field.midplane_pc(xz_pc), xz_pc.y)
}

/// Draws and names the arms. `text` is scratch.
pub fn draw(sheet: &mut Sheet, input: &ChartInput, text: &mut String) {
    let (field, page, eye_pc) = (input.field, sheet.page, sheet.page.camera.position_pc);
    let fade = |value: f64, [none, full]: [f64; 2]| value.smoothstep(none, full);
    let is_above = fade(eye_pc.y.abs(), SHOWN_FROM_PC)
        * fade(eye_pc.y.abs() / eye_pc.length(), SHOWN_FROM_SINE);
    if !(input.show.arms && is_above > 0.0) {
        return;
    }
    let size_pt = field.sun_pc().length() / eye_pc.length() / page.point_rad();
    let presence = is_above * fade(0.5 * size_pt, SHOWN_FROM_PT);
    let label =
        Label { text: "Galactic centre", face: Type::Minor, colour: style::ARM_NAME, presence };
    let spot = Spot::on_sky(-eye_pc.normalize(), 6.0 * page.px_per_pt);
    if let Some((place_px, opacity)) = sheet.name_point(label, spot) {
        sheet.arc(Pen::fine(0, 0.6 * opacity), place_px, 3.5 * page.px_per_pt, 0.0..1.0);
    }

    for line in field.arms() {
        let [first_deg, last_deg] = line.arm.span_deg;
        let point = |azimuth_deg| point_pc(field, line, azimuth_deg) - eye_pc;
        let curve = Curve {
            space: Space::Sky,
            span: first_deg..last_deg,
            pieces: ((last_deg - first_deg) / PIECE_DEG).ceil() as u32,
            point,
            opacity: |at_deg: f64| {
                let outward = line.radius_pc(at_deg) / field.bounds().radius_pc;
                (at_deg - first_deg).min(last_deg - at_deg).smoothstep(0.0, TAPER_DEG)
                    * (1.0 - fade(outward, RIM_SHARES))
            },
        };
        sheet.trace(style::ARM.faded(is_above * fade(size_pt, SHOWN_FROM_PT)), &curve);

        // An arm that comes round again is then known as the Outer arm.
        let join_deg = line.arm.far_end.map(|end| end.join_deg);
        let inner =
            (line.arm.name.as_str(), [join_deg.map_or(first_deg, |[_, end]| end), last_deg]);
        let outer = join_deg.map(|[start, _]| ("Outer", [first_deg, start - 2.0 * NAME_STEP_DEG]));
        for (name, span_deg) in std::iter::once(inner).chain(outer) {
            text.clear();
            text.extend([name, " Arm"]);
            let middles = name_places(field, line, span_deg);
            sheet.name_curve(Label { text, face: Type::Arm, ..label }, middles, |at| {
                point(at.to_degrees())
            });
        }
    }
}
