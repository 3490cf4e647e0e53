// Bright points are kept one to a cell, and each cell lists the cells whose spikes reach it.
// Both are in fixed order, so a frame repeats exactly.
#include <params>
#include "common/math.glsl"

const int CELL_PX = 32;
const int REACH_CELLS = 7;
// A cell's list has a bit for each of the 16×16 cells about it, two rows to a word.
const int WORDS_PER_CELL = 8;

ivec2 window_offset(int word, int bit) {
    return ivec2(bit & 15, word * 2 + (bit >> 4)) - REACH_CELLS;
}

int cell_index(ivec2 cell) {
    return cell.y * spikes.cells.x + cell.x;
}

// Brings a cell beyond a panorama's side back into it. Gives how far its point must move to be
// where the cell was.
float wrap_cell(inout ivec2 cell) {
    if (spikes.wrap_px == 0.0) return 0.0;
    float turns = floor((float(cell.x) + 0.5) / float(spikes.cells.x));
    cell.x -= int(turns) * spikes.cells.x;
    return turns * spikes.wrap_px;
}
