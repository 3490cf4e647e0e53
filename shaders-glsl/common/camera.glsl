// Directions and picture coordinates: the twin of engine/src/camera.rs.
// The pass must have a CameraParams, alone or inside another block.
#include <params>
#include "common/math.glsl"

const uint PERSPECTIVE = 0u;
const uint FISHEYE = 1u;
const uint PANORAMA = 2u;

// Depth is NEAR_M / distance along the axis: 1 here and 0 at infinity.
const float NEAR_M = 0.05;

// From the picture's centre, x right and y up: tangents in perspective, otherwise radians.
vec2 camera_plane(CameraParams camera, vec2 uv) {
    return (uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0)) * camera.half_extent;
}

// A fisheye is drawn a little beyond its rim, which the sensor cuts, so that filters find no black
// there and stars leave by degrees.
const float RIM_MARGIN = 1.02;

// False outside a fisheye's circle and its margin.
bool camera_covers(CameraParams camera, vec2 uv) {
    return camera.projection != FISHEYE || length(camera_plane(camera, uv)) <= RIM_MARGIN * camera.half_extent.y;
}

// The unit world direction seen at uv.
vec3 camera_ray(CameraParams camera, vec2 uv) {
    vec2 plane = camera_plane(camera, uv);
    vec3 local;
    if (camera.projection == PERSPECTIVE) {
        local = normalize(vec3(plane, -1.0));
    } else if (camera.projection == FISHEYE) {
        float off_axis = max(length(plane), 1e-12);
        local = vec3(plane * (sin(off_axis) / off_axis), -cos(off_axis));
    } else {
        local = vec3(cos(plane.y) * sin(plane.x), sin(plane.y), -cos(plane.y) * cos(plane.x));
    }
    return camera.world_from_camera * local;
}

// Where a world direction falls, perhaps outside 0…1. False if the projection cannot show it.
bool camera_project(CameraParams camera, vec3 direction, out vec2 uv) {
    vec3 local = direction * camera.world_from_camera;
    vec2 plane;
    bool shown = true;
    if (camera.projection == PERSPECTIVE) {
        shown = local.z < 0.0;
        plane = local.xy / (shown ? -local.z : 1.0);
    } else if (camera.projection == FISHEYE) {
        float sideways = max(length(local.xy), 1e-18);
        float off_axis = atan(sideways, -local.z);
        shown = off_axis <= RIM_MARGIN * camera.half_extent.y;
        plane = local.xy * (off_axis / sideways);
    } else {
        float level = length(local.xz);
        plane = vec2(level > 0.0 ? atan(local.x, -local.z) : 0.0, atan(local.y, level));
    }
    uv = plane / camera.half_extent * vec2(0.5, -0.5) + 0.5;
    return shown;
}

// The solid angle, in steradians, of the pixel at uv in a picture of `size` pixels.
float camera_pixel_sr(CameraParams camera, vec2 uv, vec2 size) {
    vec2 pixel = 2.0 * camera.half_extent / size;
    vec2 plane = camera_plane(camera, uv);
    float stretch;
    if (camera.projection == PERSPECTIVE) {
        float cosine = inversesqrt(1.0 + dot(plane, plane));
        stretch = cosine * cosine * cosine;
    } else if (camera.projection == FISHEYE) {
        float off_axis = max(length(plane), 1e-2);
        stretch = abs(sin(off_axis)) / off_axis;
    } else {
        stretch = cos(plane.y);
    }
    return pixel.x * pixel.y * stretch;
}
