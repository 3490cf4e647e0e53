#version 460
// The dust between the Sun and each listed star, which its measured magnitude already includes.
#include <params>
#include "galaxy/dust_depth.glsl"

layout(local_size_x = 128) in;

readonly buffer Listed { ListedStar listed[]; };
writeonly buffer KnownDepths { float known_depths[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= listed.length()) return;
    vec3 position_pc = listed[index].position_pc;
    float distance_pc = max(length(position_pc), 1e-12);
    known_depths[index] = star_depth_v(FIELD_SUN_PC, position_pc / distance_pc, distance_pc, 1e9, false);
}
