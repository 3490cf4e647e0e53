// Smooth noise for the corona's streamers.
#include "common/math.glsl"

// From −1 to 1, for four lattice corners at once.
vec4 random_corners(uvec4 keys) {
    keys = (keys ^ keys >> 16u) * 0x7feb352du;
    keys = (keys ^ keys >> 15u) * 0x846ca68bu;
    return vec4(keys >> 8u) / 8388608.0 - 1.0;
}

// The gradient (xyz) and value (w) of smooth noise at a place within a cell.
vec4 value_noise(ivec3 cell, vec3 within) {
    const uvec3 STRIDE = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    uvec3 terms = uvec3(cell) * STRIDE;
    uvec4 keys = terms.x + terms.y + terms.z + uvec4(0u, STRIDE.x, STRIDE.y, STRIDE.x + STRIDE.y);
    vec4 near = random_corners(keys), far = random_corners(keys + STRIDE.z);
    vec3 blend = within * within * (3.0 - 2.0 * within), rate = 6.0 * within * (1.0 - within);
    vec4 face = mix(near, far, blend.z), climb = far - near;
    vec2 edge = mix(face.xy, face.zw, blend.y), across = face.zw - face.xy;
    vec2 climb_edge = mix(climb.xy, climb.zw, blend.y);
    vec3 slope = vec3(edge.y - edge.x, mix(across.x, across.y, blend.x), mix(climb_edge.x, climb_edge.y, blend.x));
    return vec4(slope * rate, mix(edge.x, edge.y, blend.x));
}
