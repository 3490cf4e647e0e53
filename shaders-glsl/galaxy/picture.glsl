// The march, for a point of a picture.
#include "common/camera.glsl"
#include "galaxy/deep_sky.glsl"

// Black more than margin_px outside a fisheye's circle.
vec4 march_pixel(EyeParams from, vec2 uv, float margin_px) {
    vec2 inward_uv = 0.5 + (uv - 0.5) * (from.size.y / (from.size.y + 2.0 * margin_px));
    if (!camera_covers(from.camera, inward_uv)) return NO_LIGHT;
    return march_with_deep_sky(from.position_pc, camera_ray(from.camera, uv), from.pixel_angle_rad);
}
