//! Lines and lettering over the picture, at display size.
//!
//! They are no part of the scene: they join the interface's layer, which the sensor lays over the
//! developed picture. So they have no velocity, no meter sees them, no file of light holds them,
//! and an HDR screen shows them at its reference white.
//!
//! One workgroup draws each mark, with an atomic maximum. The result is the same in any order, and
//! the joints of a curve do not show. Letters are drawn from their outlines, so there is no atlas.

use glam::{UVec2, Vec2};

use crate::camera::Viewpoint;
use crate::gpu::{Format, Sampler, UiFrame};
use crate::graph::{Buffer, Graph, Image};
use crate::shader::ShaderStruct;
use crate::shader_struct;

/// The most strokes, and the most glyphs, in a frame: the workgroups that any device can dispatch.
pub const MOST_MARKS: usize = 65_535;
/// The depth of a mark that nothing hides.
pub const FRONT_DEPTH: f32 = 2.0;

shader_struct! {
    /// One end of a [`Stroke`].
    pub struct StrokeEnd {
        /// In a panorama it may lie beyond either side, and wraps round.
        pub position_px: Vec2,
        /// Reversed, as the scene's is.
        pub depth: f32,
        /// From 0 to 1.
        pub opacity: f32,
    }

    /// A straight line with round ends.
    pub struct Stroke {
        /// Where it begins.
        pub from: StrokeEnd,
        /// Where it ends.
        pub to: StrokeEnd,
        /// Under 1, it is drawn fainter and no thinner.
        pub width_px: f32,
        /// sRGB, as `0xRRGGBB`.
        pub colour: u32,
    }

    /// A straight piece of a glyph's outline, in ems with y up.
    pub struct Edge {
        /// Where it begins.
        pub from: Vec2,
        /// Where it ends.
        pub to: Vec2,
    }

    /// A run of edges that make closed loops.
    pub struct Outline {
        /// An index into [`ChartFrame::edges`].
        pub first_edge: u32,
        /// How many there are.
        pub edge_count: u32,
        /// The least corner of their bounds.
        pub low: Vec2,
        /// The greatest.
        pub high: Vec2,
    }

    /// A letter in its place.
    pub struct Glyph {
        /// Its shape.
        pub outline: Outline,
        /// Where its baseline begins.
        pub origin_px: Vec2,
        /// One em along its baseline.
        pub em_px: Vec2,
        /// How far around it the picture is shaded, and strokes make way.
        pub shade_px: f32,
        /// Reversed, as the scene's is.
        pub depth: f32,
        /// From 0 to 1.
        pub opacity: f32,
        /// sRGB, as `0xRRGGBB`.
        pub colour: u32,
    }

    struct SheetParams {
        size: UVec2,
        wraps: u32,
        /// Nothing is drawn farther than this from the centre.
        rim_px: f32,
        /// Takes a display uv to the same place among the scene's jittered samples.
        jitter_uv: Vec2,
        veiling: f32,
    }
}

/// The marks of one frame. Past [`MOST_MARKS`] of either kind, the rest are left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChartFrame {
    /// In any order.
    pub strokes: Vec<Stroke>,
    /// In any order. They lie over the strokes.
    pub glyphs: Vec<Glyph>,
    /// The outlines of all glyphs. A new length is a new plan for the frame, so it should grow in
    /// large steps.
    pub edges: Vec<Edge>,
    /// Changes whenever `edges` does.
    pub edges_revision: u64,
    /// Whether strokes show through rings and air undimmed, as they must through a daytime sky.
    pub ignores_veils: bool,
}

impl ChartFrame {
    /// One blank mark of each kind, which is enough to declare every pass.
    pub fn rehearsal() -> Self {
        let (stroke, glyph, edge) = (
            bytemuck::Zeroable::zeroed(),
            bytemuck::Zeroable::zeroed(),
            bytemuck::Zeroable::zeroed(),
        );
        Self { strokes: vec![stroke], glyphs: vec![glyph], edges: vec![edge], ..Self::default() }
    }
}

/// What the chart is drawn among.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// The scene's reversed depth.
    pub depth: &'a Image,
    /// Green is how much of the sky the bodies hide, and alpha how much of the pixel is solid.
    pub cover: &'a Image,
    /// What lies over the chart, as premultiplied sRGB code.
    pub interface: Option<&'a Image>,
}

/// The chart under the interface, as premultiplied sRGB code. An empty chart declares nothing.
pub fn draw(
    graph: &mut Graph,
    viewpoint: &Viewpoint,
    frame: &ChartFrame,
    inputs: &Inputs<'_>,
) -> Option<Image> {
    if frame.strokes.is_empty() && frame.glyphs.is_empty() {
        return inputs.interface.copied();
    }
    let size = viewpoint.display_size;
    let sheet = SheetParams {
        size,
        wraps: viewpoint.wraps().into(),
        rim_px: viewpoint.rim_px(),
        jitter_uv: viewpoint.jitter_px / viewpoint.render_size.as_vec2(),
        veiling: f32::from(!frame.ignores_veils),
    };
    let sampler = Sampler::CLAMP.wrapping_if(viewpoint.wraps());
    let [mut lines, mut letters] =
        ["chart.lines", "chart.letters"].map(|name| graph.image(name, Format::R32Uint, size));
    graph
        .compute("chart.clear", "chart/clear.comp")
        .write("lines", &mut lines)
        .write("letters", &mut letters)
        .dispatch_over(size);
    if let Some((strokes, count)) = uploaded(graph, "chart.stroke_list", &frame.strokes) {
        graph
            .compute("chart.strokes", "chart/strokes.comp")
            .read("strokes", &strokes)
            .sample("depth", inputs.depth, sampler)
            .sample("cover", inputs.cover, sampler)
            .modify("layer", &mut lines)
            .params("sheet", sheet)
            .uses::<Stroke>()
            .dispatch_groups(count);
    }
    if let Some((glyphs, count)) = uploaded(graph, "chart.glyph_list", &frame.glyphs) {
        let edges = graph.table("chart.edges", frame.edges_revision, &frame.edges);
        graph
            .compute("chart.glyphs", "chart/glyphs.comp")
            .read("glyphs", &glyphs)
            .read("edges", &edges)
            .sample("depth", inputs.depth, sampler)
            .sample("cover", inputs.cover, sampler)
            .modify("layer", &mut letters)
            .params("sheet", sheet)
            .uses::<Glyph>()
            .uses::<Edge>()
            .dispatch_groups(count);
    }

    let mut overlay = graph.image("chart.overlay", UiFrame::FORMAT, size);
    let mut pass = graph
        .compute("chart.compose", "chart/compose.comp")
        .define("INTERFACE", inputs.interface.is_some())
        .read("lines", &lines)
        .read("letters", &letters)
        .params("sheet", sheet);
    if let Some(interface) = inputs.interface {
        pass = pass.read("interface_layer", interface);
    }
    pass.write("overlay", &mut overlay).dispatch_over(size);
    Some(overlay)
}

/// The marks and their number, in a buffer whose size never changes the frame's plan.
fn uploaded<Mark: ShaderStruct>(
    graph: &mut Graph,
    name: &'static str,
    marks: &[Mark],
) -> Option<(Buffer, u32)> {
    let marks = &marks[..marks.len().min(MOST_MARKS)];
    (!marks.is_empty()).then(|| {
        let mut buffer = graph.kept_buffer(name, (MOST_MARKS * size_of::<Mark>()) as u64);
        graph.upload(name, &mut buffer, 0, marks);
        (buffer, marks.len() as u32)
    })
}
