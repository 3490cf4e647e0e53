//! The render and display grids, and the tiles that workgroups cut them into.

use glam::{IVec2, UVec2, Vec2};

use super::{Sharpness, Target, spatial};
use crate::gpu::Sampler;
use crate::graph::{Compute, ShaderPass};
use crate::shader_struct;

shader_struct! {
    /// Both pixel grids of one frame.
    pub(super) struct Grids {
        pub render_size: IVec2,
        pub display_size: IVec2,
        pub render_texel: Vec2,
        pub display_texel: Vec2,
        pub render_per_display: Vec2,
        pub jitter_px: Vec2,
        pub sharpness: f32,
        /// From render pixels to uv in an image of 2 × 2 blocks, which may overhang by a pixel.
        pub block_uv_per_px: Vec2,
        /// 1 if the picture's sides meet.
        pub wraps: u32,
    }
}

impl Grids {
    pub fn new(
        render_size: UVec2,
        Target { display_size, jitter_px, wraps, .. }: Target,
        sharpness: Sharpness,
    ) -> Self {
        Self {
            render_size: render_size.as_ivec2(),
            display_size: display_size.as_ivec2(),
            render_texel: render_size.as_vec2().recip(),
            display_texel: display_size.as_vec2().recip(),
            render_per_display: render_size.as_vec2() / display_size.as_vec2(),
            jitter_px,
            sharpness: sharpness.amount(),
            block_uv_per_px: (2 * spatial::blocks(render_size)).as_vec2().recip(),
            wraps: wraps.into(),
        }
    }

    /// How images on either grid are read.
    pub fn sampler(&self) -> Sampler {
        Sampler::CLAMP.wrapping_if(self.wraps != 0)
    }
}

/// The shape of a workgroup in `upscale/tile.glsl`.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    size: UVec2,
    rim: u32,
    threads: u32,
}

impl Tile {
    // With its rim, each nearly fills whole rounds of its threads. Each was the fastest tried on an H100.
    pub const ANALYSIS: Self = Self { size: UVec2::new(16, 12), rim: 1, threads: 256 };
    pub const SHARPENED: Self = Self { size: UVec2::new(16, 19), rim: 1, threads: 128 };
    pub const PLAIN: Self = Self { size: UVec2::new(16, 16), rim: 0, threads: 128 };

    pub fn dispatch(self, pass: ShaderPass<Compute>, image_size: IVec2) {
        pass.define("TILE_WIDTH", self.size.x)
            .define("TILE_HEIGHT", self.size.y)
            .define("TILE_RIM", self.rim)
            .define("TILE_THREADS", self.threads)
            .dispatch_groups((image_size.as_uvec2() + self.size - 1) / self.size);
    }
}
