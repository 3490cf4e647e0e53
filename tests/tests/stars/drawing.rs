//! The picture of a star: its flux, place and shape.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, Vec3};
use half::f16;
use starlens::universe::frames::{SUN_PC, unit_from_degrees, world_from_icrf};
use starlens::universe::stars::StarStreamer;
use starlens::universe::stars::StarsView;
use starlens_engine::camera::{Camera, Projection, Viewpoint, direction_from_lb};
use starlens_engine::galaxy::BakedField;
use starlens_engine::photometry::{METRES_PER_PC, lux_from_v};
use starlens_engine::stars::{
    Completeness, Limits, ListedStar, PointSource, StarList, StarsFrame, Tint, distance_modulus,
};

use crate::rig::Rig;
use crate::{
    BAKED, CATALOGUE, IN_AN_ARM, YEARS, assert_near, input, looking, perspective, stars_of, v4,
};

static CLEAR: LazyLock<Arc<BakedField>> =
    LazyLock::new(|| Arc::new(BAKED.with_options(v4(1, 0.0).options())));

fn listed(stars: &[(DVec3, f32)]) -> StarsFrame {
    let star = |&(direction, magnitude_v): &(DVec3, f32)| {
        ListedStar::new(direction.as_vec3() * 10.0, [f16::ZERO; 3], magnitude_v, Tint(90))
    };
    StarsFrame {
        listed: Some(Arc::new(StarList::new(
            stars.iter().map(star).collect(),
            Completeness::NOTHING,
        ))),
        limits: Limits { listed_v: 10.0, ..Limits::NONE },
        budget: 1_000_000,
        sun_pc: SUN_PC,
        ..StarsFrame::default()
    }
}

#[test]
fn flux_holds_at_any_phase_in_every_projection() {
    let mut rig = Rig::new(&CLEAR);
    let fisheye = Projection::Fisheye { fov_rad: 200_f64.to_radians() };
    for projection in [perspective(100.0), fisheye, Projection::Panorama] {
        let viewpoint = looking(SUN_PC, DVec3::X, projection, [160, 90]);
        let size = viewpoint.display_size;
        let places = (0..40)
            .map(|i| DVec2::new(52.0 + f64::from(i % 8) * 8.13, 18.0 + f64::from(i / 8) * 13.21));
        // The faint are summed and the bright are spots.
        let stars: Vec<_> = (places.zip([6.0, -1.0].into_iter().cycle()))
            .map(|(px, v)| (viewpoint.camera.ray(px / size.as_dvec2(), size).unwrap(), v))
            .collect();
        let picture = rig.draw(&viewpoint, &listed(&stars));
        for (direction, magnitude_v) in stars {
            let px = picture.locate(direction).unwrap();
            let (measured_v, centroid_px, _) = picture.measure(px, 3.0);
            assert!(
                (measured_v - f64::from(magnitude_v)).abs() < 0.003,
                "{measured_v} at {px} in {projection:?}"
            );
            assert!(
                centroid_px.distance(px) < 0.01,
                "{centroid_px} should be {px} in {projection:?}"
            );
        }
    }
}

#[test]
fn a_panorama_loses_nothing_at_its_seam_or_poles() {
    let mut rig = Rig::new(&CLEAR);
    let viewpoint = looking(SUN_PC, DVec3::X, Projection::Panorama, [96, 48]);
    for (l_deg, b_deg) in [(180.0, 3.0), (179.0, -40.0), (10.0, 90.0), (181.0, -88.0)] {
        for magnitude_v in [6.0, 1.0] {
            let picture =
                rig.draw(&viewpoint, &listed(&[(direction_from_lb(l_deg, b_deg), magnitude_v)]));
            assert_near(picture.total_lux(), lux_from_v(magnitude_v.into()), 0.003);
        }
    }
}

