//! Thousands of random graphs, planned without a device and judged by two independent models: one
//! of Vulkan's hazards and one of the values that the passes compute.

mod contents;
mod hazards;
mod random;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use self::contents::Contents;
use self::hazards::{Reach, Simulator};
use self::random::Sketch;
use super::{Plan, without_device};
use crate::graph::Graph;

fn for_random_graphs(cases: u32, check: impl Fn(&Sketch) -> Result<(), String>) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config)
        .run(&Sketch::any(), |sketch| check(&sketch).map_err(TestCaseError::fail));
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Declares and plans a sketch's frames, one after another.
fn for_each_frame(
    sketch: &Sketch,
    frames: u32,
    mut check: impl FnMut(&Graph, &Plan) -> Result<(), String>,
) -> Result<(), String> {
    let mut graph = Graph::default();
    (0..frames).try_for_each(|frame| {
        sketch.declare(&mut graph, frame);
        let plan = graph
            .close()
            .and_then(|()| without_device(&graph.structure))
            .map_err(|error| error.to_string())?;
        check(&graph, &plan).map_err(|hazard| format!("frame {frame}: {hazard}"))?;
        graph.end_frame(true);
        Ok(())
    })
}

#[test]
fn planned_frames_have_no_hazard() {
    for_random_graphs(3000, |sketch| {
        [Reach::AsRecorded, Reach::OwnResource].into_iter().try_for_each(|reach| {
            let mut simulator = Simulator::new(reach);
            for_each_frame(sketch, 3, |graph, plan| simulator.run_frame(graph, plan))
        })
    });
}

#[test]
fn culling_holding_and_aliasing_change_no_result() {
    let saved = std::cell::Cell::new([0; 3]);
    for_random_graphs(3000, |sketch| {
        let mut contents = Contents::default();
        for_each_frame(sketch, 4, |graph, plan| {
            let held = graph
                .structure
                .passes
                .iter()
                .filter(|pass| pass.request == crate::graph::structure::Request::Held)
                .count();
            let skipped = graph.structure.passes.len() - plan.schedule.steps.len();
            let is_aliased = plan.memory.allocated_bytes() < plan.memory.unaliased_bytes;
            let [all_held, all_skipped, all_aliased] = saved.get();
            saved.set([
                all_held + held,
                all_skipped + skipped,
                all_aliased + usize::from(is_aliased),
            ]);
            contents.run_frame(graph, plan)
        })
    });
    assert!(
        saved.get().iter().all(|&count| count > 1000),
        "too little was held, culled or aliased: {saved:?}"
    );
}

#[test]
fn removing_any_barrier_causes_a_hazard() {
    for_random_graphs(400, |sketch| {
        for_each_frame(sketch, 1, |graph, plan| {
            let must_fail = |damaged: Plan, what: String| match Simulator::new(Reach::OwnResource)
                .run_frame(graph, &damaged)
            {
                Ok(()) => Err(format!("nothing noticed the loss of {what}")),
                Err(_) => Ok(()),
            };
            for (at, batch) in plan.batches.iter().enumerate() {
                for index in 0..batch.barriers.len() {
                    let mut damaged = plan.clone();
                    let removed = damaged.batches[at].barriers.remove(index);
                    must_fail(damaged, format!("{removed:?}"))?;
                }
            }
            let mut damaged = plan.clone();
            damaged.batches.last_mut().unwrap().on_all_memory = None;
            must_fail(damaged, "the barrier that ends the frame".into())
        })
    });
}
