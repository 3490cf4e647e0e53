//! Going to things, landing on them, and flying freely.

use glam::{DQuat, DVec2, DVec3};
use starlens::observatory::{Helm, Observatory, Target};
use starlens::universe::frames::unit_from_degrees;
use starlens::universe::{Clock, Position};
use starlens::view::View;
use starlens_engine::camera::Projection;
use starlens_engine::files::Assets;
use starlens_engine::photometry::METRES_PER_PC;
use starlens_tests::universe;

const FRAME_S: f64 = 1.0 / 60.0;
const FOV_RAD: f64 = 1.1;
const NEBULA_PC: DVec3 = DVec3::new(-8500.0, -100.0, 190.0);

fn view(sets: &str) -> View {
    let sets: Vec<_> =
        sets.split_whitespace().chain(["galaxy.field=v4"]).map(String::from).collect();
    View::load(&Assets::shipped(), "earth-orbit", &sets).unwrap()
}

fn open(sets: &str) -> Observatory {
    Observatory::new(universe(), &view(sets)).unwrap()
}

/// A body of the Solar System, or a star.
fn target(observatory: &Observatory, name: &str) -> Target {
    let universe = observatory.universe();
    let (system, id) = universe.find_body(name).unwrap_or_else(|| {
        let system = universe.system_of(&universe.find_star(name, observatory.now()).unwrap());
        (system.clone(), system.star)
    });
    let radius_m = system.record(id).radii_m().x;
    Target::body(system, id, radius_m)
}

fn orientation(observatory: &Observatory) -> DQuat {
    observatory.camera(Projection::Panorama).orientation
}

fn from_m(observatory: &Observatory, body: &str) -> DVec3 {
    let system = observatory.system();
    observatory.eye().metres_from(system.position(system.find(body).unwrap(), observatory.now()))
}

/// The height above the nearest ground, worked out apart from the observatory.
fn clearance_m(observatory: &Observatory) -> f64 {
    let (system, now) = (observatory.system(), observatory.now());
    let above = |id| {
        let offset_m = observatory.eye().metres_from(system.position(id, now));
        let direction = system.orientation(id, now).inverse() * offset_m;
        offset_m.length() - system.record(id).radius_toward_m(direction)
    };
    system.ids().map(above).fold(f64::INFINITY, f64::min)
}

/// Runs a trip to its end. No frame may turn sharply, leap, or pass through a body.
fn travel(observatory: &mut Observatory, what: &str) {
    let (cut, mut seconds) = (observatory.cut(), 0.0);
    while observatory.is_travelling() {
        let (before, start) = (orientation(observatory), observatory.eye());
        let room_m = |it: &Observatory| {
            let from_nebula_m = it.eye().metres_from(Position::from_pc(NEBULA_PC)).length();
            it.height_above().map_or(from_nebula_m, |(_, height_m)| height_m)
        };
        let before_m = room_m(observatory);
        observatory.advance(FRAME_S);
        seconds += FRAME_S;
        let turned = orientation(observatory).angle_between(before);
        assert!(turned < 0.12, "{what}: turned {turned} rad at {seconds} s");
        let step = observatory.speed_m_s() * FRAME_S / before_m.max(room_m(observatory));
        assert!(step < 0.6, "{what}: moved {step} of its height at {seconds} s");
        assert!(clearance_m(observatory) > 1.0, "{what}: underground at {seconds} s");
        let (system, step_m) = (observatory.system(), observatory.eye().metres_from(start));
        for id in system.ids() {
            let to_body_m = system.position(id, observatory.now()).metres_from(start);
            let nearest_m = step_m
                * (to_body_m.dot(step_m) / step_m.length_squared().max(1e-9)).clamp(0.0, 1.0);
            let radius_m = system.record(id).radii_m().min_element();
            assert!(
                nearest_m.distance(to_body_m) > radius_m,
                "{what}: through a body at {seconds} s"
            );
        }
    }
    assert!((1.0..18.0).contains(&seconds), "{what} took {seconds} s");
    assert_eq!(observatory.cut(), cut);
}

