// Reduces the last frame's histogram, adapts toward it, and sets this frame's exposure.
#version 460
#include <params>
#include "sensor/meter.glsl"

layout(local_size_x = 64) in;

buffer State { ExposureRecord state; };
buffer Tally { MeterTally tally; };

// The metered share of the samples, from the dark end. The rest are shadows and glints.
const float LEAST_SHARE = 0.4;
const float MOST_SHARE = 0.999;
// The metered luminance is exposed to 0.72 / 1.2, which the tone curve puts at upper mid-grey.
const float METERED_LEVEL = 0.72;

shared float counts[BINS];
// Each bin's part in the metered mean: its kept samples times their luminance.
shared float weights[BINS];

float weight_of(uint bin) {
    float below = 0.0;
    float total = 0.0;
    [[unroll]] for (uint other = 0u; other < BINS; other++) {
        total += counts[other];
        below += other < bin ? counts[other] : 0.0;
    }
    float kept = min(below + counts[bin], total * MOST_SHARE) - max(below, total * LEAST_SHARE);
    return max(kept, 0.0) * exp2(stop_at_centre(bin));
}

// The exposure value that the histogram asks for. Also records the bins that counted.
float metered_ev() {
    vec2 weighted_stops = vec2(0.0);
    uvec2 metered = uvec2(BINS, 0u);
    [[unroll]] for (uint bin = 0u; bin < BINS; bin++) {
        weighted_stops += vec2(stop_at_centre(bin), 1.0) * weights[bin];
        metered = weights[bin] > 0.0 ? uvec2(min(metered.x, bin), bin + 1u) : metered;
    }
    state.metered_bins = min(metered, metered.y);
    if (metered.y == 0u) return control.least_ev;
    float stop = weighted_stops.x / weighted_stops.y - log2(state.pre_exposure);
    return stop - log2(METERED_LEVEL) - control.compensation;
}

void main() {
    uint bin = gl_LocalInvocationIndex;
    uint count = control.tally_is_fresh != 0u ? tally.bins[bin] : 0u;
    counts[bin] = float(count);
    state.tally.bins[bin] = count;
    tally.bins[bin] = 0u;
    barrier();
    weights[bin] = weight_of(bin);
    barrier();
    if (bin != 0u) return;

    float adapted_ev = control.restart != 0u ? control.starting_ev : state.adapted_ev;
    float target_ev = adapted_ev;
    if (control.tally_is_fresh != 0u) {
        target_ev = clamp(metered_ev(), control.least_ev, control.most_ev);
    } else {
        state.metered_bins = uvec2(0u);
    }
    float share = target_ev > adapted_ev ? control.rising_share : control.falling_share;
    adapted_ev = clamp(mix(adapted_ev, target_ev, share), control.least_ev, control.most_ev);

    float ev = mix(control.fixed_ev, adapted_ev, control.meter_share);
    float pre_exposure = exp2(-ev) / control.saturation;
    state.previous_pre_exposure = state.pre_exposure > 0.0 ? state.pre_exposure : pre_exposure;
    state.pre_exposure = pre_exposure;
    state.zenith_air_cd_m2 = control.zenith_air_cd_m2;
    state.enhanced = control.enhanced;
    state.sky_grey_cd_m2 = control.sky_grey_cd_m2;
    state.sky_contrast = 1.0;
    state.ev = ev;
    state.meter_share = control.meter_share;
    state.adapted_ev = adapted_ev;
    state.tally.probe = tally.probe;
}
