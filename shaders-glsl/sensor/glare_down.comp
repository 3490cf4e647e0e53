// Halves an image with the 13-tap filter of Jimenez (SIGGRAPH 2014). Edges mirror, which keeps
// both a flat field and the energy of a point beside the edge.
//
// Each tap is the mean of 2×2 texels. Nine lie on the coarser grid and four between, and
// neighbours share nearly all of them, so a workgroup takes each once.
#version 460
#include <params>
#include "common/math.glsl"
#include "sensor/filters.glsl"

const int SIDE = 16;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

uniform sampler2D finer;
uniform writeonly image2D coarser;

const int ALIGNED_SIDE = SIDE + 2;
const int STAGGERED_SIDE = SIDE + 1;
const int ALIGNED = ALIGNED_SIDE * ALIGNED_SIDE;
const int TAPS = ALIGNED + STAGGERED_SIDE * STAGGERED_SIDE;

shared vec3 taps[TAPS];

vec3 take_tap(int index) {
    uint later = uint(index - ALIGNED);
    ivec2 place = index < ALIGNED ? ivec2(uint(index) % ALIGNED_SIDE, uint(index) / ALIGNED_SIDE) * 2 - 1
                                  : ivec2(later % STAGGERED_SIDE, later / STAGGERED_SIDE) * 2;
    return block_mean(finer, ivec2(gl_WorkGroupID.xy) * 2 * SIDE + place, octave.source_texel_uv);
}

vec3 aligned_row(int first) {
    return taps[first] + 2.0 * taps[first + 1] + taps[first + 2];
}

void main() {
    [[unroll]] for (int first = 0; first < TAPS; first += SIDE * SIDE) {
        int index = first + int(gl_LocalInvocationIndex);
        if (index < TAPS) taps[index] = take_tap(index);
    }
    barrier();

    ivec2 lane = ivec2(gl_LocalInvocationID.xy);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(uvec2(texel), octave.size))) return;
    int outer = lane.y * ALIGNED_SIDE + lane.x;
    int inner = ALIGNED + lane.y * STAGGERED_SIDE + lane.x;
    vec3 wide = aligned_row(outer) + 2.0 * aligned_row(outer + ALIGNED_SIDE) + aligned_row(outer + 2 * ALIGNED_SIDE);
    vec3 narrow = taps[inner] + taps[inner + 1] + taps[inner + STAGGERED_SIDE] + taps[inner + STAGGERED_SIDE + 1];
    imageStore(coarser, texel, vec4(clamp(wide / 32.0 + narrow / 8.0, 0.0, HALF_MAX), 1.0));
}
