#version 460
// Fills the slots of the patches that have no heights yet, which are the first in the list.
#include "scene/terrain/patch.glsl"
#include "scene/terrain/relief.glsl"

layout(local_size_x = 64) in;

buffer Heights { float heights[]; };

void main() {
    int index = int(gl_GlobalInvocationID.x), in_parent = index - OWN_HEIGHTS;
    if (index >= SLOT_HEIGHTS) return;
    PatchParams square = patches[gl_GlobalInvocationID.y];
    vec2 vertex = in_parent < 0 ? vec2(index % SIDE, index / SIDE) : 2.0 * vec2(in_parent % PARENT_SIDE, in_parent / PARENT_SIDE);
    float cell = square.width / CELLS * (in_parent < 0 ? 1.0 : 2.0);
    heights[square.slot * SLOT_HEIGHTS + index] = surface_height_m(vertex_nearby(square, vertex), octave_of(0.7 * cell));
}
