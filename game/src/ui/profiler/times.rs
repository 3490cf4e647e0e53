//! The GPU's timeline, and each pass's median, 95th percentile and worst time.

use egui::{Align, Align2, Color32, FontId, Grid, Layout, Rect, RichText, Sense, Ui, vec2};
use starlens_engine::graph::{PassKind, PassStatus, PlanReport, Runner};

use super::{Clicked, kind_colour};
use crate::profile::{FrameTimes, Recording, Spread, Summary};

/// Figures that change every frame cannot be read.
const REFRESH_S: f64 = 0.25;

#[derive(Default)]
pub struct Times {
    summary: Summary,
    frame: FrameTimes,
    refreshed_at_s: f64,
}

impl Times {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        runner: &Runner,
        plan: &PlanReport,
        recording: &Recording,
    ) -> Clicked {
        let now_s = ui.input(|input| input.time);
        if now_s - self.refreshed_at_s > REFRESH_S || self.summary.frames == 0 {
            (self.summary, self.refreshed_at_s) = (Summary::of(recording.finished()), now_s);
            self.frame = recording.finished().next_back().cloned().unwrap_or_default();
        }
        let statistics = runner.statistics();
        ui.weak(format!(
            "{}: the last {} frames; {} plans made so far",
            runner.gpu().name(),
            self.summary.frames,
            statistics.planned
        ));
        recent_frames(ui, recording, self.summary.gpu.p95_ms);
        timeline(ui, &self.frame);

        Grid::new("pass times")
            .striped(true)
            .num_columns(5)
            .min_col_width(56.0)
            .spacing([6.0, 1.0])
            .show(ui, |ui| {
                ui.weak("ms");
                ["median", "p95", "worst", "now"]
                    .into_iter()
                    .for_each(|heading| right(ui, RichText::new(heading).weak()));
                ui.end_row();
                for (label, time) in self.summary.totals() {
                    row(ui, RichText::new(label).strong(), Some(time), "");
                }
                let status_of = |name: &str| {
                    plan.passes
                        .iter()
                        .filter(|pass| pass.name == name)
                        .map(|pass| pass.status)
                        .min_by_key(|&status| status as u8)
                };
                for pass in &self.summary.passes {
                    // A pass that has left the frame, such as an upload at start-up, is of no more interest.
                    let Some(status) = status_of(&pass.name) else { continue };
                    let status =
                        if status == PassStatus::Runs { String::new() } else { status.to_string() };
                    row(
                        ui,
                        RichText::new(&pass.name).color(kind_colour(pass.kind)),
                        Some(pass.time),
                        &status,
                    );
                }
                for pass in plan
                    .passes
                    .iter()
                    .filter(|pass| self.summary.passes.iter().all(|timed| timed.name != pass.name))
                {
                    row(ui, RichText::new(pass.name).weak(), None, &pass.status.to_string());
                }
            });
        None
    }
}

fn row(ui: &mut Ui, name: RichText, time: Option<Spread>, status: &str) {
    ui.scope(|ui| {
        ui.set_min_width(176.0);
        ui.label(name);
    });
    for ms in time.map_or([None; 3], |time| [time.median_ms, time.p95_ms, time.worst_ms].map(Some))
    {
        right(ui, RichText::new(ms.map_or(String::new(), |ms| format!("{ms:.3}"))).monospace());
    }
    right(ui, RichText::new(status).weak());
    ui.end_row();
}

fn right(ui: &mut Ui, text: RichText) {
    ui.allocate_ui_with_layout(vec2(56.0, 14.0), Layout::right_to_left(Align::Center), |ui| {
        ui.label(text)
    });
}

/// A column for each recent frame, stacked by kind of pass.
fn recent_frames(ui: &mut Ui, recording: &Recording, usual_ms: f64) {
    let (area, painter) = ui.allocate_painter(vec2(ui.available_width(), 44.0), Sense::hover());
    painter.rect_filled(area.rect, 2, ui.visuals().extreme_bg_color);
    let points_per_ms = area.rect.height() / (1.25 * usual_ms as f32).max(1e-6);
    for (age, frame) in recording.finished().rev().enumerate() {
        let (right, mut bottom) = (area.rect.right() - 2.0 * age as f32, area.rect.bottom());
        for kind in [PassKind::Compute, PassKind::Raster, PassKind::Copy] {
            let top = bottom - frame.gpu_ms(Some(kind)) as f32 * points_per_ms;
            painter.rect_filled(
                Rect::from_x_y_ranges(right - 2.0..=right, top..=bottom),
                0,
                kind_colour(kind).gamma_multiply(0.8),
            );
            bottom = top;
        }
    }
    area.on_hover_text(
        "GPU time of each recent frame: compute in blue, raster in orange, copies in green",
    );
}

/// One frame's passes from left to right, each as wide as its time.
fn timeline(ui: &mut Ui, frame: &FrameTimes) {
    let (area, painter) = ui.allocate_painter(vec2(ui.available_width(), 22.0), Sense::hover());
    let points_per_ms = area.rect.width() / frame.gpu_ms(None).max(1e-9) as f32;
    let (mut left, mut hovered) = (area.rect.left(), None);
    for pass in &frame.passes {
        let bar = Rect::from_x_y_ranges(
            left..=left + pass.ms as f32 * points_per_ms,
            area.rect.y_range(),
        );
        left = bar.right();
        painter.rect_filled(
            bar.with_max_x((bar.right() - 1.0).max(bar.center().x)),
            0,
            kind_colour(pass.kind),
        );
        if bar.width() > 30.0 {
            let label = pass.name.rsplit('.').next().unwrap_or_default();
            let at = bar.left_center() + vec2(3.0, 0.0);
            painter.with_clip_rect(bar.shrink(1.0)).text(
                at,
                Align2::LEFT_CENTER,
                label,
                FontId::proportional(11.0),
                Color32::BLACK,
            );
        }
        hovered =
            hovered.or(area.hover_pos().filter(|&pointer| bar.contains(pointer)).map(|_| pass));
    }
    if let Some(pass) = hovered {
        area.on_hover_text_at_pointer(format!("{} ({}): {:.3} ms", pass.name, pass.kind, pass.ms));
    }
}
