//! Turns one row of a NASA Exoplanet Archive table into a planet and its star.

use starlens::universe::stars::{KnownPlanet, KnownPlanets, b_v_from_kelvin, interpolate};

use crate::stars::cells::Fault;
use crate::stars::observation::{Observation, UNKNOWN_B_V, astrometry};
use crate::stars::report::Skip;
use crate::stars::schema::{Headings, Refusal};
use crate::stars::table::Table;

/// Jupiter in Earth's units, by the nominal values of IAU 2015 B3.
const JUPITER_EARTH_MASSES: f64 = 317.828;
const JUPITER_EARTH_RADII: f64 = 11.209;
/// V less Gaia's G, or Kepler's much like it, by temperature along the main sequence, rounded.
const V_MINUS_G: [(f64, f64); 7] = [
    (2560.0, 3.1),
    (3000.0, 1.9),
    (3400.0, 1.2),
    (3800.0, 0.75),
    (4440.0, 0.42),
    (5770.0, 0.15),
    (10_000.0, 0.03),
];
const SUN_K: f64 = starlens_engine::stars::SUN_K;
/// The archive's present tables give Gaia's places, which hold at this epoch. Its retired ones,
/// which have `pl_hostname`, gave them at J2000.
const PRESENT_EPOCH_YEAR: f64 = 2015.5;
/// No star is within this distance, or beyond this one.
const DISTANCES_PC: std::ops::Range<f64> = 1.0..100_000.0;

/// One row.
pub struct Entry {
    pub planet: KnownPlanet,
    /// Its star's figures, with no planets yet.
    pub host: KnownPlanets,
    pub star: Observation,
    pub hip: u32,
    /// Its star's number in the Henry Draper catalogue, with the prefix, or nothing.
    pub hd_name: String,
    /// Whether the archive prefers these figures to the planet's other rows.
    pub is_default: bool,
}

/// The row that a table is at. Columns go by their folded names, present and retired.
pub struct Row<'a> {
    pub table: &'a dyn Table,
    pub headings: &'a Headings,
}

/// Refuses a table that lacks what every planet needs.
pub fn check_columns(headings: &Headings) -> Result<(), Refusal> {
    let needs: [&[&str]; 7] = [
        &["pl_name"],
        &["hostname", "pl_hostname"],
        &["ra"],
        &["dec"],
        &["pl_orbper", "pl_orbsmax"],
        &["sy_dist", "st_dist"],
        &["sy_vmag", "sy_gaiamag", "st_optmag"],
    ];
    let has = |name: &&str| headings.find(&[&name.replace('_', "")]).is_some();
    let lacking = needs.iter().filter(|names| !names.iter().any(has));
    let lacking: Vec<String> = lacking.map(|names| format!("`{}`", names[0])).collect();
    if lacking.is_empty() {
        return headings.refuse_any_repeat();
    }
    Err((
        format!("it has no column {}", lacking.join(", ")),
        "Download the archive's Planetary Systems table, or its Composite Data, with at least the \
         default columns.",
    ))
}

