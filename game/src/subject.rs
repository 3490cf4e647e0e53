//! The view or tour that a command is given.

use starlens_engine::files::{Assets, Problem};

use crate::tour::Tour;
use crate::universe::GalaxyView;
use crate::view::{OPENING, View, shipped_names};

/// A view or a tour, as the command line names it.
#[derive(clap::Args, Clone, Debug)]
pub struct ViewArgs {
    /// A name from `starlens views`, a TOML file, a starlens:// link, or a photo that Starlens took
    #[arg(value_name = "VIEW", default_value = OPENING)]
    pub view: String,
    /// Override a key of the view with a TOML value or a bare word, such as lens.fov_deg=40
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub sets: Vec<String>,
}

impl ViewArgs {
    /// The view that these arguments describe, or the one that their tour opens with.
    pub fn load(&self, assets: &Assets) -> Result<View, Problem> {
        match self.is_only_a_tour(assets) {
            true => Ok(self.load_tour(assets)?.opening().clone()),
            false => {
                let mut view = View::load(assets, &self.view, &self.sets)?;
                warn_of_generator([&view]);
                // A photo must name the generator that drew it.
                view.galaxy.generator = GalaxyView::default().generator;
                Ok(view)
            }
        }
    }

    /// The tour that these arguments describe.
    pub fn load_tour(&self, assets: &Assets) -> Result<Tour, Problem> {
        if !Tour::is_named(assets, &self.view) && View::load(assets, &self.view, &[]).is_ok() {
            let remedy = "Name a tour from `starlens tours`, or leave out --frames and --fps.";
            return Err(Problem::new(&self.view, "it is a view, which has one frame", remedy));
        }
        let tour = Tour::load(assets, &self.view, &self.sets)?;
        warn_of_generator(tour.keyframes().iter().map(|keyframe| &keyframe.view));
        Ok(tour)
    }

    /// Whether they name a tour that is not also a view.
    pub fn is_only_a_tour(&self, assets: &Assets) -> bool {
        let is_view = |name: &String| name.eq_ignore_ascii_case(self.view.trim());
        Tour::is_named(assets, &self.view) && !shipped_names(assets).iter().any(is_view)
    }
}

fn warn_of_generator<'a>(views: impl IntoIterator<Item = &'a View>) {
    let notice_of = |view: &View| view.galaxy.clone().take_over_from(&view.galaxy);
    if let Some(notice) = views.into_iter().find_map(notice_of) {
        tracing::warn!("{notice}");
    }
}
