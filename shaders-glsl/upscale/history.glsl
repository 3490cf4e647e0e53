// The last frame's picture. Its alpha is each pixel's variance, in units of one sample's: the
// reciprocal of its age.
#include <params>
#include "upscale/light.glsl"

uniform sampler2D history;

// A variance so large that history counts for nothing.
const float UNKNOWN = 1e4;

#if EXPOSED
readonly buffer PreExposure {
    float current;
    float previous;
} exposure;

// Brings history to this frame's pre-exposure.
float history_gain() {
    float gain = exposure.current / exposure.previous;
    return gain > 0.0 && gain < 1e20 ? gain : 1.0;
}
#else
float history_gain() {
    return 1.0;
}
#endif

// False off the picture, after a reset, and for a velocity that is not a number.
bool has_history(vec2 previous_uv) {
    vec2 reach = past.history_reach * vec2(bool(WRAPS) ? 2.0 : 1.0, 1.0);
    return all(lessThanEqual(abs(previous_uv - 0.5), reach));
}
