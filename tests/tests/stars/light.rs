//! Stars against the dust and the glow.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;
use starlens::universe::frames::SUN_PC;
use starlens::universe::stars::StarsView;
use starlens::universe::stars::{Catalogue, MAG_PER_OPTICAL_DEPTH, StarStreamer};
use starlens_engine::camera::{Projection, Viewpoint};
use starlens_engine::files::Assets;
use starlens_engine::galaxy::{BakedField, DiffuseShare, Galaxy, GalaxyFrame, SKY_UNIT_NW};
use starlens_engine::photometry::CD_M2_PER_NW;
use starlens_engine::stars::{CellList, Limits, StarsFrame, distance_modulus};

use crate::rig::Rig;
use crate::{
    BAKED, CATALOGUE, IN_AN_ARM, MILKY_WAY, YEARS, dust_free_v, input, looking, perspective,
};

fn glow_lux(rig: &mut Rig, viewpoint: &Viewpoint, diffuse_share: Option<DiffuseShare>) -> f64 {
    let frame = GalaxyFrame { diffuse_share, ..GalaxyFrame::new(rig.field.clone()) };
    let sky = Galaxy::default().draw(rig.runner.graph(), viewpoint, &frame);
    let picture = rig.finish(viewpoint, &sky.radiance, SKY_UNIT_NW * CD_M2_PER_NW);
    picture.lux().map(|(_, lux)| lux.y).sum()
}

#[test]
fn points_and_glow_add_up_to_the_diffuse_galaxy() {
    let eyes_pc = [
        IN_AN_ARM,
        DVec3::new(8178.0, 0.0, 300.0),
        DVec3::new(0.0, 0.0, 0.0),
        DVec3::new(500.0, 350.0, -300.0),
        DVec3::new(-2500.0, -100.0, -1500.0),
        DVec3::new(3000.0, 1200.0, 4000.0),
        DVec3::new(1000.0, -400.0, -13_000.0),
        DVec3::new(0.0, 6000.0, 0.0),
        DVec3::new(14_000.0, 9000.0, 0.0),
        DVec3::new(0.0, 30_000.0, 0.0),
    ];
    assert_conserved(&BAKED, &eyes_pc, &[0, 100_000, 1_000_000]);
}

/// Within an arm a few supergiants are so much of the light that their luck outweighs the bound.
#[test]
fn points_and_glow_add_up_in_the_default_field_too() {
    let eyes_pc = [DVec3::new(500.0, 350.0, -300.0), DVec3::new(1000.0, -400.0, -13_000.0)];
    assert_conserved(&MILKY_WAY, &eyes_pc, &[30_000]);
}

fn assert_conserved(baked: &Arc<BakedField>, eyes_pc: &[DVec3], budgets: &[u32]) {
    let (mut rig, mut streamer) = (Rig::new(baked), StarStreamer::new(CATALOGUE.clone()));
    let mut shares = Vec::new();
    for &eye_pc in eyes_pc {
        // From outside, a lens holds nearly all the light, and resolves it as a panorama cannot.
        let projection = if eye_pc.y > 8000.0 { perspective(80.0) } else { Projection::Panorama };
        let forward = if eye_pc.y > 8000.0 { -eye_pc } else { DVec3::X };
        let viewpoint = looking(eye_pc, forward, projection, [96, 64]);
        let whole_lux = glow_lux(&mut rig, &viewpoint, None);
        for &budget in budgets {
            streamer.settle(input(&StarsView { budget }, baked.field(), &viewpoint));
            let points = rig.draw(&viewpoint, streamer.frame()).total_lux() / whole_lux;
            let glow = glow_lux(&mut rig, &viewpoint, streamer.diffuse_share()) / whole_lux;
            println!(
                "{eye_pc}, budget {budget}: points {points:.4} + glow {glow:.4} = {:.4}",
                points + glow
            );
            assert_eq!(points > 0.005, budget > 0);
            shares.push((points, glow));
        }
    }
    for (points, glow) in shares {
        assert!((points + glow - 1.0).abs() < 0.03, "{points} + {glow}");
        // Where the points are a small part, the sum alone would not show an error in them.
        assert!((points + glow - 1.0).abs() <= 0.1 * points + 0.005, "{points} for {}", 1.0 - glow);
    }
}

