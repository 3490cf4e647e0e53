//! Where the march is measured from.

use glam::DVec3;
use starlens_engine::camera::{Camera, Projection, direction_from_lb};
use starlens_engine::galaxy::Field;
use starlens_engine::galaxy::reference::plates::{edge_on, face_on};

const PROJECTION: Projection = Projection::Perspective { fov_rad: 65_f64.to_radians() };

/// The four views that are timed. All face the centre.
pub fn timed(field: &Field) -> [(&'static str, Camera); 4] {
    let inward = |eye_pc: DVec3| Camera::looking(eye_pc, -eye_pc, DVec3::Y, PROJECTION);
    [
        ("face-on", face_on()),
        ("edge-on", edge_on()),
        ("sun", inward(field.sun_pc())),
        ("inside", inward(DVec3::new(-5000.0, 150.0, 2500.0))),
    ]
}

/// The kinds of place that [`random`] takes in turn.
pub const PLACES: [&str; 5] =
    ["the bulge's dust", "the disk", "near the Sun", "above the disk", "outside"];

/// A seeded viewpoint in `PLACES[index % 5]`.
pub fn random(field: &Field, seed: u64, index: usize) -> Camera {
    // SplitMix64 (Steele, Lea & Flood 2014).
    let mut state = seed.wrapping_mul(1_000_003).wrapping_add(index as u64) << 8;
    let mut between = |low: f64, high: f64| {
        state += 1;
        let mut bits = state.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((bits ^ (bits >> 31)) as f64 / u64::MAX as f64)
    };
    let [around, anywhere, aim] = [0.0, 1.0, 1.0].map(|sine| {
        direction_from_lb(between(0.0, 360.0), between(-sine, sine).asin().to_degrees())
    });
    let in_disk = |radius_pc: f64, height_pc: f64| {
        let at_pc = around * radius_pc;
        at_pc.with_y(field.column(at_pc.x, at_pc.z).midplane_pc + height_pc)
    };
    let eye_pc = match index % PLACES.len() {
        0 => in_disk(between(0.0, 1500.0), between(-80.0, 80.0)),
        1 => in_disk(between(1500.0, 15_000.0), between(-150.0, 150.0)),
        2 => field.sun_pc() + anywhere * DVec3::new(1.0, 0.25, 1.0) * between(0.0, 700.0),
        3 => in_disk(between(0.0, 15_000.0), between(5.3, 8.5).exp().copysign(anywhere.y)),
        _ => anywhere * between(20_000.0, 60_000.0),
    };
    // Far from the galaxy, or every other time, the view is turned toward the centre.
    let is_inward = eye_pc.length() > 18_000.0 || index % 2 == 1;
    let forward = if is_inward { 0.3 * aim - eye_pc.normalize() } else { aim };
    Camera::looking(eye_pc, forward, DVec3::Y, PROJECTION)
}
