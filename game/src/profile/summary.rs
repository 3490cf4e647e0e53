//! Medians, 95th percentiles and worst cases.

use serde::{Deserialize, Serialize};
use starlens_engine::graph::PassKind;

use super::FrameTimes;

/// How a time varies over frames. Percentiles are by nearest rank, so each is a time that occurred.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// Half of the frames took no longer.
    pub median_ms: f64,
    /// 95% of the frames took no longer.
    pub p95_ms: f64,
    /// The longest.
    pub worst_ms: f64,
}

impl Spread {
    fn of(mut times_ms: Vec<f64>) -> Self {
        times_ms.sort_by(f64::total_cmp);
        let percentile = |percent: usize| {
            let rank = (times_ms.len() * percent).div_ceil(100);
            rank.checked_sub(1).map_or(0.0, |index| times_ms[index])
        };
        Self { median_ms: percentile(50), p95_ms: percentile(95), worst_ms: percentile(100) }
    }
}

/// The passes of one name, over the frames in which any ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassSummary {
    /// The name.
    pub name: String,
    /// Their kind.
    pub kind: PassKind,
    /// In how many frames they ran.
    pub frames: usize,
    /// Their time together in one such frame.
    #[serde(flatten)]
    pub time: Spread,
}

/// The times of a run of frames.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// How many frames.
    pub frames: usize,
    /// The main thread's work.
    pub cpu: Spread,
    /// All of the device's work.
    pub gpu: Spread,
    /// Its compute passes.
    pub compute: Spread,
    /// Its raster passes.
    pub raster: Spread,
    /// Its copy passes.
    pub copy: Spread,
    /// Each pass, in the order of the frame.
    pub passes: Vec<PassSummary>,
}

impl Summary {
    /// Summarises finished frames.
    pub fn of<'a>(frames: impl Iterator<Item = &'a FrameTimes> + Clone) -> Self {
        let spread =
            |time: &dyn Fn(&FrameTimes) -> f64| Spread::of(frames.clone().map(time).collect());
        Self {
            frames: frames.clone().count(),
            cpu: spread(&|frame| frame.cpu_ms),
            gpu: spread(&|frame| frame.gpu_ms(None)),
            compute: spread(&|frame| frame.gpu_ms(Some(PassKind::Compute))),
            raster: spread(&|frame| frame.gpu_ms(Some(PassKind::Raster))),
            copy: spread(&|frame| frame.gpu_ms(Some(PassKind::Copy))),
            passes: by_pass(frames),
        }
    }

    /// The totals, each with its label.
    pub fn totals(&self) -> [(&'static str, Spread); 5] {
        [
            ("GPU frame", self.gpu),
            ("  compute", self.compute),
            ("  raster", self.raster),
            ("  copy", self.copy),
            ("CPU frame", self.cpu),
        ]
    }
}

fn by_pass<'a>(frames: impl Iterator<Item = &'a FrameTimes>) -> Vec<PassSummary> {
    struct Samples {
        name: &'static str,
        kind: PassKind,
        last_frame: u64,
        times_ms: Vec<f64>,
    }
    let mut all: Vec<Samples> = Vec::new();
    for frame in frames {
        let mut next = 0;
        for pass in &frame.passes {
            // Frames mostly repeat, so the search starts where the last pass was found.
            let mut candidates = (next..all.len()).chain(0..next);
            let index =
                candidates.find(|&index| all[index].name == pass.name).unwrap_or_else(|| {
                    all.insert(
                        next,
                        Samples {
                            name: pass.name,
                            kind: pass.kind,
                            last_frame: frame.frame,
                            times_ms: vec![0.0],
                        },
                    );
                    next
                });
            let samples = &mut all[index];
            match samples.times_ms.last_mut().filter(|_| samples.last_frame == frame.frame) {
                Some(sum_ms) => *sum_ms += pass.ms,
                None => samples.times_ms.push(pass.ms),
            }
            (samples.last_frame, next) = (frame.frame, index + 1);
        }
    }
    let summarise = |Samples { name, kind, times_ms, .. }| PassSummary {
        name: name.into(),
        kind,
        frames: times_ms.len(),
        time: Spread::of(times_ms),
    };
    all.into_iter().map(summarise).collect()
}

#[cfg(test)]
mod tests {
    use starlens_engine::graph::PassTime;

    use super::*;

    #[test]
    fn passes_keep_their_order_and_count_only_the_frames_they_ran_in() {
        let frames: Vec<_> = (1..=100)
            .map(|frame| {
                let pass = |name, kind, ms| PassTime { name, kind, frame, ms };
                let mut passes = vec![
                    pass("scene", PassKind::Raster, frame as f64),
                    pass("blur", PassKind::Compute, 1.0),
                    pass("blur", PassKind::Compute, 2.0),
                ];
                if frame == 7 {
                    passes.insert(1, pass("bake", PassKind::Compute, 50.0));
                }
                FrameTimes { frame, start_ms: 0.0, cpu_ms: 0.5, passes }
            })
            .collect();
        let summary = Summary::of(frames.iter());
        let rows: Vec<_> = summary
            .passes
            .iter()
            .map(|pass| (&*pass.name, pass.frames, pass.time.median_ms))
            .collect();
        assert_eq!(rows, [("scene", 100, 50.0), ("bake", 1, 50.0), ("blur", 100, 3.0)]);
        assert_eq!(summary.raster, Spread { median_ms: 50.0, p95_ms: 95.0, worst_ms: 100.0 });
        assert_eq!(summary.compute, Spread { median_ms: 3.0, p95_ms: 3.0, worst_ms: 53.0 });
    }
}
