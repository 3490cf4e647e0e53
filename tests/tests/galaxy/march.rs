//! The GPU march against the f64 reference.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec3};
use starlens_engine::camera::{Camera, Projection, direction_from_lb};
use starlens_engine::files::Assets;
use starlens_engine::galaxy::march::{EyeParams, Quality, SKY_FORMAT, Volume};
use starlens_engine::galaxy::reference::calibration::SKY_REGIONS;
use starlens_engine::galaxy::reference::{RayOptions, plates};
use starlens_engine::galaxy::{BakedField, DiffuseShare, Dust, FieldOptions};
use starlens_engine::graph::Runner;
use starlens_engine::photometry::CD_M2_PER_NW;
use starlens_tests::{runner, runner_with};

use crate::{
    BAKED, MEAN_NOISE, PUBLISHED_RAYS, SUN_PC, assert_near, finish_nw, looking, mean_error,
    reference_nw, v5,
};

const SIZE: UVec2 = UVec2::new(12, 7);
/// That of a 1080p picture, so that the dust is as detailed as a player sees it.
const PIXEL_ANGLE_RAD: f64 = 1.2e-3;
pub const CONVERGED: RayOptions = RayOptions {
    sampling: starlens_engine::galaxy::reference::Sampling::Settled,
    max_step_pc: 100.0,
    refinement: 4.0,
    length_pc: f64::INFINITY,
    pixel_angle_rad: PIXEL_ANGLE_RAD,
    diffuse_share: None,
};

pub fn march_nw(
    runner: &mut Runner,
    baked: &Arc<BakedField>,
    camera: &Camera,
    size: UVec2,
    quality: Quality,
    share: Option<&DiffuseShare>,
) -> Vec<DVec3> {
    let graph = runner.graph();
    let dust = Dust::declare(graph, baked);
    let eye = EyeParams { pixel_angle_rad: PIXEL_ANGLE_RAD as f32, ..EyeParams::new(camera, size) };
    let mut sky = graph.image("sky", SKY_FORMAT, size);
    let volume = Volume::declare(graph, &dust, share);
    volume
        .every_pixel(graph, "march", eye, quality)
        .write("radiance", &mut sky)
        .dispatch_over(size);
    finish_nw(runner, &sky)
}

fn viewpoints() -> [Camera; 8] {
    let inward = |x, y, z| looking(DVec3::new(x, y, z), -DVec3::new(x, y, z), 65.0);
    [
        plates::face_on(),
        plates::edge_on(),
        Camera::looking(SUN_PC, DVec3::X, DVec3::Y, Projection::Panorama),
        looking(SUN_PC, direction_from_lb(170.0, -13.0), 30.0), // Taurus
        inward(-5000.0, 150.0, 2500.0),
        inward(400.0, -30.0, 600.0),
        inward(3000.0, 1500.0, -9000.0),
        looking(DVec3::new(0.0, 900.0, -16_000.0), DVec3::X, 90.0), // the warp
    ]
}

#[test]
fn live_and_fine_rays_follow_the_reference_everywhere() {
    let mut runner = runner();
    for camera in viewpoints() {
        let truth = reference_nw(BAKED.field(), &camera, SIZE, &CONVERGED);
        let [live, fine] = [Quality::Live, Quality::Fine].map(|quality| {
            mean_error(&march_nw(&mut runner, &BAKED, &camera, SIZE, quality, None), &truth)
        });
        assert!(live < 0.01 && fine < 0.004, "{live}, {fine} from {}", camera.position_pc);
    }
}

#[test]
fn fine_rays_meet_the_published_probes_and_regions() {
    let (mut runner, baked) = (runner(), Arc::new(BAKED.with_options(MEAN_NOISE)));
    for (from_pc, [l, b], expected_nw) in PUBLISHED_RAYS {
        let camera = looking(from_pc, direction_from_lb(l, b), 1.0);
        assert_near(
            march_nw(&mut runner, &baked, &camera, UVec2::ONE, Quality::Fine, None)[0].y,
            expected_nw,
            0.01,
        );
    }
    for region in SKY_REGIONS {
        let rays = region.directions().into_iter().map(|toward| {
            march_nw(
                &mut runner,
                &BAKED,
                &looking(SUN_PC, toward, 1.0),
                UVec2::ONE,
                Quality::Fine,
                None,
            )[0]
            .y
        });
        let mean_nw = rays.sum::<f64>() / region.directions().len() as f64;
        let residual_mag = 2.5 * (mean_nw / region.radiance_nw(BAKED.field())).log10();
        assert!(residual_mag.abs() < 0.01, "{}: {residual_mag}", region.name);
    }
}

#[test]
fn the_march_follows_any_dust_scale() {
    let mut runner = runner();
    for dust_scale in [0.0, 8.0] {
        let baked =
            Arc::new(BAKED.with_options(FieldOptions { dust_scale, ..FieldOptions::default() }));
        for camera in [plates::face_on(), looking(SUN_PC, DVec3::X, 65.0)] {
            let truth = reference_nw(baked.field(), &camera, SIZE, &CONVERGED);
            let error = mean_error(
                &march_nw(&mut runner, &baked, &camera, SIZE, Quality::Live, None),
                &truth,
            );
            assert!(error < 0.015, "{error} at dust × {dust_scale} from {}", camera.position_pc);
        }
    }
}

