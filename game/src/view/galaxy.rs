//! The `[galaxy]` table of a view.

use serde::{Deserialize, Serialize};
use starlens_engine::files::{Assets, BadValue, Problem};
use starlens_engine::galaxy::{Field, FieldOptions};

/// Which galaxy a view shows, and what it may cost.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct GalaxyView {
    /// The name of a record in `data/fields/`, or the path of one.
    pub field: String,
    /// Places the textures.
    pub seed: u64,
    /// Multiplies all dust. 0 is the dust-free control.
    pub dust_scale: f64,
    /// False replaces the textures by their means.
    pub noise: bool,
    /// The GPU time that marching may take in a frame of the window.
    pub budget_ms: f64,
}

impl Default for GalaxyView {
    fn default() -> Self {
        let FieldOptions { seed, dust_scale, noise } = FieldOptions::default();
        Self { field: "v4".to_owned(), seed, dust_scale, noise, budget_ms: 2.0 }
    }
}

impl GalaxyView {
    /// Refuses values out of range. Keys are named from within the table.
    pub fn validate(&self) -> Result<(), BadValue> {
        if self.field.trim().is_empty() {
            return Err(BadValue::new("field", "is empty", "Name a field, such as \"v4\"."));
        }
        BadValue::check_range("dust_scale", self.dust_scale, 0.0, 8.0)?;
        BadValue::check_range("budget_ms", self.budget_ms, 0.05, 10_000.0)
    }

    /// How it seeds and scales its field.
    pub fn options(&self) -> FieldOptions {
        FieldOptions { seed: self.seed, dust_scale: self.dust_scale, noise: self.noise }
    }

    /// Loads its field.
    pub fn load(&self, assets: &Assets) -> Result<Field, Problem> {
        Field::load(assets, self.field.trim(), self.options())
    }
}
