//! Brightness, outlines, shadows and motion of the drawn bodies.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, UVec2};
use starlens_engine::camera::{NEAR_M, Projection};
use starlens_engine::photometry::{REC709_LUMINANCE, lux_from_v, v_from_lux};
use starlens_engine::scene::bodies::BodiesFrame;
use starlens_engine::scene::terrain::Relief;

use crate::studio::Studio;

const SIZE: UVec2 = UVec2::splat(65);

fn luminance(rgb: DVec3) -> f64 {
    rgb.dot(REC709_LUMINANCE)
}

/// Takes away all relief, and keeps the eye as far above the ground as it was.
fn level_the_ground(frame: &mut BodiesFrame) {
    for body in &mut frame.bodies {
        let Some(terrain) = Arc::make_mut(&mut body.surface).terrain.take() else { continue };
        let up = (body.orientation.inverse() * -body.centre_m / body.radii_m).normalize();
        body.centre_m -=
            body.centre_m.normalize() * Relief::new(&terrain, body.radii_m.x).height_m(up);
    }
}

/// One device and one compilation serve every check.
#[test]
fn bodies_are_drawn_true() {
    let mut studio = Studio::new();
    magnitudes_are_the_published_ones(&mut studio);
    a_disc_shrinks_to_a_point_without_a_jump(&mut studio);
    outlines_have_their_true_size_in_any_projection(&mut studio);
    the_full_moon_is_flat(&mut studio);
    a_map_has_no_seam(&mut studio);
    shadows_fall_both_ways_between_saturn_and_its_rings(&mut studio);
    the_moons_shadow_darkens_egypt(&mut studio);
    bennu_stays_dark_in_enhanced(&mut studio);
    earthshine_and_the_corona_have_their_known_brightness(&mut studio);
    a_partly_eclipsed_moon_has_a_dark_bite_in_enhanced(&mut studio);
    reactivity_is_the_union_of_air_cloud_sea_and_rings(&mut studio);
    depth_and_motion_follow_the_ground(&mut studio);
    a_steady_frame_allocates_nothing(&mut studio);
    earth_has_its_measured_albedo(&mut studio);
}

/// Planets by Mallama and Hilton 2018, through Skyfield; the Moon by Allen's formula.
fn magnitudes_are_the_published_ones(studio: &mut Studio) {
    for (name, time, lens, published) in [
        ("Moon", "2027-05-20T11:00", "", -12.52),
        ("Moon", "2027-05-13T05:00", "", -10.19),
        ("Venus", "2026-06-10", "lens.zoom=8", -3.97),
        ("Venus", "2026-09-19", "lens.zoom=8", -4.80),
        ("Jupiter", "2027-02-11", "lens.zoom=8", -2.56),
        ("Saturn", "2032-12-25", "lens.zoom=8", -0.55),
    ] {
        let from_earth = "camera.body=Earth camera.offset_km=[0,0,1] lens.fov_deg=1";
        let sets = format!("{from_earth} camera.toward={name} time={time} {lens}");
        let size = if name == "Moon" { SIZE } else { UVec2::splat(200) };
        let (viewpoint, frame) = studio.stage("earth-orbit", &sets, size);
        let disc_lux = luminance(studio.draw(&viewpoint, &frame).lux());
        let forward = viewpoint.camera.forward().as_vec3();
        let points =
            studio.bodies.points().iter().filter(|it| it.direction.distance(forward) < 1e-3);
        let point_lux: f64 =
            points.map(|it| f64::from(it.weight) * lux_from_v(it.magnitude_v.into())).sum();
        let drawn = v_from_lux(disc_lux + point_lux);
        println!("{name} {time}: drawn {drawn:.2}, published {published}");
        assert!((drawn - published).abs() < 0.3 && disc_lux > point_lux, "{name} is {drawn}");
    }
}

/// Robinson (2025) measured 0.242, which at 1 au from the Sun and the eye is V = −3.36.
fn earth_has_its_measured_albedo(studio: &mut Studio) {
    let sets = "camera.body=Earth camera.height_km=1e6 lens.fov_deg=1 time=2027-03-21T";
    let albedos = ["00:00", "06:00", "12:00", "18:00"].map(|hour| {
        let (viewpoint, frame) = studio.stage("earth-orbit", &format!("{sets}{hour}"), SIZE);
        let earth = frame
            .bodies
            .iter()
            .find(|body| body.centre_m.length() < 1.01e9 && body.air.is_some())
            .unwrap();
        let disc_lux = luminance(studio.draw(&viewpoint, &frame).lux());
        earth.surface.albedo * disc_lux / luminance(frame.lux_from(earth))
    });
    let albedo = albedos.iter().sum::<f64>() / 4.0;
    println!("Earth's disc has a geometric albedo of {albedo:.3}: {albedos:.3?}");
    assert!((albedo / 0.242 - 1.0).abs() < 0.05);
}

