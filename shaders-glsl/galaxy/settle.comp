#version 460
// Refines a still view in place. Each layer of the dispatch takes one pixel of every block, in
// Bayer's order, so the settled picture dissolves in evenly.
#include "galaxy/picture.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform writeonly image2D radiance;

uvec2 bayer_offset(uint phase) {
    uvec2 offset = uvec2(0u);
    for (uint half_side = settle.block_side >> 1; half_side > 0u; half_side >>= 1, phase >>= 2) {
        offset += half_side * (uvec2(phase ^ (phase >> 1), phase) & 1u);
    }
    return offset;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy * settle.block_side
        + bayer_offset(settle.first_phase + gl_GlobalInvocationID.z);
    if (any(greaterThanEqual(pixel, uvec2(eye.size)))) return;
    imageStore(radiance, ivec2(pixel), march_pixel(eye, (vec2(pixel) + 0.5) / eye.size, 3.0));
}
