//! The `[galaxy]` table of a view.

use glam::UVec2;
use serde::{Deserialize, Serialize};
use starlens_engine::files::{Assets, BadValue, Problem};
use starlens_engine::galaxy::{Field, FieldOptions, Pace};

/// Rises whenever the generator of stars or that of their planets changes.
const GENERATOR_VERSION: u32 = super::stars::GENERATOR_VERSION + super::GENERATOR_VERSION - 1;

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
