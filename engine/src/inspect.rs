//! Shows any image of the frame on screen, or the head of any buffer.
//!
//! A resource may be written after the picture is finished, so it is captured at the end of one
//! frame and shown under the interface of the next.

use glam::{UVec2, UVec3, Vec2};

use crate::gpu::{ImageDesc, UiFrame};
use crate::graph::{Graph, Image};
use crate::shader_struct;

const PROBE: &str = "inspect.probe";

/// How many 32-bit words of a buffer are shown.
pub const BUFFER_WORDS: usize = 32;

/// What to show, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inspection {
    /// The resource's name in the graph.
    pub resource: &'static str,
    /// One channel as grey, or `None` for red, green and blue.
    pub channel: Option<u32>,
    /// The values shown as black and white.
    pub range: [f32; 2],
    /// Whether the range is spread by logarithm, for light and depth.
    pub is_logarithmic: bool,
    /// The mip; one past the last means the last.
    pub mip: u32,
    /// The layer, the slice of a volume or the sample; one past the last means the last.
    pub layer: u32,
    /// The point of the screen whose texel is read back.
    pub probe_uv: Vec2,
}

shader_struct! {
    struct InspectParams { channel: i32, range: Vec2, is_logarithmic: u32, slice: u32, probe_uv: Vec2 }

    /// What the probe found.
    pub struct Probe {
        /// The texel that it read.
        pub texel: UVec2,
        /// The size of the mip that it read.
        pub size: UVec2,
        /// An image's four channels, or the head of a buffer, as bits.
        pub words: [u32; BUFFER_WORDS],
        /// How many of the words mean anything.
        pub word_count: u32,
        /// 1 if they are integers, 0 if they are floats.
        pub is_integer: u32,
    }
}

impl Probe {
    /// The latest result.
    pub fn latest(graph: &Graph) -> Option<Self> {
        graph.readback(PROBE).map(|readback| bytemuck::pod_read_unaligned(readback.bytes))
    }
}

impl Inspection {
    /// All channels of a resource, from 0 to 1.
    pub fn of(resource: &'static str) -> Self {
        Self {
            resource,
            channel: None,
            range: [0.0, 1.0],
            is_logarithmic: false,
            mip: 0,
            layer: 0,
            probe_uv: Vec2::splat(0.5),
        }
    }

    /// Puts the last frame's capture under the interface. Pass the result to [`Self::capture`].
    pub(crate) fn show(graph: &mut Graph, interface: &mut Image) -> Image {
        let captured =
            graph.kept_image("inspect.captured", ImageDesc::new(UiFrame::FORMAT, interface.size()));
        graph
            .compute("inspect.show", "inspect/show.comp")
            .read("captured", &captured)
            .modify("interface_layer", interface)
            .dispatch_over(interface.size());
        captured
    }

    /// Captures the resource as its last writer leaves it.
    pub(crate) fn capture(&self, graph: &mut Graph, mut captured: Image) {
        let mut probe = graph.buffer(PROBE, size_of::<Probe>() as u64);
        let part = graph.find_image(self.resource).map(|image| self.part_of(image));
        if let Some(image) = part.filter(|image| graph.is_written(image)) {
            let desc = image.desc();
            let params = InspectParams {
                channel: self
                    .channel
                    .map_or(if desc.format.channels() == 1 { 0 } else { -1 }, |channel| {
                        channel as i32
                    }),
                range: self.range.into(),
                is_logarithmic: self.is_logarithmic.into(),
                slice: self.layer.min(image.extent().z.max(desc.samples) - 1),
                probe_uv: self.probe_uv,
            };
            graph
                .compute("inspect.capture", "inspect/image.comp")
                .read("source", &image)
                .write("captured", &mut captured)
                .write("probe", &mut probe)
                .params("inspect", params)
                .uses::<Probe>()
                .define("CHANNELS", desc.format.channels())
                .define("IS_INTEGER", desc.format.is_integer())
                .define("IS_VOLUME", desc.is_volume)
                .define("IS_MULTISAMPLED", desc.samples > 1)
                .dispatch_over(captured.size());
        } else if let Some(buffer) =
            graph.find_buffer(self.resource).filter(|buffer| graph.is_written(buffer))
        {
            graph.clear("inspect.clear", &mut captured);
            graph
                .compute("inspect.capture", "inspect/buffer.comp")
                .read("source", &buffer)
                .write("probe", &mut probe)
                .uses::<Probe>()
                .dispatch_groups(UVec3::ONE);
        } else {
            graph.clear("inspect.clear", &mut captured);
            graph.clear("inspect.clear", &mut probe);
        }
        graph.read_back(PROBE, &probe);
    }

    fn part_of(&self, image: Image) -> Image {
        let desc = image.desc();
        image.mip(self.mip.min(desc.mips - 1)).layer(self.layer.min(desc.layers - 1))
    }
}
