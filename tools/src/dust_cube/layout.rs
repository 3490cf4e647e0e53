//! Where a cube's cells lie and what their values mean, from its header.

use glam::{DVec3, UVec3};

use super::Refusal;
use super::survey::Hdu;

/// A_V per unit of the extinction E of Zhang, Green & Rix 2023 (Edenhofer et al. 2024).
const MAG_PER_ZGR_E: f64 = 2.8;
/// Beginnings of the spectral axis types (FITS Standard 4.0, §8.4), and their older spellings.
const SPECTRAL: [(&str, &[&str]); 2] = [
    ("velocity", &["VELO", "VRAD", "VOPT", "FELO", "VLSR", "ZOPT", "BETA"]),
    ("frequency or wavelength", &["FREQ", "WAVE", "AWAV", "WAVN", "ENER"]),
];
const ANGULAR: [&str; 7] = ["RA", "DEC", "GLON", "GLAT", "ELON", "ELAT", "HPX"];
const MOST_CELLS_ACROSS: usize = 1 << 20;
const WANTED: &str = "Give a cube whose axes are heliocentric galactic X, Y and Z.";

/// A cube turned upright: its axes are U, V and W, and each rises.
pub struct Layout {
    pub size: UVec3,
    pub corner_pc: DVec3,
    pub cell_pc: DVec3,
    /// The V magnitudes per parsec of a value of 1.
    pub mag_per_pc: f64,
    axes: [Axis; 3],
}

struct Axis {
    /// Which of the file's axes it is, from 0.
    source: usize,
    cells: u32,
    first_centre_pc: f64,
    step_pc: f64,
}

impl Layout {
    pub fn of(hdu: &Hdu, mag_per_pc: Option<f64>) -> Result<Self, Refusal> {
        let types = [1, 2, 3].map(|n| hdu.header.text(&format!("CTYPE{n}")).to_uppercase());
        refuse_other_axes(hdu, &types)?;
        let axis_named =
            |letters: [&str; 2]| types.iter().position(|name| letters.contains(&&**name));
        let sources = match [["X", "U"], ["Y", "V"], ["Z", "W"]].map(axis_named) {
            [Some(u), Some(v), Some(w)] => [u, v, w],
            _ => [0, 1, 2],
        };
        let [u, v, w] = sources.map(|source| Axis::of(hdu, source));
        let axes = [u?, v?, w?];
        let lowest_pc = |axis: &Axis| {
            let last_pc = axis.first_centre_pc + axis.step_pc * f64::from(axis.cells - 1);
            axis.first_centre_pc.min(last_pc) - axis.step_pc.abs() / 2.0
        };
        Ok(Self {
            size: axes.each_ref().map(|axis| axis.cells).into(),
            corner_pc: axes.each_ref().map(lowest_pc).into(),
            cell_pc: axes.each_ref().map(|axis| axis.step_pc.abs()).into(),
            mag_per_pc: mag_per_pc.map_or_else(|| unit(hdu), Ok)?,
            axes,
        })
    }

    /// The upright index of a cell of the file.
    pub fn upright(&self, cell: [u32; 3]) -> UVec3 {
        let index = |axis: &Axis| match axis.step_pc > 0.0 {
            true => cell[axis.source],
            false => axis.cells - 1 - cell[axis.source],
        };
        UVec3::new(index(&self.axes[0]), index(&self.axes[1]), index(&self.axes[2]))
    }

    /// From the Sun, in U, V and W.
    pub fn centre_pc(&self, upright: UVec3) -> DVec3 {
        self.corner_pc + (upright.as_dvec3() + 0.5) * self.cell_pc
    }
}

fn refuse_other_axes(hdu: &Hdu, types: &[String; 3]) -> Result<(), Refusal> {
    for (n, name) in (1..).zip(types) {
        let unit = hdu.header.text(&format!("CUNIT{n}")).to_lowercase();
        let is_speed = unit.ends_with("m/s") || unit.ends_with("m s-1");
        let spectral =
            SPECTRAL.iter().find(|(_, starts)| starts.iter().any(|s| name.starts_with(s)));
        if let Some((what, _)) = spectral.or(is_speed.then_some(&SPECTRAL[0])) {
            let cause = format!("it is a {what} cube: axis {n} ({name}) is not a distance");
            return Err((cause, WANTED));
        }
    }
    match types.iter().find(|name| ANGULAR.contains(&name.split('-').next().unwrap_or_default())) {
        Some(name) => {
            Err((format!("it is a cube on the sky: its axis {name} is an angle"), WANTED))
        }
        None => Ok(()),
    }
}

