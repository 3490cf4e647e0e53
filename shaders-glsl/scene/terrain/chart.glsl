// The stereographic chart that the stack of height maps lies on; see shadows.rs.
// Steps on the chart and on the unit sphere are both from the ground under the eye, and exact near it.
// The pass must have a StackParams named `stack`.
#include <params>

float texel_of(float level) {
    return stack.coarsest_texel * exp2(-level);
}

vec2 chart_from_sphere(vec3 nearby) {
    vec3 step = stack.chart_from_body * nearby;
    return (step.xy - stack.origin * step.z) / max(2.0 / (1.0 + dot(stack.origin, stack.origin)) + step.z, 1e-3);
}

vec3 sphere_from_chart(vec2 step) {
    float norm = 1.0 + dot(stack.origin, stack.origin), growth = dot(2.0 * stack.origin + step, step);
    float sinking = -2.0 * growth / (norm * (norm + growth));
    return vec3(step * 2.0 / (norm + growth) + stack.origin * sinking, sinking) * stack.chart_from_body;
}
