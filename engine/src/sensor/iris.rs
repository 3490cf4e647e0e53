//! The iris: its shape, samples across it, and the rays of its diffraction pattern.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec3};
use rustfft::FftPlanner;
use rustfft::num_complex::Complex32;

use super::SensorFrame;
use super::lens::{GREEN_WAVELENGTH_M, pixel_pitch_m};
use crate::graph::{Buffer, Graph};
use crate::shader_struct;

const BLADES: f64 = 9.0;
/// Each edge throws a ray both ways, so an odd number of blades gives twice as many rays.
const RAYS: f64 = 2.0 * BLADES;
/// Wide open the blades hide behind the round barrel; two stops down they bound the light alone.
const ROUND_F_NUMBER: f64 = 1.4;
/// The shape is rounded to this many steps, so that dragging a dial seldom transforms it again.
const SHAPE_STEPS: f64 = 12.0;
/// How much brighter than the mean the middle of a ray can be. It bounds a spike's length.
pub(super) const RAY_CONTRAST: f64 = 12.0;

const FEW_TAPS: usize = 12;
const MANY_TAPS: usize = 48;
/// Radii of defocus are tabulated this finely, up to 10 texels of the halved picture.
pub(super) const REACH_STEPS_PER_TEXEL: u32 = 32;
const REACH_STEPS: usize = 10 * REACH_STEPS_PER_TEXEL as usize;
/// Even a corner of the iris then stays within those 10 texels.
const LONGEST_REACH: f32 = 9.65;

/// Intervals of the ray table; `sensor/diffraction.glsl` agrees.
const RAY_STEPS: usize = 128;
const TRANSFORM_SIDE: usize = 512;
const TRANSFORM_RADIUS: f64 = 200.0;
/// The spatial frequencies, in cycles a sample, over which the rays are averaged.
const FAR_FIELD: std::ops::Range<f64> = 0.15..0.35;

