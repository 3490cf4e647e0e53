// Marks, for each cell, the cells of its window whose point reaches it.
#version 460
#include "sensor/spikes.glsl"

// x and y are the cell, and z the word.
layout(local_size_x = 8, local_size_y = 2, local_size_z = 8) in;

readonly buffer Points { BrightPoint points[]; };
writeonly buffer Lists { uint lists[]; };

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    int word = int(gl_GlobalInvocationID.z);
    if (any(greaterThanEqual(cell, spikes.cells))) return;

    vec2 centre_px = (vec2(cell) + 0.5) * float(CELL_PX);
    uint bits = 0u;
    [[unroll]] for (int bit = 0; bit < 32; bit++) {
        ivec2 other = cell + window_offset(word, bit);
        float shift_px = wrap_cell(other);
        ivec2 inside = clamp(other, ivec2(0), spikes.cells - 1);
        BrightPoint point = points[cell_index(inside)];
        point.position_px.x += shift_px;
        vec2 gap = max(abs(point.position_px - centre_px) - 0.5 * float(CELL_PX), 0.0);
        if (other == inside && dot(gap, gap) < point.reach_px * point.reach_px) bits |= 1u << bit;
    }
    lists[cell_index(cell) * WORDS_PER_CELL + word] = bits;
}
