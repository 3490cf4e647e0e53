//! `starlens profile`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use glam::UVec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use starlens_engine::files::{Problem, read_text, write_atomically};
use starlens_engine::galaxy::Diagnostics;
use starlens_engine::gpu::Gpu;
use starlens_engine::graph::HistoryStatus;
use starlens_engine::upscale::Status;

use super::{print, print_json};
use crate::observatory::JOURNEY_SECONDS;
use crate::options::{GlobalOptions, parse_size};
use crate::planetarium::{Patience, Planetarium, Shot};
use crate::profile::{PassSummary, Recording, Spread, Summary, bytes_text, chrome_trace};
use crate::subject::ViewArgs;
use crate::tour::Player;

const FORMAT_VERSION: u32 = 1;
/// Start-up is cut short after this, so that a view which never settles is still profiled.
const MOST_START_UP_SECONDS: f64 = 60.0;

/// The arguments of `starlens profile`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    view: ViewArgs,
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = parse_size)]
    size: UVec2,
    /// How many frames to time, after start-up. A tour, or `journey`, is flown whole in this many
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Print one JSON value, which --against reads
    #[arg(long)]
    json: bool,
    /// Write a trace for ui.perfetto.dev
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Compare with a run saved from --json
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
}

/// What `--against` needs of a saved run.
#[derive(Serialize, Deserialize)]
struct Run {
    version: u32,
    view: String,
    device: String,
    size: UVec2,
    #[serde(flatten)]
    times: Summary,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    run: Run,
    start_up: StartUp,
    /// Passes that ran during start-up and were held or not needed after it.
    start_up_passes: Vec<PassSummary>,
    planned_frames: u64,
    gpu_memory_bytes: u64,
    histories: Vec<HistoryStatus>,
    picture: Status,
    galaxy: Option<Diagnostics>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Run>,
}

#[derive(Serialize)]
struct StartUp {
    first_frame_ms: f64,
    settled_ms: f64,
    frames: u64,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let began = Instant::now();
    let against = args.against.as_deref().map(read_run).transpose()?;
    let assets = options.assets()?;
    let tour = args.view.is_only_a_tour(&assets).then(|| args.view.load_tour(&assets));
    let mut player = tour.transpose()?.map(Player::new);
    let opening = player.as_ref().map(|player| Ok(player.tour().opening().clone()));
    let view = opening.unwrap_or_else(|| args.view.load(&assets))?;
    let gpu = Gpu::headless(&options.gpu_options())?;
    let mut planetarium = Planetarium::on(&gpu, assets, &view, Patience::Live)?;
    let mut recording = Recording::new(usize::MAX);

    let start_up = start_up(&mut planetarium, &mut recording, Shot::of(args.size), began)?;
    let planned_before = planetarium.runner.statistics().planned;
    let mut shot = Shot::of(args.size);
    if args.view.view == "journey" {
        planetarium.stage.observatory.travel_to(1.0);
        shot.elapsed_s = JOURNEY_SECONDS / f64::from(args.frames);
    }
    if let Some(player) = &player {
        shot.elapsed_s = player.tour().duration_s() / f64::from(args.frames);
    }
    for _ in 0..args.frames {
        if let Some(player) = &mut player {
            player.advance(shot.elapsed_s, &mut planetarium.stage)?;
        }
        draw(&mut planetarium, &mut recording, &shot)?;
    }
    planetarium.runner.finish()?;
    recording.collect(&planetarium.runner);
    anyhow::ensure!(
        recording.finished().next().is_some(),
        "{} has no timestamps; choose another GPU with --gpu.",
        gpu.name()
    );

    let times = Summary::of(recording.finished().filter(|frame| frame.frame >= start_up.frames));
    let mut start_up_passes = Summary::of(recording.finished()).passes;
    start_up_passes.retain(|early| times.passes.iter().all(|pass| pass.name != early.name));
    let mut histories: Vec<_> = planetarium.runner.results().histories().collect();
    histories.sort_by_key(|history| history.name);
    let report = Report {
        run: Run {
            version: FORMAT_VERSION,
            view: args.view.view.clone(),
            device: gpu.name().into(),
            size: args.size,
            times,
        },
        start_up,
        start_up_passes,
        planned_frames: planetarium.runner.statistics().planned - planned_before,
        gpu_memory_bytes: gpu.allocated_bytes(),
        histories,
        picture: planetarium.effects.upscaler.status(),
        galaxy: planetarium.effects.galaxy.diagnostics(),
        against,
    };
    if args.json { print_json(&report) } else { print(report.table()?.trim_end()) }?;
    if let Some(path) = &args.trace {
        let trace = chrome_trace(recording.finished(), gpu.name()).to_string();
        write_atomically(path, trace.as_bytes())
            .with_context(|| format!("{} cannot be written", path.display()))?;
    }
    Ok(())
}

fn draw(
    planetarium: &mut Planetarium,
    recording: &mut Recording,
    shot: &Shot,
) -> anyhow::Result<()> {
    let start = Instant::now();
    planetarium.draw(shot, |graph, images| graph.present(&images.display))?;
    recording.note_frame(&planetarium.runner, start);
    Ok(planetarium.stage.check()?)
}

