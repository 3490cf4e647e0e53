//! The default field: grown structure and fitted local dust, through the same reference and march.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, UVec2};
use starlens_engine::camera::direction_from_lb;
use starlens_engine::files::Assets;
use starlens_engine::galaxy::field::local_dust::{LocalDust, Shell};
use starlens_engine::galaxy::march::Quality;
use starlens_engine::galaxy::reference::RayOptions;
use starlens_engine::galaxy::reference::calibration::calibrate;
use starlens_engine::galaxy::{BakedField, Field, FieldOptions};
use starlens_tests::runner;

use crate::march::{CONVERGED, march_nw};
use crate::{MEAN_NOISE, SUN_PC, assert_near, looking, mean_error, reference_nw, v4};

static FIELD: LazyLock<Field> = LazyLock::new(|| {
    Field::load(&Assets::shipped(), "milky-way", FieldOptions::default()).unwrap()
});

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// Mean V radiance of a patch of sky one degree across.
fn patch_nw(l_deg: f64, b_deg: f64) -> f64 {
    mean((0..25).map(|index| {
        let offset = DVec2::new(f64::from(index % 5), f64::from(index / 5)) / 4.0 - 0.5;
        FIELD
            .ray(
                SUN_PC,
                direction_from_lb(l_deg + offset.x, b_deg + offset.y),
                &RayOptions::default(),
            )
            .radiance_nw()
            .y
    }))
}

#[test]
fn it_calibrates_with_a_modest_bulge() {
    let report = calibrate(&FIELD);
    assert!(report.passed, "{:#?}", report.checks);
    let central = report
        .populations
        .iter()
        .filter(|total| ["bulge", "bar", "nucleus"].contains(&&*total.name));
    assert!(
        central.map(|total| total.luminosity_solar).sum::<f64>()
            < 0.4 * report.intrinsic_luminosity_solar
    );
}

#[test]
fn extinction_in_the_plane_averages_under_two_magnitudes_a_kiloparsec() {
    for reach_pc in [1000.0, 3000.0] {
        let depth_v = mean((0..180).map(|step| {
            FIELD.optical_depth(
                SUN_PC,
                SUN_PC + reach_pc * direction_from_lb(2.0 * f64::from(step), 0.0),
            )
        }));
        let mag_per_kpc = 1085.7 * depth_v / reach_pc;
        assert!((0.4..2.0).contains(&mag_per_kpc), "{mag_per_kpc} within {reach_pc} pc");
    }
}

#[test]
fn known_dark_clouds_are_darker_than_the_star_clouds_beside_them() {
    for (name, [l, b], [bright_l, bright_b]) in [
        ("Coalsack", [301.5, -1.0], [290.0, -1.0]),
        ("Aquila Rift", [29.0, 3.5], [27.0, -3.0]),
        ("Pipe", [1.0, 4.2], [1.0, -4.0]),
    ] {
        let ratio = patch_nw(l, b) / patch_nw(bright_l, bright_b);
        assert!(ratio < 0.6, "{name}: {ratio}");
    }
}

#[test]
fn the_march_follows_the_reference_through_sharp_maps_and_local_dust() {
    let (mut runner, baked, size) =
        (runner(), Arc::new(BakedField::new(FIELD.clone())), UVec2::new(12, 7));
    let inward = |x, y, z| looking(DVec3::new(x, y, z), -DVec3::new(x, y, z), 65.0);
    for camera in [
        inward(-8178.0, 20.8, 0.0),
        inward(-8400.0, 90.0, 200.0),
        inward(-5000.0, 150.0, 2500.0),
        inward(2000.0, 9000.0, 5000.0),
    ] {
        let truth = reference_nw(&FIELD, &camera, size, &CONVERGED);
        let [live, fine] = [Quality::Live, Quality::Fine].map(|quality| {
            mean_error(&march_nw(&mut runner, &baked, &camera, size, quality, None), &truth)
        });
        assert!(live < 0.08 && fine < 0.03, "{live}, {fine} from {}", camera.position_pc);
    }
}

#[test]
fn a_shell_holds_its_optical_depth_at_its_distance() {
    let clouds = Shell { depth_v: 1.0, log2_distance: 400_f64.log2() };
    let file =
        LocalDust::encode(UVec2::new(4, 2), &[[clouds, Shell { depth_v: 0.0, ..clouds }]; 8])
            .unwrap();
    let (bare, toward) = (v4(MEAN_NOISE), direction_from_lb(100.0, 20.0));
    let dusty = bare.clone().with_local_dust(Some(LocalDust::decode(&file).unwrap()));
    let added = |pc: f64| {
        dusty.optical_depth(SUN_PC, SUN_PC + toward * pc)
            - bare.optical_depth(SUN_PC, SUN_PC + toward * pc)
    };
    assert!(added(250.0) < 0.001);
    assert_near(added(400.0), 0.5, 0.12);
    assert_near(added(2000.0), 1.0, 0.01);

    assert!((0..file.len() - 4).all(|length| LocalDust::decode(&file[..length]).is_err()));
}
