//! The star that was clicked: a ring round it, and what is known of it.

use egui::{Align2, Area, Frame, Grid, Response, Stroke, Ui};
use glam::{DVec2, UVec2};

use super::theme::ACCENT;
use crate::planetarium::Stage;
use crate::universe::frames::SUN_PC;
use crate::universe::stars::{Distance, StarFacts};

/// How far from a star a click may land, and the radius of its ring.
const REACH_POINTS: f32 = 11.0;

/// Picks the star under a click on the sky, or none, and shows the one that is picked.
pub fn show(ui: &Ui, sky: &Response, stage: &Stage, size: UVec2, picked: &mut Option<StarFacts>) {
    let camera = stage.observatory.camera(stage.view.projection());
    if let Some(pointer) = sky.interact_pointer_pos().filter(|_| sky.clicked()) {
        let uv = (pointer - sky.rect.min) / sky.rect.size();
        let reach_rad =
            camera.pixel_angle_rad(sky.rect.height().max(1.0) as u32) * f64::from(REACH_POINTS);
        let ray = camera
            .ray(DVec2::new(uv.x.into(), uv.y.into()), size)
            .filter(|_| stage.view.show.stars);
        *picked = ray.and_then(|ray| stage.star_picker()?.pick(camera.position_pc, ray, reach_rad));
    }
    let Some(star) = picked else { return };
    let from_eye_pc = SUN_PC + star.heliocentric_pc - camera.position_pc;
    if let Some(uv) = camera.project(from_eye_pc, size) {
        let centre = sky.rect.lerp_inside(egui::vec2(uv.x as f32, uv.y as f32));
        ui.painter().circle_stroke(centre, REACH_POINTS, Stroke::new(1.0, ACCENT));
    }
    Area::new("star".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -10.0]).interactable(false).show(
        ui.ctx(),
        |ui| {
            Frame::window(ui.style()).show(ui, |ui| facts(ui, star, from_eye_pc.length()));
        },
    );
}

fn facts(ui: &mut Ui, star: &StarFacts, from_eye_pc: f64) {
    ui.strong(&star.name);
    if star.designations.len() > 1 {
        ui.weak(star.designations[1..].join(", "));
    }
    let basis = match star.distance {
        Distance::Measured => "measured",
        Distance::Estimated => "estimated",
        Distance::Generated => "a generated star",
    };
    Grid::new("star facts").num_columns(2).show(ui, |ui| {
        for (label, value) in [
            ("From the Sun", format!("{:.1} pc ({basis})", star.heliocentric_pc.length())),
            ("From here", format!("{from_eye_pc:.1} pc")),
            (
                "V from the Sun",
                format!("{:.2}, absolute {:.2}", star.magnitude_v, star.absolute_magnitude_v),
            ),
            ("Temperature", format!("{:.0} K", (star.temperature_k / 100.0).round() * 100.0)),
        ] {
            ui.weak(label);
            ui.label(value);
            ui.end_row();
        }
    });
}
