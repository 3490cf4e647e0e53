//! The bodies of `data/bodies`, and where each is at any instant.

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use starlens_engine::files::{Assets, BadValue, Problem, check_version, suggest};
use xxhash_rust::xxh3::Xxh3;

use super::frames::SUN_PC;
use super::orbit::Orbit;
use super::theory::Knots;
use super::{BodyRecord, Instant, MapNames, Position};

/// The speed of light (SI).
pub const METRES_PER_LIGHT_SECOND: f64 = 299_792_458.0;

const FOLDER: &str = "data/bodies";
const FORMAT_VERSION: u32 = 1;
/// Every body is placed in every frame.
const MOST_BODIES: usize = 1024;

/// A body's place in its [`SolarSystem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BodyId(usize);

impl BodyId {
    /// A small number that no other body has.
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BodiesFile {
    #[serde(rename = "version", default)]
    _version: u32,
    #[serde(default)]
    body: Vec<BodyRecord>,
}

#[derive(Clone, Debug)]
struct Member {
    record: BodyRecord,
    /// The body that a moon orbits, which itself orbits the Sun.
    planet: Option<BodyId>,
    knots: Knots,
}

/// The Sun and all that orbits it.
#[derive(Clone, Debug)]
pub struct SolarSystem {
    members: Vec<Member>,
    by_name: FxHashMap<String, BodyId>,
    /// The source of light.
    pub sun: BodyId,
    /// Where the journey begins.
    pub earth: BodyId,
}

impl SolarSystem {
    /// Reads every file in `data/bodies`. A mod's body replaces a shipped one of the same name.
    pub fn load(assets: &Assets) -> Result<Self, Problem> {
        let mut paths = assets.list(FOLDER, ".toml");
        paths.sort_by_key(|path| assets.is_modded(path));
        let files = paths.iter().map(|path| assets.toml(path)).collect::<Result<Vec<_>, _>>()?;
        let maps = MapNames::available(assets);

        let mut system = Self {
            members: Vec::new(),
            by_name: FxHashMap::default(),
            sun: BodyId(0),
            earth: BodyId(0),
        };
        let mut origins = FxHashMap::default();
        for file in &files {
            check_version(file, FORMAT_VERSION)?;
            let BodiesFile { body, .. } = file.parse()?;
            let first_of_file = system.members.len();
            for (row, record) in body.into_iter().enumerate() {
                let blame = move |bad: BadValue| file.blame(bad.within(format!("body.{row}")));
                record.validate(&maps).map_err(blame)?;
                origins.insert(system.add(record, first_of_file).map_err(blame)?.0, blame);
            }
        }
        for index in 0..system.members.len() {
            system.members[index].planet = system.planet_of(index).map_err(&origins[&index])?;
        }
        let required = |name: &str| {
            let cause = format!("no file has a body named {name}");
            system.find(name).ok_or_else(|| Problem::new(FOLDER, cause, "Put it back."))
        };
        (system.sun, system.earth) = (required("Sun")?, required("Earth")?);
        Ok(system)
    }

    /// Bodies from `first_of_file` on came from the same file as this one.
    fn add(&mut self, record: BodyRecord, first_of_file: usize) -> Result<BodyId, BadValue> {
        let is_replaced = |id: &BodyId| {
            id.0 < first_of_file && folded(&self.record(*id).name) == folded(&record.name)
        };
        let id = self.find(&record.name).filter(is_replaced).unwrap_or(BodyId(self.members.len()));
        if id.0 == MOST_BODIES {
            let cause = format!("is one more than the {MOST_BODIES} bodies allowed");
            return Err(BadValue::new("name", cause, "Remove some."));
        }
        for (index, name) in record.names().enumerate() {
            if let Some(holder) = self.by_name.insert(folded(name), id).filter(|&it| it != id) {
                let cause =
                    format!("has \"{name}\", which already means {}", self.record(holder).name);
                return Err(BadValue::new(
                    if index == 0 { "name" } else { "aliases" },
                    cause,
                    "Choose another.",
                ));
            }
        }
        if (record.orbit == Orbit::Sun) != (folded(&record.name) == "sun") {
            let cause = "must be \"sun\" for the Sun and for no other body";
            return Err(BadValue::new(
                "orbit",
                cause,
                "Give others `orbit.kepler` or `orbit.locked`.",
            ));
        }
        let member = Member { record, planet: None, knots: Knots::default() };
        match self.members.get_mut(id.0) {
            Some(replaced) => *replaced = member,
            None => self.members.push(member),
        }
        Ok(id)
    }

