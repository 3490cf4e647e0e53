//! Temperature from a colour index.

/// B − V and effective temperature along the usual spectral sequence, from O5 to carbon stars.
/// Rounded, and midway between dwarfs and giants at the cool end.
const SEQUENCE: [(f64, f64); 15] = [
    (-0.33, 42_000.0),
    (-0.30, 31_000.0),
    (-0.215, 20_600.0),
    (-0.165, 15_700.0),
    (-0.11, 12_300.0),
    (0.0, 9_700.0),
    (0.16, 8_100.0),
    (0.44, 6_550.0),
    (0.65, 5_770.0),
    (0.82, 5_270.0),
    (1.15, 4_440.0),
    (1.50, 3_800.0),
    (1.70, 3_400.0),
    (2.00, 3_000.0),
    (3.50, 2_200.0),
];

/// The temperature of an unreddened star of this colour.
pub fn kelvin_from_b_v(b_v: f64) -> f64 {
    interpolate(&SEQUENCE, b_v)
}

/// The inverse of [`kelvin_from_b_v`].
pub fn b_v_from_kelvin(kelvin: f64) -> f64 {
    interpolate(&SEQUENCE.map(|(b_v, kelvin)| (-kelvin, b_v)), -kelvin)
}

/// Follows straight lines between points in order of x, and holds the value at either end.
pub fn interpolate(points: &[(f64, f64)], x: f64) -> f64 {
    let after = points.partition_point(|point| point.0 < x).clamp(1, points.len() - 1);
    let ((x0, y0), (x1, y1)) = (points[after - 1], points[after]);
    y0 + (y1 - y0) * ((x - x0) / (x1 - x0)).clamp(0.0, 1.0)
}
