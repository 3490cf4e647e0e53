//! Whether a world keeps air, how warm it is, and so what kind of world it is.

use super::bulk::{Bulk, Makeup};
use crate::universe::appearance::WorldKind;
use crate::universe::dice::Dice;

/// A black ball at Earth's distance from the Sun.
const BLACK_AT_EARTH_K: f64 = 278.3;
/// The Bond albedos assumed of bare rock, of air with its clouds, and of bare ice.
const ALBEDOS: [f64; 3] = [0.1, 0.3, 0.45];
/// Worlds keep air where light is weaker than the fourth power of their escape speed, on a line
/// that passes through Mars (the cosmic shoreline; Zahnle & Catling 2017).
const MARS_ESCAPE_M_S: f64 = 5030.0;
const MARS_FLUX_EARTHS: f64 = 0.43;
/// Cooler stars flare, and strip air this many times as well.
const FLARING_BELOW_K: f64 = 3900.0;
const FLARE_STRIPPING: f64 = 3.0;
/// Nitrogen freezes out in the cold, and air is blown off in the heat.
const AIR_LASTS_K: std::ops::Range<f64> = 60.0..900.0;
/// The infrared optical depth of 1 bar, which warms Earth from 255 K to 288 K.
const GREENHOUSE_PER_BAR: f64 = 0.84;
/// Between these fluxes, weathering holds a wet world's carbon dioxide at what keeps it mild
/// (the habitable zone; Kopparapu et al. 2013).
const TEMPERATE_FLUX_EARTHS: std::ops::Range<f64> = 0.32..1.5;
const LIQUID_WATER_K: std::ops::Range<f64> = 268.0..345.0;
/// Bare ice sublimes away above this.
const BARE_ICE_BELOW_K: f64 = 160.0;
/// Past this mean temperature the ground at noon is molten.
const MOLTEN_FROM_K: f64 = 1000.0;

/// What warms a world.
#[derive(Clone, Copy, Debug)]
pub struct Warmth {
    /// Its star's light, over the Sun's at Earth.
    pub flux_earths: f64,
    pub star_k: f64,
    /// The equilibrium temperature, if one is published.
    pub published_k: Option<f64>,
    /// Whether a giant's tides melt it, as they do Io.
    pub is_kneaded: bool,
}

/// A world's kind, mean temperature and air.
#[derive(Clone, Copy, Debug)]
pub struct Climate {
    pub kind: WorldKind,
    pub temperature_k: f64,
    /// At the ground. It is 0 without air, and for a giant.
    pub pressure_bar: f64,
}

impl Warmth {
    fn equilibrium_k(&self, albedo: f64) -> f64 {
        let balanced_k = BLACK_AT_EARTH_K * (self.flux_earths * (1.0 - albedo)).sqrt().sqrt();
        self.published_k.unwrap_or(balanced_k)
    }
}

