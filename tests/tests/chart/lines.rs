//! Whether lines lie where the sky says. None of this needs a device.

use glam::{DVec2, DVec3, UVec2};
use starlens::planetarium::{Patience, Shot, Stage};
use starlens::universe::frames::{SUN_PC, unit_from_degrees, world_from_ecliptic, world_from_icrf};
use starlens_engine::camera::{Camera, direction_from_lb};
use starlens_engine::chart::Stroke;

use crate::{PROJECTIONS, stage, view};

const SIZE: UVec2 = UVec2::new(1920, 1080);

struct Lines {
    camera: Camera,
    strokes: Vec<Stroke>,
}

impl Lines {
    fn of(stage: &mut Stage) -> Self {
        let frame = stage.describe(&Shot::of(SIZE)).unwrap();
        Self { camera: frame.viewpoint.camera, strokes: frame.chart.strokes.clone() }
    }

    /// From a direction to the nearest stroke, if the direction is in the picture.
    fn miss_px(&self, direction: DVec3) -> Option<f64> {
        let uv = self.camera.project(direction, SIZE)?;
        let place_px =
            (uv.min_element() > 0.01 && uv.max_element() < 0.99).then(|| uv * SIZE.as_dvec2())?;
        let miss_px = |stroke: &Stroke, lap: f64| {
            let [from, to] = [stroke.from, stroke.to].map(|end| {
                end.position_px.as_dvec2() - place_px + DVec2::X * lap * f64::from(SIZE.x)
            });
            let along = -from.dot(to - from) / from.distance_squared(to).max(1e-12);
            from.lerp(to, along.clamp(0.0, 1.0)).length()
        };
        let misses =
            self.strokes.iter().flat_map(|it| [-1.0, 0.0, 1.0].map(|lap| miss_px(it, lap)));
        Some(misses.fold(f64::INFINITY, f64::min))
    }

    /// The worst miss among those directions that are in the picture, of which there must be some.
    fn worst_px(&self, directions: impl Iterator<Item = DVec3>) -> f64 {
        directions.filter_map(|direction| self.miss_px(direction)).reduce(f64::max).unwrap()
    }
}

#[test]
fn an_orbit_passes_through_its_body_at_any_zoom() {
    let mut stage = stage(&view("all-sky", ""), Patience::Live);
    let through_a_telescope = ["Neptune", "Io", "Moon"].map(|body| {
        (body, format!("camera.body=Earth camera.height_km=1e5 camera.toward={body} lens.fov_deg=1 lens.zoom=8"))
    });
    let from_nearby =
        [("Phobos", 50.0), ("Halley", 30.0), ("Bennu", 1.0), ("Neptune", 1e5), ("Earth", 1e9)]
            .into_iter()
            .flat_map(|(body, km)| {
                PROJECTIONS
                    .map(|it| (body, format!("camera.body={body} camera.height_km={km} {it}")))
            });
    for (body, sets) in through_a_telescope.into_iter().chain(from_nearby) {
        stage.open(&view("jupiter-moons", &format!("orbits {sets}"))).unwrap();
        let id = stage.observatory.system().find(body).unwrap();
        let miss_px = Lines::of(&mut stage).miss_px(stage.observatory.sightline_m(id)).unwrap();
        assert!(miss_px < 1e-3, "{sets}: {miss_px} px");
    }
}

#[test]
fn an_orbit_follows_its_body_all_the_way_round() {
    for (centre, height_km, body) in
        [("Sun", 7e8, "Mars"), ("Sun", 3e8, "Mercury"), ("Saturn", 4e6, "Titan")]
    {
        let sets = format!(
            "orbits camera.body={centre} camera.latitude_deg=50 camera.height_km={height_km} lens.fov_deg=60"
        );
        let mut stage = stage(&view("jupiter-moons", &sets), Patience::Exact);
        let lines = Lines::of(&mut stage);
        let (system, now) = (stage.observatory.system(), stage.observatory.now());
        let [centre, body] = [centre, body].map(|name| system.find(name).unwrap());
        let path = (-20..20).map(|step| {
            let then = now.after_s(system.period_s(body).unwrap() * f64::from(step) / 40.0);
            stage.observatory.sightline_m(centre) + system.offset_m(body, then)
                - system.offset_m(centre, then)
        });
        let worst_px = lines.worst_px(path);
        assert!(worst_px < 0.5, "{sets}: {worst_px} px");
    }
}

