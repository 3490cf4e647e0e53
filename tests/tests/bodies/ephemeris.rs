//! Where the bodies are and how they turn, against independent ephemerides.

use glam::{DVec2, DVec3, UVec2};
use starlens::observatory::{Loading, Observatory, Scenery};
use starlens::universe::frames::{icrf_from_world, unit_from_degrees};
use starlens::universe::{Clock, Instant, System};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::photometry::{REC709_LUMINANCE, v_from_lux};
use starlens_engine::scene::bodies::{BodiesFrame, Body};

fn system() -> System {
    System::solar(&Assets::shipped()).unwrap()
}

/// The date, the name and the numbers of each row.
fn rows(table: &str) -> impl Iterator<Item = (&str, &str, Vec<f64>)> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let cells: Vec<_> = line.split(',').collect();
        (cells[0], cells[1], cells[2..].iter().map(|cell| cell.parse().unwrap()).collect())
    })
}

/// The bodies as seen from by Earth, in a picture too small for any to need its maps.
fn seen_from_earth(time: &str, place: &[String]) -> BodiesFrame {
    let assets = Assets::shipped();
    let sets = [&[format!("time={time}"), "camera.body=Earth".to_owned()], place].concat();
    let view = View::load(&assets, "earth-orbit", &sets).unwrap();
    let observatory = Observatory::new(starlens_tests::universe(), &view).unwrap();
    Scenery::new(&assets, Loading::Blocking).describe(&observatory, &view, UVec2::X).clone()
}

fn from_earths_centre(time: &str) -> BodiesFrame {
    seen_from_earth(time, &["camera.offset_km=[0, 0, 1]".to_owned()])
}

fn from_the_ground(time: &str, latitude_deg: f64, longitude_deg: f64) -> BodiesFrame {
    let place = [
        "camera.standing=true".to_owned(),
        format!("camera.latitude_deg={latitude_deg}"),
        format!("camera.longitude_deg={longitude_deg}"),
    ];
    seen_from_earth(time, &place)
}

fn body<'a>(frame: &'a BodiesFrame, name: &str) -> &'a Body {
    let id = system().find(name).unwrap().index() as u32;
    frame.bodies.iter().find(|body| body.id == id).unwrap()
}

fn degrees_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

#[test]
fn planets_are_within_five_arcseconds_and_the_moon_within_fifty_km() {
    let system = system();
    let mut earth_error_km = DVec3::ZERO;
    for (date, name, km) in rows(include_str!("planets.csv")) {
        let (truth_km, time) = (DVec3::from_slice(&km), format!("{date} TDB").parse().unwrap());
        let ours_km = icrf_from_world(system.offset_m(system.find(name).unwrap(), time)) / 1e3;
        let error_km = ours_km - truth_km;
        let arcseconds = (error_km.length() / truth_km.length()).to_degrees() * 3600.0;
        let (error, most) = match name {
            "Moon" => (error_km.distance(earth_error_km), 50.0),
            "Pluto" => (arcseconds, 60.0),
            _ => (arcseconds, 5.0),
        };
        println!("{name} {date}: {error:.2}");
        assert!(error < most, "{name} on {date} is off by {error}");
        // The Moon's row follows the Earth's.
        earth_error_km = error_km;
    }
}

#[test]
fn moons_stand_beside_their_planets_where_earth_sees_them() {
    let system = system();
    for (date, name, km) in rows(include_str!("moons.csv")) {
        let frame = from_earths_centre(date);
        let planet = &system.record(system.family(system.find(name).unwrap())).name;
        let [moon_km, planet_km] =
            [name, planet].map(|name| icrf_from_world(body(&frame, name).centre_m) / 1e3);
        let east = DVec3::Z.cross(planet_km).normalize();
        let step_km = moon_km - planet_km;
        let ours_km = DVec2::new(step_km.dot(east), step_km.dot(planet_km.normalize().cross(east)));
        let error_deg = (ours_km.distance(DVec2::from_slice(&km)) / step_km.length()).to_degrees();
        let most_deg = match name {
            "Mimas" | "Miranda" | "Ariel" => 5.0,
            _ => 1.2,
        };
        assert!(error_deg < most_deg, "{name} on {date} is {error_deg}° of its orbit out");
    }
}

