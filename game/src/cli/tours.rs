//! `starlens tours`.

use serde_json::json;

use super::{one_line, print, print_json, print_names};
use crate::options::GlobalOptions;
use crate::tour::{Keyframe, Tour};

/// The arguments of `starlens tours`.
#[derive(clap::Args)]
pub struct Args {
    /// Print when this tour reaches each of its keyframes, instead of the list
    tour: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let assets = options.assets()?;
    let Some(name) = &args.tour else {
        return print_names(&Tour::names(&assets), args.json, |name| {
            let tour = Tour::load(&assets, name, &[])?;
            Ok(format!("{} ({:.0} s)", tour.description(), tour.duration_s()))
        });
    };
    let tour = Tour::load(&assets, name, &[])?;
    if args.json {
        let row = |keyframe: &Keyframe| {
            let Keyframe { view, caption, travel_s, hold_s, .. } = keyframe;
            json!({ "arrival_s": keyframe.arrival_s(), "travel_s": travel_s, "hold_s": hold_s,
                "caption": caption, "link": view.to_link() })
        };
        return print_json(&tour.keyframes().iter().map(row).collect::<Vec<_>>());
    }
    tour.keyframes().iter().try_for_each(|keyframe| {
        let caption = one_line(&keyframe.caption);
        print(format!("{:6.1} s  {caption}", keyframe.arrival_s()).trim_end())
    })
}
