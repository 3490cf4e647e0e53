// A coarse map of real heights: the twin of elevation.rs.
// The pass must have a TerrainParams named `terrain`.
#include <params>
#include "common/math.glsl"

uniform sampler2D elevation_map;

const float SEA_LEVEL_CODE = 63.5;

struct Elevation {
    float height_m;
    // In metres to a radius, in the body's axes.
    vec3 gradient;
    // The standard deviation of the heights round about.
    float spread_m;
};

// Drivers' arctangents are good to 1e-5, which is 60 m of ground.
float fine_atan(float y, float x) {
    float ratio = y / x;
    return abs(y) < 0.03 * x ? ratio - ratio * ratio * ratio / 3.0 : atan(y, x);
}

// The weights of four texels in a row, and their rates of change.
mat2x4 spline(float f) {
    vec2 x = vec2(1.0 - f, f), outer = x * x * x / 6.0, inner = 2.0 / 3.0 - x * x * (1.0 - 0.5 * x);
    vec2 outer_rate = 0.5 * x * x, inner_rate = x * (1.5 * x - 2.0);
    return mat2x4(outer.x, inner.y, inner.x, outer.y, -outer_rate.x, inner_rate.y, -inner_rate.x, outer_rate.y);
}

// `nearby` is the step from the ground under the eye, in the body's axes.
Elevation elevation_at(vec3 nearby) {
    vec3 from = terrain.ground, up = from + nearby;
    float from_level = length(from.xy), level = max(length(up.xy), 1e-9);
    float widening = dot(nearby.xy, from.xy + up.xy) / (level + from_level);
    vec2 turn = vec2(fine_atan(from.x * nearby.y - from.y * nearby.x, dot(from.xy, up.xy) + 1e-20),
                     fine_atan(nearby.z * from_level - from.z * widening, level * from_level + up.z * from.z));
    vec2 size = vec2(textureSize(elevation_map, 0)), place = terrain.elevation.within + turn * size / vec2(TAU, -PI);
    vec2 corner = vec2(terrain.elevation.texel) + floor(place);

    vec4 a = textureGather(elevation_map, corner / size), b = textureGather(elevation_map, (corner + vec2(2.0, 0.0)) / size);
    vec4 c = textureGather(elevation_map, (corner + vec2(0.0, 2.0)) / size), d = textureGather(elevation_map, (corner + 2.0) / size);
    mat4 codes = 255.0 * mat4(a.wz, b.wz, a.xy, b.xy, c.wz, d.wz, c.xy, d.xy);
    // Counting from a central texel keeps the sums small and exact.
    float base = codes[1][1];
    codes -= base;
    mat2x4 across = spline(fract(place.x)), down = spline(fract(place.y));
    vec4 columns = codes * down[0];
    float mean = dot(across[0], columns), squares = dot(across[0], matrixCompMult(codes, codes) * down[0]);
    vec2 rate = vec2(dot(across[1], columns), dot(across[0], codes * down[1])) * size / vec2(TAU * max(level, 0.1), -PI);

    float span = 255.0 - SEA_LEVEL_CODE, t = (base - SEA_LEVEL_CODE + mean) / span;
    float per_code_m = (0.05 + 1.9 * abs(t)) / span * terrain.elevation.top_m;
    vec3 east = vec3(-up.y, up.x, 0.0) / level;
    return Elevation(t * (0.05 + 0.95 * abs(t)) * terrain.elevation.top_m,
                     (east * rate.x + cross(up, east) * rate.y) * per_code_m,
                     sqrt(squares - mean * mean + 0.25) * per_code_m);
}
