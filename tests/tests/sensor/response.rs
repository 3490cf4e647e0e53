//! The detector, the tone curves and the screen's encodings.

use glam::{DMat3, DVec2, DVec3, UVec2, Vec3};
use half::f16;
use starlens_engine::gpu::OutputSpace;
use starlens_engine::photometry::REC709_LUMINANCE;
use starlens_engine::sensor::{Assist, FALSE_COLOURS, Look, Output, blackbody_rgb};

use crate::rig::{Rig, Scene, assert_near};

const WHITE_CD_M2: f64 = 203.0;

/// Each colour as a half float stores it, and what the sensor makes of it.
fn develop(rig: &mut Rig, colours: &[DVec3]) -> Vec<(DVec3, DVec3)> {
    let stored: Vec<_> =
        colours.iter().map(|colour| colour.map(|c| f16::from_f64(c).into())).collect();
    let scene = Scene::painted(stored.len() as u32, 1, |at| stored[at.x as usize].as_vec3());
    stored.into_iter().zip(rig.shoot(&scene).pixels).collect()
}

/// The same, in linear screen light where white is 1.
fn shown(look: Look, peak: f64, colours: &[DVec3]) -> Vec<(DVec3, DVec3)> {
    let mut rig = Rig::ideal();
    (rig.frame.settings.look, rig.frame.settings.peak) = (look, peak);
    rig.frame.output = Output::Exact(OutputSpace::ScRgb);
    let pairs = develop(&mut rig, colours).into_iter();
    pairs.map(|(signal, out)| (signal, out * 80.0 / WHITE_CD_M2)).collect()
}

/// Each colour at 61 levels from `least` to a thousand times that.
fn ramps(colours: &[DVec3], least: f64) -> Vec<DVec3> {
    let ramp =
        |&colour| (0..=60).map(move |step| colour * least * 10.0_f64.powf(f64::from(step) / 20.0));
    colours.iter().flat_map(ramp).collect()
}

fn aces_fit(x: f64) -> f64 {
    (x * x + 0.024_578_6 * x - 0.000_090_537) / (0.983_729 * x * (x + 0.432_951) + 0.238_081)
}

fn srgb_code(linear: f64) -> f64 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// From RGB to XYZ, given the primaries' chromaticities and D65.
fn xyz_from(primaries: [[f64; 2]; 3]) -> DMat3 {
    let xyz = |[x, y]: [f64; 2]| DVec3::new(x, y, 1.0 - x - y) / y;
    let unscaled = DMat3::from_cols(xyz(primaries[0]), xyz(primaries[1]), xyz(primaries[2]));
    unscaled * DMat3::from_diagonal(unscaled.inverse() * xyz([0.3127, 0.3290]))
}

#[test]
fn neutral_curves_luminance_and_keeps_hue() {
    let hue_deg = |c: DVec3| {
        DVec2::new(2.0 * c.x - c.y - c.z, 3.0_f64.sqrt() * (c.y - c.z)).to_angle().to_degrees()
    };
    let colours = ramps(&[3000.0, 10_000.0].map(blackbody_rgb), 0.1);
    for (signal, out) in shown(Look::Neutral, 1.0, &colours) {
        assert_near(hue_deg(out), hue_deg(signal), 0.01);
        let expected = aces_fit(signal.dot(REC709_LUMINANCE) / 0.6).min(1.0);
        assert_near(
            out.dot(REC709_LUMINANCE),
            expected,
            if expected < 0.99 { 1e-5 } else { 0.007 },
        );
        assert!(out.max_element() < 1.0 + 1e-6);
    }
}

