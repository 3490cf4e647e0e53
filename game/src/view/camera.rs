//! The `[camera]` table of a view.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use starlens_engine::files::BadValue;

/// A little over [`CameraView::FARTHEST_PC`], so that any body can place an eye that has flown there.
const FARTHEST_KM: f64 = 4e19;

/// How directions map to the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProjectionKind {
    /// A pinhole.
    #[default]
    Perspective,
    /// Equidistant, in a circle as tall as the picture.
    Fisheye,
    /// The whole sphere in plate carrée, longitude falling to the right.
    Panorama,
}

/// Where the eye is and which way it faces. With no key set it is at the start of the journey.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CameraView {
    /// Galactocentric.
    pub position_pc: Option<DVec3>,
    /// What an eye at `position_pc` orbits; by default the Sun if that is near, or else the centre.
    pub about_pc: Option<DVec3>,
    /// The star whose system the eye is in, unless that is the Sun.
    pub star: Option<String>,
    /// The body that the eye stays with. With `star` it is one of that star's, or the star itself.
    pub body: Option<String>,
    /// From the body's centre, in galactic axes.
    pub offset_km: Option<DVec3>,
    /// Geodetic latitude of the ground under the eye.
    pub latitude_deg: Option<f64>,
    /// East longitude of the ground under the eye.
    pub longitude_deg: Option<f64>,
    /// Longitude counted east from where it is noon.
    pub from_noon_deg: Option<f64>,
    /// Above that ground.
    pub height_km: Option<f64>,
    /// Whether the eye turns with the ground.
    pub standing: Option<bool>,
    /// A body to face.
    pub toward: Option<String>,
    /// The galactic longitude and latitude to face, with galactic north up.
    pub toward_lb_deg: Option<[f64; 2]>,
    /// The bearing to face, from north through east.
    pub heading_deg: Option<f64>,
    /// How far above the horizontal to face.
    pub pitch_deg: Option<f64>,
    /// Turns the camera counterclockwise about its line of sight.
    pub roll_deg: Option<f64>,
    /// How directions map to the picture.
    pub projection: ProjectionKind,
}

impl CameraView {
    /// The edge of the Local Group.
    pub const FARTHEST_PC: f64 = 1e6;

    /// The keys that give the ground under the eye.
    const GROUND: &[&str] = &["latitude_deg", "longitude_deg", "from_noon_deg", "height_km"];
    /// The keys that give a direction from the local horizon.
    const BEARING: &[&str] = &["heading_deg", "pitch_deg"];
    /// The keys that mean nothing without `body`.
    const BY_BODY: [&[&str]; 3] = [Self::GROUND, Self::BEARING, &["offset_km", "standing"]];

    /// The keys that cannot stand beside `key`, because they answer the same question.
    pub(super) fn rivals(key: &str) -> Vec<&'static str> {
        let mut rivals = match key {
            "position_pc" => [&["body", "star"], Self::BY_BODY.concat().as_slice()].concat(),
            "body" | "star" => vec!["position_pc", "about_pc"],
            "offset_km" => Self::GROUND.to_vec(),
            "longitude_deg" => vec!["from_noon_deg"],
            "from_noon_deg" => vec!["longitude_deg"],
            "toward" => [&["toward_lb_deg"], Self::BEARING].concat(),
            "toward_lb_deg" => [&["toward"], Self::BEARING].concat(),
            "heading_deg" | "pitch_deg" => vec!["toward", "toward_lb_deg"],
            _ => Vec::new(),
        };
        rivals.extend(Self::GROUND.contains(&key).then_some("offset_km"));
        rivals
    }

    /// Whether any key says where the eye is.
    pub fn is_placed(&self) -> bool {
        self.position_pc.is_some() || self.body.is_some() || self.star.is_some()
    }

    /// This camera with its place and direction forgotten.
    pub fn unplaced(&self) -> Self {
        Self { projection: self.projection, ..Self::default() }
    }

    /// Refuses numbers out of range and keys that contradict each other.
    pub fn validate(&self) -> Result<(), BadValue> {
        let largest = |vector: DVec3| {
            vector.to_array().into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
        };
        let bounded = [
            ("position_pc", self.position_pc.map(largest), Self::FARTHEST_PC),
            ("about_pc", self.about_pc.map(largest), Self::FARTHEST_PC),
            ("offset_km", self.offset_km.map(largest), FARTHEST_KM),
            ("latitude_deg", self.latitude_deg, 90.0),
            ("longitude_deg", self.longitude_deg, 360.0),
            ("from_noon_deg", self.from_noon_deg, 360.0),
            ("toward_lb_deg", self.toward_lb_deg.map(|[l, _]| l), 360.0),
            ("toward_lb_deg", self.toward_lb_deg.map(|[_, b]| b), 90.0),
            ("heading_deg", self.heading_deg, 360.0),
            ("pitch_deg", self.pitch_deg, 90.0),
            ("roll_deg", self.roll_deg, 360.0),
        ];
        for (key, value, most) in bounded {
            BadValue::check_range(key, value.unwrap_or(0.0), -most, most)?;
        }
        BadValue::check_range("height_km", self.height_km.unwrap_or(1.0), 0.001, FARTHEST_KM)?;

        if self.about_pc.is_some() && self.position_pc.is_none() {
            return Err(BadValue::new("about_pc", "needs `camera.position_pc`", "Place the eye."));
        }

        let given = toml::Table::try_from(self).expect("a camera has a TOML form");
        for key in given.keys() {
            if let Some(rival) = Self::rivals(key).into_iter().find(|key| given.contains_key(*key))
            {
                let cause = format!("contradicts `camera.{rival}`");
                return Err(BadValue::new(key, cause, "Keep one of the two."));
            }
            let has_body = self.body.is_some() || self.star.is_some();
            if !has_body && Self::BY_BODY.concat().contains(&key.as_str()) {
                return Err(BadValue::new(key, "needs `camera.body`", "Name a body."));
            }
        }
        Ok(())
    }
}
