//! Clusters, nebulae and galaxies: those that are drawn, and those that are only listed.

use glam::DVec3;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use starlens_engine::files::{Assets, BadValue, Problem, check_version};
use starlens_engine::galaxy::field::deep_sky as drawn;

use super::spelling::Spelling;
use crate::universe::Basis;
use crate::universe::frames::{unit_from_degrees, world_from_icrf};
use crate::universe::stars::Catalogue;

const LISTS_FOLDER: &str = "data/atlas";
const DRAWN_FOLDER: &str = "data/deep-sky";
const FORMAT_VERSION: u32 = 1;
/// Where one of unknown distance is put: so far that no flight changes its direction.
const BEYOND_REACH_PC: f64 = 1e8;
/// The size given to one that no list measures.
const USUAL_RADIUS_ARCMIN: f64 = 5.0;

/// What sort of thing a [`DeepSky`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeepSkyKind {
    /// Young stars that were born together.
    OpenCluster,
    /// Old stars in a dense ball.
    GlobularCluster,
    /// Gas or dust that stars light.
    Nebula,
    /// Dust seen against stars.
    DarkNebula,
    /// The shell of a dying star.
    PlanetaryNebula,
    /// What an exploded star left.
    SupernovaRemnant,
    /// Another galaxy, or a group of them.
    Galaxy,
    /// Stars that only seem to be together.
    Asterism,
    /// One that a mod draws and no list describes.
    #[serde(skip)]
    Other,
}

impl DeepSkyKind {
    /// As a panel gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenCluster => "Open cluster",
            Self::GlobularCluster => "Globular cluster",
            Self::Nebula => "Nebula",
            Self::DarkNebula => "Dark nebula",
            Self::PlanetaryNebula => "Planetary nebula",
            Self::SupernovaRemnant => "Supernova remnant",
            Self::Galaxy => "Galaxy",
            Self::Asterism => "Asterism",
            Self::Other => "Deep-sky object",
        }
    }
}

/// A cluster, a nebula or a galaxy.
#[derive(Clone, Debug, PartialEq)]
pub struct DeepSky {
    /// All that it answers to, its title first.
    pub names: Vec<String>,
    /// What it is.
    pub kind: DeepSkyKind,
    /// From the Sun, in world axes.
    pub direction: DVec3,
    /// From the Sun, if that is known.
    pub distance_pc: Option<(f64, Basis)>,
    /// Its total V from the Sun.
    pub magnitude_v: Option<f64>,
    /// Half its width, from the Sun.
    pub radius_rad: Option<f64>,
    /// Whether Starlens draws it. An open cluster shows only as its catalogued stars.
    pub is_drawn: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    #[serde(rename = "version", default)]
    _version: u32,
    #[serde(default)]
    listed: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    names: Vec<String>,
    kind: DeepSkyKind,
    ra_dec_deg: [f64; 2],
    distance_pc: Option<f64>,
    #[serde(default)]
    estimated: bool,
    v: Option<f64>,
    arcmin: Option<f64>,
}

impl Row {
    fn checked(self) -> Result<DeepSky, BadValue> {
        let Self { names, kind, ra_dec_deg: [ra_deg, dec_deg], distance_pc, v, arcmin, .. } = self;
        if names.is_empty() || names.iter().any(|name| Spelling::of(name).key().is_empty()) {
            return Err(BadValue::new("names", "lacks a name", "Give each a letter or a digit."));
        }
        BadValue::check_range("ra_dec_deg", ra_deg, -360.0, 360.0)?;
        BadValue::check_range("ra_dec_deg", dec_deg, -90.0, 90.0)?;
        BadValue::check_range("distance_pc", distance_pc.unwrap_or(1.0), 1.0, 1e9)?;
        BadValue::check_range("v", v.unwrap_or(0.0), -10.0, 30.0)?;
        BadValue::check_range("arcmin", arcmin.unwrap_or(1.0), 0.001, 5400.0)?;
        let basis = if self.estimated { Basis::Estimated } else { Basis::Observed };
        Ok(DeepSky {
            names,
            kind,
            direction: world_from_icrf(unit_from_degrees(ra_deg, dec_deg)),
            distance_pc: distance_pc.map(|pc| (pc, basis)),
            magnitude_v: v,
            radius_rad: arcmin.map(|arcmin| (arcmin / 120.0).to_radians()),
            is_drawn: false,
        })
    }
}

