//! The `[structure]` table of a field: how its fine maps are grown from its arms.

use serde::{Deserialize, Serialize};

use crate::files::{BadValue, suggest};
use crate::galaxy::field::record::Arm;
use crate::galaxy::field::validate::each;

/// How arms branch, where stars form and how dust is combed.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Places every feature. It belongs to the record, because local dust is fitted to the result.
    pub seed: u64,
    /// Texels across the field.
    pub texels: u32,
    /// The arms that are drawn.
    pub arms: Vec<ArmStrength>,
    /// The least and most length of arm between branches.
    pub branch_spacing_pc: [f64; 2],
    /// The same between feathers of dust.
    pub feather_spacing_pc: [f64; 2],
    /// How many loose pieces of arm lie between the others.
    pub fragments: u32,
    /// Star-forming complexes along an arm of strength 1.
    pub complexes_per_kpc: f64,
    /// The share of the youngest associations that light a nebula.
    pub nebula_share: f64,
    /// The bar, which sweeps its region clear and has two lanes of its own.
    pub bar: BarRegion,
    /// Gas and young stars fade out between these radii.
    pub edge_pc: [f64; 2],
    /// The maps are featureless this near the Sun, where the real sky is known.
    pub calm_pc: f64,
    /// Flows that gather the dust into filaments, coarsest first.
    pub web: Vec<Flow>,
}

/// One of the record's arms.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ArmStrength {
    /// Its name among `arms`.
    pub name: String,
    /// Scales its gas and births.
    pub strength: f64,
    /// Draws it again, half a turn away.
    #[serde(default)]
    pub twinned: bool,
}

/// The region that the bar sweeps.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct BarRegion {
    /// The azimuth of its near end.
    pub angle_deg: f64,
    /// Half its length and half its width.
    pub reach_pc: [f64; 2],
    /// Scales its lanes and nuclear ring.
    pub lane_strength: f64,
}

/// Dust slides along the slopes of one band of noise.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    /// The size of its cells.
    pub wavelength_pc: f64,
    /// Radians by which its cells trail for each e-fold of radius.
    pub shear: f64,
    /// More steps make thinner filaments.
    pub steps: u32,
}

/// One of the maps that a recipe grows. Each has a mean of 1 around the Sun's circle.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// The broad, mottled light of the arms.
    Arms,
    /// Associations and clusters of young stars.
    Associations,
    /// Ionised gas around the youngest.
    Nebulae,
    /// Lanes, feathers and the web between them.
    Dust,
}

impl Recipe {
    pub(in crate::galaxy::field) fn validate(&mut self, arms: &[Arm]) -> Result<(), BadValue> {
        BadValue::check_range("texels", self.texels, 64, 4096)?;
        BadValue::check_range("fragments", self.fragments, 0, 2000)?;
        let ([branch_least, branch_most], [feather_least, feather_most]) =
            (self.branch_spacing_pc, self.feather_spacing_pc);
        BadValue::check_ranges(&[
            ("branch_spacing_pc.0", branch_least, 300.0, 1e6),
            ("branch_spacing_pc.1", branch_most, branch_least, 1e6),
            ("feather_spacing_pc.0", feather_least, 100.0, 1e6),
            ("feather_spacing_pc.1", feather_most, feather_least, 1e6),
            ("complexes_per_kpc", self.complexes_per_kpc, 0.0, 50.0),
            ("nebula_share", self.nebula_share, 0.0, 1.0),
            ("bar.angle_deg", self.bar.angle_deg, -360.0, 360.0),
            ("bar.reach_pc.0", self.bar.reach_pc[0], 100.0, 10_000.0),
            ("bar.reach_pc.1", self.bar.reach_pc[1], 100.0, 10_000.0),
            ("bar.lane_strength", self.bar.lane_strength, 0.0, 100.0),
            ("edge_pc.0", self.edge_pc[0], 1000.0, 50_000.0),
            ("edge_pc.1", self.edge_pc[1], self.edge_pc[0] + 100.0, 60_000.0),
            ("calm_pc", self.calm_pc, 1.0, 10_000.0),
        ])?;
        each("arms", &mut self.arms, 0, 16, |drawn| {
            let names = || arms.iter().map(|arm| arm.name.as_str());
            if !names().any(|name| name == drawn.name) {
                let cause = format!("is {:?}, which is not among `arms`", drawn.name);
                return Err(BadValue::new("name", cause, suggest(&drawn.name, names())));
            }
            BadValue::check_range("strength", drawn.strength, 0.0, 5.0)
        })?;
        each("web", &mut self.web, 0, 6, |flow| {
            BadValue::check_ranges(&[
                ("wavelength_pc", flow.wavelength_pc, 10.0, 1e4),
                ("shear", flow.shear, -8.0, 8.0),
            ])?;
            BadValue::check_range("steps", flow.steps, 0, 8)
        })
    }
}
