// Blurs the halved picture through the iris into two premultiplied layers: what lies behind the
// focus, and what lies in front and spills over everything else.
//
// Narrow disks take a few bilinear taps. Wide ones take many, from a copy of the workgroup's
// surroundings in shared memory, which is several times faster than filtering each.
#version 460
#include "sensor/blur.glsl"

layout(local_size_x = 32, local_size_y = 16) in;

uniform sampler2D halved;
readonly buffer Neighbourhoods { BlurTile neighbourhoods[]; };
// For each step of radius, the reach at which the many taps, once rounded, truly have it.
readonly buffer TrueReach { float true_reach[]; };
uniform writeonly image2D far_layer;
uniform writeonly image2D near_layer;

// Which of iris.taps to take, and the squared diameter of the disk that blurs as much as halving,
// sampling and enlarging do by themselves.
struct Pattern {
    int first;
    int count;
    float resampling_px2;
};

const Pattern FEW = Pattern(0, 12, 24.0);
const Pattern MANY = Pattern(12, 48, 28.0);
const float FEW_UP_TO_PX = 10.0;
// Sharp texels stay in the far layer just enough to stand behind a blurred edge.
const float SHARP_WEIGHT = 1.0 / 128.0;

const uint APRON = uint(WIDEST_DISK_PX) / 4u;
const uvec2 COPY_SIZE = gl_WorkGroupSize.xy + 2u * APRON;
// Four half floats for each corner between texels: the mean of the four that meet there.
shared uvec2 copied[COPY_SIZE.x * COPY_SIZE.y];
shared bool needs_copy;

const uint LANES = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
const uint CELLS = COPY_SIZE.x * COPY_SIZE.y;
const uint ROUNDS = (CELLS + LANES - 1u) / LANES;

// Mixes a cell with the four diagonally beside it, where they are about as blurred as it is.
vec4 widened(uint index, vec4 own) {
    uvec2 place = uvec2(index % COPY_SIZE.x, index / COPY_SIZE.x);
    if (any(greaterThanEqual(place - 1u, COPY_SIZE - 2u)) || widening(own.a) == 0.0) return own;
    vec4 around = 0.25 * (unpack_halves(copied[index - COPY_SIZE.x - 1u]) + unpack_halves(copied[index - COPY_SIZE.x + 1u])
        + unpack_halves(copied[index + COPY_SIZE.x - 1u]) + unpack_halves(copied[index + COPY_SIZE.x + 1u]));
    return vec4(mix(own.rgb, around.rgb, widening(own.a) * saturate(2.0 - abs(around.a - own.a))), own.a);
}

// The whole workgroup calls this.
void copy_surroundings() {
    vec2 origin = vec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) + (1.0 - float(APRON));
    vec4 cells[ROUNDS];
    [[unroll]] for (uint turn = 0u; turn < ROUNDS; turn++) {
        uint index = turn * LANES + gl_LocalInvocationIndex;
        vec2 corner = origin + vec2(index % COPY_SIZE.x, index / COPY_SIZE.x);
        cells[turn] = textureLod(halved, corner * blur.halved_texel_uv, 0.0);
        if (index < CELLS) copied[index] = pack_halves(cells[turn]);
    }
    barrier();
    [[unroll]] for (uint turn = 0u; turn < ROUNDS; turn++) {
        cells[turn] = widened(turn * LANES + gl_LocalInvocationIndex, cells[turn]);
    }
    barrier();
    [[unroll]] for (uint turn = 0u; turn < ROUNDS; turn++) {
        uint index = turn * LANES + gl_LocalInvocationIndex;
        if (index < CELLS) copied[index] = pack_halves(cells[turn]);
    }
}

// The radius, in halved texels, that comes out as a disk of this diameter.
float reach_of(Pattern pattern, float diameter_px) {
    float diameter = max(diameter_px, COARSE_DISK_PX);
    float filling_px2 = fill_px2(diameter) + WIDENING_PX2 * widening(diameter);
    float radius = 0.25 * sqrt(diameter * diameter - 8.0 * filling_px2 - pattern.resampling_px2);
    return pattern.count == FEW.count ? radius : true_reach[int(radius * float(REACH_STEPS_PER_TEXEL) + 0.5)];
}

