//! The GPU's view of a field: baked tables, generated GLSL, and the bindings that carry them.
//!
//! The march itself is `shaders-glsl/galaxy/march.glsl`.

mod bake;
mod params;
mod source;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec2, Vec2, Vec3};
use half::f16;

use self::bake::Table;
use self::params::FieldParams;
use super::field::extras::ExtrasTables;
use super::field::pyramid::Pyramid;
use super::{DiffuseShare, Field, FieldOptions};
use crate::camera::{Camera, CameraParams};
use crate::gpu::{Format, ImageDesc, Sampler};
use crate::graph::{Compute, Graph, Image, ShaderPass};
use crate::shader_struct;

/// The V radiance, in nW m⁻² sr⁻¹, of 1 in the green of a sky image. Half floats then span the
/// faintest halo and the dust-free centre. `galaxy/sky.glsl` has its twin.
pub const SKY_UNIT_NW: f64 = 16.0;
/// Colour in [`SKY_UNIT_NW`], and the light's mean distance in kpc.
pub const SKY_FORMAT: Format = Format::Rgba16Float;

shader_struct! {
    /// The eye that a picture of the galaxy is of.
    pub struct EyeParams {
        /// Its orientation and projection.
        pub camera: CameraParams,
        /// Galactocentric.
        pub position_pc: Vec3,
        /// The picture's size in pixels.
        pub size: Vec2,
        /// Dust texture finer than this takes its mean.
        pub pixel_angle_rad: f32,
    }

    /// Where in a picture a frame's rays go.
    pub struct LatticeParams {
        /// The position of ray (0, 0).
        pub first_px: Vec2,
        /// From one ray to the next.
        pub stride_px: f32,
        /// Rays across and down.
        pub count: UVec2,
    }
}

impl EyeParams {
    /// A camera, filtering to the pixels of a picture.
    pub fn new(camera: &Camera, size: UVec2) -> Self {
        Self {
            camera: camera.params(size),
            position_pc: camera.position_pc.as_vec3(),
            size: size.as_vec2(),
            pixel_angle_rad: camera.pixel_angle_rad(size.y) as f32,
        }
    }
}

/// A field with everything that the GPU needs of it.
#[derive(Debug)]
pub struct BakedField {
    field: Arc<Field>,
    maps: Arc<Table>,
    noise: Arc<Table>,
    source: Arc<str>,
    params: FieldParams,
    /// Unique, so that baking again after a shader is edited also redraws a held picture.
    pub(super) serial: u64,
}

impl BakedField {
    /// Bakes a field's maps, or finds them in the user's cache folder.
    pub fn new(field: Field) -> Self {
        let (maps, noise) = rayon::join(|| Table::of_maps(&field), || Table::of_noise(&field));
        Self::with_tables(field, Arc::new(maps), Arc::new(noise))
    }

    /// The same field with other options. Nothing is baked again.
    pub fn with_options(&self, options: FieldOptions) -> Self {
        let field = Field::clone(&self.field).with_options(options);
        Self::with_tables(field, Arc::clone(&self.maps), Arc::clone(&self.noise))
    }

    fn with_tables(field: Field, maps: Arc<Table>, noise: Arc<Table>) -> Self {
        static BAKES: AtomicU64 = AtomicU64::new(0);
        field.paint_deep_sky();
        let (source, params) = (source::field_source(&field).into(), FieldParams::of(&field));
        let serial = BAKES.fetch_add(1, Ordering::Relaxed);
        Self { field: Arc::new(field), maps, noise, source, params, serial }
    }

    /// The field that was baked.
    pub fn field(&self) -> &Arc<Field> {
        &self.field
    }
}

/// A field in this frame's graph. A pass bound to it can include `galaxy/dust_depth.glsl`.
pub struct Dust {
    baked: Arc<BakedField>,
    maps: Image,
    local_shells: Image,
    local_detail: Image,
    veils: Image,
    noise: Image,
    extras: ExtrasTables,
}

