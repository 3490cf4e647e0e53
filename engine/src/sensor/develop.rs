//! The last pass: glass, detector, tone curve, interface and encoding, fused.

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::glare::{Glare, texel_uv};
use super::iris::Iris;
use super::spikes::{BrightPoint, Spikes};
use super::sun::SunGlow;
use super::{Exposure, Look, SensorFrame, assist, blackbody_rgb};
use crate::camera::{Projection, Viewpoint};
use crate::gpu::{Format, OutputSpace, Sampler};
use crate::graph::{Buffer, Graph, Image};
use crate::photometry::REC709_LUMINANCE;
use crate::shader_struct;

/// A pixel's capacity at ISO 100.
const FULL_WELL_ELECTRONS: f64 = 20_000.0;
const READ_NOISE_ELECTRONS: f64 = 3.0;
const DAYLIGHT_K: f64 = 6500.0;

const ROWS_PER_INVOCATION: u32 = 4;
/// The pixels of one workgroup of `sensor/develop.comp`.
const GROUP_PX: UVec2 = UVec2::new(16, 8 * ROWS_PER_INVOCATION);

shader_struct! {
    struct GlassParams {
        size: IVec2,
        pixel_uv: Vec2,
        narrow_pixel_uv: Vec2,
        wide_pixel_uv: Vec2,
        scatter: Vec2,
        lateral_px: f32,
        vignette: f32,
        /// The squared tangent of the angle off the axis, for each squared pixel.
        tangent2_per_px2: f32,
        /// The radius at which a round picture ends.
        rim_px: f32,
    }

    struct DetectorParams {
        balance: Vec3,
        tick: UVec2,
        /// The signal of one electron, or 0 for no noise.
        per_electron: f32,
        read_variance: f32,
        /// The signal that is taken off, and the least that is left.
        black: f32,
        least: f32,
    }

    struct ScreenParams {
        /// A code of `sensor/response.glsl`.
        curve: u32,
        headroom: f32,
        shoulder: f32,
    }
}

/// The light that reaches the detector, in parts.
pub(super) struct Optics<'a> {
    pub light: &'a Image,
    pub iris: Iris,
    pub ray_table: Buffer,
    pub sun: SunGlow,
    pub glare: Glare,
    pub spikes: Option<Spikes>,
}

pub(super) fn finish(
    graph: &mut Graph,
    viewpoint: &Viewpoint,
    frame: &SensorFrame,
    exposure: &Exposure,
    optics: &Optics<'_>,
    overlay: Option<&Image>,
) -> Image {
    let size = viewpoint.display_size;
    let mut display = graph.image("sensor.display", frame.output.format(), size);
    // The codes of `sensor/encoding.glsl`.
    let encoding = match frame.output.space() {
        Some(OutputSpace::Srgb) => 0,
        Some(OutputSpace::DisplayP3) => 1,
        Some(OutputSpace::Hdr10) => 2,
        Some(OutputSpace::ScRgb) => 3,
        None => 4,
    };
    let dither_steps = match frame.output.format() {
        Format::Rgba8Unorm => u8::MAX.into(),
        Format::Rgba16Unorm => u16::MAX,
        _ => 0,
    };
    let mut pass = graph
        .compute("sensor.develop", "sensor/develop.comp")
        .define("ROWS", ROWS_PER_INVOCATION)
        .define("ENCODING", encoding)
        .define("DITHER_STEPS", dither_steps)
        .define("ASSIST", frame.settings.assist as u8)
        .define("GLARE", frame.settings.glare)
        .define("SPIKES", optics.spikes.is_some())
        .define("ROUND", viewpoint.rim_px() < f32::MAX)
        .define("WRAPS", viewpoint.wraps())
        .define("OVERLAY", overlay.is_some())
        .read("exposure", &exposure.buffer)
        .read("light", optics.light)
        .read("ray_table", &optics.ray_table)
        .params("glass", glass(viewpoint, frame, optics))
        .params("sun", optics.sun)
        .params("rays", optics.iris.ray_params())
        .params("detector", detector(frame))
        .params("screen", screen(frame))
        .params("aid", assist::PARAMS);
    if frame.settings.glare {
        let sampler = Sampler::CLAMP.wrapping_if(viewpoint.wraps());
        pass = pass.sample("narrow_halo", &optics.glare.narrow, sampler);
        pass = pass.sample("wide_halo", &optics.glare.wide, sampler);
    }
    if let Some(Spikes { points, lists, params }) = &optics.spikes {
        pass = pass.read("points", points).read("lists", lists);
        pass = pass.params("spikes", *params).uses::<BrightPoint>();
    }
    if let Some(overlay) = overlay {
        pass = pass.read("overlay", overlay);
    }
    pass.write("display", &mut display).dispatch_groups((size + GROUP_PX - 1) / GROUP_PX);
    display
}