impl Axis {
    fn of(hdu: &Hdu, source: usize) -> Result<Self, Refusal> {
        const PLACE_IT: &str = "It needs CRPIX, CRVAL, CDELT and CUNIT for each axis, \
            or else STEP, SUN_POSX, SUN_POSY and SUN_POSZ.";
        let (n, cells) = (source + 1, hdu.shape()[source]);
        if cells > MOST_CELLS_ACROSS {
            return Err((format!("axis {n} has over {MOST_CELLS_ACROSS} cells"), WANTED));
        }
        let optional = |key: String| match (hdu.header.text(&key), hdu.number(&key)) {
            ("", _) => Ok(None),
            (_, Some(value)) if value.is_finite() => Ok(Some(value)),
            (text, _) => Err((format!("its {key} is `{text}`, not a number"), PLACE_IT)),
        };
        let needed = |key: String| {
            optional(key.clone())?.ok_or((format!("its header lacks {key}"), PLACE_IT))
        };
        let (first_centre_pc, step_pc) = if let Some(step_pc) = optional("STEP".into())? {
            let sun = needed(format!("SUN_POS{}", ["X", "Y", "Z"][source]))?;
            ((0.5 - sun) * step_pc, step_pc)
        } else {
            for key in (1..=3)
                .filter(|&m| m != n)
                .flat_map(|m| ["PC", "CD"].map(|k| format!("{k}{n}_{m}")))
            {
                if optional(key.clone())?.is_some_and(|value| value != 0.0) {
                    return Err((format!("its grid is rotated by {key}"), WANTED));
                }
            }
            let step = match optional(format!("CD{n}_{n}"))? {
                Some(step) => step,
                None => {
                    needed(format!("CDELT{n}"))? * optional(format!("PC{n}_{n}"))?.unwrap_or(1.0)
                }
            };
            let pc = match &*hdu.header.text(&format!("CUNIT{n}")).to_lowercase() {
                "pc" | "parsec" | "parsecs" => 1.0,
                "kpc" => 1000.0,
                "" => return Err((format!("its header lacks CUNIT{n}"), PLACE_IT)),
                other => return Err((format!("axis {n} is in `{other}`, not pc or kpc"), WANTED)),
            };
            let (pixel, value) = (needed(format!("CRPIX{n}"))?, needed(format!("CRVAL{n}"))?);
            (pc * (value + (1.0 - pixel) * step), pc * step)
        };
        Ok(Self { source, cells: cells as u32, first_centre_pc, step_pc })
    }
}

/// The V magnitudes per parsec of the header's unit.
fn unit(hdu: &Hdu) -> Result<f64, Refusal> {
    const STATE_IT: &str =
        "If it is extinction, give the V mag/pc of a value of 1 to --mag-per-pc.";
    let texts = ["BUNIT", "UNIT", "CUNIT"].map(|key| hdu.header.text(key));
    let Some(text) = texts.into_iter().find(|text| !text.is_empty()) else {
        return Err(("its header gives no unit for its values".into(), STATE_IT));
    };
    let plain = text.to_lowercase().replace("parsec", "pc").replace([' ', '.', '^', '*', '_'], "");
    let plain = plain.strip_suffix("-1").unwrap_or(&plain).replace('/', "");
    let (amount, length_pc) = match plain.strip_suffix("kpc") {
        Some(amount) => (Some(amount), 1000.0),
        None => (plain.strip_suffix("pc"), 1.0),
    };
    let is_per_length = text.contains('/') || text.contains("-1");
    match amount.filter(|_| is_per_length) {
        _ if plain.starts_with("eofzhang") => Ok(MAG_PER_ZGR_E),
        Some("mag" | "av" | "a0" | "a0(550nm)") => Ok(1.0 / length_pc),
        Some("mmag") => Ok(1e-3 / length_pc),
        Some("nanomag" | "nmag") => Ok(1e-9 / length_pc),
        _ => Err((
            format!("its values are in `{text}`, which is no known unit of extinction"),
            STATE_IT,
        )),
    }
}
