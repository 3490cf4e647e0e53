//! The dials, the meter and adaptation.

use glam::{UVec2, Vec2, Vec3};
use starlens_engine::photometry::CD_M2_PER_NW;
use starlens_engine::sensor::{Lens, Mode};

use crate::rig::{Rig, Scene, assert_near};

const DAYLIGHT_EV: f64 = 14.609_640;
/// The histogram knows a level to half of a half-stop bin.
const HALF_A_BIN: f64 = 0.25;

fn rig(mode: Mode) -> Rig {
    let mut rig = Rig::ideal();
    (rig.frame.settings.mode, rig.frame.settings.ev) = (mode, None);
    rig
}

fn metered_ev(cd_m2: f64) -> f64 {
    (cd_m2 / 0.72).log2()
}

/// The exposure of a photograph of this scene.
fn settled_ev(rig: &mut Rig, scene: &Scene) -> f64 {
    (rig.frame.still, rig.cut) = (true, rig.cut + 1);
    rig.shoot(scene);
    while !rig.sensor.is_settled() {
        rig.shoot(scene);
    }
    rig.frame.still = false;
    rig.reading().ev
}

#[test]
fn one_stop_of_shutter_aperture_or_iso_doubles_the_signal() {
    let (mut rig, scene, lens) = (rig(Mode::Manual), Scene::flat(8, 100.0), Lens::default());
    let signal = 100.0 / (1.2 * 2.8 * 2.8 * 60.0);
    for (lens, times) in [
        (lens, 1.0),
        (Lens { shutter_s: 1.0 / 30.0, ..lens }, 2.0),
        (Lens { f_number: 2.8 / 2.0_f64.sqrt(), ..lens }, 2.0),
        (Lens { iso: 200.0, ..lens }, 2.0),
    ] {
        rig.frame.lens = lens;
        assert_near(rig.shoot(&scene).at(4, 4).y / signal, times, 2e-3);
    }
}

#[test]
fn adaptation_takes_0_4_s_toward_light_and_3_5_s_toward_dark() {
    let mut rig = rig(Mode::Automatic);
    rig.elapsed_s = 0.1;
    for (from, to, time_s) in [(1.0, 4096.0, 0.4), (4096.0, 8.0, 3.5)] {
        let start = settled_ev(&mut rig, &Scene::flat(8, from));
        let (scene, frames) = (Scene::flat(8, to), f64::round(time_s * 10.0) as u32);
        // The first frame is only metered.
        for _ in 0..=frames {
            rig.shoot(&scene);
        }
        let left = (metered_ev(to.into()) - rig.reading().ev) / (metered_ev(to.into()) - start);
        assert_near(-time_s / left.ln(), time_s, 0.03 * time_s);
    }
}

#[test]
fn a_live_view_is_unsettled_until_it_has_adapted() {
    let (mut rig, scene) = (rig(Mode::Automatic), Scene::flat(8, 5.0));
    (rig.elapsed_s, rig.frame.settings.rate) = (0.1, 4.0);
    rig.shoot(&scene);
    while !rig.sensor.is_settled() {
        rig.shoot(&scene);
    }
    assert_near(rig.reading().ev, metered_ev(5.0), HALF_A_BIN);
    rig.frame.settings.compensation = 1.0;
    rig.shoot(&scene);
    assert!(!rig.sensor.is_settled());
}

#[test]
fn the_meter_ignores_empty_sky_overlays_and_glints() {
    let mut rig = rig(Mode::Automatic);
    let planet = |at: UVec2| Vec3::splat(if at.x < 24 { 900.0 } else { 0.0 });
    let labelled = |at: UVec2| if at.y < 40 { Vec3::splat(1e5) } else { planet(at) };
    let glinting = |at| Vec3::splat(if at == UVec2::splat(6) { 1e6 } else { 900.0 });
    for scene in [
        Scene::painted(160, 160, planet),
        Scene::painted(160, 160, labelled).masked(|at| at.y < 40),
        Scene::painted(160, 160, glinting),
    ] {
        assert_near(settled_ev(&mut rig, &scene), metered_ev(900.0), HALF_A_BIN);
    }
    let reading = rig.reading();
    assert_eq!(reading.histogram.iter().sum::<u32>(), 40 * 40);
    assert_eq!(reading.histogram[reading.metered_bins], [40 * 40 - 1]);
}

