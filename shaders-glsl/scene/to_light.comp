#version 460
// Copies a radiance row of any storage into the half floats that the later passes work in.
#include "common/math.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D radiance;
uniform writeonly image2D light;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(light)))) return;
    imageStore(light, pixel, min(texelFetch(radiance, pixel, 0), HALF_MAX));
}
