//! The constants of reconstruction.
//!
//! The defaults come from a numerical search, adjusted by eye, on the tuning sequences of
//! `starlens-bench upscale` and variations of them.
//!
//! Variance and doubt are in units of one sample's variance; a miss is a sample less its
//! prediction, over their sum.

use crate::shader_struct;

shader_struct! {
    /// The ramp that resampling puts in each texel.
    pub struct Ramps {
        /// Scales the slope: 1 / `steepest` is an exact cubic, and more is sharper.
        pub gain: f32,
        /// How far the slope follows the nearer difference: ⅓ is Lagrange's cubic, 1 Catmull-Rom.
        pub lean: f32,
        /// The steepest slope, as a multiple of a texel's light above its floor.
        pub steepest: f32,
        /// The floor, as a share of the darkest neighbour: 0 only forbids negative light.
        pub floor_share: f32,
    }

    /// How one frame is enlarged.
    pub struct SpatialTuning {
        /// The cubic.
        pub ramps: Ramps,
        /// How much steeper its ramps are at an edge.
        pub edge_gain: f32,
        /// The weight of the unsharp mask, at sharpness 1 and no contrast.
        pub sharpening: f32,
        /// The straightness, from 0 to 1, below which nothing is treated as an edge.
        pub least_straightness: f32,
        /// How fast straightness beyond that makes an edge.
        pub straightness_gain: f32,
        /// How far along an edge its two extra taps lie, in render pixels.
        pub reach_px: f32,
        /// The weight of their mean.
        pub smoothing: f32,
        /// The structure tensor's trace, over the light in its 16 samples, at which an edge counts half.
        pub faint_edge: f32,
        /// The darkest result, as a share of the darkest texel beside it.
        pub deepest_undercut: f32,
        /// The brightest result, as a multiple of the brightest texel beside it.
        pub highest_overshoot: f32,
    }

    /// How frames are accumulated.
    pub struct TemporalTuning {
        /// The cubic that carries history.
        pub ramps: Ramps,
        /// The cubic that enlarges this frame where there is no history.
        pub fresh_ramps: Ramps,
        /// A sample's weight is 2^(−falloff × distance²), in display pixels.
        pub falloff: f32,
        /// How much variance widens that kernel.
        pub widening: f32,
        /// The variance added in every frame.
        pub ageing: f32,
        /// How much a lock slows that ageing.
        pub lock_patience: f32,
        /// The variance added by resampling between texels.
        pub blur_doubt: f32,
        /// The same, for the square of the blur.
        pub blur_squared_doubt: f32,
        /// The most variance that a pixel keeps.
        pub most_variance: f32,
        /// The variance above which this frame's cubic is mixed in.
        pub fresh_variance: f32,
        /// That cubic's weight, beside a centred sample's 1.
        pub fresh_weight: f32,
        /// The share of history's detail that is lent to a sample at rest.
        pub detail_share: f32,
        /// How much variance reduces that share.
        pub detail_fade: f32,
        /// The most that history's detail may brighten a sample.
        pub most_detail: f32,
        /// The weight of each outer row and column of the 3 × 3 survey.
        pub side_weight: f32,
        /// The lock that a reversal of the miss earns, as a multiple of its size.
        pub lock_gain: f32,
        /// How fast a lock rises to that where neighbours miss alike.
        pub even_lock_attack: f32,
        /// How fast it rises where they miss unevenly, as at a thin feature.
        pub uneven_lock_attack: f32,
        /// The share of a lock that passes to the next pixel.
        pub lock_spread: f32,
        /// The share of a lock that lasts to the next frame.
        pub lock_decay: f32,
        /// The squared miss that is never a sudden change.
        pub sudden_floor: f32,
        /// How far disagreement among neighbours excuses a sudden change.
        pub sudden_spread: f32,
        /// How far a lock excuses it.
        pub sudden_lock: f32,
        /// The doubt that a sudden change casts.
        pub sudden_doubt: f32,
        /// The run of misses with one sign from which a change begins to count as lasting.
        pub run_start: f32,
        /// How much longer that run is under a full lock.
        pub locked_run: f32,
        /// The further run after which it counts fully.
        pub run_length: f32,
        /// The squared miss that is never a lasting change.
        pub lasting_floor: f32,
        /// How far disagreement among neighbours excuses a lasting change.
        pub lasting_spread: f32,
        /// How far a lock excuses it.
        pub lasting_lock: f32,
        /// The doubt that a lasting change casts.
        pub lasting_doubt: f32,
        /// How much either doubt grows where history is brighter than the scene.
        pub glare_doubt: f32,
        /// The relative motion, in display pixels, below which nothing is uncovered.
        pub parting_px: f32,
        /// The doubt for each squared pixel beyond that.
        pub parting_doubt: f32,
        /// The doubt for each pixel that background is dragged by a passing object.
        pub dragged_doubt: f32,
        /// The drag beyond which that doubt stops growing.
        pub dragged_px: f32,
        /// The doubt, from disocclusion and reactivity, that clears a lock.
        pub forget_doubt: f32,
    }
}

impl Default for SpatialTuning {
    fn default() -> Self {
        Self {
            ramps: Ramps { gain: 0.58, lean: 0.68, steepest: 2.0, floor_share: 0.938 },
            edge_gain: 1.2,
            sharpening: 0.2,
            least_straightness: 0.1,
            straightness_gain: 2.7,
            reach_px: 1.41,
            smoothing: 0.883,
            faint_edge: 0.46,
            deepest_undercut: 0.942,
            highest_overshoot: 1.03,
        }
    }
}

impl Default for TemporalTuning {
    fn default() -> Self {
        Self {
            ramps: Ramps { gain: 0.55, lean: 0.29, steepest: 2.4, floor_share: 0.859 },
            fresh_ramps: Ramps { gain: 0.35, lean: 0.7, steepest: 2.6, floor_share: 0.79 },
            falloff: 5.6,
            widening: 0.53,
            ageing: 0.00077,
            lock_patience: 37.0,
            blur_doubt: 0.022,
            blur_squared_doubt: 1.28,
            most_variance: 1.72,
            fresh_variance: 1.79,
            fresh_weight: 3.1,
            detail_share: 0.57,
            detail_fade: 0.083,
            most_detail: 1.52,
            side_weight: 0.3,
            lock_gain: 1.52,
            even_lock_attack: 0.004,
            uneven_lock_attack: 0.1,
            lock_spread: 0.964,
            lock_decay: 0.982,
            sudden_floor: 0.024,
            sudden_spread: 0.086,
            sudden_lock: 25.0,
            sudden_doubt: 0.831,
            run_start: 0.67,
            locked_run: 30.0,
            run_length: 4.4,
            lasting_floor: 0.0001,
            lasting_spread: 0.22,
            lasting_lock: 0.027,
            lasting_doubt: 0.024,
            glare_doubt: 1.2,
            parting_px: 0.75,
            parting_doubt: 67.0,
            dragged_doubt: 0.15,
            dragged_px: 8.1,
            forget_doubt: 2.6,
        }
    }
}
