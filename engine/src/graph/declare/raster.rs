//! Declaring raster passes.

use glam::UVec2;

use super::handles::{Image, Resource};
use super::{Draw, Graph, ShaderPass};
use crate::gpu::{DrawState, UiFrame};
use crate::graph::access::Access;
use crate::graph::structure::{Op, PassKind, Work};

/// What an attachment holds when its pass begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    /// Zeros, which in reversed depth is infinitely far.
    Clear,
    /// What it held before.
    Keep,
}

/// A raster pass being declared: its attachments, then its draws.
pub struct RasterPass<'graph> {
    graph: &'graph mut Graph,
}

impl Graph {
    /// Begins a raster pass.
    pub fn raster(&mut self, name: &'static str) -> RasterPass<'_> {
        self.begin_pass(name, PassKind::Raster);
        RasterPass { graph: self }
    }

    /// The interface given to [`Runner::present`](crate::graph::Runner::present), drawn over nothing.
    pub fn interface(&mut self, name: &'static str, size: UVec2) -> Image {
        let mut layer = self.image(name, UiFrame::FORMAT, size);
        self.raster(name).attach(&mut layer, Load::Clear, None);
        self.add_command(
            Op::Interface,
            Work::Whole,
            self.structure.uses.len(),
            self.structure.inputs.len(),
        );
        layer
    }
}

impl RasterPass<'_> {
    /// Adds the depth attachment or the next colour attachment, as the image's format says.
    /// A multisampled one may be resolved: colour by averaging, depth and integers by sample 0.
    pub fn attach(&mut self, image: &mut Image, load: Load, resolve_into: Option<&mut Image>) {
        let access = match (image.format().is_depth(), load) {
            (false, Load::Clear) => Access::ColourClear,
            (false, Load::Keep) => Access::ColourLoad,
            (true, Load::Clear) => Access::DepthClear,
            (true, Load::Keep) => Access::DepthLoad,
        };
        self.graph.add_plain_use(image.handle(), access);
        if let Some(resolved) = resolve_into {
            self.graph.add_plain_use(resolved.handle(), Access::Resolve);
        }
    }

    /// Begins a draw. There are no vertex buffers: a shader pulls from storage or `gl_VertexIndex`.
    pub fn draw(
        &mut self,
        name: &'static str,
        vertex: &'static str,
        fragment: &'static str,
        state: DrawState,
    ) -> ShaderPass<'_, Draw> {
        ShaderPass::new(self.graph, Op::Draw { name, vertex, fragment, state })
    }
}
