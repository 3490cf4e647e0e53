//! Short flights: through the places that the galaxy is judged from, and along the journey.

use glam::{DQuat, DVec3};
use starlens::observatory::{JOURNEY_SECONDS, Observatory, journey_progress_at};
use starlens_engine::camera::{Camera, Projection, direction_from_lb};

const FRAME_S: f64 = 1.0 / 60.0;
/// Each flight also pans at this rate.
const PAN_RAD_S: f64 = 0.1;
const SUN_PC: [f64; 3] = [-8178.0, 20.8, 0.0];

/// Name, where it ends, toward which longitude and latitude, and its speed in pc/s.
const PLACES: [(&str, [f64; 3], [f64; 2], f64); 14] = [
    ("face-on", [0.0, 30_000.0, 0.0], [0.0, -90.0], 3000.0),
    ("inclined", [-17_000.0, 13_000.0, 9000.0], [28.0, -34.0], 3000.0),
    ("edge-on at 90°", [0.0, 0.0, 30_000.0], [90.0, 0.0], 3000.0),
    ("edge-on at 340°", [-28_000.0, 500.0, -10_000.0], [340.0, -1.0], 3000.0),
    ("edge-on at 135°", [21_000.0, 1500.0, 21_000.0], [135.0, -3.0], 3000.0),
    ("Sagittarius", SUN_PC, [0.0, 0.0], 20.0),
    ("Cygnus", SUN_PC, [75.0, 0.0], 20.0),
    ("Crux", SUN_PC, [300.0, 0.0], 20.0),
    ("from 200 pc", [-8178.0, 40.0, 200.0], [10.0, 0.0], 50.0),
    ("from 1 kpc", [-8900.0, 250.0, 600.0], [25.0, -10.0], 200.0),
    ("from 3 kpc", [-10_300.0, 1700.0, 1200.0], [25.0, -32.0], 600.0),
    ("skimming an arm", [-4200.0, 170.0, 3600.0], [5.0, -6.0], 200.0),
    ("inside the disk", [-5000.0, 30.0, 2500.0], [25.0, 0.0], 50.0),
    ("inside the bar", [-1500.0, 90.0, -500.0], [345.0, -3.0], 100.0),
];
/// Flights end at these seconds of the journey. It leaves the nearest stars after 22.
const JOURNEY_MOMENTS_S: [f64; 8] = [12.0, 23.0, 25.0, 26.5, 28.0, 29.5, 31.0, 34.0];

/// A camera for each frame.
pub struct Flight {
    pub name: String,
    pub cameras: Vec<Camera>,
}

pub fn all(observatory: &mut Observatory, projection: Projection, frames: u32) -> Vec<Flight> {
    let seconds_left = || (0..frames).rev().map(|frame| f64::from(frame) * FRAME_S);
    let places = PLACES.map(|(name, end_pc, [l_deg, b_deg], pc_per_s)| {
        let forward = direction_from_lb(l_deg, b_deg);
        let up = if b_deg.abs() > 80.0 { DVec3::X } else { DVec3::Y };
        // Partly sideways, for the most parallax.
        let heading = (forward + forward.cross(up)).normalize();
        let camera = |left_s: f64| {
            let forward = DQuat::from_axis_angle(up, PAN_RAD_S * left_s) * forward;
            Camera::looking(
                DVec3::from(end_pc) - heading * pc_per_s * left_s,
                forward,
                up,
                projection,
            )
        };
        Flight { name: name.to_owned(), cameras: seconds_left().map(camera).collect() }
    });
    let journey = JOURNEY_MOMENTS_S.map(|end_s| {
        let camera = |left_s: f64| {
            observatory.set_progress(journey_progress_at((end_s - left_s).min(JOURNEY_SECONDS)));
            observatory.camera(projection)
        };
        let name = format!("journey at {:.2}", journey_progress_at(end_s));
        Flight { name, cameras: seconds_left().map(camera).collect() }
    });
    places.into_iter().chain(journey).collect()
}
