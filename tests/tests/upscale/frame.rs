//! Every picture, within the whole frame.

use glam::{DVec2, UVec2};
use half::f16;
use starlens::planetarium::{Patience, Planetarium, Shot};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::upscale::Picture;
use starlens_tests::{Validated, on_validated_gpu};

use crate::rig::grid;

fn planetarium(name: &str, sets: &[&str]) -> Validated<Planetarium> {
    let assets = Assets::shipped();
    let sets: Vec<_> = sets.iter().map(|set| set.to_string()).collect();
    let view = View::load(&assets, name, &sets).unwrap();
    on_validated_gpu(|gpu| Planetarium::on(gpu, assets, &view, Patience::Exact).unwrap())
}

/// Earth alone, which uses every attachment without the cost of the galaxy.
fn earth() -> Validated<Planetarium> {
    planetarium("earth-orbit", &["show.galaxy=false", "stars.budget=0"])
}

/// Draws a frame to its end, and gives the green of its light before the optics.
fn draw(planetarium: &mut Planetarium, size: UVec2) -> Vec<f32> {
    planetarium
        .draw(&Shot::of(size), |graph, images| {
            graph.read_back("display", &images.display);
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
    const FRAMES: u32 = 4;
    let sets = [
        "camera.position_pc=[-8178, 20.8, 0]",
        "camera.toward_lb_deg=[227.23, -8.89]", // Sirius
        "lens.fov_deg=20",
        "lens.zoom=4",
        "lens.shutter_s=1",
        "sensor.mode=manual",
        "show.galaxy=false",
        "show.bodies=false",
        "stars.budget=200",
    ];
    let mut planetarium = planetarium("earth-orbit", &sets);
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
            let light = draw(&mut planetarium, size);
            assert_eq!(light.len() as u32, size.element_product());
            assert!(light.iter().all(|light| light.is_finite()), "{picture} at {size}");
            assert!(light[light.len() / 2] > 0.0, "{picture} at {size} shows no Earth");
        }
    }
}