#[test]
fn an_approached_star_grows_into_a_darkened_disk_with_no_jump_in_flux() {
    let (mut rig, field) = (Rig::new(&CLEAR), CLEAR.field());
    let mut streamer = StarStreamer::new(CATALOGUE.clone());
    let view = StarsView { budget: 300 };
    streamer.settle(input(&view, field, &looking(IN_AN_ARM, DVec3::X, perspective(60.0), [1, 1])));
    let cells = streamer.frame().generated.clone().unwrap();
    let generated = stars_of(cells.cells(), field).find(|star| star.2.absolute_v > 2.0).unwrap().2;
    let barnard = crate::real_star("Barnard's Star", &CATALOGUE, field, YEARS);
    let targets = [
        (
            generated.position_pc,
            generated.absolute_v,
            generated.tint.radius_m(generated.absolute_v),
        ),
        (
            SUN_PC + barnard.heliocentric_pc,
            barnard.absolute_magnitude_v,
            Tint::from_kelvin(barnard.temperature_k).radius_m(barnard.absolute_magnitude_v),
        ),
    ];
    for (position_pc, absolute_v, radius_m) in targets {
        for radius_px in [0.02, 0.06, 0.4, 1.3, 2.99, 3.01, 4.5, 9.0, 30.0] {
            let pixel_rad = 2.0 * 5_f64.to_radians().tan() / 80.0;
            let distance_pc = radius_m / METRES_PER_PC / (radius_px * pixel_rad);
            let toward = direction_from_lb(33.0, 21.0);
            let aim = toward + DVec3::Y * 0.37 * pixel_rad;
            let viewpoint =
                looking(position_pc - toward * distance_pc, aim, perspective(10.0), [80, 80]);
            streamer.settle(input(&view, field, &viewpoint));
            let lux = lux_from_v(absolute_v + distance_modulus(distance_pc));
            rig.pre_exposure = (1e-3 / lux) as f32;
            let picture = rig.draw(&viewpoint, streamer.frame());
            assert_near(picture.total_lux(), lux, 0.01);
            let px = picture.locate(toward).unwrap();
            assert!(picture.measure(px, 40.0).1.distance(px) < 0.1);
            if radius_px == 30.0 {
                let at = |x: usize| picture.pixels[40 * 80 + x].y;
                let cosine = (1.0 - (27.5_f64 / 30.0).powi(2)).sqrt();
                assert_near(at(67) / at(40), 1.0 - 0.6 * (1.0 - cosine), 0.02);
                assert_eq!(at(72), 0.0);
            }
        }
    }
}

#[test]
fn orion_is_in_its_place_unmirrored_and_of_true_magnitude() {
    let sky = |ra_deg, dec_deg| world_from_icrf(unit_from_degrees(ra_deg, dec_deg));
    let camera = Camera::looking(SUN_PC, sky(83.5, -1.0), sky(0.0, 90.0), perspective(24.0));
    let viewpoint = Viewpoint::still(camera, [360, 480].into());
    let mut streamer = StarStreamer::new(CATALOGUE.clone());
    streamer.settle(input(&StarsView::default(), BAKED.field(), &viewpoint));
    let mut rig = Rig::new(&BAKED);
    let picture = rig.draw(&viewpoint, streamer.frame());

    // J2000 places and V from the Bright Star Catalogue; Betelgeuse and Rigel vary a little.
    let [betelgeuse, rigel, alnitak, mintaka, ..] = [
        (88.7929, 7.4069, 0.50),
        (78.6346, -8.2017, 0.12),
        (85.1896, -1.9428, 1.77),
        (83.0017, -0.2992, 2.23),
        (81.2829, 6.3497, 1.64),
        (84.0533, -1.2019, 1.70),
        (86.9392, -9.6697, 2.06),
    ]
    .map(|(ra_deg, dec_deg, magnitude_v)| {
        let px = picture.locate(sky(ra_deg, dec_deg)).unwrap();
        let (measured_v, centroid_px, colour) = picture.measure(px, 2.5);
        assert!(
            (measured_v - magnitude_v).abs() < 0.07 && centroid_px.distance(px) < 0.1,
            "{measured_v} at {centroid_px}"
        );
        (centroid_px, colour)
    });
    // With north up, east is on the left, as one sees it from the ground.
    assert!(
        betelgeuse.0.cmplt(DVec2::new(120.0, 120.0)).all()
            && rigel.0.cmpgt(DVec2::new(240.0, 360.0)).all()
    );
    assert!(alnitak.0.x < mintaka.0.x && alnitak.0.y > mintaka.0.y);
    assert!(betelgeuse.1.x > 2.0 * betelgeuse.1.z && rigel.1.z > 1.3 * rigel.1.x);

    assert!(rig.draw(&viewpoint, streamer.frame()) == picture, "a held frame must keep its stars");
    rig.stars = Default::default();
    assert!(
        rig.draw(&viewpoint, streamer.frame()) == picture,
        "the same frame must repeat exactly"
    );
}

