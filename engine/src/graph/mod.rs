//! The render graph: declare a frame, plan it, run it.
//!
//! An effect declares passes on a [`Graph`], naming what each reads and writes. Planning culls
//! unread passes, lets transient resources share memory and derives every barrier; it needs no
//! device, and happens only when the frame's structure changes. A [`Runner`] executes the plan.
//!
//! ```no_run
//! # use starlens_engine::{files::Assets, gpu::*, graph::*};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut runner = Runner::new(&Gpu::headless(&GpuOptions::default())?, Assets::shipped())?;
//! let graph = runner.graph();
//! let mut picture = graph.image("picture", Format::Rgba8Unorm, glam::uvec2(640, 360));
//! graph.compute("paint", "paint.comp").write("canvas", &mut picture).dispatch_over(picture.size());
//! graph.read_back("picture", &picture);
//! runner.submit()?;
//! runner.finish()?;
//! let pixels = runner.graph().readback("picture");
//! # Ok(()) }
//! ```

mod access;
mod declare;
mod error;
mod feedback;
mod hold;
mod kept;
mod plan;
mod run;
mod structure;

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashSet;

pub use declare::{
    Buffer, Compute, Draw, Extent, Graph, History, Image, Load, RasterPass, Resource, ShaderPass,
};
pub use error::GraphError;
pub use feedback::{PassTime, Readback};
pub use kept::{HistoryStatus, Reset};
pub use plan::{BarrierReport, PassReport, PassStatus, PlanReport, ResourceReport};
pub use run::{RunStatistics, Runner, ShaderCheck};
pub use structure::PassKind;

/// A lasting copy of a name that was built at run time. Each distinct name is stored once.
pub fn intern(name: &str) -> &'static str {
    static NAMES: LazyLock<Mutex<FxHashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap();
    names.get(name).copied().unwrap_or_else(|| {
        let lasting = String::leak(name.to_owned());
        names.insert(lasting);
        lasting
    })
}
