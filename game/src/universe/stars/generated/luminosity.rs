//! How many stars of each brightness and colour a population has.

use starlens_engine::galaxy::{Population, PopulationKind};
use starlens_engine::photometry::SUN_ABSOLUTE_V;
use starlens_engine::stars::{BANDS, Kinds, Tint, brightest_in_band};

/// The abundance of a band that a population lacks.
const NIL: f64 = f64::NEG_INFINITY;

/// Bands from this one on are dwarfs, which add to a population's count but hardly to its light.
const FIRST_DWARF_BAND: usize = 16;

type Row = (f64, f64, [(f64, f64); 3]);

/// For each band: the temperatures of main-sequence stars and of giants, then for young, disk and
/// old populations log₁₀ of the relative abundance and the share of giants.
///
/// These are assumptions of the model. The disk follows the usual luminosity function of the solar
/// neighbourhood. An old population has nothing above its turn-off but the giant branch, the red
/// clump and a few blue horizontal-branch stars. A young one is still rich in O and B stars.
#[rustfmt::skip]
const TABLE: [Row; BANDS] = [
    (13_000.0, 3_600.0, [(3.6, 0.12), (NIL,  0.00), (NIL,  0.00)]), // M = −8
    (16_000.0, 3_600.0, [(4.25, 0.12), (1.5,  0.50), (NIL,  0.00)]),
    (22_000.0, 3_600.0, [(4.7, 0.10), (2.15, 0.50), (NIL,  0.00)]),
    (28_000.0, 3_650.0, [(5.0, 0.08), (2.7,  0.55), (NIL,  0.00)]),
    (27_000.0, 3_700.0, [(5.2, 0.05), (3.25, 0.60), (NIL,  0.00)]), // M = −4
    (23_000.0, 3_750.0, [(5.5, 0.03), (3.8,  0.60), (3.3,  1.00)]),
    (19_000.0, 3_850.0, [(5.8, 0.02), (4.4,  0.65), (4.7,  1.00)]),
    (14_500.0, 4_100.0, [(6.1, 0.02), (5.1,  0.60), (5.4,  1.00)]),
    (11_500.0, 4_450.0, [(6.3, 0.02), (5.8,  0.55), (5.9,  1.00)]), // M = 0
    ( 9_800.0, 4_750.0, [(6.5, 0.00), (6.6,  0.50), (6.5,  0.93)]),
    ( 8_300.0, 4_900.0, [(6.7, 0.00), (6.95, 0.15), (6.2,  0.97)]),
    ( 6_900.0, 5_100.0, [(6.9, 0.00), (7.25, 0.10), (6.5,  0.85)]),
    ( 6_200.0, 5_400.0, [(7.1, 0.00), (7.4,  0.05), (7.3,  0.30)]), // M = 4
    ( 5_650.0, 5_650.0, [(7.2, 0.00), (7.45, 0.00), (7.5,  0.00)]),
    ( 5_100.0, 5_100.0, [(7.3, 0.00), (7.5,  0.00), (7.55, 0.00)]),
    ( 4_600.0, 4_600.0, [(7.4, 0.00), (7.45, 0.00), (7.55, 0.00)]),
    ( 4_100.0, 4_100.0, [(7.6, 0.00), (7.6,  0.00), (7.6,  0.00)]), // M = 8
    ( 3_800.0, 3_800.0, [(7.7, 0.00), (7.65, 0.00), (7.7,  0.00)]),
    ( 3_550.0, 3_550.0, [(7.9, 0.00), (7.85, 0.00), (7.9,  0.00)]),
    ( 3_400.0, 3_400.0, [(8.0, 0.00), (8.0,  0.00), (8.1,  0.00)]),
    ( 3_250.0, 3_250.0, [(8.2, 0.00), (8.2,  0.00), (8.2,  0.00)]), // M = 12
    ( 3_150.0, 3_150.0, [(8.1, 0.00), (8.15, 0.00), (8.1,  0.00)]),
    ( 3_050.0, 3_050.0, [(8.0, 0.00), (8.05, 0.00), (8.0,  0.00)]),
    ( 2_950.0, 2_950.0, [(7.9, 0.00), (7.95, 0.00), (7.8,  0.00)]),
    ( 2_850.0, 2_850.0, [(7.7, 0.00), (7.8,  0.00), (7.6,  0.00)]), // M = 16
    ( 2_750.0, 2_750.0, [(7.5, 0.00), (7.6,  0.00), (7.4,  0.00)]),
];

