//! The `[galaxy]` table of a view, the field it names, and the galaxy's instruments.

use std::sync::Arc;
use std::thread::JoinHandle;

use glam::UVec2;
use serde::{Deserialize, Serialize};
use starlens_engine::files::{Assets, BadValue, Problem, TomlFile};
use starlens_engine::galaxy::{BakedField, Field, FieldOptions, Pace};
use starlens_engine::sensor::{Lens, SensorSettings};

use super::{ProjectionKind, View};
use crate::universe;

/// Rises whenever the generator of stars or that of their planets changes.
const GENERATOR_VERSION: u32 = universe::stars::GENERATOR_VERSION + universe::GENERATOR_VERSION - 1;

/// Which galaxy a view shows, and what it may cost.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct GalaxyView {
    /// The name of a record in `data/fields/`, or the path of one.
    pub field: String,
    /// Places the textures.
    pub seed: u64,
    /// The version of the generator that made its stars and their planets.
    pub generator: u32,
    /// Multiplies all dust. 0 is the dust-free control.
    pub dust_scale: f64,
    /// False replaces the textures by their means.
    pub noise: bool,
    /// The GPU time that marching may take in a frame of the window, up to 1080p.
    pub budget_ms: f64,
}

impl Default for GalaxyView {
    fn default() -> Self {
        let FieldOptions { seed, dust_scale, noise } = FieldOptions::default();
        let (field, generator) = ("milky-way".to_owned(), GENERATOR_VERSION);
        Self { field, seed, generator, dust_scale, noise, budget_ms: 1.0 }
    }
}

impl GalaxyView {
    /// Refuses values out of range. Keys are named from within the table.
    pub fn validate(&self) -> Result<(), BadValue> {
        if self.field.trim().is_empty() {
            return Err(BadValue::new("field", "is empty", "Name a field, such as \"v4\"."));
        }
        // TOML's integers are signed.
        BadValue::check_range("seed", self.seed, 0, i64::MAX as u64)?;
        BadValue::check_range("generator", self.generator, 1, u32::MAX)?;
        BadValue::check_range("dust_scale", self.dust_scale, 0.0, 8.0)?;
        BadValue::check_range("budget_ms", self.budget_ms, 0.05, 10_000.0)
    }

    /// Readies a stored view's galaxy to replace `present`, and says how the player will find it
    /// changed: by another seed, which is obeyed, or by another generator, which cannot be.
    pub fn take_over_from(&mut self, present: &Self) -> Option<String> {
        let generator = std::mem::replace(&mut self.generator, GENERATOR_VERSION);
        let of_seed = (self.seed != present.seed).then(|| {
            format!(
                "This view is of the galaxy with seed {}, not {}, so its generated stars, planets \
                 and clouds are other ones.",
                self.seed, present.seed
            )
        });
        let of_generator = (generator != GENERATOR_VERSION).then(|| {
            format!(
                "This view was saved with generator {generator}, and this Starlens has generator \
                 {GENERATOR_VERSION}. Real stars and bodies are as they were; generated ones differ."
            )
        });
        of_seed.into_iter().chain(of_generator).reduce(|first, second| format!("{first} {second}"))
    }

    /// Refuses a field that is a file's path. A link, a mod or a tour may come from a stranger,
    /// who must not choose which of the player's files are opened.
    pub fn refuse_path(&self) -> Result<(), BadValue> {
        let field = self.field.trim().to_lowercase();
        if field.contains(['/', '\\']) || field.ends_with(".toml") {
            let remedy =
                "Put the field in data/fields/ of the mods folder, and give its name alone.";
            return Err(BadValue::new("galaxy.field", "names a file", remedy));
        }
        Ok(())
    }

    /// How it seeds and scales its field.
    pub fn options(&self) -> FieldOptions {
        FieldOptions { seed: self.seed, dust_scale: self.dust_scale, noise: self.noise }
    }

