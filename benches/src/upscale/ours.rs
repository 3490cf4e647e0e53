//! Our upscaler, playing a clip.

use anyhow::{Context, Result};
use starlens_engine::gpu::ImageDesc;
use starlens_engine::graph::{Graph, Image, Runner, intern};
use starlens_engine::upscale::{Target, Upscaler};

use super::clip::{
    Clip, FRAMES, Outcome, PLANES, Planes, TIMED_PLAYS, UNSCORED_FRAMES, finish_with, latest_ms,
};

/// Plays the clip once for its pictures, storing it on the device, then back to back for its time.
pub fn play(runner: &mut Runner, clip: &Clip) -> Result<Outcome> {
    let mut upscaler = Upscaler::default();
    let mut pictures = Vec::new();
    for frame in 0..FRAMES {
        let graph = runner.graph();
        let mut planes = Planes::new(graph, clip.render_size());
        for (plane, image) in planes.0.iter_mut().enumerate() {
            graph.upload_image("clip.upload", image, clip.texels(plane, frame));
        }
        stored_frames(graph, clip).copy_from(graph, &planes.0, frame);
        let light = reconstruct(&mut upscaler, graph, clip, &planes, frame);
        match frame < UNSCORED_FRAMES {
            true => runner.submit()?,
            false => pictures.push(finish_with(runner, &light)?),
        }
    }

    let mut times_ms = Vec::new();
    for index in FRAMES..(1 + TIMED_PLAYS) * FRAMES {
        let graph = runner.graph();
        let (stored, mut planes) =
            (stored_frames(graph, clip), Planes::new(graph, clip.render_size()));
        planes.copy_from(graph, &stored.0, index % FRAMES);
        reconstruct(&mut upscaler, graph, clip, &planes, index);
        runner.submit()?;
        times_ms.push(latest_ms(runner.graph(), upscaler.status().passes));
    }
    let report = runner.report().context("no frame was planned")?;
    Ok(Outcome::new(
        pictures,
        times_ms,
        report.bytes_under("upscale.") - report.bytes_under("upscale.light"),
    ))
}

/// Every frame of the clip, one to a layer.
fn stored_frames(graph: &mut Graph, clip: &Clip) -> Planes {
    Planes(PLANES.map(|(binding, _, format)| {
        let desc = ImageDesc::new(format, clip.render_size()).layers(FRAMES as u32);
        graph.kept_image(intern(&format!("stored.{binding}")), desc)
    }))
}

/// Upscales the `index`th frame played. Each play of the clip begins with a cut.
fn reconstruct(
    upscaler: &mut Upscaler,
    graph: &mut Graph,
    clip: &Clip,
    planes: &Planes,
    index: usize,
) -> Image {
    let jitter_px = clip.picture.jitter_px((index % FRAMES) as u64);
    let target =
        Target { display_size: clip.display_size, jitter_px, cut: (index / FRAMES) as u64 };
    upscaler.reconstruct(graph, target, &clip.picture.into(), &planes.inputs())
}
