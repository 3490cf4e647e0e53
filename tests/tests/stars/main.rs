//! Stars: the catalogue, the generator, the picture and the importer.

mod catalogue;
mod drawing;
mod generated;
mod import;
mod light;
mod rig;

use std::sync::{Arc, LazyLock};

use glam::{DVec3, UVec2};
use starlens::universe::GalaxyView;
use starlens::universe::Instant;
use starlens::universe::stars::StarsView;
use starlens::universe::stars::{Catalogue, StarFacts, StarsInput};
use starlens_engine::camera::{Camera, Projection, Viewpoint};
use starlens_engine::files::Assets;
use starlens_engine::galaxy::{BakedField, Field, FieldOptions};
use starlens_engine::stars::{Cell, CellStar, distance_modulus};

const YEARS: f64 = 26.0;
const IN_AN_ARM: DVec3 = DVec3::new(-5000.0, 40.0, 2500.0);

static CATALOGUE: LazyLock<Arc<Catalogue>> =
    LazyLock::new(|| Arc::new(Catalogue::load(&Assets::shipped()).unwrap()));
static BAKED: LazyLock<Arc<BakedField>> = LazyLock::new(|| Arc::new(BakedField::new(v4(1, 1.0))));

static MILKY_WAY: LazyLock<Arc<BakedField>> = LazyLock::new(|| {
    Arc::new(BakedField::new(GalaxyView::default().load(&Assets::shipped()).unwrap()))
});

fn v4(seed: u64, dust_scale: f64) -> Field {
    Field::load(&Assets::shipped(), "v4", FieldOptions { seed, dust_scale, noise: true }).unwrap()
}

fn field(seed: u64) -> Arc<Field> {
    Arc::new(v4(seed, 1.0))
}

fn real_star(name: &str, catalogue: &Catalogue, field: &Field, years: f64) -> StarFacts {
    let star = catalogue.find(name).unwrap_or_else(|| panic!("no {name}"));
    StarFacts::real(catalogue, star, field, years)
}

/// Any star of the field `v4`, at J2000.
fn find_star(name: &str) -> Option<StarFacts> {
    let galaxy = GalaxyView { field: "v4".into(), ..GalaxyView::default() };
    starlens_tests::universe().in_galaxy(&galaxy).find_star(name, Instant::from_tick(0))
}

fn perspective(fov_deg: f64) -> Projection {
    Projection::Perspective { fov_rad: fov_deg.to_radians() }
}

fn looking(eye_pc: DVec3, forward: DVec3, projection: Projection, size: [u32; 2]) -> Viewpoint {
    Viewpoint::still(Camera::looking(eye_pc, forward, DVec3::Y, projection), UVec2::from(size))
}

fn input<'a>(
    view: &'a StarsView,
    field: &'a Arc<Field>,
    viewpoint: &'a Viewpoint,
) -> StarsInput<'a> {
    StarsInput { view, field, viewpoint, years_since_j2000: YEARS }
}

/// The stars of some cells that no real star replaces, each with its cell and ordinal.
fn stars_of<'a>(
    cells: &'a [Cell],
    field: &Field,
) -> impl Iterator<Item = (&'a Cell, u32, CellStar)> {
    let (completeness, sun_pc) = (CATALOGUE.drawn().completeness(), field.sun_pc());
    let all = cells.iter().flat_map(|cell| (0..cell.count()).map(move |n| (cell, n, cell.star(n))));
    all.filter(move |(_, _, star)| !completeness.replaces(star, sun_pc))
}

fn dust_free_v(star: &CellStar, eye_pc: DVec3) -> f64 {
    star.absolute_v + distance_modulus(star.position_pc.distance(eye_pc))
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not within {share} of {expected}");
}
