// Widens each tile's extremes to the 3×3 tiles whose blur can reach it.
#version 460
#include "sensor/blur.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

readonly buffer Tiles { BlurTile tiles[]; };
writeonly buffer Neighbourhoods { BlurTile neighbourhoods[]; };

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, blur.tiles))) return;

    BlurTile own = tiles[tile_index(tile)];
    BlurTile all_nine = own;
    [[unroll]] for (int index = 0; index < 9; index++) {
        ivec2 beside = tile + ivec2(index % 3, index / 3) - 1;
        if (blur.wraps != 0u) beside = wrapped(beside, blur.tiles.x);
        BlurTile other = tiles[tile_index(clamp(beside, ivec2(0), blur.tiles - 1))];
        if (length(other.streak_px) > length(all_nine.streak_px)) all_nine.streak_px = other.streak_px;
        float spread_px = other.streak_spread_px + distance(other.streak_px, own.streak_px);
        all_nine.streak_spread_px = max(all_nine.streak_spread_px, spread_px);
        all_nine.near_disk_px = max(all_nine.near_disk_px, other.near_disk_px);
        all_nine.least_disk_px = min(all_nine.least_disk_px, other.least_disk_px);
    }
    neighbourhoods[tile_index(tile)] = all_nine;
}
