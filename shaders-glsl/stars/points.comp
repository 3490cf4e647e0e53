#version 460
// Turns the caller's point sources into spots.
#include "galaxy/dust_depth.glsl"
#include "stars/spot.glsl"

layout(local_size_x = 64) in;

readonly buffer Points { PointSource points[]; };
writeonly buffer PointSpots { Spot point_spots[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= resolve.point_count) return;
    PointSource point = points[index];
    float depth_v = star_depth_v(picture.eye_pc, point.direction, max(point.distance_pc, 1e-6), 1e9, true);
    vec4 tint = vec4(point.colour, 0.0);
    point_spots[index] = make_spot(point.direction, point.magnitude_v, depth_v * FIELD_REDDENING, tint, point.weight);
}