#[test]
fn figures_join_their_stars_from_anywhere() {
    for away_pc in [DVec3::ZERO, DVec3::new(3.0, 9.0, -4.0), DVec3::new(-60.0, 20.0, 90.0)] {
        let [x, y, z] = (SUN_PC + away_pc).to_array();
        let sets = format!("constellations camera.position_pc=[{x},{y},{z}]");
        let mut stage = stage(&view("all-sky", &sets), Patience::Exact);
        let lines = Lines::of(&mut stage);
        let toward = |name: &str| {
            let star = stage.observatory.universe().find_star(name, stage.observatory.now());
            (star.unwrap().heliocentric_pc - away_pc).normalize()
        };
        let pairs = [["Sirius", "Mirzam"], ["Betelgeuse", "Alnitak"], ["Dubhe", "Merak"]];
        let worst_px =
            lines.worst_px(pairs.into_iter().map(|[from, to]| toward(from) + toward(to)));
        assert!(worst_px < 0.15, "{away_pc}: {worst_px} px");
    }
}

#[test]
fn grid_lines_lie_on_their_coordinates_in_every_projection() {
    type Direction = fn(f64, f64) -> DVec3;
    let grids: [(&str, Direction); 3] = [
        ("equatorial_grid", |l, b| world_from_icrf(unit_from_degrees(l, b))),
        ("ecliptic_grid", |l, b| world_from_ecliptic(unit_from_degrees(l, b))),
        ("galactic_grid", direction_from_lb),
    ];
    let mut stage = stage(&view("all-sky", ""), Patience::Exact);
    for ((grid, toward), projection) in
        grids.into_iter().flat_map(|it| PROJECTIONS.map(|p| (it, p)))
    {
        stage
            .open(&view("all-sky", &format!("{grid} {projection} camera.toward_lb_deg=[110,20]")))
            .unwrap();
        let lines = Lines::of(&mut stage);
        let along = || (0..100).map(|step| f64::from(step) * 0.01 + 0.003);
        let parallels =
            [-30.0, 0.0, 60.0].into_iter().flat_map(|b| along().map(move |t| toward(360.0 * t, b)));
        let meridians = [0.0, 90.0, 120.0, 330.0]
            .into_iter()
            .flat_map(|l| along().map(move |t| toward(l, 140.0 * t - 70.0)));
        let worst_px = lines.worst_px(parallels.chain(meridians));
        assert!(worst_px < 0.2, "{grid} {projection}: {worst_px} px");
        assert!(lines.strokes.len() < 6000, "{grid} {projection}: {}", lines.strokes.len());
    }
}

#[test]
fn a_grid_keeps_its_spacing_from_the_widest_lens_to_the_longest_even_at_its_pole() {
    let mut stage = stage(&view("all-sky", ""), Patience::Exact);
    for ((fov_deg, zoom), b_deg) in
        [(150, 1), (20, 1), (1, 1), (1, 8)].into_iter().flat_map(|fov| [(fov, 12.0), (fov, 90.0)])
    {
        let sets = format!(
            "galactic_grid camera.projection=perspective lens.fov_deg={fov_deg} lens.zoom={zoom} camera.toward_lb_deg=[33,{b_deg}]"
        );
        stage.open(&view("all-sky", &sets)).unwrap();
        let length = |it: &Stroke| it.from.position_px.distance(it.to.position_px);
        let length_px: f32 = Lines::of(&mut stage).strokes.iter().map(length).sum();
        let spacing_px = 2.0 * SIZE.as_vec2().element_product() / length_px;
        assert!((40.0..450.0).contains(&spacing_px), "{sets}: {spacing_px} px");
    }
}

#[test]
fn the_horizon_s_grid_has_the_celestial_pole_due_north_at_the_latitude() {
    let sets = "horizon_grid time=2000-01-01T00:00:00Z camera.latitude_deg=40 camera.heading_deg=3 camera.pitch_deg=38 lens.fov_deg=20";
    let mut stage = stage(&view("dark-sky", sets), Patience::Exact);
    let (lines, pole) = (Lines::of(&mut stage), world_from_icrf(DVec3::Z));
    let [right, up] = [DVec3::X, DVec3::Y].map(|axis| lines.camera.orientation * axis * 1e-3);
    // Both lines pass through it: each step is 3 pixels along one of them, and off the other.
    assert!(lines.worst_px([pole + right, pole + up].into_iter()) < 0.4);
    assert!(lines.miss_px(pole + right + up).unwrap() > 2.0);
}
