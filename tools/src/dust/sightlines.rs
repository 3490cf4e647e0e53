//! A field's glow along each line of sight from the Sun, and what local dust would leave of it.

use glam::{DVec2, DVec3, UVec2};
use rayon::prelude::*;
use starlens_engine::galaxy::field::local_dust::{SHELLS, direction, radius_pc};
use starlens_engine::galaxy::reference::{NW_PER_SOLAR_PER_PC2, RayOptions, Sampling};
use starlens_engine::galaxy::{DiffuseShare, Field};

use super::grid::{taps, uv_of};

const TRACED: UVec2 = UVec2::new(720, 56);
/// Rows are evenly spaced within about this share of the band, and ever farther apart beyond.
const CROWDED_SHARE: f64 = 0.07;
/// A dimming curve is known at no dust, and at this many factors less one, from 1/16 to 16.
const NODES: usize = 14;

/// A value for each shell.
pub type PerShell = [f64; SHELLS];

/// V radiances in nW m⁻² sr⁻¹.
#[derive(Clone, Copy)]
pub struct Sightline {
    /// What is added before each shell, and after the last.
    added_nw: [f64; SHELLS + 1],
    /// What each shell would scatter if it were opaque.
    scattered_nw: PerShell,
}

pub struct Sightlines(Vec<Sightline>);

/// ln of a sightline's radiance as some dust is multiplied by each node's factor.
#[derive(Clone, Copy)]
pub struct Dimming([f64; NODES]);

impl Sightlines {
    pub fn trace(field: &Field, share: &DiffuseShare) -> Self {
        let trace = |index| {
            let uv = uv_of(index, TRACED);
            let height =
                CROWDED_SHARE * ((2.0 * uv.y - 1.0) * CROWDED_SHARE.recip().asinh()).sinh();
            Sightline::trace(field, share, direction(uv.with_y(0.5 + 0.5 * height)))
        };
        Self((0..TRACED.element_product()).into_par_iter().map(trace).collect())
    }

    pub fn at(&self, uv: DVec2) -> Sightline {
        let row = ((2.0 * uv.y - 1.0) / CROWDED_SHARE).asinh() / CROWDED_SHARE.recip().asinh();
        let taps = taps(uv.with_y(0.5 + 0.5 * row), TRACED);
        Sightline {
            added_nw: blend(taps, |index| &self.0[index].added_nw),
            scattered_nw: blend(taps, |index| &self.0[index].scattered_nw),
        }
    }
}

fn blend<'a, const N: usize>(
    taps: [(usize, f64); 4],
    values: impl Fn(usize) -> &'a [f64; N],
) -> [f64; N] {
    let mut sum = [0.0; N];
    for (index, weight) in taps {
        sum.iter_mut().zip(values(index)).for_each(|(sum, value)| *sum += weight * value);
    }
    sum
}

impl Sightline {
    fn trace(field: &Field, share: &DiffuseShare, direction: DVec3) -> Self {
        /// Light from farther than this is lost in the dust before it, or in the light.
        const REACH_PC: f64 = 14_000.0;
        let (mut start_pc, mut depth_v) = (0.0, 0.0_f64);
        let mut stretch_to = |end_pc: f64| {
            let options = RayOptions {
                sampling: Sampling::Reference,
                max_step_pc: 10.0 + 0.06 * end_pc.min(4000.0),
                length_pc: end_pc - start_pc,
                ..RayOptions::default()
            };
            let ray = field.ray(field.sun_pc() + direction * start_pc, direction, &options);
            let populations = ray.population_radiance_nw.iter().enumerate();
            let stars_nw: f64 = populations
                .map(|(index, nw)| nw.y * share.at(index, start_pc.midpoint(end_pc)))
                .sum();
            let rest_nw = ray.gas_radiance_nw.y + ray.scattered_radiance_nw.y;
            let added_nw = (stars_nw + rest_nw) * (-depth_v).exp();
            (start_pc, depth_v) = (end_pc, depth_v + ray.optical_depth_v);
            added_nw
        };
        let added_nw = std::array::from_fn(|shell| match shell < SHELLS {
            true => stretch_to(radius_pc(shell)),
            false => stretch_to(0.5 * REACH_PC) + stretch_to(REACH_PC),
        });
        let scattered_nw = std::array::from_fn(|shell| {
            let at_pc = field.sun_pc() + direction * radius_pc(shell);
            let column = field.column(at_pc.x, at_pc.z);
            NW_PER_SOLAR_PER_PC2
                * column.scattered_solar_per_pc2(&column.densities_per_pc3(at_pc.y)).y
        });
        Self { added_nw, scattered_nw }
    }

    /// Its radiance behind shells of these optical depths.
    pub fn radiance_nw(&self, depths_v: &PerShell) -> f64 {
        (0..SHELLS).rev().fold(self.added_nw[SHELLS], |behind_nw, shell| {
            let own_nw = self.scattered_nw[shell];
            self.added_nw[shell] + own_nw + (behind_nw - own_nw) * (-depths_v[shell]).exp()
        })
    }

    /// The least radiance that each shell could leave, however thick it was.
    pub fn floors_nw(&self, depths_v: &PerShell) -> PerShell {
        let (mut before_nw, mut clear) = (0.0, 1.0);
        std::array::from_fn(|shell| {
            before_nw += clear * self.added_nw[shell];
            let floor_nw = before_nw + clear * self.scattered_nw[shell];
            clear *= (-depths_v[shell]).exp();
            floor_nw
        })
    }

    /// How it dims as multiples of `added_v` join `base_v`.
    pub fn dimming(&self, base_v: &PerShell, added_v: &PerShell) -> Dimming {
        Dimming(FACTORS.map(|by| self.radiance_nw(&with_added(base_v, added_v, by)).ln()))
    }
}

static FACTORS: std::sync::LazyLock<[f64; NODES]> = std::sync::LazyLock::new(|| {
    std::array::from_fn(|node| match node {
        0 => 0.0,
        _ => (8.0 * (node - 1) as f64 / (NODES - 2) as f64 - 4.0).exp2(),
    })
});

/// `base_v` plus a multiple of `added_v`.
pub fn with_added(base_v: &PerShell, added_v: &PerShell, factor: f64) -> PerShell {
    std::array::from_fn(|shell| base_v[shell] + factor * added_v[shell])
}

impl Dimming {
    /// Between the curves of a grid's texels.
    pub fn among(curves: &[Self], size: UVec2, uv: DVec2) -> Self {
        Self(blend(taps(uv, size), |index| &curves[index].0))
    }

    /// The factor that leaves this ln radiance. A goal that is out of reach is approached until
    /// more dust would do little.
    pub fn factor_for(&self, ln_goal: f64) -> f64 {
        const NEAR_ENOUGH: f64 = 0.04;
        let darkest = self.0.iter().copied().fold(f64::INFINITY, f64::min);
        let ln_goal = ln_goal.max(darkest + NEAR_ENOUGH);
        match self.0.iter().position(|&ln| ln <= ln_goal) {
            None | Some(0) => 0.0,
            Some(node) => {
                let share = (self.0[node - 1] - ln_goal) / (self.0[node - 1] - self.0[node]);
                FACTORS[node - 1] + share * (FACTORS[node] - FACTORS[node - 1])
            }
        }
    }
}
