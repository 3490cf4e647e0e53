//! How large a world of a given mass is, and what it is made of.

use crate::universe::physics::{EARTH_KG, GRAVITATION_M3_KG_S2};

/// Earth's nominal equatorial radius (IAU 2015 B3), which is the unit of published radii.
const EARTH_RADIUS_M: f64 = 6.378_1e6;
const JUPITER_EARTHS: f64 = 317.8;
/// Larger planets have deep envelopes of gas (the radius valley; Fulton et al. 2017).
const LARGEST_SOLID_EARTHS: f64 = 1.7;
/// A planet of unknown size is taken to be solid up to this mass.
pub const HEAVIEST_SOLID_EARTHS: f64 = 6.0;
/// Earth's density over that of rock which is not compressed.
const COMPRESSION: f64 = 5.51 / 3.0;
/// Half ice makes a world this much wider, as it does Ganymede.
const ICE_SWELLING: f64 = 1.22;

/// What most of a world's volume is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Makeup {
    Rock,
    Ice,
    Gas,
}

/// A world's mass and mean radius, in Earth's.
#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    pub makeup: Makeup,
    pub mass_earths: f64,
    pub radius_earths: f64,
}

impl Bulk {
    /// Power laws through the Solar System's bodies. Strong light, in Earth's, puffs a giant up.
    pub fn of_mass(makeup: Makeup, mass_earths: f64, flux_earths: f64) -> Self {
        let rock = libm::pow(mass_earths, 0.28).min(libm::cbrt(mass_earths * COMPRESSION));
        let radius_earths = match makeup {
            Makeup::Rock => rock,
            Makeup::Ice => rock * ICE_SWELLING,
            Makeup::Gas => {
                let degenerate = 11.0 * libm::pow(mass_earths / JUPITER_EARTHS, -0.02);
                let puffing = (libm::log10(flux_earths / 150.0) / 1.3).clamp(0.0, 1.0);
                let light = 0.9 * libm::pow(mass_earths, 0.52);
                light.min(degenerate * (1.0 + 0.45 * puffing)).max(LARGEST_SOLID_EARTHS)
            }
        };
        Self { makeup, mass_earths, radius_earths }
    }

    /// A world of a measured radius, with its mass if that is known too.
    pub fn of_radius(radius_earths: f64, mass_earths: Option<f64>) -> Self {
        let (makeup, usual_earths) = match radius_earths {
            ..LARGEST_SOLID_EARTHS => (Makeup::Rock, libm::pow(radius_earths, 1.0 / 0.28)),
            _ => (Makeup::Gas, libm::pow(radius_earths / 0.9, 1.0 / 0.52).min(JUPITER_EARTHS)),
        };
        Self { makeup, mass_earths: mass_earths.unwrap_or(usual_earths), radius_earths }
    }

    pub fn mass_kg(&self) -> f64 {
        self.mass_earths * EARTH_KG
    }

    pub fn radius_m(&self) -> f64 {
        self.radius_earths * EARTH_RADIUS_M
    }

    /// The constant of gravitation times its mass.
    pub fn pull_m3_s2(&self) -> f64 {
        GRAVITATION_M3_KG_S2 * self.mass_kg()
    }

    pub fn gravity_m_s2(&self) -> f64 {
        self.pull_m3_s2() / (self.radius_m() * self.radius_m())
    }

    pub fn escape_m_s(&self) -> f64 {
        (2.0 * self.pull_m3_s2() / self.radius_m()).sqrt()
    }

    /// The period of an orbit about it.
    pub fn period_s(&self, semi_major_m: f64) -> f64 {
        std::f64::consts::TAU * semi_major_m * (semi_major_m / self.pull_m3_s2()).sqrt()
    }
}
