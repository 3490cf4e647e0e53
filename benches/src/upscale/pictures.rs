//! The whole frame in each of the 16 pictures, beside the default one.

use anyhow::Result;
use glam::UVec2;
use starlens::planetarium::{Capture, Patience, Planetarium, Shot};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Gpu, ImageDesc};
use starlens_engine::upscale::{Edges, Picture, Scale};

use super::clip::median;
use super::game::{VIEW, drift};
use crate::row::Row;

const TIMED_FRAMES: usize = 60;

/// Times a drifting camera, and compares converged stills as they are displayed.
pub fn measure(gpu: &Gpu, assets: Assets, size: UVec2) -> Result<Vec<Row>> {
    let view = View::load(&assets, VIEW, &[])?;
    let mut planetarium = Planetarium::on(gpu, assets, &view, Patience::Exact)?;
    let mut take = |picture| -> Result<_> {
        eprintln!("{picture}…");
        let still = planetarium.photograph(
            &View { picture, ..view.clone() },
            size,
            Capture::Display8,
            |_| (),
        )?;
        Ok((still.bytes, time(&mut planetarium, size)?))
    };
    let (native, [native_ms, ..]) = take(Picture::default())?;
    let (supersampled, _) = take(Picture::new(Edges::Supersample, Scale::Native))?;
    let row = |picture| {
        let (still, [ours_ms, scene_ms, upscale_ms]) = take(picture)?;
        let figures = [
            ("scene_ms", scene_ms),
            ("upscale_ms", upscale_ms),
            ("rmse_from_native", rmse(&still, &native)),
            ("rmse_from_supersampled", rmse(&still, &supersampled)),
        ];
        Ok(Row {
            case: format!("frame {picture}"),
            peer: "msaa native",
            ours_ms,
            peer_ms: native_ms,
            figures: figures.into(),
        })
    };
    Picture::all().map(row).collect()
}

/// The median GPU times of the whole frame, the scene pass and reconstruction.
fn time(planetarium: &mut Planetarium, size: UVec2) -> Result<[f64; 3]> {
    let mut times_ms: [Vec<f64>; 3] = Default::default();
    for _ in 0..TIMED_FRAMES {
        drift(planetarium, size);
        planetarium.draw(&Shot::of(size), |graph, images| {
            // A kept image counts as read, so nothing is culled.
            let mut shown =
                graph.kept_image("shown", ImageDesc::new(images.display.format(), size));
            graph.copy("show", &images.display, &mut shown);
        })?;
        for (prefix, times_ms) in ["", "scene", "upscale."].into_iter().zip(&mut times_ms) {
            let passes = planetarium.runner.results().pass_times().iter();
            times_ms.push(
                passes.filter(|pass| pass.name.starts_with(prefix)).map(|pass| pass.ms).sum(),
            );
        }
    }
    Ok(times_ms.map(median))
}

/// Over the colour channels of two RGBA8 pictures, in levels.
pub fn rmse(picture: &[u8], reference: &[u8]) -> f64 {
    // Alpha is opaque in both, so it adds nothing to the sum.
    let squares: u64 =
        picture.iter().zip(reference).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum();
    (squares as f64 / (picture.len() / 4 * 3) as f64).sqrt()
}
