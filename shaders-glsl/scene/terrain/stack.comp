#version 460
// Fills the levels of the stack that have moved.
#include "scene/terrain/chart.glsl"
#include "scene/terrain/relief.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform writeonly image2DArray stack_heights;

void main() {
    uint level = stale.levels[gl_GlobalInvocationID.z];
    float texel = stack.coarsest_texel / float(1u << level);
    vec3 nearby = sphere_from_chart((vec2(gl_GlobalInvocationID.xy) + 0.5 - stack.origins[level]) * texel);
    imageStore(stack_heights, ivec3(gl_GlobalInvocationID.xy, level), vec4(surface_height_m(nearby, octave_of(2.0 * texel))));
}
