//! Frames in Chrome's trace event format, which Perfetto opens.

use serde_json::{Value, json};

use super::FrameTimes;

const CPU_TRACK: u32 = 1;
const GPU_TRACK: u32 = 2;

/// A trace with a track for the main thread and one for the device.
///
/// The two clocks are not calibrated against each other. Durations are measured; a frame is placed
/// on the device's track at the earliest that it could have begun.
pub fn chrome_trace<'a>(frames: impl Iterator<Item = &'a FrameTimes>, device: &str) -> Value {
    let track = |id: u32, name: &str| json!({ "ph": "M", "pid": 1, "tid": id, "name": "thread_name", "args": { "name": name } });
    let mut events = vec![track(CPU_TRACK, "Main thread"), track(GPU_TRACK, device)];
    // Whole nanoseconds, so that rounding cannot make a pass stick out of its frame.
    let ns = |ms: f64| (ms * 1e6).round() as u64;
    let mut gpu_ns = 0;
    for frame in frames {
        let slice = |track: u32, name: &str, category: Value, start_ns: u64, ns: u64| {
            let (start_us, us) = (start_ns as f64 / 1e3, ns as f64 / 1e3);
            json!({ "ph": "X", "pid": 1, "tid": track, "name": name, "cat": category, "ts": start_us, "dur": us, "args": { "frame": frame.frame } })
        };
        events.push(slice(CPU_TRACK, "frame", "cpu".into(), ns(frame.start_ms), ns(frame.cpu_ms)));
        gpu_ns = gpu_ns.max(ns(frame.start_ms + frame.cpu_ms));
        events.push(slice(
            GPU_TRACK,
            "frame",
            "gpu".into(),
            gpu_ns,
            frame.passes.iter().map(|pass| ns(pass.ms)).sum(),
        ));
        for pass in &frame.passes {
            events.push(slice(GPU_TRACK, pass.name, json!(pass.kind), gpu_ns, ns(pass.ms)));
            gpu_ns += ns(pass.ms);
        }
    }
    json!({ "displayTimeUnit": "ms", "traceEvents": events })
}