#[test]
fn bodies_hide_stars_and_point_sources_are_drawn_like_them() {
    let mut rig = Rig::new(&CLEAR);
    let viewpoint = looking(SUN_PC, DVec3::X, perspective(60.0), [64, 36]);
    let [left, right] = [20.0, -20.0].map(|l_deg| direction_from_lb(l_deg, 0.0));
    let point = |direction: DVec3, magnitude_v| PointSource {
        direction: direction.as_vec3(),
        distance_pc: 1e-5,
        magnitude_v,
        colour: Vec3::ONE,
        weight: 0.5,
    };
    rig.left_cover = [1.0; 4];
    rig.points = vec![point(left, -4.0), point(right, 4.0)];
    let picture = rig.draw(&viewpoint, &listed(&[(left, 5.0), (left, 0.0), (right, 4.0)]));
    assert_near(picture.total_lux(), 1.5 * lux_from_v(4.0), 0.003);

    rig.left_cover = [0.2, 0.5, 0.8, 0.0];
    let picture = rig.draw(&viewpoint, &StarsFrame::default());
    let colour = picture.measure(picture.locate(left).unwrap(), 3.0).2;
    assert_near(colour.x / colour.z, 4.0, 0.01);

    // The rig refuses a picture that is not finite.
    rig.points = vec![point(right, -40.0)];
    for (enhanced, pre_exposure) in [(false, 1e9), (true, 1.0 / 30_000.0)] {
        (rig.enhanced, rig.pre_exposure) = (enhanced, pre_exposure);
        assert!(rig.draw(&viewpoint, &StarsFrame::default()).total_lux() > 0.0);
    }
}

#[test]
fn odd_sizes_keep_the_light_of_a_crowded_sky() {
    let (mut rig, mut streamer) = (Rig::new(&CLEAR), StarStreamer::new(CATALOGUE.clone()));
    rig.pre_exposure = 1e5;
    let mut total_lux = |size| {
        let viewpoint = looking(DVec3::Y * 3e5, DVec3::X, Projection::Panorama, size);
        streamer.settle(input(&StarsView { budget: 70_000 }, CLEAR.field(), &viewpoint));
        rig.draw(&viewpoint, streamer.frame()).total_lux()
    };
    let expected = total_lux([120, 60]);
    for size in [[1, 1], [1, 90], [37, 13]] {
        assert_near(total_lux(size), expected, 0.02);
    }
}

#[test]
fn from_afar_a_real_star_gives_way_but_a_cluster_stays() {
    let mut rig = Rig::new(&CLEAR);
    let star = ListedStar::new(Vec3::X * 2000.0, [f16::ZERO; 3], 3.0, Tint(90));
    let mut lux = |star, distance_pc: f64| {
        let eye_pc = SUN_PC + DVec3::new(2000.0, distance_pc, 0.0);
        let list = Arc::new(StarList::new(vec![star], Completeness::NOTHING));
        let frame = StarsFrame { listed: Some(list), ..listed(&[]) };
        let picture = rig.draw(&looking(eye_pc, -DVec3::Y, perspective(30.0), [16, 16]), &frame);
        picture.total_lux() * (distance_pc / 2000.0).powi(2)
    };
    assert_near(lux(star, 2900.0), lux_from_v(3.0), 0.003);
    assert_near(lux(star, 4500.0), lux_from_v(3.0) / 2.0, 0.003);
    assert_eq!(lux(star, 20_000.0), 0.0);
    assert_near(lux(star.as_cluster(), 20_000.0), lux_from_v(3.0), 0.003);
}
