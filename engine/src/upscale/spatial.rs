//! Reconstruction from one frame.

use glam::UVec2;

use super::grids::Grids;
use super::{LIGHT, SpatialTuning};
use crate::gpu::Format;
use crate::graph::{Graph, Image};

pub(super) const FIND_EDGES: &str = "upscale.edges";
pub(super) const ENLARGE: &str = "upscale.spatial";
pub(super) const BILINEAR: &str = "upscale.bilinear";

/// Edges are found once for each 2 × 2 pixels.
pub(super) fn blocks(render_size: UVec2) -> UVec2 {
    (render_size + 1) / 2
}

/// One RG16F direction for each block.
pub(super) fn working_bytes(render_size: UVec2) -> u64 {
    4 * blocks(render_size).as_u64vec2().element_product()
}

/// Enlarges along edges and sharpens.
pub(super) fn enlarge(
    graph: &mut Graph,
    colour: &Image,
    grids: Grids,
    tuning: SpatialTuning,
) -> Image {
    let blocks = blocks(colour.size());
    let mut edges = graph.image("upscale.edge_directions", Format::Rg16Float, blocks);
    graph
        .compute(FIND_EDGES, "upscale/edges.comp")
        .sample("colour", colour, grids.sampler())
        .write("edges", &mut edges)
        .params("grids", grids)
        .params("spatial", tuning)
        .dispatch_over(blocks);

    let mut light = graph.image(LIGHT, Format::Rgba16Float, grids.display_size.as_uvec2());
    graph
        .compute(ENLARGE, "upscale/spatial.comp")
        .sample("colour", colour, grids.sampler())
        .sample("edges", &edges, grids.sampler())
        .write("light", &mut light)
        .params("grids", grids)
        .params("spatial", tuning)
        .dispatch_over(grids.display_size.as_uvec2());
    light
}

/// Takes one bilinear tap a pixel, which from twice the size is the mean of four pixels.
pub(super) fn bilinear(graph: &mut Graph, colour: &Image, grids: Grids) -> Image {
    let mut light = graph.image(LIGHT, Format::Rgba16Float, grids.display_size.as_uvec2());
    graph
        .compute(BILINEAR, "upscale/bilinear.comp")
        .sample("colour", colour, grids.sampler())
        .write("light", &mut light)
        .params("grids", grids)
        .dispatch_over(grids.display_size.as_uvec2());
    light
}
