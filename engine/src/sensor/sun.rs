//! The Sun's glow, drawn from its known flux because its pixels clip or are too few.

use glam::DVec3;

/// The Sun, as the eye receives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// A unit vector in world axes.
    pub direction: DVec3,
    /// Half the angle across its disk.
    pub angular_radius_rad: f64,
    /// Its physical illuminance in linear Rec.709, after eclipse, horizon and air.
    pub lux_rgb: DVec3,
}