#[test]
fn going_anywhere_is_smooth_and_ends_lit_and_framed() {
    let mut observatory = open("camera.body=Earth camera.standing=true");
    for name in ["Saturn", "Mimas", "Sun", "Bennu", "Moon", "Sirius", "Phobos", "Earth"] {
        observatory.go_to(&target(&observatory, name), FOV_RAD);
        travel(&mut observatory, name);
        let (system, (id, _)) = (observatory.system(), observatory.height_above().unwrap());
        assert_eq!(system.record(id).name, name);
        let from_m = from_m(&observatory, name);
        assert!((orientation(&observatory) * DVec3::Z).distance(from_m.normalize()) < 1e-6);
        let fill = 2.0 * (system.record(id).radii_m().x / from_m.length()).asin() / FOV_RAD;
        assert!((0.55..0.7).contains(&fill), "{name} fills {fill}");
        let phase_deg = from_m.angle_between(-system.offset_m(id, observatory.now())).to_degrees();
        assert!(id == system.star || phase_deg < 70.0, "{name} is at phase {phase_deg}");
    }
    let before_m = observatory.height_above().unwrap().1;
    observatory.go_to(&target(&observatory, "Earth"), FOV_RAD);
    travel(&mut observatory, "closer");
    assert!(observatory.height_above().unwrap().1 < before_m / 2.0);
}

#[test]
fn a_trip_goes_round_whatever_is_in_its_way() {
    let mut observatory = open("camera.body=Moon camera.standing=true camera.longitude_deg=0");
    // Straight through the Moon, then through the Moon and Earth, and then next door.
    for (name, place_deg) in [
        ("Moon", [0.0, 180.0]),
        ("Earth", [-33.9, 151.2]),
        ("Earth", [33.9, -28.8]),
        ("Earth", [33.91, -28.8]),
        ("Mars", [90.0, 0.0]),
    ] {
        observatory.land(&target(&observatory, name), Some(place_deg));
        travel(&mut observatory, name);
        assert!(observatory.is_standing() && (clearance_m(&observatory) - 2.0).abs() < 0.01);
        let [wanted, reached] = [place_deg, observatory.ground_deg().unwrap()]
            .map(|[latitude_deg, longitude_deg]| unit_from_degrees(longitude_deg, latitude_deg));
        assert!(reached.distance(wanted) < 1e-6);
        let right = orientation(&observatory) * DVec3::X;
        assert!(right.dot(from_m(&observatory, name).normalize()).abs() < 0.01, "it is level");
    }
}

#[test]
fn a_trip_keeps_up_with_a_racing_clock_and_stops_when_touched() {
    let mut observatory = open("camera.body=Earth camera.standing=true");
    observatory.set_clock(Clock { paused: false, rate: 100.0, ..observatory.clock() });
    observatory.land(&target(&observatory, "Io"), Some([10.0, 20.0]));
    while observatory.is_travelling() {
        observatory.advance(FRAME_S);
        assert!(clearance_m(&observatory) > 1.0);
    }
    assert!(DVec2::from(observatory.ground_deg().unwrap()).distance([10.0, 20.0].into()) < 1e-4);

    let touches: [fn(&mut Observatory); 3] = [
        Observatory::hold,
        |it| it.look(DVec2::X / 100.0, FOV_RAD),
        |it| it.steer(Helm { turn: DVec3::Z, ..Helm::default() }, FOV_RAD),
    ];
    for touch in touches {
        let mut observatory = open("");
        observatory.go_to(&target(&observatory, "Neptune"), FOV_RAD);
        observatory.advance(3.0);
        let there = observatory.eye();
        touch(&mut observatory);
        observatory.advance(FRAME_S);
        assert!(!observatory.is_travelling() && observatory.eye() == there);
    }
}

#[test]
fn flight_slows_for_a_world_and_cannot_enter_it() {
    for (pace_notches, step_s) in [(0.0, FRAME_S), (100.0, FRAME_S), (100.0, 1.0)] {
        let mut observatory = open("camera.body=Earth camera.toward=Moon camera.height_km=1e5");
        observatory.centre(&target(&observatory, "Moon"));
        observatory.steer(Helm { thrust: DVec3::NEG_Z, boost: 1.0, ..Helm::default() }, FOV_RAD);
        observatory.wheel(pace_notches);
        for _ in 0..400 {
            observatory.advance(step_s);
            assert!(clearance_m(&observatory) > 1.9);
        }
        let (id, height_m) = observatory.height_above().unwrap();
        assert_eq!(observatory.system().record(id).name, "Moon");
        assert!(height_m < 3.0 && observatory.is_standing());

        observatory.steer(Helm::default(), FOV_RAD);
        observatory.advance(1.0);
        assert!(!observatory.is_moving());
    }
}

