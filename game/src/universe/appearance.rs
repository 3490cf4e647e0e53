//! How each kind of invented world looks, from a seed and a few physical figures.

use glam::DVec3;
use starlens_engine::photometry::REC709_LUMINANCE;
use starlens_engine::scene::bodies::{Air, Bands, Gas, Haze, Ozone, RingZone, Rings, Surface};
use starlens_engine::scene::terrain::{Fill, Palette, Sea, Terrain};

use super::dice::Dice;

const EARTH_GRAVITY_M_S2: f64 = 9.81;
const EARTH_TEMPERATURE_K: f64 = 288.0;
const FREEZING_K: f64 = 273.0;
/// Thinner air shows nothing, and wears nothing down.
const THINNEST_AIR_BAR: f64 = 1e-3;
/// Earth's Rayleigh optical depth, as `data/bodies/planets.toml` has it.
const EARTH_GAS_DEPTH: DVec3 = DVec3::new(0.053, 0.103, 0.235);

type Rgb = [f64; 3];

/// Lowland, highland and rock. All are albedos in linear Rec.709.
const ROCKS: [[Rgb; 3]; 5] = [
    [[0.085, 0.083, 0.085], [0.19, 0.18, 0.165], [0.24, 0.235, 0.225]],
    [[0.11, 0.085, 0.07], [0.24, 0.185, 0.135], [0.15, 0.135, 0.125]],
    [[0.07, 0.075, 0.09], [0.2, 0.17, 0.13], [0.22, 0.21, 0.2]],
    [[0.2, 0.115, 0.075], [0.23, 0.19, 0.155], [0.11, 0.095, 0.09]],
    [[0.13, 0.12, 0.095], [0.29, 0.255, 0.18], [0.14, 0.125, 0.11]],
];
const DESERTS: [[Rgb; 3]; 4] = [
    [[0.5, 0.31, 0.15], [0.27, 0.15, 0.085], [0.24, 0.125, 0.075]],
    [[0.42, 0.19, 0.08], [0.17, 0.105, 0.075], [0.21, 0.105, 0.065]],
    [[0.53, 0.43, 0.28], [0.27, 0.19, 0.125], [0.22, 0.16, 0.125]],
    [[0.45, 0.32, 0.12], [0.15, 0.12, 0.09], [0.26, 0.16, 0.09]],
];
const ICES: [[Rgb; 3]; 4] = [
    [[0.56, 0.5, 0.43], [0.7, 0.74, 0.78], [0.36, 0.2, 0.11]],
    [[0.5, 0.65, 0.78], [0.78, 0.81, 0.84], [0.17, 0.36, 0.5]],
    [[0.76, 0.73, 0.68], [0.4, 0.27, 0.18], [0.42, 0.5, 0.58]],
    [[0.28, 0.27, 0.27], [0.58, 0.62, 0.66], [0.62, 0.72, 0.8]],
];
const SHORES: [[Rgb; 3]; 2] = [
    [[0.42, 0.31, 0.18], [0.2, 0.145, 0.09], [0.17, 0.155, 0.14]],
    [[0.38, 0.23, 0.12], [0.17, 0.115, 0.08], [0.13, 0.115, 0.11]],
];
const BASALTS: [[Rgb; 3]; 2] = [
    [[0.04, 0.036, 0.034], [0.1, 0.07, 0.05], [0.06, 0.052, 0.05]],
    [[0.05, 0.04, 0.035], [0.26, 0.19, 0.06], [0.08, 0.055, 0.045]],
];
const PLANTS: [Rgb; 5] = [
    [0.035, 0.07, 0.018],
    [0.028, 0.06, 0.025],
    [0.06, 0.08, 0.018],
    [0.022, 0.062, 0.042],
    [0.095, 0.035, 0.028],
];
/// Zone, belt, storm and pole, below each temperature: methane haze, ammonia cloud, water cloud,
/// clear air and alkali metals, after the classes of Sudarsky, Burrows and Pinto (2000).
const GIANTS: [(f64, [Rgb; 4]); 6] = [
    (70.0, [[0.33, 0.56, 0.76], [0.14, 0.32, 0.64], [0.07, 0.17, 0.45], [0.3, 0.52, 0.64]]),
    (105.0, [[0.78, 0.69, 0.5], [0.56, 0.41, 0.23], [0.82, 0.78, 0.68], [0.33, 0.38, 0.4]]),
    (170.0, [[0.8, 0.75, 0.65], [0.42, 0.24, 0.13], [0.6, 0.24, 0.11], [0.27, 0.26, 0.27]]),
    (350.0, [[0.85, 0.85, 0.83], [0.36, 0.46, 0.58], [0.7, 0.55, 0.4], [0.3, 0.38, 0.5]]),
    (900.0, [[0.2, 0.36, 0.58], [0.05, 0.13, 0.36], [0.55, 0.62, 0.7], [0.06, 0.12, 0.24]]),
    (f64::MAX, [[0.26, 0.17, 0.13], [0.08, 0.045, 0.06], [0.36, 0.15, 0.06], [0.05, 0.05, 0.08]]),
];

