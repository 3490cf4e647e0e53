//! What the scene pass gives the upscaler: depth order, velocity and reactive coverage.

use glam::{DVec3, UVec2, Vec2};
use half::f16;
use starlens_engine::camera::{Camera, Projection, Viewpoint};
use starlens_engine::files::Assets;
use starlens_engine::graph::{Graph, Runner};
use starlens_engine::scene::{Layer, Layout, ScenePass};
use starlens_engine::shader_struct;
use starlens_tests::{Validated, runner_with};

const VERTEX: &str = r#"#version 460
#include <params>
#include "common/camera.glsl"
void main() {
    vec2 corner = vec2(ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1);
    gl_Position = vec4(corner * sheet.distance_m, NEAR_M, sheet.distance_m);
}"#;

const FRAGMENT: &str = r#"#version 460
#include "scene/outputs.glsl"
void main() {
    Surface surface = empty_surface();
    surface.opacity = sheet.opacity;
    surface.reactivity = sheet.reactivity;
    surface.motion_uv = sheet.motion_uv;
    write_surface(surface);
}"#;

shader_struct! {
    /// A plane that fills the picture.
    struct Sheet {
        motion_uv: Vec2,
        distance_m: f32,
        opacity: f32,
        reactivity: f32,
    }
}

fn sheet(distance_m: f32, opacity: f32, reactivity: f32, motion_u: f32) -> Sheet {
    Sheet { motion_uv: Vec2::new(motion_u, 0.0), distance_m, opacity, reactivity }
}

struct Stage {
    runner: Validated<Runner>,
    layout: Layout,
}

impl Stage {
    fn new() -> Self {
        let assets = Assets::shipped().with_text("shaders-glsl/sheet.vert", "sheet.vert", VERTEX);
        let assets = assets.with_text("shaders-glsl/sheet.frag", "sheet.frag", FRAGMENT);
        let layout = Layout::load(&assets, "data/layouts/temporal.toml").unwrap();
        Self { runner: runner_with(assets), layout }
    }

    /// Draws sheets in order, and gives a pixel's horizontal velocity and its reactivity.
    fn draw(&mut self, sheets: &[(Layer, Sheet)]) -> (f32, f32) {
        let camera = Camera::looking(
            DVec3::ZERO,
            DVec3::X,
            DVec3::Y,
            Projection::Perspective { fov_rad: 1.0 },
        );
        let viewpoint = Viewpoint::still(camera, UVec2::splat(2));
        let graph = self.runner.graph();
        let mut pass = ScenePass::begin(graph, &self.layout, &viewpoint, false);
        for &(layer, sheet) in sheets {
            pass.draw("sheet", "sheet.vert", "sheet.frag", layer)
                .params("sheet", sheet)
                .vertices(3, 1);
        }
        let attachments = pass.finish();
        for row in ["velocity", "reactive"] {
            graph.read_back(row, &attachments.get(row).unwrap());
        }
        self.runner.submit().unwrap();
        self.runner.finish().unwrap();
        let graph: &Graph = self.runner.graph();
        let velocity: &[f16] = bytemuck::cast_slice(graph.readback("velocity").unwrap().bytes);
        (velocity[0].to_f32(), f32::from(graph.readback("reactive").unwrap().bytes[0]) / 255.0)
    }
}

#[test]
fn depth_orders_surfaces_ten_parts_in_a_million_apart_from_5_cm_to_ten_million_km() {
    let mut stage = Stage::new();
    for distance_m in [0.05, 0.3, 7.0, 1e3, 4e5, 6.4e6, 3.8e8, 1e10] {
        let near = (Layer::Opaque, sheet(distance_m, 1.0, 0.0, 0.25));
        let far = (Layer::Opaque, sheet(distance_m * 1.000_01, 1.0, 0.0, 0.5));
        assert_eq!(
            [stage.draw(&[near, far]).0, stage.draw(&[far, near]).0],
            [0.25; 2],
            "at {distance_m} m"
        );
    }
}

#[test]
fn solids_replace_reactivity_and_veils_unite_it() {
    let mut stage = Stage::new();
    let veil = |opacity| (Layer::Translucent, sheet(100.0, opacity, opacity, 0.0));
    let solid = |reactivity| (Layer::Opaque, sheet(10.0, 1.0, reactivity, 0.0));
    let cases = [
        (vec![veil(0.5), veil(0.4)], 1.0 - 0.5 * 0.6),
        (vec![veil(0.9), solid(0.0)], 0.0),
        (vec![veil(0.9), solid(0.3)], 0.3),
        (vec![solid(0.0), veil(0.9)], 0.0),
    ];
    for (sheets, expected) in cases {
        let (_, reactivity) = stage.draw(&sheets);
        assert!((reactivity - expected).abs() < 0.01, "{reactivity} for {sheets:?}");
    }
}

#[test]
fn an_overlay_rejects_history_and_leaves_the_velocity_beneath_it() {
    let ground = (Layer::Opaque, sheet(10.0, 1.0, 0.0, 0.25));
    let mut stage = Stage::new();
    for opacity in [0.0, 0.5, 1.0] {
        assert_eq!(
            stage.draw(&[ground, (Layer::Overlay, sheet(1.0, opacity, 0.0, 0.5))]),
            (0.25, 1.0)
        );
    }
}
