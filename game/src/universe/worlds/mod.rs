//! The system of any star but the Sun.

use glam::DVec3;

use super::orbit::Orbit;
use super::rotation::{Iau, Rotation};
use super::stars::StarFacts;
use super::{BodyRecord, Physics, System};

/// Raised by any change that alters a generated system.
pub const GENERATOR_VERSION: u32 = 1;

/// A star's system.
pub fn generate(star: &StarFacts, seed: u64) -> System {
    let mut system = System::empty(star.clone(), seed);
    let record = BodyRecord {
        name: star.name.clone(),
        aliases: star.designations[1..].to_vec(),
        parent: None,
        radii_km: DVec3::splat(star.radius_m / 1e3),
        orbit: Orbit::Sun,
        rotation: Rotation::Iau(Iau::steady(DVec3::Y, 0.0, 25.0)),
        physics: Physics { temperature_k: Some(star.temperature_k), ..Physics::default() },
        maps: Default::default(),
        surface: Default::default(),
        air: None,
        rings: Default::default(),
    };
    system.push(record, None);
    system
}