/// What a world is made of, as far as the eye can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorldKind {
    /// Cratered stone.
    Rock,
    /// Dunes, mesas and gullies.
    Desert,
    /// Fractured ice.
    Ice,
    /// Seas, continents and clouds.
    Ocean,
    /// Basalt and molten seas.
    Lava,
    /// Banded cloud, with no ground.
    Giant,
}

/// The figures that a world's look follows from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physique {
    /// Decides whatever the rest leave open.
    pub seed: u64,
    /// At the equator.
    pub radius_km: f64,
    /// At the ground.
    pub gravity_m_s2: f64,
    /// The mean at the ground, or at a giant's cloud tops.
    pub temperature_k: f64,
    /// At the ground; 0 without air.
    pub pressure_bar: f64,
}

/// A number from a range, drawn by name so that adding a draw leaves the others as they were.
fn draw(seed: u64, name: &str, low: f64, high: f64) -> f64 {
    Dice::new(seed).fork(name).between(low, high)
}

fn pick<T: Copy>(seed: u64, name: &str, choices: &[T]) -> T {
    choices[draw(seed, name, 0.0, choices.len() as f64) as usize]
}

/// One set of colours, leaning a little toward another.
fn tinged<const N: usize>(seed: u64, main: [Rgb; N], other: [Rgb; N]) -> [DVec3; N] {
    let share = draw(seed, "blend", 0.0, 0.3);
    std::array::from_fn(|index| DVec3::from(main[index]).lerp(other[index].into(), share))
}

impl WorldKind {
    /// Its ground or cloud tops.
    pub fn surface(self, physique: &Physique) -> Surface {
        let seed = physique.seed;
        let Some(terrain) = self.terrain(physique) else {
            let bands = bands(physique);
            let mean = bands.zone.lerp(bands.belt, 0.45).lerp(bands.pole, 0.1);
            return Surface { bands: Some(bands), grain: 0.25, ..reflecting(mean, 0.1) };
        };
        let cloud_cover = match self {
            _ if physique.pressure_bar < 0.05 => 0.0,
            Self::Ocean => draw(seed, "clouds", 0.3, 0.55),
            Self::Desert | Self::Ice => draw(seed, "clouds", -0.1, 0.22).max(0.0),
            _ => 0.0,
        };
        let land = terrain.palette.map_or(DVec3::ONE, |palette| {
            palette.lowland.midpoint(palette.highland).lerp(palette.plants, palette.plant_cover)
        });
        let ground = land.lerp(DVec3::splat(0.035), terrain.sea.map_or(0.0, |sea| sea.cover));
        let air = self.air(physique);
        let veil = air.map_or(DVec3::ZERO, |air| {
            let depth = air.gas.scattering_per_km * air.gas.scale_height_km;
            depth / (depth + 1.2)
        });
        let mean = ground.lerp(DVec3::splat(0.75), 0.7 * cloud_cover) * (1.0 - veil) + veil;
        let flatness = if air.is_some() { 0.15 } else { 0.5 };
        Surface { terrain: Some(terrain), cloud_cover, ..reflecting(mean, flatness) }
    }