#[test]
fn another_record_with_point_stars_taken_out_goes_through_the_same_march() {
    let (mut runner, baked) = (runner(), Arc::new(BakedField::new(v5(FieldOptions::default()))));
    let share = DiffuseShare::from_fn(|index, pc| {
        (0.25 * (pc / (10.0 + 40.0 * index as f64)).ln()).clamp(0.0, 1.0)
    });
    for camera in viewpoints().into_iter().step_by(2) {
        let truth = reference_nw(
            baked.field(),
            &camera,
            SIZE,
            &RayOptions { diffuse_share: Some(&share), ..CONVERGED },
        );
        let error = mean_error(
            &march_nw(&mut runner, &baked, &camera, SIZE, Quality::Live, Some(&share)),
            &truth,
        );
        assert!(error < 0.01, "{error} from {}", camera.position_pc);
    }
}

#[test]
fn surface_brightness_does_not_depend_on_distance() {
    let mut runner = runner();
    for target_pc in [DVec3::ZERO, SUN_PC, DVec3::new(3000.0, 0.0, 4000.0)] {
        let v_nw = [30e3, 60e3, 120e3].map(|height_pc| {
            let camera = looking(target_pc + DVec3::Y * height_pc, DVec3::NEG_Y, 1.0);
            let baked = Arc::new(BAKED.with_options(MEAN_NOISE));
            march_nw(&mut runner, &baked, &camera, UVec2::ONE, Quality::Fine, None)[0].y
        });
        assert_near(v_nw[1], v_nw[0], 1e-3);
        assert_near(v_nw[2], v_nw[0], 1e-3);
    }
}

#[test]
fn dust_depth_is_within_five_hundredths_of_a_magnitude_or_three_percent() {
    const SHADER: &str = r#"#version 460
        #include "galaxy/dust_depth.glsl"
        layout(local_size_x = 8) in;
        readonly buffer Ends { vec3 ends_pc[]; };
        writeonly buffer Depths { float depths[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            vec3 offset_pc = ends_pc[2 * i + 1] - ends_pc[2 * i];
            depths[i] = star_depth_v(ends_pc[2 * i], normalize(offset_pc), length(offset_pc), 1e9, false);
        }"#;
    let pairs: Vec<[DVec3; 2]> = (0..400)
        .map(|i| {
            let (from_pc, turn) = (viewpoints()[2 + i % 6].position_pc, i as f64);
            let toward = direction_from_lb(137.5 * turn, 40.0 * (1.7 * turn).sin().powi(3));
            [from_pc, from_pc + toward * 10_f64.powf(1.0 + 3.0 * (0.618 * turn).fract())]
        })
        .collect();
    let ends: Vec<Vec3> = pairs.as_flattened().iter().map(|end| end.as_vec3()).collect();

    let mut runner =
        runner_with(Assets::shipped().with_text("shaders-glsl/depth.comp", "depth.comp", SHADER));
    let graph = runner.graph();
    let (dust, ends) = (Dust::declare(graph, &BAKED), graph.table("ends", 0, &ends));
    let mut depths = graph.buffer("depths", 4 * pairs.len() as u64);
    let pass = dust.bind(graph.compute("depth", "depth.comp"));
    pass.read("ends_pc", &ends).write("depths", &mut depths).dispatch_over(pairs.len() as u32);
    graph.read_back("depths", &depths);
    runner.submit().unwrap();
    runner.finish().unwrap();

    let depths: &[f32] = bytemuck::cast_slice(runner.results().readback("depths").unwrap().bytes);
    for (&[from_pc, to_pc], &depth) in pairs.iter().zip(depths) {
        let truth = BAKED.field().optical_depth(from_pc, to_pc);
        let allowed = (0.03 * truth).max(0.05 / 1.0857);
        assert!(
            (f64::from(depth) - truth).abs() < allowed,
            "{depth} for {truth}, {from_pc} to {to_pc}"
        );
    }
}

#[test]
fn the_sky_is_read_with_the_luminance_of_its_v_radiance() {
    const SHADER: &str = r#"#version 460
        #include "galaxy/sky.glsl"
        layout(local_size_x = 1) in;
        writeonly buffer Result { float cd_m2; };
        void main() { cd_m2 = luminance(sky_cd_m2(vec2(0.5))); }"#;
    let mut runner =
        runner_with(Assets::shipped().with_text("shaders-glsl/read.comp", "read.comp", SHADER));
    let graph = runner.graph();
    let (mut sky, mut result) =
        (graph.image("sky", SKY_FORMAT, UVec2::ONE), graph.buffer("result", 4));
    graph.upload_image("fill", &mut sky, &[9.0, 5.0, 2.0, 1.0].map(half::f16::from_f32));
    graph
        .compute("read", "read.comp")
        .read("sky", &sky)
        .write("cd_m2", &mut result)
        .dispatch_groups(1);
    graph.read_back("result", &result);
    let v_nw = finish_nw(&mut runner, &sky)[0].y;
    let cd_m2: f32 = *bytemuck::from_bytes(runner.results().readback("result").unwrap().bytes);
    assert_near(cd_m2.into(), v_nw * CD_M2_PER_NW, 1e-5);
}
