//! One object's light and dust in its own axes, and the f64 ray through them.
//! `shaders-glsl/galaxy/deep_sky.glsl` is the GPU twin.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use glam::{DMat3, DVec2, DVec3, DVec4, UVec3, Vec4};
use xxhash_rust::xxh3::xxh3_64;

use super::noise::noise;
use super::record::{Glow, Object, Profile};
use super::{cloud, disc, rgb};
use crate::galaxy::field::grid::filtered;
use crate::sensor::blackbody_rgb;

/// A disc is followed to this many scale heights.
const DISC_REACH_HEIGHTS: f64 = 4.0;
/// A disc's dust is this much thinner than its light.
const DUST_THINNING: f64 = 0.6;
/// A glow is followed to this many of its widest Gaussian's widths.
const GLOW_REACH_SIGMAS: f64 = 4.5;
/// Red, green and blue extinction over V, for an object's own dust.
const REDDENING: DVec3 = DVec3::new(0.8, 1.0, 1.28);

/// A glow as four nested Gaussians.
#[derive(Debug)]
pub(super) struct Gaussians {
    pub centre_pc: DVec3,
    pub radii_from_pc: DMat3,
    /// In half-light radii.
    pub sigmas: DVec4,
    pub shares: DVec4,
    /// Its share of the object's light, in RGB.
    pub light: DVec3,
}

/// A painted disc or cloud.
#[derive(Debug)]
pub(super) struct Body {
    pub size: UVec3,
    /// Green averages 1.
    pub texels: Vec<Vec4>,
    pub half_box_pc: DVec3,
    /// A disc's scale height. A cloud has none.
    pub height_pc: Option<f64>,
    /// Turns a texel into a share of the light, and optical depth, per pc³ and per pc.
    pub density: DVec2,
}

/// An object whose light adds to 1 before its own dust.
#[derive(Debug)]
pub(super) struct Volume {
    pub glows: Vec<Gaussians>,
    pub body: Option<Body>,
    /// Nothing lies farther from its centre.
    pub reach_pc: f64,
    /// Scales it so that it sends the Sun a light of 1, of its stated colour.
    pub balance: DVec3,
}

impl Gaussians {
    fn new(glow: &Glow) -> Self {
        // Each mixture is seen to hold half its light within a radius of 1.
        let (sigmas, shares) = match glow.profile {
            Profile::Flat => ([0.6, 0.75, 0.95, 1.2], [0.15, 0.35, 0.35, 0.15]),
            Profile::Exponential => ([0.12, 0.33, 0.69, 1.28], [0.008, 0.095, 0.422, 0.475]),
            Profile::Peaked => ([0.06, 0.22, 0.68, 1.9], [0.03, 0.15, 0.39, 0.43]),
        };
        let turn = DMat3::from_rotation_z(-glow.angle_deg.to_radians());
        Self {
            centre_pc: glow.at_pc,
            radii_from_pc: DMat3::from_diagonal(glow.radii_pc.recip()) * turn,
            sigmas: sigmas.into(),
            shares: shares.into(),
            light: glow.share * rgb(glow.colour).as_dvec3(),
        }
    }

    /// The light per pc² that lies along a ray's line before a distance.
    fn column_before(&self, from_pc: DVec3, direction: DVec3, distance_pc: f64) -> DVec3 {
        let offset = self.radii_from_pc * (from_pc - self.centre_pc);
        let (heading, speed) = (self.radii_from_pc * direction).normalize_and_length();
        let (miss2, past) = (offset.cross(heading).length_squared(), offset.dot(heading));
        let column = |sigma: f64| {
            let before = libm::erfc(-(past + speed * distance_pc) * FRAC_1_SQRT_2 / sigma) / 2.0;
            before * libm::exp(-miss2 / (2.0 * sigma * sigma)) / (TAU * sigma * sigma)
        };
        let scale = self.radii_from_pc.determinant() / speed;
        self.light * (scale * self.sigmas.map(column).dot(self.shares))
    }
}

