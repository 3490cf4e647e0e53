//! Every picture, within the whole frame.

use glam::{DVec2, DVec3, UVec2};
use half::f16;
use starlens::planetarium::{Patience, Planetarium, Shot};
use starlens::view::View;
use starlens_engine::camera::direction_from_lb;
use starlens_engine::files::Assets;
use starlens_engine::upscale::{Edges, Picture, Scale};
use starlens_tests::{Validated, on_validated_gpu};

use crate::rig::grid;

/// A close look at Sirius, in physical light.
const SIRIUS: [&str; 8] = [
    "camera.position_pc=[-8178, 20.8, 0]",
    "camera.toward_lb_deg=[227.23, -8.89]",
    "lens.fov_deg=20",
    "lens.zoom=4",
    "lens.shutter_s=1",
    "sensor.mode=manual",
    "show.galaxy=false",
    "stars.budget=200",
];

fn planetarium(name: &str, sets: &[&str]) -> Validated<Planetarium> {
    let assets = Assets::shipped();
    let sets: Vec<_> = sets.iter().map(|set| set.to_string()).collect();
    let view =
        View::load(&assets, name, &[sets, vec!["galaxy.field=v4".to_owned()]].concat()).unwrap();
    on_validated_gpu(|gpu| Planetarium::on(gpu, assets, &view, Patience::Exact).unwrap())
}

/// Earth alone, which uses every attachment without the cost of the galaxy.
fn earth() -> Validated<Planetarium> {
    planetarium("earth-orbit", &["show.galaxy=false", "stars.budget=0"])
}

/// Draws a frame, and gives the green of its light before the optics.
fn draw(planetarium: &mut Planetarium, size: UVec2) -> Vec<f32> {
    planetarium
        .draw(&Shot::of(size), |graph, images| {
            graph.read_back("light", &images.light);
        })
        .unwrap();
    planetarium.runner.finish().unwrap();
    let texels: &[[f16; 4]] =
        bytemuck::cast_slice(planetarium.runner.results().readback("light").unwrap().bytes);
    texels.iter().map(|texel| texel[1].to_f32()).collect()
}

#[test]
fn a_star_keeps_its_flux_in_every_picture_at_any_speed() {
    const SIZE: UVec2 = UVec2::new(128, 72);
    const FRAMES: u32 = 2;
    let mut planetarium =
        planetarium("earth-orbit", &[&SIRIUS[..], &["show.bodies=false"]].concat());
    let view = planetarium.stage.view.clone();
    let mut default_flux = None;
    for picture in [Picture::default()].into_iter().chain(Picture::all()) {
        for speed_px in [0.0, 0.1, 1.0, 10.0] {
            planetarium.stage.open(&View { picture, ..view.clone() }).unwrap();
            for frame in 1..=FRAMES {
                let drag = DVec2::X * speed_px / f64::from(SIZE.y);
                planetarium.stage.observatory.drag(drag, view.lens.perspective_fov_rad());
                let light = draw(&mut planetarium, SIZE);
                let pixels = || grid(SIZE).zip(&light);
                let (peak, _) = pixels().max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
                let moved_px = peak.distance(SIZE.as_vec2() / 2.0 - 0.5);
                assert!(
                    (moved_px - speed_px as f32 * frame as f32).abs() < 1.5,
                    "{picture}: at {peak}"
                );
                let flux: f32 = pixels()
                    .filter(|(at, _)| at.distance(peak) < 6.0)
                    .map(|(_, light)| light)
                    .sum();
                let kept = flux / *default_flux.get_or_insert(flux);
                assert!(
                    (kept - 1.0).abs() < 0.02,
                    "{picture} at {speed_px} px a frame keeps {kept}"
                );
            }
        }
    }
}

