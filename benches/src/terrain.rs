//! `starlens-bench terrain`: what a view of the ground costs and looks like in each kind of picture,
//! in a slow pan, and on the way down from orbit.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use glam::{DVec2, UVec2};
use image::{DynamicImage, RgbaImage};
use starlens::options::{GlobalOptions, parse_size};
use starlens::planetarium::{Patience, Planetarium, Shot, Stage};
use starlens::profile::{FrameTimes, Recording};
use starlens::view::{CameraView, View};
use starlens_engine::gpu::{Gpu, ImageDesc};
use starlens_engine::graph::PassKind;
use starlens_engine::upscale::{Edges, Picture, Scale};

use crate::row::Row;
use crate::upscale::{median, rmse};

const PICTURE: &str = "picture";
/// Enough for the meter to settle, and for a history to fill.
const STILL_FRAMES: u32 = 8;
const TEMPORAL_FRAMES: u32 = 36;
const PAN_PX: DVec2 = DVec2::new(0.4, 0.13);
const PANNED_FRAMES: u32 = 4;
const DESCENT_FROM_KM: f64 = 20_000.0;
const DESCENT_TO_KM: f64 = 0.002;
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// So many of a descent's frames are saved.
const DESCENT_PICTURES: u32 = 12;

/// The arguments of `starlens-bench terrain`.
#[derive(clap::Args)]
pub struct Args {
    /// The picture's size
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = parse_size)]
    size: UVec2,
    /// Views that stand on or over the ground
    #[arg(long, value_delimiter = ',', default_value = "tau-ceti-dusk,far-shore")]
    views: Vec<String>,
    /// What to measure
    #[arg(long, value_delimiter = ',', default_value = "pictures,pan,descent")]
    only: Vec<Part>,
    /// The frames of a descent
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(12..=100_000))]
    frames: u32,
    /// Saves frames of the pans and descents in this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Pictures,
    Pan,
    Descent,
}

/// Runs the benchmark.
pub fn run(args: &Args, options: &GlobalOptions) -> Result<Vec<Row>> {
    let (gpu, assets) = (Gpu::headless(&options.gpu_options())?, options.assets()?);
    let planetarium = Planetarium::on(&gpu, assets.clone(), &View::default(), Patience::Exact)?;
    let mut bench = Bench { args, planetarium, recording: Recording::new(usize::MAX) };
    let mut rows = Vec::new();
    for name in &args.views {
        let view = View::load(&assets, name, &[])?;
        for part in &args.only {
            match part {
                Part::Pictures => rows.extend(bench.pictures(name, &view)?),
                Part::Pan => rows.push(bench.pan(name, &view)?),
                Part::Descent => rows.push(bench.descent(name, &view)?),
            }
        }
    }
    Ok(rows)
}

struct Bench<'a> {
    args: &'a Args,
    planetarium: Planetarium,
    recording: Recording,
}

