//! `starlens-bench march`: a ray for every pixel and no history, beside the direct kernel.

mod direct;
mod errors;
mod viewpoints;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Context;
use glam::{DVec3, UVec2};
use starlens::options::{GlobalOptions, parse_size};
use starlens::view::View;
use starlens_engine::camera::Camera;
use starlens_engine::galaxy::march::{EyeParams, Quality, SKY_FORMAT, Volume};
use starlens_engine::galaxy::reference::{Ray, RayOptions, plates};
use starlens_engine::galaxy::{BakedField, DiffuseShare, Dust};
use starlens_engine::gpu::ImageDesc;
use starlens_engine::graph::{Graph, Image, Runner, intern};

use self::direct::Direct;
use self::errors::{Errors, radiance_nw};
use crate::row::Row;

/// The rays of each random viewpoint that the f64 reference judges.
const JUDGED_RAYS: UVec2 = UVec2::new(16, 9);
/// The reference's own 10 pc steps miss the finest dust, so it judges with a quarter of them.
const JUDGING_REFINEMENT: f64 = 4.0;
/// A frame holds about this much work, because an idle GPU slows its clock.
const BUSY_MS: f64 = 8.0;
const MOST_REPEATS: usize = 64;

/// The arguments of `starlens-bench march`.
#[derive(clap::Args)]
pub struct Args {
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// How many random viewpoints the f64 reference judges
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u16).range(..=1000))]
    viewpoints: u16,
    /// Chooses them
    #[arg(long, default_value_t = 2027)]
    seed: u64,
    /// Override a key of the [galaxy] table, whose field is v4 here, such as galaxy.dust_scale=8
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
}

#[derive(Clone, Copy)]
enum Kernel {
    March(Quality),
    /// The live march as the game runs it, with the light of point stars taken out.
    Partitioned,
    Direct,
}

const LIVE: Kernel = Kernel::March(Quality::Live);
const FINE: Kernel = Kernel::March(Quality::Fine);

struct Bench {
    runner: Runner,
    baked: Arc<BakedField>,
    direct: Direct,
    size: UVec2,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<Vec<Row>> {
    let assets = options.assets()?;
    let sets = [&["galaxy.field=v4".to_owned()], &args.sets[..]].concat();
    let view = View::load(&assets, "all-sky", &sets)?;
    let field = view.galaxy.load(&assets)?;
    let dust = &field.record().dust;
    anyhow::ensure!(
        dust.veils.is_none()
            && dust.local.is_none()
            && dust.scattering_pc.or(dust.reddening_limit_v).is_none(),
        "the direct kernel knows only smooth dust that scatters nothing. Time this field with \
         `starlens-bench galaxy`."
    );
    let timed = viewpoints::timed(&field);
    let random: Vec<Camera> = (0..args.viewpoints.into())
        .map(|index| viewpoints::random(&field, args.seed, index))
        .collect();
    options.on_gpu(|gpu| {
        let mut bench = Bench {
            runner: Runner::new(gpu, Direct::added_to(assets))?,
            direct: Direct::new(&field),
            baked: Arc::new(BakedField::new(field)),
            size: args.size,
        };
        let mut rows = Vec::new();
        for (name, camera) in timed {
            rows.push(bench.timed_row(name, &camera)?);
        }
        for (first, place) in viewpoints::PLACES.into_iter().enumerate().take(random.len()) {
            let cameras: Vec<_> =
                random[first..].iter().step_by(viewpoints::PLACES.len()).collect();
            rows.push(bench.judged_row(place, &cameras)?);
        }
        Ok(rows)
    })
}

impl Bench {
    /// One view at full size. Errors are against the direct kernel.
    fn timed_row(&mut self, name: &str, camera: &Camera) -> anyhow::Result<Row> {
        const FRAMES: usize = 7;
        let eye = EyeParams::new(camera, self.size);
        let peer_ms = self.median_ms(Kernel::Direct, eye, FRAMES)?;
        let ours_ms = self.median_ms(LIVE, eye, FRAMES)?;
        let fine_ms = self.median_ms(FINE, eye, FRAMES)?;
        let truth = self.radiance_nw(Kernel::Direct, eye)?;
        let live = Errors::of(&self.radiance_nw(LIVE, eye)?, &truth);
        let fine = Errors::of(&self.radiance_nw(FINE, eye)?, &truth);
        let figures = BTreeMap::from([
            ("mean_error_percent", live.mean_percent),
            ("p99_error_percent", live.p99_percent),
            ("psnr_db", live.psnr_db),
            ("partitioned_ms", self.median_ms(Kernel::Partitioned, eye, FRAMES)?),
            ("settled_ms", fine_ms),
            ("settled_mean_error_percent", fine.mean_percent),
        ]);
        Ok(Row { case: name.to_owned(), peer: "direct", ours_ms, peer_ms, figures })
    }

