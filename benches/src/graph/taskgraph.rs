//! The frame on vulkano-taskgraph, at its fastest: unchecked commands, and the pipeline bound once.

#![allow(unsafe_code)]

use std::sync::Arc;

use anyhow::{Context, Result};
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::device::{Device, DeviceCreateInfo, DeviceFeatures, Queue, QueueCreateInfo};
use vulkano::format::Format;
use vulkano::image::sampler::Sampler;
use vulkano::image::view::ImageView;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage};
use vulkano::instance::Instance;
use vulkano::memory::allocator::{AllocationCreateInfo, DeviceLayout, MemoryTypeFilter};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{
    ComputePipeline, Pipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo,
};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};
use vulkano_taskgraph::command_buffer::{
    ClearColorImageInfo, CopyImageToBufferInfo, RecordingCommandBuffer,
};
use vulkano_taskgraph::graph::{CompileInfo, ExecutableTaskGraph, TaskGraph};
use vulkano_taskgraph::resource::ImageLayoutType::Optimal;
use vulkano_taskgraph::resource::{AccessTypes, Flight, HostAccessType, Resources};
use vulkano_taskgraph::{Id, QueueFamilyType, Task, TaskContext, TaskResult, resource_map};

use super::{Contender, SIDE, inputs, spirv};

/// What is made before any frame.
pub struct Scene {
    queue: Arc<Queue>,
    resources: Arc<Resources>,
    flight: Id<Flight>,
    images: Vec<Id<Image>>,
    sets: Vec<Arc<DescriptorSet>>,
    pipeline: Arc<ComputePipeline>,
}

impl Scene {
    pub fn new(device_name: &str, passes: usize) -> Result<Self> {
        let instance = Instance::new(vulkano::VulkanLibrary::new()?, Default::default())?;
        let mut adapters = instance.enumerate_physical_devices()?;
        let adapter = adapters
            .find(|adapter| adapter.properties().device_name == device_name)
            .context("vulkano lacks the device")?;
        let enabled_features = DeviceFeatures { synchronization2: true, ..DeviceFeatures::empty() };
        let info = DeviceCreateInfo {
            queue_create_infos: vec![QueueCreateInfo::default()],
            enabled_features,
            ..Default::default()
        };
        let (device, mut queues) = Device::new(adapter, info)?;
        let resources = Resources::new(&device, &Default::default());

        // SAFETY: the words came from shaderc.
        let module =
            unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(&spirv()?)) }?;
        let stage =
            PipelineShaderStageCreateInfo::new(module.entry_point("main").context("no main")?);
        let layout = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage])
            .into_pipeline_layout_create_info(device.clone())?;
        let layout = PipelineLayout::new(device.clone(), layout)?;
        let pipeline = ComputePipeline::new(
            device.clone(),
            None,
            ComputePipelineCreateInfo::stage_layout(stage, layout.clone()),
        )?;

        let usage = ImageUsage::SAMPLED
            | ImageUsage::STORAGE
            | ImageUsage::TRANSFER_SRC
            | ImageUsage::TRANSFER_DST;
        let info = ImageCreateInfo {
            format: Format::R32_SFLOAT,
            extent: [SIDE, SIDE, 1],
            usage,
            ..Default::default()
        };
        let images = (0..=passes)
            .map(|_| resources.create_image(info.clone(), Default::default()))
            .collect::<Result<Vec<_>, _>>()?;
        let view = |&id| Ok(ImageView::new_default(resources.image(id)?.image().clone())?);
        let views = images.iter().map(view).collect::<Result<Vec<_>>>()?;
        let sampler = Sampler::new(device.clone(), Default::default())?;
        let allocator = Arc::new(StandardDescriptorSetAllocator::new(device, Default::default()));
        let set = |pass| {
            let sampled = |binding: usize| {
                WriteDescriptorSet::image_view_sampler(
                    binding as u32,
                    views[inputs(pass)[binding]].clone(),
                    sampler.clone(),
                )
            };
            let writes = [
                sampled(0),
                sampled(1),
                WriteDescriptorSet::image_view(2, views[pass + 1].clone()),
            ];
            DescriptorSet::new(allocator.clone(), layout.set_layouts()[0].clone(), writes, [])
        };
        let sets = (0..passes).map(set).collect::<Result<_, _>>()?;

        let (queue, flight) = (queues.next().context("no queue")?, resources.create_flight(2)?);
        let zero = |commands: &mut RecordingCommandBuffer<'_>, _: &mut TaskContext<'_>| {
            // SAFETY: the access is declared below.
            unsafe {
                commands.clear_color_image(&ClearColorImageInfo {
                    image: images[0],
                    ..Default::default()
                })
            }
            .map(drop)
            .map_err(Into::into)
        };
        // SAFETY: nothing else is running on this device.
        unsafe {
            vulkano_taskgraph::execute(
                &queue,
                &resources,
                flight,
                zero,
                [],
                [],
                [(images[0], AccessTypes::CLEAR_TRANSFER_WRITE, Optimal)],
            )
        }?;
        Ok(Self { queue, resources, flight, images, sets, pipeline })
    }

    fn compile(&self) -> Result<ExecutableTaskGraph<Self>> {
        let mut graph =
            TaskGraph::new(&self.resources, self.sets.len() as u32, self.images.len() as u32);
        let mut nodes = Vec::with_capacity(self.sets.len());
        for pass in 0..self.sets.len() {
            let [a, b] = inputs(pass);
            let distinct = [Some(a), (a != b).then_some(b)].into_iter().flatten();
            let mut node = graph.create_task_node("step", QueueFamilyType::Compute, Step(pass));
            for input in distinct.clone() {
                node.image_access(
                    self.images[input],
                    AccessTypes::COMPUTE_SHADER_SAMPLED_READ,
                    Optimal,
                );
            }
            nodes.push(
                node.image_access(
                    self.images[pass + 1],
                    AccessTypes::COMPUTE_SHADER_STORAGE_WRITE,
                    Optimal,
                )
                .build(),
            );
            for writer in distinct.filter_map(|input| input.checked_sub(1)) {
                graph.add_edge(nodes[writer], nodes[pass])?;
            }
        }
        // SAFETY: an edge orders every two nodes that share an image, unless both only read it.
        let compiled = unsafe {
            graph.compile(&CompileInfo {
                queues: &[&self.queue],
                flight_id: self.flight,
                ..Default::default()
            })
        };
        compiled.map_err(|error| anyhow::anyhow!("{error}"))
    }
}

