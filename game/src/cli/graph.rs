//! `starlens graph`.

use std::fmt::{self, Write};

use glam::UVec2;
use starlens_engine::gpu::Limits;
use starlens_engine::graph::{BarrierReport, PassKind, PassStatus, PlanReport};

use super::{print, print_json};
use crate::options::{GlobalOptions, parse_size};
use crate::planetarium::{Patience, Stage, plan_steady_frame};
use crate::profile::bytes_text;
use crate::subject::ViewArgs;

/// The arguments of `starlens graph`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    view: ViewArgs,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    /// Print the graph for Graphviz
    #[arg(long, conflicts_with = "json")]
    dot: bool,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let assets = options.assets()?;
    let view = args.view.load(&assets)?;
    let plan = plan_steady_frame(
        &mut Stage::new(assets, &view, Patience::Exact, Limits::TYPICAL)?,
        args.size,
    )?;
    match (args.json, args.dot) {
        (true, _) => print_json(&plan),
        (_, true) => print(dot(&plan)?),
        _ => print(text(&plan)?),
    }
}

fn text(plan: &PlanReport) -> Result<String, fmt::Error> {
    let names = |resources: &[usize]| {
        resources.iter().map(|&index| plan.resources[index].name).collect::<Vec<_>>().join(", ")
    };
    let barriers = |barriers: &[BarrierReport]| {
        barriers
            .iter()
            .map(|barrier| format!("    ─ {}: {}\n", barrier.resource, barrier.reason))
            .collect::<String>()
    };
    let mut text = String::new();
    for (index, pass) in plan.passes.iter().enumerate() {
        text += &barriers(&pass.barriers);
        writeln!(text, "{index:>3} {} ({}, {})", pass.name, pass.kind, pass.status)?;
        for (verb, resources) in [("reads ", &pass.reads), ("writes", &pass.writes)] {
            if pass.status == PassStatus::Runs && !resources.is_empty() {
                writeln!(text, "      {verb} {}", names(resources))?;
            }
        }
    }
    text += &barriers(&plan.final_barriers);
    writeln!(text, "\n{:<30} {:<36} {:>10}  {:<8} at byte", "resource", "shape", "size", "passes")?;
    for resource in plan.resources.iter().filter(|resource| resource.bytes > 0) {
        let passes = resource
            .passes
            .as_ref()
            .map_or(String::new(), |passes| format!("{}–{}", passes.start, passes.end - 1));
        let place = resource.offset_bytes.map_or("kept".to_owned(), |offset| offset.to_string());
        writeln!(
            text,
            "{:<30} {:<36} {:>10}  {passes:<8} {place}",
            resource.name,
            resource.shape,
            bytes_text(resource.bytes)
        )?;
    }
    let [transient, peak, unaliased, kept] =
        [plan.transient_bytes, plan.peak_live_bytes, plan.unaliased_bytes, plan.kept_bytes]
            .map(bytes_text);
    write!(
        text,
        "\nTransient: {transient} allocated, {peak} alive at the peak, {unaliased} if none shared. Kept: {kept}."
    )?;
    Ok(text)
}

fn dot(plan: &PlanReport) -> Result<String, fmt::Error> {
    let quoted = |name: &str| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    let mut dot = String::from(
        "digraph frame {\n  node [shape=box, fontname=sans]; edge [fontname=sans, fontsize=10];\n",
    );
    for (index, pass) in plan.passes.iter().enumerate() {
        let fill = match pass.kind {
            PassKind::Compute => "lightblue",
            PassKind::Raster => "moccasin",
            PassKind::Copy => "palegreen",
        };
        let style = if pass.status == PassStatus::Runs { "filled" } else { "dashed" };
        writeln!(
            dot,
            "  p{index} [label={}, style={style}, fillcolor={fill}, tooltip={}];",
            quoted(pass.name),
            pass.status
        )?;
        for &resource in &pass.reads {
            if let Some(writer) =
                plan.passes[..index].iter().rposition(|earlier| earlier.writes.contains(&resource))
            {
                writeln!(
                    dot,
                    "  p{writer} -> p{index} [label={}];",
                    quoted(plan.resources[resource].name)
                )?;
            }
        }
    }
    Ok(dot + "}")
}
