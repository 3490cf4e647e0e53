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

// Box–Muller, from the first two words.
vec3 gaussians(uvec4 bits) {
    vec2 radius = sqrt(-2.0 * log((vec2(bits.xy >> 16u) + 0.5) / 65536.0));
    vec2 angle = vec2(bits.xy & 0xffffu) * (TAU / 65536.0) - PI;
    return vec3(radius.x * cos(angle.x), radius.x * sin(angle.x), radius.y * cos(angle.y));
}

// A signal of 1 fills a well of `well_electrons`.
vec3 with_noise(vec3 signal, float well_electrons, float read_electrons, uvec4 bits) {
    vec3 variance = signal * well_electrons + read_electrons * read_electrons;
    return signal + gaussians(bits) * sqrt(variance) / well_electrons;
}

// Triangular over ±1 step, from the last two words. It narrows at the ends, so black stays black.
vec3 with_dither(vec3 code, float step_size, uvec4 bits) {
    const uvec3 SHIFTS = uvec3(0u, 10u, 20u);
    vec3 triangular = (vec3(bits.zzz >> SHIFTS & 1023u) - vec3(bits.www >> SHIFTS & 1023u)) / 1024.0;
    return code + triangular * clamp(2.0 * min(code, 1.0 - code), 0.0, step_size);
}
