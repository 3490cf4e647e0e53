//! The interface's CPU time in a frame: input, layout and tessellation, with each panel open.

use cpu_time::ThreadTime;
use glam::{DVec2, UVec2};
use starlens::controls::{Action, Intent, Keyboard};
use starlens::options::GlobalOptions;
use starlens::planetarium::{Planetarium, Shot};
use starlens::profile::Recording;
use starlens::settings::Settings;
use starlens::store::Folders;
use starlens::ui::{self, Interface, Surroundings};

use crate::row::Row;

const SIZE: UVec2 = UVec2::new(1920, 1080);
const FRAMES: usize = 300;
/// What the interface and the labels may take together.
const BUDGET_MS: f64 = 0.5;

pub fn run(options: &GlobalOptions) -> anyhow::Result<Vec<Row>> {
    use Action::{Camera, Chart, Gallery, Help, Journey, Navigator, SelectSun, Settings};
    let mut planetarium = Planetarium::new(options)?;
    let panels = [SelectSun, Navigator, Gallery, Journey, Chart, Camera, Settings, Help];
    let cases = [("at rest".to_owned(), vec![])]
        .into_iter()
        .chain(panels.map(|panel| (panel.label().to_owned(), vec![SelectSun, panel])));
    let row = |(name, actions)| {
        let mut times_ms = time(&mut planetarium, options, actions)?;
        times_ms.sort_by(f64::total_cmp);
        Ok(Row {
            case: format!("interface: {name}"),
            peer: "budget",
            ours_ms: times_ms[FRAMES / 2],
            peer_ms: BUDGET_MS,
            figures: [("p95_ms", times_ms[FRAMES * 95 / 100])].into(),
        })
    };
    cases.map(row).collect()
}

/// The eye keeps moving, so that the readouts are laid out afresh.
fn time(
    planetarium: &mut Planetarium,
    options: &GlobalOptions,
    mut actions: Vec<Action>,
) -> anyhow::Result<Vec<f64>> {
    let (context, folder) = (egui::Context::default(), tempfile::tempdir()?);
    ui::apply_theme(&context);
    let mut interface = Interface::new(&planetarium.stage, &Folders::under(folder.path()));
    let (mut settings, mut keyboard) = (Settings::default(), Keyboard::default());
    let recording = Recording::new(1);
    let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, SIZE.as_vec2().to_array().into());
    let frame = |index: usize| {
        let observatory = &mut planetarium.stage.observatory;
        observatory.drag(DVec2::X / 1e3, 1.0);
        observatory.wheel(if index % 100 < 50 { -0.1 } else { 0.1 });
        observatory.advance(1.0 / 60.0);
        let mut around = Surroundings {
            planetarium,
            shot: &mut Shot::of(SIZE),
            settings: &mut settings,
            keyboard: &mut keyboard,
            intent: Intent { actions: std::mem::take(&mut actions), ..Intent::default() },
            recording: &recording,
            options,
            offered_spaces: &[],
            mods_folder: None,
            mods_problem: None,
        };
        let input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        let start = ThreadTime::now();
        let mut output = context.run_ui(input, |ui| interface.show(ui, &mut around));
        output.textures_delta.clear();
        std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed().as_secs_f64() * 1e3
    };
    Ok((0..FRAMES).map(frame).collect())
}
