// Smears the picture along the longest streak nearby, letting nearer things cover farther ones.
#version 460
#include "sensor/blur.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

uniform sampler2D light;
uniform sampler2D motion;
readonly buffer Neighbourhoods { BlurTile neighbourhoods[]; };
uniform writeonly image2D smeared;

const int TAPS = 12;
// Bilinear taps this far apart join into a line, even through a star.
const float TAP_SPACING_PX = 1.6;
// Surfaces whose distances differ by less than this ratio hide neither one the other.
const float SAME_DEPTH = 1.05;

// From −0.5 to 0.5 of the streak.
float moment_of(int tap) {
    return (float(tap) + 0.5) / float(TAPS) - 0.5;
}

vec3 light_at(vec2 position_px) {
    return textureLod(light, position_px * blur.pixel_uv, 0.0).rgb;
}

// Where everything moves alike, as in a pan, depth does not matter. Short streaks need fewer
// taps, and so does a picture that defocus has already smoothed.
vec3 even_smear(vec2 position, vec2 streak, float least_disk_px) {
    float count = clamp(ceil(length(streak) / max(TAP_SPACING_PX, least_disk_px / 3.5)), 2.0, float(TAPS));
    // Spaced so that they have the variance of the whole line.
    vec2 stride = streak * inversesqrt(count * count - 1.0);
    vec2 there = position - stride * (0.5 * (count - 1.0));
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < int(count); tap++, there += stride) add_finite(sum, light_at(there), 1.0);
    return mean_of(sum);
}

// How much of the exposure a point with this motion spends `away_px` from its place, relative to
// a point that travels the longest streak.
float dwell(vec3 moving, float away_px, float longest_px) {
    float travel_px = length(streak_px(moving));
    return saturate(0.5 * travel_px - away_px + 0.5) * longest_px / max(travel_px, 1.0);
}

vec3 layered_smear(vec2 position, vec2 streak, vec3 sharp) {
    float longest_px = length(streak);
    vec3 own = motion_at(motion, position);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        vec2 there = position + streak * moment_of(tap);
        vec3 other = motion_at(motion, there);
        float away_px = abs(moment_of(tap)) * longest_px;
        float covering = other.z * SAME_DEPTH >= own.z ? dwell(other, away_px, longest_px) : 0.0;
        float revealed = own.z * SAME_DEPTH >= other.z ? dwell(own, away_px, longest_px) : 0.0;
        add_finite(sum, light_at(there), max(covering, revealed));
    }
    return mix(sharp, mean_of(sum), saturate(sum.a / float(TAPS)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, blur.size))) return;

    vec2 position = vec2(pixel) + 0.5;
    BlurTile around = neighbourhoods[tile_at(pixel)];
    bool moves = dot(around.streak_px, around.streak_px) > 0.25;
    vec3 seen;
    if (moves && around.streak_spread_px < 1.0) {
        seen = even_smear(position, around.streak_px, around.least_disk_px);
    } else {
        seen = light_of_pixel(light, pixel);
        if (moves) seen = layered_smear(position, around.streak_px, seen);
    }
    imageStore(smeared, pixel, vec4(min(seen, HALF_MAX), 1.0));
}
