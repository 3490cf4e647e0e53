#version 460
// Carries history along the motion and adds this frame's samples: a Kalman filter in each display
// pixel. It blends linear light and clamps nothing, so a bright point keeps its flux.
#include <params>
#include "upscale/grids.glsl"
#include "upscale/history.glsl"
#include "upscale/resample.glsl"
#include "upscale/tile.glsl"

uniform sampler2D colour;
uniform sampler2D motion;
uniform sampler2D verdict;
uniform writeonly image2D next_history;
uniform writeonly image2D light;

const float CUBIC_TAKEOVER = 0.01;

// The four samples about a pixel, weighed by a Gaussian. The Gaussian is separable, so a bilinear
// tap at the right place takes their weighted mean.
struct Kernel {
    vec2 uv;
    float weight;
};

Kernel kernel_at(vec2 position_px, float falloff) {
    vec2 corner = floor(position_px - 0.5) + 0.5;
    vec2 to_first = position_px - corner, to_second = 1.0 - to_first;
    vec2 first = exp2(-falloff * to_first * to_first);
    vec2 second = exp2(-falloff * to_second * to_second);
    vec2 both = first + second;
    return Kernel((corner + second / both) * grids.render_texel, both.x * both.y);
}

vec4 resample_history(vec2 uv) {
    Footprint footprint = gather_footprint(history, uv * vec2(grids.display_size), grids.display_texel);
    return vec4(max(cubic(footprint, temporal.ramps), 0.0), bilinear(footprint).a);
}

// History stands in for light that is not a number.
vec3 usable(vec3 seen, vec3 carried) {
    return is_finite(seen) ? clamp(seen, 0.0, HALF_MAX) : carried;
}

// The new colour of a display pixel, and its variance.
vec4 accumulate(ivec2 pixel) {
    vec2 position_px = among_samples_px(pixel);
    vec2 moved = texelFetch(motion, nearest_sample(position_px), 0).xy;
    vec2 previous_uv = display_uv(pixel) - moved;
    vec4 previous = moved == vec2(0.0) ? texelFetch(history, pixel, 0) : resample_history(previous_uv);
    vec3 carried = previous.rgb * history_gain();
    float variance = previous.a;

    float narrowest = temporal.falloff / (grids.render_per_display.x * grids.render_per_display.y);
    Kernel kernel = kernel_at(position_px, narrowest / (1.0 + temporal.widening * variance));
    vec3 seen = usable(textureLod(colour, kernel.uv, 0.0).rgb, carried);
    vec2 judged = textureLod(verdict, kernel.uv, 0.0).xy;
    float root_doubt = judged.y * judged.y;
    variance += has_history(previous_uv) ? root_doubt * root_doubt : UNKNOWN;

    // The samples lie beside the pixel, not on it. History knows how the two places differ, and
    // scaling by that (a Richardson-Lucy step) undoes the kernel's blur and the jitter's shimmer.
    float detail = min((luminance(carried) + DARKEST) / (judged.x + DARKEST), temporal.most_detail);
    seen *= mix(1.0, detail, temporal.detail_share / (1.0 + temporal.detail_fade * variance));

    float seen_weight = variance * kernel.weight;
    vec3 sum = carried + seen_weight * seen;
    float fresh_weight = temporal.fresh_weight * max(variance - temporal.fresh_variance, 0.0);
    if (fresh_weight > 0.0) {
        // With no history to speak of, the cubic takes over: unlike the Gaussian, it keeps flux.
        fresh_weight *= 1.0 + variance * CUBIC_TAKEOVER;
        Footprint samples = gather_footprint(colour, position_px, grids.render_texel);
        sum += fresh_weight * usable(cubic(samples, temporal.fresh_ramps), carried);
    }
    variance /= 1.0 + seen_weight;
    // A comparison, unlike min, is sure to turn a NaN into the bound.
    variance = variance < temporal.most_variance ? variance : temporal.most_variance;
    return vec4(finite_light(sum / (1.0 + seen_weight + fresh_weight)), variance);
}

// History is rounded with pack_halves, because an image store may truncate, and would darken it
// every frame.

#if TILE_RIM > 0
// The picture is sharpened in shared memory on its way out. History is not.

// The share of a small difference that a pixel takes from each neighbour, at sharpness 1.
const float EXCHANGE = 0.08;
// How fast that fades with contrast. No pixel can lose more than 4 × EXCHANGE / HALO_GUARD, 16%.
const float HALO_GUARD = 2.0;

shared uvec2 cell_colours[TILE_CELLS];
shared float cell_luminances[TILE_CELLS];

// The light that a pixel takes from a dimmer neighbour, or gives to a brighter one. It is
// antisymmetric, so flux is conserved, and it fades as contrast grows, so nothing gets a halo.
float exchange(float here, uint neighbour) {
    float there = cell_luminances[neighbour];
    float dimmer = min(here, there), difference = here - there;
    return difference * dimmer / (dimmer + HALO_GUARD * abs(difference));
}

void main() {
    FOR_SHARE_OF(cell, TILE_CELLS) {
        vec4 colour = accumulate(cell_pixel(cell, grids.display_size));
        cell_colours[cell] = pack_halves(colour);
        cell_luminances[cell] = luminance(colour.rgb) + DARKEST;
    }
    barrier();
    FOR_SHARE_OF(index, TILE_PIXELS) {
        ivec2 pixel;
        uint cell;
        if (!own_pixel(index, grids.display_size, pixel, cell)) continue;
        vec4 colour = unpack_halves(cell_colours[cell]);
        imageStore(next_history, pixel, colour);
        float here = cell_luminances[cell];
        float taken = exchange(here, cell - 1) + exchange(here, cell + 1)
            + exchange(here, cell - CELL_ROW) + exchange(here, cell + CELL_ROW);
        float gain = 1.0 + grids.sharpness * EXCHANGE * taken / here;
        imageStore(light, pixel, vec4(min(colour.rgb * gain, HALF_MAX), 1.0));
    }
}
#else
void main() {
    FOR_SHARE_OF(index, TILE_PIXELS) {
        ivec2 pixel;
        uint cell;
        if (!own_pixel(index, grids.display_size, pixel, cell)) continue;
        vec4 colour = unpack_halves(pack_halves(accumulate(pixel)));
        imageStore(next_history, pixel, colour);
        imageStore(light, pixel, vec4(colour.rgb, 1.0));
    }
}
#endif
