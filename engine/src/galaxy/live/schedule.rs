//! Decides what each frame marches. It is pure bookkeeping; `passes` declares the work.

use std::mem::discriminant;

use glam::{DVec2, DVec3, UVec2};

use super::Pace;
use super::budget::RayPrice;
use super::cubes::{Cubes, REUSE_RADIUS_PC, TILE_TEXELS};
use crate::camera::Camera;
use crate::galaxy::DiffuseShare;

/// A view within these of its last reset is still. Drift therefore adds up until it crosses them.
const STILL_PC: f64 = 0.01;
const STILL_RAD: f64 = 1e-4;
/// A long lens shows less than `STILL_RAD`.
const STILL_PX: f64 = 0.25;
/// A view settles, and a spot earns a cube, after this many frames.
const PATIENCE_FRAMES: u32 = 8;
/// However slow the GPU, a moving picture has a ray in every block of this side.
const WIDEST_STRIDE_PX: f64 = 16.0;
/// However slow the GPU, a still picture settles in this many frames, squared.
const WIDEST_BLOCK_SIDE: u32 = 32;
/// Without a budget, a frame still marches only about a 4K picture, or drivers would time out.
const UNBUDGETED_RAYS: f64 = 8.4e6;
/// A cube's texel may cover this many pixels. The field is soft enough that it does not show.
const CUBE_MAGNIFICATION: f64 = 3.0;
/// The frames over which a cube takes over from the picture before it.
const FADE_FRAMES: u32 = 8;
/// The least `maxComputeWorkGroupCount` that Vulkan allows.
const MOST_TILES: u32 = 65_535;
/// Steps of the R2 sequence (Roberts 2018), which covers a square evenly in any number of frames.
const JITTER_STEP: DVec2 = DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053);

/// What decides the light in a direction, beside the eye's position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Content {
    /// Changes with the field.
    pub field: u64,
    pub diffuse_share: Option<DiffuseShare>,
}

/// What a frame asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub camera: Camera,
    pub size: UVec2,
    pub content: Content,
    pub cut: u64,
    pub pace: Pace,
    /// What filling in a sparse picture last cost.
    pub resolve_ms: f64,
}

/// The last picture, for reprojection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Past {
    pub camera: Camera,
    /// How far to trust it: 0 when there is none.
    pub weight: f32,
}

/// A new picture, made from the current camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Redraw {
    EveryPixel,
    Sparse { stride_px: f64, jitter: DVec2, past: Past },
    FromCube { slot: usize, past: Past },
}

/// Some of the pixels of every block, marched finely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Refine {
    pub block_side: u32,
    pub first_phase: u32,
    pub phases: u32,
}

/// A run of a cube's tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slice {
    pub slot: usize,
    pub first_tile: u32,
    pub tiles: u32,
}

/// One frame's work. With none, the picture is held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Work {
    pub redraw: Option<Redraw>,
    pub refine: Option<Refine>,
    pub slice: Option<Slice>,
}

/// The picture that the sky image holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picture {
    /// The pose of the last reset, which every pixel is of.
    pub camera: Camera,
    size: UVec2,
    cut: u64,
    still_frames: u32,
    /// False while history or a fade still has something to add.
    is_complete: bool,
    /// The last run of refinement.
    refined: Option<Refine>,
}

impl Picture {
    /// The share of pixels that have settled.
    pub fn settled(&self) -> f64 {
        let done = |run: Refine| {
            f64::from(run.first_phase + run.phases) / f64::from(run.block_side.pow(2))
        };
        self.refined.map_or(0.0, done)
    }

    fn is_of(&self, camera: &Camera, size: UVec2) -> bool {
        let pixel_rad = camera.pixel_angle_rad(size.y);
        let zoom_rad = (self.camera.pixel_angle_rad(1) - camera.pixel_angle_rad(1)).abs();
        let turn_rad = self.camera.orientation.angle_between(camera.orientation);
        self.size == size
            && discriminant(&self.camera.projection) == discriminant(&camera.projection)
            && self.camera.position_pc.distance(camera.position_pc) <= STILL_PC
            && turn_rad.max(zoom_rad) <= STILL_RAD.min(STILL_PX * pixel_rad)
    }
}

