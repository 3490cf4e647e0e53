//! What is real in a field: galaxies, nebulae and clusters, and imported cubes of dust.

mod fits;
mod import;
mod objects;

use std::sync::Arc;

use glam::{DVec3, UVec2};
use half::f16;
use starlens_engine::camera::{Camera, Projection};
use starlens_engine::files::Assets;
use starlens_engine::galaxy::march::{EyeParams, Quality, SKY_FORMAT, Volume};
use starlens_engine::galaxy::{BakedField, Dust, Field, FieldOptions, SKY_UNIT_NW};
use starlens_engine::graph::Runner;

const SUN_PC: DVec3 = DVec3::new(-8178.0, 20.8, 0.0);

/// `v4`, which is quick to load and has no noise to speak of, with each first match replaced.
fn edited_v4(assets: Assets, edits: &[(&str, &str)], dust_scale: f64) -> Field {
    let text =
        edits.iter().fold(assets.text("data/fields/v4.toml").unwrap(), |text, (old, new)| {
            assert!(text.contains(old), "v4 has no {old:?}");
            text.replacen(old, new, 1)
        });
    let assets = assets.with_text("data/fields/edited.toml", "edited.toml", text);
    Field::load(&assets, "edited", FieldOptions { seed: 1, dust_scale, noise: false }).unwrap()
}

fn looking(eye_pc: DVec3, forward: DVec3, fov_rad: f64) -> Camera {
    Camera::looking(eye_pc, forward, DVec3::Y, Projection::Perspective { fov_rad })
}

/// The direction through each pixel of a square picture.
fn rays(camera: &Camera, side: u32) -> Vec<DVec3> {
    let uv =
        |index: u32| (UVec2::new(index % side, index / side).as_dvec2() + 0.5) / f64::from(side);
    (0..side * side).map(|index| camera.ray(uv(index), UVec2::splat(side)).unwrap()).collect()
}

fn march_nw(
    runner: &mut Runner,
    baked: &Arc<BakedField>,
    eye: EyeParams,
    quality: Quality,
) -> Vec<DVec3> {
    let (graph, size) = (runner.graph(), eye.size.as_uvec2());
    let dust = Dust::declare(graph, baked);
    let mut sky = graph.image("sky", SKY_FORMAT, size);
    let volume = Volume::declare(graph, &dust, None);
    volume
        .every_pixel(graph, "march", eye, quality)
        .write("radiance", &mut sky)
        .dispatch_over(size);
    graph.read_back("sky", &sky);
    runner.submit().unwrap_or_else(|error| panic!("{error}"));
    runner.finish().unwrap();
    let texels: &[[f16; 4]] = bytemuck::cast_slice(runner.results().readback("sky").unwrap().bytes);
    texels.iter().map(|texel| DVec3::from_slice(&texel.map(f64::from)) * SKY_UNIT_NW).collect()
}

/// The light that is misplaced, as a share of all the light, in the worst colour.
fn misplaced(picture: &[DVec3], truth: &[DVec3]) -> f64 {
    let errors: DVec3 = picture.iter().zip(truth).map(|(ours, truth)| (ours - truth).abs()).sum();
    assert!(errors.is_finite());
    (errors / truth.iter().sum::<DVec3>()).max_element()
}
