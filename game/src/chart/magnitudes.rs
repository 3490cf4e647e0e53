//! How faint a thing may be and still be named, and a quick way to find those that are not.

use std::f64::consts::PI;

use glam::{DVec3, FloatExt, Vec3};

use super::ChartInput;
use super::page::Page;

/// On average one star is named in a square of this side.
const SPACING_PT: f64 = 190.0;
/// The stars brighter than V number about 10^(0.49 V + 0.75), from 1st magnitude to 6th.
const LOG_COUNT: [f64; 2] = [0.49, 0.75];
/// However wide the view, the stars down to this are worth their names.
const BRIGHTEST_LIMIT_V: f64 = 1.5;
/// A name fades in over this many magnitudes either side of the limit.
const FADE_V: f64 = 0.08;
/// A sky this bright hides all but first magnitude stars, and each tenfold more takes this off.
const TWILIGHT_CD_M2: f64 = 3.0;
const V_PER_DECADE_OF_SKY: f64 = 2.0;

/// The faintest star to name, so that there are about as many names at any scale.
pub fn limit_v(page: &Page, input: &ChartInput) -> f64 {
    let count = 4.0 * PI / (SPACING_PT * page.point_rad()).powi(2);
    let by_scale_v = ((count.log10() - LOG_COUNT[1]) / LOG_COUNT[0]).max(BRIGHTEST_LIMIT_V);
    let sky = input.scenery.frame().zenith_air_cd_m2() / TWILIGHT_CD_M2;
    let by_daylight_v = 1.0 - V_PER_DECADE_OF_SKY * sky.max(1e-9).log10();
    (by_scale_v + input.show.label_density.log10() / LOG_COUNT[0]).min(by_daylight_v)
}

/// How present the name of something this bright is.
pub fn presence(magnitude_v: f64, limit_v: f64) -> f64 {
    magnitude_v.smoothstep(limit_v + FADE_V, limit_v - FADE_V)
}

/// The little that is asked of every source in every frame.
#[derive(Clone, Copy, Debug)]
pub struct Glance {
    position_pc: Vec3,
    /// Within this it is brighter than magnitude 0.
    reach_pc2: f32,
}

impl Glance {
    /// For a source that has this magnitude from a parsec away.
    pub fn new(heliocentric_pc: DVec3, at_a_parsec_v: f64) -> Self {
        let reach_pc2 = 10_f64.powf(-0.4 * at_a_parsec_v) as f32;
        Self { position_pc: heliocentric_pc.as_vec3(), reach_pc2 }
    }

    /// The indices of those whose names may be present, from an eye at this step from the Sun.
    pub fn bright(glances: &[Self], eye_pc: DVec3, limit_v: f64) -> impl Iterator<Item = usize> {
        let (eye_pc, gain) = (eye_pc.as_vec3(), 10_f64.powf(0.4 * (limit_v + 2.0 * FADE_V)) as f32);
        let is_bright =
            move |it: &Self| it.position_pc.distance_squared(eye_pc) < gain * it.reach_pc2;
        glances.iter().enumerate().filter(move |(_, it)| is_bright(it)).map(|(index, _)| index)
    }
}
