//! Draws stars alone and measures the picture.

use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2};
use half::f16;
use starlens_engine::camera::{Camera, Viewpoint};
use starlens_engine::galaxy::{BakedField, Dust};
use starlens_engine::gpu::Format;
use starlens_engine::graph::{Image, Runner};
use starlens_engine::photometry::{REC709_LUMINANCE, v_from_lux};
use starlens_engine::sensor::Exposure;
use starlens_engine::stars::{PointSource, Stars, StarsFrame, Surroundings};
use starlens_tests::{Validated, runner};

pub struct Rig {
    pub runner: Validated<Runner>,
    pub stars: Stars,
    pub field: Arc<BakedField>,
    pub pre_exposure: f32,
    pub enhanced: bool,
    pub points: Vec<PointSource>,
    /// What hides the left half of the sky.
    pub left_cover: [f32; 4],
}

/// A picture in cd/m².
#[derive(PartialEq)]
pub struct Picture {
    pub camera: Camera,
    pub size: UVec2,
    pub pixels: Vec<DVec3>,
}

impl Rig {
    pub fn new(field: &Arc<BakedField>) -> Self {
        Self {
            runner: runner(),
            stars: Stars::default(),
            field: field.clone(),
            pre_exposure: 1000.0,
            enhanced: false,
            points: Vec::new(),
            left_cover: [0.0; 4],
        }
    }

    pub fn draw(&mut self, viewpoint: &Viewpoint, frame: &StarsFrame) -> Picture {
        let graph = self.runner.graph();
        let exposure = Exposure::fixed(graph, self.pre_exposure, self.enhanced);
        let dust = Dust::declare(graph, &self.field);
        let mut light = graph.image("light", Format::Rgba16Float, viewpoint.display_size);
        graph.clear("light", &mut light);
        let mut cover = graph.image("cover", Format::Rgba16Float, UVec2::new(16, 1));
        let texel = |x| if x < 8 { self.left_cover.map(f16::from_f32) } else { [f16::ZERO; 4] };
        graph.upload_image("cover", &mut cover, &std::array::from_fn::<_, 16, _>(texel));
        let around =
            Surroundings { exposure: &exposure, dust: &dust, cover: &cover, points: &self.points };
        self.stars.draw(graph, viewpoint, frame, &around, &mut light);
        self.finish(viewpoint, &light, f64::from(self.pre_exposure).recip())
    }

    /// Runs the declared frame, and gives an image multiplied by `cd_m2_per_unit`.
    pub fn finish(&mut self, viewpoint: &Viewpoint, image: &Image, cd_m2_per_unit: f64) -> Picture {
        self.runner.graph().read_back("picture", image);
        self.runner.submit().unwrap_or_else(|error| panic!("{error}"));
        self.runner.finish().unwrap();
        let bytes = self.runner.results().readback("picture").unwrap().bytes;
        let texels: &[[f16; 4]] = bytemuck::cast_slice(bytes);
        assert!(texels.as_flattened().iter().all(|value| value.is_finite()));
        let pixel = |texel: &[f16; 4]| DVec3::from_slice(&texel.map(f64::from)) * cd_m2_per_unit;
        Picture {
            camera: viewpoint.camera,
            size: image.size(),
            pixels: texels.iter().map(pixel).collect(),
        }
    }
}

impl Picture {
    /// Where a direction falls, in pixels.
    pub fn locate(&self, direction: DVec3) -> Option<DVec2> {
        Some(self.camera.project(direction, self.size)? * self.size.as_dvec2())
    }

    /// Each lit pixel's centre and illuminance. Solid angles come from the camera's rays.
    pub fn lux(&self) -> impl Iterator<Item = (DVec2, DVec3)> {
        let lit = (0..).zip(&self.pixels).filter(|(_, pixel)| **pixel != DVec3::ZERO);
        lit.map(|(index, &pixel)| {
            let centre = UVec2::new(index % self.size.x, index / self.size.x).as_dvec2() + 0.5;
            let ray = |step: DVec2| {
                self.camera
                    .ray((centre + step * 1e-4) / self.size.as_dvec2(), self.size)
                    .unwrap_or_default()
            };
            let [across, down] = [DVec2::X, DVec2::Y].map(|step| (ray(step) - ray(-step)) / 2e-4);
            (centre, pixel * across.cross(down).length())
        })
    }

    pub fn total_lux(&self) -> f64 {
        self.lux().map(|(_, lux)| lux.dot(REC709_LUMINANCE)).sum()
    }

    /// The magnitude, centroid and colour of the light within a square about a point.
    pub fn measure(&self, centre_px: DVec2, half_side_px: f64) -> (f64, DVec2, DVec3) {
        let inside =
            self.lux().filter(|(px, _)| (*px - centre_px).abs().max_element() < half_side_px);
        let (colour, moment) = inside
            .fold((DVec3::ZERO, DVec2::ZERO), |(colour, moment), (px, lux)| {
                (colour + lux, moment + px * lux.dot(REC709_LUMINANCE))
            });
        let lux = colour.dot(REC709_LUMINANCE);
        (v_from_lux(lux), moment / lux, colour / lux)
    }
}
