//! Rasterises the ground of the nearest body into depth, and keeps the heights that this needs.

use std::hash::BuildHasher;

use glam::{DMat3, DQuat, DVec3, Mat3, UVec2, Vec3};
use rustc_hash::FxBuildHasher;

use super::patches::{CELLS, Chooser, MOST_PATCHES, Patch, SLOTS, Slots, face_axes};
use super::shadows::{Stack, StackParams};
use super::{Relief, ReliefInputs, Terrain};
use crate::camera::{Projection, Viewpoint};
use crate::gpu::{DepthUse, DrawState, Format, ImageDesc};
use crate::graph::{Compute, Graph, Image, Load, ShaderPass};
use crate::shader_struct;

/// A slot has the heights of a patch's vertices, then those that its parent gives the same ground.
const SLOT_HEIGHTS: u32 = (CELLS + 1).pow(2) + (CELLS / 2 + 1).pow(2);
/// Two triangles to a cell, with a skirt of cells all round.
const PATCH_VERTICES: u32 = 6 * (CELLS + 2).pow(2);

shader_struct! {
    /// One patch, for `patch.glsl`.
    struct PatchParams {
        /// Its first vertex on the unit sphere, from the ground under the eye.
        corner: Vec3,
        /// A cell's sides on the cube, scaled so that the first vertex is 1 from the centre.
        across: Vec3,
        along: Vec3,
        width: f32,
        slot: u32,
    }

    /// What `patch.vert` is told of the eye.
    struct MeshParams {
        /// To metres in world axes, from the space where the globe is a unit sphere.
        world_from_sphere: Mat3,
        ground: Vec3,
        eye_height: f32,
        /// Radii for each metre of relief.
        rise: f32,
        clearance: f32,
        split_widths: f32,
    }
}

/// A body's ground, and the eye's place over it.
pub(crate) struct Site<'a> {
    pub relief: Relief<'a>,
    pub radii_m: DVec3,
    pub orientation: DQuat,
    /// In the space where the globe is a unit sphere, in its own axes.
    pub eye: DVec3,
    /// The share of its height that the relief is drawn with. It grows as the eye comes near.
    pub rise: f64,
    /// The drawn height of the ground under the eye.
    pub ground_m: f64,
}

/// What the last frame's ground took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MeshStatus {
    /// The patches drawn.
    pub patches: usize,
    /// Those of them whose heights had to be computed.
    pub generated: usize,
    /// The patches whose heights are kept.
    pub cached: usize,
    /// A digest of which were drawn.
    pub selection: u64,
}

/// The ground's geometry and its caches.
#[derive(Debug, Default)]
pub(crate) struct Mesh {
    /// What the caches were filled from, with the body's radius and the shaders' revision.
    source: Option<(Terrain, f64, u64)>,
    slots: Slots,
    stack: Stack,
    chosen: Vec<Patch>,
    /// Those that lack heights come first.
    drawn: Vec<PatchParams>,
    pub status: MeshStatus,
}

/// The ground's depth, and the heights that shade it.
#[derive(Clone, Copy)]
pub(crate) struct MeshImages {
    depth: Image,
    heights: Image,
    stack: StackParams,
}

