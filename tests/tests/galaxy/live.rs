//! The galaxy from frame to frame, on the GPU.

use std::sync::Arc;

use glam::{DVec3, UVec2};
use starlens_engine::camera::{Camera, Projection, Viewpoint, direction_from_lb};
use starlens_engine::galaxy::reference::{RayOptions, plates};
use starlens_engine::galaxy::{Activity, Diagnostics, FieldOptions, Galaxy, GalaxyFrame, Pace};
use starlens_engine::graph::Runner;
use starlens_tests::{Validated, runner};

use crate::{BAKED, SUN_PC, finish_nw, looking, mean_error, reference_nw};

const SIZE: UVec2 = UVec2::new(64, 36);
/// Budgets that any GPU can, and cannot, meet. The second always gets the sparsest rays.
const AMPLE: Pace = Pace::Budget { ms: 1e6 };
const STARVED: Pace = Pace::Budget { ms: 1e-9 };

struct Rig {
    runner: Validated<Runner>,
    galaxy: Galaxy,
    frame: GalaxyFrame,
    size: UVec2,
    cut: u64,
}

impl Rig {
    fn new(pace: Pace, size: UVec2) -> Self {
        let frame = GalaxyFrame { pace, ..GalaxyFrame::new(Arc::clone(&BAKED)) };
        Self { runner: runner(), galaxy: Galaxy::default(), frame, size, cut: 0 }
    }

    fn show(&mut self, camera: Camera) -> Vec<DVec3> {
        let viewpoint = Viewpoint { cut: self.cut, ..Viewpoint::still(camera, self.size) };
        let sky = self.galaxy.draw(self.runner.graph(), &viewpoint, &self.frame);
        finish_nw(&mut self.runner, &sky.radiance)
    }

    fn state(&self) -> Diagnostics {
        self.galaxy.diagnostics().unwrap()
    }

    fn galaxy_passes(&self) -> usize {
        let times = self.runner.results().pass_times();
        times.iter().filter(|time| time.name.starts_with("galaxy.")).count()
    }
}

#[test]
fn every_projection_converges_on_the_reference_in_one_frame() {
    let mut rig = Rig::new(Pace::Converge, UVec2::new(18, 9));
    let fov_rad = 2.0;
    for projection in
        [Projection::Perspective { fov_rad }, Projection::Fisheye { fov_rad }, Projection::Panorama]
    {
        let camera = Camera::looking(SUN_PC, DVec3::new(1.0, 0.3, -0.4), DVec3::Y, projection);
        let options =
            RayOptions { pixel_angle_rad: camera.pixel_angle_rad(9), ..RayOptions::default() };
        let error = mean_error(
            &rig.show(camera),
            &reference_nw(BAKED.field(), &camera, rig.size, &options),
        );
        assert!(error < 0.005 && rig.galaxy.is_settled(), "{projection:?}: {error}");
    }
}

#[test]
fn a_still_view_settles_to_the_same_picture_on_any_budget_then_costs_nothing() {
    let camera = plates::edge_on();
    let settled = Rig::new(Pace::Converge, SIZE).show(camera);
    for pace in [AMPLE, STARVED] {
        let mut rig = Rig::new(pace, SIZE);
        rig.show(camera);
        assert!(!rig.galaxy.is_settled());
        let frames =
            (1..1100).find(|_| !rig.show(camera).is_empty() && rig.galaxy.is_settled()).unwrap();
        assert!(rig.show(camera) == settled);
        let Diagnostics { sampling, rays, frames: counts, .. } = rig.state();
        assert_eq!((sampling, rays, rig.galaxy_passes()), (Activity::Held, 0, 0));
        assert_eq!((counts.submitted, counts.drawn + counts.held), (frames + 2, frames + 2));
    }
}

