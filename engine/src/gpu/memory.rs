//! Device memory, which several images and buffers may share.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::{Fault, Gpu, GpuError};

/// One allocation. Whatever is bound to it keeps it alive.
pub struct Memory {
    gpu: Gpu,
    pub(super) allocation: Allocation,
}

impl Memory {
    /// Memory on the device, in which images and buffers may be placed side by side.
    pub fn on_device(
        gpu: &Gpu,
        name: &str,
        needs: vk::MemoryRequirements,
    ) -> Result<Arc<Self>, GpuError> {
        Self::new(gpu, name, needs, MemoryLocation::GpuOnly).map(Arc::new)
    }

    pub(super) fn new(
        gpu: &Gpu,
        name: &str,
        needs: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<Self, GpuError> {
        if needs.size > gpu.limits().max_allocation_bytes
            || gpu.0.faults.strikes(Fault::OutOfMemory)
        {
            return Err(GpuError::OutOfMemory);
        }
        let allocation = gpu.0.allocator.lock().unwrap().allocate(&AllocationCreateDesc {
            name,
            requirements: needs,
            location,
            // `padded` keeps every resource on pages of its own, so its tiling does not matter.
            linear: false,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        })?;
        Ok(Self { gpu: gpu.clone(), allocation })
    }

    /// The handle and offset at which to bind a resource `offset` bytes in.
    ///
    /// # Panics
    /// If the resource would not fit or be aligned there.
    pub(super) fn place(
        &self,
        offset: u64,
        needs: vk::MemoryRequirements,
    ) -> (vk::DeviceMemory, u64) {
        let start = self.allocation.offset() + offset;
        assert!(
            offset + needs.size <= self.allocation.size() && start.is_multiple_of(needs.alignment)
        );
        // SAFETY: the handle is used only to bind, within the bounds checked above.
        (unsafe { self.allocation.memory() }, start)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let allocation = std::mem::take(&mut self.allocation);
        self.gpu.0.retire(move |device| {
            device.allocator.lock().unwrap().free(allocation).expect("it came from this allocator");
        });
    }
}

/// Rounds needs up to `bufferImageGranularity`, so that buffers and images may be neighbours.
pub(super) fn padded(gpu: &Gpu, needs: vk::MemoryRequirements) -> vk::MemoryRequirements {
    let page_bytes = gpu.0.properties.limits.buffer_image_granularity;
    needs.size(needs.size.next_multiple_of(page_bytes)).alignment(needs.alignment.max(page_bytes))
}
