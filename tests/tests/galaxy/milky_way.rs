//! The default field: grown structure and fitted local dust, through the same reference and march.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, UVec2};
use starlens_engine::camera::direction_from_lb;
use starlens_engine::files::Assets;
use starlens_engine::galaxy::field::local_dust::{LocalDust, SHELLS, SkyMaps, radius_pc};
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

/// The optical depth of a 60 pc stretch, averaged over a ring of the disk far from the Sun.
fn mean_depth_v(field: &Field, toward: DVec3) -> f64 {
    mean((0..6000).map(|index| {
        let index = f64::from(index);
        let from_pc = direction_from_lb(0.02 * index - 60.0, 0.0)
            * (6000.0 + 1500.0 * (0.618 * index).fract())
            + DVec3::Y * 60.0 * (0.7549 * index).fract();
        field.optical_depth(from_pc - 30.0 * toward, from_pc + 30.0 * toward)
    }))
}

#[test]
fn veils_hold_as_much_dust_as_the_layers_in_every_direction() {
    let mut record = FIELD.record().clone();
    record.dust.veils = None;
    let unveiled = Field::new(record, FieldOptions::default()).unwrap();
    for toward in [DVec3::Y, DVec3::X, DVec3::new(0.5, 0.6, -0.6).normalize()] {
        assert_near(mean_depth_v(&FIELD, toward), mean_depth_v(&unveiled, toward), 0.12);
    }
}

#[test]
fn from_the_sun_the_band_has_no_invented_clouds_or_nebulae() {
    let reseeded = FIELD.clone().with_options(FieldOptions { seed: 2, ..FieldOptions::default() });
    let near = RayOptions { length_pc: 4000.0, ..RayOptions::default() };
    for step in 0..24 {
        let toward = direction_from_lb(15.0 * f64::from(step), 0.3);
        let [one, two] = [&*FIELD, &reseeded].map(|field| field.ray(SUN_PC, toward, &near));
        assert_near(one.optical_depth_v, two.optical_depth_v, 1e-6);
        assert!(one.gas_radiance_nw.y < 1e-6);
    }
    let across = FIELD.ray(SUN_PC + DVec3::new(2500.0, -20.0, -2000.0), DVec3::Z, &near);
    assert!(across.optical_depth_v > 1.0 && across.gas_radiance_nw.y > 0.0, "{across:?}");
}

#[test]
fn scattered_light_is_a_modest_part_of_the_band_and_goes_with_the_dust() {
    let share = |field: &Field| {
        let ray = field.ray(SUN_PC, direction_from_lb(29.0, 3.5), &RayOptions::default());
        ray.scattered_radiance_nw.y / ray.radiance_nw().y
    };
    assert!((0.02..0.4).contains(&share(&FIELD)), "{}", share(&FIELD));
    let clear = FieldOptions { dust_scale: 0.0, ..FieldOptions::default() };
    assert_eq!(share(&FIELD.clone().with_options(clear)), 0.0);
}

#[test]
fn a_shell_holds_its_optical_depth_at_its_distance() {
    const SHELL: usize = 6;
    let size = UVec2::new(8, 8);
    let depths_v: Vec<f64> = (0..64 * SHELLS).map(|texel| f64::from(texel / 64 == SHELL)).collect();
    let [depths_v, detail] = [&depths_v[..], &[2.0; 64]].map(|values| SkyMaps { size, values });
    let file = LocalDust::encode(depths_v, detail).unwrap();
    let field = v4(MEAN_NOISE);
    let [bare, dusty] = [LocalDust::empty(), LocalDust::decode(&file).unwrap()]
        .map(|dust| field.clone().with_local_dust(Some(dust)));
    let added = |from_pc: DVec3, run_pc: DVec3| {
        let [bare, dusty] = [&bare, &dusty].map(|it| it.optical_depth(from_pc, from_pc + run_pc));
        dusty - bare
    };
    let outward_pc = direction_from_lb(100.0, 20.0) * radius_pc(SHELL);
    assert!(added(SUN_PC, 0.9 * outward_pc) < 0.001);
    assert_near(added(SUN_PC, outward_pc), 1.0, 0.03);
    assert_near(added(SUN_PC, 5.0 * outward_pc), 2.0, 0.03);
    // Light that comes the other way meets the same dust, on both sides of the Sun.
    assert_near(added(SUN_PC + 3.0 * outward_pc, -6.0 * outward_pc), 4.0, 0.03);

    assert!((0..file.len()).all(|length| LocalDust::decode(&file[..length]).is_err()));
}