    fn planet_of(&self, index: usize) -> Result<Option<BodyId>, BadValue> {
        let parent =
            |record: &BodyRecord| record.parent.clone().filter(|name| folded(name) != "sun");
        let Some(name) = parent(&self.members[index].record) else { return Ok(None) };
        let planet = self.named("parent", &name)?;
        if parent(self.record(planet)).is_some() {
            let cause = format!("is {name}, which is itself a moon");
            return Err(BadValue::new("parent", cause, "Name a body that orbits the Sun."));
        }
        Ok(Some(planet))
    }

    /// Every body.
    pub fn ids(&self) -> impl Iterator<Item = BodyId> + use<> {
        (0..self.members.len()).map(BodyId)
    }

    /// The body with this name or alias, in any letter case.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.by_name.get(&folded(name)).copied()
    }

    /// Like [`Self::find`], but blames `key` and suggests a name.
    pub fn named(&self, key: &str, name: &str) -> Result<BodyId, BadValue> {
        self.find(name).ok_or_else(|| {
            BadValue::new(
                key,
                format!("names \"{name}\", which is no body"),
                suggest(name, self.names()),
            )
        })
    }

    /// Every name and alias.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().flat_map(|member| member.record.names())
    }

    /// What is known of a body.
    pub fn record(&self, id: BodyId) -> &BodyRecord {
        &self.members[id.0].record
    }

    /// A moon's planet; anything else is its own.
    pub fn family(&self, id: BodyId) -> BodyId {
        self.members[id.0].planet.unwrap_or(id)
    }

    /// The geometric step from the Sun's centre to a body's, in world axes.
    pub fn heliocentric_m(&self, id: BodyId, instant: Instant) -> DVec3 {
        let days = instant.days();
        let step_m = |id: BodyId| {
            let Member { record, knots, .. } = &self.members[id.0];
            record.orbit.offset_m(&record.rotation, knots, days)
        };
        step_m(id) + self.members[id.0].planet.map_or(DVec3::ZERO, step_m)
    }

    /// A body's velocity about the Sun.
    pub fn velocity_m_s(&self, id: BodyId, instant: Instant) -> DVec3 {
        const SPAN_S: f64 = 60.0;
        let at = |seconds: f64| self.heliocentric_m(id, instant.after_s(seconds));
        (at(SPAN_S / 2.0) - at(-SPAN_S / 2.0)) / SPAN_S
    }

    /// Where a body's centre is in the galaxy.
    pub fn position(&self, id: BodyId, instant: Instant) -> Position {
        Position::from_pc(SUN_PC).moved_by(self.heliocentric_m(id, instant))
    }

    /// Turns a body's axes (+x the prime meridian, +z north) into world axes.
    pub fn orientation(&self, id: BodyId, instant: Instant) -> DQuat {
        self.record(id).rotation.world_from_body(instant)
    }

    /// A digest of the canonical state: the seed, the tick, and every body's pose at that tick.
    pub fn state_hash(&self, seed: u64, tick: i64) -> u32 {
        let mut hasher = Xxh3::with_seed(seed);
        hasher.update(&tick.to_le_bytes());
        let instant = Instant::from_tick(tick);
        for id in self.ids() {
            hasher.update(bytemuck::bytes_of(&self.heliocentric_m(id, instant)));
            hasher.update(bytemuck::bytes_of(&self.orientation(id, instant)));
        }
        hasher.digest() as u32
    }
}

fn folded(name: &str) -> String {
    name.split_whitespace().collect::<String>().to_lowercase()
}
