//! Other stars as suns, and the Sun as a star.

use glam::{DVec3, UVec2};
use half::f16;
use starlens::observatory::{Loading, Observatory, Scenery};
use starlens::planetarium::{Capture, Patience, Planetarium};
use starlens::universe::frames::SUN_PC;
use starlens::view::View;
use starlens_engine::camera::lb_from_direction;
use starlens_engine::files::Assets;
use starlens_engine::photometry::{METRES_PER_PC, REC709_LUMINANCE, v_from_lux};
use starlens_tests::on_validated_gpu;

use crate::UNIVERSE;

const SIZE: UVec2 = UVec2::new(32, 32);

fn view(sets: &[String]) -> View {
    let plain = "galaxy.field=v4 galaxy.dust_scale=0 show.galaxy=false stars.budget=3000 \
        picture.edges=off sensor.mode=manual lens.fov_deg=1 lens.shutter_s=0.1";
    let sets: Vec<_> = plain.split_whitespace().map(str::to_owned).chain(sets.to_vec()).collect();
    View::load(&Assets::shipped(), "earth-orbit", &sets).unwrap()
}

/// Which system the eye counts as being in changes how a star is drawn, and must change no light.
#[test]
fn a_star_has_the_same_light_whether_or_not_it_is_the_present_one() {
    let mut planetarium = on_validated_gpu(|gpu| {
        Planetarium::on(gpu, Assets::shipped(), &view(&[]), Patience::Exact).unwrap()
    });
    let now = view(&[]).time;
    let star_pc = UNIVERSE.find_star("Tau Ceti", now).unwrap().position(now).to_pc();
    let offset_pc = DVec3::new(0.03, 0.04, 0.0);
    let eye_pc = star_pc + offset_pc;
    for target_pc in [star_pc, SUN_PC] {
        let aim = format!("camera.toward_lb_deg={}", lb_from_direction(target_pc - eye_pc));
        let from = |star: &str, star_pc: DVec3| {
            let offset_km = (eye_pc - star_pc) * METRES_PER_PC / 1e3;
            let [x, y, z] = offset_km.to_array();
            [star.to_owned(), format!("camera.offset_km=[{x:e},{y:e},{z:e}]"), aim.clone()]
        };
        let places = [from("camera.body=Sun", SUN_PC), from("camera.star=HIP 8102", star_pc)];
        let [from_home, visiting] = places.map(|place| {
            let picture =
                planetarium.photograph(&view(&place), SIZE, Capture::Light, drop).unwrap();
            let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(&picture.bytes);
            texels.iter().map(|texel| DVec3::from_slice(&texel.map(f64::from))).sum::<DVec3>()
        });
        assert!(from_home.min_element() > 1e-3, "{from_home}");
        assert!((visiting / from_home).abs_diff_eq(DVec3::ONE, 0.01), "{visiting}, {from_home}");
    }
}

#[test]
fn a_world_is_lit_by_its_own_stars_flux_and_colour() {
    let sunlight = |star: &str, body: &str| {
        let view = view(&[format!("camera.star={star}"), format!("camera.body={body}")]);
        let observatory = Observatory::new(&UNIVERSE, &view).unwrap();
        let mut scenery = Scenery::new(&Assets::shipped(), Loading::Never);
        let sun = scenery.describe(&observatory, &view, SIZE).sun_at_eye().unwrap();
        let system = observatory.system();
        let distance_m = system.position(system.star, view.time).metres_from(observatory.eye());
        let modulus = 5.0 * (distance_m.length() / METRES_PER_PC / 10.0).log10();
        (v_from_lux(sun.lux_rgb.dot(REC709_LUMINANCE)) - modulus, sun.lux_rgb.x / sun.lux_rgb.z)
    };
    // Absolute V from Hipparcos, and the range of red over blue.
    for (star, body, absolute_v, redness) in [
        ("Tau Ceti", "e", 5.68, 1.02..1.3),
        ("Proxima Centauri", "b", 15.45, 2.5..8.0),
        ("Sirius", "I", 1.45, 0.4..0.7),
    ] {
        let (found_v, found_redness) = sunlight(star, body);
        assert!((found_v - absolute_v).abs() < 0.1, "{star}: {found_v}");
        assert!(redness.contains(&found_redness), "{star}: {found_redness}");
    }
}
