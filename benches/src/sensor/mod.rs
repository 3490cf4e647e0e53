//! `starlens-bench sensor`: the chain's GPU time, in copies of an RGBA16F picture.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;
use glam::{DVec2, DVec3, UVec2, Vec2};
use starlens::options::{GlobalOptions, parse_size};
use starlens_engine::camera::{Camera, Projection, Viewpoint};
use starlens_engine::gpu::{Format, ImageDesc, OutputSpace};
use starlens_engine::graph::{Graph, Image, Runner};
use starlens_engine::sensor::{Inputs, Lens, Output, Sensor, SensorFrame, SensorSettings, Sun};
use starlens_engine::shader_struct;

use crate::row::Row;

/// The passes whose names begin so are summed into each figure.
const STAGES: [(&str, &str); 10] = [
    ("sensor.expose", "expose_ms"),
    ("sensor.meter", "meter_ms"),
    ("sensor.blur", "tiles_ms"),
    ("sensor.defocus.gather", "gather_ms"),
    ("sensor.defocus.blend", "blend_ms"),
    ("sensor.shutter", "shutter_ms"),
    ("sensor.glare.down", "glare_down_ms"),
    ("sensor.glare.up", "glare_up_ms"),
    ("sensor.spikes", "spikes_ms"),
    ("sensor.develop", "develop_ms"),
];
const PLANET_M: f64 = 2.0;

/// The arguments of `starlens-bench sensor`.
#[derive(clap::Args)]
pub struct Args {
    /// The size of the picture
    #[arg(long, default_value = "3840x2160", value_parser = parse_size, value_name = "WxH")]
    size: UVec2,
    /// Frames timed in each case, after as many to warm up
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(4..))]
    frames: u32,
    /// Also write each sRGB case's picture into this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

