//! The journey, and the gestures that interrupt it.

use glam::{DQuat, DVec2, DVec3};
use starlens::observatory::{JOURNEY_SECONDS, Observatory, journey_progress_at};
use starlens::universe::Clock;
use starlens::view::View;
use starlens_engine::camera::{Projection, direction_from_lb};
use starlens_engine::files::Assets;

const FRAME_S: f64 = 1.0 / 60.0;
const METRES_PER_LIGHT_YEAR: f64 = 9.460_730_472_580_8e15;

fn open(name: &str, sets: &[&str]) -> Observatory {
    let (assets, sets) = (Assets::shipped(), sets.iter().map(|set| set.to_string()));
    let view = View::load(&assets, name, &sets.collect::<Vec<_>>()).unwrap();
    Observatory::new(starlens_tests::universe(), &view).unwrap()
}

fn offset_m(observatory: &Observatory, body: &str) -> DVec3 {
    let system = observatory.system();
    observatory.eye().metres_from(system.position(system.find(body).unwrap(), observatory.now()))
}

fn height_m(observatory: &Observatory) -> f64 {
    observatory.height_above().unwrap().1
}

fn orientation(observatory: &Observatory) -> DQuat {
    observatory.camera(Projection::Panorama).orientation
}

fn forward(observatory: &Observatory) -> DVec3 {
    orientation(observatory) * DVec3::NEG_Z
}

/// Runs until the eye stops, checking that no frame jumps. Returns the seconds taken.
fn fly_smoothly(observatory: &mut Observatory) -> f64 {
    let mut seconds = 0.0;
    while observatory.is_moving() {
        let (before, before_m) = (orientation(observatory), offset_m(observatory, "Earth"));
        observatory.advance(FRAME_S);
        let turned = orientation(observatory).angle_between(before);
        assert!(turned < 0.03, "turned {turned} rad at {seconds} s");
        assert!(offset_m(observatory, "Earth").distance(before_m) < 0.04 * before_m.length());
        seconds += FRAME_S;
    }
    seconds
}

#[test]
fn the_journey_runs_from_earth_orbit_to_above_the_centre_looking_back() {
    let mut observatory = open("earth-orbit", &[]);
    let (hash, cut) = (observatory.state_hash(1), observatory.cut());
    let start_m = offset_m(&observatory, "Earth");
    assert!((start_m.length() - 6_378_137.0 - 64e6).abs() < 0.01);
    let climbed = |it: &Observatory| (offset_m(it, "Earth").length() / start_m.length()).ln();
    let span = climbed(&open("journey", &["journey=1"]));

    observatory.travel_to(1.0);
    for frame in 1..=2160 {
        observatory.advance(FRAME_S);
        let progress = journey_progress_at(f64::from(frame) * FRAME_S);
        assert!((climbed(&observatory) / span - progress).abs() < 1e-9);
        assert!(
            forward(&observatory).distance(-offset_m(&observatory, "Earth").normalize()) < 1e-9
        );
    }
    assert!(observatory.eye().to_pc().abs_diff_eq(DVec3::new(0.0, 30_000.0, 0.0), 1e-6));

    observatory.travel_to(0.0);
    assert!((fly_smoothly(&mut observatory) - JOURNEY_SECONDS).abs() < 0.02);
    assert!(offset_m(&observatory, "Earth").distance(start_m) < 0.01);
    assert_eq!((observatory.state_hash(1), observatory.cut()), (hash, cut));
}

#[test]
fn cygnus_orion_and_crux_pass_behind_earth() {
    for (progress, l_deg, b_deg) in [(0.25, 78.0, 2.0), (0.5, 205.0, -17.0), (0.75, 301.0, 1.0)] {
        let gaze = forward(&open("journey", &[&format!("journey={progress}")]));
        assert!(gaze.angle_between(direction_from_lb(l_deg, b_deg)).to_degrees() < 25.0);
    }
}

#[test]
fn travel_starts_from_the_displayed_point_wherever_that_is() {
    let mut reversed = open("earth-orbit", &[]);
    reversed.travel_to(1.0);
    reversed.advance(14.0);
    let mut dragged = open("journey", &["journey=0.9"]);
    dragged.drag(DVec2::new(0.9, -0.7), 1.0);
    let elsewhere =
        open("earth-orbit", &["camera.position_pc=[0, 0, 40000]", "camera.roll_deg=170"]);
    let standing = open("earth-orbit", &["camera.body=Earth", "camera.standing=true"]);
    for mut observatory in [reversed, dragged, elsewhere, standing, open("first-light", &[])] {
        observatory.travel_to(0.0);
        fly_smoothly(&mut observatory);
        assert_eq!(observatory.snapshot(&View::default()).journey, Some(0.0));
        assert!(forward(&observatory).distance(forward(&open("earth-orbit", &[]))) < 1e-9);
    }
}

