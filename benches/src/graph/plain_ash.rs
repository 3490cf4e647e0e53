//! The frame written by hand: images that never change layout, and one global barrier per level.

#![allow(unsafe_code)]

use anyhow::Result;
use ash::vk;
use glam::UVec2;

use super::{Contender, SIDE, inputs, spirv};
use crate::raw_vulkan::{RawDevice, RawImage};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct Frames {
    raw: RawDevice,
    last: RawImage,
    sets: Vec<vk::DescriptorSet>,
    sampler: vk::Sampler,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl Frames {
    pub fn new(device_name: &str, passes: usize) -> Result<Self> {
        use vk::DescriptorType as Type;
        let mut raw = RawDevice::open(device_name)?;
        let images = (0..=passes)
            .map(|_| raw.image(vk::Format::R32_SFLOAT, UVec2::splat(SIDE)))
            .collect::<Result<Vec<_>>>()?;
        raw.submit(|device, commands| {
            let to_general = |image: &RawImage| {
                vk::ImageMemoryBarrier::default()
                    .image(image.handle)
                    .new_layout(GENERAL)
                    .subresource_range(RawImage::RANGE)
            };
            let (all, barriers) = (
                vk::PipelineStageFlags::ALL_COMMANDS,
                images.iter().map(to_general).collect::<Vec<_>>(),
            );
            // SAFETY: the buffer is recording, and the images are this device's.
            unsafe {
                device.cmd_pipeline_barrier(
                    commands,
                    all,
                    all,
                    Default::default(),
                    &[],
                    &[],
                    &barriers,
                );
                device.cmd_clear_color_image(
                    commands,
                    images[0].handle,
                    GENERAL,
                    &Default::default(),
                    &[RawImage::RANGE],
                );
            }
            barrier(device, commands, all);
            Ok(())
        })?;

        let types =
            [Type::COMBINED_IMAGE_SAMPLER, Type::COMBINED_IMAGE_SAMPLER, Type::STORAGE_IMAGE];
        let slot = |(binding, kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        };
        let slots: Vec<_> = (0..).zip(types).map(slot).collect();
        let sizes = types.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: passes as u32 });
        let (device, code) = (&raw.device, spirv()?);
        // SAFETY: every info outlives its call, and the layout matches the shader.
        unsafe {
            let sampler = device.create_sampler(&Default::default(), None)?;
            let set_layout = device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots),
                None,
            )?;
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&[set_layout]),
                None,
            )?;
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipeline = device
                .create_compute_pipelines(Default::default(), &[info], None)
                .map_err(|(_, error)| error)?[0];
            device.destroy_shader_module(module, None);
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(passes as u32).pool_sizes(&sizes),
                None,
            )?;
            let sets = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default()
                    .descriptor_pool(pool)
                    .set_layouts(&vec![set_layout; passes]),
            )?;
            for (pass, &set) in sets.iter().enumerate() {
                let [a, b] = inputs(pass);
                for ((binding, kind), image) in (0..).zip(types).zip([a, b, pass + 1]) {
                    let info = [vk::DescriptorImageInfo {
                        sampler,
                        image_view: images[image].view,
                        image_layout: GENERAL,
                    }];
                    let write = vk::WriteDescriptorSet::default()
                        .dst_set(set)
                        .dst_binding(binding)
                        .descriptor_type(kind)
                        .image_info(&info);
                    device.update_descriptor_sets(&[write], &[]);
                }
            }
            Ok(Self {
                raw,
                last: images[passes],
                sets,
                sampler,
                set_layout,
                pool,
                layout,
                pipeline,
            })
        }
    }
}

fn barrier(device: &ash::Device, commands: vk::CommandBuffer, stage: vk::PipelineStageFlags) {
    let memory = vk::MemoryBarrier::default()
        .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
        .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
    // SAFETY: the buffer is recording.
    unsafe {
        device.cmd_pipeline_barrier(commands, stage, stage, Default::default(), &[memory], &[], &[])
    };
}

impl Contender for Frames {
    fn frame(&mut self) -> Result<()> {
        const COMPUTE: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;
        self.raw.submit(|device, commands| {
            // SAFETY: the buffer is recording, and all that it names lives as long as `self`.
            unsafe {
                device.cmd_bind_pipeline(commands, COMPUTE, self.pipeline);
                for (pass, &set) in self.sets.iter().enumerate() {
                    // The second branch needs nothing of the first.
                    if pass % 4 != 2 {
                        barrier(device, commands, vk::PipelineStageFlags::COMPUTE_SHADER);
                    }
                    device.cmd_bind_descriptor_sets(commands, COMPUTE, self.layout, 0, &[set], &[]);
                    device.cmd_dispatch(commands, 1, 1, 1);
                }
            }
            Ok(())
        })
    }

    fn drain(&mut self) -> Result<()> {
        self.raw.finish()
    }

    fn result(&mut self) -> Result<f32> {
        self.frame()?;
        let buffer = self.raw.host_buffer((4 * SIDE * SIDE) as usize)?;
        self.raw.submit(|device, commands| {
            barrier(device, commands, vk::PipelineStageFlags::ALL_COMMANDS);
            // SAFETY: the buffer is recording, and is large enough for the image.
            unsafe {
                device.cmd_copy_image_to_buffer(
                    commands,
                    self.last.handle,
                    GENERAL,
                    buffer.handle,
                    &[self.last.copy_region(0)],
                )
            };
            barrier(
                device,
                commands,
                vk::PipelineStageFlags::ALL_COMMANDS | vk::PipelineStageFlags::HOST,
            );
            Ok(())
        })?;
        self.raw.with_bytes(buffer, |bytes| bytemuck::pod_read_unaligned(&bytes[..4]))
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        let _ = self.raw.finish();
        let device = &self.raw.device;
        // SAFETY: the device is idle, and is destroyed after this.
        unsafe {
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
            device.destroy_sampler(self.sampler, None);
        }
    }
}
