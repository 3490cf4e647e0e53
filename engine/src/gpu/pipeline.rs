//! Compute and raster pipelines, and the driver's cache of them.

use ash::vk;

use super::{Blend, DepthUse, DescriptorKind, DrawState, Format, Gpu, GpuError, MOST_ATTACHMENTS};
use crate::files::DiskCache;

const CACHE_KIND: &str = "pipelines";

/// The attachments that a raster pipeline draws into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TargetFormats {
    pub colours: [Option<Format>; MOST_ATTACHMENTS],
    pub depth: Option<Format>,
    pub samples: u32,
}

/// A pipeline whose bindings are numbered from 0 in one pushed descriptor set.
pub struct Pipeline {
    gpu: Gpu,
    pub(super) raw: vk::Pipeline,
    pub(super) layout: vk::PipelineLayout,
    pub(super) bind_point: vk::PipelineBindPoint,
    set_layout: vk::DescriptorSetLayout,
    modules: Vec<vk::ShaderModule>,
}

/// The driver's compiled pipelines, kept on disk between runs.
pub struct PipelineCache {
    gpu: Gpu,
    raw: vk::PipelineCache,
    disk: DiskCache,
}

impl PipelineCache {
    pub fn load(gpu: &Gpu, disk: DiskCache) -> Result<Self, GpuError> {
        let saved = disk.read(CACHE_KIND, Self::key(gpu)).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&saved);
        // SAFETY: the checksum shows that the data is as a driver gave it, and a driver ignores another's.
        let raw =
            gpu.0.adopt(unsafe { gpu.0.raw.create_pipeline_cache(&info, None) }?, "pipeline cache");
        Ok(Self { gpu: gpu.clone(), raw, disk })
    }

    pub fn save(&self) {
        // SAFETY: the cache is alive, and synchronises itself.
        if let Ok(data) = unsafe { self.gpu.0.raw.get_pipeline_cache_data(self.raw) } {
            self.disk.write(CACHE_KIND, Self::key(&self.gpu), &data);
        }
    }

    fn key(gpu: &Gpu) -> u128 {
        u128::from_le_bytes(gpu.0.properties.pipeline_cache_uuid)
    }

    pub fn compute(
        &self,
        name: &str,
        spirv: &[u32],
        bindings: &[DescriptorKind],
    ) -> Result<Pipeline, GpuError> {
        let mut pipeline =
            Pipeline::empty(&self.gpu, name, vk::PipelineBindPoint::COMPUTE, bindings)?;
        let stage = pipeline.stage(name, vk::ShaderStageFlags::COMPUTE, spirv)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(pipeline.layout);
        // SAFETY: the layout was reflected from the module.
        let made = unsafe { self.gpu.0.raw.create_compute_pipelines(self.raw, &[info], None) };
        pipeline.raw = self.gpu.0.adopt(made.map_err(|(_, error)| error)?[0], name);
        Ok(pipeline)
    }

    pub fn raster(
        &self,
        name: &str,
        [vertex, fragment]: [&[u32]; 2],
        bindings: &[DescriptorKind],
        state: &DrawState,
        targets: &TargetFormats,
    ) -> Result<Pipeline, GpuError> {
        let mut pipeline =
            Pipeline::empty(&self.gpu, name, vk::PipelineBindPoint::GRAPHICS, bindings)?;
        let stages = [
            pipeline.stage(name, vk::ShaderStageFlags::VERTEX, vertex)?,
            pipeline.stage(name, vk::ShaderStageFlags::FRAGMENT, fragment)?,
        ];
        let colours: Vec<_> =
            targets.colours.iter().flatten().map(|format| format.vulkan()).collect();
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colours)
            .depth_attachment_format(targets.depth.map_or(vk::Format::UNDEFINED, Format::vulkan));
        let no_vertex_buffers = vk::PipelineVertexInputStateCreateInfo::default();
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(targets.samples));
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(state.depth != DepthUse::Ignore)
            .depth_write_enable(state.depth == DepthUse::TestAndWrite)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let blends = state.blends.map(blend_state);
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends[..colours.len()]);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&no_vertex_buffers)
            .input_assembly_state(&triangles)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(pipeline.layout)
            .push_next(&mut rendering);
        // SAFETY: the layout was reflected from the modules, and the graph has checked that the
        // device can draw into and blend these formats.
        let made = unsafe { self.gpu.0.raw.create_graphics_pipelines(self.raw, &[info], None) };
        pipeline.raw = self.gpu.0.adopt(made.map_err(|(_, error)| error)?[0], name);
        Ok(pipeline)
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        // SAFETY: only pipeline creation uses it, and that borrows `self`.
        unsafe { self.gpu.0.raw.destroy_pipeline_cache(self.raw, None) };
    }
}

