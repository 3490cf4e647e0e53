//! Vulkan behind safe, owned types. All of the engine's `unsafe` lives here.
//!
//! Dropping an object never waits: the device destroys it once the work submitted so far is done.

#![allow(unsafe_code)]

mod adapter;
mod buffer;
mod commands;
mod describe;
mod device;
mod error;
mod faults;
mod format;
mod image;
mod instance;
mod limits;
mod memory;
mod pipeline;
mod recorder;
mod swapchain;
mod timestamps;
mod ui;

pub use adapter::Adapter;
pub use describe::{
    Blend, DepthUse, DrawState, Edge, ImageDesc, MOST_ATTACHMENTS, Sampler, Subresources,
};
pub use device::{Gpu, GpuOptions};
pub use error::GpuError;
pub use faults::{Fault, Faults};
pub use format::{Format, OutputSpace};
pub use instance::ValidationLog;
pub use limits::Limits;
pub use swapchain::{Swapchain, Window};
pub use ui::UiFrame;

pub(crate) use buffer::{Buffer, HostBuffer};
pub(crate) use commands::CommandList;
pub(crate) use describe::{DescriptorKind, MOST_BINDINGS, ViewKind};
pub(crate) use image::Image;
pub(crate) use memory::Memory;
pub(crate) use pipeline::{Pipeline, PipelineCache, TargetFormats};
pub(crate) use recorder::{Attachment, Descriptor, Recorder};
pub(crate) use swapchain::AcquiredImage;
pub(crate) use timestamps::Timestamps;
pub(crate) use ui::UiPainter;

/// How many frames the CPU may run ahead of the GPU.
pub const FRAMES_IN_FLIGHT: usize = 2;
