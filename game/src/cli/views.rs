//! `starlens views`.

use serde_json::json;

use super::{GlobalOptions, print, print_json};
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
    let names = shipped_names(&assets);
    // One broken mod does not hide the other views.
    let description = |name: &str| match View::load(&assets, name, &[]) {
        Ok(view) => view.description.split_whitespace().collect::<Vec<_>>().join(" "),
        Err(problem) => format!("cannot be opened: {problem}"),
    };
    if args.json {
        let row = |name: &String| json!({ "name": name, "description": description(name) });
        return print_json(&names.iter().map(row).collect::<Vec<_>>());
    }
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    names
        .iter()
        .try_for_each(|name| print(format!("{name:width$}  {}", description(name)).trim_end()))
}
