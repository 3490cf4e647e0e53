//! `starlens galaxy`.

use super::GlobalOptions;

/// The arguments of `starlens galaxy`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs the command.
pub fn run(_: &Args, _: &GlobalOptions) -> anyhow::Result<()> {
    anyhow::bail!("this build does not have `starlens galaxy`")
}
