//! The panel of the selection: what it is, what is known of it, and ways to get there.

use egui::{Button, Color32, DragValue, Grid, Label, RichText, Ui};
use egui_phosphor::regular as icons;

use super::desk::{Desk, Request};
use super::readout::distance_text;
use super::theme::{self, CHOSEN, QUIET_TEXT};
use super::widgets::{flat, icon};
use crate::atlas::Object;
use crate::controls::Action;
use crate::observatory::Observatory;
use crate::observatory::Target;
use crate::universe::{Basis, Fact};

pub const WIDTH: f32 = 280.0;
/// Rings lie across the picture, which is wider than it is high.
const RINGS_FRAMED: f64 = 0.7;
const MOST_OTHER_NAMES: usize = 4;

const BASES: [(Basis, &str, Color32); 3] = [
    (Basis::Observed, "observed", theme::TEXT),
    (Basis::Estimated, "estimated", Color32::from_rgb(232, 196, 120)),
    (Basis::Generated, "generated", Color32::from_rgb(196, 164, 250)),
];

/// An object as somewhere to go.
pub fn target_of(object: &Object, observatory: &Observatory) -> Target {
    match object {
        Object::Body(system, id) => {
            let rings_m =
                system.record(*id).rings.span_km().map_or(0.0, |[_, outer_km]| outer_km * 1e3);
            Target::body(system.clone(), *id, object.radius_m().max(RINGS_FRAMED * rings_m))
        }
        Object::Star(star) => {
            let system = observatory.universe().system_of(star);
            Target::body(system.clone(), system.star, object.radius_m())
        }
        _ => Target::point(object.position(observatory.now()), object.radius_m()),
    }
}

pub fn has_ground(object: &Object) -> bool {
    matches!(object, Object::Body(system, id) if *id != system.star && system.record(*id).is_solid() )
}

#[derive(Default)]
pub struct Panel {
    /// Where to stand: latitude and east longitude.
    place_deg: [f64; 2],
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, object: &Object) {
        let now = desk.stage.observatory.now();
        let distance_m = desk.stage.observatory.eye().metres_from(object.position(now)).length();
        ui.weak(match object.has_distance() {
            true => format!("{}  ·  {} away", object.kind(), distance_text(distance_m)),
            false => object.kind().to_owned(),
        });
        buttons(ui, desk, object);

        let facts = object.facts(now);
        facts_grid(ui, &facts);
        legend(ui, &facts);
        let names = object.names();
        if let Some(others) = names.get(1..).filter(|others| !others.is_empty()) {
            let some = others[..others.len().min(MOST_OTHER_NAMES)].join(", ");
            ui.label(RichText::new(format!("Also {some}")).small().color(QUIET_TEXT));
        }
        if has_ground(object) {
            ui.separator();
            self.landing(ui, desk);
        }
    }

    fn landing(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.horizontal(|ui| {
            let is_asked =
                ui.button("Stand at").on_hover_text("South and west are negative").clicked();
            for (degrees, (most, suffix)) in
                self.place_deg.iter_mut().zip([(90.0, "° N"), (360.0, "° E")])
            {
                let field = DragValue::new(degrees).range(-most..=most).speed(0.25).max_decimals(4);
                let parse = |text: &str| starlens_engine::sensor::parse_number(text).ok();
                ui.add_sized([84.0, 22.0], field.suffix(suffix).custom_parser(parse));
            }
            if is_asked {
                desk.ask(Request::LandAt(self.place_deg));
            }
        });
    }
}

fn buttons(ui: &mut Ui, desk: &mut Desk, object: &Object) {
    let observatory = &desk.stage.observatory;
    let is_followed = observatory.is_following(&target_of(object, observatory));
    let (is_centring, is_circling) = (observatory.is_centring(), observatory.is_circling());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let is_within_reach = object.is_within_reach();
        if is_within_reach {
            let label =
                (icon(icons::ROCKET_LAUNCH), RichText::new("Go to").font(theme::bold(13.0)));
            desk.button(
                ui,
                Button::new(label).fill(CHOSEN).min_size([84.0, 26.0].into()),
                Action::GoTo,
            );
            ui.add_space(4.0);
        }
        for (glyph, action, is_offered, is_on) in [
            (icons::CROSSHAIR, Action::Centre, true, is_centring),
            (icons::ANCHOR_SIMPLE, Action::Follow, is_within_reach, is_followed),
            (icons::ARROWS_CLOCKWISE, Action::Circle, is_within_reach, is_circling && is_followed),
            (icons::PERSON_SIMPLE, Action::Land, has_ground(object), false),
        ] {
            if is_offered {
                desk.button(ui, flat(icon(glyph), is_on), action);
            }
        }
    });
}

fn facts_grid(ui: &mut Ui, facts: &[Fact]) {
    Grid::new("facts").num_columns(2).min_row_height(16.0).spacing([12.0, 4.0]).show(ui, |ui| {
        for Fact { label, value, basis } in facts {
            let (_, word, colour) = BASES[*basis as usize];
            ui.weak(*label);
            ui.add(Label::new(RichText::new(value).color(colour)).wrap()).on_hover_text(word);
            ui.end_row();
        }
    });
}

/// Says what the colours of the facts mean.
fn legend(ui: &mut Ui, facts: &[Fact]) {
    ui.horizontal(|ui| {
        for (basis, word, colour) in BASES {
            if facts.iter().any(|fact| fact.basis == basis) {
                ui.label(RichText::new(format!("● {word}")).small().color(colour));
            }
        }
    });
}