#[test]
fn hold_a_drag_or_the_wheel_stops_the_travel() {
    let gestures: [fn(&mut Observatory); 3] =
        [Observatory::hold, |it| it.drag(DVec2::new(0.01, 0.0), 1.0), |it| it.wheel(0.01)];
    for gesture in gestures {
        let mut observatory = open("earth-orbit", &[]);
        observatory.travel_to(1.0);
        observatory.advance(18.0);
        gesture(&mut observatory);
        observatory.advance(5.0);
        assert!(!observatory.is_moving() && (observatory.progress() - 0.5).abs() < 1e-3);
    }
}

#[test]
fn dragging_orbits_at_one_height_even_over_the_poles() {
    let mut observatory = open("earth-orbit", &["camera.body=Earth"]);
    let (start_m, right) = (height_m(&observatory), orientation(&observatory) * DVec3::X);
    observatory.drag(DVec2::new(0.01, 0.0), 1.0);
    assert!(offset_m(&observatory, "Earth").dot(right) < 0.0, "the globe follows the pointer");
    for _ in 0..400 {
        let before = forward(&observatory);
        observatory.drag(DVec2::new(0.0, 0.01), 1.0);
        assert!((0.015..0.025).contains(&forward(&observatory).distance(before)));
        assert!(
            forward(&observatory).distance(-offset_m(&observatory, "Earth").normalize()) < 1e-9
        );
        assert!((height_m(&observatory) - start_m).abs() < 1e-3);
    }
}

#[test]
fn the_wheel_falls_on_every_frame_from_its_ceiling_to_two_metres_above_a_moon() {
    let mut observatory = open("earth-orbit", &["camera.body=Titan"]);
    observatory.wheel(-400.0);
    observatory.advance(10.0);
    assert!((height_m(&observatory) / METRES_PER_LIGHT_YEAR - 110_000.0).abs() < 1e-3);
    observatory.set_clock(Clock { paused: false, ..observatory.clock() });
    let titan = observatory.system().find("Titan").unwrap();
    // Low down the eye turns with the ground, so it is still in Titan's axes and not the world's.
    let outward = |it: &Observatory| {
        let outward = offset_m(it, "Titan").normalize();
        [outward, it.system().orientation(titan, it.now()).inverse() * outward]
    };
    while height_m(&observatory) > 2.0 + 1e-6 {
        let (before_m, before) = (height_m(&observatory), outward(&observatory));
        let axes = usize::from(observatory.is_standing());
        observatory.wheel(0.2);
        observatory.advance(FRAME_S);
        assert!(height_m(&observatory) < before_m);
        let astray = outward(&observatory)[axes].distance(before[axes]);
        assert!(astray < 1e-9, "it shakes at {before_m} m");
    }
}

#[test]
fn a_standing_eye_turns_with_the_ground() {
    let place = ["camera.body=Mars", "camera.standing=true", "camera.longitude_deg=137.4"];
    let mut observatory = open("earth-orbit", &place);
    observatory.set_clock(Clock { paused: false, rate: 1000.0, ..observatory.clock() });
    (0..600).for_each(|_| observatory.advance(FRAME_S));
    let later =
        open("earth-orbit", &[&place[..], &[&format!("time={}", observatory.now())]].concat());
    assert!(observatory.eye().metres_from(later.eye()).length() < 0.01);
    assert!(forward(&observatory).distance(forward(&later)) < 1e-9);
}

#[test]
fn gestures_from_a_bodys_very_centre_leave_everything_finite() {
    for place in
        [["camera.body=Moon", "camera.offset_km=[0, 0, 0]"], ["camera.position_pc=[0, 0, 0]"; 2]]
    {
        let mut observatory = open("earth-orbit", &[&place[..], &["camera.toward=Moon"]].concat());
        observatory.drag(DVec2::new(0.3, 2.0), 1.0);
        observatory.wheel(-3.0);
        observatory.advance(1.0);
        observatory.travel_to(1.0);
        observatory.advance(1.0);
        assert!(observatory.eye().to_pc().is_finite() && orientation(&observatory).is_normalized());
    }
}