#[test]
fn compensation_ranges_hold_and_cuts_bind() {
    let (mut rig, scene) = (rig(Mode::Automatic), Scene::flat(8, 50.0));
    let lens_ev = rig.frame.lens.ev();
    assert_near(settled_ev(&mut rig, &Scene::flat(8, 0.0)), lens_ev - 16.0, 1e-4);
    assert_near(settled_ev(&mut rig, &Scene::flat(8, 0.02)), metered_ev(0.02), HALF_A_BIN);
    rig.frame.settings.compensation = 2.0;
    let held = settled_ev(&mut rig, &scene);
    assert_near(held, metered_ev(50.0) - 2.0, HALF_A_BIN);

    let ev_after_a_flash = |rig: &mut Rig| {
        rig.shoot(&Scene::flat(8, 5e4));
        rig.shoot(&Scene::flat(8, 5e4));
        rig.reading().ev
    };
    rig.frame.settings.hold = true;
    assert_eq!(ev_after_a_flash(&mut rig), held);
    rig.frame.lens.iso = 400.0;
    assert_eq!(ev_after_a_flash(&mut rig), held);
    (rig.frame.lens.iso, rig.frame.settings.dark_range) = (100.0, 1.0);
    assert_near(ev_after_a_flash(&mut rig), lens_ev - 1.0, 1e-4);
    (rig.frame.settings.hold, rig.cut) = (false, rig.cut + 1);
    rig.shoot(&scene);
    assert_near(rig.reading().ev, DAYLIGHT_EV, 1e-4);
}

#[test]
fn a_held_view_opens_at_its_stored_value_or_meters_once() {
    let (mut rig, night) = (rig(Mode::Automatic), Scene::flat(8, 0.02));
    rig.frame.settings.hold = true;
    let held = settled_ev(&mut rig, &night);
    assert_near(held, metered_ev(0.02), HALF_A_BIN);
    (0..3).for_each(|_| _ = rig.shoot(&Scene::flat(8, 5e4)));
    assert_eq!(rig.reading().ev, held);
    rig.frame.settings.held_ev = Some(3.0);
    assert_eq!(settled_ev(&mut rig, &night), 3.0);
}

#[test]
fn enhanced_holds_daylight_in_vacuum_and_meters_in_air() {
    let (mut rig, scene) = (rig(Mode::Enhanced), Scene::flat(8, 300.0));
    for (air_depth, share) in [(0.0, 0.0), (0.1, 0.5), (0.2, 1.0), (1.0, 1.0)] {
        rig.frame.air_depth = air_depth;
        let expected = DAYLIGHT_EV + share * (metered_ev(300.0) - DAYLIGHT_EV);
        assert_near(settled_ev(&mut rig, &scene), expected, 1e-4 + share * HALF_A_BIN);
    }
}

#[test]
fn enhanced_lifts_the_sky_unless_pinned() {
    let (mut rig, sky) = (rig(Mode::Enhanced), Scene::flat(8, 5e-4).into_sky());
    for stops in [0.0, -3.0] {
        rig.frame.settings.sky_stops = stops;
        let greys = stops.exp2() * 5e-4 / CD_M2_PER_NW / 100.0;
        let level = 0.16 * greys;
        assert_near(rig.shoot(&sky).at(4, 4).y, 0.8 * level * (1.0 + level / 0.6).powf(-0.1), 3e-4);
    }
    rig.frame.settings.ev = Some(-8.0);
    assert_near(rig.shoot(&sky).at(4, 4).y, 5e-4 * 256.0 / 1.2, 3e-4);
}

#[test]
fn the_probe_reads_physical_light_and_distance() {
    let ramp = Scene::painted(16, 16, |at| Vec3::splat(1e-4 * (1 + at.x) as f32));
    let ramp = ramp.moving(|at| Vec3::Z * at.y as f32);
    for (mode, scene, is_physical) in [
        (Mode::Automatic, ramp.clone(), true),
        (Mode::Enhanced, ramp.clone().into_sky(), true),
        (Mode::Enhanced, ramp, false),
    ] {
        let mut rig = rig(mode);
        rig.frame.zenith_air_cd_m2 = 3e-4;
        rig.frame.probe_uv = Some(Vec2::new(11.5, 4.5) / 16.0);
        settled_ev(&mut rig, &scene);
        rig.shoot(&scene);
        let probe = rig.reading().probe;
        assert_eq!((probe.is_physical, probe.distance_m), (is_physical, 0.25));
        if is_physical {
            assert_near(probe.cd_m2, 12e-4, 5e-6);
        }
    }
}
