#version 460
// Tabulates the light that air has already scattered, by height and the Sun's zenith cosine.
//
// It gathers what a point sees under the last round's tables, and takes each order that is still
// missing to be the same share of the one before. From darkness that is Hillaire's method (2020);
// a second round also carries light sideways into the dusk.
#include "scene/bodies/air_light.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// The logarithm of mean radiance over the whole sphere, for unit sunlight; and the mean of xz.
uniform writeonly image2D ambience;
// The means of x, z, x² and z² over the directions that red light comes from. The Sun is toward
// +x and the zenith is +z.
uniform writeonly image2D lean;
// The logarithm of the sky's irradiance on level ground, for unit sunlight.
uniform writeonly image2D skylight;

const int DIRECTIONS = 96;
const int STEPS = 16;
const float GOLDEN_ANGLE = 2.39996323;
// Night: far below anything that a long exposure can show.
const float DARKEST = exp2(-56.0);

// The radiance along a ray, and the share of evenly diffuse light that its air would return.
mat2x3 gather(float height, vec3 direction, vec3 to_sun) {
    vec3 start = vec3(0.0, 0.0, 1.0 + height), light = vec3(0.0), returned = vec3(0.0), clear = vec3(1.0);
    float rise = start.z * direction.z, chord2 = rise * rise - height * (2.0 + height);
    bool lands = rise < 0.0 && chord2 > 0.0;
    float path = lands ? -rise - sqrt(chord2) : to_top(height, direction.z);
    Beam sun = beam_from(to_sun, direction);
    for (int index = 0; index < STEPS; ++index) {
        // Steps are shortest at whichever end the air is densest.
        float x = (index + 0.5) / STEPS, from_dense = lands ? 1.0 - x : x;
        float step_length = 2.0 * from_dense * path / STEPS;
        vec3 point = start + direction * path * (lands ? 1.0 - from_dense * from_dense : x * x), up = normalize(point);
        float step_height = clamp(length(point) - 1.0, 0.0, air.top);
        Medium medium = medium_at(step_height);
        vec3 weight = clear * escaping(medium.extinction, step_length);
        light += weight * scattered_from(sun, medium, up, step_height, dot(up, direction));
        returned += weight * (medium.gas + medium.haze);
        clear *= exp(-medium.extinction * step_length);
    }
    if (lands) {
        float mu = dot(start + direction * path, to_sun);
        light += clear * (sunlight_through(0.0, mu) * max(mu, 0.0) + skylight_at(0.0, mu)) * air.ground_albedo / PI;
    }
    return mat2x3(light, returned);
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 place = vec2(texel) / vec2(imageSize(ambience) - 1);
    float height = mix(1e-4, 0.999, place.y * place.y) * air.top;
    float mu = (2.0 * place.x - 1.0) * abs(2.0 * place.x - 1.0);
    vec3 to_sun = vec3(sqrt(1.0 - mu * mu), 0.0, mu);

    // Columns are as `gather` gives them.
    mat2x3 mean = mat2x3(0.0), from_above = mat2x3(0.0);
    mat2x4 leans = mat2x4(0.0);
    vec2 skews = vec2(0.0);
    for (int turn = 0; turn < DIRECTIONS; ++turn) {
        // Directions crowd toward the horizon, where paths are long. The sky is its own mirror
        // image in y, so half the azimuths serve.
        float even = 2.0 * (turn + 0.5) / DIRECTIONS - 1.0, z = even * abs(even);
        float azimuth = 0.5 * mod(turn * GOLDEN_ANGLE, TAU);
        vec3 direction = vec3(sqrt(1.0 - z * z) * vec2(cos(azimuth), sin(azimuth)), z);
        mat2x3 seen = gather(height, direction, to_sun) * (2.0 * abs(even) / DIRECTIONS);
        vec2 red = vec2(seen[0].r, seen[1].r);
        mean += seen;
        from_above += seen * (4.0 * PI * max(z, 0.0));
        leans += outerProduct(vec4(direction.xz, direction.xz * direction.xz), red);
        skews += direction.x * z * red;
    }
    vec3 before = exp2(look_up_diffuse(air_ambience, height, mu).rgb);
    vec3 missing = max((mean[0] - before) / (1.0 - min(mean[1], 0.98)), -0.5 * mean[0]);
    vec3 every_order = max(mean[0] + mean[1] * missing, DARKEST);
    vec2 orders = vec2(1.0, missing.r) / every_order.r;
    imageStore(ambience, texel, vec4(log2(every_order), dot(skews, orders)));
    imageStore(lean, texel, leans * orders);
    vec3 irradiance = max(from_above[0] + from_above[1] * missing, 0.25 * from_above[0]);
    imageStore(skylight, texel, vec4(log2(irradiance + DARKEST), 0.0));
}
