//! Choosing a physical device, and the features asked of it.

use std::ffi::CStr;
use std::fmt;

use ash::{khr, vk};

use super::instance::Instance;
use super::swapchain::Surface;
use super::{Fault, Faults, GpuError, GpuOptions};

/// A physical device. Its `Display` is what a bug report needs.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub(super) raw: vk::PhysicalDevice,
    pub(super) name: String,
    kind: vk::PhysicalDeviceType,
    memory_bytes: u64,
    /// Its driver and its version of Vulkan.
    driver: String,
    /// The family to use, or the reason that there is none.
    queue_family: Result<u32, &'static str>,
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, kind, memory_bytes, driver, queue_family, .. } = self;
        write!(f, "{name}: {kind:?}, {} MiB, {driver}", memory_bytes >> 20)?;
        queue_family.err().map_or(Ok(()), |lack| write!(f, "; it {lack}"))
    }
}

/// The best device whose name contains the one wanted, and its queue family.
pub(super) fn choose(
    instance: &Instance,
    surface: Option<&Surface>,
    options: &GpuOptions,
) -> Result<(Adapter, u32), GpuError> {
    best(list(instance, surface, &options.faults)?, options.name.as_deref())
}

pub(super) fn list(
    instance: &Instance,
    surface: Option<&Surface>,
    faults: &Faults,
) -> Result<Vec<Adapter>, GpuError> {
    // SAFETY: the instance is alive.
    let devices =
        unsafe { instance.raw.enumerate_physical_devices() }.map_err(|_| GpuError::NoDriver)?;
    let first = *devices.first().ok_or(GpuError::NoDriver)?;
    let feigned = faults.strikes(Fault::HeadlessGpuFirst).then(|| Adapter {
        name: "Headless GPU".into(),
        kind: vk::PhysicalDeviceType::DISCRETE_GPU,
        memory_bytes: u64::MAX,
        ..describe(instance, first, surface, true)
    });
    let real = |raw| describe(instance, raw, surface, faults.strikes(Fault::CannotPresent));
    Ok(feigned.into_iter().chain(devices.into_iter().map(real)).collect())
}

fn best(mut adapters: Vec<Adapter>, wanted: Option<&str>) -> Result<(Adapter, u32), GpuError> {
    use vk::PhysicalDeviceType as Kind;
    const WORST_FIRST: [Kind; 4] =
        [Kind::CPU, Kind::VIRTUAL_GPU, Kind::INTEGRATED_GPU, Kind::DISCRETE_GPU];

    if let Some(wanted) = wanted {
        let found = adapters.iter().map(|adapter| &*adapter.name).collect::<Vec<_>>().join(", ");
        adapters.retain(|adapter| adapter.name.to_lowercase().contains(&wanted.to_lowercase()));
        if adapters.is_empty() {
            return Err(GpuError::NoSuchDevice { wanted: wanted.to_owned(), found });
        }
    }
    let rank = |adapter: &Adapter| {
        (WORST_FIRST.iter().position(|&kind| kind == adapter.kind), adapter.memory_bytes)
    };
    let usable =
        adapters.iter().filter_map(|adapter| Some((adapter.clone(), adapter.queue_family.ok()?)));
    usable.max_by_key(|(adapter, _)| rank(adapter)).ok_or_else(|| {
        let reason =
            |adapter: &Adapter| Some(format!("{} {}", adapter.name, adapter.queue_family.err()?));
        GpuError::NoSuitableDevice(
            adapters.iter().filter_map(reason).collect::<Vec<_>>().join("; "),
        )
    })
}

fn describe(
    instance: &Instance,
    raw: vk::PhysicalDevice,
    surface: Option<&Surface>,
    feigns_headless: bool,
) -> Adapter {
    // SAFETY: `raw` was enumerated from this instance.
    let (properties, memory, families, extensions) = unsafe {
        (
            instance.raw.get_physical_device_properties(raw),
            instance.raw.get_physical_device_memory_properties(raw),
            instance.raw.get_physical_device_queue_family_properties(raw),
            instance.raw.enumerate_device_extension_properties(raw).unwrap_or_default(),
        )
    };
    let offers =
        |name| extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    let suits = |&index: &u32| {
        families[index as usize]
            .queue_flags
            .contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
            && surface.is_none_or(|surface| {
                !feigns_headless && offers(khr::swapchain::NAME) && surface.accepts(raw, index)
            })
    };
    let queue_family = if properties.api_version < vk::API_VERSION_1_3 {
        Err("lacks Vulkan 1.3")
    } else if !offers(khr::push_descriptor::NAME) {
        Err("lacks push descriptors")
    } else if !Features::wanted_of(instance, raw).are_enough() {
        Err("lacks scalar block layout, 64-bit integers or formatless image stores")
    } else {
        let lack = if surface.is_some() { "cannot present to this window" } else { "cannot draw" };
        (0..families.len() as u32).find(suits).ok_or(lack)
    };
    let heaps = memory.memory_heaps_as_slice().iter();
    let local = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    Adapter {
        raw,
        name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
        kind: properties.device_type,
        memory_bytes: local.map(|heap| heap.size).sum(),
        driver: driver_of(instance, raw, properties.api_version),
        queue_family,
    }
}

