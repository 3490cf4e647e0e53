//! The Profiler panel: one view of a frame's time, barriers and memory.

mod barriers;
mod flow;
mod inspector;
mod memory;
mod times;

use egui::{Color32, Response, Ui};
use starlens_engine::graph::{PassKind, Runner};
use starlens_engine::inspect::Inspection;

use crate::profile::Recording;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Times,
    Graph,
    Barriers,
    Memory,
}

#[derive(Default)]
pub struct Profiler {
    page: Page,
    times: times::Times,
    inspection: Option<Inspection>,
}

impl Profiler {
    pub fn show(&mut self, ui: &mut Ui, runner: &Runner, recording: &Recording) {
        // Times are only worth reading while frames keep coming.
        ui.ctx().request_repaint();
        let Some(plan) = runner.report() else { return };
        ui.horizontal(|ui| {
            for (page, label) in [
                (Page::Times, "Times"),
                (Page::Graph, "Graph"),
                (Page::Barriers, "Barriers"),
                (Page::Memory, "Memory"),
            ] {
                ui.selectable_value(&mut self.page, page, label);
            }
        });
        ui.separator();
        inspector::show(ui, &mut self.inspection, &plan, runner.results());

        let clicked = ui.push_id(self.page as u8, |ui| match self.page {
            Page::Times => self.times.show(ui, runner, &plan, recording),
            Page::Graph => flow::show(ui, &plan),
            Page::Barriers => barriers::show(ui, &plan),
            Page::Memory => memory::show(ui, &plan, runner.results()),
        });
        if let Some(resource) = clicked.inner {
            self.inspection = Some(Inspection::of(plan.resources[resource].name));
        }
    }

    /// What to show in place of the picture, probed where the pointer last was on the sky.
    pub fn inspection(&mut self, sky: &Response) -> Option<Inspection> {
        let inspection = self.inspection.as_mut()?;
        if let Some(pointer) = sky.hover_pos() {
            inspection.probe_uv =
                <[f32; 2]>::from((pointer - sky.rect.min) / sky.rect.size()).into();
        }
        Some(*inspection)
    }
}

/// The index of a resource that was clicked.
type Clicked = Option<usize>;

fn kind_colour(kind: PassKind) -> Color32 {
    match kind {
        PassKind::Compute => Color32::from_rgb(92, 156, 235),
        PassKind::Raster => Color32::from_rgb(235, 166, 84),
        PassKind::Copy => Color32::from_rgb(120, 196, 140),
    }
}

/// Steps of the golden ratio keep neighbouring resources far apart in hue.
fn resource_colour(index: usize) -> Color32 {
    egui::ecolor::Hsva::new((index as f32 * 0.618_034).fract(), 0.68, 0.62, 1.0).into()
}