fn glass(viewpoint: &Viewpoint, frame: &SensorFrame, optics: &Optics<'_>) -> GlassParams {
    let (settings, size) = (&frame.settings, viewpoint.display_size);
    let projection = viewpoint.camera.projection;
    let flaws = settings.glass();
    let is_rectilinear = matches!(projection, Projection::Perspective { .. });
    let vignettes = settings.vignette && is_rectilinear && !settings.is_enhanced();
    let parts_colours = settings.lateral_colour && projection != Projection::Panorama;
    GlassParams {
        size: size.as_ivec2(),
        pixel_uv: texel_uv(optics.light),
        narrow_pixel_uv: texel_uv(&optics.glare.narrow) / 2.0,
        wide_pixel_uv: texel_uv(&optics.glare.wide) / 4.0,
        scatter: Glare::scatter(),
        lateral_px: if parts_colours { flaws.lateral_px as f32 } else { 0.0 },
        vignette: if vignettes { (1.0 - flaws.vignette_correction) as f32 } else { 0.0 },
        tangent2_per_px2: viewpoint.camera.pixel_angle_rad(size.y).powi(2) as f32,
        rim_px: viewpoint.rim_px(),
    }
}

fn detector(frame: &SensorFrame) -> DetectorParams {
    let settings = &frame.settings;
    let daylight = blackbody_rgb(DAYLIGHT_K);
    let gains = daylight / blackbody_rgb(settings.balance_k);
    // Daylight keeps its level, so balance cannot undo the meter's work.
    let balance = (gains / (gains * daylight).dot(REC709_LUMINANCE)).as_vec3();
    let well = FULL_WELL_ELECTRONS * 100.0 / frame.lens.iso;
    let read_noise = (READ_NOISE_ELECTRONS / well) as f32;
    // Enhanced keeps its lifted faint light; a physical picture sinks read noise into black.
    let (black, least) =
        if settings.is_enhanced() { (0.0, read_noise / 2.0) } else { (read_noise, 0.0) };
    DetectorParams {
        balance,
        tick: UVec2::new(frame.tick as u32, (frame.tick >> 32) as u32),
        per_electron: if settings.noise { well.recip() as f32 } else { 0.0 },
        read_variance: read_noise * read_noise,
        black,
        least,
    }
}

fn screen(frame: &SensorFrame) -> ScreenParams {
    let is_hdr = matches!(frame.output.space(), Some(OutputSpace::Hdr10 | OutputSpace::ScRgb));
    let (curve, shoulder) = match frame.settings.look {
        Look::Neutral => (0, 0.72),
        Look::Gentle => (0, 0.58),
        Look::Crisp => (0, 0.86),
        Look::Natural => (1, 0.72),
        Look::Direct => (2, 0.0),
    };
    ScreenParams {
        curve,
        headroom: if is_hdr { frame.settings.peak as f32 } else { 1.0 },
        shoulder,
    }
}
