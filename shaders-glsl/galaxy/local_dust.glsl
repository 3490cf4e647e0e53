// The fitted dust around the Sun: the twin of engine/src/galaxy/field/local_dust.rs.
#include <field>

// Each shell's optical depth and log2 distance, by direction from the Sun.
uniform sampler2D field_local_dust;

// The V optical depth of a stretch of ray. It is the difference of the shells' integrals, so along
// a line through the Sun it is exact however long the stretch.
float local_depth(vec3 middle_pc, vec3 direction, float length_pc, float footprint_pc) {
    const float LEAST_SPAN = 0.004;
    vec3 offset_pc = middle_pc - FIELD_SUN_PC;
    float per_distance = inversesqrt(dot(offset_pc, offset_pc) + 1.0);
    vec3 outward = offset_pc * per_distance;
    if (abs(outward.y) >= LOCAL_LATITUDE_SINE || per_distance < 1.0 / LOCAL_REACH_PC) return 0.0;

    // The map is blurred by as much as the stretch moves across it, or by the pixel.
    float cosine = dot(outward, direction);
    float sideways_pc = 0.6 * length_pc * length(cross(outward, direction));
    float blur_texels = max(sideways_pc, footprint_pc) * per_distance
        * (float(textureSize(field_local_dust, 0).x) / TAU);
    vec2 uv = vec2(atan(-outward.z, outward.x + 1e-9) / TAU, 0.5 + outward.y * (0.5 / LOCAL_LATITUDE_SINE));
    vec4 shells = textureLod(field_local_dust, uv, log2(blur_texels + 1e-6));
    // A blur of the clouds' distances would join them with walls that point at the Sun.
    shells.y = textureLod(field_local_dust, uv, 0.0).y;

    float half_span = clamp(0.5 * abs(cosine) * length_pc * per_distance, LEAST_SPAN, 0.999);
    vec2 log2_ends = log2(vec2(1.0 - half_span, 1.0 + half_span) / per_distance);
    vec4 within = 1.0 / (1.0 + exp2(min((shells.yyww - log2_ends.xyxy) / LOCAL_SHELL_WIDTHS.xxyy, 60.0)));
    return dot(shells.xz, within.yw - within.xz) * length_pc * per_distance / (2.0 * half_span)
        * field.local_dust_scale;
}
