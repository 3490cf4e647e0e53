//! Declaring images and buffers: transient, kept, or with a history.

use bytemuck::Pod;
use glam::UVec2;

use super::Graph;
use super::handles::{Buffer, Handle, Image, Resource};
use crate::gpu::{Format, ImageDesc};
use crate::graph::access::Access;
use crate::graph::kept::Kept;
use crate::graph::structure::{ResourceDecl, Shape};
use crate::graph::{GraphError, HistoryStatus, Reset};

/// An image that is written every frame, beside what the last frame wrote.
#[derive(Clone, Copy, Debug)]
pub struct History {
    /// This frame's image.
    pub current: Image,
    /// The last one written, or zeros after a reset.
    pub previous: Image,
    /// Why `previous` holds nothing, if it does not.
    pub reset: Option<Reset>,
}

impl Graph {
    /// A flat image that lasts for this frame, and shares memory with others when it is not in use.
    #[inline]
    pub fn image(&mut self, name: &'static str, format: Format, size: UVec2) -> Image {
        self.image_with(name, ImageDesc::new(format, size))
    }

    /// A transient image of any shape.
    #[inline]
    pub fn image_with(&mut self, name: &'static str, desc: ImageDesc) -> Image {
        Image { handle: self.add_resource(name, Shape::Image(desc)), desc }
    }

    /// A buffer that lasts for this frame. Its size is rounded up to whole 32-bit words.
    pub fn buffer(&mut self, name: &'static str, bytes: u64) -> Buffer {
        let bytes = bytes.max(1).next_multiple_of(4);
        Buffer { handle: self.add_resource(name, Shape::Buffer { bytes }), bytes }
    }

    /// An image that keeps its contents for as long as every frame declares it. It starts as zeros.
    pub fn kept_image(&mut self, name: &'static str, desc: ImageDesc) -> Image {
        let image = self.image_with(name, desc);
        self.keep(image.handle.index, name, 0);
        image
    }

    /// A buffer that keeps its contents for as long as every frame declares it. It starts as zeros.
    pub fn kept_buffer(&mut self, name: &'static str, bytes: u64) -> Buffer {
        let buffer = self.buffer(name, bytes);
        self.keep(buffer.handle.index, name, 0);
        buffer
    }

    /// Whether a resource holds nothing from an earlier frame.
    pub fn is_new(&self, resource: &impl Resource) -> bool {
        let index = resource.handle().index;
        !self.kept.declared(self.frame).any(|(declared, kept)| declared == index && !kept.is_new)
    }

    /// Whether a pass declared now would find something in all of a resource or part.
    pub fn is_written(&self, resource: &impl Resource) -> bool {
        let Handle { index, part, .. } = resource.handle();
        let ResourceDecl { shape, is_kept, .. } = self.structure.resources[index];
        let writes = || self.structure.writes_to(index).flat_map(|used| shape.cells(used.part));
        is_kept || shape.cells(part).all(|cell| writes().any(|written| written == cell))
    }

    /// A kept image, filled from `texels` when it is new or `revision` changes.
    /// Mips follow one another, finest first, each holding all its layers.
    pub fn texture<T: Pod, Texels: AsRef<[T]>>(
        &mut self,
        name: &'static str,
        desc: ImageDesc,
        revision: u64,
        texels: impl FnOnce() -> Texels,
    ) -> Image {
        let mut image = self.image_with(name, desc);
        if self.keep(image.handle.index, name, 0).revision.replace(revision) != Some(revision) {
            match self.has_device {
                true => self.upload_image(name, &mut image, texels().as_ref()),
                false => self.upload_bytes(name, image.handle, Access::CopyOver, 0, &[]),
            }
        }
        image
    }

    /// A kept buffer, filled from `elements` when it is new or `revision` changes.
    pub fn table<T: Pod>(&mut self, name: &'static str, revision: u64, elements: &[T]) -> Buffer {
        let mut buffer = self.buffer(name, size_of_val(elements) as u64);
        if self.keep(buffer.handle.index, name, 0).revision.replace(revision) != Some(revision) {
            self.upload(name, &mut buffer, 0, elements);
        }
        buffer
    }

    /// An image with a history, which resets when `desc` or `cut` changes.
    pub fn history(&mut self, name: &'static str, desc: ImageDesc, cut: u64) -> History {
        let (state, has_just_reset) = self.kept.history(name, desc, cut, self.frame);
        let (previous_name, half, reset) = (state.previous_name, state.current_half, state.reset);
        let (current, previous) =
            (self.image_with(name, desc), self.image_with(previous_name, desc));
        for (image, half) in [(current, half), (previous, 1 - half)] {
            let kept = self.keep(image.handle.index, name, half);
            if has_just_reset {
                kept.zero();
            }
        }
        History { current, previous, reset }
    }

    /// How often each history has reset, and why.
    pub fn histories(&self) -> impl Iterator<Item = HistoryStatus> {
        self.kept.histories()
    }

    /// The latest image declared under a name in this frame.
    pub fn find_image(&self, name: &str) -> Option<Image> {
        let (handle, shape) = self.find(name)?;
        Some(Image { handle, desc: *shape.image()? })
    }

    /// The latest buffer declared under a name in this frame.
    pub fn find_buffer(&self, name: &str) -> Option<Buffer> {
        match self.find(name)? {
            (handle, Shape::Buffer { bytes }) => Some(Buffer { handle, bytes }),
            _ => None,
        }
    }

    fn find(&self, name: &str) -> Option<(Handle, Shape)> {
        let index = self.structure.resources.iter().rposition(|resource| resource.name == name)?;
        let ResourceDecl { name, shape, .. } = self.structure.resources[index];
        Some((Handle { name, index, frame: self.frame, part: shape.whole() }, shape))
    }

    #[inline]
    fn add_resource(&mut self, name: &'static str, shape: Shape) -> Handle {
        let index = self.structure.resources.len();
        self.structure.resources.push(ResourceDecl { name, shape, is_kept: false });
        self.arguments.kept_ids.push(0);
        Handle { name, index, frame: self.frame, part: shape.whole() }
    }

    /// Backs a resource with the memory that is kept under a name.
    pub(super) fn keep(&mut self, index: usize, name: &'static str, half: u8) -> &mut Kept {
        let resource = &mut self.structure.resources[index];
        resource.is_kept = true;
        let kept = self.kept.entry(name, half, resource.shape);
        if kept.index_in(self.frame).is_some() {
            let error = GraphError::in_resource(
                name,
                "is kept under one name twice",
                "Give each its own name.",
            );
            self.first_error.get_or_insert(error);
        }
        kept.declared = Some((self.frame, index));
        self.arguments.kept_ids[index] = kept.id;
        kept
    }
}
