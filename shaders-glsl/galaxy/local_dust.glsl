// The fitted dust around the Sun: the twin of engine/src/galaxy/field/local_dust.rs.
#include "galaxy/veils.glsl"

// Each shell's optical depth by direction from the Sun, and the factor on them all.
uniform sampler2DArray field_local_shells;
uniform sampler2D field_local_detail;

// How a ray passes the Sun.
struct SunPass {
    vec3 offset_pc; // from the Sun to the ray's closest point
    float along_pc; // from the walk's origin to that point
    float nearness; // 0 if it is too far to meet any local dust
};

SunPass pass_sun(Walk walk) {
    float along_pc = dot(FIELD_SUN_PC - walk.origin_pc, walk.direction);
    vec3 offset_pc = walk.origin_pc - FIELD_SUN_PC + walk.direction * along_pc;
    float near = saturate(1.0 - dot(offset_pc, offset_pc) / (LOCAL_MISS_PC * LOCAL_MISS_PC));
    return SunPass(offset_pc, along_pc, HAS_LOCAL_DUST ? near * near : 0.0);
}

bool meets_local_dust(SunPass pass, Step step) {
    float middle_pc = step.start_pc + 0.5 * step.length_pc - pass.along_pc;
    return pass.nearness > 0.0 && abs(middle_pc) - 0.5 * step.length_pc < LOCAL_FADING_PC.y;
}

// The share of invented dust and gas that the measured sky replaces in each quarter.
vec4 measured_shares(SunPass pass, Walk walk, Step step) {
    vec4 along_pc = step.start_pc - pass.along_pc + QUARTERS * step.length_pc;
    vec4 per_distance = inversesqrt(along_pc * along_pc + dot(pass.offset_pc, pass.offset_pc) + 1e-6);
    vec4 cosines2 = along_pc * along_pc * per_distance * per_distance;
    vec4 sines = abs(pass.offset_pc.y + walk.direction.y * along_pc) * per_distance;
    vec4 cosines4 = cosines2 * cosines2;
    return pass.nearness * cosines4 * cosines4
        * (1.0 - smoothstep(LOCAL_FADING_PC.x, LOCAL_FADING_PC.y, 1.0 / per_distance))
        * (1.0 - smoothstep(LOCAL_FADING_SINE, LOCAL_LATITUDE_SINE, sines));
}

// A shell's V optical depth along its radius, as a ray sees it that slants by this sine.
float shell_depth(float shell, float radius_pc, vec3 outward, float sine, float pixel_pc) {
    vec2 uv = vec2(atan(-outward.z, outward.x + 1e-9) / TAU, 0.5 + outward.y * (0.5 / LOCAL_LATITUDE_SINE));
    vec2 widths = vec2(textureSize(field_local_shells, 0).x, textureSize(field_local_detail, 0).x);
    vec2 mips = log2(widths * (pixel_pc / (TAU * radius_pc)) + 1e-6);
    float depth = textureLod(field_local_shells, vec3(uv, shell), mips.x).r
        * textureLod(field_local_detail, uv, mips.y).r;
    float rough = LOCAL_ROUGHNESS.y * field.veil_share * ease(sine / LOCAL_ROUGHNESS.z);
    if (!HAS_VEILS || rough < 1e-3) return depth;
    float tiles = radius_pc / LOCAL_ROUGHNESS.x;
    vec2 tile_uv = vec2(uv.x * round(TAU * tiles), outward.y * tiles) + shell * vec2(0.5698, 0.7549);
    float mip = log2(pixel_pc * (VEIL_TEXELS / LOCAL_ROUGHNESS.x) + 1e-6);
    return depth * mix(1.0, textureLod(field_veils, tile_uv, mip).r, rough);
}

// Adds every shell that a step passes through.
void cross_shells(SunPass pass, Walk walk, Step step, inout Crossed crossed) {
    float start_pc = step.start_pc - pass.along_pc;
    float miss_pc2 = dot(pass.offset_pc, pass.offset_pc);
    // The step's parts before and after its closest pass.
    for (float side = start_pc < 0.0 ? -1.0 : 1.0; side < 2.0; side += 2.0) {
        vec2 part_pc = max(side * vec2(start_pc, start_pc + step.length_pc), 0.0);
        if (part_pc == vec2(0.0)) break;
        vec2 ends = 0.5 * LOCAL_SHELLS_PER_OCTAVE
            * log2((part_pc * part_pc + miss_pc2 + 1.0) / (LOCAL_NEAREST_PC * LOCAL_NEAREST_PC));
        float half_shells = 1.6 * LOCAL_HALF_THICKNESS * LOCAL_SHELLS_PER_OCTAVE;
        float last = min(max(ends.x, ends.y) + half_shells, LOCAL_SHELLS - 1.0);
        for (float shell = max(ceil(min(ends.x, ends.y) - half_shells), 0.0); shell <= last; shell++) {
            float radius_pc = LOCAL_NEAREST_PC * exp2(shell / LOCAL_SHELLS_PER_OCTAVE);
            float along_pc = side * sqrt(max(radius_pc * radius_pc - miss_pc2, 0.0));
            vec3 outward = (pass.offset_pc + walk.direction * along_pc) / radius_pc;
            if (abs(outward.y) >= LOCAL_LATITUDE_SINE) continue;
            float cosine = abs(along_pc) / radius_pc, cube = cosine * cosine * cosine;
            float pixel_pc = abs(footprint_pc(walk, pass.along_pc + along_pc));
            float depth = shell_depth(shell, radius_pc, outward, sqrt(miss_pc2) / radius_pc, pixel_pc)
                * cube * cube * cosine * pass.nearness * field.local_dust_scale;

            float half_pc = LOCAL_HALF_THICKNESS * radius_pc;
            vec4 starts_pc = start_pc - along_pc + (QUARTERS - 0.125) * step.length_pc;
            vec4 ends_pc = starts_pc + 0.25 * step.length_pc;
            vec4 depths = depth * (smoothstep(-half_pc, half_pc, ends_pc) - smoothstep(-half_pc, half_pc, starts_pc));
            vec4 middles_pc = 0.5 * (max(starts_pc, -half_pc) + min(ends_pc, half_pc));
            crossed.depths += depths;
            crossed.moments += depths * (middles_pc - starts_pc) * (4.0 / step.length_pc);
        }
    }
}
