//! `starlens-bench chart`: the CPU time of laying the chart out, and the GPU time of drawing it.

use std::collections::BTreeMap;

use cpu_time::ThreadTime;
use glam::{DVec2, UVec2};
use starlens::chart::{Caption, Chart, ChartInput};
use starlens::observatory::{Loading, Observatory, Scenery};
use starlens::options::{GlobalOptions, parse_size};
use starlens::planetarium::Shot;
use starlens::universe::Universe;
use starlens::view::View;
use starlens_engine::camera::Viewpoint;
use starlens_engine::chart::{self, ChartFrame};
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Format, ImageDesc};
use starlens_engine::graph::Runner;

use crate::row::Row;
use crate::stars::percentile;

/// What labels may take of a frame's CPU time.
const BUDGET_MS: f64 = 0.3;
const EVERYTHING: &str = "labels orbits constellations arms equatorial_grid horizon_grid";

/// Each has a name, a view, its keys and the layers that are on.
const CASES: [[&str; 4]; 8] = [
    ["off", "dark-sky", "", ""],
    ["labels, night sky", "dark-sky", "", "labels"],
    ["labels, long lens", "dark-sky", "lens.fov_deg=5", "labels"],
    ["labels, whole sky", "all-sky", "", "labels"],
    ["labels and orbits, Saturn", "saturn-rings", "camera.height_km=2e6", "labels orbits"],
    ["labels and arms, galaxy", "face-on", "", "labels arms"],
    ["six layers, night sky", "dark-sky", "", EVERYTHING],
    ["six layers, whole sky", "dark-sky", "camera.projection=panorama", EVERYTHING],
];

/// The arguments of `starlens-bench chart`.
#[derive(clap::Args)]
pub struct Args {
    /// The size of the picture
    #[arg(long, default_value = "1920x1080", value_parser = parse_size, value_name = "WxH")]
    size: UVec2,
    /// Frames timed in each case, after as many to warm up
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(4..))]
    frames: u32,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<Vec<Row>> {
    let assets = options.assets()?;
    let universe = Universe::load(&assets, &View::default().galaxy)?;
    options.on_gpu(|gpu| {
        let mut runner = Runner::new(gpu, assets.clone())?;
        CASES.iter().map(|case| measure(args, case, &assets, &universe, &mut runner)).collect()
    })
}

fn measure(
    args: &Args,
    [case, view, keys, layers]: &[&str; 4],
    assets: &Assets,
    universe: &Universe,
    runner: &mut Runner,
) -> anyhow::Result<Row> {
    let layers = layers.split_whitespace().map(|layer| format!("show.{layer}=true"));
    let sets: Vec<String> = keys.split_whitespace().map(str::to_owned).chain(layers).collect();
    let view = View::load(assets, view, &sets)?;
    let mut observatory = Observatory::new(universe, &view)?;
    let (mut scenery, mut chart) =
        (Scenery::new(assets, Loading::Never), Chart::new(assets, universe)?);
    let (field, shot) = (universe.field()?, Shot::of(args.size));
    let mut samples: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for frame in 0..2 * args.frames {
        // The eye keeps turning, so that new names keep arriving.
        observatory.drag(DVec2::X * 2e-3, view.lens.perspective_fov_rad());
        scenery.describe(&observatory, &view, args.size);
        let viewpoint = Viewpoint::still(observatory.camera(view.projection()), args.size);
        let started = ThreadTime::now();
        let marks = chart.describe(&ChartInput {
            show: &view.show,
            viewpoint: &viewpoint,
            ui_scale: shot.ui_scale.into(),
            fading_s: shot.elapsed_s,
            observatory: &observatory,
            scenery: &scenery,
            field,
            selection: None,
            caption: &Caption::default(),
        });
        let cpu_ms = 1e3 * started.elapsed().as_secs_f64();
        let figures = [
            ("cpu_ms", cpu_ms),
            ("gpu_ms", draw(runner, &viewpoint, marks)?),
            ("strokes", marks.strokes.len() as f64),
            ("glyphs", marks.glyphs.len() as f64),
        ];
        for (name, value) in figures.into_iter().filter(|_| frame >= args.frames) {
            samples.entry(name).or_default().push(value);
        }
    }
    runner.finish()?;

    let mut cpu_ms = samples.remove("cpu_ms").unwrap_or_default();
    let medians = samples.into_iter().map(|(name, mut values)| (name, percentile(&mut values, 50)));
    let figures = medians.chain([("cpu_p99_ms", percentile(&mut cpu_ms, 99))]).collect();
    let ours_ms = percentile(&mut cpu_ms, 50);
    Ok(Row { case: (*case).to_owned(), peer: "budget", ours_ms, peer_ms: BUDGET_MS, figures })
}

/// Draws the marks over an empty sky, and gives the GPU time of the latest frame to have finished.
fn draw(runner: &mut Runner, viewpoint: &Viewpoint, marks: &ChartFrame) -> anyhow::Result<f64> {
    let graph = runner.graph();
    let sky = graph.kept_image("sky", ImageDesc::new(Format::Rgba16Float, viewpoint.render_size));
    let inputs = chart::Inputs { depth: &sky, cover: &sky, interface: None };
    if let Some(overlay) = chart::draw(graph, viewpoint, marks, &inputs) {
        let mut kept = graph.kept_image("kept", overlay.desc());
        graph.copy("keep", &overlay, &mut kept);
    }
    runner.submit()?;
    let passes = runner.results().pass_times().iter();
    Ok(passes.filter(|pass| pass.name.starts_with("chart.")).map(|pass| pass.ms).sum())
}
