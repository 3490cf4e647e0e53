#version 460
// Judges history, at render size. History predicts each sample; what the predictions miss by
// says whether the scene has changed or a thin feature has merely slipped between samples.
#include <params>
#include "upscale/history.glsl"
#include "upscale/memory.glsl"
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
uniform writeonly image2D verdict; // the predicted luminance, and the doubt's fourth root
#if INSPECT
uniform writeonly image2D findings; // disocclusion, lock, shading change, reactivity
#endif

// Depths closer together than this ratio count as one surface.
const float DISTINCTLY_NEARER = 1.001;

// How far dilation and jitter can carry an outline beyond its object, in render pixels.
const float OUTLINE_PX = 2.5;
// Half floats below this are too coarse for a relative miss to mean anything.
const float BLACK = 16.0 * DARKEST;

// The surface that a pixel's history follows.
struct Guide {
    vec2 moved;
    float dragged_px; // how far that is from the pixel's own motion
    uint nearness;
};

shared Guide cell_guides[TILE_CELLS];
shared vec4 cell_misses[TILE_CELLS]; // sample − prediction, and the sum of their luminances

vec2 sample_uv(ivec2 pixel) {
    return (vec2(pixel) + 0.5 - grids.jitter_px) * grids.render_texel;
}

ivec2 render_pixel(vec2 position_px) {
    return within(ivec2(floor(position_px)), grids.render_size);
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
        ivec2 step = closest == beside.x ? ivec2(-1, 0) : closest == beside.y ? ivec2(0, -1)
            : closest == beside.z ? ivec2(1, 0) : ivec2(0, 1);
        vec2 moved = velocity_at(within(pixel + step, grids.render_size));
        guide.dragged_px = distance_px(moved, guide.moved);
        guide.moved = moved;
    }
    return guide;
}

void predict(uint cell) {
    ivec2 pixel = cell_pixel(cell, grids.render_size);
    vec3 seen = texelFetch(colour, pixel, 0).rgb;
    Guide guide = dilate(pixel);
    vec3 predicted = textureLod(history, sample_uv(pixel) - guide.moved, 0.0).rgb * history_gain();
    // A sample that is not a number says nothing against history.
    seen = is_finite(seen) ? clamp(seen, 0.0, HALF_MAX) : predicted;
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
    float relative = 1.0 / (mean.a + BLACK);
    float spread = max(mean_square - dot(mean.rgb, mean.rgb), 0.0) * relative * relative;
    float twice_seen = max(mean.a + luminance(mean.rgb), mean.a / UNKNOWN);
    float glare = max(-2.0 * luminance(mean.rgb), 0.0) / (twice_seen + BLACK);
    return Neighbourhood(mean.rgb * relative, spread, glare);
}

// Updates the memory of misses, and gives the doubt that a change of shading casts on history.
// Aliasing misses unevenly and both ways in turn; a change misses evenly and goes on missing.
float shading_doubt(Neighbourhood around, inout Memory kept) {
    float miss = luminance(around.miss), miss_squared = dot(around.miss, around.miss);
    float reversal = sqrt(max(-miss * kept.miss, 0.0));
    float unevenness = around.spread / (around.spread + miss_squared + DARKEST);
    float attack = mix(temporal.even_lock_attack, temporal.uneven_lock_attack, unevenness);
    float earned = mix(kept.lock, temporal.lock_gain * reversal, attack);
    kept.lock = min(max(kept.lock * temporal.lock_decay, earned), 1.0);
    kept.run = miss * kept.miss > 0.0 ? min(kept.run + 1u, LONGEST_RUN) : 0u;
    kept.miss = miss;

    // A locked feature may be so thin that it is missed many times running.
    float patience = temporal.run_start + temporal.locked_run * sqrt(kept.lock);
    float persistence = saturate((float(kept.run) - patience) / temporal.run_length);
    vec3 excuses = vec3(1.0, around.spread, kept.lock * kept.lock);
    vec3 sudden = vec3(temporal.sudden_floor, temporal.sudden_spread, temporal.sudden_lock);
    vec3 lasting = vec3(temporal.lasting_floor, temporal.lasting_spread, temporal.lasting_lock);
    vec2 excess = max(miss_squared / vec2(dot(excuses, sudden), dot(excuses, lasting)) - 1.0, 0.0);
    float doubt = temporal.sudden_doubt * excess.x + temporal.lasting_doubt * excess.y * persistence;
    // Even a small share of bright history would show as a ghost on the dark.
    return doubt * (1.0 + temporal.glare_doubt * around.glare);
}

