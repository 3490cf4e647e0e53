//! The ways in which a pass can touch a resource, and what each means to Vulkan.

use std::ops::BitOr;

use ash::vk::{self, AccessFlags2 as Mask, ImageLayout as Layout, PipelineStageFlags2 as Stage};

/// One way of touching a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    ComputeSample,
    DrawSample,
    ComputeRead,
    DrawRead,
    /// Storage that the pass overwrites whole.
    ComputeWrite,
    /// Storage whose old contents matter.
    ComputeModify,
    Indirect,
    ColourClear,
    ColourLoad,
    DepthClear,
    DepthLoad,
    /// Receives the attachment declared just before it, resolved to one sample.
    Resolve,
    CopyFrom,
    CopyOver,
    /// A copy that may fill only part.
    CopyInto,
}

/// Pipeline stages and their memory accesses: one side of a barrier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub stages: Stage,
    pub access: Mask,
}

impl BitOr for Scope {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { stages: self.stages | other.stages, access: self.access | other.access }
    }
}

impl Scope {
    /// All work, and the CPU that reads its results.
    pub fn everything() -> Self {
        let access = Mask::MEMORY_READ | Mask::MEMORY_WRITE | Mask::HOST_READ;
        Self { stages: Stage::ALL_COMMANDS | Stage::HOST, access }
    }

    /// All the writes of all work.
    pub fn all_writes() -> Self {
        Self { stages: Stage::ALL_COMMANDS, access: Mask::MEMORY_WRITE }
    }

    /// These stages with no memory access: order alone.
    pub fn order_only(self) -> Self {
        Self { access: Mask::NONE, ..self }
    }

    /// A barrier between two scopes on all memory.
    pub fn memory_barrier(self, after: Self) -> vk::MemoryBarrier2<'static> {
        vk::MemoryBarrier2::default()
            .src_stage_mask(self.stages)
            .src_access_mask(self.access)
            .dst_stage_mask(after.stages)
            .dst_access_mask(after.access)
    }
}

impl Access {
    pub fn writes(self) -> bool {
        use Access::*;
        !matches!(self, ComputeSample | DrawSample | ComputeRead | DrawRead | Indirect | CopyFrom)
    }

    /// Whether the pass's result depends on what was there before.
    pub fn keeps_contents(self) -> bool {
        use Access::*;
        !matches!(self, ComputeWrite | ColourClear | DepthClear | Resolve | CopyOver)
    }

    pub fn is_attachment(self) -> bool {
        use Access::*;
        matches!(self, ColourClear | ColourLoad | DepthClear | DepthLoad)
    }

    pub fn scope(self) -> Scope {
        use Access::*;
        let drawing = Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER;
        let colour = Scope {
            stages: Stage::COLOR_ATTACHMENT_OUTPUT,
            access: Mask::COLOR_ATTACHMENT_READ | Mask::COLOR_ATTACHMENT_WRITE,
        };
        let depth = Scope {
            stages: Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
            access: Mask::DEPTH_STENCIL_ATTACHMENT_READ | Mask::DEPTH_STENCIL_ATTACHMENT_WRITE,
        };
        let (stages, access) = match self {
            ComputeSample => (Stage::COMPUTE_SHADER, Mask::SHADER_SAMPLED_READ),
            DrawSample => (drawing, Mask::SHADER_SAMPLED_READ),
            ComputeRead => (Stage::COMPUTE_SHADER, Mask::SHADER_STORAGE_READ),
            DrawRead => (drawing, Mask::SHADER_STORAGE_READ),
            ComputeWrite | ComputeModify => {
                (Stage::COMPUTE_SHADER, Mask::SHADER_STORAGE_READ | Mask::SHADER_STORAGE_WRITE)
            }
            Indirect => (Stage::DRAW_INDIRECT, Mask::INDIRECT_COMMAND_READ),
            ColourClear | ColourLoad => return colour,
            // Vulkan resolves depth in the colour stage, and with colour accesses.
            DepthClear | DepthLoad | Resolve => return depth | colour,
            CopyFrom => (Stage::ALL_TRANSFER, Mask::TRANSFER_READ),
            CopyOver | CopyInto => (Stage::ALL_TRANSFER, Mask::TRANSFER_WRITE),
        };
        Scope { stages, access }
    }

    /// The layout that an image must be in.
    pub fn layout(self) -> Layout {
        use Access::*;
        match self {
            ComputeSample | DrawSample => Layout::SHADER_READ_ONLY_OPTIMAL,
            ComputeRead | DrawRead | ComputeWrite | ComputeModify | Indirect => Layout::GENERAL,
            ColourClear | ColourLoad | DepthClear | DepthLoad | Resolve => {
                Layout::ATTACHMENT_OPTIMAL
            }
            CopyFrom => Layout::TRANSFER_SRC_OPTIMAL,
            CopyOver | CopyInto => Layout::TRANSFER_DST_OPTIMAL,
        }
    }

    pub fn image_usage(self, is_depth: bool) -> vk::ImageUsageFlags {
        use vk::ImageUsageFlags as Usage;
        match self.layout() {
            Layout::SHADER_READ_ONLY_OPTIMAL => Usage::SAMPLED,
            Layout::ATTACHMENT_OPTIMAL if is_depth => Usage::DEPTH_STENCIL_ATTACHMENT,
            Layout::ATTACHMENT_OPTIMAL => Usage::COLOR_ATTACHMENT,
            Layout::TRANSFER_SRC_OPTIMAL => Usage::TRANSFER_SRC,
            Layout::TRANSFER_DST_OPTIMAL => Usage::TRANSFER_DST,
            _ => Usage::STORAGE,
        }
    }

    pub fn buffer_usage(self) -> vk::BufferUsageFlags {
        use vk::BufferUsageFlags as Usage;
        match self {
            Self::Indirect => Usage::INDIRECT_BUFFER,
            Self::CopyFrom => Usage::TRANSFER_SRC,
            Self::CopyOver | Self::CopyInto => Usage::TRANSFER_DST,
            _ => Usage::STORAGE_BUFFER,
        }
    }
}
