//! Main-thread time through the journey, flown in real time at 60 frames a second.

use std::time::{Duration, Instant};

use glam::UVec2;
use starlens::observatory::Observatory;
use starlens::view::View;
use starlens_engine::camera::Viewpoint;

use super::{Bench, percentile};
use crate::row::Row;

const FRAME_S: f64 = 1.0 / 60.0;

/// Our time is the slowest frame's: streaming, declaring, uploading and submitting. The peer is the
/// wait for the stars of the journey's end, which a frame would suffer without the streamer.
pub fn measure(bench: &mut Bench, size: UVec2, from: f64) -> anyhow::Result<Row> {
    let view = View::load(bench.runner.assets(), "earth-orbit", &[])?;
    let universe = starlens::universe::Universe::load(bench.runner.assets(), &view.galaxy)?;
    let mut observatory = Observatory::new(&universe, &view)?;
    observatory.set_progress(from);
    let start = Viewpoint::still(observatory.camera(view.projection()), size);
    bench.streamer.settle(Bench::input(&bench.field, &view.stars, &start));
    bench.declare(&start);
    bench.runner.submit()?;
    bench.runner.finish()?;

    observatory.travel_to(1.0);
    anyhow::ensure!(observatory.is_moving(), "no journey is left. Give --journey-from under 1.");
    let (mut viewpoint, mut frame_ms, mut limits_v) = (start, Vec::new(), Vec::new());
    while observatory.is_moving() {
        observatory.advance(FRAME_S);
        viewpoint.previous_camera = viewpoint.camera;
        viewpoint.camera = observatory.camera(view.projection());
        let began = Instant::now();
        bench.streamer.update(Bench::input(&bench.field, &view.stars, &viewpoint));
        bench.declare(&viewpoint);
        bench.runner.submit()?;
        frame_ms.push(began.elapsed().as_secs_f64() * 1000.0);
        // How far the band of most stars lags the limit shows whether streaming keeps up.
        let limits = bench.streamer.frame().limits;
        limits_v.push(f64::from(limits.listed_v - limits.band_v[8]));
        bench.runner.finish()?;
        std::thread::sleep(Duration::from_secs_f64(FRAME_S).saturating_sub(began.elapsed()));
    }

    bench.streamer.settle(Bench::input(&bench.field, &view.stars, &start));
    let began = Instant::now();
    bench.streamer.settle(Bench::input(&bench.field, &view.stars, &viewpoint));
    let peer_ms = began.elapsed().as_secs_f64() * 1000.0;
    let figures = [
        ("median_ms", percentile(&mut frame_ms, 50)),
        ("p99_ms", percentile(&mut frame_ms, 99)),
        ("frames_over_1_ms", frame_ms.iter().filter(|&&ms| ms > 1.0).count() as f64),
        ("p95_lag_mag", percentile(&mut limits_v, 95)),
        ("worst_lag_mag", percentile(&mut limits_v, 100)),
    ];
    let ours_ms = percentile(&mut frame_ms, 100);
    Ok(Row {
        case: "journey, main thread".into(),
        peer: "waiting",
        ours_ms,
        peer_ms,
        figures: figures.into(),
    })
}
