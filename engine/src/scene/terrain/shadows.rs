//! Nested height maps about the eye, which rays toward the Sun are marched through.
//!
//! They lie on the stereographic chart about the nearest face of the cube, which has no edge
//! within sight. Each level has twice the texel of the one before, and moves in whole strides, so
//! a texel always samples the same ground.

use glam::{DMat3, DVec2, DVec3, Mat3, UVec2, Vec2};

use super::patches::face_axes;
use super::{ReliefInputs, Site};
use crate::gpu::{Format, ImageDesc};
use crate::graph::{Graph, Image};
use crate::shader_struct;

const LEVELS: usize = 24;
/// A level has a texel across for every two rows of the display, within these bounds.
const TEXELS: [u32; 2] = [64, 512];
/// A level moves by this share of its width.
const STRIDE: f64 = 1.0 / 16.0;
const FINEST_TEXEL_M: f64 = 0.015;

shader_struct! {
    /// The stack, for `chart.glsl`. Level 0 is the coarsest.
    pub(crate) struct StackParams {
        chart_from_body: Mat3,
        /// The ground under the eye, on the chart.
        origin: Vec2,
        coarsest_texel: f32,
        finest_level: f32,
        /// That ground in each level, in texels from its corner.
        origins: [Vec2; LEVELS],
    }

    /// The levels that have moved.
    struct StaleLevels {
        levels: [u32; LEVELS],
    }
}

/// What each level holds: the face of its chart, and its middle in strides.
#[derive(Debug, Default)]
pub(super) struct Stack([Option<(u8, DVec2)>; LEVELS]);

impl Stack {
    /// Brings up to date the levels that the eye is near enough to need.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        site: &Site,
        inputs: &ReliefInputs,
        display_rows: u32,
    ) -> (Image, StackParams) {
        let texels = (display_rows / 2).next_multiple_of(32).clamp(TEXELS[0], TEXELS[1]);
        let desc = ImageDesc::new(Format::R32Float, UVec2::splat(texels)).layers(LEVELS as u32);
        let mut heights = graph.kept_image("terrain.stack", desc);
        if graph.is_new(&heights) {
            *self = Self::default();
        }
        let (ground, distance) = site.eye.normalize_and_length();
        let nearness = |face: &u8| face_axes(*face)[0].dot(ground);
        let face = (0..6).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(0);
        let [outward, across, along] = face_axes(face);
        let chart_from_body = DMat3::from_cols(across, along, outward).transpose();
        let DVec3 { x, y, z } = chart_from_body * ground;
        let origin = DVec2::new(x, y) / (1.0 + z);

        // A step on the chart is about half as long as the same step on the globe.
        let (width, radius_m) = (f64::from(texels), site.radii_m.x);
        let coarsest_texel = 4.0 / width;
        let clearance_m = (distance - 1.0) * radius_m - site.ground_m;
        let finest_texel = 0.5 * (1.5 * clearance_m / width).max(FINEST_TEXEL_M) / radius_m;
        let finest_level = (coarsest_texel / finest_texel).log2().clamp(0.0, LEVELS as f64 - 1.0);
        let mut stack = StackParams {
            chart_from_body: chart_from_body.as_mat3(),
            origin: origin.as_vec2(),
            coarsest_texel: coarsest_texel as f32,
            finest_level: finest_level as f32,
            origins: [Vec2::ZERO; LEVELS],
        };
        let (mut stale, mut stale_count) = (StaleLevels { levels: [0; LEVELS] }, 0);
        for level in 0..=finest_level.ceil() as usize {
            let in_strides = origin * f64::from(1 << level) / (coarsest_texel * width * STRIDE);
            let middle = in_strides.round();
            stack.origins[level] = (((in_strides - middle) * STRIDE + 0.5) * width).as_vec2();
            if self.0[level].replace((face, middle)) != Some((face, middle)) {
                stale.levels[stale_count] = level as u32;
                stale_count += 1;
            }
        }
        inputs
            .bind(graph.compute("terrain.stack", "scene/terrain/stack.comp"))
            .params("stack", stack)
            .params("stale", stale)
            .modify("stack_heights", &mut heights)
            .only_if(stale_count > 0)
            .dispatch_over(UVec2::splat(texels).extend(stale_count.max(1) as u32));
        (heights, stack)
    }
}
