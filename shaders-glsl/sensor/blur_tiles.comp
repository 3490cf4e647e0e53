// Finds each tile's longest streak and widest near disk. It also halves the picture,
// so that the motion attachment is read once for both blurs.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "sensor/blur.glsl"

// An invocation takes 2×2 pixels, and a workgroup one tile.
layout(local_size_x = 10, local_size_y = 10) in;

uniform sampler2D motion;
uniform writeonly image2D tiles;
uniform sampler2D light;
uniform writeonly image2D halved;

shared uint longest;
shared uint spread;
shared uint nearest;

// Length in the top bits, so that the greatest key belongs to the longest streak.
uint streak_key(vec2 streak) {
    uvec2 steps = uvec2(round(streak * 25.0) + 512.0);
    return uint(dot(streak, streak) * 10.0) << 20 | steps.y << 10 | steps.x;
}

vec2 streak_from_key(uint key) {
    return (vec2(uvec2(key, key >> 10) & 1023u) - 512.0) / 25.0;
}

void halve(ivec2 texel, float disk) {
    vec3 mean = textureLod(light, vec2(texel * 2 + 1) * blur.pixel_uv, 0.0).rgb;
    if (!is_finite(mean)) {
        vec4 sum = vec4(0.0);
        for (int corner = 0; corner < 4; corner++) {
            ivec2 pixel = min(texel * 2 + ivec2(corner & 1, corner >> 1), blur.size - 1);
            add_finite(sum, texelFetch(light, pixel, 0).rgb, 1.0);
        }
        mean = mean_of(sum);
    }
    imageStore(halved, texel, vec4(clamp(mean, 0.0, HALF_MAX), disk));
}

void main() {
    if (gl_LocalInvocationIndex == 0u) longest = spread = nearest = 0u;
    barrier();

    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 typical = streak_px(motion_at(motion, (vec2(gl_WorkGroupID.xy) + 0.5) * float(TILE_PX)));
    uint key = 0u;
    float departure = 0.0;
    // A texel that straddles an edge belongs to the nearer side, so none of it leaks backward.
    float disk = WIDEST_DISK_PX;
    for (int corner = 0; corner < 4; corner++) {
        vec3 here = motion_at(motion, vec2(texel * 2 + ivec2(corner & 1, corner >> 1)) + 0.5);
        vec2 streak = streak_px(here);
        key = max(key, streak_key(streak));
        departure = max(departure, dot(streak - typical, streak - typical));
        disk = min(disk, disk_px(here));
    }
    if (all(lessThan(texel * 2, blur.size))) halve(texel, disk);

    // Positive floats sort as their bits do.
    uvec3 most = subgroupMax(uvec3(key, floatBitsToUint(vec2(departure, abs(min(disk, 0.0))))));
    if (subgroupElect()) {
        atomicMax(longest, most.x);
        atomicMax(spread, most.y);
        atomicMax(nearest, most.z);
    }
    barrier();

    if (gl_LocalInvocationIndex != 0u) return;
    vec2 extremes = uintBitsToFloat(uvec2(spread, nearest));
    imageStore(tiles, ivec2(gl_WorkGroupID.xy), vec4(streak_from_key(longest), sqrt(extremes.x), extremes.y));
}
