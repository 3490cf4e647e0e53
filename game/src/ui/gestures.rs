//! Clicking, dragging and wheeling on the sky itself.

use std::f64::consts::PI;

use egui::{PointerButton, Pos2, Rect, Response, Sense, Ui};
use glam::{DVec2, DVec3, UVec2};
use starlens_engine::camera::Projection;

use super::desk::{Desk, Request};
use super::object::target_of;
use crate::atlas::{Object, Pointer};
use crate::controls::Action;
use crate::planetarium::Stage;
use crate::settings::LeftDrag;
use crate::view::{ProjectionKind, View};

/// egui's scroll distance for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;
/// How far from a star a click may land.
const REACH_POINTS: f64 = 11.0;
/// Dragging the height of the picture with Shift changes the field by this natural logarithm.
const LOG_FIELD_PER_PICTURE: f64 = 3.0;
const WIDEST_PERSPECTIVE_DEG: f64 = 120.0;

/// What the drag in progress does. It is settled when the button goes down.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Drag {
    #[default]
    Look,
    Orbit,
    Zoom,
}

#[derive(Default)]
pub struct Gestures {
    drag: Drag,
}

impl Gestures {
    /// Steers by the pointer on the area behind the panels. The response has changed if it did.
    pub fn steer(&mut self, ui: &mut Ui, desk: &mut Desk, size: UVec2, selects: bool) -> Response {
        let screen = ui.ctx().viewport_rect();
        let mut sky = ui.interact(screen, ui.id().with("sky"), Sense::CLICK | Sense::DRAG);
        if sky.drag_started() {
            self.drag = begin_drag(ui, &sky, desk, size);
        }
        let Stage { view, observatory, .. } = &mut *desk.stage;
        let moved = sky.drag_delta() / screen.height();
        if moved != egui::Vec2::ZERO {
            let moved = DVec2::new(moved.x.into(), moved.y.into());
            match self.drag {
                Drag::Look => observatory.look(moved, field_rad(view)),
                Drag::Orbit => observatory.drag(moved, field_rad(view)),
                Drag::Zoom => zoom(view, -moved.y * LOG_FIELD_PER_PICTURE),
            }
            sky.mark_changed();
        }
        // Shift, which speeds flight, turns the wheel sideways.
        let notches =
            ui.input(|it| it.smooth_scroll_delta.x + it.smooth_scroll_delta.y) / POINTS_PER_NOTCH;
        if notches != 0.0 && sky.contains_pointer() {
            observatory.wheel(notches.into());
            sky.mark_changed();
        }
        if sky.double_clicked() && desk.stage.selection.is_some() {
            desk.ask(Request::Do(Action::Centre));
        } else if let Some(at) = sky.interact_pointer_pos().filter(|_| selects && sky.clicked()) {
            desk.ask(Request::Select(object_at(desk.stage, screen, at, size)));
        }
        sky
    }
}

fn begin_drag(ui: &Ui, sky: &Response, desk: &mut Desk, size: UVec2) -> Drag {
    let (origin, is_shifted) =
        ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
    let is_left = sky.drag_started_by(PointerButton::Primary);
    let ray = origin.and_then(|origin| ray_at(desk.stage, sky.rect, origin, size));
    let Stage { observatory, selection, .. } = &mut *desk.stage;
    if is_left && is_shifted && !observatory.is_flying() {
        Drag::Zoom
    } else if observatory.is_standing() {
        Drag::Look
    } else if is_left == (desk.settings.left_drag == LeftDrag::Orbit) {
        if let Some(object) = selection.as_ref().filter(|object| object.is_within_reach()) {
            observatory.follow(&target_of(object, observatory));
        }
        Drag::Orbit
    } else if is_left && ray.is_some_and(|ray| observatory.is_anchor_along(ray)) {
        Drag::Orbit
    } else {
        Drag::Look
    }
}

fn ray_at(stage: &Stage, screen: Rect, at: Pos2, size: UVec2) -> Option<DVec3> {
    let uv = (at - screen.min) / screen.size();
    stage
        .observatory
        .camera(stage.view.projection())
        .ray(DVec2::new(uv.x.into(), uv.y.into()), size)
}

/// What a click at a point of the screen means.
pub fn object_at(stage: &Stage, screen: Rect, at: Pos2, size: UVec2) -> Option<Object> {
    let camera = stage.observatory.camera(stage.view.projection());
    let reach_rad = camera.pixel_angle_rad(screen.height().max(1.0) as u32) * REACH_POINTS;
    let pointer = Pointer { ray: ray_at(stage, screen, at, size)?, reach_rad };
    stage.atlas()?.pick(&stage.observatory, &stage.view.show, stage.star_picker(), pointer)
}

/// The angle from the top of the picture to the bottom.
pub fn field_rad(view: &View) -> f64 {
    match view.projection() {
        Projection::Perspective { fov_rad } | Projection::Fisheye { fov_rad } => fov_rad,
        Projection::Panorama => PI,
    }
}

/// Narrows the field by a natural logarithm. Past the lens's narrowest, its zoom takes over.
pub fn zoom(view: &mut View, log_narrower: f64) {
    use starlens_engine::sensor::Lens;
    let widest_deg = match view.camera.projection {
        ProjectionKind::Perspective => WIDEST_PERSPECTIVE_DEG.max(view.lens.fov_deg),
        ProjectionKind::Fisheye => *Lens::FOV_DEG.end(),
        ProjectionKind::Panorama => return,
    };
    let wanted_deg = field_rad(view).to_degrees() * (-log_narrower).exp();
    view.lens.fov_deg = wanted_deg.clamp(*Lens::FOV_DEG.start(), widest_deg);
    view.lens.zoom = (view.lens.fov_deg / wanted_deg).clamp(*Lens::ZOOM.start(), *Lens::ZOOM.end());
}