    /// Its budget for a picture. A large one gets more: 2.3 times as much at 4K.
    pub fn pace(&self, size: UVec2) -> Pace {
        let pictures = size.as_dvec2().element_product() / (1920.0 * 1080.0);
        Pace::Budget { ms: self.budget_ms * pictures.max(1.0).powf(0.6) }
    }

    /// Loads its field.
    pub fn load(&self, assets: &Assets) -> Result<Field, Problem> {
        Field::load(assets, self.field.trim(), self.options())
    }
}

/// The field in use. It is loaded again only when the files or the view's choice change.
#[derive(Debug, Default)]
pub struct FieldCache {
    /// The assets' revision, and the field last asked for.
    asked: Option<(u64, String)>,
    baked: Option<Arc<BakedField>>,
    /// The first field, while another thread bakes it, and what stands in for it.
    first: Option<(JoinHandle<Result<BakedField, Problem>>, Arc<BakedField>)>,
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

/// A fixed view of the galaxy whose pictures can be compared, because lens and exposure are pinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instrument {
    /// From 30 kpc above the centre.
    FaceOn,
    /// From 40 kpc away in the plane.
    EdgeOn,
}

impl Instrument {
    /// Both.
    pub const ALL: [Self; 2] = [Self::FaceOn, Self::EdgeOn];

    /// The shipped view that records it.
    pub fn view_name(self) -> &'static str {
        match self {
            Self::FaceOn => "face-on",
            Self::EdgeOn => "edge-on",
        }
    }
}

/// Lends the view to an instrument and keeps the player's camera settings meanwhile.
#[derive(Clone, Debug, Default)]
pub struct Instruments {
    lent: Option<(Instrument, Dials)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Dials {
    projection: ProjectionKind,
    lens: Lens,
    sensor: SensorSettings,
}

impl Dials {
    fn of(view: &View) -> Self {
        Self { projection: view.camera.projection, lens: view.lens, sensor: view.sensor }
    }
}

impl Instruments {
    /// For a window that opens on `view`. If that is an instrument, leaving gives default dials.
    pub fn opening(assets: &Assets, view: &View) -> Self {
        let is_showing = |instrument: &Instrument| {
            View::load(assets, instrument.view_name(), &[]).is_ok_and(|recorded| {
                (&recorded.camera, recorded.lens, recorded.sensor)
                    == (&view.camera, view.lens, view.sensor)
            })
        };
        Self {
            lent: Instrument::ALL
                .into_iter()
                .find(is_showing)
                .map(|found| (found, Dials::default())),
        }
    }

    /// For when `view` replaces `last`. If it is an instrument, leaving gives back the player's dials.
    pub fn reopen(&mut self, assets: &Assets, last: &View, view: &View) {
        let players = self.lent.map_or_else(|| Dials::of(last), |(_, dials)| dials);
        self.lent = Self::opening(assets, view).active().map(|instrument| (instrument, players));
    }

    /// The instrument that has the view.
    pub fn active(&self) -> Option<Instrument> {
        self.lent.map(|(instrument, _)| instrument)
    }

    /// Puts the view at an instrument. Time, field and all else stay as they are.
    pub fn enter(
        &mut self,
        assets: &Assets,
        instrument: Instrument,
        view: &mut View,
    ) -> Result<(), Problem> {
        let recorded = View::load(assets, instrument.view_name(), &[])?;
        self.leave(view);
        self.lent = Some((instrument, Dials::of(view)));
        (view.journey, view.camera) = (recorded.journey, recorded.camera);
        (view.lens, view.sensor) = (recorded.lens, recorded.sensor);
        Ok(())
    }

    /// Gives the player's lens and sensor back, if an instrument has them. The eye stays put.
    pub fn leave(&mut self, view: &mut View) {
        if let Some((_, Dials { projection, lens, sensor })) = self.lent.take() {
            (view.camera.projection, view.lens, view.sensor) = (projection, lens, sensor);
        }
    }
}
