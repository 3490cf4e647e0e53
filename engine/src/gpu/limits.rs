//! What a device allows.

use ash::vk;

use super::adapter::Features;

/// The bounds of a device that pictures, layouts and shaders must keep to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The longest side of a flat image.
    pub max_image_size: u32,
    /// The most samples that colour and depth attachments both allow.
    pub max_samples: u32,
    /// The most colour attachments of one pass.
    pub max_attachments: u32,
    /// The largest buffer that a shader can bind.
    pub max_storage_buffer_bytes: u64,
    /// The largest single allocation.
    pub max_allocation_bytes: u64,
    /// The most workgroups of one dispatch, on each axis.
    pub max_workgroups: [u32; 3],
    /// What the offset of a parameter block must be a multiple of.
    pub params_alignment_bytes: u64,
    /// The most uniform blocks of one shader. Further parameters go in read-only buffers.
    pub max_uniform_blocks: u32,
    /// The most invocations of one workgroup, in all and on each axis.
    pub max_invocations: (u32, [u32; 3]),
    /// The most `shared` memory of one workgroup.
    pub max_shared_bytes: u64,
    /// Whether shaders may compute in half floats. They see it as the macro `HAS_FLOAT16`.
    pub has_float16: bool,
    /// Whether shaders may compute in 8 and 16-bit integers.
    pub has_small_integers: bool,
    /// Whether shaders may use 64-bit atomics on buffers.
    pub has_int64_atomics: bool,
}

impl Limits {
    /// Those of a usual desktop GPU, for planning without one.
    pub const TYPICAL: Self = Self {
        max_image_size: 16_384,
        max_samples: 8,
        max_attachments: 8,
        max_storage_buffer_bytes: u32::MAX as u64,
        max_allocation_bytes: u32::MAX as u64,
        max_workgroups: [65_535; 3],
        params_alignment_bytes: 64,
        max_uniform_blocks: 15,
        max_invocations: (1024, [1024, 1024, 64]),
        max_shared_bytes: 32 << 10,
        has_float16: true,
        has_small_integers: true,
        has_int64_atomics: true,
    };

    pub(super) fn new(
        properties: &vk::PhysicalDeviceProperties,
        features: &Features,
        max_allocation_bytes: u64,
    ) -> Self {
        // Lavapipe of the age of Mesa 22.3 inlines uniforms (lvp_inline_uniforms.c). It compiles a
        // shader again whenever one changes, and writes out of bounds for a fourth block.
        let is_old_lavapipe = properties.vendor_id == vk::VendorId::MESA.as_raw() as u32
            && properties.api_version < vk::make_api_version(0, 1, 3, 255);
        let limits = &properties.limits;
        let samples =
            limits.framebuffer_color_sample_counts & limits.framebuffer_depth_sample_counts;
        Self {
            max_image_size: limits.max_image_dimension2_d,
            max_samples: 1 << samples.as_raw().ilog2(),
            max_attachments: limits.max_color_attachments,
            max_storage_buffer_bytes: limits.max_storage_buffer_range.into(),
            max_allocation_bytes,
            max_workgroups: limits.max_compute_work_group_count,
            params_alignment_bytes: limits
                .min_uniform_buffer_offset_alignment
                .max(limits.min_storage_buffer_offset_alignment),
            max_uniform_blocks: if is_old_lavapipe {
                0
            } else {
                limits.max_per_stage_descriptor_uniform_buffers
            },
            max_invocations: (
                limits.max_compute_work_group_invocations,
                limits.max_compute_work_group_size,
            ),
            max_shared_bytes: limits.max_compute_shared_memory_size.into(),
            has_float16: features.v1_2.shader_float16 == vk::TRUE,
            has_small_integers: features.v1_2.shader_int8 & features.v1_0.shader_int16 == vk::TRUE,
            has_int64_atomics: features.v1_2.shader_buffer_int64_atomics == vk::TRUE,
        }
    }
}
