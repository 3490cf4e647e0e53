//! The passes that paint the bodies, and the draws that put them in the scene.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DQuat, DVec3, UVec2, Vec3};
use half::f16;
use rustc_hash::FxHashMap;

use super::disc::{Disc, DiscParams, Placement, Rectangle};
use super::frame::sunlight_lux;
use super::globe::limb_tangent;
use super::{BodiesFrame, Body, MapKind, Rings, SunDisc, ramp};
use crate::camera::Viewpoint;
use crate::gpu::{Format, ImageDesc, Sampler};
use crate::graph::{Buffer, Compute, Graph, Image, ShaderPass, intern};
use crate::photometry::{METRES_PER_PC, REC709_LUMINANCE, v_from_lux};
use crate::scene::{Layer, ScenePass};
use crate::sensor::Exposure;
use crate::shader_struct;
use crate::stars::PointSource;

/// Each disc is a pass. Past this many, the smallest stay points.
const MOST_DISCS: usize = 24;
/// The corona is painted out to this many solar radii.
const CORONA_RADII: f64 = 8.0;
const AIR_DEPTHS_SIZE: UVec2 = UVec2::new(256, 64);
const AIR_DIFFUSE_SIZE: UVec2 = UVec2::new(96, 16);
/// The binding of each map, in the order of [`MapKind::ALL`].
const MAP_BINDINGS: [&str; 5] =
    ["colour_map", "slopes_map", "water_map", "clouds_map", "lights_map"];

const AIR_BINDINGS: [&str; 4] = ["air_depths", "air_ambience", "air_lean", "air_skylight"];

shader_struct! {
    /// What `sun.comp` is told.
    struct SunParams {
        direction: Vec3,
        pole: Vec3,
        /// In its own radii.
        distance: f32,
        limb_tangent: f32,
        corona_radii: f32,
        mean_cd_m2: f32,
        /// The disc's brightness in Enhanced, as a multiple of sunlit white.
        enhanced_units: f32,
        /// Rises to 1 as a body of about its own apparent size hides the last of it.
        totality: f32,
    }
}

/// Draws the Sun and the worlds.
#[derive(Debug, Default)]
pub struct Bodies {
    /// By body; the Sun is `None`.
    remembered: FxHashMap<Option<u32>, Remembered>,
    /// Each with its index among the frame's bodies.
    discs: Vec<(Option<usize>, Disc)>,
    points: Vec<PointSource>,
}

