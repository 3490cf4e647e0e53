//! Turns one row of a table into a star.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fmt::Write;

use starlens::universe::stars::{greek_letter, interpolate};

use super::cells::{Fault, whole_number};
use super::observation::{Observation, UNKNOWN_B_V, astrometry};
use super::report::Skip;
use super::schema::{Naming, Origin, Quantity, Schema};
use super::table::{Table, Value};

/// HYG's distance for a star that has none.
const PLACEHOLDER_PC: f64 = 100_000.0;
/// A stated distance is taken to be this good.
const ASSUMED_ERROR: f64 = 0.02;
/// The errors assumed of parallaxes that come with none: Gaia's down to V = 15, another modern
/// one's, and one's in arcseconds, which is from the ground.
const USUAL_ERRORS_MAS: [f64; 3] = [0.04, 0.5, 5.0];
/// No star is within a tenth of a parsec, or crosses a minute of arc in a year.
const MOST_PARALLAX_MAS: f64 = 10_000.0;
const MOST_MOTION_MAS_PER_YEAR: f64 = 60_000.0;

/// G − V as a cubic in BP − RP, from −0.5 to 5 (Gaia EDR3; Riello et al. 2021).
const G_MINUS_V: [f64; 4] = [-0.02704, 0.01424, -0.2156, 0.01426];
/// B − V by BP − RP along the spectral sequence, rounded.
const B_V_BY_BP_RP: [(f64, f64); 9] = [
    (-0.5, -0.31),
    (-0.04, 0.0),
    (0.38, 0.30),
    (0.82, 0.65),
    (0.98, 0.82),
    (1.43, 1.15),
    (1.84, 1.45),
    (2.5, 1.6),
    (4.2, 2.0),
];
const SOLAR_BP_RP: f64 = 0.82;

/// The row that a table is at.
pub struct Row<'a> {
    pub table: &'a dyn Table,
    pub schema: &'a Schema,
}

