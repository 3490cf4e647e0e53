#version 460
// Adds one more sample to each pixel's sum, and writes the mean so far.
#include <params>

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D radiance;
layout(rgba32f) uniform image2D sums;
uniform writeonly image2D mean;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(mean)))) return;
    vec4 sum = texelFetch(radiance, pixel, 0);
    if (tally.samples > 1u) sum += imageLoad(sums, pixel);
    imageStore(sums, pixel, sum);
    imageStore(mean, pixel, sum / float(tally.samples));
}
