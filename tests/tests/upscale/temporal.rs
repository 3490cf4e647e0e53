//! Reconstruction from jittered frames.

use std::f32::consts::TAU;

use glam::{UVec2, Vec2, Vec3};
use starlens_engine::upscale::{DebugView, Edges, Picture, Scale, Sharpness};

use crate::rig::{Pixels, Rig, Surface, grid};

const QUALITY: Picture = Picture::new(Edges::Temporal, Scale::Quality);
const PERFORMANCE: Picture = Picture::new(Edges::Temporal, Scale::Performance);

/// Detail of about 3.5 pixels a cycle, which a scene at half size cannot hold.
fn weave(at: Vec2) -> Surface {
    Surface::sky(0.4 + 0.15 * (1.8 * at.x + 0.3 * at.y).sin() + 0.1 * (0.7 * at.y).sin())
}

/// `scene` sliding by `velocity_px` in each frame.
fn panning(scene: impl Fn(Vec2) -> Surface, velocity_px: Vec2) -> impl Fn(Vec2, f32) -> Surface {
    move |at, frame| Surface { velocity_px, ..scene(at - velocity_px * frame) }
}

#[test]
fn it_recovers_detail_that_no_single_frame_holds() {
    // The odd size makes the two axes round to different ratios.
    let mut rig = Rig::new(PERFORMANCE, 67, 45);
    for (velocity_px, share_of_bilinear) in [(Vec2::ZERO, 0.25), (Vec2::new(0.7, -0.2), 0.5)] {
        let scene = panning(weave, velocity_px);
        let truth = Pixels::truth(rig.size, |at| scene(at, 47.0));
        let [ours, bilinear] = [DebugView::Off, DebugView::Bilinear].map(|debug| {
            rig.frame.debug = debug;
            rig.play(48, &scene).rms_from(&truth)
        });
        assert!(ours < share_of_bilinear * bilinear, "at {velocity_px}: {ours} against {bilinear}");
    }
}

#[test]
fn each_bright_point_keeps_its_flux() {
    const PEAK: f32 = 20.0;
    // The pitch gives each point its own sub-pixel phase. Each row has its own width.
    const PITCH: Vec2 = Vec2::new(24.37, 23.71);
    const SIGMAS_RENDER_PX: [f32; 3] = [0.25, 0.5, 1.0];
    let mut rig = Rig::new(QUALITY, 114, 72);
    for scale in [Scale::Quality, Scale::Performance, Scale::Ultra] {
        rig.frame.picture.scale = scale;
        let cycle = rig.frame.picture.jitter_phases();
        let sigma_px = |point: Vec2| SIGMAS_RENDER_PX[point.y as usize] * scale.ratio();
        let point_at = |at: Vec2| (at / PITCH).floor().clamp(Vec2::ZERO, Vec2::splat(2.0));
        for speed_px in [0.0, 0.1, 1.0, 10.0] {
            // To and fro over 40 pixels, so that every point stays in the picture.
            let offset =
                |frame: u32| Vec2::X * (40.0 - ((speed_px * frame as f32) % 80.0 - 40.0).abs());
            // Each point's share of its true flux: in the pictures, and in the samples.
            let mut shares = [[Vec2::ZERO; 3]; 3];
            rig.cut += 1;
            for frame in 1..=2 * cycle {
                let scene = |at: Vec2| {
                    let (at, velocity_px) = (at - offset(frame), offset(frame) - offset(frame - 1));
                    let away = (at - (point_at(at) + 0.5) * PITCH) / sigma_px(point_at(at));
                    Surface {
                        velocity_px,
                        ..Surface::sky(PEAK * (-0.5 * away.length_squared()).exp())
                    }
                };
                let sampled: Vec<_> = rig
                    .next_samples()
                    .map(|at| (at, Vec2::Y * scene(at).light * scale.ratio().powi(2)))
                    .collect();
                let pixels = rig.draw(scene);
                let shown = grid(rig.size)
                    .zip(&pixels.colours)
                    .map(|(at, colour)| (at, Vec2::X * colour.y));
                for (at, light) in shown.chain(sampled).filter(|_| frame > cycle) {
                    let point = point_at(at - offset(frame));
                    let flux = PEAK * TAU * sigma_px(point).powi(2);
                    shares[point.y as usize][point.x as usize] += light / (flux * cycle as f32);
                }
            }
            // A pan can keep step with the jitter, and then the samples themselves miss some light.
            for [shown, sampled] in shares.as_flattened().iter().map(Vec2::to_array) {
                let is_kept = (0.9 * sampled.min(1.0)..1.1 * sampled.max(1.0)).contains(&shown);
                assert!(
                    is_kept,
                    "{scale:?} at {speed_px} px a frame: {shown} shown, {sampled} sampled"
                );
            }
        }
    }
}