impl Row<'_> {
    /// The row's star. `ordinal` numbers it if the table does not.
    pub fn observation(&self, ordinal: u64) -> Result<Observation, Fault> {
        let schema = self.schema;
        if !self.table.is_whole() {
            return Err(Skip::Ragged.into());
        }
        let ra_rad = self.angle(schema.ra, PI / 12.0)?.ok_or(Skip::NoPosition)?;
        let dec_rad = self.angle(schema.dec, PI / 180.0)?.ok_or(Skip::NoPosition)?;
        if !(-PI..=TAU + 1e-9).contains(&ra_rad) || dec_rad.abs() > FRAC_PI_2 + 1e-9 {
            return Err(Skip::OffSky.into());
        }
        let (magnitude_v, b_v) = self.photometry()?;
        let (parallax_mas, parallax_error_mas) = self.parallax(magnitude_v)?;
        let motion = [self.quantity(schema.motion[0])?, self.quantity(schema.motion[1])?];
        let motion = motion.map(|motion| motion.unwrap_or(0.0));
        let epoch_year = self.table.number(schema.epoch)?.unwrap_or(schema.epoch_year);
        let radial_km_s = self.quantity(schema.radial_velocity)?.unwrap_or(0.0);
        if magnitude_v < -20.0 {
            return Err(Skip::Sun.into());
        }
        if !(-5.0..30.0).contains(&magnitude_v)
            || parallax_mas.abs() > MOST_PARALLAX_MAS
            || motion[0].hypot(motion[1]) > MOST_MOTION_MAS_PER_YEAR
            || radial_km_s.abs() > 30_000.0
            || !(1800.0..2200.0).contains(&epoch_year)
        {
            return Err(Skip::Impossible.into());
        }
        let [direction, motion_mas_per_year] = astrometry([ra_rad, dec_rad], motion, epoch_year);
        Ok(Observation {
            id: schema.id.map_or(Ok(ordinal), |column| self.id(column))?,
            direction,
            motion_mas_per_year,
            radial_km_s: radial_km_s as f32,
            parallax_mas: parallax_mas as f32,
            parallax_error_mas: parallax_error_mas as f32,
            magnitude_v: magnitude_v as f32,
            b_v: b_v.clamp(-1.0, 6.0) as f32,
        })
    }

    /// The row's Hipparcos number, or 0.
    pub fn hip(&self) -> u32 {
        self.schema.hip.and_then(|column| self.id(column).ok()?.try_into().ok()).unwrap_or(0)
    }

    /// What stands before the number in its Gaia designation, such as `Gaia DR2`.
    pub fn gaia_release(&self) -> Option<String> {
        let designation = self.table.text(self.schema.designation?).ok()?;
        let (release, _) = designation.rsplit_once(' ')?;
        release.starts_with("Gaia").then(|| release.to_owned())
    }

    /// Whether its right ascension is a plain number of at most 24.
    pub fn could_be_hours(&self) -> bool {
        matches!(self.table.number(Some(self.schema.ra.column)), Ok(Some(ra)) if (0.0..=24.0).contains(&ra))
    }

    /// Appends the row's names, each ended by a newline.
    pub fn write_names(&self, names: &mut String) -> Result<(), Fault> {
        for &(column, naming) in &self.schema.names {
            let text = self.table.text(column)?;
            if text.is_empty() {
                continue;
            }
            // Writing to a string cannot fail.
            let _ = match naming {
                Naming::Whole => writeln!(names, "{text}"),
                Naming::After(prefix) => {
                    writeln!(
                        names,
                        "{prefix} {}",
                        whole_number(text.trim_start_matches(prefix).trim())
                    )
                }
                Naming::Packed => {
                    unpack(&text).iter().try_for_each(|name| writeln!(names, "{name}"))
                }
                Naming::Tycho => writeln!(
                    names,
                    "TYC {text}-{}-{}",
                    self.table.text(column + 1)?,
                    self.table.text(column + 2)?
                ),
            };
        }
        Ok(())
    }

    fn photometry(&self) -> Result<(f64, f64), Fault> {
        let columns = &self.schema.photometry;
        let difference = |blue, red| -> Result<_, Fault> {
            Ok(self.table.number(blue)?.zip(self.table.number(red)?).map(|(blue, red)| blue - red))
        };
        let bp_rp = match self.table.number(columns.bp_rp)? {
            None => difference(columns.bp, columns.rp)?,
            found => found,
        };
        // Tycho's magnitudes turn into Johnson's by the linear rules of ESA 1997.
        let bt_vt = difference(columns.bt, columns.vt)?;
        let from_g = |g: f64| {
            let x = bp_rp.unwrap_or(SOLAR_BP_RP).clamp(-0.5, 5.0);
            g - G_MINUS_V.iter().rfold(0.0, |sum, coefficient| sum * x + coefficient)
        };
        let v = (self.table.number(columns.v)?)
            .or(self.table.number(columns.g)?.map(from_g))
            .or(self.table.number(columns.vt)?.map(|vt| vt - 0.09 * bt_vt.unwrap_or(0.7)))
            .or(self.table.number(columns.hp)?);
        let b_v = (self.table.number(columns.b_v)?)
            .or(bp_rp.map(|bp_rp| interpolate(&B_V_BY_BP_RP, bp_rp)))
            .or(bt_vt.map(|bt_vt| 0.85 * bt_vt))
            .or(difference(columns.b, columns.v)?);
        Ok((v.ok_or(Skip::NoMagnitude)?, b_v.unwrap_or(UNKNOWN_B_V.into())))
    }

    /// The parallax and its error. A stated distance is trusted unless the parallax is good.
    fn parallax(&self, magnitude_v: f64) -> Result<(f64, f64), Fault> {
        let schema = self.schema;
        let parallax_mas = self.quantity(schema.parallax)?;
        let ratio = self.table.number(schema.parallax_over_error)?;
        let error_mas = (self.quantity(schema.parallax_error)?)
            .or(parallax_mas.zip(ratio).map(|(parallax, ratio)| (parallax / ratio).abs()))
            .filter(|&error| error > 0.0);
        let distance_pc =
            self.quantity(schema.distance)?.filter(|&pc| pc > 0.0 && pc < PLACEHOLDER_PC);
        Ok(match (parallax_mas, error_mas, distance_pc) {
            (Some(parallax), Some(error), distance)
                if distance.is_none() || parallax > 5.0 * error =>
            {
                (parallax, error)
            }
            (_, _, Some(distance_pc)) => {
                (1000.0 / distance_pc, ASSUMED_ERROR * 1000.0 / distance_pc)
            }
            (Some(parallax), ..) if parallax > 0.0 => (parallax, self.usual_error_mas(magnitude_v)),
            _ => (0.0, f64::INFINITY),
        })
    }

    fn usual_error_mas(&self, magnitude_v: f64) -> f64 {
        let [gaia, modern, ground] = USUAL_ERRORS_MAS;
        match self.schema.parallax {
            _ if self.schema.origin == Origin::Gaia => {
                gaia * 10_f64.powf(0.22 * (magnitude_v - 15.0).max(0.0))
            }
            Some(parallax) if parallax.scale > 1.0 => ground,
            _ => modern,
        }
    }

    fn id(&self, column: usize) -> Result<u64, Fault> {
        const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
        let exact = match self.table.value(column) {
            Value::Integer(id) => u64::try_from(id).ok(),
            // A designation ends in the number, and a spreadsheet may guard it as ='…'.
            Value::Text(text) => str::from_utf8(text).ok().and_then(|text| {
                let text = text.trim_matches([' ', '\t', '\'', '"', '=']);
                let is_designation = self.schema.origin == Origin::Gaia && text.starts_with("Gaia");
                let text = if is_designation { text.rsplit(' ').next()? } else { text };
                let tidied =
                    || whole_number(text).parse().ok().filter(|&id| (id as f64) < LARGEST_EXACT);
                text.parse().ok().or_else(tidied)
            }),
            Value::Real(_) => None,
        };
        match exact.ok_or_else(|| self.table.number(Some(column))) {
            Ok(id) => Ok(id),
            Err(Ok(Some(id))) if id >= LARGEST_EXACT => {
                let cause = format!(
                    "the identifier `{}` has lost its last digits",
                    self.table.text(column)?
                );
                Err(Fault::Refuse((
                    cause,
                    "Import the archive's own file: spreadsheets round such numbers.",
                )))
            }
            Err(Ok(Some(id))) if id >= 0.0 && id.fract() == 0.0 => Ok(id as u64),
            Err(Err(refusal @ Fault::Refuse(_))) => Err(refusal),
            Err(_) => Err(Skip::NoIdentifier.into()),
        }
    }

    /// Radians, from a number in the column's unit or from sixtieths of `sexagesimal_scale`.
    fn angle(&self, quantity: Quantity, sexagesimal_scale: f64) -> Result<Option<f64>, Fault> {
        match self.quantity(Some(quantity)) {
            Err(Fault::Skip(skip)) => {
                let angle = sexagesimal(&self.table.text(quantity.column)?).ok_or(skip)?;
                Ok(Some(angle * sexagesimal_scale))
            }
            plain => plain,
        }
    }

    fn quantity(&self, quantity: Option<Quantity>) -> Result<Option<f64>, Fault> {
        let Some(Quantity { column, scale, .. }) = quantity else { return Ok(None) };
        Ok(self.table.number(Some(column))?.map(|number| number * scale))
    }
}

