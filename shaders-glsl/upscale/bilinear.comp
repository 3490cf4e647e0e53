#version 460
// One bilinear tap a pixel: the baseline, and exactly the mean of four pixels when supersampling.
#include <params>
#include "upscale/grids.glsl"
#include "upscale/light.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D colour;
uniform writeonly image2D light;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, grids.display_size))) return;
    vec3 mean = textureLod(colour, among_samples_px(pixel) * grids.render_texel, 0.0).rgb;
    imageStore(light, pixel, vec4(finite_light(mean), 1.0));
}
