//! Starlight through dust along one ray.

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::galaxy::field::PerPopulation;
use crate::galaxy::{DiffuseShare, Field};
use crate::photometry::{SR_PER_ARCSEC2, V_ZERO_W_M2_SR};

/// V radiance, in nW m⁻² sr⁻¹, of a column of one Sun per pc². That is a Sun at 10 pc spread over
/// 0.01 sr; the last factor is 10^(−0.4 M_V) for the Sun's M_V of 4.81.
pub const NW_PER_SOLAR_PER_PC2: f64 =
    1e9 * 100.0 * V_ZERO_W_M2_SR * SR_PER_ARCSEC2 * 0.011_912_420_080_273_75;

/// How finely a ray is cut into intervals. Each profile adds a bound to the one before.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sampling {
    /// Short where the ray crosses the warped plane.
    Reference,
    /// Also short near the eye.
    Observer,
    /// Also 10 pc or less in the dust.
    #[default]
    Settled,
}

/// How to integrate a ray.
#[derive(Clone, Copy, Debug)]
pub struct RayOptions<'a> {
    /// The step law.
    pub sampling: Sampling,
    /// The longest interval.
    pub max_step_pc: f64,
    /// Divides every interval, to check convergence.
    pub refinement: f64,
    /// The ray ends here, or where it leaves the field.
    pub length_pc: f64,
    /// Dust texture finer than this takes its mean. 0 integrates the exact field.
    pub pixel_angle_rad: f64,
    /// Leaves out the light of point stars.
    pub diffuse_share: Option<&'a DiffuseShare>,
}

impl Default for RayOptions<'_> {
    fn default() -> Self {
        Self {
            sampling: Sampling::Settled,
            max_step_pc: 100.0,
            refinement: 1.0,
            length_pc: f64::INFINITY,
            pixel_angle_rad: 0.0,
            diffuse_share: None,
        }
    }
}

impl RayOptions<'_> {
    /// The interval that starts `distance_pc` from the eye and `height_pc` from the midplane.
    fn step_pc(&self, distance_pc: f64, height_pc: f64, direction: DVec3) -> f64 {
        // A footprint never lengthens this bound: a ray must resolve its crossing of a thin sheet.
        let crossing_pc = (0.2 * height_pc).max(4.0) / (direction.y.abs() + 0.1);
        let floor_pc = self.pixel_angle_rad * distance_pc / 2.0;
        let mut step_pc = self.max_step_pc.min(crossing_pc);
        if self.sampling != Sampling::Reference {
            step_pc = step_pc.min((1.0 + 0.1 * distance_pc).max(floor_pc));
        }
        if self.sampling == Sampling::Settled {
            step_pc = step_pc.min((0.1 * height_pc).max(10.0).max(floor_pc));
        }
        step_pc / self.refinement
    }
}

/// What arrives along a ray.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ray {
    /// Each population's light after dust. Green is V radiance in nW m⁻² sr⁻¹; red and blue are
    /// relative colour.
    pub population_radiance_nw: PerPopulation<DVec3>,
    /// The light of glowing gas, likewise.
    pub gas_radiance_nw: DVec3,
    /// The starlight that dust scatters toward the eye, likewise.
    pub scattered_radiance_nw: DVec3,
    /// Each population's stars per pc², which dust does not change.
    pub stars_per_pc2: PerPopulation<f64>,
    /// V optical depth of the whole ray.
    pub optical_depth_v: f64,
    /// How many intervals it took.
    pub steps: u32,
}

impl Ray {
    /// The light of all populations, the gas and the dust.
    pub fn radiance_nw(&self) -> DVec3 {
        self.population_radiance_nw.iter().sum::<DVec3>()
            + self.gas_radiance_nw
            + self.scattered_radiance_nw
    }
}

struct Interval {
    middle_pc: DVec3,
    distance_pc: f64,
    length_pc: f64,
}

impl Field {
    /// Integrates the light that reaches `origin_pc` from a unit direction.
    pub fn ray(&self, origin_pc: DVec3, direction: DVec3, options: &RayOptions) -> Ray {
        let mut ray = Ray::default();
        let mut transmittance = DVec3::ONE;
        for interval in self.intervals(origin_pc, direction, options) {
            let Interval { middle_pc, distance_pc, length_pc } = interval;
            let column = self.column(middle_pc.x, middle_pc.z);
            let footprint_pc = options.pixel_angle_rad * distance_pc;
            let matter = column.matter_along(middle_pc.y, direction * length_pc, footprint_pc);
            let depth_v = matter.extinction_per_pc * length_pc;
            let depth = self.glow_depth(ray.optical_depth_v, depth_v);
            // Exact for a uniform interval that both shines and absorbs.
            let escaping = depth.map(|q| if q > 1e-300 { -libm::expm1(-q) / q } else { 1.0 });
            let seen = escaping * transmittance;
            let densities = column.densities_per_pc3(middle_pc.y);
            for (index, population) in self.populations().iter().enumerate() {
                let stars_per_pc2 = densities[index] * length_pc;
                let share = options.diffuse_share.map_or(1.0, |share| share.at(index, distance_pc));
                let emitted_nw = NW_PER_SOLAR_PER_PC2 * stars_per_pc2 * population.light_solar();
                ray.population_radiance_nw[index] += share * emitted_nw * seen;
                ray.stars_per_pc2[index] += stars_per_pc2;
            }
            if let Some(gas) = &self.record().gas {
                let emitted_nw = NW_PER_SOLAR_PER_PC2 * matter.gas_solar_per_pc3 * length_pc;
                ray.gas_radiance_nw += emitted_nw * gas.light() * seen;
            }
            ray.scattered_radiance_nw +=
                NW_PER_SOLAR_PER_PC2 * column.scattered_solar_per_pc2(&densities) * depth * seen;
            transmittance *= (1.0 - escaping * depth).max(DVec3::ZERO);
            ray.optical_depth_v += depth_v;
            ray.steps += 1;
        }
        ray
    }

