// An imported cube of extinction: the twin of engine/src/galaxy/field/dust_cube.rs.
#include <params>
#include "common/math.glsl"

#ifdef DUST_CUBE

// Extinction times the share of a cell that was measured, and that share.
uniform sampler3D dust_cube_cells;

// World axes to U, V, W, in the cube's extents.
vec3 dust_cube_uvw(vec3 offset_pc) {
    return vec3(offset_pc.x, -offset_pc.z, offset_pc.y) * dust_cube.uvw_per_pc;
}

// Whether the cube may come within `reach_pc` of a point.
bool touches_dust_cube(vec3 position_pc, float reach_pc) {
    vec3 uvw = dust_cube_uvw(position_pc - dust_cube.corner_pc);
    return all(lessThan(abs(uvw - 0.5), 0.5 + reach_pc * dust_cube.uvw_per_pc));
}

// Lays the cube over the modelled optical depths of a step's quarters. It is read about once a cell
// however long the step, so the step law need not know of it.
vec4 with_dust_cube(vec4 depths, vec3 start_pc, vec3 direction, float length_pc) {
    const float MOST_SAMPLES = 48.0;
    if (!touches_dust_cube(start_pc + direction * (0.5 * length_pc), 0.5 * length_pc)) return depths;
    float samples = clamp(ceil(0.3 * length_pc / dust_cube.least_cell_pc), 1.0, MOST_SAMPLES);
    vec3 start = dust_cube_uvw(start_pc - dust_cube.corner_pc);
    vec3 quarter = dust_cube_uvw(direction * (0.25 * length_pc));
    vec4 extinction = vec4(0.0);
    vec4 measured = vec4(0.0);
    for (float taken = 0.5; taken < samples; taken++) {
        [[unroll]] for (int i = 0; i < 4; i++) {
            vec3 uvw = start + quarter * (float(i) + taken / samples);
            vec3 edges = smoothstep(0.0, 1.0, min(uvw, 1.0 - uvw) * dust_cube.blends);
            vec2 cell = textureLod(dust_cube_cells, uvw, 0.0).rg * (edges.x * edges.y * edges.z);
            extinction[i] += cell.x;
            measured[i] += cell.y;
        }
    }
    return depths * max(1.0 - measured / samples, 0.0)
        + extinction * (dust_cube.depth_per_pc * 0.25 * length_pc / samples);
}

#else

bool touches_dust_cube(vec3 position_pc, float reach_pc) {
    return false;
}

vec4 with_dust_cube(vec4 depths, vec3 start_pc, vec3 direction, float length_pc) {
    return depths;
}

#endif
