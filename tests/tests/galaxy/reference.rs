//! The f64 reference against published figures and closed forms.

use glam::{DVec3, UVec2};
use starlens_engine::camera::direction_from_lb;
use starlens_engine::galaxy::reference::calibration::{Calibration, calibrate};
use starlens_engine::galaxy::reference::{NW_PER_SOLAR_PER_PC2, RayOptions, Sampling, plates};
use starlens_engine::galaxy::{DiffuseShare, FieldOptions};

use crate::{MEAN_NOISE, PUBLISHED_RAYS, SUN_PC, assert_near, edited, v4, v5};

fn value(report: &Calibration, name: &str) -> f64 {
    report.checks.iter().find(|check| check.name == name).unwrap().value
}

#[test]
fn points_match_the_published_probes() {
    let field = v4(MEAN_NOISE);
    for (at_pc, stars, light, extinction) in [
        (SUN_PC, 0.1, 0.022265, 1.4390e-4),
        (DVec3::ZERO, 11.191, 6.9598, 0.015454),
        (DVec3::new(-4000.0, 50.0, -2500.0), 0.53452, 0.19700, 1.8367e-3),
        (DVec3::new(9000.0, -200.0, 7000.0), 0.021632, 4.7195e-3, 4.3928e-5),
        (DVec3::new(-7789.0, 40.0, -242.0), 0.10321, 0.022771, 7.3215e-3),
    ] {
        assert_near(field.densities_per_pc3(at_pc).iter().sum(), stars, 1e-4);
        assert_near(field.emission_solar_per_pc3(at_pc), light, 1e-4);
        assert_near(field.extinction_per_pc(at_pc), extinction, 1e-4);
    }
    let norma = &field.arms()[1];
    for (at_deg, radius_pc) in
        [(-100.0, 4302.5), (-170.0, 5922.2), (-240.0, 9115.7), (-540.0, 14670.2)]
    {
        assert_near(norma.radius_pc(at_deg), radius_pc, 2e-5);
    }
}

#[test]
fn rays_match_the_published_probes() {
    let field = v4(MEAN_NOISE);
    for (from_pc, [l, b], expected_nw) in PUBLISHED_RAYS {
        let ray = field.ray(from_pc, direction_from_lb(l, b), &RayOptions::default());
        assert_near(ray.radiance_nw().y, expected_nw, 1e-4);
    }
}

#[test]
fn v4_calibrates_to_the_published_figures() {
    let report = calibrate(&v4(MEAN_NOISE));
    assert!(report.passed);
    assert_near(report.stars, 116.105e9, 1e-5);
    assert_near(report.intrinsic_luminosity_solar, 5.078e10, 2e-4);
    for (name, expected, within) in [
        ("face-on M_V", -21.457, 1e-3),
        ("mid-latitudes, V", 47.374, 2e-3),
        ("polar caps, V", 33.706, 2e-3),
        ("Aquila, V", 217.158, 1e-2),
        ("3 kpc tangency", 25.54, 0.01),
        ("Scutum tangency", 32.70, 0.01),
        ("Sagittarius tangency", 47.26, 0.01),
        ("Carina tangency", 283.23, 0.01),
        ("Centaurus tangency", 308.79, 0.01),
        ("Norma tangency", 327.79, 0.01),
    ] {
        assert!(
            (value(&report, name) - expected).abs() < within,
            "{name}: {}",
            value(&report, name)
        );
    }
}

#[test]
fn another_record_calibrates_to_its_own_published_figures() {
    let report = calibrate(&v5(MEAN_NOISE));
    assert_near(report.stars, 116.064e9, 1e-4);
    assert!((-2.5 * (value(&report, "Aquila, V") / 176.410).log10() + 0.296).abs() < 1e-3);
}

/// If this fails, either undo the change or raise `version` in the record and renew these numbers.
#[test]
fn a_change_to_v4_needs_a_new_version() {
    let field = v4(FieldOptions::default());
    let manifest = field.manifest();
    assert_eq!((manifest.version, manifest.record_hash.as_str()), (4, "a4b4b94b1e134fd3"));
    let sums_nw = [
        1619.8989842,
        4041.3954484,
        198.51906693,
        171.01434995,
        24.796570852,
        0.95450493414,
        3.3470359123e-5,
        1.7536077219,
    ];
    for (plate, sum_nw) in plates::expose(&field, UVec2::new(6, 3)).iter().zip(sums_nw) {
        assert_near(plate.radiance_nw.iter().map(|pixel| pixel.element_sum()).sum(), sum_nw, 1e-9);
    }
}

