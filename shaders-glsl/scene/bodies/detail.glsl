// Reads maps, and invents what is finer than they are.
#include "scene/bodies/ray.glsl"
#include "scene/terrain/lattice.glsl"

// The most octaves of roughness in view at once. Coarser ones fade as the eye comes closer.
const float ROUGH_OCTAVES = 10.0;
// An octave fades in as its cells grow past this many pixels.
const float SMALLEST_CELL_PX = 2.0;
const float MOST_TAPS = 6.0;

// A point of a map, and a pixel's extent there.
struct MapPoint {
    vec2 uv;
    vec2 step_x;
    vec2 step_y;
    vec3 east;
    vec3 north;
};

MapPoint map_point(vec3 normal, Hit hit) {
    MapPoint point;
    float level = max(length(normal.xy), 1e-9);
    point.uv = vec2(0.5 + atan(normal.y, normal.x + 1e-20) / TAU, 0.5 - atan(normal.z, level) / PI);
    point.east = vec3(-normal.y, normal.x, 0.0) / level;
    point.north = cross(normal, point.east);
    // Gradients come from the geometry, so the seam at 180° leaves no line.
    mat2x3 to_uv = mat2x3(point.east / (TAU * max(level, 0.1)), point.north / -PI);
    point.step_x = hit.step_x * to_uv * disc.map_sharpness;
    point.step_y = hit.step_y * to_uv * disc.map_sharpness;
    return point;
}

// How far a map is enlarged: 0 while its texels are small, 1 once each spans several pixels.
float enlargement(sampler2D map, MapPoint point) {
    vec2 size = vec2(textureSize(map, 0));
    return smoothstep(0.6, 0.2, max(length(point.step_x * size), length(point.step_y * size)));
}

// One tap at a place near a point, as blurred as the point's pixel is on average.
float glance_at_map(sampler2D map, MapPoint point, vec2 uv) {
    vec2 size = vec2(textureSize(map, 0));
    return textureLod(map, uv, 0.5 * log2(length(point.step_x * size) * length(point.step_y * size) + 1e-12)).r;
}

// Taps along the pixel's longer side. Lavapipe's own anisotropic filter takes its direction from
// neighbouring invocations and not from the gradients given, which draws a seam.
vec4 filter_map(sampler2D map, MapPoint point) {
    vec2 size = vec2(textureSize(map, 0)), x = point.step_x * size, y = point.step_y * size;
    vec2 along = dot(x, x) > dot(y, y) ? x : y;
    float longer = length(along) + 1e-12, shorter = max(abs(x.x * y.y - x.y * y.x) / longer, 1.0);
    float taps = clamp(floor(longer / shorter + 0.7), 1.0, MOST_TAPS);
    float mip = log2(max(shorter, longer / (taps + 0.3)));
    vec4 sum = vec4(0.0);
    for (float tap = 0.5; tap < taps; ++tap) sum += textureLod(map, point.uv + along / size * (tap / taps - 0.5), mip);
    return sum / taps;
}

// Filtered anisotropically from afar, and by a cubic B-spline close up, where texels would show.
vec4 read_map(sampler2D map, MapPoint point) {
    vec4 filtered = filter_map(map, point);
    float enlarged = enlargement(map, point);
    if (enlarged == 0.0) return filtered;
    vec2 size = vec2(textureSize(map, 0)), texel = point.uv * size - 0.5, f = fract(texel), g = 1.0 - f;
    vec2 first = g * g * g / 6.0, last = f * f * f / 6.0;
    vec2 second = 2.0 / 3.0 - f * f * (1.0 - 0.5 * f), upper = 1.0 - first - second;
    vec2 low = (floor(texel) - 0.5 + second / (1.0 - upper)) / size;
    vec2 high = (floor(texel) + 1.5 + last / upper) / size;
    vec4 top = mix(textureLod(map, low, 0.0), textureLod(map, vec2(high.x, low.y), 0.0), upper.x);
    vec4 bottom = mix(textureLod(map, vec2(low.x, high.y), 0.0), textureLod(map, high, 0.0), upper.x);
    return mix(filtered, mix(top, bottom, upper.y), enlarged);
}

float pixel_size(Hit hit) {
    float x = length(hit.step_x), y = length(hit.step_y);
    return max(0.6 * max(x, y), min(x, y)) + 1e-12;
}

// The finest octave that a pixel of this width can show.
float finest_octave(float width) {
    return min(octave_of(width * SMALLEST_CELL_PX * disc.map_sharpness), float(OCTAVES));
}

// The coarsest and the finest octave of roughness.
vec2 octaves_for(Hit hit, float coarsest) {
    float finest = finest_octave(pixel_size(hit));
    return vec2(max(coarsest, floor(finest - ROUGH_OCTAVES) + 1.0), finest);
}

float octave_weight(float octave, vec2 octaves) {
    return saturate(octaves.y - octave) * saturate((octave - octaves.y + ROUGH_OCTAVES) / 2.0);
}

// Noise with the same slope in every octave (xyz), and a value that fades with them (w).
vec4 roughness(Hit hit, float coarsest) {
    vec2 octaves = octaves_for(hit, coarsest);
    vec3 place = lattice.from_body * hit.nearby;
    vec4 sum = vec4(0.0);
    for (float octave = octaves.x; octave < octaves.y; ++octave) {
        float strength = max(0.8 * exp2(0.2 * (coarsest - octave)), 0.4);
        sum += noise(corners_at(place, int(octave))) * vec4(vec3(0.5), strength) * octave_weight(octave, octaves);
    }
    return vec4(sum.xyz * lattice.from_body, sum.w);
}
