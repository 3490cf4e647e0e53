//! Finds the points bright enough to show diffraction spikes.

use glam::{IVec2, Vec2, Vec3};

use super::SensorFrame;
use super::glare::Glare;
use super::iris::{Iris, RAY_CONTRAST};
use super::sun::SunGlow;
use crate::camera::Viewpoint;
use crate::graph::{Buffer, Graph, Image};
use crate::shader_struct;

/// `sensor/spikes.glsl` agrees with both.
const CELL_PX: u32 = 32;
const WORDS_PER_CELL: u32 = 8;

shader_struct! {
    pub(super) struct BrightPoint {
        position_px: Vec2,
        flux: Vec3,
        reach_px: f32,
    }

    pub(super) struct SpikeParams {
        cells: IVec2,
        /// The width of a picture whose sides meet, or 0.
        wrap_px: f32,
        mean_ray: f32,
        brightest_ray: f32,
        sun_px: Vec2,
        sun_clearance_px: f32,
    }
}

pub(super) struct Spikes {
    /// At most one [`BrightPoint`] to a cell.
    pub points: Buffer,
    /// For each cell, which points reach it.
    pub lists: Buffer,
    pub params: SpikeParams,
}

/// `None` when spikes are off, and in Enhanced, whose stars no longer have their true flux.
pub(super) fn find(
    graph: &mut Graph,
    viewpoint: &Viewpoint,
    frame: &SensorFrame,
    iris: &Iris,
    sun: &SunGlow,
    light: &Image,
    glare: &Glare,
) -> Option<Spikes> {
    let cells = light.size().map(|side| side.div_ceil(CELL_PX));
    let mean_ray = frame.settings.spikes * iris.mean_ray(light.size().y);
    let params = SpikeParams {
        cells: cells.as_ivec2(),
        wrap_px: if viewpoint.wraps() { light.size().x as f32 } else { 0.0 },
        mean_ray: mean_ray as f32,
        brightest_ray: (mean_ray * RAY_CONTRAST) as f32,
        sun_px: sun.position_px,
        sun_clearance_px: if sun.flux_cd_m2 > 0.0 { 2.0 * sun.radius_px + 4.0 } else { 0.0 },
    };
    let count = u64::from(cells.element_product());
    let mut points = graph.buffer("sensor.points", count * size_of::<BrightPoint>() as u64);
    graph
        .compute("sensor.spikes.find", "sensor/spikes_find.comp")
        .read("light", light)
        .read("quartered", &glare.quartered)
        .write("points", &mut points)
        .params("spikes", params)
        .uses::<BrightPoint>()
        .dispatch_groups(cells);

    let mut lists = graph.buffer("sensor.point_lists", count * u64::from(WORDS_PER_CELL) * 4);
    graph
        .compute("sensor.spikes.list", "sensor/spikes_list.comp")
        .read("points", &points)
        .write("lists", &mut lists)
        .params("spikes", params)
        .uses::<BrightPoint>()
        .dispatch_over(cells.extend(WORDS_PER_CELL));
    (mean_ray > 0.0 && !frame.settings.is_enhanced()).then_some(Spikes { points, lists, params })
}