    /// Mean times over several views. Errors are against the f64 reference.
    fn judged_row(&mut self, place: &str, cameras: &[&Camera]) -> anyhow::Result<Row> {
        let (mut ours_ms, mut peer_ms, mut slowest_ms) = (0.0, 0.0, 0.0_f64);
        let mut percents = [const { Vec::new() }; 3];
        for &camera in cameras {
            let eye = EyeParams::new(camera, self.size);
            peer_ms += self.median_ms(Kernel::Direct, eye, 0)?;
            let ms = self.median_ms(LIVE, eye, 1)?;
            (ours_ms, slowest_ms) = (ours_ms + ms, slowest_ms.max(ms));

            let pixel_angle_rad = camera.pixel_angle_rad(self.size.y);
            let options = RayOptions {
                pixel_angle_rad,
                refinement: JUDGING_REFINEMENT,
                ..Default::default()
            };
            let rays = plates::trace(self.baked.field(), camera, JUDGED_RAYS, &options);
            let truth: Vec<DVec3> = rays.iter().map(Ray::radiance_nw).collect();
            let few = EyeParams {
                pixel_angle_rad: eye.pixel_angle_rad,
                ..EyeParams::new(camera, JUDGED_RAYS)
            };
            for (percents, kernel) in percents.iter_mut().zip([LIVE, FINE, Kernel::Direct]) {
                percents.push(Errors::of(&self.radiance_nw(kernel, few)?, &truth).mean_percent);
            }
        }
        let count = cameras.len() as f64;
        let [live, fine, direct] = percents.each_ref().map(|each| each.iter().sum::<f64>() / count);
        Ok(Row {
            case: format!("{count} random: {place}"),
            peer: "direct",
            ours_ms: ours_ms / count,
            peer_ms: peer_ms / count,
            figures: BTreeMap::from([
                ("mean_error_percent", live),
                ("worst_view_error_percent", percents[0].iter().copied().fold(0.0, f64::max)),
                ("settled_mean_error_percent", fine),
                ("peer_mean_error_percent", direct),
                ("slowest_view_ms", slowest_ms),
            ]),
        })
    }

    /// The median of back-to-back dispatches in `frames` frames, or with none, of a single one.
    fn median_ms(&mut self, kernel: Kernel, eye: EyeParams, frames: usize) -> anyhow::Result<f64> {
        let mut times_ms = self.dispatch(kernel, eye, 1)?;
        let repeats = ((BUSY_MS / times_ms[0]) as usize).next_power_of_two().min(MOST_REPEATS);
        for frame in 0..frames {
            if frame == 0 {
                times_ms.clear();
            }
            times_ms.extend(self.dispatch(kernel, eye, repeats)?);
        }
        times_ms.sort_unstable_by(f64::total_cmp);
        Ok(times_ms[times_ms.len() / 2])
    }

    /// Each repeat writes the same kept image, so they run one after another and none is culled.
    fn dispatch(
        &mut self,
        kernel: Kernel,
        eye: EyeParams,
        repeats: usize,
    ) -> anyhow::Result<Vec<f64>> {
        let names: Vec<_> = (0..repeats).map(|repeat| intern(&format!("march {repeat}"))).collect();
        self.frame(kernel, eye, &names, |_, _| {})?;
        let time = |name| self.runner.results().gpu_ms(name).context("the GPU has no timestamps");
        names.into_iter().map(|name| Ok(time(name)?.ms)).collect()
    }

    fn radiance_nw(&mut self, kernel: Kernel, eye: EyeParams) -> anyhow::Result<Vec<DVec3>> {
        self.frame(kernel, eye, &["march"], |graph, picture| graph.read_back("picture", picture))?;
        Ok(radiance_nw(
            self.runner.results().readback("picture").context("nothing was read back")?.bytes,
        ))
    }

    fn frame(
        &mut self,
        kernel: Kernel,
        eye: EyeParams,
        passes: &[&'static str],
        then: fn(&mut Graph, &Image),
    ) -> anyhow::Result<()> {
        let graph = self.runner.graph();
        let dust = Dust::declare(graph, &self.baked);
        let share = DiffuseShare::from_fn(|_, distance_pc| distance_pc / (distance_pc + 300.0));
        let volume =
            Volume::declare(graph, &dust, matches!(kernel, Kernel::Partitioned).then_some(&share));
        let mut picture =
            graph.kept_image("picture", ImageDesc::new(SKY_FORMAT, eye.size.as_uvec2()));
        for &name in passes {
            match kernel {
                Kernel::March(quality) => volume.every_pixel(graph, name, eye, quality),
                Kernel::Partitioned => volume.every_pixel(graph, name, eye, Quality::Live),
                Kernel::Direct => self.direct.pass(graph, &dust, name, eye, 1),
            }
            .modify("radiance", &mut picture)
            .dispatch_over(eye.size.as_uvec2());
        }
        then(graph, &picture);
        self.runner.submit()?;
        Ok(self.runner.finish()?)
    }
}