/// Reads `06 45 08.9`, `-16:42:58` or `6h45m09s`. The sign covers the minutes, even after `-00`.
fn sexagesimal(text: &str) -> Option<f64> {
    let unsigned = text.trim_start_matches(['-', '−', '+']).replace(',', ".");
    let parts = unsigned.split(|c| " :hdms°'\"′″".contains(c)).filter(|part| !part.is_empty());
    let parts: Vec<f64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let is_sound = (2..=3).contains(&parts.len())
        && parts[0].fract() == 0.0
        && parts[1..].iter().all(|part| (0.0..=60.0).contains(part));
    let sign = if text.starts_with(['-', '−']) { -1.0 } else { 1.0 };
    is_sound.then(|| sign * parts.iter().rfold(0.0, |rest, part| part + rest / 60.0))
}

/// The designations in a name such as `9Alp CMa` or `Alp1Cen`, or else the name itself.
fn unpack(name: &str) -> Vec<String> {
    let designations = || {
        let (letters, constellation) = name.split_at_checked(name.len().checked_sub(3)?)?;
        let bayer = letters.trim_start_matches(|c: char| c.is_ascii_digit());
        let (flamsteed, bayer) = (&letters[..letters.len() - bayer.len()], bayer.trim());
        let (letter, index) =
            bayer.split_at(bayer.find(|c: char| !c.is_alphabetic()).unwrap_or(bayer.len()));
        let bayer = match letter {
            "" => String::new(),
            _ => format!("{}{}", greek_letter(letter)?, index.trim_start_matches([' ', '-'])),
        };
        let parts = [flamsteed, &bayer].into_iter().filter(|part| !part.is_empty());
        let names: Vec<_> = parts.map(|part| format!("{part} {constellation}")).collect();
        let is_packed = constellation.starts_with(char::is_uppercase) && index.len() <= 2;
        (is_packed && !names.is_empty()).then_some(names)
    };
    designations().unwrap_or_else(|| vec![name.to_owned()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_names_come_apart() {
        assert_eq!(unpack("9Alp CMa"), ["9 CMa", "α CMa"]);
        assert_eq!(unpack("Alp1Cen"), ["α1 Cen"]);
        assert_eq!(unpack("33Nu 2Sgr"), ["33 Sgr", "ν2 Sgr"]);
        assert_eq!(unpack("13 Cas"), ["13 Cas"]);
        for plain in ["NOVA 1572", "Mira", "47 Tuc B", "Bélénos", "M 31"] {
            assert_eq!(unpack(plain), [plain]);
        }
    }

    #[test]
    fn the_sign_of_a_sexagesimal_angle_covers_its_minutes() {
        assert_eq!(sexagesimal("-00 30 00"), Some(-0.5));
        assert_eq!(sexagesimal("6h45m00s"), Some(6.75));
        assert_eq!(sexagesimal("+12:15"), Some(12.25));
        assert_eq!(sexagesimal("12 75 00"), None);
    }
}
