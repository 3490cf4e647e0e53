// The patches of the cube-sphere, and the layout of their heights. CELLS is a patch's side.
#include <params>

// A slot has the heights of a patch's vertices, then those that its parent gives the same ground.
const int SIDE = CELLS + 1, PARENT_SIDE = CELLS / 2 + 1;
const int OWN_HEIGHTS = SIDE * SIDE, SLOT_HEIGHTS = OWN_HEIGHTS + PARENT_SIDE * PARENT_SIDE;

readonly buffer Patches { PatchParams patches[]; };

// The step on the unit sphere from the ground under the eye to a vertex. No two nearly equal
// numbers are subtracted, so it is exact at any distance.
vec3 vertex_nearby(PatchParams square, vec2 vertex) {
    vec3 corner = mesh.ground + square.corner, step = square.across * vertex.x + square.along * vertex.y;
    float squared_excess = dot(2.0 * corner + step, step), excess = squared_excess / (1.0 + sqrt(1.0 + squared_excess));
    return square.corner + (step - corner * excess) / (1.0 + excess);
}