    /// The V optical depth between two points.
    pub fn optical_depth(&self, from_pc: DVec3, to_pc: DVec3) -> f64 {
        self.blurred_depth([from_pc, to_pc], 1.0, |_| 0.0)
    }

    /// The V optical depth before a point star: the twin of `galaxy/dust_depth.glsl`.
    pub fn star_depth(&self, eye_pc: DVec3, star_pc: DVec3) -> f64 {
        self.blurred_depth([eye_pc, star_pc], 1.0, |pc| self.star_footprint_pc(pc))
    }

    /// How widely the dust before a star is blurred, at a distance from the eye. Veils have detail
    /// far finer than a parsec, behind which a star would flicker in flight.
    pub fn star_footprint_pc(&self, distance_pc: f64) -> f64 {
        const LEAST_PC: f64 = 2.0;
        const ANGLE_RAD: f64 = 2e-3;
        self.record().dust.veils.as_ref().map_or(0.0, |_| LEAST_PC + ANGLE_RAD * distance_pc)
    }

    /// The V optical depth between two points, with the dust blurred by a footprint that depends on
    /// the distance from the first. `refinement` is as in [`RayOptions`].
    pub fn blurred_depth(
        &self,
        [from_pc, to_pc]: [DVec3; 2],
        refinement: f64,
        footprint_pc: impl Fn(f64) -> f64,
    ) -> f64 {
        let (direction, length_pc) = (to_pc - from_pc).normalize_and_length();
        let options = RayOptions { length_pc, refinement, ..RayOptions::default() };
        let depth_v = |Interval { middle_pc, distance_pc, length_pc }| {
            let column = self.column(middle_pc.x, middle_pc.z);
            column
                .matter_along(middle_pc.y, direction * length_pc, footprint_pc(distance_pc))
                .extinction_per_pc
                * length_pc
        };
        self.intervals(from_pc, direction, &options).map(depth_v).sum()
    }

    /// The glow's red, green and blue optical depth in dust of `depth_v` that lies behind `before_v`.
    fn glow_depth(&self, before_v: f64, depth_v: f64) -> DVec3 {
        let Some(limit_v) = self.record().dust.reddening_limit_v else {
            return depth_v * self.reddening();
        };
        let reddened_v =
            -limit_v * libm::exp(-before_v / limit_v) * libm::expm1(-depth_v / limit_v);
        depth_v + (self.reddening() - 1.0) * reddened_v
    }

    /// Red, green and blue transmittance through a V optical depth.
    pub fn transmittance(&self, optical_depth_v: f64) -> DVec3 {
        (-optical_depth_v * self.reddening()).map(libm::exp)
    }

    fn intervals(
        &self,
        origin_pc: DVec3,
        direction: DVec3,
        options: &RayOptions,
    ) -> impl Iterator<Item = Interval> {
        let (entry_pc, exit_pc) = self.clip(origin_pc, direction);
        // Counting from the entry keeps short steps exact however far away the eye is.
        let start_pc = origin_pc + direction * entry_pc;
        let inside_pc = exit_pc.min(options.length_pc) - entry_pc;
        let mut done_pc = 0.0;
        std::iter::from_fn(move || {
            (done_pc < inside_pc).then(|| {
                let here_pc = start_pc + direction * done_pc;
                let height_pc = (here_pc.y - self.midplane_pc(here_pc.xz())).abs();
                let step_pc = options.step_pc(entry_pc + done_pc, height_pc, direction);
                let length_pc = step_pc.min(inside_pc - done_pc);
                let interval = Interval {
                    middle_pc: here_pc + direction * (length_pc / 2.0),
                    distance_pc: entry_pc + done_pc + length_pc / 2.0,
                    length_pc,
                };
                done_pc += step_pc;
                interval
            })
        })
    }

    /// Where a ray enters and leaves the box around the field. A miss leaves before it enters.
    fn clip(&self, origin_pc: DVec3, direction: DVec3) -> (f64, f64) {
        let bounds = self.bounds();
        let half_box_pc = [bounds.radius_pc, bounds.half_height_pc, bounds.radius_pc];
        let (mut entry_pc, mut exit_pc) = (0.0_f64, f64::INFINITY);
        for (axis, half_pc) in half_box_pc.into_iter().enumerate() {
            if direction[axis].abs() > 1e-15 {
                let middle_pc = -origin_pc[axis] / direction[axis];
                let reach_pc = half_pc / direction[axis].abs();
                entry_pc = entry_pc.max(middle_pc - reach_pc);
                exit_pc = exit_pc.min(middle_pc + reach_pc);
            } else if origin_pc[axis].abs() > half_pc {
                return (0.0, 0.0);
            }
        }
        (entry_pc, if exit_pc.is_finite() { exit_pc } else { 0.0 })
    }
}