fn a_disc_shrinks_to_a_point_without_a_jump(studio: &mut Studio) {
    for name in ["Sun", "Earth", "Moon", "Mars", "Venus", "Saturn", "Titan", "Haumea"] {
        studio.pre_exposure = if name == "Sun" { 1e-7 } else { 1e-2 };
        let sets = format!("camera.body={name} camera.from_noon_deg=40 camera.latitude_deg=-15");
        let (mut viewpoint, mut frame) = studio.stage("earth-orbit", &sets, SIZE);
        frame.bodies.retain(|body| body.centre_m.length() < 4.0 * body.radii_m.x);
        let (centre_m, radius_m) = match frame.bodies.first_mut() {
            Some(body) => (&mut body.centre_m, body.radii_m.x),
            None => frame.sun.as_mut().map(|sun| (&mut sun.centre_m, sun.radius_m)).unwrap(),
        };
        *centre_m = centre_m.normalize() * 200.0 * radius_m;
        let magnitudes = [1.0, 2.0, 2.8, 3.6, 5.0, 12.0].map(|width_px| {
            viewpoint.camera.projection = Projection::Perspective { fov_rad: 0.65 / width_px };
            let disc_lux = luminance(studio.draw(&viewpoint, &frame).lux());
            let forward = viewpoint.camera.forward().as_vec3();
            let point =
                studio.bodies.points().iter().find(|it| it.direction.distance(forward) < 1e-3);
            v_from_lux(
                disc_lux
                    + point
                        .map_or(0.0, |it| f64::from(it.weight) * lux_from_v(it.magnitude_v.into())),
            )
        });
        println!("{name}: {magnitudes:.2?}");
        let most = if name == "Sun" { 0.03 } else { 0.2 };
        assert!(magnitudes.iter().all(|it| (it - magnitudes[0]).abs() < most), "{name} jumps");
    }
    studio.pre_exposure = 1.0 / 30_000.0;
}

fn outlines_have_their_true_size_in_any_projection(studio: &mut Studio) {
    let mut covered_px = |sets: &str, size| -> f64 {
        let (viewpoint, mut frame) = studio.stage("earth-orbit", sets, size);
        level_the_ground(&mut frame);
        studio.draw(&viewpoint, &frame).light.iter().map(|texel| texel.w).sum()
    };
    // Jupiter's equator is 6.9% wider than its axis is long.
    let jupiter = "camera.body=Jupiter camera.height_km=7077708 lens.fov_deg=1.5";
    let radius_px = 0.01 / 0.75_f64.to_radians() * 32.5;
    let expected_px = std::f64::consts::PI * radius_px * radius_px * 66_854.0 / 71_492.0;
    assert!((covered_px(jupiter, SIZE) / expected_px - 1.0).abs() < 0.003);

    // From 2 m the horizon is 0.087° below level, and it is sharp at 0.002° to a pixel.
    let horizon = "camera.body=Moon camera.standing=true lens.fov_deg=1 lens.zoom=8 camera.pitch_deg=-0.08694";
    assert!((covered_px(horizon, SIZE) / 65.0 - 32.5).abs() < 0.2);

    // The same globe covers as much ahead, across a panorama's seam, and in a fisheye.
    let moon = "camera.body=Moon camera.offset_km=[-6000,0,0] lens.fov_deg=180 camera.projection=";
    let wide = UVec2::new(130, 65);
    let ahead = covered_px(&format!("{moon}panorama camera.toward_lb_deg=[0,0]"), wide);
    let behind = covered_px(&format!("{moon}panorama camera.toward_lb_deg=[180,0]"), wide);
    let fisheye = covered_px(&format!("{moon}fisheye camera.toward_lb_deg=[0,0]"), wide);
    assert!(
        ahead > 100.0
            && (behind / ahead - 1.0).abs() < 0.01
            && (fisheye / ahead - 1.0).abs() < 0.03
    );
}

fn the_full_moon_is_flat(studio: &mut Studio) {
    let sets = "camera.body=Moon camera.height_km=100000 lens.fov_deg=2";
    let (viewpoint, mut frame) =
        studio.stage("earth-orbit", &format!("{sets} time=2027-05-01"), SIZE);
    level_the_ground(&mut frame);
    frame.bodies.iter_mut().for_each(|body| body.maps = Default::default());
    let shot = studio.draw(&viewpoint, &frame);
    let ratio = luminance(shot.light_at(0.94, 0.5)) / luminance(shot.light_at(0.5, 0.5));
    assert!((ratio - 1.0).abs() < 0.06, "near the limb it is {ratio} of the centre");
}

