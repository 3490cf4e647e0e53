//! What is said of each kind of object.

use glam::DVec3;
use sofars::consts::{DAYSEC, DJY};
use starlens_engine::photometry::{METRES_PER_AU, METRES_PER_PC, SUN_ABSOLUTE_V};

use super::{DeepSky, DeepSkyKind};
use crate::universe::fact::{figure, radius, temperature};
use crate::universe::frames::{SUN_PC, icrf_from_world};
use crate::universe::stars::{Distance, StarFacts};
use crate::universe::{
    Basis, BodyId, Constellation, Fact, Instant, METRES_PER_LIGHT_SECOND, Position, System,
};

const LIGHT_YEARS_PER_PC: f64 = METRES_PER_PC / (METRES_PER_LIGHT_SECOND * DAYSEC * DJY);

pub(super) fn of_body(system: &System, id: BodyId, now: Instant) -> Vec<Fact> {
    let own = system.facts(id);
    if id == system.star {
        let mut facts = of_star(system.host(), now);
        facts.retain(|fact| own.iter().all(|better| better.label != fact.label));
        return [facts, own].concat();
    }
    let place = match system.host().is_sun() {
        true => {
            let au = system.offset_m(id, now).length() / METRES_PER_AU;
            Fact { label: "From the Sun", value: format!("{au:.3} au"), basis: Basis::Observed }
        }
        false => star_distance(system.host(), now),
    };
    [vec![place], own].concat()
}

pub(super) fn of_star(star: &StarFacts, now: Instant) -> Vec<Fact> {
    let (seen, derived) = match star.distance {
        Distance::Generated => (Basis::Generated, Basis::Generated),
        _ => (Basis::Observed, Basis::Estimated),
    };
    let absolute = ("Absolute V", Some(format!("{:.2}", star.absolute_magnitude_v)), derived);
    if star.is_sun() {
        return listed([(absolute.0, absolute.1, seen)]);
    }
    let suns = 10.0_f64.powf(0.4 * (SUN_ABSOLUTE_V - star.absolute_magnitude_v));
    let stand_in = "A real star takes its place";
    let rest = listed([
        ("RA, Dec", Some(equatorial(from_sun_pc(star, now))), seen),
        ("V from the Sun", Some(format!("{:.2}", star.magnitude_v)), seen),
        absolute,
        ("Visible light", Some(format!("{} × the Sun's", figure(suns))), derived),
        ("Temperature", Some(temperature(star.temperature_k)), derived),
        ("Radius", Some(radius(star.radius_m, true)), derived),
        ("In our sky", star.is_stand_in.then(|| stand_in.to_owned()), seen),
    ]);
    [vec![star_distance(star, now)], rest].concat()
}

pub(super) fn of_deep_sky(object: &DeepSky) -> Vec<Fact> {
    let basis = object.distance_pc.map_or(Basis::Observed, |(_, basis)| basis);
    let distance = object.distance_pc.map_or("Not known".to_owned(), |(pc, _)| far(pc));
    let width = object.distance_pc.and(object.radius_rad).map(|_| far(2.0 * object.radius_pc()));
    let (picture, picture_basis) = match (object.is_drawn, object.kind) {
        (true, DeepSkyKind::GlobularCluster) => ("All its light as one point", Basis::Observed),
        (true, _) => ("A model that resembles it", Basis::Generated),
        (_, DeepSkyKind::OpenCluster | DeepSkyKind::Asterism) => {
            ("Only its catalogued stars", Basis::Observed)
        }
        _ => ("None: only its place is known here", Basis::Observed),
    };
    listed([
        ("From the Sun", Some(distance), basis),
        ("RA, Dec", Some(equatorial(object.direction)), Basis::Observed),
        ("V from the Sun", object.magnitude_v.map(|v| format!("{v:.1}")), Basis::Observed),
        ("Width in our sky", object.radius_rad.map(|rad| angle(2.0 * rad)), Basis::Observed),
        ("Width", width, Basis::Estimated),
        ("Picture", Some(picture.to_owned()), picture_basis),
    ])
}

pub(super) fn of_constellation(figure: &Constellation) -> Vec<Fact> {
    let distances_pc = || figure.stars.iter().map(|star| f64::from(star.position_pc.length()));
    let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
    listed([
        ("Meaning", given(&figure.meaning).filter(|it| *it != figure.name), Basis::Observed),
        ("Genitive", given(&figure.genitive), Basis::Observed),
        ("RA, Dec", Some(equatorial(figure.centre_pc())), Basis::Observed),
        ("Width in our sky", Some(angle(2.0 * figure.radius_rad())), Basis::Observed),
        ("Stars in its figure", Some(figure.stars.len().to_string()), Basis::Observed),
        ("The nearest", distances_pc().reduce(f64::min).map(far), Basis::Observed),
        ("The farthest", distances_pc().reduce(f64::max).map(far), Basis::Estimated),
    ])
}

fn listed<const N: usize>(rows: [(&'static str, Option<String>, Basis); N]) -> Vec<Fact> {
    let fact =
        |(label, value, basis): (_, Option<_>, _)| Some(Fact { label, value: value?, basis });
    rows.into_iter().filter_map(fact).collect()
}

fn from_sun_pc(star: &StarFacts, now: Instant) -> DVec3 {
    star.position(now).metres_from(Position::from_pc(SUN_PC)) / METRES_PER_PC
}

fn star_distance(star: &StarFacts, now: Instant) -> Fact {
    let basis = match star.distance {
        Distance::Measured => Basis::Observed,
        Distance::Estimated => Basis::Estimated,
        Distance::Generated => Basis::Generated,
    };
    Fact { label: "From the Sun", value: far(from_sun_pc(star, now).length()), basis }
}

/// In light years and parsecs, to three figures.
fn far(pc: f64) -> String {
    let rounded = |value: f64| match value {
        ..1e3 => figure(value),
        ..1e6 => {
            let step = 10.0_f64.powf(value.log10().floor() - 2.0);
            figure((value / step).round() * step)
        }
        _ => format!("{} million", figure(value / 1e6)),
    };
    format!("{} ly ({} pc)", rounded(pc * LIGHT_YEARS_PER_PC), rounded(pc))
}

fn angle(radians: f64) -> String {
    match radians.to_degrees() {
        degrees @ 1.0.. => format!("{degrees:.1}°"),
        degrees if degrees >= 1.0 / 60.0 => format!("{:.1}′", degrees * 60.0),
        degrees => format!("{:.0}″", degrees * 3600.0),
    }
}

/// Right ascension and declination in the ICRF, to a second of each.
fn equatorial(direction: DVec3) -> String {
    let (ra_rad, dec_rad) = sofars::vm::c2s(&icrf_from_world(direction).to_array());
    let sexagesimal = |seconds: u32| (seconds / 3600, seconds / 60 % 60, seconds % 60);
    let (h, m, s) = sexagesimal((ra_rad.to_degrees() * 240.0).round().rem_euclid(DAYSEC) as u32);
    let (degrees, minutes, seconds) =
        sexagesimal((dec_rad.to_degrees().abs() * 3600.0).round() as u32);
    let sign = if dec_rad < 0.0 { '−' } else { '+' };
    format!("{h:02}h {m:02}m {s:02}s, {sign}{degrees:02}° {minutes:02}′ {seconds:02}″")
}
