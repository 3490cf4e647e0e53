//! `starlens galaxy`: the f64 reference from the command line.

mod calibrate;
mod plates;
mod probe;

use starlens_engine::files::Problem;

use crate::options::GlobalOptions;
use crate::subject::ViewArgs;

/// The arguments of `starlens galaxy`.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Take the field from this view's [galaxy] table
    #[arg(long, global = true, value_name = "VIEW", default_value = "all-sky")]
    view: String,
    /// Override a key of the view, such as galaxy.noise=false or galaxy.field=my-field.toml
    #[arg(long = "set", global = true, value_name = "KEY=VALUE")]
    sets: Vec<String>,
    /// Print one JSON value
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Each population's density and light, and the dust, at a point
    Sample(probe::SampleArgs),
    /// Radiance, optical depth and transmittance along a ray
    Ray(probe::RayArgs),
    /// Compare the field with observations; exits 1 on a miss
    Calibrate,
    /// Write reference pictures as PNG and raw f64, with a report
    Plates(plates::Args),
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let is_of_galaxy = |set: &&String| set.trim_start().to_lowercase().starts_with("galaxy");
    if let Some(set) = args.sets.iter().find(|set| !is_of_galaxy(set)) {
        let remedy = "Set keys that begin `galaxy.`, and place the eye with --at or --from.";
        Err(Problem::new(
            format!("--set {set}"),
            "these commands read only the [galaxy] table",
            remedy,
        ))?;
    }
    let assets = options.assets()?;
    let view = ViewArgs { view: args.view.clone(), sets: args.sets.clone() }.load(&assets)?;
    let field = view.galaxy.load(&assets)?;
    match &args.command {
        Command::Sample(sample) => probe::sample(&field, sample, args.json),
        Command::Ray(ray) => probe::ray(&field, ray, args.json),
        Command::Calibrate => calibrate::run(&field, args.json),
        Command::Plates(plates) => plates::run(&field, plates, args.json),
    }
}
