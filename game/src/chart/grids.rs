//! Coordinate grids. Finer lines fade in as they come apart, and meridians thin out toward a pole.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fmt::Write;
use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, FloatExt};
use starlens_engine::camera::direction_from_lb;
use starlens_engine::scene::bodies::Body;

use super::curves::{Curve, Space, within_box};
use super::lettering::Label;
use super::style::{self, Colour, Pen, Type};
use super::{ChartInput, Sheet};
use crate::universe::frames::{world_from_ecliptic, world_from_icrf};

/// Lines of one step appear as they part through these distances.
const SPACING_PT: [f64; 2] = [62.0, 100.0];
/// A horizon holds out to these heights, in its body's radii.
const HORIZON_WITHIN_RADII: [f64; 2] = [0.3, 1.0];
/// Numerals stand where their lines cross a frame this far inside the picture.
const FRAME_PT: DVec2 = DVec2::new(36.0, 17.0);
const COMPASS_POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

const TURN_ARCSEC: i64 = 1_296_000;
/// Steps in arcseconds, each a multiple of the next.
const DEGREE_STEPS: &[i64] =
    &[324_000, 108_000, 36_000, 18_000, 3600, 1800, 600, 300, 60, 30, 10, 5, 1];
/// 6h, 2h, 1h, 20m, 10m, 5m, 1m, 30s, 10s, 5s and 1s.
const HOUR_STEPS: &[i64] = &[324_000, 108_000, 54_000, 18_000, 9000, 4500, 900, 450, 150, 75, 15];

fn radians(arcsec: i64) -> f64 {
    arcsec as f64 / TURN_ARCSEC as f64 * TAU
}

/// One system of coordinates.
#[derive(Clone, Copy)]
struct Grid {
    /// Toward longitudes 0° and 90°, and the pole.
    axes: DMat3,
    colour: Colour,
    is_in_hours: bool,
    presence: f64,
}

/// One of a grid's lines.
#[derive(Clone, Copy)]
enum Line {
    Meridian(i64),
    Parallel(i64),
}

/// The horizon of the nearest body, by azimuth from its north through east.
fn horizon(input: &ChartInput) -> Option<Grid> {
    let radii = |body: &&Body| body.centre_m.length() / body.radii_m.x;
    let bodies = input.scenery.frame().bodies.iter().filter(|_| input.show.horizon_grid);
    let body = bodies.min_by(|a, b| radii(a).total_cmp(&radii(b)))?;
    let [full, none] = HORIZON_WITHIN_RADII;
    let eye = body.orientation.inverse() * -body.centre_m / body.radii_m;
    let up = (eye / body.radii_m).normalize_or(DVec3::Z);
    let east = DVec3::Z.cross(up).normalize_or(DVec3::Y);
    let axes = DMat3::from_quat(body.orientation) * DMat3::from_cols(up.cross(east), east, up);
    let presence = (eye.length() - 1.0).smoothstep(none, full);
    (presence > 0.0).then_some(Grid { axes, colour: style::HORIZON, is_in_hours: false, presence })
}

/// Writes the points of the compass just above the horizon.
pub fn name_compass_points(sheet: &mut Sheet, input: &ChartInput) {
    let Some(grid) = horizon(input) else { return };
    let lift_rad = 22.0 * sheet.page.point_rad();
    for (eighths, text) in (0..).zip(COMPASS_POINTS) {
        let face = if eighths % 2 == 0 { Type::Compass } else { Type::Minor };
        let label = Label { text, face, colour: style::COMPASS, presence: grid.presence };
        let direction = grid.toward(f64::from(eighths) * TAU / 8.0, lift_rad);
        if let Some(place_px) = sheet.page.place(direction) {
            sheet.write_at(label, place_px, 0.0);
        }
    }
}

/// Draws the grids that are on. `text` is scratch.
pub fn draw(sheet: &mut Sheet, input: &ChartInput, text: &mut String) {
    let fixed = |world_from: fn(DVec3) -> DVec3, colour, is_in_hours| {
        let [x, y, z] = DVec3::AXES.map(world_from);
        Grid { axes: DMat3::from_cols(x, y, z), colour, is_in_hours, presence: 1.0 }
    };
    let world_from_galactic =
        |vector: DVec3| DMat3::from_cols(DVec3::X, direction_from_lb(90.0, 0.0), DVec3::Y) * vector;
    let grids = [
        horizon(input),
        input.show.equatorial_grid.then(|| fixed(world_from_icrf, style::EQUATORIAL, true)),
        input.show.ecliptic_grid.then(|| fixed(world_from_ecliptic, style::ECLIPTIC, false)),
        input.show.galactic_grid.then(|| fixed(world_from_galactic, style::GALACTIC, false)),
    ];
    grids.into_iter().flatten().for_each(|grid| grid.draw(sheet, text));
}

/// Every multiple within a span of the finest step that shows, with the coarsest step that it is a
/// multiple of. `pt_per_rad` is the greatest scale along the span.
fn rungs(
    steps: &[i64],
    span_rad: &Range<f64>,
    pt_per_rad: f64,
) -> impl Iterator<Item = (i64, i64)> {
    let shown = steps.iter().take_while(|&&step| radians(step) * pt_per_rad > SPACING_PT[0]);
    let finest = *shown.last().unwrap_or(&steps[0]);
    let [first, end] =
        [span_rad.start, span_rad.end].map(|rad| (rad / radians(finest)).ceil() as i64);
    (first..end).map(move |index| {
        let value = index * finest;
        (value, steps.iter().copied().find(|step| value % step == 0).unwrap_or(finest))
    })
}

