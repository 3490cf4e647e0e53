//! The frame: every pass, in order.

use glam::UVec2;

use crate::camera::Viewpoint;
use crate::chart::{self, ChartFrame};
use crate::files::{Assets, Problem};
use crate::galaxy::{Galaxy, GalaxyFrame};
use crate::gpu::{Format, ImageDesc};
use crate::graph::{Graph, Image};
use crate::inspect::Inspection;
use crate::mods::{LayoutKind, PassInputs, Point, RowNeed, Setup};
use crate::scene::bodies::{Bodies, BodiesFrame};
use crate::scene::{Attachments, Channels, DEPTH_ROW, ScenePass, draw_backdrop};
use crate::sensor::{self, Sensor, SensorFrame};
use crate::stars::{Stars, StarsFrame, Surroundings};
use crate::upscale::{self, PictureFrame, Upscaler};

/// The rows that the passes below read, which every layout is checked for.
pub const ROW_NEEDS: [RowNeed; 4] = {
    const BOTH: &[LayoutKind] = &LayoutKind::ALL;
    const TEMPORAL: &[LayoutKind] = &[LayoutKind::Temporal];
    [
        RowNeed { row: "radiance", channels: Channels::Rgba, pass: "sensor.meter", layouts: BOTH },
        RowNeed {
            row: "motion",
            channels: Channels::Rgb,
            pass: "sensor.blur.tiles",
            layouts: BOTH,
        },
        RowNeed {
            row: "velocity",
            channels: Channels::Rg,
            pass: "upscale.analyse",
            layouts: TEMPORAL,
        },
        RowNeed {
            row: "reactive",
            channels: Channels::R,
            pass: "upscale.analyse",
            layouts: TEMPORAL,
        },
    ]
};

/// What to draw: plain data, with positions relative to the camera.
#[derive(Clone)]
pub struct Frame<'a> {
    /// The camera and the sizes.
    pub viewpoint: Viewpoint,
    /// Edges and reconstruction.
    pub picture: PictureFrame,
    /// The galaxy.
    pub galaxy: GalaxyFrame,
    /// Suns, planets and moons.
    pub bodies: &'a BodiesFrame,
    /// Point stars.
    pub stars: StarsFrame,
    /// Lines and lettering.
    pub chart: &'a ChartFrame,
    /// The lens and its settings.
    pub sensor: SensorFrame,
    /// Whether the window's interface is drawn on top.
    pub has_interface: bool,
    /// A resource to show under the interface, in place of the picture.
    pub inspection: Option<Inspection>,
}

/// The images of a declared frame. Whatever nobody reads back or presents is culled.
#[derive(Clone, Copy, Debug)]
pub struct FrameImages {
    /// The scene, at render size.
    pub attachments: Attachments,
    /// Pre-exposed light at display size, with the stars and before the optics.
    pub light: Image,
    /// The finished picture.
    pub display: Image,
}

/// Every effect, with what each remembers between frames.
pub struct Effects {
    /// The layouts and mod passes.
    pub setup: Setup,
    /// The galaxy's march.
    pub galaxy: Galaxy,
    /// The bodies.
    pub bodies: Bodies,
    /// The point stars.
    pub stars: Stars,
    /// Reconstruction.
    pub upscaler: Upscaler,
    /// The simulated camera.
    pub sensor: Sensor,
}

impl Effects {
    /// Effects that have drawn nothing yet.
    pub fn new(assets: &Assets) -> Result<Self, Problem> {
        let (galaxy, bodies, stars, upscaler, sensor) = Default::default();
        Ok(Self {
            setup: Setup::load(assets, &ROW_NEEDS)?,
            galaxy,
            bodies,
            stars,
            upscaler,
            sensor,
        })
    }

