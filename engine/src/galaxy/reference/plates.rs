//! Pictures made by the reference, with no camera between the field and the numbers.

use glam::{DVec3, UVec2};
use rayon::prelude::*;

use super::{Ray, RayOptions};
use crate::camera::{Camera, Projection};
use crate::galaxy::Field;

/// The radiance below which the plates' stretch is linear.
pub const STRETCH_SOFTENING_NW: f64 = 10.0;
/// The radiance that the stretch takes to white.
pub const STRETCH_WHITE_NW: f64 = 20_000.0;

/// One picture's radiance, row by row from the top. Green is V in nW m⁻² sr⁻¹.
#[derive(Clone, Debug, PartialEq)]
pub struct Plate {
    /// The view, then the population if there is only one.
    pub name: String,
    /// Where it was taken from.
    pub camera: Camera,
    /// Its pixels.
    pub radiance_nw: Vec<DVec3>,
}

/// 30 kpc above the centre, with +x to the right.
pub fn face_on() -> Camera {
    let projection = Projection::Perspective { fov_rad: 90_f64.to_radians() };
    Camera::looking(DVec3::Y * 30_000.0, DVec3::NEG_Y, DVec3::NEG_Z, projection)
}

/// In the plane, 40 kpc from the centre, with +x to the right.
pub fn edge_on() -> Camera {
    let projection = Projection::Perspective { fov_rad: 55_f64.to_radians() };
    Camera::looking(DVec3::Z * 40_000.0, DVec3::NEG_Z, DVec3::Y, projection)
}

/// A ray through the centre of every pixel, row by row from the top.
pub fn trace(field: &Field, camera: &Camera, size: UVec2, options: &RayOptions) -> Vec<Ray> {
    (0..size.y)
        .into_par_iter()
        .flat_map_iter(|row| trace_row(field, camera, size, row, options))
        .collect()
}

fn trace_row(
    field: &Field,
    camera: &Camera,
    size: UVec2,
    row: u32,
    options: &RayOptions,
) -> impl Iterator<Item = Ray> {
    (0..size.x).map(move |column| {
        let uv = (UVec2::new(column, row).as_dvec2() + 0.5) / size.as_dvec2();
        let direction = camera.ray(uv, size);
        direction.map_or_else(Ray::default, |toward| field.ray(camera.position_pc, toward, options))
    })
}

/// The face-on, edge-on and all-sky plates, then each population alone, face-on, behind all the
/// dust. Each is filtered to its pixels.
pub fn expose(field: &Field, size: UVec2) -> Vec<Plate> {
    let all_sky = Camera::looking(field.sun_pc(), DVec3::X, DVec3::Y, Projection::Panorama);
    let mut plates = Vec::new();
    for (name, camera) in [("edge-on", edge_on()), ("all-sky", all_sky), ("face-on", face_on())] {
        let pixel_angle_rad = camera.pixel_angle_rad(size.y);
        let rays =
            trace(field, &camera, size, &RayOptions { pixel_angle_rad, ..Default::default() });
        let radiance_nw = rays.iter().map(Ray::radiance_nw).collect();
        plates.push(Plate { name: name.to_owned(), camera, radiance_nw });
        if camera == face_on() {
            plates.extend(field.populations().iter().enumerate().map(|(index, kind)| Plate {
                name: format!("{name}-{}", kind.name),
                camera,
                radiance_nw: rays.iter().map(|ray| ray.population_radiance_nw[index]).collect(),
            }));
        }
    }
    plates
}

impl Plate {
    /// 8-bit sRGB codes of asinh(radiance / softening) / asinh(white / softening), per channel.
    pub fn stretched_srgb(&self) -> Vec<u8> {
        let white = libm::asinh(STRETCH_WHITE_NW / STRETCH_SOFTENING_NW);
        let code = |radiance_nw: f64| {
            let linear = (libm::asinh(radiance_nw / STRETCH_SOFTENING_NW) / white).min(1.0);
            // IEC 61966-2-1.
            let encoded = match linear <= 0.003_130_8 {
                true => 12.92 * linear,
                false => 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055,
            };
            (255.0 * encoded).round() as u8
        };
        self.radiance_nw.iter().flat_map(|pixel| pixel.to_array().map(code)).collect()
    }
}
