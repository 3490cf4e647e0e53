//! `starlens-bench graph`: the CPU's time to declare, plan, record and submit a frame.
//!
//! A frame repeats four passes: a chain link, two branches and their join. Each is one workgroup
//! that writes its own 8×8 image, so the work is all in the bookkeeping. The peers get their images
//! and descriptor sets beforehand; we declare ours every frame.

mod ours;
mod plain_ash;
mod taskgraph;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use starlens::options::GlobalOptions;

use crate::row::Row;

const SIDE: u32 = 8;
const WARM_UP_FRAMES: usize = 8;
/// Contenders take turns, so that a drifting clock or a busy machine falls on all alike.
const ROUNDS: usize = 5;

const SHADER: &str = "#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D a;
layout(binding = 1) uniform sampler2D b;
layout(binding = 2, r32f) uniform writeonly image2D result;
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    imageStore(result, p, 0.5 * (texelFetch(a, p, 0) + texelFetch(b, p, 0)) + 1.0);
}";

/// The arguments of `starlens-bench graph`.
#[derive(clap::Args)]
pub struct Args {
    /// Passes in a frame; each is rounded up to a multiple of four
    #[arg(long, value_delimiter = ',', default_value = "32,256,2560")]
    passes: Vec<usize>,
    /// Frames timed for each contender
    #[arg(long, default_value_t = 200)]
    frames: usize,
    /// Accepted as by the other benchmarks; the images here are always 8×8
    #[arg(long, hide = true)]
    size: Option<String>,
}

/// One way of running the frame.
trait Contender {
    /// Everything that the CPU does for one frame.
    fn frame(&mut self) -> Result<()>;
    /// Waits for the device.
    fn drain(&mut self) -> Result<()>;
    /// Runs a frame and returns a texel of the last image.
    fn result(&mut self) -> Result<f32>;
}

/// The images that pass n reads; it writes image n + 1. Image 0 holds zeros.
fn inputs(pass: usize) -> [usize; 2] {
    match pass % 4 {
        0 | 1 => [pass, pass],
        2 => [pass - 1, pass - 1],
        _ => [pass - 1, pass],
    }
}

fn spirv() -> Result<Vec<u32>> {
    let compiled = shaderc::Compiler::new()?.compile_into_spirv(
        SHADER,
        shaderc::ShaderKind::Compute,
        "graph",
        "main",
        None,
    )?;
    Ok(compiled.as_binary().to_vec())
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> Result<Vec<Row>> {
    options.on_gpu(|gpu| {
        let mut rows = Vec::new();
        for passes in args.passes.iter().map(|passes| passes.max(&1).next_multiple_of(4)) {
            let peer = taskgraph::Scene::new(gpu.name(), passes)?;
            let mut contenders: [Box<dyn Contender>; 6] = [
                Box::new(ours::Frames::new(gpu, passes, ours::Mode::Steady)?),
                Box::new(ours::Frames::new(gpu, passes, ours::Mode::Recorded)?),
                Box::new(ours::Frames::new(gpu, passes, ours::Mode::Profiled)?),
                Box::new(taskgraph::Frames::rebuilt(&peer)),
                Box::new(taskgraph::Frames::compiled(&peer)?),
                Box::new(plain_ash::Frames::new(gpu.name(), passes)?),
            ];
            let [ours_ms, recorded_ms, profiled_ms, rebuilt_ms, compiled_ms, ash_ms] =
                race(&mut contenders, passes, args.frames)?;
            for (peer, peer_ms) in [
                ("taskgraph rebuilt", rebuilt_ms),
                ("taskgraph compiled", compiled_ms),
                ("ash", ash_ms),
            ] {
                let figures =
                    [("ours_recorded_ms", recorded_ms), ("ours_profiled_ms", profiled_ms)].into();
                rows.push(Row {
                    case: format!("{passes} passes"),
                    peer,
                    ours_ms,
                    peer_ms,
                    figures,
                });
            }
        }
        Ok(rows)
    })
}

/// The median thread CPU time of a frame, for each contender, once its result is seen to be right.
fn race<const N: usize>(
    contenders: &mut [Box<dyn Contender + '_>; N],
    passes: usize,
    frames: usize,
) -> Result<[f64; N]> {
    let mut times_ms = [const { Vec::new() }; N];
    for (index, contender) in contenders.iter_mut().enumerate() {
        // Each group of four adds 1 in its link, 1 in its branches and 1 in its join.
        let (found, expected) = (contender.result()?, (passes / 4 * 3) as f32);
        ensure!(found == expected, "contender {index} computed {found}, not {expected}");
        (0..WARM_UP_FRAMES).try_for_each(|_| contender.frame())?;
        contender.drain()?;
    }
    for _ in 0..ROUNDS {
        for (contender, times_ms) in contenders.iter_mut().zip(&mut times_ms) {
            for _ in 0..frames.div_ceil(ROUNDS).max(1) {
                let start = ThreadTime::now();
                contender.frame()?;
                times_ms.push(start.elapsed().as_secs_f64() * 1e3);
                contender.drain()?;
            }
        }
    }
    Ok(times_ms.map(|mut times_ms: Vec<f64>| {
        times_ms.sort_by(f64::total_cmp);
        times_ms[times_ms.len() / 2]
    }))
}
