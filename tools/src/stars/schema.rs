//! Which column of a table holds what, and in which unit.

use std::f64::consts::PI;

use super::table::Column;

const RA: &[&str] = &["ra", "raj2000", "ra2000", "raicrs", "radeg", "ramdeg", "rarad", "rahms"];
const DEC: &[&str] = &[
    "dec", "dej2000", "decj2000", "de2000", "dec2000", "deicrs", "decicrs", "dedeg", "decdeg",
    "demdeg", "derad", "decrad", "dedms", "de",
];

/// The unit of right ascension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum RaUnit {
    Degrees,
    Hours,
}

/// The unit of parallax, and of a year's proper motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum SmallAngleUnit {
    Mas,
    Arcsec,
}

/// Units that the user states, for a file that does not.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct StatedUnits {
    /// The unit of right ascension, if the file does not say
    #[arg(long, value_enum, ignore_case = true)]
    pub ra_unit: Option<RaUnit>,
    /// The unit of parallax and of yearly proper motion, if the file does not say
    #[arg(long, value_enum, ignore_case = true)]
    pub parallax_unit: Option<SmallAngleUnit>,
}

/// Whose conventions a table follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Gaia,
    Hyg,
    Other,
}

/// A column of numbers.
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    pub column: usize,
    /// Turns its numbers into radians, mas, mas a year, parsecs or km/s.
    pub scale: f64,
    /// Whether that rests on an assumption which the values must bear out.
    pub is_assumed: bool,
}

