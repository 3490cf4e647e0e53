//! Physical light from a bracket of exposures.
//!
//! A half float spans 30 stops and the Sun is 50 above a dark sky, so no one frame holds both.

use glam::Vec3;
use half::f16;
use rayon::prelude::*;
use starlens_engine::sensor::pre_exposure_at;

/// The longest exposure keeps full precision down to 32 mag/arcsec².
const LONGEST_EV: f64 = -12.0;
const STEP_STOPS: f64 = 20.0;
/// The shortest clips at 2 × 10¹³ cd/m², ten thousand times the Sun.
pub const MOST_EXPOSURES: u32 = 3;
/// Stored light above this may hide clipping, because a pixel on a limb averages one clipped
/// sample with many dark ones. A step shorter it is still a half float of full precision.
const DOUBTFUL: f32 = 64.0;

/// Linear Rec.709 in cd/m². `expose` gives the RGBA half floats of a frame at an exposure value,
/// and is asked for shorter exposures only while something may have clipped.
pub fn merge<E>(mut expose: impl FnMut(f64) -> Result<Vec<u8>, E>) -> Result<Vec<Vec3>, E> {
    let mut ev = LONGEST_EV;
    let mut merged: Vec<Vec3> = cd_m2(&expose(ev)?, ev).collect();
    for _ in 1..MOST_EXPOSURES {
        let doubtful_cd_m2 = DOUBTFUL / pre_exposure_at(ev) as f32;
        let is_doubtful = |light: Vec3| light.max_element() >= doubtful_cd_m2;
        if !merged.par_iter().copied().any(is_doubtful) {
            break;
        }
        ev += STEP_STOPS;
        merged.par_iter_mut().zip(cd_m2(&expose(ev)?, ev)).for_each(|(longer, shorter)| {
            if is_doubtful(*longer) || is_doubtful(shorter) {
                *longer = shorter;
            }
        });
    }
    Ok(merged)
}

fn cd_m2(rgba_halves: &[u8], ev: f64) -> impl IndexedParallelIterator<Item = Vec3> {
    let scale = pre_exposure_at(ev).recip() as f32;
    rgba_halves.par_chunks_exact(size_of::<[f16; 4]>()).map(move |texel| {
        let [red, green, blue, _] = bytemuck::pod_read_unaligned::<[f16; 4]>(texel).map(f32::from);
        Vec3::new(red, green, blue) * scale
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pixel is a luminance that covers a share of it. Gives them merged, and the frame count.
    fn merged(pixels: &[(f64, f64)]) -> (Vec<Vec3>, u32) {
        let mut frames = 0;
        let light = merge(|ev| {
            frames += 1;
            let stored = |&(cd_m2, share): &(f64, f64)| {
                [f16::from_f64((cd_m2 * pre_exposure_at(ev)).min(65_504.0) * share); 4]
            };
            Ok::<_, ()>(
                bytemuck::cast_slice(&pixels.iter().map(stored).collect::<Vec<_>>()).to_vec(),
            )
        });
        (light.unwrap(), frames)
    }

    #[test]
    fn every_level_from_the_darkest_sky_to_the_sun_is_kept() {
        let levels = (-70..=120).map(|tenth| 10.0_f64.powf(f64::from(tenth) / 10.0));
        let limbs = [1.0 / 16.0, 1.0 / 4096.0].map(|share| (1.6e9, share));
        let pixels: Vec<_> = levels.map(|cd_m2| (cd_m2, 1.0)).chain(limbs).collect();
        for (found, (cd_m2, share)) in merged(&pixels).0.into_iter().zip(&pixels) {
            assert!((f64::from(found.y) / (cd_m2 * share) - 1.0).abs() < 1e-3, "{cd_m2} × {share}");
        }
    }

    #[test]
    fn only_bright_scenes_take_more_frames() {
        assert_eq!([1e-3, 1e3, 1e9].map(|cd_m2| merged(&[(cd_m2, 1.0)]).1), [1, 2, 3]);
    }
}
