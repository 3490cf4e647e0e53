#version 460
// Stacks strokes, lettering and the interface into one layer of premultiplied sRGB code.
#include <params>
#include "chart/ink.glsl"
#include "common/math.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform usampler2D lines;
uniform usampler2D letters;
#if INTERFACE
uniform sampler2D interface_layer;
#endif
uniform writeonly image2D overlay;

// How far the picture darkens about a letter, so that it can be read against a bright one.
const float SHADE_OPACITY = 0.5;

vec4 over(vec4 above, vec4 below) {
    return above + (1.0 - above.a) * below;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(uvec2(pixel), sheet.size))) return;
    Ink line = unpack_ink(texelFetch(lines, pixel, 0).x), letter = unpack_ink(texelFetch(letters, pixel, 0).x);
    vec4 layer = vec4(line.colour, 1.0) * line.opacity * (1.0 - letter.shade);
    layer = over(vec4(0.0, 0.0, 0.0, SHADE_OPACITY * letter.shade), layer);
    layer = over(vec4(letter.colour, 1.0) * letter.opacity, layer);
    layer *= saturate(sheet.rim_px - distance(vec2(pixel) + 0.5, 0.5 * vec2(sheet.size)));
#if INTERFACE
    layer = over(texelFetch(interface_layer, pixel, 0), layer);
#endif
    imageStore(overlay, pixel, layer);
}
