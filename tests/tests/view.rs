//! The view record: files, `--set` and writing a view back.

use glam::{DVec2, DVec3};
use starlens::observatory::Observatory;
use starlens::view::{View, shipped_names};
use starlens_engine::camera::{Projection, direction_from_lb};
use starlens_engine::files::{Assets, TomlFile};

fn read(text: &str) -> Result<View, String> {
    View::from_file(&Assets::shipped(), &TomlFile::new("a.toml", text))
        .map_err(|why| why.to_string())
}

fn load(name: &str, sets: &[&str]) -> Result<View, String> {
    let sets: Vec<_> = sets.iter().map(|set| set.to_string()).collect();
    View::load(&Assets::shipped(), name, &sets).map_err(|why| why.to_string())
}

fn observatory(view: &View) -> Observatory {
    Observatory::new(starlens_tests::universe(), view).unwrap()
}

#[test]
fn every_key_has_a_default() {
    assert_eq!(read(""), Ok(View::default()));
}

#[test]
fn every_shipped_view_is_described_and_reads_back_from_its_own_toml() {
    for name in shipped_names(&Assets::shipped()) {
        let view = load(&name, &[]).unwrap();
        assert!(!view.description.is_empty(), "{name} has no description");
        assert_eq!(read(&view.to_toml()), Ok(view));
    }
}

#[test]
fn a_snapshot_opens_at_the_same_place_facing_the_same_way() {
    for name in shipped_names(&Assets::shipped()) {
        let view = load(&name, &[]).unwrap();
        let mut moved = observatory(&view);
        moved.drag(DVec2::new(0.2, -0.3), 1.0);
        let reopened = observatory(&read(&moved.snapshot(&view).to_toml()).unwrap());
        let [a, b] = [&moved, &reopened].map(|it| it.camera(Projection::Panorama).orientation);
        assert!((a * DVec3::ONE).distance(b * DVec3::ONE) < 1e-9, "{name}");
        let height_m = moved.height_above().map_or(1e21, |(_, height_m)| height_m.abs());
        assert!(
            moved.eye().metres_from(reopened.eye()).length() < 1e-3 + 1e-14 * height_m,
            "{name}"
        );
    }
}

#[test]
fn a_position_and_a_direction_are_taken_at_their_word() {
    let view =
        read("[camera]\nposition_pc = [-8178, 20.8, 5]\ntoward_lb_deg = [205, -17]").unwrap();
    let camera = observatory(&view).camera(view.projection());
    assert!(camera.position_pc.abs_diff_eq(DVec3::new(-8178.0, 20.8, 5.0), 1e-10));
    assert!(camera.forward().abs_diff_eq(direction_from_lb(205.0, -17.0), 1e-12));
    let (right, up) = (camera.orientation * DVec3::X, camera.orientation * DVec3::Y);
    assert!(right.y.abs() < 1e-12 && up.y > 0.0, "galactic north is up");
}

#[test]
fn a_bearing_is_from_north_through_east() {
    // At the March equinox the Sun rises due east on the equator, near six o'clock at longitude 0.
    let dawn = [
        "time=2027-03-20T06:07:30Z",
        "camera.body=Earth",
        "camera.standing=true",
        "camera.longitude_deg=0",
    ];
    let [east, sun] = ["camera.heading_deg=90", "camera.toward=Sun"].map(|aim| {
        let view = load("earth-orbit", &[&dawn[..], &[aim]].concat()).unwrap();
        observatory(&view).camera(view.projection()).orientation
    });
    assert!(east.angle_between(sun).to_degrees() < 0.5);
}

#[test]
fn set_takes_toml_values_and_bare_words_in_any_spelling() {
    let sets = [
        "lens.fov_deg=180",
        " Camera.Projection = Fisheye ",
        "time=2027-08-02T10:06:41Z",
        "lens.shutter-s=1/250",
        "show.stars=false",
        "description=Łódź \"by\" C:\\night = [dark]\nversion = 9",
    ];
    let view = load("Earth Orbit", &sets).unwrap();
    assert_eq!(view.projection(), Projection::Fisheye { fov_rad: std::f64::consts::PI });
    assert_eq!(view.time.to_string(), "2027-08-02T10:06:41Z");
    assert_eq!((view.lens.shutter_s, view.show.stars), (0.004, false));
    assert_eq!(view.description, sets[5]["description=".len()..]);
    assert_eq!(read(&view.to_toml()), Ok(view));
}

