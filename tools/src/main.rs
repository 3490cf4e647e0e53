//! The `starlens-tools` command: packs the shipped data and imports users' own.

mod atlas;
mod constellations;
mod dust;
mod dust_cube;
mod exoplanets;
mod globulars;
mod maps;
mod stars;

use std::process::ExitCode;

use clap::Parser;

/// Packs the data that Starlens ships and imports your own.
#[derive(Parser)]
#[command(name = "starlens-tools", version)]
enum Command {
    /// Add a star catalogue to your mods folder
    ImportStars(stars::import::Args),
    /// Add the NASA Exoplanet Archive's planets to your mods folder
    ImportExoplanets(exoplanets::ImportArgs),
    /// Use a 3D extinction cube as the dust around the Sun
    ImportDust(dust_cube::Args),
    /// Rebuild the shipped constellation figures from their source
    PackConstellations(constellations::Args),
    /// Rebuild the shipped list of clusters, nebulae and galaxies from OpenNGC
    PackAtlas(atlas::Args),
    /// Rebuild the shipped exoplanets from their source
    PackExoplanets(exoplanets::PackArgs),
    /// Rebuild the shipped globular clusters from their sources
    PackGlobulars(globulars::Args),
    /// Rebuild the shipped star catalogue from its sources
    PackStars(stars::pack::Args),
    /// Rebuild the shipped planet maps from their sources
    PackMaps(maps::Args),
    /// Fit a galaxy field's local dust to the real sky
    SolveDust(dust::Args),
}

fn main() -> ExitCode {
    starlens::cli::exit_code(match Command::parse() {
        Command::ImportStars(args) => stars::import::run(&args),
        Command::ImportExoplanets(args) => exoplanets::import(&args),
        Command::PackExoplanets(args) => exoplanets::pack(&args),
        Command::ImportDust(args) => dust_cube::run(&args),
        Command::PackConstellations(args) => constellations::run(&args),
        Command::PackAtlas(args) => atlas::run(&args),
        Command::PackGlobulars(args) => globulars::run(&args),
        Command::PackStars(args) => stars::pack::run(&args),
        Command::PackMaps(args) => maps::run(&args),
        Command::SolveDust(args) => dust::run(&args),
    })
}
