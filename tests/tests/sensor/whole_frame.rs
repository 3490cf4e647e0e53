//! A broken pixel on its way through reconstruction and the sensor together.

use glam::{UVec2, Vec2, Vec4};
use starlens::planetarium::{Patience, Planetarium, Shot};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::sensor::Output;
use starlens_engine::upscale::{Edges, Picture, Scale};
use starlens_tests::on_validated_gpu;

use crate::rig::pixels;

const SIZE: UVec2 = UVec2::splat(48);
const GREY: f32 = 0.25;
/// The step between 8-bit sRGB codes at that grey.
const ONE_CODE: f32 = 0.004;
/// No picture has these jitters, so they tell the pass when to break its middle pixel.
const JITTER_FOR_NAN: f32 = 0.4991;
const JITTER_FOR_INFINITY: f32 = 0.4992;

#[test]
fn a_broken_scene_pixel_stays_put_and_is_gone_the_next_frame() {
    let shader = format!(
        "#version 460
        #include \"mods/pass.glsl\"
        void main() {{
            float level = {GREY};
            if (pixel() == imageSize(result) / 2) {{
                if (view.jitter_px.x == {JITTER_FOR_NAN}) level = uintBitsToFloat(0x7fc00000u);
                if (view.jitter_px.x == {JITTER_FOR_INFINITY}) level = uintBitsToFloat(0x7f800000u);
            }}
            imageStore(result, pixel(), vec4(vec3(level), 1.0));
        }}"
    );
    let assets = Assets::shipped()
        .with_text("shaders-glsl/break.comp", "break.comp", shader)
        .with_text("data/passes/break.toml", "break.toml", "shader = 'break.comp'\nat = 'scene'");
    let mut view = View::default();
    (view.show.galaxy, view.show.stars, view.show.bodies, view.stars.budget) =
        (false, false, false, 0);
    (view.sensor.pinned, view.sensor.noise, view.sensor.vignette) = (true, false, false);
    let mut planetarium =
        on_validated_gpu(|gpu| Planetarium::on(gpu, assets, &view, Patience::Exact).unwrap());

    let pictures = [
        (Edges::Msaa, Scale::Native),
        (Edges::Supersample, Scale::Native),
        (Edges::Off, Scale::Quality),
        (Edges::Temporal, Scale::Quality),
    ];
    for (edges, scale) in pictures {
        planetarium
            .stage
            .open(&View { picture: Picture::new(edges, scale), ..view.clone() })
            .unwrap();
        for jitter in [None, Some(JITTER_FOR_NAN), None, Some(JITTER_FOR_INFINITY), None] {
            let shot = Shot {
                output: Output::Signal,
                jitter_px: jitter.map(Vec2::splat),
                ..Shot::of(SIZE)
            };
            planetarium
                .draw(&shot, |graph, images| graph.read_back("signal", &images.display))
                .unwrap();
            planetarium.runner.finish().unwrap();
            let signal: &[Vec4] = bytemuck::cast_slice(
                planetarium.runner.results().readback("signal").unwrap().bytes,
            );
            let worst = |is_beside_it: bool| {
                let region = pixels(SIZE)
                    .zip(signal)
                    .filter(|(at, _)| (at.chebyshev_distance(SIZE / 2) <= 5) == is_beside_it);
                region.map(|(_, signal)| (signal.y - GREY).abs()).max_by(f32::total_cmp).unwrap()
            };
            // Reconstruction's own filter may show the missing sample.
            let beside_it = if jitter.is_some() { GREY } else { ONE_CODE };
            assert!(
                worst(true) <= beside_it && worst(false) < 1e-3,
                "{edges:?}, {jitter:?}: {}",
                worst(true)
            );
        }
    }
}
