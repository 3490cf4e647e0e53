//! `starlens where`.

use std::fmt;

use glam::DVec3;
use serde::Serialize;
use starlens_engine::camera::lb_from_direction;
use starlens_engine::photometry::METRES_PER_PC;

use super::{print, print_json};
use crate::atlas::{Atlas, Basis, Fact, Object};
use crate::options::GlobalOptions;
use crate::universe::frames::icrf_from_world;
use crate::universe::stars::Distance;
use crate::universe::{Instant, Universe};
use crate::view::View;

/// The arguments of `starlens where`.
#[derive(clap::Args)]
pub struct Args {
    /// Any object, such as Saturn, "alpha cen", "HIP 71683", "Tau Ceti e", Orion or M31
    #[arg(required = true)]
    name: Vec<String>,
    /// ISO 8601 UTC, or ending in " TDB" [default: the default view's time]
    #[arg(long, value_name = "T")]
    time: Option<String>,
    /// Override a key of the default view, such as galaxy.seed=7 for a generated star
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// An object, and its geometric position from the Sun's centre.
#[derive(Serialize)]
struct Place<'a> {
    name: &'a str,
    kind: &'a str,
    designations: Vec<&'a str>,
    time: Instant,
    /// Like `icrf_km`, it is null if only the direction is known.
    distance_pc: Option<f64>,
    l_deg: f64,
    b_deg: f64,
    icrf_km: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    magnitude_v: Option<f64>,
    #[serde(flatten)]
    star: Option<Star>,
    facts: Vec<Fact>,
}

/// A star's figures, as numbers.
#[derive(Serialize)]
struct Star {
    distance: Distance,
    absolute_magnitude_v: f64,
    temperature_k: f64,
    is_stand_in: bool,
}

impl<'a> Place<'a> {
    fn of(object: &'a Object, universe: &Universe, time: Instant) -> Self {
        let sun = universe.home().position(universe.home().star, time);
        let from_sun_m = object.position(time).metres_from(sun);
        let [l_deg, b_deg] = lb_from_direction(from_sun_m).to_array();
        let from_sun_m = object.has_distance().then_some(from_sun_m);
        Self {
            name: object.name(),
            kind: object.kind(),
            designations: object.names(),
            time,
            distance_pc: from_sun_m.map(|step_m| step_m.length() / METRES_PER_PC),
            l_deg,
            b_deg,
            icrf_km: from_sun_m.map(|step_m| icrf_from_world(step_m) / 1e3),
            magnitude_v: match object {
                Object::DeepSky(object) => object.magnitude_v,
                _ => object.star().map(|star| star.magnitude_v),
            },
            star: object.star().map(|star| Star {
                distance: star.distance,
                absolute_magnitude_v: star.absolute_magnitude_v,
                temperature_k: star.temperature_k,
                is_stand_in: star.is_stand_in,
            }),
            facts: object.facts(time),
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, kind, designations, time, l_deg, b_deg, facts, .. } = self;
        write!(f, "{name} ({kind}) at {time}")?;
        let mut row = |label: &str, value: &str| write!(f, "\n{label:<20} {value}");
        if designations.len() > 1 {
            row("Also", &designations[1..].join(", "))?;
        }
        row("Galactic l, b", &format!("{l_deg:.5}°, {b_deg:+.5}°"))?;
        facts.iter().try_for_each(|Fact { label, value, basis }| match basis {
            Basis::Observed => row(label, value),
            Basis::Estimated => row(label, &format!("{value}, estimated")),
            Basis::Generated => row(label, &format!("{value}, generated")),
        })
    }
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let (assets, name) = (options.assets()?, args.name.join(" "));
    let view = View::load(&assets, "earth-orbit", &args.sets)?;
    let time = args.time.as_deref().map_or(Ok(view.time), str::parse)?;
    let universe = Universe::load(&assets, &view.galaxy)?;
    let object = Atlas::new(&assets, &universe)?.find(&name, &universe, time)?;
    let place = Place::of(&object, &universe, time);
    if args.json { print_json(&place) } else { print(place) }
}
