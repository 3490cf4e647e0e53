//! The player's settings: what holds whatever is being looked at.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use starlens_engine::files::BadValue;
use starlens_engine::gpu::OutputSpace;
use starlens_engine::upscale::Picture;

use crate::controls::{Bindings, Keycaps};
use crate::store::Record;
use crate::universe::stars::StarsView;
use crate::view::View;

/// What dragging with the left button does. The right button does the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LeftDrag {
    /// Turns on the spot, unless it takes hold of the world that the eye is at.
    #[default]
    Look,
    /// Goes round the selection.
    Orbit,
}

/// The file `settings.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The format that it is written in.
    pub version: u32,
    /// Multiplies the display's own scale.
    pub ui_scale: f32,
    /// Whether the window fills its screen.
    pub full_screen: bool,
    /// Whether frames wait for the display.
    pub vsync: bool,
    /// The most frames drawn in a second.
    pub frame_cap_fps: Option<u32>,
    /// The encoding asked of the display.
    pub display: OutputSpace,
    /// What the left button does.
    pub left_drag: LeftDrag,
    /// Whether the window opens where it last closed, and not at Earth.
    pub reopen_last_view: bool,
    /// Whether the newcomer's hint is shown.
    pub hint: bool,
    /// Whether `picture` and `stars` are still being lowered to what this GPU draws fluidly.
    pub measure_quality: bool,
    /// Anti-aliasing and upscaling.
    pub picture: Picture,
    /// How many stars are points.
    pub stars: StarsView,
    /// Keys that the player has changed.
    pub keys: Bindings,
    /// What is printed on the keys.
    pub keycaps: Keycaps,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            ui_scale: 1.0,
            full_screen: false,
            vsync: true,
            frame_cap_fps: None,
            display: OutputSpace::Srgb,
            left_drag: LeftDrag::Look,
            reopen_last_view: false,
            hint: true,
            measure_quality: true,
            picture: Picture::default(),
            stars: StarsView::default(),
            keys: Bindings::default(),
            keycaps: Keycaps::default(),
        }
    }
}

impl Settings {
    /// The values that `ui_scale` may take.
    pub const UI_SCALE: RangeInclusive<f32> = 0.5..=3.0;
    /// The values that `frame_cap_fps` may take.
    pub const FRAME_CAP_FPS: RangeInclusive<u32> = 10..=1000;

    /// `view` with the player's picture and star budget, where it asks for none of its own.
    pub fn suited(&self, view: &View) -> View {
        let usual = View::default();
        View {
            picture: if view.picture == usual.picture { self.picture } else { view.picture },
            stars: if view.stars == usual.stars { self.stars } else { view.stars },
            ..view.clone()
        }
    }
}

impl Record for Settings {
    const VERSION: u32 = 1;

    fn validate(&self) -> Result<(), BadValue> {
        let (least, most) = Self::UI_SCALE.into_inner();
        BadValue::check_range("ui_scale", self.ui_scale, least, most)?;
        let (least, most) = Self::FRAME_CAP_FPS.into_inner();
        BadValue::check_range("frame_cap_fps", self.frame_cap_fps.unwrap_or(most), least, most)?;
        self.picture.validate().map_err(|bad| bad.within("picture"))?;
        self.stars.validate().map_err(|bad| bad.within("stars"))
    }
}
