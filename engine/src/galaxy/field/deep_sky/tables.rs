//! The objects as `galaxy/deep_sky.glsl` reads them.

use bytemuck::Zeroable;
use glam::{DVec3, Mat3, UVec3, Vec2, Vec3, Vec4};
use half::f16;

use super::record::{MOST_GLOWS, Object};
use super::volume::{Gaussians, Volume};
use super::{DeepSky, Placed, cloud, disc, noise};
use crate::galaxy::field::grid::{blend, index_of, texel_at};
use crate::galaxy::{Field, SKY_UNIT_NW};
use crate::gpu::{Format, ImageDesc, Sampler};
use crate::graph::{Buffer, Compute, Graph, Image, ShaderPass};
use crate::shader_struct;

/// The coarsest mip of a disc or a cloud is this many texels across.
const LEAST_TEXELS: u32 = 4;

shader_struct! {
    /// Four nested Gaussians.
    pub struct DeepGlow {
        sigmas: Vec4,
        shares: Vec4,
        radii_from_pc: Mat3,
        centre_pc: Vec3,
        /// Its total in the sky image's unit × pc².
        light: Vec3,
        /// The determinant of `radii_from_pc`.
        per_pc3: f32,
    }

    /// One galaxy or nebula. Lengths after `axes` are along its own.
    pub struct DeepObject {
        glows: [DeepGlow; MOST_GLOWS],
        /// Galactocentric.
        centre_pc: Vec3,
        reach_pc: f32,
        axes: Mat3,
        /// Zero if it has no disc or cloud.
        half_box_pc: Vec3,
        /// A texel of 1, in the sky image's unit per pc.
        light_per_pc: Vec3,
        dust_per_pc: f32,
        texel_pc: f32,
        /// Zero for a cloud.
        height_pc: f32,
        /// Its place among the discs or the clouds, and how many those are.
        slot: Vec2,
    }
}

/// All the discs, as layers, and all the clouds, stacked along z.
#[derive(Debug)]
pub(super) struct Atlases([(ImageDesc, Vec<[f16; 4]>); 2]);

impl Atlases {
    pub fn new(volumes: &[Volume]) -> Self {
        Self([disc::SIZE, cloud::SIZE].map(|size| {
            let bodies = volumes.iter().flat_map(|volume| &volume.body);
            let mut level: Vec<Vec4> = bodies
                .filter(|body| body.size == size)
                .flat_map(|body| body.texels.clone())
                .collect();
            // An image of one layer would not be bound as an array.
            let slot_texels = size.element_product() as usize;
            let slots = (level.len() / slot_texels).max(2);
            level.resize(slots * slot_texels, Vec4::ZERO);

            let mut stack = size * UVec3::new(1, 1, slots as u32);
            let mips = (size.x / LEAST_TEXELS).ilog2() + 1;
            let (desc, shrink) = match size.z {
                1 => {
                    let layers = ImageDesc::new(Format::Rgba16Float, size.truncate());
                    (layers.layers(stack.z), UVec3::new(2, 2, 1))
                }
                _ => (ImageDesc::volume(Format::Rgba16Float, stack), UVec3::splat(2)),
            };
            let mut texels = Vec::new();
            for _ in 0..mips {
                texels.extend(level.iter().map(halves));
                let mean = |index| {
                    let first = texel_at(index, stack / shrink) * shrink;
                    blend(Vec3::splat(0.5), |corner| {
                        level[index_of(first + corner % shrink, stack)]
                    })
                };
                level = (0..(stack / shrink).element_product() as usize).map(mean).collect();
                stack /= shrink;
            }
            (desc.mips(mips), texels)
        }))
    }
}

fn halves(texel: &Vec4) -> [f16; 4] {
    texel.min(Vec4::splat(f16::MAX.to_f32())).to_array().map(f16::from_f32)
}

pub(super) fn params(
    sun_pc: DVec3,
    objects: &[Object],
    volumes: &[Volume],
    gains_nw: &[DVec3],
) -> Vec<DeepObject> {
    let place = |(index, object): (usize, &Object)| {
        let (volume, gain) = (&volumes[index], gains_nw[index] / SKY_UNIT_NW);
        let glow = |glow: &Gaussians| DeepGlow {
            sigmas: glow.sigmas.as_vec4(),
            shares: glow.shares.as_vec4(),
            radii_from_pc: glow.radii_from_pc.as_mat3(),
            centre_pc: glow.centre_pc.as_vec3(),
            light: (glow.light * gain).as_vec3(),
            per_pc3: glow.radii_from_pc.determinant() as f32,
        };
        let mut params = DeepObject {
            glows: std::array::from_fn(|i| volume.glows.get(i).map_or(DeepGlow::zeroed(), glow)),
            centre_pc: (sun_pc + object.heliocentric_pc()).as_vec3(),
            reach_pc: volume.reach_pc as f32,
            axes: object.axes().as_mat3(),
            ..DeepObject::zeroed()
        };
        if let Some(body) = &volume.body {
            let alike = |volumes: &[Volume]| {
                let bodies = volumes.iter().flat_map(|volume| &volume.body);
                bodies.filter(|other| other.size == body.size).count() as f32
            };
            params.half_box_pc = body.half_box_pc.as_vec3();
            params.light_per_pc = (gain * body.density.x).as_vec3();
            params.dust_per_pc = body.density.y as f32;
            params.texel_pc = body.texel_pc() as f32;
            params.height_pc = body.height_pc.unwrap_or(0.0) as f32;
            params.slot = Vec2::new(alike(&volumes[..index]), alike(volumes).max(2.0));
        }
        params
    };
    objects.iter().enumerate().map(place).collect()
}

/// A field's objects in this frame's graph.
pub(in crate::galaxy::field) struct Tables {
    objects: Buffer,
    count: u32,
    discs: Image,
    clouds: Image,
    noise: Image,
}

impl Tables {
    /// `None` if there is nothing to draw.
    pub fn declare(graph: &mut Graph, sky: &DeepSky, field: &Field) -> Option<Self> {
        if sky.objects.is_empty() {
            return None;
        }
        let Placed { painted, params, .. } = sky.placed(field);
        let [discs, clouds] = &painted.atlases.0;
        let lattice = || noise::LATTICE.iter().map(halves).collect::<Vec<_>>();
        let noise_desc = ImageDesc::volume(Format::Rgba16Float, noise::SIZE);
        Some(Self {
            objects: graph.table("galaxy.deep_objects", field.hash(), params),
            count: params.len() as u32,
            discs: graph.texture("galaxy.deep_discs", discs.0, sky.hash, || &discs.1),
            clouds: graph.texture("galaxy.deep_clouds", clouds.0, sky.hash, || &clouds.1),
            noise: graph.texture("galaxy.deep_noise", noise_desc, 0, lattice),
        })
    }

    pub fn bind<'graph>(&self, pass: ShaderPass<'graph, Compute>) -> ShaderPass<'graph, Compute> {
        pass.define("DEEP_OBJECTS", self.count)
            .uses::<DeepObject>()
            .read("deep_objects", &self.objects)
            .read("deep_discs", &self.discs)
            .read("deep_clouds", &self.clouds)
            .sample("deep_noise", &self.noise, Sampler::REPEAT)
    }
}
