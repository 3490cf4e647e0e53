//! Sorts the bodies into discs and points, paints the discs, and puts them in the scene.

use glam::{DQuat, FloatExt, UVec2};
use half::f16;
use rustc_hash::FxHashMap;

use super::BodiesFrame;
use super::disc::{Disc, Placement, Rectangle};
use super::passes::{CORONA_RADII, GlobeResources, globe_pass, sun_pass};
use crate::camera::Viewpoint;
use crate::gpu::{Format, ImageDesc, Sampler};
use crate::graph::{Buffer, Graph, Image};
use crate::photometry::{METRES_PER_PC, REC709_LUMINANCE, v_from_lux};
use crate::scene::terrain::{Mesh, MeshImages, MeshStatus};
use crate::scene::{Layer, ScenePass};
use crate::sensor::Exposure;
use crate::stars::PointSource;
use crate::upscale::Picture;

/// Each disc is a pass. Past this many, the smallest stay points.
const MOST_DISCS: usize = 24;
/// Enhanced lets a world's point grow little past this, and past 0 as its disc is about to show.
const BRIGHTEST_ENHANCED_V: f64 = -2.5;

/// Draws the Sun and the worlds.
#[derive(Debug, Default)]
pub struct Bodies {
    /// By body; the Sun is `None`.
    remembered: FxHashMap<Option<u32>, Remembered>,
    /// Each with its index among the frame's bodies.
    discs: Vec<(Option<usize>, Disc)>,
    points: Vec<PointSource>,
    mesh: Mesh,
}

/// What is kept of a body that has been a disc.
#[derive(Debug)]
struct Remembered {
    /// Its last placement, with the frame and the cut that it was seen in.
    seen: Option<(u64, u64, Placement)>,
    resources: GlobeResources,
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
    /// Paints the discs and lists the points.
    pub fn prepare(
        &mut self,
        graph: &mut Graph,
        viewpoint: &Viewpoint,
        frame: &BodiesFrame,
        exposure: &Exposure,
        picture: Picture,
    ) -> PaintedLayer {
        self.mesh.status = MeshStatus::default();
        self.sort_out(viewpoint, frame, exposure.enhanced);
        let pixels_of = |&(index, disc): &(Option<usize>, Disc)| {
            let reach_m = index.map(|index| frame.bodies[index].painted_reach_m());
            disc.pixels_within(reach_m.unwrap_or(disc.radius_m * CORONA_RADII), viewpoint)
        };
        let painted = self.discs.iter().map(pixels_of).fold(Rectangle::EMPTY, Rectangle::union);
        let layer = PaintedLayer { images: None, pixels: painted, exposure: exposure.buffer };
        let (Some(sun), false) = (&frame.sun, self.discs.is_empty()) else { return layer };

        let mut images = empty_layer(graph, viewpoint.render_size, painted);
        // Stands in for whatever a body lacks. As a table of logarithms, it is darkness.
        let blank = ImageDesc::new(Format::Rgba16Float, UVec2::ONE);
        let blank = graph.texture("bodies.blank", blank, 0, || [f16::from_f32(-100.0); 4]);
        let site = frame.site(viewpoint);
        // A body out of sight keeps its pass, so that turning back finds its maps in place.
        for entry @ &(index, disc) in &self.discs {
            let body = index.map(|index| &frame.bodies[index]);
            let remembered = (self.remembered.entry(body.map(|body| body.id)))
                .or_insert_with_key(|id| Remembered::new(id.unwrap_or(u32::MAX)));
            let previous = remembered.moved_to(disc.placement, graph.frame(), viewpoint.cut);
            let params = disc.params(pixels_of(entry), previous, picture.texture_lod_bias().exp2());
            let pass = match body {
                Some(body) => {
                    let site = site.as_ref().filter(|(id, _)| *id == body.id).map(|(_, site)| site);
                    let inputs = remembered.resources.relief_inputs(graph, body, &blank);
                    let mesh = site
                        .map(|it| self.mesh.draw(graph, viewpoint, it, &inputs, picture.samples()));
                    let rise = site.map_or(0.0, |site| site.rise);
                    let pass = globe_pass(graph, body, &mut remembered.resources, &blank)
                        .params("globe", body.globe_params(rise, frame.time_s))
                        .params("lights", body.light_params(frame, sun, disc.width_px));
                    MeshImages::bind(mesh, inputs.bind(pass))
                }
                None => sun_pass(graph, frame, sun),
            };
            let [light, cover, geometry] = &mut images;
            let pass = pass
                .params("view", viewpoint.params())
                .params("disc", params)
                .read("exposure", &exposure.buffer)
                .modify("layer_light", light)
                .modify("layer_cover", cover)
                .modify("layer_geometry", geometry);
            match body.is_some() && params.group_per_pixel != 0 {
                true => pass.dispatch_groups(params.size),
                false => pass.dispatch_over(params.size),
            };
        }
        PaintedLayer { images: Some(images), ..layer }
    }

    /// The bodies of the last [`Self::prepare`] that are too small for discs, to draw as stars.
    pub fn points(&self) -> &[PointSource] {
        &self.points
    }

    /// What the ground of the last [`Self::prepare`] took.
    pub fn mesh_status(&self) -> MeshStatus {
        self.mesh.status
    }

    /// Shares each body's light between a disc and a point, and puts the farthest disc first.
    fn sort_out(&mut self, viewpoint: &Viewpoint, frame: &BodiesFrame, enhanced: bool) {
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
                None => sun.lux(distance_m),
            };
            let luminance = lux.dot(REC709_LUMINANCE);
            if weight > 0.0 && luminance > 0.0 {
                let mut magnitude_v = v_from_lux(luminance);
                if enhanced && index.is_some() {
                    let brightest_v = BRIGHTEST_ENHANCED_V * disc.width_px.smoothstep(1.5, 0.2);
                    magnitude_v -= 0.95 * (magnitude_v - brightest_v).min(0.0);
                }
                self.points.push(PointSource {
                    direction: direction.as_vec3(),
                    distance_pc: (distance_m / METRES_PER_PC) as f32,
                    magnitude_v: magnitude_v as f32,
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
        Self { seen: None, resources: GlobeResources::new(id) }
    }

    /// Records a placement, and returns the last frame's, or this one if there is none to trust.
    fn moved_to(&mut self, placement: Placement, frame: u64, cut: u64) -> Placement {
        let seen = self.seen.replace((frame, cut, placement));
        seen.filter(|seen| (seen.0 + 1, seen.1) == (frame, cut)).map_or(placement, |seen| seen.2)
    }
}

fn empty_layer(graph: &mut Graph, size: UVec2, painted: Rectangle) -> [Image; 3] {
    let mut light = graph.image("bodies.light", Format::Rgba16Float, size);
    let mut cover = graph.image("bodies.cover", Format::Rgba16Float, size);
    let mut geometry = graph.image("bodies.geometry", Format::Rgba32Uint, size);
    graph
        .compute("bodies.clear", "scene/bodies/clear.comp")
        .params("painted", painted)
        .write("layer_light", &mut light)
        .write("layer_cover", &mut cover)
        .write("layer_geometry", &mut geometry)
        .dispatch_over(size);
    [light, cover, geometry]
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
