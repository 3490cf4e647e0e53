//! The Sun and the worlds it lights: ellipsoids with maps, air, clouds and rings.
//!
//! Each body that is more than a point is ray traced by a compute pass over its own rectangle of
//! the picture, farthest first, into one layer. Two cheap draws then copy that layer into the
//! scene's attachments. So a limb is exact and smooth at any distance and in any projection.
//! Close to a solid body, rays end on the depth that [`super::terrain`] has rasterised instead.

mod air;
mod disc;
mod frame;
mod globe;
mod ground;
mod map;
mod paint;
mod passes;
mod rings;
mod shadow;
mod surface;
mod weather;

use glam::DVec3;

pub use self::air::{Air, Gas, Haze, Ozone};
pub use self::frame::{BodiesFrame, Body, SunDisc};
pub use self::map::{Map, MapKind, Maps};
pub use self::paint::{Bodies, PaintedLayer};
pub use self::rings::{RingZone, Rings};
pub use self::surface::Surface;
pub use self::weather::Bands;
use crate::files::BadValue;

/// Refuses a colour with any channel outside `least..=most`.
pub(super) fn check_channels(key: &str, rgb: DVec3, least: f64, most: f64) -> Result<(), BadValue> {
    rgb.to_array().into_iter().try_for_each(|value| BadValue::check_range(key, value, least, most))
}
