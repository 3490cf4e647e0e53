//! The schedule, driven by a pretend GPU with a fixed price for each ray.

use glam::{DVec3, UVec2};
use proptest::prelude::*;

use super::Pace;
use super::cubes::{REUSE_RADIUS_PC, SLOTS};
use super::schedule::{Content, Redraw, Request, Schedule, Work};
use crate::camera::{Camera, Projection, direction_from_lb};
use crate::galaxy::DiffuseShare;
use crate::graph::{PassKind, PassTime};

const SIZE: UVec2 = UVec2::new(640, 360);
const PIXELS: f64 = 640.0 * 360.0;
const FINE_COST: f64 = 3.0;

struct Rig {
    schedule: Schedule,
    request: Request,
    ms_per_ray: f64,
    frame: u64,
    last_ms: f64,
}

impl Rig {
    /// A GPU on which the 2 ms budget buys this share of a live picture.
    fn new(affordable_share: f64) -> Self {
        let request = Request {
            camera: camera(0.0, 0.0, 65.0),
            size: SIZE,
            content: Content { field: 1, diffuse_share: None },
            cut: 0,
            pace: Pace::Budget { ms: 2.0 },
            resolve_ms: 0.0,
        };
        let ms_per_ray = 2.0 / (affordable_share * PIXELS);
        Self { schedule: Schedule::default(), request, ms_per_ray, frame: 0, last_ms: 0.0 }
    }

    fn show(&mut self, camera: Camera) -> Work {
        self.frame += 1;
        self.request.camera = camera;
        let work = self.schedule.next(&self.request);
        let moving = match work.redraw {
            Some(Redraw::EveryPixel) => PIXELS,
            Some(Redraw::Sparse { stride_px, .. }) => PIXELS / (stride_px * stride_px),
            _ => 0.0,
        };
        let settling = work
            .refine
            .map_or(0.0, |run| PIXELS * f64::from(run.phases) / f64::from(run.block_side.pow(2)));
        let baking = work.slice.map_or(0.0, |slice| 64.0 * f64::from(slice.tiles));
        let Schedule { moving_price, settling_price, cube_price, .. } = &mut self.schedule;
        self.last_ms = 0.0;
        for (price, rays, cost) in [
            (moving_price, moving, 1.0),
            (settling_price, settling, FINE_COST),
            (cube_price, baking, FINE_COST),
        ] {
            let ms = rays * cost * self.ms_per_ray;
            price.note_marched(self.frame, rays as u32);
            price.note_time(Some(PassTime {
                name: "",
                kind: PassKind::Compute,
                frame: self.frame,
                ms,
            }));
            self.last_ms += ms;
        }
        work
    }

    fn frames_until_held(&mut self, camera: Camera) -> usize {
        let settled = |rig: &Self| rig.schedule.picture.is_some_and(|p| p.settled() == 1.0);
        (0..2000).position(|_| self.show(camera) == Work::default() && settled(self)).unwrap()
    }

    fn turn(&mut self, x_pc: f64, fov_deg: f64, frames: u32) -> Vec<Work> {
        (0..frames).map(|_| self.show(camera(x_pc, self.frame as f64, fov_deg))).collect()
    }
}

fn camera(x_pc: f64, l_deg: f64, fov_deg: f64) -> Camera {
    let projection = Projection::Perspective { fov_rad: fov_deg.to_radians() };
    Camera::looking(DVec3::X * x_pc, direction_from_lb(l_deg, 0.0), DVec3::Y, projection)
}

fn cube_slot(work: &Work) -> Option<usize> {
    match work.redraw {
        Some(Redraw::FromCube { slot, .. }) => Some(slot),
        _ => None,
    }
}

#[test]
fn a_moving_view_spends_its_budget_and_no_more() {
    for share in [0.01, 0.1, 0.7] {
        let mut rig = Rig::new(share);
        for frame in 0..30 {
            rig.show(camera(f64::from(frame), 0.0, 65.0));
            assert!(frame == 0 || (1.6..=2.0).contains(&rig.last_ms), "{share}: {}", rig.last_ms);
        }
    }
    let mut fast = Rig::new(4.0);
    fast.show(camera(0.0, 0.0, 65.0));
    assert_eq!(fast.show(camera(1.0, 0.0, 65.0)).redraw, Some(Redraw::EveryPixel));
}

