//! `starlens-tools pack-maps`.

/// The arguments of `starlens-tools pack-maps`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs the command.
pub fn run(_: &Args) -> anyhow::Result<()> {
    anyhow::bail!("this build does not have `starlens-tools pack-maps`")
}
