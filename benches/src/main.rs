//! The `starlens-bench` command: times Starlens beside its peers, in one run.

mod chart;
mod galaxy;
mod graph;
mod import;
mod interface;
mod march;
mod raw_vulkan;
mod row;
mod sensor;
mod soak;
mod stars;
mod terrain;
mod upscale;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use starlens::cli;
use starlens::options::GlobalOptions;

/// Times Starlens beside its peers, in one run.
#[derive(Parser)]
#[command(name = "starlens-bench", version)]
struct CommandLine {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// Print the rows as one JSON list
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    options: GlobalOptions,
}

#[derive(Subcommand)]
enum Benchmark {
    /// Laying out and drawing the chart, beside its budget
    Chart(chart::Args),
    /// The galaxy in flight, beside its settled picture
    Galaxy(galaxy::Args),
    /// CPU time of the render graph, beside plain ash and vulkano-taskgraph
    Graph(graph::Args),
    /// Importing a large catalogue, beside reading its lines
    Import(import::Args),
    /// CPU time of the panels
    Interface,
    /// The galaxy march, beside the direct kernel
    March(march::Args),
    /// The sensor, beside a plain copy
    Sensor(sensor::Args),
    /// A long session of random travel, and its memory
    Soak(soak::Args),
    /// Drawing point stars
    Stars(stars::Args),
    /// Views of the ground in each kind of picture, a pan and a descent
    Terrain(terrain::Args),
    /// Reconstruction, beside FSR 2
    Upscale(upscale::Args),
}

fn main() -> ExitCode {
    let CommandLine { benchmark, json, options } = CommandLine::parse();
    let rows = match benchmark {
        Benchmark::Chart(args) => chart::run(&args, &options),
        Benchmark::Galaxy(args) => galaxy::run(&args, &options),
        Benchmark::Graph(args) => graph::run(&args, &options),
        Benchmark::Import(args) => import::run(&args),
        Benchmark::Interface => interface::run(&options),
        Benchmark::March(args) => march::run(&args, &options),
        Benchmark::Sensor(args) => sensor::run(&args, &options),
        Benchmark::Soak(args) => soak::run(&args, &options),
        Benchmark::Stars(args) => stars::run(&args, &options),
        Benchmark::Terrain(args) => terrain::run(&args, &options),
        Benchmark::Upscale(args) => upscale::run(&args, &options),
    };
    let rows = rows.and_then(|rows| options.check_validation().map(|()| rows));
    cli::exit_code(rows.and_then(|rows| match json {
        true => cli::print_json(&rows),
        false => rows.iter().try_for_each(cli::print),
    }))
}
