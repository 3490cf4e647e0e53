//! Where a population's stars or a layer's dust lie: a product of optional factors.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Column;

/// A relative density. Each factor that is present multiplies `weight`.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    /// Its strength beside the other populations, or the other dust layers.
    pub weight: f64,
    /// Falls with radius.
    pub disk: Option<Disk>,
    /// Falls with distance from a bar's centre.
    pub bar: Option<Bar>,
    /// Falls with distance from the galaxy's centre.
    pub spheroid: Option<Spheroid>,
    /// Falls with height.
    pub sheet: Option<Sheet>,
    /// Follows a map.
    pub map: Option<Modulation>,
    /// Whether it fades at the field's rim.
    #[serde(default = "yes")]
    pub rim: bool,
}

/// An exponential in radius, 1 at the Sun's.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Disk {
    /// The scale length.
    pub length_pc: f64,
    /// Rounds off the cusp on the axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub core_pc: Option<f64>,
}

/// exp(−(u⁴ + v⁴)^¼ − (R / cutoff)⁴), with u and v in scale lengths along and across the bar.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Bar {
    /// The scale length along it.
    pub length_pc: f64,
    /// The scale length across it.
    pub width_pc: f64,
    /// A scale height that joins u and v in the sum, for a boxy bulge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height_pc: Option<f64>,
    /// The azimuth of its near end.
    pub angle_deg: f64,
    /// The radius at which it ends.
    pub cutoff_pc: f64,
}

/// A power law in core + flattened distance from the centre, 1 at the Sun's radius.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Spheroid {
    /// Softens the centre.
    pub core_pc: f64,
    /// The polar over the equatorial radius.
    pub flattening: f64,
    /// Minus the power.
    pub slope: f64,
}

/// A height profile, 1 in the midplane unless it flares.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    /// The scale height.
    pub height_pc: f64,
    /// Its form.
    #[serde(default)]
    pub profile: Profile,
    /// Thickens it outward, keeping its column.
    pub flare: Option<Flare>,
    /// Whether height is measured from the warped midplane.
    #[serde(default = "yes")]
    pub warped: bool,
}

/// The form of a sheet, in height h over scale height H.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// exp(−h/H).
    #[default]
    Exponential,
    /// sech²(h/H).
    Sech2,
}

/// Adds `height_pc` × (R / `at_radius_pc`)^`power` to a scale height.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Flare {
    /// What it adds at `at_radius_pc`.
    pub height_pc: f64,
    /// Where it adds `height_pc`.
    pub at_radius_pc: f64,
    /// How it grows.
    pub power: f64,
}

/// `base` + `gain` × a map.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Modulation {
    /// One of the record's maps.
    pub name: String,
    /// The factor where the map is 0.
    pub base: f64,
    /// What a unit of the map adds.
    pub gain: f64,
    /// The map's place in the record, found on loading.
    #[serde(skip)]
    pub(crate) index: usize,
}

fn yes() -> bool {
    true
}

impl Shape {
    /// Its sheet, if that is thin enough to be sampled as finely as the dust.
    pub(crate) fn thin_sheet(&self) -> Option<Sheet> {
        const THIN_BELOW_PC: f64 = 160.0;
        self.sheet.filter(|sheet| sheet.height_pc < THIN_BELOW_PC)
    }

    /// The relative density at height `y_pc` in a column. `march::source` writes its GLSL twin.
    pub(super) fn at(&self, column: &Column, y_pc: f64) -> f64 {
        let (radius_pc, sun_radius_pc) = (column.radius_pc, column.field.record.sun.radius_pc);
        let mut factor = self.weight * if self.rim { column.rim } else { 1.0 };
        let mut exponent = 0.0;
        if let Some(disk) = self.disk {
            exponent +=
                (disk.rounded_pc(sun_radius_pc) - disk.rounded_pc(radius_pc)) / disk.length_pc;
        }
        if let Some(bar) = self.bar {
            let [along, across] = bar.axes_per_pc().map(|axis| fourth(axis.dot(column.xz_pc)));
            let up = bar.height_pc.map_or(0.0, |height_pc| fourth(y_pc / height_pc));
            exponent -= (along + across + up).sqrt().sqrt() + fourth(radius_pc / bar.cutoff_pc);
        }
        if let Some(Spheroid { core_pc, flattening, slope }) = self.spheroid {
            let distance_pc = DVec2::new(radius_pc, y_pc / flattening).length();
            exponent -= slope * libm::log((core_pc + distance_pc) / (core_pc + sun_radius_pc));
        }
        if let Some(sheet) = self.sheet {
            let scale_pc = sheet.height_at_pc(radius_pc);
            let midplane_pc = if sheet.warped { column.midplane_pc } else { 0.0 };
            let heights = (y_pc - midplane_pc).abs() / scale_pc;
            factor *= sheet.height_pc / scale_pc;
            match sheet.profile {
                Profile::Exponential => exponent -= heights,
                Profile::Sech2 => {
                    let fall = libm::exp(-2.0 * heights);
                    factor *= 4.0 * fall / ((1.0 + fall) * (1.0 + fall));
                }
            }
        }
        if let Some(map) = &self.map {
            factor *= map.base + map.gain * column.maps[map.index];
        }
        factor * libm::exp(exponent)
    }
}

impl Disk {
    pub(crate) fn rounded_pc(&self, radius_pc: f64) -> f64 {
        self.core_pc.map_or(radius_pc, |core_pc| DVec2::new(radius_pc, core_pc).length())
    }
}

impl Bar {
    /// Dotted with (x, z), these give scale lengths along and across the bar.
    pub(crate) fn axes_per_pc(&self) -> [DVec2; 2] {
        let along = toward_azimuth(self.angle_deg);
        [along / self.length_pc, along.perp() / self.width_pc]
    }
}

impl Sheet {
    /// The scale height at a radius.
    pub(crate) fn height_at_pc(&self, radius_pc: f64) -> f64 {
        let flare_pc =
            |flare: Flare| flare.height_pc * libm::pow(radius_pc / flare.at_radius_pc, flare.power);
        self.height_pc + self.flare.map_or(0.0, flare_pc)
    }
}

/// The unit (x, z) at an azimuth: 0 at the Sun, rising with rotation.
pub fn toward_azimuth(azimuth_deg: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(azimuth_deg.to_radians());
    DVec2::new(-cos, -sin)
}

fn fourth(x: f64) -> f64 {
    (x * x) * (x * x)
}
