// Simplex lattices, one for each octave of invented detail: the twin of lattice.rs.
// Places are steps from the ground under the eye, in radii and in the lattices' axes.
// The pass must have a LatticeParams named `lattice`.
#include <params>
#include "common/math.glsl"

const int OCTAVES = 32;

// The four lattice points that reach a place.
struct Corners {
    // From each to the place, in cells.
    vec4 x, y, z;
    vec4 weight;
    uvec4 bits;
    // Each byte of those bits, from −1 to 1.
    mat4 random;
};

uvec4 scramble(uvec4 keys) {
    keys = (keys ^ keys >> 16u) * 0x7feb352du;
    keys = (keys ^ keys >> 15u) * 0x846ca68bu;
    return keys ^ keys >> 16u;
}

mat4 bytes_of(uvec4 bits) {
    return mat4(vec4(bits & 255u), vec4(bits >> 8u & 255u), vec4(bits >> 16u & 255u), vec4(bits >> 24u)) / 127.5 - 1.0;
}

// The octave, not always whole, whose cells have this width in radii.
float octave_of(float width) {
    return -log2(width * lattice.cells);
}

float cells_per_radius(int octave) {
    return lattice.cells * float(1u << octave);
}

Corners corners_at(vec3 place, int octave) {
    const uvec3 STRIDE = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    vec3 mirror = vec3(1 - 2 * (octave & 1), 1 - (octave & 2), 1.0);
    vec3 scaled = place * mirror * cells_per_radius(octave);
    vec3 skewed = scaled + dot(scaled, vec3(1.0 / 3.0)) + lattice.anchors[octave].within;
    vec3 cell = floor(skewed), within = skewed - cell;
    vec3 leads = step(within.yzx, within), trails = 1.0 - leads.zxy;
    vec3 second = min(leads, trails), third = max(leads, trails);
    uvec3 terms = uvec3(ivec3(cell)) * STRIDE, to_second = uvec3(second) * STRIDE, to_third = uvec3(third) * STRIDE;
    uvec4 steps = uvec4(0u, to_second.x + to_second.y + to_second.z, to_third.x + to_third.y + to_third.z,
                        STRIDE.x + STRIDE.y + STRIDE.z);

    Corners corners;
    vec4 unskew = (vec4(0.0, 1.0, 2.0, 3.0) - (within.x + within.y + within.z)) / 6.0;
    corners.x = (within.x - vec4(0.0, second.x, third.x, 1.0) + unskew) * mirror.x;
    corners.y = (within.y - vec4(0.0, second.y, third.y, 1.0) + unskew) * mirror.y;
    corners.z = within.z - vec4(0.0, second.z, third.z, 1.0) + unskew;
    corners.weight = max(0.5 - corners.x * corners.x - corners.y * corners.y - corners.z * corners.z, 0.0);
    corners.bits = scramble(lattice.anchors[octave].key + terms.x + terms.y + terms.z + steps);
    corners.random = bytes_of(corners.bits);
    return corners;
}

// Each corner's offset along a vector.
vec4 along(Corners corners, vec3 vector) {
    return corners.x * vector.x + corners.y * vector.y + corners.z * vector.z;
}

// Simplex noise (Perlin 2001): its gradient by cell (xyz), and its value (w), mostly within ±0.8.
vec4 noise(Corners corners) {
    vec4 rise = corners.x * corners.random[0] + corners.y * corners.random[1] + corners.z * corners.random[2];
    vec4 cubed = 100.0 * corners.weight * corners.weight * corners.weight;
    vec4 fourth = cubed * corners.weight, inward = 8.0 * cubed * rise;
    return vec4(fourth * mat3x4(corners.random) - inward * mat3x4(corners.x, corners.y, corners.z), dot(fourth, rise));
}

// The values of two more noises, unlike the first.
vec2 other_noises(Corners corners) {
    vec4 squared = corners.weight * corners.weight;
    mat4 random = corners.random;
    return 100.0 * squared * squared * mat2x4(corners.x * random[1] + corners.y * random[2] + corners.z * random[3],
                                              corners.x * random[2] + corners.y * random[3] + corners.z * random[0]);
}

// Stripes with this many cycles to a cell: the gradient and value of their cosine, and their sine.
// Each corner starts its own wave, up to `disorder` of a cycle out, so the stripes can follow a
// direction that bends, and fork where they must.
vec4 stripes(Corners corners, vec3 cycles, float disorder, out float sine) {
    vec4 phase = TAU * (along(corners, cycles) + disorder * corners.random[3]), weight = corners.weight;
    vec4 cosines = cos(phase) * weight, sines = sin(phase) * weight;
    vec2 sum = vec2(dot(cosines, weight), dot(sines, weight));
    float scale = inversesqrt(dot(sum, sum) + 8e-5);
    vec2 wave = sum * scale, share = vec2(1.0 - wave.x * wave.x, -wave.x * wave.y);
    vec3 by_weight = -4.0 * (share.x * cosines + share.y * sines) * mat3x4(corners.x, corners.y, corners.z);
    sine = wave.y;
    return vec4((by_weight + TAU * cycles * (share.y * sum.x - share.x * sum.y)) * scale, wave.x);
}