/// One population's stars, band by band.
#[derive(Clone, Debug)]
pub struct LuminosityFunction {
    /// Stars in each band, per star of the field.
    pub stars: [f64; BANDS],
    /// Each band's share of the light.
    pub light: [f64; BANDS],
    /// Each band's colours.
    pub kinds: [Kinds; BANDS],
}

impl LuminosityFunction {
    /// Scales the luminous stars and the dwarfs apart, to give the population's count and its mean
    /// luminosity. Where no mixture gives both, the light is kept, because the glow must lose
    /// exactly what the points gain.
    pub fn new(population: &Population) -> Self {
        let column = match population.kind {
            PopulationKind::Young => 0,
            PopulationKind::Disk => 1,
            PopulationKind::Old => 2,
        };
        let mut stars = TABLE.map(|row| libm::exp10(row.2[column].0));
        let [luminous, dwarf] = [0..FIRST_DWARF_BAND, FIRST_DWARF_BAND..BANDS].map(|bands| {
            let count: f64 = stars[bands.clone()].iter().sum();
            stars[bands.clone()].iter_mut().for_each(|stars| *stars /= count);
            bands.map(|band| stars[band] * mean_luminosity_solar(band)).sum::<f64>()
        });
        let share = ((population.luminosity_solar - dwarf) / (luminous - dwarf)).clamp(0.0, 1.0);
        let mean_solar = dwarf + share * (luminous - dwarf);
        let mixed =
            |band: usize| stars[band] * if band < FIRST_DWARF_BAND { share } else { 1.0 - share };
        Self {
            stars: std::array::from_fn(|band| {
                mixed(band) * population.luminosity_solar / mean_solar
            }),
            light: std::array::from_fn(|band| {
                mixed(band) * mean_luminosity_solar(band) / mean_solar
            }),
            kinds: TABLE.map(|(dwarf_k, giant_k, columns)| Kinds {
                dwarf: Tint::from_kelvin(dwarf_k),
                giant: Tint::from_kelvin(giant_k),
                giants: (columns[column].1 * 255.0).round() as u8,
            }),
        }
    }
}

/// Magnitudes are uniform within a band.
fn mean_luminosity_solar(band: usize) -> f64 {
    let most = libm::exp10(0.4 * (SUN_ABSOLUTE_V - brightest_in_band(band)));
    most * (1.0 - libm::exp10(-0.4)) / (0.4 * std::f64::consts::LN_10)
}

#[cfg(test)]
mod tests {
    use starlens_engine::files::Assets;
    use starlens_engine::galaxy::{Field, FieldOptions};

    use super::*;

    #[test]
    fn any_population_keeps_its_light_and_the_usual_ones_their_count() {
        let field = Field::load(&Assets::shipped(), "v4", FieldOptions::default()).unwrap();
        for population in field.populations() {
            for scale in [1e-4, 1.0, 1e4] {
                let luminosity_solar = population.luminosity_solar * scale;
                let ours =
                    LuminosityFunction::new(&Population { luminosity_solar, ..population.clone() });
                let light: f64 = (0..BANDS).map(|b| ours.stars[b] * mean_luminosity_solar(b)).sum();
                assert!((light / luminosity_solar - 1.0).abs() < 1e-12);
                assert!((ours.light.iter().sum::<f64>() - 1.0).abs() < 1e-12);
                assert!(scale != 1.0 || (ours.stars.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            }
        }
    }
}
