//! The star that planets form around.

use glam::DVec3;
use sofars::consts::DJY;
use starlens_engine::photometry::{METRES_PER_AU, METRES_PER_PC};
use starlens_engine::stars::{SUN_K, SUN_RADIUS_M, Tint, distance_modulus};

use super::Neighbourhood;
use crate::universe::frames::SUN_PC;
use crate::universe::physics::{EARTH_KG, SUN_KG};
use crate::universe::stars::{Distance, StarFacts, star_radius_m};

/// A real star brighter than this has been watched for the pull of planets.
const SURVEYED_TO_V: f64 = 8.0;
/// Those surveys find a planet that moves its star this fast, and goes round within this long.
const SURVEYED_M_S: f64 = 2.0;
const SURVEYED_YEARS: f64 = 25.0;
/// Earth moves the Sun this fast.
const EARTH_PULL_M_S: f64 = 0.0895;
/// An orbit lasts if it is within about this share of a companion star's distance, where that
/// companion's own orbit is moderately eccentric (Holman & Wiegert 1999).
const LASTING_SHARE: f64 = 0.2;
/// No planet is generated beyond this distance, for a star of the Sun's mass.
const DISK_EDGE_AU: f64 = 48.0;
/// Where ice could condense in the Sun's nebula (Hayashi 1981).
const SUN_SNOW_LINE_AU: f64 = 2.7;
const WHITE_DWARF_BELOW_SUNS: f64 = 0.03;

/// A star, in the Sun's units. No field's dust changes it, and no instant.
#[derive(Clone, Debug)]
pub struct Host {
    pub mass_suns: f64,
    pub radius_suns: f64,
    pub temperature_k: f64,
    /// Over all wavelengths.
    pub luminosity_suns: f64,
    /// The direction that we see it from.
    pub to_sun: DVec3,
    companion_au: f64,
    is_surveyed: bool,
}

impl Host {
    pub fn new(star: &StarFacts, around: &Neighbourhood<'_>) -> Self {
        let by_light_m =
            star_radius_m(Tint::from_kelvin(star.temperature_k), star.nominal_absolute_v);
        let radius_suns =
            around.known.and_then(|it| it.radius_suns).unwrap_or(by_light_m / SUN_RADIUS_M);
        let temperature_k =
            around.known.and_then(|it| it.temperature_k).unwrap_or(star.temperature_k);
        let luminosity_suns = radius_suns * radius_suns * libm::pow(temperature_k / SUN_K, 4.0);
        let mass_suns = (around.known.and_then(|it| it.mass_suns))
            .unwrap_or_else(|| mass_suns(luminosity_suns, radius_suns, temperature_k));
        let (to_sun, distance_pc) = (SUN_PC - star.start_pc).normalize_and_length();
        Self {
            mass_suns,
            radius_suns,
            temperature_k,
            luminosity_suns,
            to_sun,
            companion_au: around.companion_pc * METRES_PER_PC / METRES_PER_AU,
            is_surveyed: star.distance != Distance::Generated
                && star.nominal_absolute_v + distance_modulus(distance_pc) < SURVEYED_TO_V,
        }
    }

    pub fn mass_earths(&self) -> f64 {
        self.mass_suns * SUN_KG / EARTH_KG
    }

    pub fn radius_au(&self) -> f64 {
        self.radius_suns * SUN_RADIUS_M / METRES_PER_AU
    }

    /// Its light at a distance, over the Sun's at Earth.
    pub fn flux_earths(&self, distance_au: f64) -> f64 {
        self.luminosity_suns / (distance_au * distance_au)
    }

    pub fn snow_line_au(&self) -> f64 {
        SUN_SNOW_LINE_AU * self.luminosity_suns.sqrt()
    }

    /// Whether rings of ice would last at a distance.
    pub fn keeps_icy_rings(&self, distance_au: f64) -> bool {
        distance_au > 0.7 * self.snow_line_au()
    }

