// Folds one octave into the mean of all the coarser ones. A mean cannot overflow as a sum would.
#version 460
#include <params>
#include "common/math.glsl"
#include "sensor/filters.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

uniform sampler2D level;
uniform sampler2D coarser;
uniform writeonly image2D halo;

// The coarser image, enlarged bilinearly and smoothed by a 3×3 tent. Along each axis that weighs
// four texels 1, 5, 7 and 3 in sixteen, which is two bilinear taps.
vec3 tent_enlarged(ivec2 pixel) {
    vec2 centre = (vec2(pixel >> 1) + 0.5) * octave.source_texel_uv;
    vec2 outward = (vec2(pixel & 1) * 2.0 - 1.0) * octave.source_texel_uv;
    vec2 minor = centre + outward * (7.0 / 6.0);
    vec2 major = centre - outward * 0.3;
    return textureLod(coarser, major, 0.0).rgb * (25.0 / 64.0)
        + textureLod(coarser, vec2(minor.x, major.y), 0.0).rgb * (15.0 / 64.0)
        + textureLod(coarser, vec2(major.x, minor.y), 0.0).rgb * (15.0 / 64.0)
        + textureLod(coarser, minor, 0.0).rgb * (9.0 / 64.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(uvec2(pixel), octave.size))) return;

#if IS_LAST
    // The last pass enlarges with one bilinear tap, so this octave gets its tent here.
    vec2 texel_uv = 1.0 / vec2(octave.size);
    vec3 own = four_taps(level, (vec2(pixel) + 0.5) * texel_uv, 0.5 * texel_uv);
#else
    vec3 own = texelFetch(level, pixel, 0).rgb;
#endif
    imageStore(halo, pixel, vec4(min(mix(tent_enlarged(pixel), own, octave.share), HALF_MAX), 1.0));
}
