//! The graph as a picture: passes run down the page, and each resource is a line through its users.

use std::ops::RangeInclusive;

use egui::{Align2, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};
use starlens_engine::graph::{PassReport, PassStatus, PlanReport};

use super::{Clicked, kind_colour, resource_colour};
use crate::profile::bytes_text;

const ROW_HEIGHT: f32 = 16.0;
const NAMES_WIDTH: f32 = 200.0;

/// A resource's line: its column, and the passes from its first user to its last.
struct Line {
    resource: usize,
    column: usize,
    passes: RangeInclusive<usize>,
}

pub fn show(ui: &mut Ui, plan: &PlanReport) -> Clicked {
    ui.weak("Each line is a resource: a dot writes it and a ring reads it. Click one to see it.");
    let lines = lay_out(plan);
    let (area, painter) = ui.allocate_painter(
        vec2(ui.available_width(), ROW_HEIGHT * plan.passes.len() as f32),
        Sense::click(),
    );
    let columns = lines.iter().map(|line| line.column + 1).max().unwrap_or(1);
    let column_width = ((area.rect.width() - NAMES_WIDTH) / columns as f32).min(16.0);
    let at = |column: usize, pass: usize| {
        area.rect.min
            + vec2(
                NAMES_WIDTH + (column as f32 + 0.5) * column_width,
                (pass as f32 + 0.5) * ROW_HEIGHT,
            )
    };
    let reach = |line: &Line| {
        Rect::from_two_pos(
            at(line.column, *line.passes.start()),
            at(line.column, *line.passes.end()),
        )
        .expand2(vec2(column_width, ROW_HEIGHT) / 2.0)
    };
    let hovered = area
        .hover_pos()
        .and_then(|pointer| lines.iter().find(|line| reach(line).contains(pointer)));

    for (index, pass) in plan.passes.iter().enumerate() {
        let y = at(0, index).y;
        let touches_hovered = hovered.is_some_and(|line| {
            pass.reads.contains(&line.resource) || pass.writes.contains(&line.resource)
        });
        if touches_hovered || index % 2 == 1 {
            let fill = if touches_hovered {
                ui.visuals().widgets.inactive.bg_fill
            } else {
                ui.visuals().faint_bg_color
            };
            painter.rect_filled(
                Rect::from_center_size(
                    pos2(area.rect.center().x, y),
                    vec2(area.rect.width(), ROW_HEIGHT),
                ),
                0,
                fill,
            );
        }
        let (label, colour) = match pass.status {
            PassStatus::Runs => (pass.name.to_owned(), kind_colour(pass.kind)),
            status => (format!("{} ({status})", pass.name), ui.visuals().weak_text_color()),
        };
        painter.text(
            pos2(area.rect.left() + 2.0, y),
            Align2::LEFT_CENTER,
            label,
            FontId::proportional(12.0),
            colour,
        );
    }
    for Line { resource, column, passes } in &lines {
        let colour = resource_colour(*resource);
        let width = if hovered.is_some_and(|line| line.resource == *resource) { 3.0 } else { 1.5 };
        painter.line_segment(
            [at(*column, *passes.start()), at(*column, *passes.end())],
            Stroke::new(width, colour),
        );
        for index in passes.clone() {
            let pass = &plan.passes[index];
            let (writes, colour) = (
                pass.writes.contains(resource),
                if pass.status == PassStatus::Runs { colour } else { colour.gamma_multiply(0.45) },
            );
            if writes || pass.reads.contains(resource) {
                let fill = if writes { colour } else { ui.visuals().extreme_bg_color };
                painter.circle(
                    at(*column, index),
                    (column_width / 2.0 - 1.5).clamp(1.5, 3.5),
                    fill,
                    Stroke::new(1.5, colour),
                );
            }
        }
    }
    let index = hovered?.resource;
    let resource = &plan.resources[index];
    let area = area.on_hover_text_at_pointer(format!(
        "{}\n{}, {}",
        resource.name,
        resource.shape,
        bytes_text(resource.bytes)
    ));
    area.clicked().then_some(index)
}

/// Gives each line the first column that is free from its first pass on.
fn lay_out(plan: &PlanReport) -> Vec<Line> {
    let mut lines: Vec<Line> = (0..plan.resources.len())
        .filter_map(|resource| {
            let uses = |pass: &PassReport| {
                pass.reads.contains(&resource) || pass.writes.contains(&resource)
            };
            Some(Line {
                resource,
                column: 0,
                passes: plan.passes.iter().position(uses)?..=plan.passes.iter().rposition(uses)?,
            })
        })
        .collect();
    lines.sort_by_key(|line| *line.passes.start());
    let mut busy_until: Vec<usize> = Vec::new();
    for line in &mut lines {
        line.column = busy_until
            .iter()
            .position(|last| last < line.passes.start())
            .unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(line.column + 1), 0);
        busy_until[line.column] = *line.passes.end();
    }
    lines
}
