//! The glass: halos, spikes, the Sun's glow, lateral colour and vignette.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, UVec2, Vec3};
use starlens_engine::sensor::{Mode, Sun};

use crate::rig::{Picture, Rig, Scene, assert_near};

const SCATTER: f64 = 0.015;

fn flux_between(picture: &Picture, centre: DVec2, radii: std::ops::Range<f64>) -> f64 {
    picture
        .samples()
        .filter(|(at, _)| radii.contains(&at.distance(centre)))
        .map(|(_, level)| level)
        .sum()
}

/// How strongly a ring's light repeats `rays` times a turn, from 0 to 1, and where the first is.
fn ray_pattern(picture: &Picture, centre: DVec2, rays: f64) -> (f64, f64) {
    let ring = picture.samples().filter(|(at, _)| (30.0..60.0).contains(&at.distance(centre)));
    let sum: DVec2 =
        ring.map(|(at, level)| DVec2::from_angle((at - centre).to_angle() * rays) * level).sum();
    (sum.length() / flux_between(picture, centre, 30.0..60.0), sum.to_angle() / rays)
}

#[test]
fn glare_moves_its_share_of_light_and_loses_none() {
    let mut rig = Rig::ideal();
    rig.frame.settings.glare = true;
    for place in [UVec2::new(128, 128), UVec2::new(77, 190), UVec2::new(0, 255)] {
        let picture = rig.shoot(&Scene::point(256, place, 400.0));
        let halo = picture.flux() - (1.0 - SCATTER) * 400.0;
        assert_near(halo / (SCATTER * 400.0), 1.0, 0.02);
        assert_near(picture.flux() / 400.0, 1.0, 1e-3);
    }
}

#[test]
fn glare_has_no_threshold_and_leaves_a_flat_field_flat() {
    let mut rig = Rig::ideal();
    rig.frame.settings.glare = true;
    let dim = rig.shoot(&Scene::point(64, UVec2::splat(32), 0.25));
    let bright = rig.shoot(&Scene::point(64, UVec2::splat(32), 256.0));
    assert_near(bright.at(35, 32).y / dim.at(35, 32).y, 1024.0, 10.0);
    for (_, level) in rig.shoot(&Scene::painted(37, 21, |_| Vec3::splat(0.5))).samples() {
        assert_near(level, 0.5, 1e-4);
    }
}

#[test]
fn nine_blades_throw_eighteen_spikes_with_the_energy_of_diffraction() {
    let mut rig = Rig::ideal();
    (rig.frame.settings.spikes, rig.frame.lens.f_number) = (16.0, 22.0);
    // At the corner of four cells, which must find it once between them.
    let scene = Scene::painted(192, 192, |at| {
        Vec3::splat(6e4 * f32::from((at + 1) / 2 == UVec2::splat(48)))
    });
    let (picture, centre) = (rig.shoot(&scene), DVec2::splat(96.0));
    let beyond = |radius_px: f64| 2.0 * 550e-9 * 22.0 / (PI * PI * radius_px * 0.024 / 192.0);
    let expected = 16.0 * 4.0 * 6e4 * (beyond(20.0) - beyond(80.0));
    assert_near(flux_between(&picture, centre, 20.0..80.0) / expected, 1.0, 0.04);
    let (strength, first_rad) = ray_pattern(&picture, centre, 18.0);
    assert!(strength > 0.8, "{strength}");
    assert_near(first_rad, 0.0, 2e-3);

    rig.frame.lens.f_number = 1.4;
    assert!(ray_pattern(&rig.shoot(&scene), centre, 18.0).0 < 0.03);
}

#[test]
fn bright_surfaces_and_lines_throw_no_spikes() {
    let mut rig = Rig::ideal();
    let lit = |at: UVec2| at.x < 30 && at.y < 50 || at.x == 70;
    let scene = Scene::painted(96, 96, |at| Vec3::splat(6e4 * f32::from(lit(at))));
    let plain = rig.shoot(&scene);
    rig.frame.settings.spikes = 64.0;
    assert!(rig.shoot(&scene) == plain);
}

#[test]
fn the_suns_glow_makes_up_the_scatter_that_clipping_lost() {
    let mut rig = Rig::ideal();
    rig.frame.settings.glare = true;
    let (size, flux) = (UVec2::splat(256), 4e7);
    let lux = flux * rig.camera().pixel_angle_rad(size.y).powi(2);
    let direction = rig.camera().ray(DVec2::splat(0.5), size).unwrap();
    rig.frame.sun =
        Some(Sun { direction, angular_radius_rad: 0.004_65, lux_rgb: DVec3::splat(lux) });
    let picture = rig.shoot(&Scene::flat(size.x, 0.0));
    // The profile's 1 / r³ skirt carries some 6% of it past the picture's edge.
    assert_near(picture.flux() / (SCATTER * flux), 0.94, 0.02);
    assert_near(picture.centroid().distance(DVec2::splat(128.0)), 0.0, 0.01);

    rig.frame.sun = rig.frame.sun.map(|sun| Sun { lux_rgb: DVec3::ZERO, ..sun });
    assert_eq!(rig.shoot(&Scene::flat(size.x, 0.0)).flux(), 0.0);
}

#[test]
fn vignette_and_lateral_colour_follow_their_laws() {
    let mut rig = Rig::ideal();
    let settings = &mut rig.frame.settings;
    (settings.mode, settings.ev, settings.vignette) = (Mode::Manual, None, true);
    let picture = rig.shoot(&Scene::flat(65, 100.0));
    let tangent = (TAU * 65.0 / 720.0).tan() * 2.0_f64.sqrt() * 32.0 / 32.5;
    let falloff = tangent.atan().cos().powi(4);
    assert_near(picture.at(0, 0).y / picture.at(32, 32).y, 1.0 - 0.4 * (1.0 - falloff), 1e-4);

    (rig.frame.settings.vignette, rig.frame.settings.lateral_colour) = (false, true);
    let picture = rig.shoot(&Scene::point(256, UVec2::splat(239), 100.0));
    let place = 111.5 / 128.0;
    let shift_px = |channel: usize| {
        let column = |x| (236..243).map(|y| picture.at(x, y)[channel]).sum::<f64>();
        (column(240) - column(238)) / (column(238) + column(239) + column(240))
    };
    for (channel, sign) in [(0, -1.0), (1, 0.0), (2, 1.0)] {
        assert_near(shift_px(channel), sign * 0.25 * place * place * place, 0.012);
    }
}
