//! Reads the Sun's system from `data/bodies`.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use starlens_engine::files::{Assets, BadValue, Problem, check_version};

use super::orbit::Orbit;
use super::stars::StarFacts;
use super::system::{Member, folded};
use super::{BodyId, BodyRecord, MapNames, System};

const FOLDER: &str = "data/bodies";
const FORMAT_VERSION: u32 = 1;
/// Every body is placed in every frame.
const MOST_BODIES: usize = 1024;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BodiesFile {
    #[serde(rename = "version", default)]
    _version: u32,
    #[serde(default)]
    body: Vec<BodyRecord>,
}

impl System {
    /// Reads every file in `data/bodies`. A mod's body replaces a shipped one of the same name.
    pub fn solar(assets: &Assets) -> Result<Self, Problem> {
        let mut system = Self::solar_without_elevation(assets)?;
        for member in &mut system.members {
            member.record.load_elevation(assets)?;
        }
        Ok(system)
    }

    /// [`Self::solar`] with no map decoded, which is enough to look up a name.
    pub(crate) fn solar_without_elevation(assets: &Assets) -> Result<Self, Problem> {
        let mut paths = assets.list(FOLDER, ".toml");
        paths.sort_by_key(|path| assets.is_modded(path));
        let files = paths.iter().map(|path| assets.toml(path)).collect::<Result<Vec<_>, _>>()?;
        let maps = MapNames::available(assets);

        let mut system = Self::empty(StarFacts::sun(), 0);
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
        required("Earth")?;
        system.star = required("Sun")?;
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
        let member = Member::new(record, None);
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
}
