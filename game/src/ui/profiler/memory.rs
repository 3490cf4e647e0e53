//! Where each resource lies in memory, and for how long.

use egui::{Align2, Color32, FontId, Grid, Rect, Sense, Ui, vec2};
use starlens_engine::graph::{Graph, HistoryStatus, PlanReport};

use super::{Clicked, resource_colour};
use crate::profile::bytes_text;

pub fn show(ui: &mut Ui, plan: &PlanReport, graph: &Graph) -> Clicked {
    let [transient, peak, unaliased, kept] =
        [plan.transient_bytes, plan.peak_live_bytes, plan.unaliased_bytes, plan.kept_bytes]
            .map(bytes_text);
    ui.label(format!("Transient: {transient}, with {peak} alive at the peak and {unaliased} if none shared. Kept: {kept}."));
    let mut clicked = map(ui, plan);
    for HistoryStatus { name, resets, last_reset } in graph.histories() {
        ui.weak(format!("{name}: {resets} resets, the last because {last_reset}"));
    }
    let mut order: Vec<_> =
        plan.resources.iter().enumerate().filter(|(_, resource)| resource.bytes > 0).collect();
    order.sort_by_key(|(_, resource)| std::cmp::Reverse(resource.bytes));
    Grid::new("resources").num_columns(3).striped(true).spacing([8.0, 1.0]).show(ui, |ui| {
        for (index, resource) in order {
            if ui
                .link(egui::RichText::new(resource.name).color(resource_colour(index)))
                .on_hover_text(&resource.shape)
                .clicked()
            {
                clicked = Some(index);
            }
            ui.monospace(format!("{:>10}", bytes_text(resource.bytes)));
            let life = match &resource.passes {
                Some(passes) if !resource.is_kept => format!(
                    "{} to {}",
                    plan.passes[passes.start].name,
                    plan.passes[passes.end - 1].name
                ),
                _ => "kept between frames".to_owned(),
            };
            ui.add(egui::Label::new(egui::RichText::new(life).weak()).truncate());
            ui.end_row();
        }
    });
    clicked
}

/// The shared memory, with passes running to the right and addresses down.
fn map(ui: &mut Ui, plan: &PlanReport) -> Clicked {
    let (area, painter) = ui.allocate_painter(vec2(ui.available_width(), 170.0), Sense::click());
    painter.rect_filled(area.rect, 2, ui.visuals().extreme_bg_color);
    let scale =
        area.rect.size() / vec2(plan.passes.len() as f32, plan.transient_bytes.max(1) as f32);
    let mut hovered = None;
    for (index, resource) in plan.resources.iter().enumerate() {
        let (Some(offset), Some(passes)) = (resource.offset_bytes, &resource.passes) else {
            continue;
        };
        let corner = area.rect.min + vec2(passes.start as f32, offset as f32) * scale;
        let block = Rect::from_min_size(
            corner,
            (vec2(passes.len() as f32, resource.bytes as f32) * scale - vec2(1.0, 1.0))
                .max(vec2(1.0, 1.0)),
        );
        painter.rect_filled(block, 0, resource_colour(index));
        if block.height() > 11.0 && block.width() > 40.0 {
            let at = block.left_center() + vec2(2.0, 0.0);
            painter.with_clip_rect(block).text(
                at,
                Align2::LEFT_CENTER,
                resource.name,
                FontId::proportional(10.0),
                Color32::BLACK,
            );
        }
        hovered = area
            .hover_pos()
            .filter(|&pointer| block.expand(0.5).contains(pointer))
            .map(|_| index)
            .or(hovered);
    }
    let Some(index) = hovered else {
        area.on_hover_text("Transient memory: passes run to the right and addresses down");
        return None;
    };
    let resource = &plan.resources[index];
    area.on_hover_text_at_pointer(format!(
        "{}\n{}, {}",
        resource.name,
        resource.shape,
        bytes_text(resource.bytes)
    ))
    .clicked()
    .then_some(index)
}
