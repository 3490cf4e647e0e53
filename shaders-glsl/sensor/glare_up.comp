// Folds one octave into the mean of all the coarser ones. A mean cannot overflow as a sum would.
#version 460
#include <params>
#include "common/math.glsl"
#include "sensor/filters.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D level;
uniform sampler2D coarser;
uniform writeonly image2D halo;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(uvec2(pixel), octave.size))) return;

    vec3 wide = tent_enlarged(coarser, octave.source_texel_uv, pixel);
    vec3 mean = mix(wide, texelFetch(level, pixel, 0).rgb, octave.share);
    imageStore(halo, pixel, vec4(min(mean, HALF_MAX), 1.0));
}
