//! Feeds the upscaler scenes that are written as functions, and judges it by their true means.

use glam::{UVec2, Vec2, Vec3, Vec4};
use half::f16;
use starlens_engine::camera::NEAR_M;
use starlens_engine::gpu::Format;
use starlens_engine::graph::Runner;
use starlens_engine::upscale::{Inputs, Picture, PictureFrame, Target, Upscaler};

/// What a ray meets.
#[derive(Clone, Copy)]
pub struct Surface {
    pub light: f32,
    pub distance_m: f32,
    pub velocity_px: Vec2,
    pub reactivity: f32,
}

impl Surface {
    /// Grey, opaque, at rest and at infinity.
    pub fn sky(light: f32) -> Self {
        Self { light, distance_m: f32::INFINITY, velocity_px: Vec2::ZERO, reactivity: 0.0 }
    }
}

/// A display-size result.
#[derive(Clone, PartialEq)]
pub struct Pixels {
    pub size: UVec2,
    pub colours: Vec<Vec3>,
}

impl Pixels {
    /// The mean of 8 × 8 samples in each pixel.
    pub fn truth(size: UVec2, scene: impl Fn(Vec2) -> Surface) -> Self {
        let mean = |corner: Vec2| {
            let sum: f64 = grid(UVec2::splat(8))
                .map(|at| f64::from(scene(corner + (at + 0.5) / 8.0).light))
                .sum();
            Vec3::splat((sum / 64.0) as f32)
        };
        Self { size, colours: grid(size).map(mean).collect() }
    }

    pub fn at(&self, x: u32, y: u32) -> Vec3 {
        self.colours[(y * self.size.x + x) as usize]
    }

    pub fn flux(&self) -> f32 {
        self.colours.iter().map(|colour| f64::from(colour.y)).sum::<f64>() as f32
    }

    pub fn rms_from(&self, other: &Self) -> f32 {
        let squares = self.colours.iter().zip(&other.colours).map(|(a, b)| (a.y - b.y).powi(2));
        (squares.sum::<f32>() / self.colours.len() as f32).sqrt()
    }

    /// Whether every channel of every pixel is within a share `tolerance` of `light`.
    pub fn is_flat(&self, light: f32, tolerance: f32) -> bool {
        self.colours.iter().all(|colour| colour.abs_diff_eq(Vec3::splat(light), tolerance * light))
    }
}

/// The top left corner of every pixel, row by row.
pub fn grid(size: UVec2) -> impl Iterator<Item = Vec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y).as_vec2()))
}

pub struct Rig {
    pub upscaler: Upscaler,
    pub frame: PictureFrame,
    pub size: UVec2,
    pub cut: u64,
    /// Multiplies the scene, as the sensor's does.
    pub pre_exposure: f32,
    previous_pre_exposure: f32,
    frames_drawn: u64,
    runner: starlens_tests::Validated<Runner>,
}

impl Rig {
    pub fn new(picture: Picture, width: u32, height: u32) -> Self {
        Self {
            upscaler: Upscaler::default(),
            frame: picture.into(),
            size: UVec2::new(width, height),
            cut: 0,
            pre_exposure: 1.0,
            previous_pre_exposure: 1.0,
            frames_drawn: 0,
            runner: starlens_tests::runner(),
        }
    }

    /// Draws `frames` frames after a cut, and gives the last. The scene takes a position in display
    /// pixels and the frame's number.
    pub fn play(&mut self, frames: u32, scene: impl Fn(Vec2, f32) -> Surface) -> Pixels {
        self.cut += 1;
        (0..frames).map(|frame| self.draw(|at| scene(at, frame as f32))).last().unwrap()
    }

    /// Where the next frame samples the scene, in display pixels.
    pub fn next_samples(&self) -> impl Iterator<Item = Vec2> + use<> {
        let render_size = self.frame.picture.render_size(self.size);
        let jitter_px = self.frame.picture.jitter_px(self.frames_drawn);
        let display_per_render = self.size.as_vec2() / render_size.as_vec2();
        grid(render_size).map(move |at| (at + 0.5 - jitter_px) * display_per_render)
    }

    /// Draws one more frame.
    pub fn draw(&mut self, scene: impl Fn(Vec2) -> Surface) -> Pixels {
        let (picture, size) = (self.frame.picture, self.size);
        let (render_size, jitter_px) =
            (picture.render_size(size), picture.jitter_px(self.frames_drawn));
        let surfaces: Vec<_> = self.next_samples().map(scene).collect();
        self.frames_drawn += 1;

        let graph = self.runner.graph();
        let mut plane = |name, texel: &dyn Fn(&Surface) -> Vec4| {
            let mut image = graph.image(name, Format::Rgba32Float, render_size);
            graph.upload_image(name, &mut image, &surfaces.iter().map(texel).collect::<Vec<_>>());
            image
        };
        let colour = &plane("colour", &|surface| Vec4::splat(surface.light * self.pre_exposure));
        let depth = &plane("depth", &|surface| Vec4::splat(NEAR_M as f32 / surface.distance_m));
        let velocity = plane("velocity", &|surface| {
            (surface.velocity_px / size.as_vec2()).extend(0.0).extend(0.0)
        });
        let reactive = plane("reactive", &|surface| Vec4::splat(surface.reactivity));
        let mut exposure = graph.buffer("exposure", 8);
        graph.upload(
            "exposure",
            &mut exposure,
            0,
            &[self.pre_exposure, self.previous_pre_exposure],
        );
        self.previous_pre_exposure = self.pre_exposure;

        let inputs = Inputs {
            colour,
            depth,
            velocity: Some(&velocity),
            reactive: Some(&reactive),
            exposure: Some(&exposure),
        };
        let target = Target { display_size: size, jitter_px, cut: self.cut, wraps: false };
        let light = self.upscaler.reconstruct(graph, target, &self.frame, &inputs);
        graph.read_back("light", &light);
        self.runner.submit().unwrap();
        self.runner.finish().unwrap();
        let texels: Vec<[f16; 4]> =
            bytemuck::pod_collect_to_vec(self.runner.graph().readback("light").unwrap().bytes);
        Pixels {
            size,
            colours: texels
                .iter()
                .map(|texel| Vec4::from(texel.map(f16::to_f32)).truncate())
                .collect(),
        }
    }
}
