//! Galaxies, nebulae and globular clusters.

use std::sync::{Arc, LazyLock};

use glam::{DMat2, DVec2, DVec3, UVec2};
use rayon::prelude::*;
use serde_json::Value;
use starlens::universe::frames::{icrf_from_world, unit_from_degrees, world_from_icrf};
use starlens_engine::camera::Camera;
use starlens_engine::files::{Assets, TomlFile};
use starlens_engine::galaxy::field::deep_sky::{self, Object};
use starlens_engine::galaxy::march::{EyeParams, Quality};
use starlens_engine::galaxy::{BakedField, Field, FieldOptions};
use starlens_engine::photometry::{CD_M2_PER_NW, v_from_lux};
use starlens_engine::sensor::blackbody_rgb;
use starlens_tests::{binary, runner};

use crate::{SUN_PC, edited_v4, looking, march_nw, misplaced, rays};

const RECORD: &str = "data/deep-sky/nearby.toml";

/// The objects behind the dust of a galaxy whose own stars give no light to speak of.
static ALONE: LazyLock<Arc<BakedField>> = LazyLock::new(|| {
    let edits =
        [("\nbounds", "\ndeep_sky = \"nearby\"\nbounds"), ("per_pc3 = 0.1", "per_pc3 = 1e-6")];
    Arc::new(BakedField::new(edited_v4(Assets::shipped(), &edits, 1.0)))
});

/// Name, J2000 right ascension and declination, and V, as OpenNGC has them; then a field of view
/// in degrees that holds the object.
const CATALOGUED: [(&str, f64, f64, f64, f64); 7] = [
    ("LMC", 80.894, -69.756, 0.29, 24.0),
    ("SMC", 13.187, -72.829, 2.3, 10.0),
    ("M 31", 10.685, 41.269, 3.44, 4.4),
    ("M 33", 23.462, 30.660, 5.79, 1.5),
    ("M 42", 83.819, -5.390, 4.0, 1.5),
    ("NGC 3372", 161.286, -59.867, 3.0, 2.8),
    ("NGC 7000", 314.821, 44.529, 4.0, 3.2),
];

fn named(name: &str) -> &'static Object {
    ALONE
        .field()
        .deep_sky_objects()
        .iter()
        .find(|object| object.names().any(|own| own == name))
        .unwrap()
}

fn reference_nw(field: &Field, camera: &Camera, side: u32) -> Vec<DVec3> {
    let rays = rays(camera, side);
    rays.par_iter().map(|&ray| field.deep_sky_radiance_nw(camera.position_pc, ray)).collect()
}

/// The sum over a picture's solid angle.
fn total_nw_sr(picture: &[DVec3], camera: &Camera, fov_rad: f64) -> DVec3 {
    let side = picture.len().isqrt() as u32;
    let pixel_sr = (2.0 * (fov_rad / 2.0).tan() / f64::from(side)).powi(2);
    let slants = rays(camera, side).into_iter().map(|ray| ray.dot(camera.forward()).powi(3));
    picture.iter().zip(slants).map(|(nw, slant)| nw * slant * pixel_sr).sum()
}

#[test]
fn objects_have_their_catalogued_places_and_magnitudes_at_any_resolution() {
    let mut runner = runner();
    for (name, ra_deg, dec_deg, magnitude_v, fov_deg) in CATALOGUED {
        let toward = world_from_icrf(unit_from_degrees(ra_deg, dec_deg));
        assert!(named(name).heliocentric_pc().angle_between(toward).to_degrees() < 0.002, "{name}");
        let camera = looking(SUN_PC, toward, fov_deg.to_radians());
        for (side, bound_mag) in [(64, 0.1), (8, 0.25)] {
            let eye = EyeParams::new(&camera, UVec2::splat(side));
            let picture = march_nw(&mut runner, &ALONE, eye, Quality::Fine);
            let total = total_nw_sr(&picture, &camera, fov_deg.to_radians());
            let seen_v = v_from_lux(total.y * CD_M2_PER_NW);
            assert!((seen_v - magnitude_v).abs() < bound_mag, "{name} is V {seen_v} in {side} px");
        }
    }
}

#[test]
fn the_march_follows_the_reference_from_near_far_and_inside() {
    const SIDE: u32 = 16;
    let mut runner = runner();
    for (name, size_pc) in [("LMC", 4000.0), ("M 31", 15_000.0), ("M 42", 3.0), ("NGC 3372", 30.0)]
    {
        let away_pc = named(name).heliocentric_pc();
        let (across, up) = away_pc.normalize().any_orthonormal_pair();
        for offset_pc in [-away_pc, 3.0 * size_pc * across, 0.2 * size_pc * up] {
            let fov_rad = 2.0 * (size_pc / offset_pc.length()).min(1.0).atan();
            let camera = looking(SUN_PC + away_pc + offset_pc, -offset_pc, fov_rad);
            let truth = reference_nw(ALONE.field(), &camera, SIDE);
            let eye =
                EyeParams { pixel_angle_rad: 0.0, ..EyeParams::new(&camera, UVec2::splat(SIDE)) };
            let [live, fine] = [Quality::Live, Quality::Fine]
                .map(|quality| misplaced(&march_nw(&mut runner, &ALONE, eye, quality), &truth));
            assert!(live < 0.08 && fine < 0.03, "{name} from {offset_pc}: {live}, {fine}");
        }
    }
}

