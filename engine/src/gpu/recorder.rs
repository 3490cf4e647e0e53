//! The commands that the render graph records.
//!
//! Each is sound on three grounds. A `Recorder` exists only while its buffer is recording. What it
//! borrows is destroyed only after the submission is done. And this type is private to the crate,
//! whose one caller, the graph, has checked usage, bounds and layouts when it planned the frame.

use std::ffi::CStr;

use ash::vk;
use glam::{UVec2, UVec3};

use super::device::Device;
use super::image::extent;
use super::pipeline::descriptor_type;
use super::{
    Buffer, DescriptorKind, GpuError, Image, MOST_ATTACHMENTS, MOST_BINDINGS, Pipeline, Sampler,
    Subresources, ViewKind,
};

const COPY_FROM: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
const COPY_TO: vk::ImageLayout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;

/// What fills one binding slot.
pub enum Descriptor<'a> {
    Sampled(&'a Image, Subresources, ViewKind, Sampler),
    Stored(&'a Image, Subresources, ViewKind),
    Params { buffer: &'a Buffer, offset: u64, bytes: u64, kind: DescriptorKind },
    Storage(&'a Buffer),
}

/// One target of a raster pass.
pub struct Attachment<'a> {
    pub image: &'a Image,
    pub part: Subresources,
    /// Cleared to zero rather than loaded.
    pub clears: bool,
    /// Whether anything reads it after the pass.
    pub is_stored: bool,
    pub resolve_into: Option<(&'a Image, Subresources)>,
}

/// A command buffer that is recording.
pub struct Recorder<'a> {
    pub(super) device: &'a Device,
    pub(super) raw: vk::CommandBuffer,
}

impl Recorder<'_> {
    pub fn barrier(
        &mut self,
        memory: Option<vk::MemoryBarrier2>,
        images: &[vk::ImageMemoryBarrier2],
    ) {
        let info = vk::DependencyInfo::default()
            .memory_barriers(memory.as_slice())
            .image_memory_barriers(images);
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_pipeline_barrier2(self.raw, &info) };
    }

    /// Names the commands up to `end_label` for RenderDoc and Nsight.
    pub fn begin_label(&mut self, name: &CStr) {
        if let Some(debug_utils) = &self.device.debug_utils {
            let label = vk::DebugUtilsLabelEXT::default().label_name(name);
            // SAFETY: see the module's note.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.raw, &label) };
        }
    }

    pub fn end_label(&mut self) {
        if let Some(debug_utils) = &self.device.debug_utils {
            // SAFETY: see the module's note.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.raw) };
        }
    }

    pub fn bind_pipeline(&mut self, pipeline: &Pipeline) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, pipeline.bind_point, pipeline.raw) };
    }

    /// Fills the pipeline's slots, in order.
    pub fn bind<'a>(
        &mut self,
        pipeline: &Pipeline,
        descriptors: impl Iterator<Item = Descriptor<'a>>,
    ) -> Result<(), GpuError> {
        let mut infos = [(vk::DescriptorImageInfo::default(), vk::DescriptorBufferInfo::default());
            MOST_BINDINGS];
        let mut writes = [vk::WriteDescriptorSet::default(); MOST_BINDINGS];
        let mut count = 0;
        for ((image_info, buffer_info), descriptor) in infos.iter_mut().zip(descriptors) {
            let kind = match descriptor {
                Descriptor::Sampled(image, part, view, sampler) => {
                    let is_linear = sampler.is_linear && image.can_filter;
                    image_info.sampler = self.device.sampler(Sampler { is_linear, ..sampler })?;
                    image_info.image_view = image.view(part, view)?;
                    image_info.image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
                    DescriptorKind::SampledImage
                }
                Descriptor::Stored(image, part, view) => {
                    image_info.image_view = image.view(part, view)?;
                    image_info.image_layout = vk::ImageLayout::GENERAL;
                    DescriptorKind::StorageImage
                }
                Descriptor::Params { buffer, offset, bytes, kind } => {
                    *buffer_info =
                        vk::DescriptorBufferInfo { buffer: buffer.raw, offset, range: bytes };
                    kind
                }
                Descriptor::Storage(buffer) => {
                    *buffer_info = vk::DescriptorBufferInfo {
                        buffer: buffer.raw,
                        offset: 0,
                        range: buffer.bytes,
                    };
                    DescriptorKind::StorageBuffer
                }
            };
            // Vulkan reads whichever of the two infos suits the type.
            writes[count] = vk::WriteDescriptorSet::default()
                .dst_binding(count as u32)
                .descriptor_type(descriptor_type(kind))
                .image_info(std::slice::from_ref(image_info))
                .buffer_info(std::slice::from_ref(buffer_info));
            count += 1;
        }
        if count > 0 {
            let (pushing, Pipeline { bind_point, layout, .. }) =
                (&self.device.push_descriptor, pipeline);
            // SAFETY: see the module's note.
            unsafe {
                pushing.cmd_push_descriptor_set(self.raw, *bind_point, *layout, 0, &writes[..count])
            };
        }
        Ok(())
    }

    pub fn dispatch(&mut self, groups: UVec3) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_dispatch(self.raw, groups.x, groups.y, groups.z) };
    }

    pub fn dispatch_indirect(&mut self, arguments: &Buffer, offset: u64) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_dispatch_indirect(self.raw, arguments.raw, offset) };
    }

    /// Begins a raster pass over the whole of its attachments, of which one may be depth.
    pub fn begin_rendering<'a>(
        &mut self,
        attachments: impl Iterator<Item = Attachment<'a>>,
    ) -> Result<(), GpuError> {
        let mut colours = [vk::RenderingAttachmentInfo::default(); MOST_ATTACHMENTS];
        let (mut colour_count, mut depth, mut size) =
            (0, vk::RenderingAttachmentInfo::default(), UVec2::ONE);
        for Attachment { image, part, clears, is_stored, resolve_into } in attachments {
            let format = image.desc.format;
            let layout = vk::ImageLayout::ATTACHMENT_OPTIMAL;
            let mut info = vk::RenderingAttachmentInfo::default()
                .image_view(image.view(part, ViewKind::Flat)?)
                .image_layout(layout)
                .load_op(if clears {
                    vk::AttachmentLoadOp::CLEAR
                } else {
                    vk::AttachmentLoadOp::LOAD
                })
                .store_op(if is_stored {
                    vk::AttachmentStoreOp::STORE
                } else {
                    vk::AttachmentStoreOp::DONT_CARE
                });
            if let Some((resolved, part)) = resolve_into {
                // The first sample is the only resolve of depth and integers that every device has.
                let mode = match format.is_depth() || format.is_integer() {
                    true => vk::ResolveModeFlags::SAMPLE_ZERO,
                    false => vk::ResolveModeFlags::AVERAGE,
                };
                let view = resolved.view(part, ViewKind::Flat)?;
                info =
                    info.resolve_mode(mode).resolve_image_view(view).resolve_image_layout(layout);
            }
            size = image.desc.mip_size(part.first_mip.into()).truncate();
            if format.is_depth() {
                depth = info;
            } else {
                colours[colour_count] = info;
                colour_count += 1;
            }
        }
        let area = vk::Rect2D::from(vk::Extent2D { width: size.x, height: size.y });
        let viewport =
            vk::Viewport::default().width(size.x as f32).height(size.y as f32).max_depth(1.0);
        let info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colours[..colour_count])
            .depth_attachment(&depth);
        // SAFETY: see the module's note.
        unsafe {
            self.device.raw.cmd_begin_rendering(self.raw, &info);
            self.device.raw.cmd_set_viewport(self.raw, 0, &[viewport]);
            self.device.raw.cmd_set_scissor(self.raw, 0, &[area]);
        }
        Ok(())
    }

    pub fn draw(&mut self, vertices: u32, instances: u32) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_draw(self.raw, vertices, instances, 0, 0) };
    }

    pub fn end_rendering(&mut self) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_end_rendering(self.raw) };
    }

    pub fn fill_buffer(&mut self, buffer: &Buffer, offset: u64, bytes: u64, word: u32) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_fill_buffer(self.raw, buffer.raw, offset, bytes, word) };
    }

    pub fn zero_image(&mut self, image: &Image, part: Subresources) {
        let (device, ranges) = (&self.device.raw, [image.range(part)]);
        // SAFETY: see the module's note.
        unsafe {
            match image.desc.format.is_depth() {
                true => device.cmd_clear_depth_stencil_image(
                    self.raw,
                    image.raw,
                    COPY_TO,
                    &Default::default(),
                    &ranges,
                ),
                false => device.cmd_clear_color_image(
                    self.raw,
                    image.raw,
                    COPY_TO,
                    &Default::default(),
                    &ranges,
                ),
            }
        }
    }

    pub fn copy_buffer(
        &mut self,
        from: &Buffer,
        from_offset: u64,
        to: &Buffer,
        to_offset: u64,
        bytes: u64,
    ) {
        let region = vk::BufferCopy { src_offset: from_offset, dst_offset: to_offset, size: bytes };
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_copy_buffer(self.raw, from.raw, to.raw, &[region]) };
    }

    pub fn copy_image(
        &mut self,
        from: &Image,
        from_part: Subresources,
        to: &Image,
        to_part: Subresources,
    ) {
        for (from_mip, to_mip) in from_part.mip_range().zip(to_part.mip_range()) {
            let region = vk::ImageCopy::default()
                .src_subresource(from.layers(from_part, from_mip))
                .dst_subresource(to.layers(to_part, to_mip))
                .extent(extent(from.desc.mip_size(from_mip)));
            // SAFETY: see the module's note.
            unsafe {
                self.device.raw.cmd_copy_image(
                    self.raw,
                    from.raw,
                    COPY_FROM,
                    to.raw,
                    COPY_TO,
                    &[region],
                )
            };
        }
    }

    pub fn copy_buffer_to_image(
        &mut self,
        from: &Buffer,
        offset: u64,
        to: &Image,
        part: Subresources,
    ) {
        for region in packed_mips(to, part, offset) {
            // SAFETY: see the module's note.
            unsafe {
                self.device.raw.cmd_copy_buffer_to_image(
                    self.raw,
                    from.raw,
                    to.raw,
                    COPY_TO,
                    &[region],
                )
            };
        }
    }

    pub fn copy_image_to_buffer(
        &mut self,
        from: &Image,
        part: Subresources,
        to: &Buffer,
        offset: u64,
    ) {
        for region in packed_mips(from, part, offset) {
            // SAFETY: see the module's note.
            unsafe {
                self.device.raw.cmd_copy_image_to_buffer(
                    self.raw,
                    from.raw,
                    COPY_FROM,
                    to.raw,
                    &[region],
                )
            };
        }
    }
}

/// Where each mip lies when a part is tightly packed in a buffer, finest first.
fn packed_mips(
    image: &Image,
    part: Subresources,
    mut offset: u64,
) -> impl Iterator<Item = vk::BufferImageCopy> {
    part.mip_range().map(move |mip| {
        let region = vk::BufferImageCopy::default()
            .buffer_offset(offset)
            .image_subresource(image.layers(part, mip))
            .image_extent(extent(image.desc.mip_size(mip)));
        offset += image.desc.bytes(Subresources { first_mip: mip as u16, mips: 1, ..part });
        region
    })
}
