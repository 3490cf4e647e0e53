// Counts every fourth pixel of every fourth row into the histogram, and reads the probe.
#version 460
#include <params>
#include "sensor/exposure.glsl"
#include "sensor/filters.glsl"
#include "sensor/meter.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D light;
uniform sampler2D scene;
uniform sampler2D motion;
uniform sampler2D meter_mask;
buffer Tally { MeterTally tally; };

// Every bin but the first, which is empty sky.
shared uint counts[BINS - 1u];

// Nothing but a star is lifted beyond this.
const float BRIGHTEST_SKY_CD_M2 = 10.0 * SKY_SCALE_CD_M2;

// Undoes Enhanced's lift. The first guess is exact in vacuum.
float sky_cd_m2_before_lift(float lifted_cd_m2) {
    float cd_m2 = exposure.sky_grey_cd_m2
        * pow(sinh(lifted_cd_m2 / SKY_SCALE_CD_M2) / SKY_GREY + 1e-20, 1.0 / exposure.sky_contrast);
    int refinements = exposure.zenith_air_cd_m2 > 0.0 ? 24 : 1;
    for (int done = 0; done < refinements; done++) cd_m2 = lifted_cd_m2 / sky_lift(cd_m2);
    return cd_m2;
}

void read_probe() {
    vec4 seen = is_enhanced() ? textureLod(scene, meter.probe_uv, 0.0)
                              : texelFetch(light, ivec2(meter.probe_uv * vec2(meter.size)), 0);
    float cd_m2 = max(luminance(finite_or(seen.rgb, vec3(0.0))), 0.0) / exposure.pre_exposure;
    bool lifted_sky = is_enhanced() && seen.a == 0.0 && cd_m2 < BRIGHTEST_SKY_CD_M2;
    bool clipped = max(seen.r, max(seen.g, seen.b)) >= 0.99 * HALF_MAX;
    tally.probe.cd_m2 = lifted_sky ? sky_cd_m2_before_lift(cd_m2) : cd_m2;
    tally.probe.dioptres = texelFetch(motion, ivec2(meter.probe_uv * vec2(textureSize(motion, 0))), 0).z;
    tally.probe.is_physical = uint(is_enhanced() ? lifted_sky : !clipped);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < BINS - 1u) counts[lane] = 0u;
    barrier();

    // Several samples each, because every workgroup contends for the same few bins at the end.
    [[unroll]] for (uint row = 0u; row < ROWS; row++) {
        uvec2 corner = (gl_GlobalInvocationID.xy * uvec2(1u, ROWS) + uvec2(0u, row)) * 4u;
        uvec2 pixel = min(corner + 2u, meter.size - 1u);
        vec3 seen = texelFetch(light, ivec2(pixel), 0).rgb;
        float cover = textureLod(meter_mask, (vec2(pixel) + 0.5) / vec2(meter.size), 0.0).r;
        uint bin = bin_of(luminance(finite_or(seen, vec3(0.0))));
        if (bin > 0u && cover == 0.0 && all(lessThan(corner, meter.size))) atomicAdd(counts[bin - 1u], 1u);
    }
    barrier();

    if (lane < BINS - 1u && counts[lane] > 0u) atomicAdd(tally.bins[lane + 1u], counts[lane]);
    if (gl_GlobalInvocationID.xy == uvec2(0u)) read_probe();
}
