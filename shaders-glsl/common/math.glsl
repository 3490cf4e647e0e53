
const float PI = 3.14159265358979;
const float TAU = 2.0 * PI;
const float LOG2_E = 1.44269504088896;
const float HALF_MAX = 65504.0; // the largest finite half float

#define saturate(x) clamp(x, 0.0, 1.0)

// 3u² − 2u³ of t clamped to 0…1.
float ease(float t) {
    return smoothstep(0.0, 1.0, t);
}

// Brings a column that is at most one width outside a picture back into it, round the far side.
ivec2 wrapped(ivec2 texel, int width) {
    texel.x += texel.x < 0 ? width : texel.x >= width ? -width : 0;
    return texel;
}

// Four half floats in two words, each rounded to the nearest.
uvec2 pack_halves(vec4 value) {
    return uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}

vec4 unpack_halves(uvec2 halves) {
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}
