#version 460
// Draws the listed stars, moved by their proper motions.
#include "stars/splat.glsl"

readonly buffer Listed { ListedStar listed[]; };
readonly buffer KnownDepths { float known_depths[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    begin_stars();
    if (index < listed.length()) {
        ListedStar star = listed[index];
        vec3 velocity_km_s = vec3(unpackHalf2x16(star.motion.x), unpackHalf2x16(star.motion.y).x);
        // In this order the sums are exact near the star.
        precise vec3 offset_pc = star.position_pc - stars.from_sun_high_pc
            + velocity_km_s * stars.travel_pc_per_km_s - stars.from_sun_low_pc;
        float magnitude_v = star.magnitude_v + distance_modulus(offset_pc) - distance_modulus(star.position_pc);
        bool is_cluster = star.motion.y >> 24 != 0u;
        float weight = point_weight(magnitude_v, cuts.limits.listed_v)
            * (is_cluster ? 1.0 : real_share(offset_pc, star.position_pc));
        if (weight > 0.0 && may_show(offset_pc, magnitude_v)) {
            vec4 tint = tints[star.motion.y >> 16 & 255u];
            add_star(index, offset_pc, magnitude_v, known_depths[index], is_cluster ? vec4(tint.rgb, 0.0) : tint, weight);
        }
    }
    splat_stars();
}
