// The light within an atmosphere, from the tables of air_depths.comp and air_diffuse.comp.
#include "scene/bodies/air.glsl"

uniform sampler2D air_depths;
uniform sampler2D air_ambience;
uniform sampler2D air_lean;
uniform sampler2D air_skylight;

// The Sun's angular radius near Earth, over which it sets.
const float SUNSET_WIDTH = 0.005;

// Puts 0 and 1 at the centres of a table's outermost texels.
vec4 look_up(sampler2D table, vec2 place) {
    vec2 size = vec2(textureSize(table, 0));
    return textureLod(table, (saturate(place) * (size - 1.0) + 0.5) / size, 0.0);
}

// The share of the Sun's light that reaches a height, from a table of optical depths laid out by
// distance to the top and to the horizon (Bruneton 2017).
vec3 sunlight_through(float height, float mu) {
    float horizon = to_horizon(height), widest = to_horizon(air.top), shortest = air.top - height;
    vec2 place = vec2((to_top(height, mu) - shortest) / (horizon + widest - shortest), horizon / widest);
    float risen = smoothstep(-SUNSET_WIDTH, SUNSET_WIDTH, mu + horizon / (1.0 + height));
    return exp(-look_up(air_depths, place).rgb) * risen;
}

// Reads a table of diffuse light, which is finest at dusk and near the ground.
vec4 look_up_diffuse(sampler2D table, float height, float mu) {
    return look_up(table, vec2(0.5 + 0.5 * sign(mu) * sqrt(abs(mu)), sqrt(height / air.top)));
}

// The sky's irradiance on level ground, for unit sunlight.
vec3 skylight_at(float height, float mu) {
    return exp2(look_up_diffuse(air_skylight, height, mu).rgb);
}

// A source of light, and how a ray stands to it.
struct Beam {
    vec3 toward;
    float cosine;
    float gas_phase;
    vec3 haze_phase;
};

Beam beam_from(vec3 toward, vec3 direction) {
    float cosine = dot(direction, toward);
    return Beam(toward, cosine, gas_phase(cosine), haze_phase(cosine));
}

// What a point scatters into a ray that climbs there with this cosine, per radius of path.
vec3 scattered_from(Beam beam, Medium medium, vec3 up, float height, float climb) {
    float mu = dot(up, beam.toward);
    vec3 direct = (medium.gas * beam.gas_phase + medium.haze * beam.haze_phase) * sunlight_through(height, mu);

    // Diffuse light is scattered by the first three Legendre terms of each phase function.
    vec4 ambience = look_up_diffuse(air_ambience, height, mu), lean = look_up_diffuse(air_lean, height, mu);
    vec2 along = vec2(clamp((beam.cosine - climb * mu) * inversesqrt(max(1.0 - mu * mu, 1e-6)), -1.0, 1.0), climb);
    float across2 = max(1.0 - dot(along, along), 0.0);
    float mean_square = dot(lean.zw, along * along) + (1.0 - lean.z - lean.w) * across2 + 2.0 * ambience.a * along.x * along.y;
    float first = dot(lean.xy, along), second = 1.5 * mean_square - 0.5;
    vec3 g = air.haze_anisotropy, by_haze = max(1.0 + 3.0 * g * first + 5.0 * g * g * second, 0.2);
    return direct + (medium.gas * (1.0 + 0.5 * second) + medium.haze * by_haze) * exp2(ambience.rgb);
}

// The share of a step's scattering coefficient that leaves it toward the eye, times its length.
vec3 escaping(vec3 extinction, float length) {
    vec3 depth = extinction * length;
    return length * mix((1.0 - exp(-depth)) / max(depth, 1e-20), 1.0 - 0.5 * depth, lessThan(depth, vec3(0.01)));
}