impl Row<'_> {
    /// The row's planet and star.
    pub fn entry(&self) -> Result<Entry, Fault> {
        if !self.table.is_whole() {
            return Err(Skip::Ragged.into());
        }
        let planet = self.planet()?;
        let host = KnownPlanets {
            host: self.text(&["hostname", "plhostname"])?,
            mass_suns: self.measured("stmass")?,
            radius_suns: self.measured("strad")?,
            temperature_k: self.measured("stteff")?,
            ..KnownPlanets::default()
        };
        if planet.name.is_empty() || host.host.is_empty() {
            return Err(Skip::NoIdentifier.into());
        }
        if planet.period_days.or(planet.semi_major_au).is_none() {
            return Err(Skip::NoOrbit.into());
        }
        if !planet.is_sound() || !host.is_sound() {
            return Err(Skip::ImpossiblePlanet.into());
        }
        let hip = self.text(&["hipname"])?;
        Ok(Entry {
            star: self.star(host.temperature_k)?,
            // A letter after the number marks a companion, which Hipparcos did not measure.
            hip: hip.trim_start_matches("HIP").trim_end_matches('A').trim().parse().unwrap_or(0),
            hd_name: self.text(&["hdname"])?,
            is_default: self.flag("defaultflag")?.unwrap_or(true),
            planet,
            host,
        })
    }

    fn planet(&self) -> Result<KnownPlanet, Fault> {
        let either = |earths, jupiters, scale: f64| -> Result<_, Fault> {
            Ok(self.measured(earths)?.or(self.measured(jupiters)?.map(|value| value * scale)))
        };
        // The composite table fills its gaps from a mass–radius relation. Those are not measured.
        let provenance = self.text(&["plbmassprov"])?.to_lowercase();
        let mass_earths = either("plbmasse", "plbmassj", JUPITER_EARTH_MASSES)?
            .filter(|&mass| mass != 0.0 && !provenance.contains("relation"));
        let method = self.text(&["discoverymethod", "pldiscmethod"])?.to_lowercase();
        let radius_earths = either("plrade", "plradj", JUPITER_EARTH_RADII)?;
        let transits = self.flag("tranflag")?.or(self.flag("pltranflag")?);
        let transits = transits.unwrap_or(method == "transit");
        let lacks_error = self.headings.find(&["plradeerr1"]).is_some()
            && self.number(&["plradeerr1"])?.is_none();
        let is_calculated = self.text(&["plradereflink"])?.to_lowercase().contains("calculated")
            || (lacks_error && !transits && method != "imaging");

        let year = self.number(&["discyear", "pldisc"])?.map(|year| format!("{year:.0}"));
        let by = (!method.is_empty()).then(|| format!("by {method}"));
        let doubt = self.flag("plcontrovflag")?.filter(|&flag| flag).map(|_| "disputed".to_owned());
        let discovery: Vec<String> = [year, by, doubt].into_iter().flatten().collect();
        Ok(KnownPlanet {
            name: self.text(&["plname"])?,
            period_days: self.measured("plorbper")?,
            semi_major_au: self.measured("plorbsmax")?,
            eccentricity: self.measured("plorbeccen")?,
            inclination_deg: self.measured("plorbincl")?,
            periastron_deg: self.measured("plorblper")?,
            // Some papers count their days from another origin.
            transit_jd: self
                .measured("pltranmid")?
                .filter(|jd| transits && (2.4e6..2.5e6).contains(jd)),
            is_least_mass: mass_earths.is_some() && provenance == "msini",
            mass_earths,
            radius_earths: radius_earths.filter(|_| !is_calculated),
            temperature_k: self.measured("pleqt")?,
            discovery: if discovery.is_empty() { "Confirmed".into() } else { discovery.join(", ") },
        })
    }

    fn star(&self, temperature_k: Option<f64>) -> Result<Observation, Fault> {
        let ra_deg = self.number(&["ra"])?.ok_or(Skip::NoPosition)?;
        let dec_deg = self.number(&["dec"])?.ok_or(Skip::NoPosition)?;
        if !(0.0..=360.0).contains(&ra_deg) || dec_deg.abs() > 90.0 {
            return Err(Skip::OffSky.into());
        }
        let v = self.number(&["syvmag", "stvj"])?;
        let broad = self.number(&["sygaiamag", "gaiagmag", "sykepmag", "stoptmag"])?;
        let by_broad = broad.map(|g| g + interpolate(&V_MINUS_G, temperature_k.unwrap_or(SUN_K)));
        let magnitude_v = v.or(by_broad).ok_or(Skip::NoMagnitude)?;
        let by_colour = self.number(&["sybmag", "stbj"])?.zip(v).map(|(b, v)| b - v);
        let b_v = temperature_k.map(b_v_from_kelvin).or(by_colour).unwrap_or(UNKNOWN_B_V.into());

        let motion = [self.number(&["sypmra", "stpmra"])?, self.number(&["sypmdec", "stpmdec"])?];
        let motion = motion.map(|mas_per_year| mas_per_year.unwrap_or(0.0));
        let distance_pc = self.number(&["sydist", "stdist", "gaiadist"])?;
        if !(-5.0..30.0).contains(&magnitude_v)
            || distance_pc.is_some_and(|pc| !DISTANCES_PC.contains(&pc))
            || motion[0].hypot(motion[1]) > 60_000.0
        {
            return Err(Skip::Impossible.into());
        }
        let [direction, motion_mas_per_year] =
            astrometry([ra_deg, dec_deg].map(f64::to_radians), motion, epoch_year(self.headings));
        Ok(Observation {
            id: 0,
            direction,
            motion_mas_per_year,
            radial_km_s: 0.0,
            parallax_mas: distance_pc.map_or(0.0, |pc| 1000.0 / pc) as f32,
            parallax_error_mas: if distance_pc.is_some() { 0.0 } else { f32::INFINITY },
            magnitude_v: magnitude_v as f32,
            b_v: b_v.clamp(-1.0, 6.0) as f32,
        })
    }

    /// A figure, unless the column beside it says that it is only an upper or lower limit.
    fn measured(&self, name: &str) -> Result<Option<f64>, Fault> {
        let is_limit = self.flag(&format!("{name}lim"))?.unwrap_or(false);
        Ok(self.number(&[name])?.filter(|_| !is_limit))
    }

    fn flag(&self, name: &str) -> Result<Option<bool>, Fault> {
        Ok(match self.text(&[name])?.to_lowercase().as_str() {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            _ => self.number(&[name])?.map(|number| number != 0.0),
        })
    }

    /// The first of these columns that holds a number in this row.
    fn number(&self, names: &[&str]) -> Result<Option<f64>, Fault> {
        let mut cells = names.iter().map(|name| self.table.number(self.headings.find(&[name])));
        cells.find_map(Result::transpose).transpose()
    }

    fn text(&self, names: &[&str]) -> Result<String, Fault> {
        self.headings.find(names).map_or(Ok(String::new()), |column| self.table.text(column))
    }
}

/// When a table's coordinates hold.
pub fn epoch_year(headings: &Headings) -> f64 {
    if headings.find(&["plhostname"]).is_some() { 2000.0 } else { PRESENT_EPOCH_YEAR }
}