impl Dust {
    /// Declares a field's tables. Only one field can be in a frame.
    pub fn declare(graph: &mut Graph, baked: &Arc<BakedField>) -> Self {
        let [maps, noise] = [("galaxy.maps", &baked.maps), ("galaxy.noise", &baked.noise)]
            .map(|(name, table)| graph.texture(name, table.desc, table.key, || &table.texels));
        let (field, local) = (&baked.field, baked.field.local_dust.as_deref());
        let mut texture = |name, pyramid: Option<&Pyramid>, key, layers| match pyramid {
            Some(pyramid) => graph.texture(name, pyramid.desc, key, || &pyramid.texels),
            None => {
                let desc = ImageDesc::new(Format::R16Float, UVec2::ONE).layers(layers);
                graph.texture(name, desc, 0, || vec![f16::ZERO; layers as usize])
            }
        };
        let hash = local.map_or(0, |dust| dust.hash);
        Self {
            maps,
            noise,
            // An image of one layer would not be bound as an array.
            local_shells: texture("galaxy.local_shells", local.map(|it| &it.shells), hash, 2),
            local_detail: texture("galaxy.local_detail", local.map(|it| &it.detail), hash, 1),
            veils: texture("galaxy.veils", field.veil_tile.as_deref(), field.record_hash(), 1),
            extras: ExtrasTables::declare(graph, &baked.field),
            baked: Arc::clone(baked),
        }
    }

    /// Changes whenever the dust does.
    pub fn revision(&self) -> u64 {
        self.baked.field.hash()
    }

    /// Adds `<field>`, the block `field` and the images named `field_…` to a pass.
    pub fn bind<'graph>(&self, pass: ShaderPass<'graph, Compute>) -> ShaderPass<'graph, Compute> {
        (self.extras.bind(pass))
            .include("field", &self.baked.source)
            .params("field", self.baked.params)
            .read("field_maps", &self.maps)
            .sample("field_local_shells", &self.local_shells, Sampler::REPEAT_X)
            .sample("field_local_detail", &self.local_detail, Sampler::REPEAT_X)
            .sample("field_veils", &self.veils, Sampler::REPEAT)
            .sample("field_noise", &self.noise, Sampler::REPEAT)
    }
}

/// How finely a ray is marched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// For a view in motion.
    Live,
    /// For a still view and the sky cubes: about a third of the step.
    Fine,
}

/// All that `galaxy/march.glsl` reads.
pub struct Volume<'frame> {
    dust: &'frame Dust,
    diffuse_share: Option<Image>,
}

impl<'frame> Volume<'frame> {
    /// A field's glow, without the light of point stars if there is a `diffuse_share`.
    pub fn declare(
        graph: &mut Graph,
        dust: &'frame Dust,
        diffuse_share: Option<&DiffuseShare>,
    ) -> Self {
        let upload = |share: &DiffuseShare| {
            let row = |first: usize| {
                share.samples.map(|all| [0, 1, 2, 3].map(|i| f16::from_f32(all[first + i])))
            };
            let size = UVec2::new(DiffuseShare::SAMPLES as u32, 2);
            let mut image = graph.image("galaxy.diffuse_share", Format::Rgba16Float, size);
            graph.upload_image("galaxy.upload_share", &mut image, [row(0), row(4)].as_flattened());
            image
        };
        Self { dust, diffuse_share: diffuse_share.map(upload) }
    }

    /// Adds the field and the march's variant to a pass that includes `galaxy/march.glsl`.
    pub fn bind<'graph>(
        &self,
        pass: ShaderPass<'graph, Compute>,
        quality: Quality,
    ) -> ShaderPass<'graph, Compute> {
        let pass = (self.dust.bind(pass))
            .define("FINE", quality == Quality::Fine)
            .define("PARTITIONED", self.diffuse_share.is_some());
        match &self.diffuse_share {
            Some(table) => pass.read("diffuse_share", table),
            None => pass,
        }
    }

    /// A pass that marches a ray for every pixel into the image `radiance`, which the caller binds.
    pub fn every_pixel<'graph>(
        &self,
        graph: &'graph mut Graph,
        name: &'static str,
        eye: EyeParams,
        quality: Quality,
    ) -> ShaderPass<'graph, Compute> {
        let lattice = LatticeParams {
            first_px: Vec2::splat(0.5),
            stride_px: 1.0,
            count: eye.size.as_uvec2(),
        };
        self.lattice_pass(graph, name, eye, lattice, quality)
    }

    /// A pass that marches a lattice into the image `radiance`, which the caller binds.
    pub(super) fn lattice_pass<'graph>(
        &self,
        graph: &'graph mut Graph,
        name: &'static str,
        eye: EyeParams,
        lattice: LatticeParams,
        quality: Quality,
    ) -> ShaderPass<'graph, Compute> {
        self.bind(graph.compute(name, "galaxy/lattice.comp"), quality)
            .params("eye", eye)
            .params("lattice", lattice)
    }
}