// History wears even when it is right: resampling blurs it, most of all half way between texels.
// Aliased samples are noisy, so a lock makes history at rest worth keeping for longer.
float ageing_doubt(vec2 moved, float lock) {
    vec2 fraction = fract(moved * vec2(grids.display_size));
    float blur = dot(fraction, 1.0 - fraction);
    return temporal.ageing / (1.0 + temporal.lock_patience * lock)
        + blur * (temporal.blur_doubt + temporal.blur_squared_doubt * blur);
}

// A thin feature's light spreads a little beyond its samples, and so must its lock.
Memory recall(vec2 previous_px) {
    Memory kept = unpack_memory(texelFetch(previous_memory, render_pixel(previous_px), 0).x);
    uvec4 locks = textureGather(previous_memory, previous_px * grids.render_texel) & LOCK_BITS;
    float strongest = unpack_memory(max(max(locks.x, locks.y), max(locks.z, locks.w))).lock;
    kept.lock = max(kept.lock, temporal.lock_spread * strongest);
    return kept;
}

// Something nearer was here, and it moved differently. Depth alone would blame every thin object
// that jitter misses.
float disocclusion_doubt(Guide guide, vec2 previous_px, uint previous_nearness) {
    vec2 its_motion = texelFetch(previous_motion, render_pixel(previous_px), 0).xy;
    float parting_px = distance_px(its_motion, guide.moved);
    if (previous_nearness <= guide.nearness + 1u || parting_px <= temporal.parting_px) return 0.0;

    // A jolt of the camera changes motion too, but everywhere. A real occluder ended within one
    // frame's parting of here, and beyond its edge the motion was different.
    vec2 parting = (its_motion - guide.moved) * vec2(grids.render_size);
    vec2 beyond_px = previous_px - parting - OUTLINE_PX * normalize(parting);
    vec2 motion_beyond = texelFetch(previous_motion, render_pixel(beyond_px), 0).xy;
    if (has_history(beyond_px * grids.render_texel)) {
        parting_px = min(parting_px, distance_px(its_motion, motion_beyond));
    }
    float uncovered_px = max(parting_px - temporal.parting_px, 0.0);
    return temporal.parting_doubt * uncovered_px * uncovered_px;
}

void judge(ivec2 pixel, uint cell) {
    Neighbourhood around = survey(cell);
    Guide guide = cell_guides[cell];
    vec2 previous_uv = sample_uv(pixel) - guide.moved;
    vec2 previous_px = previous_uv * vec2(grids.render_size) + past.jitter_px;
    Memory kept = recall(previous_px);
    float hidden_doubt = disocclusion_doubt(guide, previous_px, kept.nearness);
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

    float doubt = ageing_doubt(guide.moved, kept.lock) + hidden_doubt + dragged_doubt
        + changed_doubt + reactive_doubt;
    vec4 own_miss = cell_misses[cell];
    float predicted = clamp(0.5 * (own_miss.a - luminance(own_miss.rgb)), 0.0, HALF_MAX);
    imageStore(motion, pixel, vec4(guide.moved, 0.0, 0.0));
    imageStore(memory, pixel, uvec4(pack_memory(kept)));
    // Doubt spans eight decades. Filtered as a root, it neither swamps nor misses its neighbours.
    imageStore(verdict, pixel, vec4(predicted, sqrt(sqrt(min(doubt, UNKNOWN))), 0.0, 0.0));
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