/// Greatest eclipse, and where the shadow's axis then meets the ground, from Skyfield on DE421.
#[test]
fn the_moons_shadow_falls_within_a_hundred_km_of_each_eclipse() {
    for (time, latitude_deg, longitude_deg) in [
        ("2017-08-21T18:25:31Z", 36.97, -87.67),
        ("2024-04-08T18:17:20Z", 25.29, -104.15),
        ("2027-08-02T10:06:41Z", 25.50, 33.17),
    ] {
        let frame = from_the_ground(time, latitude_deg, longitude_deg);
        let (moon, earth) = (body(&frame, "Moon"), body(&frame, "Earth"));
        let to_sun = earth.to_sun_m.normalize();
        let across_km = moon.centre_m.reject_from_normalized(to_sun).length() / 1e3;
        let miss_km = across_km / -earth.centre_m.normalize().dot(to_sun);
        println!("{time}: {miss_km:.1} km");
        assert!(miss_km < 100.0);
        assert_eq!(frame.sun_at_eye().unwrap().lux_rgb, DVec3::ZERO, "the eclipse is total");
    }
}

#[test]
fn a_conjunction_and_a_transit_have_their_observed_separations() {
    let frame = from_earths_centre("2020-12-21T18:21:00Z");
    let apart_deg =
        degrees_between(body(&frame, "Jupiter").centre_m, body(&frame, "Saturn").centre_m);
    assert!((apart_deg - 0.10177).abs() < 5e-4, "{apart_deg}");
    let frame = from_earths_centre("2012-06-06T01:29:37Z");
    let apart_deg = degrees_between(body(&frame, "Venus").centre_m, frame.sun.unwrap().centre_m);
    assert!((apart_deg - 0.15399).abs() < 5e-4, "{apart_deg}");
}

#[test]
fn the_eclipsed_moon_is_dim_and_red() {
    let frame = from_earths_centre("2018-07-27T20:21:45Z");
    let lux = frame.lux_from(body(&frame, "Moon"));
    assert!((-3.0..0.0).contains(&v_from_lux(lux.dot(REC709_LUMINANCE))) && lux.x > 5.0 * lux.z);
}

#[test]
fn greenwich_is_lit_at_noon_and_dark_at_midnight() {
    let noon = from_the_ground("2027-06-21T12:02:00Z", 51.477, 0.0);
    let earth = body(&noon, "Earth");
    let zenith = earth.orientation * unit_from_degrees(0.0, 51.477);
    // The Sun is then due south, 23.44° above the equator.
    assert!((degrees_between(zenith, earth.to_sun_m) - (51.477 - 23.44)).abs() < 0.02);
    assert!((90_000.0..125_000.0).contains(&noon.sun_at_eye().unwrap().lux_rgb.y));
    assert!((1000.0..6000.0).contains(&noon.zenith_air_cd_m2()) && noon.air_depth() > 0.99);
    let midnight = from_the_ground("2027-06-21T00:02:00Z", 51.477, 0.0);
    assert_eq!(midnight.sun_at_eye().unwrap().lux_rgb, DVec3::ZERO);
}

#[test]
fn every_body_stays_finite_and_near_its_orbit_at_the_ends_of_the_calendar() {
    let system = system();
    let today = View::default().time;
    for time in [today.after_s(-1e30), today.after_s(1e30)] {
        for id in system.ids().filter(|&id| system.record(id).name != "Halley") {
            let from_parent_m = |time: Instant| {
                let parent = Some(system.family(id)).filter(|&parent| parent != id);
                let parent_m = system.offset_m(parent.unwrap_or(system.star), time);
                system.offset_m(id, time).distance(parent_m) + 1.0
            };
            let ratio = from_parent_m(time) / from_parent_m(today);
            assert!((0.3..3.0).contains(&ratio), "{} at {time}", system.record(id).name);
            assert!(system.orientation(id, time).is_normalized());
        }
    }
}

