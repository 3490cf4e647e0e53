//! `starlens-bench galaxy`: what the whole galaxy costs a moving frame, and how near that frame is
//! to the settled picture.

mod flights;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;
use glam::UVec2;
use rayon::prelude::*;
use starlens::options::{GlobalOptions, parse_size};
use starlens::planetarium::{Patience, Planetarium, Shot};
use starlens::view::View;
use starlens_engine::camera::{Camera, Viewpoint};
use starlens_engine::galaxy::Pace;

use self::flights::Flight;
use crate::row::Row;

/// A flight's frames. The ray count has found its level after the first few, which are not timed.
const FRAMES: u32 = 36;
const UNTIMED_FRAMES: u32 = 16;
const PICTURE: &str = "picture";

/// The arguments of `starlens-bench galaxy`.
#[derive(clap::Args)]
pub struct Args {
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// Fly only the flights whose names hold one of these
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// Save each flight's last frame and its settled picture in this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
    /// Override a key of the view, such as galaxy.budget_ms=0.5
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<Vec<Row>> {
    let assets = options.assets()?;
    // Hidden stars still take their light out of the glow, as they do for a player.
    let bare =
        ["show.stars=false", "show.bodies=false", "picture.edges=off", "stars.budget=100000"];
    let sets: Vec<_> =
        bare.into_iter().map(String::from).chain(args.sets.iter().cloned()).collect();
    let view = View::load(&assets, "earth-orbit", &sets)?;
    options.on_gpu(|gpu| {
        let mut planetarium = Planetarium::on(gpu, assets, &view, Patience::Exact)?;
        let mut flights =
            flights::all(&mut planetarium.stage.observatory, view.projection(), FRAMES);
        let is_wanted = |name: &str| args.only.iter().any(|text| name.contains(text));
        flights.retain(|flight| args.only.is_empty() || is_wanted(&flight.name));
        anyhow::ensure!(
            !flights.is_empty(),
            "no flight has such a name; leave out --only to see them."
        );
        (1..).zip(&flights).map(|(cut, flight)| fly(&mut planetarium, flight, cut, args)).collect()
    })
}

/// Our time is the median of the galaxy's passes in a moving frame. The peer's is that of settling
/// the last frame's view at once.
fn fly(
    planetarium: &mut Planetarium,
    flight: &Flight,
    cut: u64,
    args: &Args,
) -> anyhow::Result<Row> {
    let Planetarium { stage, effects, runner } = planetarium;
    let last = flight.cameras[flight.cameras.len() - 1];
    let mut view = stage.view.clone();
    view.journey = None;
    view.camera = toml::from_str(&format!("position_pc = {:?}", last.position_pc.to_array()))?;
    stage.open(&view)?;
    let budget = view.galaxy.pace(args.size);
    let mut frame = stage.describe(&Shot::of(args.size))?;

    let mut draw = |camera: Camera, pace: Pace, is_kept: bool| -> anyhow::Result<_> {
        (frame.viewpoint, frame.galaxy.pace) =
            (Viewpoint { cut, ..Viewpoint::still(camera, args.size) }, pace);
        let images = effects.declare(runner.graph(), &frame);
        // Only the kept frames are developed. The others need no more than the sky.
        if is_kept {
            runner.graph().read_back(PICTURE, &images.display);
        }
        runner.submit()?;
        runner.finish()?;
        let results = runner.results();
        let passes = results
            .pass_times()
            .iter()
            .filter(|pass| pass.name.starts_with("galaxy.") || pass.name == "sensor.meter_sky");
        let codes = results.readback(PICTURE).filter(|_| is_kept).map(|it| it.bytes.to_vec());
        let rays = effects.galaxy.diagnostics().map_or(0, |galaxy| galaxy.rays);
        Ok((passes.map(|pass| pass.ms).sum::<f64>(), rays, codes))
    };
    let (mut times_ms, mut rays, mut moving) = (Vec::new(), 0, None);
    for (index, &camera) in (1..).zip(&flight.cameras) {
        let ms;
        (ms, rays, moving) = draw(camera, budget, index == FRAMES)?;
        times_ms.extend((index > UNTIMED_FRAMES).then_some(ms));
    }
    let (peer_ms, _, settled) = draw(last, Pace::Converge, true)?;
    let (moving, settled) = moving.zip(settled).context("no picture was read back")?;
    if let Some(folder) = &args.pictures {
        std::fs::create_dir_all(folder)?;
        for (kind, codes) in [("moving", &moving), ("settled", &settled)] {
            let rgb: Vec<u8> = codes.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
            let path = folder.join(format!("{} {kind}.jpg", flight.name));
            image::save_buffer(&path, &rgb, args.size.x, args.size.y, image::ColorType::Rgb8)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    times_ms.sort_unstable_by(f64::total_cmp);
    let figures = BTreeMap::from([
        ("worst_ms", times_ms[times_ms.len() - 1]),
        ("psnr_db", psnr_db(&moving, &settled)),
        ("rays_per_pixel", f64::from(rays) / f64::from(args.size.element_product())),
    ]);
    let ours_ms = times_ms[times_ms.len() / 2];
    Ok(Row { case: flight.name.clone(), peer: "settling", ours_ms, peer_ms, figures })
}

/// Of the red, green and blue codes of two RGBA pictures.
fn psnr_db(picture: &[u8], truth: &[u8]) -> f64 {
    let square = |(ours, truth): (&[u8], &[u8])| {
        (0..3).map(|channel| u64::from(ours[channel].abs_diff(truth[channel])).pow(2)).sum::<u64>()
    };
    let squares: u64 = picture.par_chunks(4).zip(truth.par_chunks(4)).map(square).sum();
    10.0 * (255.0 * 255.0 * 0.75 * picture.len() as f64 / squares.max(1) as f64).log10()
}
