//! Marks on a device: their edges, what hides them, and what they must leave alone.

use glam::{DVec3, UVec2, Vec2, Vec4};
use starlens::chart::Caption;
use starlens::planetarium::{Capture, Patience, Shot};
use starlens_engine::camera::{Camera, Projection, Viewpoint};
use starlens_engine::chart::{self, ChartFrame, FRONT_DEPTH, Stroke, StrokeEnd};
use starlens_engine::gpu::{Format, ImageDesc, OutputSpace};
use starlens_engine::graph::Runner;
use starlens_engine::sensor::Output;

use crate::{BARE, PROJECTIONS, picture, pixels, planetarium, stage, view};

const SIZE: UVec2 = UVec2::new(160, 96);
const LAYERS: &str = "labels orbits constellations equatorial_grid";

fn exact(size: UVec2) -> Shot {
    Shot { output: Output::Exact(OutputSpace::Srgb), ..Shot::of(size) }
}

/// The red code of marks over an empty sky, from 0 to 1.
fn inked(runner: &mut Runner, marks: &ChartFrame) -> Vec<f32> {
    let camera = Camera::looking(DVec3::ZERO, DVec3::X, DVec3::Y, Projection::Panorama);
    let graph = runner.graph();
    let sky = graph.kept_image("sky", ImageDesc::new(Format::Rgba8Unorm, UVec2::ONE));
    let inputs = chart::Inputs { depth: &sky, cover: &sky, interface: None };
    let overlay = chart::draw(graph, &Viewpoint::still(camera, SIZE), marks, &inputs).unwrap();
    graph.read_back("overlay", &overlay);
    runner.submit().unwrap();
    runner.finish().unwrap();
    let bytes = runner.results().readback("overlay").unwrap().bytes;
    bytes.iter().step_by(4).map(|&red| f32::from(red) / 255.0).collect()
}

#[test]
fn a_line_gives_the_same_light_at_any_angle_and_phase_and_its_joints_do_not_show() {
    const LENGTH_PX: f32 = 80.0;
    let mut runner = starlens_tests::runner();
    for (turn, width_px) in (0..14_u8).zip([0.6, 1.0, 2.5].into_iter().cycle()) {
        // Some cross the panorama's seam.
        let middle_px = Vec2::new(13.37 * f32::from(turn), 48.0 + 0.07 * f32::from(turn));
        let step_px = Vec2::from_angle((15.0 * f32::from(turn)).to_radians()) * LENGTH_PX;
        let end = |share: f32| StrokeEnd {
            position_px: middle_px + step_px * (share - 0.5),
            depth: FRONT_DEPTH,
            opacity: 1.0,
        };
        let mut in_pieces = |pieces: u8| {
            let strokes = (0..pieces).map(|piece| {
                let [from, to] =
                    [piece, piece + 1].map(|it| end(f32::from(it) / f32::from(pieces)));
                Stroke { from, to, width_px, colour: 0xff_ff_ff }
            });
            inked(&mut runner, &ChartFrame { strokes: strokes.collect(), ..Default::default() })
        };
        let (whole, jointed) = (in_pieces(1), in_pieces(23));
        let light: f32 = whole.iter().map(|code| code.powf(2.2)).sum();
        let area_px2 = width_px * (LENGTH_PX + width_px.max(1.0));
        assert!((light / area_px2 - 1.0).abs() < 0.05, "turn {turn}: {light} of {area_px2}");
        assert!(whole.iter().zip(jointed).all(|(a, b)| (a - b).abs() < 0.02), "turn {turn}");
    }
}

#[test]
fn a_glyph_covers_the_area_of_its_outline_wherever_it_falls() {
    let mut stage = stage(&view("all-sky", ""), Patience::Exact);
    stage.caption = Caption { text: "O".into(), opacity: 1.0 };
    let mut marks = stage.describe(&Shot::of(SIZE)).unwrap().chart.clone();
    let area_em2 =
        marks.edges.iter().map(|edge| 0.5 * edge.from.perp_dot(edge.to)).sum::<f32>().abs();
    let mut runner = starlens_tests::runner();
    for (origin_px, em_px) in
        [([40.0, 50.0], [12.0, 0.0]), ([155.3, 50.6], [9.0, 8.0]), ([70.5, 80.5], [50.0, -20.0])]
    {
        let glyph = &mut marks.glyphs[0];
        (glyph.origin_px, glyph.em_px, glyph.colour) = (origin_px.into(), em_px.into(), 0xff_ff_ff);
        let covered: f32 =
            inked(&mut runner, &marks).iter().map(|code| code.powf(1.0 / 0.72)).sum();
        let area_px2 = area_em2 * Vec2::from(em_px).length_squared();
        assert!((covered / area_px2 - 1.0).abs() < 0.01, "{covered} of {area_px2}");
    }
}

