//! The systems of other stars: generated, observed, lit and imported.

mod generated;
mod import;
mod light;
mod observed;

use std::sync::{Arc, LazyLock};

use starlens::universe::GalaxyView;
use starlens::universe::{BodyId, Instant, System, Universe};

static UNIVERSE: LazyLock<Universe> = LazyLock::new(|| seeded(1));

fn v4(seed: u64) -> GalaxyView {
    GalaxyView { field: "v4".into(), seed, ..GalaxyView::default() }
}

/// A universe that has generated nothing yet.
fn seeded(seed: u64) -> Universe {
    starlens_tests::universe().in_galaxy(&v4(seed))
}

fn j2000() -> Instant {
    Instant::from_tick(0)
}

fn body(universe: &Universe, name: &str) -> (Arc<System>, BodyId) {
    universe.find_body(name).unwrap_or_else(|| panic!("no {name}"))
}

/// A fact as `value (basis)`.
fn fact(system: &System, id: BodyId, label: &str) -> String {
    let fact = system.facts(id).into_iter().find(|fact| fact.label == label);
    fact.map(|fact| format!("{} ({:?})", fact.value, fact.basis)).unwrap_or_default()
}

/// Fails if a figure is not finite, or if anything that is not observed could strike anything else.
fn assert_sound(system: &System) {
    let is_observed = |id| system.record(id).physics.discovery.is_some();
    let reach_m = |id| {
        let record = system.record(id);
        record.rings.span_km().map_or(record.radii_m().x, |[_, outer_km]| outer_km * 1e3)
    };
    let span_m = |id| {
        let orbit = system.orbit(id).unwrap();
        [-1.0, 1.0].map(|side| orbit.semi_major_m * (1.0 + side * orbit.eccentricity))
    };
    let mass_kg = |id| system.record(id).physics.mass_kg.unwrap();
    for id in system.ids() {
        let (record, later) = (system.record(id), j2000().after_s(1e9));
        let name = &record.name;
        assert!(system.offset_m(id, later).is_finite(), "{name}");
        assert!(system.orientation(id, later).is_normalized(), "{name}");
        assert!(record.radii_km.is_finite() && record.radii_km.min_element() > 0.0, "{name}");
        assert!(mass_kg(id).is_normal() && record.physics.temperature_k.unwrap().is_normal());
        assert_eq!(system.find(name), Some(id), "{name}");
        record.surface.validate(record.radii_km.x).and(record.rings.validate()).unwrap();
        record.air.iter().for_each(|air| air.validate().unwrap());

        let Some(parent) = system.parent(id).filter(|_| !is_observed(id)) else { continue };
        let [nearest_m, farthest_m] = span_m(id);
        assert!(nearest_m > reach_m(parent) + reach_m(id), "{name} grazes what it orbits");
        for other in system.ids().filter(|&it| it != id && system.parent(it) == Some(parent)) {
            let ([near_m, far_m], room_m) = (span_m(other), reach_m(id) + reach_m(other));
            assert!(far_m + room_m < nearest_m || farthest_m + room_m < near_m, "{name} crosses");
        }
        if parent != system.star {
            let hill_m = span_m(parent)[0] * (mass_kg(parent) / mass_kg(system.star) / 3.0).cbrt();
            assert!(farthest_m < 0.5 * hill_m, "{name} would be lost to the star");
        }
    }
}