vec4 tap(Pattern pattern, int index, float reach) {
    vec2 place = iris.taps[index].xy;
    if (pattern.count == FEW.count) {
        return textureLod(halved, (vec2(gl_GlobalInvocationID.xy) + 0.5 + place * reach) * blur.halved_texel_uv, 0.0);
    }
    // From 2^23 a float's last bits are a whole number, so adding that rounds with no conversion.
    const float WHOLE = 8388608.0;
    precise vec2 rounded = fma(place, vec2(reach), vec2(gl_LocalInvocationID.xy + APRON) - 0.5) + WHOLE;
    uvec2 bits = floatBitsToUint(rounded);
    return unpack_halves(copied[bits.y * COPY_SIZE.x + bits.x - floatBitsToUint(WHOLE) * (COPY_SIZE.x + 1u)]);
}

// A near texel's blur shows whatever is around it. A far one's shows only what is blurred enough
// to reach it, and the iris appears the other way up.
vec3 own_blur(Pattern pattern, vec4 centre, BlurTile around) {
    float reach = reach_of(pattern, abs(centre.a));
    bool is_near = centre.a < 0.0;
    if (is_near || (around.near_disk_px == 0.0 && around.least_disk_px > 0.97 * centre.a)) {
        vec3 sum = vec3(0.0);
        [[unroll]] for (int index = pattern.first; index < pattern.first + pattern.count; index++) {
            sum += tap(pattern, index, is_near ? reach : -reach).rgb;
        }
        return sum / float(pattern.count);
    }

    vec4 sum = vec4(centre.rgb, 1.0) * 1e-5;
    [[unroll]] for (int index = pattern.first; index < pattern.first + pattern.count; index++) {
        vec4 other = tap(pattern, index, -reach);
        // Squared, because a tap that straddles a sharp edge has half the width and none of the reach.
        float width = saturate(other.a / centre.a);
        float area = width * width;
        sum += vec4(other.rgb, 1.0) * (area * saturate((area - iris.taps[index].z) * reach + 1.0));
    }
    return sum.rgb / sum.a;
}

// Light from texels whose near disk is wider than `least_px`. Colour is normalised apart from
// cover, so a wide disk close by cannot darken a narrow one.
vec4 spill(Pattern pattern, float least_px, float widest_px) {
    float reach = reach_of(pattern, widest_px);
    vec4 sum = vec4(0.0);
    [[unroll]] for (int index = pattern.first; index < pattern.first + pattern.count; index++) {
        vec4 other = tap(pattern, index, reach);
        float width = max(-other.a, 1.0) / widest_px;
        float reaches = saturate((width - iris.taps[index].z) * reach + 1.0);
        sum += vec4(other.rgb, 1.0) * (reaches * saturate(-other.a - least_px) / (width * width));
    }
    return vec4(mean_of(sum), 1.0) * saturate(sum.a / float(pattern.count)) * layer_share(widest_px);
}

void main() {
    if (gl_LocalInvocationIndex == 0u) needs_copy = false;
    ivec2 texel = min(ivec2(gl_GlobalInvocationID.xy), (blur.size - 1) / 2);
    vec4 centre = texelFetch(halved, texel, 0);
    BlurTile around = neighbourhoods[tile_at(texel * 2)];
    float widest_px = around.near_disk_px;
    barrier();
    if (max(abs(centre.a), widest_px) > FEW_UP_TO_PX) needs_copy = true;
    barrier();
    if (needs_copy) copy_surroundings();
    barrier();
    if (texel != ivec2(gl_GlobalInvocationID.xy)) return;

    float share = layer_share(centre.a);
    vec3 own = centre.rgb;
    if (share > 0.0) own = abs(centre.a) <= FEW_UP_TO_PX ? own_blur(FEW, centre, around) : own_blur(MANY, centre, around);
    bool is_near = centre.a < -FINE_DISK_PX;
    vec4 far = is_near ? vec4(0.0) : vec4(own, 1.0) * max(share, SHARP_WEIGHT);
    vec4 near = is_near ? vec4(own, 1.0) * share : vec4(0.0);

    // A texel's own blur already shows neighbours that are about as near as itself.
    float least_px = max(-1.5 * centre.a, FINE_DISK_PX);
    if (widest_px > least_px) {
        vec4 over = widest_px <= FEW_UP_TO_PX ? spill(FEW, least_px, widest_px) : spill(MANY, least_px, widest_px);
        near = over + near * (1.0 - over.a);
    }
    imageStore(far_layer, texel, min(far, HALF_MAX));
    imageStore(near_layer, texel, min(near, HALF_MAX));
}
