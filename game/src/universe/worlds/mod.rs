//! The system of any star but the Sun.
//!
//! It is a pure function of the seed, [`GENERATOR_VERSION`], the star's designation and what the
//! catalogues say of it. Each world draws from dice of its own, so none depends on another's draws.

mod bulk;
mod climate;
mod host;
mod layout;
mod motion;
mod satellites;

use std::sync::Arc;

use glam::DVec3;
use sofars::consts::DAYSEC;
use starlens_engine::stars::SUN_RADIUS_M;

use self::bulk::{Bulk, Makeup};
use self::climate::{Climate, Warmth};
use self::host::Host;
use self::layout::Planet;
use self::motion::{Plane, sideways, tilted};
use super::appearance::{self, Physique, WorldKind};
use super::dice::Dice;
use super::orbit::{Locked, Orbit};
use super::physics::SUN_KG;
use super::rotation::{Iau, Rotation};
use super::stars::{Distance, KnownPlanet, KnownPlanets, StarFacts};
use super::{Bases, Basis, BodyRecord, Physics, System};

/// Raised by any change that alters a generated system.
pub const GENERATOR_VERSION: u32 = 1;

/// Any number would do. This one gives the nearest Sun-like stars oceans, in the default seed.
const SALT: u64 = 981;

/// What the catalogues say of a star's surroundings.
pub struct Neighbourhood<'a> {
    /// Its observed planets.
    pub known: Option<&'a KnownPlanets>,
    /// The distance of the nearest real star, at J2000.
    pub companion_pc: f64,
}

/// A star's system.
pub fn generate(star: &StarFacts, around: &Neighbourhood<'_>, seed: u64) -> System {
    let dice =
        Dice::new(seed ^ SALT).fork(&format!("system {GENERATOR_VERSION} of {}", star.designation));
    let host = Host::new(star, around);
    let known = around.known.map_or(&[][..], |known| &known.planets);
    let planets = layout::planets(&host, known, &dice);
    let plane = Plane::new(&host, &planets, dice.fork("plane"));
    let mut builder =
        Builder { system: System::empty(star.clone(), seed), star, around, host, plane };
    builder.add_star(dice.fork("star"));
    for (place, planet) in planets.iter().enumerate() {
        builder.add_planet(planet, place + 1);
    }
    builder.system
}

struct Builder<'a> {
    system: System,
    star: &'a StarFacts,
    around: &'a Neighbourhood<'a>,
    host: Host,
    plane: Plane,
}

