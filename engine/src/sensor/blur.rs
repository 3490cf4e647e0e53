//! Defocus and shutter blur, which share one survey of the motion attachment.

use glam::{IVec2, Vec2};

use super::glare::{half_of, texel_uv};
use super::iris::{IrisTables, REACH_STEPS_PER_TEXEL};
use super::{Inputs, SensorFrame};
use crate::camera::Viewpoint;
use crate::gpu::{Format, Sampler};
use crate::graph::{Buffer, Graph, Image};
use crate::shader_struct;

/// `sensor/blur.glsl` agrees with both.
const TILE_PX: u32 = 20;
pub(super) const WIDEST_DISK_PX: f64 = 40.0;
/// A blur no wider than this is not drawn.
const SHARP_PX: f64 = 0.5;

shader_struct! {
    /// The extremes of a tile, or of the 3×3 tiles about it.
    struct BlurTile {
        streak_px: Vec2,
        /// How far any streak departs from that longest one.
        streak_spread_px: f32,
        near_disk_px: f32,
        least_disk_px: f32,
    }

    struct BlurParams {
        size: IVec2,
        tiles: IVec2,
        pixel_uv: Vec2,
        halved_texel_uv: Vec2,
        motion_per_px: Vec2,
        last_motion_texel: IVec2,
        /// 1 if the picture's sides meet.
        wraps: u32,
        streak_px_per_uv: Vec2,
        disk_px_per_dioptre: f32,
        focus_dioptres: f32,
    }
}

impl BlurParams {
    fn sampler(&self) -> Sampler {
        Sampler::CLAMP.wrapping_if(self.wraps != 0)
    }
}

/// The blurred picture, or `None` if it is sharp. The passes are declared either way, so that
/// their pipelines are warm; unread, they are culled.
pub(super) fn apply(
    graph: &mut Graph,
    viewpoint: &Viewpoint,
    frame: &SensorFrame,
    iris: &IrisTables,
    inputs: &Inputs<'_>,
) -> Option<Image> {
    let (lens, size) = (&frame.lens, viewpoint.display_size);
    let open_frames = (lens.shutter_s as f32 / viewpoint.elapsed_s).min(1.0);
    let params = BlurParams {
        size: size.as_ivec2(),
        tiles: size.map(|side| side.div_ceil(TILE_PX)).as_ivec2(),
        pixel_uv: texel_uv(inputs.light),
        halved_texel_uv: half_of(size).as_vec2().recip(),
        motion_per_px: inputs.motion.size().as_vec2() / size.as_vec2(),
        last_motion_texel: inputs.motion.size().as_ivec2() - 1,
        wraps: viewpoint.wraps().into(),
        streak_px_per_uv: size.as_vec2() * open_frames,
        disk_px_per_dioptre: lens.blur_px_per_dioptre(size.y) as f32,
        focus_dioptres: lens.focus_m.recip() as f32,
    };
    let is_soft = |distance_m| lens.blur_px(distance_m, size.y).abs() > SHARP_PX;
    let defocuses = is_soft(frame.nearest_m) || is_soft(f64::INFINITY);

    let (neighbourhoods, halved) = survey(graph, params, inputs);
    let defocused = defocus(graph, params, iris, inputs, &neighbourhoods, &halved);
    let defocused = defocuses.then_some(defocused);

    let mut smeared = graph.image("sensor.smeared", Format::Rgba16Float, size);
    graph
        .compute("sensor.shutter", "sensor/shutter.comp")
        .sample("light", defocused.as_ref().unwrap_or(inputs.light), params.sampler())
        .read("motion", inputs.motion)
        .read("neighbourhoods", &neighbourhoods)
        .write("smeared", &mut smeared)
        .params("blur", params)
        .uses::<BlurTile>()
        .dispatch_over(size);
    frame.settings.shutter_blur.then_some(smeared).or(defocused)
}

/// The extremes of each tile's neighbourhood, and the halved picture with its blur in alpha.
fn survey(graph: &mut Graph, params: BlurParams, inputs: &Inputs<'_>) -> (Buffer, Image) {
    let size = inputs.light.size();
    let count = params.tiles.as_uvec2();
    let bytes = u64::from(count.element_product()) * size_of::<BlurTile>() as u64;
    let mut tiles = graph.buffer("sensor.tiles", bytes);
    let mut halved = graph.image("sensor.halved", Format::Rgba16Float, half_of(size));
    graph
        .compute("sensor.blur.tiles", "sensor/blur_tiles.comp")
        .sample("light", inputs.light, params.sampler())
        .read("motion", inputs.motion)
        .write("tiles", &mut tiles)
        .write("halved", &mut halved)
        .params("blur", params)
        .uses::<BlurTile>()
        .dispatch_groups(count);

    let mut neighbourhoods = graph.buffer("sensor.neighbourhoods", bytes);
    graph
        .compute("sensor.blur.neighbours", "sensor/blur_neighbours.comp")
        .read("tiles", &tiles)
        .write("neighbourhoods", &mut neighbourhoods)
        .params("blur", params)
        .uses::<BlurTile>()
        .dispatch_over(count);
    (neighbourhoods, halved)
}

fn defocus(
    graph: &mut Graph,
    params: BlurParams,
    iris: &IrisTables,
    inputs: &Inputs<'_>,
    neighbourhoods: &Buffer,
    halved: &Image,
) -> Image {
    let mut far = graph.image("sensor.far_layer", Format::Rgba16Float, halved.size());
    let mut near = graph.image("sensor.near_layer", Format::Rgba16Float, halved.size());
    graph
        .compute("sensor.defocus.gather", "sensor/defocus_gather.comp")
        .sample("halved", halved, params.sampler())
        .read("neighbourhoods", neighbourhoods)
        .write("far_layer", &mut far)
        .write("near_layer", &mut near)
        .params("blur", params)
        .uses::<BlurTile>()
        .params("iris", iris.taps)
        .read("true_reach", &iris.true_reach)
        .define("REACH_STEPS_PER_TEXEL", REACH_STEPS_PER_TEXEL)
        .dispatch_over(halved.size());

    let mut defocused = graph.image("sensor.defocused", Format::Rgba16Float, inputs.light.size());
    graph
        .compute("sensor.defocus.blend", "sensor/defocus_blend.comp")
        .sample("light", inputs.light, params.sampler())
        .read("motion", inputs.motion)
        .read("neighbourhoods", neighbourhoods)
        .sample("far_layer", &far, params.sampler())
        .sample("near_layer", &near, params.sampler())
        .write("defocused", &mut defocused)
        .params("blur", params)
        .uses::<BlurTile>()
        .dispatch_over(inputs.light.size());
    defocused
}
