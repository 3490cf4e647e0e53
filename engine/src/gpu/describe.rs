//! Plain descriptions of images, samplers and draws. None needs a device.

use std::ops::Range;

use glam::{UVec2, UVec3};

use super::Format;

/// The most colour attachments of one pass; no desktop GPU offers more.
pub const MOST_ATTACHMENTS: usize = 8;
/// The most bindings of one pipeline: the least `maxPushDescriptors` that Vulkan allows.
pub const MOST_BINDINGS: usize = 32;

/// The shape and format of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageDesc {
    /// Its texels.
    pub format: Format,
    /// The size of mip 0; z is 1 unless it is a volume.
    pub size: UVec3,
    /// How many mips it has.
    pub mips: u32,
    /// How many layers it has. Six square layers can be sampled as a cube.
    pub layers: u32,
    /// Samples per texel.
    pub samples: u32,
    /// Whether it is three-dimensional.
    pub is_volume: bool,
}

impl ImageDesc {
    /// A flat image with one mip, layer and sample.
    pub fn new(format: Format, size: UVec2) -> Self {
        Self { format, size: size.extend(1), mips: 1, layers: 1, samples: 1, is_volume: false }
    }

    /// A three-dimensional image.
    pub fn volume(format: Format, size: UVec3) -> Self {
        Self { size, is_volume: true, ..Self::new(format, UVec2::ONE) }
    }

    /// Six square layers, in Vulkan's order: +x, −x, +y, −y, +z, −z.
    pub fn cube(format: Format, edge: u32) -> Self {
        Self::new(format, UVec2::splat(edge)).layers(6)
    }

    /// With this many mips, or as many as the size allows.
    pub fn mips(self, mips: u32) -> Self {
        Self { mips: mips.min(self.size.max_element().max(1).ilog2() + 1), ..self }
    }

    /// With this many layers.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// With this many samples per texel.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// The size of one mip.
    pub fn mip_size(&self, mip: u32) -> UVec3 {
        (self.size >> mip).max(UVec3::ONE)
    }

    /// Every mip and layer.
    pub fn whole(&self) -> Subresources {
        Subresources {
            first_mip: 0,
            mips: self.mips as u16,
            first_layer: 0,
            layers: self.layers as u16,
        }
    }

    /// The tightly packed size of a part.
    pub fn bytes(&self, part: Subresources) -> u64 {
        let texels: u64 =
            part.mip_range().map(|mip| self.mip_size(mip).as_u64vec3().element_product()).sum();
        texels * u64::from(part.layers) * u64::from(self.format.bytes() * self.samples)
    }

    pub(crate) fn is_cube(&self) -> bool {
        self.layers == 6 && self.size.x == self.size.y && self.samples == 1
    }
}

/// A block of an image's mips and layers. A buffer has one of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Subresources {
    /// The finest mip.
    pub first_mip: u16,
    /// How many mips.
    pub mips: u16,
    /// The first layer.
    pub first_layer: u16,
    /// How many layers.
    pub layers: u16,
}

impl Subresources {
    /// The first mip of the first layer.
    pub const FIRST: Self = Self { first_mip: 0, mips: 1, first_layer: 0, layers: 1 };

    /// Its mips.
    pub fn mip_range(self) -> Range<u32> {
        u32::from(self.first_mip)..u32::from(self.first_mip) + u32::from(self.mips)
    }

    /// Its layers.
    pub fn layer_range(self) -> Range<u32> {
        u32::from(self.first_layer)..u32::from(self.first_layer) + u32::from(self.layers)
    }

    /// Whether the two share a mip of a layer.
    pub fn overlaps(self, other: Self) -> bool {
        let meet = |a: Range<u32>, b: Range<u32>| a.start < b.end && b.start < a.end;
        meet(self.mip_range(), other.mip_range()) && meet(self.layer_range(), other.layer_range())
    }
}

/// What a sampler finds past an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// The last texel.
    Clamp,
    /// The image again.
    Repeat,
    /// The image reflected.
    Mirror,
}

/// How a shader reads an image. A format that cannot be filtered is read at the nearest texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Filters between texels and between mips.
    pub is_linear: bool,
    /// What lies past the edge on each axis.
    pub edges: [Edge; 3],
}

impl Sampler {
    /// Linear, clamped to the edge: what `read` uses.
    pub const CLAMP: Self = Self { is_linear: true, edges: [Edge::Clamp; 3] };
    /// The nearest texel, clamped to the edge.
    pub const NEAREST: Self = Self { is_linear: false, ..Self::CLAMP };
    /// Linear, repeating on every axis.
    pub const REPEAT: Self = Self { edges: [Edge::Repeat; 3], ..Self::CLAMP };
    /// Linear, mirrored at every edge.
    pub const MIRROR: Self = Self { edges: [Edge::Mirror; 3], ..Self::CLAMP };
    /// Linear, repeating in x alone, as a panorama does.
    pub const REPEAT_X: Self =
        Self { edges: [Edge::Repeat, Edge::Clamp, Edge::Clamp], ..Self::CLAMP };

    /// This sampler, but repeating in x if the picture `wraps` round.
    pub fn wrapping_if(mut self, wraps: bool) -> Self {
        if wraps {
            self.edges[0] = Edge::Repeat;
        }
        self
    }
}

/// How a fragment combines with what an attachment holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    /// The fragment replaces it.
    #[default]
    Replace,
    /// The attachment is left alone.
    Keep,
    /// Premultiplied: fragment + (1 − alpha) × attachment.
    Over,
    /// Colour moves toward the fragment's by its alpha; the attachment's alpha stays.
    Mix,
    /// Colour is added; the attachment's alpha stays.
    Add,
    /// The larger of the two, by channel.
    Max,
}

/// What a draw does with reversed depth, where greater is nearer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthUse {
    /// Neither tests nor writes.
    #[default]
    Ignore,
    /// Is hidden by nearer surfaces.
    Test,
    /// Is hidden by nearer surfaces, and hides farther ones.
    TestAndWrite,
}

/// The fixed-function state of a draw of triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DrawState {
    /// One for each colour attachment, in order.
    pub blends: [Blend; MOST_ATTACHMENTS],
    /// Its use of depth.
    pub depth: DepthUse,
}

/// How a shader addresses an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewKind {
    Flat,
    Array,
    Cube,
    Volume,
}

/// What a binding slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DescriptorKind {
    SampledImage,
    StorageImage,
    UniformBuffer,
    StorageBuffer,
}