    /// Its air, or the haze above a giant's clouds.
    pub fn air(self, physique: &Physique) -> Option<Air> {
        let Physique { radius_km, gravity_m_s2, temperature_k, pressure_bar, .. } = *physique;
        let (seed, lightness) = (physique.seed, EARTH_GRAVITY_M_S2 / gravity_m_s2);
        // Hydrogen stands thirteen times as tall as nitrogen.
        let (column, tallness) = match self {
            Self::Giant => (0.35, 13.0),
            _ if pressure_bar < THINNEST_AIR_BAR => return None,
            // Deeper air is drawn thinner than it is, as it would hide the ground.
            _ => (3.0 / (1.0 + 2.0 / (pressure_bar * lightness)), 1.0),
        };
        let scale_height_km = (8.0 * tallness * lightness * temperature_k / EARTH_TEMPERATURE_K)
            .clamp(4.0, 500.0)
            .min(radius_km / 100.0)
            .max(0.1);
        // The haze's optical depth, its share of the gas's height, and the share that it absorbs.
        let (depth, height, absorbed) = match self {
            Self::Desert => (draw(seed, "haze", 0.03, 0.2), 0.5, [0.04, 0.14, 0.34]),
            Self::Lava => (draw(seed, "haze", 0.05, 0.2), 0.4, [0.25, 0.36, 0.5]),
            Self::Ocean => (draw(seed, "haze", 0.03, 0.08), 0.2, [0.08; 3]),
            _ => (draw(seed, "haze", 0.01, 0.04), 0.4, [0.05; 3]),
        };
        let haze_height_km = scale_height_km * height;
        let haze_per_km = (depth * (column * 50.0).min(1.0) / haze_height_km).min(1.0);
        let has_ozone = f64::from(self == Self::Ocean);
        Some(Air {
            height_km: 12.0 * scale_height_km,
            ground_albedo: if matches!(self, Self::Ice | Self::Giant) { 0.5 } else { 0.2 },
            cloud_height_km: (0.7 * scale_height_km).max(6.0).min(6.0 * scale_height_km),
            airglow_cd_m2: DVec3::new(0.65e-4, 0.85e-4, 0.7e-4) * column.min(1.0),
            umbra_light: DVec3::new(1.5e-4, 0.4e-4, 0.12e-4),
            gas: Gas {
                scattering_per_km: (EARTH_GAS_DEPTH * column / scale_height_km).min(DVec3::ONE),
                scale_height_km,
            },
            haze: Haze {
                scattering_per_km: haze_per_km * (1.0 - DVec3::from(absorbed)),
                absorption_per_km: haze_per_km * DVec3::from(absorbed),
                scale_height_km: haze_height_km,
                anisotropy: DVec3::splat(0.7),
            },
            ozone: Ozone {
                absorption_per_km: DVec3::new(0.016, 0.0136, 0.0006) * has_ozone / scale_height_km,
                height_km: 3.0 * scale_height_km,
                half_width_km: 2.0 * scale_height_km,
            },
        })
    }

