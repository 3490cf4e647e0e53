//! Whole frames as panoramas and dome masters.

use glam::{DVec3, UVec2, Vec4};
use half::f16;
use starlens::planetarium::{Capture, Planetarium, Shot};
use starlens::universe::frames::SUN_PC;
use starlens::view::View;
use starlens_engine::camera::lb_from_direction;
use starlens_engine::gpu::OutputSpace;
use starlens_engine::photometry::REC709_LUMINANCE;
use starlens_engine::sensor::Output;

use crate::{picture, pixels, planetarium, view};

const SIZE: UVec2 = UVec2::new(256, 128);
const PANORAMA: &str = "camera.projection=panorama sensor.noise=false";

/// The last of some frames of a panorama that faces a longitude, and turns by some pixels a frame.
fn facing(
    planetarium: &mut Planetarium,
    view: &View,
    l_deg: f64,
    frames: u32,
    turn_px: f64,
) -> Vec<Vec4> {
    let mut view = view.clone();
    (view.camera.toward, view.camera.heading_deg, view.camera.pitch_deg) = (None, None, None);
    (view.camera.toward_lb_deg, view.camera.roll_deg) =
        (Some([l_deg.rem_euclid(360.0), 0.0]), None);
    planetarium.stage.open(&view).unwrap();
    let shot = Shot { output: Output::Exact(OutputSpace::Srgb), ui_scale: 0.5, ..Shot::of(SIZE) };
    let mut next = |_| {
        planetarium
            .stage
            .observatory
            .look(glam::DVec2::X * turn_px / f64::from(SIZE.y), std::f64::consts::PI);
        picture(planetarium, &shot)
    };
    (0..frames).fold(Vec::new(), |_, frame| next(frame))
}

/// Half a turn must only slide a panorama along, though it moves the subject onto the seam.
#[test]
fn a_panorama_has_no_seam() {
    let near = "camera.height_km=150000 camera.latitude_deg=20";
    let cases = [
        ("the galaxy and stars", "all-sky", "show.galaxy=true".into(), "", 1, 0.0),
        (
            "rings, air and the chart",
            "saturn-rings",
            format!("{near} labels orbits constellations ecliptic_grid"),
            "Saturn",
            1,
            0.0,
        ),
        ("the Sun's glow", "saturn-rings", near.into(), "Sun", 1, 0.0),
        (
            "glare and spikes",
            "all-sky",
            "sensor.mode=manual lens.shutter_s=3600 lens.iso=100000 lens.f_number=16".into(),
            "Sirius",
            1,
            0.0,
        ),
        (
            "defocus",
            "saturn-rings",
            format!("{near} lens.fov_deg=12 lens.focus_m=0.5 lens.f_number=1.4"),
            "Saturn",
            1,
            0.0,
        ),
        (
            "shutter blur",
            "saturn-rings",
            format!("{near} sensor.shutter_blur=true lens.shutter_s=1"),
            "Saturn",
            2,
            5.0,
        ),
        (
            "spatial upscaling",
            "saturn-rings",
            format!("{near} picture.scale=performance"),
            "Saturn",
            1,
            0.0,
        ),
        (
            "temporal upscaling",
            "saturn-rings",
            format!("{near} picture.edges=temporal picture.scale=performance"),
            "Saturn",
            6,
            1.3,
        ),
    ];
    let mut planetarium = planetarium();
    let mut report = Vec::new();
    for (case, name, sets, subject, frames, turn_px) in cases {
        let view = view(name, &format!("{PANORAMA} {sets}"));
        planetarium.stage.open(&view).unwrap();
        let observatory = &planetarium.stage.observatory;
        let body = observatory.system().find(subject).map(|id| observatory.sightline_m(id));
        let star =
            || Some(observatory.universe().find_star(subject, observatory.now())?.heliocentric_pc);
        let l_deg = lb_from_direction(body.or_else(star).unwrap_or(DVec3::X)).x + 0.4;
        let [ahead, behind] =
            [0.0, 180.0].map(|turn| facing(&mut planetarium, &view, l_deg + turn, frames, turn_px));
        let errors = pixels(SIZE).zip(&ahead).map(|(at, seen)| {
            let there = behind[(at.y * SIZE.x + (at.x + SIZE.x / 2) % SIZE.x) as usize];
            (255.0 * (*seen - there).abs().max_element(), at)
        });
        let (codes, at) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        assert!(ahead.iter().any(|it| it.y > 0.5), "{case} is dark");
        report.push((case, codes, at));
    }
    assert!(report.iter().all(|it| it.1 < 2.0), "{report:?}");
}

