// What strokes and glyphs share: a workgroup draws one mark into a layer, behind nearer bodies.
#include <params>
#include "chart/ink.glsl"
#include "common/math.glsl"

const int LANES = 64;
layout(local_size_x = LANES) in;

uniform sampler2D depth;
uniform sampler2D cover;
layout(r32ui) uniform uimage2D layer;

// How far along a segment its nearest point to the origin is, from 0 to 1.
float nearest_along(vec2 from, vec2 to) {
    vec2 step = to - from;
    return saturate(-dot(from, step) / max(dot(step, step), 1e-12));
}

// Brings a pixel round a panorama's seam. False if it is outside the picture.
bool find_pixel(inout ivec2 pixel) {
    if (sheet.wraps != 0u) pixel.x -= int(sheet.size.x) * int(floor((float(pixel.x) + 0.5) / float(sheet.size.x)));
    return all(lessThan(uvec2(pixel), sheet.size));
}

// The share of a mark at this depth that shows. Depth says only whether a body is in front; the
// cover, which is anti-aliased, says where its edge is.
float unhidden(ivec2 pixel, float mark_depth, float veiling) {
    vec2 uv = (vec2(pixel) + 0.5) / vec2(sheet.size) + sheet.jitter_uv;
    vec4 depths = textureGather(depth, uv);
    if (max(max(depths.x, depths.y), max(depths.z, depths.w)) < mark_depth) return 1.0;
    vec4 hidden = textureLod(cover, uv, 0.0);
    return 1.0 - saturate(max(hidden.a, hidden.g * veiling));
}