/// How a column's text becomes a name.
#[derive(Clone, Copy, Debug)]
pub enum Naming {
    /// It is one already.
    Whole,
    /// It follows a catalogue's prefix.
    After(&'static str),
    /// It may pack Flamsteed's number, Bayer's letter and the constellation: `9Alp CMa`.
    Packed,
    /// It and the next two columns are a Tycho number.
    Tycho,
}

/// The columns that the importer reads.
#[derive(Debug)]
pub struct Schema {
    pub origin: Origin,
    pub ra: Quantity,
    pub dec: Quantity,
    /// When the coordinates hold, unless a column says.
    pub epoch_year: f64,
    pub epoch: Option<usize>,
    pub motion: [Option<Quantity>; 2],
    pub radial_velocity: Option<Quantity>,
    pub parallax: Option<Quantity>,
    pub parallax_error: Option<Quantity>,
    pub parallax_over_error: Option<usize>,
    pub distance: Option<Quantity>,
    pub photometry: Photometry,
    /// Gaia's or HYG's number. Other tables are numbered by row.
    pub id: Option<usize>,
    /// Gaia's full name for a star, which tells the release.
    pub designation: Option<usize>,
    pub hip: Option<usize>,
    pub names: Vec<(usize, Naming)>,
}

/// The columns of magnitudes and colours.
#[derive(Debug)]
pub struct Photometry {
    pub v: Option<usize>,
    pub b: Option<usize>,
    pub b_v: Option<usize>,
    pub g: Option<usize>,
    pub bp: Option<usize>,
    pub rp: Option<usize>,
    pub bp_rp: Option<usize>,
    pub vt: Option<usize>,
    pub bt: Option<usize>,
    pub hp: Option<usize>,
}

/// What is wrong with a table's headings, and what to do.
pub type Refusal = (String, &'static str);

/// A table's columns, found by name.
pub struct Headings {
    columns: Vec<Column>,
    keys: Vec<String>,
}

/// Whether these are the headings of a table of stars.
pub fn has_coordinates(columns: &[Column]) -> bool {
    let headings = Headings::new(columns);
    headings.find(RA).is_some() && headings.find(DEC).is_some()
}

impl Schema {
    /// Reads headings that [`has_coordinates`] accepted.
    pub fn new(columns: &[Column], stated: StatedUnits) -> Result<Self, Refusal> {
        let headings = Headings::new(columns);
        let find = |names: &[&str]| headings.find(names);
        let photometry = Photometry::new(&headings)?;
        let source = find(&["sourceid", "gaiadr3", "gaiadr2", "dr3name", "edr3name", "dr2name"])
            .or(find(&["source", "designation"]).filter(|_| photometry.g.is_some()));
        let is_hyg = find(&["dist"]).is_some()
            && find(&["mag"]).is_some()
            && find(&["proper", "ci", "bf", "rarad"]).is_some();
        let origin = match is_hyg {
            true => Origin::Hyg,
            false if source.is_some() || find(&["photgmeanmag"]).is_some() => Origin::Gaia,
            false => Origin::Other,
        };
        let [ra, dec] = headings.coordinates(origin, stated.ra_unit)?;
        let stated_mas =
            stated.parallax_unit.map(|unit| if unit == SmallAngleUnit::Mas { 1.0 } else { 1000.0 });
        let mut parallax =
            headings.quantity(&["parallax", "plx", "plxvalue"], mas, stated_mas.unwrap_or(1.0))?;
        if let Some(parallax) = &mut parallax {
            parallax.is_assumed &= origin == Origin::Other && stated_mas.is_none();
        }
        let usual_mas = parallax.map(|parallax| parallax.scale).or(stated_mas).unwrap_or(1.0);
        let hip = find(&["hip"]);
        let schema = Self {
            origin,
            ra,
            dec,
            epoch_year: match origin {
                _ if headings.keys[ra.column].ends_with("2000") => 2000.0,
                Origin::Gaia => 2016.0,
                Origin::Other if hip.is_some() && find(&["plx"]).is_some() => 1991.25,
                _ => 2000.0,
            },
            epoch: find(&["refepoch"]),
            motion: [
                headings.quantity(&["pmra", "pmracosdec"], mas, usual_mas)?,
                headings.quantity(&["pmdec", "pmde"], mas, usual_mas)?,
            ],
            radial_velocity: headings.quantity(&["radialvelocity", "rv", "radvel"], km_s, 1.0)?,
            parallax,
            parallax_error: headings.quantity(
                &["parallaxerror", "eplx", "plxerr"],
                mas,
                usual_mas,
            )?,
            parallax_over_error: find(&["parallaxovererror", "rplx"]),
            distance: headings.quantity(
                &["dist", "distance", "distpc", "distancepc", "rmedgeo", "rgeo"],
                parsecs,
                1.0,
            )?,
            photometry,
            id: if is_hyg { find(&["id"]) } else { source },
            designation: find(&["designation", "dr3name", "edr3name", "dr2name"]),
            hip,
            names: headings.names(origin),
        };
        headings.refuse_repeats()?;
        Ok(schema)
    }
}

impl Photometry {
    fn new(headings: &Headings) -> Result<Self, Refusal> {
        let find = |names: &[&str]| headings.find(names);
        let photometry = Self {
            v: find(&["vmag", "mag", "v", "magv", "magnitude"]),
            b: find(&["bmag"]),
            b_v: find(&["bv", "ci"]),
            g: find(&["photgmeanmag", "gmag"]),
            bp: find(&["photbpmeanmag", "bpmag"]),
            rp: find(&["photrpmeanmag", "rpmag"]),
            bp_rp: find(&["bprp"]),
            vt: find(&["vtmag"]),
            bt: find(&["btmag"]),
            hp: find(&["hpmag"]),
        };
        let remedy =
            "Export it again with `Vmag`, `mag`, `phot_g_mean_mag`, `Gmag`, `VTmag` or `Hpmag`.";
        match photometry.v.or(photometry.g).or(photometry.vt).or(photometry.hp) {
            Some(_) => Ok(photometry),
            None => Err(("it has no column of magnitudes".into(), remedy)),
        }
    }
}

impl Headings {
    /// Names are folded to their letters and digits, in lower case.
    pub fn new(columns: &[Column]) -> Self {
        Self {
            columns: columns.into(),
            keys: columns.iter().map(|column| fold(&column.name)).collect(),
        }
    }

    /// The column of the first of these names that the table has.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.keys.iter().position(|key| key == name))
    }

    /// A column with its unit read by `scale`, or else taken to have the `usual` scale.
    fn quantity(
        &self,
        names: &[&str],
        scale: fn(&str) -> Option<f64>,
        usual: f64,
    ) -> Result<Option<Quantity>, Refusal> {
        let Some(column) = self.find(names) else { return Ok(None) };
        let Column { name, unit } = &self.columns[column];
        let unknown = || {
            (
                format!("`{name}` is in `{unit}`, a unit that is not known"),
                "Export it in the archive's usual unit.",
            )
        };
        Ok(Some(match fold(unit).as_str() {
            "" => Quantity { column, scale: usual, is_assumed: true },
            unit => Quantity { column, scale: scale(unit).ok_or_else(unknown)?, is_assumed: false },
        }))
    }

    fn coordinates(
        &self,
        origin: Origin,
        stated: Option<RaUnit>,
    ) -> Result<[Quantity; 2], Refusal> {
        let named = |names| self.find(names).map_or("", |column| &self.keys[column]);
        let usual = |names| if named(names).ends_with("rad") { 1.0 } else { PI / 180.0 };
        let is_bare = named(RA) == "ra";
        let is_hours =
            stated.map_or(is_bare && origin == Origin::Hyg, |unit| unit == RaUnit::Hours);
        let ra = self.quantity(RA, radians, if is_hours { PI / 12.0 } else { usual(RA) })?;
        let (Some(mut ra), Some(dec)) = (ra, self.quantity(DEC, radians, usual(DEC))?) else {
            return Err(("it lacks a coordinate".into(), "Export it with `ra` and `dec`."));
        };
        ra.is_assumed &= is_bare && origin != Origin::Gaia && stated.is_none();
        Ok([ra, dec])
    }

    fn names(&self, origin: Origin) -> Vec<(usize, Naming)> {
        let own_id: &[&str] =
            if origin == Origin::Other { &["id", "designation", "mainid"] } else { &[] };
        let columns = [
            (&["proper"][..], Naming::Whole),
            (&["bf", "name"], Naming::Packed),
            (own_id, Naming::Whole),
            (&["gl"], Naming::Whole),
            (&["hr"], Naming::After("HR")),
            (&["hd"], Naming::After("HD")),
            (&["hip"], Naming::After("HIP")),
            (&["tyc"], Naming::After("TYC")),
            (&["tyc1"], Naming::Tycho),
        ];
        let found =
            columns.into_iter().filter_map(|(names, naming)| Some((self.find(names)?, naming)));
        let fits = |&(column, naming): &(usize, Naming)| {
            !matches!(naming, Naming::Tycho) || column + 2 < self.keys.len()
        };
        found.filter(fits).collect()
    }

    /// A join of two tables can repeat a heading, and then either column might be meant.
    fn refuse_repeats(&self) -> Result<(), Refusal> {
        let vital = [RA, DEC, &["parallax", "plx"], &["dist"], &["vmag", "mag", "photgmeanmag"]];
        let names =
            vital.into_iter().filter_map(|names| Some(&self.columns[self.find(names)?].name));
        self.refuse_repeats_of(names)
    }

    /// Refuses a table in which any two columns have one name.
    pub fn refuse_any_repeat(&self) -> Result<(), Refusal> {
        let names = self.columns.iter().map(|column| &column.name);
        self.refuse_repeats_of(names.filter(|name| !name.is_empty()))
    }

    fn refuse_repeats_of<'a>(
        &self,
        names: impl Iterator<Item = &'a String>,
    ) -> Result<(), Refusal> {
        let mut repeated = names
            .filter(|&name| self.columns.iter().filter(|column| column.name == *name).count() > 1);
        repeated.next().map_or(Ok(()), |name| {
            Err((format!("two columns are named `{name}`"), "Rename or remove one."))
        })
    }
}

