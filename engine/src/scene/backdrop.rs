//! The sky, drawn behind everything so that geometry hides it at full resolution.

use super::{Layer, ScenePass};
use crate::graph::{Buffer, Image};

/// Covers the scene with the galaxy's `sky`, at infinite depth.
pub fn draw_backdrop(scene: &mut ScenePass, sky: &Image, exposure: &Buffer) {
    scene
        .draw("backdrop", "scene/backdrop.vert", "scene/backdrop.frag", Layer::Opaque)
        .read("sky", sky)
        .read("exposure", exposure)
        .vertices(3, 1);
}
