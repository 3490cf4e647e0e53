#version 460
// Draws one stroke, visiting only the narrow band of pixels along it.
#include "chart/mark.glsl"

readonly buffer Strokes { Stroke strokes[]; };

// Ink is blended as sRGB code. Raising coverage to this keeps a line's light on a dark sky the
// same wherever it falls between pixels, so it shows no beads.
const float CODE_POWER = 1.0 / 2.2;

void main() {
    Stroke stroke = strokes[gl_WorkGroupID.x];
    vec2 from = stroke.from.position_px, to = stroke.to.position_px;
    // From here on, x is the axis that the stroke mostly runs along.
    bool is_steep = abs(to.y - from.y) > abs(to.x - from.x);
    if (is_steep) from = from.yx, to = to.yx;
    float slope = to.x == from.x ? 0.0 : (to.y - from.y) / (to.x - from.x);
    // Its edge is as soft as a column's pixels are apart across it, so every column gets equal light.
    float sharpness = sqrt(1.0 + slope * slope);
    float reach = 0.5 * max(stroke.width_px, 1.0) + 0.5 / sharpness;
    float band = reach * sharpness;
    int first_column = int(floor(min(from.x, to.x) - reach + 0.5));
    int columns = int(ceil(max(from.x, to.x) + reach - 0.5)) - first_column;
    int rows = int(ceil(2.0 * band));

    for (int index = int(gl_LocalInvocationIndex); index < columns * rows; index += LANES) {
        int column = first_column + index / rows;
        float middle = from.y + slope * (float(column) + 0.5 - from.x);
        ivec2 pixel = ivec2(column, int(floor(middle - band + 0.5)) + index % rows);
        vec2 centre = vec2(pixel) + 0.5;
        float along = nearest_along(from - centre, to - centre);
        float covered = saturate((reach - distance(mix(from, to, along), centre)) * sharpness) * min(stroke.width_px, 1.0);
        if (is_steep) pixel = pixel.yx;
        if (covered == 0.0 || !find_pixel(pixel)) continue;
        float opacity = pow(covered, CODE_POWER) * mix(stroke.from.opacity, stroke.to.opacity, along)
            * unhidden(pixel, mix(stroke.from.depth, stroke.to.depth, along), sheet.veiling);
        imageAtomicMax(layer, pixel, pack_ink(opacity, 0.0, stroke.colour));
    }
}
