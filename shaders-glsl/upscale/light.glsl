// What every reconstruction pass does with a colour.
#include "common/math.glsl"
#include "common/photometry.glsl"

// The smallest positive half float: it keeps ratios finite without being a brightness.
const float DARKEST = 6e-8;

bool is_finite(vec3 colour) {
    return all(lessThan(abs(colour), vec3(1e30)));
}

// Turns NaN, infinite and negative light into none, and caps the rest at what a half float holds.
vec3 finite_light(vec3 colour) {
    return mix(vec3(0.0), clamp(colour, 0.0, HALF_MAX), lessThan(colour, vec3(1e30)));
}