impl Climate {
    pub fn new(bulk: &Bulk, warmth: &Warmth, mut draw: Dice) -> Self {
        let [bare_k, airy_k, icy_k] = ALBEDOS.map(|albedo| warmth.equilibrium_k(albedo));
        let airless = |kind, temperature_k| Self { kind, temperature_k, pressure_bar: 0.0 };
        if bulk.makeup == Makeup::Gas {
            // The heat of its birth keeps a giant warm however far out it is.
            let own_k = 100.0 * libm::pow(bulk.mass_earths / 318.0, 0.25);
            let sum = [airy_k, own_k].map(|kelvin| libm::pow(kelvin, 4.0)).iter().sum::<f64>();
            return airless(WorldKind::Giant, warmth.published_k.unwrap_or(sum.sqrt().sqrt()));
        }
        if bare_k > MOLTEN_FROM_K || warmth.is_kneaded {
            return airless(WorldKind::Lava, bare_k);
        }
        let is_wet = draw.chance(0.65) || bulk.makeup == Makeup::Ice;
        let pressure_bar = pressure_bar(bulk, warmth, &mut draw);
        if pressure_bar == 0.0 || !AIR_LASTS_K.contains(&airy_k) {
            return match bulk.makeup == Makeup::Ice && icy_k < BARE_ICE_BELOW_K {
                true => airless(WorldKind::Ice, icy_k),
                false => airless(WorldKind::Rock, bare_k),
            };
        }
        let depth = GREENHOUSE_PER_BAR * libm::pow(pressure_bar, 0.8);
        let holds_seas = is_wet && pressure_bar > 0.25;
        let temperature_k = match holds_seas && TEMPERATE_FLUX_EARTHS.contains(&warmth.flux_earths)
        {
            true => draw.between(274.0, 300.0).max(airy_k + 15.0),
            false => airy_k * (1.0 + 0.75 * depth).sqrt().sqrt(),
        };
        let kind = match temperature_k {
            _ if holds_seas && LIQUID_WATER_K.contains(&temperature_k) => WorldKind::Ocean,
            _ if is_wet && temperature_k < LIQUID_WATER_K.start => WorldKind::Ice,
            _ => WorldKind::Desert,
        };
        Self { kind, temperature_k, pressure_bar }
    }

    /// What such air is likely to be made of.
    pub fn gases(&self) -> Option<&'static str> {
        match self.kind {
            WorldKind::Giant => Some("Hydrogen and helium"),
            _ if self.pressure_bar == 0.0 => None,
            WorldKind::Ocean => Some("nitrogen and water vapour"),
            _ if self.temperature_k < 150.0 => Some("nitrogen and methane"),
            _ => Some("carbon dioxide and nitrogen"),
        }
    }

    /// Its kind in words, as a planet or as a moon.
    pub fn title(&self, bulk: &Bulk, is_moon: bool) -> String {
        let is_hot = self.temperature_k > 800.0;
        let sort = match (self.kind, bulk.radius_earths) {
            (WorldKind::Giant, ..3.3) => return "Sub-Neptune".to_owned(),
            (WorldKind::Giant, ..6.5) if self.temperature_k < 150.0 => {
                return "Ice giant".to_owned();
            }
            (WorldKind::Giant, ..6.5) if is_hot => return "Hot Neptune".to_owned(),
            (WorldKind::Giant, ..6.5) => return "Warm Neptune".to_owned(),
            (WorldKind::Giant, _) if is_hot => return "Hot Jupiter".to_owned(),
            (WorldKind::Giant, _) => return "Gas giant".to_owned(),
            (WorldKind::Rock, _) => "Airless rocky",
            (WorldKind::Desert, _) => "Desert",
            (WorldKind::Ice, _) => "Ice",
            (WorldKind::Ocean, _) => "Ocean",
            (WorldKind::Lava, _) => "Lava",
        };
        format!("{sort} {}", if is_moon { "moon" } else { "world" })
    }
}

/// The air that a solid world has kept, if it is warm enough to be air.
fn pressure_bar(bulk: &Bulk, warmth: &Warmth, draw: &mut Dice) -> f64 {
    /// Impacts strip some worlds that light would not.
    const STRIPPED_SHARE: f64 = 0.15;
    let stripping = if warmth.star_k < FLARING_BELOW_K { FLARE_STRIPPING } else { 1.0 };
    let grip = libm::pow(bulk.escape_m_s() / MARS_ESCAPE_M_S, 4.0) * MARS_FLUX_EARTHS
        / (warmth.flux_earths * stripping);
    // Of the Solar System's moons only the largest have air, however cold the rest are.
    if grip < draw.log_between(0.6, 2.5) || bulk.mass_earths < 0.02 || draw.chance(STRIPPED_SHARE) {
        return 0.0;
    }
    let usual_bar = bulk.mass_earths.sqrt() * libm::pow((grip / 5.0).min(1.0), 1.5);
    (1.2 * usual_bar * libm::exp10(0.3 * draw.normal())).clamp(0.005, 8.0)
}