/// What is kept of a body that has been a disc.
#[derive(Debug)]
struct Remembered {
    /// Its last placement, with the frame and the cut that it was seen in.
    seen: Option<(u64, u64, Placement)>,
    /// The names of its images in the graph.
    map_names: [&'static str; 5],
    air_names: [[&'static str; 4]; 2],
    rings_name: &'static str,
    /// The rings that the profile was made from, and how often those have changed.
    rings: (Arc<Rings>, u64),
}

/// The painted bodies, ready for the scene pass.
#[derive(Clone, Copy, Debug)]
pub struct PaintedLayer {
    /// Light, cover and geometry, as `layer.glsl` has them. `None` if every body is a point.
    images: Option<[Image; 3]>,
    pixels: Rectangle,
    exposure: Buffer,
}

impl Bodies {
    /// Paints the discs and lists the points. `lod_bias` sharpens maps for an upscaler.
    pub fn prepare(
        &mut self,
        graph: &mut Graph,
        viewpoint: &Viewpoint,
        frame: &BodiesFrame,
        exposure: &Exposure,
        lod_bias: f32,
    ) -> PaintedLayer {
        let mut layer =
            PaintedLayer { images: None, pixels: Rectangle::EMPTY, exposure: exposure.buffer };
        self.sort_out(viewpoint, frame);
        let (Some(sun), false) = (&frame.sun, self.discs.is_empty()) else { return layer };

        let mut images = [
            ("bodies.light", Format::Rgba16Float),
            ("bodies.cover", Format::Rgba16Float),
            ("bodies.geometry", Format::Rgba32Uint),
        ]
        .map(|(name, format)| graph.image(name, format, viewpoint.render_size));
        images.iter_mut().for_each(|image| graph.clear("bodies.clear", image));
        // Stands in for whatever a body lacks. As a table of logarithms, it is darkness.
        let blank = ImageDesc::new(Format::Rgba16Float, UVec2::ONE);
        let blank = graph.texture("bodies.blank", blank, 0, || [f16::from_f32(-100.0); 4]);

        for &(index, disc) in &self.discs {
            let body = index.map(|index| &frame.bodies[index]);
            let remembered = (self.remembered.entry(body.map(|body| body.id)))
                .or_insert_with_key(|id| Remembered::new(id.unwrap_or(u32::MAX)));
            let previous = remembered.moved_to(disc.placement, graph.frame(), viewpoint.cut);
            let reach_m = body.map_or(sun.radius_m * CORONA_RADII, Body::painted_reach_m);
            // A body out of sight keeps its pass, so that turning back finds its maps in place.
            let pixels = disc.pixels_within(reach_m, viewpoint);
            let pass = match body {
                Some(body) => globe_pass(graph, body, frame, sun, remembered, &blank),
                None => sun_pass(graph, frame, sun),
            };
            let params: DiscParams = disc.params(pixels, previous, lod_bias.exp2());
            let [light, cover, geometry] = &mut images;
            pass.params("view", viewpoint.params())
                .params("disc", params)
                .read("exposure", &exposure.buffer)
                .modify("layer_light", light)
                .modify("layer_cover", cover)
                .modify("layer_geometry", geometry)
                .dispatch_over(params.size);
            layer.pixels = layer.pixels.union(pixels);
        }
        PaintedLayer { images: Some(images), ..layer }
    }

    /// The bodies of the last [`Self::prepare`] that are too small for discs, to draw as stars.
    pub fn points(&self) -> &[PointSource] {
        &self.points
    }

    /// Shares each body's light between a disc and a point, and puts the farthest disc first.
    fn sort_out(&mut self, viewpoint: &Viewpoint, frame: &BodiesFrame) {
        self.discs.clear();
        self.points.clear();
        let Some(sun) = frame.sun else { return };
        if sun.centre_m.length() > sun.radius_m {
            let placement = Placement { centre_m: sun.centre_m, orientation: DQuat::IDENTITY };
            self.discs.push((None, Disc::new(viewpoint, placement, sun.radius_m)));
        }
        for (index, body) in frame.bodies.iter().enumerate().filter(|(_, it)| it.eye_height() > 0.0)
        {
            let placement = Placement { centre_m: body.centre_m, orientation: body.orientation };
            self.discs.push((Some(index), Disc::new(viewpoint, placement, body.radii_m.x)));
        }
        self.discs.sort_unstable_by(|a, b| b.1.width_px.total_cmp(&a.1.width_px));
        for (rank, (index, disc)) in self.discs.iter().enumerate() {
            let weight = if rank < MOST_DISCS { 1.0 - disc.weight() } else { 1.0 };
            let (direction, distance_m) = disc.placement.centre_m.normalize_and_length();
            let lux = match index {
                Some(index) => frame.lux_from(&frame.bodies[*index]),
                None => DVec3::splat(sunlight_lux(distance_m)),
            };
            let luminance = lux.dot(REC709_LUMINANCE);
            if weight > 0.0 && luminance > 0.0 {
                self.points.push(PointSource {
                    direction: direction.as_vec3(),
                    distance_pc: (distance_m / METRES_PER_PC) as f32,
                    magnitude_v: v_from_lux(luminance) as f32,
                    colour: (lux / luminance).as_vec3(),
                    weight: weight as f32,
                });
            }
        }
        self.discs.truncate(MOST_DISCS);
        self.discs.retain(|(_, disc)| disc.weight() > 0.0);
        self.discs.sort_unstable_by(|a, b| b.1.remoteness().total_cmp(&a.1.remoteness()));
    }
}

impl Remembered {
    fn new(id: u32) -> Self {
        let name = |binding: &str| intern(&format!("bodies.{id}.{binding}"));
        Self {
            seen: None,
            map_names: MAP_BINDINGS.map(name),
            air_names: [
                AIR_BINDINGS.map(|binding| name(&format!("{binding}.0"))),
                AIR_BINDINGS.map(name),
            ],
            rings_name: name("ring_profile"),
            rings: Default::default(),
        }
    }

    /// Records a placement, and returns the last frame's, or this one if there is none to trust.
    fn moved_to(&mut self, placement: Placement, frame: u64, cut: u64) -> Placement {
        let seen = self.seen.replace((frame, cut, placement));
        seen.filter(|seen| (seen.0 + 1, seen.1) == (frame, cut)).map_or(placement, |seen| seen.2)
    }
}

fn sun_pass<'g>(
    graph: &'g mut Graph,
    frame: &BodiesFrame,
    sun: &SunDisc,
) -> ShaderPass<'g, Compute> {
    let (direction, distance_m) = sun.centre_m.normalize_and_length();
    let radius_rad = sun.radius_rad(distance_m);
    let left = frame.sun_left(|body| body.radii_m.x < 4.0 * radius_rad * body.centre_m.length());
    let params = SunParams {
        direction: direction.as_vec3(),
        pole: sun.pole.as_vec3(),
        distance: (distance_m / sun.radius_m) as f32,
        limb_tangent: limb_tangent(distance_m / sun.radius_m - 1.0),
        corona_radii: CORONA_RADII as f32,
        mean_cd_m2: (sunlight_lux(sun.radius_m) / PI) as f32,
        // Enhanced dims a large disc, so that its limb darkening shows.
        enhanced_units: (8.0 - 7.2 * ((radius_rad - 0.015) / 0.085).clamp(0.0, 1.0)) as f32,
        totality: ramp(0.02, 0.0, left) as f32,
    };
    graph.compute("bodies.sun", "scene/bodies/sun.comp").params("sun", params)
}

fn globe_pass<'g>(
    graph: &'g mut Graph,
    body: &Body,
    frame: &BodiesFrame,
    sun: &SunDisc,
    remembered: &mut Remembered,
    blank: &Image,
) -> ShaderPass<'g, Compute> {
    let maps = MapKind::ALL.map(|kind| {
        body.maps[kind as usize].as_deref().map_or(*blank, |map| {
            let format = match kind {
                MapKind::Colour => Format::Rgba8Srgb,
                MapKind::Slopes => Format::Rgba8Unorm,
                _ => Format::R8Unorm,
            };
            let desc = ImageDesc::new(format, map.size).mips(map.size.max_element().ilog2() + 1);
            graph.texture(remembered.map_names[kind as usize], desc, map.revision, || &map.texels)
        })
    });
    let tables =
        body.air.map_or([*blank; 4], |_| air_tables(graph, body, remembered.air_names, blank));
    if !Arc::ptr_eq(&remembered.rings.0, &body.rings) {
        remembered.rings = (body.rings.clone(), remembered.rings.1 + 1);
    }
    let ring_profile = body.rings.span_km().map_or(*blank, |span_km| {
        let desc = ImageDesc::new(Format::Rg16Float, UVec2::new(Rings::PROFILE_TEXELS, 1));
        let desc = desc.mips(Rings::PROFILE_TEXELS.ilog2() + 1);
        graph.texture(remembered.rings_name, desc, remembered.rings.1, || {
            body.rings.profile(span_km)
        })
    });

    let pass = graph
        .compute("bodies.globe", "scene/bodies/globe.comp")
        .params("globe", body.globe_params())
        .params("air", body.air_params())
        .params("lights", body.light_params(frame, sun))
        .params("surface", body.surface_params())
        .params("rings", body.ring_params())
        .read("ring_profile", &ring_profile);
    let pass = read_air_tables(pass, tables);
    MAP_BINDINGS
        .into_iter()
        .zip(maps)
        .fold(pass, |pass, (name, map)| pass.sample(name, &map, Sampler::MAP))
}

