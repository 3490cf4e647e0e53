//! The choice of picture, and what reconstruction is doing.

use egui::{Button, ComboBox, Grid, Ui};
use glam::UVec2;
use starlens_engine::upscale::{
    DebugView, Edges, Method, Obstacle, Picture, Resolved, Scale, Sharpness, Status,
};

const BYTES_PER_MIB: f64 = 1024.0 * 1024.0;

/// What this device draws for a wish, at the window's size.
type Resolve<'a> = &'a dyn Fn(Picture) -> Resolved;

/// Lets the player choose a picture for a window of `size`.
pub fn show(ui: &mut Ui, wish: &mut Picture, size: UVec2, resolve: Resolve) {
    ui.horizontal(|ui| choose_edges(ui, wish, resolve));
    Grid::new("picture choices").num_columns(2).show(ui, |ui| {
        row(ui, "Scale", |ui| choose_scale(ui, wish, size));
        row(ui, "Sharpness", |ui| choose_sharpness(ui, wish, resolve(*wish).picture));
    });
    if let Resolved { picture, obstacle: Some(obstacle) } = resolve(*wish) {
        let instead = edges_text(picture.edges).0;
        ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("{obstacle} Your choice is kept; {instead} is drawn meanwhile."),
        );
    }
}

/// A debug view, both sizes, the state of history, memory and pass times.
pub fn show_status(
    ui: &mut Ui,
    debug: &mut DebugView,
    status: Status,
    pass_ms: impl Fn(&str) -> Option<f64>,
) {
    ui.horizontal(|ui| {
        ui.label("Debug view");
        choose_debug_view(ui, debug, status.picture);
    });
    if *debug != DebugView::Off && debug.applies_to(status.picture) {
        let (.., legend) = DebugView::ALL[*debug as usize];
        ui.weak(legend);
    }
    Grid::new("picture status").num_columns(2).show(ui, |ui| {
        let mut line = |name: &str, value: String| row(ui, name, |ui| drop(ui.monospace(value)));
        line("Scene", format!("{} × {}", status.render_size.x, status.render_size.y));
        line("Display", format!("{} × {}", status.display_size.x, status.display_size.y));
        if let Some(phase) = status.jitter_phase.filter(|_| status.picture.is_temporal()) {
            line("Jitter phase", format!("{:2} of {}", phase + 1, status.picture.jitter_phases()));
        }
        line("History resets", status.resets.to_string());
        line("Working memory", format!("{:.1} MiB", status.working_bytes as f64 / BYTES_PER_MIB));
        for pass in status.passes {
            line(pass, pass_ms(pass).map_or("…".into(), |ms| format!("{ms:.3} ms")));
        }
    });
}

fn row(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(name);
    ui.horizontal(contents);
    ui.end_row();
}

/// One of a row of choices, greyed out with its reason if it has an `objection`. True when clicked.
fn choice(
    ui: &mut Ui,
    is_chosen: bool,
    (label, help): (&str, &str),
    objection: Option<String>,
) -> bool {
    let button = ui.add_enabled(objection.is_none(), Button::selectable(is_chosen, label));
    button.on_hover_text(help).on_disabled_hover_text(objection.unwrap_or_default()).clicked()
}

fn edges_text(edges: Edges) -> (&'static str, &'static str) {
    match edges {
        Edges::Off => ("Plain", "One sample a pixel: fastest, with stepped edges."),
        Edges::Msaa => ("MSAA", "Four samples a pixel along edges."),
        Edges::Supersample => {
            ("Supersample", "Draws four times the pixels, at native scale: cleanest and slowest.")
        }
        Edges::Temporal => {
            ("Temporal", "Gathers detail over several frames: the best picture from a small scene.")
        }
    }
}

fn choose_edges(ui: &mut Ui, wish: &mut Picture, resolve: Resolve) {
    for edges in Edges::ALL {
        let scale = if edges == Edges::Supersample { Scale::Native } else { wish.scale };
        let candidate = Picture { edges, scale, ..*wish };
        let objection = resolve(candidate).obstacle.map(|obstacle| obstacle.to_string());
        if choice(ui, wish.edges == edges, edges_text(edges), objection) {
            *wish = candidate;
        }
    }
}

fn choose_scale(ui: &mut Ui, wish: &mut Picture, display_size: UVec2) {
    let label = |scale: Scale| {
        let (initial, rest) = scale.name().split_at(1);
        format!("{}{rest} ({}×)", initial.to_uppercase(), scale.ratio())
    };
    ComboBox::from_id_salt("scale").selected_text(label(wish.scale)).show_ui(ui, |ui| {
        for scale in Scale::ALL {
            let candidate = Picture { scale, ..*wish };
            let size = candidate.render_size(display_size);
            let help =
                format!("Draws the scene at {} × {}. Stars stay at display size.", size.x, size.y);
            let objection =
                candidate.validate().is_err().then(|| Obstacle::SupersampleNeedsNative.to_string());
            if choice(ui, wish.scale == scale, (&label(scale), &help), objection) {
                *wish = candidate;
            }
        }
    });
}

fn choose_sharpness(ui: &mut Ui, wish: &mut Picture, drawn: Picture) {
    let is_used = matches!(drawn.method(), Method::Spatial | Method::Temporal);
    for (sharpness, label) in Sharpness::ALL.into_iter().zip(["Off", "Standard", "Crisp"]) {
        let objection =
            (!is_used).then(|| "Only a reduced or temporal picture is sharpened.".into());
        if choice(
            ui,
            wish.sharpness == sharpness,
            (label, "Restores fine contrast, without halos."),
            objection,
        ) {
            wish.sharpness = sharpness;
        }
    }
}

fn choose_debug_view(ui: &mut Ui, debug: &mut DebugView, drawn: Picture) {
    let shown = if debug.applies_to(drawn) { *debug } else { DebugView::Off };
    let (_, label, _) = DebugView::ALL[shown as usize];
    ComboBox::from_id_salt("debug view").selected_text(label).height(f32::INFINITY).show_ui(
        ui,
        |ui| {
            for (view, label, legend) in DebugView::ALL {
                let needs = if view == DebugView::Bilinear {
                    "a reduced or temporal picture"
                } else {
                    "temporal edges"
                };
                let objection =
                    (!view.applies_to(drawn)).then(|| format!("This view needs {needs}."));
                if choice(ui, view == shown, (label, legend), objection) {
                    *debug = view;
                }
            }
        },
    );
}
