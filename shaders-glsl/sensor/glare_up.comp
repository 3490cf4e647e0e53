// Averages octaves two to six at quarter size. Each workgroup climbs the whole pyramid for its own
// tile: the overlap costs less than a pass for each octave would.
#version 460
#include "common/math.glsl"
#include "sensor/filters.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D octave2;
uniform sampler2D octave3;
uniform sampler2D octave4;
uniform sampler2D octave5;
uniform sampler2D octave6;
uniform writeonly image2D halo;

const uint LANES = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
const uint MOST_TEXELS = (TILE / 2u + 4u) * (TILE / 2u + 4u);

// The sums of two neighbouring octaves, one being read while the other is written.
shared vec3 sums[2u * MOST_TEXELS];

// A square of one octave, and where its sum is kept.
struct Region {
    ivec2 origin;
    uint side;
    uint first;
};

Region coarser_than(Region region) {
    return Region((region.origin >> 1) - 2, (region.side + 1u) / 2u + 4u, MOST_TEXELS - region.first);
}

// Bilinear enlargement and a 3×3 tent together weigh four texels 1, 5, 7 and 3 along each axis.
vec3 tent_enlarged(Region coarser, ivec2 texel) {
    const vec4 WEIGHTS = vec4(1.0, 5.0, 7.0, 3.0) / 16.0;
    ivec2 odd = texel & 1;
    vec4 across = odd.x == 0 ? WEIGHTS : WEIGHTS.wzyx;
    vec4 down = odd.y == 0 ? WEIGHTS : WEIGHTS.wzyx;
    uvec2 corner = uvec2((texel >> 1) - 2 + odd - coarser.origin);
    vec3 sum = vec3(0.0);
    [[unroll]] for (uint row = 0u; row < 4u; row++) {
        uint at = coarser.first + (corner.y + row) * coarser.side + corner.x;
        sum += mat4x3(sums[at], sums[at + 1u], sums[at + 2u], sums[at + 3u]) * across * down[row];
    }
    return sum;
}

void add_octave(sampler2D octave, Region region, bool is_coarsest) {
    vec2 texel_uv = 1.0 / vec2(textureSize(octave, 0));
    for (uint index = gl_LocalInvocationIndex; index < region.side * region.side; index += LANES) {
        ivec2 texel = region.origin + ivec2(index % region.side, index / region.side);
        vec3 own = textureLod(octave, (vec2(texel) + 0.5) * texel_uv, 0.0).rgb;
        sums[region.first + index] = is_coarsest ? own : own + tent_enlarged(coarser_than(region), texel);
    }
    barrier();
}

void main() {
    Region tile = Region(ivec2(gl_WorkGroupID.xy * TILE), TILE, 0u);
    Region third = coarser_than(tile);
    Region fourth = coarser_than(third);
    Region fifth = coarser_than(fourth);
    add_octave(octave6, coarser_than(fifth), true);
    add_octave(octave5, fifth, false);
    add_octave(octave4, fourth, false);
    add_octave(octave3, third, false);

    ivec2 size = textureSize(octave2, 0);
    vec2 texel_uv = 1.0 / vec2(size);
    [[unroll]] for (uint first = 0u; first < TILE * TILE; first += LANES) {
        uint index = first + gl_LocalInvocationIndex;
        ivec2 texel = tile.origin + ivec2(index % TILE, index / TILE);
        // The last pass enlarges with one bilinear tap, so this octave gets its tent here.
        vec3 sum = four_taps(octave2, (vec2(texel) + 0.5) * texel_uv, 0.5 * texel_uv) + tent_enlarged(third, texel);
        if (all(lessThan(texel, size))) imageStore(halo, texel, vec4(min(sum / 5.0, HALF_MAX), 1.0));
    }
}
