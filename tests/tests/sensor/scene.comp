// Stores a test scene as the scene pass would. Alpha picks how: as a surface, as sky, or untouched.
#version 460
#include "sensor/exposure.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D scene;
uniform writeonly image2D light;

// A device may truncate what it stores.
vec3 nearest_half(vec3 value) {
    return uintBitsToFloat(floatBitsToUint(value) + 0x1000u & ~0x1fffu);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, textureSize(scene, 0)))) return;
    vec4 seen = texelFetch(scene, pixel, 0);
    if (seen.a >= 0.0) seen.rgb = nearest_half(seen.a > 0.0 ? expose(seen.rgb) : expose_sky(seen.rgb));
    imageStore(light, pixel, seen);
}