#[test]
fn the_sun_keeps_its_flux_through_every_picture() {
    const SIZE: UVec2 = UVec2::splat(48);
    const SUN_WIDTH_KM: f64 = 1.3914e6;
    let sets = [
        "camera.body=Sun",
        "camera.offset_km=[-1e8, 0, 0]",
        "camera.toward_lb_deg=[0.3, 0.2]",
        "lens.fov_deg=20",
        "lens.f_number=22",
        "lens.shutter_s=0.001",
        "sensor.mode=manual",
        "show.galaxy=false",
        "stars.budget=0",
    ];
    let mut planetarium = planetarium("earth-orbit", &sets);
    let mut view = planetarium.stage.view.clone();
    for width_px in [3.0, 6.0, 12.0] {
        let pixel_rad =
            planetarium.stage.observatory.camera(view.projection()).pixel_angle_rad(SIZE.y);
        view.camera.offset_km = Some(DVec3::NEG_X * SUN_WIDTH_KM / (width_px * pixel_rad));
        let mut default_flux = None;
        for picture in [Picture::default()].into_iter().chain(Picture::all()) {
            planetarium.stage.open(&View { picture, ..view.clone() }).unwrap();
            for _ in 0..if picture.is_temporal() { 3 } else { 1 } {
                let flux: f32 = draw(&mut planetarium, SIZE).iter().sum();
                let kept = flux / *default_flux.get_or_insert(flux);
                assert!((kept - 1.0).abs() < 0.02, "{picture} keeps {kept} at {width_px} px");
            }
        }
    }
}

#[test]
fn a_limb_hides_a_star_at_the_smallest_scale() {
    const SIZE: UVec2 = UVec2::splat(48);
    const MOON_RADIUS_KM: f64 = 1737.4;
    const DISTANCE_KM: f64 = 20_000.0;
    let mut planetarium =
        planetarium("earth-orbit", &[&SIRIUS[..], &["time=2027-07-04T00:00:00Z"]].concat());
    let mut view = planetarium.stage.view.clone();
    // In July the Sun stands here, so the limb that is farthest from it is dim.
    let (sirius, sun) = (direction_from_lb(227.23, -8.89), direction_from_lb(192.0, 10.0));
    let dark_side = -sun.reject_from(sirius).normalize();
    let pixel_km = planetarium.stage.observatory.camera(view.projection()).pixel_angle_rad(SIZE.y)
        * DISTANCE_KM;
    (view.camera.position_pc, view.camera.body) = (None, Some("Moon".into()));
    let mut starlight = |picture, above_limb_px: f64| {
        view.camera.offset_km =
            Some(dark_side * (MOON_RADIUS_KM + above_limb_px * pixel_km) - sirius * DISTANCE_KM);
        let [with_stars, without] = [true, false].map(|shows_stars| {
            view.show.stars = shows_stars;
            planetarium.stage.open(&View { picture, ..view.clone() }).unwrap();
            let pixels = grid(SIZE).zip(draw(&mut planetarium, SIZE));
            pixels
                .filter(|(at, _)| at.distance(SIZE.as_vec2() / 2.0) < 4.0)
                .map(|(_, light)| light)
                .sum::<f32>()
        });
        with_stars - without
    };
    let clear = starlight(Picture::default(), 20.0);
    for edges in [Edges::Off, Edges::Msaa, Edges::Temporal] {
        let [outside, inside] =
            [4.0, -4.0].map(|px| starlight(Picture::new(edges, Scale::Ultra), px) / clear);
        assert!((outside - 1.0).abs() < 0.02 && inside < 0.02, "{edges:?}: {outside} and {inside}");
    }
}

#[test]
fn cycling_through_the_pictures_leaks_nothing_and_keeps_the_state() {
    let mut planetarium = earth();
    let hash = planetarium.stage.observatory.state_hash(0);
    let mut cycle = || {
        for picture in Picture::all() {
            planetarium.stage.view.picture = picture;
            draw(&mut planetarium, UVec2::new(24, 16));
        }
        let gpu = planetarium.runner.gpu();
        gpu.wait_idle().unwrap();
        gpu.allocated_bytes()
    };
    // The first cycles fill the cache of plans.
    let bytes: Vec<_> = (0..22).map(|_| cycle()).skip(2).collect();
    assert!(bytes.iter().all(|&later| later == bytes[0]), "{bytes:?}");
    assert_eq!(planetarium.stage.observatory.state_hash(0), hash);
}

#[test]
fn awkward_sizes_are_valid_in_every_picture() {
    let mut planetarium = earth();
    for size in [[1, 1], [1, 900], [937, 613]].map(UVec2::from) {
        for picture in Picture::all() {
            planetarium.stage.view.picture = picture;
            planetarium
                .draw(&Shot::of(size), |graph, images| graph.read_back("display", &images.display))
                .unwrap();
            let light = draw(&mut planetarium, size);
            assert_eq!(light.len() as u32, size.element_product());
            assert!(light.iter().all(|light| light.is_finite()), "{picture} at {size}");
            assert!(light[light.len() / 2] > 0.0, "{picture} at {size} shows no Earth");
        }
    }
}