#[test]
fn natural_is_the_aces_fit_and_direct_clips() {
    let by_rows = |rows| DMat3::from_cols_array_2d(&rows).transpose();
    let into = by_rows([
        [0.59719, 0.35458, 0.04823],
        [0.076, 0.90834, 0.01566],
        [0.0284, 0.13383, 0.83777],
    ]);
    let back = by_rows([
        [1.60475, -0.53108, -0.07367],
        [-0.10208, 1.10813, -0.00605],
        [-0.00327, -0.07276, 1.07602],
    ]);
    let colours = ramps(&[DVec3::ONE, DVec3::X, DVec3::Z, DVec3::new(0.2, 1.0, 0.5)], 0.02);
    for (signal, out) in shown(Look::Natural, 1.0, &colours) {
        let expected = (back * (into * signal / 0.6).map(aces_fit)).clamp(DVec3::ZERO, DVec3::ONE);
        assert_near(out.distance(expected), 0.0, 1e-5);
    }
    for (signal, out) in shown(Look::Direct, 1.5, &colours) {
        assert_near(out.distance(signal.min(DVec3::splat(1.5))), 0.0, 1e-5);
    }
}

#[test]
fn each_look_enters_the_headroom_at_its_own_shoulder() {
    for (look, shoulder) in [(Look::Neutral, 0.72), (Look::Gentle, 0.58), (Look::Crisp, 0.86)] {
        for (signal, out) in shown(look, 2.0, &ramps(&[DVec3::ONE], 0.05)) {
            let tone = aces_fit(signal.y / 0.6).min(1.0);
            let u = ((tone - shoulder) / (1.0 - shoulder)).clamp(0.0, 1.0);
            assert_near(out.y, tone * (1.0 + u * u * (3.0 - 2.0 * u)), 1e-4);
        }
    }
}

#[test]
fn srgb_p3_and_pq_match_their_specifications() {
    let rec709 = xyz_from([[0.64, 0.33], [0.30, 0.60], [0.15, 0.06]]);
    let into_p3 = xyz_from([[0.68, 0.32], [0.265, 0.69], [0.15, 0.06]]).inverse() * rec709;
    let into_2020 = xyz_from([[0.708, 0.292], [0.17, 0.797], [0.131, 0.046]]).inverse() * rec709;
    let pq_code = |cd_m2: f64| {
        let power = (cd_m2.max(0.0) / 1e4).powf(0.159_301_757_812_5);
        ((0.835_937_5 + 18.851_562_5 * power) / (1.0 + 18.6875 * power)).powf(78.843_75)
    };
    let expected = |space, linear: DVec3| match space {
        OutputSpace::Srgb => linear.map(srgb_code),
        OutputSpace::DisplayP3 => (into_p3 * linear).map(srgb_code),
        OutputSpace::Hdr10 => (into_2020 * linear * WHITE_CD_M2).map(pq_code),
        OutputSpace::ScRgb => linear * WHITE_CD_M2 / 80.0,
    };
    let mut rig = Rig::ideal();
    rig.frame.settings.look = Look::Direct;
    let colours = ramps(&[DVec3::ONE, DVec3::X, DVec3::Y, DVec3::Z], 1e-3);
    for (space, step) in [
        (OutputSpace::Srgb, 1.6 / 255.0),
        (OutputSpace::DisplayP3, 1.6 / 255.0),
        (OutputSpace::Hdr10, 0.7 / 1023.0),
        (OutputSpace::ScRgb, 2e-3),
    ] {
        for (output, tolerance) in [(Output::Exact(space), 5e-5), (Output::Screen(space), step)] {
            rig.frame.output = output;
            for (signal, out) in develop(&mut rig, &colours) {
                assert_near((out - expected(space, signal)).abs().max_element(), 0.0, tolerance);
            }
        }
    }
}

#[test]
fn the_interface_keeps_its_white_at_any_exposure() {
    let mut rig = Rig::ideal();
    let panel = |at: UVec2| [[255; 4], [0, 0, 0, 255], [64, 64, 64, 128]][at.x as usize];
    // BT.2408 puts reference white at 58% of PQ.
    for (space, white) in
        [(OutputSpace::Srgb, 1.0), (OutputSpace::Hdr10, 0.5807), (OutputSpace::ScRgb, 2.5375)]
    {
        rig.frame.output = Output::Screen(space);
        let [dark, bright] =
            [0.0, 1e4].map(|level| rig.shoot(&Scene::flat(3, level).overlaid(panel)));
        for picture in [&dark, &bright] {
            assert_near(picture.at(0, 0).y, white, 2e-3);
            assert_eq!(picture.at(1, 0), DVec3::ZERO);
        }
        assert!(bright.at(2, 0).y > dark.at(2, 0).y && dark.at(2, 0).y > 0.0);
    }
}

