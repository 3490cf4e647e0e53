//! The Journey panel.

use starlens_engine::photometry::METRES_PER_AU;

use crate::observatory::Observatory;
use crate::universe::METRES_PER_LIGHT_SECOND;

const METRES_PER_LIGHT_YEAR: f64 = METRES_PER_LIGHT_SECOND * 365.25 * 86_400.0;

/// Shows the journey's buttons, its slider and how far away the eye is.
pub fn show(ui: &mut egui::Ui, observatory: &mut Observatory) {
    let destination = observatory.destination();
    ui.horizontal(|ui| {
        if ui.button("Earth Orbit").on_hover_text("Jump to 64,000 km above Earth").clicked() {
            observatory.set_progress(0.0);
        }
        for (label, end, hint) in [
            ("Travel Out", 1.0, "Fly to 30 kpc above the galactic centre"),
            ("Return", 0.0, "Fly back to Earth orbit"),
        ] {
            let button = egui::Button::new(label).selected(destination == Some(end));
            if ui.add(button).on_hover_text(hint).clicked() && destination != Some(end) {
                observatory.travel_to(end);
            }
        }
        let hold = ui.add_enabled(destination.is_some(), egui::Button::new("Hold"));
        if hold.on_hover_text("Stop here").clicked() {
            observatory.hold();
        }
    });

    let mut progress = observatory.progress();
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = egui::Slider::new(&mut progress, 0.0..=1.0)
            .show_value(false)
            .smart_aim(false)
            .trailing_fill(true);
        if ui.add(slider).on_hover_text("Progress along the journey").changed() {
            observatory.set_progress(progress);
        }
    });

    ui.label(match observatory.height_above() {
        Some((body, height_m)) => {
            let name = &observatory.system().record(body).name;
            match height_m > 0.0 {
                true => format!("{} from {name}", distance_text(height_m)),
                false => format!("Within {name}"),
            }
        }
        None => {
            let distance_m = observatory.eye().metres_from(Default::default()).length();
            format!("{} from the galactic centre", distance_text(distance_m))
        }
    });
}

/// Three significant figures in the unit that suits the distance.
fn distance_text(metres: f64) -> String {
    let (value, unit) = match metres {
        ..1e3 => (metres, "m"),
        ..1.5e10 => (metres / 1e3, "km"),
        ..1e15 => (metres / METRES_PER_AU, "au"),
        _ => (metres / METRES_PER_LIGHT_YEAR, "light years"),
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
        assert_eq!(
            texts,
            ["2.00 m", "64,000 km", "1,230,000 km", "5.21 au", "101,000 light years"]
        );
    }
}
