#version 460
// Rays on a lattice: one for every pixel, or a sparser one that resolve.comp fills in.
#include "galaxy/picture.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform writeonly image2D radiance;

void main() {
    uvec2 ray = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(ray, lattice.count))) return;
    vec2 uv = (lattice.first_px + vec2(ray) * lattice.stride_px) / eye.size;
    // Interpolation reaches two rays beyond a fisheye's circle.
    imageStore(radiance, ivec2(ray), march_pixel(eye, uv, 3.0 * lattice.stride_px));
}
