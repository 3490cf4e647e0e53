//! The sensor record: how exposure is chosen, and how the picture is developed.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::lens::{Lens, check_ranges};
use super::number;
use crate::files::BadValue;

/// How exposure is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// A composite: daylight exposure, with the sky and stars lifted into view.
    #[default]
    Enhanced,
    /// Physical light, exposed by the meter.
    Automatic,
    /// Physical light, exposed by the lens's dials.
    Manual,
}

/// The curve from the detector's signal to the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    /// A filmic curve on luminance alone, which keeps hue.
    #[default]
    Neutral,
    /// Neutral, reaching into a screen's headroom early.
    Gentle,
    /// Neutral, saving a screen's headroom for the brightest highlights.
    Crisp,
    /// The ACES fit, channel by channel.
    Natural,
    /// No curve: each channel clips.
    Direct,
}

/// An exposure aid drawn over the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Assist {
    /// None.
    #[default]
    Off = 0,
    /// A colour for each two stops of signal.
    FalseColour = 1,
    /// Stripes where highlights clip or shadows are lost.
    Clipping = 2,
}

/// The `[sensor]` of a view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SensorSettings {
    /// How exposure is chosen.
    pub mode: Mode,
    /// The tone curve.
    pub look: Look,
    /// Fixes exposure at the lens's, with physical light, in any mode.
    pub pinned: bool,
    /// Pins exposure at this value in place of the lens's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ev: Option<f64>,
    /// Stops added to an Enhanced or Automatic picture.
    #[serde(deserialize_with = "number::deserialize")]
    pub compensation: f64,
    /// Stops added to Enhanced's diffuse sky alone.
    #[serde(deserialize_with = "number::deserialize")]
    pub sky_stops: f64,
    /// Multiplies the speed of adaptation; 0 holds.
    #[serde(deserialize_with = "number::deserialize")]
    pub rate: f64,
    /// Stops adaptation without losing `rate`.
    pub hold: bool,
    /// The meter's value to hold after a cut. Without it, the new scene is metered once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_ev: Option<f64>,
    /// How many stops the meter may go above the lens's exposure value.
    #[serde(deserialize_with = "number::deserialize")]
    pub bright_range: f64,
    /// How many stops the meter may go below the lens's exposure value.
    #[serde(deserialize_with = "number::deserialize")]
    pub dark_range: f64,
    /// The brightest highlight on an HDR screen, in multiples of white.
    #[serde(deserialize_with = "number::deserialize")]
    pub peak: f64,
    /// The temperature of the light that is to look like daylight.
    #[serde(deserialize_with = "number::deserialize")]
    pub balance_k: f64,
    /// Multiplies diffraction spikes; 1 is physical.
    #[serde(deserialize_with = "number::deserialize")]
    pub spikes: f64,
    /// Whether the glass scatters light into halos, the Sun's glow among them.
    pub glare: bool,
    /// Whether things that move while the shutter is open are smeared.
    pub shutter_blur: bool,
    /// Whether red and blue part toward the corners.
    pub lateral_colour: bool,
    /// Whether physical pictures darken toward the corners.
    pub vignette: bool,
    /// Whether the detector adds shot and read noise.
    pub noise: bool,
    /// An exposure aid.
    pub assist: Assist,
}

impl Default for SensorSettings {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            look: Look::default(),
            pinned: false,
            ev: None,
            compensation: 0.0,
            sky_stops: 0.0,
            rate: 1.0,
            hold: false,
            held_ev: None,
            bright_range: 24.0,
            dark_range: 16.0,
            peak: 2.0,
            balance_k: 6500.0,
            spikes: 1.0,
            glare: true,
            shutter_blur: false,
            lateral_colour: true,
            vignette: true,
            noise: true,
            assist: Assist::default(),
        }
    }
}

impl SensorSettings {
    /// The values that `ev` and `held_ev` may take.
    pub const EV: RangeInclusive<f64> = -32.0..=48.0;
    /// The values that `compensation` and `sky_stops` may take.
    pub const COMPENSATION: RangeInclusive<f64> = -8.0..=8.0;
    /// The values that `rate` may take.
    pub const RATE: RangeInclusive<f64> = 0.0..=4.0;
    /// The values that `bright_range` may take.
    pub const BRIGHT_RANGE: RangeInclusive<f64> = 0.0..=32.0;
    /// The values that `dark_range` may take.
    pub const DARK_RANGE: RangeInclusive<f64> = 0.0..=24.0;
    /// The values that `peak` may take.
    pub const PEAK: RangeInclusive<f64> = 1.0..=2.0;
    /// The values that `balance_k` may take.
    pub const BALANCE_K: RangeInclusive<f64> = 2000.0..=12_000.0;
    /// The values that `spikes` may take.
    pub const SPIKES: RangeInclusive<f64> = 0.0..=64.0;

    /// Refuses a value beyond its dial.
    pub fn validate(&self) -> Result<(), BadValue> {
        check_ranges([
            ("ev", self.ev.unwrap_or(0.0), Self::EV),
            ("held_ev", self.held_ev.unwrap_or(0.0), Self::EV),
            ("compensation", self.compensation, Self::COMPENSATION),
            ("sky_stops", self.sky_stops, Self::COMPENSATION),
            ("rate", self.rate, Self::RATE),
            ("bright_range", self.bright_range, Self::BRIGHT_RANGE),
            ("dark_range", self.dark_range, Self::DARK_RANGE),
            ("peak", self.peak, Self::PEAK),
            ("balance_k", self.balance_k, Self::BALANCE_K),
            ("spikes", self.spikes, Self::SPIKES),
        ])
    }

    /// Whether exposure is fixed whatever the mode.
    pub fn is_pinned(&self) -> bool {
        self.pinned || self.ev.is_some()
    }

    /// Whether the scene is to be drawn as a composite and not in physical light.
    pub fn is_enhanced(&self) -> bool {
        self.mode == Mode::Enhanced && !self.is_pinned()
    }

    /// `rate`, or 0 while held.
    pub fn adaptation_rate(&self) -> f64 {
        if self.hold { 0.0 } else { self.rate }
    }

    /// The exposure value, if it is pinned or manual.
    pub fn fixed_ev(&self, lens: &Lens) -> Option<f64> {
        self.ev.or((self.pinned || self.mode == Mode::Manual).then(|| lens.ev()))
    }

    /// Pinned shots are instruments, and get better corrected glass.
    pub(super) fn glass(&self) -> Glass {
        match self.is_pinned() {
            true => Glass { iris_rotation_deg: 0.0, vignette_correction: 0.85, lateral_px: 0.12 },
            false => Glass { iris_rotation_deg: 10.0, vignette_correction: 0.6, lateral_px: 0.25 },
        }
    }
}

/// The flaws of a lens that no dial sets.
pub(super) struct Glass {
    pub iris_rotation_deg: f64,
    /// How much of the natural cos⁴ falloff is made good.
    pub vignette_correction: f64,
    /// How far red lies from green at the corners.
    pub lateral_px: f64,
}
