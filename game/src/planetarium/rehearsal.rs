//! Frames that are declared and planned with no device.

use glam::UVec2;
use starlens_engine::files::Assets;
use starlens_engine::frame::Effects;
use starlens_engine::graph::{Graph, GraphError, PlanReport, check_shaders};
use starlens_engine::upscale::{Edges, Picture, Scale};

use super::{Shot, Stage};

/// Between them these use both layouts and every kind of reconstruction.
const PICTURES: [Picture; 2] =
    [Picture::new(Edges::Msaa, Scale::Quality), Picture::new(Edges::Temporal, Scale::Quality)];

/// Checks that the stage can be drawn with these layouts, passes and shaders.
pub fn check_assets(stage: &mut Stage, assets: &Assets) -> Result<(), GraphError> {
    let size = stage.last_size().unwrap_or(UVec2::new(640, 360));
    let mut frame =
        stage.describe(&Shot { elapsed_s: 0.0, has_interface: true, ..Shot::of(size) })?;
    let (mut effects, mut graph) = (Effects::new(assets)?, Graph::default());
    for picture in PICTURES {
        (frame.picture, frame.viewpoint.render_size) = (picture.into(), picture.render_size(size));
        let images = effects.declare(&mut graph, &frame);
        graph.present(&images.display);
        check_shaders(&graph, assets)?;
        graph.rehearse()?;
    }
    Ok(())
}

/// The plan of a frame once start-up is over, with maps uploaded and tables baked. The camera is
/// turning, so that the passes which a still view would hold are in it.
pub fn plan_steady_frame(stage: &mut Stage, size: UVec2) -> Result<PlanReport, GraphError> {
    let (mut effects, mut graph) = (Effects::new(stage.assets())?, Graph::default());
    let mut plan = |stage: &mut Stage| {
        let images = effects.declare(&mut graph, &stage.describe(&Shot::of(size))?);
        graph.present(&images.display);
        graph.rehearse()
    };
    plan(stage)?;
    stage.observatory.drag(glam::DVec2::X / f64::from(size.y), 1.0);
    plan(stage)
}
