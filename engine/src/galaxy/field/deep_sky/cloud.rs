//! Paints a nebula: lobes of gas and dust, stirred by turbulence and drawn into sheets.

use glam::{Mat3, UVec3, Vec3, Vec4};
use rayon::prelude::*;

use super::noise::{ease, fractal, ridge, uniforms};
use super::record::{Cloud, Lobe, LobeKind};
use super::{HYDROGEN, rgb};
use crate::galaxy::field::grid::texel_at;

/// The volume's size.
pub(super) const SIZE: UVec3 = UVec3::splat(64);

/// A lobe, in radii of its cloud.
struct Placed {
    kind: LobeKind,
    centre: Vec3,
    to_unit_ball: Mat3,
    /// Light or optical depth per radius of the cloud.
    density: f32,
    colour: Vec3,
}

/// Light in RGB, to any scale, and V optical depth per radius of the cloud.
pub(super) fn paint(cloud: &Cloud, seed: u64) -> Vec<Vec4> {
    let place = |lobe: &Lobe| {
        let radii = (lobe.radii_pc / cloud.radius_pc).as_vec3();
        let turn = Mat3::from_rotation_z(-(lobe.angle_deg as f32).to_radians());
        Placed {
            kind: lobe.kind,
            centre: (lobe.at_pc / cloud.radius_pc).as_vec3(),
            to_unit_ball: Mat3::from_diagonal(radii.recip()) * turn,
            density: lobe.weight as f32 / (2.0 * radii.z),
            colour: rgb(lobe.colour.unwrap_or(HYDROGEN)),
        }
    };
    let lobes: Vec<Placed> = cloud.lobes.iter().map(place).collect();
    let shift = uniforms(seed, 0).truncate() * 16.0;
    (0..SIZE.element_product() as usize)
        .into_par_iter()
        .map(|index| {
            let place = (texel_at(index, SIZE).as_vec3() + 0.5) * (2.0 / SIZE.x as f32) - 1.0;
            voxel(&lobes, cloud.turbulence as f32, place, shift)
        })
        .collect()
}

fn voxel(lobes: &[Placed], turbulence: f32, place: Vec3, shift: Vec3) -> Vec4 {
    let edge = ease((0.98 - place.length()) / 0.22);
    if edge == 0.0 {
        return Vec4::ZERO;
    }
    let coarse = fractal(place * 3.2 + shift, 2, 0.6);
    let fine = fractal(place * 10.0 + shift + 1.2 * coarse.truncate(), 2, 0.6);
    let stirred = place + turbulence * (0.13 * coarse.truncate() + 0.055 * fine.truncate());

    let (mut light, mut dust, mut rim) = (Vec3::ZERO, 0.0, 0.0);
    for lobe in lobes {
        let radius = (lobe.to_unit_ball * (stirred - lobe.centre)).length();
        match lobe.kind {
            _ if radius > 2.2 => {}
            LobeKind::Gas => {
                let body = ease((1.15 - radius) / 0.55) + 0.12 * ease(1.0 - radius / 2.2);
                light += lobe.colour * (lobe.density * body);
            }
            LobeKind::Shell => {
                let wall = ease(1.0 - (radius - 1.0).abs() / 0.3) + 0.08 * ease(1.5 - radius);
                light += lobe.colour * (2.0 * lobe.density * wall);
            }
            LobeKind::Dust => {
                dust += lobe.density * ease((1.15 - radius) / 0.35);
                rim += ease(1.0 - (radius - 1.25).abs() / 0.25);
            }
        }
    }
    // Recombination goes as density squared, so thin sheets give most of the light, and the
    // ionised face of a dark cloud is brightest of all.
    let sheets = ridge(coarse.w + 0.22 * fine.w, 0.055);
    let texture = (0.14 + sheets) * (1.3 * fine.x + 0.9 * coarse.y).exp() * (1.0 + rim.min(1.0));
    // Denser gas shows more of oxygen's green lines.
    let light = light.lerp(Vec3::splat(light.y), 0.22 * sheets) * texture;
    // Globules and strands lie among the gas.
    let strands = 7.0 * turbulence * ease((coarse.z + 0.55 * fine.y - 0.5) / 0.22);
    light.extend(dust * (0.9 * fine.z).exp() + strands) * edge
}
