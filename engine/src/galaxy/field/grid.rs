//! Volumes of texels, filtered as the GPU filters them.

use std::ops::{Add, Mul};

use glam::{DVec3, UVec3};

/// The coordinates of a texel, with x varying fastest.
pub(super) fn texel_at(index: usize, size: UVec3) -> UVec3 {
    let index = index as u32;
    UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y))
}

/// The inverse of [`texel_at`].
pub(super) fn index_of(texel: UVec3, size: UVec3) -> usize {
    ((texel.z * size.y + texel.y) * size.x + texel.x) as usize
}

/// Blends the values at a cell's corners, each named by three noughts or ones.
#[inline]
pub(super) fn blend<T: Add<Output = T> + Mul<f32, Output = T>>(
    inside: glam::Vec3,
    corner: impl Fn(UVec3) -> T,
) -> T {
    let mix = |a: T, b: T, share: f32| a * (1.0 - share) + b * share;
    let edge = |y, z| mix(corner(UVec3::new(0, y, z)), corner(UVec3::new(1, y, z)), inside.x);
    let face = |z| mix(edge(0, z), edge(1, z), inside.y);
    mix(face(0), face(1), inside.z)
}

/// Linear filtering, clamped to the edge, at coordinates from 0 to 1.
pub(super) fn filtered<T: Add<Output = T> + Mul<f32, Output = T>>(
    uvw: DVec3,
    size: UVec3,
    texel: impl Fn(usize) -> T,
) -> T {
    let among = (uvw * size.as_dvec3() - 0.5).clamp(DVec3::ZERO, (size - 1).as_dvec3());
    let first = among.as_uvec3();
    let inside = (among - first.as_dvec3()).as_vec3();
    blend(inside, |corner| texel(index_of((first + corner).min(size - 1), size)))
}

/// Sharpens along the axis whose `count` texels lie `stride` apart, wrapping at its ends.
pub(in crate::galaxy) fn sharpened(values: &[f32], stride: usize, count: usize) -> Vec<f32> {
    /// Linear filtering blurs by a twelfth of the second difference, so that much is taken out.
    const SHARPENING: f32 = 1.0 / 12.0;
    let mut result = Vec::with_capacity(values.len());
    for block in values.chunks(stride * count) {
        let neighbour = |offset: usize| block[offset..].iter().chain(&block[..offset]);
        let around = neighbour(stride).zip(neighbour(block.len() - stride));
        result.extend(
            block
                .iter()
                .zip(around)
                .map(|(here, (next, previous))| here - SHARPENING * (next + previous - 2.0 * here)),
        );
    }
    result
}
