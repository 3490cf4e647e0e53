//! A sensor pointed at scenes made on the CPU.

use glam::{DVec2, DVec3, UVec2, Vec3, Vec4};
use half::f16;
use starlens_engine::camera::{Camera, Projection, Viewpoint};
use starlens_engine::files::Assets;
use starlens_engine::gpu::{Format, ImageDesc};
use starlens_engine::graph::{Graph, Image, Runner};
use starlens_engine::photometry::REC709_LUMINANCE;
use starlens_engine::sensor::{Inputs, Output, Reading, Sensor, SensorFrame, SensorSettings};

/// Physical light, with what the other attachments say of each pixel.
#[derive(Clone)]
pub struct Scene {
    pub size: UVec2,
    light: Vec<Vec4>,
    motion: Vec<Vec4>,
    mask: Vec<u8>,
    overlay: Option<Vec<[u8; 4]>>,
}

impl Scene {
    /// Still surfaces at infinity.
    pub fn painted(width: u32, height: u32, cd_m2: impl Fn(UVec2) -> Vec3) -> Self {
        let size = UVec2::new(width, height);
        let light: Vec<_> = pixels(size).map(|at| cd_m2(at).extend(1.0)).collect();
        let (motion, mask) = (vec![Vec4::ZERO; light.len()], vec![0; light.len()]);
        Self { size, light, motion, mask, overlay: None }
    }

    pub fn flat(side: u32, cd_m2: f32) -> Self {
        Self::painted(side, side, |_| Vec3::splat(cd_m2))
    }

    pub fn point(side: u32, place: UVec2, cd_m2: f32) -> Self {
        Self::painted(side, side, |at| Vec3::splat(if at == place { cd_m2 } else { 0.0 }))
    }

    /// `motion` gives pixels a frame in xy, and dioptres in z.
    pub fn moving(self, motion: impl Fn(UVec2) -> Vec3) -> Self {
        let scale = self.size.as_vec2().recip().extend(1.0);
        Self {
            motion: pixels(self.size).map(|at| (motion(at) * scale).extend(1.0)).collect(),
            ..self
        }
    }

    pub fn masked(self, covered: impl Fn(UVec2) -> bool) -> Self {
        Self { mask: pixels(self.size).map(|at| u8::from(covered(at)) * 255).collect(), ..self }
    }

    pub fn overlaid(self, code: impl Fn(UVec2) -> [u8; 4]) -> Self {
        Self { overlay: Some(pixels(self.size).map(code).collect()), ..self }
    }

    pub fn into_sky(mut self) -> Self {
        self.light.iter_mut().for_each(|pixel| pixel.w = 0.0);
        self
    }

    /// Puts a value straight into one pixel of the light and motion attachments.
    pub fn corrupted(mut self, at: UVec2, value: f32) -> Self {
        let index = (at.y * self.size.x + at.x) as usize;
        self.light[index] = Vec3::splat(value).extend(-1.0);
        self.motion[index] = Vec4::splat(value);
        self
    }
}

pub fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// A developed picture, with integer formats scaled to 0…1.
#[derive(PartialEq)]
pub struct Picture {
    pub size: UVec2,
    pub pixels: Vec<DVec3>,
}

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> DVec3 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// Each pixel's centre and luminance.
    pub fn samples(&self) -> impl Iterator<Item = (DVec2, f64)> {
        let levels = self.pixels.iter().map(|pixel| pixel.dot(REC709_LUMINANCE));
        pixels(self.size).map(|at| at.as_dvec2() + 0.5).zip(levels)
    }

    pub fn flux(&self) -> f64 {
        self.samples().map(|(_, level)| level).sum()
    }

    pub fn centroid(&self) -> DVec2 {
        self.samples().map(|(at, level)| at * level).sum::<DVec2>() / self.flux()
    }

    /// The variance of light about its centroid, along each axis.
    pub fn spread_px2(&self) -> DVec2 {
        let centroid = self.centroid();
        self.samples().map(|(at, level)| (at - centroid).powf(2.0) * level).sum::<DVec2>()
            / self.flux()
    }

    pub fn largest_difference(&self, other: &Self) -> f64 {
        let gaps =
            self.pixels.iter().zip(&other.pixels).flat_map(|(a, b)| (a - b).abs().to_array());
        gaps.max_by(f64::total_cmp).unwrap()
    }
}

pub struct Rig {
    runner: starlens_tests::Validated<Runner>,
    pub sensor: Sensor,
    pub frame: SensorFrame,
    pub elapsed_s: f32,
    pub cut: u64,
    /// Images of the chain to read back with each shot.
    pub watched: Vec<&'static str>,
    shots: u64,
}

