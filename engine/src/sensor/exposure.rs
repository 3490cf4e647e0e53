//! The exposure that scales a frame's light, and its adaptation on the GPU.

use bytemuck::Zeroable;
use glam::UVec2;

use super::meter::{MeterTally, READBACK};
use super::{Mode, SensorFrame};
use crate::camera::{Camera, Viewpoint};
use crate::graph::{Buffer, Graph, Image};
use crate::photometry::CD_M2_PER_NW;
use crate::shader_struct;

/// A white surface in sea-level sunlight, which Enhanced exposes to 1.
pub(super) const SCENE_UNIT_CD_M2: f64 = 30_000.0;
/// The sky that Enhanced shows as a dark grey, unless the picture's own is brighter.
const SKY_GREY_CD_M2: f64 = 100.0 * CD_M2_PER_NW;
/// Saturation-based speed (ISO 12232): 78 / (100 × 0.65).
const SATURATION: f64 = 1.2;

/// Like an eye, the camera adapts quickly to light and slowly to dark.
const TO_BRIGHT_S: f64 = 0.4;
const TO_DARK_S: f64 = 3.5;
/// A stall must not become a jump in exposure.
const LONGEST_STEP_S: f64 = 0.1;
/// How far into an atmosphere Enhanced has wholly given way to the meter.
const METERED_AIR_DEPTH: f64 = 0.2;
/// Each jump may bring more of a dark scene into the histogram; four span every level.
const FRAMES_TO_SETTLE: u32 = 6;
/// After these, a fiftieth of a stop is left of the widest swing.
const TIME_CONSTANTS_TO_SETTLE: f64 = 8.0;

shader_struct! {
    /// The `exposure` buffer. `sensor/exposure.glsl` declares its first six fields.
    pub(super) struct ExposureRecord {
        pub pre_exposure: f32,
        pub previous_pre_exposure: f32,
        pub zenith_air_cd_m2: f32,
        pub enhanced: u32,
        pub sky_grey_cd_m2: f32,
        pub sky_contrast: f32,
        pub ev: f32,
        pub adapted_ev: f32,
        pub meter_share: f32,
        pub metered_bins: UVec2,
        pub tally: MeterTally,
    }

    struct ExposureControl {
        fixed_ev: f32,
        starting_ev: f32,
        least_ev: f32,
        most_ev: f32,
        compensation: f32,
        meter_share: f32,
        rising_share: f32,
        falling_share: f32,
        saturation: f32,
        zenith_air_cd_m2: f32,
        enhanced: u32,
        sky_grey_cd_m2: f32,
        restart: u32,
        tally_is_fresh: u32,
    }
}

/// The factor from cd/m² to stored light at an exposure value.
pub fn pre_exposure_at(ev: f64) -> f64 {
    (-ev).exp2() / SATURATION
}

/// A frame's exposure. Every pass that stores light binds `buffer` as `exposure`.
pub struct Exposure {
    /// What `sensor/exposure.glsl` declares.
    pub buffer: Buffer,
    /// Whether the frame is Enhanced's composite and not physical light.
    pub enhanced: bool,
}

impl Exposure {
    /// Fits Enhanced's stretch to this frame's sky, before any pass uses it.
    pub fn fit_to_sky(&mut self, graph: &mut Graph, sky: &Image) {
        graph
            .compute("sensor.meter_sky", "sensor/meter_sky.comp")
            .read("sky", sky)
            .modify("state", &mut self.buffer)
            .uses::<ExposureRecord>()
            .only_if(self.enhanced)
            .dispatch_groups(1);
    }

    /// An exposure that no sensor controls, for drawing one effect alone.
    pub fn fixed(graph: &mut Graph, pre_exposure: f32, enhanced: bool) -> Self {
        let record = ExposureRecord {
            pre_exposure,
            previous_pre_exposure: pre_exposure,
            enhanced: enhanced.into(),
            sky_grey_cd_m2: SKY_GREY_CD_M2 as f32,
            sky_contrast: 1.0,
            ..ExposureRecord::zeroed()
        };
        let revision = u64::from(pre_exposure.to_bits()) << 1 | u64::from(enhanced);
        Self { buffer: graph.table("sensor.fixed_exposure", revision, &[record]), enhanced }
    }
}

/// When any of this changes, what was metered no longer applies.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    cut: u64,
    mode: Mode,
    is_pinned: bool,
}

#[derive(Default)]
pub(super) struct Adaptation {
    shot: Option<Shot>,
    frames_of_shot: u32,
    settling: Settling,
    was_metered: bool,
    tally: Option<Buffer>,
}