#[test]
fn the_last_way_of_placing_the_eye_wins() {
    let on_journey = load("first-light", &["journey=0.5"]).unwrap();
    assert_eq!(on_journey.camera, View::default().camera);
    let in_place_of =
        read("journey = 0.5\n[camera]\nposition_pc = [0, 0, 0]\ntoward_lb_deg = [0, 0]");
    assert_eq!(in_place_of.unwrap().camera, on_journey.camera);
    for name in ["journey", "first-light"] {
        let view = load(name, &["camera.position_pc=[1, 2, 3]"]).unwrap();
        assert!(observatory(&view).eye().to_pc().abs_diff_eq(DVec3::new(1.0, 2.0, 3.0), 1e-10));
    }
    let glancing =
        observatory(&load("journey", &["journey=0.5", "camera.toward_lb_deg=[0, 90]"]).unwrap());
    assert!((glancing.progress() - 0.5).abs() < 1e-9);
    assert!(glancing.camera(Projection::Panorama).forward().abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn a_wrong_file_is_refused_by_line_and_key() {
    for (text, message) in [
        ("[lens]\nfov_dg = 3", "2: unknown key `lens.fov_dg`. Did you mean `fov_deg`?"),
        ("[lens]\nfov_deg = 175", "2: `lens.fov_deg` is 175."),
        ("journey = 1.5", "1: `journey` is 1.5. Use a value from 0 to 1."),
        ("\ntime = '02/08/2027'", "2: `time`: \"02/08/2027\" is not a time"),
        ("warp = 9\nversion = 2", "2: `version` is 2, but this Starlens reads such files up to 1."),
        ("[camera]\nposition_pc = [0, nan, 0]", "2: `camera.position_pc` is NaN."),
        ("journey = 0\n[camera]\nbody = 'Io'\nheight_km = -4", "4: `camera.height_km` is -4."),
        ("[camera]\nheight_km = 3", "2: `camera.height_km` needs `camera.body`."),
        ("[camera]\nbody = 'Io'\nposition_pc = [0, 0, 0]", "2: `camera.body` contradicts"),
        ("[camera]\nbody = 'Satrun'", "2: `camera.body` names \"Satrun\", which is no body. Did"),
    ] {
        let refusal = read(text).unwrap_err();
        assert!(refusal.starts_with(&format!("a.toml:{message}")), "{refusal}");
    }
}

#[test]
fn a_wrong_set_or_name_is_refused_with_a_remedy() {
    for (set, message) in [
        ("lens.iso", "it has no `=`"),
        ("lense.iso=200", "unknown key `lense`. Did you mean `lens`?"),
        ("lens.shutter_s=0", "`lens.shutter_s` is 0."),
        ("camera.toward_lb_deg=[0, 91]", "`camera.toward_lb_deg` is 91."),
        ("camera.position_pc=[1e9, 0, 0]", "`camera.position_pc` is 1000000000."),
        ("show.stars=maybe", "`show.stars` has string \"maybe\". Give it true or false."),
        ("time.year=1", "`time` is not a table."),
    ] {
        let refusal = load("earth-orbit", &[set]).unwrap_err();
        assert!(refusal.starts_with(&format!("--set {set}: {message}")), "{refusal}");
    }
    assert!(load("earth-orbt", &[]).unwrap_err().ends_with("Did you mean `earth-orbit`?"));
    assert!(load("missing.toml", &[]).unwrap_err().starts_with("missing.toml: it cannot be read"));
}

/// The exit code, standard output and standard error of the program.
fn starlens(arguments: &[&str]) -> (i32, String, String) {
    let output = starlens_tests::binary("starlens").args(arguments).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code().unwrap(), out, errors)
}

#[test]
fn views_lists_a_name_first_on_each_line_and_prints_one_in_full() {
    let (_, list, _) = starlens(&["views"]);
    let names: Vec<_> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, shipped_names(&Assets::shipped()));
    assert!(
        ["earth-orbit", "face-on", "edge-on", "all-sky"].iter().all(|name| names.contains(name))
    );
    let (_, text, _) = starlens(&["views", "first-light", "--set", "lens.iso=400"]);
    assert_eq!(read(&text), load("first-light", &["lens.iso=400"]));
}

#[test]
fn where_finds_bodies_and_stars() {
    let json = |arguments: &[&str]| -> serde_json::Value {
        serde_json::from_str(&starlens(&[&["where", "--json"], arguments].concat()).1).unwrap()
    };
    let earth = json(&["EARTH", "--time", "2000-01-01T12:00:00 TDB"]);
    let icrf_km: DVec3 = serde_json::from_value(earth["icrf_km"].clone()).unwrap();
    assert!(icrf_km.distance(DVec3::new(-26_499_034.0, 132_757_417.0, 57_556_718.0)) < 100.0);
    let sirius = json(&["alpha", "CMa", "--time", "1991-04-02"]);
    assert_eq!([&earth["name"], &sirius["name"]], ["Earth", "Sirius"]);
    for (key, expected) in [("distance_pc", 2.637), ("l_deg", 227.228), ("b_deg", -8.888)] {
        assert!((sirius[key].as_f64().unwrap() - expected).abs() < 1e-3, "{sirius}");
    }
    for (arguments, message) in [
        (["where", "Satrun", "--json"], "Did you mean `Saturn`"),
        (["where", "Betelguese", "--json"], "Did you mean `Betelgeuse`"),
        (["where", "Mars", "--time=yesterday"], "\"yesterday\" is not a time"),
    ] {
        let (code, out, errors) = starlens(&arguments);
        assert!(code == 1 && out.is_empty() && errors.contains(message), "{errors}");
    }
}
