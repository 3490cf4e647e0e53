// Fits Enhanced's stretch to the sky in the picture, as a photographer would: the bulge is printed
// darker than the anticentre, and the band from Earth harder than a whole galaxy.
#version 460
#include <params>
#include "galaxy/sky.glsl"

const uint LANES = 128u;
const uint SAMPLES_PER_LANE = 64u;
layout(local_size_x = LANES) in;

buffer State { ExposureRecord state; };

// A sample counts by the root of its radiance, so that black space around a galaxy counts little,
// but no more than one of this radiance, so that a nucleus passing over the samples does not flicker.
const float HEAVIEST_NW = 10000.0;
// Brighter skies than this raise the grey, and by this power of their level.
const float FAINT_SKY_NW = 82.0;
const float ADAPTATION = 0.98;
// The contrast of a flat picture and of a wide-ranging one, whose spreads in stops are these.
const vec2 CONTRASTS = vec2(1.6, 0.8);
const vec2 SPREADS = vec2(0.5, 2.1);

shared vec3 sums[LANES];

void main() {
    uint lane = gl_LocalInvocationIndex;
    vec3 sum = vec3(0.0);
    [[unroll]] for (uint row = 0u; row < SAMPLES_PER_LANE; row++) {
        // The rows slant, so that a thin, level band cannot fall between them.
        vec2 uv = (vec2(lane, row) + vec2(0.5, fract(0.618034 * float(lane)))) / vec2(LANES, SAMPLES_PER_LANE);
        float radiance_nw = SKY_UNIT_NW * textureLod(sky, uv, 0.0).g + 0.01;
        float stops = log2(radiance_nw / FAINT_SKY_NW);
        sum += sqrt(min(radiance_nw, HEAVIEST_NW)) * vec3(stops, stops * stops, 1.0);
    }
    sums[lane] = sum;
    barrier();
    if (lane != 0u) return;
    for (uint other = 1u; other < LANES; other++) sum += sums[other];
    vec2 moments = sum.xy / sum.z;
    float spread = sqrt(max(moments.y - moments.x * moments.x, 0.0));
    state.sky_grey_cd_m2 *= pow(1.0 + exp2(2.0 * moments.x), 0.5 * ADAPTATION);
    state.sky_contrast = mix(CONTRASTS.x, CONTRASTS.y, smoothstep(SPREADS.x, SPREADS.y, spread));
}
