//! Declares the passes that carry out a frame's [`Work`].

use glam::{DVec2, UVec2, Vec3};

use super::cubes::{Cube, Cubes, SLOTS, TILE_TEXELS};
use super::schedule::{Past, Redraw, Refine, Slice};
use crate::camera::{Camera, CameraParams};
use crate::galaxy::march::{EyeParams, LatticeParams, Quality, SKY_FORMAT, Volume};
use crate::gpu::ImageDesc;
use crate::graph::{Graph, Image};
use crate::shader_struct;

pub(super) const MARCH: &str = "galaxy.march";
pub(super) const MARCH_SPARSE: &str = "galaxy.march_sparse";
const KEEP: &str = "galaxy.keep";
const COMPARE: &str = "galaxy.compare";
const RESOLVE: &str = "galaxy.resolve";
/// The passes that fill in a sparse picture.
pub(super) const FILLING: [&str; 3] = [KEEP, COMPARE, RESOLVE];
pub(super) const SETTLE: &str = "galaxy.settle";
pub(super) const BAKE_CUBE: &str = "galaxy.bake_cube";
const CUBE_NAMES: [&str; SLOTS] =
    ["galaxy.coarse_cube_0", "galaxy.coarse_cube_1", "galaxy.fine_cube_0", "galaxy.fine_cube_1"];
/// A sparse lattice starts this many rays outside the picture, for cubic interpolation.
const LATTICE_MARGIN: u32 = 2;

shader_struct! {
    /// The last picture.
    pub struct HistoryParams {
        /// Its camera.
        pub camera: CameraParams,
        /// From its eye to this frame's.
        pub travel_kpc: Vec3,
        /// The angle of one of its pixels.
        pub pixel_angle_rad: f32,
        /// How far to trust it.
        pub weight: f32,
    }

    /// Which pixels of each block to settle.
    pub struct SettleParams {
        /// A power of two.
        pub block_side: u32,
        /// The dispatch's first layer takes this pixel, in Bayer's order.
        pub first_phase: u32,
    }

    /// A run of a cube's tiles.
    pub struct SliceParams {
        /// The cube's eye.
        pub origin_pc: Vec3,
        /// Texels along a face.
        pub edge: u32,
        /// Counted along rows, then faces.
        pub first_tile: u32,
    }
}

/// The image of each assigned slot.
pub(super) fn declare_cubes(graph: &mut Graph, cubes: &Cubes) -> [Option<Image>; SLOTS] {
    std::array::from_fn(|slot| {
        let desc = ImageDesc::cube(SKY_FORMAT, cubes.slots[slot]?.edge);
        Some(graph.kept_image(CUBE_NAMES[slot], desc))
    })
}

/// Draws into the sky image. A pass given `None` is compiled but not run, so that changing from
/// one kind of frame to another never waits for a shader.
pub(super) struct Passes<'frame> {
    pub graph: &'frame mut Graph,
    pub volume: Volume<'frame>,
    pub sky: &'frame mut Image,
    pub camera: Camera,
    pub size: UVec2,
}

