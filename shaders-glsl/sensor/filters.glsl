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
    [[dont_flatten]] if (!is_finite(seen)) {
        ivec2 beside = min(ivec2(pixel.x ^ 1, pixel.y), textureSize(light, 0) - 1);
        seen = finite_or(texelFetch(light, beside, 0).rgb, vec3(0.0));
    }
    return seen;
}

// The mean of the 2×2 pixels that meet at a corner.
vec3 block_mean(sampler2D light, ivec2 corner, vec2 pixel_uv) {
    vec3 mean = textureLod(light, vec2(corner) * pixel_uv, 0.0).rgb;
    [[dont_flatten]] if (!is_finite(mean)) {
        mean = light_of_pixel(light, clamp(corner, ivec2(0), textureSize(light, 0) - 1));
    }
    return mean;
}

// The mean of four bilinear taps at the corners of a rectangle. Half a texel away, they make a
// 3×3 tent.
vec3 four_taps(sampler2D source, vec2 uv, vec2 offset_uv) {
    vec2 low = uv - offset_uv;
    vec2 high = uv + offset_uv;
    return 0.25 * (textureLod(source, low, 0.0) + textureLod(source, vec2(high.x, low.y), 0.0)
        + textureLod(source, vec2(low.x, high.y), 0.0) + textureLod(source, high, 0.0)).rgb;
}

// Adds a weighted sample to a sum whose alpha is the weight so far.
void add_finite(inout vec4 sum, vec3 light, float weight) {
    if (is_finite(light)) sum += vec4(light, 1.0) * weight;
}

vec3 mean_of(vec4 sum) {
    return max(sum.rgb, 0.0) / max(sum.a, 1e-6);
}