#[test]
fn each_generated_star_is_where_the_cpu_has_it_behind_the_reference_dust() {
    let eyes_pc = [
        SUN_PC,
        SUN_PC + DVec3::new(150.0, 0.0, 90.0),
        IN_AN_ARM,
        DVec3::new(300.0, 60.0, 0.0),
        DVec3::new(0.0, 3000.0, 9000.0),
    ];
    let worst_shares =
        [worst_dust_error(&MILKY_WAY, &eyes_pc), worst_dust_error(&BAKED, &[SUN_PC, IN_AN_ARM])];
    assert!(worst_shares.iter().all(|&share| share < 1.0), "{worst_shares:?}");
}

/// The worst error in a drawn star's extinction, as a share of 0.05 mag or 3%.
fn worst_dust_error(baked: &Arc<BakedField>, eyes_pc: &[DVec3]) -> f64 {
    let (mut rig, mut streamer) = (Rig::new(baked), StarStreamer::new(CATALOGUE.clone()));
    let (field, mut worst_share) = (baked.field(), 0.0_f64);
    for &eye_pc in eyes_pc {
        let viewpoint = looking(eye_pc, DVec3::X, Projection::Panorama, [720, 360]);
        streamer.settle(input(&StarsView { budget: 300_000 }, field, &viewpoint));
        // A few sparse cells, so that most of their stars stand alone.
        let cells = streamer.frame().generated.as_ref().unwrap().cells().iter();
        let sparse: Vec<_> =
            cells.filter(|cell| cell.count() < 20 && cell.band() < 12).copied().collect();
        let cells: Vec<_> = sparse.iter().step_by(sparse.len() / 250).copied().collect();
        let limit_v = streamer.frame().limits.listed_v + 1.5;
        let frame = StarsFrame {
            generated: Some(Arc::new(CellList::new(cells.clone()))),
            limits: Limits { listed_v: Limits::NONE_V, band_v: [limit_v; _] },
            budget: 1000,
            listed: None,
            ..streamer.frame().clone()
        };
        rig.pre_exposure = 10_f32.powf(0.4 * limit_v + 1.0);
        let picture = rig.draw(&viewpoint, &frame);

        let stars = cells.iter().flat_map(|cell| (0..cell.count()).map(|n| cell.star(n)));
        let stars: Vec<_> = stars.collect();
        let places: Vec<_> =
            stars.iter().map(|star| picture.locate(star.position_pc - eye_pc).unwrap()).collect();
        let mut errors: Vec<[f64; 4]> = (stars.par_iter().zip(&places))
            .filter(|(star, _)| dust_free_v(star, eye_pc) < f64::from(limit_v) - 0.5)
            .filter(|(_, px)| (3.0..717.0).contains(&px.x) && (3.0..357.0).contains(&px.y))
            .filter(|(_, px)| {
                places.iter().filter(|other| (**other - **px).abs().max_element() < 3.0).count()
                    == 1
            })
            .filter_map(|(star, &px)| {
                // The usual reference steps over the finest texture, which is noise of its own.
                let ends_pc = [eye_pc, star.position_pc];
                let depth_v = field.blurred_depth(ends_pc, 5.0, |pc| field.star_footprint_pc(pc));
                let (dust_mag, length_pc) =
                    (MAG_PER_OPTICAL_DEPTH * depth_v, ends_pc[0].distance(ends_pc[1]));
                let (measured_v, centroid_px, colour) =
                    (dust_mag < 4.0).then(|| picture.measure(px, 1.5))?;
                assert!(centroid_px.distance(px) < 0.05, "{centroid_px} should be {px}");
                let own = starlens_engine::sensor::blackbody_rgb(star.tint.kelvin());
                let reddening_mag = 2.5 * (colour.x / colour.z * own.z / own.x).log10();
                let expected_mag = dust_mag * (field.reddening().z - field.reddening().x);
                let error_mag = measured_v - dust_free_v(star, eye_pc) - dust_mag;
                let shares = [
                    error_mag / (0.03 * dust_mag).max(0.05),
                    (reddening_mag - expected_mag) / 0.07,
                ];
                Some([shares[0].abs().max(shares[1].abs()), error_mag, dust_mag, length_pc])
            })
            .collect();
        assert!(errors.len() > 40, "only {} stars from {eye_pc}", errors.len());
        errors.sort_by(|a, b| b[0].total_cmp(&a[0]));
        worst_share = worst_share.max(errors[0][0]);
        println!(
            "{} stars from {eye_pc}, a tenth over {:.2} of the bound. The worst [share, error, \
             dust, pc]: {:.2?}",
            errors.len(),
            errors[errors.len() / 10][0],
            &errors[..3]
        );
    }
    worst_share
}