#[test]
fn sharpening_adds_no_light_however_old_history_is() {
    let mut rig = Rig::new(PERFORMANCE, 48, 32);
    let [off, crisp] = [Sharpness::Off, Sharpness::Crisp].map(|sharpness| {
        rig.frame.picture.sharpness = sharpness;
        rig.play(96, |at, _| weave(at)).flux()
    });
    assert!((crisp / off - 1.0).abs() < 1e-3, "{crisp} against {off}");
}

#[test]
fn a_line_that_most_frames_miss_is_locked_and_steady() {
    let wire = |at: Vec2| match (at.x - 20.5).abs() < 0.2 {
        true => Surface { distance_m: 3.0, ..Surface::sky(2.0) },
        false => Surface::sky(0.1),
    };
    let mut rig = Rig::new(PERFORMANCE, 160, 16);
    let excess =
        |pixels: &Pixels| (16..25).map(|x| pixels.at(x, 8).y - 0.1).sum::<f32>() / (0.4 * 1.9);
    rig.play(64, |at, _| wire(at));
    for _ in 0..32 {
        let kept = excess(&rig.draw(wire));
        assert!((0.7..1.3).contains(&kept), "the line has {kept} of its light");
    }
    rig.frame.debug = DebugView::Locks;
    let locks = rig.draw(wire);
    assert!(locks.at(20, 8).x > 0.5 && locks.at(150, 8).x < 0.1);
}

/// A post 12 pixels wide, crossing a background at 4 pixels a frame.
fn post(at: Vec2, frame: f32, [near_m, far_m]: [f32; 2]) -> Surface {
    match (at.x - 4.0 * frame).abs() < 6.0 {
        // Too faint a contrast to pass for a change of shading.
        true => {
            Surface { distance_m: near_m, velocity_px: Vec2::new(4.0, 0.0), ..Surface::sky(0.31) }
        }
        false => Surface { distance_m: far_m, ..Surface::sky(0.3) },
    }
}

#[test]
fn the_nearer_surface_wins_and_leaves_no_trail_at_any_distance() {
    let mut rig = Rig::new(QUALITY, 72, 12);
    for distances_m in [[0.05, 0.051], [1e3, 1.02e3], [9.8e9, 1e10], [1e10, f32::INFINITY]] {
        let mut play = |debug| {
            rig.frame.debug = debug;
            rig.play(13, |at, frame| post(at, frame, distances_m))
        };
        // The post now spans 42 to 54.
        let (picture, uncovered, motion) =
            (play(DebugView::Off), play(DebugView::Disocclusion), play(DebugView::Motion));
        assert!(
            (0..39).all(|x| (picture.at(x, 6).y - 0.3).abs() < 1e-3),
            "a trail at {distances_m:?}"
        );
        assert!(
            uncovered.at(38, 6).x > 0.9
                && uncovered.at(20, 6).x < 0.1
                && uncovered.at(58, 6).x < 0.1
        );
        let moving = (0..72).filter(|&x| motion.at(x, 6).x > 0.625).count();
        assert!(
            (14..=16).contains(&moving),
            "{moving} pixels move with the post at {distances_m:?}"
        );
    }
}

#[test]
fn a_jolt_of_a_receding_camera_uncovers_nothing() {
    let mut rig = Rig::new(QUALITY, 48, 12);
    rig.frame.debug = DebugView::Disocclusion;
    let uncovered = rig.play(6, |_, frame| Surface {
        distance_m: 1.1_f32.powf(frame),
        velocity_px: Vec2::X * 5.0 * (frame % 2.0),
        ..Surface::sky(0.3)
    });
    assert!(uncovered.at(2, 6).x > 0.9, "this much has come in from the side");
    assert!((8..40).all(|x| uncovered.at(x, 6).x < 0.1));
}

#[test]
fn a_change_of_shading_is_followed_at_once() {
    let mut rig = Rig::new(QUALITY, 30, 30);
    let lamp = |_, frame| Surface::sky(if frame < 30.0 { 1.0 } else { 0.2 });
    assert!(rig.play(32, lamp).is_flat(0.2, 0.05));
    rig.frame.debug = DebugView::ShadingChange;
    assert!(rig.play(30, lamp).at(15, 15).x < 0.1 && rig.play(31, lamp).at(15, 15).x > 0.9);
}

#[test]
fn reactive_pixels_use_no_history() {
    let mut rig = Rig::new(QUALITY, 60, 12);
    // So slight a flicker is averaged away, unless it is reactive.
    let flame = |at: Vec2, frame: f32| Surface {
        reactivity: f32::from(at.x < 30.0),
        ..Surface::sky(0.66 + 0.04 * (frame % 2.0))
    };
    let pixels = rig.play(30, flame);
    assert!((pixels.at(10, 6).y - 0.7).abs() < 2e-3 && pixels.at(50, 6).y < 0.69);
    rig.frame.debug = DebugView::Reactivity;
    let reactivity = rig.play(1, flame);
    assert!(reactivity.at(10, 6).x > 0.9 && reactivity.at(50, 6).x < 0.1);
}