/// Draws until pipelines are built and maps and stars have arrived.
fn start_up(
    planetarium: &mut Planetarium,
    recording: &mut Recording,
    shot: Shot,
    began: Instant,
) -> anyhow::Result<StartUp> {
    let since_start_ms = || began.elapsed().as_secs_f64() * 1e3;
    // The clock is paused, so long frames only hurry the fades along.
    let shot = Shot { elapsed_s: 10.0, ..shot };
    draw(planetarium, recording, &shot)?;
    let first_frame_ms = since_start_ms();
    while !planetarium.stage.is_settled() && since_start_ms() < MOST_START_UP_SECONDS * 1e3 {
        // The loaders need the cores more than these frames do.
        std::thread::sleep(std::time::Duration::from_millis(10));
        draw(planetarium, recording, &shot)?;
    }
    planetarium.warm()?;
    let settled_ms = since_start_ms();
    // Each frame in flight sizes its own buffers, and each history fills both of its images.
    (0..4).try_for_each(|_| draw(planetarium, recording, &shot))?;
    Ok(StartUp { first_frame_ms, settled_ms, frames: planetarium.runner.results().frame() })
}

fn read_run(path: &Path) -> Result<Run, Problem> {
    let refuse = |cause: String| {
        Problem::new(path.display(), cause, "Save one with `starlens profile VIEW --json > FILE`.")
    };
    let text = read_text(path)?;
    let saved: Value = serde_json::from_str(&text)
        .map_err(|error| refuse("it is not JSON".into()).at_line(error.line().max(1)))?;
    if saved["version"].as_u64().is_some_and(|version| version > FORMAT_VERSION.into()) {
        return Err(refuse("it is a profile from a newer Starlens".into()));
    }
    serde_json::from_value(saved)
        .map_err(|error| refuse(format!("it is not a saved profile: {error}")))
}

impl Report {
    fn table(&self) -> Result<String, std::fmt::Error> {
        let Run { view, device, size, times, .. } = &self.run;
        let before = self.against.as_ref().map(|run| &run.times);
        let mut text =
            format!("{view} at {}×{} on {device}, {} frames\n", size.x, size.y, times.frames);
        if let Some(Run { view, device, size, times, .. }) = &self.against {
            writeln!(
                text,
                "against {view} at {}×{} on {device}, {} frames",
                size.x, size.y, times.frames
            )?;
        }
        write!(
            text,
            "\n{:<28} {:<8} {:>6} {:>9} {:>9} {:>9}",
            "ms", "kind", "frames", "median", "p95", "worst"
        )?;
        text += if before.is_some() { "    before   change\n" } else { "\n" };
        let pass_row = |pass: &PassSummary, before: Option<&Summary>| {
            let earlier = before.map(|before| {
                before
                    .passes
                    .iter()
                    .find(|earlier| earlier.name == pass.name)
                    .map(|earlier| earlier.time)
            });
            row(&pass.name, &pass.kind.to_string(), pass.frames, pass.time, earlier)
        };
        text.extend(times.passes.iter().map(|pass| pass_row(pass, before)));
        for gone in before
            .iter()
            .flat_map(|before| &before.passes)
            .filter(|old| times.passes.iter().all(|pass| pass.name != old.name))
        {
            writeln!(text, "{:<74} {:>9.3}     gone", gone.name, gone.time.median_ms)?;
        }
        text += "\n";
        for (index, (label, time)) in times.totals().into_iter().enumerate() {
            text += &row(
                label,
                "",
                times.frames,
                time,
                before.map(|before| Some(before.totals()[index].1)),
            );
        }
        if !self.start_up_passes.is_empty() {
            text += "\nOnly during start-up:\n";
            text.extend(self.start_up_passes.iter().map(|pass| pass_row(pass, None)));
        }
        let StartUp { first_frame_ms, settled_ms, .. } = self.start_up;
        writeln!(
            text,
            "\nStart-up: first frame after {first_frame_ms:.0} ms, all loaded after {settled_ms:.0} ms"
        )?;
        writeln!(
            text,
            "Graph: {} frames planned anew; {} of GPU memory",
            self.planned_frames,
            bytes_text(self.gpu_memory_bytes)
        )?;
        for HistoryStatus { name, resets, last_reset } in &self.histories {
            writeln!(text, "History {name}: {resets} resets, the last because {last_reset}")?;
        }
        let Status {
            picture, render_size, display_size, jitter_phase, resets, working_bytes, ..
        } = self.picture;
        write!(
            text,
            "Picture: {picture}, {}×{} to {}×{}",
            render_size.x, render_size.y, display_size.x, display_size.y
        )?;
        writeln!(
            text,
            ", jitter phase {}, {resets} resets, {} working",
            jitter_phase.unwrap_or(0),
            bytes_text(working_bytes)
        )?;
        self.galaxy.iter().try_for_each(|galaxy| writeln!(text, "{galaxy}"))?;
        Ok(text)
    }
}

/// `before` is `None` with no comparison, and `Some(None)` for a pass that the saved run lacks.
fn row(
    name: &str,
    kind: &str,
    frames: usize,
    time: Spread,
    before: Option<Option<Spread>>,
) -> String {
    let Spread { median_ms, p95_ms, worst_ms } = time;
    let comparison = match before.map(|before| before.map(|before| before.median_ms)) {
        None => String::new(),
        Some(None) => format!(" {:>18}", "new"),
        Some(Some(0.0)) => format!(" {:>9.3}", 0.0),
        Some(Some(before_ms)) => {
            format!(" {before_ms:>9.3} {:>+7.1}%", 100.0 * (median_ms / before_ms - 1.0))
        }
    };
    format!(
        "{name:<28} {kind:<8} {frames:>6} {median_ms:>9.3} {p95_ms:>9.3} {worst_ms:>9.3}{comparison}\n"
    )
}