impl Body {
    fn new(object: &Object) -> Option<Self> {
        let seed = xxh3_64(object.name.as_bytes());
        let (size, mut texels, radius_pc, height_pc) = match (&object.disc, &object.cloud) {
            (Some(it), _) => (disc::SIZE, disc::paint(it, seed), it.radius_pc, Some(it.height_pc)),
            (_, Some(it)) => (cloud::SIZE, cloud::paint(it, seed), it.radius_pc, None),
            _ => return None,
        };
        let mean = texels.iter().map(|texel| f64::from(texel.y)).sum::<f64>() / texels.len() as f64;
        let scale = glam::Vec3::splat(1.0 / mean.max(1e-20) as f32).extend(1.0);
        texels.iter_mut().for_each(|texel| *texel *= scale);
        let (half_depth_pc, light_path_pc, dust_path_pc) = match height_pc {
            Some(height) => {
                (DISC_REACH_HEIGHTS * height, 2.0 * height, 2.0 * DUST_THINNING * height)
            }
            None => (radius_pc, 2.0 * radius_pc, radius_pc),
        };
        let light = object.body_share() / (4.0 * radius_pc * radius_pc * light_path_pc);
        Some(Self {
            size,
            texels,
            half_box_pc: DVec3::new(radius_pc, radius_pc, half_depth_pc),
            height_pc,
            density: DVec2::new(light, 1.0 / dust_path_pc),
        })
    }

    pub fn texel_pc(&self) -> f64 {
        2.0 * self.half_box_pc.x / f64::from(self.size.x)
    }

    /// Light per pc³ and V optical depth per pc.
    fn at(&self, position_pc: DVec3) -> (DVec3, f64) {
        // Noise wrinkles the texels, which gives detail below their size.
        let mut texels = (position_pc / self.texel_pc()).as_vec3();
        texels.z *= if self.height_pc.is_some() { 0.0 } else { 1.0 };
        let wrinkle = 1.1 * noise(0.4 * texels) + 0.6 * noise(1.1 * texels);
        let moved_pc = position_pc + wrinkle.truncate().as_dvec3() * self.texel_pc();
        let uvw = 0.5 + 0.5 * moved_pc / self.half_box_pc;
        let texel = filtered(uvw, self.size, |index| self.texels[index]).as_dvec4();
        let profile = self.height_pc.map_or(DVec2::ONE, |height_pc| {
            let heights = position_pc.z / height_pc / DVec2::new(1.0, DUST_THINNING);
            heights.map(|height| libm::cosh(height).powi(-2))
        });
        let density = self.density * profile;
        (texel.truncate() * density.x, texel.w * density.y)
    }

    /// Where a ray enters and leaves the box. A miss leaves before it enters.
    fn clip(&self, from_pc: DVec3, direction: DVec3) -> (f64, f64) {
        let per_pc = direction.map(|part| if part.abs() < 1e-15 { 1e15 } else { 1.0 / part });
        let (middle_pc, half_pc) = (-from_pc * per_pc, self.half_box_pc * per_pc.abs());
        ((middle_pc - half_pc).max_element().max(0.0), (middle_pc + half_pc).min_element())
    }
}

impl Volume {
    pub fn new(object: &Object) -> Self {
        let glows: Vec<Gaussians> = object.glows.iter().map(Gaussians::new).collect();
        let body = Body::new(object);
        let glow_reaches = glows.iter().zip(&object.glows).map(|(gaussians, glow)| {
            glow.at_pc.length()
                + GLOW_REACH_SIGMAS * gaussians.sigmas.w * glow.radii_pc.max_element()
        });
        let body_reach = body.as_ref().map(|body| body.half_box_pc.length());
        let reach_pc = glow_reaches.chain(body_reach).fold(0.0, f64::max);
        let mut volume = Self { glows, body, reach_pc, balance: DVec3::ONE };
        let sent = volume.light_sent(object.axes().transpose() * object.heliocentric_pc());
        // A cloud is cut to a sphere, which a lobe in a corner of its box may miss.
        if sent.y <= 0.0 {
            tracing::warn!("{} is dark: move its lobes within its `radius_pc`", object.name);
            return volume;
        }
        let colour = object.temperature_k.map_or(sent, blackbody_rgb);
        volume.balance = colour / colour.y / sent;
        volume
    }