    /// No planet is generated nearer: it would be torn apart, swallowed or boiled away.
    pub fn inner_edge_au(&self) -> f64 {
        let by_tides_au = 0.012 * libm::cbrt(self.mass_suns);
        by_tides_au.max(3.5 * self.radius_au()).max(0.022 * self.luminosity_suns.sqrt())
    }

    /// No planet is generated farther, if its disk had this share of the greatest reach.
    pub fn outer_edge_au(&self, reach: f64) -> f64 {
        let disk_au = (reach * DISK_EDGE_AU * self.mass_suns).max(40.0 * self.inner_edge_au());
        disk_au.min(LASTING_SHARE * self.companion_au)
    }

    /// Kepler's third law, for a planet of this mass.
    pub fn period_days(&self, semi_major_au: f64, mass_earths: f64) -> f64 {
        DJY * (semi_major_au * semi_major_au * semi_major_au / self.pair_suns(mass_earths)).sqrt()
    }

    /// The inverse of [`Self::period_days`].
    pub fn semi_major_au(&self, period_days: f64, mass_earths: f64) -> f64 {
        libm::cbrt(period_days * period_days / (DJY * DJY) * self.pair_suns(mass_earths))
    }

    /// The heaviest planet that could be at a distance without our having found it.
    pub fn most_unseen_earths(&self, distance_au: f64) -> f64 {
        match self.is_surveyed && self.period_days(distance_au, 0.0) < SURVEYED_YEARS * DJY {
            true => SURVEYED_M_S / EARTH_PULL_M_S * (distance_au * self.mass_suns).sqrt(),
            false => f64::INFINITY,
        }
    }

    /// Its spectral class and stage of life, in words.
    pub fn kind(&self) -> String {
        const CLASSES: [(f64, &str); 6] = [
            (30_000.0, "O"),
            (10_000.0, "B"),
            (7_300.0, "A"),
            (6_000.0, "F"),
            (5_300.0, "G"),
            (3_900.0, "K"),
        ];
        let hotter = CLASSES.into_iter().find(|&(least_k, _)| self.temperature_k >= least_k);
        let class = hotter.map_or("M", |(_, class)| class);
        let stage = match swelling(self.radius_suns, self.temperature_k) {
            _ if self.radius_suns < WHITE_DWARF_BELOW_SUNS => return "White dwarf".to_owned(),
            ..2.0 if class == "M" => return "Red dwarf".to_owned(),
            ..2.0 => "main-sequence star",
            _ if self.luminosity_suns > 15_000.0 => "supergiant",
            ..4.0 => "subgiant",
            _ => "giant",
        };
        format!("{class}-type {stage}")
    }

    fn pair_suns(&self, mass_earths: f64) -> f64 {
        self.mass_suns + mass_earths * EARTH_KG / SUN_KG
    }
}

/// A star's radius over that of the main sequence at its temperature, roughly.
fn swelling(radius_suns: f64, temperature_k: f64) -> f64 {
    radius_suns / libm::pow(temperature_k / SUN_K, 1.2)
}

/// The usual power laws between mass and luminosity. A giant outshines its mass.
fn mass_suns(luminosity_suns: f64, radius_suns: f64, temperature_k: f64) -> f64 {
    const WHITE_DWARF_SUNS: f64 = 0.6;
    const LEAST_BURNING_SUNS: f64 = 0.08;
    let on_main_sequence = match luminosity_suns {
        ..0.033 => libm::pow(luminosity_suns / 0.23, 1.0 / 2.3),
        ..16.0 => libm::pow(luminosity_suns, 1.0 / 4.0),
        _ => libm::pow(luminosity_suns / 1.4, 1.0 / 3.5),
    };
    match swelling(radius_suns, temperature_k) {
        _ if radius_suns < WHITE_DWARF_BELOW_SUNS => WHITE_DWARF_SUNS,
        ..4.0 => on_main_sequence.max(LEAST_BURNING_SUNS),
        _ => on_main_sequence.min(0.37 * libm::pow(luminosity_suns, 0.31)).max(0.9),
    }
}
