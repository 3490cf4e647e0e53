// Cubic interpolation that conserves light and never makes it negative.
//
// Shifting an image is advection, so this is a finite-volume scheme: each texel holds a ramp, and
// a shifted pixel collects its overlap with two of them. Whatever the ramps' slopes, what one pixel
// gains its neighbour loses. Limiting the slopes therefore removes the dark ring round a bright
// point without changing its flux, which clamping a cubic's result cannot do.
#if HAS_FLOAT16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#else
#define float16_t float
#define f16vec2 vec2
#endif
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

// One colour channel of both runs: x is across and y is down. Packed halves do both axes in one
// instruction, and the texels were halves already.
struct Channel {
    f16vec2 before, first, second, after;
};

Channel channel_of(Footprint footprint, int index) {
    Run across = footprint.across, down = footprint.down;
    return Channel(f16vec2(across.before[index], down.before[index]),
        f16vec2(across.first[index], down.first[index]),
        f16vec2(across.second[index], down.second[index]),
        f16vec2(across.after[index], down.after[index]));
}

// A texel's slope, in units of ramps.steepest. It may not dig far below `darkest`.
f16vec2 limited_slope(f16vec2 slope, f16vec2 here, f16vec2 darkest, Ramps ramps) {
    f16vec2 limit = here - float16_t(ramps.floor_share) * darkest;
    return min(max(slope, -limit), limit);
}

// What the ramps add to bilinear interpolation.
float ramp_light(Channel light, vec2 fraction, Ramps ramps) {
    vec2 lean = ramps.lean * (fraction - 0.5);
    f16vec2 behind = f16vec2(ramps.gain * (0.5 - lean)), ahead = f16vec2(ramps.gain * (0.5 + lean));
    f16vec2 rise = light.second - light.first, dimmer = min(light.first, light.second);
    f16vec2 first = limited_slope(behind * (light.first - light.before) + ahead * rise,
        light.first, min(dimmer, light.before), ramps);
    f16vec2 second = limited_slope(behind * rise + ahead * (light.after - light.second),
        light.second, min(dimmer, light.after), ramps);
    return dot(vec2(first - second), 0.5 * ramps.steepest * fraction * (1.0 - fraction));
}

vec3 cubic(Footprint footprint, Ramps ramps) {
    vec3 light = bilinear(footprint).rgb;
    [[unroll]] for (int index = 0; index < 3; index++) {
        light[index] += ramp_light(channel_of(footprint, index), footprint.fraction, ramps);
    }
    return light;
}
