//! The spatial path: its time beside a plain copy's, and its error beside bilinear's.

use anyhow::Result;
use glam::{UVec2, Vec2};
use starlens_engine::gpu::{Format, ImageDesc};
use starlens_engine::graph::{Graph, Runner};
use starlens_engine::upscale::{DebugView, Inputs, Picture, PictureFrame, Target, Upscaler};

use super::clip::{finish_with, latest_ms, median};
use super::metrics::{Pixels, psnr_db};
use super::sequences::Sequence;
use crate::row::Row;

const TIMED_FRAMES: usize = 200;

/// Enlarges `scene`, which `picture` drew for a display like `reference`.
pub fn measure(
    runner: &mut Runner,
    sequence: Sequence,
    picture: Picture,
    display_size: UVec2,
    scene: &Pixels,
    reference: &Pixels,
) -> Result<Row> {
    let mut upscaler = Upscaler::default();
    let revision = runner.graph().frame();
    let mut enlarge = |graph: &mut Graph, debug| {
        let desc = ImageDesc::new(Format::Rgba16Float, picture.render_size(display_size));
        let colour = &graph.texture("scene", desc, revision, || scene);
        // The spatial path reads no depth.
        let inputs =
            Inputs { colour, depth: colour, velocity: None, reactive: None, exposure: None };
        let target = Target { display_size, jitter_px: Vec2::ZERO, cut: 0 };
        let light = upscaler.reconstruct(graph, target, &PictureFrame { picture, debug }, &inputs);
        (light, upscaler.status().passes)
    };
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
            ("ours_psnr_db", psnr_db(&ours, reference)),
            ("bilinear_psnr_db", psnr_db(&bilinear, reference)),
        ]
        .into(),
    })
}
