//! The drawn ground beside the CPU's, in f64.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3, UVec2};
use starlens::universe::appearance::{self, Physique, WorldKind};
use starlens::universe::frames::unit_from_degrees;
use starlens_engine::camera::{Camera, Projection, Viewpoint};
use starlens_engine::photometry::METRES_PER_AU;
use starlens_engine::scene::bodies::{BodiesFrame, Surface};
use starlens_engine::scene::terrain::{Relief, Terrain};

use crate::studio::{Shot, Studio};

const SIZE: UVec2 = UVec2::splat(49);
const SOLID_KINDS: [WorldKind; 5] =
    [WorldKind::Rock, WorldKind::Desert, WorldKind::Ice, WorldKind::Ocean, WorldKind::Lava];
const LENS: Projection = Projection::Perspective { fov_rad: 1.0 };

fn physique(seed: u64) -> Physique {
    Physique { seed, radius_km: 5000.0, gravity_m_s2: 8.0, temperature_k: 285.0, pressure_bar: 0.0 }
}

/// One airless sphere whose axes are the world's.
struct World {
    frame: BodiesFrame,
    surface: Arc<Surface>,
    radius_m: f64,
}

impl World {
    fn real(studio: &mut Studio, name: &str) -> Self {
        let (_, mut frame) = studio.stage("earth-orbit", &format!("camera.body={name}"), SIZE);
        frame.bodies.retain(|body| body.centre_m.length() < 4.0 * body.radii_m.x);
        let body = &mut frame.bodies[0];
        let (surface, radius_m) = (body.surface.clone(), body.radii_m.x);
        (body.air, body.maps) = (None, Default::default());
        (body.orientation, body.radii_m) = (DQuat::IDENTITY, DVec3::splat(radius_m));
        Self { frame, surface, radius_m }
    }

    fn invented(studio: &mut Studio, kind: WorldKind) -> Self {
        let (mut world, surface) = (Self::real(studio, "Moon"), kind.surface(&physique(1)));
        (world.surface, world.radius_m) = (Arc::new(surface), 5e6);
        let body = &mut world.frame.bodies[0];
        (body.surface, body.radii_m) = (world.surface.clone(), DVec3::splat(world.radius_m));
        world
    }

    fn relief(&self) -> Relief<'_> {
        Relief::new(self.surface.terrain.as_ref().unwrap(), self.radius_m)
    }

    /// How far a point is above the CPU's ground.
    fn above_ground_m(&self, point_m: DVec3) -> f64 {
        point_m.length() - self.radius_m - self.relief().height_m(point_m.normalize())
    }

    /// The highest of a few places, which is sure to be rugged.
    fn highland(&self) -> DVec3 {
        let places = (0..200).map(|step| unit_from_degrees(f64::from(step) * 1.7, 30.0));
        places.max_by_key(|&up| self.relief().height_m(up) as i64).unwrap()
    }

    /// Puts the eye above the ground at `up`, facing east and this far down.
    fn view(&mut self, up: DVec3, height_m: f64, down_deg: f64, lens: Projection) -> Viewpoint {
        let eye_m = up * (self.radius_m + self.relief().height_m(up) + height_m);
        let (east, (sin, cos)) = (east_of(up), down_deg.to_radians().sin_cos());
        self.frame.bodies[0].centre_m = -eye_m;
        Viewpoint::still(Camera::looking(DVec3::ZERO, east * cos - up * sin, up, lens), SIZE)
    }

    /// The drawn point of each pixel that shows ground, from the centre, with its distance.
    fn points<'a>(&'a self, shot: &'a Shot) -> impl Iterator<Item = (usize, DVec3, f64)> + 'a {
        let (camera, size) = (shot.viewpoint.camera, shot.viewpoint.render_size);
        (0..shot.depth.len()).filter_map(move |index| {
            let pixel = UVec2::new(index as u32 % size.x, index as u32 / size.x);
            let ray = camera.ray((pixel.as_dvec2() + 0.5) / size.as_dvec2(), size)?;
            let is_flat = matches!(camera.projection, Projection::Perspective { .. });
            let along_axis = if is_flat { ray.dot(camera.forward()) } else { 1.0 };
            let distance_m =
                starlens_engine::camera::NEAR_M / f64::from(shot.depth[index]) / along_axis;
            let point_m = ray * distance_m - self.frame.bodies[0].centre_m;
            (distance_m < self.radius_m).then_some((index, point_m, distance_m))
        })
    }
}

fn east_of(up: DVec3) -> DVec3 {
    DVec3::Z.cross(up).normalize_or(DVec3::X)
}

/// One device and one compilation serve every check.
#[test]
fn the_ground_is_drawn_true() {
    let mut studio = Studio::new();
    the_eye_stands_on_the_drawn_ground(&mut studio);
    no_projection_or_cube_edge_opens_a_crack(&mut studio);
    a_descent_does_not_pop(&mut studio);
    the_picture_forgets_where_the_eye_has_been(&mut studio);
    mountains_cast_the_shadows_that_rays_find(&mut studio);
}

