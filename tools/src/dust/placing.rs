//! Which shells a direction's dust goes on. The sky cannot say, so this is the model's part.

use glam::{DVec2, DVec3};
use starlens_engine::galaxy::Field;
use starlens_engine::galaxy::field::local_dust::{LATITUDE_SINE, direction, radius_pc};
use starlens_engine::galaxy::field::perlin;
use starlens_engine::galaxy::field::record::Cloud;

use super::sightlines::PerShell;

/// Dust keeps within about this height of the midplane.
const LAYER_PC: f64 = 95.0;
/// It thickens toward the galaxy's centre by e in this length.
const DISK_LENGTH_PC: f64 = 4500.0;
/// The Local Bubble's wall.
const BUBBLE_PC: f64 = 170.0;
/// A cloud that stands out in the sky is seldom much farther than this.
const CLOUD_DISTANCE_PC: f64 = 700.0;
/// A cloud stands near enough that what it cannot hide is under this share of the real sky.
const MOST_FOREGROUND: f64 = 0.6;
/// The width of the picture of turbulence that breaks each shell up.
const TILE_PC: f64 = 450.0;
/// The wavelength of the lumps that neighbouring shells share.
const LUMP_PC: f64 = 210.0;

/// What is known or assumed of each shell in one direction.
pub struct Prospects {
    /// ln of the dust that a smooth disk would put there.
    disk: PerShell,
    /// Turbulence about that, in ln.
    lumps: PerShell,
    /// How far inside a cloud of measured distance it is, from 0 to 1.
    measured: PerShell,
}

impl Prospects {
    /// `texel_rad` is the width of a texel of the shells' maps.
    pub fn at(field: &Field, known: &[Cloud], uv: DVec2, texel_rad: f64) -> Self {
        let (outward, tau) = (direction(uv), std::f64::consts::TAU);
        let disk = |shell| {
            let (distance_pc, at_pc) =
                (radius_pc(shell), field.sun_pc() + outward * radius_pc(shell));
            let heights = (at_pc.y - field.midplane_pc(DVec2::new(at_pc.x, at_pc.z))) / LAYER_PC;
            distance_pc.ln() - heights.hypot(1.0) - at_pc.length() / DISK_LENGTH_PC
                + (distance_pc / BUBBLE_PC).min(1.0).ln() * 4.0
        };
        let lumps = |shell| {
            let tiles = (tau * radius_pc(shell) / TILE_PC).round();
            let around = DVec2::new(uv.x, uv.y * 2.0 * LATITUDE_SINE / tau) * tiles;
            let shift = DVec2::new(0.7549, 0.5698) * shell as f64;
            let turbulence = field.veil_picture(around + shift, texel_rad * tiles / tau);
            turbulence.max(1e-3).ln() + 4.0 * perlin(outward * radius_pc(shell) / LUMP_PC)
        };
        let measured = |shell| {
            let uvw_pc = DVec3::new(outward.x, -outward.z, outward.y) * radius_pc(shell);
            let inside = |cloud: &Cloud| {
                let sigma_pc = cloud.sigma_uvw_pc.max(DVec3::splat(0.1 * radius_pc(shell)));
                (-((uvw_pc - cloud.centre_uvw_pc) / sigma_pc).length_squared() / 4.0).exp()
            };
            known.iter().map(inside).fold(0.0, f64::max)
        };
        use std::array::from_fn;
        Self { disk: from_fn(disk), lumps: from_fn(lumps), measured: from_fn(measured) }
    }

    /// Each shell's share of the dust that dims the sky broadly.
    pub fn haze(&self) -> PerShell {
        shares(|shell| self.disk[shell] + 0.5 * self.lumps[shell])
    }

    /// Each shell's share of the clouds that must darken the sky to `darkest_nw`.
    pub fn clouds(&self, floors_nw: &PerShell, darkest_nw: f64) -> PerShell {
        shares(|shell| {
            let too_far = (floors_nw[shell] / (MOST_FOREGROUND * darkest_nw)).ln().max(0.0);
            self.disk[shell] + self.lumps[shell] + 7.0 * self.measured[shell]
                - radius_pc(shell) / CLOUD_DISTANCE_PC
                - 8.0 * too_far
        })
    }
}

fn shares(ln_weight: impl Fn(usize) -> f64) -> PerShell {
    let weights: PerShell = std::array::from_fn(|shell| ln_weight(shell).exp());
    let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    weights.map(|weight| weight / total)
}