impl Adaptation {
    pub fn expose(
        &mut self,
        graph: &mut Graph,
        viewpoint: &Viewpoint,
        frame: &SensorFrame,
    ) -> Exposure {
        let SensorFrame { lens, settings, .. } = frame;
        let mut state = graph.kept_buffer("sensor.exposure", size_of::<ExposureRecord>() as u64);
        let mut tally = graph.kept_buffer("sensor.tally", size_of::<MeterTally>() as u64);

        let shot =
            Shot { cut: viewpoint.cut, mode: settings.mode, is_pinned: settings.is_pinned() };
        let restart = self.shot.replace(shot) != Some(shot) || graph.is_new(&state);
        self.frames_of_shot = if restart { 0 } else { self.frames_of_shot.saturating_add(1) };
        let is_held = settings.adaptation_rate() == 0.0;
        let held_ev = settings.held_ev.filter(|_| is_held);
        // Holding daylight over a new scene would leave a night black for good.
        let jumps = match is_held {
            true => held_ev.is_none() && self.frames_of_shot < FRAMES_TO_SETTLE,
            false => frame.still,
        };
        let step_s = adaptation_step_s(viewpoint, frame);
        let share = |time_s: f64| if jumps { 1.0 } else { -(-step_s / time_s).exp_m1() as f32 };
        let (lens_ev, daylight_ev) = (lens.ev(), (SCENE_UNIT_CD_M2 / SATURATION).log2());
        let meter_share = meter_share(frame);
        let control = ExposureControl {
            fixed_ev: settings.fixed_ev(lens).unwrap_or(daylight_ev - settings.compensation) as f32,
            starting_ev: held_ev.unwrap_or(daylight_ev) as f32,
            least_ev: (lens_ev - settings.dark_range) as f32,
            most_ev: (lens_ev + settings.bright_range) as f32,
            compensation: settings.compensation as f32,
            meter_share: meter_share as f32,
            rising_share: share(TO_BRIGHT_S),
            falling_share: share(TO_DARK_S),
            saturation: SATURATION as f32,
            zenith_air_cd_m2: frame.zenith_air_cd_m2 as f32,
            enhanced: settings.is_enhanced().into(),
            sky_grey_cd_m2: (SKY_GREY_CD_M2 / settings.sky_stops.exp2()) as f32,
            restart: restart.into(),
            tally_is_fresh: (self.was_metered && !restart).into(),
        };
        graph
            .compute("sensor.expose", "sensor/expose.comp")
            .modify("state", &mut state)
            .modify("tally", &mut tally)
            .params("control", control)
            .uses::<ExposureRecord>()
            .dispatch_groups(1);
        if frame.instruments {
            graph.read_back(READBACK, &state);
        }

        self.settling.advance(viewpoint, frame, restart);
        self.was_metered = meter_share > 0.0 || frame.instruments;
        self.tally = self.was_metered.then_some(tally);
        Exposure { buffer: state, enhanced: settings.is_enhanced() }
    }

    /// The buffer that this frame's meter is to fill, if anything will read it.
    pub fn take_tally(&mut self) -> Option<Buffer> {
        self.tally.take()
    }

    pub fn is_settled(&self) -> bool {
        self.settling.frames == 0 && self.settling.seconds <= 0.0
    }
}

/// How much longer exposure and the instruments may go on changing. The CPU never learns the
/// meter's value in time to ask, so it allows for the worst.
#[derive(Default)]
struct Settling {
    last: Option<(Camera, SensorFrame)>,
    frames: u32,
    seconds: f64,
}

impl Settling {
    fn advance(&mut self, viewpoint: &Viewpoint, frame: &SensorFrame, restart: bool) {
        let now = Some((viewpoint.camera, *frame));
        let has_changed = std::mem::replace(&mut self.last, now) != now;
        if restart || (has_changed && !frame.still) {
            let meters = meter_share(frame) > 0.0;
            let adapts = meters && !frame.still && frame.settings.adaptation_rate() > 0.0;
            self.frames = if meters || frame.instruments { FRAMES_TO_SETTLE } else { 0 };
            self.seconds = if adapts { TIME_CONSTANTS_TO_SETTLE * TO_DARK_S } else { 0.0 };
        }
        self.frames = self.frames.saturating_sub(1);
        self.seconds -= adaptation_step_s(viewpoint, frame);
    }
}

/// The meter's part in the exposure value.
fn meter_share(frame: &SensorFrame) -> f64 {
    match frame.settings.mode {
        _ if frame.settings.is_pinned() => 0.0,
        Mode::Enhanced => (frame.air_depth / METERED_AIR_DEPTH).clamp(0.0, 1.0),
        Mode::Automatic => 1.0,
        Mode::Manual => 0.0,
    }
}

/// The time for which one frame adapts.
fn adaptation_step_s(viewpoint: &Viewpoint, frame: &SensorFrame) -> f64 {
    frame.settings.adaptation_rate() * f64::from(viewpoint.elapsed_s).clamp(0.0, LONGEST_STEP_S)
}
