//! The Camera panel: the back of the camera.

mod dial;
mod dials;
pub mod export;
mod readout;

use egui::{CollapsingHeader, Ui};
use glam::{UVec2, Vec2};
use starlens_engine::gpu::OutputSpace;
use starlens_engine::sensor::{Assist, Lens, Look, Mode, Reading, SensorSettings};

use crate::options::GlobalOptions;
use crate::view::View;

const MODES: [(Mode, &str, &str); 3] = [
    (Mode::Enhanced, "Enhanced", "A composite that shows a lit planet and the Milky Way together."),
    (Mode::Automatic, "Automatic", "Physical light, exposed by the meter."),
    (Mode::Manual, "Manual", "Physical light, exposed by the dials."),
];
const LOOKS: [(Look, &str, &str); 5] = [
    (Look::Neutral, "Neutral", "A filmic curve that keeps hue."),
    (Look::Gentle, "Gentle", "Neutral, with an earlier shoulder on an HDR screen."),
    (Look::Crisp, "Crisp", "Neutral, with a later shoulder on an HDR screen."),
    (Look::Natural, "Natural", "The ACES fit."),
    (Look::Direct, "Direct", "No curve: each channel clips."),
];
const ASSISTS: [(Assist, &str, &str); 3] = [
    (Assist::Off, "Picture", "No exposure aid."),
    (Assist::FalseColour, "False colour", "A colour for every two stops."),
    (Assist::Clipping, "Clipping", "Red stripes on clipped highlights, blue on lost shadows."),
];

/// What the panel is told of the window.
pub struct Surroundings<'a> {
    /// The meter's latest reading.
    pub reading: Option<&'a Reading>,
    /// The size of the picture on screen.
    pub display_size: UVec2,
    /// What the screen was negotiated to.
    pub output: OutputSpace,
    /// The mods and GPU that an export is to use.
    pub options: &'a GlobalOptions,
    /// Completes a view with the camera and the time as they are on screen.
    pub snapshot: &'a dyn Fn(&View) -> View,
}

/// The panel's own state. The camera's is in the view.
#[derive(Default)]
pub struct Panel {
    cursor_uv: Option<Vec2>,
    focuses_on_click: bool,
    pub export: export::Export,
}

impl Panel {
    /// Where the cursor is on the picture, for the frame's `probe_uv`.
    pub fn probe_uv(&self) -> Option<Vec2> {
        self.cursor_uv
    }

    /// Whether a click on the picture focuses, and so does not select.
    pub fn takes_clicks(&self) -> bool {
        self.focuses_on_click
    }

    /// Draws the panel and edits the view's lens and sensor.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, around: &Surroundings<'_>) {
        let (lens, settings) = (&mut view.lens, &mut view.sensor);
        self.follow_cursor(ui, lens, around.reading);

        if choice(ui, &mut settings.mode, &MODES) {
            (settings.pinned, settings.ev) = (false, None);
        }
        if let Some(reading) = around.reading {
            readout::exposure(ui, settings, reading);
            readout::histogram(ui, reading);
            readout::probe(ui, &reading.probe, settings, self.cursor_uv.is_some());
        }
        choice(ui, &mut settings.assist, &ASSISTS);
        if settings.assist == Assist::FalseColour {
            readout::false_colour_key(ui);
        }
        ui.separator();
        exposure_dials(ui, lens, settings, around.reading);

        settings.held_ev = settings.held_ev.filter(|_| settings.adaptation_rate() == 0.0);

