//! A plain `ash` device for the peers, which want Vulkan handles that the engine never hands out.
#![allow(unsafe_code)]

use anyhow::{Context, Result};
use ash::vk;
use glam::UVec2;

/// Submissions that may be queued at once. FSR 2 reuses its descriptors after four.
const IN_FLIGHT: usize = 3;

/// A buffer that lives as long as its [`RawDevice`].
#[derive(Clone, Copy)]
pub struct RawBuffer {
    pub handle: vk::Buffer,
    memory: vk::DeviceMemory,
    bytes: usize,
}

/// A 2D colour image and its view, which live as long as their [`RawDevice`].
#[derive(Clone, Copy)]
pub struct RawImage {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub size: UVec2,
    memory: vk::DeviceMemory,
}

impl RawImage {
    /// The whole image, as barriers and views name it.
    pub const RANGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
        aspect_mask: vk::ImageAspectFlags::COLOR,
        base_mip_level: 0,
        level_count: 1,
        base_array_layer: 0,
        layer_count: 1,
    };

    /// The whole image, tightly packed at `offset` in a buffer.
    pub fn copy_region(&self, offset: usize) -> vk::BufferImageCopy {
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(1);
        vk::BufferImageCopy::default()
            .buffer_offset(offset as u64)
            .image_subresource(layers)
            .image_extent(vk::Extent3D { width: self.size.x, height: self.size.y, depth: 1 })
    }
}

/// A Vulkan 1.3 device with every core feature it offers, one queue and a ring of command buffers.
pub struct RawDevice {
    pub entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    queue: vk::Queue,
    pool: vk::CommandPool,
    slots: Vec<(vk::CommandBuffer, vk::Fence)>,
    submissions: usize,
    buffers: Vec<RawBuffer>,
    images: Vec<RawImage>,
    query_pools: Vec<vk::QueryPool>,
}

