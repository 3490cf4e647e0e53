//! What can be shown in place of the picture.

use super::{Method, Picture};

/// A diagnostic picture. It is no part of a view, so it is never saved.
///
/// `upscale/inspect.comp` numbers these in the same order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DebugView {
    /// The picture itself.
    #[default]
    Off,
    /// The scene enlarged by one bilinear tap.
    Bilinear,
    /// Velocity after dilation.
    Motion,
    /// The logarithm of depth.
    Depth,
    /// Where history was hidden or off the picture.
    Disocclusion,
    /// How many samples each pixel is worth.
    Age,
    /// Where aliasing protects history.
    Locks,
    /// Pre-exposed brightness, and any change of pre-exposure.
    Exposure,
    /// Where light has changed without moving.
    ShadingChange,
    /// The reactive attachment.
    Reactivity,
}

impl DebugView {
    /// Every view, with its name and how to read it.
    pub const ALL: [(Self, &str, &str); 10] = [
        (Self::Off, "Off", "The picture itself."),
        (Self::Bilinear, "Bilinear", "The scene enlarged by one bilinear tap: the baseline."),
        (
            Self::Motion,
            "Motion",
            "Grey is still. Red grows with motion to the right, green with motion down.",
        ),
        (Self::Depth, "Depth", "White at the near plane, then yellow, red and black at infinity."),
        (Self::Disocclusion, "Disocclusion", "Bright where history was hidden or off the picture."),
        (
            Self::Age,
            "Age",
            "Black for a fresh pixel, through red and yellow to white at 64 samples.",
        ),
        (Self::Locks, "Locks", "Bright where thin features keep their history."),
        (
            Self::Exposure,
            "Exposure",
            "Eight stops either side of mid grey. Red while pre-exposure rises, blue while it falls.",
        ),
        (Self::ShadingChange, "Shading change", "Bright where light has changed without moving."),
        (Self::Reactivity, "Reactivity", "Bright where the scene asks for less history."),
    ];

    /// Whether `picture` has what this view shows. Where it does not, the picture is shown.
    pub fn applies_to(self, picture: Picture) -> bool {
        match self {
            Self::Off => true,
            Self::Bilinear => matches!(picture.method(), Method::Spatial | Method::Temporal),
            _ => picture.is_temporal(),
        }
    }
}