impl Passes<'_> {
    /// Gives the number of rays marched.
    pub fn march_every_pixel(&mut self) -> u32 {
        let eye = self.eye();
        (self.volume.every_pixel(self.graph, MARCH, eye, Quality::Live))
            .write("radiance", self.sky)
            .dispatch_over(self.size);
        self.size.element_product()
    }

    /// The passes that read the last picture. Gives the number of rays marched.
    pub fn reproject(&mut self, redraw: Option<Redraw>, cubes: &[Option<Image>; SLOTS]) -> u32 {
        let none = Past { camera: self.camera, weight: 0.0 };
        let (sparse, cube, past) = match redraw {
            Some(Redraw::Sparse { stride_px, jitter, past }) => {
                (Some((stride_px, jitter)), None, past)
            }
            Some(Redraw::FromCube { slot, past }) => (None, cubes[slot].as_ref(), past),
            _ => (None, None, none),
        };
        let history = HistoryParams {
            camera: past.camera.params(self.size),
            travel_kpc: ((self.camera.position_pc - past.camera.position_pc) / 1000.0).as_vec3(),
            pixel_angle_rad: past.camera.pixel_angle_rad(self.size.y) as f32,
            weight: past.weight,
        };
        let previous = match past.weight > 0.0 {
            true => {
                let mut previous = self.graph.image("galaxy.previous", SKY_FORMAT, self.size);
                (self.graph.compute(KEEP, "galaxy/keep.comp"))
                    .read("sky", &*self.sky)
                    .write("previous", &mut previous)
                    .dispatch_over(self.size);
                previous
            }
            false => self.stand_in("galaxy.no_previous", ImageDesc::new(SKY_FORMAT, UVec2::ONE)),
        };
        let no_cube = self.stand_in("galaxy.no_cube", ImageDesc::cube(SKY_FORMAT, 1));
        let eye = self.eye();
        (self.graph.compute("galaxy.view_cube", "galaxy/cube_view.comp"))
            .params("eye", eye)
            .params("history", history)
            .read("cube", cube.unwrap_or(&no_cube))
            .read("previous", &previous)
            .write("radiance", self.sky)
            .only_if(cube.is_some())
            .dispatch_over(self.size);
        self.march_sparse(sparse, history, &previous)
    }

    fn march_sparse(
        &mut self,
        sparse: Option<(f64, DVec2)>,
        history: HistoryParams,
        previous: &Image,
    ) -> u32 {
        let (stride_px, jitter) = sparse.unwrap_or((1.0, DVec2::ZERO));
        let border = 2 * LATTICE_MARGIN + 1;
        let lattice = LatticeParams {
            first_px: ((jitter - f64::from(LATTICE_MARGIN)) * stride_px).as_vec2(),
            stride_px: stride_px as f32,
            count: (self.size.as_dvec2() / stride_px).as_uvec2() + border,
        };
        // Texture that falls between the rays would only flicker.
        let eye = self.eye();
        let pixel_angle_rad = eye.pixel_angle_rad * (lattice.stride_px / 2.0).max(1.0);
        // Only a corner is used, so that the graph's plan does not change with the stride.
        let mut rays = self.graph.image("galaxy.rays", SKY_FORMAT, self.size + border);
        let filtered = EyeParams { pixel_angle_rad, ..eye };
        (self.volume.lattice_pass(self.graph, MARCH_SPARSE, filtered, lattice, Quality::Live))
            .write("radiance", &mut rays)
            .only_if(sparse.is_some())
            .dispatch_over(lattice.count);
        let mut surprise = self.graph.image("galaxy.surprise", SKY_FORMAT, self.size + border);
        (self.graph.compute(COMPARE, "galaxy/compare.comp"))
            .params("eye", eye)
            .params("lattice", lattice)
            .params("history", history)
            .read("rays", &rays)
            .read("previous", previous)
            .write("surprise", &mut surprise)
            .only_if(sparse.is_some())
            .dispatch_over(lattice.count);
        (self.graph.compute(RESOLVE, "galaxy/resolve.comp"))
            .read("surprise", &surprise)
            .params("eye", eye)
            .params("lattice", lattice)
            .params("history", history)
            .read("rays", &rays)
            .read("previous", previous)
            .write("radiance", self.sky)
            .only_if(sparse.is_some())
            .dispatch_over(self.size);
        sparse.map_or(0, |_| lattice.count.element_product())
    }

    /// Gives the number of rays marched.
    pub fn settle(&mut self, refine: Option<Refine>) -> u32 {
        let Refine { block_side, first_phase, phases } =
            refine.unwrap_or(Refine { block_side: 1, first_phase: 0, phases: 0 });
        let rays = self.size.map(|side| side.div_ceil(block_side)).extend(phases);
        let eye = self.eye();
        (self.volume.bind(self.graph.compute(SETTLE, "galaxy/settle.comp"), Quality::Fine))
            .params("eye", eye)
            .params("settle", SettleParams { block_side, first_phase })
            .modify("radiance", self.sky)
            .only_if(refine.is_some())
            .dispatch_over(rays);
        rays.element_product()
    }

    /// Gives the number of rays marched.
    pub fn bake(&mut self, work: Option<(Slice, Cube, &mut Image)>) -> u32 {
        let mut unused =
            self.graph.image_with("galaxy.unused_cube", ImageDesc::cube(SKY_FORMAT, 1));
        let (params, tiles, image) = match work {
            Some((Slice { first_tile, tiles, .. }, Cube { origin_pc, edge, .. }, image)) => {
                (SliceParams { origin_pc: origin_pc.as_vec3(), edge, first_tile }, tiles, image)
            }
            None => (bytemuck::Zeroable::zeroed(), 0, &mut unused),
        };
        (self.volume.bind(self.graph.compute(BAKE_CUBE, "galaxy/cube_bake.comp"), Quality::Fine))
            .params("slice", params)
            .modify("cube", image)
            .only_if(tiles > 0)
            .dispatch_groups(tiles);
        tiles * TILE_TEXELS * TILE_TEXELS
    }

    fn eye(&self) -> EyeParams {
        EyeParams::new(&self.camera, self.size)
    }

    /// A black image for a binding that will not be read.
    fn stand_in(&mut self, name: &'static str, desc: ImageDesc) -> Image {
        self.graph.kept_image(name, desc)
    }
}
