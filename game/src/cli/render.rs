//! `starlens render`.

use std::path::PathBuf;
use std::time::Duration;

use glam::UVec2;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use starlens_engine::camera::Projection;
use starlens_engine::files::Problem;

use super::{GlobalOptions, parse_size};
use crate::photo::{self, Format, Request};
use crate::view::ViewArgs;

/// The arguments of `starlens render`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    view: ViewArgs,
    /// .png or .jpg: as displayed. .exr: linear RGB in cd/m². .fits: V radiance with sky coordinates
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The picture's size [default: 1920x1080; 2160x1080 for a panorama; 1080x1080 for a fisheye]
    #[arg(long, value_parser = parse_size, value_name = "WxH")]
    size: Option<UVec2>,
    /// Bits to a channel of a PNG [default: 8]
    #[arg(long, value_parser = ["8", "16"], value_name = "BITS")]
    depth: Option<String>,
    /// Replace FILE if it exists
    #[arg(short, long)]
    force: bool,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let format = format_of(args)?;
    let view = args.view.load(&options.assets()?)?;
    let size = args.size.unwrap_or(match view.projection() {
        Projection::Perspective { .. } => UVec2::new(1920, 1080),
        Projection::Panorama => UVec2::new(2160, 1080),
        Projection::Fisheye { .. } => UVec2::splat(1080),
    });
    let request = Request { view, size, format, path: args.output.clone(), replace: args.force };

    let style = ProgressStyle::with_template("{msg:8} {wide_bar} {percent:>3}% {elapsed}")?;
    let bar = ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(250));
    photo::export(options, &request, &mut |progress| {
        bar.set_message(progress.task);
        bar.set_position((100.0 * progress.share) as u64);
    })?;
    bar.finish_and_clear();
    eprintln!("{}", request.receipt());
    Ok(())
}

fn format_of(args: &Args) -> Result<Format, Problem> {
    let refuse = |cause, remedy| Err(Problem::new(args.output.display(), cause, remedy));
    match (Format::of(&args.output), args.depth.as_deref()) {
        (None, _) => {
            refuse("its extension names no format", "End it in .png, .jpg, .exr or .fits.")
        }
        (Some(Format::Png), Some("16")) => Ok(Format::Png16),
        (Some(format @ Format::Png), _) | (Some(format), None) => Ok(format),
        (Some(_), Some(_)) => refuse("only a PNG has a choice of depth", "Leave out --depth."),
    }
}
