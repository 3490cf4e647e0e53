//! Generated stars, their selection and their streaming, without a GPU.

use std::collections::HashMap;

use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;
use starlens::universe::stars::StarsView;
use starlens::universe::stars::{
    Address, Cone, Distance, Generator, MAG_PER_OPTICAL_DEPTH, PUBLISHED_COUNTS, Selection,
    StarStreamer, Wish,
};
use starlens_engine::camera::direction_from_lb;
use starlens_engine::galaxy::{Field, PopulationKind};
use starlens_engine::stars::{CellStar, StarsFrame, point_weight};

use crate::{
    CATALOGUE, IN_AN_ARM, YEARS, dust_free_v, field, input, looking, perspective, stars_of,
};

const WHOLE_SKY: Cone = Cone { axis: DVec3::X, half_angle_rad: std::f64::consts::PI };

fn select(generator: &mut Generator, eye_pc: DVec3, picture: Cone, budget: u32) -> Selection {
    let wish = Wish::new(generator.field(), eye_pc, picture, budget);
    Selection::new(wish, generator, CATALOGUE.drawn())
}

#[test]
fn a_star_depends_on_nothing_but_seed_and_address() {
    let field = field(1);
    let cells = |generator: &mut Generator| select(generator, IN_AN_ARM, WHOLE_SKY, 5000).cells;
    let fresh = cells(&mut Generator::new(field.clone()));
    let mut travelled = Generator::new(field.clone());
    select(&mut travelled, IN_AN_ARM + 300.0, WHOLE_SKY, 30_000);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert!(one_thread.install(|| cells(&mut travelled)).cells() == fresh.cells());

    let (lookup, reseeded) = (Generator::new(field.clone()), Generator::new(crate::field(2)));
    for (cell, ordinal, star) in stars_of(fresh.cells(), &field).step_by(499) {
        let address = Address::parse(&Generator::address(cell, ordinal).to_string()).unwrap();
        assert_eq!(lookup.star(&address), Some(star), "{address}");
        assert_ne!(reseeded.star(&address), Some(star));
    }
}

/// These values hold on every platform. If they change, so must the generator's version.
#[test]
fn known_addresses_keep_their_stars() {
    const POSITION_PC: DVec3 = DVec3::new(-5090.7353515625, 33.478759765625, 2449.2626953125);
    let star = crate::find_star("sl1:0:9:11:-40:1:19:17").unwrap();
    assert_eq!(
        (star.name.as_str(), star.distance),
        ("SL1:0:9:11:-40:1:19:17", Distance::Generated)
    );
    assert_eq!(star.heliocentric_pc + field(1).sun_pc(), POSITION_PC);
    assert_eq!(star.absolute_magnitude_v, 0.8448486328125);
}

#[test]
fn an_address_that_names_nothing_finds_nothing() {
    for text in [
        "SL2:0:9:11:-40:1:19:17",
        "SL1:0:9:11:-40:1:19:511",
        "SL1:7:9:11:-40:1:19:17",
        "SL1:0:99:11:-40:1:19:17",
        "SL1:0:9:16:-2:0:0:0",
        "SL1:0:9:2:-40:1:19:0",
        "SL1:0:9:30:2000000000:0:0:0",
        "SL1:0:9:11:-40:1:19",
    ] {
        assert_eq!(crate::find_star(text), None, "{text}");
    }
}

#[test]
fn the_budget_is_met_anywhere() {
    let field = field(1);
    let mut generator = Generator::new(field.clone());
    let above = DVec3::new(0.0, 30_000.0, 0.0);
    for eye_pc in [field.sun_pc(), DVec3::ZERO, DVec3::new(300.0, 200.0, 0.0), above, above * 10.0]
    {
        for budget in [50, 200_000] {
            let selection = select(&mut generator, eye_pc, WHOLE_SKY, budget);
            let (eye_pc, limit_v) = (selection.wish.eye_pc, selection.wide_v);
            let (list, sun_pc) = (CATALOGUE.drawn(), field.sun_pc());
            let generated = (selection.cells.cells().iter())
                .flat_map(|cell| (0..cell.count()).map(|ordinal| cell.star(ordinal)))
                .filter(|star| list.completeness().shows(star, sun_pc, eye_pc))
                .map(|star| dust_free_v(&star, eye_pc));
            let listed = list.stars().iter().filter_map(|star| {
                let distance_pc = (sun_pc + star.position_pc.as_dvec3()).distance(eye_pc);
                star.shows_from(distance_pc).then(|| star.magnitude_from(distance_pc))
            });
            let drawn = generated.chain(listed).filter(|&v| v < limit_v - 1e-5).count() as f64;
            let share = drawn / f64::from(budget);
            assert!((0.96..=1.0).contains(&share), "{drawn} of {budget} from {eye_pc}");
        }
    }
}

