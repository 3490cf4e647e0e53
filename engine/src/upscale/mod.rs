//! Reconstruction of a smaller scene at display size. `docs/reconstruction.md` explains the method.
//!
//! It knows nothing of the scene: any colour, depth and velocity images will do.
//!
//! ```
//! use glam::UVec2;
//! use starlens_engine::graph::{Graph, Image};
//! use starlens_engine::upscale::{Edges, Inputs, Picture, Scale, Target, Upscaler};
//!
//! const PICTURE: Picture = Picture::new(Edges::Temporal, Scale::Quality);
//!
//! /// The images were drawn at `PICTURE.render_size(display_size)`, with this frame's jitter.
//! fn finish(graph: &mut Graph, upscaler: &mut Upscaler, [colour, depth, velocity]: &[Image; 3]) -> Image {
//!     let display_size = UVec2::new(1920, 1080);
//!     let jitter_px = PICTURE.jitter_px(graph.frame());
//!     let target = Target { display_size, jitter_px, cut: 0, wraps: false };
//!     let inputs = Inputs { colour, depth, velocity: Some(velocity), reactive: None, exposure: None };
//!     upscaler.reconstruct(graph, target, &PICTURE.into(), &inputs)
//! }
//! ```

mod debug_view;
mod grids;
mod picture;
mod spatial;
mod temporal;
mod tuning;

use glam::{UVec2, Vec2};
use serde::Serialize;

pub use debug_view::DebugView;
pub use picture::{Edges, Method, Obstacle, Picture, Resolved, Scale, Sharpness};
pub use tuning::{Ramps, SpatialTuning, TemporalTuning};

use crate::camera::Viewpoint;
use crate::graph::{Buffer, Graph, Image};
use grids::Grids;

/// The image that [`Upscaler::reconstruct`] gives, unless it gives its input or a debug view.
const LIGHT: &str = "upscale.light";

/// What to make of this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PictureFrame {
    /// A picture that the device can draw: see [`Picture::resolved`].
    pub picture: Picture,
    /// What to show in its place.
    pub debug: DebugView,
}

impl From<Picture> for PictureFrame {
    fn from(picture: Picture) -> Self {
        Self { picture, debug: DebugView::Off }
    }
}

/// What the upscaler needs of a [`Viewpoint`], for callers that have none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The size of the result.
    pub display_size: UVec2,
    /// Input pixel p sampled the scene at p + 0.5 − jitter.
    pub jitter_px: Vec2,
    /// Changes whenever the last frame says nothing about this one.
    pub cut: u64,
    /// Whether the picture's left and right edges meet, as a panorama's do.
    pub wraps: bool,
}

impl From<&Viewpoint> for Target {
    fn from(viewpoint: &Viewpoint) -> Self {
        Self {
            display_size: viewpoint.display_size,
            jitter_px: viewpoint.jitter_px,
            cut: viewpoint.cut,
            wraps: viewpoint.wraps(),
        }
    }
}

/// One frame of a scene: single-sampled images of one size.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Linear light, in a format that can be filtered.
    pub colour: &'a Image,
    /// Reversed depth, from 1 at the near plane to 0.
    pub depth: &'a Image,
    /// Each surface's unjittered uv now, less its uv in the last frame. Without it, a temporal
    /// picture is enlarged one frame at a time.
    pub velocity: Option<&'a Image>,
    /// Red is the share of each pixel that its velocity does not describe.
    pub reactive: Option<&'a Image>,
    /// Begins with two floats: what this frame's colour was multiplied by, then the last frame's.
    pub exposure: Option<&'a Buffer>,
}

/// What the upscaler did in its latest frame, for panels and profiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Status {
    /// The picture drawn.
    pub picture: Picture,
    /// The size of the scene.
    pub render_size: UVec2,
    /// The size of the result.
    pub display_size: UVec2,
    /// Where this frame's jitter comes in its cycle, if it is one of the picture's own.
    pub jitter_phase: Option<u32>,
    /// Frames accumulated since history last began; 0 without history.
    pub history_frames: u32,
    /// How often history has begun again.
    pub resets: u32,
    /// The texels of the upscaler's own images, without its inputs, its result or any padding.
    pub working_bytes: u64,
    /// The passes that ran, by the names under which the graph times them.
    pub passes: &'static [&'static str],
}

/// Turns scenes into display-size pictures. Keep one for as long as its history should last.
#[derive(Debug, Default)]
pub struct Upscaler {
    /// How one frame is enlarged.
    pub spatial: SpatialTuning,
    /// How frames are accumulated.
    pub temporal: TemporalTuning,
    previous_jitter_px: Vec2,
    status: Status,
}

impl Upscaler {
    /// Gives the scene at display size, in RGBA16F; a native picture gives its input.
    pub fn reconstruct(
        &mut self,
        graph: &mut Graph,
        target: impl Into<Target>,
        frame: &PictureFrame,
        inputs: &Inputs,
    ) -> Image {
        let (target, picture) = (target.into(), frame.picture);
        let is_this_frame = |phase: &u32| picture.jitter_px((*phase).into()) == target.jitter_px;
        let before = self.status;
        self.status = Status {
            picture,
            render_size: inputs.colour.size(),
            display_size: target.display_size,
            jitter_phase: (0..picture.jitter_phases()).find(is_this_frame),
            resets: before.resets,
            ..Status::default()
        };
        let grids = Grids::new(inputs.colour.size(), target, picture.sharpness);
        let (light, passes): (_, &[_]) = match (picture.method(), inputs.velocity) {
            (Method::Native, _) if inputs.colour.size() == target.display_size => {
                (*inputs.colour, &[])
            }
            (method, _) if method == Method::Supersample || frame.debug == DebugView::Bilinear => {
                (spatial::bilinear(graph, inputs.colour, grids), &[spatial::BILINEAR])
            }
            (Method::Temporal, Some(velocity)) => {
                let job = temporal::Job { frame, inputs, velocity, grids, cut: target.cut };
                (
                    self.accumulate(graph, &job, before.history_frames),
                    &[temporal::ANALYSE, temporal::ACCUMULATE],
                )
            }
            _ => {
                self.status.working_bytes = spatial::working_bytes(inputs.colour.size());
                (
                    spatial::enlarge(graph, inputs.colour, grids, self.spatial),
                    &[spatial::FIND_EDGES, spatial::ENLARGE],
                )
            }
        };
        self.status.passes = passes;
        light
    }

    /// What the latest call of [`Self::reconstruct`] did.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether further frames of a still scene would add nothing: two cycles of jitter are in.
    pub fn is_settled(&self) -> bool {
        let Status { history_frames, picture, .. } = self.status;
        history_frames == 0 || history_frames >= 2 * picture.jitter_phases()
    }
}