#[test]
fn history_follows_pre_exposure() {
    let mut rig = Rig::new(PERFORMANCE, 48, 32);
    let before = rig.play(40, |at, _| weave(at));
    rig.pre_exposure = 64.0;
    let mut after = rig.draw(weave);
    after.colours.iter_mut().for_each(|colour| *colour /= 64.0);
    assert!(after.rms_from(&before) < 0.004, "{}", after.rms_from(&before));
}

#[test]
fn history_begins_again_on_a_cut_a_resize_or_a_new_picture() {
    let changes: [fn(&mut Rig); 4] = [
        |rig| rig.cut += 1,
        |rig| rig.size += UVec2::X,
        |rig| rig.frame.picture.scale = Scale::Ultra,
        |rig| {
            rig.frame.picture.edges = Edges::Off;
            rig.draw(weave);
            rig.frame.picture.edges = Edges::Temporal;
        },
    ];
    let mut rig = Rig::new(QUALITY, 30, 20);
    for change in changes {
        rig.play(20, |_, _| Surface::sky(0.5));
        rig.frame.picture.sharpness = Sharpness::Crisp;
        rig.draw(|_| Surface::sky(0.5));
        let before = rig.upscaler.status();
        assert_eq!(before.history_frames, 21, "sharpness alone keeps history");
        change(&mut rig);
        // So small a step would otherwise be averaged in slowly.
        assert!(rig.draw(|_| Surface::sky(0.504)).is_flat(0.504, 2e-3));
        let after = rig.upscaler.status();
        assert_eq!((after.resets, after.history_frames), (before.resets + 1, 1));
        assert!(!rig.upscaler.is_settled());
    }
}

#[test]
fn a_nan_cannot_stay_in_history() {
    let mut rig = Rig::new(QUALITY, 45, 30);
    let grey = Surface::sky(0.5);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let poisons = [
            (Surface::sky(bad), 1.0),
            (Surface { velocity_px: Vec2::splat(bad), ..grey }, 1.0),
            (Surface { distance_m: bad, reactivity: bad, ..grey }, 1.0),
            (grey, bad),
        ];
        for (index, (poison, pre_exposure)) in poisons.into_iter().enumerate() {
            rig.play(8, |_, _| grey);
            rig.pre_exposure = pre_exposure;
            let mut pixels =
                rig.draw(|at| if at.distance(Vec2::splat(15.0)) < 6.0 { poison } else { grey });
            rig.pre_exposure = 1.0;
            assert!(pixels.is_flat(0.5, 0.01), "{bad} in input {index} shows");
            for _ in 0..24 {
                assert!(
                    pixels.colours.iter().all(|colour| colour.cmplt(Vec3::ONE).all()),
                    "{bad} in input {index}"
                );
                pixels = rig.draw(|_| grey);
            }
            assert!(
                pixels.at(15, 15).abs_diff_eq([0.5; 3].into(), 0.05),
                "{bad} in input {index}: {}",
                pixels.at(15, 15)
            );
        }
    }
}

#[test]
fn a_flat_field_keeps_its_level_at_any_brightness_and_size() {
    let mut rig = Rig::new(QUALITY, 1, 1);
    for (light, size) in [(1e-3, [1, 1]), (0.7, [1, 90]), (0.7, [37, 23]), (6e4, [37, 23])] {
        rig.size = size.into();
        let pixels = rig.play(100, panning(|_| Surface::sky(light), Vec2::new(0.03, 0.0)));
        assert!(pixels.is_flat(light, 0.01), "{light} became {}", pixels.at(0, 0));
    }
}

#[test]
fn the_depth_age_and_exposure_views_rise_with_what_they_show() {
    let mut rig = Rig::new(QUALITY, 30, 12);
    let mut shade = |debug, frames, surface: Surface| {
        rig.frame.debug = debug;
        rig.play(frames, |_, _| surface).at(15, 6).element_sum()
    };
    let depths = [1e10, 1e6, 10.0, 0.05]
        .map(|distance_m| shade(DebugView::Depth, 1, Surface { distance_m, ..Surface::sky(1.0) }));
    let ages = [1, 4, 12, 36].map(|frames| shade(DebugView::Age, frames, Surface::sky(1.0)));
    let exposures =
        [0.01, 0.1, 1.0, 10.0].map(|light| shade(DebugView::Exposure, 1, Surface::sky(light)));
    for shades in [depths, ages, exposures] {
        assert!(shades.is_sorted_by(|dimmer, brighter| dimmer < brighter), "{shades:?}");
    }
}
