//! Dragging and wheeling on the sky itself.

use egui::{Response, Sense, Ui};
use glam::DVec2;

use crate::planetarium::Stage;

/// egui's scroll distance for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;

/// Makes the area behind the panels orbit when dragged and dolly when wheeled.
/// The response has changed if either moved the eye.
pub fn steer(ui: &mut Ui, stage: &mut Stage) -> Response {
    let screen = ui.ctx().content_rect();
    let mut sky = ui.interact(screen, ui.id().with("sky"), Sense::CLICK | Sense::DRAG);
    let moved = sky.drag_delta() / screen.height();
    if moved != egui::Vec2::ZERO {
        let fov_rad = stage.observatory.camera(stage.view.projection()).pixel_angle_rad(1);
        stage
            .observatory
            .drag(DVec2::new(moved.x.into(), moved.y.into()), 2.0 * (fov_rad / 2.0).atan());
        sky.mark_changed();
    }
    let notches = ui.input(|input| input.smooth_scroll_delta.y) / POINTS_PER_NOTCH;
    if notches != 0.0 && sky.contains_pointer() {
        stage.observatory.wheel(notches.into());
        sky.mark_changed();
    }
    sky
}
