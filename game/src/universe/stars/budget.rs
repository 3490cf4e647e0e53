//! The `[stars]` table of a view.

use serde::{Deserialize, Serialize};
use starlens_engine::files::BadValue;

/// How much of the starlight is drawn as points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StarsView {
    /// The most point stars over the whole sky. 0 leaves all starlight diffuse.
    pub budget: u32,
}

impl StarsView {
    /// The largest budget.
    pub const MOST_BUDGET: u32 = 10_000_000;

    /// Refuses a budget that cannot be met.
    pub fn validate(&self) -> Result<(), BadValue> {
        BadValue::check_range("budget", self.budget, 0, Self::MOST_BUDGET)
    }
}

impl Default for StarsView {
    fn default() -> Self {
        Self { budget: 1_000_000 }
    }
}
