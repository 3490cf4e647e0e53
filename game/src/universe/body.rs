//! One `[[body]]` of a file in `data/bodies`.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Deserializer};
use starlens_engine::files::{Assets, BadValue, suggest};
use starlens_engine::scene::bodies::{Air, Rings, Surface};

use super::Physics;
use super::orbit::Orbit;
use super::rotation::Rotation;

/// The folder that holds every map.
const MAPS_FOLDER: &str = "data/maps";

/// Everything that is known of a body.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodyRecord {
    /// What it is called.
    pub name: String,
    /// Other names that find it.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// The body it orbits, unless that is the Sun.
    pub parent: Option<String>,
    /// Semi-axes toward its prime meridian, 90° east and north.
    pub radii_km: DVec3,
    pub(super) orbit: Orbit,
    pub(super) rotation: Rotation,
    /// Its mass, warmth and air, in figures.
    #[serde(default)]
    pub physics: Physics,
    /// Pictures of it.
    #[serde(default)]
    pub maps: MapNames,
    /// How it reflects light.
    #[serde(deserialize_with = "shared")]
    pub surface: Arc<Surface>,
    /// Its atmosphere.
    pub air: Option<Air>,
    /// Its rings.
    #[serde(default, deserialize_with = "shared")]
    pub rings: Arc<Rings>,
}

/// Files in `data/maps`: plate carrée, north at the top, longitude 0 in the middle.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapNames {
    /// Its colours, in sRGB.
    pub colour: Option<String>,
    /// A normal map: red is east and green north.
    pub slopes: Option<String>,
    /// White where there is open water.
    pub water: Option<String>,
    /// White where cloud is thick.
    pub clouds: Option<String>,
    /// White where cities shine.
    pub lights: Option<String>,
}

fn shared<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Arc<T>, D::Error> {
    T::deserialize(from).map(Arc::new)
}

impl MapNames {
    /// The key and file of each map, in the order of `MapKind::ALL`.
    pub fn by_key(&self) -> [(&'static str, Option<&str>); 5] {
        let Self { colour, slopes, water, clouds, lights } = self;
        [
            ("colour", colour),
            ("slopes", slopes),
            ("water", water),
            ("clouds", clouds),
            ("lights", lights),
        ]
        .map(|(key, name)| (key, name.as_deref()))
    }

    /// Where a named map is among the assets.
    pub fn path(name: &str) -> String {
        format!("{MAPS_FOLDER}/{name}")
    }

    /// The names of all the maps there are.
    pub(super) fn available(assets: &Assets) -> Vec<String> {
        let paths = assets.list(MAPS_FOLDER, "");
        paths.iter().map(|path| path[MAPS_FOLDER.len() + 1..].to_owned()).collect()
    }
}

impl BodyRecord {
    /// Its semi-axes in metres.
    pub fn radii_m(&self) -> DVec3 {
        self.radii_km * 1e3
    }

    /// The distance from its centre to its surface along a direction in its own axes.
    pub fn radius_toward_m(&self, direction: DVec3) -> f64 {
        (direction.normalize_or(DVec3::X) / self.radii_m()).length_recip()
    }

    /// Its name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub(super) fn validate(&self, available_maps: &[String]) -> Result<(), BadValue> {
        if self.name.trim().is_empty() {
            return Err(BadValue::new("name", "is empty", "Name the body."));
        }
        for radius_km in self.radii_km.to_array() {
            BadValue::check_range("radii_km", radius_km, 0.001, 1e7)?;
        }
        self.orbit.validate(&self.rotation).map_err(|bad| bad.within("orbit"))?;
        self.rotation.validate().map_err(|bad| bad.within("rotation"))?;
        self.physics.validate().map_err(|bad| bad.within("physics"))?;
        self.surface.validate().map_err(|bad| bad.within("surface"))?;
        self.rings.validate().map_err(|bad| bad.within("rings"))?;
        self.air.iter().try_for_each(Air::validate).map_err(|bad| bad.within("air"))?;
        for (key, name) in self.maps.by_key() {
            if let Some(name) = name.filter(|name| !available_maps.iter().any(|map| map == name)) {
                let cause = format!("names \"{name}\", which is not in {MAPS_FOLDER}");
                let remedy = suggest(name, available_maps.iter().map(String::as_str));
                return Err(BadValue::new(key, cause, remedy).within("maps"));
            }
        }
        Ok(())
    }
}
