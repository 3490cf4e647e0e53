//! The colour of a glowing body.

use glam::{DMat3, DVec3};

use crate::photometry::REC709_LUMINANCE;

/// Planck's second radiation constant, hc/k (CODATA 2018).
const SECOND_RADIATION_NM_K: f64 = 1.438_776_877e7;

/// The CIE 1931 observer as lopsided Gaussians (Wyman, Sloan and Shirley 2013): the axis of XYZ,
/// then height, centre, and the widths below and above the centre in nanometres.
const OBSERVER_LOBES: [(DVec3, [f64; 4]); 7] = [
    (DVec3::X, [1.056, 599.8, 37.9, 31.0]),
    (DVec3::X, [0.362, 442.0, 16.0, 26.7]),
    (DVec3::X, [-0.065, 501.1, 20.4, 26.2]),
    (DVec3::Y, [0.821, 568.8, 46.9, 40.5]),
    (DVec3::Y, [0.286, 530.9, 16.3, 31.1]),
    (DVec3::Z, [1.217, 437.0, 11.8, 36.0]),
    (DVec3::Z, [0.681, 459.0, 26.0, 13.8]),
];

/// IEC 61966-2-1.
const REC709_FROM_XYZ: DMat3 = DMat3::from_cols(
    DVec3::new(3.2406, -0.9689, 0.0557),
    DVec3::new(-1.5372, 1.8758, -0.2040),
    DVec3::new(-0.4986, 0.0415, 1.0570),
);

/// A blackbody's colour in linear Rec.709, with a luminance of 1.
pub fn blackbody_rgb(temperature_k: f64) -> DVec3 {
    let xyz: DVec3 = (380..=780)
        .step_by(10)
        .map(f64::from)
        .map(|nm| {
            observer(nm) / (nm.powi(5) * libm::expm1(SECOND_RADIATION_NM_K / (nm * temperature_k)))
        })
        .sum();
    let rgb = (REC709_FROM_XYZ * xyz).max(DVec3::ZERO);
    rgb / rgb.dot(REC709_LUMINANCE)
}

fn observer(wavelength_nm: f64) -> DVec3 {
    let lobe = |&(axis, [height, centre, below, above]): &(DVec3, [f64; 4])| {
        let width = if wavelength_nm < centre { below } else { above };
        axis * height * libm::exp(-0.5 * ((wavelength_nm - centre) / width).powi(2))
    };
    OBSERVER_LOBES.iter().map(lobe).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_lie_on_the_planckian_locus() {
        // CIE illuminant A, and two tabulated points of the locus.
        for (kelvin, x, y) in
            [(2856.0, 0.4476, 0.4074), (6500.0, 0.3135, 0.3237), (10_000.0, 0.2807, 0.2884)]
        {
            let xyz = REC709_FROM_XYZ.inverse() * blackbody_rgb(kelvin);
            let found = xyz / xyz.element_sum();
            assert!((found.x - x).hypot(found.y - y) < 2e-3, "{kelvin} K is at {found}");
        }
    }
}
