#version 460
// Paints one of the temporal path's inner quantities in place of the picture.
#include <params>
#include "common/math.glsl"
#include "upscale/grids.glsl"
#include "upscale/history.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D depth;
uniform sampler2D motion;
uniform sampler2D findings;
uniform writeonly image2D painted;

// The order of DebugView in engine/src/upscale/debug_view.rs.
const uint MOTION = 2u, DEPTH = 3u, DISOCCLUSION = 4u, AGE = 5u, LOCKS = 6u, EXPOSURE = 7u,
    SHADING_CHANGE = 8u, REACTIVITY = 9u;

// Black through red and yellow to white.
vec3 heat(float share) {
    return saturate(3.0 * saturate(share) - vec3(0.0, 1.0, 2.0));
}

vec3 paint(ivec2 pixel) {
    vec2 uv = among_samples_px(pixel) * grids.render_texel;
    vec4 found = textureLod(findings, uv, 0.0);
    vec4 accumulated = texelFetch(history, pixel, 0);
    // Findings are drawn over a dim grey copy of the picture, so that they can be placed.
    float brightness = luminance(accumulated.rgb);
    vec3 ghost = vec3(0.05 * brightness / (brightness + 0.2));
    switch (inspection.view) {
    case MOTION:
        vec2 moved_px = textureLod(motion, uv, 0.0).xy * vec2(grids.display_size);
        return vec3(0.5 + 0.5 * moved_px / (length(moved_px) + 4.0), 0.5);
    case DEPTH:
        float nearness = texelFetch(depth, nearest_sample(among_samples_px(pixel)), 0).x;
        return heat(1.0 + log2(max(nearness, 1e-30)) / 48.0);
    case DISOCCLUSION:
        return ghost + heat(found.x);
    case AGE:
        return heat(log2(1.0 + 1.0 / accumulated.a) / 6.0);
    case LOCKS:
        return ghost + heat(sqrt(found.y));
    case EXPOSURE:
        // Stops from mid grey, ±8, tinted blue or red while pre-exposure is falling or rising.
        float change = clamp(4.0 * log2(history_gain()), -0.5, 0.5);
        float grey = saturate(0.5 + log2(max(brightness, DARKEST) / 0.18) / 16.0);
        return grey * vec3(1.0 + change, 1.0, 1.0 - change);
    case SHADING_CHANGE:
        return ghost + heat(found.z);
    default:
        return ghost + heat(found.w);
    }
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, grids.display_size))) return;
    imageStore(painted, pixel, vec4(paint(pixel), 1.0));
}
