#version 460
// Judges history, at render size. History predicts each sample; what the predictions miss by
// says whether the scene has changed or a thin feature has merely slipped between samples.
#include <params>
#include "upscale/history.glsl"
#include "upscale/tile.glsl"

uniform sampler2D colour;
uniform sampler2D depth;
uniform sampler2D velocity;
#if REACTIVE
uniform sampler2D reactive;
#endif
uniform sampler2D previous_motion;
uniform usampler2D previous_memory;

uniform writeonly image2D motion;  // the velocity of the closest surface nearby
uniform writeonly uimage2D memory; // a packed Memory
uniform writeonly image2D verdict; // the predicted luminance, and the fourth root of the doubt, which filters well
#if INSPECT
uniform writeonly image2D findings; // disocclusion, lock, shading change, reactivity
#endif

// Depths closer together than this ratio count as one surface.
const float DISTINCTLY_NEARER = 1.001;

// The surface that a pixel's history follows.
struct Guide {
    vec2 moved;
    float dragged_px; // how far that is from the pixel's own motion
    uint nearness;
};

shared Guide cell_guides[TILE_CELLS];
shared vec4 cell_misses[TILE_CELLS]; // sample − prediction, and the sum of their luminances

// What a render pixel carries to the next frame, in 14, 6, 4 and 8 bits.
struct Memory {
    uint nearness;
    float miss; // the last relative miss in luminance
    uint run;   // how many misses in a row had that sign
    float lock; // the size of recent misses that changed sign: aliasing
};

const uint LONGEST_RUN = 15u, LOCK_BITS = 255u;

// Square roots spend the bits on small values.
uint pack_memory(Memory kept) {
    uint miss = uint(31.5 + 31.0 * sign(kept.miss) * sqrt(min(abs(kept.miss), 1.0)));
    return kept.nearness << 18 | miss << 12 | kept.run << 8 | uint(255.0 * sqrt(kept.lock));
}

Memory unpack_memory(uint bits) {
    float miss = float(bits >> 12 & 63u) / 31.0 - 1.0, lock = float(bits & LOCK_BITS) / 255.0;
    return Memory(bits >> 18, miss * abs(miss), bits >> 8 & 15u, lock * lock);
}

// A float's bits are nearly its logarithm, so 14 of them hold depths from 2⁻⁶³ to 1 within 0.4%.
uint nearness_of(float reversed_depth) {
    const float FARTHEST = exp2(-63.0);
    return reversed_depth > FARTHEST ? (floatBitsToUint(min(reversed_depth, 1.0)) - floatBitsToUint(FARTHEST)) >> 15 : 0u;
}

vec2 sample_uv(ivec2 pixel) {
    return (vec2(pixel) + 0.5 - grids.jitter_px) * grids.render_texel;
}

float distance_px(vec2 velocity_a, vec2 velocity_b) {
    return length((velocity_a - velocity_b) * vec2(grids.display_size));
}

// A velocity that is not a number becomes one that leaves the picture.
vec2 velocity_at(ivec2 pixel) {
    vec2 moved = texelFetch(velocity, pixel, 0).xy;
    return mix(vec2(2.0), moved, lessThan(abs(moved), vec2(2.0)));
}

// Follows the closest surface among a pixel and the four beside it, so that an object's smoothed
// outline travels with the object.
Guide dilate(ivec2 pixel) {
    vec4 up_left = textureGather(depth, vec2(pixel) * grids.render_texel);
    vec4 down_right = textureGather(depth, vec2(pixel + 1) * grids.render_texel);
    vec4 beside = vec4(up_left.xz, down_right.zx); // left, up, right, down
    float closest = max(max(beside.x, beside.y), max(beside.z, beside.w));
    Guide guide = Guide(velocity_at(pixel), 0.0, nearness_of(max(closest, up_left.y)));
    if (closest > up_left.y * DISTINCTLY_NEARER) {
        ivec2 step = closest == beside.x ? ivec2(-1, 0) : closest == beside.y ? ivec2(0, -1) : closest == beside.z ? ivec2(1, 0) : ivec2(0, 1);
        vec2 moved = velocity_at(clamp(pixel + step, ivec2(0), grids.render_size - 1));
        guide.dragged_px = distance_px(moved, guide.moved);
        guide.moved = moved;
    }
    return guide;
}