fn the_eye_stands_on_the_drawn_ground(studio: &mut Studio) {
    let mut worlds: Vec<_> = SOLID_KINDS.map(|kind| World::invented(studio, kind)).into();
    worlds.extend(["Earth", "Mars", "Bennu"].map(|name| World::real(studio, name)));
    for mut world in worlds {
        let mut worst_m: f64 = 0.0;
        for up in [world.highland(), unit_from_degrees(20.0, -12.0)] {
            let viewpoint = world.view(up, 2.0, 80.0, LENS);
            let shot = studio.draw(&viewpoint, &world.frame);
            let errors_m =
                world.points(&shot).step_by(37).map(|it| world.above_ground_m(it.1).abs());
            let errors_m: Vec<_> = errors_m.collect();
            assert!(errors_m.len() > 60);
            worst_m = errors_m.into_iter().fold(worst_m, f64::max);
        }
        println!("radius {} m: drawn within {worst_m:.3} m of the CPU's ground", world.radius_m);
        assert!(worst_m < 0.3);
    }
}

/// Through a crack a ray would go on to sea level, kilometres down.
fn no_projection_or_cube_edge_opens_a_crack(studio: &mut Studio) {
    let mut world = World::invented(studio, WorldKind::Rock);
    for (up, down_deg, lens) in [
        (DVec3::ONE.normalize(), 60.0, LENS),
        (DVec3::Z, 60.0, LENS),
        (world.highland(), 30.0, Projection::Fisheye { fov_rad: 4.0 }),
        (DVec3::new(1.0, -1.0, 0.0).normalize(), 0.0, Projection::Panorama),
    ] {
        let viewpoint = world.view(up, 30.0, down_deg, lens);
        let shot = studio.draw(&viewpoint, &world.frame);
        let errors =
            world.points(&shot).map(|(_, point_m, far_m)| world.above_ground_m(point_m) / far_m);
        let (count, worst) = errors.fold((0, 0.0), |sum, it| (sum.0 + 1, it.abs().max(sum.1)));
        println!("{lens:?} at {up:.2}: {count} pixels, within {worst:.4} of their distance");
        assert!(count > 900 && worst < 0.03);
    }
}

fn a_descent_does_not_pop(studio: &mut Studio) {
    let mut world = World::invented(studio, WorldKind::Desert);
    let (up, mut selections) = (world.highland(), Vec::new());
    let mut drawn_m = |step: i32| {
        let viewpoint = world.view(up, 8000.0 * 0.96_f64.powi(step), 90.0, LENS);
        let shot = studio.draw(&viewpoint, &world.frame);
        selections.push(studio.bodies.mesh_status().selection);
        let centre = shot.index_at(DVec2::splat(0.5));
        world.points(&shot).find(|it| it.0 == centre).unwrap().1.length()
    };
    // Halving the height brings in one whole level of detail.
    let heights_m: Vec<_> = (0..18).map(&mut drawn_m).collect();
    let steps_m: Vec<_> = heights_m.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let (all_m, worst_m) = (steps_m.iter().sum::<f64>(), steps_m.into_iter().fold(0.0, f64::max));
    println!("the ground below moved {all_m:.2} m in all, and {worst_m:.2} m at most in a frame");
    selections.dedup();
    assert!(selections.len() > 2 && worst_m < 0.3 * all_m);
}

fn the_picture_forgets_where_the_eye_has_been(studio: &mut Studio) {
    let mut world = World::invented(studio, WorldKind::Ice);
    let up = world.highland();
    let mut visit = |world: &mut World, up: DVec3, render_size: UVec2| {
        let viewpoint = Viewpoint { render_size, ..world.view(up, 500.0, 20.0, LENS) };
        (studio.draw(&viewpoint, &world.frame), studio.bodies.mesh_status())
    };
    let (first, fresh) = visit(&mut world, up, SIZE);
    visit(&mut world, (up + east_of(up) * 1e-4).normalize(), SIZE);
    visit(&mut world, -up, SIZE);
    let (again, cached) = visit(&mut world, up, SIZE);
    assert_eq!((fresh.generated, cached.generated), (fresh.patches, 0));
    assert!(first.depth == again.depth && first.light == again.light);
    assert_eq!(visit(&mut world, up, SIZE / 2).1.selection, fresh.selection);
}