#[test]
fn a_dome_master_is_whole_up_to_its_rim_and_black_beyond_it() {
    const SIZE: UVec2 = UVec2::new(150, 128);
    let mut planetarium = planetarium();
    for picture in ["edges=msaa", "scale=performance"] {
        // The galaxy's glow, overexposed and noisy, fills the circle.
        let sets = format!(
            "camera.projection=fisheye lens.fov_deg=8 picture.{picture} show.galaxy=true show.stars=false \
             galaxy.dust_scale=0 sensor.mode=manual lens.shutter_s=600 lens.iso=400 equatorial_grid"
        );
        let mut photograph = |sets: &str| {
            planetarium
                .photograph(&view("all-sky", sets), SIZE, Capture::Display8, |_| {})
                .unwrap()
                .bytes
        };
        let (charted, plain) =
            (photograph(&sets), photograph(&sets.replace("equatorial_grid", "")));
        let ring = |bytes: &[u8], radii_px: std::ops::Range<f32>| -> Vec<u8> {
            let is_there = |at: &UVec2| {
                radii_px.contains(&(at.as_vec2() + 0.5).distance(0.5 * SIZE.as_vec2()))
            };
            pixels(SIZE)
                .zip(bytes.chunks(4))
                .filter(|(at, _)| is_there(at))
                .map(|(_, it)| it[2])
                .collect()
        };
        assert!(ring(&charted, 64.0..200.0).iter().all(|&blue| blue == 0), "{picture}");
        let [inner, outer] =
            [58.0..60.0, 61.5..63.0].map(|radii| *ring(&plain, radii).iter().min().unwrap());
        assert!(
            inner > 40 && f32::from(outer) > 0.9 * f32::from(inner),
            "{picture}: {inner} falls to {outer}"
        );
    }
}

#[test]
fn a_star_s_flux_is_the_same_anywhere_in_a_panorama_or_a_dome() {
    let mut planetarium = planetarium();
    let observatory = &planetarium.stage.observatory;
    let sirius = observatory.universe().find_star("Sirius", observatory.now()).unwrap();
    // From a hundredth of a parsec it outshines the rest of the sky by far.
    let [x, y, z] = (SUN_PC + sirius.heliocentric_pc - DVec3::X * 0.01).to_array();
    let dome = "camera.projection=fisheye lens.fov_deg=180";
    let places = [
        ("camera.projection=perspective", [0.0, 0.0]),
        (PANORAMA, [20.0, 0.0]),
        (PANORAMA, [180.3, 0.0]),
        (PANORAMA, [0.0, 70.0]),
        (PANORAMA, [0.0, 89.6]),
        (dome, [3.0, 2.0]),
        (dome, [86.0, 0.0]),
    ];
    let fluxes = places.map(|(projection, [l, b])| {
        let sets = format!(
            "{projection} camera.position_pc=[{x},{y},{z}] camera.toward_lb_deg=[{l},{b}] sensor.mode=manual lens.shutter_s=0.01"
        );
        let taken = planetarium.photograph(&view("all-sky", &sets), SIZE, Capture::Light, |_| {}).unwrap();
        let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(&taken.bytes);
        let flux = |(at, [r, g, b, _]): (UVec2, [f16; 4])| {
            let ray = |dx: f64, dy: f64| taken.camera.ray((at.as_dvec2() + glam::DVec2::new(dx, dy)) / SIZE.as_dvec2(), SIZE);
            let pixel_sr = (ray(0.51, 0.5)? - ray(0.49, 0.5)?).cross(ray(0.5, 0.51)? - ray(0.5, 0.49)?).length() / 4e-4;
            Some(DVec3::from([r, g, b].map(f16::to_f64)).dot(REC709_LUMINANCE) * pixel_sr)
        };
        pixels(SIZE).zip(texels).filter_map(flux).sum::<f64>()
    });
    assert!(fluxes.iter().all(|flux| (flux / fluxes[0] - 1.0).abs() < 0.02), "{fluxes:?}");
}
