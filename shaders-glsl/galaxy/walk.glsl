// Cuts a ray into long steps that follow the galaxy's shape.
//
// Every term of the step law is continuous in the ray, or neighbouring pixels would disagree
// along a seam.
#include <field>
#include "galaxy/step_law.glsl"

// Gauss–Legendre points lie this share of a step either side of its middle.
const float GAUSS = 0.288675135;

struct Walk {
    vec3 origin_pc; // where the ray enters the field
    vec3 direction;
    float entry_pc; // from the eye to the origin
    float length_pc;
    float level_speed;
    float pixel_angle_rad; // detail finer than this is blurred; 0 unless the caller sets it
    float map_footprint; // the maps are blurred over this share of that
    float axis_along_pc; // its closest pass to the galaxy's axis
    float axis_miss_pc;
    // At the start of the next step:
    float done_pc;
    float radius_pc;
    float height_pc;
    float climb; // height gained per parsec
};

struct Step {
    float start_pc; // from the walk's origin
    float length_pc;
    float lowest_pc; // its least distance from the midplane
    Place near; // the Gauss points, without their maps
    Place far;
};

Place place_at(vec3 position_pc) {
    const float SOFTENING_PC2 = 1.0;
    float square_pc2 = dot(position_pc.xz, position_pc.xz) + SOFTENING_PC2;
    float per_radius = inversesqrt(square_pc2);
    float radius_pc = square_pc2 * per_radius;
    float beyond_kpc = max(radius_pc * 0.001 - WARP_ONSET_PC * 0.001, 1e-9);
    float crest = dot(position_pc.xz, WARP_CREST_PC) * per_radius;
    float rim = ease((FIELD_RADIUS_PC - radius_pc) * (1.0 / FIELD_RIM_WIDTH_PC));
    float height_pc = position_pc.y - pow(beyond_kpc, WARP_POWER) * crest;
    return Place(position_pc, radius_pc, height_pc, rim, vec4(0.0), 0.0, 0.0);
}

float footprint_pc(Walk walk, float along_pc) {
    return walk.pixel_angle_rad * (walk.entry_pc + along_pc);
}

// The mip of the maps for samples this share of a step apart. Finer detail would only alias.
float maps_blur(Walk walk, Step step, float spacing) {
    if (!MAPS_ARE_SHARP) return 0.0;
    float run_pc = 0.6 * spacing * step.length_pc * walk.level_speed;
    return log2(max(run_pc, walk.map_footprint * footprint_pc(walk, step.start_pc)) / MAP_TEXEL_PC + 1e-3);
}

vec4 maps_at(vec3 position_pc, float blur) {
    return textureLod(field_maps, position_pc.xz * (0.5 / FIELD_RADIUS_PC) + 0.5, blur);
}

// Clips a ray to the field's cylinder. False if it misses.
bool walk_begin(out Walk walk, vec3 eye_pc, vec3 direction, float reach_pc) {
    float level2 = max(dot(direction.xz, direction.xz), 1e-12);
    float closest_pc = -dot(eye_pc.xz, direction.xz) / level2;
    vec2 miss_pc = eye_pc.xz + direction.xz * closest_pc;
    float room_pc2 = max(FIELD_RADIUS_PC * FIELD_RADIUS_PC - dot(miss_pc, miss_pc), 0.0);
    float half_chord_pc = sqrt(room_pc2 / level2);
    float per_rise = 1.0 / (abs(direction.y) < 1e-9 ? 1e-9 : direction.y);
    float crossing_pc = -eye_pc.y * per_rise;
    float half_slab_pc = FIELD_HALF_HEIGHT_PC * abs(per_rise);
    float entry_pc = max(0.0, max(closest_pc - half_chord_pc, crossing_pc - half_slab_pc));
    float exit_pc = min(reach_pc, min(closest_pc + half_chord_pc, crossing_pc + half_slab_pc));
    if (!(entry_pc < exit_pc)) return false;

    const float PROBE_PC = 64.0;
    vec3 origin_pc = eye_pc + direction * entry_pc;
    Place here = place_at(origin_pc);
    float climb = (place_at(origin_pc + direction * PROBE_PC).height_pc - here.height_pc) / PROBE_PC;
    walk = Walk(origin_pc, direction, entry_pc, exit_pc - entry_pc, sqrt(level2), 0.0, 0.8,
        closest_pc - entry_pc, length(miss_pc), 0.0, here.radius_pc, here.height_pc, climb);
    return true;
}

// log2 of a rough V extinction per parsec in the midplane.
float log2_midplane_dust(float radius_pc) {
    return field.log2_dust_scale + LOG2_CENTRAL_DUST + radius_pc * LOG2_DUST_PER_RADIUS;
}