/// The tables of [`AIR_BINDINGS`]. They are computed once for each air.
fn air_tables(
    graph: &mut Graph,
    body: &Body,
    names: [[&'static str; 4]; 2],
    blank: &Image,
) -> [Image; 4] {
    let mut depths = graph.image(names[0][0], Format::Rgba16Float, AIR_DEPTHS_SIZE);
    graph
        .compute("bodies.air_depths", "scene/bodies/air_depths.comp")
        .params("air", body.air_params())
        .write("depths", &mut depths)
        .hold_while_unchanged()
        .dispatch_over(AIR_DEPTHS_SIZE);
    let mut tables = [depths, *blank, *blank, *blank];
    for [_, diffuse_names @ ..] in names {
        let [mut ambience, mut lean, mut skylight] =
            diffuse_names.map(|name| graph.image(name, Format::Rgba16Float, AIR_DIFFUSE_SIZE));
        let pass = graph.compute("bodies.air_diffuse", "scene/bodies/air_diffuse.comp");
        read_air_tables(pass, tables)
            .params("air", body.air_params())
            .write("ambience", &mut ambience)
            .write("lean", &mut lean)
            .write("skylight", &mut skylight)
            .hold_while_unchanged()
            .dispatch_over(AIR_DIFFUSE_SIZE);
        tables = [depths, ambience, lean, skylight];
    }
    tables
}

fn read_air_tables(pass: ShaderPass<'_, Compute>, tables: [Image; 4]) -> ShaderPass<'_, Compute> {
    AIR_BINDINGS.into_iter().zip(tables).fold(pass, |pass, (name, table)| pass.read(name, &table))
}

impl PaintedLayer {
    /// Copies the layer into the scene, over a backdrop of `sky`.
    pub fn draw(&self, scene: &mut ScenePass, sky: &Image) {
        let Some([light, cover, geometry]) = &self.images else { return };
        for (name, layer) in [("bodies.solid", Layer::Opaque), ("bodies.veil", Layer::Translucent)]
        {
            scene
                .draw(name, "scene/bodies/rectangle.vert", "scene/bodies/copy.frag", layer)
                .define("SOLID", layer == Layer::Opaque)
                .params("painted", self.pixels)
                .sample("layer_light", light, Sampler::NEAREST)
                .sample("layer_cover", cover, Sampler::NEAREST)
                .sample("layer_geometry", geometry, Sampler::NEAREST)
                .read("sky", sky)
                .read("exposure", &self.exposure)
                .vertices(6, 1);
        }
    }

    /// At render size, how much of the sky is hidden in red, green and blue, unless none is.
    pub fn cover(&self) -> Option<Image> {
        self.images.map(|[_, cover, _]| cover)
    }
}
