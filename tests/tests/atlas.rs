//! Search, picking and facts.

use std::sync::LazyLock;

use glam::{DQuat, DVec3, UVec2};
use starlens::atlas::{Atlas, Basis, Hit, Object, Pointer};
use starlens::planetarium::{Patience, Shot, Stage};
use starlens::universe::{Instant, Universe};
use starlens::view::View;
use starlens_engine::camera::lb_from_direction;
use starlens_engine::files::Assets;
use starlens_engine::gpu::Limits;
use starlens_engine::photometry::METRES_PER_PC;

static UNIVERSE: LazyLock<Universe> =
    LazyLock::new(|| starlens_tests::universe().in_galaxy(&view("earth-orbit", &[]).galaxy));
static ATLAS: LazyLock<Atlas> =
    LazyLock::new(|| Atlas::new(&Assets::shipped(), &UNIVERSE).unwrap());

fn view(name: &str, sets: &[&str]) -> View {
    let light = ["galaxy.field=v4", "stars.budget=30000"];
    let sets: Vec<_> = light.iter().chain(sets).map(|set| set.to_string()).collect();
    View::load(&Assets::shipped(), name, &sets).unwrap()
}

fn now() -> Instant {
    View::default().time
}

fn search(typed: &str) -> Vec<Hit> {
    ATLAS.search(typed, &UNIVERSE, UNIVERSE.home(), 8)
}

fn find(name: &str) -> Object {
    ATLAS.find(name, &UNIVERSE, now()).unwrap()
}

