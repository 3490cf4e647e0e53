//! A distance for a star whose parallax is missing or poor.
//!
//! Bayes' rule weighs each distance by the volume there, the thinning of the disk with height, how
//! common such a star is at its colour, how fast it would be moving, and what parallax there is.
//! The star is drawn from that law, not put at its peak, where like stars would form a shell.

use std::sync::LazyLock;

use starlens::universe::stars::interpolate;

use super::observation::{Observation, Range, km_s_per_mas_per_year};

/// Distances tried: from 10 pc to 25 kpc, in steps of distance modulus.
const STEPS: usize = 68;
const STEP_MAG: f32 = 0.25;

/// A rough galaxy, which is all that a prior needs.
const DISK_HEIGHT_PC: f32 = 300.0;
const DISK_DEPTH_PC: f32 = 4000.0;
const DUST_HEIGHT_PC: f32 = 120.0;
const DUST_MAG_PER_PC: f32 = 0.0008;
const USUAL_SPEED_KM_S: f32 = 50.0;
/// Hardly a star is faster, as it would leave the galaxy.
const ESCAPE_KM_S: f32 = 550.0;

/// Absolute V, by B − V, on the main sequence and the giant branch.
const MAIN_SEQUENCE: [(f64, f64); 8] = [
    (-0.3, -4.0),
    (-0.15, -1.0),
    (0.0, 1.0),
    (0.3, 2.5),
    (0.65, 4.7),
    (1.0, 6.5),
    (1.4, 8.5),
    (1.7, 13.0),
];
const GIANT_BRANCH: [(f64, f64); 4] = [(0.8, 1.2), (1.1, 0.7), (1.5, -0.6), (1.7, -1.2)];
/// log₁₀ of the relative number of stars, by absolute V.
const ABUNDANCE: [(f64, f64); 8] = [
    (-10.0, -12.0),
    (-8.0, 0.3),
    (-7.0, 1.5),
    (-3.0, 3.9),
    (1.0, 6.5),
    (4.0, 7.3),
    (12.0, 8.1),
    (22.0, 6.0),
];

/// The colour–magnitude diagram, in steps of 0.05 from B − V = −0.4 and of `STEP_MAG` from M = −10.
static DIAGRAM: LazyLock<Vec<[f32; 128]>> = LazyLock::new(|| {
    let column = |b_v: f64| {
        std::array::from_fn(|row| {
            let absolute_v = row as f64 * f64::from(STEP_MAG) - 10.0;
            let near = |track: &[(f64, f64)]| {
                (-0.5 * (absolute_v - interpolate(track, b_v)).powi(2)).exp()
            };
            let giants = near(&GIANT_BRANCH) * ((b_v - 0.6) / 0.3).clamp(0.0, 1.0);
            // Supergiants and reddened hot stars lie anywhere above the tracks.
            let elsewhere = if absolute_v < 0.0 { 0.2 } else { 0.003 };
            let share = near(&MAIN_SEQUENCE) + giants + elsewhere;
            (share * 10_f64.powf(interpolate(&ABUNDANCE, absolute_v) - 8.0)) as f32
        })
    };
    (0..48).map(|index| column(f64::from(index) * 0.05 - 0.4)).collect()
});

static DISTANCES_PC: LazyLock<[f32; STEPS]> =
    LazyLock::new(|| std::array::from_fn(|step| distance_pc(step as f32 + 0.5)));

/// A star's distance: from its parallax if that is good, and otherwise estimated.
pub fn range(star: &Observation) -> Range {
    match star.measured_distance_pc() {
        Some(distance_pc) => Range { distance_pc, is_measured: true },
        None => Range { distance_pc: estimate_pc(star), is_measured: false },
    }
}

fn estimate_pc(star: &Observation) -> f32 {
    let diagram = &DIAGRAM[(((star.b_v + 0.4) / 0.05).round() as usize).min(DIAGRAM.len() - 1)];
    let (rise, motion) = (star.direction.y.abs(), star.motion_mas_per_year.length());
    // A parallax far below zero is a failed fit, not a sign of great distance.
    let parallax_mas = star.parallax_mas.max(-0.5 * star.parallax_error_mas);
    let mut total = 0.0;
    let cumulative: [f32; STEPS] = std::array::from_fn(|step| {
        let distance_pc = DISTANCES_PC[step];
        let dust_mag = DUST_MAG_PER_PC * distance_pc / (1.0 + distance_pc * rise / DUST_HEIGHT_PC);
        let row = (star.magnitude_v - dust_mag + 10.0) / STEP_MAG - step as f32;
        let misfit = (1000.0 / distance_pc - parallax_mas) / star.parallax_error_mas;
        let thinning = distance_pc * (rise / DISK_HEIGHT_PC + 1.0 / DISK_DEPTH_PC);
        let speed = motion * km_s_per_mas_per_year(distance_pc) / USUAL_SPEED_KM_S;
        let escape = (speed * USUAL_SPEED_KM_S / ESCAPE_KM_S).powi(4);
        total += diagram[(row as usize).min(diagram.len() - 1)]
            * distance_pc.powi(3)
            * (-(0.5 * misfit * misfit).min(30.0) - (thinning + escape).min(30.0)).exp()
            / (1.0 + speed * speed);
        total
    });
    // The golden ratio spreads consecutive identifiers evenly. The wild tails are left out.
    let lot = (star.id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32;
    let aim = total * (0.1 + 0.8 * lot);
    let step = cumulative.partition_point(|&sum| sum < aim).min(STEPS - 1);
    let below = if step > 0 { cumulative[step - 1] } else { 0.0 };
    distance_pc(step as f32 + (aim - below) / (cumulative[step] - below).max(f32::MIN_POSITIVE))
}

fn distance_pc(steps: f32) -> f32 {
    10.0 * 10_f32.powf(steps * STEP_MAG / 5.0)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn median_pc(magnitude_v: f32, b_v: f32, motion: f32, parallax_mas: [f32; 2]) -> f32 {
        let star = |id| Observation {
            id,
            direction: Vec3::new(0.98, 0.2, 0.0),
            motion_mas_per_year: Vec3::Z * motion,
            radial_km_s: 0.0,
            parallax_mas: parallax_mas[0],
            parallax_error_mas: parallax_mas[1],
            magnitude_v,
            b_v,
        };
        let mut distances: Vec<f32> = (0..99).map(|id| range(&star(id)).distance_pc).collect();
        distances.sort_by(f32::total_cmp);
        assert!(distances[90] > 1.2 * distances[9], "like stars must not form a shell");
        distances[49]
    }

    #[test]
    fn estimates_follow_the_evidence() {
        let none = [0.0, f32::INFINITY];
        let sunlike = median_pc(9.7, 0.62, 80.0, none);
        assert!((80.0..180.0).contains(&sunlike), "{sunlike}");
        let (giant, dwarf) = (median_pc(9.0, 1.45, 5.0, none), median_pc(9.0, 1.45, 3000.0, none));
        assert!(giant > 500.0 && dwarf < 25.0, "{giant} and {dwarf}");
        assert!(median_pc(9.7, 0.62, 5.0, [-1.0, 0.7]) > 500.0);
    }
}