#[test]
fn andromeda_is_tilted_as_observed_and_keeps_its_colour() {
    let clear = ALONE.field().as_ref().clone();
    let clear = clear.with_options(FieldOptions { dust_scale: 0.0, ..ALONE.field().options() });
    let away = named("M 31").heliocentric_pc().normalize();
    let camera = looking(SUN_PC, away, 4_f64.to_radians());
    let picture = reference_nw(&clear, &camera, 96);

    let centre = icrf_from_world(away);
    let east = DVec3::Z.cross(centre).normalize();
    let moments = rays(&camera, 96).into_iter().zip(&picture).map(|(ray, light)| {
        let ray = icrf_from_world(ray);
        let at = DVec2::new(ray.dot(centre.cross(east)), ray.dot(east));
        DMat2::from_cols(at * at.x, at * at.y) * light.y
    });
    let [north2, both, _, east2] = moments.sum::<DMat2>().to_cols_array();
    let position_angle_deg = (2.0 * both).atan2(north2 - east2).to_degrees() / 2.0;
    let (sum, difference) = (north2 + east2, (2.0 * both).hypot(north2 - east2));
    let flattening = ((sum - difference) / (sum + difference)).sqrt();
    assert!((position_angle_deg - 38.0).abs() < 2.0, "{position_angle_deg}");
    assert!((0.2..0.3).contains(&flattening), "{flattening}");

    let (total, expected) = (picture.iter().sum::<DVec3>(), blackbody_rgb(5200.0));
    assert!((total / total.y).abs_diff_eq(expected / expected.y, 0.04), "{}", total / total.y);
    let dimmed: DVec3 = reference_nw(ALONE.field(), &camera, 96).iter().sum();
    assert!(dimmed.x < 0.95 * total.x && dimmed.z / dimmed.x < total.z / total.x);
}

#[test]
fn an_edited_record_moves_an_object_and_leaves_the_rest_of_the_sky_alone() {
    let record = |toward: &str| {
        let text = format!(
            "[[objects]]\nname = 'Mine'\ntoward_lb_deg = {toward}\ndistance_pc = 9000\n\
             magnitude_v = 2\nglows = [{{ profile = 'flat', share = 1, colour = [1, 1], \
             radii_pc = [90, 90, 90] }}]"
        );
        let assets = Assets::shipped().with_text(RECORD, "mine.toml", text);
        edited_v4(assets, &[("\nbounds", "\ndeep_sky = 'nearby'\nbounds")], 1.0)
    };
    let camera = looking(SUN_PC, DVec3::Y, 0.1);
    let (mut runner, eye) = (runner(), EyeParams::new(&camera, UVec2::splat(16)));
    let [plain, behind, ahead] =
        [edited_v4(Assets::shipped(), &[], 1.0), record("[0, -90]"), record("[0, 90]")].map(
            |field| march_nw(&mut runner, &Arc::new(BakedField::new(field)), eye, Quality::Fine),
        );
    assert!(misplaced(&behind, &plain) < 1e-4);
    let added = total_nw_sr(&ahead, &camera, 0.1) - total_nw_sr(&plain, &camera, 0.1);
    assert!((v_from_lux(added.y * CD_M2_PER_NW) - 2.0).abs() < 0.03);
}

#[test]
fn mistakes_in_the_record_are_blamed_on_their_lines() {
    let text = Assets::shipped().text(RECORD).unwrap();
    for (old, new, cause) in [
        ("version = 1", "version = 2", "up to 1"),
        ("distance_pc = 412", "distance_pc = -412", "distance_pc` is -412"),
        ("distance_pc = 412", "distance_pc = nan", "distance_pc` is NaN"),
        ("magnitude_v = 3.44", "magnitude = 3.44", "Did you mean `magnitude_v`"),
        ("height_pc = 75", "height_pc = 0", "height_pc` is 0"),
        ("radii_pc = [1.1, 1.5, 0.7]", "radii_pc = [1.1, 0, 0.7]", "radii_pc` is 0"),
        (
            "glows = [{ profile = \"peaked\", share = 1,",
            "glows = [{ profile = \"peaked\", share = 0.5,",
            "add to 1",
        ),
    ] {
        let line = 1 + text[..text.find(old).unwrap()].matches('\n').count();
        let problem =
            deep_sky::read(&TomlFile::new("mine.toml", text.replacen(old, new, 1))).unwrap_err();
        assert!(problem.to_string().contains(cause) && problem.line == Some(line), "{problem}");
    }
}

#[test]
fn where_finds_galaxies_nebulae_and_clusters() {
    for (name, l_deg, b_deg, distance_pc) in [
        ("m31", 121.17, -21.57, 780_000.0),
        ("Omega Centauri", 309.10, 14.97, 5400.0),
        ("M13", 59.01, 40.91, 7400.0),
    ] {
        let field = if name == "m31" { "galaxy.field=milky-way" } else { "galaxy.field=v4" };
        let output =
            binary("starlens").args(["where", name, "--json", "--set", field]).output().unwrap();
        let place: Value = serde_json::from_slice(&output.stdout).unwrap();
        let [l, b, distance] =
            ["l_deg", "b_deg", "distance_pc"].map(|key| place[key].as_f64().unwrap());
        assert!((l - l_deg).abs() < 0.02 && (b - b_deg).abs() < 0.02, "{place}");
        assert!((distance / distance_pc - 1.0).abs() < 0.03, "{place}");
    }
}