#[test]
fn a_new_field_or_a_return_from_hiding_redraws_a_held_picture() {
    let (mut rig, camera) = (Rig::new(Pace::Converge, SIZE), looking(SUN_PC, DVec3::X, 65.0));
    let dusty = rig.show(camera);
    rig.frame.visible = false;
    assert_eq!(rig.show(camera), [DVec3::ZERO]);
    rig.frame.visible = true;
    assert!(rig.show(camera) == dusty);
    rig.frame.field =
        Arc::new(BAKED.with_options(FieldOptions { dust_scale: 0.0, ..FieldOptions::default() }));
    assert!(mean_error(&rig.show(camera), &dusty) > 1.0);
}

#[test]
fn a_cube_takes_over_unseen_and_agrees_in_every_direction() {
    let size = UVec2::new(24, 200);
    let (mut rig, mut truth) = (Rig::new(AMPLE, size), Rig::new(Pace::Converge, size));
    let mut served = 0;
    for frame in 0..40 {
        let turn = f64::from(frame);
        let camera = looking(
            SUN_PC + DVec3::Y * 0.002 * turn,
            direction_from_lb(47.0 * turn, 60.0 * turn.sin()),
            90.0,
        );
        let error = mean_error(&rig.show(camera), &truth.show(camera));
        assert!(error < 0.01, "frame {frame}: {error}, {:?}", rig.state().sampling);
        served += u32::from(
            rig.state().sampling == Activity::Cube { edge: 128 } && rig.state().rays == 0,
        );
    }
    assert!(served > 20, "{served}");

    rig.show(looking(SUN_PC, DVec3::X, 10.0));
    assert_eq!(rig.state().sampling, Activity::Moving { stride_px: 1.0 });
    rig.show(looking(SUN_PC + DVec3::Z, DVec3::X, 90.0));
    assert_eq!(rig.state().sampling, Activity::Moving { stride_px: 1.0 });
}

/// With one ray in 256 pixels, a long lens keeps the picture as smooth as a player's would be.
#[test]
fn sparse_rays_leave_no_shimmer_or_ghost_in_flight() {
    let size = UVec2::new(96, 96);
    let (mut rig, mut truth) = (Rig::new(STARVED, size), Rig::new(AMPLE, size));
    let drift = |frame: f64| {
        let eye_pc = SUN_PC + DVec3::new(0.0, 400.0 + 4.0 * frame, 3.0 * frame);
        looking(eye_pc, direction_from_lb(12.0 + 0.2 * frame, -1.0), 6.0)
    };
    // A third of the picture is new in each frame.
    let pan =
        |frame: f64| looking(SUN_PC + DVec3::Z * frame, direction_from_lb(2.0 * frame, 7.0), 6.0);
    // Backing away from the Sun as the journey does, 4% farther each frame.
    let journey = |frame: f64| {
        let offset_pc = DVec3::new(-0.5, 0.8, 0.3) * 500.0 * 1.04_f64.powf(frame);
        looking(SUN_PC + offset_pc, -offset_pc, 6.0)
    };
    for (name, path) in [("drift", drift as fn(f64) -> Camera), ("pan", pan), ("journey", journey)]
    {
        let mut last_ratios: Option<Vec<DVec3>> = None;
        rig.cut += 1;
        for frame in 0..16 {
            let (sparse, whole) = (rig.show(path(frame.into())), truth.show(path(frame.into())));
            let ratios: Vec<DVec3> =
                sparse.iter().zip(&whole).map(|(ours, truth)| ours / truth).collect();
            let flicker =
                last_ratios.replace(ratios.clone()).map_or(0.0, |last| mean_error(&ratios, &last));
            let error = mean_error(&sparse, &whole);
            // In the pan a pixel sees other sky each frame, so only its error means anything.
            assert!(
                error < 0.02 && (flicker < 0.015 || name == "pan"),
                "{name}, frame {frame}: {error}, {flicker}"
            );
        }
    }
    assert_eq!(rig.state().sampling, Activity::Moving { stride_px: 16.0 });

    rig.cut += 1;
    let elsewhere = looking(DVec3::Y * 30_000.0, DVec3::new(0.2, -1.0, 0.0), 3.0);
    assert!(mean_error(&rig.show(elsewhere), &truth.show(elsewhere)) < 0.02);
}
