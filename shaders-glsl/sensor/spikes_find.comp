// Finds the brightest peak in each cell and, if it is a point, measures its place and flux.
#version 460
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
shared vec3 fluxes[64];
shared vec2 moments[64];

float level_at(ivec2 texel) {
    bool inside = all(lessThan(uvec2(texel), uvec2(textureSize(quartered, 0))));
    return inside ? luminance(texelFetch(quartered, texel, 0).rgb) : 0.0;
}

// Of equal neighbours the first in reading order wins, so a point is found once.
bool is_peak(ivec2 texel, float level) {
    for (int index = 0; index < 9; index++) {
        float other = level_at(texel + ivec2(index % 3, index / 3) - 1);
        if (index != 4 && (other > level || (other == level && index < 4))) return false;
    }
    return true;
}

float reach_px_of(float flux) {
    float reach = pow(flux * spikes.brightest_ray / FAINTEST, 1.0 / 3.0);
    return min(reach, float(REACH_CELLS * CELL_PX));
}

// Each invocation sums 2×2 pixels of the 16×16 about the peak.
void sum_block(ivec2 peak_px) {
    vec3 flux = vec3(0.0);
    vec2 moment = vec2(0.0);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 offset = ivec2(gl_LocalInvocationID.xy) * 2 + ivec2(corner & 1, corner >> 1) - 8;
        if (any(greaterThanEqual(uvec2(peak_px + offset), uvec2(textureSize(light, 0))))) continue;
        vec3 seen = max(finite_or(texelFetch(light, peak_px + offset, 0).rgb, vec3(0.0)), 0.0);
        flux += seen;
        moment += luminance(seen) * (vec2(offset) + 0.5);
    }
    fluxes[gl_LocalInvocationIndex] = flux;
    moments[gl_LocalInvocationIndex] = moment;
}

BrightPoint measure(ivec2 peak_px) {
    vec3 flux = vec3(0.0);
    vec2 moment = vec2(0.0);
    float rim = 0.0;
    for (int block = 0; block < 64; block++) {
        if (block % 8 % 7 == 0 || block / 8 % 7 == 0) {
            rim += luminance(fluxes[block]);
        } else {
            flux += fluxes[block];
            moment += moments[block];
        }
    }
    float inner = max(luminance(flux), 1e-9);
    vec2 position_px = vec2(peak_px) + moment / inner;
    // Light on the rim means a surface or a line. The Sun draws its own spikes.
    float pointness = 1.0 - smoothstep(0.08, 0.25, rim / inner);
    if (distance(position_px, spikes.sun_px) < spikes.sun_clearance_px) pointness = 0.0;
    return BrightPoint(position_px, flux * pointness, reach_px_of(inner * pointness + 1e-9));
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) brightest = 0u;
    barrier();

    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float level = level_at(texel);
    float least_flux = FAINTEST * SHORTEST_PX * SHORTEST_PX * SHORTEST_PX / spikes.brightest_ray;
    if (level > least_flux * PEAK_SHARE && is_peak(texel, level)) {
        atomicMax(brightest, floatBitsToUint(level) & ~63u | lane);
    }
    barrier();

    bool found = brightest != 0u;
    uvec2 peak = gl_WorkGroupID.xy * 8u + (uvec2(brightest, brightest >> 3) & 7u);
    ivec2 peak_px = ivec2(peak) * 4 + 2;
    if (found) sum_block(peak_px);
    barrier();

    if (lane != 0u) return;
    BrightPoint point = BrightPoint(vec2(0.0), vec3(0.0), 0.0);
    if (found) point = measure(peak_px);
    if (point.reach_px < SHORTEST_PX) point.reach_px = 0.0;
    points[cell_index(ivec2(gl_WorkGroupID.xy))] = point;
}
