#version 460
// Draws the picture from a sky cube, fading from the last picture when the cube takes over.
#include "galaxy/history.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform samplerCube cube;
uniform writeonly image2D radiance;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(eye.size)))) return;
    vec3 direction = camera_ray(eye.camera, (vec2(pixel) + 0.5) / eye.size);
    vec4 light = textureLod(cube, direction, 0.0);
    Recalled recalled;
    if (recall(history, direction, light.a, recalled)) {
        light.rgb = mix(light.rgb, recalled.radiance, history.weight);
    }
    imageStore(radiance, pixel, light);
}