#[test]
fn the_first_answer_is_what_was_meant() {
    let mut wrong = Vec::new();
    for (meant, spellings) in [
        ("Rigil Kentaurus", "alpha cen|α Cen|HIP 71683|hip71683|ALPHA CENTAURI|alpha cent|rigil"),
        ("Orion Nebula", "m42|M 42|messier 42|ngc1976|orion neb|nebula orion|orion nebla"),
        ("Betelgeuse", "betelguese|bet|Bételgeuse|Be\u{301}telgeuse|betelgeuze|alpha ori|58 Ori"),
        ("Sirius", "siri|Сириус|alpha canis majoris|sirus| SIRIUS\t"),
        ("Saturn", "sa|saturn|satrun"),
        ("Pleiades", "plei|m45|pleides|plieades"),
        ("Andromeda Galaxy", "m31|andromida galaxy"),
        ("Omega Centauri", "omega cen|ω Cen|ngc 5139"),
        ("Barnard's Star", "barnards star|Barnard’s st"),
        ("Ursa Major", "ursa maj|great bear|UMa"),
        ("Orion", "orion"),
        ("TRAPPIST-1 e", "trappist-1e|Trappist 1 E"),
        ("Moon", "moo"),
        ("Ganymede", "ganimede"),
    ] {
        for typed in spellings.split('|') {
            let found: Vec<_> = search(typed).into_iter().map(|hit| hit.name).collect();
            if found.first().is_none_or(|first| first != meant) {
                wrong.push(format!("{typed}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_answer_is_a_different_object_that_has_the_name_shown() {
    for typed in ["a", "m 1", "alpha", "hd 1", "cluster", "andromeda", "m13", "sirius"] {
        let hits = search(typed);
        let objects: Vec<_> =
            hits.iter().map(|hit| hit.object(&UNIVERSE, now()).unwrap()).collect();
        assert!((1..=8).contains(&hits.len()), "{typed}");
        for (index, (hit, object)) in hits.iter().zip(&objects).enumerate() {
            assert_eq!((&*hit.name, &*hit.kind), (object.name(), object.kind()));
            assert!(hit.alias.iter().all(|alias| object.names().contains(&&**alias)));
            assert!(!objects[..index].contains(object), "{typed}: {} twice", hit.name);
        }
    }
    for nothing in ["", " ", "?!", "\u{0}", "zzzzqqq", "HIP 999999", "M 999", &"a".repeat(1 << 20)]
    {
        assert_eq!(search(nothing), []);
    }
}

#[test]
fn every_messier_object_has_a_place_and_a_distance() {
    let all: Vec<_> = (1..=110).map(|number| find(&format!("m{number}"))).collect();
    for (index, object) in all.iter().enumerate() {
        assert!(object.has_distance() && !all[..index].contains(object), "M {}", index + 1);
    }
    // Customary galactic coordinates and distances.
    for (name, kind, lb_deg, distance_pc) in [
        ("M45", "Open cluster", [166.57, -23.52], 136.0),
        ("M1", "Supernova remnant", [184.56, -5.78], 2000.0),
        ("M57", "Planetary nebula", [63.17, 13.98], 790.0),
        ("M13", "Globular cluster", [59.01, 40.91], 7400.0),
        ("M42", "Nebula", [209.01, -19.38], 412.0),
        ("M87", "Galaxy", [283.78, 74.49], 16.8e6),
    ] {
        let object = find(name);
        let from_sun_m = object.position(now()).metres_from(find("Sun").position(now()));
        assert!(lb_from_direction(from_sun_m).abs_diff_eq(lb_deg.into(), 0.15), "{name}");
        assert!((from_sun_m.length() / METRES_PER_PC / distance_pc - 1.0).abs() < 0.06, "{name}");
        assert_eq!((object.kind(), object.is_within_reach()), (kind, name != "M87"));
    }
}

#[test]
fn facts_say_what_is_observed_and_what_is_not() {
    let fact = |name: &str, label: &str| {
        let facts = find(name).facts("2000-01-01T12:00Z".parse().unwrap());
        let fact = facts.into_iter().find(|fact| fact.label == label).unwrap();
        (fact.value, fact.basis)
    };
    assert_eq!(fact("Sirius", "From the Sun"), ("8.60 ly (2.64 pc)".into(), Basis::Observed));
    assert_eq!(fact("Sirius", "RA, Dec").0, "06h 45m 09s, −16° 42′ 58″");
    assert_eq!(fact("Sirius", "Radius").1, Basis::Estimated);
    assert_eq!(fact("Earth", "From the Sun"), ("0.983 au".into(), Basis::Observed));
    assert_eq!(fact("M31", "Picture").1, Basis::Generated);
    assert_eq!(fact("M87", "From the Sun").1, Basis::Estimated);

    let far_away = UNIVERSE.neighbours(DVec3::new(-4000.0, 0.0, 0.0), 20.0, 1, now()).remove(0);
    let generated = find(&far_away.designation.to_lowercase());
    assert_eq!(generated, Object::from(far_away));
    assert!(generated.facts(now()).iter().all(|fact| fact.basis == Basis::Generated));
}

#[test]
fn planets_of_other_stars_are_found_observed_or_generated() {
    let planets = search("trappist").into_iter().filter(|hit| hit.kind == "Exoplanet");
    let planets: Vec<_> = planets.map(|hit| hit.object(&UNIVERSE, now()).unwrap()).collect();
    assert_eq!((planets.len(), planets[3].name()), (7, "TRAPPIST-1 e"));
    assert_eq!(find("trappist-1 e"), planets[3]);

    let system = UNIVERSE.system_of(find("HIP 71683").star().unwrap());
    let last = Object::Body(system.clone(), system.ids().last().unwrap());
    assert!(last.star().is_none());
    assert_eq!(search(last.name())[0].object(&UNIVERSE, now()), Some(last));
}

#[test]
fn a_star_is_one_object_with_its_system_or_without() {
    let star = find("Tau Ceti");
    let system = UNIVERSE.system_of(star.star().unwrap());
    assert_eq!(star, Object::Body(system.clone(), system.star));
    assert_ne!(star, find("Sun"));
    let hits = ATLAS.search("tau ceti", &UNIVERSE, &system, 8);
    let is_it = |hit: &&Hit| hit.object(&UNIVERSE, now()).as_ref() == Some(&star);
    assert_eq!((is_it(&&hits[0]), hits.iter().filter(is_it).count()), (true, 1));
}

/// A stage with one frame described, so that its stars are known.
struct Sky(Stage);

impl Sky {
    fn at(name: &str, sets: &[&str]) -> Self {
        let view = view(name, sets);
        let mut stage =
            Stage::new(Assets::shipped(), &view, Patience::Exact, Limits::TYPICAL).unwrap();
        stage.describe(&Shot::of(UVec2::new(64, 32))).unwrap();
        Self(stage)
    }

    /// Clicks beside an object, with a reach of 0.6°: 11 points of a default window.
    fn click(&self, name: &str, miss_deg: f64) -> Option<String> {
        let Stage { observatory, view, .. } = &self.0;
        let toward = find(name).position(observatory.now()).metres_from(observatory.eye());
        let aside = DQuat::from_axis_angle(
            toward.normalize().any_orthonormal_vector(),
            miss_deg.to_radians(),
        );
        let pointer = Pointer { ray: aside * toward, reach_rad: 0.6_f64.to_radians() };
        let picked = ATLAS.pick(observatory, &view.show, self.0.star_picker(), pointer);
        picked.map(|object| object.name().to_owned())
    }
}

#[test]
fn a_click_picks_what_it_was_aimed_at() {
    let sky = Sky::at("earth-orbit", &["camera.projection=panorama"]);
    for name in ["Sirius", "Jupiter", "Moon", "Sun", "Earth", "Andromeda Galaxy", "Pleiades"] {
        for miss_deg in [0.0, 0.25] {
            assert_eq!(sky.click(name, miss_deg).as_deref(), Some(name), "{miss_deg}° off");
        }
    }
    assert_eq!(sky.click("Omega Centauri", 0.0).as_deref(), Some("Omega Centauri"));
    assert_ne!(sky.click("Sirius", 0.7).as_deref(), Some("Sirius"));
}

#[test]
fn a_click_finds_nothing_that_is_hidden() {
    // Canopus never rises at 60° north.
    let north = ["camera.body=Earth", "camera.standing=true", "camera.latitude_deg=60"];
    let sky = Sky::at("earth-orbit", &[&north[..], &["camera.projection=panorama"]].concat());
    assert_eq!(sky.click("Canopus", 0.0).as_deref(), Some("Earth"));
    assert_eq!(sky.click("Polaris", 0.0).as_deref(), Some("Polaris"));
    let bare = Sky::at("earth-orbit", &["show.stars=false", "show.bodies=false"]);
    assert_eq!([bare.click("Sirius", 0.0), bare.click("Sun", 0.0)], [None, None]);
}

#[test]
fn a_wrong_list_is_refused_by_line() {
    let list = "[[listed]]\nnames = ['Mine']\nkind = 'nebula'\nra_dec_deg = [10, 95]";
    let assets = Assets::shipped().with_text("data/atlas/mine.toml", "mine.toml", list);
    let refusal = Atlas::new(&assets, &UNIVERSE).unwrap_err().to_string();
    assert!(refusal.starts_with("mine.toml:4: `listed.0.ra_dec_deg` is 95."), "{refusal}");
}
