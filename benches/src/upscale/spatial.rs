//! The spatial path: its time beside a plain copy's, and its error beside bilinear's.

use anyhow::Result;
use glam::Vec2;
use starlens_engine::gpu::{Format, ImageDesc};
use starlens_engine::graph::Graph;
use starlens_engine::upscale::{DebugView, Inputs, PictureFrame, Target, Upscaler};

use super::Trial;
use super::clip::{Clip, finish_with, latest_ms, median};
use super::metrics::Judge;
use crate::row::Row;

const TIMED_FRAMES: usize = 200;

/// Measures the first scored frame of a sequence.
pub(super) fn measure(trial: &mut Trial, Clip { picture, display_size }: Clip) -> Result<Row> {
    let Trial { sequence, footage, references, runner, .. } = trial;
    let scene = &footage.still(picture)?;
    let mut upscaler = Upscaler::default();
    let revision = runner.graph().frame();
    let mut enlarge = |graph: &mut Graph, debug| {
        let desc = ImageDesc::new(Format::Rgba16Float, picture.render_size(display_size));
        let colour = &graph.texture("scene", desc, revision, || scene);
        // The spatial path reads no depth.
        let inputs =
            Inputs { colour, depth: colour, velocity: None, reactive: None, exposure: None };
        let target = Target { display_size, jitter_px: Vec2::ZERO, cut: 0, wraps: false };
        let light = upscaler.reconstruct(graph, target, &PictureFrame { picture, debug }, &inputs);
        (light, upscaler.status().passes)
    };
    let mut psnr_db = |debug| -> Result<f64> {
        let (light, _) = enlarge(runner.graph(), debug);
        let mut judge = Judge::new(references, display_size);
        judge.see(bytemuck::cast_slice(&finish_with(runner, &light)?));
        Ok(judge.psnr_db())
    };
    let (bilinear_psnr_db, ours_psnr_db) =
        (psnr_db(DebugView::Bilinear)?, psnr_db(DebugView::Off)?);

    let (mut ours_ms, mut copy_ms) = (Vec::new(), Vec::new());
    for _ in 0..TIMED_FRAMES {
        let graph = runner.graph();
        let (light, passes) = enlarge(graph, DebugView::Off);
        let mut copy = graph.kept_image("copy", light.desc());
        graph
            .compute("copy", "bench/copy.comp")
            .read("source", &light)
            .write("copy", &mut copy)
            .dispatch_over(display_size);
        runner.submit()?;
        ours_ms.push(latest_ms(runner.graph(), passes));
        copy_ms.push(latest_ms(runner.graph(), &["copy"]));
    }
    let (ours_ms, peer_ms) = (median(ours_ms), median(copy_ms));
    Ok(Row {
        case: format!("{sequence} spatial {picture}"),
        peer: "copy",
        ours_ms,
        peer_ms,
        figures: [
            ("copies", ours_ms / peer_ms),
            ("ours_psnr_db", ours_psnr_db),
            ("bilinear_psnr_db", bilinear_psnr_db),
        ]
        .into(),
    })
}
