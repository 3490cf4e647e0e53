//! Generated systems, against physics and against themselves.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::DVec3;
use rayon::prelude::*;
use starlens::universe::System;
use starlens::universe::appearance::WorldKind;
use starlens::universe::stars::{Distance, StarFacts, star_radius_m};
use starlens_engine::photometry::METRES_PER_AU;
use starlens_engine::stars::Tint;

use crate::{UNIVERSE, assert_sound, j2000, seeded};

/// Temperature and absolute V, from a blue supergiant to a white dwarf.
const STARS: [(f64, f64); 10] = [
    (5_770.0, 4.8),
    (6_500.0, 3.5),
    (5_000.0, 6.2),
    (4_100.0, 8.2),
    (3_300.0, 11.5),
    (2_700.0, 17.0),
    (9_700.0, 1.0),
    (4_400.0, 0.2),
    (22_000.0, -7.0),
    (8_000.0, 13.5),
];

fn star(index: usize) -> StarFacts {
    let ((temperature_k, absolute_v), name) = (STARS[index % STARS.len()], format!("Star {index}"));
    StarFacts {
        designation: name.clone(),
        designations: vec![name.clone()],
        name,
        start_pc: DVec3::new(4000.0, 30.0, index as f64),
        distance: Distance::Generated,
        absolute_magnitude_v: absolute_v,
        nominal_absolute_v: absolute_v,
        temperature_k,
        radius_m: star_radius_m(Tint::from_kelvin(temperature_k), absolute_v),
        ..StarFacts::sun()
    }
}

fn whole(system: &System) -> String {
    system.ids().map(|id| format!("{:?}", system.record(id))).collect()
}

#[test]
fn ten_thousand_systems_are_sound_and_their_kinds_follow_the_physics() {
    let (universe, mut counts) = (seeded(1), BTreeMap::<String, u32>::new());
    for index in 0..10_000 {
        let system = universe.system_of(&star(index));
        assert_sound(&system);
        assert!(system.ids().count() > 1, "star {index} has no planet");
        for id in system.ids().filter(|&id| id != system.star) {
            let record = system.record(id);
            let (physics, name) = (&record.physics, &record.name);
            let (kind, kelvin) = (physics.world.unwrap(), physics.temperature_k.unwrap());
            let (bar, is_moon) = (physics.pressure_bar.unwrap_or(0.0), system.family(id) != id);
            let litres = 4e3 / 3.0 * std::f64::consts::PI * record.radii_m().element_product();
            let density = physics.mass_kg.unwrap() / litres;
            let is_plausible = match kind {
                WorldKind::Ocean => (265.0..373.0).contains(&kelvin) && bar > 0.1,
                WorldKind::Ice => kelvin < 273.0,
                WorldKind::Lava => kelvin > 900.0 || is_moon,
                WorldKind::Desert => bar > 0.0,
                WorldKind::Rock => bar == 0.0 && record.air.is_none(),
                WorldKind::Giant => record.radii_km.x > 10_000.0 && !is_moon,
            };
            assert!(is_plausible, "{name} is {kind:?} at {kelvin} K and {bar} bar");
            let densities = if kind == WorldKind::Giant { 0.15..15.0 } else { 1.5..8.0 };
            assert!(densities.contains(&density), "{name} has {density} kg a litre");
            let rings = record.rings.span_km().map(|_| "Rings".to_owned());
            for sort in [format!("{kind:?}")].into_iter().chain(rings) {
                *counts.entry(sort + if is_moon { " moon" } else { "" }).or_default() += 1;
            }
        }
    }
    println!("{counts:?}");
    for sort in
        ["Rock", "Desert", "Ice", "Ocean", "Lava", "Giant", "Rings", "Ice moon", "Lava moon"]
    {
        assert!(counts[sort] > 300, "{counts:?}");
    }
}

#[test]
fn a_system_is_the_same_in_any_order_and_on_any_thread() {
    let of =
        |universe: &starlens::universe::Universe, index| whole(&universe.system_of(&star(index)));
    let (first, second) = (seeded(1), seeded(1));
    let forward: Vec<String> = (0..60).map(|index| of(&first, index)).collect();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    let backward: Vec<String> =
        threads.install(|| (0..60).into_par_iter().rev().map(|index| of(&second, index)).collect());
    assert!(forward.iter().eq(backward.iter().rev()));
    assert_eq!(of(&first, 0), forward[0], "it was forgotten and made again");
    assert_ne!(of(&seeded(2), 0), forward[0]);
}