struct Step(usize);

impl Task for Step {
    type World = Scene;

    unsafe fn execute(
        &self,
        commands: &mut RecordingCommandBuffer<'_>,
        _: &mut TaskContext<'_>,
        scene: &Scene,
    ) -> TaskResult {
        // SAFETY: the node declares its images. All nodes share one command buffer, which step 0 begins.
        unsafe {
            if self.0 == 0 {
                commands.bind_pipeline_compute_unchecked(&scene.pipeline);
            }
            let sets = [scene.sets[self.0].as_raw()];
            commands.as_raw().bind_descriptor_sets_unchecked(
                PipelineBindPoint::Compute,
                scene.pipeline.layout(),
                0,
                &sets,
                &[],
            );
            commands.dispatch_unchecked([1; 3]);
        }
        Ok(())
    }
}

pub struct Frames<'a> {
    scene: &'a Scene,
    /// `None` if it is built and compiled every frame.
    compiled: Option<ExecutableTaskGraph<Scene>>,
}

impl<'a> Frames<'a> {
    pub fn rebuilt(scene: &'a Scene) -> Self {
        Self { scene, compiled: None }
    }

    pub fn compiled(scene: &'a Scene) -> Result<Self> {
        Ok(Self { scene, compiled: Some(scene.compile()?) })
    }
}

impl Contender for Frames<'_> {
    fn frame(&mut self) -> Result<()> {
        let scene = self.scene;
        scene.resources.flight(scene.flight)?.wait(None)?;
        let graph = match &self.compiled {
            Some(graph) => graph,
            None => &scene.compile()?,
        };
        // SAFETY: no other graph is running, and the flight's oldest frame is done.
        Ok(unsafe { graph.execute(resource_map!(graph)?, scene, || {}) }?)
    }

    fn drain(&mut self) -> Result<()> {
        Ok(self.scene.queue.with(|mut queue| queue.wait_idle())?)
    }

    fn result(&mut self) -> Result<f32> {
        self.frame()?;
        let Scene { queue, resources, flight, images, .. } = self.scene;
        let info = BufferCreateInfo { usage: BufferUsage::TRANSFER_DST, ..Default::default() };
        let on_host = AllocationCreateInfo {
            memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS,
            ..Default::default()
        };
        let layout = DeviceLayout::new_sized::<[f32; (SIDE * SIDE) as usize]>();
        let (src_image, dst_buffer): (_, Id<Buffer>) =
            (images[images.len() - 1], resources.create_buffer(info, on_host, layout)?);
        let mut texel = 0.0;
        // SAFETY: each task declares what it touches, and the queue is idle before the host reads.
        unsafe {
            let copy = |commands: &mut RecordingCommandBuffer<'_>, _: &mut TaskContext<'_>| {
                commands.copy_image_to_buffer(&CopyImageToBufferInfo {
                    src_image,
                    dst_buffer,
                    ..Default::default()
                })?;
                Ok(())
            };
            let (to, from) = (
                (dst_buffer, AccessTypes::COPY_TRANSFER_WRITE),
                (src_image, AccessTypes::COPY_TRANSFER_READ, Optimal),
            );
            resources.flight(*flight)?.wait(None)?;
            vulkano_taskgraph::execute(
                queue,
                resources,
                *flight,
                copy,
                [(dst_buffer, HostAccessType::Read)],
                [to],
                [from],
            )?;
            queue.with(|mut queue| queue.wait_idle())?;
            let read = |_: &mut RecordingCommandBuffer<'_>, context: &mut TaskContext<'_>| {
                texel = *context.read_buffer::<f32>(dst_buffer, ..4)?;
                Ok(())
            };
            resources.flight(*flight)?.wait(None)?;
            vulkano_taskgraph::execute(
                queue,
                resources,
                *flight,
                read,
                [(dst_buffer, HostAccessType::Read)],
                [],
                [],
            )?;
        }
        Ok(texel)
    }
}
