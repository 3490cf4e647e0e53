//! The logical device, its one queue, and the deferred destruction of what it made.

use std::collections::VecDeque;
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use rustc_hash::FxHashMap;

use super::adapter::{self, Adapter, Features};
use super::instance::Instance;
use super::swapchain::Surface;
use super::{
    Blend, Edge, Faults, Format, GpuError, ImageDesc, Limits, Sampler, ValidationLog, image,
};

/// Which device to open, and how.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// Part of the device's name, in any letter case. Otherwise the best device is taken.
    pub name: Option<String>,
    /// Runs under the validation layer, synchronisation checks included, and logs here.
    pub validation: Option<ValidationLog>,
    /// Failures to feign, for tests.
    pub faults: Faults,
}

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu(pub(super) Arc<Device>);

type Destructor = Box<dyn FnOnce(&Device) + Send>;

pub(super) struct Device {
    pub raw: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    pub push_descriptor: khr::push_descriptor::Device,
    pub debug_utils: Option<ext::debug_utils::Device>,
    pub allocator: ManuallyDrop<Arc<Mutex<Allocator>>>,
    /// Held while recording too, so nothing that a recording names can be destroyed under it.
    pub queue: Mutex<vk::Queue>,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    /// Submission n signals n.
    pub timeline: vk::Semaphore,
    pub submitted: AtomicU64,
    pub objects_created: AtomicU64,
    pub objects_retired: AtomicU64,
    pub faults: Faults,
    /// Whether an injected fault has lost the device.
    pub feigns_loss: AtomicBool,
    name: String,
    limits: Limits,
    samplers: Mutex<FxHashMap<Sampler, vk::Sampler>>,
    retired: Mutex<VecDeque<(u64, Destructor)>>,
    pub instance: Arc<Instance>,
}

impl Gpu {
    /// Opens a device that draws without a display.
    pub fn headless(options: &GpuOptions) -> Result<Self, GpuError> {
        Self::open(Arc::new(Instance::new(&[], options.validation.as_ref())?), None, options)
    }

    /// Every device of this machine, usable or not.
    pub fn list() -> Result<Vec<Adapter>, GpuError> {
        adapter::list(&Instance::new(&[], None)?, None, &Faults::default())
    }

    pub(super) fn open(
        instance: Arc<Instance>,
        surface: Option<&Surface>,
        options: &GpuOptions,
    ) -> Result<Self, GpuError> {
        let (adapter, queue_family) = adapter::choose(&instance, surface, options)?;
        let mut features = Features::wanted_of(&instance, adapter.raw);
        let mut extensions = vec![khr::push_descriptor::NAME.as_ptr()];
        extensions.extend(surface.map(|_| khr::swapchain::NAME.as_ptr()));
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features.v1_0)
            .push_next(&mut features.v1_1)
            .push_next(&mut features.v1_2)
            .push_next(&mut features.v1_3);
        let mut v1_1 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut v1_1);
        let mut timeline =
            vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        // SAFETY: the adapter offers this family, these extensions and these features.
        let (raw, queue, timeline, families) = unsafe {
            instance.raw.get_physical_device_properties2(adapter.raw, &mut properties);
            let raw = instance.raw.create_device(adapter.raw, &info, None)?;
            let timeline = raw.create_semaphore(
                &vk::SemaphoreCreateInfo::default().push_next(&mut timeline),
                None,
            )?;
            let queue = raw.get_device_queue(queue_family, 0);
            (
                raw,
                queue,
                timeline,
                instance.raw.get_physical_device_queue_family_properties(adapter.raw),
            )
        };
        let properties = properties.properties;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: gpu_allocator::AllocationSizes::new(32 << 20, 8 << 20),
        })?;
        let gpu = Self(Arc::new(Device {
            push_descriptor: khr::push_descriptor::Device::new(&instance.raw, &raw),
            debug_utils: instance
                .has_debug_utils
                .then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            raw,
            physical: adapter.raw,
            properties,
            allocator: ManuallyDrop::new(Arc::new(Mutex::new(allocator))),
            queue: Mutex::new(queue),
            queue_family,
            timestamp_bits: families[queue_family as usize].timestamp_valid_bits,
            timeline,
            submitted: AtomicU64::new(0),
            objects_created: AtomicU64::new(0),
            objects_retired: AtomicU64::new(0),
            faults: options.faults.clone(),
            feigns_loss: AtomicBool::new(false),
            name: adapter.name,
            limits: Limits::new(&properties, &features, v1_1.max_memory_allocation_size),
            samplers: Mutex::default(),
            retired: Mutex::default(),
            instance,
        }));
        gpu.0.adopt(queue, "queue");
        gpu.0.adopt(timeline, "frame timeline");
        Ok(gpu)
    }

    /// The device's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its bounds.
    pub fn limits(&self) -> Limits {
        self.0.limits
    }

    /// What it can do with images of a format.
    pub(crate) fn format_features(&self, format: Format) -> vk::FormatFeatureFlags {
        let Device { instance, physical, .. } = &*self.0;
        // SAFETY: the physical device belongs to the instance.
        unsafe { instance.raw.get_physical_device_format_properties(*physical, format.vulkan()) }
            .optimal_tiling_features
    }

    /// Whether it can draw into a colour format with a blend.
    pub fn can_draw_into(&self, format: Format, blend: Blend) -> bool {
        self.format_features(format).contains(match blend {
            Blend::Replace | Blend::Keep => vk::FormatFeatureFlags::COLOR_ATTACHMENT,
            _ => vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND,
        })
    }

    /// Whether it can draw into a colour format with this many samples.
    pub fn can_multisample(&self, format: Format, samples: u32) -> bool {
        let desc = ImageDesc::new(format, glam::UVec2::ONE).samples(samples);
        image::is_supported(self, &image::create_info(desc, vk::ImageUsageFlags::COLOR_ATTACHMENT))
    }

    /// How many Vulkan objects the engine has made on it. A steady frame makes none.
    pub fn objects_created(&self) -> u64 {
        self.0.objects_created.load(Ordering::Relaxed)
    }

    /// The bytes of every live allocation.
    pub fn allocated_bytes(&self) -> u64 {
        self.0.allocator.lock().unwrap().generate_report().total_allocated_bytes
    }

    /// Waits for all submitted work, and destroys everything that has been dropped.
    pub fn wait_idle(&self) -> Result<(), GpuError> {
        // Teardown comes here while a panic unwinds, and a second one would abort.
        let queue = self.0.queue.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the lock gives sole use of the queue.
        unsafe { self.0.raw.queue_wait_idle(*queue) }?;
        self.0.destroy_retired(u64::MAX);
        self.0.check_not_lost()
    }
}