impl Grid {
    fn toward(&self, longitude_rad: f64, latitude_rad: f64) -> DVec3 {
        let level = DVec2::from_angle(latitude_rad);
        self.axes * (DVec2::from_angle(longitude_rad) * level.x).extend(level.y)
    }

    fn draw(&self, sheet: &mut Sheet, text: &mut String) {
        let (page, pt_per_rad) = (sheet.page, sheet.page.point_rad().recip());
        let centre = self.axes.transpose() * page.forward;
        let (longitude, latitude) =
            (centre.y.atan2(centre.x), centre.z.atan2(centre.truncate().length()));
        let latitudes = (latitude - page.reach_rad).max(1e-9 - FRAC_PI_2)
            ..(latitude + page.reach_rad).min(FRAC_PI_2 - 1e-9);
        let longitudes = match latitude.abs() + page.reach_rad < FRAC_PI_2 {
            true => {
                let half = (page.reach_rad.sin() / latitude.cos()).asin();
                longitude - half..longitude + half
            }
            false => -PI - 1e-9..PI - 1e-9,
        };
        let shown = |step: i64, scale: f64| {
            (radians(step) * pt_per_rad * scale).smoothstep(SPACING_PT[0], SPACING_PT[1])
        };
        let pieces = |span: &Range<f64>| ((span.end - span.start) / 0.24).ceil() as u32;

        for (value, step) in rungs(DEGREE_STEPS, &latitudes, pt_per_rad) {
            let opacity = if value == 0 { style::EQUATOR_OPACITY } else { style::GRID_OPACITY };
            let curve = Curve {
                space: Space::Sky,
                span: longitudes.clone(),
                pieces: pieces(&longitudes),
                point: |along| self.toward(along, radians(value)),
                opacity: |_| shown(step, 1.0),
            };
            self.rule(sheet, Line::Parallel(value), opacity, &curve, text);
        }
        let widest = 0_f64.clamp(latitudes.start.min(latitudes.end), latitudes.end).cos();
        let steps = if self.is_in_hours { HOUR_STEPS } else { DEGREE_STEPS };
        for (value, step) in rungs(steps, &longitudes, pt_per_rad * widest) {
            // Meridians run on until they are a third as far apart, or a panorama would lose them.
            let squeeze = |along: f64| if page.wraps() { 1.0 } else { 3.0 * along.cos() };
            let curve = Curve {
                space: Space::Sky,
                span: latitudes.clone(),
                pieces: pieces(&latitudes).max(6),
                point: |along| self.toward(radians(value), along),
                opacity: |along| match step == steps[0] {
                    true => 1.0,
                    false => shown(step, squeeze(along).min(widest)),
                },
            };
            let line = Line::Meridian(value.rem_euclid(TURN_ARCSEC));
            self.rule(sheet, line, style::GRID_OPACITY, &curve, text);
        }
    }

    /// Draws a line and writes its value on it.
    fn rule(
        &self,
        sheet: &mut Sheet,
        line: Line,
        opacity: f64,
        curve: &Curve<impl Fn(f64) -> DVec3, impl Fn(f64) -> f64>,
        text: &mut String,
    ) {
        let (page, first) = (sheet.page, sheet.frame.strokes.len());
        sheet.trace(Pen::fine(self.colour, opacity * self.presence), curve);
        let strokes = first..sheet.frame.strokes.len();
        if strokes.is_empty() {
            return;
        }
        self.spell(line, text);
        let label = |presence| Label { text, face: Type::Numeral, colour: self.colour, presence };
        if !page.is_flat() {
            // With no frame to stand on, numerals follow the prime meridian and a low parallel.
            let along = if let Line::Meridian(_) = line { radians(DEGREE_STEPS[3]) } else { 0.0 };
            if let Some(place_px) = page.place((curve.point)(along)) {
                let presence = self.presence * (curve.opacity)(along);
                sheet.write_at(label(presence), place_px, f64::INFINITY);
            }
            return;
        }
        for index in strokes {
            let stroke = sheet.frame.strokes[index];
            let [from_px, to_px] = [stroke.from, stroke.to].map(|end| end.position_px.as_dvec2());
            let presence =
                |share: f64| f64::from(stroke.from.opacity).lerp(stroke.to.opacity.into(), share);
            let half_px = 0.5 * page.size_px - FRAME_PT * page.px_per_pt;
            let inside = within_box(from_px - 0.5 * page.size_px, to_px - from_px, half_px);
            for share in inside.into_iter().flatten().filter(|share| (0.0..1.0).contains(share)) {
                let label = label(presence(share) / opacity);
                sheet.write_at(label, from_px.lerp(to_px, share), f64::INFINITY);
            }
        }
    }

    fn spell(&self, line: Line, text: &mut String) {
        const DEGREES: [&str; 3] = ["°", "′", "″"];
        let (sign, seconds, units) = match line {
            Line::Meridian(value) if self.is_in_hours => ("", value / 15, ["h", "m", "s"]),
            Line::Meridian(value) => ("", value, DEGREES),
            Line::Parallel(value) => {
                (["−", "", "+"][(value.signum() + 1) as usize], value.abs(), DEGREES)
            }
        };
        let parts = [seconds / 3600, seconds / 60 % 60, seconds % 60];
        let count = parts.iter().rposition(|&part| part != 0).unwrap_or(0) + 1;
        text.clear();
        text.push_str(sign);
        for (index, (part, unit)) in parts.into_iter().zip(units).take(count).enumerate() {
            let width = index.min(1) + 1;
            write!(text, "{part:0width$}{unit}").expect("a string takes any text");
        }
    }
}