shader_struct! {
    pub(super) struct IrisTaps {
        /// The few, then the many: xy in an iris of unit radius, z the radius before shaping.
        taps: [Vec3; FEW_TAPS + MANY_TAPS],
    }

    pub(super) struct RayParams {
        rotation_rad: f32,
        periods_per_rad: f32,
        contrast: f32,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Iris {
    /// 0 is round and 1 a polygon.
    straightness: f64,
    /// The direction of one edge's normal.
    rotation_rad: f64,
    f_number: f64,
}

impl Iris {
    pub fn of(frame: &SensorFrame) -> Self {
        let f_number = frame.lens.f_number;
        let straightness = (f_number / ROUND_F_NUMBER).log2().clamp(0.0, 1.0);
        Self {
            straightness: (straightness * SHAPE_STEPS).round() / SHAPE_STEPS,
            rotation_rad: frame.settings.glass().iris_rotation_deg.to_radians(),
            f_number,
        }
    }

    /// The distance to the rim at an angle from an edge's normal. The area is always about π.
    fn rim(&self, angle_rad: f64) -> f64 {
        let half_edge = PI / BLADES;
        let off_normal = (angle_rad + half_edge).rem_euclid(2.0 * half_edge) - half_edge;
        let polygon = (half_edge / half_edge.tan()).sqrt() / off_normal.cos();
        1.0 + self.straightness * (polygon - 1.0)
    }

    /// Equal-area samples on a golden-angle spiral.
    fn taps(&self) -> IrisTaps {
        let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
        let tap = |index: usize, count: usize| {
            let radius = ((index as f64 + 0.5) / count as f64).sqrt();
            let angle = index as f64 * golden_angle;
            let place = DVec2::from_angle(angle) * radius * self.rim(angle - self.rotation_rad);
            place.extend(radius).as_vec3()
        };
        IrisTaps {
            taps: std::array::from_fn(|index| match index.checked_sub(FEW_TAPS) {
                None => tap(index, FEW_TAPS),
                Some(index) => tap(index, MANY_TAPS),
            }),
        }
    }

    /// A point's diffracted light at r pixels averages this × its flux / r³. The share of an Airy
    /// pattern beyond r tends to 2λN / (π² r), and a polygon's is as much.
    pub fn mean_ray(&self, rows: u32) -> f64 {
        2.0 * GREEN_WAVELENGTH_M * self.f_number / (PI * PI * pixel_pitch_m(rows)) / TAU
    }

    pub fn ray_params(&self) -> RayParams {
        RayParams {
            rotation_rad: self.rotation_rad as f32,
            periods_per_rad: (RAYS / TAU) as f32,
            contrast: RAY_CONTRAST as f32,
        }
    }

    /// Whole-texel taps widen or narrow a disk by chance, by up to 0.7 px. For each radius this
    /// finds the reach at which they have its spread.
    fn true_reaches(&self) -> [f32; REACH_STEPS] {
        let taps = self.taps().taps;
        let radius_at = |reach: f32| {
            let places = taps[FEW_TAPS..].iter().map(|tap| (tap.truncate() * reach).floor());
            let mean = places.map(|place| place.extend(place.length_squared())).sum::<Vec3>()
                / MANY_TAPS as f32;
            (2.0 * (mean.z - mean.truncate().length_squared())).sqrt()
        };
        std::array::from_fn(|step| {
            let radius = step as f32 / REACH_STEPS_PER_TEXEL as f32;
            let tried =
                (-12..=12).map(|nudge| (radius + nudge as f32 / 48.0).clamp(0.0, LONGEST_REACH));
            let misses = tried.map(|reach| (reach, (radius_at(reach) - radius).abs()));
            misses.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(radius, |(reach, _)| reach)
        })
    }

    /// The running share of far-field light from one ray to the next.
    fn running_ray_share(&self) -> [f32; RAY_STEPS + 1] {
        let mut sums = [DVec2::ZERO; RAY_STEPS];
        for (index, amplitude) in self.transform().iter().enumerate() {
            let wrap = |n: usize| (n as f64 / TRANSFORM_SIDE as f64 + 0.5).fract() - 0.5;
            // The transform comes back transposed.
            let frequency = DVec2::new(wrap(index / TRANSFORM_SIDE), wrap(index % TRANSFORM_SIDE));
            if FAR_FIELD.contains(&frequency.length()) {
                let periods = frequency.to_angle() * RAYS / TAU;
                let step = (periods.rem_euclid(1.0) * RAY_STEPS as f64) as usize % RAY_STEPS;
                let power = f64::from(amplitude.norm_sqr()) * frequency.length().powi(3);
                sums[step] += DVec2::new(power, 1.0);
            }
        }
        let means: [f64; RAY_STEPS] = std::array::from_fn(|step| {
            let both_sides = sums[step] + sums[RAY_STEPS - 1 - step];
            both_sides.x / both_sides.y
        });
        let total: f64 = means.iter().sum();
        std::array::from_fn(|step| (means[..step].iter().sum::<f64>() / total) as f32)
    }

    /// The two-dimensional Fourier transform of the opening.
    fn transform(&self) -> Vec<Complex32> {
        const SIDE: usize = TRANSFORM_SIDE;
        let opening = |index: usize| {
            let place =
                DVec2::new((index % SIDE) as f64, (index / SIDE) as f64) - SIDE as f64 / 2.0;
            let from_circle = TRANSFORM_RADIUS - place.length();
            // Only samples near the rim need its exact place.
            let inside = match from_circle.abs() < 0.06 * TRANSFORM_RADIUS {
                true => TRANSFORM_RADIUS * self.rim(place.to_angle()) - place.length(),
                false => from_circle,
            };
            // An edge two samples wide does not alias.
            Complex32::from((0.5 + 0.5 * inside).clamp(0.0, 1.0) as f32)
        };
        let along_rows = FftPlanner::new().plan_fft_forward(SIDE);
        let mut rows: Vec<_> = (0..SIDE * SIDE).map(opening).collect();
        along_rows.process(&mut rows);
        let mut columns: Vec<_> =
            (0..SIDE * SIDE).map(|n| rows[n % SIDE * SIDE + n / SIDE]).collect();
        along_rows.process(&mut columns);
        columns
    }
}

/// An iris, with the tables that shaders read of it.
pub(super) struct IrisTables {
    pub iris: Iris,
    pub taps: IrisTaps,
    pub true_reach: Buffer,
    pub rays: Buffer,
}

/// What was worked out for the last shape.
#[derive(Default)]
pub(super) struct IrisCache(Option<Shape>);

struct Shape {
    revision: u64,
    taps: IrisTaps,
    true_reaches: [f32; REACH_STEPS],
    ray_shares: [f32; RAY_STEPS + 1],
}

impl IrisCache {
    pub fn tables(&mut self, graph: &mut Graph, iris: Iris) -> IrisTables {
        let revision = bytemuck::cast([iris.straightness as f32, iris.rotation_rad as f32]);
        self.0.take_if(|shape| shape.revision != revision);
        let shape = self.0.get_or_insert_with(|| Shape {
            revision,
            taps: iris.taps(),
            true_reaches: iris.true_reaches(),
            ray_shares: iris.running_ray_share(),
        });
        IrisTables {
            iris,
            taps: shape.taps,
            true_reach: graph.table("sensor.true_reach", revision, &shape.true_reaches),
            rays: graph.table("sensor.rays", revision, &shape.ray_shares),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn iris(straightness: f64) -> Iris {
        Iris { straightness, rotation_rad: 0.0, f_number: 2.8 }
    }

    #[test]
    fn straight_blades_gather_light_into_rays_and_a_circle_does_not() {
        // A ray lies at each end of the table.
        let near_a_ray = |straightness| 2.0 * iris(straightness).running_ray_share()[RAY_STEPS / 8];
        assert!((near_a_ray(0.0) - 0.25).abs() < 0.02, "{}", near_a_ray(0.0));
        assert!(near_a_ray(1.0) > 0.9, "{}", near_a_ray(1.0));
    }

    #[test]
    fn taps_have_a_disks_spread_at_any_shape() {
        for straightness in [0.0, 0.5, 1.0] {
            let all = iris(straightness).taps().taps;
            for taps in [&all[..FEW_TAPS], &all[FEW_TAPS..]] {
                let squares: f32 = taps.iter().map(|tap| tap.truncate().length_squared()).sum();
                assert!((squares / taps.len() as f32 - 0.5).abs() < 0.01);
            }
        }
    }
}