#[test]
fn without_dust_light_is_the_column_of_stars() {
    let field = v4(FieldOptions { dust_scale: 0.0, ..FieldOptions::default() });
    let ray = field.ray(SUN_PC, direction_from_lb(20.0, 1.0), &RayOptions::default());
    assert_eq!(ray.optical_depth_v, 0.0);
    for (index, kind) in field.populations().iter().enumerate() {
        let emitted_nw = NW_PER_SOLAR_PER_PC2 * ray.stars_per_pc2[index] * kind.luminosity_solar;
        assert_near(ray.population_radiance_nw[index].y, emitted_nw, 1e-12);
    }
    assert_near(NW_PER_SOLAR_PER_PC2, 4.00864, 1e-6);
}

#[test]
fn a_ray_is_its_near_part_plus_its_dimmed_far_part() {
    let (field, toward) = (v4(MEAN_NOISE), direction_from_lb(32.0, 2.0));
    let fine =
        RayOptions { sampling: Sampling::Reference, max_step_pc: 2.0, ..RayOptions::default() };
    let near = field.ray(SUN_PC, toward, &RayOptions { length_pc: 900.0, ..fine });
    let far = field.ray(SUN_PC + 900.0 * toward, toward, &fine);
    let joined = near.radiance_nw() + field.transmittance(near.optical_depth_v) * far.radiance_nw();
    assert!(
        (joined / field.ray(SUN_PC, toward, &fine).radiance_nw() - 1.0).abs().max_element() < 1e-6
    );
    assert_near(field.optical_depth(SUN_PC, SUN_PC + 900.0 * toward), near.optical_depth_v, 1e-3);
}

#[test]
fn each_sampling_profile_is_finer_and_all_converge() {
    let (field, toward) = (v4(MEAN_NOISE), direction_from_lb(60.0, 3.0));
    let ray = |sampling, refinement| {
        field.ray(SUN_PC, toward, &RayOptions { sampling, refinement, ..RayOptions::default() })
    };
    let rays =
        [Sampling::Reference, Sampling::Observer, Sampling::Settled].map(|kind| ray(kind, 1.0));
    assert!(rays[0].steps < rays[1].steps && rays[1].steps < rays[2].steps);
    for coarse in rays {
        assert_near(coarse.radiance_nw().y, ray(Sampling::Settled, 16.0).radiance_nw().y, 0.01);
    }
}

#[test]
fn filtering_keeps_the_mean_of_the_dust() {
    let (noisy, mean) = (v4(FieldOptions::default()), v4(MEAN_NOISE));
    let places = (0..40_000)
        .map(|i| (f64::from(i % 200) * 37.3 - 3000.0, f64::from(i / 200) * 41.9 + 3000.0));
    let columns: Vec<_> = places
        .map(|(x, z)| (noisy.column(x, z), mean.column(x, z).extinction_per_pc(0.0, 0.0)))
        .collect();
    let ratios = |footprint_pc| {
        columns.iter().map(move |(column, k)| column.extinction_per_pc(0.0, footprint_pc) / k)
    };
    for footprint_pc in [0.0, 24.0, 96.0] {
        assert_near(ratios(footprint_pc).sum::<f64>() / 40_000.0, 1.0, 0.005);
        assert!(ratios(footprint_pc).any(|ratio| ratio > 1.2));
    }
    assert!(ratios(128.0).all(|ratio| (ratio - 1.0).abs() < 1e-12));
}

#[test]
fn a_seed_moves_the_texture_but_not_the_normalisation() {
    let [one, two] = [1, 2].map(|seed| v4(FieldOptions { seed, ..FieldOptions::default() }));
    assert_ne!(one.extinction_per_pc(SUN_PC), two.extinction_per_pc(SUN_PC));
    assert_ne!(one.hash(), two.hash());
    assert_near(two.densities_per_pc3(SUN_PC).iter().sum(), 0.1, 1e-14);
}

#[test]
fn the_glow_and_its_complement_make_the_whole() {
    let (field, toward) = (v4(FieldOptions::default()), direction_from_lb(300.0, -8.0));
    let share =
        |index: usize, distance_pc: f64| distance_pc / (distance_pc + 300.0 * (index + 1) as f64);
    let (glow, points) =
        (DiffuseShare::from_fn(share), DiffuseShare::from_fn(|i, d| 1.0 - share(i, d)));
    let v_nw = |diffuse_share| {
        field
            .ray(SUN_PC, toward, &RayOptions { diffuse_share, ..RayOptions::default() })
            .radiance_nw()
            .y
    };
    assert!(v_nw(Some(&glow)) < 0.9 * v_nw(None));
    assert_near(v_nw(Some(&glow)) + v_nw(Some(&points)), v_nw(None), 1e-6);
}

#[test]
fn an_arm_out_of_place_misses_its_tangency_alone() {
    let moved = edited(&[("radius_pc = 3300", "radius_pc = 3900")], MEAN_NOISE).unwrap();
    let report = calibrate(&moved);
    let missed: Vec<_> =
        report.checks.iter().filter(|check| !check.passed).map(|check| &check.name).collect();
    assert_eq!(missed, ["3 kpc tangency"]);
    assert!(!report.passed);
}