/// Longitude 180° runs through Pluto's smooth plain, where a seam or a wrong mip would stand out.
fn a_map_has_no_seam(studio: &mut Studio) {
    let sets = "camera.body=Pluto camera.longitude_deg=179 camera.latitude_deg=20 lens.fov_deg=20";
    let (viewpoint, mut frame) = studio.stage("earth-orbit", sets, SIZE);
    frame.bodies.retain(|body| body.centre_m.length() < 4e6);
    frame.bodies[0].to_sun_m = -frame.bodies[0].centre_m.normalize() * 1.5e11;
    level_the_ground(&mut frame);
    let shot = studio.draw(&viewpoint, &frame);
    for row in shot.light.chunks(65).skip(28).take(9) {
        assert!(row[28..39].windows(2).all(|pair| (pair[0].y / pair[1].y - 1.0).abs() < 0.06));
    }
}

fn shadows_fall_both_ways_between_saturn_and_its_rings(studio: &mut Studio) {
    studio.pre_exposure = 1e-2;
    let sets = "camera.body=Saturn camera.latitude_deg=90 camera.height_km=1e7 lens.fov_deg=1.7";
    let (mut viewpoint, mut frame) = studio.stage("earth-orbit", sets, SIZE);
    frame.bodies.retain(|body| body.rings.span_km().is_some_and(|[_, outer_km]| outer_km > 1e5));
    let turned = frame.bodies[0].orientation;
    // Light at a point in Saturn's axes, from an eye and a Sun along such directions.
    let mut light = |point_km: [f64; 3], to_eye: [f64; 3], to_sun: [f64; 3]| {
        let world = |vector: [f64; 3]| turned * DVec3::from(vector);
        let backward = world(to_eye).normalize();
        frame.bodies[0].centre_m = -world(point_km) * 1e3 - backward * 1e8;
        frame.bodies[0].to_sun_m = world(to_sun).normalize() * 1.4e12;
        viewpoint.camera.orientation = DQuat::from_rotation_arc(DVec3::Z, backward);
        let shot = studio.draw(&viewpoint, &frame);
        (luminance(shot.light_at(0.5, 0.5)), shot.light[shot.index_at(DVec2::splat(0.5))].w)
    };
    let (above, below, sun) = ([0.0, 0.0, 1.0], [0.0, 0.0, -1.0], [0.9, 0.0, 0.4]);
    let (lit, opacity) = light([0.0, 107_000.0, 0.0], above, sun);
    let (shaded, _) = light([-107_000.0, 0.0, 0.0], above, sun);
    assert!(opacity > 0.8 && shaded < 0.02 * lit, "{opacity} opaque, {shaded} beside {lit}");
    // From the unlit side the thin C ring still shines, and the thick B ring is dark.
    let (thin, opacity) = light([0.0, 86_000.0, 0.0], below, sun);
    let (thick, _) = light([0.0, 107_000.0, 0.0], below, sun);
    let (thin_lit, _) = light([0.0, 86_000.0, 0.0], above, sun);
    assert!(opacity < 0.25 && thin > 0.3 * thin_lit, "{opacity} opaque, {thin} beside {thin_lit}");
    assert!(thick < 0.15 * lit, "{thick} beside {lit}");
    // The B ring's shadow, and the same place in the north.
    let [south, north] =
        [-1.0, 1.0].map(|z| light([54_500.0, 0.0, z * 23_200.0], [1.0, 0.0, z], sun).0);
    assert!(south < 0.1 * north, "{south} beside {north}");
    studio.pre_exposure = 1.0 / 30_000.0;
}

fn the_moons_shadow_darkens_egypt(studio: &mut Studio) {
    let mut overhead = |time: &str| {
        let place = "camera.body=Earth camera.latitude_deg=25.5 camera.longitude_deg=33.17";
        let shot = studio.shoot(&format!("{place} lens.fov_deg=5 time=2027-08-02T{time}"), SIZE);
        luminance(shot.light_at(0.5, 0.5))
    };
    let [before, partial, total] = ["08:30", "09:25", "10:06:41"].map(&mut overhead);
    assert!(
        (0.3..0.8).contains(&(partial / before)) && total < 1e-3 * before,
        "{before}, {partial}, {total}"
    );
}

fn bennu_stays_dark_in_enhanced(studio: &mut Studio) {
    studio.enhanced = true;
    let shot = studio.shoot("camera.body=Bennu", SIZE);
    studio.enhanced = false;
    let solid: Vec<_> =
        shot.light.iter().filter(|it| it.w == 1.0).map(|it| luminance(it.truncate())).collect();
    let albedo = solid.iter().sum::<f64>() / solid.len() as f64 / 30_000.0;
    // Lifted from 0.044 to about the Moon's, where a meter would have made it white.
    assert!((0.1..0.15).contains(&albedo), "{albedo}");
}

const AT_THE_MOON: &str =
    "camera.body=Earth camera.offset_km=[0,0,1] camera.toward=Moon lens.fov_deg=1";

