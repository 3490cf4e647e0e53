//! Stands between FSR 2 and the driver's memory calls.
//!
//! It counts what FSR allocates. It also lists one more memory type, device-local and nothing
//! else, and serves it from the first real device-local type: FSR refuses device memory that the
//! host can see, which is all that software and integrated drivers have.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;

use ash::vk;

use crate::raw_vulkan::RawDevice;

#[derive(Clone, Copy)]
struct Driver {
    instance_function: vk::PFN_vkGetInstanceProcAddr,
    device_function: vk::PFN_vkGetDeviceProcAddr,
    image_needs: vk::PFN_vkGetImageMemoryRequirements,
    allocate: vk::PFN_vkAllocateMemory,
    memory: vk::PhysicalDeviceMemoryProperties,
    device_local_type: u32,
}

// FSR's callbacks carry no user pointer; it calls them on the thread that calls it.
thread_local! {
    static DRIVER: Cell<Option<Driver>> = const { Cell::new(None) };
    static ALLOCATED_BYTES: Cell<u64> = const { Cell::new(0) };
}

/// Starts a new count, and gives the `vkGetInstanceProcAddr` and `vkGetDeviceProcAddr` to hand to FSR.
pub fn interpose(raw: &RawDevice) -> (*const c_void, *const c_void) {
    // SAFETY: the adapter belongs to the instance.
    let memory = unsafe { raw.instance.get_physical_device_memory_properties(raw.physical) };
    let is_local =
        |kind: &vk::MemoryType| kind.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL);
    DRIVER.set(Some(Driver {
        instance_function: raw.entry.static_fn().get_instance_proc_addr,
        device_function: raw.instance.fp_v1_0().get_device_proc_addr,
        image_needs: raw.device.fp_v1_0().get_image_memory_requirements,
        allocate: raw.device.fp_v1_0().allocate_memory,
        memory,
        device_local_type: memory
            .memory_types
            .iter()
            .position(is_local)
            .expect("Vulkan requires one") as u32,
    }));
    ALLOCATED_BYTES.set(0);
    (instance_function as *const c_void, device_function as *const c_void)
}

/// What FSR has allocated since [`interpose`].
pub fn allocated_bytes() -> u64 {
    ALLOCATED_BYTES.get()
}

fn driver() -> Driver {
    DRIVER.get().expect("the hooks are handed out only by `interpose`")
}

unsafe extern "system" fn instance_function(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: Vulkan names end in NUL, and the hook has the signature of the function it replaces.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkGetPhysicalDeviceMemoryProperties" => erase(list_memory as *const c_void),
            _ => (driver().instance_function)(instance, name),
        }
    }
}

unsafe extern "system" fn device_function(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: as in `instance_function`.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"vkGetImageMemoryRequirements" => erase(image_needs as *const c_void),
            b"vkAllocateMemory" => erase(allocate as *const c_void),
            _ => (driver().device_function)(device, name),
        }
    }
}

unsafe fn erase(function: *const c_void) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller passes a function's address, which FSR casts back to its true type.
    unsafe { transmute(function) }
}

unsafe extern "system" fn list_memory(
    _: vk::PhysicalDevice,
    out: *mut vk::PhysicalDeviceMemoryProperties,
) {
    let Driver { mut memory, device_local_type, .. } = driver();
    let real = memory.memory_types[device_local_type as usize];
    memory.memory_types[memory.memory_type_count as usize] =
        real.property_flags(vk::MemoryPropertyFlags::DEVICE_LOCAL);
    memory.memory_type_count += 1;
    // SAFETY: Vulkan's contract makes `out` writable.
    unsafe { out.write(memory) };
}

unsafe extern "system" fn image_needs(
    device: vk::Device,
    image: vk::Image,
    out: *mut vk::MemoryRequirements,
) {
    let driver = driver();
    // SAFETY: the arguments are passed on unchanged, and the driver has filled `out`.
    let needs = unsafe {
        (driver.image_needs)(device, image, out);
        &mut *out
    };
    needs.memory_type_bits |=
        (needs.memory_type_bits >> driver.device_local_type & 1) << driver.memory.memory_type_count;
}

unsafe extern "system" fn allocate(
    device: vk::Device,
    info: *const vk::MemoryAllocateInfo<'_>,
    callbacks: *const vk::AllocationCallbacks<'_>,
    out: *mut vk::DeviceMemory,
) -> vk::Result {
    let driver = driver();
    // SAFETY: Vulkan's contract makes `info` readable.
    let mut info = unsafe { *info };
    if info.memory_type_index == driver.memory.memory_type_count {
        info.memory_type_index = driver.device_local_type;
    }
    ALLOCATED_BYTES.set(ALLOCATED_BYTES.get() + info.allocation_size);
    // SAFETY: only the type index has changed, to one that the driver listed.
    unsafe { (driver.allocate)(device, &info, callbacks, out) }
}
