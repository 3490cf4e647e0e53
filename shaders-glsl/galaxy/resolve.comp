#version 460
// Makes a whole picture from a sparse lattice of fresh rays and the last picture.
//
// The last picture supplies the detail between the rays, but is first brought into line with them.
// Blending rays in only where they land would leave the pixels between them lagging, in a pattern.
#include "galaxy/history.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D rays;
uniform sampler2D surprise; // from compare.comp
uniform writeonly image2D radiance;

// The share of a ray's surprise that all the pixels around it take. The rest goes only to those
// within about RAY_REACH strides, which is how detail finer than the lattice builds up.
const float SHARED_SURPRISE = 0.6;
const float RAY_REACH = 0.2;
// Old detail fades by this much a frame, and wholly once travel moves it this many strides a frame.
const float FADING = 0.02;
const float STALE_PARALLAX = 40.0;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(eye.size)))) return;
    vec2 centre_px = vec2(pixel) + 0.5;
    vec2 among = (centre_px - lattice.first_px) / lattice.stride_px;
    vec4 fresh = sample_sharp(rays, among + 0.5);

    Recalled recalled;
    if (recall(history, camera_ray(eye.camera, centre_px / eye.size), fresh.a, recalled)) {
        vec3 octaves = textureLod(surprise, (among + 0.5) / vec2(textureSize(surprise, 0)), 0.0).rgb;
        vec2 from_ray = (among - round(among)) / RAY_REACH;
        float taken = mix(SHARED_SURPRISE, 1.0, exp(-0.5 * dot(from_ray, from_ray)));
        float parallax = recalled.parallax_px / lattice.stride_px;
        float trust = saturate(history.weight - FADING - parallax / STALE_PARALLAX);
        fresh.rgb = mix(fresh.rgb, recalled.radiance * exp2(taken * octaves), trust);
    }
    imageStore(radiance, pixel, min(fresh, HALF_MAX));
}
