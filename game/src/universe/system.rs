//! A star and all that orbits it, and where each body is at any instant.

use glam::{DQuat, DVec3};
use rustc_hash::FxHashMap;
use starlens_engine::files::{BadValue, suggest};
use xxhash_rust::xxh3::Xxh3;

use super::stars::StarFacts;
use super::theory::Knots;
use super::{BodyRecord, Instant, OrbitShape, Position};

/// The speed of light (SI).
pub const METRES_PER_LIGHT_SECOND: f64 = 299_792_458.0;

/// A body's place in its [`System`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(pub(super) usize);

impl BodyId {
    /// A small number that no other body of the system has.
    pub fn index(self) -> usize {
        self.0
    }
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub record: BodyRecord,
    /// The body that a moon orbits, which itself orbits the star.
    pub planet: Option<BodyId>,
    knots: Knots,
}

impl Member {
    pub fn new(record: BodyRecord, planet: Option<BodyId>) -> Self {
        Self { record, planet, knots: Knots::default() }
    }
}

/// A star and all that orbits it. Two are equal if they are of the same star and seed.
#[derive(Clone, Debug)]
pub struct System {
    pub(super) members: Vec<Member>,
    pub(super) by_name: FxHashMap<String, BodyId>,
    host: StarFacts,
    seed: u64,
    /// The source of light.
    pub star: BodyId,
}

impl PartialEq for System {
    fn eq(&self, other: &Self) -> bool {
        (&self.host.designation, self.seed) == (&other.host.designation, other.seed)
    }
}

impl System {
    pub(super) fn empty(host: StarFacts, seed: u64) -> Self {
        Self { members: Vec::new(), by_name: FxHashMap::default(), host, seed, star: BodyId(0) }
    }

    /// Adds a body. A name that is taken stays with its first holder.
    pub(super) fn push(&mut self, record: BodyRecord, planet: Option<BodyId>) -> BodyId {
        let id = BodyId(self.members.len());
        for name in record.names() {
            self.by_name.entry(folded(name)).or_insert(id);
        }
        self.members.push(Member::new(record, planet));
        id
    }

    /// What is known of its star.
    pub fn host(&self) -> &StarFacts {
        &self.host
    }

    /// The designation that finds its star again, unless that is the Sun.
    pub fn star_name(&self) -> Option<&str> {
        (!self.host.is_sun()).then_some(&self.host.designation)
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

    /// What a body orbits. The star orbits nothing.
    pub fn parent(&self, id: BodyId) -> Option<BodyId> {
        (id != self.star).then(|| self.members[id.0].planet.unwrap_or(self.star))
    }

    /// The size, shape and period of a body's orbit. The star has none.
    pub fn orbit(&self, id: BodyId) -> Option<OrbitShape> {
        let record = self.record(id);
        record.orbit.shape(&record.rotation)
    }

    /// A moon's planet; anything else is its own.
    pub fn family(&self, id: BodyId) -> BodyId {
        self.members[id.0].planet.unwrap_or(id)
    }

    /// The geometric step from the star's centre to a body's, in world axes.
    pub fn offset_m(&self, id: BodyId, instant: Instant) -> DVec3 {
        let days = instant.days();
        let step_m = |id: BodyId| {
            let Member { record, knots, .. } = &self.members[id.0];
            record.orbit.offset_m(&record.rotation, knots, days)
        };
        step_m(id) + self.members[id.0].planet.map_or(DVec3::ZERO, step_m)
    }

    /// A body's velocity about the star.
    pub fn velocity_m_s(&self, id: BodyId, instant: Instant) -> DVec3 {
        const SPAN_S: f64 = 60.0;
        let at = |seconds: f64| self.offset_m(id, instant.after_s(seconds));
        (at(SPAN_S / 2.0) - at(-SPAN_S / 2.0)) / SPAN_S
    }

    /// Where a body's centre is in the galaxy.
    pub fn position(&self, id: BodyId, instant: Instant) -> Position {
        self.host.position(instant).moved_by(self.offset_m(id, instant))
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
            hasher.update(bytemuck::bytes_of(&self.offset_m(id, instant)));
            hasher.update(bytemuck::bytes_of(&self.orientation(id, instant)));
        }
        hasher.digest() as u32
    }
}

pub(super) fn folded(name: &str) -> String {
    name.split_whitespace().collect::<String>().to_lowercase()
}
