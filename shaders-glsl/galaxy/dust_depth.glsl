// The dust between two points, for things that shine inside the galaxy.
// Bind the pass with `galaxy::Dust::bind`.
#include "galaxy/dust.glsl"

// The error allowed is 0.05 mag or 3%, so dust matters less once there is this much of it.
const float RELATIVE_FROM_DEPTH = 1.5;
// Veils are blurred over this much, plus this angle: the twin of `Field::star_footprint_pc`.
const float STAR_LEAST_PC = 2.0;
const float STAR_ANGLE_RAD = 2e-3;
// Among veils a step is first tried at the glow's length, or with this mean depth if that is less:
// a long one can miss a fold. A quarter is taken again, down to the finest step, if its depth times
// the step's square is over this much for each parsec of blur.
const float MOST_MEAN_DEPTH = 0.08;
const float FINEST_STEP_PC = 8.0;
const float MOST_DEPTH_PC = 300.0;

// The longest step that keeps within that error. The glow's steps pass over the second band of the
// dust's texture, which in dense dust is too much to leave out.
float longest_step_pc(Walk walk, float depth, float last_per_pc) {
    const vec2 DENSE_PER_PC = vec2(0.0008, 0.0012);
    const float FINE_STEP_PC = 50.0;
    const float LOOK_AHEAD_PC = 120.0;
    float ahead_pc = walk.height_pc + walk.climb * LOOK_AHEAD_PC;
    float lowest_pc = abs(clamp(0.0, min(walk.height_pc, ahead_pc), max(walk.height_pc, ahead_pc)));
    float rough_per_pc = exp2(log2_midplane_dust(walk.radius_pc) - lowest_pc * (LOG2_E / DUST_HEIGHT_PC));
    float relative = RELATIVE_FROM_DEPTH / max(depth, RELATIVE_FROM_DEPTH);
    float weighed_per_pc = max(rough_per_pc, last_per_pc) * relative * relative;
    return FINE_STEP_PC / max(smoothstep(DENSE_PER_PC.x, DENSE_PER_PC.y, weighed_per_pc), 1e-6);
}

// The length of a step through smooth dust.
float smooth_step_pc(Walk walk, float depth, float importance, float last_per_pc) {
    // The bound is tightest for the first magnitude or two.
    float scale = mix(0.75, 1.0, saturate(depth - 1.0));
    return min(step_length_pc(walk, importance, scale), longest_step_pc(walk, depth, last_per_pc));
}

// The greatest share of invented dust in a step. Measured dust is exact in a step of any length.
float invented_share(Walk walk, Landmarks landmarks, Step step) {
    if (!meets_local_dust(landmarks.sun, step)) return 1.0;
    vec4 measured = measured_shares(landmarks.sun, walk, step);
    return 1.0 - min(min(measured.x, measured.y), min(measured.z, measured.w));
}

// The length of a first try among veils.
float veiled_step_pc(Walk walk, Landmarks landmarks, float importance, bool is_quick) {
    const float MOST_STRETCH = 5.0;
    float length_pc = step_length_pc(walk, importance, 1.0);
    if (!is_quick) {
        Place here = place_at(walk.origin_pc + walk.direction * walk.done_pc);
        here.maps = maps_at(here.position_pc, 2.0);
        float dense_pc = MOST_MEAN_DEPTH / (importance * dust_per_pc(here, field.log2_dust_scale) + 1e-9);
        length_pc = min(length_pc, max(dense_pc, FINEST_STEP_PC));
    }
    Step longest;
    longest.start_pc = walk.done_pc;
    longest.length_pc = MOST_STRETCH * length_pc;
    return length_pc * min(inversesqrt(invented_share(walk, landmarks, longest) + 1e-3), MOST_STRETCH);
}

// The first quarter of a step that is too coarse for the dust found in it, or 4. A veil is placed
// with an error that grows as the square of the step, and that matters as much as the veil is deep.
int first_coarse_quarter(Walk walk, Landmarks landmarks, Step step, vec4 depths, float depth) {
    if (step.length_pc < FINEST_STEP_PC) return 4;
    float squared_pc2 = min(step.length_pc * step.length_pc, 4e4) * invented_share(walk, landmarks, step);
    float most = MOST_DEPTH_PC * footprint_pc(walk, step.start_pc) * max(1.0, depth / RELATIVE_FROM_DEPTH);
    bvec4 is_coarse = greaterThan(depths * squared_pc2, vec4(most));
    return is_coarse.x ? 0 : is_coarse.y ? 1 : is_coarse.z ? 2 : is_coarse.w ? 3 : 4;
}

// V optical depth along a walk, or some depth over `enough`. Multiply by FIELD_REDDENING for red,
// green and blue. A quick one keeps to the glow's steps among veils.
float depth_along_v(Walk walk, float enough, bool is_quick) {
    Landmarks landmarks = find_landmarks(walk);
    float depth = 0.0, last_per_pc = 0.0, again_pc = 0.0;
    do {
        float importance = RELATIVE_FROM_DEPTH / (RELATIVE_FROM_DEPTH + depth);
        float length_pc = again_pc > 0.0 ? again_pc
            : HAS_VEILS ? veiled_step_pc(walk, landmarks, importance, is_quick)
            : smooth_step_pc(walk, depth, importance, last_per_pc);
        Step step = walk_step(walk, length_pc);
        vec4 depths = vec4(0.0);
        again_pc = 0.0;
        if (is_dusty(step, landmarks, HAS_VEILS && !is_quick ? 8.0 * importance : importance)) {
            Place quarters[4];
            find_quarters(walk, step, quarters);
            depths = quarter_depths(walk, step, quarters, landmarks, walk.pixel_angle_rad);
            int kept = HAS_VEILS && !is_quick ? first_coarse_quarter(walk, landmarks, step, depths, depth) : 4;
            if (kept < 4) {
                // Go back to that quarter, and take it as a step of its own.
                again_pc = 0.25 * step.length_pc;
                walk.done_pc = step.start_pc + float(kept) * again_pc;
                walk.height_pc = step.near.height_pc + walk.climb * (float(kept) * again_pc - (0.5 - GAUSS) * step.length_pc);
                depths *= vec4(lessThan(ivec4(0, 1, 2, 3), ivec4(kept)));
            }
        }
        float gained = dot(depths, vec4(1.0));
        depth += gained;
        last_per_pc = gained / step.length_pc;
    } while (!walk_is_over(walk) && depth <= enough);
    return depth;
}

// The same from a galactocentric eye to a star. Its twin is `Field::star_depth`.
float star_depth_v(vec3 eye_pc, vec3 direction, float distance_pc, float enough, bool is_quick) {
    Walk walk;
    if (!walk_begin(walk, eye_pc, direction, distance_pc)) return 0.0;
    if (HAS_VEILS) {
        walk.pixel_angle_rad = STAR_ANGLE_RAD;
        walk.entry_pc += STAR_LEAST_PC / STAR_ANGLE_RAD;
        walk.map_footprint = 0.0;
    }
    return depth_along_v(walk, enough, is_quick);
}

// The same to something diffuse, blurred over a pixel as the glow's dust is.
float pixel_depth_v(vec3 eye_pc, vec3 direction, float distance_pc, float enough, float pixel_angle_rad) {
    Walk walk;
    if (!walk_begin(walk, eye_pc, direction, distance_pc)) return 0.0;
    walk.pixel_angle_rad = pixel_angle_rad;
    return depth_along_v(walk, enough, true);
}
