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

// Light this far beyond white is seen as glare, so its flux matters and its outline does not. It
// gets the conservative cubic alone: evening out a curved edge would shave a little off it.
const float BLINDING = 32.0;

// How far the light bulges above its surroundings: minus its Laplacian, interpolated, over four.
float bulge(Channel light, vec2 fraction) {
    f16vec2 near = f16vec2(0.25 - 0.25 * fraction), far = f16vec2(0.25 * fraction);
    f16vec2 both = near * (light.first - light.before) + (far - near) * (light.second - light.first)
        - far * (light.after - light.second);
    return float(both.x + both.y);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, grids.display_size))) return;
    vec2 position_px = among_samples_px(pixel), uv = position_px * grids.render_texel;
    vec2 edge = textureLod(edges, position_px * grids.block_uv_per_px, 0.0).xy;
    Footprint footprint = gather_footprint(colour, position_px, grids.render_texel);
    vec3 darkest, brightest, bulges;
    [[unroll]] for (int index = 0; index < 3; index++) {
        Channel light = channel_of(footprint, index);
        f16vec2 least = min(light.first, light.second), most = max(light.first, light.second);
        darkest[index] = min(least.x, least.y);
        brightest[index] = max(most.x, most.y);
        bulges[index] = bulge(light, footprint.fraction);
    }

    float straightness = length(edge);
    float strength = saturate((straightness - spatial.least_straightness) * spatial.straightness_gain);
    bool is_blinding = brightest.g > BLINDING;
    if (is_blinding) strength = 0.0;
    // Faint texture is sharpened fully, and strong contrast, which needs none, hardly at all.
    float faintness = darkest.g / (brightest.g + DARKEST);
    float sharpening = grids.sharpness * spatial.sharpening * faintness;
    Ramps ramps = spatial.ramps;
    ramps.steepest *= 1.0 + spatial.edge_gain * strength;
    vec3 enlarged = cubic(footprint, ramps) + sharpening * bulges;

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
    enlarged = min(enlarged, brightest * (is_blinding ? 2.0 : spatial.highest_overshoot));
    imageStore(light, pixel, vec4(finite_light(enlarged), 1.0));
}
