//! `starlens where`.

use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;
use starlens_engine::camera::lb_from_direction;
use starlens_engine::files::{Problem, suggest};
use starlens_engine::galaxy::field::deep_sky::Object;
use starlens_engine::photometry::{METRES_PER_AU, METRES_PER_PC};

use super::{GlobalOptions, print, print_json};
use crate::universe::frames::icrf_from_world;
use crate::universe::stars::{Distance, StarFacts};
use crate::universe::{BodyId, Instant, System, Universe};
use crate::view::View;

/// The arguments of `starlens where`.
#[derive(clap::Args)]
pub struct Args {
    /// A body, star, cluster, nebula or galaxy, such as Saturn, "alpha cen", "HIP 71683" or M31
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

/// A geometric position from the Sun's centre.
#[derive(Serialize)]
struct Place {
    name: String,
    time: Instant,
    distance_pc: f64,
    l_deg: f64,
    b_deg: f64,
    icrf_km: DVec3,
    #[serde(flatten)]
    star: Option<Star>,
    #[serde(flatten)]
    deep_sky: Option<DeepSky>,
}

/// What is said of a nebula or a galaxy besides its place.
#[derive(Serialize)]
struct DeepSky {
    designations: Vec<String>,
    magnitude_v: f64,
}

/// What is said of a star besides its place.
#[derive(Serialize)]
struct Star {
    designations: Vec<String>,
    distance: Distance,
    magnitude_v: f64,
    absolute_magnitude_v: f64,
    temperature_k: f64,
    is_stand_in: bool,
}

impl Place {
    fn new(name: &str, time: Instant, heliocentric_m: DVec3) -> Self {
        let [l_deg, b_deg] = lb_from_direction(heliocentric_m).to_array();
        let distance_pc = heliocentric_m.length() / METRES_PER_PC;
        let icrf_km = icrf_from_world(heliocentric_m) / 1e3;
        Self {
            name: name.to_owned(),
            time,
            distance_pc,
            l_deg,
            b_deg,
            icrf_km,
            star: None,
            deep_sky: None,
        }
    }

    fn of_deep_sky(object: &Object, time: Instant) -> Self {
        let designations = object.names().map(str::to_owned).collect();
        let deep_sky = Some(DeepSky { designations, magnitude_v: object.magnitude_v });
        Self { deep_sky, ..Self::new(&object.name, time, object.heliocentric_pc() * METRES_PER_PC) }
    }

    fn of_star(facts: StarFacts, time: Instant) -> Self {
        let star = Star {
            designations: facts.designations,
            distance: facts.distance,
            magnitude_v: facts.magnitude_v,
            absolute_magnitude_v: facts.absolute_magnitude_v,
            temperature_k: facts.temperature_k,
            is_stand_in: facts.is_stand_in,
        };
        let place = Self::new(&facts.name, time, facts.heliocentric_pc * METRES_PER_PC);
        Self { star: Some(star), ..place }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, time, distance_pc, l_deg, b_deg, icrf_km, star, deep_sky } = self;
        writeln!(f, "{name} at {time}\ngalactic      l {l_deg:.5}°, b {b_deg:+.5}°")?;
        if let Some(DeepSky { designations, magnitude_v }) = deep_sky {
            writeln!(f, "from the Sun  {distance_pc:.0} pc\nV             {magnitude_v:.2}")?;
            return write!(f, "known as      {}", designations.join(", "));
        }
        let Some(Star {
            designations,
            distance,
            magnitude_v,
            absolute_magnitude_v,
            temperature_k,
            is_stand_in,
        }) = star
        else {
            let [x, y, z] = icrf_km.to_array();
            writeln!(f, "from the Sun  {:.6} au", distance_pc * METRES_PER_PC / METRES_PER_AU)?;
            return write!(f, "ICRF          {x:.0}, {y:.0}, {z:.0} km");
        };
        let basis = match distance {
            Distance::Measured => "measured",
            Distance::Estimated => "estimated",
            Distance::Generated if *is_stand_in => {
                "a generated star; near the Sun a real one replaces it"
            }
            Distance::Generated => "a generated star",
        };
        writeln!(f, "from the Sun  {distance_pc:.3} pc ({basis})")?;
        writeln!(f, "V             {magnitude_v:.2}, absolute {absolute_magnitude_v:.2}")?;
        writeln!(f, "temperature   {temperature_k:.0} K")?;
        write!(f, "known as      {}", designations.join(", "))
    }
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let (assets, name) = (options.assets()?, args.name.join(" "));
    let view = View::load(&assets, "earth-orbit", &args.sets)?;
    let time = args.time.as_deref().map_or(Ok(view.time), str::parse)?;
    let universe = Universe::load(&assets, &view.galaxy)?;
    let of_body = |(system, id): (Arc<System>, BodyId)| {
        let sun = universe.home().host().position(time);
        Place::new(&system.record(id).name, time, system.position(id, time).metres_from(sun))
    };
    let place = match universe.home().find(&name) {
        Some(id) => of_body((universe.home().clone(), id)),
        None => {
            let field = universe.field()?;
            let objects = || field.deep_sky_objects().iter();
            let object = objects().find(|object| object.answers_to(&name));
            (object.map(|object| Place::of_deep_sky(object, time)))
                .or_else(|| Some(Place::of_star(universe.find_star(&name, time)?, time)))
                .or_else(|| universe.find_body(&name).map(of_body))
                .ok_or_else(|| {
                    let stars = universe.catalogue().suggest(&name, 3);
                    let known = universe.home().names().chain(stars.iter().map(String::as_str));
                    let known = known.chain(objects().flat_map(Object::names));
                    Problem::new(&name, "nothing has this name", suggest(&name, known))
                })?
        }
    };
    if args.json { print_json(&place) } else { print(place) }
}
