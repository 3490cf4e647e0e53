//! The galaxy as the game stages it: its arrival after the first frame, and Enhanced's stretch.

use std::time::Duration;

use glam::UVec2;
use starlens::planetarium::{Patience, Planetarium, Shot, Stage, check_assets};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::gpu::Limits;
use starlens_tests::on_validated_gpu;

const SIZE: UVec2 = UVec2::new(32, 18);

fn view(name: &str, sets: &[&str]) -> View {
    let plain = ["stars.budget=0", "show.bodies=false", "picture.edges=off"];
    let sets: Vec<String> = plain.iter().chain(sets).map(|&set| set.to_owned()).collect();
    View::load(&Assets::shipped(), name, &sets).unwrap()
}

fn live_stage(sets: &[&str]) -> Stage {
    Stage::new(Assets::shipped(), &view("all-sky", sets), Patience::Live, Limits::TYPICAL).unwrap()
}

#[test]
fn a_live_stage_draws_without_the_galaxy_until_it_is_baked_then_fades_it_in() {
    let mut stage = live_stage(&[]);
    let mut stops = Vec::new();
    let frames_without = (0..20_000).position(|_| {
        std::thread::sleep(Duration::from_millis(5));
        let frame = stage.describe(&Shot::of(SIZE)).unwrap();
        assert_eq!(frame.galaxy.visible, frame.galaxy.field.field().record().name == "milky-way");
        frame.galaxy.visible
    });
    assert!(frames_without.unwrap() > 0 && !stage.is_settled());
    for _ in 0..60 {
        stops.push(stage.describe(&Shot::of(SIZE)).unwrap().sensor.settings.sky_stops);
    }
    assert!(stops[0] < -3.0 && stops.is_sorted() && stops[59] == 0.0, "{stops:?}");
}

#[test]
fn a_check_waits_for_the_galaxy_and_so_sees_its_shaders_and_its_mistakes() {
    let shader = "shaders-glsl/galaxy/settle.comp";
    let broken = Assets::shipped().with_text(shader, "settle.comp", "nonsense");
    let error = check_assets(&mut live_stage(&["galaxy.field=v4"]), &broken).unwrap_err();
    assert!(error.to_string().starts_with("settle.comp"), "{error}");
    let error = check_assets(&mut live_stage(&["galaxy.field=v9"]), &broken).unwrap_err();
    assert!(error.to_string().contains("no such galaxy field"), "{error}");
}

/// The sky of these views spans more than a hundredfold.
#[test]
fn enhanced_neither_burns_out_nor_loses_the_sky_anywhere() {
    let at = |place: &str| {
        let sets = ["galaxy.field=v4", "camera.projection=perspective", place];
        view("all-sky", &sets)
    };
    let views = [
        at("camera.toward_lb_deg=[180, 0]"),
        at("camera.toward_lb_deg=[0, 0]"),
        at("camera.position_pc=[-900, 250, 0]"),
        at("camera.position_pc=[-14000, 3000, 0]"),
    ];
    let mut planetarium = on_validated_gpu(|gpu| {
        Planetarium::on(gpu, Assets::shipped(), &views[0], Patience::Exact).unwrap()
    });
    for view in views {
        planetarium.stage.open(&view).unwrap();
        let shot = Shot::of(SIZE);
        planetarium.draw(&shot, |graph, images| graph.read_back("shown", &images.display)).unwrap();
        planetarium.runner.finish().unwrap();
        let shown = planetarium.runner.results().readback("shown").unwrap().bytes;
        let mut greens: Vec<u8> = shown.chunks(4).map(|pixel| pixel[1]).collect();
        greens.sort_unstable();
        let [dim, bright] = [10, 99].map(|percent| greens[greens.len() * percent / 100]);
        assert!(
            (70..245).contains(&bright) && dim < bright - 40,
            "{dim}, {bright}: {:?}",
            view.camera
        );
    }
}
