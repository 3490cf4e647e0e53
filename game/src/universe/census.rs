//! Everything that exists, found by name or by place.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use glam::DVec3;
use sofars::consts::DJY;
use starlens_engine::files::{Assets, BadValue, Problem, suggest};
use starlens_engine::galaxy::Field;
use starlens_engine::stars::{BANDS, CellStar};

use super::stars::{Address, Catalogue, Distance, Generator, RealStar, StarFacts};
use super::worlds::Neighbourhood;
use super::{BodyId, GalaxyView, Instant, System, worlds};

/// This many of the systems last asked for are kept.
const MOST_KEPT_SYSTEMS: usize = 16;
/// The search for neighbours starts this near, and doubles its reach until it has enough.
const FIRST_REACH_PC: f64 = 0.5;

/// The stars, real and generated, and their systems. Clones share everything.
#[derive(Clone)]
pub struct Universe {
    assets: Assets,
    home: Arc<System>,
    earth: BodyId,
    catalogue: Arc<Catalogue>,
    galaxy: Arc<Galaxy>,
}

/// All that depends on the view's choice of galaxy. Nothing is loaded before it is needed.
#[derive(Default)]
struct Galaxy {
    view: GalaxyView,
    field: OnceLock<Result<Arc<Field>, Problem>>,
    generator: OnceLock<Mutex<Generator>>,
    /// The latest first.
    systems: Mutex<VecDeque<Arc<System>>>,
}

/// A star whose facts have not been worked out.
enum Nearby {
    Sun,
    Real(RealStar),
    Generated(Address, CellStar),
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Universe({:?})", self.galaxy.view)
    }
}

impl Universe {
    /// Reads the Solar System and the catalogues. The galaxy's field waits until a star needs it.
    pub fn load(assets: &Assets, galaxy: &GalaxyView) -> Result<Self, Problem> {
        let home = Arc::new(System::solar(assets)?);
        Ok(Self {
            assets: assets.clone(),
            earth: home.find("Earth").expect("the Solar System is refused without it"),
            home,
            catalogue: Arc::new(Catalogue::load(assets)?),
            galaxy: Arc::new(Galaxy { view: galaxy.clone(), ..Galaxy::default() }),
        })
    }

    /// Whether two sets of files would load different bodies or real stars.
    pub fn differs(assets: &Assets, others: &Assets) -> bool {
        ["data/bodies", "data/stars"].iter().any(|folder| assets.differs_under(others, folder))
    }

    /// The same real stars in another galaxy. If it is the same galaxy, this is a clone.
    pub fn in_galaxy(&self, galaxy: &GalaxyView) -> Self {
        let own = &self.galaxy.view;
        if (&own.field, own.options()) == (&galaxy.field, galaxy.options()) {
            return self.clone();
        }
        let galaxy = Arc::new(Galaxy { view: galaxy.clone(), ..Galaxy::default() });
        Self { galaxy, ..self.clone() }
    }

    /// Whether a galaxy has the same generated stars and planets as this one.
    pub fn has_worlds_of(&self, galaxy: &GalaxyView) -> bool {
        let own = &self.galaxy.view;
        (&own.field, own.seed, own.noise) == (&galaxy.field, galaxy.seed, galaxy.noise)
    }

    /// The Solar System.
    pub fn home(&self) -> &Arc<System> {
        &self.home
    }

    /// Earth, in [`Self::home`].
    pub fn earth(&self) -> BodyId {
        self.earth
    }

