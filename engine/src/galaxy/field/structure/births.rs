//! Starlight along the strokes: complexes hold associations, which hold clusters and nebulae.

use glam::Vec2;

use super::Site;
use super::canvas::Canvas;
use super::chance::{Dice, Mottle};
use super::strokes::{Point, SPACING_PC, Stroke};

/// The share of the arms' light that comes from the complexes' older stars.
const COMPLEX_SHARE: f32 = 0.3;
/// The share of an association's light that is in its clusters.
const CLUSTER_SHARE: f32 = 0.5;
/// Associations younger than this still have their gas. Age runs from 0 to 1.
const NEBULA_AGE: f32 = 0.24;

pub(super) struct Births {
    pub arms: Canvas,
    pub associations: Canvas,
    pub nebulae: Canvas,
    /// How much the associations have blown the dust away.
    pub hollows: Canvas,
}

/// A group of stars, which differential rotation stretches as it ages.
#[derive(Clone, Copy)]
struct Group {
    at_pc: Vec2,
    sigma_pc: f32,
    age: f32,
    light: f32,
}

impl Group {
    fn member_pc(&self, dice: &mut Dice) -> Vec2 {
        let outward = dice.normal();
        let forward = dice.normal() - 1.1 * self.age * outward;
        self.at_pc
            + self.at_pc.normalize_or(Vec2::X).rotate(Vec2::new(outward, forward)) * self.sigma_pc
    }
}

pub(super) fn grow(site: &Site, strokes: &[Stroke], dice: &mut Dice) -> Births {
    let mut births = Births {
        arms: site.canvas(),
        associations: site.canvas(),
        nebulae: site.canvas(),
        hollows: site.canvas(),
    };
    let (mut ridges, mut clouds) = (site.coarse_canvas(), site.coarse_canvas());
    for stroke in strokes {
        let bursts = [dice.noise(1700.0), dice.noise(500.0)];
        for point in &stroke.points {
            let [slow, quick] = bursts.map(|noise| noise.along(point.along_pc));
            let rate = point.strength * libm::expf(0.3 * slow + 0.45 * quick - 0.18);
            let ridge_pc = point.beside_pc(0.25 * point.sigma_pc);
            ridges.stamp_ridge(
                ridge_pc,
                0.95 * point.sigma_pc,
                (rate * point.strength).sqrt(),
                SPACING_PC,
            );
            for _ in
                0..dice.count(rate * site.recipe.complexes_per_kpc as f32 * SPACING_PC / 1000.0)
            {
                let complex = complex(site, point, dice);
                clouds.stamp(
                    complex.at_pc,
                    1.4 * complex.sigma_pc,
                    complex.light * (0.3 + complex.age),
                );
                for _ in 0..dice.count(4.0 * complex.light) {
                    births.add_association(site, &complex, dice);
                }
            }
        }
    }
    ridges.repaint(|_, at_pc, ridge| (0.2 + ridge) * site.gas_at(at_pc));
    ridges.normalise_around(site.sun_pc.length());
    clouds.normalise_around(site.sun_pc.length());

    let patches =
        Mottle::new(dice, &[(900.0, 0.22, 4), (330.0, 0.2, 2), (120.0, 0.17, 1), (45.0, 0.2, 0)]);
    births.arms.repaint(|_, at_pc, _| {
        mottled((1.0 - COMPLEX_SHARE) * ridges.at(at_pc), &patches, at_pc)
            + COMPLEX_SHARE * clouds.at(at_pc)
    });
    let wisps = Mottle::new(dice, &[(70.0, 0.45, 0), (30.0, 0.35, 0)]);
    births.associations.repaint(|_, at_pc, light| mottled(light, &wisps, at_pc));
    births.nebulae.repaint(|_, at_pc, light| mottled(light, &wisps, at_pc));
    births
}

fn mottled(light: f32, mottle: &Mottle, at_pc: Vec2) -> f32 {
    if light > 0.0 { light * libm::expf(mottle.at(at_pc)) } else { 0.0 }
}

/// Stars are born in the lane on an arm's inner edge, and drift outward through it as they age.
fn complex(site: &Site, point: &Point, dice: &mut Dice) -> Group {
    let age = dice.between(0.0, 1.0);
    let sigmas = 0.6 * age - 0.2 + (0.3 + 0.45 * age) * dice.normal();
    let at_pc = point.beside_pc(sigmas * point.sigma_pc);
    let light = dice.power_law(1.4, 14.0);
    let sigma_pc = (45.0 + 110.0 * age) * libm::powf(light * site.radii(point).abs(), 0.28);
    Group { at_pc, sigma_pc, age, light: light * site.gas_at(at_pc) }
}

impl Births {
    fn add_association(&mut self, site: &Site, complex: &Group, dice: &mut Dice) {
        let age = (complex.age + 0.12 * dice.normal()).clamp(0.0, 1.0);
        let group = Group {
            at_pc: complex.member_pc(dice),
            sigma_pc: (15.0 + 50.0 * age) * libm::expf(0.3 * dice.normal()),
            age,
            light: libm::expf(0.7 * dice.normal()) / (0.6 + age),
        };
        self.associations.stamp(group.at_pc, group.sigma_pc, (1.0 - CLUSTER_SHARE) * group.light);
        // Clusters average five times the light of the faintest.
        for _ in 0..dice.count(1.5 * group.light) {
            let light = CLUSTER_SHARE / 7.5 * dice.power_law(1.05, 100.0);
            self.associations.stamp(group.member_pc(dice), 0.0, light);
        }
        if age > 0.1 {
            let area_pc2 = std::f32::consts::TAU * group.sigma_pc * group.sigma_pc;
            self.hollows.stamp(group.at_pc, group.sigma_pc, 0.2 * group.light.min(3.0) * area_pc2);
        }
        if age < NEBULA_AGE && dice.between(0.0, 1.0) < site.recipe.nebula_share as f32 {
            // A Strömgren sphere's radius goes as the cube root of its light.
            let light = dice.power_law(1.0, 45.0);
            self.nebulae.stamp(group.at_pc, 11.0 * libm::cbrtf(light), light);
        }
    }
}
