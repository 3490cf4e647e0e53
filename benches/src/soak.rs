//! `starlens-bench soak`: a long session of random travel, pictures and sizes, and what it does to
//! memory. Run it with `--validate`.

use std::time::Instant;

use anyhow::{Context, Result};
use glam::{DVec2, UVec2};
use starlens::observatory::Target;
use starlens::options::{GlobalOptions, parse_size};
use starlens::planetarium::{Patience, Planetarium, Shot};
use starlens::universe::Clock;
use starlens::view::{View, shipped_names};
use starlens_engine::sensor::Mode;
use starlens_engine::upscale::Picture;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::row::Row;
use crate::upscale::median;

/// Something new is done this often, which is time enough for a trip to arrive.
const FRAMES_PER_DEED: u32 = 20;
const FRAME_S: f64 = 0.4;
const PARTS: u32 = 4;
const FIELD_RAD: f64 = 1.0;

/// The arguments of `starlens-bench soak`.
#[derive(clap::Args)]
pub struct Args {
    /// The largest size of the picture
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = parse_size)]
    size: UVec2,
    /// How many frames to draw
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(4..))]
    frames: u32,
    /// Chooses what is done
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// A row for each quarter of the session. The peer is the first quarter.
pub fn run(args: &Args, options: &GlobalOptions) -> Result<Vec<Row>> {
    let (assets, view) = (options.assets()?, View::default());
    let mut planetarium =
        options.on_gpu(|gpu| Ok(Planetarium::on(gpu, assets, &view, Patience::Live)?))?;
    let mut shot = Shot { elapsed_s: FRAME_S, ..Shot::of(args.size) };
    let (mut rows, mut drawn) = (Vec::<Row>::new(), 0_u64);
    let mut draw_below = |count: usize| {
        drawn += 1;
        xxh3_64_with_seed(&drawn.to_le_bytes(), args.seed) as usize % count
    };
    for part in 1..=PARTS {
        let (mut times_ms, mut gpu_bytes) = (Vec::new(), 0);
        for frame in 0..args.frames / PARTS {
            if frame % FRAMES_PER_DEED == 0 {
                do_something(&mut planetarium, &mut shot, args.size, &mut draw_below)?;
            }
            let began = Instant::now();
            planetarium.draw(&shot, |graph, images| graph.present(&images.display))?;
            times_ms.push(began.elapsed().as_secs_f64() * 1e3);
            gpu_bytes = gpu_bytes.max(planetarium.runner.gpu().allocated_bytes());
            planetarium.stage.check()?;
            options.check_validation()?;
        }
        let memory = memory_stats::memory_stats().context("the system hides a process's memory")?;
        let figures = [
            ("most_gpu_mb", gpu_bytes as f64 / 1e6),
            ("process_mb", memory.physical_mem as f64 / 1e6),
        ];
        let ours_ms = median(times_ms);
        rows.push(Row {
            case: format!("soak, quarter {part}"),
            peer: "first quarter",
            ours_ms,
            peer_ms: rows.first().map_or(ours_ms, |first| first.ours_ms),
            figures: figures.into(),
        });
    }
    Ok(rows)
}

fn do_something(
    Planetarium { stage, .. }: &mut Planetarium,
    shot: &mut Shot,
    largest: UVec2,
    draw_below: &mut impl FnMut(usize) -> usize,
) -> Result<()> {
    let observatory = &mut stage.observatory;
    let system = observatory.system().clone();
    let id = system.ids().nth(draw_below(system.ids().count())).unwrap_or(system.star);
    let body = Target::body(system.clone(), id, system.record(id).radii_m().x);
    match draw_below(10) {
        0 => {
            let names = shipped_names(stage.assets());
            stage.open(&View::load(stage.assets(), &names[draw_below(names.len())], &[])?)?;
        }
        1 => observatory.travel_to(draw_below(101) as f64 / 100.0),
        2 => observatory.go_to(&body, FIELD_RAD),
        3 if id != system.star && system.record(id).is_solid() => observatory.land(&body, None),
        3 | 4 => {
            let (eye_pc, now) = (observatory.eye().to_pc(), observatory.now());
            if let Some(star) = observatory.universe().neighbours(eye_pc, 20.0, 5, now).last() {
                let system = observatory.universe().system_of(star);
                let target = Target::body(system.clone(), system.star, star.radius_m);
                observatory.go_to(&target, FIELD_RAD);
            }
        }
        5 => {
            let rate = 10_f64.powi(draw_below(6) as i32);
            observatory.set_clock(Clock { rate, paused: rate == 1.0, ..observatory.clock() });
            observatory.drag(DVec2::new(0.3, 0.1), FIELD_RAD);
            observatory.wheel(draw_below(21) as f64 - 10.0);
        }
        6 => {
            let pictures: Vec<_> = Picture::all().collect();
            stage.view.picture = pictures[draw_below(pictures.len())];
        }
        7 => {
            let modes = [Mode::Enhanced, Mode::Automatic, Mode::Manual];
            stage.view.sensor.mode = modes[draw_below(modes.len())];
            stage.view.show.labels ^= true;
            stage.view.show.orbits ^= true;
        }
        _ => shot.size = largest.to_array().map(|most| 1 + draw_below(most as usize) as u32).into(),
    }
    Ok(())
}
