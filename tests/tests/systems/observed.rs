//! Known planets and the Solar System, against published figures.

use serde_json::Value;
use starlens_tests::binary;

use crate::{UNIVERSE, assert_sound, body, fact, j2000};

#[test]
fn a_known_planet_has_its_published_figures_and_says_which_they_are() {
    // Feng et al. 2017.
    let (system, id) = body(&UNIVERSE, "Tau Ceti e");
    assert_eq!(system.star_name(), Some("HIP 8102"));
    for (label, expected) in [
        ("Period", "163 days (Observed)"),
        ("Semi-major axis", "0.538 au (Observed)"),
        ("Eccentricity", "0.180 (Observed)"),
        ("Mass", "At least 3.93 × Earth's (Observed)"),
        ("Discovered", "2017, by radial velocity (NASA Exoplanet Archive, 2019-05-31) (Observed)"),
    ] {
        assert_eq!(fact(&system, id, label), expected);
    }
    assert!(fact(&system, id, "Radius").ends_with("(Estimated)"));
    assert!(fact(&system, id, "Air").ends_with("(Generated)"));
    assert_eq!(fact(&system, system.star, "Known worlds"), "4 (Observed)");
}

#[test]
fn a_transiting_planet_crosses_its_star_on_time_as_seen_from_here() {
    // Gillon et al. 2017: mid-transit at BJD 2457322.51736, and every 1.51087081 days.
    let (system, id) = body(&UNIVERSE, "trappist-1b");
    let to_sun = -system.host().heliocentric_pc.normalize();
    let radii_from_centre = |days: f64| {
        let then = j2000().after_s((2_457_322.517_36 - 2_451_545.0 + days) * 86_400.0);
        let offset_m = system.offset_m(id, then);
        assert!(offset_m.dot(to_sun) > 0.0);
        offset_m.cross(to_sun).length() / system.record(system.star).radii_m().x
    };
    assert!(radii_from_centre(0.0) < 0.3 && radii_from_centre(100.0 * 1.510_870_81) < 0.3);
    assert!(radii_from_centre(0.02) > 1.1, "a transit lasts 36 minutes");
}

#[test]
fn known_planets_are_found_by_name_in_sound_systems() {
    let names: Vec<&str> = UNIVERSE.known_planets().collect();
    assert!(names.len() > 3800, "{}", names.len());
    for name in &names {
        assert_eq!(UNIVERSE.catalogue().find_planet(name).map(|found| found.1), Some(*name));
    }
    for name in names.into_iter().step_by(5) {
        let (system, id) = body(&UNIVERSE, name);
        assert_eq!(system.record(id).name, name);
        assert_sound(&system);
    }
}

#[test]
fn the_solar_system_has_its_facts() {
    for (name, label, expected) in [
        ("Earth", "Gravity", "9.82 m/s² (1.00 g)"),
        ("Earth", "Rotation", "23.9 hours"),
        ("Earth", "Air", "1.01 bar of nitrogen and oxygen"),
        ("Mars", "Period", "687 days"),
        ("Moon", "Rotation", "27.3 days, tidally locked"),
        ("Moon", "Air", "None"),
        ("Jupiter", "Mass", "1.00 × Jupiter's"),
        ("Titan", "Temperature", "94 K (-179 °C)"),
        ("Titan", "Semi-major axis", "1,221,865 km"),
        ("Pluto", "Period", "248 years"),
    ] {
        let (system, id) = body(&UNIVERSE, name);
        assert_eq!(fact(&system, id, label), format!("{expected} (Observed)"), "{name}");
    }
}

/// Each planet's mass is typed in, and so is each moon's orbit. Newton ties the two together.
#[test]
fn the_planets_masses_hold_their_moons() {
    let home = UNIVERSE.home();
    for (id, parent) in home.ids().filter_map(|id| Some((id, home.parent(id)?))) {
        let pair_kg: f64 =
            [id, parent].iter().filter_map(|&it| home.record(it).physics.mass_kg).sum();
        let cube_m3 = home.orbit(id).unwrap().semi_major_m.powi(3);
        let period_s = std::f64::consts::TAU * (cube_m3 / (6.6743e-11 * pair_kg)).sqrt();
        let ratio = period_s / home.period_s(id).unwrap();
        assert!((ratio - 1.0).abs() < 0.01, "{}: {ratio}", home.record(id).name);
    }
}

#[test]
fn where_finds_a_planet_of_any_star() {
    for (typed, name, distance_pc) in
        [("Proxima Centauri b", "Proxima Cen b", 1.3), ("alpha cen I", "Rigil Kentaurus I", 1.33)]
    {
        let arguments = ["where", typed, "--json", "--set", "galaxy.field=v4"];
        let output = binary("starlens").args(arguments).output().unwrap();
        let place: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(place["name"], name);
        assert!((place["distance_pc"].as_f64().unwrap() - distance_pc).abs() < 0.02);
    }
}
