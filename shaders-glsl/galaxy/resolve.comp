#version 460
// Makes a whole picture from a sparse lattice of fresh rays and the last picture.
#include "galaxy/history.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D rays;
uniform writeonly image2D radiance;

// A fresh ray replaces history within about this share of the lattice's stride.
const float RAY_REACH = 0.18;
// History is worthless once travel moves the picture by this many strides a frame.
const float STALE_PARALLAX = 4.0;
// Beyond this many, history must lie within the range of the rays around it.
const float CLAMPED_PARALLAX = 0.05;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(eye.size)))) return;
    vec2 centre_px = vec2(pixel) + 0.5;
    vec2 among = (centre_px - lattice.first_px) / lattice.stride_px;
    vec4 fresh = sample_sharp(rays, among + 0.5);

    Recalled recalled;
    if (recall(history, camera_ray(eye.camera, centre_px / eye.size), fresh.a, recalled)) {
        vec3 least = fresh.rgb;
        vec3 most = fresh.rgb;
        [[unroll]] for (int i = 0; i < 4; i++) {
            vec3 ray = texelFetch(rays, ivec2(among) + ivec2(i & 1, i >> 1), 0).rgb;
            least = min(least, ray);
            most = max(most, ray);
        }
        float parallax = recalled.parallax_px / lattice.stride_px;
        vec3 slack = 0.25 * (most - least);
        vec3 clamped = clamp(recalled.radiance, least - slack, most + slack);
        vec3 past = mix(recalled.radiance, clamped, saturate(parallax / CLAMPED_PARALLAX));

        vec2 from_ray = (among - round(among)) / RAY_REACH;
        float trust = history.weight * (1.0 - exp(-0.5 * dot(from_ray, from_ray)))
            * saturate(1.0 - parallax / STALE_PARALLAX);
        fresh.rgb = mix(fresh.rgb, past, trust);
    }
    imageStore(radiance, pixel, fresh);
}
