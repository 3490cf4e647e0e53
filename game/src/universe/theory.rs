//! Planetary and lunar theories, made cheap enough to ask many times a frame.

use std::sync::{Mutex, PoisonError};

use glam::DVec3;
use sofars::consts::DJ00;
use starlens_engine::photometry::METRES_PER_AU;
use vsop87::RectangularCoordinates;

use super::frames::{world_from_ecliptic, world_from_icrf};

/// Enough for the present, and for the two days past that light time can reach.
const KEPT_KNOTS: usize = 16;

/// A VSOP87A series of thousands of terms.
pub type Series = fn(f64) -> RectangularCoordinates;

/// A planet's path: cubics through the series' values at evenly spaced knots.
///
/// The knots depend on the date alone, so what is remembered never changes an answer.
#[derive(Debug, Default)]
pub struct Knots(Mutex<[Option<(i64, DVec3)>; KEPT_KNOTS]>);

impl Clone for Knots {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Knots {
    /// The step from the Sun to the planet, `days` after J2000.
    pub fn planet_m(&self, series: Series, spacing_days: f64, days: f64) -> DVec3 {
        let index = (days / spacing_days).floor();
        let t = days / spacing_days - index;
        let lagrange = [
            -t * (t - 1.0) * (t - 2.0) / 6.0,
            (t + 1.0) * (t - 1.0) * (t - 2.0) / 2.0,
            -(t + 1.0) * t * (t - 2.0) / 2.0,
            (t + 1.0) * t * (t - 1.0) / 6.0,
        ];
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut knot = |index: i64| {
            let slot = &mut slots[index.rem_euclid(KEPT_KNOTS as i64) as usize];
            let kept = slot.filter(|(kept, _)| *kept == index);
            let knot =
                kept.unwrap_or_else(|| (index, exact_m(series, index as f64 * spacing_days)));
            *slot = Some(knot);
            knot.1
        };
        (index as i64 - 1..).zip(lagrange).map(|(index, weight)| knot(index) * weight).sum()
    }
}

fn exact_m(series: Series, days: f64) -> DVec3 {
    let RectangularCoordinates { x, y, z } = series(DJ00 + days);
    world_from_ecliptic(DVec3::new(x, y, z) * METRES_PER_AU)
}

/// The step from the Earth to the Moon, `days` after J2000 (Meeus 1998, through SOFA).
pub fn moon_m(days: f64) -> DVec3 {
    world_from_icrf(DVec3::from(sofars::eph::moon98(DJ00, days)[0]) * METRES_PER_AU)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knots_follow_the_fastest_planet_within_two_kilometres() {
        let (knots, mercury) = (Knots::default(), vsop87::vsop87a::mercury);
        for step in -130..130 {
            let days = f64::from(step) * 0.371;
            let error_m = knots.planet_m(mercury, 0.25, days).distance(exact_m(mercury, days));
            assert!(error_m < 2000.0, "{error_m} m on day {days}");
        }
    }
}
