#version 460
// One slice of a sky cube: a run of 8 × 8 tiles, counted through its faces.
#include "galaxy/deep_sky.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform writeonly image2DArray cube;

// Vulkan's "Cube Map Face Selection" table, inverted.
vec3 face_direction(uint face, vec2 st) {
    float side = (face & 1u) == 0u ? 1.0 : -1.0;
    if (face < 2u) return vec3(side, -st.y, -side * st.x);
    if (face < 4u) return vec3(st.x, side, side * st.y);
    return vec3(side * st.x, -st.y, side);
}

void main() {
    uint tile = slice.first_tile + gl_WorkGroupID.x;
    uint across = slice.edge / 8u;
    uvec2 texel = uvec2(tile % across, tile / across % across) * 8u + gl_LocalInvocationID.xy;
    uint face = tile / (across * across);
    float texel_angle_rad = 2.0 / float(slice.edge);
    vec3 direction = normalize(face_direction(face, (vec2(texel) + 0.5) * texel_angle_rad - 1.0));
    imageStore(cube, ivec3(texel, face), march_with_deep_sky(slice.origin_pc, direction, texel_angle_rad));
}
