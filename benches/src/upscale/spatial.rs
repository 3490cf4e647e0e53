//! The spatial path: its time beside a plain copy's, and its error beside bilinear's.

use anyhow::Result;
use glam::{UVec2, Vec2};
use starlens_engine::gpu::ImageDesc;
use starlens_engine::graph::{Graph, Image, Runner, intern};
use starlens_engine::upscale::{DebugView, Picture, PictureFrame, Target, Upscaler};

use super::clip::{PLANES, Planes, UNSCORED_FRAMES, finish_with, latest_ms, median};
use super::metrics::{Pixels, psnr_db};
use super::sequences::Sequence;
use crate::row::Row;

const TIMED_FRAMES: usize = 200;

/// Measures the first scored frame of a synthetic sequence.
pub fn measure(
    runner: &mut Runner,
    sequence: Sequence,
    picture: Picture,
    display_size: UVec2,
    reference: &Pixels,
) -> Result<Row> {
    let mut upscaler = Upscaler::default();
    let mut enlarge = |graph: &mut Graph, debug| -> (Image, &[&str]) {
        let size = picture.render_size(display_size);
        let mut held = Planes(PLANES.map(|(binding, _, format)| {
            graph.kept_image(intern(&format!("held.{binding}")), ImageDesc::new(format, size))
        }));
        if debug == DebugView::Bilinear {
            let drawn = sequence.declare(graph, picture, display_size, UNSCORED_FRAMES);
            held.copy_from(graph, &drawn.0, 0);
        }
        let target = Target { display_size, jitter_px: Vec2::ZERO, cut: 0 };
        (
            upscaler.reconstruct(graph, target, &PictureFrame { picture, debug }, &held.inputs()),
            upscaler.status().passes,
        )
    };
    // The bilinear frame comes first, and draws the input that the others reuse.
    let (bilinear, _) = enlarge(runner.graph(), DebugView::Bilinear);
    let bilinear = finish_with(runner, &bilinear)?;
    let (ours, _) = enlarge(runner.graph(), DebugView::Off);
    let ours = finish_with(runner, &ours)?;

    let (mut ours_ms, mut copy_ms) = (Vec::new(), Vec::new());
    for _ in 0..TIMED_FRAMES {
        let graph = runner.graph();
        let (light, passes) = enlarge(graph, DebugView::Off);
        let mut copy = graph.kept_image("copy", light.desc());
        graph
            .compute("copy", "bench/copy.comp")
            .read("source", &light)
            .write("target", &mut copy)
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
            ("ours_psnr_db", psnr_db(&ours, reference)),
            ("bilinear_psnr_db", psnr_db(&bilinear, reference)),
        ]
        .into(),
    })
}
