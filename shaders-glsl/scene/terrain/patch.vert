#version 460
// Places a patch's vertices. Each sinks onto its parent's surface as the eye draws away, and is
// there by the time the parent takes over, so levels meet without a step in space or in time.
#include "common/camera.glsl"
#include "scene/terrain/patch.glsl"

readonly buffer Heights { float heights[]; };

// Every cell is cut along the diagonal from its first corner.
const ivec2 CORNERS[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1));
// With the skirt, which hides the pinholes that rounding leaves between patches.
const int DRAWN_CELLS = CELLS + 2, VERTICES = 6 * DRAWN_CELLS * DRAWN_CELLS;

// From the eye, in metres and in the camera's axes.
vec3 place_of(PatchParams square, ivec2 wanted) {
    ivec2 vertex = clamp(wanted, 0, CELLS), low = vertex >> 1, high = (vertex + 1) >> 1;
    vec3 nearby = vertex_nearby(square, vec2(vertex));
    uint own = square.slot * SLOT_HEIGHTS, parent = own + OWN_HEIGHTS;
    float parent_m = 0.5 * (heights[parent + low.y * PARENT_SIDE + low.x] + heights[parent + high.y * PARENT_SIDE + high.x]);
    vec3 half_edge = square.across * (vertex.x & 1) + square.along * (vertex.y & 1);
    float widths = length(vec4(nearby, mesh.clearance)) / square.width;
    float morph = saturate((widths - mesh.split_widths - 1.6) / max(mesh.split_widths - 1.6, 0.1));
    float height = mix(heights[own + vertex.y * SIDE + vertex.x] * mesh.rise,
                       parent_m * mesh.rise - 0.5 * dot(half_edge, half_edge), morph);
    if (vertex != wanted) height -= 0.5 * length(square.across);
    vec3 from_eye = nearby * (1.0 + height) + mesh.ground * (height - mesh.eye_height);
    return (mesh.world_from_sphere * from_eye) * view.camera.world_from_camera;
}

// Where a curved projection puts a place, from −1 to 1.
vec2 bend(vec3 place) {
    vec2 uv;
    camera_project(view.camera, view.camera.world_from_camera * place, uv);
    return 2.0 * uv - 1.0;
}

void main() {
    PatchParams square = patches[gl_InstanceIndex];
    int index = gl_VertexIndex % VERTICES;
    ivec2 cell = ivec2(index / 6 % DRAWN_CELLS, index / 6 / DRAWN_CELLS) - 1;
    vec3 place = place_of(square, cell + CORNERS[index % 6]);
    vec2 jitter = 2.0 * view.jitter_px / view.render_size;
    if (view.camera.projection == PERSPECTIVE) {
        gl_Position = vec4(place.xy * vec2(1.0, -1.0) / view.camera.half_extent - jitter * place.z, NEAR_M, -place.z);
        return;
    }
    // Both triangles of a cell go by its first corner, so that neither is torn across the picture.
    vec3 first = place_of(square, cell);
    vec2 point = bend(place), first_point = bend(first);
    if (view.camera.projection == PANORAMA) {
        point.x -= 2.0 * (round(0.5 * (point.x - first_point.x)) + (gl_VertexIndex < VERTICES ? 0.0 : sign(first_point.x)));
    } else if (first.z > 0.98 * length(first)) {
        point = vec2(4.0);
    }
    gl_Position = vec4(point + jitter, min(NEAR_M / length(place), 1.0), 1.0);
}
