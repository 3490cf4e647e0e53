//! One `[[body]]` of a file in `data/bodies`.

use std::io::Cursor;
use std::sync::Arc;

use glam::{DVec3, UVec2};
use image::{DynamicImage, ImageReader, Limits};
use serde::{Deserialize, Deserializer};
use starlens_engine::files::{Assets, BadValue, Problem, suggest};
use starlens_engine::scene::bodies::{Air, Rings, Surface};
use starlens_engine::scene::terrain::{ElevationMap, Relief};

use super::Physics;
use super::orbit::Orbit;
use super::rotation::Rotation;

/// The folder that holds every map.
const MAPS_FOLDER: &str = "data/maps";
/// Every Vulkan 1.3 desktop driver takes images this wide.
const WIDEST_MAP: u32 = 16_384;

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
    /// The real heights that its terrain is laid over.
    pub elevation: Option<String>,
}

fn shared<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Arc<T>, D::Error> {
    T::deserialize(from).map(Arc::new)
}

impl MapNames {
    /// The key and file of each map, in the order of `MapKind::ALL`.
    pub fn by_key(&self) -> [(&'static str, Option<&str>); 5] {
        let Self { colour, slopes, water, clouds, lights, .. } = self;
        [
            ("colour", colour),
            ("slopes", slopes),
            ("water", water),
            ("clouds", clouds),
            ("lights", lights),
        ]
        .map(|(key, name)| (key, name.as_deref()))
    }

    /// Reads a named map.
    pub fn decode(assets: &Assets, name: &str) -> Result<DynamicImage, Problem> {
        let path = &format!("{MAPS_FOLDER}/{name}");
        let refuse = |cause: &dyn std::fmt::Display| {
            let remedy =
                format!("Save it as a JPEG or PNG of at most {WIDEST_MAP} by {}.", WIDEST_MAP / 2);
            Problem::new(assets.origin(path), cause, remedy)
        };
        let reader = ImageReader::new(Cursor::new(assets.bytes(path)?)).with_guessed_format();
        let mut reader = reader.map_err(|error| refuse(&error))?;
        let mut limits = Limits::no_limits();
        (limits.max_image_width, limits.max_image_height) =
            (Some(WIDEST_MAP), Some(WIDEST_MAP / 2));
        reader.limits(limits);
        reader.decode().map_err(|error| refuse(&error))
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

    /// The distance from its centre to its ground or its sea, along a direction in its own axes.
    pub fn radius_toward_m(&self, direction: DVec3) -> f64 {
        let radii_m = self.radii_m();
        let (up, per_m) = (direction.normalize_or(DVec3::X) / radii_m).normalize_and_length();
        (1.0 + self.relief().map_or(0.0, |relief| relief.height_m(up)) / radii_m.x) / per_m
    }

    /// The heights of its ground above its ellipsoid, if it has ground.
    pub fn relief(&self) -> Option<Relief<'_>> {
        Some(Relief::new(self.surface.terrain.as_ref()?, self.radii_m().x))
    }

    /// Whether it shows ground to stand on, rather than gas or cloud tops.
    pub fn is_solid(&self) -> bool {
        self.surface.terrain.is_some()
    }

    /// Reads its elevation map now, as the eye cannot be placed without it.
    pub(super) fn load_elevation(&mut self, assets: &Assets) -> Result<(), Problem> {
        let terrain = &mut Arc::make_mut(&mut self.surface).terrain;
        if let (Some(name), Some(terrain)) = (&self.maps.elevation, terrain) {
            let codes = MapNames::decode(assets, name)?.into_luma8();
            let (size, top_m) = (UVec2::from(codes.dimensions()), terrain.continents_km * 1e3);
            terrain.elevation = Some(Arc::new(ElevationMap::new(size, codes.into_raw(), top_m)));
        }
        Ok(())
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
        self.surface.validate(self.radii_km.x).map_err(|bad| bad.within("surface"))?;
        self.rings.validate().map_err(|bad| bad.within("rings"))?;
        self.air.iter().try_for_each(Air::validate).map_err(|bad| bad.within("air"))?;
        let elevation = self.maps.elevation.as_deref();
        if elevation.is_some()
            && self.surface.terrain.as_ref().is_none_or(|it| it.continents_km == 0.0)
        {
            let remedy = "Set `surface.terrain.continents_km` to the height of its white.";
            return Err(BadValue::new("elevation", "has no scale", remedy).within("maps"));
        }
        for (key, name) in self.maps.by_key().into_iter().chain([("elevation", elevation)]) {
            if let Some(name) = name.filter(|name| !available_maps.iter().any(|map| map == name)) {
                let cause = format!("names \"{name}\", which is not in {MAPS_FOLDER}");
                let remedy = suggest(name, available_maps.iter().map(String::as_str));
                return Err(BadValue::new(key, cause, remedy).within("maps"));
            }
        }
        Ok(())
    }
}
