// Adds stars to the picture's sums. Integer sums give the same picture in any order.
#include "stars/traces.glsl"
#include "stars/limits.glsl"

const uint GROUP_SIZE = 128u;
layout(local_size_x = GROUP_SIZE) in;

const float MAG_PER_DEPTH = 1.08573620; // 2.5 log₁₀ e
// No star is larger.
const float LARGEST_RADIUS_PC = 1e-4;

// Red, green and blue for each pixel of this strip of rows.
buffer Sums { uint sums[]; };
// Those too bright or too wide for the sums. The resolve pass draws them.
buffer Bright { uint count; Spot spots[]; } bright;
readonly buffer Tints { vec4 tints[]; };

shared uint queued;
shared vec2 queued_px[GROUP_SIZE];
shared vec3 queued_units[GROUP_SIZE];

// Whether any of a star's light could fall in this strip.
bool may_show(vec3 offset_pc, float dust_free_v) {
    if (distance(offset_pc, stars.visited_pc) < stars.visited_within_pc) return false;
    float pixel_pc = length(offset_pc) * picture.pixel_angle_rad;
    if (pixel_pc < LARGEST_RADIUS_PC) return true;
    vec2 uv;
    if (!camera_project(picture.camera, offset_pc, uv)) return false;
    float margin_px = dust_free_v < stars.halo_v ? MOST_HALO_PX * picture.scale + 2.0 : 3.0;
    vec2 px = uv * vec2(picture.size);
    return all(greaterThan(px, vec2(0.0, picture.rows.x) - margin_px))
        && all(lessThan(px, vec2(picture.size.x, picture.rows.y) + margin_px));
}

// Empties the queue. The whole group calls this, then any may `add_star`, then all `splat_stars`.
void begin_stars() {
    if (gl_LocalInvocationIndex == 0u) queued = 0u;
    barrier();
}

// `known_depth_v` is the dust that the magnitude already includes.
void add_star(uint trace_slot, vec3 offset_pc, float dust_free_v, float known_depth_v, vec4 tint, float weight) {
    // Dust that the model puts before a real star may not be there, so it brightens only so much.
    const float MOST_UNDONE_DEPTH = 3.0;
    float distance_pc = max(length(offset_pc), 1e-12);
    vec3 direction = offset_pc / distance_pc;
    float hidden_v = known_depth_v + (stars.unseen_v - dust_free_v) / MAG_PER_DEPTH;
    float depth_v = kept_depth_v(trace_slot, direction, distance_pc, hidden_v);
    if (depth_v > hidden_v) return;
    float undone_v = min(known_depth_v, depth_v + MOST_UNDONE_DEPTH);
    tint.w *= exp(0.5 * min(known_depth_v, MOST_UNDONE_DEPTH));
    Spot spot = make_spot(direction, dust_free_v, (depth_v - undone_v) * FIELD_REDDENING, tint, weight);

    vec3 units = spot.light * picture.units_per_light;
    bool is_wide = spot.halo_share > 0.0 || spot.sin_radius > LEAST_DISK_PX * picture.pixel_angle_rad;
    if (is_wide || units.g > stars.most_units) {
        uint slot = atomicAdd(bright.count, 1u);
        if (slot < bright.spots.length()) {
            bright.spots[slot] = spot;
            return;
        }
        units *= min(1.0, stars.most_units / units.g);
    }
    uint slot = atomicAdd(queued, 1u);
    queued_px[slot] = spot.centre_px;
    queued_units[slot] = units;
}

// Neighbouring threads take one star's 3 × 3 × 3 sums, so that their atomics share cache lines.
void splat_stars() {
    barrier();
    ivec2 size = ivec2(picture.size);
    for (uint item = gl_LocalInvocationIndex; item < queued * 27u; item += GROUP_SIZE) {
        uint star = item / 27u, channel = item % 3u, tap = item % 27u / 3u;
        vec2 centre_px = queued_px[star];
        vec2 pixel = floor(centre_px) + vec2(tap % 3u, tap / 3u) - 1.0;
        vec2 offset_px = pixel + 0.5 - centre_px;
        uint units = uint(queued_units[star][channel] * spread(offset_px.x) * spread(offset_px.y) + 0.5);
        ivec2 at = ivec2(pixel);
        if (picture.camera.projection == PANORAMA) {
            at = ivec2((at.x + size.x) % size.x, clamp(at.y, 0, size.y - 1));
        }
        uvec2 in_strip = uvec2(at.x, at.y - int(picture.rows.x));
        if (units > 0u && all(lessThan(in_strip, uvec2(size.x, picture.rows.y - picture.rows.x)))) {
            atomicAdd(sums[(in_strip.y * size.x + in_strip.x) * 3u + channel], units);
        }
    }
    barrier();
}
