//! Defocus and shutter blur.

use glam::{UVec2, Vec2, Vec3};
use starlens_engine::sensor::Lens;

use crate::rig::{Picture, Rig, Scene, assert_near};

const SIDE: u32 = 96;
const FOCAL_LENGTH_M: f64 = 0.4;
const FOCUS_M: f64 = 10.0;

fn long_lens(f_number: f64) -> Rig {
    let mut rig = Rig::ideal();
    rig.frame.lens = Lens { f_number, focus_m: FOCUS_M, ..Lens::default() };
    rig.frame.lens.set_focal_length_mm(FOCAL_LENGTH_M * 1000.0);
    rig.frame.nearest_m = 0.5;
    rig
}

/// The inverse distance at which a thin lens blurs by this much; negative blur is near.
fn dioptres_for(diameter_px: f64, f_number: f64) -> f32 {
    let pitch_m = 0.024 / f64::from(SIDE);
    let per_dioptre =
        FOCAL_LENGTH_M.powi(2) / (f_number * pitch_m * (1.0 - FOCAL_LENGTH_M / FOCUS_M));
    (1.0 / FOCUS_M - diameter_px / per_dioptre) as f32
}

/// The diameter of the even disk with the same second moment.
fn diameter_px(picture: &Picture) -> f64 {
    (8.0 * picture.spread_px2().element_sum()).sqrt()
}

#[test]
fn a_point_spreads_as_the_thin_lens_says_and_keeps_its_light() {
    for (f_number, sign) in [(1.4, 1.0), (1.4, -1.0), (4.0, -1.0)] {
        let mut rig = long_lens(f_number);
        for expected in (1..=62).map(|step| f64::from(step).powi(2) / 100.0 + 0.3) {
            let dioptres = dioptres_for(sign * expected, f_number);
            let scene = Scene::point(SIDE, UVec2::splat(47), 1000.0).moving(|_| Vec3::Z * dioptres);
            let picture = rig.shoot(&scene);
            assert_near(diameter_px(&picture), expected, 0.5);
            assert_near(picture.flux(), 1000.0, 10.0);
        }
    }
}

#[test]
fn a_barely_soft_frame_keeps_its_finest_detail() {
    let stripes = Scene::painted(SIDE, SIDE, |at| Vec3::splat((at.x % 2) as f32));
    let picture = long_lens(2.8).shoot(&stripes.moving(|_| Vec3::Z * dioptres_for(0.5625, 2.8)));
    assert!(picture.at(41, 40).y - picture.at(40, 40).y > 0.98);
}

#[test]
fn a_near_edge_spills_over_a_sharp_one_but_a_far_edge_does_not() {
    let edge = |left_px: f64| {
        let scene = Scene::painted(SIDE, SIDE, |at| Vec3::splat(f32::from(at.x < 48)));
        let blur = |at: UVec2| if at.x < 48 { left_px } else { 0.0 };
        long_lens(1.4).shoot(&scene.moving(|at| Vec3::Z * dioptres_for(blur(at), 1.4)))
    };
    let (near, far) = (edge(-24.0), edge(24.0));
    for x in 30..66 {
        // The share of a disk that lies left of the edge.
        let offset = ((f64::from(x) + 0.5 - 48.0) / 12.0).clamp(-1.0, 1.0);
        let covered =
            (offset.acos() - offset * (1.0 - offset * offset).sqrt()) / std::f64::consts::PI;
        assert_near(near.at(x, 48).y, covered, 0.07);
        assert_near(far.at(x, 48).y, f64::from(x < 48), 0.03);
    }
}

#[test]
fn a_wide_disk_does_not_darken_a_narrow_one_beside_it() {
    let blur = |at: UVec2| [-40.0, -5.0, 0.0, 30.0][(at.x / 12 + at.y / 24) as usize % 4];
    let scene = Scene::flat(SIDE, 0.5).moving(|at| Vec3::Z * dioptres_for(blur(at), 1.4));
    for (_, level) in long_lens(1.4).shoot(&scene).samples() {
        assert_near(level, 0.5, 2e-3);
    }
}

#[test]
fn a_streak_is_as_long_as_the_open_shutter_allows() {
    let mut rig = Rig::ideal();
    rig.frame.settings.shutter_blur = true;
    for (px_per_frame, shutter_s, expected_px) in
        [(16.0, 1.0 / 60.0, 16.0), (16.0, 1.0 / 120.0, 8.0), (16.0, 30.0, 16.0), (90.0, 30.0, 20.0)]
    {
        rig.frame.lens.shutter_s = shutter_s;
        let velocity = Vec2::new(0.6, -0.8) * px_per_frame;
        let scene = Scene::point(64, UVec2::splat(30), 100.0).moving(|_| velocity.extend(0.0));
        let picture = rig.shoot(&scene);
        let length_px = (12.0 * picture.spread_px2()).map(f64::sqrt);
        assert_near(length_px.x, 0.6 * expected_px, 0.3);
        assert_near(length_px.y, 0.8 * expected_px, 0.3);
        assert_near(picture.flux(), 100.0, 0.5);
    }
}

#[test]
fn a_moving_thing_smears_over_what_is_behind_it_only() {
    let mut rig = Rig::ideal();
    rig.frame.settings.shutter_blur = true;
    let mut edge = |moving_dioptres: f32| {
        let scene = Scene::painted(64, 8, |at| Vec3::splat(f32::from(at.x < 30)));
        let motion = |at: UVec2| match at.x < 30 {
            true => Vec3::new(18.0, 0.0, moving_dioptres),
            false => Vec3::new(0.0, 0.0, 1e-3),
        };
        rig.shoot(&scene.moving(motion))
    };
    let (in_front, behind) = (edge(1e-2), edge(1e-4));
    for x in 16..44 {
        let covered = (0.5 - (f64::from(x) + 0.5 - 30.0) / 18.0).clamp(0.0, 1.0);
        assert_near(in_front.at(x, 4).y, covered, 0.06);
        assert_near(behind.at(x, 4).y, f64::from(x < 30), 0.06);
    }
}
