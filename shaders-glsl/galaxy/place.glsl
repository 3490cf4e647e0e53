// What a field's shapes need to know of a point. The generated <field> is built on this.
#include <params>
#include "common/math.glsl"

uniform sampler2D field_maps;
uniform sampler3D field_noise;

struct Place {
    vec3 position_pc;
    float radius_pc;
    float height_pc; // signed, from the warped midplane
    float rim;
    vec4 maps;
    // How far the ray climbs across the interval that this place stands for. Thin sheets answer
    // with their mean over it.
    float rise_pc;
    // The same across a whole step, if this is one of its two Gauss points.
    float step_rise_pc;
};

// The share of each population's light that is diffuse.
struct Shares {
    vec4 first;
    vec4 second;
};

// The mean of an exponential over an interval, relative to its midpoint: sinh(u/2) / (u/2),
// where the exponent changes by u. The last coefficient also stands in for the higher terms.
float exponential_mean(float u) {
    float square = u * u;
    return 1.0 + square * (1.0 / 24.0 + square * (1.0 / 1750.0));
}

// What makes a sample of an exponential sheet stand for its interval. Two Gauss points fall short
// by close to u³ / 1650 where the exponent changes by u, up to u = 20.
float sheet_correction(Place place, float per_height) {
    float cube_pc3 = abs(place.step_rise_pc) * place.step_rise_pc * place.step_rise_pc;
    return exponential_mean(place.rise_pc * per_height)
        + cube_pc3 * (per_height * per_height * per_height / 1650.0);
}

// The mean of sech² over an interval, from tanh(a + b) − tanh(a − b).
float sech2_mean(float heights, float rise) {
    float fall = exp(-2.0 * heights);
    float span = clamp(rise, 0.02, 40.0);
    vec2 ends = exp(vec2(span, -span));
    return 2.0 * fall * (ends.x - ends.y) / (span * (1.0 + fall * (fall + ends.x + ends.y)));
}

// The 4-norm of `lengths`, plus w², for a bar.
float boxy_falloff(vec3 lengths, float w) {
    vec3 squares = lengths * lengths;
    return inversesqrt(inversesqrt(dot(squares, squares) + 1e-20)) + w * w;
}
