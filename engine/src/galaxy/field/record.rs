//! A galaxy field as it is written in `data/fields/`.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::shape::Shape;
use super::structure::{Layer, Recipe};
use super::veils::Veils;

/// The layout of the file that this build reads.
pub const FORMAT: u32 = 1;

/// Everything that defines a galaxy but its seed.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// The layout of the file.
    pub format: u32,
    /// What reports call it.
    pub name: String,
    /// Rises with any change that moves a number.
    pub version: u32,
    /// Where it ends.
    pub bounds: Bounds,
    /// Where densities are normalised.
    pub sun: Sun,
    /// The bend of the outer disk.
    pub warp: Warp,
    /// The width of arms that give none of their own.
    pub arm_width: ArmWidth,
    /// The spiral arms.
    #[serde(default)]
    pub arms: Vec<Arm>,
    /// How fine maps are grown from the arms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structure: Option<Recipe>,
    /// Patterns in the plane, which shapes refer to by name.
    #[serde(default)]
    pub maps: Vec<Map>,
    /// What shines.
    pub populations: Vec<Population>,
    /// What shines but is not stars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gas: Option<Gas>,
    /// Names a record of real galaxies and nebulae in `data/deep-sky/`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deep_sky: Option<String>,
    /// What absorbs.
    pub dust: Dust,
}

/// The cylinder that holds the galaxy.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    /// Its radius.
    pub radius_pc: f64,
    /// From the plane to its top.
    pub half_height_pc: f64,
    /// Shapes fade to nothing over this last part of the radius.
    pub rim_width_pc: f64,
}

/// The Sun, which lies on the −x axis.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Sun {
    /// From the galaxy's axis.
    pub radius_pc: f64,
    /// Above the plane.
    pub height_pc: f64,
    /// All populations are scaled together so that they sum to this here.
    pub stars_per_pc3: f64,
}

/// The midplane lies at `height_pc` × (kpc beyond the onset)^`power` × sin(azimuth − node).
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Warp {
    /// The crest's height 1 kpc beyond the onset.
    pub height_pc: f64,
    /// The disk is flat within this radius.
    pub onset_pc: f64,
    /// How the height grows with radius.
    pub power: f64,
    /// The azimuth at which the midplane rises through zero.
    pub node_deg: f64,
}

/// A Gaussian width that grows with radius.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ArmWidth {
    /// The width at `at_radius_pc`.
    pub sigma_pc: f64,
    /// Where `sigma_pc` holds.
    pub at_radius_pc: f64,
    /// Parsecs of width per parsec of radius.
    pub growth: f64,
    /// The least width.
    pub least_pc: f64,
}

impl ArmWidth {
    /// The width at a radius.
    pub fn at_pc(&self, radius_pc: f64) -> f64 {
        (self.sigma_pc + self.growth * (radius_pc - self.at_radius_pc)).max(self.least_pc)
    }
}

/// One arm. Azimuth is 0 at the Sun, rises with rotation, and is not wrapped.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Arm {
    /// Calibration finds tangencies by this name.
    pub name: String,
    /// Its centre line.
    pub spiral: Spiral,
    /// Its first and last azimuth.
    pub span_deg: [f64; 2],
    /// A fixed width, in place of the field's law.
    pub sigma_pc: Option<f64>,
    /// Another spiral that it follows at low azimuths.
    pub far_end: Option<FarEnd>,
}

/// A logarithmic spiral with one kink.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Spiral {
    /// The kink's azimuth.
    pub kink_deg: f64,
    /// The kink's radius.
    pub radius_pc: f64,
    /// The pitch below and above the kink's azimuth.
    pub pitch_deg: [f64; 2],
}

/// The spiral that an arm joins.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FarEnd {
    /// The centre line below the join.
    pub spiral: Spiral,
    /// Between these azimuths a cubic matches both spirals' radii and slopes.
    pub join_deg: [f64; 2],
}

/// A named pattern in the plane.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// What shapes call it.
    pub name: String,
    /// How it is made.
    pub source: MapSource,
}