impl Pipeline {
    /// A layout with no pipeline yet. Handles start null, so dropping it cleans up at any point.
    fn empty(
        gpu: &Gpu,
        name: &str,
        bind_point: vk::PipelineBindPoint,
        bindings: &[DescriptorKind],
    ) -> Result<Self, GpuError> {
        let stages = match bind_point {
            vk::PipelineBindPoint::COMPUTE => vk::ShaderStageFlags::COMPUTE,
            _ => vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT,
        };
        let slot = |(number, &kind)| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(number)
                .descriptor_type(descriptor_type(kind))
                .descriptor_count(1)
                .stage_flags(stages)
        };
        let slots: Vec<_> = (0..).zip(bindings).map(slot).collect();
        let set = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR)
            .bindings(&slots);
        let (raw, layout, set_layout) = Default::default();
        let mut pipeline =
            Self { gpu: gpu.clone(), raw, layout, bind_point, set_layout, modules: Vec::new() };
        // SAFETY: the infos are complete and outlive the calls.
        unsafe {
            pipeline.set_layout =
                gpu.0.adopt(gpu.0.raw.create_descriptor_set_layout(&set, None)?, name);
            let sets = [pipeline.set_layout];
            let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            pipeline.layout = gpu.0.adopt(gpu.0.raw.create_pipeline_layout(&layout, None)?, name);
        }
        Ok(pipeline)
    }

    fn stage(
        &mut self,
        name: &str,
        stage: vk::ShaderStageFlags,
        spirv: &[u32],
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>, GpuError> {
        let info = vk::ShaderModuleCreateInfo::default().code(spirv);
        // SAFETY: the words came from shaderc.
        let module =
            self.gpu.0.adopt(unsafe { self.gpu.0.raw.create_shader_module(&info, None) }?, name);
        self.modules.push(module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        let (raw, layout, set_layout) = (self.raw, self.layout, self.set_layout);
        let modules = std::mem::take(&mut self.modules);
        // SAFETY: `retire` waits for every submission that could name them; null handles are ignored.
        self.gpu.0.retire(move |device| unsafe {
            device.raw.destroy_pipeline(raw, None);
            device.raw.destroy_pipeline_layout(layout, None);
            device.raw.destroy_descriptor_set_layout(set_layout, None);
            modules.into_iter().for_each(|module| device.raw.destroy_shader_module(module, None));
        });
    }
}

pub(super) fn descriptor_type(kind: DescriptorKind) -> vk::DescriptorType {
    match kind {
        DescriptorKind::SampledImage => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        DescriptorKind::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
        DescriptorKind::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
        DescriptorKind::StorageBuffer => vk::DescriptorType::STORAGE_BUFFER,
    }
}

fn blend_state(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    use vk::{BlendFactor as Factor, BlendOp as Op, ColorComponentFlags as Mask};
    let colour = Mask::R | Mask::G | Mask::B;
    let plain = vk::PipelineColorBlendAttachmentState::default();
    let (source, destination, op, mask) = match blend {
        Blend::Replace => return plain.color_write_mask(Mask::RGBA),
        Blend::Keep => return plain,
        Blend::Over => (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA, Op::ADD, Mask::RGBA),
        Blend::Mix => (Factor::SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA, Op::ADD, colour),
        Blend::Add => (Factor::ONE, Factor::ONE, Op::ADD, colour),
        Blend::Max => (Factor::ONE, Factor::ONE, Op::MAX, Mask::RGBA),
    };
    plain
        .blend_enable(true)
        .src_color_blend_factor(source)
        .dst_color_blend_factor(destination)
        .color_blend_op(op)
        .src_alpha_blend_factor(source)
        .dst_alpha_blend_factor(destination)
        .alpha_blend_op(op)
        .color_write_mask(mask)
}
