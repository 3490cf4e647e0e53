// Shot noise, read noise and dither, all from one hash of the pixel and the tick.
#include "common/math.glsl"

// PCG4D (Jarzynski and Olano 2020).
uvec4 random_bits(uvec2 pixel, uvec2 tick) {
    uvec4 v = uvec4(pixel, tick) * 1664525u + 1013904223u;
    for (int pass = 0; pass < 2; pass++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> 16u;
    }
    return v;
}

// From 1 up to 2, made of the top 23 bits. It spares the slow conversion unit.
vec2 one_to_two(uvec2 bits) {
    return uintBitsToFloat(bits >> 9u | 0x3f800000u);
}

// A signal of 1 fills a well. Box and Muller's Gaussians, from the first two words.
vec3 with_noise(vec3 signal, float per_electron, float read_variance, uvec4 bits) {
    vec2 radius2 = -2.0 * log(2.0 - one_to_two(bits.xy));
    vec2 angle = one_to_two(bits.xy << 20u) * TAU - 3.0 * PI;
    vec3 variance = signal * per_electron + read_variance;
    return signal + sqrt(abs(radius2.xxy * variance)) * vec3(cos(angle.x), sin(angle.x), cos(angle.y));
}

// Triangular over ±1 step, from the last two words. It narrows at the ends, so black stays black.
// The result is rounded here, because a device's own rounding may be biased.
vec3 dithered(vec3 code, float steps, float strength, uvec4 bits) {
    const uvec3 SHIFTS = uvec3(0u, 10u, 20u);
    vec3 triangular = vec3(ivec3(bits.zzz >> SHIFTS & 1023u) - ivec3(bits.www >> SHIFTS & 1023u)) / 1024.0;
    vec3 reach = saturate(steps - abs(2.0 * steps * code - steps)) * strength;
    return round(code * steps + triangular * reach) / steps;
}
