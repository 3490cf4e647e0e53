#version 460
#include "galaxy/sky.glsl"
#include "scene/outputs.glsl"
#include "sensor/exposure.glsl"

void main() {
    vec2 uv = fragment_uv();
    Surface backdrop = empty_surface();
    if (camera_covers(view.camera, uv)) {
        backdrop.radiance = expose_sky(sky_cd_m2(uv));
        backdrop.motion_uv = motion_since(uv, camera_ray(view.camera, uv));
    }
    write_surface(backdrop);
}