#[test]
fn counts_from_the_sun_are_those_published() {
    const STRIDE: usize = 401;
    let field = field(1);
    let (sun_pc, mut generator) = (field.sun_pc(), Generator::new(field.clone()));
    let selection = select(&mut generator, sun_pc, WHOLE_SKY, 2_500_000);
    assert!(selection.wide_v > 11.0);
    let stars: Vec<CellStar> = stars_of(selection.cells.cells(), &field)
        .map(|(_, _, star)| star)
        .filter(|star| dust_free_v(star, sun_pc) < 11.0)
        .collect();
    assert!(stars.iter().all(|star| dust_free_v(star, sun_pc) > 6.5), "an invented naked-eye star");
    let seen_v = |star: &CellStar| {
        dust_free_v(star, sun_pc)
            + MAG_PER_OPTICAL_DEPTH * field.optical_depth(sun_pc, star.position_pc)
    };
    let sample: Vec<f64> = stars.par_iter().step_by(STRIDE).map(seen_v).collect();
    for (limit_v, published) in PUBLISHED_COUNTS.into_iter().take(6) {
        let real =
            CATALOGUE.drawn().stars().iter().filter(|star| f64::from(star.magnitude_v) < limit_v);
        let ours = real.count() + STRIDE * sample.iter().filter(|&&v| v < limit_v).count();
        println!("V < {limit_v}: {ours} against {published}");
        assert!(
            (ours as f64 / published - 1.0).abs() < 0.3,
            "{ours} stars brighter than {limit_v}"
        );
    }
}

#[test]
fn supergiants_trace_the_arms() {
    let field = field(1);
    let young = field.populations().iter().position(|p| p.kind == PopulationKind::Young).unwrap();
    let selection =
        select(&mut Generator::new(field.clone()), DVec3::Y * 30_000.0, WHOLE_SKY, 200_000);
    let stars =
        stars_of(selection.cells.cells(), &field).filter(|star| star.0.population() == young);
    let stars: Vec<CellStar> =
        stars.map(|star| star.2).filter(|star| star.absolute_v < -4.5).collect();
    let share = |of: &dyn Fn(&CellStar) -> bool| {
        stars.iter().filter(|star| of(star)).count() as f64 / stars.len() as f64
    };
    // An arm's map is a Gaussian of peak 1, and 90% of a Gaussian lies where it is above 0.26.
    let in_arm = share(&|star| field.maps_at(star.position_pc.xz())[0] > 0.26);
    assert!(stars.len() > 300 && in_arm > 0.8, "{in_arm} of {} are in arms", stars.len());
    assert!(share(&|star| star.tint.kelvin() > 10_000.0) > 0.8);
}

#[test]
fn a_long_lens_goes_deeper_and_misses_nothing_in_its_field() {
    let field = field(1);
    let mut generator = Generator::new(field.clone());
    let picture = Cone { axis: direction_from_lb(40.0, 5.0), half_angle_rad: 8_f64.to_radians() };
    let wide = select(&mut generator, IN_AN_ARM, WHOLE_SKY, 10_000);
    let long = select(&mut generator, IN_AN_ARM, picture, 10_000);
    assert!(long.deep_v > wide.wide_v + 2.0, "{} against {}", long.deep_v, wide.wide_v);

    let everything = select(&mut generator, IN_AN_ARM, WHOLE_SKY, 1_000_000);
    let limit_v = long.deep_v.min(everything.wide_v);
    let count = |selection: &Selection| {
        let stars = stars_of(selection.cells.cells(), &field).map(|star| star.2);
        let seen = stars.filter(|star| dust_free_v(star, IN_AN_ARM) < limit_v);
        seen.filter(|star| {
            picture.axis.angle_between(star.position_pc - IN_AN_ARM) < picture.half_angle_rad
        })
        .count()
    };
    assert!(count(&long) > 1000);
    assert_eq!(count(&long), count(&everything));
}