void predict(uint cell) {
    ivec2 pixel = cell_pixel(cell, grids.render_size);
    vec3 seen = finite_light(texelFetch(colour, pixel, 0).rgb);
    Guide guide = dilate(pixel);
    vec3 predicted = textureLod(history, sample_uv(pixel) - guide.moved, 0.0).rgb * history_gain();
    cell_misses[cell] = vec4(seen - predicted, luminance(seen + predicted));
    cell_guides[cell] = guide;
}

// The 3 × 3 samples about a cell.
struct Neighbourhood {
    vec3 miss;    // their mean miss, relative to their brightness
    float spread; // the variance of that
    float glare;  // how many times brighter history is than they are, less one
};

Neighbourhood survey(uint cell) {
    vec3 taps = vec3(temporal.side_weight, 1.0 - 2.0 * temporal.side_weight, temporal.side_weight);
    vec4 mean = vec4(0.0);
    float mean_square = 0.0;
    for (uint y = 0u; y < 3u; y++) {
        for (uint x = 0u; x < 3u; x++) {
            vec4 miss = cell_misses[cell + (y - 1u) * CELL_ROW + x - 1u];
            mean += taps[x] * taps[y] * miss;
            mean_square += taps[x] * taps[y] * dot(miss.rgb, miss.rgb);
        }
    }
    float relative = 1.0 / (mean.a + 16.0 * DARKEST);
    float spread = max(mean_square - dot(mean.rgb, mean.rgb), 0.0) * relative * relative;
    float twice_seen = mean.a + luminance(mean.rgb);
    float glare = max(-2.0 * luminance(mean.rgb), 0.0) / (max(twice_seen, 1e-4 * mean.a) + 16.0 * DARKEST);
    return Neighbourhood(mean.rgb * relative, spread, glare);
}

// Updates the memory of misses, and gives the doubt that a change of shading casts on history.
// Aliasing misses unevenly and both ways in turn; a change misses evenly and goes on missing.
float shading_doubt(Neighbourhood around, inout Memory kept) {
    float miss = luminance(around.miss), miss_squared = dot(around.miss, around.miss);
    float reversal = sqrt(max(-miss * kept.miss, 0.0));
    float unevenness = around.spread / (around.spread + miss_squared + DARKEST);
    float attack = mix(temporal.even_lock_attack, temporal.uneven_lock_attack, unevenness);
    kept.lock = min(max(kept.lock * temporal.lock_decay, mix(kept.lock, temporal.lock_gain * reversal, attack)), 1.0);
    kept.run = miss * kept.miss > 0.0 ? min(kept.run + 1u, LONGEST_RUN) : 0u;
    kept.miss = miss;

    // A locked feature may be so thin that it is missed many times running.
    float patience = temporal.run_start + temporal.locked_run * sqrt(kept.lock);
    float persistence = saturate((float(kept.run) - patience) / temporal.run_length);
    vec3 excuses = vec3(1.0, around.spread, kept.lock * kept.lock);
    vec3 sudden = vec3(temporal.sudden_floor, temporal.sudden_spread, temporal.sudden_lock);
    vec3 lasting = vec3(temporal.lasting_floor, temporal.lasting_spread, temporal.lasting_lock);
    vec2 excess = max(miss_squared / vec2(dot(excuses, sudden), dot(excuses, lasting)) - 1.0, 0.0);
    // Even a small share of bright history would show as a ghost on the dark.
    return dot(excess * vec2(1.0, persistence), vec2(temporal.sudden_doubt, temporal.lasting_doubt)) * (1.0 + temporal.glare_doubt * around.glare);
}

