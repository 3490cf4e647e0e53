// Starlight through dust along one ray.
//
// Broad populations are integrated by two Gauss points a step. In the dust a step is also cut in
// quarters, where dust and thin populations are sampled and light is dimmed.
// FINE shortens the steps for a settled picture; PARTITIONED leaves out the light of point stars.
#include "galaxy/dust.glsl"

const float STEP_SCALE = FINE != 0 ? 0.3 : 1.0;
// Scales what may be left out.
const float TOLERANCE = FINE != 0 ? 0.05 : 1.0;
// Empty sky is far away, so it has no parallax.
const vec4 NO_LIGHT = vec4(0.0, 0.0, 0.0, 1000.0);
const Shares ALL_DIFFUSE = Shares(vec4(1.0), vec4(1.0));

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
    return ALL_DIFFUSE;
#endif
}

// Red, green and blue transmittance of the glow behind a V optical depth, over that of green.
vec3 glow_tint(float depth_v) {
    float reddened_v = depth_v;
    if (REDDENING_LIMIT_V > 0.0) reddened_v = REDDENING_LIMIT_V * (1.0 - exp(-depth_v / REDDENING_LIMIT_V));
    return exp2(reddened_v * (LOG2_E - LOG2_E * FIELD_REDDENING));
}

vec3 glow_transmittance(float depth_v) {
    return exp2(-LOG2_E * depth_v) * glow_tint(depth_v);
}

// The mean emission of a step as the eye sees it. `before` is the V optical depth to the step's
// start, and becomes that to its end.
vec3 through_dust(
    vec3 near, vec3 far, mat4x3 thin, vec4 depths, Crossed crossed, float length_pc, inout float before
) {
    // An imported cube may have taken the place of what was crossed.
    vec4 surfaces = HAS_VEILS || HAS_LOCAL_DUST ? min(crossed.depths, depths) : vec4(0.0);
    vec4 spread = depths - surfaces;
    // Within a quarter, light that lies behind its dust is dimmed by more than half of it.
    float dust_lean = (spread.z + spread.w - spread.x - spread.y) / (dot(spread, vec4(1.0)) + 1e-12);
    float light_lean = (far.g - near.g) / (far.g + near.g + 1e-20) * (0.25 / GAUSS);
    float share_in_front = 0.5 + (light_lean - dust_lean) * (1.0 / 12.0);
    vec4 behind;
    [[unroll]] for (int i = 0; i < 4; i++) {
        behind[i] = before + share_in_front * spread[i];
        before += depths[i];
    }
    vec4 seen = (0.25 + spread * spread * (0.25 / 24.0)) * exp2(-LOG2_E * behind);
    // Gas that lies on a surface is dimmed by that surface's own dust.
    float gas = dot(seen, crossed.gas / (1.0 + surfaces * (0.5 + 0.1 * surfaces))) * (4.0 / length_pc);
    if (HAS_VEILS || HAS_LOCAL_DUST) {
        vec4 in_front = crossed.moments / (crossed.depths + 1e-12);
        vec4 past = (1.0 - in_front) * exp2(-LOG2_E * surfaces);
        seen *= in_front + past;
        behind += surfaces * past / (in_front + past + 1e-12);
    }
    float total = dot(seen, vec4(1.0));
    vec3 light = near * total + (far - near) * dot(seen, QUARTERS_BETWEEN) + thin * seen + GAS_LIGHT * gas;
    // Red and blue differ so little from green that the light's mean depth serves for them.
    return light * glow_tint(dot(seen, behind) / (total + 1e-30));
}

// Radiance in the sky image's unit, and the light's mean distance in kpc.
vec4 march(vec3 eye_pc, vec3 direction, float pixel_angle_rad) {
    Walk walk;
    if (!walk_begin(walk, eye_pc, direction, 3e38)) return NO_LIGHT;
    walk.pixel_angle_rad = pixel_angle_rad;
    Landmarks landmarks = find_landmarks(walk);
    float centre_pc = max(-dot(walk.origin_pc, direction), 0.0);
    Place centre = place_at(walk.origin_pc + direction * centre_pc);
    float central_light = CENTRE_PATH_PC * broad_light(centre, ALL_DIFFUSE).g;

    vec3 light = vec3(0.0);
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
        step.near.maps = maps_at(step.near.position_pc, maps_blur(walk, step, 0.5));
        step.far.maps = maps_at(step.far.position_pc, maps_blur(walk, step, 0.5));
        vec3 near = broad_light(step.near, near_shares);
        vec3 far = broad_light(step.far, far_shares);

        vec3 seen;
        if (step.lowest_pc < THIN_REACH_PC || is_dusty(step, landmarks, importance / TOLERANCE)) {
            Place quarters[4];
            find_quarters(walk, step, quarters);
            Crossed crossed;
            vec4 depths = quarter_matter(walk, step, quarters, landmarks, pixel_angle_rad, crossed);
            mat4x3 thin = mat4x3(0.0);
            if (step.lowest_pc < THIN_REACH_PC) {
                [[unroll]] for (int i = 0; i < 4; i++) {
                    thin[i] = thin_light(quarters[i], i < 2 ? near_shares : far_shares);
                }
            }
            vec3 clear = glow_transmittance(optical_depth_v);
            seen = through_dust(near, far, thin, depths, crossed, step.length_pc, optical_depth_v);
            if (SCATTERING_PC > 0.0) {
                // Point stars light the dust too, and it scatters a share of what it takes.
                vec3 starlight = broad_light(step.near, ALL_DIFFUSE) + broad_light(step.far, ALL_DIFFUSE);
                seen += starlight * (clear - glow_transmittance(optical_depth_v)) * (0.5 * SCATTERING_PC / step.length_pc);
            }
        } else {
            seen = 0.5 * (near + far) * glow_transmittance(optical_depth_v);
        }
        light += seen * step.length_pc;
        distance_sum += seen.g * step.length_pc * middle_pc;

        float ahead = saturate(1.0 + (centre_pc - walk.done_pc) / CENTRE_REACH_PC) * central_light
            + far.g * HERE_PATH_PC / (abs(walk.climb) + LEVEL_CLIMB);
        float to_come = ahead * exp2(-LOG2_E * optical_depth_v) + 1e-25;
        importance = to_come / (to_come + light.g);
    } while (!walk_is_over(walk) && (importance > LEAST_IMPORTANCE * TOLERANCE || optical_depth_v < 2.0));

    float distance_kpc = (0.001 * distance_sum + 1e-20 * NO_LIGHT.a) / (light.g + 1e-20);
    return min(vec4(max(light, 0.0) * field.sky_per_light, distance_kpc), HALF_MAX);
}
