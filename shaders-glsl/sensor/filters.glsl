// Reading light safely. A NaN or infinity counts as no sample, so it cannot spread.

bool is_finite(vec3 light) {
    return abs(light.r + light.g + light.b) < 1e30;
}

vec3 finite_or(vec3 light, vec3 fallback) {
    return is_finite(light) ? light : fallback;
}

// A broken pixel is patched from the one beside it, as a camera patches a dead one.
vec3 light_of_pixel(sampler2D light, ivec2 pixel) {
    vec3 seen = texelFetch(light, pixel, 0).rgb;
    if (is_finite(seen)) return seen;
    ivec2 beside = min(ivec2(pixel.x ^ 1, pixel.y), textureSize(light, 0) - 1);
    return finite_or(texelFetch(light, beside, 0).rgb, vec3(0.0));
}

// Adds a weighted sample to a sum whose alpha is the weight so far.
void add_finite(inout vec4 sum, vec3 light, float weight) {
    if (is_finite(light)) sum += vec4(light, 1.0) * weight;
}

vec3 mean_of(vec4 sum) {
    return max(sum.rgb, 0.0) / max(sum.a, 1e-6);
}

// A half-size image at `pixel`, enlarged bilinearly and smoothed by a 3×3 tent. Along each axis
// that weighs four texels 1, 5, 7 and 3 in sixteen, which is two bilinear taps.
vec3 tent_enlarged(sampler2D half_size, vec2 texel_uv, ivec2 pixel) {
    vec2 centre = (vec2(pixel >> 1) + 0.5) * texel_uv;
    vec2 outward = (vec2(pixel & 1) * 2.0 - 1.0) * texel_uv;
    vec2 minor = centre + outward * (7.0 / 6.0);
    vec2 major = centre - outward * 0.3;
    return textureLod(half_size, major, 0.0).rgb * (25.0 / 64.0)
        + textureLod(half_size, vec2(minor.x, major.y), 0.0).rgb * (15.0 / 64.0)
        + textureLod(half_size, vec2(major.x, minor.y), 0.0).rgb * (15.0 / 64.0)
        + textureLod(half_size, minor, 0.0).rgb * (9.0 / 64.0);
}
