//! What a steady frame costs, and what lasts between runs.

use starlens_engine::files::DiskCache;
use starlens_engine::gpu::{Gpu, GpuOptions, ImageDesc};
use starlens_tests::{on_validated_gpu, runner_with};

use super::*;

fn busy_frame(runner: &mut Runner, frame: u32, size: UVec2) {
    let graph = runner.graph();
    let mut history = graph.history("total", ImageDesc::new(Format::R32Float, SIZE), 0);
    let mut held = graph.image("held", Format::R32Float, SIZE);
    let pass =
        graph.compute("held", "fill.comp").write("target", &mut held).params("brush", brush(1.0));
    pass.hold_while_unchanged().dispatch_over(SIZE);
    let (changing, mut sum) =
        (filled(graph, "changing", frame as f32), graph.image("sum", Format::R32Float, SIZE));
    graph
        .compute("add", "add.comp")
        .read("a", &held)
        .read("b", &changing)
        .write("sum", &mut sum)
        .dispatch_over(size);
    add(graph, &history.previous, &sum, &mut history.current);
    graph.read_back("total", &history.current);
    runner.submit().unwrap();
}

#[test]
fn a_steady_frame_plans_nothing_allocates_nothing_and_creates_nothing() {
    // Without validation, whose callbacks may allocate; the other tests cover the same commands.
    let gpu = Gpu::headless(&GpuOptions::default()).unwrap();
    let mut runner = Runner::new(&gpu, assets(&[])).unwrap();
    (0..8).for_each(|frame| busy_frame(&mut runner, frame, SIZE));
    let (before, objects) = (runner.statistics(), gpu.objects_created());

    let replayed = allocation_counter::measure(|| {
        (8..20).for_each(|frame| busy_frame(&mut runner, frame, SIZE))
    });
    assert_eq!(runner.statistics().recorded, before.recorded);
    let total: &[f32] = bytemuck::cast_slice(runner.graph().readback("total").unwrap().bytes);
    assert_eq!(total[0], (1..=19).sum::<u32>() as f32, "a replayed frame has its own parameters");

    let recorded = allocation_counter::measure(|| {
        (1..9).for_each(|rows| busy_frame(&mut runner, 0, SIZE.with_y(rows)))
    });
    assert_eq!(runner.statistics().recorded, before.recorded + 8);
    assert_eq!((replayed.count_total, recorded.count_total), (0, 0));
    assert_eq!((runner.statistics().planned, gpu.objects_created()), (before.planned, objects));
}

#[test]
fn a_pass_that_is_off_is_warm_when_it_is_switched_on() {
    let mut runner = runner_with(assets(&[]));
    for is_on in [false, true] {
        let graph = runner.graph();
        let mut kept = graph.kept_image("kept", ImageDesc::new(Format::R32Float, SIZE));
        let pass = graph
            .compute("fill", "fill.comp")
            .write("target", &mut kept)
            .params("brush", brush(3.0));
        pass.only_if(is_on).dispatch_over(SIZE);
        assert_eq!(value(&mut runner, &kept), if is_on { 3.0 } else { 0.0 });
        assert_eq!(runner.statistics().pipelines, 1);
    }
}

#[test]
fn memory_is_given_back_once_frames_stop_declaring_it() {
    let mut runner = runner_with(assets(&[]));
    let mut bytes_after = |frames, side| {
        for _ in 0..frames {
            let graph = runner.graph();
            let mut kept =
                graph.kept_image("kept", ImageDesc::new(Format::R32Float, UVec2::splat(side)));
            let mut transient = graph.image_with("transient", kept.desc());
            graph.clear("clear", &mut transient);
            graph.copy("copy", &transient, &mut kept);
            runner.submit().unwrap();
        }
        runner.finish().unwrap();
        runner.gpu().allocated_bytes()
    };
    let small = bytes_after(2, 16);
    assert!(bytes_after(2, 512) >= small + 2 * 500 * 500 * 4);
    assert_eq!(bytes_after(250, 16), small);
}

#[test]
fn caches_persist_and_a_damaged_one_is_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let run = || {
        let mut runner = on_validated_gpu(|gpu| {
            Runner::with_cache(gpu, assets(&[]), DiskCache::in_folder(folder.path())).unwrap()
        });
        let image = filled(runner.graph(), "image", 5.0);
        assert_eq!(value(&mut runner, &image), 5.0);
    };
    let entries =
        |folder: &std::path::Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    run();
    let files: Vec<_> = entries(folder.path()).flat_map(|kind| entries(&kind)).collect();
    assert_eq!(files.len(), 2, "one shader and one pipeline cache");
    let spirv = files.iter().find(|file| file.parent().unwrap().ends_with("spirv-1.5")).unwrap();
    let (good, written) =
        (std::fs::read(spirv).unwrap(), spirv.metadata().unwrap().modified().unwrap());
    run();
    assert_eq!(
        spirv.metadata().unwrap().modified().unwrap(),
        written,
        "the second run compiled nothing"
    );

    for file in &files {
        let mut bytes = std::fs::read(file).unwrap();
        bytes[20] ^= 0xff;
        std::fs::write(file, bytes).unwrap();
    }
    run();
    assert_eq!(std::fs::read(spirv).unwrap(), good);
}
