//! `starlens views`.

use super::{print, print_json, print_names};
use crate::options::GlobalOptions;
use crate::view::{View, shipped_names};

/// The arguments of `starlens views`.
#[derive(clap::Args)]
pub struct Args {
    /// Print this view in full, as a TOML file to edit, instead of the list
    view: Option<String>,
    /// Override a key of that view
    #[arg(long = "set", value_name = "KEY=VALUE", requires = "view")]
    sets: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print that view as a starlens:// link
    #[arg(long, requires = "view", conflicts_with = "json")]
    link: bool,
}

/// Runs the command.
pub fn run(args: &Args, options: &GlobalOptions) -> anyhow::Result<()> {
    let assets = options.assets()?;
    if let Some(name) = &args.view {
        let view = View::load(&assets, name, &args.sets)?;
        return match (args.json, args.link) {
            (true, _) => print_json(&view),
            (_, true) => print(view.to_link()),
            _ => print(view.to_toml().trim_end()),
        };
    }
    let describe = |name: &str| Ok(View::load(&assets, name, &[])?.description);
    print_names(&shipped_names(&assets), args.json, describe)
}