fn driver_of(instance: &Instance, device: vk::PhysicalDevice, api_version: u32) -> String {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    if api_version >= vk::API_VERSION_1_2 {
        let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
        // SAFETY: the device belongs to the instance, and knows this struct since Vulkan 1.2.
        unsafe { instance.raw.get_physical_device_properties2(device, &mut chain) };
    }
    let [name, version] = [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()]
        .map(|text| CStr::to_string_lossy(text.unwrap_or_default()));
    let [major, minor, patch] =
        [vk::api_version_major, vk::api_version_minor, vk::api_version_patch]
            .map(|part| part(api_version));
    format!("Vulkan {major}.{minor}.{patch}, driver {name} {version}")
}

/// Device features, by the Vulkan version that brought them.
#[derive(Default)]
pub(super) struct Features {
    pub v1_0: vk::PhysicalDeviceFeatures,
    pub v1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    pub v1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    pub v1_3: vk::PhysicalDeviceVulkan13Features<'static>,
}

impl Features {
    /// Those that the engine can use and a Vulkan 1.3 device offers.
    pub fn wanted_of(instance: &Instance, device: vk::PhysicalDevice) -> Self {
        let mut offered = Self::default();
        let mut chain = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut offered.v1_1)
            .push_next(&mut offered.v1_2)
            .push_next(&mut offered.v1_3);
        // SAFETY: the device belongs to the instance and knows every struct in the chain.
        unsafe { instance.raw.get_physical_device_features2(device, &mut chain) };
        offered.v1_0 = chain.features;

        let mut wanted = Self::default();
        macro_rules! take {
            ($version:ident: $($feature:ident),*) => {$(wanted.$version.$feature = offered.$version.$feature;)*};
        }
        take!(v1_0: independent_blend, sample_rate_shading, shader_int16, shader_int64);
        take!(v1_0: shader_storage_image_extended_formats, shader_storage_image_write_without_format);
        take!(v1_0: shader_image_gather_extended);
        take!(v1_1: storage_buffer16_bit_access, shader_draw_parameters);
        take!(v1_2: timeline_semaphore, scalar_block_layout, shader_float16, shader_int8);
        take!(v1_2: storage_buffer8_bit_access, shader_buffer_int64_atomics, shader_subgroup_extended_types);
        take!(v1_3: dynamic_rendering, synchronization2, maintenance4);
        wanted
    }

    /// Vulkan 1.3 guarantees the rest of what the engine needs; [`super::Limits`] has what is optional.
    fn are_enough(&self) -> bool {
        self.v1_2.scalar_block_layout == vk::TRUE
            && self.v1_0.shader_int64 == vk::TRUE
            && self.v1_0.shader_storage_image_write_without_format == vk::TRUE
    }
}

#[cfg(test)]
mod tests {
    use vk::PhysicalDeviceType as Kind;

    use super::*;

    fn choice(wanted: Option<&str>) -> Result<String, GpuError> {
        let adapter = |name: &str, kind, memory_bytes, queue_family| Adapter {
            raw: vk::PhysicalDevice::null(),
            name: name.into(),
            kind,
            memory_bytes,
            driver: String::new(),
            queue_family,
        };
        let adapters = vec![
            adapter("Compute Card", Kind::DISCRETE_GPU, 80, Err("cannot present to this window")),
            adapter("Laptop Graphics", Kind::INTEGRATED_GPU, 2, Ok(0)),
            adapter("Software", Kind::CPU, 64, Ok(0)),
        ];
        best(adapters, wanted).map(|(adapter, _)| adapter.name)
    }

    #[test]
    fn the_best_device_that_can_present_wins() {
        assert_eq!(choice(None).unwrap(), "Laptop Graphics");
    }

    #[test]
    fn a_name_overrides_the_choice_or_explains_why_not() {
        assert_eq!(choice(Some("soft")).unwrap(), "Software");
        assert!(choice(Some("compute")).unwrap_err().to_string().contains("Card cannot present"));
        assert!(
            choice(Some("other")).unwrap_err().to_string().contains("Laptop Graphics, Software")
        );
    }
}
