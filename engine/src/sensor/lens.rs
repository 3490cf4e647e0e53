//! The lens record, and the thin-lens relations that follow from it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::number;
use crate::files::BadValue;

/// The height of the simulated sensor: that of a 35 mm frame.
pub const SENSOR_HEIGHT_MM: f64 = 24.0;

/// A rectilinear lens cannot reach 180°, and is all stretched corners well before.
const WIDEST_RECTILINEAR_DEG: f64 = 170.0;

/// The wavelength at which the eye is most sensitive, rounded.
pub(super) const GREEN_WAVELENGTH_M: f64 = 550e-9;

/// The `[lens]` of a view. It drives field, exposure, defocus, shutter blur and noise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lens {
    /// The vertical field at zoom 1.
    #[serde(deserialize_with = "number::deserialize")]
    pub fov_deg: f64,
    /// Multiplies the focal length.
    #[serde(deserialize_with = "number::deserialize")]
    pub zoom: f64,
    /// Focal length over the width of the iris.
    #[serde(deserialize_with = "number::deserialize")]
    pub f_number: f64,
    /// The distance that is sharp; may be infinite.
    #[serde(deserialize_with = "number::deserialize")]
    pub focus_m: f64,
    /// How long the shutter stays open.
    #[serde(deserialize_with = "number::deserialize")]
    pub shutter_s: f64,
    /// The detector's speed.
    #[serde(deserialize_with = "number::deserialize")]
    pub iso: f64,
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            fov_deg: 65.0,
            zoom: 1.0,
            f_number: 2.8,
            focus_m: f64::INFINITY,
            shutter_s: 1.0 / 60.0,
            iso: 100.0,
        }
    }
}

impl Lens {
    /// The values that `fov_deg` may take. Only a fisheye reaches the top.
    pub const FOV_DEG: RangeInclusive<f64> = 1.0..=360.0;
    /// The values that `zoom` may take.
    pub const ZOOM: RangeInclusive<f64> = 1.0..=8.0;
    /// The values that `f_number` may take.
    pub const F_NUMBER: RangeInclusive<f64> = 1.4..=22.0;
    /// The values that `focus_m` may take.
    pub const FOCUS_M: RangeInclusive<f64> = 0.5..=f64::INFINITY;
    /// The values that `shutter_s` may take.
    pub const SHUTTER_S: RangeInclusive<f64> = 1.0 / 8000.0..=3600.0;
    /// The values that `iso` may take.
    pub const ISO: RangeInclusive<f64> = 25.0..=409_600.0;

    /// Refuses a value beyond its dial.
    pub fn validate(&self) -> Result<(), BadValue> {
        check_ranges([
            ("fov_deg", self.fov_deg, Self::FOV_DEG),
            ("zoom", self.zoom, Self::ZOOM),
            ("f_number", self.f_number, Self::F_NUMBER),
            ("focus_m", self.focus_m, Self::FOCUS_M),
            ("shutter_s", self.shutter_s, Self::SHUTTER_S),
            ("iso", self.iso, Self::ISO),
        ])
    }

    /// Refuses a field too wide for a perspective projection.
    pub fn validate_perspective(&self) -> Result<(), BadValue> {
        if self.fov_deg <= WIDEST_RECTILINEAR_DEG {
            return Ok(());
        }
        let remedy = format!("Use at most {WIDEST_RECTILINEAR_DEG}, or the fisheye projection.");
        Err(BadValue::new("fov_deg", format!("is {}", self.fov_deg), remedy))
    }

    /// The focal length, zoom included.
    pub fn focal_length_mm(&self) -> f64 {
        let half_field = self.fov_deg.min(WIDEST_RECTILINEAR_DEG).to_radians() / 2.0;
        self.zoom * SENSOR_HEIGHT_MM / (2.0 * half_field.tan())
    }

