//! Spiral arms: their centre lines, and the ridges that maps lay along them.

use super::record::{Arm, MapSource, Record, Spiral};
use super::{MOST_MAPS, ease};

/// An arm fades in and out over this much azimuth.
const TAPER_DEG: f64 = 15.0;
/// The pitch that projects an arm's width turns over this much azimuth about the kink. A hard
/// switch would make density jump away from the centre line.
const KINK_BLEND_DEG: f64 = 2.0;
/// Beyond this many widths a ridge is under 1e-17 and is not evaluated.
const REACH_SIGMAS: f64 = 9.0;

/// An arm, prepared for evaluation.
#[derive(Clone, Debug)]
pub struct CentreLine {
    /// The arm as the record gives it.
    pub arm: Arm,
    near: LogSpiral,
    far: Option<(LogSpiral, [f64; 2])>,
}

#[derive(Clone, Copy, Debug)]
struct LogSpiral {
    kink_deg: f64,
    ln_radius: f64,
    slopes_per_deg: [f64; 2],
}

impl LogSpiral {
    fn new(spiral: Spiral) -> Self {
        let slope = |pitch_deg: f64| -libm::tan(pitch_deg.to_radians()).to_radians();
        Self {
            kink_deg: spiral.kink_deg,
            ln_radius: libm::log(spiral.radius_pc),
            slopes_per_deg: spiral.pitch_deg.map(slope),
        }
    }

    fn slope_per_deg(&self, azimuth_deg: f64) -> f64 {
        self.slopes_per_deg[usize::from(azimuth_deg > self.kink_deg)]
    }

    fn ln_radius(&self, azimuth_deg: f64) -> f64 {
        self.ln_radius + (azimuth_deg - self.kink_deg) * self.slope_per_deg(azimuth_deg)
    }
}

impl CentreLine {
    pub(super) fn new(arm: &Arm) -> Self {
        let far = arm.far_end.map(|end| (LogSpiral::new(end.spiral), end.join_deg));
        Self { arm: arm.clone(), near: LogSpiral::new(arm.spiral), far }
    }

    /// Its radius at an unwrapped azimuth.
    pub fn radius_pc(&self, azimuth_deg: f64) -> f64 {
        libm::exp(match self.far {
            Some((far, [start, _])) if azimuth_deg <= start => far.ln_radius(azimuth_deg),
            Some((far, [start, end])) if azimuth_deg < end => {
                let u = (azimuth_deg - start) / (end - start);
                let (first, last) = (far.ln_radius(start), self.near.ln_radius(end));
                let lean = far.slope_per_deg(start) * (1.0 - u) - self.near.slope_per_deg(end) * u;
                first + (last - first) * ease(u) + u * (1.0 - u) * lean * (end - start)
            }
            _ => self.near.ln_radius(azimuth_deg),
        })
    }

    /// The unwrapped azimuths at which the arm crosses a wrapped one.
    fn crossings_deg(&self, azimuth_deg: f64) -> impl Iterator<Item = f64> {
        let [first, last] = self.arm.span_deg;
        let lowest = azimuth_deg + 360.0 * ((first - azimuth_deg) / 360.0).ceil();
        (0..).map(move |turn| lowest + 360.0 * f64::from(turn)).take_while(move |&at| at < last)
    }
}

/// The value of each map of ridges at one place in the plane, and 0 for other maps.
pub(super) fn maps_at(
    record: &Record,
    lines: &[CentreLine],
    radius_pc: f64,
    azimuth_deg: f64,
) -> [f64; MOST_MAPS] {
    let usual_sigma_pc = record.arm_width.at_pc(radius_pc);
    let mut sums = [0.0; MOST_MAPS];
    for line in lines {
        let Arm { spiral, span_deg: [first, last], sigma_pc, .. } = line.arm;
        let sigma_pc = sigma_pc.unwrap_or(usual_sigma_pc);
        for at_deg in line.crossings_deg(azimuth_deg) {
            let outside_pc = radius_pc - line.radius_pc(at_deg);
            let [below, above] = spiral.pitch_deg;
            let turned = ease((at_deg - spiral.kink_deg) / KINK_BLEND_DEG + 0.5);
            let projection = libm::cos((below + (above - below) * turned).to_radians());
            for (sum, map) in sums.iter_mut().zip(&record.maps) {
                let MapSource::Arms { shift_pc, width } = map.source else { continue };
                let sigmas = (outside_pc - shift_pc) * projection / (sigma_pc * width);
                if sigmas.abs() < REACH_SIGMAS {
                    let taper =
                        ease((at_deg - first) / TAPER_DEG) * ease((last - at_deg) / TAPER_DEG);
                    *sum += taper * libm::exp(-0.5 * sigmas * sigmas);
                }
            }
        }
    }
    sums
}