impl Builder<'_> {
    fn add_star(&mut self, mut draw: Dice) {
        let Self { star, host, .. } = self;
        let derived =
            if star.distance == Distance::Generated { Basis::Generated } else { Basis::Estimated };
        let known = self.around.known;
        let basis = |figure: Option<f64>| figure.map_or(derived, |_| Basis::Observed);
        // A cool star's wind brakes its spin.
        let days = if host.temperature_k > 6500.0 { [0.5, 2.0] } else { [15.0, 45.0] };
        let day_days = draw.log_between(days[0], days[1]) * host.radius_suns.max(1.0);
        let pole = tilted(self.plane.pole(), 7.0 * draw.normal(), &mut draw);
        // A published radius goes with the true luminosity; any other with the light that is drawn.
        let radius_m =
            known.and_then(|it| it.radius_suns).map_or(star.radius_m, |it| it * SUN_RADIUS_M);
        let record = BodyRecord {
            name: star.name.clone(),
            aliases: star.designations[1..].to_vec(),
            parent: None,
            radii_km: DVec3::splat(radius_m / 1e3),
            orbit: Orbit::Sun,
            rotation: Rotation::Iau(Iau::steady(pole, sideways(pole, &mut draw), day_days)),
            physics: Physics {
                kind: Some(host.kind()),
                mass_kg: Some(host.mass_suns * SUN_KG),
                temperature_k: Some(host.temperature_k),
                bases: Bases {
                    mass: basis(known.and_then(|it| it.mass_suns)),
                    radius: basis(known.and_then(|it| it.radius_suns)),
                    temperature: basis(known.and_then(|it| it.temperature_k)),
                    body: if derived == Basis::Generated { derived } else { Basis::Observed },
                    ..Bases::all(Basis::Generated)
                },
                ..Physics::default()
            },
            maps: Default::default(),
            surface: Default::default(),
            air: None,
            rings: Default::default(),
        };
        self.system.push(record, None);
    }

    /// `number` counts outward from 1.
    fn add_planet(&mut self, planet: &Planet<'_>, number: usize) {
        let warmth = Warmth {
            flux_earths: self.host.flux_earths(planet.semi_major_au),
            star_k: self.host.temperature_k,
            published_k: planet.known.and_then(|known| known.temperature_k),
            is_kneaded: false,
        };
        let motion = self.plane.motion_of(&self.host, planet);
        let orbit = Orbit::Kepler(motion.orbit);
        let mut record = world(&planet.bulk, &warmth, &planet.dice, orbit, motion.spin);
        // Flattening keeps the volume.
        let squash = 1.0 - motion.flattening;
        record.radii_km *= DVec3::new(1.0, 1.0, squash) / libm::cbrt(squash);
        if let Some(span) = satellites::ring_span(&self.host, planet).filter(|_| !motion.is_locked)
        {
            let span_km = span.map(|radii| radii * record.radii_km.x);
            let is_icy = self.host.keeps_icy_rings(planet.semi_major_au);
            let seed = planet.dice.fork("rings").bits();
            record.rings = Arc::new(appearance::rings(seed, span_km, is_icy));
        }

        let numeral = self.numeral(number);
        let by_number = format!("{} {numeral}", self.star.name);
        let letter = planet.known.and_then(letter);
        (record.name, record.aliases) = match planet.known {
            None => (by_number, vec![numeral.clone()]),
            Some(known) => {
                self.mark_observed(&mut record.physics, known);
                let aliases =
                    letter.map(str::to_owned).into_iter().chain([numeral.clone(), by_number]);
                (known.name.clone(), aliases.collect())
            }
        };
        let (name, id) = (record.name.clone(), self.system.push(record, None));

        // The tides that stop a planet's spin also draw its moons down into it.
        let moons =
            if motion.is_locked { Vec::new() } else { satellites::moons(&self.host, planet) };
        for (moon, moon_letter) in moons.iter().zip('a'..) {
            let mut draw = moon.dice.fork("motion");
            let pole = tilted(motion.pole, moon.inclination_deg, &mut draw);
            let pair = Bulk {
                mass_earths: planet.bulk.mass_earths + moon.bulk.mass_earths,
                ..planet.bulk
            };
            let month_days = pair.period_s(moon.distance_m) / DAYSEC;
            let spin = Iau::steady(pole, sideways(pole, &mut draw), month_days);
            let warmth = Warmth { is_kneaded: moon.is_kneaded, published_k: None, ..warmth };
            let orbit = Orbit::Locked(Locked::circular(moon.distance_m));
            let short_names = letter.into_iter().chain([numeral.as_str()]);
            let record = BodyRecord {
                name: format!("{name} {moon_letter}"),
                aliases: short_names.map(|planet| format!("{planet} {moon_letter}")).collect(),
                parent: Some(name.clone()),
                ..world(&moon.bulk, &warmth, &moon.dice, orbit, spin)
            };
            self.system.push(record, Some(id));
        }
    }

    /// In Roman numerals, unless that would be taken for an observed planet's letter.
    fn numeral(&self, number: usize) -> String {
        const UNITS: [&str; 10] = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
        let roman = "X".repeat(number / 10) + UNITS[number % 10];
        let mut letters = self.around.known.iter().flat_map(|it| &it.planets).filter_map(letter);
        if letters.any(|it| it.eq_ignore_ascii_case(&roman)) { format!("#{number}") } else { roman }
    }

    fn mark_observed(&self, physics: &mut Physics, known: &KnownPlanet) {
        let basis = |figure: Option<f64>| figure.map_or(Basis::Estimated, |_| Basis::Observed);
        let is_giant = physics.world == Some(WorldKind::Giant);
        physics.bases = Bases {
            body: Basis::Observed,
            mass: basis(known.mass_earths),
            radius: basis(known.radius_earths),
            period: basis(known.period_days),
            distance: basis(known.semi_major_au),
            eccentricity: basis(known.eccentricity),
            // A solid world's temperature depends on its air, which is invented.
            temperature: if is_giant { Basis::Estimated } else { Basis::Generated },
            the_rest: Basis::Generated,
        };
        physics.is_least_mass = known.is_least_mass;
        let as_of = self.around.known.map_or("", |known| &known.as_of);
        physics.discovery = Some(format!("{} (NASA Exoplanet Archive, {as_of})", known.discovery));
        if !is_giant {
            physics.imagined_as = physics.kind.replace("Exoplanet".to_owned());
        }
    }
}

/// A planet or moon that has yet to be named.
fn world(bulk: &Bulk, warmth: &Warmth, dice: &Dice, orbit: Orbit, spin: Iau) -> BodyRecord {
    let climate = Climate::new(bulk, warmth, dice.fork("climate"));
    let physique = Physique {
        seed: dice.fork("looks").bits(),
        radius_km: bulk.radius_m() / 1e3,
        gravity_m_s2: bulk.gravity_m_s2(),
        temperature_k: climate.temperature_k,
        pressure_bar: climate.pressure_bar,
    };
    BodyRecord {
        name: String::new(),
        aliases: Vec::new(),
        parent: None,
        radii_km: DVec3::splat(physique.radius_km),
        physics: Physics {
            kind: Some(climate.title(bulk, matches!(orbit, Orbit::Locked(_)))),
            world: Some(climate.kind),
            mass_kg: Some(bulk.mass_kg()),
            temperature_k: Some(climate.temperature_k),
            pressure_bar: (bulk.makeup != Makeup::Gas).then_some(climate.pressure_bar),
            gases: climate.gases().map(str::to_owned),
            bases: Bases::all(Basis::Generated),
            ..Physics::default()
        },
        orbit,
        rotation: Rotation::Iau(spin),
        maps: Default::default(),
        surface: Arc::new(climate.kind.surface(&physique)),
        air: climate.kind.air(&physique),
        rings: Default::default(),
    }
}

fn letter(planet: &KnownPlanet) -> Option<&str> {
    planet.name.rsplit_once(' ').map(|(_, letter)| letter)
}
