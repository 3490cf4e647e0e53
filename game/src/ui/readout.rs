//! Where the eye is, how far from home, and how fast it goes.

use egui::{Align, Align2, Color32, Context, Layout, RichText, Ui};
use starlens_engine::photometry::METRES_PER_AU;

use super::theme::{self, QUIET_TEXT, TEXT};
use super::widgets::floating;
use crate::observatory::Observatory;
use crate::planetarium::Stage;
use crate::universe::METRES_PER_LIGHT_SECOND;

pub const METRES_PER_LIGHT_YEAR: f64 = METRES_PER_LIGHT_SECOND * 365.25 * 86_400.0;
/// Within this many radii the eye is above a place on a body, and not merely near the body.
const ABOVE_WITHIN_RADII: f64 = 1.0;
/// In a narrower window the readout sits above the time bar, and not beside it.
const BESIDE_TIME_FROM_POINTS: f32 = 1080.0;

/// Shows the readout at the bottom left, and at the right whether the picture is a composite.
pub fn show(context: &Context, stage: &Stage) {
    let is_narrow = context.content_rect().width() < BESIDE_TIME_FROM_POINTS;
    let inset = if is_narrow { theme::BAR_HEIGHT - theme::MARGIN } else { 0.0 };
    let area = |name, corner| floating(name, corner, inset).order(egui::Order::Background);
    area("readout", Align2::LEFT_BOTTOM).interactable(false).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let [place, details] = lines(&stage.observatory);
        over_sky(ui, RichText::new(place).font(theme::bold(13.0)), TEXT);
        over_sky(ui, RichText::new(details).size(12.0), QUIET_TEXT);
    });
    if stage.view.sensor.is_enhanced() {
        area("composite", Align2::RIGHT_BOTTOM).show(context, |ui| {
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                over_sky(ui, RichText::new("Enhanced composite").small(), QUIET_TEXT).on_hover_text(
                    "A sunlit planet and the Milky Way together, as no single exposure could show \
                     them. The Camera panel has physical exposures.",
                );
            });
        });
    }
}

/// Text on a faint dark plate, so that it reads against cloud and snow too.
fn over_sky(ui: &mut Ui, text: RichText, colour: Color32) -> egui::Response {
    let plate = ui.painter().add(egui::Shape::Noop);
    let label = ui.add(egui::Label::new(text.color(colour)).extend());
    let shade = egui::epaint::RectShape::filled(
        label.rect.expand2([6.0, 3.0].into()),
        6,
        Color32::from_black_alpha(150),
    );
    ui.painter().set(plate, shade.with_blur_width(10.0));
    label
}

fn lines(observatory: &Observatory) -> [String; 2] {
    let (system, universe) = (observatory.system(), observatory.universe());
    let mut details = Vec::new();
    let place = match observatory.height_above() {
        Some((id, height_m)) => {
            let (name, height) = (&system.record(id).name, distance_text(height_m));
            let is_above = height_m < ABOVE_WITHIN_RADII * system.record(id).radii_m().x;
            details.extend(observatory.ground_deg().filter(|_| is_above).map(ground_text));
            match height_m {
                ..0.0 => format!("Within {name}"),
                _ if is_above => format!("{height} above {name}"),
                _ => format!("{height} from {name}"),
            }
        }
        None => {
            let distance_m = observatory.eye().metres_from(Default::default()).length();
            format!("{} from the galactic centre", distance_text(distance_m))
        }
    };
    let is_at_earth = system.star_name().is_none()
        && observatory.height_above().is_some_and(|(id, _)| id == universe.earth());
    if !is_at_earth {
        details.push(format!("{} from Earth", distance_text(observatory.distance_from_earth_m())));
    }
    details.push(match observatory.speed_m_s() {
        speed_m_s if speed_m_s < 0.01 || !observatory.is_moving() => "At rest".to_owned(),
        speed_m_s => format!("{}/s", distance_text(speed_m_s)),
    });
    if (observatory.pace() - 1.0).abs() > 0.05 {
        details.push(format!("flight × {:.2}", observatory.pace()));
    }
    [place, details.join("  ·  ")]
}

fn ground_text([latitude_deg, longitude_deg]: [f64; 2]) -> String {
    let north = if latitude_deg < 0.0 { 'S' } else { 'N' };
    let east = if longitude_deg < 0.0 { 'W' } else { 'E' };
    format!("{:.3}° {north}, {:.3}° {east}", latitude_deg.abs(), longitude_deg.abs())
}

/// Three significant figures in the unit that suits the distance.
pub fn distance_text(metres: f64) -> String {
    let (value, unit) = match metres {
        ..1e3 => (metres, "m"),
        ..1.5e10 => (metres / 1e3, "km"),
        ..1e15 => (metres / METRES_PER_AU, "au"),
        _ => (metres / METRES_PER_LIGHT_YEAR, "ly"),
    };
    let decimals = 2 - value.max(0.01).log10().floor() as i32;
    if decimals >= 0 {
        return format!("{value:.*} {unit}", decimals as usize);
    }
    let step = 10_f64.powi(-decimals);
    let mut digits = format!("{:.0}", (value / step).round() * step);
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    format!("{digits} {unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_written_in_a_suitable_unit() {
        let texts = [2.0, 6.4e7, 1.234_567e9, 7.8e11, 9.59e20].map(distance_text);
        assert_eq!(texts, ["2.00 m", "64,000 km", "1,230,000 km", "5.21 au", "101,000 ly"]);
    }
}