/// The weight of each generated star in a frame, but for dwarfs so near that they rush past.
fn weights(frame: &StarsFrame, field: &Field, eye_pc: DVec3) -> HashMap<Address, f64> {
    let cells = frame.generated.as_ref().map_or(&[][..], |list| list.cells());
    let weighed = stars_of(cells, field).filter(|star| star.2.absolute_v < 7.5).map(
        |(cell, ordinal, star)| {
            let limit_v = frame.limits.band_v[cell.band()].into();
            (Generator::address(cell, ordinal), point_weight(dust_free_v(&star, eye_pc), limit_v))
        },
    );
    weighed.filter(|&(_, weight)| weight > 0.0).collect()
}

#[test]
fn streamed_stars_fade_and_end_as_a_still_has_them() {
    let (field, view) = (field(1), StarsView { budget: 1000 });
    let mut streamer = StarStreamer::new(CATALOGUE.clone());
    let mut viewpoint = looking(IN_AN_ARM, DVec3::X, perspective(65.0), [16, 9]);
    streamer.settle(input(&view, &field, &viewpoint));
    let mut before = weights(streamer.frame(), &field, IN_AN_ARM);
    let first = before.clone();
    // Short hops, so that the outcome does not hang on how fast the worker is.
    for _ in 0..6 {
        for frame in 0.. {
            viewpoint.previous_camera = viewpoint.camera;
            viewpoint.camera.position_pc.x += if frame < 30 { 0.05 } else { 0.0 };
            let eye_pc = viewpoint.camera.position_pc;
            streamer.update(input(&view, &field, &viewpoint));
            let now = weights(streamer.frame(), &field, eye_pc);
            for address in now.keys().chain(before.keys()) {
                let [was, is] = [&before, &now].map(|weights| weights.get(address).unwrap_or(&0.0));
                assert!((is - was).abs() < 0.35, "{address} went from {was} to {is} in one frame");
            }
            before = now;
            if frame > 30 && streamer.is_settled() {
                break;
            }
        }
    }
    assert!(before.keys().filter(|address| !first.contains_key(address)).count() > 20);

    let mut still = StarStreamer::new(CATALOGUE.clone());
    still.settle(input(&view, &field, &viewpoint));
    assert!(still.is_settled());
    assert_eq!(weights(still.frame(), &field, viewpoint.camera.position_pc), before);
    assert_eq!(still.diffuse_share(), streamer.diffuse_share());
}

#[test]
fn any_drawn_star_can_be_picked_and_found_again() {
    let (field, view) = (field(1), StarsView { budget: 300_000 });
    let (sun_pc, mut streamer) = (field.sun_pc(), StarStreamer::new(CATALOGUE.clone()));
    let viewpoint = looking(sun_pc, DVec3::X, perspective(65.0), [16, 9]);
    streamer.settle(input(&view, &field, &viewpoint));
    let pick = |direction, tolerance_rad| {
        streamer.picker().unwrap().pick(sun_pc, direction, tolerance_rad)
    };

    let sirius = crate::real_star("Sirius", &CATALOGUE, &field, YEARS);
    assert_eq!(pick(sirius.heliocentric_pc.normalize() + DVec3::Y * 0.008, 0.01), Some(sirius));

    let frame = streamer.frame();
    let stars = stars_of(frame.generated.as_ref().unwrap().cells(), &field);
    let drawn = stars.filter(|star| dust_free_v(&star.2, sun_pc) < frame.limits.listed_v.into());
    for (cell, ordinal, star) in drawn.step_by(40_000) {
        let picked = pick(star.position_pc - sun_pc, 1e-4).unwrap();
        assert_eq!(picked.name, Generator::address(cell, ordinal).to_string());
        assert_eq!(crate::find_star(&picked.name), Some(picked));
    }
}
