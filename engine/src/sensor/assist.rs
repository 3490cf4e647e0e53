//! Exposure aids: false colour and clipping stripes.

use glam::Vec3;

use crate::shader_struct;

/// The false colours in linear Rec.709, from the darkest band to the brightest.
pub const FALSE_COLOURS: [Vec3; 9] = [
    Vec3::new(0.0, 0.0, 0.0),
    Vec3::new(0.05, 0.0, 0.16),
    Vec3::new(0.0, 0.04, 0.55),
    Vec3::new(0.0, 0.3, 0.4),
    Vec3::new(0.02, 0.36, 0.04),
    Vec3::new(0.22, 0.22, 0.22),
    Vec3::new(0.85, 0.7, 0.02),
    Vec3::new(0.95, 0.22, 0.01),
    Vec3::new(0.8, 0.0, 0.02),
];
/// The width of each band of false colour.
pub const STOPS_PER_FALSE_COLOUR: i32 = 2;
/// The band that is centred on mid-grey.
pub const MID_GREY_BAND: i32 = 5;

shader_struct! {
    pub(super) struct AssistParams {
        mid_grey: f32,
        mid_grey_band: i32,
        stops_per_band: f32,
        colours: [Vec3; 9],
    }
}

pub(super) const PARAMS: AssistParams = AssistParams {
    mid_grey: 0.18,
    mid_grey_band: MID_GREY_BAND,
    stops_per_band: STOPS_PER_FALSE_COLOUR as f32,
    colours: FALSE_COLOURS,
};
