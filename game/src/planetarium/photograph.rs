//! Drawing a still view until it has converged, and reading it back.

use glam::UVec2;
use starlens_engine::camera::Camera;
use starlens_engine::gpu::OutputSpace;
use starlens_engine::graph::GraphError;
use starlens_engine::sensor::Output;

use super::{Planetarium, Shot};
use crate::view::View;

const READBACK: &str = "photograph";
/// Well above the 144 that the longest jitter cycle needs, so that a picture always ends.
const MOST_FRAMES: u32 = 600;

/// Which image of the frame is read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    /// The picture as displayed, in 8-bit sRGBA.
    Display8,
    /// The picture as displayed, in 16-bit sRGBA.
    Display16,
    /// Pre-exposed light before the optics, in RGBA half floats.
    Light,
}

/// A converged picture.
#[derive(Clone, Debug)]
pub struct Photograph {
    /// Its texels, from the top left, tightly packed.
    pub bytes: Vec<u8>,
    /// The camera that took it.
    pub camera: Camera,
}

impl Planetarium {
    /// Makes the next photograph march its own sky. Otherwise it keeps the last one's if the eye
    /// has hardly moved, which is as good but not the same to the bit.
    pub fn forget_sky(&mut self) {
        self.effects.galaxy = Default::default();
    }

    /// Cuts to a view and draws it until it settles. `progress` is told of each frame drawn.
    pub fn photograph(
        &mut self,
        view: &View,
        size: UVec2,
        capture: Capture,
        mut progress: impl FnMut(u32),
    ) -> Result<Photograph, GraphError> {
        self.stage.open(view)?;
        let output = if capture == Capture::Display16 {
            Output::Sixteen
        } else {
            Output::Screen(OutputSpace::Srgb)
        };
        let shot = Shot { output, ..Shot::of(size) };
        for frame in 1..=MOST_FRAMES {
            let images = self.declare(&shot)?;
            let is_last = self.is_settled() || frame == MOST_FRAMES;
            // An earlier frame matters only for the history that it leaves, so the rest of it is culled.
            if is_last {
                self.runner.graph().read_back(
                    READBACK,
                    if capture == Capture::Light { &images.light } else { &images.display },
                );
            }
            self.runner.submit()?;
            progress(frame);
            if is_last {
                break;
            }
        }
        self.runner.finish()?;
        self.stage.check()?;
        let graph = self.runner.graph();
        let bytes = graph.readback(READBACK).expect("the last frame read it back").bytes.to_vec();
        graph.forget_readback(READBACK);
        Ok(Photograph { bytes, camera: self.stage.observatory.camera(view.projection()) })
    }
}
