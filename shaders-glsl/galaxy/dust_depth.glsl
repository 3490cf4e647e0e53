// The dust between two points, for things that shine inside the galaxy.
// Bind the pass with `galaxy::Dust::bind`.
#include "galaxy/dust.glsl"

// A step short enough for the error allowed, 0.05 mag or 3%, after `depth` has been crossed.
float depth_step_pc(Walk walk, float depth, out float importance) {
    // Dust matters less once there is much of it.
    const float RELATIVE_FROM_DEPTH = 1.5;
    // Where dust is this dense, the second band of its texture needs steps this short.
    const float DENSE_PER_PC = 0.0012;
    const float FINE_STEP_PC = 50.0;
    const float LOOK_AHEAD_PC = 120.0;

    importance = RELATIVE_FROM_DEPTH / (RELATIVE_FROM_DEPTH + depth);
    float ahead_pc = walk.height_pc + walk.climb * LOOK_AHEAD_PC;
    float lowest_pc = abs(clamp(0.0, min(walk.height_pc, ahead_pc), max(walk.height_pc, ahead_pc)));
    float dust = exp2(log2_midplane_dust(walk.radius_pc) - lowest_pc * (LOG2_E / DUST_HEIGHT_PC));
    float need = min(dust / DENSE_PER_PC, 1.0) * min(6.0 * importance * importance, 1.0);
    return min(step_length_pc(walk, importance, 1.0), FINE_STEP_PC / max(need, 1e-6));
}

// V optical depth from a galactocentric point along a unit direction, or some depth over `enough`.
// Multiply by FIELD_REDDENING for red, green and blue.
float dust_depth_up_to_v(vec3 from_pc, vec3 direction, float distance_pc, float enough) {
    Walk walk;
    if (!walk_begin(walk, from_pc, direction, distance_pc)) return 0.0;
    Landmarks landmarks = find_landmarks(walk);
    float depth = 0.0, importance;
    do {
        Step step = walk_step(walk, depth_step_pc(walk, depth, importance));
        if (is_dusty(step, landmarks, importance)) {
            Place quarters[4];
            find_quarters(walk, step, quarters);
            depth += dot(quarter_depths(walk, step, quarters, landmarks, 0.0), vec4(1.0));
        }
    } while (!walk_is_over(walk) && depth <= enough);
    return depth;
}

float dust_depth_v(vec3 from_pc, vec3 direction, float distance_pc) {
    return dust_depth_up_to_v(from_pc, direction, distance_pc, 1e9);
}