/// Where the eye has been lingering.
#[derive(Clone, Copy, Debug, Default)]
struct Spot {
    origin_pc: DVec3,
    /// Frames in which the view changed there.
    resets: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    pub picture: Option<Picture>,
    pub cubes: Cubes,
    pub moving_price: RayPrice,
    pub settling_price: RayPrice,
    pub cube_price: RayPrice,
    content: Option<Content>,
    spot: Spot,
    /// The cube that drew the last new picture, and for how many frames running.
    serving: Option<(usize, u32)>,
    frames: u64,
}

impl Schedule {
    pub fn next(&mut self, request: &Request) -> Work {
        self.frames += 1;
        let has_changed = self.take_content(request.content);
        let Request { camera, size, cut, .. } = *request;
        let last = self.picture.filter(|last| last.size == size);
        let held = last.filter(|last| !has_changed && last.is_of(&camera, size));
        let past = match last.filter(|last| held.is_some() || last.cut == cut) {
            Some(last) => Past { camera: last.camera, weight: 1.0 },
            None => Past { camera, weight: 0.0 },
        };
        let mut picture = match held {
            Some(held) => {
                Picture { cut, still_frames: held.still_frames.saturating_add(1), ..held }
            }
            None => {
                self.linger(camera.position_pc);
                Picture { camera, size, cut, still_frames: 0, is_complete: false, refined: None }
            }
        };
        let work = match request.pace {
            Pace::Converge => Self::converge(&mut picture),
            Pace::Budget { ms } => self.within_budget(&mut picture, past, ms, request.resolve_ms),
        };
        self.picture = Some(picture);
        work
    }

    /// Forgets the picture and the cubes, whose images are gone.
    pub fn forget(&mut self) {
        self.content = None;
    }

    /// Forgets what the new content makes wrong, and says whether there was any.
    fn take_content(&mut self, content: Content) -> bool {
        match self.content.filter(|last| last.field == content.field) {
            // The last content is kept, so that small changes add up.
            Some(last)
                if DiffuseShare::are_alike(
                    last.diffuse_share.as_ref(),
                    content.diffuse_share.as_ref(),
                ) =>
            {
                return false;
            }
            Some(_) => {}
            None => (self.picture, self.cubes) = Default::default(),
        }
        (self.content, self.spot) = (Some(content), Spot::default());
        true
    }

    fn linger(&mut self, eye_pc: DVec3) {
        self.spot = match self.spot.origin_pc.distance(eye_pc) <= REUSE_RADIUS_PC {
            true => Spot { resets: self.spot.resets.saturating_add(1), ..self.spot },
            false => Spot { origin_pc: eye_pc, resets: 1 },
        };
    }

    fn converge(picture: &mut Picture) -> Work {
        let refine = Self::refine(picture, UNBUDGETED_RAYS);
        let is_patchy = !picture.is_complete && picture.settled() < 1.0;
        picture.is_complete = true;
        Work { redraw: is_patchy.then_some(Redraw::EveryPixel), refine, slice: None }
    }