impl Mesh {
    /// Draws the ground with this many samples to a pixel. Whatever it lacks is computed in this
    /// frame, so the picture never depends on where the eye has been.
    pub fn draw(
        &mut self,
        graph: &mut Graph,
        viewpoint: &Viewpoint,
        site: &Site,
        inputs: &ReliefInputs,
        samples: u32,
    ) -> MeshImages {
        let mut heights =
            graph.kept_buffer("terrain.heights", SLOTS as u64 * u64::from(4 * SLOT_HEIGHTS));
        let source = (site.relief.terrain(), site.radii_m.x, graph.shader_revision());
        let is_same = |(terrain, radius_m, revision): &(Terrain, f64, u64)| {
            (terrain, *radius_m, *revision) == source
        };
        if graph.is_new(&heights) || !self.source.as_ref().is_some_and(is_same) {
            self.source = Some((source.0.clone(), source.1, source.2));
            self.slots.clear();
            self.stack = Stack::default();
        }
        let mut chooser = Chooser::new(site, viewpoint);
        chooser.choose(&mut self.chosen);
        let (ground, distance) = site.eye.normalize_and_length();
        self.assign_slots(ground, graph.frame());

        let MeshStatus { patches: count, generated, .. } = self.status;
        let mut patches =
            graph.kept_buffer("terrain.patches", (MOST_PATCHES * size_of::<PatchParams>()) as u64);
        graph.upload("terrain.patches", &mut patches, 0, &self.drawn);
        let mesh = MeshParams {
            world_from_sphere: (DMat3::from_quat(site.orientation)
                * DMat3::from_diagonal(site.radii_m))
            .as_mat3(),
            ground: ground.as_vec3(),
            eye_height: (distance - 1.0) as f32,
            rise: (site.rise / site.radii_m.x) as f32,
            clearance: chooser.clearance as f32,
            split_widths: chooser.split_widths as f32,
        };
        inputs
            .bind(graph.compute("terrain.generate", "scene/terrain/generate.comp"))
            .uses::<PatchParams>()
            .define("CELLS", CELLS)
            .params("mesh", mesh)
            .read("patches", &patches)
            .modify("heights", &mut heights)
            .only_if(generated > 0)
            .dispatch_over(UVec2::new(SLOT_HEIGHTS, generated.max(1) as u32));

        let desc = ImageDesc::new(Format::D32Float, viewpoint.render_size).samples(samples);
        let mut depth = graph.image_with("terrain.depth", desc);
        let mut raster = graph.raster("terrain.mesh");
        raster.attach(&mut depth, Load::Clear, None);
        let state = DrawState { depth: DepthUse::TestAndWrite, ..DrawState::default() };
        // What crosses a panorama's seam is drawn on both sides.
        let copies = if viewpoint.camera.projection == Projection::Panorama { 2 } else { 1 };
        raster
            .draw("terrain.patches", "scene/terrain/patch.vert", "scene/terrain/patch.frag", state)
            .uses::<PatchParams>()
            .define("CELLS", CELLS)
            .params("view", viewpoint.params())
            .params("mesh", mesh)
            .read("patches", &patches)
            .read("heights", &heights)
            .vertices(PATCH_VERTICES * copies, count as u32);

        let (heights, stack) = self.stack.update(graph, site, inputs, viewpoint.display_size.y);
        MeshImages { depth, heights, stack }
    }

    /// Lists the chosen patches, with those that lack heights first.
    fn assign_slots(&mut self, ground: DVec3, frame: u64) {
        let Self { chosen, drawn, slots, .. } = self;
        let selection = FxBuildHasher.hash_one(&chosen);
        drawn.clear();
        chosen.retain(|&patch| {
            let slot = slots.find(patch, frame);
            drawn.extend(slot.map(|slot| patch_params(patch, slot, ground)));
            slot.is_none()
        });
        drawn.extend(chosen.iter().map(|&it| patch_params(it, slots.take(it, frame), ground)));
        drawn.rotate_right(chosen.len());
        self.status = MeshStatus {
            patches: drawn.len(),
            generated: chosen.len(),
            cached: slots.held(),
            selection,
        };
    }
}

fn patch_params(patch: Patch, slot: u32, ground: DVec3) -> PatchParams {
    let (corner, stretch) = patch.on_cube(0.0).normalize_and_length();
    let [_, across, along] = face_axes(patch.face)
        .map(|axis| (axis * (patch.width() / f64::from(CELLS) / stretch)).as_vec3());
    PatchParams {
        corner: (corner - ground).as_vec3(),
        across,
        along,
        width: patch.width() as f32,
        slot,
    }
}

impl MeshImages {
    /// Gives a pass what `globe.comp` and `skyline.glsl` read. Without a mesh they read nothing.
    pub fn bind<'g>(mesh: Option<Self>, pass: ShaderPass<'g, Compute>) -> ShaderPass<'g, Compute> {
        let Some(Self { depth, heights, stack }) = mesh else {
            return pass.define("MESH_SAMPLES", 0);
        };
        pass.define("MESH_SAMPLES", depth.desc().samples)
            .params("stack", stack)
            .read("stack_heights", &heights)
            .read("mesh_depth", &depth)
    }
}
