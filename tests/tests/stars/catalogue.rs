//! The shipped catalogue, against facts from elsewhere.

use glam::DVec3;
use starlens::universe::frames::{SUN_PC, unit_from_degrees, world_from_icrf};
use starlens::universe::stars::StarsView;
use starlens::universe::stars::{Catalogue, Distance, StarFacts, StarStreamer};
use starlens_engine::camera::lb_from_direction;
use starlens_engine::files::Assets;

use crate::{BAKED, CATALOGUE, assert_near, dust_free_v, input, looking, perspective, stars_of};

fn star(name: &str, years_since_j2000: f64) -> StarFacts {
    crate::real_star(name, &CATALOGUE, BAKED.field(), years_since_j2000)
}

fn arcsec(one: DVec3, other: DVec3) -> f64 {
    one.normalize().distance(other.normalize()).to_degrees() * 3600.0
}

#[test]
fn bright_stars_are_where_hipparcos_measured_them() {
    assert!(CATALOGUE.stars().count() > 118_000);
    // Galactic coordinates at J1991.25, distance and V.
    for (name, l_deg, b_deg, distance_pc, magnitude_v) in [
        ("Sirius", 227.228_17, -8.887_79, 2.637, -1.44),
        ("Vega", 67.447_34, 19.237_48, 7.679, 0.03),
        ("Betelgeuse", 199.787_23, -8.958_68, 152.7, 0.45),
        ("Polaris", 123.280_43, 26.461_38, 132.6, 1.97),
    ] {
        let star = star(name, -8.75);
        let error_deg = lb_from_direction(star.heliocentric_pc) - glam::DVec2::new(l_deg, b_deg);
        assert!(error_deg.length() < 3e-5, "{name} is off by {error_deg}");
        assert_near(star.heliocentric_pc.length(), distance_pc, 0.001);
        assert!(
            (star.magnitude_v - magnitude_v).abs() < 0.005 && star.distance == Distance::Measured
        );
    }
}

#[test]
fn barnards_star_runs_north_at_ten_arcseconds_a_year() {
    let [then, now] = [0.0, 100.0].map(|years| star("Barnard's Star", years).heliocentric_pc);
    assert!(arcsec(then, world_from_icrf(unit_from_degrees(269.452_08, 4.693_39))) < 0.3);
    assert_near(arcsec(then, now), 1036.0, 0.002);
    let pole = world_from_icrf(DVec3::Z);
    assert!((now - then).normalize().dot(pole) > 0.99);
}

#[test]
fn a_star_answers_to_all_its_names() {
    for (title, names) in [
        (
            "Sirius",
            &[
                "sirius",
                "alpha CMa",
                "α Canis Majoris",
                "9 CMa",
                "HIP 32349",
                "hip32349",
                "HD 48915",
            ][..],
        ),
        (
            "Rigil Kentaurus",
            &["alpha cen", "α Cen", "Alpha Centauri A", "α¹ Cen", "HIP 71683", "Gliese 559 A"],
        ),
        ("Toliman", &["alpha2 cen", "Alpha Centauri B"]),
        ("τ Cet", &["Tau Ceti", "52 Cet", "HIP 8102"]),
        ("61 Cyg", &["61 Cygni", "61 Cyg A"]),
        ("Bélénos", &["belenos"]),
    ] {
        names.iter().for_each(|name| assert_eq!(star(name, 0.0).name, title, "{name}"));
    }
    assert_ne!(star("a Car", 0.0), star("A Car", 0.0));
    for nothing in ["", " ", "HIP", "HIP 999999", "HIP 99999999999999999999999", "Siriu", "32349"] {
        assert_eq!(CATALOGUE.find(nothing), None, "{nothing:?}");
    }
    assert_eq!(CATALOGUE.complete("bet", 1)[0].0, "Betelgeuse");
    assert_eq!(CATALOGUE.suggest("Betelguese", 1), ["Betelgeuse"]);
}

#[test]
fn pairs_share_a_distance_and_clusters_are_not_spikes() {
    let distance_pc = |name: &str| star(name, 0.0).heliocentric_pc.length();
    assert_near(distance_pc("α Cen A"), 1.3248, 0.001);
    for (one, other) in [("α Cen A", "α Cen B"), ("61 Cyg A", "61 Cyg B"), ("ψ1 Psc", "HIP 5132")]
    {
        assert_near(distance_pc(one), distance_pc(other), 1e-6);
    }
    for sister in ["Atlas", "Electra", "Maia", "Merope", "Taygeta", "Pleione", "Celaeno"] {
        assert!((distance_pc(sister) - distance_pc("Alcyone")).abs() < 6.0, "{sister}");
    }
}

#[test]
fn estimated_distances_say_so_and_form_no_shell() {
    let alnilam = star("Alnilam", 0.0);
    assert_eq!(alnilam.distance, Distance::Estimated);
    assert!((300.0..900.0).contains(&alnilam.heliocentric_pc.length()));

    let mut shells = [0_u32; 300];
    for record in CATALOGUE.stars().map(|star| CATALOGUE.record(star)) {
        shells[(record.position_pc.length().log10() * 50.0) as usize] += 1;
    }
    for (index, three) in shells.windows(3).enumerate() {
        let expected = f64::from(three[0] + three[2]) / 2.0;
        assert!(
            f64::from(three[1]) < 1.1 * expected + 5.0 * expected.sqrt() + 5.0,
            "shell {index}: {three:?}"
        );
    }
}

#[test]
fn without_a_catalogue_the_whole_sky_is_generated() {
    let nothing = Catalogue::load_where(&Assets::shipped(), |_| false).unwrap();
    assert_eq!(nothing.find("Sirius"), None);
    let mut streamer = StarStreamer::new(nothing.into());
    let viewpoint = looking(SUN_PC, DVec3::X, perspective(65.0), [16, 9]);
    streamer.settle(input(&StarsView { budget: 3000 }, BAKED.field(), &viewpoint));
    let cells = streamer.frame().generated.as_ref().unwrap().cells();
    let limit_v = f64::from(streamer.frame().limits.listed_v);
    assert!((5.0..6.5).contains(&limit_v), "{limit_v}");
    assert!(stars_of(cells, BAKED.field()).all(|star| dust_free_v(&star.2, SUN_PC) > 6.5));
}
