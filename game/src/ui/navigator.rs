//! The Navigator: the present system's bodies, and the stars next door.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use egui::collapsing_header::CollapsingState;
use egui::{Response, Ui};
use glam::DVec3;
use starlens_engine::photometry::METRES_PER_PC;

use super::desk::{Desk, Request};
use super::readout::{METRES_PER_LIGHT_YEAR, distance_text};
use super::widgets::{row, section};
use crate::atlas::Object;
use crate::controls::Action;
use crate::observatory::Observatory;
use crate::universe::{BodyId, System};

const MOST_NEIGHBOURS: usize = 40;
const NEIGHBOURS_WITHIN_LY: f64 = 50.0;
/// The neighbours are sought again once the eye is this far from where they were.
const STALE_AFTER_PC: f64 = 0.25;

#[derive(Default)]
pub struct Panel {
    neighbours: Vec<Object>,
    sought_from_pc: Option<DVec3>,
    /// Seeking takes milliseconds, so no frame waits for it.
    seeker: Option<JoinHandle<Vec<Object>>>,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.weak("Click to select, and double click to go.");
        ui.spacing_mut().item_spacing.y = 1.0;
        let system = desk.stage.observatory.system().clone();
        section(
            ui,
            system.star_name().map_or("Solar System", |_| &system.record(system.star).name),
        );
        for id in system.ids().filter(|&id| system.family(id) == id) {
            family(ui, desk, &system, id);
        }

        ui.add_space(6.0);
        section(ui, "Nearest stars");
        self.seek(&desk.stage.observatory);
        if self.seeker.is_some() {
            ui.ctx().request_repaint();
        } else if self.neighbours.is_empty() {
            ui.weak(format!("None within {NEIGHBOURS_WITHIN_LY} light years."));
        }
        let (eye, now) = (desk.stage.observatory.eye(), desk.stage.observatory.now());
        let host = Object::Body(system.clone(), system.star);
        for star in self.neighbours.iter().filter(|&star| *star != host) {
            entry(ui, desk, star, &distance_text(eye.metres_from(star.position(now)).length()));
        }
    }

    fn seek(&mut self, observatory: &Observatory) {
        if let Some(seeker) = self.seeker.take_if(|seeker| seeker.is_finished()) {
            self.neighbours = seeker.join().unwrap_or_default();
        }
        let eye_pc = observatory.eye().to_pc();
        let is_stale =
            self.sought_from_pc.is_none_or(|from_pc| from_pc.distance(eye_pc) > STALE_AFTER_PC);
        if is_stale && self.seeker.is_none() {
            let (universe, now) = (observatory.universe().clone(), observatory.now());
            let radius_pc = NEIGHBOURS_WITHIN_LY * METRES_PER_LIGHT_YEAR / METRES_PER_PC;
            self.sought_from_pc = Some(eye_pc);
            self.seeker = Some(thread::spawn(move || {
                let stars = universe.neighbours(eye_pc, radius_pc, MOST_NEIGHBOURS, now);
                stars.into_iter().map(Object::from).collect()
            }));
        }
    }
}

/// A body's row, with its moons folded under it.
fn family(ui: &mut Ui, desk: &mut Desk, system: &Arc<System>, id: BodyId) {
    let body = |ui: &mut Ui, desk: &mut Desk, id| {
        entry(ui, desk, &Object::Body(system.clone(), id), system.kind(id))
    };
    let mut moons = system.ids().filter(|&moon| moon != id && system.family(moon) == id).peekable();
    if moons.peek().is_none() {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().indent);
            body(ui, desk, id);
        });
        return;
    }
    let key = ui.make_persistent_id((system.star_name(), id.index()));
    CollapsingState::load_with_default_open(ui.ctx(), key, false)
        .show_header(ui, |ui| body(ui, desk, id))
        .body(|ui| moons.for_each(|moon| _ = body(ui, desk, moon)));
}

fn entry(ui: &mut Ui, desk: &mut Desk, object: &Object, remark: &str) -> Response {
    let response = row(ui, object.name(), remark, desk.stage.selection.as_ref() == Some(object));
    if response.clicked() {
        desk.ask(Request::Select(Some(object.clone())));
    }
    if response.double_clicked() {
        desk.ask(Request::Do(Action::GoTo));
    }
    response
}