    /// Changes `fov_deg` so that the focal length, at the present zoom, is this.
    pub fn set_focal_length_mm(&mut self, focal_length_mm: f64) {
        let half_field = (self.zoom * SENSOR_HEIGHT_MM / (2.0 * focal_length_mm)).atan();
        self.fov_deg = 2.0 * half_field.to_degrees();
    }

    /// The vertical field of a perspective picture, zoom included.
    pub fn perspective_fov_rad(&self) -> f64 {
        2.0 * (SENSOR_HEIGHT_MM / (2.0 * self.focal_length_mm())).atan()
    }

    /// The angle across a fisheye's circle, zoom included.
    pub fn fisheye_fov_rad(&self) -> f64 {
        self.fov_deg.to_radians() / self.zoom
    }

    /// The exposure value at ISO 100 that these dials amount to.
    pub fn ev(&self) -> f64 {
        (self.f_number.powi(2) / self.shutter_s * 100.0 / self.iso).log2()
    }

    /// Blur diameter in pixels for each dioptre out of focus, in a picture of `rows` rows.
    pub fn blur_px_per_dioptre(&self, rows: u32) -> f64 {
        let focal_length_m = self.focal_length_mm() / 1000.0;
        // A lens forms no image of what is nearer than its focal length; stop at life size.
        let extension = (1.0 - focal_length_m / self.focus_m).max(0.5);
        focal_length_m.powi(2) / (self.f_number * pixel_pitch_m(rows) * extension)
    }

    /// Blur diameter in pixels of a point at this distance: negative when nearer than the focus.
    pub fn blur_px(&self, distance_m: f64, rows: u32) -> f64 {
        self.blur_px_per_dioptre(rows) * (self.focus_m.recip() - distance_m.recip())
    }

    /// The nearest focus at which infinity still blurs by no more than 1.5 pixels.
    pub fn hyperfocal_m(&self, rows: u32) -> f64 {
        let focal_length_m = self.focal_length_mm() / 1000.0;
        focal_length_m.powi(2) / (self.f_number * 1.5 * pixel_pitch_m(rows)) + focal_length_m
    }

    /// The diameter of the first dark ring of diffraction, in pixels.
    pub fn airy_diameter_px(&self, rows: u32) -> f64 {
        2.44 * GREEN_WAVELENGTH_M * self.f_number / pixel_pitch_m(rows)
    }
}

pub(super) fn pixel_pitch_m(rows: u32) -> f64 {
    SENSOR_HEIGHT_MM / 1000.0 / f64::from(rows)
}

pub(super) fn check_ranges<const N: usize>(
    fields: [(&str, f64, RangeInclusive<f64>); N],
) -> Result<(), BadValue> {
    fields.into_iter().try_for_each(|(key, value, range)| {
        BadValue::check_range(key, value, *range.start(), *range.end())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::TomlFile;

    #[test]
    fn the_default_lens_has_the_textbook_figures() {
        let lens = Lens::default();
        assert!((lens.focal_length_mm() - 18.836).abs() < 1e-3);
        assert!((lens.ev() - 8.88).abs() < 5e-3);
        assert!((lens.hyperfocal_m(1520) - 5.37).abs() < 5e-3);
    }

    #[test]
    fn focal_length_and_field_agree_at_any_zoom() {
        let mut lens = Lens { zoom: 4.0, ..Lens::default() };
        lens.set_focal_length_mm(200.0);
        assert!((lens.focal_length_mm() - 200.0).abs() < 1e-9);
        assert!((lens.perspective_fov_rad().to_degrees() - 6.867).abs() < 1e-3);
    }

    #[test]
    fn a_record_takes_numbers_or_typed_text() {
        let text = "f_number = '2,8'\nshutter_s = '1/250'\niso = 400\nfocus_m = inf";
        let lens: Lens = TomlFile::new("view", text).parse().unwrap();
        assert_eq!(lens, Lens { shutter_s: 0.004, iso: 400.0, ..Lens::default() });
        assert_eq!(Lens { shutter_s: 3601.0, ..lens }.validate().unwrap_err().key, "shutter_s");
    }
}