    /// Declares one frame.
    pub fn declare(&mut self, graph: &mut Graph, frame: &Frame) -> FrameImages {
        let (viewpoint, picture) = (&frame.viewpoint, frame.picture.picture);
        let layout = if picture.is_temporal() { LayoutKind::Temporal } else { LayoutKind::Native };

        let mut exposure = self.sensor.expose(graph, viewpoint, &frame.sensor);
        let sky = self.galaxy.draw(graph, viewpoint, &frame.galaxy);
        exposure.fit_to_sky(graph, &sky.radiance);
        let bodies = self.bodies.prepare(graph, viewpoint, frame.bodies, &exposure, picture);

        let mut scene =
            ScenePass::begin(graph, self.setup.layout(layout), viewpoint, picture.samples() > 1);
        draw_backdrop(&mut scene, &sky.radiance, &exposure.buffer);
        bodies.draw(&mut scene, &sky.radiance);
        let attachments = scene.finish();
        let [radiance, motion, depth] = ["radiance", "motion", DEPTH_ROW]
            .map(|row| attachments.get(row).expect("the layout was checked"));
        let [velocity, reactive] = ["velocity", "reactive"].map(|row| attachments.get(row));
        let mod_inputs =
            PassInputs { layout, attachments: &attachments, viewpoint, exposure: &exposure.buffer };
        let colour = as_light(graph, radiance);
        let colour = self.setup.run_passes(graph, Point::Scene, &mod_inputs, colour);

        let inputs = upscale::Inputs {
            colour: &colour,
            depth: &depth,
            velocity: velocity.as_ref(),
            reactive: reactive.as_ref(),
            exposure: Some(&exposure.buffer),
        };
        let light = self.upscaler.reconstruct(graph, viewpoint, &frame.picture, &inputs);
        let mut light = self.setup.run_passes(graph, Point::Reconstruction, &mod_inputs, light);

        let cover = bodies.cover().unwrap_or_else(|| zeros(graph, "bodies.no_cover", UVec2::ONE));
        let surroundings = Surroundings {
            exposure: &exposure,
            dust: &sky.dust,
            cover: &cover,
            points: self.bodies.points(),
        };
        self.stars.draw(graph, viewpoint, &frame.stars, &surroundings, &mut light);
        let light = self.setup.run_passes(graph, Point::Stars, &mod_inputs, light);

        let mut overlay =
            frame.has_interface.then(|| graph.interface("interface", viewpoint.display_size));
        let inspected = frame
            .inspection
            .zip(overlay.as_mut())
            .map(|(inspection, overlay)| (inspection, Inspection::show(graph, overlay)));
        let inputs = chart::Inputs { depth: &depth, cover: &cover, interface: overlay.as_ref() };
        let overlay = chart::draw(graph, viewpoint, frame.chart, &inputs);
        let meter_mask = attachments
            .get("meter_mask")
            .unwrap_or_else(|| zeros(graph, "scene.meter_mask", radiance.size()));
        let inputs = sensor::Inputs {
            light: &light,
            scene: &radiance,
            motion: &motion,
            meter_mask: &meter_mask,
            overlay: overlay.as_ref(),
        };
        let display = self.sensor.develop(graph, viewpoint, &frame.sensor, &exposure, &inputs);
        if let Some((inspection, captured)) = inspected {
            inspection.capture(graph, captured);
        }
        FrameImages { attachments, light, display }
    }

    /// Whether more frames of a still view would change nothing.
    pub fn is_settled(&self) -> bool {
        self.galaxy.is_settled() && self.upscaler.is_settled() && self.sensor.is_settled()
    }
}

/// The radiance row in half floats, whatever storage the layout gave it.
fn as_light(graph: &mut Graph, radiance: Image) -> Image {
    if radiance.format() == Format::Rgba16Float {
        return radiance;
    }
    let mut light = graph.image("scene.light", Format::Rgba16Float, radiance.size());
    graph
        .compute("scene.to_light", "scene/to_light.comp")
        .read("radiance", &radiance)
        .write("light", &mut light)
        .dispatch_over(light.size());
    light
}

/// Stands in for an image that this frame does without.
fn zeros(graph: &mut Graph, name: &'static str, size: UVec2) -> Image {
    graph.kept_image(name, ImageDesc::new(Format::Rgba8Unorm, size))
}