fn mean_and_variance(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let sums: DVec3 = values.map(|value| DVec3::new(1.0, value, value * value)).sum();
    (sums.y / sums.x, sums.z / sums.x - (sums.y / sums.x).powi(2))
}

#[test]
fn noise_has_the_variance_of_shot_and_read_noise() {
    let mut rig = Rig::ideal();
    rig.frame.settings.noise = true;
    for (iso, signal) in [(100.0, 0.5), (3200.0, 0.125), (51_200.0, 1.0)] {
        rig.frame.lens.iso = iso;
        let (picture, well) = (rig.shoot(&Scene::flat(192, signal as f32)), 2e6 / iso);
        let expected = (signal * well + 9.0) / (well * well);
        for channel in 0..3 {
            let (mean, variance) =
                mean_and_variance(picture.pixels.iter().map(|pixel| pixel[channel]));
            assert_near(variance / expected, 1.0, 0.03);
            assert_near(mean, signal - 3.0 / well, 0.03 * expected.sqrt());
        }
        // Independent channels add their variances.
        let (_, of_sum) = mean_and_variance(picture.pixels.iter().map(|pixel| pixel.element_sum()));
        assert_near(of_sum / expected, 3.0, 0.09);
    }
}

#[test]
fn dither_is_triangular_and_spares_black() {
    let mut rig = Rig::ideal();
    (rig.frame.settings.look, rig.frame.output) = (Look::Direct, Output::Screen(OutputSpace::Srgb));
    for level in [32.0 / 1024.0, 32.5 / 1024.0, 33.0 / 1024.0] {
        let picture = rig.shoot(&Scene::flat(128, level as f32));
        let (mean, variance) =
            mean_and_variance(picture.pixels.iter().map(|pixel| pixel.y * 255.0));
        assert_near(mean, srgb_code(level) * 255.0, 0.03);
        // Only triangular dither makes the error's variance the same at every level.
        assert_near(variance, 0.25, 0.015);
    }
    assert_eq!(rig.shoot(&Scene::flat(128, 0.0)).flux(), 0.0);
}

#[test]
fn white_balance_turns_its_illuminant_into_daylight() {
    let mut rig = Rig::ideal();
    rig.frame.settings.balance_k = 3200.0;
    let [lamp, daylight] = [3200.0, 6500.0].map(blackbody_rgb);
    let balanced = develop(&mut rig, &[lamp, daylight]);
    assert_near(balanced[0].1.angle_between(daylight), 0.0, 1e-3);
    assert_near(balanced[1].1.dot(REC709_LUMINANCE), 1.0, 1e-3);
}

#[test]
fn the_aids_mark_their_levels() {
    let mut rig = Rig::ideal();
    rig.frame.output = Output::Exact(OutputSpace::Srgb);
    rig.frame.settings.assist = Assist::FalseColour;
    let levels: Vec<_> = (-5..4).map(|band| DVec3::splat(0.18 * 4.0_f64.powi(band))).collect();
    for ((_, out), colour) in develop(&mut rig, &levels).into_iter().zip(FALSE_COLOURS) {
        assert_near(out.distance(colour.as_dvec3().map(srgb_code)), 0.0, 1e-4);
    }

    rig.frame.settings.assist = Assist::Clipping;
    let picture =
        rig.shoot(&Scene::painted(8, 3, |at| Vec3::splat([50.0, 0.2, 0.0][at.y as usize])));
    let tinted = |y, channel: usize| {
        (0..8).filter(|&x| picture.at(x, y)[channel] > 2.0 * picture.at(x, y).y).count()
    };
    assert_eq!([tinted(0, 0), tinted(1, 0), tinted(1, 2), tinted(2, 2)], [4, 0, 0, 4]);
}