#[test]
fn neither_the_wheel_nor_the_clock_takes_the_eye_into_a_body() {
    let mut behind_earth =
        open("camera.body=Earth camera.from_noon_deg=180 camera.latitude_deg=-20");
    behind_earth.follow(&target(&behind_earth, "Sun"));
    behind_earth.wheel(3.0);
    behind_earth.advance(1.0);
    assert!(from_m(&behind_earth, "Earth").length() < 3e7);

    let mut by_phobos = open("camera.body=Phobos camera.longitude_deg=90 camera.height_km=0.3");
    by_phobos.set_clock(Clock { paused: false, rate: 1e4, ..by_phobos.clock() });
    for _ in 0..100 {
        by_phobos.advance(FRAME_S);
        assert!(clearance_m(&by_phobos) > 1.9);
    }
}

#[test]
fn flying_at_a_star_enters_its_system() {
    let mut observatory = open("");
    let sirius = target(&observatory, "Sirius");
    observatory.centre(&sirius);
    observatory.advance(3.0);
    observatory.steer(Helm { thrust: DVec3::NEG_Z, boost: 1.0, ..Helm::default() }, FOV_RAD);
    (0..600).for_each(|_| observatory.advance(FRAME_S));
    assert!(observatory.is_following(&sirius) && observatory.system().host().name == "Sirius");
}

#[test]
fn a_centred_body_stays_centred_with_a_level_horizon() {
    let mut observatory = open("camera.body=Earth camera.standing=true camera.latitude_deg=50");
    observatory.centre(&target(&observatory, "Moon"));
    observatory.set_clock(Clock { paused: false, rate: 1e4, ..observatory.clock() });
    (0..200).for_each(|_| observatory.advance(FRAME_S));
    let turned = orientation(&observatory);
    assert!((turned * DVec3::Z).angle_between(from_m(&observatory, "Moon")) < 1e-3);
    assert!((turned * DVec3::X).dot(from_m(&observatory, "Earth").normalize()).abs() < 1e-9);
}

#[test]
fn wherever_the_eye_gets_to_a_view_reopens_it() {
    let nebula = Target::point(Position::from_pc(NEBULA_PC), METRES_PER_PC);
    let mut observatory = open("");
    let errands: [&dyn Fn(&mut Observatory); 4] = [
        &|it| it.go_to(&nebula, FOV_RAD),
        &|it| it.go_to(&target(it, "Vega"), FOV_RAD),
        &|it| it.land(&target(it, "Europa"), None),
        &|it| it.travel_to(0.0),
    ];
    for errand in errands {
        errand(&mut observatory);
        travel(&mut observatory, "an errand");
        let kept = observatory.snapshot(&view(""));
        let kept = View::load(&Assets::shipped(), &kept.to_link(), &[]).unwrap();
        let mut reopened = Observatory::new(universe(), &kept).unwrap();
        let mut same = observatory.clone();
        for it in [&mut reopened, &mut same] {
            it.drag(DVec2::new(0.1, 0.05), FOV_RAD);
        }
        assert!(reopened.eye().metres_from(same.eye()).length() < 1e-3 * clearance_m(&same));
        assert!(orientation(&reopened).angle_between(orientation(&same)) < 1e-6);
    }
}

#[test]
fn a_view_under_the_ground_opens_on_it() {
    let (_, height_m) =
        open("camera.body=Moon camera.offset_km=[1700,0,0]").height_above().unwrap();
    assert!((height_m - 2.0).abs() < 0.01, "{height_m}");
}

#[test]
fn a_new_seed_leaves_the_eye_where_a_bookmark_can_find_it() {
    let mut view = view("camera.star=Vega camera.body=I");
    let mut observatory = Observatory::new(universe(), &view).unwrap();
    let eye = observatory.eye();
    view.galaxy.seed += 1;
    observatory.set_galaxy(&view.galaxy);
    let reopened = Observatory::new(universe(), &observatory.snapshot(&view)).unwrap();
    assert!(reopened.eye().metres_from(eye).length() < 1.0);
}
