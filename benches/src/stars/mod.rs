//! `starlens-bench stars`: the GPU time of point stars in motion, and their CPU time in flight.

mod journey;
mod search;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, UVec2};
use starlens::options::{GlobalOptions, parse_size};
use starlens::universe::frames::SUN_PC;
use starlens::universe::stars::StarsView;
use starlens::universe::stars::{Catalogue, StarStreamer, StarsInput};
use starlens_engine::camera::{Camera, Projection, Viewpoint};
use starlens_engine::galaxy::{BakedField, Dust, Field, FieldOptions};
use starlens_engine::gpu::{Format, ImageDesc};
use starlens_engine::graph::{Image, Runner};
use starlens_engine::sensor::Exposure;
use starlens_engine::stars::{Stars, Surroundings};

use crate::row::Row;

const WIDE: Projection = Projection::Perspective { fov_rad: 65_f64.to_radians() };
const LONG: Projection = Projection::Perspective { fov_rad: 2.5_f64.to_radians() };
const IN_THE_BULGE: DVec3 = DVec3::new(-400.0, 80.0, 100.0);

/// Each looks at the galaxy's centre, where stars and dust are thickest.
const PLACES: [(&str, DVec3, Projection); 6] = [
    ("sun, wide", SUN_PC, WIDE),
    ("bulge, wide", IN_THE_BULGE, WIDE),
    ("30 kpc above", DVec3::new(0.0, 30_000.0, 0.0), WIDE),
    ("sun, long lens", SUN_PC, LONG),
    ("sun, whole sky", SUN_PC, Projection::Panorama),
    ("bulge, whole sky", IN_THE_BULGE, Projection::Panorama),
];

/// The passes whose names begin so are summed into each figure.
const STAGES: [(&str, &str); 6] = [
    ("stars.", "total"),
    ("copy", "copy"),
    ("stars.clear", "clear_ms"),
    ("stars.listed", "listed_ms"),
    ("stars.generated", "generated_ms"),
    ("stars.resolve", "resolve_ms"),
];

/// The arguments of `starlens-bench stars`.
#[derive(clap::Args)]
pub struct Args {
    /// The size of the picture
    #[arg(long, default_value = "1920x1080", value_parser = parse_size, value_name = "WxH")]
    size: UVec2,
    /// Frames timed in each case, after as many to warm up
    #[arg(long, default_value_t = 150, value_parser = clap::value_parser!(u32).range(4..))]
    frames: u32,
    /// The budgets to time
    #[arg(long, default_value = "1000000,10000000", value_delimiter = ',',
        value_parser = clap::value_parser!(u32).range(1..=StarsView::MOST_BUDGET.into()))]
    budgets: Vec<u32>,
    /// Run only the cases whose names contain this; `journey` takes 36 s
    #[arg(long, default_value = "", value_name = "TEXT")]
    only: String,
    /// The galaxy field: a shipped name or a file
    #[arg(long, default_value = "milky-way", value_name = "NAME")]
    field: String,
    /// Where to join the journey, from 0 to 1
    #[arg(long, default_value_t = 0.0, value_name = "PROGRESS")]
    journey_from: f64,
}

/// Stars alone, as the game draws them.
struct Bench {
    runner: Runner,
    field: Arc<BakedField>,
    streamer: StarStreamer,
    stars: Stars,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<Vec<Row>> {
    let assets = options.assets()?;
    let field =
        Arc::new(BakedField::new(Field::load(&assets, &args.field, FieldOptions::default())?));
    let streamer = StarStreamer::new(Arc::new(Catalogue::load(&assets)?));
    options.on_gpu(|gpu| {
        let runner = Runner::new(gpu, assets)?;
        let mut bench = Bench { runner, field, streamer, stars: Stars::default() };
        let mut rows = Vec::new();
        if "journey".contains(&args.only) {
            rows.push(journey::measure(&mut bench, args.size, args.journey_from)?);
        }
        for &budget in &args.budgets {
            for (place, eye_pc, projection) in PLACES {
                let case = format!("{budget} stars, {place}");
                if case.contains(&args.only) {
                    let camera = Camera::looking(eye_pc, -eye_pc, DVec3::Y, projection);
                    rows.push(bench.measure(args, case, camera, StarsView { budget })?);
                }
            }
        }
        if "search".contains(&args.only) {
            rows.push(search::measure()?);
        }
        Ok(rows)
    })
}

impl Bench {
    fn input<'a>(
        field: &'a BakedField,
        view: &'a StarsView,
        viewpoint: &'a Viewpoint,
    ) -> StarsInput<'a> {
        StarsInput { view, field: field.field(), viewpoint, years_since_j2000: 26.0 }
    }

    fn declare(&mut self, viewpoint: &Viewpoint) -> Image {
        let graph = self.runner.graph();
        let exposure = Exposure::fixed(graph, 1.0 / 30_000.0, true);
        let dust = Dust::declare(graph, &self.field);
        let desc = ImageDesc::new(Format::Rgba16Float, viewpoint.display_size);
        let mut light = graph.kept_image("light", desc);
        graph.clear("backdrop", &mut light);
        let cover = graph.kept_image("cover", desc);
        let around = Surroundings { exposure: &exposure, dust: &dust, cover: &cover, points: &[] };
        self.stars.draw(graph, viewpoint, self.streamer.frame(), &around, &mut light);
        light
    }

    fn measure(
        &mut self,
        args: &Args,
        case: String,
        camera: Camera,
        view: StarsView,
    ) -> anyhow::Result<Row> {
        let mut viewpoint = Viewpoint::still(camera, args.size);
        self.streamer.settle(Self::input(&self.field, &view, &viewpoint));
        let mut samples: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for frame in 0..2 * args.frames {
            // To and fro at 10 pc/s, so that the selection still holds.
            viewpoint.previous_camera = viewpoint.camera;
            viewpoint.camera.position_pc += if frame % 2 == 0 { 0.1 } else { -0.1 };
            let light = self.declare(&viewpoint);
            let graph = self.runner.graph();
            let mut copy = graph.kept_image("copy", light.desc());
            graph.copy("copy", &light, &mut copy);
            self.runner.submit()?;
            for (prefix, figure) in STAGES.into_iter().filter(|_| frame >= args.frames) {
                let passes = self.runner.results().pass_times().iter();
                let ms = passes.filter(|pass| pass.name.starts_with(prefix)).map(|pass| pass.ms);
                samples.entry(figure).or_default().push(ms.sum());
            }
        }
        self.runner.finish()?;

        let medians = samples.into_iter().map(|(figure, mut ms)| (figure, percentile(&mut ms, 50)));
        let mut figures: BTreeMap<_, _> = medians.collect();
        let [ours_ms, peer_ms] =
            ["total", "copy"].map(|figure| figures.remove(figure).unwrap_or(0.0));
        let frame = self.streamer.frame();
        figures.insert("limit_v", frame.limits.listed_v.into());
        figures
            .insert("cells", frame.generated.as_ref().map_or(0, |list| list.cells().len()) as f64);
        Ok(Row { case, peer: "copy", ours_ms, peer_ms, figures })
    }
}

pub fn percentile(values: &mut [f64], percent: usize) -> f64 {
    *values.select_nth_unstable_by((values.len() - 1) * percent / 100, f64::total_cmp).1
}
