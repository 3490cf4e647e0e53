//! The `terrain` of a surface.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};
use serde::Deserialize;

use super::ElevationMap;
use crate::files::BadValue;
use crate::scene::bodies::check_channels;
use crate::shader_struct;

/// The landforms of a solid body. Amounts without a unit run from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terrain {
    /// Picks one of the landscapes that the other keys allow.
    pub seed: u32,
    /// How far highlands stand above lowlands, or the top of the elevation map's scale.
    pub continents_km: f64,
    /// How far the highest peaks stand above their valleys.
    pub mountains_km: f64,
    /// From one range to the next. By default twelve times `mountains_km`.
    pub range_km: Option<f64>,
    /// The share of the land that is mountainous.
    pub ruggedness: f64,
    /// How deeply gullies cut the slopes.
    pub erosion: f64,
    /// How far slopes break into cliffs and benches.
    pub terraces: f64,
    /// How densely craters cover it.
    pub craters: f64,
    /// Across the widest crater. By default a twentieth of the radius, as maps show wider ones.
    pub widest_crater_km: Option<f64>,
    /// How much of the lowland is dunes.
    pub dunes: f64,
    /// How densely boulders and stones lie.
    pub stones: f64,
    /// How densely long fractures cross it.
    pub cracks: f64,
    /// What fills its basins.
    pub sea: Option<Sea>,
    /// Its colours, if it has no colour map.
    pub palette: Option<Palette>,
    /// Real heights, in place of invented continents.
    #[serde(skip)]
    pub elevation: Option<Arc<ElevationMap>>,
}

/// A sea, whose level is the body's ellipsoid.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sea {
    /// What it is made of.
    pub fill: Fill,
    /// About what share of the globe it covers. An elevation map overrules this.
    pub cover: f64,
}

/// What a sea is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    /// With waves.
    Water = 1,
    /// Under a glowing, broken crust.
    Lava = 2,
}

/// Albedos in linear Rec.709.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Palette {
    /// Plains and sand.
    pub lowland: DVec3,
    /// Uplands.
    pub highland: DVec3,
    /// Cliffs, stones and fractures.
    pub rock: DVec3,
    /// What grows where it is mild and damp.
    #[serde(default)]
    pub plants: DVec3,
    /// About what share of the land it grows on.
    #[serde(default)]
    pub plant_cover: f64,
    /// Snow lies above this height at the equator, and lower toward the poles.
    pub snow_line_km: Option<f64>,
}

shader_struct! {
    /// A [`Palette`]. All zeros is none.
    pub(crate) struct PaletteParams {
        is_given: u32,
        lowland: Vec3,
        highland: Vec3,
        rock: Vec3,
        plants: Vec3,
        plant_cover: f32,
        snow_line_m: f32,
    }
}

impl Terrain {
    /// Refuses values that no ground of this radius has.
    pub fn validate(&self, radius_km: f64) -> Result<(), BadValue> {
        let tallest_km = (0.2 * radius_km).min(40.0);
        let narrowest_km = (4.0 * self.mountains_km).max(radius_km * 1e-5);
        BadValue::check_ranges(&[
            ("continents_km", self.continents_km, 0.0, tallest_km),
            ("mountains_km", self.mountains_km, 0.0, tallest_km),
            ("range_km", self.range_km.unwrap_or(radius_km), narrowest_km, radius_km),
            ("widest_crater_km", self.widest_crater_km.unwrap_or(0.0), 0.0, radius_km),
            ("ruggedness", self.ruggedness, 0.0, 1.0),
            ("erosion", self.erosion, 0.0, 1.0),
            ("terraces", self.terraces, 0.0, 1.0),
            ("craters", self.craters, 0.0, 1.0),
            ("dunes", self.dunes, 0.0, 1.0),
            ("stones", self.stones, 0.0, 1.0),
            ("cracks", self.cracks, 0.0, 1.0),
            ("sea.cover", self.sea.map_or(0.0, |sea| sea.cover), 0.0, 1.0),
        ])?;
        self.palette.iter().try_for_each(Palette::validate).map_err(|bad| bad.within("palette"))
    }

    pub(crate) fn palette_params(&self) -> PaletteParams {
        self.palette.map_or(PaletteParams::zeroed(), |palette| PaletteParams {
            is_given: 1,
            lowland: palette.lowland.as_vec3(),
            highland: palette.highland.as_vec3(),
            rock: palette.rock.as_vec3(),
            plants: palette.plants.as_vec3(),
            plant_cover: palette.plant_cover as f32,
            snow_line_m: palette.snow_line_km.map_or(1e9, |km| km * 1e3) as f32,
        })
    }
}

impl Palette {
    fn validate(&self) -> Result<(), BadValue> {
        let Self { lowland, highland, rock, plants, .. } = *self;
        [("lowland", lowland), ("highland", highland), ("rock", rock), ("plants", plants)]
            .into_iter()
            .try_for_each(|(key, albedo)| check_channels(key, albedo, 0.0, 1.0))?;
        BadValue::check_range("plant_cover", self.plant_cover, 0.0, 1.0)?;
        BadValue::check_range("snow_line_km", self.snow_line_km.unwrap_or(0.0), -100.0, 100.0)
    }
}
