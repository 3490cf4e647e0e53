//! The 64-bin meter, and what it tells the instruments.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::exposure::ExposureRecord;
use super::{Exposure, Inputs, SensorFrame};
use crate::camera::Viewpoint;
use crate::graph::{Buffer, Graph};
use crate::shader_struct;

/// How many half-stop bins the histogram has.
pub const BINS: usize = 64;
/// The meter looks at one pixel in this many along each axis.
const STRIDE_PX: u32 = 4;
const ROWS_PER_INVOCATION: u32 = 4;
pub(super) const READBACK: &str = "sensor.reading";

shader_struct! {
    pub(super) struct MeterTally {
        bins: [u32; BINS],
        probe: ProbeRecord,
    }

    struct ProbeRecord {
        cd_m2: f32,
        dioptres: f32,
        is_physical: u32,
    }

    struct MeterParams {
        size: UVec2,
        probe_uv: Vec2,
    }
}

pub(super) fn measure(
    graph: &mut Graph,
    viewpoint: &Viewpoint,
    frame: &SensorFrame,
    exposure: &Exposure,
    inputs: &Inputs<'_>,
    tally: &mut Buffer,
) {
    let size = viewpoint.display_size;
    let last_uv = 1.0 - 0.5 / size.as_vec2();
    let probe_uv = frame.probe_uv.unwrap_or(Vec2::splat(0.5)).clamp(Vec2::ZERO, last_uv);
    graph
        .compute("sensor.meter", "sensor/meter.comp")
        .read("exposure", &exposure.buffer)
        .read("light", inputs.light)
        .read("scene", inputs.scene)
        .read("motion", inputs.motion)
        .read("meter_mask", inputs.meter_mask)
        .modify("tally", tally)
        .params("meter", MeterParams { size, probe_uv })
        .uses::<MeterTally>()
        .define("ROWS", ROWS_PER_INVOCATION)
        .dispatch_over(UVec2::new(
            size.x.div_ceil(STRIDE_PX),
            size.y.div_ceil(STRIDE_PX * ROWS_PER_INVOCATION),
        ));
}

/// What the meter saw a few frames ago.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The exposure value in use.
    pub ev: f64,
    /// The value that adaptation has reached.
    pub adapted_ev: f64,
    /// Whether that has a part in `ev`.
    pub is_metered: bool,
    /// Samples in each half stop of signal. Empty sky and masked pixels are left out.
    pub histogram: [u32; BINS],
    /// The bins from which exposure is metered.
    pub metered_bins: Range<usize>,
    /// What lies at the frame's `probe_uv`, or at the centre.
    pub probe: Probe,
}

/// The light at one pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// Its luminance.
    pub cd_m2: f64,
    /// False where that is clipped, or is Enhanced's relighting of a body.
    pub is_physical: bool,
    /// The distance to the surface there: infinite for the sky and beyond some 30,000 km.
    pub distance_m: f64,
}

impl Reading {
    /// The bin that begins at a signal of 1, where the detector's well is full.
    pub const FULL_WELL_BIN: usize = 32;

    /// The latest reading, once a frame with `instruments` has finished.
    pub fn latest(graph: &Graph) -> Option<Self> {
        let record: ExposureRecord = bytemuck::pod_read_unaligned(graph.readback(READBACK)?.bytes);
        let MeterTally { bins, probe } = record.tally;
        Some(Self {
            ev: record.ev.into(),
            adapted_ev: record.adapted_ev.into(),
            is_metered: record.meter_share > 0.0,
            histogram: bins,
            metered_bins: record.metered_bins.x as usize..record.metered_bins.y as usize,
            probe: Probe {
                cd_m2: probe.cd_m2.into(),
                is_physical: probe.is_physical != 0,
                distance_m: f64::from(probe.dioptres).recip(),
            },
        })
    }
}
