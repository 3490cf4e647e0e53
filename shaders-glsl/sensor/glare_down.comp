// Halves an image with the 13-tap filter of Jimenez (SIGGRAPH 2014). Edges mirror, which keeps
// both a flat field and the energy of a point beside the edge.
#version 460
#include <params>
#include "common/math.glsl"
#include "sensor/filters.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D finer;
uniform writeonly image2D coarser;

// Offset in finer texels, and weight.
const vec3 TAPS[13] = {
    vec3(-2, -2, 1.0 / 32.0), vec3(0, -2, 1.0 / 16.0), vec3(2, -2, 1.0 / 32.0),
    vec3(-1, -1, 1.0 / 8.0), vec3(1, -1, 1.0 / 8.0),
    vec3(-2, 0, 1.0 / 16.0), vec3(0, 0, 1.0 / 8.0), vec3(2, 0, 1.0 / 16.0),
    vec3(-1, 1, 1.0 / 8.0), vec3(1, 1, 1.0 / 8.0),
    vec3(-2, 2, 1.0 / 32.0), vec3(0, 2, 1.0 / 16.0), vec3(2, 2, 1.0 / 32.0),
};

vec3 tap(uvec2 pixel, int index) {
    return textureLod(finer, (vec2(pixel * 2u + 1u) + TAPS[index].xy) * octave.source_texel_uv, 0.0).rgb;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, octave.size))) return;

    vec3 mean = vec3(0.0);
    for (int index = 0; index < 13; index++) mean += tap(pixel, index) * TAPS[index].z;
    if (!is_finite(mean)) {
        vec4 sum = vec4(0.0);
        for (int index = 0; index < 13; index++) add_finite(sum, tap(pixel, index), TAPS[index].z);
        mean = mean_of(sum);
    }
    imageStore(coarser, ivec2(pixel), vec4(clamp(mean, 0.0, HALF_MAX), 1.0));
}
