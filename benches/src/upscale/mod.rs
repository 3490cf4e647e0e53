//! `starlens-bench upscale`: reconstruction beside FSR 2, bilinear and a plain copy.

mod clip;
mod crops;
mod fsr;
mod fsr_memory;
mod game;
mod metrics;
mod ours;
mod pictures;
mod sequences;
mod spatial;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use glam::UVec2;
use starlens::options::{GlobalOptions, parse_size};
use starlens_engine::files::Assets;
use starlens_engine::gpu::Gpu;
use starlens_engine::graph::Runner;
use starlens_engine::upscale::{Edges, Picture, Scale, Sharpness};

pub use self::clip::median;
pub use self::pictures::rmse;
use crate::row::Row;
use clip::{Clip, Contender, FRAMES, Footage, UNSCORED_FRAMES};
use fsr::Fsr;
use game::Game;
use metrics::{Judge, Pixels};
use ours::Ours;
use sequences::{Sequence, Synthetic};

const SCALES: [Scale; 2] = [Scale::Quality, Scale::Performance];
/// An idle GPU takes some tenths of a second to reach its full clock.
const LEAST_RACE: Duration = Duration::from_millis(800);
const BYTES_PER_MIB: f64 = 1024.0 * 1024.0;
const SHADERS: [(&str, &str); 4] = [
    ("copy.comp", include_str!("../sensor/copy.comp")),
    ("mean.comp", include_str!("mean.comp")),
    ("planes.comp", include_str!("planes.comp")),
    ("sequences.comp", include_str!("sequences.comp")),
];

/// The arguments of `starlens-bench upscale`.
#[derive(clap::Args)]
pub struct Args {
    /// The display size
    #[arg(long, value_name = "WxH", value_parser = parse_size, default_value = "1920x1080")]
    size: UVec2,
    /// The sequences to run [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    sequence: Vec<Sequence>,
    /// Turn sharpening off, on both sides
    #[arg(long)]
    unsharpened: bool,
    /// Write crops of consecutive frames here: rows are the reference, ours and FSR 2
    #[arg(long, value_name = "DIR")]
    crops: Option<PathBuf>,
    /// Time the whole frame in each of the 16 pictures instead
    #[arg(long, conflicts_with_all = ["sequence", "unsharpened", "crops"])]
    pictures: bool,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> Result<Vec<Row>> {
    let assets = SHADERS.iter().fold(options.assets()?, |assets, (name, text)| {
        assets.with_text(&format!("shaders-glsl/bench/{name}"), name, *text)
    });
    options.on_gpu(|gpu| match args.pictures {
        true => pictures::measure(gpu, assets, args.size),
        false => run_sequences(gpu, &assets, args),
    })
}

fn run_sequences(gpu: &Gpu, assets: &Assets, args: &Args) -> Result<Vec<Row>> {
    let sharpness = if args.unsharpened { Sharpness::Off } else { Sharpness::Standard };
    let sequences =
        if args.sequence.is_empty() { Sequence::value_variants() } else { &args.sequence };
    let mut runner = Runner::new(gpu, assets.clone())?;
    let mut rows = Vec::new();
    for &sequence in sequences {
        eprintln!("{sequence}…");
        let mut footage: Box<dyn Footage> = match sequence {
            Sequence::Game => Box::new(Game::new(gpu, assets.clone(), args.size)?),
            _ => Box::new(Synthetic {
                sequence,
                display_size: args.size,
                runner: Runner::new(gpu, assets.clone())?,
            }),
        };
        let references = footage.references()?;
        let mut trial = Trial { sequence, footage, references, runner: &mut runner, args };
        for scale in SCALES {
            let clip = |edges| Clip {
                picture: Picture { edges, scale, sharpness },
                display_size: args.size,
            };
            rows.push(trial.beside_fsr(clip(Edges::Temporal))?);
            for edges in [Edges::Off, Edges::Msaa] {
                rows.push(spatial::measure(&mut trial, clip(edges))?);
            }
        }
    }
    Ok(rows)
}

/// One sequence, ready to be measured.
struct Trial<'a> {
    sequence: Sequence,
    footage: Box<dyn Footage>,
    references: Vec<Pixels>,
    runner: &'a mut Runner,
    args: &'a Args,
}

impl Trial<'_> {
    fn beside_fsr(&mut self, clip: Clip) -> Result<Row> {
        let Self { sequence, footage, references, runner, args } = self;
        let mut peer = Fsr::new(runner.gpu().name(), clip)?;
        let mut ours = Ours::new(runner, clip);
        let [mut our_judge, mut peer_judge] = [(); 2].map(|()| Judge::new(references, args.size));
        for frame in 0..FRAMES {
            let (planes, is_scored) =
                (footage.frame(clip.picture, frame)?, frame >= UNSCORED_FRAMES);
            ours.feed(frame, planes, is_scored.then_some(&mut our_judge))?;
            peer.feed(frame, planes, is_scored.then_some(&mut peer_judge))?;
        }
        if let Some(folder) = &args.crops {
            let path = folder.join(format!("{sequence}-{}.png", clip.picture.scale.name()));
            let truth: Vec<_> =
                references.iter().map(|frame| crops::middle(frame, args.size)).collect();
            crops::write(&path, &[&truth, &our_judge.crops, &peer_judge.crops])?;
        }
        let [ours_ms, peer_ms] = race([&mut ours, &mut peer])?;
        Ok(Row {
            case: format!("{sequence} {}", clip.picture),
            peer: "fsr2",
            ours_ms,
            peer_ms,
            figures: [
                ("ours_psnr_db", our_judge.psnr_db()),
                ("peer_psnr_db", peer_judge.psnr_db()),
                ("ours_flicker", our_judge.flicker()),
                ("peer_flicker", peer_judge.flicker()),
                ("ours_flux", our_judge.flux()),
                ("peer_flux", peer_judge.flux()),
                ("ours_mib", ours.bytes() as f64 / BYTES_PER_MIB),
                ("peer_mib", peer.bytes() as f64 / BYTES_PER_MIB),
            ]
            .into(),
        })
    }
}

/// Has the contenders play in turn, twice at least, and gives each one's best time.
fn race(mut contenders: [&mut dyn Contender; 2]) -> Result<[f64; 2]> {
    let (start, mut best_ms) = (Instant::now(), [f64::INFINITY; 2]);
    for _ in (0..).take_while(|&round| round < 2 || start.elapsed() < LEAST_RACE) {
        for (contender, best_ms) in contenders.iter_mut().zip(&mut best_ms) {
            *best_ms = best_ms.min(contender.time_ms()?);
        }
    }
    Ok(best_ms)
}
