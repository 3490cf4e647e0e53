// A workgroup's tile of TILE_WIDTH × TILE_HEIGHT pixels, inside a rim of TILE_RIM pixels that it
// also computes, so that each pixel finds its neighbours in shared memory. Cells number both.
#include "common/math.glsl"

layout(local_size_x = TILE_THREADS) in;

const uint TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT;
const uint CELL_ROW = TILE_WIDTH + 2 * TILE_RIM;
const uint TILE_CELLS = CELL_ROW * (TILE_HEIGHT + 2 * TILE_RIM);

#define FOR_SHARE_OF(index, count) \
    for (uint index = gl_LocalInvocationIndex; index < count; index += TILE_THREADS)

ivec2 tile_origin() {
    return ivec2(gl_WorkGroupID.xy) * ivec2(TILE_WIDTH, TILE_HEIGHT);
}

// Beyond the image lies its border again, or a panorama's other side.
ivec2 within(ivec2 pixel, ivec2 size) {
    return clamp(bool(WRAPS) ? wrapped(pixel, size.x) : pixel, ivec2(0), size - 1);
}

// The pixel that a cell shows.
ivec2 cell_pixel(uint cell, ivec2 size) {
    ivec2 pixel = tile_origin() + ivec2(cell % CELL_ROW, cell / CELL_ROW) - TILE_RIM;
    return within(pixel, size);
}

// The tile's index-th own pixel and its cell. False beyond the image.
bool own_pixel(uint index, ivec2 size, out ivec2 pixel, out uint cell) {
    uvec2 local = uvec2(index % TILE_WIDTH, index / TILE_WIDTH);
    pixel = tile_origin() + ivec2(local);
    cell = (local.y + TILE_RIM) * CELL_ROW + local.x + TILE_RIM;
    return all(lessThan(pixel, size));
}