impl Device {
    /// Counts a new object and gives it its debug name.
    pub fn adopt<T: vk::Handle + Copy>(&self, object: T, name: &str) -> T {
        self.objects_created.fetch_add(1, Ordering::Relaxed);
        if let (Some(debug_utils), Ok(name)) = (&self.debug_utils, CString::new(name)) {
            let info =
                vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
            // SAFETY: the object was just made on this device, and no other thread has it yet.
            // A name that cannot be stored is no reason to stop.
            let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
        }
        object
    }

    /// Runs `destroy` once the submission being recorded, and all before it, are done.
    pub fn retire(&self, destroy: impl FnOnce(&Self) + Send + 'static) {
        self.objects_retired.fetch_add(1, Ordering::Relaxed);
        let last_user = self.submitted.load(Ordering::Acquire) + 1;
        self.retired.lock().unwrap().push_back((last_user, Box::new(destroy)));
    }

    pub fn destroy_retired(&self, completed: u64) {
        let mut retired = self.retired.lock().unwrap();
        while let Some((_, destroy)) =
            retired.pop_front_if(|(last_user, _)| *last_user <= completed)
        {
            destroy(self);
        }
    }

    /// Waits until submission number `value` is done.
    pub fn wait_for(&self, value: u64) -> Result<(), GpuError> {
        let (semaphores, values) = ([self.timeline], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the timeline lives as long as the device.
        unsafe { self.raw.wait_semaphores(&info, u64::MAX) }?;
        self.check_not_lost()
    }

    /// A device that is really lost fails every wait and submission, so a feigned one does too.
    pub fn check_not_lost(&self) -> Result<(), GpuError> {
        if self.feigns_loss.load(Ordering::Relaxed) { Err(GpuError::DeviceLost) } else { Ok(()) }
    }

    pub fn sampler(&self, sampler: Sampler) -> Result<vk::Sampler, GpuError> {
        let mut samplers = self.samplers.lock().unwrap();
        if let Some(&made) = samplers.get(&sampler) {
            return Ok(made);
        }
        let (filter, between_mips) = match sampler.is_linear {
            true => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
            false => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
        };
        let [u, v, w] = sampler.edges.map(|edge| match edge {
            Edge::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Edge::Repeat => vk::SamplerAddressMode::REPEAT,
            Edge::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        });
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(between_mips)
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(w)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: `info` is complete.
        let made =
            self.adopt(unsafe { self.raw.create_sampler(&info, None) }?, &format!("{sampler:?}"));
        samplers.insert(sampler, made);
        Ok(made)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every object holds the device in an `Arc`, so all have been retired by now, and
        // nothing runs once the wait returns, even if it fails because the device is lost.
        unsafe {
            let _ = self.raw.device_wait_idle();
            self.destroy_retired(u64::MAX);
            for (_, sampler) in self.samplers.get_mut().unwrap().drain() {
                self.raw.destroy_sampler(sampler, None);
            }
            self.raw.destroy_semaphore(self.timeline, None);
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}
