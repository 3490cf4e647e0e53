//! The chart over the picture, and whole frames in the two curved projections.

mod drawing;
mod labels;
mod lines;
mod projections;

use glam::{UVec2, Vec4};
use starlens::planetarium::{Patience, Planetarium, Shot, Stage};
use starlens::view::View;
use starlens_engine::files::Assets;
use starlens_engine::gpu::Limits;
use starlens_tests::{Validated, on_validated_gpu};

const PROJECTIONS: [&str; 3] = [
    "camera.projection=perspective",
    "camera.projection=fisheye lens.fov_deg=180",
    "camera.projection=panorama",
];

/// Stands `dark-sky` on a world that has no maps to load and no air.
const BARE: &str = "camera.body=Iapetus";

/// A shipped view with `sets`, which spaces separate. A bare word turns a layer on.
fn view(name: &str, sets: &str) -> View {
    let sets =
        format!("galaxy.field=v4 show.galaxy=false stars.budget=2000 picture.edges=off {sets}");
    let spelled =
        |set: &str| if set.contains('=') { set.into() } else { format!("show.{set}=true") };
    let sets: Vec<String> = sets.split_whitespace().map(spelled).collect();
    View::load(&Assets::shipped(), name, &sets).unwrap()
}

fn stage(view: &View, patience: Patience) -> Stage {
    Stage::new(Assets::shipped(), view, patience, Limits::TYPICAL).unwrap()
}

fn planetarium() -> Validated<Planetarium> {
    let view = view("all-sky", "");
    on_validated_gpu(|gpu| Planetarium::on(gpu, Assets::shipped(), &view, Patience::Exact).unwrap())
}

/// Draws the next frame in an output of 32-bit floats, and reads it back.
fn picture(planetarium: &mut Planetarium, shot: &Shot) -> Vec<Vec4> {
    planetarium.draw(shot, |graph, images| graph.read_back("picture", &images.display)).unwrap();
    planetarium.runner.finish().unwrap();
    bytemuck::pod_collect_to_vec(planetarium.runner.results().readback("picture").unwrap().bytes)
}

fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
