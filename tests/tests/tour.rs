//! Tours, and the films made of them.

use std::fs;
use std::path::{Path, PathBuf};

use glam::UVec2;
use starlens::observatory::{JOURNEY_SECONDS, Observatory, journey_progress_at};
use starlens::photo::FrameNames;
use starlens::planetarium::{Patience, Shot, Stage};
use starlens::tour::{Player, Tour};
use starlens::view::View;
use starlens_engine::files::{Assets, TomlFile};
use starlens_engine::gpu::Limits;
use starlens_tests::{binary, universe};

/// Flights, a crawl too slow for the sky to be marched again, a metered exposure and a cut.
const TOUR: &str = r#"
[[keyframe]]
view = "earth-orbit"
galaxy.field = "v4"
stars.budget = 20000
picture.edges = "off"
hold_s = 0

[[keyframe]]
camera.body = "Moon"
lens.fov_deg = 16.25
travel_s = 2
hold_s = 2
caption = "Луна, \"the Moon\""

[[keyframe]]
camera.roll_deg = 0.0001
travel_s = 2
hold_s = 0

[[keyframe]]
camera.body = "Mars"
sensor.mode = "automatic"
time = 2030-01-01
travel_s = 0
hold_s = 1
"#;

fn read(text: &str) -> Result<Tour, String> {
    let file = TomlFile::new("a.toml", text);
    Tour::from_file(&Assets::shipped(), &file, &[]).map_err(|why| why.to_string())
}

fn observatory(view: &View) -> Observatory {
    Observatory::new(universe(), view).unwrap()
}

#[test]
fn a_keyframe_changes_the_one_before_and_a_new_place_starts_a_new_camera() {
    let tour = read(TOUR).unwrap();
    let [_, moon, rolled, mars] = tour.keyframes() else { panic!("it has four") };
    assert_eq!((tour.duration_s(), moon.arrival_s()), (7.0, 2.0));
    assert_eq!(rolled.view.camera.body.as_deref(), Some("Moon"));
    assert_eq!((mars.view.lens.fov_deg, mars.view.camera.roll_deg), (16.25, None));
    let typed = TOUR.replace("travel_s", "Travel-S").replace("lens.fov_deg", "LENS.Fov-Deg");
    assert_eq!(read(&typed.replace("automatic", "Automatic").replace('\n', "\r\n")), Ok(tour));
}

#[test]
fn the_lens_turns_in_stops_and_the_caption_fades() {
    let tour = read(TOUR).unwrap();
    let mut observatory = observatory(tour.opening());
    let halfway = tour.view_at(1.0, &mut observatory).unwrap();
    assert!((halfway.lens.fov_deg - 32.5).abs() < 1e-9, "65 to 16.25 is two halvings");
    let opacities = [1.9, 2.3, 3.0, 3.7, 4.0].map(|seconds| tour.caption_at(seconds).opacity);
    assert_eq!(opacities.map(|opacity| (100.0 * opacity).round()), [0.0, 50.0, 100.0, 50.0, 0.0]);
}

#[test]
fn the_journey_as_a_tour_keeps_to_its_route() {
    let tour = Tour::load(&Assets::shipped(), "journey", &[]).unwrap();
    assert_eq!(tour.duration_s(), JOURNEY_SECONDS);
    let [mut toured, mut placed] = [(); 2].map(|()| observatory(tour.opening()));
    for seconds in [0.0, 7.0, 18.0, 31.0, 36.0] {
        let filmed = observatory(&tour.view_at(seconds, &mut toured).unwrap());
        placed.set_progress(journey_progress_at(seconds));
        let miss_m = filmed.eye().metres_from(placed.eye()).length();
        assert!(miss_m < 1e-12 * placed.distance_from_earth_m(), "{seconds} s: {miss_m} m");
    }
}

#[test]
fn playing_cuts_only_where_the_tour_does_and_passes_through_the_filmed_views() {
    let tour = read(TOUR).unwrap();
    let mut stage =
        Stage::new(Assets::shipped(), tour.opening(), Patience::Live, Limits::TYPICAL).unwrap();
    let (mut player, mut filmed) = (Player::new(tour.clone()), observatory(tour.opening()));
    let mut cuts = Vec::new();
    while !player.is_over() {
        player.advance(0.25, &mut stage).unwrap();
        cuts.push(stage.describe(&Shot::of(UVec2::splat(8))).unwrap().viewpoint.cut);
        assert_eq!(stage.snapshot(), tour.view_at(player.seconds(), &mut filmed).unwrap());
    }
    assert_eq!(cuts, [vec![1; 23], vec![2; 5]].concat());
}

