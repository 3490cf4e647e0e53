//! A galaxy field: a checked record, seeded and normalised, that gives stars and dust anywhere.

mod arms;
mod column;
pub mod deep_sky;
pub mod dust_cube;
pub(super) mod extras;
pub(super) mod grid;
pub mod local_dust;
pub(super) mod noise;
pub(super) mod pyramid;
pub mod record;
pub mod shape;
pub mod structure;
mod validate;
pub mod veils;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

pub use self::arms::CentreLine;
pub use self::column::{Column, Matter};
use self::extras::Extras;
use self::local_dust::LocalDust;
use self::noise::SeededBand;
pub use self::noise::{PERIOD_CELLS as NOISE_PERIOD_CELLS, perlin};
use self::pyramid::Pyramid;
use self::record::{Bounds, Record};
pub use self::record::{Population, PopulationKind};
use self::structure::Structure;
use crate::files::{Assets, BadValue, Problem, TomlFile, suggest};

/// The most populations in a field.
pub const MOST_POPULATIONS: usize = 8;
/// The most maps in a field.
pub const MOST_MAPS: usize = 4;
pub(super) const MOST_DUST_BANDS: usize = 6;
pub(super) const MOST_CAVITIES: usize = 16;
/// The march keeps one bit for each.
pub(super) const MOST_CLOUDS: usize = 32;

/// A value for each population in the record's order, then zeros.
pub type PerPopulation<T> = [T; MOST_POPULATIONS];

/// Optical depth per parsec of 1 mag/kpc.
const PER_PC_FROM_MAG_PER_KPC: f64 = std::f64::consts::LN_10 / 2500.0;
/// Shapes that need a greater scale than this are all but empty at the Sun.
const MOST_UNIT: f64 = 1e9;
const FOLDER: &str = "data/fields";

/// What a view may choose of a field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FieldOptions {
    /// Places the textures.
    pub seed: u64,
    /// Multiplies all dust, from 0 to 8.
    pub dust_scale: f64,
    /// False replaces the textures by their means.
    pub noise: bool,
}

impl Default for FieldOptions {
    fn default() -> Self {
        Self { seed: 1, dust_scale: 1.0, noise: true }
    }
}

/// Says exactly which galaxy a report or picture is of.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Manifest {
    /// The record's name.
    pub name: String,
    /// The record's version.
    pub version: u32,
    /// A hash of the record's values, which comments and layout do not change.
    pub record_hash: String,
    /// A hash of its local dust, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_dust_hash: Option<String>,
    /// The hash of the FITS file whose dust it uses, if one was imported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported_dust_xxh128: Option<String>,
    /// How it was seeded and scaled.
    #[serde(flatten)]
    pub options: FieldOptions,
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, version, record_hash, options, .. } = self;
        write!(f, "{name}@{version} ({record_hash}), dust × {}, ", options.dust_scale)?;
        match options.noise {
            true => write!(f, "seed {}", options.seed),
            false => write!(f, "mean noise"),
        }
    }
}

/// A cloud in world axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlacedCloud {
    pub centre_pc: DVec3,
    pub sigmas_per_pc: DVec3,
    pub peak_per_pc: f64,
}

/// Stars and dust at every point, in f64. Its arithmetic is the same on every platform.
#[derive(Clone, Debug)]
pub struct Field {
    record: Record,
    options: FieldOptions,
    record_hash: u64,
    arms: Vec<CentreLine>,
    structure: Option<Arc<Structure>>,
    pub(super) local_dust: Option<Arc<LocalDust>>,
    pub(super) veil_tile: Option<Arc<Pyramid>>,
    extras: Extras,
    /// The unit (x, z) toward the warp's highest side.
    pub(super) warp_crest: DVec2,
    /// Stars per pc³ for a shape of 1.
    pub(super) density_unit: f64,
    /// V optical depth per pc for a shape of 1.
    pub(super) dust_unit: f64,
    pub(super) population_bands: Vec<Option<SeededBand>>,
    pub(super) dust_bands: Vec<SeededBand>,
    pub(super) clouds: Vec<PlacedCloud>,
}

