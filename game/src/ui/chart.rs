//! The Chart panel: what is drawn, and how the sky is mapped to the picture.

use egui::{Slider, Ui};

use super::desk::Desk;
use super::widgets::section;
use crate::controls::Action;
use crate::view::{ProjectionKind, View};

/// Each with the field that it opens with, in degrees.
const PROJECTIONS: [(ProjectionKind, &str, &str, f64); 3] = [
    (ProjectionKind::Perspective, "Perspective", "As an ordinary lens sees", 65.0),
    (ProjectionKind::Fisheye, "Dome", "A fisheye: half the sky in a circle", 180.0),
    (ProjectionKind::Panorama, "Panorama", "The whole sky, laid flat", 65.0),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let mut show = desk.stage.view.show;
    desk.explain(ui.checkbox(&mut show.labels, "Labels"), Action::Labels);
    ui.add_enabled_ui(show.labels, |ui| {
        ui.horizontal(|ui| {
            ui.add_space(20.0);
            ui.weak("Few");
            ui.spacing_mut().slider_width = 170.0;
            ui.add(
                Slider::new(&mut show.label_density, 0.25..=4.0)
                    .logarithmic(true)
                    .show_value(false),
            );
            ui.weak("Many");
        });
    });
    desk.explain(ui.checkbox(&mut show.orbits, "Orbits"), Action::Orbits);
    desk.explain(ui.checkbox(&mut show.constellations, "Constellations"), Action::Constellations);
    ui.checkbox(&mut show.arms, "Spiral arms and the Sun")
        .on_hover_text("Seen from outside the disk");

    section(ui, "Grids");
    ui.columns_const(|[left, right]| {
        left.checkbox(&mut show.equatorial_grid, "Equatorial");
        right.checkbox(&mut show.ecliptic_grid, "Ecliptic");
        left.checkbox(&mut show.galactic_grid, "Galactic");
        right.checkbox(&mut show.horizon_grid, "Horizon").on_hover_text("On or near a body");
    });

    section(ui, "Light");
    ui.horizontal(|ui| {
        ui.checkbox(&mut show.galaxy, "Galaxy");
        ui.checkbox(&mut show.stars, "Stars");
        ui.checkbox(&mut show.bodies, "Bodies");
    });

    section(ui, "Projection");
    let View { camera, lens, .. } = &mut desk.stage.view;
    ui.horizontal(|ui| {
        for (kind, name, hint, fov_deg) in PROJECTIONS {
            if ui.selectable_value(&mut camera.projection, kind, name).on_hover_text(hint).changed()
            {
                (lens.fov_deg, lens.zoom) = (fov_deg, 1.0);
            }
        }
    });
    if camera.projection == ProjectionKind::Fisheye {
        ui.checkbox(&mut show.dome_text, "Text stands upright on a dome");
    }
    desk.stage.view.show = show;
}