impl DeepSky {
    /// Every one, once. Where a drawn one shares a name with a listed one, its figures stand.
    pub(crate) fn load_all(assets: &Assets, catalogue: &Catalogue) -> Result<Vec<Self>, Problem> {
        let mut all = Vec::new();
        for path in assets.list(LISTS_FOLDER, ".toml") {
            let file = assets.toml(&path)?;
            check_version(&file, FORMAT_VERSION)?;
            for (index, row) in file.parse::<List>()?.listed.into_iter().enumerate() {
                let blame = |bad: BadValue| file.blame(bad.within(format!("listed.{index}")));
                all.push(row.checked().map_err(blame)?);
            }
        }
        let key = |name: &String| Spelling::of(name).key().to_owned();
        let mut places = FxHashMap::default();
        for (index, listed) in all.iter().enumerate().rev() {
            places.extend(listed.names.iter().map(|name| (key(name), index)));
        }
        for shown in Self::drawn(assets, catalogue)? {
            // A proper name may be two objects', so the catalogue numbers at the end go first.
            match shown.names.iter().rev().find_map(|name| places.get(&key(name))) {
                Some(&index) => all[index].take_figures_of(shown),
                None => all.push(shown),
            }
        }
        Ok(all)
    }

    fn drawn(assets: &Assets, catalogue: &Catalogue) -> Result<Vec<Self>, Problem> {
        let new = |names, kind, from_sun_pc: DVec3, magnitude_v| Self {
            names,
            kind,
            direction: from_sun_pc.normalize(),
            distance_pc: Some((from_sun_pc.length(), Basis::Observed)),
            magnitude_v: Some(magnitude_v),
            radius_rad: None,
            is_drawn: true,
        };
        let mut found = Vec::new();
        for path in assets.list(DRAWN_FOLDER, ".toml") {
            found.extend(drawn::read(&assets.toml(&path)?)?.iter().map(|object| {
                let names = object.names().map(str::to_owned).collect();
                new(names, DeepSkyKind::Other, object.heliocentric_pc(), object.magnitude_v)
            }));
        }
        for star in catalogue.stars().filter(|&star| catalogue.record(star).is_cluster()) {
            let (record, kind) = (catalogue.record(star), DeepSkyKind::GlobularCluster);
            let from_sun_pc = record.position_pc.as_dvec3();
            found.push(new(catalogue.names(star), kind, from_sun_pc, record.magnitude_v()));
        }
        Ok(found)
    }

    fn take_figures_of(&mut self, shown: Self) {
        // A globular's own names are bare numbers, and a drawn nebula's title was chosen.
        let mut both = [shown.names.clone(), std::mem::take(&mut self.names)];
        if shown.kind == DeepSkyKind::GlobularCluster {
            both.reverse();
        }
        let mut names = both.concat();
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|name| seen.insert(Spelling::of(name).key().to_owned()));
        *self = Self { names, kind: self.kind, radius_rad: self.radius_rad, ..shown };
    }

    /// Its centre, from the Sun.
    pub fn heliocentric_pc(&self) -> DVec3 {
        self.direction * self.distance_pc.map_or(BEYOND_REACH_PC, |(pc, _)| pc)
    }

    /// Half its width.
    pub fn radius_pc(&self) -> f64 {
        let radius_rad = self.radius_rad.unwrap_or((USUAL_RADIUS_ARCMIN / 60.0).to_radians());
        self.heliocentric_pc().length() * radius_rad.tan()
    }
}