    /// The light that escapes its own dust toward an eye from which its centre lies at `away_pc`.
    fn light_sent(&self, away_pc: DVec3) -> DVec3 {
        const RAYS: u32 = 900;
        let mut light: DVec3 = self.glows.iter().map(|glow| glow.light).sum();
        let Some(body) = &self.body else { return light };
        let sum: DVec3 = body.texels.iter().map(|texel| texel.truncate().as_dvec3()).sum();
        let body_share = 1.0 - light.y;
        light += sum * (body_share / sum.y.max(1e-20));

        let (mut dimmed, mut clear) = (DVec3::ZERO, DVec3::ZERO);
        let direction = away_pc.normalize();
        let (across, up) = match body.height_pc.is_some() && direction.z.abs() > 0.1 {
            true => (DVec3::X, DVec3::Y),
            false => direction.any_orthonormal_pair(),
        };
        for offset in sunflower(RAYS) {
            let radius = offset.length();
            let through_pc = (across * offset.x + up * offset.y) * body.half_box_pc.x;
            let from_pc = through_pc - direction * 2.0 * self.reach_pc;
            let [with_dust, without] = self.columns(from_pc, direction, 2.0);
            (dimmed, clear) = (dimmed + radius * with_dust, clear + radius * without);
        }
        light * ((dimmed + 1e-300) / (clear + 1e-300)).max(DVec3::splat(1e-3))
    }

    /// The light per pc² along a ray, behind its own dust and without it. Steps are `fineness`
    /// times a texel, or a quarter of a disc's height.
    pub fn columns(&self, from_pc: DVec3, direction: DVec3, fineness: f64) -> [DVec3; 2] {
        let glow_before = |distance_pc| -> DVec3 {
            self.glows.iter().map(|glow| glow.column_before(from_pc, direction, distance_pc)).sum()
        };
        let (mut dimmed, mut transmittance) = (DVec3::ZERO, DVec3::ONE);
        let mut passed = glow_before(0.0);
        let mut clear = glow_before(f64::INFINITY) - passed;
        if let Some(body) = &self.body {
            let (entry_pc, exit_pc) = body.clip(from_pc, direction);
            let mut longest_pc = body.texel_pc();
            if let Some(height_pc) = body.height_pc {
                let level_pc = longest_pc / direction.truncate().length();
                longest_pc = level_pc.min(0.25 * height_pc / direction.z.abs());
            }
            let steps = ((exit_pc - entry_pc) / (fineness * longest_pc)).ceil() as u32;
            let step_pc = (exit_pc - entry_pc) / f64::from(steps);
            for step in 0..steps {
                let middle_pc = entry_pc + (f64::from(step) + 0.5) * step_pc;
                let (light, extinction) = body.at(from_pc + direction * middle_pc);
                let glow = glow_before(middle_pc);
                let depth = REDDENING * (extinction * step_pc);
                let escaping = depth.map(|q| if q > 1e-300 { -libm::expm1(-q) / q } else { 1.0 });
                dimmed += transmittance * (glow - passed + light * step_pc * escaping);
                clear += light * step_pc;
                (passed, transmittance) = (glow, transmittance * (1.0 - escaping * depth));
            }
        }
        [dimmed + transmittance * (glow_before(f64::INFINITY) - passed), clear]
    }
}

/// Points in the unit circle, crowded toward the centre as an object's light is. Each stands for an
/// area in proportion to its radius.
pub(super) fn sunflower(count: u32) -> impl Iterator<Item = DVec2> {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    (0..count).map(f64::from).map(move |index| {
        DVec2::from_angle(GOLDEN_ANGLE * index) * ((index + 0.5) / f64::from(count))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_profile_holds_half_its_light_within_its_radius() {
        for profile in [Profile::Flat, Profile::Exponential, Profile::Peaked] {
            let (radii_pc, at_pc) = (DVec3::new(30.0, 30.0, 7.0), DVec3::ZERO);
            let glow =
                Glow { profile, share: 1.0, colour: [1.0; 2], radii_pc, at_pc, angle_deg: 0.0 };
            let gaussians = Gaussians::new(&glow);
            let ring = |index: u32| {
                let radius_pc = (f64::from(index) + 0.5) * 0.1;
                let from_pc = DVec3::new(radius_pc, 0.0, 0.0);
                gaussians.column_before(from_pc, DVec3::Z, f64::INFINITY).y * TAU * radius_pc * 0.1
            };
            let within = |rings| (0..rings).map(ring).sum::<f64>();
            assert!((within(300) - 0.5).abs() < 0.02, "{profile:?}: {}", within(300));
            assert!((within(3000) - 1.0).abs() < 1e-3);
        }
    }
}
