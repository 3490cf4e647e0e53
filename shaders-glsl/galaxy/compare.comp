#version 460
// How much brighter each fresh ray is than the last picture expected.
#include "galaxy/history.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D rays;
uniform writeonly image2D surprise;

void main() {
    const float DARK = 1e-4;
    ivec2 ray = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(ray, ivec2(lattice.count)))) return;
    vec4 fresh = texelFetch(rays, ray, 0);
    vec2 uv = (lattice.first_px + vec2(ray) * lattice.stride_px) / eye.size;
    vec3 octaves = vec3(0.0);
    Recalled recalled;
    if (recall(history, camera_ray(eye.camera, uv), fresh.a, recalled)) {
        octaves = clamp(log2((fresh.rgb + DARK) / (recalled.radiance + DARK)), -2.0, 2.0);
        // Colour changes slowly, and channels corrected apart would drift apart.
        octaves = octaves.g + clamp(octaves - octaves.g, -0.1, 0.1);
    }
    imageStore(surprise, ray, vec4(octaves, 0.0));
}
