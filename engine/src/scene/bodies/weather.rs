//! Invented cloud: the weather of a world with ground, and the bands of a giant.

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};
use serde::Deserialize;

use super::{Surface, check_channels};
use crate::files::BadValue;
use crate::shader_struct;

/// The `bands` of a surface that is all cloud tops. Colours are albedos in linear Rec.709.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bands {
    /// Picks the pattern.
    #[serde(default)]
    pub seed: u32,
    /// About how many belts there are from pole to pole.
    pub belts: f64,
    /// How far eddies tear their edges, 0 to 1.
    pub turbulence: f64,
    /// The pale bands.
    pub zone: DVec3,
    /// The dark bands.
    pub belt: DVec3,
    /// Great storms.
    pub storm: DVec3,
    /// The caps.
    pub pole: DVec3,
}

shader_struct! {
    /// For `weather.glsl`. Each number is 0 on a body that lacks the thing.
    pub(super) struct WeatherParams {
        cloud_cover: f32,
        belts: f32,
        turbulence: f32,
        zone: Vec3,
        belt: Vec3,
        storm: Vec3,
        pole: Vec3,
    }
}

impl Bands {
    pub(super) fn validate(&self) -> Result<(), BadValue> {
        BadValue::check_range("belts", self.belts, 1.0, 40.0)?;
        BadValue::check_range("turbulence", self.turbulence, 0.0, 1.0)?;
        [("zone", self.zone), ("belt", self.belt), ("storm", self.storm), ("pole", self.pole)]
            .into_iter()
            .try_for_each(|(key, albedo)| check_channels(key, albedo, 0.0, 1.0))
    }
}

impl Surface {
    pub(super) fn weather_params(&self) -> WeatherParams {
        let clouds = WeatherParams { cloud_cover: self.cloud_cover as f32, ..Zeroable::zeroed() };
        self.bands.map_or(clouds, |bands| WeatherParams {
            belts: bands.belts as f32,
            turbulence: bands.turbulence as f32,
            zone: bands.zone.as_vec3(),
            belt: bands.belt.as_vec3(),
            storm: bands.storm.as_vec3(),
            pole: bands.pole.as_vec3(),
            ..clouds
        })
    }
}
