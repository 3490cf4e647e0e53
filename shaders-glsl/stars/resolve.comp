#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Adds the summed stars and the spots to the picture, behind whatever covers the sky.
#include "sensor/exposure.glsl"
#include "stars/shape.glsl"

const uint TILE_PX = 16u;
const uint GROUP_SIZE = TILE_PX * TILE_PX;
layout(local_size_x = TILE_PX, local_size_y = TILE_PX) in;

readonly buffer Sums { uint sums[]; };
readonly buffer Bright { uint count; Spot spots[]; } bright;
readonly buffer PointSpots { Spot point_spots[]; };
uniform sampler2D cover;
layout(rgba16f) uniform image2D light;

// Spots are summed as integers, because they arrive in no fixed order.
const float STEPS_PER_LEVEL = 4294967296.0;

const uint SPOTS_AT_ONCE = 2048u;
shared uint nearby_count;
shared uint nearby[SPOTS_AT_ONCE];

Spot spot_at(uint index) {
    if (index < resolve.point_count) return point_spots[index];
    return bright.spots[index - resolve.point_count];
}

// What bodies and their air let through.
vec3 open_sky(vec2 px) {
    vec2 uv = px / vec2(picture.size) + resolve.cover_shift_uv;
    return 1.0 - saturate(textureLod(cover, uv, 0.0).rgb);
}

bool touches_tile(uint index, vec2 tile_centre_px) {
    uint star = index - resolve.point_count;
    vec3 circle_px = index < resolve.point_count
        ? vec3(point_spots[index].centre_px, point_spots[index].reach_px)
        : vec3(bright.spots[star].centre_px, bright.spots[star].reach_px);
    return all(lessThan(abs(offset_from(circle_px.xy, tile_centre_px)), vec2(circle_px.z + 0.5 * TILE_PX)));
}

// The luminance of a pixel that holds one unit of a spot's light.
float cd_m2_per_light(vec2 uv) {
    if (picture.enhanced == 0u) return V_ZERO_LUX / camera_pixel_sr(picture.camera, uv, vec2(picture.size));
    return SCENE_UNIT_CD_M2 * lift_in_air() * picture.scale * max(picture.scale, 1.0);
}

// A spot's luminance in one pixel. `hidden` gains the share of the pixel that its disk covers.
vec3 shade(Spot spot, vec2 px, float per_light, inout float hidden) {
    float radius_px = disk_radius_px(spot), from_limb_px, covered = 0.0;
    float level = (1.0 - spot.halo_share) * per_light;
    if (radius_px < TRACED_DISK_PX) {
        level *= small_share(spot, px);
        from_limb_px = length(offset_from(spot.centre_px, px)) - radius_px;
    } else {
        vec2 disk = trace_disk(spot, px);
        float least = enhanced_disk_level(spot.sin_radius) * SCENE_UNIT_CD_M2 / luminance(spot.light);
        float physical = V_ZERO_LUX / (PI * spot.sin_radius * spot.sin_radius);
        level = disk.x * (picture.enhanced == 0u ? physical : max(level / (PI * radius_px * radius_px), least));
        from_limb_px = (impact(spot, px) - 1.0) * radius_px;
        covered = disk.y;
    }
    hidden = max(hidden, covered);
    if (spot.halo_share > 0.0) {
        // Around a wide disk the halo starts part of the way down, and has no rays.
        Halo halo = halo_of(spot);
        float head_start_px = 2.5 * halo.core_px * log(1.0 + radius_px / halo.core_px);
        float ray_strength = 1.0 - ease(radius_px / (8.0 * picture.scale));
        float share = halo_share(halo, max(from_limb_px, 0.0) + head_start_px, offset_from(spot.centre_px, px), ray_strength);
        // A halo goes out with its star.
        float is_seen = radius_px < TRACED_DISK_PX ? min(2.0 * open_sky(spot.centre_px).r, 1.0) : 1.0;
        level += spot.halo_share * per_light * share * is_seen * (1.0 - covered);
    }
    return spot.light * level;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy + uvec2(0u, picture.rows.x);
    vec2 px = vec2(pixel) + 0.5, uv = px / vec2(picture.size);
    vec2 tile_centre_px = vec2(pixel - gl_LocalInvocationID.xy) + 0.5 * TILE_PX;
    bool is_inside = all(lessThan(pixel, uvec2(picture.size.x, picture.rows.y))) && camera_covers(picture.camera, uv);
    float per_light = is_inside ? cd_m2_per_light(uv) : 0.0;

    u64vec3 spot_steps = u64vec3(0);
    // A large disk is taken to be in front of every other star.
    vec3 disks = vec3(0.0);
    float hidden = 0.0;
    uint spot_count = resolve.point_count + min(bright.count, bright.spots.length());
    for (uint first = 0u; first < spot_count; first += SPOTS_AT_ONCE) {
        if (gl_LocalInvocationIndex == 0u) nearby_count = 0u;
        barrier();
        uint end = min(first + SPOTS_AT_ONCE, spot_count);
        for (uint index = first + gl_LocalInvocationIndex; index < end; index += GROUP_SIZE) {
            if (touches_tile(index, tile_centre_px)) nearby[atomicAdd(nearby_count, 1u)] = index;
        }
        barrier();
        for (uint i = 0u; is_inside && i < nearby_count; i++) {
            Spot spot = spot_at(nearby[i]);
            if (any(greaterThan(abs(offset_from(spot.centre_px, px)), vec2(spot.reach_px)))) continue;
            vec3 level = expose(min(shade(spot, px, per_light, hidden), 1e30));
            if (disk_radius_px(spot) >= TRACED_DISK_PX) {
                disks += level;
            } else if (luminance(level) > 0.0) {
                spot_steps += u64vec3(level * STEPS_PER_LEVEL);
            }
        }
        barrier();
    }
    if (!is_inside) return;

    uint at = (gl_GlobalInvocationID.y * picture.size.x + pixel.x) * 3u;
    vec3 summed = vec3(sums[at], sums[at + 1u], sums[at + 2u]) * (per_light / picture.units_per_light);
    vec3 starlight = (expose(summed) + vec3(spot_steps) / STEPS_PER_LEVEL) * (1.0 - hidden) + disks;
    if (starlight == vec3(0.0)) return;
    vec3 sky = open_sky(px);
    vec4 behind = imageLoad(light, ivec2(pixel));
    vec3 total = behind.rgb * (1.0 - hidden * sky) + starlight * sky;
    imageStore(light, ivec2(pixel), vec4(min(total, HALF_MAX), behind.a));
}
