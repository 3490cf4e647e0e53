// From linear Rec.709, where white is 1, to the numbers that a screen or a file takes.
#include "common/math.glsl"

const uint SRGB = 0u;
const uint DISPLAY_P3 = 1u;
const uint HDR10 = 2u;
const uint SC_RGB = 3u;
const uint SIGNAL = 4u;

// Reference white on an HDR screen (ITU-R BT.2408), and scRGB's unit (IEC 61966-2-2).
const float WHITE_CD_M2 = 203.0;
const float SC_RGB_UNIT_CD_M2 = 80.0;

// Derived from each standard's primaries and D65, and written by rows.
const mat3 INTO_P3 = mat3(0.8224620, 0.1775380, 0.0, 0.0331942, 0.9668058, 0.0, 0.0170826, 0.0723974, 0.9105199);
const mat3 INTO_REC2020 = mat3(0.6274039, 0.3292830, 0.0433131, 0.0690973, 0.9195404, 0.0113623, 0.0163914, 0.0880133, 0.8955953);

// IEC 61966-2-1.
vec3 srgb_from_linear(vec3 linear) {
    vec3 curved = 1.055 * pow(max(linear, 1e-9), vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 code) {
    return mix(pow((code + 0.055) / 1.055, vec3(2.4)), code / 12.92, lessThanEqual(code, vec3(0.04045)));
}

// SMPTE ST 2084.
vec3 pq_from_cd_m2(vec3 cd_m2) {
    vec3 power = pow(max(cd_m2 / 10000.0, 1e-30), vec3(2610.0 / 16384.0));
    return pow((3424.0 + 77216.0 * power) / (4096.0 + 76544.0 * power), vec3(2523.0 / 32.0));
}

// `overlay` is premultiplied sRGB code, and is blended as code, the way it was drawn.
vec3 encode(vec3 linear, vec4 overlay, uint encoding) {
    if (encoding == SRGB) return overlay.rgb + srgb_from_linear(linear) * (1.0 - overlay.a);
    if (overlay != vec4(0.0)) linear = linear_from_srgb(overlay.rgb + srgb_from_linear(linear) * (1.0 - overlay.a));
    if (encoding == DISPLAY_P3) return srgb_from_linear(linear * INTO_P3);
    if (encoding == HDR10) return pq_from_cd_m2(linear * INTO_REC2020 * WHITE_CD_M2);
    return linear * (WHITE_CD_M2 / SC_RGB_UNIT_CD_M2);
}
