#version 460
// Copies the painted layer into the scene: if SOLID the pixels that touch ground or hide most of the
// sky, so that an upscaler finds their motion unmixed with the sky's; otherwise the thin rest.
#include "scene/outputs.glsl"
#include "galaxy/sky.glsl"
#include "sensor/exposure.glsl"

#if !SOLID
// The rectangle lies at infinity, so pixels that are already solid cost nothing.
layout(early_fragment_tests) in;
#endif

uniform sampler2D layer_light;
uniform sampler2D layer_cover;
uniform usampler2D layer_geometry;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 cover = texelFetch(layer_cover, pixel, 0);
    if ((cover.a > 0.0 || cover.b > 0.5) != bool(SOLID)) discard;

    vec4 light = texelFetch(layer_light, pixel, 0);
    if (!bool(SOLID) && light == vec4(0.0) && cover.b == 0.0) discard;
    uvec4 geometry = texelFetch(layer_geometry, pixel, 0);
    vec3 motion = uintBitsToFloat(geometry.xyz);
    Surface surface = Surface(light.rgb, cover.g, motion.xy, motion.z, light.a, unpackSnorm4x8(geometry.w).xyz);
#if SOLID
    float along_axis = view.camera.projection == PERSPECTIVE
        ? length(vec3(camera_plane(view.camera, fragment_uv()), 1.0)) : 1.0;
    gl_FragDepth = min(NEAR_M * surface.inverse_distance * along_axis, 1.0);
    if (cover.a < 1.0) surface.radiance += expose_sky(sky_cd_m2(fragment_uv())) * (1.0 - cover.rgb);
#else
    // Blending dims the sky by green's share alone. This reddens what is left.
    if (cover.r != cover.b) surface.radiance += expose_sky(sky_cd_m2(fragment_uv())) * (cover.g - cover.rgb);
#endif
    write_surface(surface);
}
