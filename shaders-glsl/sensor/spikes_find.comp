// Finds the brightest peak in each cell and, if it is a point, measures its place and flux.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "common/photometry.glsl"
#include "sensor/filters.glsl"
#include "sensor/spikes.glsl"

// A workgroup takes one cell: 8×8 texels of the quarter-size picture.
layout(local_size_x = 8, local_size_y = 8) in;

uniform sampler2D light;
uniform sampler2D quartered;
writeonly buffer Points { BrightPoint points[]; };

// Spikes end where they fall to this signal, which the tone curve shows as black.
const float FAINTEST = 0.002;
// Shorter spikes would hide under the point itself.
const float SHORTEST_PX = 4.0;
// The share of a point's flux in its brightest quarter-size texel is at least this.
const float PEAK_SHARE = 1.0 / 80.0;

shared uint brightest;
shared vec4 subgroup_fluxes[64];
shared vec2 subgroup_moments[64];

float level_at(ivec2 texel) {
    if (spikes.wrap_px > 0.0) texel = wrapped(texel, textureSize(quartered, 0).x);
    ivec2 inside = clamp(texel, ivec2(0), textureSize(quartered, 0) - 1);
    return luminance(texelFetch(quartered, inside, 0).rgb) * float(inside == texel);
}

// Of equal neighbours the first in reading order wins, so a point is found once.
bool is_peak(ivec2 texel, float level) {
    bool wins = true;
    [[unroll]] for (int index = 0; index < 9; index++) {
        float other = level_at(texel + ivec2(index % 3, index / 3) - 1);
        wins = wins && (index < 4 ? level > other : level >= other);
    }
    return wins;
}

float reach_px_of(float flux) {
    float reach = pow(flux * spikes.brightest_ray / FAINTEST, 1.0 / 3.0);
    return min(reach, float(REACH_CELLS * CELL_PX));
}

// Each invocation takes 2×2 pixels of the 16×16 about the peak. The outermost are the rim.
void sum_blocks(ivec2 peak_px) {
    vec3 flux = vec3(0.0);
    vec2 moment = vec2(0.0);
    [[unroll]] for (int corner = 0; corner < 4; corner++) {
        ivec2 offset = ivec2(gl_LocalInvocationID.xy) * 2 + ivec2(corner & 1, corner >> 1) - 8;
        ivec2 wanted = spikes.wrap_px > 0.0 ? wrapped(peak_px + offset, int(spikes.wrap_px)) : peak_px + offset;
        ivec2 pixel = clamp(wanted, ivec2(0), textureSize(light, 0) - 1);
        vec3 seen = max(finite_or(texelFetch(light, pixel, 0).rgb, vec3(0.0)), 0.0) * float(pixel == wanted);
        flux += seen;
        moment += luminance(seen) * (vec2(offset) + 0.5);
    }
    bool is_rim = any(equal(gl_LocalInvocationID.xy % 7u, uvec2(0u)));
    vec4 fluxes = subgroupAdd(is_rim ? vec4(0.0, 0.0, 0.0, luminance(flux)) : vec4(flux, 0.0));
    vec2 moments = subgroupAdd(is_rim ? vec2(0.0) : moment);
    if (subgroupElect()) {
        subgroup_fluxes[gl_SubgroupID] = fluxes;
        subgroup_moments[gl_SubgroupID] = moments;
    }
}

BrightPoint measure(ivec2 peak_px) {
    vec3 flux = vec3(0.0);
    vec2 moment = vec2(0.0);
    float rim = 0.0;
    for (uint subgroup = 0u; subgroup < gl_NumSubgroups; subgroup++) {
        flux += subgroup_fluxes[subgroup].rgb;
        rim += subgroup_fluxes[subgroup].a;
        moment += subgroup_moments[subgroup];
    }
    float inner = max(luminance(flux), 1e-9);
    vec2 position_px = vec2(peak_px) + moment / inner;
    // Light on the rim means a surface or a line. The Sun draws its own spikes.
    float pointness = 1.0 - smoothstep(0.08, 0.25, rim / inner);
    vec2 to_sun_px = abs(position_px - spikes.sun_px);
    if (spikes.wrap_px > 0.0) to_sun_px.x = min(to_sun_px.x, spikes.wrap_px - to_sun_px.x);
    if (length(to_sun_px) < spikes.sun_clearance_px) pointness = 0.0;
    return BrightPoint(position_px, flux * pointness, reach_px_of(inner * pointness + 1e-9));
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) brightest = 0u;
    barrier();

    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float level = level_at(texel);
    float least_flux = FAINTEST * SHORTEST_PX * SHORTEST_PX * SHORTEST_PX / spikes.brightest_ray;
    if (texel.x < textureSize(quartered, 0).x && level > least_flux * PEAK_SHARE && is_peak(texel, level)) {
        atomicMax(brightest, floatBitsToUint(level) & ~63u | lane);
    }
    barrier();

    bool found = brightest != 0u;
    uvec2 peak = gl_WorkGroupID.xy * 8u + (uvec2(brightest, brightest >> 3) & 7u);
    ivec2 peak_px = ivec2(peak) * 4 + 2;
    if (found) sum_blocks(peak_px);
    barrier();

    if (lane != 0u) return;
    BrightPoint point = BrightPoint(vec2(0.0), vec3(0.0), 0.0);
    if (found) point = measure(peak_px);
    if (point.reach_px < SHORTEST_PX) point.reach_px = 0.0;
    points[cell_index(ivec2(gl_WorkGroupID.xy))] = point;
}
