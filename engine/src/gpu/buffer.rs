//! Buffers on the device, and buffers that the CPU can see.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::memory::{self, Memory};
use super::{Gpu, GpuError};

/// A buffer. It must be bound to memory before a command names it.
pub struct Buffer {
    gpu: Gpu,
    pub(super) raw: vk::Buffer,
    pub bytes: u64,
    pub needs: vk::MemoryRequirements,
    memory: Option<Arc<Memory>>,
}

impl Buffer {
    pub fn unbound(
        gpu: &Gpu,
        name: &str,
        bytes: u64,
        usage: vk::BufferUsageFlags,
    ) -> Result<Self, GpuError> {
        let info = vk::BufferCreateInfo::default().size(bytes).usage(usage);
        // SAFETY: `info` is complete, and the buffer is this device's.
        let (raw, needs) = unsafe {
            let raw = gpu.0.adopt(gpu.0.raw.create_buffer(&info, None)?, name);
            (raw, gpu.0.raw.get_buffer_memory_requirements(raw))
        };
        Ok(Self { gpu: gpu.clone(), raw, bytes, needs: memory::padded(gpu, needs), memory: None })
    }

    pub fn bind(&mut self, memory: Arc<Memory>, offset: u64) -> Result<(), GpuError> {
        self.bind_to(&memory, offset)?;
        self.memory = Some(memory);
        Ok(())
    }

    fn bind_to(&self, memory: &Memory, offset: u64) -> Result<(), GpuError> {
        assert!(self.memory.is_none(), "a buffer is bound once");
        let (memory, offset) = memory.place(offset, self.needs);
        // SAFETY: the buffer is unbound, and `place` checked its size and alignment.
        Ok(unsafe { self.gpu.0.raw.bind_buffer_memory(self.raw, memory, offset) }?)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let raw = self.raw;
        // SAFETY: `retire` waits for every submission that could name it.
        self.gpu.0.retire(move |device| unsafe { device.raw.destroy_buffer(raw, None) });
    }
}

/// A mapped, coherent buffer. Its owner touches it only while no submission that names it runs.
pub struct HostBuffer {
    pub buffer: Buffer,
    memory: Memory,
}

impl HostBuffer {
    /// For parameters and uploads.
    pub fn for_writing(gpu: &Gpu, name: &str, bytes: u64) -> Result<Self, GpuError> {
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER
            | vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::TRANSFER_SRC;
        Self::new(gpu, name, bytes, usage, MemoryLocation::CpuToGpu)
    }

    /// For readbacks.
    pub fn for_reading(gpu: &Gpu, name: &str, bytes: u64) -> Result<Self, GpuError> {
        Self::new(gpu, name, bytes, vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    fn new(
        gpu: &Gpu,
        name: &str,
        bytes: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self, GpuError> {
        let buffer = Buffer::unbound(gpu, name, bytes, usage)?;
        let memory = Memory::new(gpu, name, buffer.needs, location)?;
        buffer.bind_to(&memory, 0)?;
        Ok(Self { buffer, memory })
    }

    pub fn bytes(&self) -> &[u8] {
        self.memory.allocation.mapped_slice().expect("host memory is mapped")
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.memory.allocation.mapped_slice_mut().expect("host memory is mapped")
    }
}
