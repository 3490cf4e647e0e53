// The meter's histogram: half-stop bins of pre-exposed luminance. engine/src/sensor/meter.rs agrees.

const uint BINS = 64u;
const float LOWEST_STOP = -16.0;
const float BINS_PER_STOP = 2.0;

uint bin_of(float exposed_luminance) {
    float stop = log2(max(exposed_luminance, 1e-9));
    return uint(clamp((stop - LOWEST_STOP) * BINS_PER_STOP, 0.0, float(BINS - 1u)));
}

float stop_at_centre(uint bin) {
    return LOWEST_STOP + (float(bin) + 0.5) / BINS_PER_STOP;
}