impl Rig {
    /// Perfect glass and a noiseless detector, exposed so that 1 cd/m² is a signal of 1.
    pub fn ideal() -> Self {
        let settings = SensorSettings {
            ev: Some(-1.2_f64.log2()),
            spikes: 0.0,
            glare: false,
            lateral_colour: false,
            vignette: false,
            noise: false,
            ..SensorSettings::default()
        };
        let path = "shaders-glsl/test/scene.comp";
        let assets = Assets::shipped().with_text(path, path, include_str!("scene.comp"));
        Self {
            runner: starlens_tests::runner_with(assets),
            sensor: Sensor::default(),
            frame: SensorFrame {
                settings,
                output: Output::Signal,
                instruments: true,
                ..SensorFrame::default()
            },
            elapsed_s: 1.0 / 60.0,
            cut: 0,
            watched: Vec::new(),
            shots: 0,
        }
    }

    /// Every stage at work on a scene made [`Scene::moving`] nearer than the focus.
    pub fn with_everything_on() -> Self {
        let mut rig = Self::ideal();
        rig.frame.settings =
            SensorSettings { ev: rig.frame.settings.ev, shutter_blur: true, ..Default::default() };
        (rig.frame.lens.fov_deg, rig.frame.lens.zoom, rig.frame.nearest_m) = (20.0, 2.0, 1.0);
        rig
    }

    /// The camera looks along +x with +y up.
    pub fn camera(&self) -> Camera {
        let projection = Projection::Perspective { fov_rad: self.frame.lens.perspective_fov_rad() };
        Camera::looking(DVec3::ZERO, DVec3::X, DVec3::Y, projection)
    }

    pub fn shoot(&mut self, scene: &Scene) -> Picture {
        let still = Viewpoint::still(self.camera(), scene.size);
        let viewpoint = Viewpoint { elapsed_s: self.elapsed_s, cut: self.cut, ..still };
        self.shots += 1;
        let upload = |graph: &mut Graph, name, format, bytes: &[u8]| -> Image {
            graph.texture(name, ImageDesc::new(format, scene.size), self.shots, || bytes.to_vec())
        };
        let graph = self.runner.graph();
        let source =
            upload(graph, "source", Format::Rgba32Float, bytemuck::cast_slice(&scene.light));
        let motion =
            upload(graph, "motion", Format::Rgba32Float, bytemuck::cast_slice(&scene.motion));
        let mask = upload(graph, "mask", Format::R8Unorm, &scene.mask);
        let overlay = scene.overlay.as_ref();
        let overlay =
            overlay.map(|codes| upload(graph, "overlay", Format::Rgba8Unorm, codes.as_flattened()));

        let exposure = self.sensor.expose(graph, &viewpoint, &self.frame);
        let mut light = graph.image("light", Format::Rgba16Float, scene.size);
        graph
            .compute("scene", "test/scene.comp")
            .read("exposure", &exposure.buffer)
            .read("scene", &source)
            .write("light", &mut light)
            .dispatch_over(scene.size);
        let inputs = Inputs {
            light: &light,
            scene: &light,
            motion: &motion,
            meter_mask: &mask,
            overlay: overlay.as_ref(),
        };
        let display = self.sensor.develop(graph, &viewpoint, &self.frame, &exposure, &inputs);
        graph.read_back("display", &display);
        for name in &self.watched {
            graph.read_back(name, &graph.find_image(name).unwrap());
        }
        self.runner.submit().unwrap();
        self.runner.finish().unwrap();
        let bytes = self.runner.graph().readback("display").unwrap().bytes;
        Picture { size: scene.size, pixels: decode(self.frame.output.format(), bytes) }
    }

    /// Whether every channel of a watched image was finite in the last shot.
    pub fn was_finite(&self, name: &str) -> bool {
        let halves: &[f16] =
            bytemuck::cast_slice(self.runner.results().readback(name).unwrap().bytes);
        halves.iter().all(|half| half.is_finite())
    }

    /// What the meter said at the start of the last shot.
    pub fn reading(&mut self) -> Reading {
        Reading::latest(self.runner.graph()).unwrap()
    }
}

fn decode(format: Format, bytes: &[u8]) -> Vec<DVec3> {
    let channel = |texel: &[u8], index: usize| {
        let part = texel.chunks(texel.len() / 4).nth(index).unwrap();
        match format {
            Format::Rgba8Unorm => f64::from(part[0]) / 255.0,
            Format::Rgba16Unorm => f64::from(bytemuck::pod_read_unaligned::<u16>(part)) / 65_535.0,
            Format::Rgba16Float => bytemuck::pod_read_unaligned::<f16>(part).into(),
            Format::Rgba32Float => bytemuck::pod_read_unaligned::<f32>(part).into(),
            Format::Rgb10A2Unorm => {
                f64::from(bytemuck::pod_read_unaligned::<u32>(texel) >> (10 * index) & 1023)
                    / 1023.0
            }
            other => panic!("the sensor does not write {other:?}"),
        }
    };
    let texels = bytes.chunks(format.bytes() as usize);
    texels.map(|texel| DVec3::from([0, 1, 2].map(|index| channel(texel, index)))).collect()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}
