// Expands a cell into stars: the twin of engine/src/stars/cell.rs.
#include <params>

const float PC_PER_STEP = 1.0 / 16.0;

uint cell_count(Cell cell) {
    return cell.shape & 511u;
}

uint cell_band(Cell cell) {
    return cell.shape >> 9 & 31u;
}

vec3 cell_size_pc(Cell cell) {
    uvec2 log2_steps = uvec2(cell.shape >> 14, cell.shape >> 19) & 31u;
    return vec3(uvec3(1u) << log2_steps.xyx) * PC_PER_STEP;
}

ivec4 cell_midplane_pc(Cell cell) {
    return ivec4(cell.midplane_pc.xxyy << uvec4(16, 0, 16, 0)) >> 16;
}

// The four-word hash of Jarzynski & Olano 2020.
uvec4 pcg4d(uvec4 v) {
    v = v * 1664525u + 1013904223u;
    for (int turn = 0; turn < 2; turn++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        if (turn == 0) v ^= v >> 16;
    }
    return v;
}

// All that is random about a star.
uvec4 star_bits(Cell cell, uint ordinal) {
    return pcg4d(uvec4(cell.seed, ordinal, cell.shape >> 9, 0u));
}

float twelve_bits(uint bits) {
    return (float(bits & 0xfffu) + 0.5) / 4096.0;
}

// Where a star is from an eye that stands at a grid point plus two ever smaller remainders. Each
// sum is exact when its result is small, so a star anywhere can be approached to its surface.
vec3 star_offset_pc(Cell cell, uvec4 bits, ivec3 eye_steps, vec3 eye_high_pc, vec3 eye_low_pc) {
    uint corner = 0u;
    for (uint i = 0u; i < 7u; i++) {
        corner += uint((cell.corner_odds[i >> 2] >> 8u * (i & 3u) & 255u) <= (bits.w & 255u));
    }
    uvec3 first = bits.xyz & 0xffffu, second = bits.xyz >> 16;
    uvec3 place = mix(min(first, second), max(first, second), bvec3(corner & uvec3(1u, 2u, 4u)));

    ivec4 heights = cell_midplane_pc(cell);
    ivec2 across = ivec2(place.xz >> 8);
    ivec2 edges = heights.xz * (256 - across.x) + heights.yw * across.x;
    int lift = (edges.x * (256 - across.y) + edges.y * across.y) >> 12;

    vec3 corner_pc = vec3(cell.corner + ivec3(0, lift, 0) - eye_steps) * PC_PER_STEP;
    vec3 inside_pc = (vec3(place) + 0.5) * (cell_size_pc(cell) / 65536.0);
    precise vec3 offset_pc = corner_pc + inside_pc - eye_high_pc - eye_low_pc;
    return offset_pc;
}

float star_absolute_v(Cell cell, uvec4 bits) {
    return float(cell_band(cell)) - 8.5 + twelve_bits(bits.w >> 8);
}

float star_lot(uvec4 bits) {
    return twelve_bits(bits.w >> 20);
}

uint star_tint(Cell cell, uvec4 bits) {
    uint draw = bits.x ^ bits.y ^ bits.z;
    bool is_giant = (draw & 0xffffu) % 255u < (cell.kinds >> 16 & 255u);
    int usual = int((is_giant ? cell.kinds >> 8 : cell.kinds) & 255u);
    return uint(clamp(usual + int(draw >> 16 & 7u) - int(draw >> 19 & 7u), 0, 255));
}
