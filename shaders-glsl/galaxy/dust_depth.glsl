// The dust between two points, for things that shine inside the galaxy.
// Bind the pass with `galaxy::Dust::bind`.
#include "galaxy/dust.glsl"

// V optical depth from a galactocentric point along a unit direction. Multiply by FIELD_REDDENING
// for red, green and blue.
float dust_depth_v(vec3 from_pc, vec3 direction, float distance_pc) {
    // The error allowed is 0.05 mag or 3%, so dust matters less once there is much of it.
    const float RELATIVE_FROM_DEPTH = 1.5;
    Walk walk;
    if (!walk_begin(walk, from_pc, direction, distance_pc)) return 0.0;
    Landmarks landmarks = find_landmarks(walk);
    float depth = 0.0;
    do {
        float importance = RELATIVE_FROM_DEPTH / (RELATIVE_FROM_DEPTH + depth);
        Step step = walk_step(walk, step_length_pc(walk, importance, 1.0));
        if (is_dusty(step, landmarks, importance)) {
            Place quarters[4];
            find_quarters(walk, step, quarters);
            depth += dot(quarter_depths(walk, step, quarters, landmarks, 0.0), vec4(1.0));
        }
    } while (!walk_is_over(walk));
    return depth;
}
