//! The peer: AMD's FSR 2.2, playing a clip on a device of its own.
#![allow(unsafe_code)]

use anyhow::{Result, ensure};
use ash::vk::{self, Handle};
use fsr::{InitializationFlagBits as Flags, ResourceStates, interface::ScratchBuffer};
use starlens_engine::camera::NEAR_M;

use super::clip::{Clip, Contender, FRAMES, median};
use super::fsr_memory;
use super::metrics::Judge;
use crate::raw_vulkan::{RawBuffer, RawDevice, RawImage};

/// The formats of a clip's planes, in order, and the bytes in a texel of each.
const PLANE_FORMATS: [(vk::Format, usize); 4] = [
    (vk::Format::R16G16B16A16_SFLOAT, 8),
    (vk::Format::R32_SFLOAT, 4),
    (vk::Format::R16G16_SFLOAT, 4),
    (vk::Format::R8_UNORM, 1),
];

pub struct Fsr {
    clip: Clip,
    context: fsr::Context,
    planes: Vec<Plane>,
    output: RawImage,
    /// Carries planes to the device and pictures back.
    staging: RawBuffer,
    raw: RawDevice,
}

struct Plane {
    image: RawImage,
    /// Every frame in turn, in the device's memory.
    frames: RawBuffer,
    frame_bytes: usize,
}

impl Contender for Fsr {
    fn feed(&mut self, frame: usize, texels: [&[u8]; 4], judge: Option<&mut Judge>) -> Result<()> {
        let staging = self.staging;
        for (plane, texels) in self.planes.iter().zip(texels) {
            self.raw.with_bytes(staging, |bytes| bytes[..texels.len()].copy_from_slice(texels))?;
            let bytes = plane.frame_bytes as u64;
            let region = [vk::BufferCopy::default().dst_offset(frame as u64 * bytes).size(bytes)];
            self.raw.submit(|device, commands| {
                // SAFETY: the staging buffer is as large as any plane, and `frame` is below FRAMES.
                unsafe {
                    device.cmd_copy_buffer(commands, staging.handle, plane.frames.handle, &region)
                };
                Ok(())
            })?;
        }
        self.submit(frame, None)?;
        judge.map_or(Ok(()), |judge| self.raw.with_bytes(staging, |bytes| judge.see(bytes)))
    }

    fn time_ms(&mut self) -> Result<f64> {
        let timestamps = self.raw.timestamps(2 * FRAMES as u32)?;
        for frame in 0..FRAMES {
            self.submit(frame, Some((timestamps, 2 * frame as u32)))?;
        }
        Ok(median(self.raw.intervals_ms(timestamps, FRAMES)?))
    }

    fn bytes(&self) -> u64 {
        fsr_memory::allocated_bytes()
    }
}

impl Fsr {
    pub fn new(adapter: &str, clip: Clip) -> Result<Self> {
        let mut raw = RawDevice::open(adapter)?;
        let plane = |(format, texel_bytes)| {
            let frame_bytes = clip.render_size().element_product() as usize * texel_bytes;
            let frames = raw.device_buffer(FRAMES * frame_bytes)?;
            Ok(Plane { image: raw.image(format, clip.render_size())?, frames, frame_bytes })
        };
        let planes = PLANE_FORMATS.into_iter().map(plane).collect::<Result<_>>()?;
        let (format, texel_bytes) = PLANE_FORMATS[0];
        let output = raw.image(format, clip.display_size)?;
        let staging =
            raw.host_buffer(clip.display_size.element_product() as usize * texel_bytes)?;
        Ok(Self { clip, context: create_context(&raw, clip)?, planes, output, staging, raw })
    }