    fn terrain(self, physique: &Physique) -> Option<Terrain> {
        let seed = physique.seed;
        let between = |name, low, high| draw(seed, name, low, high);
        let has_weather = physique.pressure_bar > 0.05;
        let palette = |sets: &[[Rgb; 3]]| {
            let [lowland, highland, rock] =
                tinged(seed, pick(seed, "colours", sets), pick(seed, "tinge", sets));
            let (plants, plant_cover, snow_line_km) = (DVec3::ZERO, 0.0, None);
            Palette { lowland, highland, rock, plants, plant_cover, snow_line_km }
        };
        // Air cools by 6.5 K for each kilometre, and the equator is 15 K warmer than the mean.
        let snow_line_km = ((physique.temperature_k + 15.0 - FREEZING_K) / 6.5).clamp(-5.0, 50.0);
        // Weak gravity lets mountains stand taller.
        let mountains_km = (between("mountains", 2.6, 4.0)
            * libm::pow(EARTH_GRAVITY_M_S2 / physique.gravity_m_s2, 0.2))
        .min(0.025 * physique.radius_km)
        .min(8.0);
        let common = Terrain {
            seed: Dice::new(seed).bits() as u32,
            continents_km: 0.5 * mountains_km,
            mountains_km,
            range_km: Some(mountains_km * between("range", 8.0, 11.0)),
            ruggedness: between("ruggedness", 0.35, 0.65),
            stones: between("stones", 0.4, 0.9),
            ..Terrain::default()
        };
        let widest_crater_km = Some(physique.radius_km * between("basins", 0.15, 0.4));
        Some(match self {
            Self::Giant => return None,
            Self::Rock => Terrain {
                erosion: between("erosion", 0.5, 0.9),
                craters: between("craters", 0.6, 1.0) * if has_weather { 0.3 } else { 1.0 },
                widest_crater_km,
                palette: Some(palette(&ROCKS)),
                ..common
            },
            Self::Desert => Terrain {
                erosion: between("erosion", 0.7, 1.0),
                terraces: between("terraces", 0.3, 0.9),
                dunes: between("dunes", 0.5, 1.0),
                craters: if has_weather { 0.0 } else { 0.3 },
                widest_crater_km,
                palette: Some(Palette {
                    snow_line_km: Some(snow_line_km.max(3.0) + 4.0),
                    ..palette(&DESERTS)
                }),
                ..common
            },
            Self::Ice => Terrain {
                ruggedness: between("ruggedness", 0.15, 0.45),
                erosion: between("erosion", 0.4, 0.8),
                craters: if has_weather { 0.0 } else { between("craters", 0.05, 0.6) },
                widest_crater_km: widest_crater_km.map(|km| 0.5 * km),
                cracks: between("cracks", 0.4, 1.0),
                stones: 0.3,
                palette: Some(palette(&ICES)),
                ..common
            },
            Self::Ocean => Terrain {
                erosion: 1.0,
                terraces: between("terraces", 0.0, 0.3),
                stones: 0.2,
                sea: Some(Sea { fill: Fill::Water, cover: between("sea", 0.45, 0.78) }),
                palette: Some(Palette {
                    plants: pick(seed, "plants", &PLANTS).into(),
                    plant_cover: between("plant cover", 0.5, 0.85),
                    snow_line_km: Some(snow_line_km.max(2.0)),
                    ..palette(&SHORES)
                }),
                ..common
            },
            Self::Lava => Terrain {
                erosion: 0.7,
                terraces: between("terraces", 0.2, 0.6),
                sea: Some(Sea { fill: Fill::Lava, cover: between("sea", 0.2, 0.5) }),
                palette: Some(palette(&BASALTS)),
                ..common
            },
        })
    }
}

/// A surface of true colours whose mean albedo is `mean`.
fn reflecting(mean: DVec3, flatness: f64) -> Surface {
    // A matte ball's geometric albedo is two thirds of its ground's, and a dusty one's is all of it.
    let albedo = mean.dot(REC709_LUMINANCE) * (2.0 + flatness) / 3.0;
    Surface { albedo, colour: mean, true_colour: true, flatness, ..Surface::default() }
}

fn bands(physique: &Physique) -> Bands {
    let seed = physique.seed;
    let class = GIANTS.partition_point(|(below_k, _)| *below_k <= physique.temperature_k);
    let own = GIANTS[class.min(GIANTS.len() - 1)].1;
    let [zone, belt, storm, pole] = tinged(seed, own, pick(seed, "tinge", &GIANTS).1);
    Bands {
        seed: Dice::new(seed).bits() as u32,
        belts: draw(seed, "belts", 5.0, 12.0),
        turbulence: draw(seed, "turbulence", 0.35, 1.0),
        zone,
        belt,
        storm,
        pole,
    }
}

/// Rings of ice or of dust between two radii, with a faint inner edge and a few gaps.
pub fn rings(seed: u64, [inner_km, outer_km]: [f64; 2], is_icy: bool) -> Rings {
    let mut dice = Dice::new(seed).fork("rings");
    let count = dice.between(9.0, 19.0).floor();
    let mut from = 0.0;
    let zone = |zone: u32| {
        let to = (f64::from(zone) + dice.between(0.3, 1.0)) / count;
        let gap = dice.between(-1.0, 0.5).max(0.0) * (to - from);
        let body = 0.05 + 12.0 * from * from * (1.0 - from) * dice.between(0.15, 1.4);
        let shares = [std::mem::replace(&mut from, to) + gap, to];
        RingZone {
            radii_km: shares.map(|share| inner_km + (outer_km - inner_km) * share),
            depth: [(); 2].map(|()| body * dice.between(0.6, 1.4)),
            albedo: dice.between(0.35, 0.6) * if is_icy { 1.0 } else { 0.4 },
        }
    };
    let redness = draw(seed, "ring colour", 0.0, 0.25) + if is_icy { 0.0 } else { 0.15 };
    let colour = DVec3::new(1.0 + redness, 1.0 - 0.15 * redness, 1.0 - 1.4 * redness);
    Rings { colour, zones: (0..count as u32).map(zone).collect() }
}