fn mountains_cast_the_shadows_that_rays_find(studio: &mut Studio) {
    let mut world = World::invented(studio, WorldKind::Desert);
    let up = world.highland();
    let to_sun = (up * 0.12 + up.cross(east_of(up))).normalize();
    world.frame.bodies[0].to_sun_m = to_sun * METRES_PER_AU;
    // The height maps are as fine as the display calls for, however few pixels are shaded.
    let viewpoint = Viewpoint { display_size: SIZE * 8, ..world.view(up, 20_000.0, 90.0, LENS) };
    let shot = studio.draw(&viewpoint, &world.frame);
    // Sure shadows on slopes that face the Sun, and sure sunlight; each with how many are dark.
    let (mut shaded, mut sunlit) = ([0, 0], [0, 0]);
    for (index, point_m, _) in world.points(&shot).step_by(5) {
        let point_m = point_m - point_m.normalize() * world.above_ground_m(point_m);
        let clearance = |far_m: f64| world.above_ground_m(point_m + to_sun * far_m) / far_m;
        let least = (0..32).map(|step| clearance(300.0 * 1.15_f64.powi(step))).fold(1.0, f64::min);
        let tally = match least {
            _ if clearance(300.0) < 0.1 => continue,
            ..-0.04 => &mut shaded,
            0.04.. => &mut sunlit,
            _ => continue,
        };
        *tally = [tally[0] + 1, tally[1] + i32::from(shot.light[index].x < 300.0)];
    }
    println!(
        "dark: {} of {} in shadow, {} of {} in sunlight",
        shaded[1], shaded[0], sunlit[1], sunlit[0]
    );
    assert!(shaded[0] > 10 && sunlit[0] > 10);
    assert!(shaded[1] * 10 >= shaded[0] * 9 && sunlit[1] * 5 <= sunlit[0]);
}

#[test]
fn every_invented_look_is_valid_and_its_ground_seldom_clips() {
    let (mut places, mut clipped) = (0, 0);
    for seed in 0..300_u32 {
        let spread = |salt: u32, low: f64, high: f64| {
            low * (high / low).powf(f64::from(seed * salt % 101) / 100.0)
        };
        let physique = Physique {
            seed: seed.into(),
            radius_km: spread(7, 100.0, 140_000.0),
            gravity_m_s2: spread(13, 0.05, 200.0),
            temperature_k: spread(29, 10.0, 3000.0),
            pressure_bar: spread(41, 1e-4, 100.0),
        };
        appearance::rings(seed.into(), [7e4, 14e4], seed % 2 == 0).validate().unwrap();
        for kind in SOLID_KINDS.into_iter().chain([WorldKind::Giant]) {
            let surface = kind.surface(&physique);
            surface.validate(physique.radius_km).unwrap();
            kind.air(&physique).inspect(|air| air.validate().unwrap());
            let Some(terrain) = &surface.terrain else { continue };
            let relief = Relief::new(terrain, physique.radius_km * 1e3);
            let height_m = relief.height_m(unit_from_degrees(spread(3, 1.0, 360.0), 20.0));
            assert!(height_m.is_finite());
            places += 1;
            clipped += i32::from(
                height_m == relief.tallest_m() || (height_m == 0.0 && terrain.sea.is_none()),
            );
        }
    }
    assert!(clipped * 100 < places, "{clipped} of {places}");
}

#[test]
fn a_sea_covers_the_share_that_it_is_given() {
    let (mut wet, mut wanted) = (0.0, 0.0);
    for seed in 0..20 {
        let terrain = WorldKind::Ocean.surface(&physique(seed)).terrain.unwrap();
        let relief = Relief::new(&terrain, 5e6);
        for step in (0..200).map(f64::from) {
            let up =
                unit_from_degrees(step * 137.5, ((step + 0.5) / 100.0 - 1.0).asin().to_degrees());
            wet += f64::from(relief.blurred_height_m(up, 1e3) == 0.0) / 4000.0;
        }
        wanted += terrain.sea.unwrap().cover / 20.0;
    }
    assert!((wet - wanted).abs() < 0.08, "{wet} beside {wanted}");
}

#[test]
fn earth_has_its_real_highlands_and_seas() {
    let home = starlens_tests::universe().home();
    let relief = home.record(home.find("Earth").unwrap()).relief().unwrap();
    for (place, latitude_deg, longitude_deg, heights_m) in [
        ("Tibet", 33.0, 88.0, 4000.0..6200.0),
        ("Denver", 39.7, -104.5, 1200.0..2200.0),
        ("Paris", 48.9, 2.3, 10.0..250.0),
        ("the Pacific", 0.0, 180.0, 0.0..1e-9),
        ("the Mediterranean", 35.0, 18.0, 0.0..1e-9),
    ] {
        let height_m = relief.height_m(unit_from_degrees(longitude_deg, latitude_deg));
        assert!(heights_m.contains(&height_m), "{place} is at {height_m} m");
    }
}

#[test]
fn impossible_terrain_is_refused_by_its_key() {
    for (terrain, key) in [
        (Terrain { mountains_km: 500.0, ..Terrain::default() }, "mountains_km"),
        (Terrain { mountains_km: 3.0, range_km: Some(1.0), ..Terrain::default() }, "range_km"),
        (Terrain { craters: f64::NAN, ..Terrain::default() }, "craters"),
    ] {
        assert_eq!(terrain.validate(1000.0).unwrap_err().key, key);
    }
    assert!(Relief::new(&Terrain::default(), 1e6).height_m(DVec3::X) < 5.0);
}