        section(ui, "Lens", |ui| self.lens_dials(ui, lens, around.display_size.y));
        section(ui, "Meter", |ui| meter_dials(ui, settings));
        section(ui, "Look", |ui| look_dials(ui, settings, around.output));
        section(ui, "Photo", |ui| self.export.show(ui, view, around));
    }

    fn follow_cursor(&mut self, ui: &Ui, lens: &mut Lens, reading: Option<&Reading>) {
        let window = ui.ctx().viewport_rect();
        let cursor = ui.input(|input| input.pointer.hover_pos());
        let cursor = cursor.filter(|_| !ui.ctx().is_pointer_over_egui());
        self.cursor_uv =
            cursor.map(|at| <[f32; 2]>::from((at - window.min) / window.size()).into());
        if !self.focuses_on_click || cursor.is_none() {
            return;
        }
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        if let Some(reading) = reading.filter(|_| ui.input(|input| input.pointer.primary_clicked()))
        {
            let distance_m = reading.probe.distance_m.max(*Lens::FOCUS_M.start());
            lens.focus_m =
                if distance_m > dials::FARTHEST_FOCUS_M { f64::INFINITY } else { distance_m };
        }
    }

    fn lens_dials(&mut self, ui: &mut Ui, lens: &mut Lens, rows: u32) {
        let mut unzoomed_mm = lens.focal_length_mm() / lens.zoom;
        if dials::FOCAL_LENGTH.show(ui, &mut unzoomed_mm) {
            lens.set_focal_length_mm(unzoomed_mm * lens.zoom);
        }
        dials::ZOOM.show(ui, &mut lens.zoom);
        dials::FOCUS.show(ui, &mut lens.focus_m);
        ui.checkbox(&mut self.focuses_on_click, "Click the picture to focus");
        ui.weak(format!(
            "{:.1}° field, hyperfocal {:.1} m, Airy disk {:.2} px",
            lens.perspective_fov_rad().to_degrees(),
            lens.hyperfocal_m(rows),
            lens.airy_diameter_px(rows),
        ));
    }
}

fn exposure_dials(
    ui: &mut Ui,
    lens: &mut Lens,
    settings: &mut SensorSettings,
    reading: Option<&Reading>,
) {
    dials::SHUTTER.show(ui, &mut lens.shutter_s);
    dials::APERTURE.show(ui, &mut lens.f_number);
    dials::ISO.show(ui, &mut lens.iso);
    if settings.fixed_ev(lens).is_none() {
        dials::COMPENSATION.show(ui, &mut settings.compensation);
    }
    if settings.is_enhanced() {
        dials::SKY.show(ui, &mut settings.sky_stops);
    }
    ui.horizontal(|ui| {
        let mut is_pinned = settings.is_pinned();
        let pin = ui.checkbox(&mut is_pinned, "Pin");
        if pin.on_hover_text("Fix this exposure value, with physical light.").changed() {
            settings.pinned = false;
            settings.ev = reading.map(|reading| reading.ev).filter(|_| is_pinned);
        }
        let meters = reading.is_some_and(|reading| reading.is_metered);
        ui.add_enabled(meters, egui::Checkbox::new(&mut settings.hold, "Hold"))
            .on_hover_text("Stop following the meter.");
        if settings.fixed_ev(lens) != Some(lens.ev()) {
            ui.weak(format!("Manual would be EV {:.1}", lens.ev()));
        }
    });
}

fn meter_dials(ui: &mut Ui, settings: &mut SensorSettings) {
    dials::RATE.show(ui, &mut settings.rate);
    dials::BRIGHT_RANGE.show(ui, &mut settings.bright_range);
    dials::DARK_RANGE.show(ui, &mut settings.dark_range);
}

fn look_dials(ui: &mut Ui, settings: &mut SensorSettings, output: OutputSpace) {
    choice(ui, &mut settings.look, &LOOKS);
    dials::BALANCE.show(ui, &mut settings.balance_k);
    dials::SPIKES.show(ui, &mut settings.spikes);
    if matches!(output, OutputSpace::Hdr10 | OutputSpace::ScRgb) {
        dials::PEAK.show(ui, &mut settings.peak);
    }
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut settings.glare, "Glare");
        ui.checkbox(&mut settings.noise, "Noise");
        ui.checkbox(&mut settings.vignette, "Vignette");
        ui.checkbox(&mut settings.lateral_colour, "Lateral colour");
        ui.checkbox(&mut settings.shutter_blur, "Shutter blur");
    });
    ui.weak(match output {
        OutputSpace::Srgb => "The screen takes sRGB.",
        OutputSpace::DisplayP3 => "The screen takes Display P3.",
        OutputSpace::Hdr10 => "The screen takes HDR10.",
        OutputSpace::ScRgb => "The screen takes scRGB.",
    });
}

fn section(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(name).show_unindented(ui, contents);
}

/// A row of named choices with their help. Says whether one was clicked.
fn choice<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, choices: &[(T, &str, &str)]) -> bool {
    let mut clicked = false;
    ui.horizontal(|ui| {
        for &(value, name, help) in choices {
            clicked |= ui.selectable_value(chosen, value, name).on_hover_text(help).clicked();
        }
    });
    clicked
}