fn earthshine_and_the_corona_have_their_known_brightness(studio: &mut Studio) {
    studio.pre_exposure = 1.0;
    // Two days after new, earthshine is some 14 magnitudes to the square arcsecond.
    let earthshine = luminance(
        studio.shoot(&format!("{AT_THE_MOON} time=2027-05-08T11:00"), SIZE).light_at(0.5, 0.5),
    );
    assert!((0.1..0.8).contains(&earthshine), "{earthshine} cd/m²");
    // The whole corona gives about a millionth of the Sun's light, half of it past the Moon's edge.
    let (viewpoint, frame) = studio.stage("eclipse-2027", "", SIZE);
    let corona_lux = luminance(studio.draw(&viewpoint, &frame).lux());
    assert!((0.03..0.2).contains(&corona_lux), "{corona_lux} lux");
    studio.pre_exposure = 1.0 / 30_000.0;
}

fn a_partly_eclipsed_moon_has_a_dark_bite_in_enhanced(studio: &mut Studio) {
    studio.enhanced = true;
    let [clear, partial, total] = ["16:00", "19:00", "20:21"]
        .map(|time| studio.shoot(&format!("{AT_THE_MOON} time=2018-07-27T{time}"), SIZE).lux());
    studio.enhanced = false;
    assert!((0.05..0.35).contains(&(partial.x / clear.x)), "{partial} beside {clear}");
    assert!(total.x > 0.1 * clear.x && total.x > 3.0 * total.z);
}

fn reactivity_is_the_union_of_air_cloud_sea_and_rings(studio: &mut Studio) {
    let over = |latitude: f64, longitude: f64| {
        format!(
            "camera.body=Earth camera.latitude_deg={latitude} camera.longitude_deg={longitude} lens.fov_deg=1"
        )
    };
    // Straight down, Earth's air has an optical depth of 0.18 in green.
    let air = 1.0 - (-0.18_f64).exp();
    for (sets, expected) in [
        ("camera.body=Sun".to_owned(), 1.0),
        ("camera.body=Moon".to_owned(), 0.0),
        (over(33.5, 20.0), air + 0.3 * (1.0 - air)),
        (over(25.0, 25.0), air),
    ] {
        let shot = studio.shoot(&sets, SIZE);
        let reactive = f64::from(shot.reactive[shot.index_at(DVec2::splat(0.5))]) / 255.0;
        assert!((reactive - expected).abs() < 0.03, "{sets}: {reactive}");
    }
    let cloudy = studio.shoot("camera.body=Earth", SIZE);
    assert!(cloudy.reactive.iter().any(|&reactive| reactive > 235));
    let (viewpoint, frame) = studio.stage("saturn-rings", "", SIZE);
    let shot = studio.draw(&viewpoint, &frame);
    let rings = shot.light.iter().zip(&shot.reactive).filter(|it| (0.1..0.4).contains(&it.0.w));
    let agreeing = rings.clone().filter(|it| (f64::from(*it.1) / 255.0 - it.0.w).abs() < 0.02);
    assert!(agreeing.count() * 10 > rings.count() * 8);
}

fn depth_and_motion_follow_the_ground(studio: &mut Studio) {
    let sets = "camera.body=Moon camera.height_km=10 lens.fov_deg=30";
    let (viewpoint, mut frame) = studio.stage("earth-orbit", sets, SIZE);
    frame.bodies.retain(|body| body.centre_m.length() < 2e6);
    level_the_ground(&mut frame);
    studio.draw(&viewpoint, &frame);
    // Turning east carries the ground 174 m to the right.
    frame.bodies[0].orientation *= DQuat::from_rotation_z(1e-4);
    let shot = studio.draw(&viewpoint, &frame);
    let centre = shot.index_at(DVec2::splat(0.5));
    let expected_u = 173.74 / 1e4 / (2.0 * 15_f64.to_radians().tan());
    assert!(
        shot.motion[centre].abs_diff_eq([expected_u, 0.0, 1e-4, 1.0].into(), 3e-5),
        "{}",
        shot.motion[centre]
    );
    assert!((NEAR_M / f64::from(shot.depth[centre]) - 1e4).abs() < 0.1);
    // Depth is along the axis, so it changes only by the Moon's curve.
    assert!((NEAR_M / f64::from(shot.depth[0]) - 1e4 - 4.0).abs() < 0.2);
}

fn a_steady_frame_allocates_nothing(studio: &mut Studio) {
    let (viewpoint, frame) = studio.stage("first-light", "", SIZE);
    (0..3).for_each(|_| _ = studio.draw(&viewpoint, &frame));
    let allocations = allocation_counter::measure(|| _ = studio.declare(&viewpoint, &frame));
    studio.runner.submit().unwrap();
    assert_eq!(allocations.count_total, 0);
}
