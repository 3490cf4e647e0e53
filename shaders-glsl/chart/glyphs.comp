#version 460
// Draws one glyph from its outline: the exact area that it covers in each pixel, at any size, angle
// and fraction of a pixel, and a soft shade around it.
#include "chart/mark.glsl"

readonly buffer Glyphs { Glyph glyphs[]; };
readonly buffer Edges { Edge edges[]; };

// Between blending as code, which thins light text, and as light, which closes its counters.
const float CODE_POWER = 0.72;

// The integral of saturate from −∞ to x.
float ramp_area(float x) {
    float inside = saturate(x);
    return inside * (x - 0.5 * inside);
}

// The signed area of the unit square that lies to the left of an edge. Round a loop, these add up
// to the area inside it.
float area_left_of(vec2 from, vec2 to) {
    vec2 heights = saturate(vec2(from.y, to.y));
    if (heights.x == heights.y) return 0.0;
    vec2 ends = mix(from.xx, to.xx, (heights - from.y) / (to.y - from.y));
    float run = ends.y - ends.x;
    float mean = abs(run) < 0.01 ? saturate(ends.x + 0.5 * run) : (ramp_area(ends.y) - ramp_area(ends.x)) / run;
    return (heights.y - heights.x) * mean;
}

void main() {
    Glyph glyph = glyphs[gl_WorkGroupID.x];
    Outline outline = glyph.outline;
    mat2 px_from_em = mat2(glyph.em_px, vec2(glyph.em_px.y, -glyph.em_px.x));
    vec2 middle = glyph.origin_px + px_from_em * (0.5 * (outline.low + outline.high));
    vec2 reach = mat2(abs(px_from_em[0]), abs(px_from_em[1])) * (0.5 * (outline.high - outline.low)) + glyph.shade_px;
    ivec2 low = ivec2(floor(middle - reach)), size = ivec2(ceil(middle + reach)) - low;

    for (int index = int(gl_LocalInvocationIndex); index < size.x * size.y; index += LANES) {
        ivec2 pixel = low + ivec2(index % size.x, index / size.x);
        vec2 origin = glyph.origin_px - vec2(pixel) - 0.5;
        if (!find_pixel(pixel)) continue;
        float area = 0.0, nearest_px2 = 1e9;
        for (uint edge = outline.first_edge; edge < outline.first_edge + outline.edge_count; edge++) {
            vec2 from = origin + px_from_em * edges[edge].from, to = origin + px_from_em * edges[edge].to;
            vec2 nearest = mix(from, to, nearest_along(from, to));
            nearest_px2 = min(nearest_px2, dot(nearest, nearest));
            area += area_left_of(from + 0.5, to + 0.5);
        }
        // Rounding leaves a trace of area outside, which would outrank a neighbour's shade.
        float covered = saturate(1.002 * abs(area) - 0.002);
        float shade = max(ease(1.25 - 1.25 * sqrt(nearest_px2) / glyph.shade_px), covered);
        if (shade == 0.0) continue;
        float shown = glyph.opacity * unhidden(pixel, glyph.depth, 0.0);
        imageAtomicMax(layer, pixel, pack_ink(shown * pow(covered, CODE_POWER), shown * shade, glyph.colour));
    }
}
