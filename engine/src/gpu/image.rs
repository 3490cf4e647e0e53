//! Images, and the views that are made of them as they are needed.

use std::sync::{Arc, Mutex};

use ash::vk;

use super::memory::{self, Memory};
use super::{Gpu, GpuError, ImageDesc, Subresources, ViewKind};

/// An image. It must be bound to memory before a command names it.
pub struct Image {
    gpu: Gpu,
    name: &'static str,
    pub(super) raw: vk::Image,
    pub desc: ImageDesc,
    pub needs: vk::MemoryRequirements,
    pub(super) can_filter: bool,
    views: Mutex<Vec<(Subresources, ViewKind, vk::ImageView)>>,
    memory: Option<Arc<Memory>>,
}

impl Image {
    /// `None` if the device cannot make such an image for such a use.
    pub fn unbound(
        gpu: &Gpu,
        name: &'static str,
        desc: ImageDesc,
        usage: vk::ImageUsageFlags,
    ) -> Result<Option<Self>, GpuError> {
        let info = create_info(desc, usage);
        if !is_supported(gpu, &info) {
            return Ok(None);
        }
        // SAFETY: the device has just said that it supports `info`.
        let (raw, needs) = unsafe {
            let raw = gpu.0.adopt(gpu.0.raw.create_image(&info, None)?, name);
            (raw, gpu.0.raw.get_image_memory_requirements(raw))
        };
        let can_filter = gpu
            .format_features(desc.format)
            .contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR);
        let needs = memory::padded(gpu, needs);
        Ok(Some(Self {
            gpu: gpu.clone(),
            name,
            raw,
            desc,
            needs,
            can_filter,
            views: Mutex::default(),
            memory: None,
        }))
    }

    pub fn bind(&mut self, memory: Arc<Memory>, offset: u64) -> Result<(), GpuError> {
        assert!(self.memory.is_none(), "an image is bound once");
        let (raw_memory, offset) = memory.place(offset, self.needs);
        // SAFETY: the image is unbound, and `place` checked its size and alignment.
        unsafe { self.gpu.0.raw.bind_image_memory(self.raw, raw_memory, offset) }?;
        self.memory = Some(memory);
        Ok(())
    }

    pub(super) fn view(
        &self,
        part: Subresources,
        kind: ViewKind,
    ) -> Result<vk::ImageView, GpuError> {
        let mut views = self.views.lock().unwrap();
        if let Some(&(.., view)) = views.iter().find(|made| (made.0, made.1) == (part, kind)) {
            return Ok(view);
        }
        assert!(self.memory.is_some(), "`{}` is not bound to memory", self.name);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(match kind {
                ViewKind::Flat => vk::ImageViewType::TYPE_2D,
                ViewKind::Array => vk::ImageViewType::TYPE_2D_ARRAY,
                ViewKind::Cube => vk::ImageViewType::CUBE,
                ViewKind::Volume => vk::ImageViewType::TYPE_3D,
            })
            .format(self.desc.format.vulkan())
            .subresource_range(self.range(part));
        // SAFETY: the image is bound, and the graph has checked the part and kind against it.
        let view =
            self.gpu.0.adopt(unsafe { self.gpu.0.raw.create_image_view(&info, None) }?, self.name);
        views.push((part, kind, view));
        Ok(view)
    }

    pub(super) fn range(&self, part: Subresources) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: self.desc.format.aspect(),
            base_mip_level: part.first_mip.into(),
            level_count: part.mips.into(),
            base_array_layer: part.first_layer.into(),
            layer_count: part.layers.into(),
        }
    }

    pub(super) fn layers(&self, part: Subresources, mip: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers {
            aspect_mask: self.desc.format.aspect(),
            mip_level: mip,
            base_array_layer: part.first_layer.into(),
            layer_count: part.layers.into(),
        }
    }

    /// A barrier on a part of this image, with its scopes and layouts left to fill in.
    pub fn barrier(&self, part: Subresources) -> vk::ImageMemoryBarrier2<'static> {
        vk::ImageMemoryBarrier2::default()
            .image(self.raw)
            .subresource_range(self.range(part))
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let (raw, views) = (self.raw, std::mem::take(self.views.get_mut().unwrap()));
        // SAFETY: `retire` waits for every submission that could name them.
        self.gpu.0.retire(move |device| unsafe {
            views.into_iter().for_each(|(.., view)| device.raw.destroy_image_view(view, None));
            device.raw.destroy_image(raw, None);
        });
    }
}

pub(super) fn create_info(
    desc: ImageDesc,
    usage: vk::ImageUsageFlags,
) -> vk::ImageCreateInfo<'static> {
    vk::ImageCreateInfo::default()
        .flags(if desc.is_cube() {
            vk::ImageCreateFlags::CUBE_COMPATIBLE
        } else {
            Default::default()
        })
        .image_type(if desc.is_volume { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D })
        .format(desc.format.vulkan())
        .extent(extent(desc.size))
        .mip_levels(desc.mips)
        .array_layers(desc.layers)
        .samples(vk::SampleCountFlags::from_raw(desc.samples))
        .usage(usage)
}

pub(super) fn is_supported(gpu: &Gpu, info: &vk::ImageCreateInfo) -> bool {
    let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, .. } = *info;
    // SAFETY: the physical device belongs to the instance.
    let most = unsafe {
        gpu.0.instance.raw.get_physical_device_image_format_properties(
            gpu.0.physical,
            format,
            image_type,
            tiling,
            usage,
            flags,
        )
    };
    most.is_ok_and(|most| {
        (1..=most.max_extent.width).contains(&extent.width)
            && (1..=most.max_extent.height).contains(&extent.height)
            && (1..=most.max_extent.depth).contains(&extent.depth)
            && (1..=most.max_array_layers).contains(&info.array_layers)
            && (1..=most.max_mip_levels).contains(&info.mip_levels)
            && info.samples.as_raw().is_power_of_two()
            && most.sample_counts.contains(info.samples)
    })
}

pub(super) fn extent(size: glam::UVec3) -> vk::Extent3D {
    vk::Extent3D { width: size.x, height: size.y, depth: size.z }
}
