//! Rings: zones of particles in a body's equatorial plane.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, FloatExt};
use half::f16;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::check_channels;
use crate::files::BadValue;

const MOST_ZONES: usize = 256;

/// The `rings` of a body. Most bodies' have no zones.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rings {
    /// The particles' colour in linear Rec.709.
    pub colour: DVec3,
    /// From the inside out, with gaps between them where there are gaps.
    pub zones: Vec<RingZone>,
}

/// One band of a ring system.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RingZone {
    /// Its inner and outer edge.
    pub radii_km: [f64; 2],
    /// Normal optical depth at each edge.
    pub depth: [f64; 2],
    /// How bright it would be at zero phase if it were opaque, as a share of a white surface.
    pub albedo: f64,
}

impl Default for Rings {
    fn default() -> Self {
        Self { colour: DVec3::ONE, zones: Vec::new() }
    }
}

impl Rings {
    /// Ring particles' brightness falls by e over this phase angle.
    pub(super) const PHASE_SCALE_RAD: f64 = 0.95;

    /// The width of [`Self::profile`]'s finest mip.
    pub(super) const PROFILE_TEXELS: u32 = 8192;

    /// Refuses zones that overlap or are out of order.
    pub fn validate(&self) -> Result<(), BadValue> {
        check_channels("colour", self.colour, 0.0, 4.0)?;
        if self.zones.len() > MOST_ZONES {
            let cause = format!("has more than {MOST_ZONES} rows");
            return Err(BadValue::new("zones", cause, "Merge some."));
        }
        let mut reached_km = 0.001;
        for (row, zone) in self.zones.iter().enumerate() {
            let [inner_km, outer_km] = zone.radii_km;
            BadValue::check_ranges(&[
                ("radii_km", inner_km, reached_km, 1e8),
                ("radii_km", outer_km, inner_km + 0.001, 1e8),
                ("depth", zone.depth[0], 0.0, 10.0),
                ("depth", zone.depth[1], 0.0, 10.0),
                ("albedo", zone.albedo, 0.0, 1.5),
            ])
            .map_err(|bad| bad.within(format!("zones.{row}")))?;
            reached_km = outer_km;
        }
        Ok(())
    }

    /// The innermost and outermost edges, if there are rings.
    pub fn span_km(&self) -> Option<[f64; 2]> {
        Some([self.zones.first()?.radii_km[0], self.zones.last()?.radii_km[1]])
    }

    /// Normal optical depth at a distance from the centre.
    pub(super) fn depth_at(&self, radius_km: f64) -> f64 {
        let holds = |zone: &&RingZone| (zone.radii_km[0]..zone.radii_km[1]).contains(&radius_km);
        self.zones.iter().find(holds).map_or(0.0, |zone| zone.depth_at(radius_km))
    }

    /// Opacity face on, and albedo times that, across a span of radii, with every mip.
    pub(super) fn profile(&self, [inner_km, outer_km]: [f64; 2]) -> Vec<[f16; 2]> {
        let texel_km = (outer_km - inner_km) / f64::from(Self::PROFILE_TEXELS);
        let texel = |index: u32| {
            let from_km = inner_km + f64::from(index) * texel_km;
            let share = |zone: &RingZone| {
                let (low_km, high_km) =
                    (zone.radii_km[0].max(from_km), zone.radii_km[1].min(from_km + texel_km));
                let depth =
                    zone.depth_at(low_km.min(high_km)).max(0.0) * (0.6 * ringlets(index, 1)).exp();
                let opacity = (1.0 - (-depth).exp()) * (high_km - low_km).max(0.0) / texel_km;
                DVec2::new(1.0, zone.albedo * (0.3 * ringlets(index, 2)).exp()) * opacity
            };
            self.zones.iter().map(share).sum::<DVec2>()
        };
        let mut texels: Vec<_> = (0..Self::PROFILE_TEXELS).map(texel).collect();
        // Each new texel is the mean of the next two unread, which builds the mips in order.
        for pair in 0..Self::PROFILE_TEXELS as usize - 1 {
            texels.push(texels[2 * pair].midpoint(texels[2 * pair + 1]));
        }
        texels.iter().map(|texel| texel.to_array().map(f16::from_f64)).collect()
    }

    /// The area of white surface, face on, that would send the eye as much light as the rings.
    /// The arguments are unit vectors in the body's axes. The planet hides and shades none of them.
    pub(super) fn white_area_km2(&self, to_eye: DVec3, to_sun: DVec3) -> f64 {
        let (eye, sun) = (to_eye.z.abs().max(1e-4), to_sun.z.abs().max(1e-4));
        let zone_km2 = |zone: &RingZone| {
            let [inner_km, outer_km] = zone.radii_km;
            let depth = zone.depth_at((inner_km + outer_km) / 2.0);
            // Single scattering in a thin layer (Chandrasekhar 1960), as in rings.glsl.
            let scattered = if to_eye.z * to_sun.z > 0.0 {
                sun / (eye + sun) * (1.0 - (-depth / eye - depth / sun).exp())
            } else {
                let eye = if (eye - sun).abs() < 1e-6 { sun + 1e-6 } else { eye };
                sun / (eye - sun) * ((-depth / eye).exp() - (-depth / sun).exp())
            };
            2.0 * zone.albedo * scattered * eye * PI * (outer_km.powi(2) - inner_km.powi(2))
        };
        let by_phase = (-to_eye.angle_between(to_sun) / Self::PHASE_SCALE_RAD).exp();
        by_phase * self.zones.iter().map(zone_km2).sum::<f64>()
    }
}

impl RingZone {
    fn depth_at(&self, radius_km: f64) -> f64 {
        let across = (radius_km - self.radii_km[0]) / (self.radii_km[1] - self.radii_km[0]);
        self.depth[0] + (self.depth[1] - self.depth[0]) * across
    }
}

/// Invented structure within a zone: seven octaves of smooth noise about 0.
fn ringlets(texel: u32, seed: u32) -> f64 {
    let octave = |octave: u32| {
        let random = |cell: u32| {
            xxh3_64(bytemuck::bytes_of(&[cell, octave, seed])) as f64 / u64::MAX as f64 - 0.5
        };
        let (cell, width) = (texel >> octave, 1 << octave);
        let blend = f64::from(texel % width).smoothstep(0.0, width.into());
        random(cell) + (random(cell + 1) - random(cell)) * blend
    };
    0.4 * (1..8).map(octave).sum::<f64>()
}