#[test]
fn a_real_star_brightens_as_the_dust_before_it_is_left_behind() {
    let (mut rig, mut streamer) = (Rig::new(&BAKED), StarStreamer::new(CATALOGUE.clone()));
    let star = crate::real_star("Deneb", &CATALOGUE, BAKED.field(), YEARS);
    let toward = star.heliocentric_pc.normalize();
    let dust_mag = star.magnitude_v
        - star.absolute_magnitude_v
        - distance_modulus(star.heliocentric_pc.length());
    assert!(dust_mag > 0.2);
    rig.pre_exposure = 0.01;
    let viewpoint =
        looking(SUN_PC + star.heliocentric_pc - toward * 10.0, toward, perspective(30.0), [64, 64]);
    streamer.settle(input(&StarsView { budget: 1000 }, BAKED.field(), &viewpoint));
    let (measured_v, ..) = rig.draw(&viewpoint, streamer.frame()).measure([32.0; 2].into(), 2.0);
    assert!((measured_v - star.absolute_magnitude_v).abs() < 0.05, "{measured_v}");
}

#[test]
fn the_catalogue_leaves_no_mark_from_outside() {
    let viewpoint = looking(SUN_PC + DVec3::Y * 30_000.0, -DVec3::Y, perspective(60.0), [64, 64]);
    let (mut rig, view) = (Rig::new(&BAKED), StarsView { budget: 100_000 });
    rig.pre_exposure = 1e6;
    // Globular clusters do show from afar.
    let stars = Catalogue::load_where(&Assets::shipped(), |path| !path.contains("globulars"));
    let [with, without] = [Arc::new(stars.unwrap()), Arc::default()].map(|catalogue| {
        let mut streamer = StarStreamer::new(catalogue);
        streamer.settle(input(&view, BAKED.field(), &viewpoint));
        rig.draw(&viewpoint, streamer.frame()).measure([32.0; 2].into(), 6.0).0
    });
    assert!((with - without).abs() < 0.005, "{with} against {without} around the Sun");
}

#[test]
fn dust_keeps_up_with_a_flight_and_is_exact_once_the_eye_stops() {
    const FRAMES: u32 = 8;
    let at = |frame: u32| {
        let eye_pc = IN_AN_ARM + DVec3::Z * 6.0 * f64::from(frame);
        looking(eye_pc, DVec3::X, perspective(60.0), [160, 90])
    };
    let (mut rig, mut streamer) = (Rig::new(&MILKY_WAY), StarStreamer::new(CATALOGUE.clone()));
    let end = at(FRAMES);
    streamer.settle(input(&StarsView { budget: 30_000 }, MILKY_WAY.field(), &end));
    let mut fly = |frames: std::ops::RangeInclusive<u32>| {
        rig.stars = Default::default();
        let draw = |frame: u32| {
            let viewpoint = Viewpoint { previous_camera: at(frame + 1).camera, ..at(frame) };
            rig.draw(&viewpoint, streamer.frame())
        };
        let flying = frames.map(draw).reduce(|_, last| last).unwrap();
        (flying, rig.draw(&end, streamer.frame()))
    };
    let ((flown, stopped), (dropped_in, exact)) = (fly(0..=FRAMES), fly(FRAMES..=FRAMES));
    assert!(stopped == exact, "a flight leaves no trace in a still picture");
    let [lagging, quick] = [flown, dropped_in].map(|picture| {
        let pairs = picture.pixels.iter().zip(&exact.pixels).filter(|(_, truth)| truth.y > 0.0);
        let errors_mag: Vec<_> =
            pairs.map(|(ours, truth)| 2.5 * (ours.y / truth.y).log10().abs().min(1.0)).collect();
        errors_mag.iter().sum::<f64>() / errors_mag.len() as f64
    });
    println!("mean errors: {lagging:.3} mag in flight, {quick:.3} from its long steps");
    assert!(quick < lagging && lagging < 0.1 && quick < 0.02);
}
