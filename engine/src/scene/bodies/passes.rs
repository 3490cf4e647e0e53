//! Begins the pass that paints the Sun or one globe, with the tables and maps that it reads.

use std::f64::consts::PI;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{FloatExt, UVec2, Vec3};

use super::globe::limb_tangent;
use super::{BodiesFrame, Body, MapKind, Rings, SunDisc};
use crate::gpu::{Format, ImageDesc, Sampler};
use crate::graph::{Compute, Graph, Image, ShaderPass, intern};
use crate::scene::terrain::{Lattice, ReliefInputs, TerrainParams};
use crate::shader_struct;

/// The corona is painted out to this many solar radii.
pub(super) const CORONA_RADII: f64 = 8.0;
const AIR_DEPTHS_SIZE: UVec2 = UVec2::new(256, 64);
const AIR_DIFFUSE_SIZE: UVec2 = UVec2::new(96, 16);
/// The second round carries light sideways into the dusk. A third changes it by under 1%.
const AIR_ROUNDS: usize = 2;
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
        mean_cd_m2: Vec3,
        /// The disc's brightness in Enhanced, as a multiple of sunlit white.
        enhanced_units: f32,
        /// Rises to 1 as a body of about its own apparent size hides the last of it.
        totality: f32,
    }
}

/// What one globe keeps in the graph.
#[derive(Debug)]
pub(super) struct GlobeResources {
    map_names: [&'static str; 5],
    air_names: [[&'static str; 4]; AIR_ROUNDS],
    elevation_name: &'static str,
    rings_name: &'static str,
    /// The rings that the profile was made from, and how often those have changed.
    rings: (Arc<Rings>, u64),
}

impl GlobeResources {
    pub fn new(id: u32) -> Self {
        let name = |binding: &str| intern(&format!("bodies.{id}.{binding}"));
        Self {
            map_names: MAP_BINDINGS.map(name),
            air_names: std::array::from_fn(|round| {
                AIR_BINDINGS.map(|binding| name(&format!("{binding}.{round}")))
            }),
            elevation_name: name("elevation_map"),
            rings_name: name("ring_profile"),
            rings: Default::default(),
        }
    }

    /// What the body's invented detail is computed from, whether or not it has ground.
    pub fn relief_inputs(&self, graph: &mut Graph, body: &Body, blank: &Image) -> ReliefInputs {
        let ground = body.unit_sphere_from_world(-body.centre_m).normalize();
        let (surface, relief) = (&body.surface, body.relief());
        let seed = surface.bands.map_or(body.id, |bands| bands.seed);
        let lattice = relief.map_or(Lattice { seed, cells: 1.0 }, |relief| relief.lattice());
        let elevation = surface.terrain.as_ref().and_then(|terrain| terrain.elevation.as_ref());
        ReliefInputs {
            lattice: lattice.params(ground),
            terrain: relief.map_or(TerrainParams::zeroed(), |relief| relief.params(ground)),
            elevation_map: elevation.map_or(*blank, |elevation| {
                let desc = ImageDesc::new(Format::R8Unorm, elevation.size);
                graph.texture(self.elevation_name, desc, elevation.digest, || &elevation.codes)
            }),
        }
    }
}

pub(super) fn sun_pass<'g>(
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
        mean_cd_m2: (sun.lux(sun.radius_m) / PI).as_vec3(),
        // Enhanced dims a large disc, so that its limb darkening shows.
        enhanced_units: (8.0 - 7.2 * ((radius_rad - 0.015) / 0.085).clamp(0.0, 1.0)) as f32,
        totality: left.smoothstep(0.02, 0.0) as f32,
    };
    graph.compute("bodies.sun", "scene/bodies/sun.comp").params("sun", params)
}

pub(super) fn globe_pass<'g>(
    graph: &'g mut Graph,
    body: &Body,
    resources: &mut GlobeResources,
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
            graph.texture(resources.map_names[kind as usize], desc, map.revision, || &map.texels)
        })
    });
    let tables =
        body.air.map_or([*blank; 4], |_| air_tables(graph, body, resources.air_names, blank));
    if !Arc::ptr_eq(&resources.rings.0, &body.rings) {
        resources.rings = (body.rings.clone(), resources.rings.1 + 1);
    }
    let ring_profile = body.rings.span_km().map_or(*blank, |span_km| {
        let desc = ImageDesc::new(Format::Rg16Float, UVec2::new(Rings::PROFILE_TEXELS, 1));
        let desc = desc.mips(Rings::PROFILE_TEXELS.ilog2() + 1);
        graph.texture(resources.rings_name, desc, resources.rings.1, || body.rings.profile(span_km))
    });

    let pass = graph
        .compute("bodies.globe", "scene/bodies/globe.comp")
        .params("air", body.air_params())
        .params("surface", body.surface_params())
        .params("weather", body.surface.weather_params())
        .params("rings", body.ring_params())
        .read("ring_profile", &ring_profile);
    let pass = read_air_tables(pass, tables);
    MAP_BINDINGS
        .into_iter()
        .zip(maps)
        .fold(pass, |pass, (name, map)| pass.sample(name, &map, Sampler::REPEAT_X))
}

/// The tables of [`AIR_BINDINGS`]. They are computed once for each air.
fn air_tables(
    graph: &mut Graph,
    body: &Body,
    names: [[&'static str; 4]; AIR_ROUNDS],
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
