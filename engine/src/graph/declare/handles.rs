//! Handles to the images and buffers of the frame being declared.

use glam::{UVec2, UVec3};

use crate::gpu::{Format, ImageDesc, Subresources};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    pub(super) name: &'static str,
    pub(in crate::graph) index: usize,
    pub(super) frame: u64,
    pub(in crate::graph) part: Subresources,
}

/// An image, or some of its mips and layers, good for one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image {
    pub(super) handle: Handle,
    pub(super) desc: ImageDesc,
}

/// A buffer, good for one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Buffer {
    pub(super) handle: Handle,
    pub(super) bytes: u64,
}

/// An [`Image`] or a [`Buffer`].
pub trait Resource {
    #[doc(hidden)]
    const IS_IMAGE: bool;
    #[doc(hidden)]
    fn handle(&self) -> Handle;
}

impl Resource for Image {
    const IS_IMAGE: bool = true;

    fn handle(&self) -> Handle {
        self.handle
    }
}

impl Resource for Buffer {
    const IS_IMAGE: bool = false;

    fn handle(&self) -> Handle {
        self.handle
    }
}

impl Image {
    /// Its name in the graph.
    pub fn name(&self) -> &'static str {
        self.handle.name
    }

    /// The description of the whole image.
    pub fn desc(&self) -> ImageDesc {
        self.desc
    }

    /// Its format.
    pub fn format(&self) -> Format {
        self.desc.format
    }

    /// The width and height of its finest mip.
    pub fn size(&self) -> UVec2 {
        self.extent().truncate()
    }

    /// The width, height and depth of its finest mip.
    pub fn extent(&self) -> UVec3 {
        self.desc.mip_size(self.handle.part.first_mip.into())
    }

    /// One mip, counted in the whole image.
    pub fn mip(&self, mip: u32) -> Self {
        self.mips(mip, 1)
    }

    /// `count` mips from `first`, counted in the whole image.
    pub fn mips(&self, first: u32, count: u32) -> Self {
        self.with_part(Subresources {
            first_mip: narrow(first),
            mips: narrow(count),
            ..self.handle.part
        })
    }

    /// One layer, counted in the whole image.
    pub fn layer(&self, layer: u32) -> Self {
        self.layers(layer, 1)
    }

    /// `count` layers from `first`, counted in the whole image.
    pub fn layers(&self, first: u32, count: u32) -> Self {
        self.with_part(Subresources {
            first_layer: narrow(first),
            layers: narrow(count),
            ..self.handle.part
        })
    }

    /// # Panics
    /// If the image has no such part, as indexing a slice would.
    fn with_part(&self, part: Subresources) -> Self {
        let (mips, layers) = (part.mip_range(), part.layer_range());
        let exists = !mips.is_empty()
            && !layers.is_empty()
            && mips.end <= self.desc.mips
            && layers.end <= self.desc.layers;
        assert!(exists, "`{}` has no mips {mips:?} of layers {layers:?}", self.name());
        Self { handle: Handle { part, ..self.handle }, ..*self }
    }
}

fn narrow(count: u32) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

impl Buffer {
    /// Its name in the graph.
    pub fn name(&self) -> &'static str {
        self.handle.name
    }

    /// Its size.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

/// A count in one, two or three dimensions.
pub trait Extent {
    /// The count, with 1 for each missing dimension.
    fn to_3d(self) -> UVec3;
}

impl Extent for u32 {
    fn to_3d(self) -> UVec3 {
        UVec3::new(self, 1, 1)
    }
}

impl Extent for UVec2 {
    fn to_3d(self) -> UVec3 {
        self.extend(1)
    }
}

impl Extent for UVec3 {
    fn to_3d(self) -> UVec3 {
        self
    }
}
