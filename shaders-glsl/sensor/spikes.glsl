// Bright points are kept one to a cell, and each cell lists the cells whose spikes reach it.
// Both are in fixed order, so a frame repeats exactly.
#include <params>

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