#[test]
fn a_planet_hides_what_is_behind_it_and_not_an_orbit_in_front_in_any_picture() {
    let mut planetarium = planetarium();
    for edges in ["off", "msaa", "temporal picture.scale=performance"] {
        let mut with = |layer: &str| {
            let sets = format!(
                "{layer} picture.edges={edges} lens.fov_deg=5 camera.latitude_deg=1 sensor.noise=false"
            );
            planetarium.stage.open(&view("jupiter-moons", &sets)).unwrap();
            picture(&mut planetarium, &Shot { ui_scale: 0.5, ..exact(SIZE) })
        };
        let (plain, sky, near) = (with(""), with("galactic_grid"), with("orbits"));
        // Jupiter's radius is 30 pixels.
        let changed = |other: &[Vec4], radii_px: std::ops::Range<f32>| {
            let is_there = |at: &UVec2| {
                radii_px.contains(&(at.as_vec2() + 0.5).distance(0.5 * SIZE.as_vec2()))
            };
            pixels(SIZE)
                .zip(plain.iter().zip(other))
                .filter(|(at, (a, b))| is_there(at) && a != b)
                .count()
        };
        assert_eq!(changed(&sky, 0.0..27.0), 0, "{edges}");
        assert!(changed(&sky, 34.0..40.0) > 10 && changed(&near, 0.0..27.0) > 50, "{edges}");
    }
}

#[test]
fn the_chart_is_not_light_and_the_meter_does_not_see_it() {
    let mut planetarium = planetarium();
    let mut photograph = |layers: &str, capture| {
        let view = view("jupiter-moons", &format!("sensor.mode=automatic {layers}"));
        planetarium.photograph(&view, SIZE, capture, |_| {}).unwrap().bytes
    };
    assert!(photograph("", Capture::Light) == photograph(LAYERS, Capture::Light));
    let [plain, charted] = ["", LAYERS].map(|layers| photograph(layers, Capture::Display8));
    let same = plain.chunks(4).zip(charted.chunks(4)).filter(|(a, b)| a == b).count();
    let share = same as f32 / SIZE.element_product() as f32;
    assert!((0.6..0.99).contains(&share), "{share}");
}

#[test]
fn lettering_keeps_to_reference_white_on_an_hdr_screen_at_any_exposure() {
    let mut planetarium = planetarium();
    planetarium.stage.caption = Caption { text: "III".into(), opacity: 1.0 };
    for shutter_s in [0.001, 600.0] {
        let sets = format!(
            "camera.projection=perspective show.galaxy=true show.stars=false sensor.mode=manual lens.shutter_s={shutter_s}"
        );
        planetarium.stage.open(&view("all-sky", &sets)).unwrap();
        let shot = Shot { output: Output::Exact(OutputSpace::ScRgb), ..Shot::of(SIZE) };
        let rows = picture(&mut planetarium, &shot).split_off(80 * SIZE.x as usize);
        let brightest_cd_m2 = 80.0 * rows.iter().map(|it| it.y).fold(0.0, f32::max);
        // The caption's grey is 0.92 of the 203 cd/m² of ITU-R BT.2408.
        assert!((185.0..192.0).contains(&brightest_cd_m2), "{brightest_cd_m2}");
    }
}

#[test]
fn odd_sizes_are_clean() {
    let mut planetarium = planetarium();
    planetarium.stage.caption = Caption { text: "A caption".into(), opacity: 1.0 };
    for (size, projection) in
        [[1, 1], [1, 90], [93, 61]].into_iter().flat_map(|it| PROJECTIONS.map(|p| (it, p)))
    {
        planetarium
            .stage
            .open(&view("dark-sky", &format!("{BARE} {LAYERS} horizon_grid {projection}")))
            .unwrap();
        assert!(picture(&mut planetarium, &exact(size.into())).iter().all(|it| it.is_finite()));
    }
}
