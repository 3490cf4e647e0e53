//! The figures of `data/constellations`, joined to the stars of the catalogue.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use starlens_engine::files::{Assets, BadValue, Problem, check_version};
use starlens_engine::stars::ListedStar;

use super::stars::Catalogue;

/// Every line is drawn in every frame.
const MOST_LINES: usize = 10_000;

/// A file of figures.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FiguresFile {
    /// The format that it is written in.
    #[serde(default)]
    pub version: u32,
    /// Its figures.
    #[serde(default)]
    pub figure: Vec<FigureRecord>,
}

/// One `[[figure]]`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FigureRecord {
    /// Such as Ursa Major.
    pub name: String,
    /// Such as UMa.
    #[serde(default)]
    pub abbreviation: String,
    /// Such as Ursae Majoris.
    #[serde(default)]
    pub genitive: String,
    /// Such as Great Bear.
    #[serde(default)]
    pub meaning: String,
    /// Each stroke of the pen, from star to star, by any of their names.
    pub paths: Vec<Vec<String>>,
}

impl FiguresFile {
    /// Where it is among the assets.
    pub const PATH: &str = "data/constellations/western.toml";
    /// The newest format that this build reads.
    pub const VERSION: u32 = 1;
}

/// A figure whose corners are real stars, at their true distances.
#[derive(Clone, Debug, PartialEq)]
pub struct Constellation {
    /// Such as Ursa Major.
    pub name: String,
    /// Such as UMa.
    pub abbreviation: String,
    /// Such as Ursae Majoris.
    pub genitive: String,
    /// Such as Great Bear.
    pub meaning: String,
    /// Each once. There is at least one.
    pub stars: Vec<ListedStar>,
    /// Pairs of indices into `stars`.
    pub lines: Vec<[usize; 2]>,
}

impl Constellation {
    /// Every figure. The shipped ones do without whatever stars the catalogue lacks.
    pub fn load_all(assets: &Assets, catalogue: &Catalogue) -> Result<Vec<Self>, Problem> {
        if !assets.contains(FiguresFile::PATH) {
            return Ok(Vec::new());
        }
        let file = assets.toml(FiguresFile::PATH)?;
        check_version(&file, FiguresFile::VERSION)?;
        let FiguresFile { figure: records, .. } = file.parse()?;
        let lines: usize = records.iter().flat_map(|record| &record.paths).map(Vec::len).sum();
        if lines > MOST_LINES {
            let cause = format!("has {lines} corners in all, and {MOST_LINES} are allowed");
            return Err(file.blame(BadValue::new("figure", cause, "Remove some.")));
        }
        let mut figures = Vec::new();
        for (row, record) in records.into_iter().enumerate() {
            let (figure, unknown) = Self::join(record, catalogue);
            if let Some(name) = unknown.filter(|_| assets.is_modded(FiguresFile::PATH)) {
                let remedy = match catalogue.suggest(&name, 1).first() {
                    Some(nearest) => format!("Did you mean \"{nearest}\"?"),
                    None => "Give a name such as \"Vega\", \"α Lyr\" or \"HIP 91262\".".into(),
                };
                let cause = format!("names \"{name}\", which is no star");
                return Err(file.blame(BadValue::new(
                    format!("figure.{row}.paths"),
                    cause,
                    remedy,
                )));
            }
            figures.extend(Some(figure).filter(|figure| !figure.stars.is_empty()));
        }
        Ok(figures)
    }

    /// The figure, and the first name that found no star.
    fn join(record: FigureRecord, catalogue: &Catalogue) -> (Self, Option<String>) {
        let (mut stars, mut lines, mut unknown) = (Vec::new(), Vec::new(), None);
        for path in record.paths {
            let mut last = None;
            for name in path {
                let index = catalogue.find(&name).map(|star| {
                    stars.iter().position(|&known| known == star).unwrap_or_else(|| {
                        stars.push(star);
                        stars.len() - 1
                    })
                });
                lines.extend(last.zip(index).map(<[usize; 2]>::from));
                unknown = unknown.or(index.is_none().then_some(name));
                last = index;
            }
        }
        let stars = stars.into_iter().map(|star| catalogue.record(star).listed()).collect();
        let FigureRecord { name, abbreviation, genitive, meaning, .. } = record;
        (Self { name, abbreviation, genitive, meaning, stars, lines }, unknown)
    }

    /// From the Sun, toward the middle of the figure, as far as its median star.
    pub fn centre_pc(&self) -> DVec3 {
        let distances_pc = || self.stars.iter().map(|star| star.position_pc.length());
        let misfit_pc = |median: &f32| distances_pc().map(|pc| (pc - median).abs()).sum::<f32>();
        let median_pc = distances_pc().min_by(|a, b| misfit_pc(a).total_cmp(&misfit_pc(b)));
        self.middle() * f64::from(median_pc.unwrap_or(1.0))
    }

    /// The angle from its middle to its farthest star, as seen from the Sun.
    pub fn radius_rad(&self) -> f64 {
        let middle = self.middle();
        self.directions().map(|direction| direction.angle_between(middle)).fold(0.0, f64::max)
    }

    fn middle(&self) -> DVec3 {
        self.directions().sum::<DVec3>().normalize_or(DVec3::X)
    }

    fn directions(&self) -> impl Iterator<Item = DVec3> {
        self.stars.iter().map(|star| star.position_pc.as_dvec3().normalize())
    }
}