impl RawDevice {
    /// Opens the adapter called `name`, which is the one the engine chose.
    pub fn open(name: &str) -> Result<Self> {
        // SAFETY: every create-info outlives its call, and only features the adapter reports are enabled.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let extensions = [ash::ext::debug_utils::NAME.as_ptr()];
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance =
                entry.create_instance(&info.enabled_extension_names(&extensions), None)?;
            let is_named = |adapter: &vk::PhysicalDevice| {
                let properties = instance.get_physical_device_properties(*adapter);
                properties.device_name_as_c_str().is_ok_and(|own| own.to_string_lossy() == name)
            };
            let physical = (instance.enumerate_physical_devices()?.into_iter().find(is_named))
                .with_context(|| format!("no adapter is called {name}"))?;
            let family = (instance.get_physical_device_queue_family_properties(physical).iter())
                .position(|family| {
                    family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
                })
                .context("the adapter has no general queue")? as u32;

            let mut features_11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut features_12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut features_13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut features_11)
                .push_next(&mut features_12)
                .push_next(&mut features_13);
            instance.get_physical_device_features2(physical, &mut features);
            // Bounds checks would slow the peer, and the engine runs without them.
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .features(features.features.robust_buffer_access(false));
            features_13.robust_image_access = vk::FALSE;
            (features_11.p_next, features_12.p_next, features_13.p_next) = Default::default();
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features)
                .push_next(&mut features_11)
                .push_next(&mut features_12)
                .push_next(&mut features_13);
            let device = instance.create_device(physical, &info, None)?;

            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&info.queue_family_index(family), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let signalled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
            let slots = (device
                .allocate_command_buffers(&info.command_buffer_count(IN_FLIGHT as u32))?
                .into_iter())
            .map(|commands| Ok((commands, device.create_fence(&signalled, None)?)))
            .collect::<Result<_>>()?;
            let queue = device.get_device_queue(family, 0);
            Ok(Self {
                entry,
                instance,
                physical,
                device,
                queue,
                pool,
                slots,
                submissions: 0,
                buffers: Vec::new(),
                images: Vec::new(),
                query_pools: Vec::new(),
            })
        }
    }

    /// Records one command buffer and submits it, waiting only for the oldest in the ring.
    pub fn submit(
        &mut self,
        record: impl FnOnce(&ash::Device, vk::CommandBuffer) -> Result<()>,
    ) -> Result<()> {
        let (commands, fence) = self.slots[self.submissions % IN_FLIGHT];
        self.submissions += 1;
        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the fence shows that the command buffer is no longer pending.
        unsafe {
            self.device.wait_for_fences(&[fence], true, u64::MAX)?;
            self.device.begin_command_buffer(commands, &begin)?;
            record(&self.device, commands)?;
            self.device.end_command_buffer(commands)?;
            self.device.reset_fences(&[fence])?;
            Ok(self.device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                fence,
            )?)
        }
    }

    /// Waits for everything submitted.
    pub fn finish(&self) -> Result<()> {
        // SAFETY: `submit` takes `&mut self`, so nothing else is using the queue.
        Ok(unsafe { self.device.queue_wait_idle(self.queue) }?)
    }

    /// A transfer buffer in the device's own memory.
    pub fn device_buffer(&mut self, bytes: usize) -> Result<RawBuffer> {
        self.buffer(bytes, vk::MemoryPropertyFlags::DEVICE_LOCAL)
    }

    /// A transfer buffer that [`Self::with_bytes`] can reach.
    pub fn host_buffer(&mut self, bytes: usize) -> Result<RawBuffer> {
        use vk::MemoryPropertyFlags as Flags;
        self.buffer(bytes, Flags::HOST_VISIBLE | Flags::HOST_COHERENT | Flags::HOST_CACHED)
    }

    /// Waits for the device, then lends out the contents of a host buffer.
    pub fn with_bytes<T>(
        &mut self,
        buffer: RawBuffer,
        visit: impl FnOnce(&mut [u8]) -> T,
    ) -> Result<T> {
        self.finish()?;
        // SAFETY: the device is idle, and the mapping covers `bytes` and outlives the slice.
        unsafe {
            let start = self.device.map_memory(
                buffer.memory,
                0,
                vk::WHOLE_SIZE,
                vk::MemoryMapFlags::empty(),
            )?;
            let result = visit(std::slice::from_raw_parts_mut(start.cast(), buffer.bytes));
            self.device.unmap_memory(buffer.memory);
            Ok(result)
        }
    }

    /// A sampled, storage and transfer image, still in the undefined layout.
    pub fn image(&mut self, format: vk::Format, size: UVec2) -> Result<RawImage> {
        use vk::ImageUsageFlags as Usage;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::STORAGE | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: the memory is allocated to the image's own requirements and bound before the view is made.
        let image = unsafe {
            let handle = self.device.create_image(&info, None)?;
            let needs = self.device.get_image_memory_requirements(handle);
            let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            self.device.bind_image_memory(handle, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(vk::ImageViewType::TYPE_2D);
            let view = self
                .device
                .create_image_view(&info.format(format).subresource_range(RawImage::RANGE), None)?;
            RawImage { handle, view, format, size, memory }
        };
        self.images.push(image);
        Ok(image)
    }

    /// A pool of `count` timestamps, ready to be written once each.
    pub fn timestamps(&mut self, count: u32) -> Result<vk::QueryPool> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(count);
        // SAFETY: the pool is new, so no submission uses it; host reset is required of Vulkan 1.2.
        let pool = unsafe {
            let pool = self.device.create_query_pool(&info, None)?;
            self.device.reset_query_pool(pool, 0, count);
            pool
        };
        self.query_pools.push(pool);
        Ok(pool)
    }

    /// Waits for `pairs` pairs of timestamps and gives the time within each.
    pub fn intervals_ms(&self, pool: vk::QueryPool, pairs: usize) -> Result<Vec<f64>> {
        let mut ticks = vec![0_u64; 2 * pairs];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the pool belongs to this device, and `ticks` has room for each 64-bit result.
        let tick_ns = unsafe {
            self.device.get_query_pool_results(pool, 0, &mut ticks, flags)?;
            self.instance.get_physical_device_properties(self.physical).limits.timestamp_period
        };
        Ok(ticks
            .chunks_exact(2)
            .map(|pair| (pair[1] - pair[0]) as f64 * f64::from(tick_ns) * 1e-6)
            .collect())
    }

    fn buffer(&mut self, bytes: usize, flags: vk::MemoryPropertyFlags) -> Result<RawBuffer> {
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        // SAFETY: the memory is allocated to the buffer's own requirements.
        let buffer = unsafe {
            let info = vk::BufferCreateInfo::default().size(bytes as u64).usage(usage);
            let handle = self.device.create_buffer(&info, None)?;
            let memory =
                self.allocate(self.device.get_buffer_memory_requirements(handle), flags)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            RawBuffer { handle, memory, bytes }
        };
        self.buffers.push(buffer);
        Ok(buffer)
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        // SAFETY: the adapter belongs to the instance.
        let memory = unsafe { self.instance.get_physical_device_memory_properties(self.physical) };
        let (_, index) = (memory.memory_types_as_slice().iter().zip(0_u32..))
            .find(|(kind, index)| {
                needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
            })
            .with_context(|| format!("the adapter has no {flags:?} memory"))?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the type index is one that the adapter listed.
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }
}

impl Drop for RawDevice {
    fn drop(&mut self) {
        // A lost device has stopped too, so its objects may be destroyed all the same.
        let _ = self.finish();
        // SAFETY: the queue is idle and each object is destroyed once, before its parent.
        unsafe {
            for image in &self.images {
                self.device.destroy_image_view(image.view, None);
                self.device.destroy_image(image.handle, None);
                self.device.free_memory(image.memory, None);
            }
            for buffer in &self.buffers {
                self.device.destroy_buffer(buffer.handle, None);
                self.device.free_memory(buffer.memory, None);
            }
            self.query_pools.iter().for_each(|&pool| self.device.destroy_query_pool(pool, None));
            self.slots.iter().for_each(|&(_, fence)| self.device.destroy_fence(fence, None));
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
