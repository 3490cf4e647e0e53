// Cubic interpolation that conserves light and never makes it negative.
//
// Shifting an image is advection, so this is a finite-volume scheme: each texel holds a ramp, and
// a shifted pixel collects its overlap with two of them. Whatever the ramps' slopes, what one pixel
// gains its neighbour loses. Limiting the slopes therefore removes the dark ring round a bright
// point without changing its flux, which clamping a cubic's result cannot do.
#include <params>

// Four neighbouring texels along one axis, already interpolated along the other.
struct Run {
    vec4 before, first, second, after;
};

struct Footprint {
    Run across, down;
    vec2 fraction;
};

// `position_px` counts from the image's corner; `texel` is one over its size.
Footprint gather_footprint(sampler2D image, vec2 position_px, vec2 texel) {
    vec2 corner = floor(position_px - 0.5) + 0.5;
    vec2 uv = position_px * texel;
    vec2 u = vec2(corner.x * texel.x, uv.y), v = vec2(uv.x, corner.y * texel.y);
    return Footprint(
        Run(textureLodOffset(image, u, 0.0, ivec2(-1, 0)), textureLod(image, u, 0.0),
            textureLodOffset(image, u, 0.0, ivec2(1, 0)), textureLodOffset(image, u, 0.0, ivec2(2, 0))),
        Run(textureLodOffset(image, v, 0.0, ivec2(0, -1)), textureLod(image, v, 0.0),
            textureLodOffset(image, v, 0.0, ivec2(0, 1)), textureLodOffset(image, v, 0.0, ivec2(0, 2))),
        position_px - corner);
}

vec4 bilinear(Footprint footprint) {
    return mix(footprint.across.first, footprint.across.second, footprint.fraction.x);
}

// A texel's slope, in units of ramps.steepest. It may not dig far below the darkest of the three.
vec3 limited_slope(vec3 before, vec3 here, vec3 after, vec2 weights, Ramps ramps) {
    vec3 slope = weights.x * (here - before) + weights.y * (after - here);
    vec3 limit = here - ramps.floor_share * min(here, min(before, after));
    return min(max(slope, -limit), limit);
}

// What the ramps add to linear interpolation along one axis.
vec3 ramp_light(Run run, float fraction, Ramps ramps) {
    float lean = ramps.lean * (fraction - 0.5);
    vec2 weights = vec2(0.5 - lean, 0.5 + lean) * ramps.gain;
    vec3 first = limited_slope(run.before.rgb, run.first.rgb, run.second.rgb, weights, ramps);
    vec3 second = limited_slope(run.first.rgb, run.second.rgb, run.after.rgb, weights, ramps);
    return 0.5 * ramps.steepest * fraction * (1.0 - fraction) * (first - second);
}

vec3 cubic(Footprint footprint, Ramps ramps) {
    return bilinear(footprint).rgb + ramp_light(footprint.across, footprint.fraction.x, ramps)
        + ramp_light(footprint.down, footprint.fraction.y, ramps);
}