// History wears even when it is right: resampling blurs it, most of all half way between texels.
// Aliased samples are noisy, so a lock makes it worth keeping for longer.
float ageing_doubt(vec2 moved, float lock) {
    vec2 fraction = fract(moved * vec2(grids.display_size));
    float blur = dot(fraction, 1.0 - fraction);
    return temporal.ageing / (1.0 + temporal.lock_patience * lock)
        + blur * (temporal.blur_doubt + temporal.blur_squared_doubt * blur) / (1.0 + temporal.blur_patience * lock);
}

void judge(ivec2 pixel, uint cell) {
    Neighbourhood around = survey(cell);
    Guide guide = cell_guides[cell];
    vec2 moved = guide.moved;
    vec2 previous_uv = sample_uv(pixel) - moved;
    vec2 previous_px = previous_uv * vec2(grids.render_size) + past.jitter_px;
    ivec2 previous_pixel = clamp(ivec2(previous_px), ivec2(0), grids.render_size - 1);
    Memory kept = unpack_memory(texelFetch(previous_memory, previous_pixel, 0).x);
    // A thin feature's light spreads a little beyond its samples, and so must its lock.
    uvec4 locks = textureGather(previous_memory, previous_px * grids.render_texel) & LOCK_BITS;
    kept.lock = max(kept.lock, temporal.lock_spread * unpack_memory(max(max(locks.x, locks.y), max(locks.z, locks.w))).lock);

    // Something nearer was here, and it moved differently. Depth alone would blame every thin
    // object that jitter misses, and velocity alone every jolt of the camera.
    float parting_px = distance_px(texelFetch(previous_motion, previous_pixel, 0).xy, moved);
    bool was_behind = kept.nearness > guide.nearness + 1u;
    float uncovered = was_behind ? max(parting_px - temporal.parting_px, 0.0) : 0.0;
    float hidden_doubt = temporal.parting_doubt * uncovered * uncovered;
    if (!has_history(previous_uv)) hidden_doubt = UNKNOWN;
    // The background beside a moving object is dragged along with it.
    float dragged_doubt = temporal.dragged_doubt * min(guide.dragged_px, temporal.dragged_px);

    float reactivity = 0.0;
#if REACTIVE
    reactivity = saturate(texelFetch(reactive, pixel, 0).x);
#endif
    float reactive_doubt = reactivity * reactivity / (1.0 - reactivity + 1.0 / UNKNOWN);

    float changed_doubt = shading_doubt(around, kept);
    if (hidden_doubt + reactive_doubt > temporal.forget_doubt) kept = Memory(0u, 0.0, 0u, 0.0);
    kept.nearness = guide.nearness;

    float doubt = min(ageing_doubt(moved, kept.lock) + hidden_doubt + dragged_doubt + changed_doubt + reactive_doubt, UNKNOWN);
    vec4 own_miss = cell_misses[cell];
    float predicted = clamp(0.5 * (own_miss.a - luminance(own_miss.rgb)), 0.0, HALF_MAX);
    imageStore(motion, pixel, vec4(moved, 0.0, 0.0));
    imageStore(memory, pixel, uvec4(pack_memory(kept)));
    imageStore(verdict, pixel, vec4(predicted, sqrt(sqrt(doubt)), 0.0, 0.0));
#if INSPECT
    imageStore(findings, pixel, vec4(hidden_doubt, kept.lock, changed_doubt, reactivity));
#endif
}

void main() {
    FOR_SHARE_OF(cell, TILE_CELLS) predict(cell);
    barrier();
    FOR_SHARE_OF(index, TILE_PIXELS) {
        ivec2 pixel;
        uint cell;
        if (own_pixel(index, grids.render_size, pixel, cell)) judge(pixel, cell);
    }
}
