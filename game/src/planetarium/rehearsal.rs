//! Frames that are declared and planned with no device.

use glam::UVec2;
use starlens_engine::chart::ChartFrame;
use starlens_engine::files::Assets;
use starlens_engine::frame::{Effects, Frame};
use starlens_engine::graph::{Graph, GraphError, PlanReport, Runner, ShaderCheck};
use starlens_engine::inspect::Inspection;
use starlens_engine::sensor::Mode;
use starlens_engine::upscale::{DebugView, Edges, Picture, PictureFrame, Scale};

use super::{Shot, Stage};
use crate::observatory::{Loading, Observatory, Scenery};
use crate::universe::Universe;
use crate::view::{CameraView, View};

/// Changes a frame so that it uses other shaders. Each follows on from those before it.
type Variation = fn(&mut Frame);

/// What travel or the mode switch can bring to the player's own picture.
const EVERYDAY: [Variation; 3] = [
    |_| {},
    |frame| frame.sensor.instruments = true,
    |frame| {
        frame.sensor.settings.mode = if frame.sensor.settings.mode == Mode::Enhanced {
            Mode::Automatic
        } else {
            Mode::Enhanced
        }
    },
];

/// Both layouts, each kind of reconstruction, and the engineer's views.
const THE_REST: [Variation; 3] = [
    |frame| {
        set_picture(frame, Picture::new(Edges::Msaa, Scale::Quality).into());
        frame.inspection = Some(Inspection::of("scene.depth"));
    },
    |frame| {
        set_picture(frame, Picture::new(Edges::Supersample, Scale::Native).into());
        frame.inspection = Some(Inspection::of("sensor.exposure"));
    },
    |frame| {
        set_picture(
            frame,
            PictureFrame {
                picture: Picture::new(Edges::Temporal, Scale::Quality),
                debug: DebugView::Motion,
            },
        )
    },
];

fn set_picture(frame: &mut Frame, picture: PictureFrame) {
    frame.viewpoint.render_size = picture.picture.render_size(frame.viewpoint.display_size);
    frame.picture = picture;
}

/// Checks that these layouts, passes and shaders can draw the stage, wherever it goes next.
pub fn check_assets(stage: &mut Stage, assets: &Assets) -> Result<(), GraphError> {
    let mut shaders = ShaderCheck::new(assets, stage.limits());
    rehearse(stage, assets, &[EVERYDAY, THE_REST].concat(), |graph| Ok(shaders.check(graph)?))
}

/// Makes the pipelines that the stage may need later, so that no frame of a flight waits for one.
pub fn warm(stage: &mut Stage, runner: &mut Runner) -> Result<(), GraphError> {
    rehearse(stage, &runner.assets().clone(), &EVERYDAY, |graph| runner.warm(graph))
}

/// Declares and plans variations of the stage's frame, with Earth in view wherever the eye is:
/// from orbit, and from its ground.
fn rehearse(
    stage: &mut Stage,
    assets: &Assets,
    variations: &[Variation],
    mut visit: impl FnMut(&Graph) -> Result<(), GraphError>,
) -> Result<(), GraphError> {
    let (size, at_earth) = (stage.last_size().unwrap_or(UVec2::new(640, 360)), View::default());
    let universe = match Universe::differs(assets, stage.assets()) {
        true => Universe::load(assets, &at_earth.galaxy)?,
        false => stage.observatory.universe().clone(),
    };
    let camera =
        CameraView { body: Some("Earth".into()), standing: Some(true), ..CameraView::default() };
    let (on_earth, mut scenery) =
        (View { camera, ..View::default() }, Scenery::new(assets, Loading::Never));
    let observatory = Observatory::new(&universe, &at_earth)?;
    let scenes = [
        scenery.describe(&observatory, &at_earth, size).clone(),
        scenery.describe(&Observatory::new(&universe, &on_earth)?, &on_earth, size).clone(),
    ];
    let chart = ChartFrame::rehearsal();
    stage.wait_for_galaxy()?;
    let mut frame =
        stage.describe(&Shot { elapsed_s: 0.0, has_interface: true, ..Shot::of(size) })?;
    frame.viewpoint.camera = observatory.camera(at_earth.projection());
    frame.chart = &chart;
    let (mut effects, mut graph) = (Effects::new(assets)?, Graph::default());
    variations.iter().try_for_each(|vary| {
        vary(&mut frame);
        scenes.iter().try_for_each(|bodies| {
            let images = effects.declare(&mut graph, &Frame { bodies, ..frame.clone() });
            graph.present(&images.display);
            visit(&graph)?;
            graph.rehearse().map(drop)
        })
    })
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
