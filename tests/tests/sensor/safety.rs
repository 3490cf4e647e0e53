//! Frames that repeat, and light that would break a careless chain.

use glam::{DVec3, UVec2, Vec3};
use starlens_engine::gpu::OutputSpace;
use starlens_engine::graph::intern;
use starlens_engine::sensor::{Lens, Look, Mode, Output, Sun};

use crate::rig::{Rig, Scene};

/// Sharp on the left, blurred near on the right, and moving at the bottom.
fn in_motion(scene: Scene) -> Scene {
    scene.moving(|at| Vec3::new(9.0 * f32::from(at.y >= 48), 0.0, f32::from(at.x >= 48)))
}

#[test]
fn a_paused_pinned_frame_repeats_exactly_and_the_next_tick_does_not() {
    let mut rig = Rig::with_everything_on();
    rig.frame.settings.spikes = 64.0;
    let stars = |at: UVec2| Vec3::splat(if at % 19 == UVec2::splat(7) { 3e4 } else { 0.1 });
    let scene = in_motion(Scene::painted(96, 96, stars));
    let first = rig.shoot(&scene);
    assert!(rig.shoot(&scene) == first);
    rig.frame.tick += 1;
    assert!(rig.shoot(&scene) != first);
}

#[test]
fn a_nan_or_infinite_pixel_spreads_nowhere_and_is_gone_the_next_frame() {
    let mut rig = Rig::with_everything_on();
    (rig.frame.settings.mode, rig.frame.settings.ev, rig.frame.still) =
        (Mode::Automatic, None, true);
    let scene = in_motion(Scene::flat(96, 1000.0));
    (0..3).for_each(|_| _ = rig.shoot(&scene));
    rig.frame.still = false;
    rig.frame.settings.rate = 1e-6;
    let clean = rig.shoot(&scene);
    for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        // Each is a pixel that the meter samples.
        for (x, y) in [(10, 10), (74, 10), (10, 74), (74, 74), (46, 46)] {
            let place = UVec2::new(x, y);
            let picture = rig.shoot(&scene.clone().corrupted(place, value));
            assert!(picture.pixels.iter().all(|pixel| pixel.is_finite()));
            let leak = picture.largest_difference(&clean);
            assert!(leak < 4e-3, "{value} at {place} changed a pixel by {leak}");
            assert!(rig.shoot(&scene).largest_difference(&clean) < 1e-6);
        }
    }
}

#[test]
fn the_sun_at_top_iso_for_an_hour_stays_finite_and_white() {
    let mut rig = Rig::with_everything_on();
    (rig.frame.settings.mode, rig.frame.settings.ev) = (Mode::Manual, None);
    rig.frame.lens = Lens { f_number: 1.4, shutter_s: 3600.0, iso: 409_600.0, ..rig.frame.lens };
    let disk =
        |at: UVec2| Vec3::splat(1.6e9 * f32::from(at.as_vec2().distance([48.0; 2].into()) < 30.0));
    let scene = in_motion(Scene::painted(96, 96, disk));
    let sun = Sun { direction: DVec3::X, angular_radius_rad: 0.05, lux_rgb: DVec3::splat(1.3e7) };

    let blurs = ["halved", "far_layer", "near_layer", "defocused", "smeared"].map(str::to_owned);
    let downs = (1..=6).map(|octave| format!("glare.down{octave}"));
    let chain = blurs.into_iter().chain(downs).map(|name| intern(&format!("sensor.{name}")));
    rig.watched = chain.chain(["light", "sensor.glare.up"]).collect();

    for sun in [None, Some(sun)] {
        (rig.frame.sun, rig.frame.output) = (sun, Output::Signal);
        let picture = rig.shoot(&scene);
        assert!(picture.pixels.iter().all(|pixel| pixel.is_finite()));
        assert_eq!(rig.watched.iter().find(|name| !rig.was_finite(name)), None);
        let mut inside = picture.samples().filter(|(at, _)| at.distance([48.5; 2].into()) < 12.0);
        assert!(inside.all(|(_, level)| level > 6e4));
        for look in [Look::Neutral, Look::Natural, Look::Direct] {
            (rig.frame.settings.look, rig.frame.output) = (look, Output::Exact(OutputSpace::Hdr10));
            assert!(
                rig.shoot(&scene)
                    .pixels
                    .iter()
                    .all(|pixel| pixel.min_element() > 0.6 && pixel.is_finite())
            );
        }
    }
}

#[test]
fn the_smallest_and_thinnest_pictures_develop() {
    let mut rig = Rig::with_everything_on();
    (rig.frame.settings.noise, rig.frame.settings.vignette) = (false, false);
    for (width, height) in [(1, 1), (1, 67), (67, 1), (3, 2)] {
        let scene = Scene::painted(width, height, |_| Vec3::splat(0.25)).moving(|_| Vec3::ONE);
        let picture = rig.shoot(&scene);
        assert!(
            picture.samples().all(|(_, level)| (level - 0.25).abs() < 1e-3),
            "{width}×{height}"
        );
    }
}