fn fold(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

fn radians(unit: &str) -> Option<f64> {
    match unit.trim_start_matches("angle") {
        "deg" | "degree" | "degrees" | "d" | "dms" => Some(PI / 180.0),
        "h" | "hr" | "hour" | "hours" | "hourangle" | "hms" => Some(PI / 12.0),
        "rad" | "radian" | "radians" => Some(1.0),
        _ => None,
    }
}

/// An angle, alone or for a year.
fn mas(unit: &str) -> Option<f64> {
    let years = ["year1", "year", "yr1", "yr", "a1", "a"];
    match years.iter().find_map(|year| unit.strip_suffix(year)).unwrap_or(unit) {
        "mas" | "milliarcsec" | "marcsec" => Some(1.0),
        "arcsec" | "arcsecond" | "arcseconds" | "arcs" | "as" => Some(1000.0),
        "uas" => Some(0.001),
        _ => None,
    }
}

fn parsecs(unit: &str) -> Option<f64> {
    match unit {
        "pc" | "parsec" | "parsecs" => Some(1.0),
        "kpc" => Some(1000.0),
        "ly" | "lyr" => Some(0.306_601_394),
        _ => None,
    }
}

fn km_s(unit: &str) -> Option<f64> {
    match unit.trim_end_matches('1') {
        "kms" => Some(1.0),
        "ms" => Some(0.001),
        _ => None,
    }
}
