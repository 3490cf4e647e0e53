//! What the meter says: the exposure value, the histogram and the light under the cursor.

use egui::{Align2, Color32, FontId, Rect, Rgba, RichText, Sense, Ui, pos2, vec2};
use starlens_engine::photometry::{SR_PER_ARCSEC2, v_from_lux};
use starlens_engine::sensor::{
    BINS, FALSE_COLOURS, MID_GREY_BAND, Mode, Probe, Reading, STOPS_PER_FALSE_COLOUR,
    SensorSettings,
};

const PLOT_HEIGHT: f32 = 56.0;
const SCALE_HEIGHT: f32 = 14.0;
const METERED: Color32 = Color32::from_rgb(240, 186, 80);
const UNMETERED: Color32 = Color32::from_gray(120);

pub fn exposure(ui: &mut Ui, settings: &SensorSettings, reading: &Reading) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("EV {:.1}", reading.ev)).size(20.0).strong());
        ui.label(exposure_source(settings, reading));
    });
}

fn exposure_source(settings: &SensorSettings, reading: &Reading) -> &'static str {
    match settings.mode {
        _ if settings.is_pinned() => "pinned",
        Mode::Enhanced if reading.is_metered => "composite, metered in the air",
        Mode::Enhanced => "composite: sky and stars are lifted",
        Mode::Automatic if settings.adaptation_rate() == 0.0 => "metered, held",
        Mode::Automatic => "metered",
        Mode::Manual => "set by the dials",
    }
}

pub fn histogram(ui: &mut Ui, reading: &Reading) {
    let size = vec2(ui.available_width(), PLOT_HEIGHT + SCALE_HEIGHT);
    let (whole, response) = ui.allocate_exact_size(size, Sense::hover());
    response.on_hover_text("Stops from a full well. Amber is what the meter uses.");
    let plot = whole.with_max_y(whole.top() + PLOT_HEIGHT);
    let edge = |bin: usize| plot.left() + plot.width() * bin as f32 / BINS as f32;
    let span = |bins: &std::ops::Range<usize>| {
        Rect::from_x_y_ranges(edge(bins.start)..=edge(bins.end), plot.y_range())
    };

    let painter = ui.painter_at(whole);
    painter.rect_filled(plot, 2.0, ui.visuals().extreme_bg_color);
    if !reading.metered_bins.is_empty() {
        painter.rect_filled(span(&reading.metered_bins), 0.0, METERED.gamma_multiply(0.12));
    }
    // A root keeps a small bright planet visible beside a whole sky.
    let tallest = reading.histogram.into_iter().fold(1, u32::max) as f32;
    for (bin, &count) in reading.histogram.iter().enumerate().filter(|(_, count)| **count > 0) {
        let height = ((count as f32 / tallest).sqrt() * (PLOT_HEIGHT - 4.0)).max(1.0);
        let bar = span(&(bin..bin + 1)).with_min_y(plot.bottom() - height).shrink2(vec2(0.5, 0.0));
        let colour = if reading.metered_bins.contains(&bin) { METERED } else { UNMETERED };
        painter.rect_filled(bar, 0.0, colour);
    }
    let ink = ui.visuals().weak_text_color();
    painter.vline(edge(Reading::FULL_WELL_BIN), plot.y_range(), (1.0, ink));
    for bin in (8..BINS).step_by(8) {
        let stops = (bin as i32 - Reading::FULL_WELL_BIN as i32) / 2;
        let place = pos2(edge(bin), plot.bottom() + 1.0);
        painter.text(place, Align2::CENTER_TOP, signed(stops), FontId::proportional(10.0), ink);
    }
}

fn signed(stops: i32) -> String {
    if stops == 0 { "0".to_owned() } else { format!("{stops:+}") }
}

pub fn false_colour_key(ui: &mut Ui) {
    let size = vec2(ui.available_width(), SCALE_HEIGHT + 4.0);
    let (key, response) = ui.allocate_exact_size(size, Sense::hover());
    response.on_hover_text("Stops from mid-grey");
    let width = key.width() / FALSE_COLOURS.len() as f32;
    for (band, colour) in (0..).zip(FALSE_COLOURS) {
        let swatch = key.with_max_x(key.left() + width).translate(vec2(band as f32 * width, 0.0));
        let fill = Rgba::from_rgb(colour.x, colour.y, colour.z);
        let ink = if fill.intensity() > 0.3 { Color32::BLACK } else { Color32::WHITE };
        let stops = signed((band - MID_GREY_BAND) * STOPS_PER_FALSE_COLOUR);
        ui.painter().rect_filled(swatch, 0.0, fill);
        ui.painter().text(
            swatch.center(),
            Align2::CENTER_CENTER,
            stops,
            FontId::proportional(10.0),
            ink,
        );
    }
}

pub fn probe(ui: &mut Ui, probe: &Probe, settings: &SensorSettings, at_cursor: bool) {
    ui.horizontal(|ui| {
        ui.weak(if at_cursor { "Cursor" } else { "Centre" });
        ui.label(probe_text(probe, settings.is_enhanced()));
    });
}

fn probe_text(probe: &Probe, is_enhanced: bool) -> String {
    let cd_m2 = probe.cd_m2;
    let luminance = match (0.01..1e5).contains(&cd_m2) {
        true => format!("{cd_m2:.*} cd/m²", (2.0 - cd_m2.log10().floor()).max(0.0) as usize),
        false => format!("{cd_m2:.2e} cd/m²"),
    };
    let light = format!("{luminance}, {:.2} mag/arcsec²", v_from_lux(cd_m2 * SR_PER_ARCSEC2));
    match probe.is_physical {
        _ if cd_m2 <= 0.0 => "too dark for this exposure".to_owned(),
        true => light,
        false if is_enhanced => format!("{light}, lifted"),
        false => format!("over {luminance}: clipped"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dark_sky_reads_in_both_units_and_a_clipped_one_in_neither() {
        let sky = Probe { cd_m2: 1.937e-4, is_physical: true, distance_m: f64::INFINITY };
        assert_eq!(probe_text(&sky, true), "1.94e-4 cd/m², 22.00 mag/arcsec²");
        let sun = Probe { cd_m2: 31.25, is_physical: false, ..sky };
        assert_eq!(probe_text(&sun, false), "over 31.2 cd/m²: clipped");
    }
}
