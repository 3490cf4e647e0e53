// The dust between two points, for things that shine inside the galaxy.
// Bind the pass with `galaxy::Dust::bind`.
#include "galaxy/dust.glsl"

// The error allowed is 0.05 mag or 3%, so dust matters less once there is this much of it.
const float RELATIVE_FROM_DEPTH = 1.5;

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

// V optical depth from a galactocentric point along a unit direction, or some depth over `enough`.
// Multiply by FIELD_REDDENING for red, green and blue.
float dust_depth_up_to_v(vec3 from_pc, vec3 direction, float distance_pc, float enough) {
    Walk walk;
    if (!walk_begin(walk, from_pc, direction, distance_pc)) return 0.0;
    Landmarks landmarks = find_landmarks(walk);
    float depth = 0.0, last_per_pc = 0.0;
    do {
        float importance = RELATIVE_FROM_DEPTH / (RELATIVE_FROM_DEPTH + depth);
        float longest_pc = longest_step_pc(walk, depth, last_per_pc);
        // The bound is tightest for the first magnitude or two.
        float scale = mix(0.75, 1.0, saturate(depth - 1.0));
        Step step = walk_step(walk, min(step_length_pc(walk, importance, scale), longest_pc));
        float gained = 0.0;
        if (is_dusty(step, landmarks, importance)) {
            Place quarters[4];
            find_quarters(walk, step, quarters);
            gained = dot(quarter_depths(walk, step, quarters, landmarks, 0.0), vec4(1.0));
        }
        depth += gained;
        last_per_pc = gained / step.length_pc;
    } while (!walk_is_over(walk) && depth <= enough);
    return depth;
}

float dust_depth_v(vec3 from_pc, vec3 direction, float distance_pc) {
    return dust_depth_up_to_v(from_pc, direction, distance_pc, 1e9);
}
