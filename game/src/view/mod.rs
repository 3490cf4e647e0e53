//! The view record: one type that describes a picture.

mod camera;
mod edits;
mod instruments;
pub(crate) mod keys;
mod link;
mod loading;
mod show;

use serde::{Deserialize, Serialize};
use starlens_engine::camera::Projection;
use starlens_engine::files::BadValue;
use starlens_engine::sensor::{Lens, SensorSettings};
use starlens_engine::upscale::Picture;

pub use self::camera::{CameraView, ProjectionKind};
pub use self::instruments::{Instrument, Instruments};
pub use self::link::is_link;
pub use self::loading::shipped_names;
pub(crate) use self::loading::{named_file, names_in};
pub use self::show::Show;
use crate::universe::stars::StarsView;
use crate::universe::{GalaxyView, Instant};

/// The view that the window opens with.
pub const OPENING: &str = "first-light";

/// The newest format that this build reads.
const FORMAT_VERSION: u32 = 1;

/// So that any view fits a link and a JPEG's comment.
const MOST_DESCRIPTION_LETTERS: usize = 2000;

/// Afternoon over Africa, as seen from the start of the journey.
const DEFAULT_TIME: &str = "2027-05-22T13:00:00Z";

/// A picture: when, from where, through what, and of what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// The format that it is written in.
    pub version: u32,
    /// One line that says what it shows.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The instant shown.
    pub time: Instant,
    /// A point on the journey, 0 to 1, in place of the camera's position.
    pub journey: Option<f64>,
    /// Where the eye is and which way it faces.
    pub camera: CameraView,
    /// Field, aperture, shutter and focus.
    pub lens: Lens,
    /// How light becomes a picture.
    pub sensor: SensorSettings,
    /// Anti-aliasing and upscaling.
    pub picture: Picture,
    /// Which galaxy.
    pub galaxy: GalaxyView,
    /// How many stars are points.
    pub stars: StarsView,
    /// What is drawn.
    pub show: Show,
}

impl Default for View {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            description: String::new(),
            time: DEFAULT_TIME.parse().expect("the default time is well formed"),
            journey: None,
            camera: CameraView::default(),
            lens: Lens::default(),
            sensor: SensorSettings::default(),
            picture: Picture::default(),
            galaxy: GalaxyView::default(),
            stars: StarsView::default(),
            show: Show::default(),
        }
    }
}

impl View {
    /// The camera's projection with the lens's field.
    pub fn projection(&self) -> Projection {
        match self.camera.projection {
            ProjectionKind::Perspective => {
                Projection::Perspective { fov_rad: self.lens.perspective_fov_rad() }
            }
            ProjectionKind::Fisheye => Projection::Fisheye { fov_rad: self.lens.fisheye_fov_rad() },
            ProjectionKind::Panorama => Projection::Panorama,
        }
    }

    /// Refuses, by key, a value that no picture could have.
    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::check_range("journey", self.journey.unwrap_or(0.0), 0.0, 1.0)?;
        let letters = self.description.chars().count();
        if letters > MOST_DESCRIPTION_LETTERS {
            let remedy = format!("Shorten it to {MOST_DESCRIPTION_LETTERS}.");
            return Err(BadValue::new("description", format!("has {letters} letters"), remedy));
        }
        let is_perspective = self.camera.projection == ProjectionKind::Perspective;
        let tables = [
            ("camera", self.camera.validate()),
            ("lens", self.lens.validate()),
            ("lens", if is_perspective { self.lens.validate_perspective() } else { Ok(()) }),
            ("sensor", self.sensor.validate()),
            ("picture", self.picture.validate()),
            ("galaxy", self.galaxy.validate()),
            ("stars", self.stars.validate()),
            ("show", self.show.validate()),
        ];
        tables.into_iter().try_for_each(|(table, checked)| checked.map_err(|bad| bad.within(table)))
    }

    /// A file that reads back as this view.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("every part of a view has a TOML form")
    }

    pub(crate) fn to_table(&self) -> toml::Table {
        toml::Table::try_from(self).expect("every part of a view has a TOML form")
    }
}
