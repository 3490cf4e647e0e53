//! The galaxy from frame to frame.
//!
//! A moving view marches as many rays as its budget buys and reprojects the rest. A still view
//! refines, then holds. A view that turns or zooms at one spot earns a sky cube and reads that.

mod budget;
mod cubes;
mod diagnostics;
mod passes;
mod schedule;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::UVec2;

pub use self::diagnostics::{Activity, Diagnostics, FrameCounts};
use self::passes::Passes;
use self::schedule::{Content, Redraw, Request, Schedule, Work};
use super::march::{SKY_FORMAT, Volume};
use super::{BakedField, DiffuseShare, Dust};
use crate::camera::{Camera, Viewpoint, lb_from_direction};
use crate::gpu::ImageDesc;
use crate::graph::{Graph, Image};

/// How fast the picture must come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// Settle at once, whatever it costs.
    Converge,
    /// Keep to a GPU time in each frame.
    Budget {
        /// For all the galaxy's passes.
        ms: f64,
    },
}

/// What the galaxy is told each frame.
#[derive(Clone, Debug)]
pub struct GalaxyFrame {
    /// Which galaxy.
    pub field: Arc<BakedField>,
    /// False gives a black sky, but still the dust.
    pub visible: bool,
    /// The light left when point stars are taken out. `None` leaves it all.
    pub diffuse_share: Option<DiffuseShare>,
    /// How fast the picture must come.
    pub pace: Pace,
}

impl GalaxyFrame {
    /// All of a field's light, settled at once.
    pub fn new(field: Arc<BakedField>) -> Self {
        Self { field, visible: true, diffuse_share: None, pace: Pace::Converge }
    }
}

/// What the galaxy gives a frame.
pub struct Sky {
    /// The unjittered view in physical light, which `galaxy/sky.glsl` reads.
    pub radiance: Image,
    /// For dimming things inside the galaxy.
    pub dust: Dust,
}

/// The live galaxy.
#[derive(Debug, Default)]
pub struct Galaxy {
    schedule: Schedule,
    frames: FrameCounts,
    last: Option<LastFrame>,
}

#[derive(Debug)]
struct LastFrame {
    field: Arc<BakedField>,
    camera: Camera,
    size: UVec2,
    activity: Activity,
    rays: u32,
}

impl Galaxy {
    /// Brings the sky up to date for this frame.
    pub fn draw(&mut self, graph: &mut Graph, viewpoint: &Viewpoint, frame: &GalaxyFrame) -> Sky {
        let dust = Dust::declare(graph, &frame.field);
        let (camera, size) = (viewpoint.camera, viewpoint.display_size);
        let field = Arc::clone(&frame.field);
        if !frame.visible {
            self.last =
                Some(LastFrame { field, camera, size, activity: Activity::Hidden, rays: 0 });
            let black = ImageDesc::new(SKY_FORMAT, UVec2::ONE);
            return Sky { radiance: graph.kept_image("galaxy.black", black), dust };
        }
        let mut sky = graph.kept_image("galaxy.sky", ImageDesc::new(SKY_FORMAT, size));
        if graph.is_new(&sky) {
            self.schedule.forget();
        }
        self.learn_prices(graph);
        let work = self.schedule.next(&Request {
            camera,
            size,
            content: Content { field: field.serial, diffuse_share: frame.diffuse_share },
            cut: viewpoint.cut,
            pace: frame.pace,
            resolve_ms: passes::FILLING
                .iter()
                .filter_map(|pass| Some(graph.gpu_ms(pass)?.ms))
                .sum(),
        });
        let volume = Volume::declare(graph, &dust, frame.diffuse_share.as_ref());
        let anchor = self.schedule.picture.map_or(camera, |picture| picture.camera);
        let passes = Passes { graph, volume, sky: &mut sky, camera: anchor, size };
        let rays = self.declare(passes, work, frame.pace);
        let activity = self.count(work);
        self.last = Some(LastFrame { field, camera, size, activity, rays });
        Sky { radiance: sky, dust }
    }

    /// Whether another frame of the same view would give the same picture.
    pub fn is_settled(&self) -> bool {
        self.last
            .as_ref()
            .is_some_and(|last| last.activity == Activity::Hidden || self.settled() == 1.0)
    }

    /// What the last frame did.
    pub fn diagnostics(&self) -> Option<Diagnostics> {
        let LastFrame { ref field, camera, size, activity, rays } = *self.last.as_ref()?;
        let cubes = self.schedule.cubes.slots.iter().flatten();
        Some(Diagnostics {
            field: field.field().manifest(),
            observer_pc: camera.position_pc,
            toward_lb_deg: lb_from_direction(camera.forward()),
            size,
            pixel_angle_rad: camera.pixel_angle_rad(size.y),
            sampling: activity,
            settled: self.settled(),
            rays,
            whole_cubes: cubes.filter(|cube| cube.tiles_left() == 0).count(),
            frames: self.frames,
        })
    }

    fn settled(&self) -> f64 {
        self.schedule.picture.map_or(0.0, |picture| picture.settled())
    }

    fn learn_prices(&mut self, graph: &Graph) {
        self.schedule.moving_price.note_time(graph.gpu_ms(passes::MARCH));
        self.schedule.moving_price.note_time(graph.gpu_ms(passes::MARCH_SPARSE));
        self.schedule.settling_price.note_time(graph.gpu_ms(passes::SETTLE));
        self.schedule.cube_price.note_time(graph.gpu_ms(passes::BAKE_CUBE));
    }

    /// Gives the number of rays marched.
    fn declare(&mut self, mut passes: Passes, work: Work, pace: Pace) -> u32 {
        let schedule = &mut self.schedule;
        let mut cubes = passes::declare_cubes(passes.graph, &schedule.cubes);
        let (mut moving, mut baked) = (0, 0);
        if work.redraw == Some(Redraw::EveryPixel) {
            moving = passes.march_every_pixel();
        }
        if pace != Pace::Converge {
            moving += passes.reproject(work.redraw, &cubes);
            baked = passes.bake(work.slice.and_then(|slice| {
                Some((slice, schedule.cubes.slots[slice.slot]?, cubes[slice.slot].as_mut()?))
            }));
        }
        let settling = passes.settle(work.refine);
        let frame = passes.graph.frame();
        schedule.moving_price.note_marched(frame, moving);
        schedule.settling_price.note_marched(frame, settling);
        schedule.cube_price.note_marched(frame, baked);
        moving + settling + baked
    }

    fn count(&mut self, work: Work) -> Activity {
        let activity = match (work.refine, work.redraw) {
            (Some(_), _) => Activity::Settling,
            (_, Some(Redraw::EveryPixel)) => Activity::Moving { stride_px: 1.0 },
            (_, Some(Redraw::Sparse { stride_px, .. })) => Activity::Moving { stride_px },
            (_, Some(Redraw::FromCube { slot, .. })) => {
                self.frames.from_cube += 1;
                Activity::Cube { edge: self.schedule.cubes.slots[slot].map_or(0, |cube| cube.edge) }
            }
            (None, None) => Activity::Held,
        };
        self.frames.submitted += 1;
        match activity {
            Activity::Held => self.frames.held += 1,
            _ => self.frames.drawn += 1,
        }
        activity
    }
}