    fn within_budget(
        &mut self,
        picture: &mut Picture,
        past: Past,
        ms: f64,
        resolve_ms: f64,
    ) -> Work {
        if picture.still_frames >= PATIENCE_FRAMES && picture.settled() < 1.0 {
            picture.is_complete = true;
            let refine = Self::refine(picture, self.settling_price.rays_within(ms));
            return Work { refine, ..Work::default() };
        }
        let (eye_pc, pixels) =
            (picture.camera.position_pc, picture.size.as_dvec2().element_product());
        let stride_within = |ms: f64| match self.moving_price.rays_within(ms) >= pixels {
            true => 1.0,
            false => {
                let rays = self.moving_price.rays_within((ms - resolve_ms).max(ms / 4.0));
                (pixels / rays).sqrt().clamp(1.0, WIDEST_STRIDE_PX)
            }
        };
        let (alone_px, sharing_px) = (stride_within(ms), stride_within(ms / 2.0));
        // A cube serves if it is as sharp as what could be marched instead, or sharp enough.
        let widest_rad =
            picture.camera.pixel_angle_rad(picture.size.y) * alone_px.max(CUBE_MAGNIFICATION);
        let share = self.content.as_ref().and_then(|content| content.diffuse_share.as_ref());
        let whole = self.cubes.whole(eye_pc, share, widest_rad, self.frames);
        let [_, fine_edge] = Cubes::edges(picture.size.y);
        let wants_cube =
            self.spot.resets >= PATIENCE_FRAMES && 2.0 / f64::from(fine_edge) <= widest_rad;
        let baking = wants_cube
            .then(|| self.cubes.unfinished(eye_pc, share, picture.size.y, self.frames))
            .flatten();
        // Choosing a slot to bake may have taken the one just found.
        let whole = whole.filter(|&slot| baking != Some(slot));

        let stride_px = if baking.is_some() { sharing_px } else { alone_px };
        let redraw = (!picture.is_complete).then(|| self.redraw(picture, whole, stride_px, past));
        let is_marching = redraw.is_some() && whole.is_none();
        let slice =
            baking.and_then(|slot| self.slice(slot, if is_marching { ms / 2.0 } else { ms }));
        Work { redraw, refine: None, slice }
    }

    fn redraw(
        &mut self,
        picture: &mut Picture,
        cube: Option<usize>,
        stride_px: f64,
        past: Past,
    ) -> Redraw {
        let before = self.serving.take();
        if let Some(slot) = cube {
            let served = before.filter(|last| last.0 == slot).map_or(0, |last| last.1);
            let frames_left =
                if past.weight > 0.0 { FADE_FRAMES.saturating_sub(served).max(1) } else { 1 };
            self.serving = Some((slot, FADE_FRAMES + 1 - frames_left));
            picture.is_complete = frames_left == 1;
            // These weights make the fade linear.
            let past = Past { weight: 1.0 - 1.0 / frames_left as f32, ..past };
            return Redraw::FromCube { slot, past };
        }
        picture.is_complete = stride_px == 1.0;
        match picture.is_complete {
            true => Redraw::EveryPixel,
            false => Redraw::Sparse {
                stride_px,
                jitter: (JITTER_STEP * self.frames as f64).fract(),
                past,
            },
        }
    }

    /// Blocks are as small as the budget allows, because rays far apart diverge and run slowly.
    fn refine(picture: &mut Picture, rays: f64) -> Option<Refine> {
        let share = rays / picture.size.as_dvec2().element_product();
        let (block_side, first_phase) = match picture.refined {
            Some(last) => (last.block_side, last.first_phase + last.phases),
            None => {
                let side = share.recip().sqrt().ceil().min(f64::from(WIDEST_BLOCK_SIDE)) as u32;
                (side.next_power_of_two(), 0)
            }
        };
        let affordable = (share * f64::from(block_side.pow(2))) as u32;
        let phases = affordable.max(1).min(block_side.pow(2) - first_phase);
        let run = (phases > 0).then_some(Refine { block_side, first_phase, phases })?;
        picture.refined = Some(run);
        Some(run)
    }

    fn slice(&mut self, slot: usize, ms: f64) -> Option<Slice> {
        let cube = self.cubes.slots[slot].as_mut()?;
        let affordable = (self.cube_price.rays_within(ms) / f64::from(TILE_TEXELS.pow(2))) as u32;
        let tiles = affordable.clamp(1, MOST_TILES).min(cube.tiles_left());
        let slice = Slice { slot, first_tile: cube.tiles_done, tiles };
        cube.tiles_done += tiles;
        Some(slice)
    }
}
