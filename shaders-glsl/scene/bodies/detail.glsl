// Reads maps, and invents what is finer than they are.
#include "scene/bodies/noise.glsl"
#include "scene/bodies/ray.glsl"

// The most octaves in view at once. Coarser ones fade as the eye comes closer.
const float OCTAVES = 8.0;
const float FINEST_OCTAVE = 28.0;
// An octave fades in as its cells grow past this many pixels.
const float SMALLEST_CELL_PX = 2.5;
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

// Octave k has 2^k cells to a radius. Returns the coarsest and the finest that a pixel can show.
vec2 octaves_for(Hit hit, float coarsest, float cell_px) {
    float finest = min(-log2(pixel_size(hit) * cell_px * disc.map_sharpness), FINEST_OCTAVE);
    return vec2(max(coarsest, floor(finest - OCTAVES) + 1.0), finest);
}

float octave_weight(float octave, vec2 octaves) {
    return saturate(octaves.y - octave) * saturate((octave - octaves.y + OCTAVES) / 2.0);
}

// The cell of an octave that holds a hit, and the place within it. The ground under the eye is
// scaled apart from the step to the hit, exactly, so that centimetres survive on a planet.
vec3 lattice_place(Hit hit, float octave, out ivec3 cell) {
    float scale = float(1 << int(octave));
    vec3 anchor = globe.lattice_anchor * scale;
    vec3 place = fract(anchor) + (globe.lattice_from_body * hit.nearby + globe.lattice_remainder) * scale;
    cell = ivec3(floor(anchor)) + ivec3(floor(place)) + int(octave) * 7919 + int(globe.seed);
    return fract(place);
}

// Noise with the same slope in every octave (xyz), and a value that fades with them (w).
vec4 roughness(Hit hit, float coarsest) {
    vec2 octaves = octaves_for(hit, coarsest, SMALLEST_CELL_PX);
    vec4 sum = vec4(0.0);
    for (float octave = octaves.x; octave < octaves.y; ++octave) {
        ivec3 cell;
        vec3 within = lattice_place(hit, octave, cell);
        float strength = max(exp2(0.25 * (coarsest - octave)), 0.45);
        sum += value_noise(cell, within) * vec4(vec3(1.0), strength) * octave_weight(octave, octaves);
    }
    return vec4(sum.xyz * globe.lattice_from_body, sum.w);
}

// The slope (xyz) and the brightening (w) of craters, at most one to a cell of each lattice.
vec4 craters(Hit hit, float coarsest, float density) {
    const float REACH = 1.55;
    vec2 octaves = octaves_for(hit, coarsest, 2.0 * SMALLEST_CELL_PX);
    vec4 sum = vec4(0.0);
    // Each octave has three staggered lattices, so that craters can overlap.
    for (int index = 3 * int(octaves.x); index / 3 < octaves.y; ++index) {
        float octave = float(index / 3);
        ivec3 cell;
        vec3 place = lattice_place(hit, octave, cell) + (index % 3) * vec3(0.37, 0.29, 0.41), within = fract(place);
        cell += ivec3(place) + index * 613;
        vec3 traits = random3(~cell);
        float radius = mix(0.14, 0.3, traits.x * traits.x);
        vec3 from_centre = (within - 0.5 - (random3(cell) - 0.5) * (1.0 - 2.0 * REACH * radius)) / radius;
        float r = length(from_centre) + 1e-6, freshness = traits.y * traits.y;
        // A bowl, a rim that is the sharper the fresher it is, and an apron.
        float rim = smoothstep(mix(0.6, 0.88, freshness), 1.05, r), apron = saturate((REACH - r) / (REACH - 1.0));
        float slope = mix(r, -0.55 * apron * apron, rim) * mix(0.12, 0.55, freshness);
        float weight = octave_weight(octave, octaves) * saturate(8.0 * (density - traits.z));
        sum += vec4(from_centre / r * slope, freshness * freshness * apron * min(r, 1.0)) * weight;
    }
    return vec4(sum.xyz * globe.lattice_from_body, sum.w);
}
