// Dust gathered into thin, crumpled veils: the twin of engine/src/galaxy/field/veils.rs.
#include "galaxy/crossed.glsl"

uniform sampler2D field_veils;

// The share of the dust that a pixel of this width sees as veils.
float veiled_share(float pixel_pc) {
    if (!HAS_VEILS) return 0.0;
    return field.veil_share * (1.0 - smoothstep(VEIL_FADE_PC.x, VEIL_FADE_PC.y, pixel_pc));
}

// A position along the families' axes, in which the veils are flat.
vec3 flattened_pc(vec3 position_pc) {
    return position_pc * VEIL_AXES + VEIL_CRUMPLE_PC
        * (sin(TAU * fract(position_pc * VEIL_WAVES_0)) + 0.6 * sin(TAU * fract(position_pc * VEIL_WAVES_1)));
}

// The picture on one veil, which turns and shifts it in its own way.
float veil_density(vec2 across_pc, int veil, float pixel_pc) {
    float slant = float(veil & 7) * 0.25 - 0.9;
    vec2 turn = vec2(1.0 - slant * slant, 2.0 * slant) / ((1.0 + slant * slant) * VEIL_TILE_PC);
    vec2 uv = mat2(turn, -turn.y, turn.x) * across_pc + float(veil & 63) * vec2(0.7549, 0.5698) + field.veil_shift;
    float mip = log2(pixel_pc * (VEIL_TEXELS / VEIL_TILE_PC) + 1e-6);
    float close_up = textureLod(field_veils, vec2(-uv.y, uv.x) * VEIL_CLOSE_UP.x, mip + log2(VEIL_CLOSE_UP.x)).r;
    return textureLod(field_veils, uv, mip).r * mix(1.0, close_up, VEIL_CLOSE_UP.y);
}

// The veils' density along a stretch much shorter than their spacing, over its mean.
float veil_gain(vec3 from_pc, vec3 direction, float length_pc, float pixel_pc) {
    vec3 start_pc = flattened_pc(from_pc), end_pc = flattened_pc(from_pc + direction * length_pc);
    vec3 spacings_pc = VEIL_SPACINGS_PC.xyy, cosines = abs(direction * VEIL_AXES);
    vec3 indices = round(0.5 * (start_pc + end_pc) / spacings_pc), veils_pc = indices * spacings_pc;
    vec3 through = abs(smoothstep(-VEIL_HALF_THICKNESS_PC, VEIL_HALF_THICKNESS_PC, end_pc - veils_pc)
        - smoothstep(-VEIL_HALF_THICKNESS_PC, VEIL_HALF_THICKNESS_PC, start_pc - veils_pc));
    float beyond = VEIL_HALF_THICKNESS_PC / length_pc, path_pc = 0.0;
    vec3 done = clamp((veils_pc - start_pc) / (end_pc - start_pc + 1e-9), -beyond, 1.0 + beyond);
    [[unroll]] for (int family = 0; family < 3; family++) {
        if (through[family] == 0.0) continue;
        vec3 at_pc = mix(start_pc, end_pc, done[family]);
        vec2 across_pc = vec2(at_pc[(family + 1) % 3], at_pc[(family + 2) % 3]);
        path_pc += through[family] * spacings_pc[family] * cosines[family]
            * veil_density(across_pc, 3 * int(indices[family]) + family, pixel_pc);
    }
    return path_pc / length_pc;
}

// V extinction per parsec of the layers at a point, with every band of their texture, and the gas.
vec2 matter_at(vec3 position_pc, float blur_pc) {
    Place place = place_at(position_pc);
    place.maps = maps_at(position_pc, log2(blur_pc / MAP_TEXEL_PC + 1e-3));
    float gas = gas_per_pc(place);
    float log2_gain = field.log2_dust_scale, lift_pc = 0.0;
    [[unroll]] for (int b = 0; b < DUST_BAND_COUNT; b++) {
        NoiseParams band = field.dust_bands[b];
        float noise = noise_at(noise_uvw(band, position_pc));
        log2_gain += LOG2_E * band.amplitude * (noise - 0.5 * NOISE_VARIANCE * band.amplitude);
        lift_pc += band.lift_pc * noise;
    }
    place.height_pc += lift_pc;
    place.position_pc.y += lift_pc;
    return vec2(dust_per_pc(place, log2_gain), gas);
}

// The veils of one family that lie between two points of a quarter: their V optical depth, its
// moment, and their gas. `start_pc` and `end_pc` are flattened, with that family's axis first.
vec3 cross_family(Walk walk, float along_pc, float length_pc, vec3 start_pc, vec3 end_pc, int family, float cosine) {
    float spacing_pc = family == 0 ? VEIL_SPACINGS_PC.x : VEIL_SPACINGS_PC.y;
    float start = start_pc.x / spacing_pc, end = end_pc.x / spacing_pc;
    float half_veil = VEIL_HALF_THICKNESS_PC / spacing_pc;
    vec3 sum = vec3(0.0);
    for (float index = ceil(min(start, end) - half_veil); index <= max(start, end) + half_veil; index++) {
        vec2 passed = smoothstep(-half_veil, half_veil, vec2(start, end) - index);
        float beyond = VEIL_HALF_THICKNESS_PC / length_pc;
        float done = clamp((index - start) / (end - start + 1e-9), -beyond, 1.0 + beyond);
        float at_pc = along_pc + done * length_pc;
        float pixel_pc = abs(footprint_pc(walk, at_pc));
        float density = veil_density(
            mix(start_pc.yz, end_pc.yz, done), 3 * int(index) + family, pixel_pc * inversesqrt(max(cosine, 0.1)));
        vec2 column = matter_at(walk.origin_pc + walk.direction * at_pc, walk.map_footprint * pixel_pc)
            * (abs(passed.y - passed.x) * spacing_pc * cosine * density);
        sum += vec3(column.x, column.x * saturate(done), column.y);
    }
    return sum;
}

// Adds the veils that a step passes through, each quarter's times its weight.
void cross_veils(Walk walk, Step step, vec4 weights, inout Crossed crossed) {
    float length_pc = 0.25 * step.length_pc;
    vec3 cosines = abs(walk.direction * VEIL_AXES);
    vec3 start_pc = flattened_pc(walk.origin_pc + walk.direction * step.start_pc);
    [[dont_unroll]] for (int quarter = 0; quarter < 4; quarter++) {
        float along_pc = step.start_pc + float(quarter) * length_pc;
        vec3 end_pc = flattened_pc(walk.origin_pc + walk.direction * (along_pc + length_pc));
        vec3 sum = cross_family(walk, along_pc, length_pc, start_pc.xyz, end_pc.xyz, 0, cosines.x)
            + cross_family(walk, along_pc, length_pc, start_pc.yzx, end_pc.yzx, 1, cosines.y)
            + cross_family(walk, along_pc, length_pc, start_pc.zxy, end_pc.zxy, 2, cosines.z);
        vec4 chosen = weights * vec4(equal(ivec4(quarter), ivec4(0, 1, 2, 3)));
        crossed.depths += chosen * sum.x;
        crossed.moments += chosen * sum.y;
        crossed.gas += chosen * sum.z;
        start_pc = end_pc;
    }
}
