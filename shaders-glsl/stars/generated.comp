#version 460
// Draws one batch of cells: culls the cells, expands them, packs the stars that show into full
// rows of threads, and only then pays for their dust.
#include "stars/cell.glsl"
#include "stars/splat.glsl"

readonly buffer Cells { Cell cells[]; };
readonly buffer Batches { uint batch_starts[]; };

shared Cell batch[BATCH_CELLS];
shared uint counts[BATCH_CELLS];
shared uint ends[BATCH_CELLS];
shared uint survivor_count;
shared uint survivors[BATCH_STARS];

bool cell_may_show(Cell cell) {
    ivec4 heights = cell_midplane_pc(cell);
    float low = min(min(heights.x, heights.y), min(heights.z, heights.w));
    float high = max(max(heights.x, heights.y), max(heights.z, heights.w));
    vec3 half_pc = 0.5 * (cell_size_pc(cell) + vec3(0.0, high - low, 0.0));
    vec3 centre_pc = vec3(cell.corner - stars.eye_steps) * PC_PER_STEP + vec3(0.0, low, 0.0) + half_pc;
    half_pc += 2.0 * PC_PER_STEP;

    vec3 nearest_pc = max(abs(centre_pc) - half_pc, 1e-6);
    float brightest_v = star_absolute_v(cell, uvec4(0u)) + distance_modulus(nearest_pc);
    if (brightest_v > cuts.limits.band_v[cell_band(cell)]) return false;

    vec3 axis = -picture.camera.world_from_camera[2];
    float along_pc = dot(centre_pc, axis), across_pc = length(cross(centre_pc, axis));
    vec2 side = stars.cone_side;
    return side.x <= 0.0 || across_pc * side.x - along_pc * side.y <= length(half_pc);
}

struct Generated {
    vec3 offset_pc;
    float dust_free_v;
    float weight;
    uvec4 bits;
};

Generated generate(Cell cell, uint ordinal) {
    Generated star;
    star.bits = star_bits(cell, ordinal);
    star.offset_pc = star_offset_pc(cell, star.bits, stars.eye_steps, stars.eye_high_pc, stars.eye_low_pc);
    float absolute_v = star_absolute_v(cell, star.bits);
    star.dust_free_v = absolute_v + distance_modulus(star.offset_pc);
    star.weight = point_weight(star.dust_free_v, cuts.limits.band_v[cell_band(cell)]);
    vec3 from_sun_pc = star.offset_pc + stars.from_sun_high_pc;
    if (star.weight > 0.0 && is_replaced(absolute_v, from_sun_pc, star_lot(star.bits))) {
        star.weight *= 1.0 - real_share(star.offset_pc, from_sun_pc);
    }
    return star;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint index = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (index >= stars.batch_count) return;

    if (thread < BATCH_CELLS) {
        uint at = batch_starts[stars.first_cell + index] + thread;
        counts[thread] = 0u;
        if (at < batch_starts[stars.first_cell + index + 1u]) {
            Cell cell = cells[stars.first_cell + at];
            batch[thread] = cell;
            if (cell_may_show(cell)) counts[thread] = cell_count(cell);
        }
    }
    if (thread == 0u) survivor_count = 0u;
    barrier();
    if (thread < BATCH_CELLS) {
        uint end = 0u;
        for (uint i = 0u; i <= thread; i++) end += counts[i];
        ends[thread] = end;
    }
    barrier();

    for (uint candidate = thread; candidate < ends[BATCH_CELLS - 1]; candidate += GROUP_SIZE) {
        uint cell = 0u;
        for (uint stride = BATCH_CELLS / 2; stride > 0u; stride /= 2u) {
            if (ends[cell + stride - 1u] <= candidate) cell += stride;
        }
        uint ordinal = candidate + counts[cell] - ends[cell];
        Generated star = generate(batch[cell], ordinal);
        if (star.weight > 0.0 && may_show(star.offset_pc, star.dust_free_v)) {
            survivors[atomicAdd(survivor_count, 1u)] = cell << 16 | ordinal;
        }
    }
    barrier();

    for (uint first = 0u; first < survivor_count; first += GROUP_SIZE) {
        begin_stars();
        if (first + thread < survivor_count) {
            uint survivor = survivors[first + thread];
            Cell cell = batch[survivor >> 16];
            Generated star = generate(cell, survivor & 0xffffu);
            uint candidate = (survivor & 0xffffu) + ends[survivor >> 16] - counts[survivor >> 16];
            uint slot = tracing.first_generated + index * BATCH_STARS + candidate;
            add_star(slot, star.offset_pc, star.dust_free_v, 0.0, tints[star_tint(cell, star.bits)], star.weight);
        }
        splat_stars();
    }
}
