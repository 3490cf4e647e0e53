//! The raster pass that a layout describes, and the attachments that it leaves.

use super::{DEPTH_ROW, Layout};
use crate::camera::Viewpoint;
use crate::gpu::{DepthUse, DrawState, Format, ImageDesc, MOST_ATTACHMENTS};
use crate::graph::{Draw, Graph, Image, Load, RasterPass, ShaderPass};

/// How a draw relates to what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// Replaces it in every row, and writes depth.
    Opaque,
    /// Lets some of it through.
    Translucent,
    /// Adds light, and leaves the surface's motion and depth alone.
    Overlay,
}

/// The scene's rows and depth at render size, with one sample a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Attachments([Option<(&'static str, Image)>; MOST_ATTACHMENTS + 1]);

impl Attachments {
    /// A row by its name in the layout, or [`DEPTH_ROW`].
    pub fn get(&self, name: &str) -> Option<Image> {
        self.0.iter().flatten().find(|(row, _)| *row == name).map(|&(_, image)| image)
    }
}

/// The scene pass, ready for draws. Opaque layers come first, then the others from far to near.
pub struct ScenePass<'a> {
    raster: RasterPass<'a>,
    layout: &'a Layout,
    viewpoint: &'a Viewpoint,
    attachments: Attachments,
}

impl<'a> ScenePass<'a> {
    /// Begins the pass, with the layout's samples if `is_multisampled` and otherwise one.
    pub fn begin(
        graph: &'a mut Graph,
        layout: &'a Layout,
        viewpoint: &'a Viewpoint,
        is_multisampled: bool,
    ) -> Self {
        let samples = if is_multisampled { layout.samples() } else { 1 };
        let rows = layout.rows.iter().map(|row| (row.name, row.format, row.image_names));
        let depth = (DEPTH_ROW, Format::D32Float, ["scene.depth", "scene.depth.samples"]);
        let mut attachments = Attachments([None; _]);
        let mut multisampled = [None; MOST_ATTACHMENTS + 1];
        for (index, (row, format, [name, samples_name])) in rows.chain([depth]).enumerate() {
            let desc = ImageDesc::new(format, viewpoint.render_size);
            attachments.0[index] = Some((row, graph.image_with(name, desc)));
            multisampled[index] =
                (samples > 1).then(|| graph.image_with(samples_name, desc.samples(samples)));
        }
        let mut raster = graph.raster("scene");
        for ((_, image), multisampled) in attachments.0.iter_mut().flatten().zip(&mut multisampled)
        {
            match multisampled {
                Some(multisampled) => raster.attach(multisampled, Load::Clear, Some(image)),
                None => raster.attach(image, Load::Clear, None),
            }
        }
        Self { raster, layout, viewpoint, attachments }
    }

    /// Begins a draw of two-sided triangles. Its shaders get the uniform `view`, and its fragment
    /// shader calls `write_surface` of `scene/outputs.glsl`.
    pub fn draw(
        &mut self,
        name: &'static str,
        vertex: &'static str,
        fragment: &'static str,
        layer: Layer,
    ) -> ShaderPass<'_, Draw> {
        let depth = if layer == Layer::Opaque { DepthUse::TestAndWrite } else { DepthUse::Test };
        let mut state = DrawState { depth, ..DrawState::default() };
        for (blend, row) in state.blends.iter_mut().zip(&self.layout.rows) {
            *blend = row.blend.for_layer(layer);
        }
        self.raster
            .draw(name, vertex, fragment, state)
            .include("rows", &self.layout.rows_glsl)
            .define("IS_OVERLAY", layer == Layer::Overlay)
            .params("view", self.viewpoint.params())
    }

    /// Ends the pass.
    pub fn finish(self) -> Attachments {
        self.attachments
    }
}