    /// The real stars.
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }

    /// The galaxy's field. The first call loads it, unless it was [shared](Self::share_field).
    pub fn field(&self) -> Result<&Arc<Field>, Problem> {
        let load = || self.galaxy.view.load(&self.assets).map(Arc::new);
        self.galaxy.field.get_or_init(load).as_ref().map_err(Problem::clone)
    }

    /// Whether [`Self::field`], and so every question about a star, would answer without waiting.
    pub fn is_ready(&self) -> bool {
        self.galaxy.field.get().is_some()
    }

    /// Takes its galaxy's field from one who has already loaded it.
    pub fn share_field(&self, field: &Arc<Field>) {
        self.galaxy.field.get_or_init(|| Ok(field.clone()));
    }

    /// The Sun, a real star by any of its names, or a generated one by its address.
    pub fn find_star(&self, name: &str, now: Instant) -> Option<StarFacts> {
        let found = match Address::parse(name) {
            _ if self.home.find(name) == Some(self.home.star) => Nearby::Sun,
            Some(address) => Nearby::Generated(address, self.generator()?.star(&address)?),
            None => Nearby::Real(self.catalogue.find(name)?),
        };
        self.facts(&found, now)
    }

    /// The facts of one star of the catalogue.
    pub fn real_star(&self, star: RealStar, now: Instant) -> Option<StarFacts> {
        self.facts(&Nearby::Real(star), now)
    }

    /// A star with all that orbits it.
    pub fn system_of(&self, star: &StarFacts) -> Arc<System> {
        if star.is_sun() {
            return self.home.clone();
        }
        let mut kept = locked(&self.galaxy.systems);
        let place = kept.iter().position(|system| system.host().designation == star.designation);
        let system = (place.and_then(|place| kept.remove(place)))
            .unwrap_or_else(|| Arc::new(self.generate(star)));
        kept.push_front(system.clone());
        kept.truncate(MOST_KEPT_SYSTEMS);
        system
    }

    /// The system of the star that a view's `key` names. With no name it is the Sun's.
    pub fn system_named(&self, key: &str, name: Option<&str>) -> Result<Arc<System>, BadValue> {
        let Some(name) = name else { return Ok(self.home.clone()) };
        if let Some(star) = self.find_star(name, Instant::from_tick(0)) {
            return Ok(self.system_of(&star));
        }
        let remedy = match self.field() {
            Err(problem) => format!("Mend the galaxy first: {problem}"),
            Ok(_) if name.contains(':') => {
                "An address holds only in the field and seed, and for the generator version, \
                 that gave it."
                    .to_owned()
            }
            Ok(_) => suggest(name, self.catalogue.suggest(name, 3).iter().map(String::as_str)),
        };
        Err(BadValue::new(key, format!("names \"{name}\", which is no star"), remedy))
    }

    /// A body of the Solar System, or of any star by that star's name and then its own, such as
    /// `Tau Ceti e` or `HIP 71683 II a`.
    pub fn find_body(&self, name: &str) -> Option<(Arc<System>, BodyId)> {
        if let Some(id) = self.home.find(name) {
            return Some((self.home.clone(), id));
        }
        if let Some((star, planet)) = self.catalogue.find_planet(name) {
            let system = self.system_of(&self.real_star(star, Instant::from_tick(0))?);
            return system.find(planet).map(|id| (system, id));
        }
        let name = name.trim();
        // A planet's letter is often written against its star's number.
        let last = name.char_indices().last().map(|(at, _)| at);
        let cuts = name.rmatch_indices(char::is_whitespace).map(|(at, _)| at).take(2).chain(last);
        cuts.map(|at| name.split_at(at)).find_map(|(star, body)| {
            let system = self.system_of(&self.find_star(star, Instant::from_tick(0))?);
            let id = system.find(body).filter(|_| system.star_name().is_some())?;
            Some((system, id))
        })
    }

    /// The name of every observed planet of another star. [`Self::find_body`] takes each.
    pub fn known_planets(&self) -> impl Iterator<Item = &str> {
        self.catalogue.known_planets().map(|(_, planet)| planet.name.as_str())
    }

    /// Up to `most` of the stars within `radius_pc` of a galactocentric place, the nearest first.
    /// The Sun is among them. It takes milliseconds, so ask only when the eye has moved far.
    pub fn neighbours(
        &self,
        position_pc: DVec3,
        radius_pc: f64,
        most: usize,
        now: Instant,
    ) -> Vec<StarFacts> {
        let Some(mut generator) = self.generator() else { return Vec::new() };
        generator.forget_if_full();
        let sun_pc = generator.field().sun_pc();
        let mut found = self.real_within(position_pc - sun_pc, radius_pc, now);
        found.push((position_pc.distance(self.home.host().start_pc), Nearby::Sun));

        let completeness = self.catalogue.drawn().completeness();
        let mut reach_pc = FIRST_REACH_PC.min(radius_pc);
        loop {
            let cells = generator.cells(|centre, half| {
                let gap_pc = ((centre - position_pc).abs() - half).max(DVec3::ZERO).length();
                if gap_pc <= reach_pc { BANDS } else { 0 }
            });
            let generated: Vec<_> = (cells.iter())
                .flat_map(|cell| (0..cell.count()).map(move |at| (cell, at, cell.star(at))))
                .filter(|(_, _, star)| star.position_pc.distance(position_pc) <= reach_pc)
                .filter(|(_, _, star)| completeness.shows(star, sun_pc, position_pc))
                .map(|(cell, ordinal, star)| {
                    let nearby = Nearby::Generated(Generator::address(cell, ordinal), star);
                    (star.position_pc.distance(position_pc), nearby)
                })
                .collect();
            let real = found.iter().filter(|(distance_pc, _)| *distance_pc <= reach_pc).count();
            if real + generated.len() >= most || reach_pc >= radius_pc {
                found.extend(generated);
                break;
            }
            reach_pc = (2.0 * reach_pc).min(radius_pc);
        }
        found.retain(|(distance_pc, _)| *distance_pc <= reach_pc);
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.iter().take(most).filter_map(|(_, nearby)| self.facts(nearby, now)).collect()
    }

    fn generate(&self, star: &StarFacts) -> System {
        let real =
            self.catalogue.find(&star.designation).filter(|_| star.distance != Distance::Generated);
        let around = Neighbourhood {
            known: real.and_then(|real| self.catalogue.planets_of(real)),
            companion_pc: real.map_or(f64::INFINITY, |real| self.catalogue.companion_pc(real)),
        };
        worlds::generate(star, &around, self.galaxy.view.seed)
    }

    fn real_within(&self, from_sun_pc: DVec3, radius_pc: f64, now: Instant) -> Vec<(f64, Nearby)> {
        let within = |star| {
            let record = self.catalogue.record(star);
            let distance_pc = record.position_at_pc(now.days() / DJY).distance(from_sun_pc);
            (distance_pc <= radius_pc && !record.is_cluster())
                .then_some((distance_pc, Nearby::Real(star)))
        };
        let shell = self.catalogue.shells().perhaps_near(from_sun_pc, radius_pc, now.days() / DJY);
        shell.filter_map(within).collect()
    }

    fn facts(&self, star: &Nearby, now: Instant) -> Option<StarFacts> {
        Some(match star {
            Nearby::Sun => StarFacts::sun(),
            Nearby::Real(star) => {
                StarFacts::real(&self.catalogue, *star, self.field().ok()?, now.days() / DJY)
            }
            Nearby::Generated(address, star) => {
                let completeness = self.catalogue.drawn().completeness();
                StarFacts::generated(address, star, self.field().ok()?, completeness)
            }
        })
    }

    fn generator(&self) -> Option<MutexGuard<'_, Generator>> {
        let field = self.field().ok()?;
        Some(locked(self.galaxy.generator.get_or_init(|| Generator::new(field.clone()).into())))
    }
}

/// What is behind these locks is only remembered for speed, so a panic cannot leave it wrong.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