#[test]
fn the_state_hash_depends_on_the_tick_and_not_on_the_way_there() {
    let run = |steps: &[(f64, f64, u32)]| {
        let mut observatory =
            Observatory::new(starlens_tests::universe(), &View::default()).unwrap();
        for &(rate, frames_per_s, frames) in steps {
            observatory.set_clock(Clock { rate, paused: false, ..observatory.clock() });
            observatory.wheel(-1.0);
            (0..frames).for_each(|_| observatory.advance(1.0 / frames_per_s));
        }
        observatory
    };
    let steady = run(&[(1000.0, 60.0, 600)]);
    let hash = steady.state_hash(7);
    assert_eq!(run(&[(1000.0, 144.0, 1440)]).state_hash(7), hash);
    assert_eq!(run(&[(1e5, 25.0, 1000), (-1e5, 40.0, 1596)]).state_hash(7), hash);
    let saved = toml::from_str(&steady.snapshot(&View::default()).to_toml()).unwrap();
    assert_eq!(Observatory::new(starlens_tests::universe(), &saved).unwrap().state_hash(7), hash);
    assert_ne!(run(&[(1000.0, 60.0, 600), (1.0, 64.0, 1)]).state_hash(7), hash);
    assert_ne!(steady.state_hash(8), hash);
}

const VULCAN: &str = r#"version = 1
[[body]]
name = "Vulcan"
parent = "Mars"
radii_km = [100, 100, 100]
orbit.locked = { semi_major_km = 50000 }
rotation.iau = { pole_ra_deg = [0, 0], pole_dec_deg = [90, 0], meridian_deg = [0, 90] }
surface = { albedo = 0.3 }
"#;

fn with_mod(text: &str) -> Result<System, String> {
    let assets = Assets::shipped().with_text("data/bodies/a.toml", "a.toml", text);
    System::solar(&assets).map_err(|problem| problem.to_string())
}

#[test]
fn a_mod_adds_a_body_or_replaces_one() {
    for (name, added) in [("Vulcan", 1), ("Phobos", 0)] {
        let modded = with_mod(&VULCAN.replace("Vulcan", name)).unwrap();
        let at = |name| modded.offset_m(modded.find(name).unwrap(), View::default().time);
        assert!((at(name).distance(at("mars")) - 5e7).abs() < 1.0);
        assert_eq!(modded.ids().count(), system().ids().count() + added);
    }
}

#[test]
fn a_wrong_body_is_refused_on_its_line() {
    for (old, new, message) in [
        (
            "Mars",
            "Marz",
            "4: `body.0.parent` names \"Marz\", which is no body. Did you mean `Mars`?",
        ),
        ("Mars", "Vulcan", "4: `body.0.parent` is Vulcan, which is itself a moon."),
        ("Vulcan", "Luna", "3: `body.0.name` has \"Luna\", which already means Moon."),
        (
            "parent",
            "aliases = ['Sun']\nparent",
            "4: `body.0.aliases` has \"Sun\", which already means Sun.",
        ),
        ("orbit.locked = { semi_major_km = 50000 }", "orbit = 'sun'", "6: `body.0.orbit` must be"),
        ("100]", "-1]", "5: `body.0.radii_km` is -1."),
        ("50000", "nan", "6: `body.0.orbit.locked.semi_major_km` is NaN."),
        ("albedo", "albido", "8: unknown key `body[0].surface.albido`. Did you mean `albedo`?"),
        ("0.3 }", "0.3 }\nmaps.colour = 'mars.png'", "9: `body.0.maps.colour` names"),
        ("version = 1", "version = 2", "1: `version` is 2,"),
    ] {
        let refusal = with_mod(&VULCAN.replace(old, new)).unwrap_err();
        assert!(refusal.starts_with(&format!("a.toml:{message}")), "{refusal}");
    }
}
