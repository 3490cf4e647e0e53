//! `starlens where`.

use glam::DVec3;
use serde::Serialize;
use starlens_engine::camera::lb_from_direction;
use starlens_engine::files::Problem;
use starlens_engine::photometry::{METRES_PER_AU, METRES_PER_PC};

use super::{GlobalOptions, print, print_json};
use crate::universe::frames::icrf_from_world;
use crate::universe::{Instant, SolarSystem};
use crate::view::View;

/// The arguments of `starlens where`.
#[derive(clap::Args)]
pub struct Args {
    /// A body or a star, such as Saturn, Sirius, "alpha cen" or "HIP 71683"
    #[arg(required = true)]
    name: Vec<String>,
    /// ISO 8601 UTC, or ending in " TDB" [default: the default view's time]
    #[arg(long, value_name = "T")]
    time: Option<String>,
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
}

impl Place {
    fn new(name: &str, time: Instant, heliocentric_m: DVec3) -> Self {
        let [l_deg, b_deg] = lb_from_direction(heliocentric_m).to_array();
        let distance_pc = heliocentric_m.length() / METRES_PER_PC;
        let icrf_km = icrf_from_world(heliocentric_m) / 1e3;
        Self { name: name.to_owned(), time, distance_pc, l_deg, b_deg, icrf_km }
    }

    fn text(&self) -> String {
        let Self { name, time, distance_pc, l_deg, b_deg, icrf_km } = self;
        let distance = match *distance_pc < 0.1 {
            true => format!("{:.6} au", distance_pc * METRES_PER_PC / METRES_PER_AU),
            false => format!("{distance_pc:.3} pc"),
        };
        let [x, y, z] = icrf_km.to_array();
        format!(
            "{name} at {time}\nfrom the Sun  {distance}\n\
             galactic      l {l_deg:.5}°, b {b_deg:+.5}°\nICRF          {x:.0}, {y:.0}, {z:.0} km"
        )
    }
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let (assets, name) = (options.assets()?, args.name.join(" "));
    let time = args.time.as_deref().map_or(Ok(View::default().time), str::parse)?;
    let system = SolarSystem::load(&assets)?;
    let Some(id) = system.find(&name) else {
        return Err(Problem::new(&name, "nothing has this name", system.suggest(&name)).into());
    };
    let place = Place::new(&system.record(id).name, time, system.heliocentric_m(id, time));
    if args.json { print_json(&place) } else { print(place.text()) }
}
