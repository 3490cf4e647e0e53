//! A field's glow along each line of sight from the Sun, before local dust.

use glam::{DVec2, DVec3, UVec2};
use rayon::prelude::*;
use starlens_engine::galaxy::field::local_dust::{
    LocalDust, MOST_DEPTH_V, REACH_PC, SHELL_WIDTHS, Shell,
};
use starlens_engine::galaxy::reference::{RayOptions, Sampling};
use starlens_engine::galaxy::{DiffuseShare, Field};

use super::grid::{taps, uv_of};

/// A sightline is cut into this many stretches, even in log distance. The last runs to the end.
const STRETCHES: usize = 20;
const FIRST_STRETCH_PC: f64 = 70.0;

/// What each stretch adds to V radiance, in nW m⁻² sr⁻¹.
#[derive(Clone, Copy)]
pub struct Sightline([f64; STRETCHES]);

pub struct Sightlines {
    size: UVec2,
    lines: Vec<Sightline>,
}

/// log2 of the distance at which a stretch ends.
fn log2_end(stretch: f64) -> f64 {
    FIRST_STRETCH_PC.log2()
        + (REACH_PC / FIRST_STRETCH_PC).log2() * stretch / (STRETCHES - 2) as f64
}

impl Sightlines {
    pub fn trace(field: &Field, share: &DiffuseShare, size: UVec2) -> Self {
        let directions = (0..size.element_product())
            .into_par_iter()
            .map(|index| LocalDust::direction(uv_of(index, size)));
        Self {
            size,
            lines: directions.map(|direction| Sightline::trace(field, share, direction)).collect(),
        }
    }

    pub fn at(&self, uv: DVec2) -> Sightline {
        let taps = taps(uv, self.size);
        Sightline(std::array::from_fn(|stretch| {
            taps.iter().map(|&(index, weight)| weight * self.lines[index].0[stretch]).sum()
        }))
    }
}

impl Sightline {
    fn trace(field: &Field, share: &DiffuseShare, direction: DVec3) -> Self {
        let (mut start_pc, mut depth_v) = (0.0, 0.0_f64);
        Self(std::array::from_fn(|stretch| {
            let end_pc = if stretch + 1 < STRETCHES {
                log2_end(stretch as f64).exp2()
            } else {
                f64::INFINITY
            };
            let options = RayOptions {
                sampling: Sampling::Reference,
                length_pc: end_pc - start_pc,
                ..RayOptions::default()
            };
            let ray = field.ray(field.sun_pc() + direction * start_pc, direction, &options);
            let middle_pc = (start_pc + end_pc.min(2.0 * REACH_PC)) / 2.0;
            let populations = ray.population_radiance_nw.iter().enumerate();
            let stars_nw: f64 =
                populations.map(|(index, nw)| nw.y * share.at(index, middle_pc)).sum();
            let added_nw = (stars_nw + ray.gas_radiance_nw.y) * (-depth_v).exp();
            (start_pc, depth_v) = (end_pc, depth_v + ray.optical_depth_v);
            added_nw
        }))
    }

    pub fn radiance_nw(&self) -> f64 {
        self.0.iter().sum()
    }

    /// log2 of the distance within which this much of the light is emitted.
    pub fn log2_distance_of(&self, mut radiance_nw: f64) -> f64 {
        let whole = |added_nw: f64| {
            let share = (radiance_nw / added_nw).clamp(0.0, 1.0);
            radiance_nw -= added_nw;
            share
        };
        log2_end(self.0.map(whole).iter().sum::<f64>() - 1.0)
    }

    /// Seen through the shell with this index.
    pub fn behind(&self, index: usize, shell: Shell) -> Self {
        let shares = shares_in_front(index, shell);
        Self(std::array::from_fn(|stretch| {
            self.0[stretch] * (-shell.depth_v * shares[stretch]).exp()
        }))
    }

    /// The shell at a distance that dims this line to a radiance, or as near to it as one can.
    pub fn solve(&self, index: usize, log2_distance: f64, goal_nw: f64) -> Shell {
        const NEWTON_STEPS: usize = 4;
        let mut shell = Shell { depth_v: 0.0, log2_distance };
        let shares = shares_in_front(index, shell);
        for _ in 0..NEWTON_STEPS {
            let (now_nw, slope_nw) =
                self.0.iter().zip(shares).fold((0.0, 1e-12), |(sum, slope), (added_nw, share)| {
                    let seen_nw = added_nw * (-shell.depth_v * share).exp();
                    (sum + seen_nw, slope + seen_nw * share)
                });
            shell.depth_v = (shell.depth_v + (now_nw / goal_nw).ln() * now_nw / slope_nw)
                .clamp(0.0, MOST_DEPTH_V);
        }
        shell
    }
}

fn shares_in_front(index: usize, shell: Shell) -> [f64; STRETCHES] {
    std::array::from_fn(|stretch| {
        shell.share_within(SHELL_WIDTHS[index], log2_end(stretch as f64 - 0.5))
    })
}
