//! Each barrier, under the pass that it precedes, with its reason.

use egui::{RichText, Ui};
use starlens_engine::graph::{BarrierReport, PlanReport};

use super::{Clicked, kind_colour};

pub fn show(ui: &mut Ui, plan: &PlanReport) -> Clicked {
    let before_passes = plan.passes.iter().map(|pass| {
        (
            RichText::new(format!("Before {}", pass.name)).color(kind_colour(pass.kind)),
            &pass.barriers,
        )
    });
    let at_end = (RichText::new("At the end of the frame").strong(), &plan.final_barriers);
    let batches: Vec<_> =
        before_passes.filter(|(_, barriers)| !barriers.is_empty()).chain([at_end]).collect();
    let count: usize = batches.iter().map(|(_, barriers)| barriers.len()).sum();
    ui.weak(format!(
        "{count} barriers in {} batches. Hover for stages and layouts.",
        batches.len()
    ));

    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 1.0;
    for (heading, barriers) in batches {
        ui.add_space(4.0);
        ui.label(heading);
        for barrier in barriers {
            ui.horizontal_wrapped(|ui| {
                ui.add_space(10.0);
                if ui
                    .link(RichText::new(&barrier.resource).color(ui.visuals().strong_text_color()))
                    .clicked()
                {
                    clicked = Some(barrier.resource_index);
                }
                ui.weak(&barrier.reason).on_hover_ui(|ui| details(ui, barrier));
            });
        }
    }
    ui.weak("One more makes every write visible to the next frame and to the CPU.");
    clicked
}

fn details(ui: &mut Ui, BarrierReport { stages: [before, after], layouts, .. }: &BarrierReport) {
    ui.monospace(format!("waits for {before}\nholds up  {after}"));
    if let Some([from, to]) = layouts {
        ui.monospace(format!("layout    {from} to {to}"));
    }
}