    /// Upscales one kept frame, and either times it or downloads the result.
    fn submit(&mut self, frame: usize, timestamps: Option<(vk::QueryPool, u32)>) -> Result<()> {
        use vk::ImageLayout as Layout;
        let Self { clip, context, planes, output, staging, raw } = self;
        // SAFETY: the images and buffers outlive the device's work, each copy fits both its ends,
        // and every image is in the layout that its state names when FSR receives it.
        raw.submit(|device, commands| unsafe {
            for Plane { image, frames, frame_bytes } in planes.iter() {
                transition(device, commands, image, Layout::UNDEFINED, Layout::GENERAL);
                let region = image.copy_region(frame * frame_bytes);
                device.cmd_copy_buffer_to_image(
                    commands,
                    frames.handle,
                    image.handle,
                    Layout::GENERAL,
                    &[region],
                );
                transition(
                    device,
                    commands,
                    image,
                    Layout::GENERAL,
                    Layout::SHADER_READ_ONLY_OPTIMAL,
                );
            }
            transition(device, commands, output, Layout::UNDEFINED, Layout::GENERAL);

            let mut resource = |image: &RawImage, state| {
                fsr::vk::get_texture_resource(
                    context,
                    image.handle,
                    image.view,
                    image.format,
                    image.size.into(),
                    state,
                    "\0",
                )
            };
            let [colour, depth, velocity, reactive] = [0, 1, 2, 3]
                .map(|plane| resource(&planes[plane].image, ResourceStates::COMPUTE_READ));
            let target = resource(output, ResourceStates::UNORDERED_ACCESS);
            let size = clip.render_size();
            let mut dispatch = fsr::DispatchDescription::new(
                commands.into(),
                colour,
                depth,
                velocity,
                target,
                1000.0 / 60.0,
                size.into(),
            )
            .reactive(reactive)
            // FSR wants the last position minus this one, in render pixels.
            .motion_vector_scale((-size.as_vec2()).into())
            .jitter_offset(clip.picture.jitter_px(frame as u64).into())
            .camera(f32::MAX, NEAR_M as f32, 1.0)
            .sharpness(clip.picture.sharpness.amount())
            .reset(frame == 0);
            dispatch.enable_sharpening = dispatch.sharpness > 0.0;

            let stamp = |offset| {
                if let Some((pool, first)) = timestamps {
                    device.cmd_write_timestamp2(
                        commands,
                        vk::PipelineStageFlags2::ALL_COMMANDS,
                        pool,
                        first + offset,
                    );
                }
            };
            stamp(0);
            context.dispatch(dispatch)?;
            stamp(1);
            if timestamps.is_none() {
                transition(device, commands, output, Layout::GENERAL, Layout::GENERAL);
                device.cmd_copy_image_to_buffer(
                    commands,
                    output.handle,
                    Layout::GENERAL,
                    staging.handle,
                    &[output.copy_region(0)],
                );
                transition(device, commands, output, Layout::GENERAL, Layout::GENERAL);
            }
            Ok(())
        })
    }
}

impl Drop for Fsr {
    fn drop(&mut self) {
        // The device is about to go, so there is nothing to do about a failure of either.
        let _ = self.raw.finish();
        // SAFETY: the device is idle, and outlives the context.
        let _ = unsafe { self.context.destroy() };
    }
}

fn create_context(raw: &RawDevice, clip: Clip) -> Result<fsr::Context> {
    let (instance_function, device_function) = fsr_memory::interpose(raw);
    let list_extensions = raw.instance.fp_v1_0().enumerate_device_extension_properties;
    // SAFETY: the scratch buffer has the size FSR asks for, and the context takes ownership of it.
    unsafe {
        let bytes =
            fsr_sys::vk::GetScratchMemorySizeVK(raw.physical.as_raw(), list_extensions as *const _);
        let mut interface = fsr::Interface {
            interface: Default::default(),
            scratch_buffer: ScratchBuffer::new(bytes)?,
        };
        let scratch = interface.scratch_buffer.ptr();
        scratch.write_bytes(0, bytes);
        let code = fsr_sys::vk::GetInterfaceVK(
            &mut interface.interface,
            scratch.cast(),
            bytes,
            raw.instance.handle().as_raw(),
            raw.physical.as_raw(),
            instance_function,
            device_function,
        );
        ensure!(code == fsr_sys::FFX_OK, "FSR 2 refused the device, with code {code:#x}");
        // Clips are exposed already, so FSR's own meter is off: it would only dim bright points more.
        Ok(fsr::Context::new(fsr::ContextDescription {
            interface,
            flags: Flags::ENABLE_HIGH_DYNAMIC_RANGE
                | Flags::ENABLE_DEPTH_INVERTED
                | Flags::ENABLE_DEPTH_INFINITE,
            max_render_size: clip.render_size().into(),
            display_size: clip.display_size.into(),
            device: &fsr::vk::get_device(raw.device.clone()),
            message_callback: None,
        })?)
    }
}

/// Changes a layout, and orders everything before against everything after, the host included.
unsafe fn transition(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    image: &RawImage,
    from: vk::ImageLayout,
    to: vk::ImageLayout,
) {
    let (stages, writes) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_WRITE);
    let accesses = writes | vk::AccessFlags::MEMORY_READ;
    let memory = vk::MemoryBarrier::default().src_access_mask(writes).dst_access_mask(accesses);
    let layout = vk::ImageMemoryBarrier::default()
        .src_access_mask(writes)
        .dst_access_mask(accesses)
        .old_layout(from)
        .new_layout(to)
        .image(image.handle)
        .subresource_range(RawImage::RANGE);
    let later = stages | vk::PipelineStageFlags::HOST;
    // SAFETY: the caller is recording `commands`, and `from` is the image's layout or undefined.
    unsafe {
        device.cmd_pipeline_barrier(
            commands,
            stages,
            later,
            vk::DependencyFlags::empty(),
            &[memory],
            &[],
            &[layout],
        )
    };
}
