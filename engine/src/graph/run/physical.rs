//! The device's images and buffers behind a frame's handles.

use std::sync::Arc;

use ash::vk::{self, FormatFeatureFlags as Feature, ImageUsageFlags};
use rustc_hash::FxHashMap;

use crate::gpu::{self, Gpu, GpuError, Memory};
use crate::graph::plan::Usage;
use crate::graph::structure::Shape;
use crate::graph::{Graph, GraphError};

pub enum Physical {
    Image(gpu::Image),
    Buffer(gpu::Buffer),
}

impl Physical {
    pub fn unbound(
        gpu: &Gpu,
        name: &'static str,
        shape: Shape,
        usage: Usage,
    ) -> Result<Self, GraphError> {
        match shape {
            Shape::Image(desc) => gpu::Image::unbound(gpu, name, desc, usage.image)?
                .map(Self::Image)
                .ok_or_else(|| {
                    let cause = format!(
                        "is {shape} for {:?}, which {} cannot make",
                        usage.image,
                        gpu.name()
                    );
                    GraphError::in_resource(
                        name,
                        cause,
                        "Choose a smaller size, fewer samples or another format.",
                    )
                }),
            Shape::Buffer { bytes } => {
                Ok(Self::Buffer(gpu::Buffer::unbound(gpu, name, bytes, usage.buffer)?))
            }
        }
    }

    pub fn needs(&self) -> vk::MemoryRequirements {
        match self {
            Self::Image(image) => image.needs,
            Self::Buffer(buffer) => buffer.needs,
        }
    }

    pub fn bind(&mut self, memory: Arc<Memory>, offset: u64) -> Result<(), GpuError> {
        match self {
            Self::Image(image) => image.bind(memory, offset),
            Self::Buffer(buffer) => buffer.bind(memory, offset),
        }
    }

    pub fn image(&self) -> &gpu::Image {
        match self {
            Self::Image(image) => image,
            Self::Buffer(_) => unreachable!("only an image handle can be used so"),
        }
    }

    pub fn buffer(&self) -> &gpu::Buffer {
        match self {
            Self::Buffer(buffer) => buffer,
            Self::Image(_) => unreachable!("only a buffer handle can be used so"),
        }
    }
}

/// A kept resource outlives any one plan, so it is made for every use that the device allows.
pub fn kept_usage(gpu: &Gpu, shape: Shape) -> Usage {
    use vk::BufferUsageFlags as Buffer;
    let buffer = Buffer::STORAGE_BUFFER
        | Buffer::INDIRECT_BUFFER
        | Buffer::TRANSFER_SRC
        | Buffer::TRANSFER_DST;
    let mut image =
        ImageUsageFlags::SAMPLED | ImageUsageFlags::TRANSFER_SRC | ImageUsageFlags::TRANSFER_DST;
    if let Shape::Image(desc) = shape {
        let features = gpu.format_features(desc.format);
        for (feature, usage, suits) in [
            (Feature::STORAGE_IMAGE, ImageUsageFlags::STORAGE, desc.samples == 1),
            (Feature::COLOR_ATTACHMENT, ImageUsageFlags::COLOR_ATTACHMENT, !desc.is_volume),
            (
                Feature::DEPTH_STENCIL_ATTACHMENT,
                ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
                !desc.is_volume,
            ),
        ] {
            if suits && features.contains(feature) {
                image |= usage;
            }
        }
    }
    Usage { image, buffer }
}

/// The memory of kept resources, by their identity in the graph.
#[derive(Default)]
pub struct KeptMemory(FxHashMap<u64, Physical>);

impl KeptMemory {
    /// Holds exactly what the frame declares. Returns whether any of it must be zeroed.
    pub fn prepare(&mut self, gpu: &Gpu, graph: &Graph) -> Result<bool, GraphError> {
        let (mut count, mut has_new) = (0, false);
        for (_, kept) in graph.kept.declared(graph.frame) {
            count += 1;
            has_new |= kept.is_new;
            if let std::collections::hash_map::Entry::Vacant(entry) = self.0.entry(kept.id) {
                let mut physical =
                    Physical::unbound(gpu, kept.name, kept.shape, kept_usage(gpu, kept.shape))?;
                physical.bind(Memory::on_device(gpu, kept.name, physical.needs())?, 0)?;
                entry.insert(physical);
            }
        }
        if self.0.len() > count {
            self.0.retain(|id, _| graph.arguments.kept_ids.contains(id));
        }
        Ok(has_new)
    }

    pub fn get(&self, id: u64) -> &Physical {
        &self.0[&id]
    }
}
