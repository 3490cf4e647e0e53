//! `starlens render`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::UVec2;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use starlens_engine::camera::Projection;
use starlens_engine::files::{Assets, Problem};

use crate::options::{GlobalOptions, parse_size};
use crate::photo::{self, Film, Format, FrameNames, Request};
use crate::subject::ViewArgs;
use crate::view::View;

const USUAL_FPS: f64 = 30.0;

/// The arguments of `starlens render`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    view: ViewArgs,
    /// .png or .jpg: as displayed. .exr: linear RGB in cd/m². .fits: V radiance with sky coordinates.
    /// A film's frame numbers replace #### in the name, or else are added to it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The picture's size [default: 1920x1080; 2160x1080 for a panorama; 1080x1080 for a fisheye]
    #[arg(long, value_parser = parse_size, value_name = "WxH")]
    size: Option<UVec2>,
    /// Bits to a channel of a PNG [default: 8]
    #[arg(long, value_parser = ["8", "16"], value_name = "BITS")]
    depth: Option<String>,
    /// Film frames A to B − 1 of a tour, or of `journey`. Either end may be left out [default: all]
    #[arg(long, value_parser = parse_frames, value_name = "A..B")]
    frames: Option<Range<u32>>,
    /// A film's frames to a second [default: 30]
    #[arg(long, value_parser = parse_fps, value_name = "N")]
    fps: Option<f64>,
    /// Replace FILE if it exists. Without it, a film keeps the frames that it has finished
    #[arg(short, long)]
    force: bool,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let assets = options.assets()?;
    let wants_film = args.frames.is_some() || args.fps.is_some();
    match wants_film || args.view.is_only_a_tour(&assets) {
        true => film(args, options, &assets),
        false => still(args, options, &assets),
    }
}

fn still(args: &Args, options: &GlobalOptions, assets: &Assets) -> anyhow::Result<()> {
    let format = format_of(&args.output, args)?;
    let view = args.view.load(assets)?;
    let size = size_of(&view, args);
    let request = Request { view, size, format, path: args.output.clone(), replace: args.force };

    let bar = progress_bar(100, "{msg:8} {wide_bar} {percent:>3}% {elapsed}")?;
    photo::export(options, &request, &mut |progress| {
        bar.set_message(progress.task);
        bar.set_position((100.0 * progress.share) as u64);
    })?;
    bar.finish_and_clear();
    eprintln!("{}", request.receipt());
    Ok(())
}

fn film(args: &Args, options: &GlobalOptions, assets: &Assets) -> anyhow::Result<()> {
    let names = FrameNames::like(&args.output);
    let format = format_of(&names.path(0), args)?;
    let tour = args.view.load_tour(assets)?;
    let (size, fps) = (size_of(tour.opening(), args), args.fps.unwrap_or(USUAL_FPS));
    let film = Film { tour, fps, size, format, names, replace: args.force };
    let (all, asked) = (film.frames(), args.frames.clone().unwrap_or(0..u32::MAX));
    let frames = asked.start..asked.end.min(all);
    if frames.is_empty() {
        let cause = format!("the film has {all} frames at {fps} a second");
        return Err(Problem::new("--frames", cause, format!("Choose within 0..{all}.")).into());
    }

    let bar = progress_bar(frames.len() as u64, "{pos}/{len} {wide_bar} {elapsed}, {eta} left")?;
    let finished = film.shoot(options, frames.clone(), || bar.inc(1))?;
    bar.finish_and_clear();
    let [first, last] = [frames.start, frames.end - 1].map(|frame| film.names.path(frame));
    let (first, last, count) = (first.display(), last.display(), frames.len());
    let kept =
        if finished > 0 { format!("; {finished} were already there") } else { String::new() };
    eprintln!("Saved {count} of {all} frames at {}x{}, {first} to {last}{kept}", size.x, size.y);
    Ok(())
}

fn progress_bar(length: u64, template: &str) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template(template)?;
    let bar = ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(250));
    Ok(bar)
}

fn size_of(view: &View, args: &Args) -> UVec2 {
    args.size.unwrap_or(match view.projection() {
        Projection::Perspective { .. } => UVec2::new(1920, 1080),
        Projection::Panorama => UVec2::new(2160, 1080),
        Projection::Fisheye { .. } => UVec2::splat(1080),
    })
}

fn format_of(path: &Path, args: &Args) -> Result<Format, Problem> {
    let refuse = |cause, remedy| Err(Problem::new(args.output.display(), cause, remedy));
    match (Format::of(path), args.depth.as_deref()) {
        (None, _) => {
            refuse("its extension names no format", "End it in .png, .jpg, .exr or .fits.")
        }
        (Some(Format::Png), Some("16")) => Ok(Format::Png16),
        (Some(format @ Format::Png), _) | (Some(format), None) => Ok(format),
        (Some(_), Some(_)) => refuse("only a PNG has a choice of depth", "Leave out --depth."),
    }
}

fn parse_frames(text: &str) -> Result<Range<u32>, String> {
    let number = |text: &str, left_out| match text.trim() {
        "" => Some(left_out),
        digits => digits.parse::<u32>().ok(),
    };
    let range = text.split_once("..").and_then(|(first, end)| match end.strip_prefix('=') {
        Some(last) => Some(number(first, 0)?..last.trim().parse::<u32>().ok()?.checked_add(1)?),
        None => Some(number(first, 0)?..number(end, u32::MAX)?),
    });
    let form = "write A..B for frames A to B − 1, such as 0..300, or A..=B to include B";
    range.filter(|range| !range.is_empty()).ok_or_else(|| form.to_owned())
}

fn parse_fps(text: &str) -> Result<f64, String> {
    let fps = starlens_engine::sensor::parse_number(text).ok();
    let form = "write a number from 0.01 to 1000, such as 30, 29.97 or 30000/1001";
    fps.filter(|fps| (0.01..=1000.0).contains(fps)).ok_or_else(|| form.to_owned())
}
