//! Stars that are together in space, but that errors of parallax would string out along the line
//! of sight.

use glam::Vec3;
use rayon::prelude::*;

use super::neighbours::Neighbours;
use super::observation::{Observation, Range, km_s_per_mas_per_year};

/// A pair is no wider than this on the sky, nor than this in space.
const WIDEST_PAIR_RAD: f32 = (1.0_f32 / 60.0).to_radians();
const WIDEST_PAIR_PC: f32 = 0.05;
/// Its members' speeds differ by no more than an orbit explains.
const ORBIT_KM_S: f32 = 10.0;

/// A cluster is a chain of at least this many stars, each this near the next and moving with it.
const LEAST_IN_CLUSTER: usize = 8;
const CLUSTER_LINK_RAD: f32 = 0.7_f32.to_radians();
const CLUSTER_SPREAD_KM_S: f32 = 1.0;
/// Among farther or slower stars, chance makes such chains.
const LEAST_CLUSTER_PARALLAX_MAS: f32 = 2.5;
const LEAST_CLUSTER_MOTION_MAS_PER_YEAR: f32 = 15.0;

/// For each star, the best-measured member of its pair or multiple; for most, itself.
pub fn leaders(stars: &[Observation]) -> Vec<u32> {
    let neighbours = Neighbours::new(stars.par_iter().map(|star| star.direction), WIDEST_PAIR_RAD);
    let rank = |index: usize| (stars[index].parallax_error_mas.to_bits(), index);
    let led: Vec<(usize, usize)> = neighbours
        .order()
        .filter_map(|index| {
            let near = neighbours.near(stars[index].direction);
            let better = near.filter(|&other| rank(other) < rank(index));
            let companions = better.filter(|&other| is_pair(&stars[other], &stars[index]));
            Some((index, companions.min_by_key(|&other| rank(other))?))
        })
        .collect();
    let mut leaders: Vec<u32> = (0..stars.len() as u32).collect();
    for &(index, leader) in &led {
        leaders[index] = leader as u32;
    }
    for (index, _) in led {
        leaders[index] = root(&mut leaders, index) as u32;
    }
    leaders
}

fn is_pair(leader: &Observation, other: &Observation) -> bool {
    let distance_pc = 1000.0 / leader.parallax_mas.max(0.5);
    let apart_rad = leader.direction.distance(other.direction);
    let is_motion_known = [leader, other].iter().all(|star| star.motion_mas_per_year != Vec3::ZERO);
    apart_rad < WIDEST_PAIR_RAD.min(WIDEST_PAIR_PC / distance_pc)
        && leader.parallax_error_mas.is_finite()
        && parallaxes_agree(leader, other, 4.0)
        && (!is_motion_known || motions_agree(leader, other, ORBIT_KM_S, 4.0))
}

fn parallaxes_agree(one: &Observation, other: &Observation, sigmas: f32) -> bool {
    (one.parallax_mas - other.parallax_mas).abs() <= sigmas * joint_error_mas(one, other)
}

/// Surveys measure a year's motion about as well as they do a parallax.
fn motions_agree(one: &Observation, other: &Observation, spread_km_s: f32, sigmas: f32) -> bool {
    let spread = spread_km_s / km_s_per_mas_per_year(1000.0 / one.parallax_mas.max(0.5));
    one.motion_mas_per_year.distance(other.motion_mas_per_year)
        <= spread + sigmas * joint_error_mas(one, other).min(5.0)
}

fn joint_error_mas(one: &Observation, other: &Observation) -> f32 {
    one.parallax_error_mas.hypot(other.parallax_error_mas)
}

/// Follows links to their end, halving the path as it goes.
fn root(links: &mut [u32], mut index: usize) -> usize {
    while links[index] as usize != index {
        links[index] = links[links[index] as usize];
        index = links[index] as usize;
    }
    index
}

/// Gives each follower its leader's distance, and its motion, which an orbit would not keep up.
pub fn follow(leaders: &[u32], stars: &mut [Observation], ranges: &mut [Range]) {
    for (index, &leader) in leaders.iter().enumerate() {
        let Observation { motion_mas_per_year, radial_km_s, .. } = stars[leader as usize];
        stars[index] = Observation { motion_mas_per_year, radial_km_s, ..stars[index] };
        ranges[index] = ranges[leader as usize];
    }
}

/// Draws the members of each open cluster toward its mean distance, until it is about as deep as
/// it is wide. Returns how many clusters there were.
pub fn gather_clusters(stars: &[Observation], ranges: &mut [Range]) -> usize {
    let neighbours = Neighbours::new(stars.par_iter().map(|star| star.direction), CLUSTER_LINK_RAD);
    let may_join = |&index: &usize| {
        let star = &stars[index];
        star.parallax_mas > LEAST_CLUSTER_PARALLAX_MAS.max(2.0 * star.parallax_error_mas)
            && star.motion_mas_per_year.length() > LEAST_CLUSTER_MOTION_MAS_PER_YEAR
    };
    let mut links: Vec<u32> = (0..stars.len() as u32).collect();
    for index in (0..stars.len()).filter(may_join) {
        for other in neighbours.near(stars[index].direction).filter(may_join) {
            let (one, two) = (&stars[index], &stars[other]);
            if one.direction.distance(two.direction) < CLUSTER_LINK_RAD
                && parallaxes_agree(one, two, 2.5)
                && motions_agree(one, two, CLUSTER_SPREAD_KM_S, 2.0)
            {
                let (one, two) = (root(&mut links, index), root(&mut links, other));
                links[one] = two as u32;
            }
        }
    }
    let mut members: Vec<(usize, usize)> =
        (0..stars.len()).map(|i| (root(&mut links, i), i)).collect();
    members.sort_unstable();
    let chains =
        members.chunk_by(|a, b| a.0 == b.0).filter(|chain| chain.len() >= LEAST_IN_CLUSTER);
    let clusters: Vec<Vec<usize>> =
        chains.map(|chain| chain.iter().map(|m| m.1).collect()).collect();
    clusters.iter().for_each(|members| gather(members, stars, ranges));
    clusters.len()
}

fn gather(members: &[usize], stars: &[Observation], ranges: &mut [Range]) {
    let sum =
        |of: &dyn Fn(&Observation) -> f32| members.iter().map(|&i| of(&stars[i])).sum::<f32>();
    let weight = |star: &Observation| star.parallax_error_mas.powi(-2);
    let parallax_mas = sum(&|star| weight(star) * star.parallax_mas) / sum(&weight);
    let centre = members.iter().map(|&index| stars[index].direction).sum::<Vec3>().normalize();
    let width_rad =
        (sum(&|star| star.direction.distance_squared(centre)) / 2.0 / members.len() as f32).sqrt();
    let depth_mas = parallax_mas * width_rad;
    for &index in members {
        let star = &stars[index];
        let kept = depth_mas / depth_mas.hypot(star.parallax_error_mas);
        let distance_pc = 1000.0 / (parallax_mas + kept * (star.parallax_mas - parallax_mas));
        ranges[index] = Range { distance_pc, is_measured: true };
    }
}
