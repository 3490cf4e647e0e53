// What every reconstruction pass does with a colour.
#include "common/math.glsl"
#include "common/photometry.glsl"

// The smallest positive half float: it keeps ratios finite without being a brightness.
const float DARKEST = 6e-8;

// Turns NaN and negative light into none, and infinite light into the most a half float holds.
vec3 finite_light(vec3 colour) {
    return mix(vec3(0.0), min(colour, HALF_MAX), greaterThan(colour, vec3(0.0)));
}