impl Bench<'_> {
    /// Held frames in each kind of picture, beside the default one.
    fn pictures(&mut self, name: &str, view: &View) -> Result<Vec<Row>> {
        let mut take = |picture: Picture| -> Result<_> {
            self.open(view, picture)?;
            let frames = if picture.is_temporal() { TEMPORAL_FRAMES } else { STILL_FRAMES };
            (1..frames).try_for_each(|_| self.draw())?;
            let (mesh, still) = (self.planetarium.effects.bodies.mesh_status(), self.take()?);
            let state = (mesh.selection, self.planetarium.stage.observatory.state_hash(0));
            Ok((still, self.times_ms(), mesh.patches, state))
        };
        let (supersampled, ..) = take(Picture::new(Edges::Supersample, Scale::Native))?;
        let (native, [native_ms, ..], _, native_state) = take(Picture::default())?;
        let scales = [Scale::Native, Scale::Quality, Scale::Performance];
        let pictures =
            [Edges::Msaa, Edges::Temporal].map(|it| scales.map(|scale| Picture::new(it, scale)));
        let row = |&picture: &Picture| {
            let (still, [ours_ms, raster_ms, mesh_ms, shading_ms], patches, state) = take(picture)?;
            ensure!(state == native_state, "{picture} chose other patches, or changed the state");
            let figures = [
                ("raster_ms", raster_ms),
                ("mesh_ms", mesh_ms),
                ("shading_ms", shading_ms),
                ("patches", patches as f64),
                ("rmse_from_native", rmse(&still, &native)),
                ("rmse_from_supersampled", rmse(&still, &supersampled)),
            ];
            let case = format!("{name}, {picture}");
            Ok(Row {
                case,
                peer: "msaa native",
                ours_ms,
                peer_ms: native_ms,
                figures: figures.into(),
            })
        };
        pictures.as_flattened().iter().map(row).collect()
    }

    /// A slow pan in temporal Quality, beside the same in MSAA. A ghost would show as error.
    fn pan(&mut self, name: &str, view: &View) -> Result<Row> {
        let (step, fov_rad) =
            (PAN_PX / f64::from(self.args.size.y), view.lens.perspective_fov_rad());
        let mut film = |picture: Picture, label: &str| -> Result<_> {
            self.open(view, picture)?;
            let mut frames = Vec::new();
            for frame in 0..TEMPORAL_FRAMES + PANNED_FRAMES {
                self.planetarium.stage.observatory.look(step, fov_rad);
                match frame {
                    TEMPORAL_FRAMES.. => frames.push(self.take()?),
                    _ if picture.is_temporal() || frame + STILL_FRAMES >= TEMPORAL_FRAMES => {
                        self.draw()?
                    }
                    _ => {}
                }
            }
            for (index, frame) in frames.iter().enumerate().take(2) {
                self.save(frame, &format!("{name}-pan-{label}-{index}"))?;
            }
            Ok((frames, self.times_ms()[0]))
        };
        let (native, peer_ms) = film(Picture::default(), "msaa")?;
        let (temporal, ours_ms) = film(Picture::new(Edges::Temporal, Scale::Quality), "temporal")?;
        let change =
            |film: &[Vec<u8>]| median(film.windows(2).map(|it| rmse(&it[0], &it[1])).collect());
        let figures = [
            (
                "rmse_from_native",
                median(temporal.iter().zip(&native).map(|(a, b)| rmse(a, b)).collect()),
            ),
            ("change_per_frame", change(&temporal)),
            ("native_change_per_frame", change(&native)),
        ];
        let case = format!("{name}, pan");
        Ok(Row { case, peer: "msaa native", ours_ms, peer_ms, figures: figures.into() })
    }

    /// Our time is the main thread's in its slowest frame, and the peer's in its median frame.
    fn descent(&mut self, name: &str, view: &View) -> Result<Row> {
        let at = |frame: u32| {
            let share = f64::from(frame) / f64::from(self.args.frames - 1);
            let height_km = DESCENT_FROM_KM * (DESCENT_TO_KM / DESCENT_FROM_KM).powf(share);
            // The eye lifts as it falls, so that the horizon stays in the picture.
            let pitch_deg = -12.0 - 78.0 * (height_km / DESCENT_FROM_KM).powf(0.35);
            let camera = CameraView {
                height_km: Some(height_km),
                pitch_deg: Some(pitch_deg),
                toward: None,
                ..view.camera.clone()
            };
            View { camera, ..view.clone() }
        };
        let views: Vec<_> = (0..self.args.frames).map(at).collect();
        let (runner, exact) = (&self.planetarium.runner, &mut self.planetarium.stage);
        let live =
            Stage::new(runner.assets().clone(), view, Patience::Live, runner.gpu().limits())?;
        let exact = std::mem::replace(exact, live);
        // Pipelines are made and stars found beforehand, as they are in a flight.
        for view in [&views[views.len() - 1], &views[0]] {
            self.open(view, view.picture)?;
            let began = Instant::now();
            self.draw()?;
            while !self.planetarium.stage.is_settled() && began.elapsed() < LONGEST_WAIT {
                self.draw()?;
            }
        }
        self.recording = Recording::new(usize::MAX);
        let (mut most, between) = ([0; 3], views.len() / DESCENT_PICTURES as usize);
        for (frame, view) in views.iter().enumerate() {
            self.planetarium.stage.observatory.place_between([view, view], 0.0, view.time)?;
            self.draw()?;
            let mesh = self.planetarium.effects.bodies.mesh_status();
            most = [most[0].max(mesh.patches), most[1].max(mesh.generated), mesh.cached];
            if self.args.pictures.is_some() && (frame + 1).is_multiple_of(between) {
                let picture = self.take()?;
                self.save(&picture, &format!("{name}-descent-{frame:03}"))?;
            }
        }
        self.planetarium.stage = exact;
        let frames = self.recording.finished();
        let worst =
            |time_ms: &dyn Fn(&FrameTimes) -> f64| frames.clone().map(time_ms).fold(0.0, f64::max);
        let generating = ["terrain.generate", "terrain.stack"];
        let figures = [
            ("frames_over_4_ms", frames.clone().filter(|it| it.cpu_ms > 4.0).count() as f64),
            (
                "worst_generation_ms",
                worst(&|it| generating.map(|name| pass_ms(it, name)).iter().sum()),
            ),
            ("worst_shading_ms", worst(&|it| pass_ms(it, "bodies."))),
            ("most_patches", most[0] as f64),
            ("most_generated", most[1] as f64),
            ("cached", most[2] as f64),
        ];
        Ok(Row {
            case: format!("{name}, descent, main thread"),
            peer: "median frame",
            ours_ms: worst(&|it| it.cpu_ms),
            peer_ms: median(frames.clone().map(|it| it.cpu_ms).collect()),
            figures: figures.into(),
        })
    }

    fn open(&mut self, view: &View, picture: Picture) -> Result<()> {
        self.recording = Recording::new(usize::MAX);
        Ok(self.planetarium.stage.open(&View { picture, ..view.clone() })?)
    }

    /// Draws and times a frame.
    fn draw(&mut self) -> Result<()> {
        let (size, began) = (self.args.size, Instant::now());
        self.planetarium.draw(&Shot::of(size), |graph, images| {
            // A kept image counts as read, so nothing is culled.
            let mut shown =
                graph.kept_image("shown", ImageDesc::new(images.display.format(), size));
            graph.copy("show", &images.display, &mut shown);
        })?;
        self.recording.note_frame(&self.planetarium.runner, began);
        self.planetarium.runner.finish()?;
        self.recording.collect(&self.planetarium.runner);
        Ok(())
    }

    /// Draws a frame, and returns it as displayed.
    fn take(&mut self) -> Result<Vec<u8>> {
        let shot = Shot::of(self.args.size);
        self.planetarium.draw(&shot, |graph, images| graph.read_back(PICTURE, &images.display))?;
        self.planetarium.runner.finish()?;
        let picture = self.planetarium.runner.results().readback(PICTURE);
        Ok(picture.expect("the frame read it back").bytes.to_vec())
    }

    /// Medians since the view was opened: the frame, all raster, the mesh's, and the bodies' compute.
    fn times_ms(&self) -> [f64; 4] {
        let parts: [fn(&FrameTimes) -> f64; 4] = [
            |frame| frame.gpu_ms(None),
            |frame| frame.gpu_ms(Some(PassKind::Raster)),
            |frame| pass_ms(frame, "terrain.mesh"),
            |frame| pass_ms(frame, "bodies."),
        ];
        parts.map(|part| median(self.recording.finished().map(part).collect()))
    }

    fn save(&self, picture: &[u8], name: &str) -> Result<()> {
        let (Some(folder), size) = (&self.args.pictures, self.args.size) else { return Ok(()) };
        let image =
            RgbaImage::from_raw(size.x, size.y, picture.to_vec()).expect("it has that size");
        Ok(DynamicImage::from(image).into_rgb8().save(folder.join(format!("{name}.jpg")))?)
    }
}

fn pass_ms(frame: &FrameTimes, prefix: &str) -> f64 {
    frame.passes.iter().filter(|pass| pass.name.starts_with(prefix)).map(|pass| pass.ms).sum()
}
