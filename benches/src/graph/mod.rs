//! `starlens-bench graph`.

use starlens::cli::GlobalOptions;

use crate::row::Row;

/// The arguments of `starlens-bench graph`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs the command.
pub fn run(_: &Args, _: &GlobalOptions) -> anyhow::Result<Vec<Row>> {
    anyhow::bail!("this build does not have `starlens-bench graph`")
}