/// How a map is made.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum MapSource {
    /// The sum of a Gaussian ridge, of peak 1, along every arm.
    Arms {
        /// How far outside the centre line the ridge lies.
        shift_pc: f64,
        /// Its width, as a multiple of the arm's.
        width: f64,
    },
    /// One of the maps grown by the record's `structure`.
    Structure(Layer),
}

/// One kind of star.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Population {
    /// What reports call it.
    pub name: String,
    /// Chooses the luminosity function of its point stars.
    pub kind: PopulationKind,
    /// The mean Johnson V luminosity of its stars.
    pub luminosity_solar: f64,
    /// An illustrative temperature for them.
    pub temperature_k: f64,
    /// Red and blue over green, in linear Rec.709. Green carries V.
    pub colour: [f64; 2],
    /// Multiplies density by 1 + amplitude × noise.
    pub texture: Option<NoiseBand>,
    /// Where its stars are.
    pub shape: Shape,
}

/// The age of a population.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PopulationKind {
    /// Newly formed, with blue supergiants.
    Young,
    /// A mix of all ages.
    Disk,
    /// Dwarfs and red giants.
    Old,
}

impl Population {
    /// The light of one star: green is its V luminosity in Suns.
    pub fn light_solar(&self) -> DVec3 {
        self.luminosity_solar * around_green(self.colour)
    }
}

/// Glowing gas. It is never drawn as points.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Gas {
    /// Red and blue over green.
    pub colour: [f64; 2],
    /// It shines as a population of Suns of this shape would.
    pub shape: Shape,
}

impl Gas {
    /// Red, green and blue for each unit of V.
    pub fn light(&self) -> DVec3 {
        around_green(self.colour)
    }
}

/// One octave of seeded Perlin noise.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct NoiseBand {
    /// The edge of a lattice cell.
    pub wavelength_pc: f64,
    /// Multiplies noise whose standard deviation is 0.27.
    pub amplitude: f64,
    /// Dust only: the layers are moved up or down by this times the noise, which crumples them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lift_pc: Option<f64>,
}

/// The dust.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Dust {
    /// The layers are scaled together to give this V extinction in the midplane below the Sun,
    /// before texture and cavities.
    pub mag_per_kpc: f64,
    /// Red and blue extinction over V.
    pub reddening: [f64; 2],
    /// The glow's reddening levels off at that of this V optical depth, because thick dust is
    /// patchy and the light that gets through has found the gaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reddening_limit_v: Option<f64>,
    /// An opaque cloud shines as the broad populations do along this much path where it lies: a
    /// first-order stand-in for albedo times the starlight that bathes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scattering_pc: Option<f64>,
    /// Smooth layers, which add.
    pub layers: Vec<Shape>,
    /// Bands added to the logarithm of the layers, coarsest first.
    #[serde(default)]
    pub texture: Vec<NoiseBand>,
    /// Gathers the layers into thin veils with a fine texture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub veils: Option<Veils>,
    /// Hollows in the layers.
    #[serde(default)]
    pub cavities: Vec<Cavity>,
    /// Added to the layers, untouched by texture and cavities.
    #[serde(default)]
    pub clouds: Vec<Cloud>,
    /// A file in `data/fields/` of dust fitted to the real sky. It takes the layers' place along
    /// lines that pass near the Sun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local: Option<String>,
    /// Names a cube in `data/dust/`. Once imported, it replaces all other dust within its bounds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cube: Option<String>,
}

/// A spherical hollow.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Cavity {
    /// For readers of the record.
    pub name: String,
    /// From the Sun: toward the centre, along rotation, north.
    pub centre_uvw_pc: DVec3,
    /// To the middle of its wall.
    pub radius_pc: f64,
    /// The thickness of its wall.
    pub wall_pc: f64,
    /// The share of dust left inside.
    pub remainder: f64,
}

/// A Gaussian cloud.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Cloud {
    /// For readers of the record.
    pub name: String,
    /// From the Sun: toward the centre, along rotation, north.
    pub centre_uvw_pc: DVec3,
    /// Its size along the same axes.
    pub sigma_uvw_pc: DVec3,
    /// V extinction at its centre.
    pub peak_mag_per_kpc: f64,
}

/// Red, 1, blue.
pub(super) fn around_green([red, blue]: [f64; 2]) -> DVec3 {
    DVec3::new(red, 1.0, blue)
}
