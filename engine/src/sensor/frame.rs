//! What the sensor is told each frame.

use glam::Vec2;

use super::{Lens, SensorSettings, Sun};
use crate::gpu::{Format, OutputSpace};
use crate::graph::Image;

/// Everything but light that decides a frame's picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SensorFrame {
    /// The lens.
    pub lens: Lens,
    /// The mode, look and switches.
    pub settings: SensorSettings,
    /// What the picture is encoded for.
    pub output: Output,
    /// Seeds noise and dither, so a paused frame repeats.
    pub tick: u64,
    /// The Sun, unless bodies are hidden.
    pub sun: Option<Sun>,
    /// No surface in view is nearer than this. It lets a sharp frame skip defocus.
    pub nearest_m: f64,
    /// How far the eye is into an atmosphere: 0 in vacuum, 1 on the ground.
    pub air_depth: f64,
    /// The luminance of the air overhead, which drowns Enhanced's sky.
    pub zenith_air_cd_m2: f64,
    /// For a photograph: exposure jumps to the meter's in place of adapting.
    pub still: bool,
    /// Runs the meter in every mode, and reads it back for [`super::Reading`].
    pub instruments: bool,
    /// The place whose luminance and distance the reading reports.
    pub probe_uv: Option<Vec2>,
}

impl Default for SensorFrame {
    fn default() -> Self {
        Self {
            lens: Lens::default(),
            settings: SensorSettings::default(),
            output: Output::Screen(OutputSpace::Srgb),
            tick: 0,
            sun: None,
            nearest_m: f64::INFINITY,
            air_depth: 0.0,
            zenith_air_cd_m2: 0.0,
            still: false,
            instruments: false,
            probe_uv: None,
        }
    }
}

/// What a picture is encoded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// A screen, in its own format. sRGB is also the 8-bit photo.
    Screen(OutputSpace),
    /// A 16-bit sRGB photo.
    Sixteen,
    /// A screen's encoding in 32-bit floats with no dither, for measurement.
    Exact(OutputSpace),
    /// The detector's linear signal before the tone curve, in 32-bit floats.
    Signal,
}

impl Output {
    /// The format of the developed image.
    pub fn format(self) -> Format {
        match self {
            Self::Screen(space) => space.format(),
            Self::Sixteen => Format::Rgba16Unorm,
            Self::Exact(_) | Self::Signal => Format::Rgba32Float,
        }
    }

    pub(super) fn space(self) -> Option<OutputSpace> {
        match self {
            Self::Screen(space) | Self::Exact(space) => Some(space),
            Self::Sixteen => Some(OutputSpace::Srgb),
            Self::Signal => None,
        }
    }
}

/// The images that the sensor develops.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Pre-exposed light at display size.
    pub light: &'a Image,
    /// The scene's radiance, without stars; alpha is how much of the sky is covered.
    pub scene: &'a Image,
    /// xy is the change in uv since the last frame, and z is 1 / distance in metres.
    pub motion: &'a Image,
    /// Not zero where the meter must not look.
    pub meter_mask: &'a Image,
    /// The interface at display size, as premultiplied sRGB code.
    pub overlay: Option<&'a Image>,
}
