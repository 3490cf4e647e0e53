//! Draws the bodies alone through the scene pass, and reads the attachments back.

use glam::{DVec2, DVec3, DVec4, UVec2};
use half::f16;
use starlens::observatory::{Loading, Observatory, Scenery};
use starlens::view::View;
use starlens_engine::camera::Viewpoint;
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Format, ImageDesc};
use starlens_engine::graph::{Graph, Runner};
use starlens_engine::scene::bodies::{Bodies, BodiesFrame};
use starlens_engine::scene::{DEPTH_ROW, Layout, ScenePass};
use starlens_engine::sensor::Exposure;
use starlens_engine::upscale::{Edges, Picture, Scale};
use starlens_tests::Validated;

pub struct Studio {
    pub runner: Validated<Runner>,
    pub bodies: Bodies,
    scenery: Scenery,
    layout: Layout,
    pub pre_exposure: f32,
    pub enhanced: bool,
}

/// One picture's attachments.
pub struct Shot {
    pub viewpoint: Viewpoint,
    /// In cd/m², and how much of the sky is covered.
    pub light: Vec<DVec4>,
    /// Motion in uv, and 1 / distance.
    pub motion: Vec<DVec4>,
    pub depth: Vec<f32>,
    pub reactive: Vec<u8>,
}

impl Studio {
    pub fn new() -> Self {
        let assets = Assets::shipped();
        Self {
            runner: starlens_tests::runner(),
            bodies: Bodies::default(),
            scenery: Scenery::new(&assets, Loading::Blocking),
            layout: Layout::load(&assets, "data/layouts/temporal.toml").unwrap(),
            pre_exposure: 1.0 / 30_000.0,
            enhanced: false,
        }
    }

    /// The scene of a shipped view, with `sets` separated by spaces.
    pub fn stage(&mut self, name: &str, sets: &str, size: UVec2) -> (Viewpoint, BodiesFrame) {
        let (assets, sets) = (Assets::shipped(), sets.split_whitespace().map(str::to_owned));
        let view = View::load(&assets, name, &sets.collect::<Vec<_>>()).unwrap();
        let observatory = Observatory::new(starlens_tests::universe(), &view).unwrap();
        let frame = self.scenery.describe(&observatory, &view, size).clone();
        assert_eq!(self.scenery.take_problem(), None);
        (Viewpoint::still(observatory.camera(view.projection()), size), frame)
    }

    pub fn shoot(&mut self, sets: &str, size: UVec2) -> Shot {
        let (viewpoint, frame) = self.stage("earth-orbit", sets, size);
        self.draw(&viewpoint, &frame)
    }

    pub fn declare(&mut self, viewpoint: &Viewpoint, frame: &BodiesFrame) -> &mut Graph {
        let graph = self.runner.graph();
        let exposure = Exposure::fixed(graph, self.pre_exposure, self.enhanced);
        let layer = self.bodies.prepare(
            graph,
            viewpoint,
            frame,
            &exposure,
            Picture::new(Edges::Off, Scale::Native),
        );
        let sky = graph.texture("sky", ImageDesc::new(Format::R8Unorm, UVec2::ONE), 0, || [0_u8]);
        let mut scene = ScenePass::begin(graph, &self.layout, viewpoint, false);
        layer.draw(&mut scene, &sky);
        let attachments = scene.finish();
        for row in ["radiance", "motion", "reactive", DEPTH_ROW] {
            graph.read_back(row, &attachments.get(row).unwrap());
        }
        graph
    }

    pub fn draw(&mut self, viewpoint: &Viewpoint, frame: &BodiesFrame) -> Shot {
        self.declare(viewpoint, frame);
        self.runner.submit().unwrap_or_else(|error| panic!("{error}"));
        self.runner.finish().unwrap();
        let graph = self.runner.graph();
        let halves = |row: &str, scale: DVec4| -> Vec<DVec4> {
            let texels: &[[f16; 4]] = bytemuck::cast_slice(graph.readback(row).unwrap().bytes);
            texels.iter().map(|texel| DVec4::from(texel.map(f16::to_f64)) * scale).collect()
        };
        let shot = Shot {
            viewpoint: *viewpoint,
            light: halves(
                "radiance",
                DVec3::splat(f64::from(self.pre_exposure).recip()).extend(1.0),
            ),
            motion: halves("motion", DVec4::ONE),
            reactive: graph.readback("reactive").unwrap().bytes.to_vec(),
            depth: bytemuck::cast_slice(graph.readback(DEPTH_ROW).unwrap().bytes).to_vec(),
        };
        assert!(shot.light.iter().chain(&shot.motion).all(|texel| texel.is_finite()));
        shot
    }
}

impl Shot {
    pub fn index_at(&self, uv: DVec2) -> usize {
        let size = self.viewpoint.render_size;
        let pixel = (uv * size.as_dvec2()).as_uvec2();
        (pixel.y * size.x + pixel.x) as usize
    }

    pub fn light_at(&self, u: f64, v: f64) -> DVec3 {
        self.light[self.index_at(DVec2::new(u, v))].truncate()
    }

    /// All the light in the picture. The pixels are taken to be as large as the central one.
    pub fn lux(&self) -> DVec3 {
        let pixel_rad = self.viewpoint.camera.pixel_angle_rad(self.viewpoint.render_size.y);
        self.light.iter().sum::<DVec4>().truncate() * pixel_rad * pixel_rad
    }
}
