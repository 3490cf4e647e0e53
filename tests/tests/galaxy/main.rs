//! The galaxy: its record, its f64 reference, the march, the live schedule and the commands.

mod commands;
mod live;
mod march;
mod milky_way;
mod record;
mod reference;
mod stage;

use std::sync::{Arc, LazyLock};

use glam::{DVec3, UVec2};
use half::f16;
use starlens_engine::camera::{Camera, Projection};
use starlens_engine::files::{Assets, Problem, TomlFile};
use starlens_engine::galaxy::reference::{Ray, RayOptions, plates};
use starlens_engine::galaxy::{BakedField, Field, FieldOptions, SKY_UNIT_NW};
use starlens_engine::graph::{Image, Runner};

const SUN_PC: DVec3 = DVec3::new(-8178.0, 20.8, 0.0);
const MEAN_NOISE: FieldOptions = FieldOptions { seed: 1, dust_scale: 1.0, noise: false };

/// From, toward (l, b) and V radiance in nW, with mean noise, by an independent implementation.
const PUBLISHED_RAYS: [(DVec3, [f64; 2], f64); 7] = [
    (SUN_PC, [0.0, 0.0], 215.19),
    (SUN_PC, [0.0, -5.0], 2840.9),
    (SUN_PC, [90.0, 0.0], 121.12),
    (SUN_PC, [180.0, 0.0], 127.58),
    (SUN_PC, [0.0, 90.0], 29.049),
    (DVec3::new(0.0, 30_000.0, 0.0), [0.0, -90.0], 8801.1),
    (DVec3::new(0.0, 0.0, 40_000.0), [90.0, 0.0], 237.42),
];

static BAKED: LazyLock<Arc<BakedField>> =
    LazyLock::new(|| Arc::new(BakedField::new(v4(FieldOptions::default()))));

fn v4(options: FieldOptions) -> Field {
    Field::load(&Assets::shipped(), "v4", options).unwrap()
}

/// The text of `v4` with each first match replaced.
fn edited_text(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(Assets::shipped().text("data/fields/v4.toml").unwrap(), |text, (old, new)| {
        assert!(text.contains(old), "v4 has no {old:?}");
        text.replacen(old, new, 1)
    })
}

fn edited(edits: &[(&str, &str)], options: FieldOptions) -> Result<Field, Problem> {
    Field::from_file(&TomlFile::new("edited.toml", edited_text(edits)), options)
}

/// Version 5 of the model: flared, brighter young stars. It shares no special code with `v4`.
fn v5(options: FieldOptions) -> Field {
    let flared = r#"{ height_pc = 50, profile = "sech2", flare = { height_pc = 17, at_radius_pc = 4500, power = 1.43241 } }"#;
    let edits = [
        ("{ height_pc = 19 }", flared),
        ("solar = 0.214", "solar = 0.204"),
        ("solar = 10\n", "solar = 100\n"),
        ("solar = 0.748", "solar = 0.7725"),
    ];
    edited(&edits, options).unwrap()
}

fn looking(eye_pc: DVec3, forward: DVec3, fov_deg: f64) -> Camera {
    Camera::looking(
        eye_pc,
        forward,
        DVec3::Y,
        Projection::Perspective { fov_rad: fov_deg.to_radians() },
    )
}

fn reference_nw(field: &Field, camera: &Camera, size: UVec2, options: &RayOptions) -> Vec<DVec3> {
    plates::trace(field, camera, size, options).iter().map(Ray::radiance_nw).collect()
}

/// Runs the declared frame and gives a sky image's radiance.
fn finish_nw(runner: &mut Runner, sky: &Image) -> Vec<DVec3> {
    runner.graph().read_back("sky", sky);
    runner.submit().unwrap_or_else(|error| panic!("{error}"));
    runner.finish().unwrap();
    let texels: &[[f16; 4]] = bytemuck::cast_slice(runner.results().readback("sky").unwrap().bytes);
    texels.iter().map(|texel| DVec3::from_slice(&texel.map(f64::from)) * SKY_UNIT_NW).collect()
}

/// The mean relative error of V, or that of either colour ratio if it is greater. Pixels that are
/// nearly black are left out.
fn mean_error(picture: &[DVec3], truth: &[DVec3]) -> f64 {
    assert!(picture.iter().all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0));
    let split = |pixel: &DVec3| (pixel / pixel.y).with_y(pixel.y);
    let lit = picture.iter().zip(truth).filter(|(_, truth)| truth.y > 0.04);
    let errors: Vec<DVec3> =
        lit.map(|(ours, truth)| (split(ours) / split(truth) - 1.0).abs()).collect();
    assert!(!errors.is_empty(), "the picture is black");
    errors.iter().sum::<DVec3>().max_element() / errors.len() as f64
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}