shader_struct! {
    struct SceneParams {
        size: Vec2,
        planet_dioptres: f32,
    }
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<Vec<Row>> {
    let mut assets = options.assets()?;
    for (name, text) in
        [("scene.comp", include_str!("scene.comp")), ("copy.comp", include_str!("copy.comp"))]
    {
        assets = assets.with_text(&format!("shaders-glsl/bench/{name}"), name, text);
    }
    options.on_gpu(|gpu| {
        let mut runner = Runner::new(gpu, assets)?;
        let cases = cases(args.size).into_iter();
        cases.map(|(case, frame)| measure(&mut runner, args, case, &frame)).collect()
    })
}

fn camera() -> Camera {
    let projection = Projection::Perspective { fov_rad: Lens::default().perspective_fov_rad() };
    Camera::looking(DVec3::ZERO, DVec3::X, DVec3::Y, projection)
}

fn cases(size: UVec2) -> [(&'static str, SensorFrame); 7] {
    let sun = camera().ray(DVec2::new(0.75, 0.25), size).map(|direction| Sun {
        direction,
        angular_radius_rad: 0.004_65,
        lux_rgb: DVec3::splat(1.3e5),
    });
    let default = SensorFrame { sun, ..SensorFrame::default() };
    let settings = SensorSettings { ev: Some(14.6), ..default.settings };
    let physical = SensorFrame { settings, instruments: true, ..default };

    // Every pixel is at least 20 px out of focus, so every gather takes 48 taps.
    let mut lens = Lens { focus_m: 5.0, ..Lens::default() };
    lens.fov_deg = 20.0;
    lens.zoom = (100.0 / lens.blur_px_per_dioptre(size.y)).sqrt();
    let settings = SensorSettings { shutter_blur: true, spikes: 4.0, ..settings };
    let everything = SensorFrame { lens, settings, nearest_m: PLANET_M, ..physical };
    [
        ("default", default),
        ("default on HDR10", SensorFrame { output: Output::Screen(OutputSpace::Hdr10), ..default }),
        ("default with the panel", SensorFrame { instruments: true, ..default }),
        ("physical with the panel", physical),
        ("shutter blur in focus", SensorFrame { settings, ..physical }),
        ("everything on", everything),
        (
            "everything on at 40 px",
            SensorFrame { lens: Lens { f_number: 1.4, ..lens }, ..everything },
        ),
    ]
}

fn measure(
    runner: &mut Runner,
    args: &Args,
    case: &str,
    frame: &SensorFrame,
) -> anyhow::Result<Row> {
    let mut sensor = Sensor::default();
    let mut samples: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for tick in 0..2 * args.frames {
        declare(
            runner.graph(),
            &mut sensor,
            args.size,
            &SensorFrame { tick: tick.into(), ..*frame },
        );
        runner.submit()?;
        if tick < args.frames {
            continue;
        }
        let totals =
            [("sensor.", "chain"), ("copy.compute", "compute"), ("copy.transfer", "transfer")];
        for (prefix, figure) in STAGES.into_iter().chain(totals) {
            let passes =
                runner.results().pass_times().iter().filter(|pass| pass.name.starts_with(prefix));
            samples.entry(figure).or_default().push(passes.map(|pass| pass.ms).sum());
        }
    }
    runner.finish()?;

    if let Some(folder) =
        args.pictures.as_ref().filter(|_| frame.output == Output::Screen(OutputSpace::Srgb))
    {
        let display = declare(runner.graph(), &mut sensor, args.size, frame);
        runner.graph().read_back("display", &display);
        runner.submit()?;
        runner.finish()?;
        let rgba =
            runner.results().readback("display").context("the picture was not read back")?.bytes;
        std::fs::create_dir_all(folder)?;
        let path = folder.join(case.replace(' ', "-")).with_extension("png");
        image::save_buffer(path, rgba, args.size.x, args.size.y, image::ColorType::Rgba8)?;
    }

    let mut median = |figure| {
        let mut times = samples.remove(figure).unwrap_or_default();
        let middle = times.len() / 2;
        *times.select_nth_unstable_by(middle, f64::total_cmp).1
    };
    let (ours_ms, peer_ms) = (median("chain"), median("compute").min(median("transfer")));
    let stages = STAGES.into_iter().map(|(_, figure)| (figure, median(figure)));
    let figures =
        stages.filter(|&(_, ms)| ms > 0.0).chain([("copies", ours_ms / peer_ms)]).collect();
    Ok(Row { case: case.to_owned(), peer: "copy", ours_ms, peer_ms, figures })
}

/// One frame: the sensor, then the same light copied by a shader and by a transfer.
fn declare(graph: &mut Graph, sensor: &mut Sensor, size: UVec2, frame: &SensorFrame) -> Image {
    let mut light = graph.image("light", Format::Rgba16Float, size);
    let mut motion = graph.image("motion", Format::Rgba16Float, size);
    let mut meter_mask = graph.image("meter_mask", Format::R8Unorm, size);
    let mut overlay = graph.image("overlay", Format::Rgba8Unorm, size);
    graph
        .compute("scene", "bench/scene.comp")
        .write("light", &mut light)
        .write("motion", &mut motion)
        .write("meter_mask", &mut meter_mask)
        .write("overlay", &mut overlay)
        .params(
            "scene",
            SceneParams { size: size.as_vec2(), planet_dioptres: PLANET_M.recip() as f32 },
        )
        .hold_while_unchanged()
        .dispatch_over(size);

    let viewpoint = Viewpoint::still(camera(), size);
    let exposure = sensor.expose(graph, &viewpoint, frame);
    let overlay = frame.instruments.then_some(&overlay);
    let inputs =
        Inputs { light: &light, scene: &light, motion: &motion, meter_mask: &meter_mask, overlay };
    let display = sensor.develop(graph, &viewpoint, frame, &exposure, &inputs);

    // Kept images count as read, so nothing is culled. Each timed copy waits for the one before,
    // so that it overlaps no other work.
    let mut shown = graph.kept_image("shown", ImageDesc::new(frame.output.format(), size));
    graph.copy("show", &display, &mut shown);
    let mut source = graph.image("source", Format::Rgba16Float, size);
    graph.copy("lead in", &light, &mut source);
    let mut copy = graph.kept_image("copy", ImageDesc::new(Format::Rgba16Float, size));
    graph
        .compute("copy.compute", "bench/copy.comp")
        .read("source", &source)
        .write("copy", &mut copy)
        .dispatch_over(size);
    let mut again = graph.kept_image("copy again", ImageDesc::new(Format::Rgba16Float, size));
    graph.copy("copy.transfer", &copy, &mut again);
    display
}