impl Field {
    /// Loads `data/fields/NAME.toml` or, if `name` looks like a path, that file.
    pub fn load(assets: &Assets, name: &str, options: FieldOptions) -> Result<Self, Problem> {
        let field = Self::from_file(&find(assets, name)?, options)?;
        let Some(path) = field.record.dust.local.as_ref().map(|file| format!("{FOLDER}/{file}"))
        else {
            return field.with_extras(assets);
        };
        // Its licence is not the program's, so a distributor may have removed it.
        if !assets.contains(&path) {
            tracing::warn!("{path} is missing, so the sky lacks its real dark clouds");
            return field.with_extras(assets);
        }
        let remedy = "Make it again with `starlens-tools solve-dust`.";
        let dust = LocalDust::decode(&assets.bytes(&path)?)
            .map_err(|cause| Problem::new(assets.origin(&path), cause, remedy))?;
        field.with_local_dust(Some(dust)).with_extras(assets)
    }

    /// Parses and checks a record. Local dust, which is another file, is left out.
    pub fn from_file(file: &TomlFile, options: FieldOptions) -> Result<Self, Problem> {
        Self::new(file.parse()?, options).map_err(|bad| file.blame(bad))
    }

    /// Checks, seeds and normalises a record.
    pub fn new(mut record: Record, options: FieldOptions) -> Result<Self, BadValue> {
        record.validate()?;
        if record.dust.texture.iter().any(|band| band.lift_pc.is_some()) {
            // Once now, rather than by every thread that first needs it.
            noise::tile();
        }
        let arms: Vec<_> = record.arms.iter().map(CentreLine::new).collect();
        let grow = |recipe| Arc::new(Structure::of(&record, recipe, &arms));
        let mut field = Self {
            options,
            record_hash: xxh3_64(&serde_json::to_vec(&record).expect("a record is plain data")),
            structure: record.structure.as_ref().map(grow),
            local_dust: None,
            veil_tile: record.dust.veils.as_ref().map(|veils| Arc::new(veils.tile(&record.name))),
            extras: Extras::default(),
            arms,
            warp_crest: shape::toward_azimuth(record.warp.node_deg + 90.0),
            density_unit: 1.0,
            dust_unit: 1.0,
            population_bands: Vec::new(),
            dust_bands: Vec::new(),
            clouds: Vec::new(),
            record,
        };
        let place = |cloud: &record::Cloud| PlacedCloud {
            centre_pc: field.world_from_uvw_pc(cloud.centre_uvw_pc),
            sigmas_per_pc: cloud.sigma_uvw_pc.xzy().recip(),
            peak_per_pc: cloud.peak_mag_per_kpc * PER_PC_FROM_MAG_PER_KPC,
        };
        field.clouds = field.record.dust.clouds.iter().map(place).collect();
        let field = field.with_options(options);
        for (key, unit) in [("populations", field.density_unit), ("dust.layers", field.dust_unit)] {
            if unit.is_nan() || unit > MOST_UNIT {
                let remedy = "Add one that reaches the Sun, where their scale is set.";
                return Err(BadValue::new(key, "are all empty at the Sun", remedy));
            }
        }
        Ok(field)
    }

    /// The same record, seeded and normalised anew. Its maps are shared.
    pub fn with_options(mut self, options: FieldOptions) -> Self {
        let seeded = |band, purpose: String| SeededBand::new(band, options.seed, &purpose);
        let population_band =
            |kind: &Population| Some(seeded(kind.texture?, format!("stars:{}", kind.name)));
        let dust_bands = self.record.dust.texture.iter().enumerate();
        self.population_bands = self.populations().iter().map(population_band).collect();
        self.dust_bands = dust_bands.map(|(i, &band)| seeded(band, format!("dust:{i}"))).collect();
        (self.options, self.density_unit) = (options, 1.0);

        let sun_pc = self.sun_pc();
        let column = self.column(sun_pc.x, sun_pc.z);
        let stars: f64 = column.densities_per_pc3(sun_pc.y).iter().sum();
        let dust = column.dust_layers(column.midplane_pc);
        self.density_unit = self.record.sun.stars_per_pc3 / stars;
        self.dust_unit = self.record.dust.mag_per_kpc * PER_PC_FROM_MAG_PER_KPC / dust;
        self
    }

