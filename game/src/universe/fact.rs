//! What is said of a body, in words and familiar units.

use serde::Serialize;
use sofars::consts::{DAYSEC, DJY};
use starlens_engine::photometry::METRES_PER_AU;
use starlens_engine::stars::SUN_RADIUS_M;

use super::physics::{EARTH_KG, GRAVITATION_M3_KG_S2, JUPITER_KG, SUN_KG};
use super::{Basis, BodyId, System};

/// Standard gravity (CGPM 1901).
const EARTH_GRAVITY_M_S2: f64 = 9.806_65;
const ZERO_CELSIUS_K: f64 = 273.15;

/// One line of a panel.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fact {
    /// What it is a figure of.
    pub label: &'static str,
    /// The figure with its unit.
    pub value: String,
    /// Where it comes from.
    pub basis: Basis,
}

impl System {
    /// What sort of body it is, such as "Moon" or "Ocean world".
    pub fn kind(&self, id: BodyId) -> &str {
        let plain = match self.parent(id) {
            None => "Star",
            Some(parent) if parent == self.star => "Planet",
            Some(_) => "Moon",
        };
        self.record(id).physics.kind.as_deref().unwrap_or(plain)
    }

    /// A body's size, mass, orbit, day and air. None of them changes with time.
    pub fn facts(&self, id: BodyId) -> Vec<Fact> {
        let record = self.record(id);
        let (physics, bases) = (&record.physics, record.physics.bases);
        let radius_m = record.radii_m().element_product().cbrt();
        let gravity = |mass_kg: f64| {
            let m_s2 = GRAVITATION_M3_KG_S2 * mass_kg / (radius_m * radius_m);
            format!("{} m/s² ({} g)", figure(m_s2), figure(m_s2 / EARTH_GRAVITY_M_S2))
        };
        let both = if bases.mass == Basis::Observed { bases.radius } else { bases.mass };
        let orbit = self.orbit(id);
        let parent = self.parent(id).map(|parent| &self.record(parent).name);
        let spin_days = record.rotation.period_days();
        let is_locked = orbit.is_some_and(|it| (it.period_days / spin_days - 1.0).abs() < 1e-3);
        let air = match (physics.pressure_bar, &physics.gases) {
            (Some(bar), Some(gases)) => Some(format!("{} bar of {gases}", figure(bar))),
            (Some(bar), None) if bar > 0.0 => Some(format!("{} bar", figure(bar))),
            (Some(_), None) => Some("None".to_owned()),
            (None, gases) => gases.clone(),
        };
        let at_least = if physics.is_least_mass { "At least " } else { "" };
        let children = || self.ids().filter(|&other| self.parent(other) == Some(id));
        let count =
            |basis| children().filter(|&it| self.record(it).physics.bases.body == basis).count();
        let children = |basis, labels: [&'static str; 2]| {
            let count = count(basis);
            (labels[usize::from(id == self.star)], (count > 0).then(|| count.to_string()), basis)
        };
        let relief = self.record(id).surface.terrain.as_ref().map(|it| match it.elevation {
            Some(_) => "Finer than its map of heights",
            None => "All of it",
        });
        [
            ("Radius", Some(radius(radius_m, id == self.star)), bases.radius),
            ("Mass", physics.mass_kg.map(|kg| at_least.to_owned() + &mass(kg)), bases.mass),
            ("Gravity", physics.mass_kg.map(gravity), both),
            ("Temperature", physics.temperature_k.map(temperature), bases.temperature),
            ("Drawn as", physics.imagined_as.clone(), Basis::Generated),
            ("Relief", relief.map(str::to_owned), Basis::Generated),
            ("Air", air, bases.the_rest),
            ("Orbits", parent.cloned(), bases.body),
            ("Semi-major axis", orbit.map(|it| length(it.semi_major_m)), bases.distance),
            ("Period", orbit.map(|it| duration(it.period_days)), bases.period),
            ("Eccentricity", orbit.map(|it| format!("{:.3}", it.eccentricity)), bases.eccentricity),
            ("Rotation", Some(rotation(spin_days, is_locked)), bases.the_rest),
            children(Basis::Observed, ["Moons shown", "Known worlds"]),
            children(Basis::Generated, ["Moons", "Imagined planets"]),
            ("Discovered", physics.discovery.clone(), Basis::Observed),
        ]
        .into_iter()
        .filter_map(|(label, value, basis)| Some(Fact { label, value: value?, basis }))
        .collect()
    }

    /// The time that one orbit takes. The star has none.
    pub fn period_s(&self, id: BodyId) -> Option<f64> {
        Some(self.orbit(id)?.period_days * DAYSEC)
    }
}

/// Three significant figures, or a whole number with its thousands apart.
pub(crate) fn figure(value: f64) -> String {
    if value != 0.0 && !(1e-4..1e9).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    if value.abs() < 999.5 {
        let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
        return format!("{value:.*}", decimals as usize);
    }
    let digits = format!("{value:.0}").into_bytes();
    let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

pub(crate) fn radius(metres: f64, is_star: bool) -> String {
    match is_star && (metres / SUN_RADIUS_M - 1.0).abs() > 1e-9 {
        true => format!("{} × the Sun's", figure(metres / SUN_RADIUS_M)),
        false => length(metres),
    }
}

fn length(metres: f64) -> String {
    match metres / METRES_PER_AU {
        au if au >= 0.05 => format!("{} au", figure(au)),
        _ => format!("{} km", figure(metres / 1e3)),
    }
}

fn mass(kg: f64) -> String {
    let units =
        [(0.05, SUN_KG, "the Sun's"), (0.2, JUPITER_KG, "Jupiter's"), (1e-3, EARTH_KG, "Earth's")];
    match units.into_iter().find(|(least, unit_kg, _)| kg >= least * unit_kg) {
        Some((_, unit_kg, whose)) => format!("{} × {whose}", figure(kg / unit_kg)),
        None => format!("{} kg", figure(kg)),
    }
}

pub(crate) fn temperature(kelvin: f64) -> String {
    match kelvin < 2000.0 {
        true => format!("{kelvin:.0} K ({} °C)", (kelvin - ZERO_CELSIUS_K).round() as i32),
        false => format!("{} K", figure((kelvin / 10.0).round() * 10.0)),
    }
}

fn duration(days: f64) -> String {
    match days {
        ..2.0 => format!("{} hours", figure(days * 24.0)),
        ..1000.0 => format!("{} days", figure(days)),
        _ => format!("{} years", figure(days / DJY)),
    }
}

fn rotation(period_days: f64, is_locked: bool) -> String {
    match period_days.is_finite() {
        true if is_locked => format!("{}, tidally locked", duration(period_days)),
        true => duration(period_days),
        false => "None".to_owned(),
    }
}