// The length that the next step may have. `importance` is how much a unit of optical depth here
// would change the result.
float step_length_pc(Walk walk, float importance, float scale) {
    const float LANDED_PC = 6.0;
    const float SHORTEST_PC = 0.5;
    float height_pc = abs(walk.height_pc);
    float speed = abs(walk.climb);
    float falling = saturate((walk.climb < 0.0 ? walk.height_pc : -walk.height_pc) / LANDED_PC);

    float rise_pc = RISE_PC + height_pc * (RISE_PER_HEIGHT + RISE_PER_HEIGHT2 * height_pc);
    float fall_pc = FALL_PC + height_pc * min(FALL_PER_HEIGHT + FALL_PER_HEIGHT2 * height_pc, 0.8);
    float climb_pc = mix(rise_pc * (1.0 + LATE_STRETCH - LATE_STRETCH * importance), fall_pc, falling);
    float run_pc = RUN_PC + RUN_PER_RADIUS * walk.radius_pc + RUN_PER_HEIGHT * height_pc;
    vec2 weighed = vec2(speed * run_pc, walk.level_speed * climb_pc);
    float shape_pc = climb_pc * run_pc * inversesqrt(dot(weighed, weighed));

    float ahead_pc = max(height_pc - (LOOK_AHEAD * scale) * falling * speed * shape_pc, 0.0);
    float dust = importance
        * exp2(log2_midplane_dust(walk.radius_pc) - ahead_pc * (LOG2_E / DUST_HEIGHT_PC));
    float dust_steps = shape_pc * dust
        * (TEXTURE_RATE_PER_PC / (dust + TEXTURE_ONSET_PER_PC) + OPACITY_RATE);
    float length_pc = scale * shape_pc * inversesqrt(1.0 + dust_steps * dust_steps);

    if (MAPS_ARE_SHARP) {
        // Near the midplane a step runs over only a few texels, or a few pixels' worth.
        float low = max(height_pc - falling * speed * length_pc, 0.0) / DETAIL_HEIGHT_PC;
        float detail_pc = DETAIL_TEXELS * max(MAP_TEXEL_PC, footprint_pc(walk, walk.done_pc));
        float allowed_pc = detail_pc * (1.0 + low * low) * inversesqrt(importance + 0.02);
        length_pc = min(length_pc, scale * allowed_pc / walk.level_speed);
    }
    if (HAS_VEILS) {
        // A veil is placed by straight lines between the quarters' ends, and near the eye that shows.
        float low = max(height_pc - falling * speed * length_pc, 0.0) / VEIL_HEIGHT_PC;
        float allowed_pc = min(VEIL_STEP_PC, VEIL_FIRST_STEP_PC + walk.entry_pc + walk.done_pc);
        float coarse = footprint_pc(walk, walk.done_pc) / VEIL_FADE_PC.y;
        length_pc = min(length_pc, mix(scale, 1.0, 0.3) * allowed_pc * (1.0 + low * low + coarse * coarse));
    }

    // Sheets have a cusp in the midplane, so a step ends there.
    float landing_pc = height_pc / (speed + 1e-9) + length_pc * (1.0 - falling);
    // Disks have one on the axis, which matters to a ray that passes nearer than a step's length.
    float to_axis_pc = walk.axis_along_pc - walk.done_pc;
    float axis_pc = max(to_axis_pc, 0.0) + walk.axis_miss_pc
        + length_pc * saturate(1.0 - to_axis_pc / (4.0 * LANDED_PC));
    return max(min(length_pc, min(landing_pc, axis_pc)), SHORTEST_PC);
}

Step walk_step(inout Walk walk, float length_pc) {
    Step step;
    step.start_pc = walk.done_pc;
    step.length_pc = min(length_pc, walk.length_pc - walk.done_pc);
    step.near = place_at(
        walk.origin_pc + walk.direction * (step.start_pc + (0.5 - GAUSS) * step.length_pc));
    step.far = place_at(
        walk.origin_pc + walk.direction * (step.start_pc + (0.5 + GAUSS) * step.length_pc));

    const float TO_END = 0.5 + 0.25 / GAUSS;
    float end_height_pc = mix(step.near.height_pc, step.far.height_pc, TO_END);
    step.lowest_pc = min(abs(walk.height_pc), abs(end_height_pc));
    walk.done_pc += length_pc;
    walk.climb = (step.far.height_pc - step.near.height_pc) / (2.0 * GAUSS * length_pc);
    step.near.step_rise_pc = step.far.step_rise_pc = end_height_pc - walk.height_pc;
    walk.height_pc = end_height_pc;
    walk.radius_pc = abs(mix(step.near.radius_pc, step.far.radius_pc, TO_END));
    return step;
}

bool walk_is_over(Walk walk) {
    return !(walk.done_pc < walk.length_pc);
}
