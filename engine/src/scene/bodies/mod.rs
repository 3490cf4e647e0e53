//! The Sun and the worlds it lights: ellipsoids with maps, air, clouds and rings.

mod air;
mod frame;
mod map;
mod rings;
mod shadow;
mod surface;

pub use air::{Air, Gas, Haze, Ozone};
pub use frame::{BodiesFrame, Body, SunDisc};
pub use map::{Map, MapKind, Maps};
pub use rings::{RingZone, Rings};
pub use surface::Surface;

use glam::DVec3;

use crate::files::BadValue;

/// Refuses a colour with any channel outside `least..=most`.
fn check_channels(key: &str, rgb: DVec3, least: f64, most: f64) -> Result<(), BadValue> {
    rgb.to_array().into_iter().try_for_each(|value| BadValue::check_range(key, value, least, most))
}
