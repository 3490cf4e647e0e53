// Starlight through dust along one ray.
//
// Broad populations are integrated by two Gauss points a step. In the dust a step is also cut in
// quarters, where dust and thin populations are sampled and light is dimmed.
// FINE shortens the steps for a settled picture; PARTITIONED leaves out the light of point stars.
#include "galaxy/dust.glsl"

const float STEP_SCALE = FINE != 0 ? 0.3 : 1.0;
// Empty sky is far away, so it has no parallax.
const vec4 NO_LIGHT = vec4(0.0, 0.0, 0.0, 1000.0);

#if PARTITIONED
// Row 0 has populations 0 to 3 and row 1 the rest, against log distance.
uniform sampler2D diffuse_share;
#endif

Shares shares_at(float distance_pc) {
#if PARTITIONED
    float u = log2(distance_pc) * (SHARES_PER_OCTAVE / SHARE_SAMPLES) + 0.5 / SHARE_SAMPLES;
    return Shares(
        textureLod(diffuse_share, vec2(u, 0.25), 0.0), textureLod(diffuse_share, vec2(u, 0.75), 0.0));
#else
    return Shares(vec4(1.0), vec4(1.0));
#endif
}

vec3 transmittance(float optical_depth_v) {
    return exp2(optical_depth_v * (-LOG2_E * FIELD_REDDENING));
}

// The mean emission of a step as the eye sees it. `before` is the V optical depth to the step's
// start, and becomes that to its end.
vec3 through_dust(vec3 near, vec3 far, vec3 thin[4], vec4 depths, inout float before) {
    // Within a quarter, light that lies behind its dust is dimmed by more than half of it.
    float dust_lean = (depths.z + depths.w - depths.x - depths.y) / (dot(depths, vec4(1.0)) + 1e-12);
    float light_lean = (far.g - near.g) / (far.g + near.g + 1e-20) * (0.25 / GAUSS);
    float share_in_front = 0.5 + (light_lean - dust_lean) * (1.0 / 12.0);
    vec3 light = vec3(0.0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec3 emission = mix(near, far, QUARTERS_BETWEEN[i]) + thin[i];
        light += emission * exponential_mean(min(depths[i], 8.0))
            * transmittance(before + share_in_front * depths[i]);
        before += depths[i];
    }
    return 0.25 * light;
}

// Radiance in the sky image's unit, and the light's mean distance in kpc.
vec4 march(vec3 eye_pc, vec3 direction, float pixel_angle_rad) {
    Walk walk;
    if (!walk_begin(walk, eye_pc, direction, 3e38)) return NO_LIGHT;
    Landmarks landmarks = find_landmarks(walk);
    float centre_pc = max(-dot(walk.origin_pc, direction), 0.0);
    Place centre = place_at(walk.origin_pc + direction * centre_pc);
    float central_light = CENTRE_PATH_PC * broad_light(centre, Shares(vec4(1.0), vec4(1.0))).g;

    vec3 light = vec3(0.0);
    vec3 clear = vec3(1.0);
    float optical_depth_v = 0.0;
    float distance_sum = 0.0;
    float importance = 1.0;
    do {
        float length_pc = step_length_pc(walk, importance, STEP_SCALE);
#if PARTITIONED
        // The shares change with the logarithm of distance.
        length_pc = min(length_pc, STEP_SCALE * (60.0 + 3.0 * (walk.entry_pc + walk.done_pc)));
#endif
        Step step = walk_step(walk, length_pc);
        float middle_pc = walk.entry_pc + step.start_pc + 0.5 * step.length_pc;
        Shares near_shares = shares_at(middle_pc - GAUSS * step.length_pc);
        Shares far_shares = shares_at(middle_pc + GAUSS * step.length_pc);
        step.near.maps = maps_at(step.near.position_pc);
        step.far.maps = maps_at(step.far.position_pc);
        vec3 near = broad_light(step.near, near_shares);
        vec3 far = broad_light(step.far, far_shares);

        vec3 added;
        if (step.lowest_pc < THIN_REACH_PC || is_dusty(step, landmarks, importance / STEP_SCALE)) {
            Place quarters[4];
            find_quarters(walk, step, quarters);
            vec4 depths = quarter_depths(walk, step, quarters, landmarks, pixel_angle_rad);
            vec3 thin[4];
            [[unroll]] for (int i = 0; i < 4; i++) {
                thin[i] = thin_light(quarters[i], i < 2 ? near_shares : far_shares);
            }
            added = through_dust(near, far, thin, depths, optical_depth_v) * step.length_pc;
            clear = transmittance(optical_depth_v);
        } else {
            added = (near + far) * clear * (0.5 * step.length_pc);
        }
        light += added;
        distance_sum += added.g * middle_pc;

        float centre_ahead = saturate(1.0 + (centre_pc - walk.done_pc) * (1.0 / CENTRE_PATH_PC));
        float to_come = clear.g
            * (central_light * centre_ahead + far.g * HERE_PATH_PC / (abs(walk.climb) + 0.15));
        importance = (to_come + 1e-20) / (to_come + light.g + 1e-20);
    } while (!walk_is_over(walk) && (importance > LEAST_IMPORTANCE * STEP_SCALE || clear.r > 0.1));

    float distance_kpc = (0.001 * distance_sum + 1e-20 * NO_LIGHT.a) / (light.g + 1e-20);
    return min(vec4(max(light, 0.0) * field.sky_per_light, distance_kpc), HALF_MAX);
}