#[test]
fn every_moment_of_a_shipped_tour_is_a_view_above_the_ground() {
    let assets = Assets::shipped();
    for name in Tour::names(&assets) {
        let tour = Tour::load(&assets, &name, &["galaxy.field=v4".into()]).unwrap();
        let mut observatory = observatory(tour.opening());
        for seconds in (0..=2 * tour.duration_s() as u32).map(|step| f64::from(step) / 2.0) {
            let view = tour.view_at(seconds, &mut observatory).unwrap();
            assert_eq!(view.validate(), Ok(()), "{name} at {seconds} s");
            let height_m = observatory.height_above().map_or(1.0, |(_, height_m)| height_m);
            assert!(height_m > 0.0, "{name} at {seconds} s");
        }
    }
}

#[test]
fn a_wrong_tour_is_refused_by_line_and_key() {
    for (line, message) in [
        ("travl_s = 3", "3: in keyframe 2, `travl_s` is an unknown key. Did you mean `travel_s`?"),
        ("lens.fov = 3", "3: in keyframe 2, unknown key `lens.fov`. Did you mean `fov_deg`?"),
        ("lens.fov_deg = 0", "3: in keyframe 2, `lens.fov_deg` is 0."),
        ("hold_s = nan", "3: in keyframe 2, `hold_s` is NaN."),
        ("travel_s = -1", "3: in keyframe 2, `travel_s` is -1."),
        ("hold_s = 'long'", "3: in keyframe 2, `hold_s` has string \"long\". Give it a number."),
        ("view = '../mine.toml'", "3: in keyframe 2, `view` is \"../mine.toml\", which is no"),
        ("galaxy.field = 'mine.toml'", "3: in keyframe 2, `galaxy.field` names a file."),
        ("galaxy.seed = 9", "3: in keyframe 2, `galaxy` differs from the last one's."),
        ("camera.body = 'Satrun'", "3: in keyframe 2, `camera.body` names \"Satrun\""),
    ] {
        let refusal = read(&format!("[[keyframe]]\n[[keyframe]]\n{line}")).unwrap_err();
        assert!(refusal.starts_with(&format!("a.toml:{message}")), "{refusal}");
    }
    assert!(read("keyframe = []").unwrap_err().contains("has 0 entries"));
    assert!(read(&"[[keyframe]]\n".repeat(1001)).unwrap_err().contains("has 1001 entries"));
}

#[test]
fn a_frames_number_goes_where_people_put_it() {
    for (output, expected) in [
        ("film/take-####.jpg", "film/take-0042.jpg"),
        ("film/%06d.exr", "film/000042.exr"),
        ("100% sky.png", "100% sky-00042.png"),
        ("film/", "film/00042.png"),
    ] {
        assert_eq!(FrameNames::like(Path::new(output)).path(42), PathBuf::from(expected));
    }
}

/// The exit code and all that was printed.
fn starlens(folder: &Path, arguments: &str) -> (i32, String) {
    let output =
        binary("starlens").current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn any_range_of_a_film_is_the_same_to_the_bit_and_a_film_resumes() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.toml"), TOUR).unwrap();
    let run = |arguments: &str| starlens(folder.path(), arguments);
    let film = |rest: &str| run(&format!("render a.toml --fps 1 --size 64x36 {rest}"));
    assert_eq!(film("-o whole --validate").0, 0);
    assert_eq!(film("-o parts --frames 5..=6").0, 0);
    let (code, said) = film("-o parts");
    assert!(
        code == 0 && said.contains("8 of 8 frames") && said.contains("2 were already"),
        "{said}"
    );
    let bytes = |name: &str, frame| fs::read(folder.path().join(format!("{name}/{frame:05}.png")));
    for frame in 0..8 {
        assert!(bytes("whole", frame).unwrap() == bytes("parts", frame).unwrap(), "frame {frame}");
    }
    let picture = |frame| image::load_from_memory(&bytes("whole", frame).unwrap()).unwrap();
    assert!(picture(0) != picture(1) && picture(2) != picture(3), "it moves, and has a caption");

    let (code, said) = film("-o whole --set lens.iso=200");
    assert!(code == 1 && said.contains("00000.png: it already exists"), "{said}");
    assert!(film("-o none --frames 8..").1.contains("the film has 8 frames"));
    assert!(run("render earth-orbit -o none --fps 30").1.contains("it is a view"));
    assert_eq!([film("-o none --frames 3..3").0, run("render journey -o none --fps 0").0], [2, 2]);
    assert!(!folder.path().join("none").exists());
}

#[test]
fn check_and_profile_take_tours() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.toml"), TOUR).unwrap();
    assert_eq!(starlens(folder.path(), "check a.toml"), (0, "a.toml: a good tour\n".into()));
    let (_, report) = starlens(
        folder.path(),
        "profile a.toml --size 64x36 --frames 7 --json --set show.bodies=false",
    );
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let passes = report["passes"].as_array().unwrap();
    assert!(passes.iter().any(|pass| pass["name"] == "sensor.meter"), "it reached Mars: {report}");
}
