//! The lens, the sensor and the clock, part of the way from one view to another.

use glam::FloatExt;
use sofars::consts::DAYSEC;
use starlens_engine::sensor::{Lens, SensorSettings};

use crate::observatory::{JOURNEY_SECONDS, journey_progress_at};
use crate::view::View;

/// Between two bodies the date changes only in this part of the flight, when neither is near
/// enough to be seen spinning.
const DATE_CHANGES_WITHIN: [f64; 2] = [0.42, 0.58];

/// Whether both views are points of the journey, so that the flight keeps to its route.
pub(super) fn follows_route(from: &View, to: &View) -> bool {
    [from, to].iter().all(|view| view.journey.is_some() && view.camera == view.camera.unplaced())
}

/// Dials turn smoothly, and switches flip halfway. The camera is left to the observatory.
pub(super) fn between(from: &View, to: &View, share: f64) -> View {
    let mut view = if share < 0.5 { from } else { to }.clone();
    if share <= 0.0 || share >= 1.0 {
        return view;
    }
    let eased = journey_progress_at(share * JOURNEY_SECONDS);
    // Rounding must not carry a dial past its stop.
    let within = |a: f64, b: f64, value: f64| value.clamp(a.min(b), a.max(b));
    let linear = |a: f64, b: f64| within(a, b, a.lerp(b, eased));
    let in_stops = |a: f64, b: f64| within(a, b, a * (b / a).powf(eased));
    let in_dioptres = |a: f64, b: f64| within(a, b, a.recip().lerp(b.recip(), eased).recip());

    let (a, b) = (from.lens, to.lens);
    let has_one_projection = from.camera.projection == to.camera.projection;
    view.lens = Lens {
        fov_deg: if has_one_projection {
            in_stops(a.fov_deg, b.fov_deg)
        } else {
            view.lens.fov_deg
        },
        zoom: in_stops(a.zoom, b.zoom),
        f_number: in_stops(a.f_number, b.f_number),
        focus_m: in_dioptres(a.focus_m, b.focus_m),
        shutter_s: in_stops(a.shutter_s, b.shutter_s),
        iso: in_stops(a.iso, b.iso),
    };
    let (a, b) = (from.sensor, to.sensor);
    view.sensor = SensorSettings {
        ev: a.ev.zip(b.ev).map(|(a, b)| linear(a, b)).or(view.sensor.ev),
        compensation: linear(a.compensation, b.compensation),
        sky_stops: linear(a.sky_stops, b.sky_stops),
        balance_k: in_stops(a.balance_k, b.balance_k),
        spikes: linear(a.spikes, b.spikes),
        ..view.sensor
    };
    if follows_route(from, to) {
        view.journey = from.journey.zip(to.journey).map(|(a, b)| linear(a, b));
    }
    let stays = (&from.camera.star, &from.camera.body) == (&to.camera.star, &to.camera.body);
    let [first, last] = DATE_CHANGES_WITHIN;
    let passed = if stays { eased } else { share.smoothstep(first, last) };
    view.time = from.time.after_s(passed * (to.time.days() - from.time.days()) * DAYSEC);
    view
}
