#version 460
// Enlarges one frame: a sharpened cubic across edges, and a mean along them that evens out steps.
#include <params>
#include "upscale/resample.glsl"
#include "upscale/grids.glsl"
#include "upscale/light.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D colour;
uniform sampler2D edges;
uniform writeonly image2D light;

// How far a run bulges above its surroundings: minus its second difference, interpolated.
vec3 bulge(Run run, float fraction) {
    return (2.0 - 3.0 * fraction) * run.first.rgb + (3.0 * fraction - 1.0) * run.second.rgb
        - (1.0 - fraction) * run.before.rgb - fraction * run.after.rgb;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, grids.display_size))) return;
    vec2 position_px = among_samples_px(pixel), uv = position_px * grids.render_texel;
    vec2 edge = textureLod(edges, position_px * grids.block_uv_per_px, 0.0).xy;
    Footprint footprint = gather_footprint(colour, position_px, grids.render_texel);
    Run across = footprint.across, down = footprint.down;
    vec3 darkest = min(min(across.first, across.second), min(down.first, down.second)).rgb;
    vec3 brightest = max(max(across.first, across.second), max(down.first, down.second)).rgb;

    float straightness = length(edge);
    float strength = saturate((straightness - spatial.least_straightness) * spatial.straightness_gain);
    // Faint texture is sharpened fully, and strong contrast, which needs none, hardly at all.
    float faintness = luminance(darkest) / (luminance(brightest) + DARKEST);
    float sharpening = grids.sharpness * spatial.sharpening * faintness;
    Ramps ramps = spatial.ramps;
    ramps.steepest *= 1.0 + spatial.edge_gain * strength;
    vec3 enlarged = cubic(footprint, ramps)
        + sharpening * (bulge(across, footprint.fraction.x) + bulge(down, footprint.fraction.y));

    if (strength > 0.0) {
        // Halves the angle and turns it by 90°, in whichever of two forms does not cancel.
        vec2 along = edge.x > 0.0 ? vec2(-edge.y, straightness + edge.x)
                                  : vec2(edge.x - straightness, edge.y);
        vec2 reach = normalize(along) * spatial.reach_px * grids.render_texel;
        vec3 ends = textureLod(colour, uv + reach, 0.0).rgb + textureLod(colour, uv - reach, 0.0).rgb;
        enlarged += strength * spatial.smoothing * (0.5 * ends - bilinear(footprint).rgb);
    }
    // Beside a bright edge, leaving the range of the nearest texels shows as a black rim or as specks.
    enlarged = max(enlarged, darkest * spatial.deepest_undercut);
    enlarged = min(enlarged, brightest * spatial.highest_overshoot);
    imageStore(light, pixel, vec4(finite_light(enlarged), 1.0));
}