#[test]
fn a_still_view_settles_then_holds_on_any_gpu() {
    for (share, most_frames) in [(10.0, 12), (0.1, 100), (1e-4, 1040)] {
        let (mut rig, still) = (Rig::new(share), camera(0.0, 0.0, 65.0));
        rig.frames_until_held(camera(5.0, 0.0, 65.0));
        assert!(rig.frames_until_held(still) <= most_frames, "{share}");
        assert!((0..100).all(|_| rig.show(still) == Work::default()));
    }
}

#[test]
fn drift_adds_up_from_the_last_reset() {
    let mut rig = Rig::new(10.0);
    rig.frames_until_held(camera(0.0, 0.0, 65.0));
    let redrawn =
        (1..=4).map(|step| rig.show(camera(0.003 * f64::from(step), 0.0, 65.0)).redraw.is_some());
    assert_eq!(redrawn.collect::<Vec<_>>(), [false, false, false, true]);
}

#[test]
fn a_long_lens_notices_a_turn_that_a_wide_one_would_not() {
    for (fov_deg, notices) in [(65.0, false), (1.0, true)] {
        let mut rig = Rig::new(10.0);
        rig.frames_until_held(camera(0.0, 0.0, fov_deg));
        assert_eq!(rig.show(camera(0.0, 0.003, fov_deg)).redraw.is_some(), notices);
    }
}

#[test]
fn turning_earns_a_coarse_then_a_fine_cube() {
    let mut slots: Vec<_> = Rig::new(0.005).turn(0.0, 65.0, 3000).iter().map(cube_slot).collect();
    slots.dedup();
    assert_eq!(slots, [None, Some(0), Some(2)]);
}

#[test]
fn a_cube_outlasts_zoom_and_cuts_but_not_new_content() {
    let mut rig = Rig::new(10.0);
    assert!(cube_slot(&rig.turn(0.0, 65.0, 30)[29]).is_some());
    assert_eq!(rig.turn(0.0, 5.0, 1)[0].redraw, Some(Redraw::EveryPixel));
    rig.request.cut += 1;
    let back = rig.turn(0.1, 90.0, 1)[0];
    assert!(cube_slot(&back).is_some() && back.slice.is_none());
    rig.request.content.diffuse_share = Some(DiffuseShare::from_fn(|_, _| 0.5));
    assert_eq!(rig.turn(0.1, 90.0, 1)[0].redraw, Some(Redraw::EveryPixel));

    // A long lens resolves more stars. The wide view's cube is there again afterward.
    rig.turn(0.1, 90.0, 30);
    for (share, is_served) in [(0.503, true), (0.4, false), (0.498, true)] {
        rig.request.content.diffuse_share = Some(DiffuseShare::from_fn(|_, _| share));
        assert_eq!(cube_slot(&rig.turn(0.1, 90.0, 1)[0]).is_some(), is_served, "{share}");
    }
}

#[test]
fn the_last_spot_keeps_its_cube_while_the_next_is_baked() {
    let mut rig = Rig::new(10.0);
    rig.turn(0.0, 65.0, 30);
    rig.turn(1.0, 65.0, 30);
    assert!(cube_slot(&rig.turn(0.0, 65.0, 1)[0]).is_some());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    /// Mirrors what each slot's image would hold, tile by tile.
    #[test]
    fn a_cube_is_shown_only_when_every_tile_is_of_this_place_and_field(
        visits in prop::collection::vec((0..4_u32, 1..60_u32, 0..8_u64), 1..20),
    ) {
        let mut rig = Rig::new(0.5);
        let mut images: [Vec<(DVec3, u64)>; SLOTS] = Default::default();
        for (place, frames, field) in visits {
            rig.request.content.field = field / 7;
            for _ in 0..frames {
                let work = rig.turn(0.1 * f64::from(place * place), 120.0, 1)[0];
                if let Some(slot) = cube_slot(&work) {
                    let eye_pc = rig.request.camera.position_pc;
                    let fits = |&(at, of): &(DVec3, u64)| at.distance(eye_pc) <= REUSE_RADIUS_PC && of == field / 7;
                    prop_assert!(!images[slot].is_empty() && images[slot].iter().all(fits));
                }
                if let Some(slice) = work.slice {
                    let cube = rig.schedule.cubes.slots[slice.slot].unwrap();
                    let image = &mut images[slice.slot];
                    image.resize((cube.tiles_done + cube.tiles_left()) as usize, (DVec3::NAN, 0));
                    image[slice.first_tile as usize..][..slice.tiles as usize].fill((cube.origin_pc, field / 7));
                }
            }
        }
    }
}
