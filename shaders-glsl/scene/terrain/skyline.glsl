// Marches rays from the ground through the stack of height maps.
#include "scene/terrain/chart.glsl"

uniform sampler2DArray stack_heights;

const int MOST_SKYLINE_STEPS = 72;

// The finest level, not always whole, that surely holds a point of the chart.
float level_at(vec2 point) {
    float reach = 0.22 * textureSize(stack_heights, 0).x * stack.coarsest_texel;
    return clamp(log2(reach / (length(point) + 1e-20)), 0.0, stack.finest_level);
}

float level_height_m(vec2 point, float level) {
    vec2 texel = point / texel_of(level) + stack.origins[int(level)];
    return textureLod(stack_heights, vec3(texel / vec2(textureSize(stack_heights, 0).xy), level), 0.0).r;
}

float stack_height_m(vec2 point) {
    float level = level_at(point);
    return mix(level_height_m(point, floor(level)), level_height_m(point, ceil(level)), fract(level));
}

// How much of a beam clears the skyline, from the ground at `nearby`. The beam spreads by `width_rad`
// each way. `rise` is the radii that a metre of relief stands for.
float over_skyline(vec3 nearby, vec3 up, vec3 toward, float width_rad, float rise) {
    float sine = dot(toward, up);
    vec3 level = toward - up * sine;
    float cosine = length(level) + 1e-6, climb = sine / cosine;
    // Over the reach of a shadow, a great circle is straight on the chart.
    vec2 start = chart_from_sphere(nearby), on_chart = stack.origin + start;
    vec3 turned = stack.chart_from_body * level / cosine;
    vec2 heading = (turned.xy - on_chart * turned.z) * 0.5 * (1.0 + dot(on_chart, on_chart));
    // The maps lack the finest relief, so the ray starts from their ground and not from the true one.
    float texel = 2.0 * texel_of(level_at(start)), base = stack_height_m(start) * rise + 0.04 * texel;
    float distance = 1.2 * texel, least = width_rad, tallest = terrain.tallest_m * rise;
    for (int index = 0; index < MOST_SKYLINE_STEPS && least > -width_rad; ++index) {
        float height = base + distance * (climb + 0.5 * distance);
        if (height - width_rad * distance > tallest) break;
        float gap = height - stack_height_m(start + heading * distance) * rise;
        least = min(least, gap / distance);
        distance += max(clamp(1.6 * gap, (0.02 + 0.002 * index) * distance, 0.6 * distance), 0.7 * texel);
    }
    return smoothstep(-width_rad, width_rad, least);
}