    /// The same field with other local dust, or none.
    pub fn with_local_dust(self, dust: Option<LocalDust>) -> Self {
        Self { local_dust: dust.map(Arc::new), ..self }
    }

    /// The record it was made from.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// How it was seeded and scaled.
    pub fn options(&self) -> FieldOptions {
        self.options
    }

    /// The seed of its textures.
    pub fn seed(&self) -> u64 {
        self.options.seed
    }

    /// Its name, version and options.
    pub fn manifest(&self) -> Manifest {
        Manifest {
            name: self.record.name.clone(),
            version: self.record.version,
            record_hash: format!("{:016x}", self.record_hash),
            local_dust_hash: self.local_dust.as_ref().map(|dust| format!("{:016x}", dust.hash)),
            imported_dust_xxh128: self.dust_cube().map(|it| it.header().source_xxh128.clone()),
            options: self.options,
        }
    }

    /// Differs between records that differ in any value.
    pub fn record_hash(&self) -> u64 {
        self.record_hash
    }

    /// Differs between fields that differ in record or options.
    pub fn hash(&self) -> u64 {
        let FieldOptions { seed, dust_scale, noise } = self.options;
        let local_dust = self.local_dust.as_ref().map_or(0, |dust| dust.hash);
        let files = local_dust ^ self.extras.hash();
        let words = [self.record_hash, files, seed, dust_scale.to_bits(), noise.into()];
        xxh3_64(words.map(u64::to_le_bytes).as_flattened())
    }

    /// What shines.
    pub fn populations(&self) -> &[Population] {
        &self.record.populations
    }

    /// The arms' centre lines.
    pub fn arms(&self) -> &[CentreLine] {
        &self.arms
    }

    /// The cylinder that holds it.
    pub fn bounds(&self) -> Bounds {
        self.record.bounds
    }

    /// The Sun's galactocentric position.
    pub fn sun_pc(&self) -> DVec3 {
        DVec3::new(-self.record.sun.radius_pc, self.record.sun.height_pc, 0.0)
    }

    /// Red, green and blue optical depth per unit of V optical depth.
    pub fn reddening(&self) -> DVec3 {
        record::around_green(self.record.dust.reddening)
    }

    /// Differs between fields whose grown maps may differ.
    pub(super) fn structure_key(&self) -> Option<u64> {
        self.structure.as_ref().map(|structure| structure.key)
    }

    /// The galactocentric position of heliocentric (U, V, W).
    pub(super) fn world_from_uvw_pc(&self, uvw_pc: DVec3) -> DVec3 {
        self.sun_pc() + DVec3::new(uvw_pc.x, uvw_pc.z, -uvw_pc.y)
    }
}

fn find(assets: &Assets, name: &str) -> Result<TomlFile, Problem> {
    if name.contains(['/', '\\']) || name.to_lowercase().ends_with(".toml") {
        return TomlFile::read(Path::new(name));
    }
    let paths = assets.list(FOLDER, ".toml");
    let names = || paths.iter().filter_map(|path| Path::new(path).file_stem()?.to_str());
    match names().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(index) => assets.toml(&paths[index]),
        None => Err(Problem::new(name, "there is no such galaxy field", suggest(name, names()))),
    }
}

/// 3u² − 2u³ of `t` clamped to 0…1.
fn ease(t: f64) -> f64 {
    let u = t.clamp(0.0, 1.0);
    u * u * (3.0 - 2.0 * u)
}
