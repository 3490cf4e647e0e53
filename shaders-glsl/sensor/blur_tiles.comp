// Finds each tile's extremes of streak and disk. It also halves the picture,
// so that the motion attachment is read once for both blurs.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "sensor/blur.glsl"

// An invocation takes 2×2 pixels, and a workgroup one tile.
layout(local_size_x = 10, local_size_y = 10) in;

uniform sampler2D motion;
writeonly buffer Tiles { BlurTile tiles[]; };
uniform sampler2D light;
uniform writeonly image2D halved;

shared uint longest;
shared uint spread;
shared uint nearest;
shared uint sharpness;

// Length in the top bits, so that the greatest key belongs to the longest streak.
uint streak_key(vec2 streak) {
    uvec2 steps = uvec2(round(streak * 25.0) + 512.0);
    return uint(dot(streak, streak) * 10.0) << 20 | steps.y << 10 | steps.x;
}

vec2 streak_from_key(uint key) {
    return (vec2(uvec2(key, key >> 10) & 1023u) - 512.0) / 25.0;
}

void main() {
    if (gl_LocalInvocationIndex == 0u) longest = spread = nearest = sharpness = 0u;
    barrier();

    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 typical = streak_px(motion_at(motion, (vec2(gl_WorkGroupID.xy) + 0.5) * float(TILE_PX)));
    uint key = 0u;
    float departure = 0.0;
    // A texel that straddles an edge belongs to the nearer side, so none of it leaks backward.
    float disk = WIDEST_DISK_PX;
    float least_disk = WIDEST_DISK_PX;
    for (int corner = 0; corner < 4; corner++) {
        vec3 here = motion_at(motion, vec2(texel * 2 + ivec2(corner & 1, corner >> 1)) + 0.5);
        vec2 streak = streak_px(here);
        key = max(key, streak_key(streak));
        departure = max(departure, dot(streak - typical, streak - typical));
        disk = min(disk, disk_px(here));
        least_disk = min(least_disk, abs(disk_px(here)));
    }
    vec3 mean = clamp(block_mean(light, texel * 2 + 1, blur.pixel_uv), 0.0, HALF_MAX);
    if (all(lessThan(texel * 2, blur.size))) imageStore(halved, texel, vec4(mean, disk));

    // Positive floats sort as their bits do.
    vec3 sizes = vec3(departure, abs(min(disk, 0.0)), WIDEST_DISK_PX - least_disk);
    uvec4 most = subgroupMax(uvec4(key, floatBitsToUint(sizes)));
    if (subgroupElect()) {
        atomicMax(longest, most.x);
        atomicMax(spread, most.y);
        atomicMax(nearest, most.z);
        atomicMax(sharpness, most.w);
    }
    barrier();

    if (gl_LocalInvocationIndex != 0u) return;
    sizes = uintBitsToFloat(uvec3(spread, nearest, sharpness));
    tiles[tile_index(ivec2(gl_WorkGroupID.xy))] =
        BlurTile(streak_from_key(longest), sqrt(sizes.x), sizes.y, WIDEST_DISK_PX - sizes.z);
}
