//! The field that a view names, baked once.

use std::sync::Arc;
use std::thread::JoinHandle;

use starlens_engine::files::{Assets, Problem, TomlFile};
use starlens_engine::galaxy::{BakedField, Field};

use crate::universe::GalaxyView;

type Baking = JoinHandle<Result<BakedField, Problem>>;

/// The field in use. It is loaded again only when the files or the view's choice change.
#[derive(Debug, Default)]
pub struct FieldCache {
    /// The assets' revision, and the field last asked for.
    asked: Option<(u64, String)>,
    baked: Option<Arc<BakedField>>,
    /// The first field, while another thread bakes it, and what stands in for it.
    first: Option<(Baking, Arc<BakedField>)>,
}

/// A field that takes no time to bake. It is never drawn; it only gives the frame its dust, which is none.
const STAND_IN: &str = r#"
format = 1
name = "loading"
version = 1
bounds = { radius_pc = 20000, half_height_pc = 100, rim_width_pc = 1 }
sun = { radius_pc = 8178, height_pc = 20.8, stars_per_pc3 = 0.1 }
warp = { height_pc = 0, onset_pc = 1, power = 1, node_deg = 0 }
arm_width = { sigma_pc = 1, at_radius_pc = 0, growth = 0, least_pc = 1 }
dust = { mag_per_kpc = 0, reddening = [1, 1], layers = [{ weight = 1 }] }
populations = [{ name = "none", kind = "disk", luminosity_solar = 1, temperature_k = 5000, colour = [1, 1], shape.weight = 1 }]
"#;

impl FieldCache {
    /// Starts to bake a view's field on another thread, so that the first frame need not wait.
    pub fn baking(assets: &Assets, view: &GalaxyView) -> Self {
        let stand_in = Field::from_file(&TomlFile::new("stand-in", STAND_IN), view.options())
            .expect("the stand-in is a valid field");
        let stand_in = Arc::new(BakedField::new(stand_in));
        let asked = Some((assets.revision(), view.field.clone()));
        let (assets, view) = (assets.clone(), view.clone());
        // A pool of its own, or a frame's parallel work would queue behind the bake's.
        let bake = move || view.load(&assets).map(BakedField::new);
        let thread = std::thread::spawn(move || match rayon::ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(bake),
            Err(_) => bake(),
        });
        Self { asked, baked: None, first: Some((thread, stand_in)) }
    }

    /// Whether [`Self::baked`] has yet to give the field that [`Self::baking`] began.
    pub fn is_baking(&self) -> bool {
        self.first.is_some()
    }

    /// An empty field, for as long as [`Self::baked`] would wait for the first one.
    pub fn stand_in(&self) -> Option<Arc<BakedField>> {
        let (_, stand_in) = self.first.as_ref().filter(|(thread, _)| !thread.is_finished())?;
        Some(Arc::clone(stand_in))
    }

    /// The view's field. A field that stops loading is reported once; the last good one then stays.
    pub fn baked(
        &mut self,
        assets: &Assets,
        view: &GalaxyView,
    ) -> Result<Arc<BakedField>, Problem> {
        if let Some((thread, _)) = self.first.take() {
            let first = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            self.baked = Some(Arc::new(first?));
        }
        let is_same_file = |(revision, name): &(u64, String)| {
            (*revision, name) == (assets.revision(), &view.field)
        };
        let baked =
            match self.baked.as_ref().filter(|_| self.asked.as_ref().is_some_and(is_same_file)) {
                Some(last) if last.field().options() == view.options() => {
                    return Ok(Arc::clone(last));
                }
                Some(last) => last.with_options(view.options()),
                None => {
                    self.asked = Some((assets.revision(), view.field.clone()));
                    BakedField::new(view.load(assets)?)
                }
            };
        Ok(Arc::clone(self.baked.insert(Arc::new(baked))))
    }
}