/// Saved views name these worlds. If they change, so must the generator's version.
#[test]
fn known_stars_keep_their_worlds() {
    for (name, kind, radius_km) in [
        ("Tau Ceti e a", WorldKind::Rock, 1438.0),
        ("Tau Ceti VIII", WorldKind::Giant, 42_712.0),
        ("HIP 71683 III", WorldKind::Desert, 9008.0),
        ("HIP 71683 IV", WorldKind::Ocean, 7449.0),
    ] {
        let (system, id) = crate::body(&UNIVERSE, name);
        let record = system.record(id);
        assert_eq!((record.physics.world, record.radii_km.x.round()), (Some(kind), radius_km));
    }
}

#[test]
fn a_real_stars_planets_depend_on_neither_the_dust_nor_the_day() {
    let dusty =
        UNIVERSE.in_galaxy(&starlens::universe::GalaxyView { dust_scale: 3.0, ..crate::v4(1) });
    let [one, other] = [(&seeded(1), 0.0), (&dusty, 1e11)].map(|(universe, seconds)| {
        universe.system_of(&universe.find_star("Deneb", j2000().after_s(seconds)).unwrap())
    });
    assert!(one.host().absolute_magnitude_v > other.host().absolute_magnitude_v + 0.2);
    assert!(one.ids().count() > 2);
    assert!(one.ids().skip(1).all(|id| one.record(id) == other.record(id)));
}

#[test]
fn orbits_obey_kepler_and_locked_worlds_face_what_they_orbit() {
    let mut locked = 0;
    for system in (0..100).map(|index| UNIVERSE.system_of(&star(index))) {
        for (id, parent) in system.ids().filter_map(|id| Some((id, system.parent(id)?))) {
            let now = j2000().after_s(8.5e8);
            let step_m = |now| system.offset_m(id, now) - system.offset_m(parent, now);
            let [mass_kg, parent_kg] =
                [id, parent].map(|id| system.record(id).physics.mass_kg.unwrap());
            // The pull that bends its path, against Newton's.
            let tick_s = system.period_s(id).unwrap() / TAU / 100.0;
            let bend_m =
                step_m(now.after_s(tick_s)) + step_m(now.after_s(-tick_s)) - 2.0 * step_m(now);
            let newton = 6.6743e-11 * (parent_kg + mass_kg) / step_m(now).length_squared();
            let ratio = bend_m.length() / (tick_s * tick_s) / newton;
            assert!((ratio - 1.0).abs() < 0.005, "{}: {ratio}", system.record(id).name);
            if crate::fact(&system, id, "Rotation").contains("locked") {
                let off_rad = (system.orientation(id, now) * DVec3::X).angle_between(-step_m(now));
                assert!(off_rad < 2.2 * system.orbit(id).unwrap().eccentricity + 1e-4, "{off_rad}");
                locked += 1;
            }
        }
    }
    assert!(locked > 300);
}

#[test]
fn a_close_companion_leaves_room_only_for_inner_planets() {
    let [a, b] = ["HIP 71683", "HIP 71681"].map(|name| UNIVERSE.find_star(name, j2000()).unwrap());
    let apart_m = a.position(j2000()).metres_from(b.position(j2000())).length();
    assert!((10.0..40.0).contains(&(apart_m / METRES_PER_AU)));
    let system = UNIVERSE.system_of(&a);
    assert!(system.ids().all(|id| system.offset_m(id, j2000()).length() < 0.25 * apart_m));
}

#[test]
fn memory_is_flat_after_a_hundred_systems() {
    let universe = seeded(1);
    let visit = |indices: std::ops::Range<usize>| {
        // Ending on the same stars leaves the same ones remembered.
        let visit =
            || indices.chain(0..100).for_each(|index| drop(universe.system_of(&star(index))));
        allocation_counter::measure(visit).bytes_current
    };
    let (first, later) = (visit(0..0), visit(100..1100));
    println!("{first} bytes after 100 systems, and {later} more after 1,000 more");
    assert!(first > 0 && later == 0, "{first}, then {later}");
}

#[test]
fn neighbours_are_the_nearest_stars_and_can_be_found_again() {
    let names = |stars: &[StarFacts]| stars.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let home = UNIVERSE.neighbours(StarFacts::sun().start_pc, 5.0, 5, j2000());
    assert_eq!(names(&home)[..2], ["Sun", "Proxima"]);
    assert_eq!(home[4].name, "Barnard's Star");

    let place_pc = DVec3::new(-5000.0, 40.0, 2500.0);
    let [few, all] = [6, 10_000].map(|most| UNIVERSE.neighbours(place_pc, 5.0, most, j2000()));
    assert_eq!(few, all[..6]);
    assert!(all.len() > 30 && all.is_sorted_by_key(|star| star.start_pc.distance(place_pc)));
    for star in few {
        assert_eq!(UNIVERSE.find_star(&star.designation, j2000()).as_ref(), Some(&star));
        let (system, id) = crate::body(&UNIVERSE, &format!("{} i", star.designation));
        assert_eq!(system.record(id).name, format!("{} I", star.name));
    }
}
